//! Finds where the JSON starts, and says what a file is when it is not a dump.

use memchr::{memchr_iter, memmem};

use super::LoadError;
use super::error::DUMP_THE_HEADERS;

/// How much of a file's start is enough to tell what it is.
const SAMPLE_BYTES: usize = 512;
const MAX_LAYOUT_TEXT_BYTES: usize = 256 * 1024 * 1024;

/// The offset of the opening brace, or `None` if more input is needed to tell.
pub(super) fn find_json(bytes: &[u8], is_last: bool) -> Result<Option<usize>, LoadError> {
    let text = bytes.trim_ascii_start();
    match text.first() {
        Some(b'{') => Ok(Some(bytes.len() - text.len())),
        _ if bytes.len() > MAX_LAYOUT_TEXT_BYTES => {
            Err(LoadError::OverLimit { offset: bytes.len() as u64, limit: "256 MiB of text before the JSON" })
        }
        _ if text.len() < SAMPLE_BYTES && !is_last => Ok(None),
        None => Err(LoadError::Empty),
        _ if text.starts_with(b"*** Dumping AST Record Layout") => {
            let json = memmem::find(bytes, b"\n{").map(|line_end| line_end + 1);
            if json.is_none() && is_last {
                return Err(LoadError::LayoutTextAlone(String::from_utf8_lossy(text).into_owned()));
            }
            Ok(json)
        }
        _ => Err(identify(&text[..text.len().min(SAMPLE_BYTES)])),
    }
}

fn identify(sample: &[u8]) -> LoadError {
    let text = String::from_utf8_lossy(sample);
    let first_line = text.lines().next().unwrap_or_default();
    if let Some((kind, remedy)) = other_file(sample, &text) {
        LoadError::OtherFile { kind, remedy }
    } else if text.contains("TranslationUnitDecl") && !text.contains("\"kind\"")
        || first_line.starts_with("Dumping ")
    {
        LoadError::TextDump
    } else if let Some(message) = compiler_message(sample) {
        LoadError::MixedMessages { offset: 0, message }
    } else if text.starts_with('[') {
        LoadError::OtherJson
    } else {
        LoadError::NotJson { start: first_line.trim_end().chars().take(40).collect() }
    }
}

/// What a file is, if it is binary or a compile database, and what to do in its place.
fn other_file(sample: &[u8], text: &str) -> Option<(&'static str, &'static str)> {
    const UNPACK: &str =
        "Unpack it, and open the dump or the folder that it holds. Only gzip is read as it is.";
    const FROM_DATABASE: &str = "It only says how to compile. Have the command line do that, and open the file that it makes:\n\
                                 cxxray dump -p compile_commands.json -o project.cxxray";
    let is_binary = |it: char| it == '\u{fffd}' || it.is_control() && !it.is_whitespace() && it != '\x1b';
    Some(match sample {
        [b'P', b'K', 3 | 5, ..] => ("a zip archive", UNPACK),
        [0xfd, b'7', b'z', ..]
        | [b'7', b'z', 0xbc, ..]
        | [0x28, 0xb5, 0x2f, ..]
        | [b'B', b'Z', b'h', _, b'1', ..] => ("a compressed archive", UNPACK),
        _ if sample.get(257..262) == Some(b"ustar") => ("a tar archive", UNPACK),
        [0x7f, b'E', b'L', b'F', ..]
        | [0xce | 0xcf, 0xfa, 0xed, 0xfe, ..]
        | [0x64, 0x86 | 0xaa, ..]
        | [0x4c, 1, ..] => ("an object file or a compiled program", DUMP_THE_HEADERS),
        [b'M', b'Z', _, 0, ..] => ("a Windows program or library", DUMP_THE_HEADERS),
        _ if sample.starts_with(b"!<arch>") => ("a static library", DUMP_THE_HEADERS),
        _ if sample.starts_with(b"CPCH") || sample.starts_with(b"gpch") => {
            ("a precompiled header", DUMP_THE_HEADERS)
        }
        [b'[', ..]
            if ["\"directory\"", "\"command\"", "\"arguments\""].iter().any(|key| text.contains(key)) =>
        {
            ("a compile database", FROM_DATABASE)
        }
        _ if sample.contains(&0) || !text.starts_with(['#', '/']) && text.chars().take(40).any(is_binary) => {
            ("a binary file", DUMP_THE_HEADERS)
        }
        _ => return None,
    })
}

/// A line near the start of `bytes` that clang wrote to its standard error.
pub(super) fn compiler_message(bytes: &[u8]) -> Option<String> {
    const SIGNS: [&str; 4] = ["warning: ", "error: ", "In file included from ", " generated."];
    let end = memchr_iter(b'\n', bytes).nth(3).unwrap_or(bytes.len()).min(SAMPLE_BYTES);
    let text = String::from_utf8_lossy(&bytes[..end]);
    let line = text.lines().find(|line| SIGNS.iter().any(|sign| line.contains(sign)))?;
    Some(line.trim().chars().take(120).collect())
}

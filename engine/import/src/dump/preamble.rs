//! Finds where the JSON starts, and says what a file is when it is not a dump.

use memchr::{memchr_iter, memmem};

use super::LoadError;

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
    if text.contains("TranslationUnitDecl") && !text.contains("\"kind\"")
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

/// A line near the start of `bytes` that clang wrote to its standard error.
pub(super) fn compiler_message(bytes: &[u8]) -> Option<String> {
    const SIGNS: [&str; 4] = ["warning: ", "error: ", "In file included from ", " generated."];
    let end = memchr_iter(b'\n', bytes).nth(3).unwrap_or(bytes.len()).min(SAMPLE_BYTES);
    let text = String::from_utf8_lossy(&bytes[..end]);
    let line = text.lines().find(|line| SIGNS.iter().any(|sign| line.contains(sign)))?;
    Some(line.trim().chars().take(120).collect())
}

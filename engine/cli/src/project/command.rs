//! Finds the compiler in an entry's command, behind whatever launches it.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::words;

const SHELL_OPERATORS: [&str; 4] = ["&&", "||", ";", "|"];
/// How the names of compilers that take GCC's flags end, without a version.
const GCC_LIKE: [&str; 11] =
    ["gcc", "g++", "cc", "c++", "clang", "clang++", "emcc", "em++", "icx", "icpx", "armclang"];
/// The flags of a command that stops short of compiling, or is one step of another.
const NOT_COMPILING: [&str; 6] = ["-cc1", "-cc1as", "-E", "-M", "-MM", "/EP"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    GccLike,
    /// `cl` and `clang-cl`.
    Microsoft,
    Unknown,
}

pub(super) struct Command {
    pub(super) folder: PathBuf,
    /// The compiler as the entry spells it.
    pub(super) program: String,
    /// `cc` or `c++`, after `zig`.
    pub(super) subcommand: Option<String>,
    pub(super) family: Family,
    /// Its arguments.
    pub(super) words: Vec<String>,
    pub(super) is_for_windows: bool,
}

impl Command {
    /// The part of a shell command that compiles `file`, if one does.
    pub(super) fn find(
        given: Vec<String>,
        mut folder: PathBuf,
        file: &Path,
        is_for_windows: bool,
    ) -> Option<Self> {
        let names_file = |word: &String| {
            word.starts_with('@')
                || word.rsplit(['/', '\\']).next() == file.file_name().and_then(|it| it.to_str())
        };
        for part in given.split(|word| SHELL_OPERATORS.contains(&word.as_str())) {
            if let [cd, .., to] = part
                && cd == "cd"
            {
                folder = folder.join(to);
                continue;
            }
            // Launchers and their own arguments come before the compiler, and the file after it.
            let before_file = &part[..part.iter().position(names_file).unwrap_or(part.len())];
            let is_compiler = |word: &String| family(word) != Family::Unknown && !folder.join(word).is_dir();
            let is_named_so =
                part.first().is_some_and(|it| ["cc", "++", "cxx"].iter().any(|mark| tool(it).contains(mark)));
            let is_unknown_compiler =
                (is_named_so || part.iter().any(|word| word == "-c")) && before_file.len() < part.len();
            let Some(start) = before_file.iter().position(is_compiler).or(is_unknown_compiler.then_some(0))
            else {
                continue;
            };
            let is_zig = start > 0 && tool(&part[start - 1]) == "zig";
            let command = Self {
                folder,
                program: part[start - usize::from(is_zig)].clone(),
                subcommand: is_zig.then(|| part[start].clone()),
                family: family(&part[start]),
                words: part[start + 1..].to_vec(),
                is_for_windows,
            };
            let is_scan = part[..start].iter().any(|word| word.contains("scan-deps"));
            return (!is_scan && !command.words.iter().any(|it| NOT_COMPILING.contains(&it.as_str())))
                .then_some(command);
        }
        None
    }

    pub(super) fn spelled_out(self) -> Result<Self> {
        Ok(Self { words: words::spell_out(self.words, &self.folder, self.is_for_windows)?, ..self })
    }

    /// The precompiled header that it writes.
    pub(super) fn precompiled_output(&self) -> Option<PathBuf> {
        let output = self.words.windows(2).find(|pair| pair[0] == "-o")?[1].as_str();
        (output.ends_with(".gch") || output.ends_with(".pch")).then(|| self.folder.join(output))
    }

    /// The compiler's name, without folder, target or version.
    pub(super) fn tool(&self) -> String {
        self.subcommand.clone().unwrap_or_else(|| tool(&self.program))
    }

    /// The target that the compiler's name or folder shows: `aarch64-linux-gnu-g++-12`, or `Hostx64/x86/cl.exe`.
    pub(super) fn named_target(&self) -> Option<String> {
        if self.family == Family::Microsoft {
            let found =
                which::which(&self.program).unwrap_or_else(|_| self.program.replace('\\', "/").into());
            let processor = match found.parent()?.file_name()?.to_str()?.to_lowercase().as_str() {
                "x64" | "amd64" | "x86_amd64" => "x86_64",
                "x86" | "amd64_x86" => "i686",
                "arm64" => "aarch64",
                _ => return None,
            };
            return Some(format!("{processor}-pc-windows-msvc"));
        }
        match self.tool().as_str() {
            "emcc" | "em++" => Some("wasm32-unknown-emscripten".to_owned()),
            _ => Some(unversioned(&self.program).rsplit_once('-')?.0.to_owned()),
        }
    }
}

fn family(word: &str) -> Family {
    match tool(word).as_str() {
        _ if word.starts_with('-') || word.split(['/', '\\']).next().is_some_and(|it| it.contains('=')) => {
            Family::Unknown
        }
        "cl" => Family::Microsoft,
        name if GCC_LIKE.contains(&name) => Family::GccLike,
        _ => Family::Unknown,
    }
}

fn tool(program: &str) -> String {
    unversioned(program).rsplit('-').next().unwrap_or_default().to_owned()
}

fn unversioned(program: &str) -> String {
    let name = program.rsplit(['/', '\\']).next().unwrap_or(program).to_lowercase();
    let name = [".exe", ".bat", "-posix", "-win32"]
        .iter()
        .fold(name.as_str(), |name, end| name.trim_end_matches(end));
    name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.').trim_end_matches('-').to_owned()
}

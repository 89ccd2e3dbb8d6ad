//! Reads a `compile_commands.json`, and tells the entries that compile C or C++ from the rest.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::command::Command;
use super::words;
use crate::input::Kind;

const OTHER_LANGUAGES: [(&str, &[&str]); 4] = [
    ("they are C++ modules, which cxxray does not read", &["cppm", "ixx", "cxxm", "ccm", "mpp"]),
    ("they are CUDA or HIP", &["cu", "hip"]),
    ("they are Objective-C", &["m", "mm"]),
    ("they are assembly", &["s", "sx", "asm"]),
];
const NO_COMPILE: &str = "their commands compile no C or C++";

pub(crate) struct Database {
    pub(crate) path: PathBuf,
    pub(crate) entries: Vec<Entry>,
    /// The files of the other entries, by the reason for leaving them out.
    pub(crate) skipped: BTreeMap<&'static str, BTreeSet<PathBuf>>,
    /// The header that each precompiled one is made from.
    pub(super) precompiled: BTreeMap<PathBuf, PathBuf>,
}

/// How one file is compiled.
pub(crate) struct Entry {
    /// Its absolute path.
    pub(crate) file: PathBuf,
    pub(super) command: Command,
}

#[derive(Deserialize)]
struct Written {
    directory: PathBuf,
    file: String,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

impl Database {
    /// Reads a database, or the one in a folder.
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let path = if path.is_dir() { path.join("compile_commands.json") } else { path.to_owned() };
        let mut database = Self {
            path: path.clone(),
            entries: Vec::new(),
            skipped: BTreeMap::new(),
            precompiled: BTreeMap::new(),
        };
        let mut read = || {
            let written: Vec<Written> = serde_json::from_str(&words::output_of_build(&path)?).context(
                "this is not a compilation database. CMake writes one with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
            )?;
            let beside = path::absolute(&path)?.with_file_name("");
            written.into_iter().try_for_each(|entry| database.add(entry, &beside))
        };
        read().with_context(|| path.display().to_string())?;
        Ok(database)
    }

    fn add(&mut self, written: Written, beside: &Path) -> Result<()> {
        let is_for_windows = match (&written.command, &written.arguments) {
            (_, Some(arguments)) => words::is_for_windows(&arguments.join(" ")),
            (command, _) => command.as_deref().is_some_and(words::is_for_windows),
        };
        let folder = beside.join(written.directory);
        let file = folder.join(if is_for_windows { written.file.replace('\\', "/") } else { written.file });
        let given = written.arguments.or_else(|| words::split(&written.command?, is_for_windows));
        let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let kind = Kind::by_name(&file);
        let command = match given {
            Some(given) => Command::find(given, folder, &file, is_for_windows),
            None if kind != Some(Kind::Source) => None,
            None => return Err(anyhow::anyhow!("the entry for {} has no readable command", file.display())),
        };
        let reason = match command {
            _ if let Some(other) = OTHER_LANGUAGES.iter().find(|it| it.1.contains(&extension.as_str())) => {
                other.0
            }
            Some(command) if let Some(output) = command.precompiled_output() => {
                self.precompiled.insert(output, file.clone());
                "they precompile a header, which is read where it is used"
            }
            Some(command) if kind == Some(Kind::Source) => {
                let command =
                    command.spelled_out().with_context(|| format!("the entry for {}", file.display()))?;
                self.entries.push(Entry { file, command });
                return Ok(());
            }
            _ => NO_COMPILE,
        };
        self.skipped.entry(reason).or_default().insert(file);
        Ok(())
    }
}

impl Entry {
    pub(super) fn mentions(&self, text: &str) -> bool {
        let mut words = self.command.words.iter().map(|word| word.replace('\\', "/"));
        self.file.to_string_lossy().replace('\\', "/").contains(text) || words.any(|word| word.contains(text))
    }
}

//! Reads a `compile_commands.json`.

use std::fs;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::input::Kind;

/// How one file is compiled.
pub(super) struct Entry {
    pub(super) folder: PathBuf,
    /// Its absolute path.
    pub(super) file: PathBuf,
    /// The compiler and its arguments, with files of arguments spelled out.
    pub(super) words: Vec<String>,
}

#[derive(Deserialize)]
struct Written {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// The C and C++ files of a database, or of the one in a folder.
pub(super) fn read(path: &Path) -> Result<Vec<Entry>> {
    let path = if path.is_dir() { path.join("compile_commands.json") } else { path.to_owned() };
    let read = || {
        let written: Vec<Written> = serde_json::from_str(&output_of_build(&path)?).context(
            "this is not a compilation database. CMake writes one with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
        )?;
        let beside = path::absolute(&path)?.with_file_name("");
        let sources = written.into_iter().filter(|entry| Kind::of(&entry.file) == Kind::Source);
        sources.map(|entry| complete(entry, &beside)).collect::<Result<_>>()
    };
    read().with_context(|| path.display().to_string())
}

fn complete(written: Written, beside: &Path) -> Result<Entry> {
    let folder = beside.join(written.directory);
    let file = folder.join(written.file);
    let given = written.arguments.or_else(|| split(&written.command?));
    let given = given.with_context(|| format!("the entry for {} has no readable command", file.display()))?;
    let mut words = Vec::new();
    for word in given {
        match word.strip_prefix('@').map(|name| folder.join(name)) {
            // CMake lists a module map that only a build makes.
            Some(path) if path.extension().is_some_and(|extension| extension == "modmap") => {}
            Some(path) => {
                let more = output_of_build(&path).ok().and_then(|text| split(&text));
                words.extend(
                    more.with_context(|| format!("cannot read the arguments in {}", path.display()))?,
                );
            }
            None => words.push(word),
        }
    }
    Ok(Entry { folder, file, words })
}

/// The text of a file that a build tool wrote, which on Windows may be UTF-16.
fn output_of_build(path: &Path) -> Result<String> {
    Ok(encoding_rs::UTF_8.decode(&fs::read(path)?).0.into_owned())
}

fn split(command: &str) -> Option<Vec<String>> {
    // On Windows a backslash escapes nothing but a quote.
    if cfg!(windows) {
        shlex::split(&command.replace('\\', r"\\").replace(r#"\\""#, r#"\""#))
    } else {
        shlex::split(command)
    }
}

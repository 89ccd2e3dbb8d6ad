//! Tells a build system which files an output was made from.

use std::collections::BTreeSet;
use std::path::{self, Component, Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;

use crate::output;

/// Who reads the file. They share a syntax, but not the characters that mean something in it.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum Reader {
    Make,
    /// Ninja and CMake.
    Ninja,
}

/// Writes a rule whose target is `path` without its extension.
pub(crate) fn write(path: &Path, inputs: &[PathBuf], reader: Reader) -> Result<()> {
    let spell = |path: &Path| escape(&path.to_string_lossy(), reader);
    let inputs: BTreeSet<String> = inputs.iter().map(|it| Ok(spell(&settled(it)?))).collect::<Result<_>>()?;
    let target = path.with_extension("");
    let mut text = spell(&target);
    // Make takes two spellings of a file for two files.
    if reader == Reader::Make && target.is_relative() {
        text += &format!(" {}", spell(&path::absolute(&target)?));
    }
    text += ":";
    text.extend(inputs.iter().flat_map(|input| [" \\\n  ", input]));
    text += "\n";
    // A header that has been deleted must not stop Make.
    text.extend(inputs.iter().filter(|_| reader == Reader::Make).flat_map(|input| [input, ":\n"]));
    output::replace_file(path, text.as_bytes())
}

/// A link stays a link, since it may be pointed elsewhere. But a build tool folds `..` without following one.
fn settled(path: &Path) -> Result<PathBuf> {
    let goes_up = path.components().any(|part| part == Component::ParentDir);
    Ok(path.canonicalize().ok().filter(|_| goes_up).map_or_else(|| path::absolute(path), Ok)?)
}

fn escape(path: &str, reader: Reader) -> String {
    let mut text = String::new();
    for (at, character) in path.char_indices() {
        match character {
            '$' => text += "$$",
            ' ' | '#' => text.extend(['\\', character]),
            '\\' if cfg!(windows) => text.push('/'),
            ':' if cfg!(windows) && at == 1 => text.push(':'),
            // No escape holds for these in every Make, but each expands a wildcard.
            '=' | ';' | ':' | '%' | '|' | '*' | '[' | '(' | '\\' | '\t' | '\n' if reader == Reader::Make => {
                text.push('?');
            }
            _ => text.push(character),
        }
    }
    text
}

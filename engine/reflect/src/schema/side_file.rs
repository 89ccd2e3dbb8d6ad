//! Annotations from outside a member's own comment.

use std::collections::BTreeMap;
use std::fmt;

use cxxray_model::{Comment, Decl, Model, RecordId};

use super::Annotations;
use super::naming::dictionary_name;

/// Annotations for headers that cannot be edited.
///
/// Each line is `Type::member // text`, where the text reads as a trailing comment would and
/// overrides what the header says. A template's bare name stands for all its specializations.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SideFile {
    entries: BTreeMap<String, String>,
}

/// A line of a side file that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SideFileError {
    /// The line has no member or no `//`.
    #[error(
        "line {0}: expected `Type::member // annotations`, such as `sim::Rover::mass // (kg) [ReadOnly]`"
    )]
    Malformed(usize),
}

impl SideFile {
    /// Reads a side file. Empty lines and lines that start with `//` are skipped.
    pub fn parse(text: &str) -> Result<Self, SideFileError> {
        let mut side_file = Self::default();
        for (index, line) in text.trim_start_matches('\u{feff}').lines().map(str::trim).enumerate() {
            match line.split_once("//") {
                _ if line.is_empty() || line.starts_with("//") => {}
                Some((member, text)) if member.contains("::") => side_file.set(member, text),
                _ => return Err(SideFileError::Malformed(index + 1)),
            }
        }
        Ok(side_file)
    }

    /// Sets the text for `Type::member`. Empty text removes the entry.
    pub fn set(&mut self, member: &str, text: &str) {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if text.is_empty() {
            self.entries.remove(&name_key(member));
        } else {
            self.entries.insert(name_key(member), text);
        }
    }

    /// The text for `Type::member`, which is empty if it has no entry.
    pub fn get(&self, member: &str) -> &str {
        self.entries.get(&name_key(member)).map_or("", String::as_str)
    }

    /// The name of a member in a side file.
    pub fn key(model: &Model, record: RecordId, member: &str) -> String {
        format!("{}::{member}", dictionary_name(model, Decl::Record(record)))
    }

    pub fn annotate(
        &self,
        model: &Model,
        record: RecordId,
        member: &str,
        comment: Option<&Comment>,
    ) -> Annotations {
        let mut annotations = Annotations::of(comment);
        if !self.entries.is_empty() {
            let name = dictionary_name(model, Decl::Record(record));
            let template = name.split('<').next().filter(|_| name.ends_with('>'));
            for owner in template.into_iter().chain([name.as_str()]) {
                if let Some(text) = self.entries.get(&name_key(&format!("{owner}::{member}"))) {
                    annotations.read(text, true);
                }
            }
        }
        annotations
    }
}

impl fmt::Display for SideFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entries.iter().try_for_each(|(member, text)| writeln!(f, "{member} // {text}"))
    }
}

/// A name with only the spaces that separate words.
pub(crate) fn name_key(name: &str) -> String {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let mut key = String::new();
    for word in name.trim_start().trim_start_matches("::").split_whitespace() {
        if key.ends_with(is_word) && word.starts_with(is_word) {
            key.push(' ');
        }
        key.push_str(word);
    }
    key
}

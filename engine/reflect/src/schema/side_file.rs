//! Annotations from outside a member's own comment.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use cxxray_model::{Comment, Decl, Model, RecordId, Type};

use super::annotations::Position;
use super::naming::{dictionary_name, global_path};
use super::suggestion::suggest;
use super::{Annotatable, Annotations};

/// Annotations for headers that cannot be edited.
///
/// Each line is `Type::member // text`, where the text reads as a trailing comment would and
/// overrides what the header says. Lines for one member add up. A template's bare name stands for all its specializations.
#[derive(Clone, Debug, Default)]
pub struct SideFile {
    entries: BTreeMap<String, Entry>,
}

#[derive(Clone, Debug, Default)]
struct Entry {
    /// The number of its first line, if it was read from a file.
    line: usize,
    texts: Vec<String>,
}

impl Entry {
    /// Whether it says nothing but what a type or an enumerator can be told.
    fn only_renames(&self) -> bool {
        self.texts.iter().all(|text| text.contains("[FormerName"))
    }
}

impl PartialEq for SideFile {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

/// A line of a side file that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SideFileError {
    /// The line has no member or no `//`.
    #[error(
        "line {0}: expected `Type::member // annotations`, such as `sim::Rover::mass // (kg) [ReadOnly]`"
    )]
    Malformed(usize),
    /// No member has the line's name. The last text suggests one.
    #[error("line {0}: the dump has no member `{1}`.{2} Correct the line, or delete it.")]
    UnknownMember(usize, String, String),
}

impl SideFile {
    /// Reads a side file. Empty lines and lines that start with `//` are skipped.
    pub fn parse(text: &str) -> Result<Self, SideFileError> {
        let mut side_file = Self::default();
        for (index, line) in text
            .trim_start_matches('\u{feff}')
            .replace("\r\n", "\n")
            .split(['\r', '\n'])
            .map(str::trim)
            .enumerate()
        {
            match line.split_once("//") {
                _ if line.is_empty() || line.starts_with("//") => {}
                Some((member, text)) if member.contains("::") => side_file.add(member, text, index + 1),
                _ => return Err(SideFileError::Malformed(index + 1)),
            }
        }
        Ok(side_file)
    }

    /// Refuses the first line that matches no member of the model, since it would silently do nothing.
    pub fn check(&self, model: &Model) -> Result<(), SideFileError> {
        let owner_of = |key: &str| key.rsplit_once("::").map_or("", |parts| parts.0).to_owned();
        let owners: BTreeSet<String> = self.entries.keys().map(|key| owner_of(key)).collect();
        let members_where = |is_wanted: &dyn Fn(RecordId, &String) -> bool| -> BTreeSet<String> {
            let names = model.records().flat_map(|(id, _)| owner_keys(model, id).map(move |key| (id, key)));
            let members = |(id, owner): (RecordId, String)| {
                let bases = model.bases(id).map(|(base, _)| model[base].header.name.as_str());
                let own = Annotatable::all(model, id).into_iter().map(|member| member.name);
                own.chain(bases).map(move |name| format!("{owner}::{name}"))
            };
            let variables =
                model.globals().iter().filter(|it| !matches!(model.shape(it.ty), Type::Function(_)));
            let variables = variables.filter_map(|it| Some(name_key(&global_path(model, it)?)));
            let records = model.records().flat_map(|(id, _)| owner_keys(model, id));
            let enums = model.enums().flat_map(|(id, it)| {
                let name = name_key(&dictionary_name(model, Decl::Enum(id)));
                let enumerators: Vec<String> =
                    it.enumerators.iter().map(|it| format!("{name}::{}", it.name)).collect();
                enumerators.into_iter().chain([name])
            });
            let types =
                records.chain(enums).filter(|key| self.entries.get(key).is_some_and(Entry::only_renames));
            names
                .filter(|(id, key)| is_wanted(*id, key))
                .flat_map(members)
                .chain(variables)
                .chain(types)
                .collect()
        };
        if owners.is_empty() {
            return Ok(());
        }
        let known = members_where(&|_, key| owners.contains(key));
        let unknown = self.entries.iter().filter(|(key, _)| !known.contains(*key));
        let Some((key, entry)) = unknown.min_by_key(|(_, entry)| entry.line) else { return Ok(()) };
        let candidates = members_where(&|id, key| owners.contains(key) || model.is_mine(Decl::Record(id)));
        Err(SideFileError::UnknownMember(
            entry.line,
            key.clone(),
            suggest(key, candidates.iter().map(String::as_str)),
        ))
    }

    /// Adds the lines of another side file. Where the two disagree, it wins.
    pub fn extend(&mut self, later: Self) {
        for (member, entry) in later.entries {
            let texts = &mut self.entries.entry(member).or_default().texts;
            texts.retain(|text| !entry.texts.contains(text));
            texts.extend(entry.texts);
        }
    }

    /// Sets the text for `Type::member`. Empty text removes the entry.
    pub fn set(&mut self, member: &str, text: &str) {
        self.entries.remove(&name_key(member));
        self.add(member, text, 0);
    }

    fn add(&mut self, member: &str, text: &str, line: usize) {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if !text.is_empty() {
            self.entries
                .entry(name_key(member))
                .or_insert(Entry { line, texts: Vec::new() })
                .texts
                .push(text);
        }
    }

    /// Whether it has a line for `Type::member`.
    pub fn has(&self, member: &str) -> bool {
        self.entries.contains_key(&name_key(member))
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
            let entries =
                owner_keys(model, record).filter_map(|owner| self.entries.get(&format!("{owner}::{member}")));
            read_entries(&mut annotations, entries);
        }
        annotations
    }

    /// Those of a variable, a type or an enumerator, by its full name.
    pub(super) fn annotate_named(&self, path: &str, comment: Option<&Comment>) -> Annotations {
        let mut annotations = Annotations::of(comment);
        read_entries(&mut annotations, self.entries.get(&name_key(path)).into_iter());
        annotations
    }
}

fn read_entries<'a>(annotations: &mut Annotations, entries: impl Iterator<Item = &'a Entry>) {
    let own_units = annotations.units.clone();
    entries.flat_map(|entry| &entry.texts).for_each(|text| annotations.read(text, Position::SideFile));
    annotations.has_other_units = annotations.units != own_units;
}

impl fmt::Display for SideFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = self
            .entries
            .iter()
            .flat_map(|(member, entry)| entry.texts.iter().map(move |text| (member, text)));
        lines.try_for_each(|(member, text)| {
            writeln!(f, "{}{member} // {text}", if member.contains("::") { "" } else { "::" })
        })
    }
}

/// The names by which a line may mean a record: its template's, and then its own.
fn owner_keys(model: &Model, record: RecordId) -> impl Iterator<Item = String> + use<> {
    let name = name_key(&dictionary_name(model, Decl::Record(record)));
    let template = name.split('<').next().filter(|_| name.ends_with('>')).map(str::to_owned);
    template.into_iter().chain([name])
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

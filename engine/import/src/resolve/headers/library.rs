//! The headers of a dump: reading them, checking that they still match it, and following their includes.

use std::collections::BTreeSet;
use std::rc::Rc;

use cxxray_model::{Arena, FileId, Location, SourceFile, paths};
use rustc_hash::{FxHashMap, FxHashSet};

use super::source::{Macro, Source};
use crate::resolve::ReadHeader;
use crate::resolve::syntax::words;

/// What an `#include` brings in.
#[derive(Clone, PartialEq)]
pub(super) enum Included {
    File(String),
    /// A header of the system, which leaves the packing as it finds it.
    System,
    Unknown,
}

/// The macros that the user's headers define, under any condition.
#[derive(Default)]
pub(super) struct Macros {
    pub(super) all: FxHashSet<String>,
    /// Those that expand to a pragma.
    pub(super) with_pragma: FxHashSet<String>,
    /// Those that expand to the word `pack`.
    pub(super) with_pack: FxHashSet<String>,
    /// The definitions of those that hold an `alignas` and are defined once, with their parameters.
    pub(super) aligning: FxHashMap<String, (String, Vec<String>)>,
}

/// What a dump, or a model that has outlived its dump, knows of the text of its headers.
pub(super) trait Landmarks {
    /// Whether every name in a file passes `is_there`.
    fn all_in(&self, file: FileId, is_there: &dyn Fn(Location, &str) -> bool) -> bool;
    fn has_any_in(&self, file: FileId) -> bool;
}

pub(super) struct Library<'a, 'r> {
    landmarks: &'a dyn Landmarks,
    pub(super) files: Arena<FileId, SourceFile>,
    read: ReadHeader<'r>,
    sources: FxHashMap<String, Option<Rc<Source>>>,
    checked: FxHashMap<FileId, bool>,
    includes: FxHashMap<(String, String), Included>,
    macros: Option<Rc<Macros>>,
    notes: BTreeSet<String>,
}

impl<'a, 'r> Library<'a, 'r> {
    pub(super) fn new(
        landmarks: &'a dyn Landmarks,
        files: Arena<FileId, SourceFile>,
        read: ReadHeader<'r>,
    ) -> Self {
        let (sources, checked, includes) = Default::default();
        Self { landmarks, files, read, sources, checked, includes, macros: None, notes: BTreeSet::new() }
    }

    pub(super) fn note(&mut self, note: String) {
        self.notes.insert(note);
    }

    pub(super) fn into_notes(self) -> BTreeSet<String> {
        self.notes
    }

    pub(super) fn source(&mut self, path: &str) -> Option<Rc<Source>> {
        let Self { sources, read, .. } = self;
        sources
            .entry(path.to_owned())
            .or_insert_with(|| read(path).map(|bytes| Rc::new(Source::new(bytes))))
            .clone()
    }

    /// A file of the dump, provided that its declarations are still where the dump has them.
    pub(super) fn unchanged(&mut self, file: FileId) -> Option<Rc<Source>> {
        let path = self.files[file].path.clone();
        let Some(source) = self.source(&path) else {
            self.note(format!("{path} was not found among the headers."));
            return None;
        };
        let is_there = |at: Location, name: &str| source.from(at).starts_with(name.as_bytes());
        let matches = *self.checked.entry(file).or_insert_with(|| self.landmarks.all_in(file, &is_there));
        if !matches {
            self.note(format!("{path} no longer matches the dump. Dump again."));
        }
        matches.then_some(source)
    }

    /// Whether a file is the one that clang was given. One known only as an includer may not be.
    pub(super) fn is_main(&self, file: FileId) -> bool {
        let mut roots = self.files.iter().filter(|(_, file)| file.included_from.is_none() && !file.is_system);
        self.landmarks.has_any_in(file) || roots.all(|(root, _)| root == file)
    }

    /// What `#include <operand>` in the file at `from` brings in.
    pub(super) fn included(&mut self, from: &str, operand: &str) -> Included {
        let key = (folder(from).to_owned(), operand.to_owned());
        if let Some(known) = self.includes.get(&key) {
            return known.clone();
        }
        let included = self.search(folder(from), operand).unwrap_or(Included::Unknown);
        self.includes.insert(key, included.clone());
        included
    }

    fn search(&mut self, folder_of_includer: &str, operand: &str) -> Option<Included> {
        let name = paths::normalize(operand.strip_prefix(['"', '<'])?.strip_suffix(['"', '>'])?);
        let within = |folder: &str| {
            if name.starts_with('/') { name.clone() } else { paths::normalize(&format!("{folder}{name}")) }
        };
        if operand.starts_with('"') && self.source(&within(folder_of_includer)).is_some() {
            return Some(Included::File(within(folder_of_includer)));
        }
        let named: Vec<&SourceFile> = self
            .files
            .iter()
            .map(|(_, file)| file)
            .filter(|file| paths::ends_with(&file.path, &name))
            .collect();
        let mut candidates: BTreeSet<String> =
            named.iter().filter(|file| !file.is_system).map(|file| file.path.clone()).collect();
        // A header with nothing but pragmas is not in the dump. It is most likely beside those that are.
        if named.is_empty() {
            let mine = self.files.iter().filter(|(_, file)| !file.is_system);
            candidates = mine.flat_map(|(_, file)| folders(&file.path)).map(within).collect();
        }
        let is_system = !named.is_empty() || operand.starts_with('<') && paths::is_standard_header(&name);
        candidates.retain(|path| self.source(path).is_some());
        match (candidates.pop_first(), candidates.is_empty()) {
            (Some(only), true) if !paths::is_standard_header(&name) || operand.starts_with('"') => {
                Some(Included::File(only))
            }
            _ => (is_system && candidates.is_empty()).then_some(Included::System),
        }
    }

    pub(super) fn macros(&mut self) -> Rc<Macros> {
        if self.macros.is_none() {
            let sources = self.user_sources();
            let definitions: Vec<Macro> =
                sources.iter().flat_map(|source| &source.lines).filter_map(Macro::of).collect();
            let is_aligning = |it: &&Macro| {
                words(it.body).filter(|&word| word == "alignas").count() == 1
                    && definitions.iter().filter(|other| other.name == it.name).count() == 1
            };
            let owned =
                |it: &Macro| (it.body.to_owned(), it.parameters.iter().map(|&it| it.to_owned()).collect());
            self.macros = Some(Rc::new(Macros {
                aligning: definitions
                    .iter()
                    .filter(is_aligning)
                    .map(|it| (it.name.to_owned(), owned(it)))
                    .collect(),
                all: definitions.iter().map(|definition| definition.name.to_owned()).collect(),
                with_pragma: expanding_to(&["_Pragma", "__pragma"], &definitions),
                with_pack: expanding_to(&["pack"], &definitions),
            }));
        }
        self.macros.clone().unwrap_or_default()
    }

    /// The user's files of the dump, and all that they include.
    fn user_sources(&mut self) -> Vec<Rc<Source>> {
        let mut pending: Vec<String> = self
            .files
            .iter()
            .filter(|(_, file)| !file.is_system)
            .map(|(_, file)| file.path.clone())
            .collect();
        let (mut seen, mut sources) = (FxHashSet::default(), Vec::new());
        while let Some(path) = pending.pop() {
            let Some(source) = self.source(&path).filter(|_| seen.insert(path.clone())) else { continue };
            for line in &source.lines {
                if let Some(("include", operand)) = line.directive()
                    && let Included::File(included) = self.included(&path, operand)
                {
                    pending.push(included);
                }
            }
            sources.push(source);
        }
        sources
    }
}

/// `seeds`, and the macros whose expansion can contain one.
fn expanding_to(seeds: &[&str], definitions: &[Macro]) -> FxHashSet<String> {
    let mut found: FxHashSet<String> = seeds.iter().map(|&seed| seed.to_owned()).collect();
    loop {
        let count = found.len();
        for definition in definitions {
            if words(definition.body).any(|word| found.contains(word)) {
                found.insert(definition.name.to_owned());
            }
        }
        if found.len() == count {
            return found;
        }
    }
}

/// The folder of a file, with its final slash.
fn folder(path: &str) -> &str {
    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
}

/// The folder of a file and the one above it.
fn folders(path: &str) -> [&str; 2] {
    [folder(path), folder(folder(path).trim_end_matches('/'))]
}

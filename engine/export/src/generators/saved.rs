//! The generators of a workspace, as a section of its `.cxxray` file.

use cxxray_import::{GENERATORS_SECTION, Sections, add_part, parts_of};
use serde::{Deserialize, Serialize};

use super::{BuiltIn, Generator, is_same_name};

const VERSION: u32 = 1;

/// The user's own generators, and what they chose for the built-in ones.
#[derive(Debug, Serialize, Deserialize)]
pub struct Saved {
    version: u32,
    pub generators: Vec<Entry>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    /// A built-in generator has none, so that it follows later versions.
    pub source: Option<String>,
    pub is_exported: bool,
    pub picked: Vec<String>,
}

impl Saved {
    /// Reads them from an archive's sections. An error is a message for the user.
    pub fn read(sections: &Sections) -> Result<Self, String> {
        let mut all = Self { version: VERSION, generators: Vec::new() };
        for (_, bytes) in parts_of(sections, GENERATORS_SECTION) {
            let saved = serde_json::from_slice(bytes).ok().filter(|saved: &Self| saved.version == VERSION);
            let saved =
                saved.ok_or("The saved generators are damaged, or come from a later version of cxxray.")?;
            saved.generators.into_iter().for_each(|entry| all.add(entry));
        }
        Ok(all)
    }

    /// Two with one name and template become one. Of two with different templates, the later gets a number.
    fn add(&mut self, entry: Entry) {
        match self.generators.iter_mut().find(|it| is_same_name(&it.name, &entry.name)) {
            None => self.generators.push(entry),
            Some(same) if same.source == entry.source => {
                same.is_exported |= entry.is_exported;
                same.picked.retain(|class| !entry.picked.contains(class));
                same.picked.extend(entry.picked);
            }
            Some(_) => self.generators.push(Entry { name: self.free_name(&entry.name), ..entry }),
        }
    }

    /// `wanted`, numbered if a generator has it.
    pub fn free_name(&self, wanted: &str) -> String {
        let (tag, ending) = wanted.split_at(wanted.find('.').unwrap_or(wanted.len()));
        let mut names =
            [wanted.to_owned()].into_iter().chain((2..).map(|number| format!("{tag}-{number}{ending}")));
        names.find(|name| self.find(name).is_none()).unwrap_or_default()
    }

    /// The saved or built-in generator of this name.
    pub fn find(&self, name: &str) -> Option<Generator> {
        self.entry(name).map_or_else(|| BuiltIn::find(name).map(BuiltIn::generator), Entry::generator)
    }

    /// The user's own generators.
    pub fn own(&self) -> impl Iterator<Item = Generator> {
        self.generators.iter().filter(|entry| entry.source.is_some()).filter_map(Entry::generator)
    }

    /// Those that are ticked for the export.
    pub fn exported(&self) -> Vec<Generator> {
        self.generators.iter().filter(|entry| entry.is_exported).filter_map(Entry::generator).collect()
    }

    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.generators.iter().find(|entry| is_same_name(&entry.name, name))
    }

    pub fn write(mut self, sections: &mut Sections) {
        self.generators
            .retain(|entry| entry.source.is_some() || entry.is_exported || !entry.picked.is_empty());
        let parts: Vec<String> = parts_of(sections, GENERATORS_SECTION).map(|part| part.0.clone()).collect();
        sections.retain(|name, _| !parts.contains(name));
        if !self.generators.is_empty() {
            add_part(sections, GENERATORS_SECTION, serde_json::to_vec(&self).expect("it is plain data"));
        }
    }
}

impl Entry {
    fn generator(&self) -> Option<Generator> {
        let source = self.source.as_deref().or_else(|| Some(BuiltIn::find(&self.name)?.source))?;
        Some(Generator { name: self.name.clone(), source: source.to_owned(), picked: self.picked.clone() })
    }
}

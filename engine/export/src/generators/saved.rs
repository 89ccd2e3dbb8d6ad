//! The generators of a workspace, as a section of its `.cxxray` file.

use cxxray_import::Sections;
use serde::{Deserialize, Serialize};

use super::{BuiltIn, Generator, is_same_name};

const SECTION: &str = "generators";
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
        let Some(bytes) = sections.get(SECTION) else {
            return Ok(Self { version: VERSION, generators: Vec::new() });
        };
        let saved = serde_json::from_slice(bytes).ok().filter(|saved: &Self| saved.version == VERSION);
        saved.ok_or_else(|| {
            "The saved generators are damaged, or come from a later version of cxxray.".to_owned()
        })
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
        if self.generators.is_empty() {
            sections.remove(SECTION);
        } else {
            sections.insert(SECTION.to_owned(), serde_json::to_vec(&self).expect("it is plain data"));
        }
    }
}

impl Entry {
    fn generator(&self) -> Option<Generator> {
        let source = self.source.as_deref().or_else(|| Some(BuiltIn::find(&self.name)?.source))?;
        Some(Generator { name: self.name.clone(), source: source.to_owned(), picked: self.picked.clone() })
    }
}

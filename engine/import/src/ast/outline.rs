//! What is kept in memory of each node.

use std::collections::BTreeMap;

use cxxray_model::{Arena, FileId, NodeId, SourceFile};
use rustc_hash::{FxBuildHasher, FxHashMap};
use string_interner::backend::StringBackend;
use string_interner::{DefaultSymbol, StringInterner};

use crate::dump::raw::{Class, Head, Marks, Visitor};

/// So many entries take about a gigabyte, which is a quarter of what a browser gives.
const MAX_NODES: usize = 16 << 20;

/// The nodes in the order of the dump, so that a node's descendants follow it.
#[derive(Default)]
pub(super) struct Outline {
    pub(super) entries: Vec<Entry>,
    pub(super) kinds: Kinds,
    pub(super) names: Names,
    pub(super) files: Arena<FileId, SourceFile>,
    /// The scope of each declaration that is written outside it.
    pub(super) contexts: FxHashMap<u32, NodeId>,
    /// Each label's id and node.
    pub(super) labels: Vec<(u64, u32)>,
    /// The node whose children are being read.
    open: Option<u32>,
}

pub(super) struct Names(pub(super) StringInterner<StringBackend, FxBuildHasher>);

impl Default for Names {
    fn default() -> Self {
        Self(StringInterner::new())
    }
}

pub(super) struct Entry {
    pub(super) offset: u64,
    pub(super) id: NodeId,
    /// The file and line in force at `offset`.
    pub(super) before: (Option<FileId>, u32),
    /// Its own file, line and column.
    pub(super) place: Option<(FileId, u32, u32)>,
    pub(super) name: Option<DefaultSymbol>,
    /// A root is its own parent.
    pub(super) parent: u32,
    /// The index after its last descendant.
    pub(super) end: u32,
    pub(super) kind: u16,
    pub(super) marks: Marks,
}

impl Visitor for Outline {
    fn open(&mut self, head: &Head) -> Result<(), &'static str> {
        if self.entries.len() >= MAX_NODES {
            return Err("16 million nodes in a syntax tree");
        }
        let (index, name) = (self.entries.len() as u32, head.name());
        self.contexts.extend(head.context.map(|context| (index, context)));
        self.labels.extend(head.label.map(|label| (label.0, index)));
        self.entries.push(Entry {
            offset: head.offset,
            id: head.id,
            before: head.before,
            place: head.location.map(|location| (location.file, location.line, location.column)),
            name: (!name.is_empty()).then(|| self.names.0.get_or_intern(name)),
            parent: self.open.replace(index).unwrap_or(index),
            end: index + 1,
            kind: self.kinds.number(head.kind())?,
            marks: head.marks,
        });
        Ok(())
    }

    fn close(&mut self) {
        let Some(index) = self.open else { return };
        let end = self.entries.len() as u32;
        let entry = &mut self.entries[index as usize];
        entry.end = end;
        self.open = Some(entry.parent).filter(|&parent| parent != index);
    }
}

/// The kinds that have been met, numbered from 0.
#[derive(Default)]
pub(super) struct Kinds {
    pub(super) names: Vec<(String, Class)>,
    numbers: FxHashMap<Box<[u8]>, u16>,
}

impl Kinds {
    pub(super) fn number(&mut self, kind: &[u8]) -> Result<u16, &'static str> {
        if let Some(&number) = self.numbers.get(kind) {
            return Ok(number);
        }
        let number = u16::try_from(self.names.len()).map_err(|_| "65,536 kinds of node")?;
        let name = String::from_utf8_lossy(kind);
        self.names.push((name.to_string(), Class::of(&name)));
        self.numbers.insert(kind.into(), number);
        Ok(number)
    }

    /// Names the counts. An empty slot, such as a missing part of a `for`, has no kind and is left out.
    pub(super) fn census(&self, counts: &[u64]) -> BTreeMap<String, u64> {
        let named = self.names.iter().zip(counts).map(|((name, _), &count)| (name.clone(), count));
        named.filter(|(name, count)| *count > 0 && !name.is_empty()).collect()
    }
}

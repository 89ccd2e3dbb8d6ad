//! The raw AST of a dump: every node that clang wrote, function bodies included.
//!
//! An [`Ast`] holds an outline, with the kind, name and place of each node. All else stays in the
//! file, and [`Node::details`] reads it again from there.

mod annotations;
mod graph;
mod indexer;
mod names;
mod node;
mod outline;
mod text;
pub mod typed;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::io::{self, Read, Seek};

pub use annotations::{Annotations, Subject};
use cxxray_model::{Decl, Model};
pub use indexer::{Indexer, census};
pub use names::Search;
pub use node::{Category, Node};
use outline::Outline;
use text::Text;
use typed::Typed;

pub use crate::dump::raw::{Attribute, Details, Position};
use crate::{LoadError, Loader};

/// The bytes of a dump, which can be read again in any order: a file, or a cursor over memory.
pub trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

/// Why a tree could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is not a dump, or it is damaged.
    #[error(transparent)]
    Dump(#[from] LoadError),
    /// It is a `.cxxray` file.
    #[error(
        "A .cxxray file holds types, but not their syntax trees. Open the JSON dump that it was made from."
    )]
    Archive,
    /// It does not hold what it held when the model or the outline was made.
    #[error("The dump is not the one that was read before: it has changed since. Open it again.")]
    Changed,
}

/// The nodes of a dump, or of one declaration in it.
pub struct Ast {
    outline: Outline,
    text: RefCell<Text>,
    /// The nodes that a reference can lead to, by id. The first reference that is followed sorts them.
    targets: OnceCell<Vec<(u64, u32)>>,
}

impl Ast {
    /// Reads the outline of a whole dump, which may be anything that a [`Loader`] takes as one.
    ///
    /// A dump in gzip or UTF-16 cannot be read from the middle, so it is kept in memory, compressed.
    pub fn open(source: impl Source + 'static) -> Result<Self, Error> {
        Indexer::new(Box::new(source))?.finish()
    }

    /// Reads the outline of a dump that can be read only once, such as a pipe. It is kept in memory, compressed.
    pub fn from_stream(stream: impl Read + 'static) -> Result<Self, Error> {
        Indexer::packing(Box::new(stream))?.finish()
    }

    /// Reads one declaration of a model, and nothing else, from the dump that the model was loaded from.
    ///
    /// It is the only root, and references that lead out of it do not resolve. The result is `None` for
    /// a type that the compiler has built in, and for a dump in gzip or UTF-16, which needs [`Ast::open`].
    pub fn of_declaration(
        source: impl Source + 'static,
        model: &Model,
        decl: Decl,
    ) -> Result<Option<Self>, Error> {
        let header = model.header(decl);
        let Some(indexer) = Indexer::of_span(Box::new(source), model, header.span)? else { return Ok(None) };
        match indexer.finish() {
            Ok(ast) if ast.node_of(model, decl).is_some() => Ok(Some(ast)),
            Ok(_) | Err(Error::Dump(_)) => Err(Error::Changed),
            Err(error) => Err(error),
        }
    }

    /// Loads the model of the dump, by reading all of it again.
    pub fn load_model(&self) -> Result<Model, Error> {
        let (mut loader, mut text) = (Loader::new(), self.text.borrow_mut());
        for index in 0.. {
            match text.block(index)? {
                [] => break,
                block => loader.push(block)?,
            }
        }
        Ok(loader.finish()?)
    }

    /// The nodes that have no parent: usually one, the translation unit.
    pub fn roots(&self) -> impl Iterator<Item = Node<'_>> {
        self.siblings(0, self.outline.entries.len() as u32)
    }

    /// Every node, each before its children.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        (0..self.outline.entries.len() as u32).map(|index| self.node(index))
    }

    /// Every node of one of the [`typed`] kinds.
    pub fn all<'a, T: Typed<'a>>(&'a self) -> impl Iterator<Item = T> {
        self.nodes().filter_map(T::cast)
    }

    /// The node that starts at this [`Node::offset`].
    pub fn node_at(&self, offset: u64) -> Option<Node<'_>> {
        let index = self.outline.entries.binary_search_by_key(&offset, |entry| entry.offset).ok()?;
        Some(self.node(index as u32))
    }

    /// The node that defines a declaration of this dump's model, or else first declares it.
    pub fn node_of(&self, model: &Model, decl: Decl) -> Option<Node<'_>> {
        let header = model.header(decl);
        let is_it = |node: &Node| node.category() == Category::Declaration && node.name() == header.name;
        self.node_at(header.span.start).filter(|node| header.span.end > 0 && is_it(node))
    }

    /// How many nodes there are of each kind.
    pub fn census(&self) -> BTreeMap<String, u64> {
        self.count(self.nodes())
    }

    #[doc(hidden)]
    pub fn count<'a>(&self, nodes: impl Iterator<Item = Node<'a>>) -> BTreeMap<String, u64> {
        let mut counts = vec![0; self.outline.kinds.names.len()];
        nodes.for_each(|node| counts[usize::from(node.entry().kind)] += 1);
        self.outline.kinds.census(&counts)
    }

    fn node(&self, index: u32) -> Node<'_> {
        Node { ast: self, index }
    }

    /// The node at `first` and those that follow it on its level, up to `end`.
    fn siblings(&self, first: u32, end: u32) -> impl Iterator<Item = Node<'_>> {
        let before_end = move |index: u32| (index < end).then(|| self.node(index));
        std::iter::successors(before_end(first), move |node| before_end(node.entry().end))
    }
}

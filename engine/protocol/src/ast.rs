//! The raw syntax tree.
//!
//! A node's address is its offset in the dump. Followed by `.` and an id, it is that of the declaration
//! which the node refers to by that id, and followed by `.body`, that of a method's definition. An empty address is the first root.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::diagram::{Folds, Picture};
use crate::source::Excerpt;
use crate::types::{Location, Spelling};

/// The part of a dump that a view shows.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Scope {
    /// The declaration of the type with this key.
    Type(String),
    /// All of one of the files that were merged, counted from 0.
    Input(u32),
}

/// Reads a little more of what a scope needs, and asks for the [`Status`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PrepareAst(pub Scope);

/// How far a scope is from being shown.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Status {
    /// It can be shown, and lies in this input.
    Ready(u32),
    /// So many bytes have been read, of so many.
    Reading(u64, u64),
    /// Only the model of the dump is at hand.
    NeedsDump,
}

/// Asks for the name of each file that was merged.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ListInputs;

/// Asks for some [`NodeRows`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ShowNodes {
    /// The tree.
    pub scope: Scope,
    /// What is folded.
    pub folds: Folds,
    /// The rows that are wanted.
    pub range: Range<usize>,
}

/// A stretch of the rows of a tree.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct NodeRows {
    /// How many rows there are in all.
    pub count: usize,
    /// The index of the first of `rows`.
    pub start: usize,
    /// The rows.
    pub rows: Vec<NodeRow>,
}

/// A node in a tree.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct NodeRow {
    /// Its address.
    pub address: String,
    /// The address of its parent, unless it is a root.
    pub parent: Option<String>,
    /// How many rows it lies in.
    pub depth: u32,
    /// Whether it is open, if it has children.
    pub open: Option<bool>,
    /// Its kind.
    pub kind: String,
    /// The family of its kind in lower case, such as `statement`.
    pub category: String,
    /// Whether the compiler added it.
    pub is_implicit: bool,
    /// Its name, or nothing.
    pub name: String,
    /// Its operator or value, and its type.
    pub caption: String,
    /// Its line, after its file's name if that is not its parent's.
    pub place: String,
}

/// Asks for the folds that show a node and its children, and for its row under them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RevealNode {
    /// The tree.
    pub scope: Scope,
    /// What is folded now.
    pub folds: Folds,
    /// The node.
    pub address: String,
}

/// Asks for the [`NodeView`] of an address.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DescribeNode(pub Scope, pub String);

/// All that is known of a node.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct NodeView {
    /// Its kind.
    pub kind: String,
    /// Its qualified name, or nothing.
    pub name: String,
    /// Its type, location and attributes.
    pub facts: Vec<Fact>,
    /// The file that it is written in.
    pub file: Option<String>,
    /// Its text, if the user gave that file.
    pub source: Option<Excerpt>,
}

/// A row of a [`NodeView`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Fact {
    /// What it is about.
    pub name: String,
    /// Its value, with links to types.
    pub value: Spelling,
    /// The address that it refers to, and whether that lies in the scope.
    pub target: Option<(String, bool)>,
}

/// Asks for each kind of node and its count, the commonest first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CountNodes(pub Scope);

/// Asks for the [`Hits`] of a search.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SearchNodes {
    /// Where to look.
    pub scope: Scope,
    /// A kind, or a part of one.
    pub kind: String,
    /// A name, or a part of one.
    pub name: String,
}

/// The nodes that a search found, the likeliest first.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Hits {
    /// The first of them.
    pub hits: Vec<Hit>,
    /// How many more there are.
    pub left_off: usize,
}

/// A node that a search found.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Hit {
    /// Its address.
    pub address: String,
    /// Its kind.
    pub kind: String,
    /// Its qualified name, or else what it lies in.
    pub name: String,
    /// Where it is written.
    pub location: Option<Location>,
}

/// Asks for the [`Diagram`](crate::diagram::Diagram) of a subtree.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DrawSubtree {
    /// The tree.
    pub scope: Scope,
    /// The subtree's root.
    pub address: String,
    /// What is folded.
    pub folds: Folds,
}

/// Asks for a subtree as the text of a file. SVG shows it as it is folded, and DOT has all of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SaveSubtree(pub DrawSubtree, pub Picture);

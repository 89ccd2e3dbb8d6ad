//! Lists of types.

use serde::{Deserialize, Serialize};

use crate::types::{Certainty, TypeLink};

/// Asks for the rows of the type list.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ListTypes {
    /// Words to search for. With any, only templates are grouped and the best match comes first.
    pub search: String,
    /// What the types are grouped by.
    pub grouping: Grouping,
    /// The order within a group.
    pub order: Order,
    /// The groups that the user has opened or closed, by [`Target::Group::id`].
    pub toggled: Vec<String>,
    /// The key of the type in which a search that starts with `+` looks for an offset.
    pub within: Option<String>,
}

/// What the type list is grouped by.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grouping {
    /// The enclosing namespace.
    #[default]
    Namespace,
    /// The file that holds the definition.
    File,
}

/// The order of types within a group.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Order {
    /// Alphabetical.
    #[default]
    Name,
    /// Largest first.
    Size,
    /// Most padding first.
    Padding,
}

/// The rows of the type list that are not folded away.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct TypeList {
    /// The rows, top to bottom.
    pub rows: Vec<ListRow>,
    /// How many weaker matches of a search were left off.
    pub left_off: usize,
}

/// One line of the type list.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ListRow {
    /// The number of groups around it.
    pub depth: u32,
    /// The name, without what its group already says.
    pub label: String,
    /// What tells it from others: its namespace, its place, or the member that a search matched.
    pub context: String,
    /// Its keyword, `template`, or nothing for a heading.
    pub kind: String,
    /// The member or offset to mark in it, or nothing.
    pub find: String,
    /// A type's size or padding, or the number of types in a group.
    pub figure: String,
    /// What it stands for.
    pub target: Target,
}

/// What a row of the type list stands for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    /// A heading that folds.
    Group {
        /// Its name in [`ListTypes::toggled`].
        id: String,
        /// Whether its contents follow.
        open: bool,
    },
    /// The type with this key.
    Type(String),
}

/// Asks for records by how many bytes they waste.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct RankWaste {
    /// Text that the name or the file must contain.
    pub filter: String,
    /// Whether the standard library's and the system's records count too.
    pub include_system: bool,
    /// The least padding that counts.
    pub min_bytes: u64,
    /// Whether only records count that another order makes smaller.
    pub only_fixable: bool,
    /// How many rows to give. A template with its instances counts as one.
    pub rows: usize,
}

/// The records that have padding, most first.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct WasteRanking {
    /// The first of them.
    pub rows: Vec<WasteRow>,
    /// Whether there are more.
    pub has_more: bool,
}

/// One record's waste.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct WasteRow {
    /// The record.
    pub record: TypeLink,
    /// Its size in bytes.
    pub size: u64,
    /// Its padding in bytes.
    pub padding: u64,
    /// The bytes that a better order of its members saves.
    pub saved: u64,
    /// How far these figures can be trusted.
    pub certainty: Option<Certainty>,
    /// If it stands for a template: the template's name, and its instances, of which this is the first.
    pub template: Option<(String, Vec<WasteRow>)>,
}

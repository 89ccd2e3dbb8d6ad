//! A dump as a whole.

use serde::{Deserialize, Serialize};

use crate::types::{Conflict, Section};

/// Names one of the open dumps. The page chooses it when loading starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DumpId(pub u32);

/// Asks for a dump's [`Summary`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summarize;

/// What a user should know about a dump before trusting it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Summary {
    /// The number of the user's own types.
    pub my_types: usize,
    /// The number of types from the standard library and the system.
    pub system_types: usize,
    /// The number of translation units that were merged.
    pub units: u32,
    /// Whether it has source, which the page compiles itself.
    pub has_code: bool,
    /// Faults that touch the whole dump, such as a failed compile.
    pub warnings: Vec<String>,
    /// Whether some values of the user's objects have no place in these types.
    pub has_lost_values: bool,
    /// Why the headers or clang's layout text did not settle everything.
    pub notes: Vec<String>,
    /// The records that clang lays out otherwise.
    pub disagreements: Option<Section>,
    /// The user's records that lack a fact.
    pub doubted: Option<Section>,
    /// The first of the names that have two definitions.
    pub conflicts: Vec<Conflict>,
    /// How many more there are.
    pub conflicts_left_off: usize,
}

/// Asks for a dump's [`Landmarks`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Survey;

/// Where to start in the user's own code.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Landmarks {
    /// The most used types, the largest, and the roots of the largest hierarchies.
    pub types: Vec<Section>,
    /// The namespaces, the fullest first.
    pub namespaces: Vec<Area>,
    /// The folders, likewise.
    pub folders: Vec<Area>,
    /// The variables, the largest first. Each leads to its type.
    pub globals: Option<Section>,
}

/// A namespace or a folder.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Area {
    /// A namespace followed by `::`, or a folder's path followed by `/`.
    pub id: String,
    /// Its name, without what all share.
    pub label: String,
    /// How many types lie directly in it.
    pub types: usize,
}

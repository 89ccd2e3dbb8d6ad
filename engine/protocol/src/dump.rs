//! A dump as a whole.

use serde::{Deserialize, Serialize};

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
    /// Faults that touch the whole dump, such as a failed compile.
    pub warnings: Vec<String>,
}

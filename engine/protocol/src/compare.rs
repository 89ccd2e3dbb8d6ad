//! One record on two targets, or in two dumps.

use serde::{Deserialize, Serialize};

use crate::dump::DumpId;
use crate::layout::MemberRow;
use crate::types::{Certainty, Extent, Location};

/// Asks for two [`Side`]s: the record as it is shown, and as it is elsewhere.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CompareType {
    /// The record's key.
    pub key: String,
    /// The key of the second side, if it is another.
    pub other_key: Option<String>,
    /// The dump of the second side. It may be the same one.
    pub other_dump: DumpId,
    /// The target of the second side, if not the one that its dump is set to.
    pub other_target: Option<String>,
}

/// One of two layouts of a record.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Side {
    /// The target that it is for.
    pub target: String,
    /// Whether its dump was made for another target.
    pub is_what_if: bool,
    /// Where it is defined.
    pub location: Option<Location>,
    /// Its size, if that is known.
    pub extent: Option<Extent>,
    /// How far it can be trusted.
    pub certainty: Option<Certainty>,
    /// Why it is in doubt.
    pub doubts: Vec<String>,
    /// The first rows of its member tree, with the bases expanded.
    pub rows: Vec<ComparedRow>,
    /// How many more there are.
    pub left_off: usize,
}

/// A row of a [`Side`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ComparedRow {
    /// The base, member or hole.
    pub row: MemberRow,
    /// How it differs on the other side, such as `moved`, or nothing.
    pub difference: String,
}

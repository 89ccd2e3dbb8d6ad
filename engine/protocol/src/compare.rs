//! One record on several targets or in two dumps, and all that changed between two dumps.
//!
//! In the sentences here, what stands between backticks is code.

use serde::{Deserialize, Serialize};

use crate::dump::DumpId;
use crate::layout::LayoutView;
use crate::types::{Certainty, Extent, Location};

/// Asks which other open dump is most likely another version of this one, if any is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FindKin {
    /// A type that it must have. Without one, it must have at least half of all their types.
    pub key: Option<String>,
}

/// The dump to compare with.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Other {
    /// It may be the one that is asked.
    pub dump: DumpId,
    /// Whether it is the old side.
    pub is_older: bool,
}

/// Asks for a record [`Compared`] with what it is elsewhere.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CompareType {
    /// The record's key.
    pub key: String,
    /// The key of the second side, if it is another.
    pub other_key: Option<String>,
    /// The dump of the second side.
    pub other: Other,
    /// The target of the second side, if not the one that its dump is set to.
    pub other_target: Option<String>,
}

/// Two layouts of a record, and the verdict on their differences.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Compared {
    /// The verdict, and the root causes in the record and in all that it holds.
    pub changes: Changes,
    /// The old side and the new.
    pub sides: [Side; 2],
    /// The first members of both, lined up.
    pub rows: Vec<ComparedRow>,
    /// How many more there are.
    pub left_off: usize,
}

/// One of two layouts of a record.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Side {
    /// The dump that it is from.
    pub dump: DumpId,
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
    /// Its members, opened as far as the differences go, and their map.
    pub layout: LayoutView,
}

/// One member on both sides.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ComparedRow {
    /// Its index in the rows of each side that has it.
    pub rows: [Option<usize>; 2],
    /// How it differs, such as `moved`, or nothing.
    pub difference: String,
}

/// Asks for all [`Changes`] between this dump and another.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ListChanges(pub Other);

/// A verdict, and what it rests on.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Changes {
    /// `breaking`, `source only`, `compatible`, `unchanged` or `not judged`.
    pub verdict: String,
    /// What that means, and how many findings there are.
    pub summary: String,
    /// The first root causes, the gravest first.
    pub findings: Vec<Finding>,
    /// How many more there are.
    pub left_off: usize,
    /// The first of what could not be judged, as sentences.
    pub unjudged: Vec<String>,
    /// How many more there are.
    pub unjudged_left_off: usize,
}

/// One root cause.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Finding {
    /// How grave it is.
    pub verdict: String,
    /// What changed.
    pub name: String,
    /// Its key in the dump that was asked, if it is a type there.
    pub key: Option<String>,
    /// How it changed, why that matters, and how it reaches callers.
    pub reason: String,
    /// What else changed in it, and then its effects.
    pub lines: Vec<String>,
}

/// Asks for a record's [`TargetTable`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CompareTargets {
    /// The record's key.
    pub key: String,
}

/// The different layouts that a record has on all targets.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TargetTable {
    /// The answer, as sentences.
    pub summary: String,
    /// The letter of each layout, and its targets.
    pub legend: Vec<(String, String)>,
    /// A name, and for each layout a cell and whether it differs from the first.
    pub rows: Vec<(String, Vec<(String, bool)>)>,
    /// How many more rows there are.
    pub left_off: usize,
}

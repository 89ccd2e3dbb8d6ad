//! A running program, as the files that it writes show it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::live::Act;

/// Gives the file as the program has just written it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AddWrite {
    /// When it was written, in milliseconds since 1970.
    pub time: u64,
    /// Its contents.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

/// Chooses two states by the numbers of their writes, which count from 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PickStates {
    /// The one to show, if not always the latest.
    pub shown: Option<u64>,
    /// The one to compare it with, if not the one before it.
    pub compared: Option<u64>,
}

/// Opens, selects or plots a row. It cannot change a value.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ActOnRun(pub Act);

/// Asks for the rows with these indices.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ShowRunRows(pub Range<usize>);

/// Asks for a [`RunView`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ShowRun;

/// The writes so far.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct RunView {
    /// The numbers of the writes that are kept.
    pub kept: Range<u64>,
    /// What the user has picked.
    pub picked: PickStates,
    /// The write that is shown.
    pub shown: Option<u64>,
    /// The one that it is compared with.
    pub compared: Option<u64>,
    /// The first values that differ between the two.
    pub changes: Vec<Change>,
    /// How many differ in all.
    pub change_count: usize,
    /// One for each number that is picked.
    pub plots: Vec<Plot>,
    /// Why the latest write could not be read.
    pub error: Option<String>,
}

/// A value that differs between two states.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// Its row.
    pub path: String,
    /// What it was, if it was there.
    pub then: Option<String>,
    /// What it is, if it is there.
    pub now: Option<String>,
}

/// The width and height of a [`Plot`]'s course.
pub const PLOT_SIZE: (f64, f64) = (1000.0, 100.0);

/// A number over the writes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plot {
    /// The way to it from a named object.
    pub path: String,
    /// Its units, or nothing.
    pub units: String,
    /// Its value in the write that is shown, or nothing.
    pub value: String,
    /// Its least and greatest values, which lie at the bottom and the top.
    pub extremes: [String; 2],
    /// The first and last writes, which lie at the left and the right.
    pub writes: [u64; 2],
    /// The data of an SVG path.
    pub course: String,
    /// How far from the left the write that is shown lies.
    pub cursor: f64,
}

/// Asks for the plotted numbers as CSV.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SavePlots;

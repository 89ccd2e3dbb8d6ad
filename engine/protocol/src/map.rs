//! The map of what holds and what points to what.

use serde::{Deserialize, Serialize};

use crate::diagram::{Folds, Picture};

/// Asks for the [`Diagram`](crate::diagram::Diagram) of a map.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DrawMap {
    /// What it starts from.
    pub subject: Subject,
    /// What the user has folded.
    pub folds: Folds,
}

/// What a map starts from.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Subject {
    /// The record with this key.
    Type(String),
    /// The records of the [`Area`](crate::dump::Area) with this id.
    Area(String),
}

/// Asks for a map as the text of a file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SaveMap(pub DrawMap, pub Picture);

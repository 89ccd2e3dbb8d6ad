//! The graph of a class's relatives, and casts between its subobjects.

use serde::{Deserialize, Serialize};

use crate::diagram::{Folds, Picture};
use crate::types::Certainty;

/// Asks for the [`Diagram`](crate::diagram::Diagram) of a class's bases and derived classes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DrawFamily {
    /// The class's key.
    pub key: String,
    /// Whether to show all that inheritance links it to, and not only its own bases and derived classes.
    pub is_whole: bool,
    /// What the user has folded.
    pub folds: Folds,
}

/// Asks for a diagram as the text of a file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SaveFamily(pub DrawFamily, pub Picture);

/// Asks for a [`CastView`], which a class without bases does not have.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ExplainCast {
    /// The key of the complete class.
    pub key: String,
    /// Positions in [`CastView::subobjects`]: where the pointer points, and where it should.
    pub ends: [Option<usize>; 2],
}

/// What it takes to get from one subobject to another.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CastView {
    /// Each subobject's path and offset.
    pub subobjects: Vec<String>,
    /// The two that this is about.
    pub ends: [usize; 2],
    /// The bytes from the first to the second, unless the layout is unknown.
    pub adjustment: Option<i64>,
    /// How far that can be trusted.
    pub certainty: Option<Certainty>,
    /// The casts that one might write.
    pub attempts: Vec<Attempt>,
}

/// One way to write a cast.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Attempt {
    /// The expression.
    pub code: String,
    /// Whether it gives the subobject that was meant.
    pub works: bool,
    /// What it does and why, in sentences.
    pub explanation: String,
}

//! A graph that has been laid out. Lengths are in pixels.

use serde::{Deserialize, Serialize};

/// The SVG path of the mark at the start of an inheritance arrow, which runs along the x axis.
pub const TRIANGLE: &str = "M0 0L11 -5.5V5.5Z";

/// The SVG path of the tip of an arrow that runs along the x axis.
pub const HEAD: &str = "M0 0L-8 -4V4Z";

/// Boxes and arrows.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Diagram {
    /// Its width.
    pub width: f64,
    /// Its height.
    pub height: f64,
    /// Whether children lie below their parents, and not to their right.
    pub is_downward: bool,
    /// Whether each arrow starts with a [`TRIANGLE`].
    pub is_inheritance: bool,
    /// The boxes.
    pub shapes: Vec<Shape>,
    /// The arrows, each from a parent to a child.
    pub arrows: Vec<Arrow>,
    /// How many boxes were unfolded but did not fit.
    pub left_off: usize,
}

/// A box, and where it lies.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Shape {
    /// What it shows.
    pub item: Item,
    /// Its left edge.
    pub x: f64,
    /// Its top edge.
    pub y: f64,
    /// Its width.
    pub width: f64,
    /// Its height.
    pub height: f64,
}

/// What a box shows.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Item {
    /// A type's key or a node's address. A base that could not be resolved has none.
    pub id: Option<String>,
    /// Its first line.
    pub label: String,
    /// Its second line, or nothing.
    pub note: String,
    /// How it is drawn.
    pub look: Look,
    /// Whether the diagram is about it.
    pub is_focus: bool,
    /// How many of its children are not drawn.
    pub folded: usize,
    /// Whether it has children that folding would hide.
    pub can_fold: bool,
}

/// How a box is drawn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Look {
    /// As most are.
    #[default]
    Plain,
    /// A declaration among statements.
    Strong,
    /// An abstract class.
    Abstract,
    /// Something implicit or unknown.
    Faint,
}

/// An edge.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Arrow {
    /// Its SVG path.
    pub path: String,
    /// How it is drawn.
    pub line: Line,
    /// Its label, or nothing.
    pub label: String,
    /// The middle of the label, if there is room for it.
    pub label_at: Option<[f64; 2]>,
}

/// How an edge is drawn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// Virtual inheritance, or a pointer.
    pub is_dashed: bool,
    /// Whether it has a [`HEAD`] at its parent, and whether at its child.
    pub heads: [bool; 2],
    /// Private or protected inheritance.
    pub is_restricted: bool,
}

/// What the user has folded and unfolded.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Folds {
    /// Whether all starts unfolded.
    pub is_all_open: bool,
    /// Ids, and whether each is open. A later entry wins.
    pub choices: Vec<(String, bool)>,
}

/// The formats that a diagram is saved in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Picture {
    /// A drawing.
    Svg,
    /// Graphviz's language.
    Dot,
}

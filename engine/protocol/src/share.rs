//! What a user hands to a colleague: a report, a picture or a link.

use serde::{Deserialize, Serialize};

use crate::compare::{CompareTargets, CompareType, ListChanges};
use crate::layout::ShowLayout;

/// Asks for what a view shows, as the text of a file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct WriteReport {
    /// The question that the view asked.
    pub view: View,
    /// What to write it as.
    pub form: Form,
}

/// A view that can be shared.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each holds its question")]
pub enum View {
    Layout(ShowLayout),
    Comparison(CompareType),
    Changes(ListChanges),
    Targets(CompareTargets),
}

/// The forms of a report.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    /// GitHub's Markdown.
    Markdown,
    /// One file that stands alone: an SVG picture if the view has byte maps, and otherwise a web page.
    File,
}

/// Asks for a [`Link`] to a record.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MakeLink {
    /// The record's key.
    pub key: String,
    /// Whether to put in source that the page compiles. Unasked, only what was typed goes in.
    pub wants_source: Option<bool>,
}

/// A record with all that it holds, for the fragment of an address.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Link {
    /// A `.cxxray` file, in the base64 of URLs.
    pub payload: String,
    /// The record's key in that file.
    pub key: String,
    /// Whether it holds the source, if there is any that is small enough.
    pub has_source: Option<bool>,
    /// All that it tells, as a title and a list of names each.
    pub contents: Vec<(String, Vec<String>)>,
}

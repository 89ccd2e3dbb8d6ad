//! The text of the user's files.

use serde::{Deserialize, Serialize};

/// Asks for the [`Excerpt`] around a line, if the user gave that file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ShowSource {
    /// The file's path in the dump.
    pub path: String,
    /// The line, from 1.
    pub line: u32,
}

/// Lines of a source file.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Excerpt {
    /// The number of the first.
    pub first_line: u32,
    /// The text before the mark, that in it, and the text after it.
    pub parts: [String; 3],
    /// Whether the file is seen to differ from the one that clang read. Nothing is marked then.
    pub is_stale: bool,
}

/// Asks whether the dump names any of the dropped files with these paths.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct UsesAny(pub Vec<String>);

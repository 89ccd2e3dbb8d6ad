//! Source that the page compiles itself: keeping it, the offsets beside its lines, and its models on other targets.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

/// Stores what was typed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct KeepCode(
    /// How it is compiled, in a form that only the editor reads.
    pub String,
    /// The text of each file that was typed or changed, by its path.
    pub Vec<(String, String)>,
);

/// Stores the files that were given.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct KeepFiles(
    /// Their paths.
    pub Vec<String>,
    /// Their contents, as the editor has packed them.
    pub ByteBuf,
);

/// Asks for what [`KeepCode`] and [`KeepFiles`] have stored.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ReadCode;

/// Asks for the [`Lines`] of a file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ShowLines {
    /// The file's path.
    pub path: String,
    /// The key of the type in view, whose figures go first where several types share a line.
    pub shown: Option<String>,
    /// Whether offsets are hexadecimal.
    pub is_hex: bool,
}

/// What stands beside the lines of a file.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Lines {
    /// The file's path.
    pub path: String,
    /// One for each line that declares a record or a member, in their order.
    pub notes: Vec<LineNote>,
    /// Whether there is no type in view, or none of that key any more.
    pub is_shown_gone: bool,
}

/// What stands beside one line.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct LineNote {
    /// The line, from 1.
    pub line: u32,
    /// The key of the record that it belongs to.
    pub key: String,
    /// Whether it names that record, and not a member.
    pub is_heading: bool,
    /// The record's size, or the offset of each member.
    pub figure: String,
    /// The bits of padding after those members.
    pub padding_bits: u32,
}

/// Asks which targets the source has yet to be compiled for: this one, or of all. A dump has none.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ListLackedTargets(pub Option<String>);

/// Gives the model on another target as a `.cxxray` file, or clang's reason why there is none.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AddTarget(pub String, pub Result<ByteBuf, String>);

//! Reads every node of a dump as clang wrote it, function bodies included, for the [`ast`](crate::ast).
//!
//! The [`Scanner`] passes over many nodes and keeps little of each. [`read_details`] reads all of one.

mod class;
mod details;
mod scanner;

pub(crate) use class::Class;
use cxxray_model::NodeId;
pub(crate) use details::read_details;
pub use details::{Attribute, Details, Position};
pub(crate) use scanner::{Head, Marks, Scanner, Visitor};

use super::cursor::{Raw, Stop};
use super::{LoadError, preamble};

/// Whether the value of this key is an array of child nodes.
fn holds_children(key: &[u8]) -> bool {
    // The initializers of an array follow its filler, under the filler's key.
    matches!(key, b"inner" | b"array_filler")
}

fn parse_id(raw: Raw) -> Option<NodeId> {
    let digits = str::from_utf8(raw.bytes().strip_prefix(b"0x")?).ok()?;
    u64::from_str_radix(digits, 16).ok().filter(|&id| id != 0).map(NodeId)
}

/// Why reading stopped at `offset`, in front of `rest`.
fn failure(stop: Stop, offset: u64, rest: &[u8]) -> LoadError {
    match stop {
        Stop::Incomplete => LoadError::CutOff { length: offset + rest.len() as u64 },
        Stop::Reordered => LoadError::ReorderedKeys { offset },
        Stop::OverLimit(limit) => LoadError::OverLimit { offset, limit },
        Stop::NotADump => LoadError::Malformed { offset, expected: "another translation unit" },
        Stop::Expected(expected) => match preamble::compiler_message(rest) {
            Some(message) => LoadError::MixedMessages { offset, message },
            None => LoadError::Malformed { offset, expected },
        },
    }
}

//! Raw bytes, read as the values of a type.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::live::{Ink, Line};

/// The table shows this many records at a time.
pub const RECORDS_PER_PAGE: u64 = 100;

/// Changes the bytes, or where they are read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum ChangeBytes {
    /// Replaces them with some in hexadecimal.
    Paste(String),
    /// Sets where the first record starts, in decimal or after `0x`.
    Offset(String),
    /// Sets how many records follow one another, in the same way.
    Count(String),
    /// Sets one value.
    Set {
        /// The type of the records.
        key: String,
        /// The index of the record.
        record: u64,
        /// The index of the value in it.
        value: u64,
        /// What was typed.
        text: String,
    },
    /// Takes back the last value that was set, or goes back to the bytes before these.
    Undo,
    /// Puts the bytes away.
    Close,
}

/// Asks for a [`BytesView`], if there are any bytes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ShowBytes {
    /// The type to read them as.
    pub key: String,
    /// The index of the record whose values to give.
    pub record: u64,
    /// The indices of those values.
    pub range: Range<usize>,
}

/// Some bytes, and what they hold.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BytesView {
    /// The name of their file.
    pub name: String,
    /// How many there are.
    pub size: u64,
    /// Where the first record starts.
    pub offset: u64,
    /// How many records were asked for.
    pub count: u64,
    /// How many bytes the user has changed.
    pub changed: usize,
    /// Whether there is a change to take back.
    pub can_undo: bool,
    /// The records, or why there are none.
    pub records: Result<Records, crate::Error>,
}

/// The records in view.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Records {
    /// How many whole records lie between the offset and the end.
    pub fitting: u64,
    /// The index of the one whose values follow.
    pub record: u64,
    /// How many values it has.
    pub total: usize,
    /// The index of the first value here.
    pub start: usize,
    /// The values.
    pub values: Vec<RawValue>,
    /// The bytes of the first of those, with what lies between them.
    pub memory: Vec<Line>,
    /// The paths of the first values of a record.
    pub columns: Vec<String>,
    /// The index and those values of each record on the page. It is empty if one record was asked for.
    pub table: Vec<(u64, Vec<String>)>,
}

/// A value with no parts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RawValue {
    /// The way to it from its record.
    pub path: String,
    /// Where it lies in the file.
    pub offset: String,
    /// Its type.
    pub type_name: String,
    /// Its first bytes in hexadecimal.
    pub hex: String,
    /// Their colour.
    pub ink: Ink,
    /// What they mean.
    pub text: String,
    /// Whether the user has changed any of them.
    pub is_changed: bool,
}

/// Asks for the bytes as a [`PatchedFile`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SaveBytes;

/// A file with the user's changes.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct PatchedFile {
    /// The name to save it under.
    pub name: String,
    /// The number that the page gave the file. With none, the one patch is all of it.
    pub original: Option<u32>,
    /// Each run of changed bytes after its offset, in order.
    pub patches: Vec<(u64, ByteBuf)>,
}

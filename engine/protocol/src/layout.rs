//! A record's member tree and byte map.

use serde::{Deserialize, Serialize};

use crate::types::{Location, Spelling};
use serde_bytes::ByteBuf;

/// No line of a byte map is wider.
pub const MAX_BYTES_PER_LINE: u64 = 16;
/// The size of a cache line on most processors.
pub const USUAL_CACHE_LINE_BYTES: u64 = 64;

/// Asks for a record's [`LayoutView`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ShowLayout {
    /// The record's key.
    pub key: String,
    /// The rows that the user has opened or closed, by [`MemberRow::path`].
    pub toggled: Vec<String>,
    /// The size of a cache line: a multiple of [`MAX_BYTES_PER_LINE`].
    pub cache_line_bytes: u64,
    /// Whether to show it as it would be in its [`BetterOrder`].
    pub is_reordered: bool,
    /// Whether offsets are hexadecimal.
    pub is_hex: bool,
    /// An offset or a member's name to open the tree at, or nothing.
    pub find: String,
}

/// The member tree, as far as it is expanded, and the byte map of the same rows.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct LayoutView {
    /// The tree in reading order.
    pub rows: Vec<MemberRow>,
    /// The map, top to bottom.
    pub map: Vec<MapLine>,
    /// The width of its lines.
    pub bytes_per_line: u64,
    /// The number of each bit of a byte from left to right, if the map is to show single bits.
    pub bit_numbers: Option<[u8; 8]>,
    /// Whether offsets are hexadecimal.
    pub is_hex: bool,
    /// The row that [`ShowLayout::find`] led to.
    pub found: Option<usize>,
    /// What it found there, or why it found nothing, as a sentence.
    pub finding: String,
    /// The number of cache lines that the record takes, if it starts at the start of one.
    pub cache_lines: u64,
    /// The members that then lie in more than one.
    pub straddlers: Vec<String>,
}

/// Asks for a record's [`BetterOrder`], if it has one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SuggestOrder {
    /// The record's key.
    pub key: String,
}

/// An order of members that makes a record smaller.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BetterOrder {
    /// The record's size now.
    pub size: u64,
    /// Its size in this order.
    pub better_size: u64,
    /// The members' names, in this order.
    pub names: Vec<String>,
    /// The header's own lines in this order, or why there are none.
    pub patch: Result<Patch, String>,
    /// The name of the header, if the patch lacks only that.
    pub missing_header: Option<String>,
    /// What else the order changes, as sentences.
    pub warnings: Vec<String>,
}

/// A change to a header.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Patch {
    /// A unified diff.
    pub diff: ByteBuf,
    /// The new text from the first data member to the last.
    pub members: String,
}

/// A base, a member, a hidden pointer or a hole.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct MemberRow {
    /// Identifies the row whatever else is expanded.
    pub path: String,
    /// The number of rows around it.
    pub depth: u32,
    /// What it is.
    pub kind: RowKind,
    /// The member's name, or the base as a link.
    pub name: Spelling,
    /// The member's type, or the kind of base.
    pub type_name: Spelling,
    /// Where it starts in the outermost record: `49`, or `49:3` for a bit-field.
    pub offset: String,
    /// The room that it takes: `8`, or `3 b` for a bit-field.
    pub size: String,
    /// Whether its contents follow, if it has any.
    pub open: Option<bool>,
    /// Tells it from its neighbours. The page picks a colour by it.
    pub colour: u32,
    /// Why it lies where it does, as a sentence.
    pub reason: String,
    /// Its comment, or nothing.
    pub comment: String,
    /// Its access and the like.
    pub facts: Vec<String>,
    /// Where it is declared.
    pub place: Option<Location>,
    /// The mask of a bit-field, or nothing.
    pub mask: String,
    /// Whether it lies in more than one cache line.
    pub straddles: bool,
    /// Its part in a comparison.
    pub mark: Mark,
}

/// What a [`MemberRow`] is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum RowKind {
    /// A base class.
    Base,
    /// A data member, or elements of one.
    #[default]
    Field,
    /// What the compiler adds, such as a vtable pointer.
    Hidden,
    /// Room that holds nothing.
    Padding,
    /// An entry of the table that the row above points to.
    Slot,
}

/// A row's part in a comparison.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    /// It is the same on both sides.
    #[default]
    None,
    /// It differs because of another.
    Effect,
    /// It is where a difference starts.
    Cause,
}

/// One line of the byte map. Members that overlap, as in a union, take further lines.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MapLine {
    /// The offset of its first byte, unless the line above shows the same bytes.
    pub offset: Option<u64>,
    /// The number of bytes that it stands for, if a long run with no boundary is folded into it.
    pub folded: Option<u64>,
    /// The number of the cache line that starts here, the first aside.
    pub cache_line: Option<u64>,
    /// What lies in it, left to right.
    pub cells: Vec<MapCell>,
}

/// The part of a row that lies in one [`MapLine`].
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct MapCell {
    /// The index in [`LayoutView::rows`].
    pub row: usize,
    /// Its first bit, from the start of the line.
    pub start_bit: u32,
    /// Its width.
    pub bits: u32,
    /// Whether the row starts here.
    pub is_first: bool,
}

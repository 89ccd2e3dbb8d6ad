//! The first bytes of an image, and the entries of the tables that follow them.

use crate::facts::image::HEADER_BYTES;

/// A part of the header or of a table's entry.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub(super) at: usize,
    pub(super) size: usize,
    pub(super) label: &'static str,
    /// Whether it holds an offset in the image.
    pub(super) is_offset: bool,
}

impl Field {
    const fn new(at: usize, size: usize, label: &'static str) -> Self {
        Self { at, size, label, is_offset: false }
    }

    const fn offset(at: usize, label: &'static str) -> Self {
        Self { at, size: 4, label, is_offset: true }
    }

    pub(super) const MAGIC: Self = Self::new(0, 8, "magic number");
    pub(super) const VERSION: Self = Self::new(8, 4, "version");
    pub(super) const SIZE: Self = Self::offset(12, "size of the image");
    pub(super) const TARGET: Self = Self::new(16, 32, "target");
    pub(super) const HASH: Self = Self::new(48, 8, "layout hash");
    pub(super) const ROOT_TYPE: Self = Self::new(56, 4, "root type");
    pub(super) const ROOT: Self = Self::offset(60, "offset of the root");
    pub(super) const RUN_COUNT: Self = Self::new(64, 4, "entries in the fixup table");
    pub(super) const NAME_COUNT: Self = Self::new(68, 4, "entries in the name table");
    pub(super) const LAYOUT_COUNT: Self = Self::new(72, 4, "entries in the layout table");
    pub(super) const CONTENTS: Self = Self::new(76, 4, "offset of the contents");
    pub(super) const TEXTS: Self = Self::offset(80, "offset of the texts");
    pub(super) const ALIGNMENT: Self = Self::new(84, 4, "alignment");

    pub(super) const RUN_TYPE: Self = Self::new(0, 4, "fixup table: type");
    pub(super) const RUN_OFFSET: Self = Self::offset(4, "fixup table: offset of the first object");
    pub(super) const RUN_LENGTH: Self = Self::new(8, 4, "fixup table: number of objects");

    pub(super) const NAME_TEXT: Self = Self::new(0, 4, "name table: name");
    pub(super) const NAME_OFFSET: Self = Self::offset(4, "name table: offset of the object");
    pub(super) const NAME_STORAGE: Self = Self::new(8, 4, "name table: storage");

    pub(super) const LAYOUT_NAME: Self = Self::new(0, 4, "layout table: type");
    pub(super) const LAYOUT_SIZE: Self = Self::new(4, 4, "layout table: size");
    pub(super) const LAYOUT_HASH: Self = Self::new(8, 8, "layout table: hash");
}

/// Where the entries of the three tables lie, given how many each has.
#[derive(Clone, Copy)]
pub(super) struct Counts {
    pub(super) runs: usize,
    pub(super) names: usize,
    pub(super) layouts: usize,
}

impl Counts {
    pub(super) fn run(index: usize) -> usize {
        HEADER_BYTES + 12 * index
    }

    pub(super) fn name(self, index: usize) -> usize {
        Self::run(self.runs) + 12 * index
    }

    pub(super) fn layout(self, index: usize) -> usize {
        self.name(self.names) + 16 * index
    }

    pub(super) fn end(self) -> usize {
        self.layout(self.layouts)
    }
}

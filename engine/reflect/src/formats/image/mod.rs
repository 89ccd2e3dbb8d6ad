//! The load-in-place image, which `docs/reference/image-file.md` specifies.

mod header;
mod read;
mod relocations;
mod stored;
mod tables;
mod write;

use std::ops::Range;

pub(super) use read::read;
pub use relocations::Relocations;

use super::{MAX_VALUES, WriteError};
use crate::facts::image::PAST_END;
use crate::objects::{Objects, Place};

/// No image is longer, which keeps the bit of `PAST_END` free.
const MAX_BYTES: u64 = PAST_END as u64 - 1;

/// What some bytes of an image are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The header, the tables after it, and the names that those use.
    Header,
    /// A number, a string or a plain union.
    Value,
    /// What the loader patches or rebuilds: a pointer, a vtable pointer, a container or its length.
    Fixup,
    /// Zeros that mean nothing.
    Padding,
    /// All the bytes of a value with parts, which have spans of their own.
    Whole,
}

/// Some bytes of an image.
#[derive(Clone, Debug)]
pub struct Span<'a> {
    /// Where they are.
    pub range: Range<usize>,
    /// What they are for.
    pub role: Role,
    /// A few words on them. It is empty where the place says all.
    pub label: &'a str,
    /// The value that they belong to.
    pub place: Option<&'a Place>,
}

/// The objects as an image for their dictionary's target.
///
/// `report` gets the spans in no particular order, but a value's after those of its parts. Those
/// that are not [`Role::Whole`] cover every byte, and overlap only in bit-fields and unions.
pub fn write(objects: &Objects, report: &mut dyn FnMut(Span)) -> Result<Vec<u8>, WriteError> {
    Ok(write_relocatable(objects, report)?.0)
}

pub fn write_relocatable(
    objects: &Objects,
    report: &mut dyn FnMut(Span),
) -> Result<(Vec<u8>, Relocations), WriteError> {
    if objects.count(MAX_VALUES) > MAX_VALUES {
        return Err(WriteError::TooLarge);
    }
    let mut covered = Vec::new();
    let written = write::write(objects, &mut |span| {
        if !matches!(span.role, Role::Whole | Role::Padding) {
            covered.resize(covered.len().max(span.range.end), false);
            covered[span.range.clone()].fill(true);
        }
        report(span);
    })?;
    let mut start = 0;
    for stretch in covered.chunk_by(|left, right| left == right) {
        let range = start..start + stretch.len();
        start = range.end;
        if !stretch[0] {
            report(Span { range, role: Role::Padding, label: "padding", place: None });
        }
    }
    Ok(written)
}

//! Offsets as people write them, and what lies at one.

use cxxray_model::{Model, RecordId, Type};

use crate::members::name;
use crate::{Layouts, Part, PartKind};

/// A union of unions can have any number of members in one byte.
const MAX_FOUND: usize = 64;

/// An innermost part that covers a byte.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    /// Its name from the outermost object, such as `Body::wheels[2].radius`.
    pub path: String,
    /// Where it lies. For an array, this is the one element.
    pub part: Part,
    /// The name of its type, or nothing for padding and hidden pointers.
    pub type_name: String,
}

/// Reads `328`, `0x148` or `148h`, with or without a `+`.
pub fn parse(text: &str) -> Option<u64> {
    let text = text.trim().trim_start_matches('+').trim_start().to_ascii_lowercase();
    match text.strip_prefix("0x").or(text.strip_suffix('h').filter(|it| it.starts_with(char::is_numeric))) {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

/// A number of bytes, in decimal or with `0x`.
pub fn written(bytes: u64, is_hex: bool) -> String {
    if is_hex { format!("{bytes:#x}") } else { bytes.to_string() }
}

/// The mask of a bit-field in the bytes that it touches, read as one number in the target's byte order.
pub fn mask(part: &Part, is_big_endian: bool) -> Option<String> {
    let (bit, width) = (part.bit_offset % 8, part.bit_size);
    let bytes = Some((bit + width).div_ceil(8)).filter(|&bytes| width > 0 && bytes <= 16)?;
    let shift = if is_big_endian { bytes * 8 - bit - width } else { bit };
    Some(format!("{:#0digits$x}", u128::MAX >> (128 - width) << shift, digits = 2 + 2 * bytes as usize))
}

/// What lies at a byte of a record, through bases, members and arrays. A union or bit-fields give several.
pub fn find(model: &Model, layouts: &Layouts, id: RecordId, byte: u64) -> Vec<Found> {
    let bit = byte.saturating_mul(8);
    let covering = |parts: Vec<Part>, prefix: String| {
        let covers = move |it: &Part| {
            it.bit_size > 0 && it.bit_offset / 8 <= byte && bit < it.bit_offset + it.bit_size
        };
        parts.into_iter().rev().filter(covers).map(move |part| (part, prefix.clone()))
    };
    let (mut found, mut pending) =
        (Vec::new(), Vec::from_iter(covering(layouts.parts(model, id), String::new())));
    while let Some((mut part, prefix)) = pending.pop().filter(|_| found.len() < MAX_FOUND) {
        let (name, step, _) = name(model, part.kind);
        let (mut path, mut step, mut type_name) =
            (prefix.clone() + &name, prefix.clone() + &step, String::new());
        if let PartKind::Field { record, index } = part.kind {
            let field = &model.fields(record)[index];
            let mut ty = field.ty;
            while let Type::Array(element, _) = *model.shape(ty)
                && let Some(bits) =
                    layouts.size_of(model, element).map(|it| it.size * 8).filter(|&bits| bits > 0)
            {
                let index = (bit - part.bit_offset) / bits;
                (ty, part.bit_offset, part.bit_size) = (element, part.bit_offset + index * bits, bits);
                path += &format!("[{index}]");
                step = format!("{path}.");
            }
            type_name =
                model.type_name(ty) + &field.bit_width.map(|it| format!(" : {it}")).unwrap_or_default();
        }
        let count = pending.len();
        pending.extend(covering(layouts.children(model, &part), step));
        if pending.len() == count {
            found.push(Found { path, part, type_name });
        }
    }
    found
}

//! How each type is stored, and the hashes that tell whether a program agrees.

use std::collections::BTreeMap;
use std::fmt::Write;

use rustc_hash::FxHashSet;

use crate::objects::byte_order::ByteOrder;
use crate::objects::{Dictionary, Problem};
use crate::schema::{EnumRef, Kind, Ownership, RecordRef, TypeRef};

/// Whether a value is stored as its bytes in memory. Any other is rebuilt from its contents.
pub(super) fn is_raw(dictionary: &Dictionary, ty: TypeRef) -> bool {
    match dictionary.schema[plain(dictionary, ty)] {
        Kind::Bool | Kind::Integer(_) | Kind::Float(_) | Kind::Enum(_) | Kind::Record(_) => true,
        Kind::Pointer(pointer) => matches!(pointer.ownership, Ownership::Raw | Ownership::Reference),
        Kind::Array(element, _) | Kind::StdArray(element, 1..) => is_raw(dictionary, element),
        _ => false,
    }
}

/// The type itself, or what an atomic holds.
pub(super) fn plain(dictionary: &Dictionary, ty: TypeRef) -> TypeRef {
    match dictionary.schema[ty] {
        Kind::Atomic(value) => plain(dictionary, value),
        _ => ty,
    }
}

/// The size and alignment of a raw type.
pub(super) fn extent(dictionary: &Dictionary, ty: TypeRef) -> Result<(u64, u64), Problem> {
    let extent = match *dictionary.kind(ty) {
        Kind::Array(element, length) | Kind::StdArray(element, length) => {
            let (size, align) = extent(dictionary, element)?;
            Some((size.saturating_mul(length), align))
        }
        Kind::Record(record) => {
            dictionary.layouts.record(dictionary.schema[record].id).map(|layout| (layout.size, layout.align))
        }
        _ => dictionary.extent(plain(dictionary, ty)),
    };
    extent.ok_or_else(|| Problem::UnknownLayout(dictionary.type_name(ty)))
}

/// The entry of a class or enum in the layout table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Layout {
    pub(super) size: u64,
    pub(super) hash: u64,
}

/// The classes and enums that some types hold by value, by name.
#[derive(Default)]
pub(super) struct LayoutTable {
    pub(super) entries: BTreeMap<String, Layout>,
    seen: FxHashSet<TypeRef>,
    skips_adapted: bool,
}

impl LayoutTable {
    /// The first release saved no member whose type mentions an adapted one.
    pub(super) fn new(skips_adapted: bool) -> Self {
        Self { skips_adapted, ..Self::default() }
    }

    /// Adds all that a type holds, unless a layout is in doubt.
    pub(super) fn add(&mut self, dictionary: &Dictionary, ty: TypeRef) -> Result<(), Problem> {
        let mut pending = vec![ty];
        while let Some(ty) = pending.pop() {
            let ty = dictionary.schema.plain(ty);
            if !self.seen.insert(ty) {
                continue;
            }
            pending.extend(dictionary.schema.parts(ty));
            let details = match dictionary.schema[ty] {
                Kind::Record(record) => {
                    describe_record(dictionary, record, self.skips_adapted, &mut pending)?
                }
                Kind::Enum(id) => describe_enum(dictionary, id),
                _ => continue,
            };
            let (name, size) = (dictionary.type_name(ty), extent(dictionary, ty)?.0);
            let hash = fnv(format!("{name} {size}{details}").bytes());
            self.entries.insert(name, Layout { size, hash });
        }
        Ok(())
    }

    pub(super) fn hash(&self, order: ByteOrder) -> u64 {
        let bytes = if order.is_big { u64::to_be_bytes } else { u64::to_le_bytes };
        fnv(self.entries.values().flat_map(|layout| bytes(layout.hash)))
    }
}

/// FNV-1a, in 64 bits.
fn fnv(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

fn describe_enum(dictionary: &Dictionary, id: EnumRef) -> String {
    dictionary.enumerators(id).iter().map(|it| format!(";{} {}", it.name, it.value as i64)).collect()
}

fn describe_record(
    dictionary: &Dictionary,
    record: RecordRef,
    skips_adapted: bool,
    held: &mut Vec<TypeRef>,
) -> Result<String, Problem> {
    let (info, shape) = (&dictionary.schema[record], dictionary.shape(record));
    if let Some(doubt) = dictionary.layouts.doubts(info.id).first() {
        return Err(Problem::DoubtedLayout(info.name.clone(), doubt.describe(&dictionary.model)));
    }
    let known = |offset: Option<u64>| offset.ok_or_else(|| Problem::UnknownLayout(info.name.clone()));
    let mut text = String::new();
    for base in &shape.subobjects[1..] {
        _ = write!(text, ";{}", known(base.offset)?);
    }
    for slot in &shape.slots {
        let (ty, io) = (slot.member.ty, slot.member.annotations.io);
        if io.round_trips() && !(skips_adapted && dictionary.schema.mentions_adapted(ty)) {
            let (offset, width) = (known(slot.bit_offset)?, slot.bit_width().unwrap_or(0));
            // A container that is a base has no name.
            let name = if slot.member.field_path.is_empty() { "" } else { &slot.member.name };
            _ = write!(text, ";{name} {} {offset} {width}", signature(dictionary, ty));
            held.push(ty);
        }
    }
    Ok(text)
}

/// A type's name in a form that C and C++, and every standard library, agree on.
fn signature(dictionary: &Dictionary, ty: TypeRef) -> String {
    let of = |ty| signature(dictionary, ty);
    let list = |parts: &[TypeRef]| parts.iter().map(|&part| of(part)).collect::<Vec<_>>().join(",");
    let (target, ty) = (dictionary.layouts.target(), plain(dictionary, ty));
    match dictionary.schema[ty] {
        Kind::Adapted(id) => format!("as({})", of(dictionary.schema[id].plain)),
        Kind::Integer(builtin) => {
            format!("{}{}", if target.is_signed(builtin) { 'i' } else { 'u' }, target.builtin(builtin).size)
        }
        Kind::Float(builtin) => format!("f{}", target.builtin(builtin).size),
        Kind::Array(element, length) | Kind::StdArray(element, length) => {
            format!("[{length}]{}", of(element))
        }
        Kind::WideString(character) => format!("std::basic_string({})", of(character)),
        Kind::Pointer(pointer) => {
            let mark = match pointer.ownership {
                Ownership::Raw => "*",
                Ownership::Reference => "&",
                Ownership::Unique | Ownership::UniqueArray => "unique*",
                Ownership::Shared => "shared*",
                Ownership::Weak => "weak*",
            };
            format!("{mark}{}", of(pointer.target))
        }
        Kind::Iterator(container) => format!("iterator({})", list(&dictionary.schema.parts(container))),
        Kind::Void | Kind::Bool | Kind::String | Kind::Enum(_) | Kind::Record(_) => dictionary.type_name(ty),
        _ => {
            let name = dictionary.type_name(ty);
            format!("{}({})", name.split('<').next().unwrap_or_default(), list(&dictionary.schema.parts(ty)))
        }
    }
}

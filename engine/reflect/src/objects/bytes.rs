//! Values as the bytes of the target's memory, and unions, whose members share theirs.

use std::ops::Range;
use std::rc::Rc;

use cxxray_model::Builtin;

use super::byte_order::ByteOrder;
use super::floats::Precision;
use super::shape::Shape;
use super::{Dictionary, List, Node, Objects, Place, Problem, Slot, Value, floats};
use crate::schema::{Kind, Ownership, TypeRef};

/// A larger union is not held as bytes.
const MAX_OVERLAY: u64 = 1 << 24;

impl Dictionary {
    /// `sizeof`, where the dump tells it.
    pub fn size_of(&self, ty: TypeRef) -> Option<u64> {
        Some(self.extent(ty)?.0)
    }

    /// `sizeof` and `alignof`.
    pub(crate) fn extent(&self, ty: TypeRef) -> Option<(u64, u64)> {
        let target = self.layouts.target();
        let extent = match self.schema[ty] {
            Kind::Bool => target.builtin(Builtin::Bool),
            Kind::Integer(builtin) | Kind::Float(builtin) => target.builtin(builtin),
            Kind::Pointer(pointer) if matches!(pointer.ownership, Ownership::Raw | Ownership::Reference) => {
                target.builtin(Builtin::NullPtr)
            }
            Kind::Array(element, length) | Kind::StdArray(element, length @ 1..) => {
                let (size, align) = self.extent(element)?;
                return Some((size.checked_mul(length)?, align));
            }
            _ => self.layouts.size_of(&self.model, self.schema.origin(&self.model, ty)?)?,
        };
        Some((extent.size, extent.align))
    }

    /// How far into a record or an array a step leads. The parts of a library type have no fixed place.
    pub fn step_bits(&self, ty: TypeRef, step: u64) -> Option<u64> {
        match self.schema[ty] {
            Kind::Record(record) => self.shape(record).slot(step)?.bit_offset,
            Kind::Array(element, _) | Kind::StdArray(element, _) => {
                self.size_of(element)?.checked_mul(step)?.checked_mul(8)
            }
            _ => None,
        }
    }

    /// The number of bits that hold the value of a number, `bool` or enum.
    pub(crate) fn scalar_bits(&self, ty: TypeRef, bit_width: Option<u64>) -> Option<u64> {
        match *self.kind(ty) {
            Kind::Float(builtin) => Some(self.precision(builtin).bits()),
            Kind::Bool => Some(bit_width.unwrap_or(8).min(8)),
            _ => Some(self.integer_range(ty, bit_width)?.bits.into()),
        }
    }

    pub(crate) fn byte_order(&self) -> ByteOrder {
        ByteOrder::of(self.layouts.target())
    }

    /// Whether a type is stored as a `float`, as a `double` is on the smallest processors.
    pub(super) fn is_single(&self, ty: TypeRef) -> bool {
        matches!(*self.kind(ty), Kind::Float(builtin) if self.precision(builtin) == Precision::Single)
    }

    /// Writes the numbers in a value, and leaves the other bytes as they are.
    pub fn encode(&self, ty: TypeRef, bit_width: Option<u64>, value: &Value, bytes: &mut [u8], at: u64) {
        let bits = match (self.kind(ty), value) {
            (_, Value::Integer(value)) => value.cast_unsigned(),
            (_, Value::Float(value)) if self.is_single(ty) => floats::single_to_bits(*value),
            (_, Value::Float(value)) => value.to_bits().into(),
            (_, Value::LongDouble(quad)) => self.precision(Builtin::LongDouble).narrow(*quad),
            (Kind::Record(record), Value::Parts(parts)) => {
                return self.encode_record(self.shape(*record), parts, bytes, at);
            }
            (&Kind::Array(element, _) | &Kind::StdArray(element, _), Value::List(list)) => {
                for (index, value) in list.range(0..u64::MAX) {
                    let Some(offset) = self.step_bits(ty, index) else { return };
                    self.encode(element, None, value, bytes, at + offset);
                }
                return;
            }
            _ => return,
        };
        self.byte_order().write_bits(bytes, at, self.scalar_bits(ty, bit_width).unwrap_or(0), bits);
    }

    fn encode_record(&self, shape: &Shape, parts: &[Value], bytes: &mut [u8], at: u64) {
        for (slot, value) in shape.slots.iter().zip(parts).filter(|(slot, _)| slot.overlay.is_none()) {
            if let Some(offset) = slot.bit_offset {
                self.encode(slot.member.ty, slot.bit_width(), value, bytes, at + offset);
            }
        }
        for (range, value) in shape.overlays.iter().zip(&parts[shape.slots.len()..]) {
            if let (Some(range), Value::Bytes(overlay)) = (range, value)
                && let Some(room) = slice_mut(bytes, at / 8 + range.start, overlay.len())
            {
                room.copy_from_slice(overlay);
            }
        }
    }

    /// Reads the numbers in a value, and leaves its other parts as they are.
    pub(crate) fn decode(
        &self,
        ty: TypeRef,
        bit_width: Option<u64>,
        value: &mut Value,
        bytes: &[u8],
        at: u64,
    ) {
        let bits = self.byte_order().read_bits(bytes, at, self.scalar_bits(ty, bit_width).unwrap_or(0));
        match (self.kind(ty), value) {
            (Kind::Bool, Value::Integer(value)) => *value = bits.cast_signed(),
            (_, Value::Integer(value)) => {
                *value = self.integer_range(ty, bit_width).map_or(0, |range| range.wrap(bits.cast_signed()));
            }
            (_, Value::Float(value)) if self.is_single(ty) => *value = floats::single_from_bits(bits),
            (_, Value::Float(value)) => *value = f64::from_bits(bits as u64),
            (_, Value::LongDouble(quad)) => *quad = self.precision(Builtin::LongDouble).widen(bits),
            (Kind::Record(record), Value::Parts(parts)) => {
                self.decode_record(self.shape(*record), Rc::make_mut(parts).as_mut_slice(), bytes, at);
            }
            (&Kind::Array(element, _) | &Kind::StdArray(element, _), Value::List(list)) => {
                let decode = |(index, old): (u64, &Value)| {
                    let mut value = old.clone();
                    self.decode(
                        element,
                        None,
                        &mut value,
                        bytes,
                        at + self.step_bits(ty, index).unwrap_or(0),
                    );
                    value
                };
                *list = Rc::new(list.range(0..u64::MAX).map(decode).collect::<List>());
            }
            _ => {}
        }
    }

    fn decode_record(&self, shape: &Shape, parts: &mut [Value], bytes: &[u8], at: u64) {
        for (slot, value) in shape.slots.iter().zip(&mut *parts) {
            if let Some(offset) = slot.bit_offset {
                self.decode(slot.member.ty, slot.bit_width(), value, bytes, at + offset);
            }
        }
        for (range, value) in shape.overlays.iter().zip(&mut parts[shape.slots.len()..]) {
            if let Some(overlay) =
                range.as_ref().and_then(|it| slice(bytes, at / 8 + it.start..at / 8 + it.end))
            {
                *value = Value::Bytes(overlay.into());
            }
        }
    }

    /// Whether a type is a plain union that files hold as its bytes.
    pub(crate) fn is_held_as_bytes(&self, ty: TypeRef) -> bool {
        let Kind::Record(record) = *self.kind(ty) else { return false };
        self.schema[record].own_union().is_some_and(|it| it.is_plain)
            && self.has_bytes(self.shape(record), Some(0))
    }

    /// Whether files hold this overlay as bytes. If it has none, a file is refused, but stored values hold its members.
    pub(crate) fn has_bytes(&self, shape: &Shape, overlay: Option<usize>) -> bool {
        let is_known =
            |it: usize| shape.overlays[it].as_ref().is_some_and(|it| it.end - it.start <= MAX_OVERLAY);
        overlay.is_some_and(|overlay| !self.keeps_every_member || is_known(overlay))
    }

    /// The bytes that a plain union starts with. One whose layout is unknown has none.
    pub(super) fn zeroed(overlay: Option<&Range<u64>>) -> Value {
        let size = overlay.map(|range| range.end - range.start).filter(|&size| size <= MAX_OVERLAY);
        size.map_or(Value::NULL, |size| Value::Bytes(vec![0; size as usize].into()))
    }

    pub(super) fn modify(
        &self,
        ty: TypeRef,
        value: &mut Value,
        steps: &[u64],
        change: impl FnOnce(&Self, &mut Value),
    ) {
        let Some((&step, rest)) = steps.split_first() else { return change(self, value) };
        let (Some(child_type), Some(child)) = (self.child_type(ty, step), value.child_mut(step)) else {
            return;
        };
        self.modify(child_type, child, rest, change);
        if let Some(shape) = self.shape_of(ty)
            && let Some(slot @ Slot { overlay: Some(overlay), .. }) = shape.slot(step)
            && let Some(changed) = value.child(step).cloned()
        {
            self.overlay(shape, value, *overlay, |bytes, start| {
                let at = slot.bit_offset.unwrap_or(start) - start;
                self.encode(slot.member.ty, slot.bit_width(), &changed, bytes, at);
            });
        }
    }

    /// Changes the bytes of a plain union, which start at some bit of `record`, and its members to match.
    fn overlay(
        &self,
        shape: &Shape,
        record: &mut Value,
        overlay: usize,
        change: impl FnOnce(&mut [u8], u64),
    ) {
        let (Value::Parts(parts), Some(range)) = (record, &shape.overlays[overlay]) else { return };
        let (values, overlays) = Rc::make_mut(parts).split_at_mut(shape.slots.len());
        let Value::Bytes(bytes) = &mut overlays[overlay] else { return };
        change(Rc::make_mut(bytes), range.start * 8);
        for (slot, value) in shape.slots.iter().zip(values).filter(|(slot, _)| slot.overlay == Some(overlay))
        {
            if let Some(offset) = slot.bit_offset {
                self.decode(slot.member.ty, slot.bit_width(), value, bytes, offset - range.start * 8);
            }
        }
    }
}

impl<'a> Node<'a> {
    /// The bytes of this union, or of a member of a plain union in this record.
    pub(crate) fn raw_bytes(self, slot: Option<&Slot>) -> Result<&'a [u8], Problem> {
        let find = || {
            let (overlay, range) = self.raw_range(slot)?;
            match self.value.child((self.shape()?.slots.len() + overlay) as u64)? {
                Value::Bytes(bytes) => slice(bytes, range),
                _ => None,
            }
        };
        find().ok_or_else(|| Problem::UnknownLayout(self.dictionary.type_name(self.ty)))
    }

    fn raw_range(self, slot: Option<&Slot>) -> Option<(usize, Range<u64>)> {
        let overlay = slot.map_or(Some(0), |slot| slot.overlay)?;
        let whole = self.shape()?.overlays.get(overlay)?.clone()?;
        let Some(slot) = slot else { return Some((overlay, whole)) };
        let start = slot.bit_offset? / 8 - whole.start;
        Some((overlay, start..start + self.dictionary.size_of(slot.member.ty)?))
    }
}

impl Objects {
    /// Sets the bytes of a plain union, or of a member of one.
    pub(crate) fn set_bytes(&mut self, place: &Place, bytes: &[u8]) -> Result<(), Problem> {
        let node = self.existing(place)?;
        let member = place.split().and_then(|(parent, step)| {
            let record = self.node(&parent)?;
            let slot = record
                .shape()?
                .slot(step)
                .filter(|slot| slot.overlay.is_some() && slot.bit_width().is_none())?;
            Some((parent, record, Some(slot)))
        });
        let (holder, record, slot) = match member {
            Some(member) => member,
            None if node.is_raw_union() => (place.clone(), node, None),
            // It has been given a tag since it was stored.
            None if self.dictionary.keeps_every_member && self.dictionary.is_held_as_bytes(node.ty) => {
                (place.clone(), node, None)
            }
            None => return Err(self.dictionary.wrong_kind(node.ty)),
        };
        let size = record.raw_bytes(slot)?.len();
        let (overlay, range) =
            record.raw_range(slot).filter(|_| size == bytes.len()).ok_or(Problem::WrongSize(size as u64))?;
        let ty = record.ty;
        self.modify(&holder, |dictionary, value| {
            let Some(shape) = dictionary.shape_of(ty) else { return };
            dictionary.overlay(shape, value, overlay, |all, _| {
                all[range.start as usize..][..size].copy_from_slice(bytes)
            });
        });
        Ok(())
    }
}

fn slice(bytes: &[u8], range: Range<u64>) -> Option<&[u8]> {
    bytes.get(usize::try_from(range.start).ok()?..usize::try_from(range.end).ok()?)
}

fn slice_mut(bytes: &mut [u8], start: u64, length: usize) -> Option<&mut [u8]> {
    bytes.get_mut(usize::try_from(start).ok()?..)?.get_mut(..length)
}

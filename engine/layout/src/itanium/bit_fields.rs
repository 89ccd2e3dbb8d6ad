//! Bit-fields, by System V's rules or under `ms_struct`. All numbers here are in bits.

use cxxray_model::Builtin;

use super::Placer;
use crate::FieldLayout;
use crate::blueprint::FieldPlan;
use crate::record::Rule;

impl Placer<'_> {
    pub(super) fn place_bit_field(&mut self, plan: &FieldPlan, width: u64) -> FieldLayout {
        let unit = plan.measure.room.size * 8;
        let next_free = self.layout.data_size * 8 - self.free_bits;
        let offset = if self.blueprint.gcc.is_some() && !self.is_ms_struct {
            self.place_like_gcc(plan, width, unit)
        } else if width > unit {
            self.place_oversized(width)
        } else if self.is_ms_struct {
            self.place_like_microsoft(plan, width, unit)
        } else {
            self.place_like_system_v(plan, width, unit)
        };
        let rule = match width {
            _ if self.blueprint.is_union => Rule::InUnion,
            0 => Rule::EndsUnit,
            _ if offset == next_free => Rule::NextBit,
            _ if plan.requested_align > 0 => Rule::Requested(plan.requested_align),
            _ => Rule::NewUnit(unit / 8),
        };
        FieldLayout { bit_offset: offset, bit_size: width, rule }
    }

    fn next_free_bit(&self) -> u64 {
        if self.blueprint.is_union { 0 } else { self.layout.data_size * 8 - self.free_bits }
    }

    /// Takes the bits up to `end`, and leaves the rest of that byte to the next bit-field.
    fn take_bits(&mut self, end: u64) {
        self.extend_data(end.div_ceil(8));
        self.free_bits = if self.blueprint.is_union { 0 } else { self.layout.data_size * 8 - end };
        self.unit_bits = 0;
    }

    fn is_packed(&self, plan: &FieldPlan) -> bool {
        self.blueprint.attributes.is_packed || plan.field.attributes.is_packed
    }

    /// The alignment of a bit-field whose type has `natural`. Packing does not reach one of width zero.
    fn bit_field_align(&self, plan: &FieldPlan, width: u64, natural: u64, obeys_packed: bool) -> u64 {
        let requested = plan.requested_align * 8;
        match self.max_align {
            _ if width == 0 => natural.max(requested),
            Some(max) => natural.max(requested).min(max * 8),
            None if obeys_packed && self.is_packed(plan) => requested.max(1),
            None => natural.max(requested),
        }
    }

    fn place_like_system_v(&mut self, plan: &FieldPlan, width: u64, unit: u64) -> u64 {
        let align = self.bit_field_align(plan, width, plan.measure.room.align * 8, true);
        let mut offset = self.next_free_bit();
        let straddles = self.max_align.is_none() && offset % align + width > unit;
        if width == 0 || straddles {
            offset = offset.next_multiple_of(align);
        } else if plan.requested_align > 0 && self.capped(plan.requested_align) == plan.requested_align {
            offset = offset.next_multiple_of(plan.requested_align * 8);
        }
        if !plan.field.name.is_empty() || self.blueprint.target.aligns_unnamed_bit_fields {
            self.align_record(align / 8);
        }
        self.take_bits(offset + width);
        offset
    }

    /// GCC meets a request for alignment first, and only then looks whether the bits fit their unit.
    fn place_like_gcc(&mut self, plan: &FieldPlan, width: u64, unit: u64) -> u64 {
        let target = self.blueprint.target;
        let plan =
            &FieldPlan { requested_align: if width > unit { 0 } else { plan.requested_align }, ..*plan };
        let integers =
            [Builtin::Int128, Builtin::LongLong, Builtin::Long, Builtin::Int, Builtin::Short, Builtin::Char];
        let integers = integers[usize::from(target.pointer_bytes < 8)..].iter().map(|&it| target.builtin(it));
        let integer = integers.into_iter().find(|it| it.size * 8 <= width);
        // On a processor that aligns nothing, its type does not matter.
        let has_units = target.max_scalar_align > 1;
        let (is_packed, natural) =
            (self.is_packed(plan), if has_units { plan.measure.room.align * 8 } else { 8 });
        let mut align = self.bit_field_align(plan, width, natural, true);
        let mut offset = self.next_free_bit();
        // One that fills an integer where it stands is aligned like it. One that is wider than its type starts with
        // the largest that fits in it.
        if let Some(integer) =
            integer.filter(|it| width > unit || it.size * 8 == width && offset.is_multiple_of(width))
        {
            let wanted = self.capped(if is_packed { 1 } else { integer.align }) * 8;
            offset = offset.next_multiple_of(wanted);
            align = if width > unit {
                self.bit_field_align(plan, width, integer.align * 8, true)
            } else {
                align.max(wanted)
            };
        }
        if width == 0 {
            offset = offset.next_multiple_of(align);
        } else if plan.requested_align > 0 {
            offset = offset.next_multiple_of(self.capped(plan.requested_align) * 8);
        }
        let is_bound = self.max_align.is_none() && !is_packed && width <= unit && has_units;
        if is_bound && (offset % natural + width).div_ceil(natural) > unit / natural {
            offset = offset.next_multiple_of(natural);
        }
        if !plan.field.name.is_empty() || target.aligns_unnamed_bit_fields {
            self.align_record(align / 8);
        }
        self.take_bits(offset + width);
        offset
    }

    /// A run of bit-fields shares a whole object of their type, for as long as the type's size stays the same.
    fn place_like_microsoft(&mut self, plan: &FieldPlan, width: u64, unit: u64) -> u64 {
        let is_ignored = width == 0 && self.unit_bits == 0;
        if self.unit_bits != unit || self.free_bits < width {
            (self.free_bits, self.unit_bits) = (0, 0);
        }
        if self.blueprint.is_union {
            self.extend_data(if width == 0 { 1 } else { unit / 8 });
            return 0;
        }
        let align = self.bit_field_align(plan, width, if is_ignored { 1 } else { unit.max(1) }, false);
        self.align_record(align / 8);
        let mut offset = self.next_free_bit();
        if width == 0 {
            offset = offset.next_multiple_of(align);
            self.layout.data_size = offset.div_ceil(8);
            self.take_bits(offset);
            return offset;
        }
        if width > self.free_bits {
            offset = offset.next_multiple_of(align);
            self.extend_data((offset + unit) / 8);
            self.free_bits = unit;
        }
        (self.free_bits, self.unit_bits) = (self.free_bits - width, unit);
        offset
    }

    /// A bit-field wider than its type is aligned like the largest integer that fits in it.
    fn place_oversized(&mut self, width: u64) -> u64 {
        let integers =
            [Builtin::LongLong, Builtin::Int, Builtin::Short].map(|it| self.blueprint.target.builtin(it));
        let align =
            integers.iter().find(|integer| integer.size * 8 <= width).map_or(1, |integer| integer.align);
        let offset =
            if self.blueprint.is_union { 0 } else { self.layout.data_size.next_multiple_of(align) * 8 };
        self.align_record(align);
        self.take_bits(offset + width);
        offset
    }
}

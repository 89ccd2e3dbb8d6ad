//! Fields and bit-fields by Microsoft's rules.

use super::Placer;
use crate::FieldLayout;
use crate::blueprint::FieldPlan;
use crate::record::Rule;

impl Placer<'_> {
    pub(super) fn place_fields(&mut self) {
        for plan in &self.blueprint.fields {
            let mut field = match plan.field.bit_width {
                None => self.place_field(plan),
                Some(0) => self.end_unit(plan),
                Some(width) => self.place_bit_field(plan, width.min(plan.measure.room.size * 8)),
            };
            if self.blueprint.is_union {
                field.rule = Rule::InUnion;
            }
            self.layout.fields.push(field);
        }
    }

    /// Packing lowers the natural alignment only. A typedef can raise it, but not lower it.
    fn field_align(&mut self, plan: &FieldPlan) -> u64 {
        let of_type = if plan.measure.is_align_required { plan.measure.room.align } else { 0 };
        let mut required = plan.requested_align.max(of_type);
        if let Some((_, held)) = plan.held {
            self.facts.ends_with_zero_size = held.microsoft.ends_with_zero_size;
            required = required.max(held.microsoft.required_align);
        }
        if plan.field.bit_width.is_none() {
            self.require_align(required);
        }
        if plan.field.attributes.is_packed { 1 } else { self.capped(plan.measure.plain_align) }.max(required)
    }

    fn place_field(&mut self, plan: &FieldPlan) -> FieldLayout {
        self.open_unit = None;
        let model = self.blueprint.model;
        let (size, align) = (plan.measure.room.size, self.field_align(plan));
        self.align_record(align);
        let is_empty = plan.may_overlap
            && plan.held.is_some_and(|(id, _)| model.traits(id).is_empty && model.fields(id).is_empty());
        let first = if is_empty || self.blueprint.is_union {
            0
        } else {
            self.layout.data_size.next_multiple_of(align)
        };
        let mut offset = first;
        while !self.blueprint.is_union && !self.empties.try_field(plan, offset) {
            let skips_data = offset == 0 && self.layout.data_size > 0 && !self.blueprint.bases.is_empty();
            offset = if skips_data { self.layout.data_size.next_multiple_of(align) } else { offset + align };
        }
        if !is_empty {
            self.layout.data_size = self.layout.data_size.max(offset + size);
        }
        self.layout.size = self.layout.size.max(offset + size);
        let rule = match is_empty {
            _ if offset > first => Rule::AvoidsTwin,
            true => Rule::Overlaps,
            false => plan.rule(align),
        };
        FieldLayout { bit_offset: offset * 8, bit_size: if is_empty { 0 } else { size * 8 }, rule }
    }

    fn place_bit_field(&mut self, plan: &FieldPlan, width: u64) -> FieldLayout {
        let (size, align) = (plan.measure.room.size, self.field_align(plan));
        if let Some((unit, free)) = self.open_unit
            && unit == size
            && width <= free
            && !self.blueprint.is_union
        {
            self.open_unit = Some((unit, free - width));
            return FieldLayout {
                bit_offset: self.layout.size * 8 - free,
                bit_size: width,
                rule: Rule::NextBit,
            };
        }
        self.open_unit = Some((size, size * 8 - width));
        FieldLayout {
            bit_offset: self.start_unit(size, size, align) * 8,
            bit_size: width,
            rule: Rule::NewUnit(size),
        }
    }

    /// A bit-field of width zero does nothing, unless it follows another bit-field.
    fn end_unit(&mut self, plan: &FieldPlan) -> FieldLayout {
        let offset = match self.open_unit.take() {
            None if self.blueprint.is_union => 0,
            None => self.layout.size,
            Some(_) => {
                let align = self.field_align(plan);
                self.start_unit(0, plan.measure.room.size, align)
            }
        };
        FieldLayout { bit_offset: offset * 8, bit_size: 0, rule: Rule::EndsUnit }
    }

    /// In a union, a bit-field takes its type's size but not its alignment.
    fn start_unit(&mut self, size: u64, size_in_union: u64, align: u64) -> u64 {
        let mut offset = 0;
        if self.blueprint.is_union {
            self.layout.size = self.layout.size.max(size_in_union);
        } else {
            offset = self.layout.size.next_multiple_of(align);
            self.layout.size = offset + size;
            self.align_record(align);
        }
        self.layout.data_size = self.layout.size;
        offset
    }
}

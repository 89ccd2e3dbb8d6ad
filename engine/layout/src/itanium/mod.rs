//! The Itanium C++ ABI's rules, as clang and GCC apply them.

mod bases;
mod bit_fields;
mod pods;

use bases::Hierarchy;
use cxxray_model::Type;

use super::blueprint::{Blueprint, FieldPlan};
use super::empties::Empties;
use super::record::Rule;
use super::{FieldLayout, RecordLayout, gcc};

pub(super) fn place(blueprint: &Blueprint) -> RecordLayout {
    // GCC forgets that a record is packed once it meets a member that it cannot pack.
    let is_packed = blueprint.attributes.is_packed
        && (blueprint.gcc.is_none() || blueprint.fields.iter().all(gcc::can_pack));
    let least_align = if is_packed { 1 } else { blueprint.target.least_record_align };
    let mut placer = Placer {
        blueprint,
        empties: Empties::new(blueprint),
        max_align: blueprint.pragma_pack.or(blueprint.layouts.settings.pack_struct),
        is_ms_struct: blueprint.attributes.is_ms_struct || blueprint.target.has_ms_bit_fields,
        layout: RecordLayout {
            align: blueprint.requested_align.max(least_align),
            is_packed,
            ..RecordLayout::default()
        },
        padded_size: 0,
        free_bits: 0,
        unit_bits: 0,
    };
    let mut hierarchy = Hierarchy::new(blueprint);
    placer.place_non_virtual_bases(&mut hierarchy);
    for plan in &blueprint.fields {
        let field = match plan.field.bit_width {
            Some(width) => placer.place_bit_field(plan, width),
            None => placer.place_field(plan),
        };
        placer.layout.fields.push(field);
    }
    (placer.layout.base_size, placer.layout.base_align) = (placer.layout.size, placer.layout.align);
    placer.place_virtual_bases(&mut hierarchy);
    placer.finish()
}

struct Placer<'a> {
    blueprint: &'a Blueprint<'a>,
    empties: Empties<'a>,
    /// What `#pragma pack` or `-fpack-struct` caps alignments at.
    max_align: Option<u64>,
    is_ms_struct: bool,
    layout: RecordLayout,
    /// Where the tail padding of the overlapping members ends.
    padded_size: u64,
    /// The bits before `data_size` that the last bit-field left free.
    free_bits: u64,
    /// The size of the last bit-field's type, under `ms_struct`.
    unit_bits: u64,
}

impl Placer<'_> {
    fn capped(&self, align: u64) -> u64 {
        self.max_align.map_or(align, |max| align.min(max))
    }

    fn align_record(&mut self, align: u64) {
        self.layout.align = self.layout.align.max(align);
    }

    fn extend(&mut self, end: u64) {
        self.layout.size = self.layout.size.max(end);
    }

    fn extend_data(&mut self, end: u64) {
        self.layout.data_size = self.layout.data_size.max(end);
        self.extend(end);
    }

    fn place_field(&mut self, plan: &FieldPlan) -> FieldLayout {
        let open_bits = std::mem::take(&mut self.free_bits);
        self.unit_bits = 0;
        let align = self.field_align(plan);
        self.align_record(align);
        let size = plan.measure.room.size;
        let overlapping = plan.held.filter(|_| plan.may_overlap);
        let is_empty = overlapping.is_some_and(|(id, _)| self.blueprint.model.traits(id).is_empty);
        let (offset, rule) = if self.blueprint.is_union {
            (0, Rule::InUnion)
        } else {
            self.field_offset(plan, align, is_empty)
        };
        if is_empty {
            self.extend(offset + size);
            // To GCC it does not end a run of bit-fields.
            self.free_bits = if self.blueprint.gcc.is_some() && offset == 0 { open_bits } else { 0 };
            return FieldLayout { bit_offset: offset * 8, bit_size: 0, rule };
        }
        let data_size = overlapping.map_or(size, |(_, layout)| match self.blueprint.gcc {
            Some(_) if !layout.is_pod => layout.unpadded_size,
            _ => layout.base_size.max(layout.data_size),
        });
        self.extend_data(offset + data_size);
        if self.blueprint.gcc.is_none() {
            self.padded_size = self.padded_size.max(offset + size);
        }
        FieldLayout { bit_offset: offset * 8, bit_size: data_size * 8, rule }
    }

    fn field_offset(&mut self, plan: &FieldPlan, align: u64, is_empty: bool) -> (u64, Rule) {
        if is_empty && self.empties.try_field(plan, 0) {
            return (0, Rule::Overlaps);
        }
        let first = self.layout.data_size.next_multiple_of(align);
        let mut offset = first;
        while !self.empties.try_field(plan, offset) {
            offset += gcc::step(self.blueprint, align, plan.measure.room.align);
        }
        (offset, if is_empty || offset > first { Rule::AvoidsTwin } else { plan.rule(align) })
    }

    fn field_align(&self, plan: &FieldPlan) -> u64 {
        let Blueprint { model, target, attributes, packs_every_member, .. } = *self.blueprint;
        let can_pack = match self.blueprint.gcc {
            Some(_) => gcc::can_pack(plan),
            None => plan.held.is_none_or(|(id, _)| {
                let is_array = matches!(model.shape(plan.field.ty), Type::Array(..));
                packs_every_member
                    || is_array
                    || model.traits(id).is_pod
                    || model[id].header.attributes.is_packed
            }),
        };
        let mut natural = plan.measure.room.align;
        // `ms_struct` aligns a built-in type to its size, even where the target asks for less.
        if self.is_ms_struct
            && let Type::Builtin(builtin) = *model.shape(model.types.innermost_element(plan.field.ty))
            && target.builtin(builtin).size.is_power_of_two()
        {
            natural = natural.max(target.builtin(builtin).size);
        }
        let is_packed = plan.field.attributes.is_packed || attributes.is_packed && can_pack;
        self.capped(if is_packed { 1 } else { natural }.max(plan.requested_align))
    }

    fn finish(self) -> RecordLayout {
        let Self { blueprint, mut layout, padded_size, .. } = self;
        let traits = blueprint.traits;
        layout.has_members = blueprint.bases.iter().any(|base| base.layout.has_members)
            || pods::members(blueprint).next().is_some();
        layout.unpadded_size = layout.size;
        layout.is_nearly_empty = layout.is_dynamic
            && match blueprint.gcc {
                Some(_) => gcc::is_nearly_empty(blueprint, &layout),
                None => layout.base_size == blueprint.target.pointer_bytes,
            };
        layout.size = layout.size.max(padded_size).max(traits.is_empty.into()).next_multiple_of(layout.align);
        layout.is_pod = match blueprint.gcc {
            Some(version) => gcc::is_pod(blueprint, version),
            None if blueprint.target.has_cxx11_pods => {
                traits.is_trivial && pods::had_standard_layout(blueprint)
            }
            None => traits.is_pod,
        };
        if layout.is_pod {
            (layout.data_size, layout.base_size) = (layout.size, layout.size);
        }
        // With nothing beyond its data, a class is its own base to GCC, and so aligned like its virtual bases.
        if blueprint.gcc >= Some(9) && layout.base_size == layout.size {
            layout.base_align = layout.align;
        }
        layout
    }
}

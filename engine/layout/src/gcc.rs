//! Where GCC reads the Itanium ABI differently from clang, apart from how it places things.

use cxxray_model::{AlignmentRequest, MethodKind, RecordKind, Type};

use crate::blueprint::{Blueprint, FieldPlan};
use crate::measure::Measurer;
use crate::{DoubtCause, RecordLayout};

/// Whether a record keeps its tail padding. GCC goes by what is an aggregate, which C++20 narrowed.
pub(crate) fn is_pod(blueprint: &Blueprint, version: u64) -> bool {
    let Blueprint { model, traits, .. } = *blueprint;
    let is_plain = |plan: &FieldPlan| {
        plan.held.is_none_or(|(_, layout)| layout.is_pod)
            && !matches!(model.shape(plan.field.ty), Type::Reference(..))
            && !plan.field.attributes.has_no_unique_address
            && (plan.field.initializer.is_none() || version < 12)
    };
    let may_be_written = model.methods(blueprint.id).iter().any(|method| {
        let is_copy = method.name == "operator=" && !method.signature.contains("&&");
        !method.is_deleted && (method.kind == MethodKind::Destructor || is_copy)
    });
    traits.is_aggregate
        && blueprint.bases.is_empty()
        && blueprint.fields.iter().all(is_plain)
        && (traits.is_pod || traits.is_trivially_copyable || !may_be_written)
}

/// Whether `packed` on a record reaches this member of it.
pub(crate) fn can_pack(plan: &FieldPlan) -> bool {
    plan.held.is_none_or(|(_, layout)| layout.is_pod || layout.is_packed)
}

/// How far a part moves to avoid a twin. GCC goes by the alignment that it has before any packing.
pub(crate) fn step(blueprint: &Blueprint, align: u64, natural: u64) -> u64 {
    if blueprint.gcc.is_some() { natural.next_multiple_of(align) } else { align }
}

/// Whether a dynamic class has only its vtable pointer. GCC goes by its parts, and clang by its size.
pub(crate) fn is_nearly_empty(blueprint: &Blueprint, layout: &RecordLayout) -> bool {
    let is_empty = |id| blueprint.model.traits(id).is_empty;
    blueprint.bases.iter().all(|base| base.is_virtual || base.layout.is_nearly_empty || is_empty(base.id))
        && layout.bases.iter().all(|base| base.offset == 0)
        && blueprint.fields.iter().all(|plan| {
            plan.field.bit_width == Some(0)
                || plan.may_overlap && plan.held.is_some_and(|(id, _)| is_empty(id))
        })
}

/// Doubts a record for what GCC's own versions disagree on.
pub(crate) fn add_doubts(blueprint: &Blueprint, layout: &RecordLayout, measurer: &mut Measurer) {
    let model = blueprint.model;
    let mut follows_bit_field = false;
    for (plan, at) in blueprint.fields.iter().zip(&layout.fields) {
        if let Some((id, held)) = plan.held.filter(|_| plan.may_overlap) {
            if !held.virtual_bases.is_empty() && held.unpadded_size != held.base_size.max(held.data_size) {
                measurer.doubt(DoubtCause::GccRule(
                    "a [[no_unique_address]] member that ends with an empty virtual base",
                ));
            }
            let is_packed = blueprint.pragma_pack.is_some()
                || blueprint.attributes.is_packed
                || plan.field.attributes.is_packed;
            if at.bit_size == 0 && (plan.requested_align > 0 || held.align > 1 && is_packed) {
                measurer.doubt(DoubtCause::GccRule(
                    "an empty [[no_unique_address]] member whose alignment is changed",
                ));
            }
            let plain = model.fields(id).iter().rev().filter(|it| !it.attributes.has_no_unique_address);
            let mut last = plain.take(if model[id].kind == RecordKind::Union { usize::MAX } else { 1 });
            let ends_with_bit_field = !held.is_pod && last.any(|it| it.bit_width.is_some());
            if ends_with_bit_field || follows_bit_field && at.bit_size == 0 && at.bit_offset > 0 {
                measurer.doubt(DoubtCause::GccRule("a [[no_unique_address]] member next to a bit-field"));
            }
        }
        let is_of_type =
            plan.field.attributes.alignments.iter().any(|it| matches!(it, AlignmentRequest::OfType(_)));
        if is_of_type && blueprint.gcc < Some(8) && plan.requested_align > blueprint.target.largest_align {
            measurer.doubt(DoubtCause::GccRule("alignas of an over-aligned type"));
        }
        follows_bit_field = plan.field.bit_width.is_some() || follows_bit_field && at.bit_size == 0;
    }
    let overlapping = blueprint.fields.iter().filter_map(|plan| plan.held.filter(|_| plan.may_overlap));
    let mut parts = blueprint.bases.iter().map(|base| (base.id, base.layout)).chain(overlapping);
    if parts.any(|(id, part)| model.traits(id).is_empty && part.align > 1 && !model.fields(id).is_empty()) {
        measurer.doubt(DoubtCause::GccRule("an empty part that its own members align"));
    }
    let is_ms_struct = blueprint.attributes.is_ms_struct || blueprint.target.has_ms_bit_fields;
    let is_odd = |plan: &FieldPlan| {
        let is_packed = blueprint.attributes.is_packed || plan.field.attributes.is_packed;
        plan.field
            .bit_width
            .is_some_and(|width| width == 0 || is_packed || blueprint.is_union || plan.requested_align > 0)
    };
    if is_ms_struct && blueprint.fields.iter().any(is_odd) {
        measurer.doubt(DoubtCause::GccRule("unusual bit-fields under Microsoft's rules"));
    }
}

//! Standard layout as C++11 had it, which some targets' rules keep. A dump gives only the later meaning.

use cxxray_model::Type;

use crate::blueprint::{Blueprint, FieldPlan};

pub(super) fn members<'a>(blueprint: &'a Blueprint) -> impl Iterator<Item = &'a FieldPlan<'a>> {
    blueprint.fields.iter().filter(|plan| plan.field.bit_width.is_none() || !plan.field.name.is_empty())
}

/// It is asked only of a trivial class, whose parts are PODs if they have standard layout.
pub(super) fn had_standard_layout(blueprint: &Blueprint) -> bool {
    let Some(first) = members(blueprint).next() else {
        let bases = || blueprint.bases.iter().map(|base| base.layout);
        return bases().all(|base| base.is_pod) && bases().filter(|base| base.has_members).count() < 2;
    };
    let is_plain = |plan: &FieldPlan| {
        plan.field.access == first.field.access
            && plan.held.is_none_or(|(_, layout)| layout.is_pod)
            && !matches!(blueprint.model.shape(plan.field.ty), Type::Reference(..))
    };
    let first_type = first.held.map(|(id, _)| id);
    members(blueprint).all(is_plain)
        && blueprint
            .bases
            .iter()
            .all(|base| base.layout.is_pod && !base.layout.has_members && Some(base.id) != first_type)
}

//! Looks for an order of members that makes a record smaller. The layout rules judge every candidate.

use std::cmp::Reverse;

use cxxray_model::{Constant, Field, Model, Order, RecordId, RecordKind, Type};

use super::declarations;
use crate::{Certainty, Layouts};

/// Up to so many groups, single moves are tried as well as the sorted orders.
const MAX_GROUPS_TO_MOVE: usize = 24;

/// A smaller layout for a record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reordering {
    /// The positions of the fields, in their new order.
    pub order: Vec<usize>,
    /// The record's size in that order.
    pub size: u64,
    /// The declarations of the fields in that order, to put in place of the present ones.
    pub members: String,
    /// What else the new order changes, as sentences.
    pub warnings: Vec<String>,
}

/// Fields that move together: a run of bit-fields, or those declared with one unnamed type.
#[derive(Clone)]
struct Group {
    fields: std::ops::Range<usize>,
    size: u64,
    align: u64,
}

/// A better order for the fields of a record, if one is found.
pub fn reorder(model: &Model, layouts: &Layouts, id: RecordId) -> Option<Reordering> {
    let layout = layouts.record(id)?;
    if model[id].kind == RecordKind::Union
        || model.traits(id).is_lambda
        || layouts.padding_bits(model, id) < 8
    {
        return None;
    }
    let fields = model.fields(id);
    let size_in_order = layouts.size_in_order(model, id)?;
    // Where clang's layout text has corrected ours, the rules lack a fact and cannot judge other orders.
    if size_in_order(&(0..fields.len()).collect::<Vec<_>>()) != layout.size {
        return None;
    }
    let is_flexible = |field: &Field| matches!(model.shape(field.ty), Type::Array(_, None | Some(0)));
    let movable = fields.len() - usize::from(fields.last().is_some_and(is_flexible));
    let order_of = |groups: &[Group]| -> Vec<usize> {
        groups.iter().flat_map(|group| group.fields.clone()).chain(movable..fields.len()).collect()
    };
    let start = layout.fields.first()?.bit_offset / 8;
    let best = search(groups(model, layouts, id, movable)?, start, |groups| size_in_order(&order_of(groups)));

    let order = order_of(&best);
    let size = Some(size_in_order(&order)).filter(|&size| size < layout.size)?;
    let members = declarations::members(model, layouts, id, &order);
    Some(Reordering { warnings: warnings(model, layouts, id, &order), order, size, members })
}

fn groups(model: &Model, layouts: &Layouts, id: RecordId, count: usize) -> Option<Vec<Group>> {
    let (fields, placed) = (&model.fields(id)[..count], &layouts.record(id)?.fields);
    let belong_together = |a: &Field, b: &Field| {
        a.bit_width.is_some() && b.bit_width.is_some()
            || declarations::unnamed_type(model, a)
                .is_some_and(|ty| declarations::unnamed_type(model, b) == Some(ty))
    };
    let mut start = 0;
    let group = |run: &[Field]| {
        let range = start..start + run.len();
        start = range.end;
        let (first, last) = (placed[range.start], placed[range.end - 1]);
        let align =
            run.iter().map(|field| layouts.field_align(model, id, field)).collect::<Option<Vec<_>>>()?;
        let size = (last.bit_offset + last.bit_size).saturating_sub(first.bit_offset).div_ceil(8);
        Some(Group { fields: range, size, align: align.into_iter().max()? })
    };
    fields.chunk_by(belong_together).map(group).collect()
}

/// The smallest order found. Of equal ones it prefers the simplest: by falling alignment.
fn search(original: Vec<Group>, start: u64, size_of: impl Fn(&[Group]) -> u64) -> Vec<Group> {
    let mut falling = original.clone();
    falling.order_by_key(|group| Reverse(group.align));
    let mut rising = original;
    rising.order_by_key(|group| group.align);
    // The first field may stand behind a hole, which smaller ones could fill.
    let filled = (start.saturating_sub(15)..=start).map(|start| fill_holes(falling.clone(), start));
    let candidates = [falling.clone()].into_iter().chain(filled).chain([rising]);
    let mut best = candidates.min_by_key(|groups| size_of(groups)).unwrap_or_default();
    while best.len() <= MAX_GROUPS_TO_MOVE
        && let Some(better) = improve_by_one_move(&best, &size_of)
    {
        best = better;
    }
    best
}

/// Takes at each offset the most strictly aligned group that needs the least padding.
fn fill_holes(mut falling: Vec<Group>, mut offset: u64) -> Vec<Group> {
    let mut order = Vec::new();
    while let Some(next) =
        (0..falling.len()).min_by_key(|&index| offset.next_multiple_of(falling[index].align))
    {
        let group = falling.remove(next);
        offset = offset.next_multiple_of(group.align) + group.size;
        order.push(group);
    }
    order
}

fn improve_by_one_move(groups: &[Group], size_of: &impl Fn(&[Group]) -> u64) -> Option<Vec<Group>> {
    let size = size_of(groups);
    let moves = (0..groups.len()).flat_map(|from| (0..groups.len()).map(move |to| (from, to)));
    let moved = |(from, to)| {
        let mut moved = groups.to_vec();
        let group = moved.remove(from);
        moved.insert(to, group);
        moved
    };
    moves.map(moved).find(|moved| size_of(moved) < size)
}

fn warnings(model: &Model, layouts: &Layouts, id: RecordId, order: &[usize]) -> Vec<String> {
    let (fields, traits) = (model.fields(id), model.traits(id));
    let runs_code = |field: &Field| {
        matches!(field.initializer, Some(Constant::NotConstant | Constant::Construct(_)))
            || model.held_record(field.ty).is_some_and(|held| !model.traits(held).is_trivial)
    };
    let names = |has_moved: &dyn Fn(usize) -> bool| -> Vec<&str> {
        let moved = (0..order.len()).filter(|&position| has_moved(position));
        moved.map(|position| fields[order[position]].name.as_str()).filter(|name| !name.is_empty()).collect()
    };
    let later = names(&|position| order[..position].iter().any(|&before| before > order[position]));
    let earlier = names(&|position| order[position..].iter().any(|&after| after < order[position]));
    let (moved, when) =
        if (1..later.len()).contains(&earlier.len()) { (earlier, "earlier") } else { (later, "later") };

    let mut warnings = Vec::new();
    if traits.has_user_constructor || fields.iter().any(runs_code) {
        warnings.push(format!(
            "The order of initialization changes: {} would be initialized {when}. Check any initializer that \
             reads another member.",
            moved.join(", ")
        ));
    }
    if traits.is_aggregate {
        let also = if traits.is_c { "" } else { ", and so do structured bindings" };
        warnings.push(format!("Initializers in braces follow the order of the members{also}. Update them."));
    }
    if model[id].specialization.is_some() {
        warnings.push("This order suits these template arguments. Others may need another.".to_owned());
    }
    if layouts.certainty(id) == Certainty::Assumed {
        warnings.push("Both sizes rest on the same assumptions as the layout.".to_owned());
    }
    warnings
}

//! Looks for an order of members that makes a record smaller. The layout rules judge every candidate.

use std::cmp::Reverse;

use cxxray_model::{Constant, Decl, Field, Model, Order, RecordId, RecordKind, Type};
use rustc_hash::FxHashMap;

use crate::{Certainty, Layouts};

/// Up to so many groups, single moves are tried as well as the sorted orders.
const MAX_GROUPS_TO_MOVE: usize = 24;
/// Up to so many, each single move from the present order is tried.
const MAX_GROUPS_FOR_ONE_MOVE: usize = 64;
/// A warning names no more members.
const MAX_NAMED: usize = 3;

/// A smaller layout for a record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reordering {
    /// The positions of the fields, in their new order.
    pub order: Vec<usize>,
    /// The record's size in that order.
    pub size: u64,
    /// What else the new order changes, as sentences.
    pub warnings: Vec<String>,
}

impl Reordering {
    /// The names of the fields in the new order.
    pub fn names(&self, model: &Model, id: RecordId) -> Vec<String> {
        let name = |&index: &usize| match model.fields(id)[index].name.as_str() {
            "" => "(unnamed)".to_owned(),
            name => name.to_owned(),
        };
        self.order.iter().map(name).collect()
    }
}

/// How far the fields of a record may move.
pub(super) struct Limits<'a> {
    /// The zone of each field, such as its access. A field can only go where one of its zone stands.
    pub(super) zones: Vec<usize>,
    /// Whether a field is declared together with the one before it.
    pub(super) is_joined: &'a dyn Fn(usize) -> bool,
    pub(super) allows: &'a dyn Fn(&[usize]) -> bool,
    /// Whether to look for a single move that saves as much, which makes a shorter patch.
    pub(super) prefers_one_move: bool,
}

/// Fields that move together: a run of bit-fields, or those of one declaration.
#[derive(Clone)]
struct Group {
    fields: std::ops::Range<usize>,
    zone: usize,
    size: u64,
    align: u64,
}

/// A better order for the fields of a record, if one is found. Each field keeps its access with no new label.
pub fn reorder(model: &Model, layouts: &Layouts, id: RecordId) -> Option<Reordering> {
    let fields = model.fields(id);
    let defined = |index: usize| type_defined_by(model, &fields[index]);
    let limits = Limits {
        zones: fields.iter().map(|field| field.access as usize).collect(),
        is_joined: &|index| defined(index).is_some_and(|record| defined(index - 1) == Some(record)),
        allows: &|_| true,
        prefers_one_move: false,
    };
    reorder_within(model, layouts, id, &limits)
}

pub(super) fn reorder_within(
    model: &Model,
    layouts: &Layouts,
    id: RecordId,
    limits: &Limits,
) -> Option<Reordering> {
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
    let mut zones = limits.zones.clone();
    let shared = layouts.shared_starts.get_or_init(|| shared_starts(model)).get(&id).copied();
    (0..shared.unwrap_or(0)).for_each(|field| zones[field] = usize::MAX - field);
    let limits = &Limits { zones, ..*limits };
    let is_flexible = |field: &Field| matches!(model.shape(field.ty), Type::Array(_, None | Some(0)));
    let movable = fields.len() - usize::from(fields.last().is_some_and(is_flexible));
    let order_of = |groups: &[Group]| -> Vec<usize> {
        groups.iter().flat_map(|group| group.fields.clone()).chain(movable..fields.len()).collect()
    };
    let size_of = |groups: &[Group]| {
        let order = order_of(groups);
        let is_allowed = stretches(&limits.zones, &order).is_some() && (limits.allows)(&order);
        if is_allowed { size_in_order(&order) } else { u64::MAX }
    };
    let start = layout.fields.first()?.bit_offset / 8;
    let original = groups(model, layouts, id, movable, limits)?;
    let mut best = search(original.clone(), start, &size_of);
    if limits.prefers_one_move && original.len() <= MAX_GROUPS_FOR_ONE_MOVE {
        best = one_move_below(size_of(&best).saturating_add(1), &original, &size_of).unwrap_or(best);
    }

    let (order, size) = (order_of(&best), size_of(&best));
    (size < layout.size).then(|| Reordering { warnings: warnings(model, layouts, id, &order), order, size })
}

/// How many first fields each record shares with another member of a union. Code reads those through either.
fn shared_starts(model: &Model) -> FxHashMap<RecordId, usize> {
    let is_same = |(a, b): &(&Field, &Field)| model.unqualified(a.ty) == model.unqualified(b.ty);
    let mut counts = FxHashMap::default();
    for (union, _) in model.records().filter(|(_, record)| record.kind == RecordKind::Union) {
        for id in model.fields(union).iter().filter_map(|member| model.as_record(member.ty)) {
            let shared = |sibling: &Field| {
                let theirs = match model.as_record(sibling.ty) {
                    Some(other) if other == id => &[],
                    Some(other) => model.fields(other),
                    None => std::slice::from_ref(sibling),
                };
                theirs.iter().zip(model.fields(id)).take_while(is_same).count()
            };
            let count = counts.entry(id).or_default();
            *count = model.fields(union).iter().map(shared).fold(*count, usize::max);
        }
    }
    counts
}

/// For each place in `order`, the stretch of neighbours of one zone that its field goes to, if all find one.
pub(super) fn stretches(zones: &[usize], order: &[usize]) -> Option<Vec<usize>> {
    let mut stretches = zones.chunk_by(usize::eq).enumerate().peekable();
    let place = |&field: &usize| {
        while stretches.next_if(|(_, stretch)| stretch[0] != zones[field]).is_some() {}
        stretches.peek().map(|&(number, _)| number)
    };
    order.iter().map(place).collect()
}

/// The unnamed record or enum that a field's declaration defines.
fn type_defined_by(model: &Model, field: &Field) -> Option<Decl> {
    core_type(model, field).filter(|&decl| model.header(decl).name.is_empty() && !model.is_listed(decl))
}

/// The record or enum that a field holds or points to, unless an alias names it.
pub(super) fn core_type(model: &Model, field: &Field) -> Option<Decl> {
    match model[std::iter::successors(Some(field.ty), |&ty| model[ty].parts().next()).last()?] {
        Type::Record(id) => Some(Decl::Record(id)),
        Type::Enum(id) => Some(Decl::Enum(id)),
        _ => None,
    }
}

fn groups(
    model: &Model,
    layouts: &Layouts,
    id: RecordId,
    count: usize,
    limits: &Limits,
) -> Option<Vec<Group>> {
    let (fields, placed) = (model.fields(id), &layouts.record(id)?.fields);
    let belong_together = |&a: &usize, &b: &usize| {
        (limits.is_joined)(b)
            || fields[a].bit_width.and(fields[b].bit_width).is_some() && limits.zones[a] == limits.zones[b]
    };
    let group = |run: &[usize]| {
        let range = run[0]..run[0] + run.len();
        let (first, last) = (placed[range.start], placed[range.end - 1]);
        let align = fields[range.clone()].iter().map(|field| layouts.field_align(model, id, field));
        let align = align.collect::<Option<Vec<_>>>()?.into_iter().max()?;
        let size = (last.bit_offset + last.bit_size).saturating_sub(first.bit_offset).div_ceil(8);
        Some(Group { zone: limits.zones[range.start], fields: range, size, align })
    };
    Vec::from_iter(0..count).chunk_by(belong_together).map(group).collect()
}

/// The smallest order found. Of equal ones it prefers the simplest: by falling alignment.
fn search(original: Vec<Group>, start: u64, size_of: &dyn Fn(&[Group]) -> u64) -> Vec<Group> {
    let zones: Vec<usize> = original.iter().map(|group| group.zone).collect();
    let gathered = |place: &dyn Fn(usize) -> Option<usize>| {
        let mut groups = original.clone();
        groups.order_by_cached_key(|group| place(group.zone));
        groups
    };
    let mut starts = vec![original.clone()];
    if !zones.is_sorted() {
        starts.push(gathered(&|zone| zones.iter().position(|&it| it == zone)));
        starts.push(gathered(&|zone| zones.iter().rposition(|&it| it == zone)));
    }
    let candidates = starts.iter().flat_map(|groups| sorted_orders(groups, start));
    let mut best = candidates.chain([original]).min_by_key(|groups| size_of(groups)).unwrap_or_default();
    while best.len() <= MAX_GROUPS_TO_MOVE
        && let Some(better) = one_move_below(size_of(&best), &best, size_of)
    {
        best = better;
    }
    best
}

/// Orders in which each stretch of one zone is sorted on its own.
fn sorted_orders(groups: &[Group], start: u64) -> Vec<Vec<Group>> {
    let is_same_zone = |a: &Group, b: &Group| a.zone == b.zone;
    let (mut falling, mut rising) = (groups.to_vec(), groups.to_vec());
    falling.chunk_by_mut(is_same_zone).for_each(|it| it.order_by_key(|group| Reverse(group.align)));
    rising.chunk_by_mut(is_same_zone).for_each(|it| it.order_by_key(|group| group.align));
    // The first field may stand behind a hole, which smaller ones could fill.
    let filled = (start.saturating_sub(15)..=start).map(|mut offset| {
        falling.chunk_by(is_same_zone).flat_map(|it| fill_holes(it.to_vec(), &mut offset)).collect()
    });
    [falling.clone()].into_iter().chain(filled).chain([rising]).collect()
}

/// Takes at each offset the most strictly aligned group that needs the least padding.
fn fill_holes(mut falling: Vec<Group>, offset: &mut u64) -> Vec<Group> {
    let mut order = Vec::new();
    while let Some(next) =
        (0..falling.len()).min_by_key(|&index| offset.next_multiple_of(falling[index].align))
    {
        let group = falling.remove(next);
        *offset = offset.next_multiple_of(group.align) + group.size;
        order.push(group);
    }
    order
}

fn one_move_below(size: u64, groups: &[Group], size_of: &dyn Fn(&[Group]) -> u64) -> Option<Vec<Group>> {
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

    let (named, others) = moved.split_at(moved.len().min(MAX_NAMED));
    let moved = named.join(", ")
        + &if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };

    let mut warnings = Vec::new();
    if traits.has_user_constructor || fields.iter().any(runs_code) {
        warnings.push(format!(
            "The order of initialization changes: {moved} would be initialized {when}. Check any initializer that \
             reads another member."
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

//! The Itanium ABI's vtables.
//!
//! A class extends the table of its primary base with each function that it declares and that has no slot there yet.
//! Every other base has a secondary table, in which thunks lead to the overriders.

use cxxray_model::Order;
use rustc_hash::{FxHashMap, FxHashSet};

use super::object::{Function, Object};
use super::{Adjustment, Offset, SlotKind, Vtable};

pub(super) fn tables(object: &Object) -> Vec<Vtable> {
    let all = 0..object.parts.len();
    let primaries: FxHashSet<usize> = all.clone().filter_map(|part| object.primary_base(part)).collect();
    let mut owners: Vec<usize> =
        all.filter(|part| object.parts[*part].layout.is_dynamic && !primaries.contains(part)).collect();
    owners.order_by_key(|&part| object.parts[part].root);
    owners.into_iter().map(|owner| table(object, owner)).collect()
}

/// A slot, with the function that it was made for and the last one of the chain that took it over.
struct Claim {
    first: Function,
    last: Function,
}

fn table(object: &Object, owner: usize) -> Vtable {
    let chain: Vec<usize> = std::iter::successors(Some(owner), |&part| object.primary_base(part)).collect();
    let (mut claims, mut latest) = (Vec::<Claim>::new(), FxHashMap::<usize, usize>::default());
    for &function in chain.iter().rev().flat_map(|&part| &object.parts[part].functions) {
        match latest.get(&function.signature).map(|&index| &mut claims[index]) {
            Some(claim) if object.result_adjustment(function, claim.last) == Adjustment::default() => {
                claim.last = function
            }
            _ => {
                latest.insert(function.signature, claims.len());
                claims.push(Claim { first: function, last: function });
            }
        }
    }

    let offset = object.parts[owner].offset;
    let in_place = chain.iter().map(|&part| &object.parts[part]).take_while(|part| part.offset == offset);
    let in_place: FxHashSet<_> = in_place.map(|part| part.class).collect();
    let mut slots = Vec::new();
    for Claim { first, last } in claims {
        let overrider = object.overrider(first, 0);
        let overrides_in_place = |other: Function| {
            in_place.contains(&object.parts[other.part].class) && object.contains(overrider.part, other.part)
        };
        let is_used = object.namesakes(first).any(overrides_in_place);
        let kinds: &[SlotKind] = match object.is_destructor(first) {
            _ if !is_used => &[SlotKind::Unused],
            true => &[SlotKind::Destructor, SlotKind::DeletingDestructor],
            false => &[SlotKind::Function],
        };
        for &kind in kinds {
            let mut slot = object.slot(first, overrider, kind);
            let is_in_place =
                object.distance(last.part, overrider.part) == 0 && slot.result == Adjustment::default();
            if is_used && !is_in_place && !object.is_pure(overrider) {
                slot.this = this_adjustment(object, last.part, overrider.part);
            }
            slots.push(slot);
        }
    }
    Vtable { offset, class: object.parts[owner].class, offsets: offsets(object, &chain), slots }
}

/// Out of a virtual base, the way to the overrider depends on the complete object.
fn this_adjustment(object: &Object, from: usize, to: usize) -> Adjustment {
    let root = object.parts[from].root;
    if root == object.parts[to].root {
        return Adjustment { bytes: object.distance(from, to), virtual_base: None };
    }
    Adjustment { bytes: object.distance(from, root), virtual_base: Some(object.parts[root].class) }
}

/// Each class of the chain adds the virtual bases that are new in it, and a virtual base then adds its functions.
fn offsets(object: &Object, chain: &[usize]) -> Vec<Offset> {
    let (owner, mut offsets) = (chain[0], Vec::new());
    let (mut visited, mut signatures) = (FxHashSet::default(), FxHashSet::default());
    for &link in chain.iter().rev() {
        let mut pending: Vec<usize> = object.parts[link].bases.iter().rev().copied().collect();
        while let Some(part) = pending.pop() {
            if visited.insert(part) {
                let base = &object.parts[part];
                offsets.extend(
                    base.is_virtual.then(|| Offset::VirtualBase(base.class, object.distance(owner, part))),
                );
                pending.extend(base.bases.iter().rev());
            }
        }
        if object.parts[link].is_virtual {
            let functions =
                primaries_first(object, link).into_iter().flat_map(|part| &object.parts[part].functions);
            let distance = |&function: &Function| object.distance(owner, object.overrider(function, 0).part);
            offsets.extend(
                functions.filter(|it| signatures.insert(it.signature)).map(distance).map(Offset::VirtualCall),
            );
        }
    }
    offsets
}

/// A subobject and its non-virtual bases: each after its primary base, and before its others.
fn primaries_first(object: &Object, start: usize) -> Vec<usize> {
    let (mut order, mut pending) = (Vec::new(), vec![(start, false)]);
    while let Some((part, is_ready)) = pending.pop() {
        if is_ready {
            order.push(part);
            continue;
        }
        let primary = object.primary_base(part).filter(|&it| !object.parts[it].is_virtual);
        let others = object.parts[part]
            .bases
            .iter()
            .filter(|&&it| !object.parts[it].is_virtual && Some(it) != primary);
        pending.extend(others.rev().map(|&it| (it, false)));
        pending.push((part, true));
        pending.extend(primary.map(|it| (it, false)));
    }
    order
}

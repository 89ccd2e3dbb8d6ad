//! Microsoft's vtables.
//!
//! A function has a slot only in the table of the class that first declares it. Overloads stand together, last first.
//! A function expects `this` to point at the base that introduced it, so most overrides need no thunk.

use std::cmp::Reverse;

use cxxray_model::Order;
use rustc_hash::{FxHashMap, FxHashSet};

use super::object::{Function, Object};
use super::{Adjustment, Slot, SlotKind, Vtable};

/// Diamonds multiply the ways to a virtual base, and which is taken matters only to covariant results.
const MAX_PATHS: usize = 256;

pub(super) fn tables(object: &Object) -> Vec<Vtable> {
    let introducers =
        (0..object.parts.len()).filter(|&part| object.parts[part].layout.has_own_vtable_pointer);
    introducers.map(|introducer| table(object, introducer)).collect()
}

fn table(object: &Object, introducer: usize) -> Vtable {
    let (path, offset) = (best_path(object, introducer), object.parts[introducer].offset);
    let mut slots = Vec::new();
    // For each signature in the table: its last declaration, and whether a covariant result has given it another slot.
    let mut latest: FxHashMap<usize, (Function, bool)> = FxHashMap::default();
    for function in path.iter().rev().flat_map(|&part| grouped(object, part)) {
        let is_extra = match latest.get(&function.signature) {
            Some(&(earlier, was_extra)) => {
                was_extra || object.result_adjustment(function, earlier) != Adjustment::default()
            }
            None if function.is_override || object.parts[function.part].offset != offset => continue,
            None => false,
        };
        if latest.insert(function.signature, (function, is_extra)).is_none() || is_extra {
            slots.push(slot(object, introducer, function));
        }
    }
    let sharing = path.iter().rev().take_while(|&&part| object.parts[part].offset == offset);
    Vtable {
        offset,
        class: object.parts[*sharing.last().unwrap_or(&introducer)].class,
        offsets: Vec::new(),
        slots,
    }
}

fn grouped(object: &Object, part: usize) -> Vec<Function> {
    let mut firsts = FxHashMap::default();
    for (index, method) in object.model.methods(object.parts[part].class).iter().enumerate() {
        firsts.entry(&method.name).or_insert((method.name_rank, index));
    }
    let mut functions = object.parts[part].functions.clone();
    functions.order_by_key(|&it| {
        (object.declaration(it).map_or((u32::MAX, 0), |it| firsts[&it.name]), Reverse(it.method))
    });
    functions
}

fn slot(object: &Object, introducer: usize, function: Function) -> Slot {
    let overrider = object.overrider(function, 0);
    let kind = if object.is_destructor(function) { SlotKind::DeletingDestructor } else { SlotKind::Function };
    let expected = expected_this(object, overrider);
    let mut this =
        Adjustment { bytes: object.distance(introducer, overrider.part) + expected, virtual_base: None };
    let (root, overriders_root) = (object.parts[introducer].root, object.parts[overrider.part].root);
    let base = object.parts[root].class;
    let has_vtordisp =
        object.parts[0].layout.virtual_bases.iter().any(|it| it.record == base && it.has_vtordisp);
    if has_vtordisp && root != overriders_root && (function.is_override || overrider != function) {
        this.virtual_base = Some(base);
        // The thunk finds an overrider in another virtual base at run time.
        this.bytes = if overriders_root == 0 { this.bytes } else { expected };
    }
    Slot { this, ..object.slot(function, overrider, kind) }
}

/// Where in its own class a function expects `this` to point: at the nearest base that introduced it.
fn expected_this(object: &Object, function: Function) -> i64 {
    let own = &object.parts[function.part];
    let introduced =
        object.namesakes(function).filter(|it| !it.is_override && object.contains(function.part, it.part));
    let offset = |first: Function| {
        let root = object.parts[first.part].root;
        let shared = own
            .layout
            .virtual_bases
            .iter()
            .find(|it| root != own.root && it.record == object.parts[root].class);
        let (start, at) = shared.map_or((function.part, 0), |it| (root, it.offset.cast_signed()));
        if object.is_destructor(function) { at } else { at + object.distance(start, first.part) }
    };
    introduced.map(offset).min().unwrap_or(0)
}

/// The subobjects from the complete object down to `introducer`, on the way that has the covariant overrides.
fn best_path(object: &Object, introducer: usize) -> Vec<usize> {
    let (mut paths, mut path, mut pending) = (Vec::new(), Vec::new(), vec![(0, 0)]);
    while let Some((depth, part)) = pending.pop().filter(|_| paths.len() < MAX_PATHS) {
        path.truncate(depth);
        path.push(part);
        paths.extend((part == introducer).then(|| path.clone()));
        let bases = object.parts[part].bases.iter().rev().filter(|&&base| object.contains(base, introducer));
        pending.extend(bases.map(|&base| (depth + 1, base)));
    }
    let is_shortcut = |path: &Vec<usize>| {
        paths.iter().any(|other| other.len() > path.len() && path.iter().all(|it| other.contains(it)))
    };
    let covariant = |path: &[usize]| {
        let overriders = object.parts[introducer].functions.iter().filter_map(|&function| {
            let overrider = object.overrider(function, *path.get(1)?);
            let is_covariant = object.result_adjustment(overrider, function) != Adjustment::default();
            (is_covariant && path.contains(&overrider.part)).then_some((overrider.part, overrider.method))
        });
        overriders.collect::<FxHashSet<_>>()
    };
    let candidates = paths.iter().filter(|path| !is_shortcut(path)).map(|path| (path, covariant(path)));
    let best = candidates.reduce(|best, next| {
        if next.1.len() > best.1.len() && next.1.is_superset(&best.1) { next } else { best }
    });
    best.map_or(Vec::new(), |(path, _)| path.clone())
}

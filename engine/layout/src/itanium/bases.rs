//! Bases: which is primary, and where each goes.
//!
//! A virtual base that holds nothing but a vtable pointer can share it with one class that derives
//! from it. It then lies at that class's offset, and takes no room of its own.

use cxxray_model::RecordId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Placer;
use crate::blueprint::{BasePlan, Blueprint};
use crate::empties::Subobject;
use crate::record::Rule;
use crate::{BaseLayout, gcc};

/// One base subobject, named by the base that is placed as a whole and its offset from that.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Position {
    whole: RecordId,
    is_virtual: bool,
    offset: u64,
}

/// The virtual bases of the record being laid out.
pub(super) struct Hierarchy<'a> {
    /// In the order of a depth-first walk, each before its own bases.
    walk_order: Vec<BasePlan<'a>>,
    /// The subobject that each shares its vtable pointer with.
    hosts: FxHashMap<RecordId, Position>,
    placed: FxHashMap<RecordId, BaseLayout>,
}

enum Visit<'a> {
    Enter(BasePlan<'a>, Position),
    /// Takes a primary base that was first met among the subobject's own bases.
    Leave(RecordId, Position),
}

impl<'a> Hierarchy<'a> {
    pub(super) fn new(blueprint: &Blueprint<'a>) -> Self {
        let mut hierarchy =
            Self { walk_order: Vec::new(), hosts: FxHashMap::default(), placed: FxHashMap::default() };
        let whole = |base: BasePlan| Position { whole: base.id, is_virtual: base.is_virtual, offset: 0 };
        let mut pending: Vec<Visit> =
            blueprint.bases.iter().rev().map(|&base| Visit::Enter(base, whole(base))).collect();
        let mut met = FxHashSet::default();
        while let Some(visit) = pending.pop() {
            let (base, position) = match visit {
                Visit::Enter(base, _) if base.is_virtual && !met.insert(base.id) => continue,
                Visit::Enter(base, position) => (base, position),
                Visit::Leave(primary, position) => {
                    hierarchy.hosts.insert(primary, position);
                    continue;
                }
            };
            hierarchy.walk_order.extend(base.is_virtual.then_some(base));
            match base.layout.primary_virtual_base() {
                Some(primary) if met.contains(&primary) => {
                    _ = hierarchy.hosts.entry(primary).or_insert(position);
                }
                Some(primary) => pending.push(Visit::Leave(primary, position)),
                None => {}
            }
            for inner in blueprint.bases_of(base.id).rev().filter(|_| !base.layout.virtual_bases.is_empty()) {
                let offset = base
                    .layout
                    .bases
                    .iter()
                    .find(|it| it.record == inner.id && !inner.is_virtual)
                    .map(|it| it.offset);
                let position = offset
                    .map_or(whole(inner), |offset| Position { offset: position.offset + offset, ..position });
                pending.push(Visit::Enter(inner, position));
            }
        }
        hierarchy
    }

    /// The virtual bases that lie inside `base`, with their offsets from it.
    fn guests(&self, base: BasePlan) -> Vec<Subobject> {
        let mut guests = Vec::new();
        let mut wholes = vec![(base.id, base.is_virtual, 0)];
        while let Some((whole, is_virtual, start)) = wholes.pop() {
            for (&guest, host) in
                self.hosts.iter().filter(|(_, host)| (host.whole, host.is_virtual) == (whole, is_virtual))
            {
                guests.push(Subobject::base(guest, start + host.offset));
                wholes.push((guest, true, start + host.offset));
            }
        }
        guests
    }
}

impl<'a> Placer<'a> {
    pub(super) fn place_non_virtual_bases(&mut self, hierarchy: &mut Hierarchy<'a>) {
        let blueprint = self.blueprint;
        self.layout.is_dynamic = blueprint.traits.is_polymorphic || !hierarchy.walk_order.is_empty();
        let primary = self.primary_base(hierarchy).map(|base| {
            if base.is_virtual {
                hierarchy.hosts.remove(&base.id);
            }
            (base, BaseLayout { is_primary: true, ..self.place_base(base, hierarchy) })
        });
        match primary {
            Some((base, placed)) if base.is_virtual => _ = hierarchy.placed.insert(base.id, placed),
            None if self.layout.is_dynamic => self.place_vtable_pointer(),
            _ => {}
        }
        for &base in blueprint.bases.iter().filter(|base| !base.is_virtual) {
            let placed = match primary {
                Some((primary, placed)) if primary.id == base.id && !primary.is_virtual => placed,
                _ => self.place_base(base, hierarchy),
            };
            self.layout.bases.push(placed);
        }
    }

    pub(super) fn place_virtual_bases(&mut self, hierarchy: &mut Hierarchy<'a>) {
        for base in hierarchy.walk_order.clone() {
            if !hierarchy.hosts.contains_key(&base.id) && !hierarchy.placed.contains_key(&base.id) {
                let placed = self.place_base(base, hierarchy);
                hierarchy.placed.insert(base.id, placed);
            }
        }
        let all = self.blueprint.virtual_bases();
        self.layout.virtual_bases =
            all.iter().filter_map(|base| hierarchy.placed.get(&base.id).copied()).collect();
    }

    fn primary_base(&self, hierarchy: &Hierarchy<'a>) -> Option<BasePlan<'a>> {
        let nearly_empty = || hierarchy.walk_order.iter().filter(|base| base.layout.is_nearly_empty);
        (self.blueprint.bases.iter().find(|base| !base.is_virtual && base.layout.is_dynamic))
            .or_else(|| nearly_empty().find(|base| !hierarchy.hosts.contains_key(&base.id)))
            .or_else(|| nearly_empty().next())
            .copied()
    }

    fn place_vtable_pointer(&mut self) {
        let pointer = self.blueprint.target.pointer();
        self.align_record(self.capped(if self.layout.is_packed { 1 } else { pointer.align }));
        self.extend_data(pointer.size);
        self.layout.has_own_vtable_pointer = true;
    }

    fn place_base(&mut self, base: BasePlan, hierarchy: &mut Hierarchy) -> BaseLayout {
        let is_empty = self.blueprint.model.traits(base.id).is_empty;
        let guests = hierarchy.guests(base);
        let mut try_at = |offset: u64| {
            let guests = guests.iter().map(|guest| Subobject::base(guest.record, offset + guest.offset));
            self.empties
                .try_place(&guests.chain([Subobject::base(base.id, offset)]).collect::<Vec<_>>(), is_empty)
        };
        if is_empty && try_at(0) {
            // Even `#pragma pack` does not lower the alignment that an empty base brings.
            self.align_record(base.layout.base_align);
            self.extend(base.layout.size);
            return BaseLayout::new(base.id, 0, Rule::Overlaps);
        }
        let max_align = self.max_align.filter(|_| !is_empty || self.blueprint.gcc.is_none());
        let align = max_align.map_or(base.layout.base_align, |max| max.min(base.layout.base_align));
        let first = self.layout.data_size.next_multiple_of(align);
        let mut offset = first;
        while !try_at(offset) {
            offset += gcc::step(self.blueprint, align, base.layout.base_align);
        }
        self.align_record(align);
        if is_empty {
            self.extend(offset + base.layout.size);
        } else {
            self.extend_data(offset + base.layout.base_size);
        }
        for guest in guests {
            hierarchy
                .placed
                .insert(guest.record, BaseLayout::new(guest.record, offset + guest.offset, Rule::InsideBase));
        }
        let rule = match align < base.layout.base_align {
            _ if is_empty || offset > first => Rule::AvoidsTwin,
            true => Rule::Packed(align),
            false => Rule::Aligned(align),
        };
        BaseLayout::new(base.id, offset, rule)
    }
}

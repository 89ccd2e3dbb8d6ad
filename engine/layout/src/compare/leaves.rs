//! The parts of two records as flat lists, and which of them belong together.

use std::collections::VecDeque;
use std::ops::Range;

use cxxray_model::{Access, Field, Order, RecordId, RecordKind, TypeId};
use rustc_hash::FxHashMap;

use super::Side;
use super::graph::Graph;
use super::likeness::Likeness;
use crate::PartKind;

/// A member whose name starts so only keeps room for later ones.
const RESERVED: [&str; 7] = ["reserved", "rsvd", "unused", "spare", "padding", "pad", "future"];

/// A part of a record, seen through anonymous members and through bases that the other side lacks.
pub(super) struct Leaf<'a> {
    pub(super) name: &'a str,
    pub(super) kind: PartKind,
    pub(super) bits: Range<u64>,
    pub(super) ty: Option<TypeId>,
    pub(super) field: Option<&'a Field>,
    pub(super) access: Access,
    pub(super) is_in_union: bool,
}

#[derive(Default)]
pub(super) struct Leaves<'a> {
    pub(super) all: Vec<Leaf<'a>>,
    /// The bases that were seen through.
    pub(super) opened: Vec<RecordId>,
}

impl<'a> Graph<'a> {
    /// For each old leaf, the new one of its name, or else the one of its type that lies where it did.
    pub(super) fn match_leaves(&self, old: &[Leaf], new: &[Leaf]) -> Vec<Option<usize>> {
        let mut by_name: FxHashMap<&str, VecDeque<usize>> = FxHashMap::default();
        new.iter().enumerate().for_each(|(at, leaf)| by_name.entry(leaf.name).or_default().push_back(at));
        let mut partners: Vec<Option<usize>> =
            old.iter().map(|leaf| by_name.get_mut(leaf.name)?.pop_front()).collect();
        let mut by_start: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        let mut left: Vec<usize> = by_name.into_values().flatten().collect();
        left.order();
        left.into_iter().for_each(|at| by_start.entry(new[at].bits.start).or_default().push(at));
        for (leaf, partner) in old.iter().zip(&mut partners).filter(|it| it.1.is_none()) {
            let Some(candidates) = by_start.get_mut(&leaf.bits.start) else { continue };
            let is_like = |&at: &usize| {
                let is_same_type = |(a, b)| self.matcher.compare([a, b]).likeness != Likeness::Different;
                let is_same_kind = leaf.field.is_some() == new[at].field.is_some();
                is_same_kind
                    && (leaf.field.is_none() || leaf.bits == new[at].bits)
                    && leaf.ty.zip(new[at].ty).is_some_and(is_same_type)
            };
            *partner = candidates.iter().position(is_like).map(|position| candidates.remove(position));
        }
        partners
    }

    pub(super) fn leaves(&self, side: usize, ids: [RecordId; 2]) -> Leaves<'a> {
        let Side { model, layouts } = self.matcher.sides[side];
        let mut leaves = Leaves::default();
        let mut pending = vec![(ids[side], 0, Access::Public, false)];
        while let Some((id, start, outer_access, was_in_union)) = pending.pop() {
            let Some(layout) = layouts.record(id) else { continue };
            let is_in_union = was_in_union || model[id].kind == RecordKind::Union;
            let leaf = |name, kind, at: u64, bits: u64| {
                let bits = start + at..start + at + bits;
                Leaf { name, kind, bits, ty: None, field: None, access: outer_access, is_in_union }
            };
            let pointer_bits = layouts.target().pointer_bytes * 8;
            leaves.all.extend(
                layout
                    .has_own_vtable_pointer
                    .then(|| leaf("the vtable pointer", PartKind::VtablePointer, 0, pointer_bits)),
            );
            leaves.all.extend(
                layout
                    .own_vbase_pointer
                    .map(|at| leaf("the vbase pointer", PartKind::VbasePointer, at * 8, pointer_bits)),
            );
            for (record, base) in model.bases(id) {
                let placed = if base.is_virtual {
                    layouts.record(ids[side]).map_or(&[][..], |it| &it.virtual_bases)
                } else {
                    &layout.bases
                };
                let Some(placed) = placed.iter().find(|it| it.record == record) else { continue };
                if !base.is_virtual && !self.is_base_of_other(side, record, ids[1 - side]) {
                    leaves.opened.push(record);
                    pending.push((record, start + placed.offset * 8, outer_access.max(base.access), false));
                    continue;
                }
                let bytes = layouts
                    .record(record)
                    .filter(|_| !model.traits(record).is_empty)
                    .map_or(0, |it| it.base_size);
                let kind =
                    PartKind::Base { record, is_virtual: base.is_virtual, is_primary: placed.is_primary };
                let at = placed.offset * 8 + if base.is_virtual { 0 } else { start };
                let named = leaf(&model[record].header.qualified_name, kind, 0, 0);
                leaves.all.push(Leaf {
                    bits: at..at + bytes * 8,
                    ty: Some(model[record].header.ty),
                    access: base.access,
                    ..named
                });
            }
            for (index, (field, at)) in model.fields(id).iter().zip(&layout.fields).enumerate() {
                let access = outer_access.max(field.access);
                match model.as_record(field.ty) {
                    Some(inner) if field.name.is_empty() => {
                        pending.push((inner, start + at.bit_offset, access, is_in_union))
                    }
                    _ if field.name.is_empty() => {}
                    _ => {
                        let placed = leaf(
                            &field.name,
                            PartKind::Field { record: id, index },
                            at.bit_offset,
                            at.bit_size,
                        );
                        leaves.all.push(Leaf { ty: Some(field.ty), field: Some(field), access, ..placed });
                    }
                }
            }
        }
        leaves.all.order_by_key(|leaf| leaf.bits.start);
        leaves
    }

    fn is_base_of_other(&self, side: usize, base: RecordId, other: RecordId) -> bool {
        let [ours, theirs] = [side, 1 - side].map(|side| self.matcher.sides[side].model);
        let is_like = |candidate: RecordId| {
            let mut types = [ours[base].header.ty, theirs[candidate].header.ty];
            types.rotate_left(side);
            self.matcher.compare(types).likeness != Likeness::Different
        };
        theirs.bases(other).any(|(it, _)| is_like(it))
            || theirs.with_ancestors(other).into_iter().any(|it| it != other && is_like(it))
    }
}

impl Leaf<'_> {
    pub(super) fn subject(&self) -> String {
        match self.kind {
            PartKind::Field { .. } => format!("`{}`", self.name),
            PartKind::Base { .. } => format!("the base `{}`", self.name),
            _ => self.name.to_owned(),
        }
    }

    pub(super) fn width(&self) -> u64 {
        self.bits.end - self.bits.start
    }

    /// Whether a base is virtual, and whether it is primary.
    pub(super) fn kind_of_base(&self) -> Option<(bool, bool)> {
        let PartKind::Base { is_virtual, is_primary, .. } = self.kind else { return None };
        Some((is_virtual, is_primary))
    }
}

pub(super) fn is_reserved(leaf: &Leaf) -> bool {
    let name = leaf.name.trim_start_matches("m_").trim_start_matches('_').to_ascii_lowercase();
    let is_counter = |rest: &str| rest.chars().all(|it| it.is_ascii_digit() || it == '_');
    leaf.field.is_some() && RESERVED.iter().any(|start| name.strip_prefix(start).is_some_and(is_counter))
}

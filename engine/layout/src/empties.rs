//! Keeps two empty objects of one type from sharing an address.

use cxxray_model::{Model, RecordId, Type, TypeId};
use rustc_hash::FxHashSet;

use crate::Layouts;
use crate::blueprint::{Blueprint, FieldPlan};

/// A record, or an array of records, at an offset in the record being laid out.
#[derive(Clone, Copy)]
pub(crate) struct Subobject {
    pub record: RecordId,
    pub(crate) offset: u64,
    /// How many lie there in a row.
    count: u64,
    /// Whether it has its virtual bases with it, as a member has.
    is_complete: bool,
}

impl Subobject {
    pub(crate) fn base(record: RecordId, offset: u64) -> Self {
        Self { record, offset, count: 1, is_complete: false }
    }

    fn member(model: &Model, ty: TypeId, offset: u64) -> Option<Self> {
        let (mut ty, mut count) = (ty, 1_u64);
        while let Type::Array(element, length) = *model.shape(ty) {
            (ty, count) = (element, count.saturating_mul(length?));
        }
        Some(Self { record: model.as_record(ty)?, offset, count, is_complete: true })
    }
}

/// The empty objects placed so far that something could still collide with.
pub(crate) struct Empties<'a> {
    model: &'a Model,
    layouts: &'a Layouts,
    placed: FxHashSet<(RecordId, u64)>,
    /// The offset after the last of them.
    end: u64,
    /// Only an empty class can be put back over the data, at offset 0, so it reaches no further than this.
    largest: u64,
}

impl<'a> Empties<'a> {
    pub(crate) fn new(blueprint: &Blueprint<'a>) -> Self {
        let largest = blueprint.largest_empty();
        Self {
            model: blueprint.model,
            layouts: blueprint.layouts,
            placed: FxHashSet::default(),
            end: 0,
            largest,
        }
    }

    /// Places a field at `offset`, unless it would collide.
    pub(crate) fn try_field(&mut self, plan: &FieldPlan, offset: u64) -> bool {
        Subobject::member(self.model, plan.field.ty, offset)
            .is_none_or(|member| self.try_place(&[member], plan.may_overlap))
    }

    /// Places `parts`, unless one would collide. `may_overlap` says that later data may lie on top of them.
    pub(crate) fn try_place(&mut self, parts: &[Subobject], may_overlap: bool) -> bool {
        if self.largest == 0 {
            return true;
        }
        if self.find(parts, self.end).iter().any(|empty| self.placed.contains(empty)) {
            return false;
        }
        for (record, offset) in self.find(parts, if may_overlap { u64::MAX } else { self.largest }) {
            self.placed.insert((record, offset));
            self.end = self.end.max(offset + 1);
        }
        true
    }

    /// The empty objects in `parts` that start before `limit`.
    fn find(&self, parts: &[Subobject], limit: u64) -> Vec<(RecordId, u64)> {
        let mut found = Vec::new();
        let mut pending = parts.to_vec();
        while let Some(part) = pending.pop() {
            let Subobject { record, offset, count, is_complete } = part;
            let is_empty = self.model.traits(record).is_empty;
            let Some(layout) =
                self.layouts.record(record).filter(|layout| is_empty || layout.largest_empty > 0)
            else {
                continue;
            };
            if offset >= limit || count == 0 {
                continue;
            }
            if is_empty {
                found.push((record, offset));
            }
            // An array is data, and nothing is put over data but at the start of the record.
            if layout.size > 0 && (limit < u64::MAX || offset < self.largest) {
                pending.push(Subobject { offset: offset + layout.size, count: count - 1, ..part });
            }
            let bases = layout.bases.iter().chain(layout.virtual_bases.iter().filter(|_| is_complete));
            pending.extend(bases.map(|base| Subobject::base(base.record, offset + base.offset)));
            let fields = self.model.fields(record).iter().zip(&layout.fields);
            pending.extend(fields.filter_map(|(field, at)| {
                Subobject::member(self.model, field.ty, offset + at.bit_offset / 8)
            }));
        }
        found
    }
}

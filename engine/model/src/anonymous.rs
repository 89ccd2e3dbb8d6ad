//! The promise that lets any walk descend into anonymous members: they form a tree of bounded depth.

use rustc_hash::FxHashSet;

use crate::{Field, Model, RecordId, Type, Unresolved, UnresolvedCause};

/// Clang's own limit on nested brackets.
const MAX_DEPTH: usize = 256;

impl Model {
    /// Whether the anonymous members of a record, through all levels, repeat a type or nest too deeply.
    #[doc(hidden)]
    pub fn is_tangled(&self, id: RecordId) -> bool {
        let mut seen = FxHashSet::default();
        let mut pending = vec![(id, 0)];
        while let Some((holder, depth)) = pending.pop() {
            for held in self.fields(holder).iter().filter_map(|field| self.anonymous_record(field)) {
                if depth == MAX_DEPTH || !seen.insert(held) {
                    return true;
                }
                pending.push((held, depth + 1));
            }
        }
        false
    }

    /// Leaves the anonymous members of each tangled record unresolved, which makes its layout unknown.
    #[doc(hidden)]
    pub fn untangle(&mut self) {
        for id in self.records.ids() {
            if !self.is_tangled(id) {
                continue;
            }
            let Some(mut definition) = self.records[id].definition.take() else { continue };
            for field in &mut definition.fields {
                if let Some(held) = self.anonymous_record(field) {
                    let spelling = self.type_name(self[held].header.ty);
                    let unresolved = Unresolved { spelling, cause: UnresolvedCause::Tangled };
                    field.ty = self.types.intern(Type::Unresolved(unresolved));
                }
            }
            self.records[id].definition = Some(definition);
        }
    }

    fn anonymous_record(&self, field: &Field) -> Option<RecordId> {
        self.as_record(field.ty).filter(|_| field.name.is_empty())
    }
}

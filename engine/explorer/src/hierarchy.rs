//! A class's bases and derived classes.

use cxxray_model::{Base, Decl, Order, RecordId, Scope, TypeId, VirtualFunction, needs_first};
use cxxray_protocol::Error;
use cxxray_protocol::types::{Entry, Hierarchy, Relative, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::declarations::signature;
use crate::spelling::{access_keyword, notes};
use crate::{Dump, section};

const MAX_OVERRIDERS: usize = 30;

/// A class, and the inheritance that links it to the one before it in the tree.
type Edge<'a> = (TypeId, &'a Base);

impl Dump {
    pub(crate) fn hierarchy(&self, key: &str) -> Result<Hierarchy, Error> {
        let record = self.find_record(key)?;
        let mut derived = FxHashMap::<RecordId, Vec<Edge>>::default();
        for (id, class) in self.model.records() {
            for (base_id, base) in self.model.bases(id) {
                derived.entry(base_id).or_default().push((class.header.ty, base));
            }
        }
        let bases_of = |id: RecordId| {
            let bases = self.model[id].definition.iter().flat_map(|definition| &definition.bases);
            bases.map(|base| (base.ty, base)).collect()
        };
        let children = |id| {
            derived.get(&id).into_iter().flatten().filter_map(|edge| self.model.as_record(edge.0)).collect()
        };
        let mut descendants = needs_first([record], children);
        descendants.pop();
        descendants.order_by_key(|&id| &self.model[id].header.qualified_name);
        Ok(Hierarchy {
            bases: self.family(record, bases_of),
            derived: self.family(record, |id| derived.get(&id).cloned().unwrap_or_default()),
            virtual_functions: section(
                "Virtual functions",
                self.model.virtual_functions(record),
                |function| self.virtual_entry(record, &function, &descendants),
            ),
        })
    }

    fn virtual_entry(&self, record: RecordId, function: &VirtualFunction, descendants: &[RecordId]) -> Entry {
        let class = |id: RecordId| self.spell(self.model[id].header.ty, Scope::Record(record));
        let mut note = vec![Span::plain("from ")];
        note.extend(class(function.introduced_by));
        for (index, &id) in function.overridden_by.iter().enumerate() {
            note.push(Span::plain(if index == 0 { " · overridden by " } else { ", " }));
            note.extend(class(id));
        }
        note.extend(function.is_pure.then(|| Span::plain(" · pure")));
        let overrides = |&&id: &&RecordId| {
            self.model.methods(id).iter().any(|it| self.model.can_override(it, function.method))
        };
        let mut below = descendants.iter().filter(overrides);
        for (index, &id) in below.by_ref().take(MAX_OVERRIDERS).enumerate() {
            note.push(Span::plain(if index == 0 { " · in derived classes: " } else { ", " }));
            note.extend(class(id));
        }
        note.extend(
            Some(below.count()).filter(|&more| more > 0).map(|more| Span::plain(format!(" and {more} more"))),
        );
        Entry::new(vec![Span::plain(signature(function.method))], note)
    }

    /// The tree below `root`, depth first. A class that is met again is not expanded again, so that
    /// stacked diamonds do not multiply.
    fn family<'a>(&self, root: RecordId, edges_of: impl Fn(RecordId) -> Vec<Edge<'a>>) -> Vec<Relative> {
        let mut pending: Vec<_> = edges_of(root).into_iter().rev().map(|edge| (0, edge)).collect();
        let mut seen = FxHashSet::default();
        let mut relatives = Vec::new();
        while let Some((depth, (ty, base))) = pending.pop() {
            let record = self.model.as_record(ty);
            let is_repeat = record.is_some_and(|id| !seen.insert(id));
            if let Some(id) = record.filter(|_| !is_repeat) {
                pending.extend(edges_of(id).into_iter().rev().map(|edge| (depth + 1, edge)));
            }
            let inheritance =
                format!("{}{}", if base.is_virtual { "virtual " } else { "" }, access_keyword(base.access));
            let is_abstract = record
                .and_then(|id| self.model[id].definition.as_ref())
                .is_some_and(|it| it.traits.is_abstract);
            let size = record
                .and_then(|id| self.extent(Decl::Record(id)))
                .map(|extent| format!("{} B", extent.size));
            let note = notes([
                Some(&*inheritance),
                is_abstract.then_some("abstract"),
                size.as_deref(),
                is_repeat.then_some("also above"),
            ]);
            relatives.push(Relative { depth, class: self.spell(ty, Scope::Global), note });
        }
        relatives
    }
}

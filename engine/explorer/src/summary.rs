//! A dump as a whole: what it holds, and what a user should know before trusting it.

use cxxray_import::Conflict;
use cxxray_model::{Decl, Order};
use cxxray_protocol::dump::Summary;
use cxxray_protocol::types::{self as view, Certainty, Entry, Span};

use crate::describe::{certainty, doubts};
use crate::{Dump, MAX_ROWS, section};

const TYPES_LOST: &str = "The types of this workspace are damaged or cut off, but its settings, annotations, objects and \
    generators are whole. Drop the dump that it came from to go on with them.";

impl Dump {
    pub(crate) fn summary(&self) -> Summary {
        let (model, origin) = (&*self.model, self.model.origin());
        let mine: Vec<Decl> = self.catalog.listed().filter(|&decl| model.is_mine(decl)).collect();
        let is_doubted = |&decl: &Decl| {
            matches!(decl, Decl::Record(id) if model[id].definition.is_some())
                && matches!(
                    certainty(model, &self.layouts, decl),
                    Some(Certainty::Assumed | Certainty::Unknown)
                )
        };
        // A doubt about the whole dump is told once, by the target menu or a warning.
        let own_doubt = |decl| doubts(model, &self.layouts, decl).into_iter().find(|it| it.subject.is_some());
        let doubted =
            mine.iter().copied().filter(is_doubted).filter_map(|decl| Some((decl, own_doubt(decl)?)));
        let entry = |(decl, doubt): (Decl, cxxray_layout::Doubt)| {
            Entry::new(self.spell_decl(decl), vec![Span::plain(doubt.describe(model))])
        };
        let mut disagreements: Vec<_> =
            self.layouts.disagreements().filter_map(|doubt| Some((doubt.subject?, doubt.clone()))).collect();
        disagreements.order_by_key(|it| !model.is_mine(it.0));
        let mut conflicts = Vec::from_iter(&self.conflicts);
        conflicts.order_by_key(|it| !model.is_mine(it.first));
        Summary {
            my_types: mine.len(),
            system_types: self.catalog.listed().count() - mine.len(),
            units: origin.units,
            has_code: self.has_code(),
            warnings: origin
                .warnings
                .iter()
                .map(ToString::to_string)
                .chain((origin.units == 0 && !self.has_code()).then(|| TYPES_LOST.to_owned()))
                .chain(self.work_warnings.clone())
                .chain(
                    self.layouts
                        .overruled(model)
                        .into_iter()
                        .map(|it| it + " Take it back in the target menu."),
                )
                .collect(),
            has_lost_values: self.editor.as_ref().is_some_and(|editor| editor.has_losses()),
            notes: origin.notes.iter().take(MAX_ROWS).cloned().collect(),
            disagreements: section("Clang disagrees", disagreements, entry),
            doubted: section("In doubt", doubted, entry),
            conflicts: conflicts.into_iter().take(MAX_ROWS).map(|it| self.conflict(it)).collect(),
            conflicts_left_off: self.conflicts.len().saturating_sub(MAX_ROWS),
        }
    }

    pub(crate) fn conflict(&self, conflict: &Conflict) -> view::Conflict {
        let definition =
            |decl| (self.link(decl), self.model.header(decl).location.map(|at| self.location(at)));
        view::Conflict {
            definitions: [conflict.first, conflict.second].map(definition),
            differences: conflict.differences.clone(),
            are_records: matches!((conflict.first, conflict.second), (Decl::Record(_), Decl::Record(_))),
        }
    }
}

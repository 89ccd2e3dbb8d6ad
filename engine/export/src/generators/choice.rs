//! Which classes and enums a generator applies to.

use cxxray_model::{Comment, EnumId, Model, RecordId};
use cxxray_reflect::schema::take_generator_tags;
use rustc_hash::FxHashSet;

use super::{Generator, is_same_name};

/// Why a generator applies to a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// No class is chosen, so it applies to all.
    Default,
    Tagged,
    Picked,
    /// This base is tagged or picked.
    Inherited(RecordId),
}

pub struct Choice<'a> {
    model: &'a Model,
    tagged: FxHashSet<RecordId>,
    picked: FxHashSet<RecordId>,
    /// Whether anything was picked. It may be gone from the model, which must not widen the choice to all.
    has_picks: bool,
    tagged_enums: FxHashSet<EnumId>,
}

impl<'a> Choice<'a> {
    pub fn of(generator: &Generator, model: &'a Model) -> Self {
        let is_tagged = |comment: &Option<Comment>| {
            let mut comment = comment.iter().filter(|comment| comment.text.contains("[Generate"));
            comment.any(|comment| {
                take_generator_tags(&mut comment.text.clone())
                    .iter()
                    .any(|it| is_same_name(it, generator.tag()))
            })
        };
        let records = |test: &dyn Fn(RecordId) -> bool| model.records.ids().filter(|&id| test(id)).collect();
        Self {
            model,
            tagged: records(&|id| {
                is_tagged(&model[id].header.comment)
                    || model[id].typedef_name.is_some_and(|alias| is_tagged(&model[alias].header.comment))
            }),
            picked: records(&|id| generator.picked.contains(&model[id].header.qualified_name)),
            has_picks: !generator.picked.is_empty(),
            tagged_enums: model.enums.ids().filter(|&id| is_tagged(&model[id].header.comment)).collect(),
        }
    }

    /// Why the generator applies to a class, if it does.
    pub fn standing(&self, id: RecordId) -> Option<Standing> {
        if self.tagged.is_empty() && !self.has_picks {
            Some(Standing::Default)
        } else if self.tagged.contains(&id) {
            Some(Standing::Tagged)
        } else if self.picked.contains(&id) {
            Some(Standing::Picked)
        } else {
            let is_chosen = |base: &RecordId| self.tagged.contains(base) || self.picked.contains(base);
            self.model.with_ancestors(id).into_iter().find(is_chosen).map(Standing::Inherited)
        }
    }

    pub(super) fn has_enum(&self, id: EnumId) -> bool {
        self.tagged_enums.is_empty() || self.tagged_enums.contains(&id)
    }
}

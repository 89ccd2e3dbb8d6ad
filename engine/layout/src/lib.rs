//! Where each member of each record lies, why, and how sure that is.
//!
//! Layouts follow from an ABI's rules and the dump's own declarations. A record is first measured,
//! which is where all doubt arises, and then placed by rules that cannot fail.

pub mod advice;
mod blueprint;
pub mod casts;
pub mod compare;
mod confirm;
mod doubt;
mod empties;
mod itanium;
mod measure;
mod members;
mod microsoft;
mod parts;
mod reasons;
mod record;
mod settings;
mod target;

use blueprint::Blueprint;
use cxxray_model::{
    Arena, Builtin, Decl, EnumId, Field, Model, Record, RecordId, TypeId, Warning, needs_first,
};
pub use doubt::{Certainty, Doubt, DoubtCause};
use measure::Measurer;
pub use members::Member;
pub use parts::{Part, PartKind};
pub use record::{BaseLayout, FieldLayout, RecordLayout};
pub use settings::{Override, Settings, Supplied};

pub use crate::target::{Abi, Confidence, Inference, LongDouble, SizeAlign, Target, UnsupportedTarget};

/// The layouts of all records of a model on one target. Methods that take a model need that same one.
#[derive(Debug)]
pub struct Layouts {
    settings: Settings,
    /// The chosen target, as the settings change it.
    target: Target,
    inference: Inference,
    /// What puts every layout in doubt.
    general_doubts: Vec<Doubt>,
    entries: Arena<RecordId, Entry>,
}

#[derive(Debug, Default)]
struct Entry {
    layout: Option<RecordLayout>,
    doubts: Vec<Doubt>,
    is_confirmed: bool,
}

impl Layouts {
    /// Lays out every record that has a definition.
    pub fn new(model: &Model, settings: Settings) -> Self {
        let inference = Inference::of(model);
        let mut layouts = Self {
            target: settings.adjust(settings.target.unwrap_or(inference.closest)),
            general_doubts: general_doubts(model, &settings, &inference),
            entries: model.records.map(|_| Entry::default()),
            settings,
            inference,
        };
        for id in needs_first(model.records.ids(), |id| measure::needed_records(model, id)) {
            layouts.entries[id] = layouts.lay_out(model, id);
        }
        layouts
    }

    /// The settings that these layouts were made with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The target that these layouts are for.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// The target that the dump was made for.
    pub fn inference(&self) -> &Inference {
        &self.inference
    }

    /// Whether the dump was made for another target, whose typedefs and `sizeof` results it keeps.
    pub fn is_what_if(&self) -> bool {
        self.general_doubts.iter().any(|doubt| matches!(doubt.cause, DoubtCause::WhatIf { .. }))
    }

    /// The layout of a record, unless its certainty is unknown.
    pub fn record(&self, id: RecordId) -> Option<&RecordLayout> {
        self.entries[id].layout.as_ref()
    }

    /// How far the layout of a record can be trusted.
    pub fn certainty(&self, id: RecordId) -> Certainty {
        let entry = &self.entries[id];
        match entry.layout {
            None => Certainty::Unknown,
            Some(_) if !entry.doubts.is_empty() => Certainty::Assumed,
            Some(_) if entry.is_confirmed => Certainty::Confirmed,
            Some(_) => Certainty::Computed,
        }
    }

    /// What is missing for a record and for all that it holds by value. The gravest comes first.
    pub fn doubts(&self, id: RecordId) -> &[Doubt] {
        &self.entries[id].doubts
    }

    /// The size and alignment of any type that has them.
    pub fn size_of(&self, model: &Model, ty: TypeId) -> Option<SizeAlign> {
        Measurer::new(model, self).measure(ty).map(|measure| measure.room)
    }

    /// What is missing for the size of any type. The gravest comes first.
    pub fn doubts_about(&self, model: &Model, ty: TypeId) -> Vec<Doubt> {
        let mut measurer = Measurer::new(model, self);
        measurer.measure(ty);
        measurer.into_doubts()
    }

    /// The integer type that stores an enum.
    pub fn enum_type(&self, model: &Model, id: EnumId) -> Option<Builtin> {
        self.target.enum_type(model, id)
    }

    /// The records whose layout by clang differs from ours.
    pub fn disagreements(&self) -> impl Iterator<Item = &Doubt> {
        let is_own = |id, doubt: &Doubt| {
            doubt.subject == Some(Decl::Record(id)) && matches!(doubt.cause, DoubtCause::Disagreement(_))
        };
        self.entries
            .iter()
            .filter_map(move |(id, entry)| entry.doubts.first().filter(|doubt| is_own(id, doubt)))
    }

    /// A sentence for each pack value that was given, but that the record's header contradicts.
    pub fn overruled(&self, model: &Model) -> Vec<String> {
        let sentence = |(id, record): (RecordId, &Record)| {
            let (name, own) = (&record.header.qualified_name, record.header.attributes.pragma_pack?);
            let typed = self.settings.typed_pack(model, id).filter(|&typed| typed != own)?;
            Some(format!("The header packs {name} to {own}, so the value {typed} that you gave is not used."))
        };
        model.records().filter_map(sentence).collect()
    }

    /// The alignment that a field of a record has before any packing.
    pub(crate) fn field_align(&self, model: &Model, id: RecordId, field: &Field) -> Option<u64> {
        let mut measurer = Measurer::new(model, self);
        (measurer.subject, measurer.member) = (Some(Decl::Record(id)), Some(field.name.as_str()));
        Some(measurer.measure(field.ty)?.room.align.max(measurer.requested_align(&field.attributes)?))
    }

    /// A function that gives the size of a record with its fields in another order.
    pub(crate) fn size_in_order<'a>(
        &'a self,
        model: &'a Model,
        id: RecordId,
    ) -> Option<impl Fn(&[usize]) -> u64> {
        let original = Blueprint::draw(&mut Measurer::new(model, self), id)?;
        Some(move |order: &[usize]| {
            let fields = order.iter().map(|&index| original.fields[index]).collect();
            Blueprint { fields, ..original.clone() }.place().size
        })
    }

    fn lay_out(&self, model: &Model, id: RecordId) -> Entry {
        let mut measurer = Measurer::new(model, self);
        let Some(blueprint) = Blueprint::draw(&mut measurer, id) else {
            return Entry { layout: None, doubts: measurer.into_doubts(), is_confirmed: false };
        };
        let layout = blueprint.settle(&mut measurer);
        match model.compiler_layouts.get(&id).filter(|_| !self.is_what_if()) {
            Some(theirs) => confirm::confirm(&blueprint, layout, measurer.into_doubts(), theirs),
            None => Entry { layout: Some(layout), doubts: measurer.into_doubts(), is_confirmed: false },
        }
    }
}

fn general_doubts(model: &Model, settings: &Settings, inference: &Inference) -> Vec<Doubt> {
    let closest = inference.closest;
    let of_target = match (settings.target, &inference.confidence) {
        (None, Confidence::Matched) => None,
        (None, Confidence::Guessed) => Some(DoubtCause::GuessedTarget(closest.name)),
        (None, &Confidence::Unsupported(made_for)) => {
            Some(DoubtCause::UnsupportedTarget { made_for, used: closest.name })
        }
        (Some(_), &Confidence::Unsupported(made_for)) => Some(DoubtCause::WhatIf { made_for }),
        (Some(chosen), _) => (chosen != closest && model.origin().va_list_type.is_some())
            .then_some(DoubtCause::WhatIf { made_for: closest.name }),
    };
    let of_dump = model.origin().warnings.iter().map(|warning| match warning {
        Warning::FailedCompile(_) => DoubtCause::FailedCompile,
        Warning::Filtered => DoubtCause::Filtered,
        _ => DoubtCause::Unsaid("a dump that opened under a warning"),
    });
    of_dump.chain(of_target).map(|cause| Doubt { subject: None, member: None, cause }).collect()
}

//! Where each member of each record lies, why, and how sure that is.
//!
//! Layouts follow from an ABI's rules and the dump's own declarations. A record is first measured,
//! which is where all doubt arises, and then placed by rules that cannot fail.

pub mod advice;
mod blueprint;
pub mod casts;
pub mod compare;
mod confirm;
pub mod document;
mod doubt;
mod empties;
mod gcc;
mod itanium;
mod measure;
mod members;
mod microsoft;
pub mod offsets;
mod parts;
pub mod portability;
mod reasons;
mod record;
mod rivals;
mod settings;
mod target;
pub mod vtables;

use std::sync::OnceLock;

use blueprint::Blueprint;
use cxxray_model::{
    Arena, Builtin, Decl, EnumId, Field, Model, Record, RecordId, TypeId, Warning, needs_first,
};
pub use doubt::{Certainty, Doubt, DoubtCause};
use measure::Measurer;
pub use members::Member;
pub use parts::{Part, PartKind};
pub use record::{BaseLayout, FieldLayout, RecordLayout};
pub use settings::{Compiler, Override, Settings, Supplied};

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
    is_what_if: bool,
    entries: Arena<RecordId, Entry>,
    /// The layouts by GCC's rules, where the compiler is not known. Few callers need them.
    by_gcc: OnceLock<Box<Self>>,
    /// How many first fields of each record a better order must leave in place.
    shared_starts: OnceLock<rustc_hash::FxHashMap<RecordId, usize>>,
}

#[derive(Debug, Default)]
struct Entry {
    layout: Option<RecordLayout>,
    doubts: Vec<Doubt>,
    is_confirmed: bool,
    /// The indices of the overrides that it rests on.
    typed: Vec<usize>,
}

impl Layouts {
    /// Lays out every record that has a definition.
    pub fn new(model: &Model, settings: Settings) -> Self {
        let inference = Inference::of(model);
        let rivals = rivals::lay_out(model, &settings, &inference);
        Self::on(settings.target.unwrap_or(inference.closest), model, settings, inference, &rivals)
    }

    fn on(target: &Target, model: &Model, settings: Settings, inference: Inference, rivals: &[Self]) -> Self {
        let is_what_if = settings.target.is_some_and(|chosen| !inference.admits(chosen));
        let unstated = Default::default();
        let origin = if is_what_if { &unstated } else { model.origin() };
        let mut target = target.as_stated(origin);
        if compiler(model, &settings) == Some(Compiler::Gcc) && target.has_gcc() {
            target = target.under_gcc(origin);
        }
        let mut layouts = Self {
            target: settings.adjust(target),
            general_doubts: general_doubts(model, &settings, &inference, is_what_if),
            is_what_if,
            entries: model.records.map(|_| Entry::default()),
            by_gcc: OnceLock::new(),
            shared_starts: OnceLock::new(),
            settings,
            inference,
        };
        for id in needs_first(model.records.ids(), |id| measure::needed_records(model, id)) {
            layouts.entries[id] = layouts.lay_out(model, id, rivals);
        }
        layouts
    }

    /// The compiler that the user chose or that built the project, if either is so.
    pub fn compiler(&self, model: &Model) -> Option<Compiler> {
        compiler(model, &self.settings).filter(|_| self.target.has_gcc())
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
        self.is_what_if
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
        let builtin = self.target.enum_type(model, id)?;
        Some(model[id].fixed_type.map_or(builtin, |ty| self.builtin_in(model, ty, builtin)))
    }

    /// In a what-if, `uint64_t` and its like keep their meaning.
    fn builtin_in(&self, model: &Model, ty: TypeId, builtin: Builtin) -> Builtin {
        if self.is_what_if { self.target.keeping_meaning(model, ty, builtin) } else { builtin }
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
            let (_, typed) = self.settings.typed_pack(model, id).filter(|&(_, typed)| typed != own)?;
            Some(format!("The header packs {name} to {own}, so the value {typed} that you gave is not used."))
        };
        model.records().filter_map(sentence).collect()
    }

    /// What a reader should know of a layout that is no doubt: the typed values that it rests on, itself or
    /// through what it holds, a library that only stands in, and GCC's layout if that is another and the compiler is not known.
    pub fn notes(&self, model: &Model, id: RecordId) -> Vec<String> {
        let typed = self.entries[id].typed.iter().map(|&index| {
            let Override { subject, value } = &self.settings.overrides[index];
            match value {
                Supplied::Pack(bytes) => {
                    format!("This rests on pack({bytes}), which you gave for {subject}.")
                }
                Supplied::Align(bytes) => {
                    format!("This rests on alignas({bytes}), which you gave for {subject}.")
                }
            }
        });
        let library = model.stand_in_type_in(id).map(|name| {
            format!(
                "This has {name} as the page's libc++ lays it out. With libstdc++ or MSVC's library the layout would \
                 differ. Drop your SDK's include folders to see yours."
            )
        });
        typed.chain(library).chain(self.gcc_difference(model, id)).collect()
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

    fn lay_out(&self, model: &Model, id: RecordId, rivals: &[Self]) -> Entry {
        let mut measurer = Measurer::new(model, self);
        let Some(blueprint) = Blueprint::draw(&mut measurer, id) else {
            return Entry { doubts: measurer.into_doubts(), ..Entry::default() };
        };
        let layout = blueprint.settle(&mut measurer);
        rivals::add_doubt(&blueprint, &layout, rivals, &mut measurer);
        let typed = std::mem::take(&mut measurer.typed);
        let doubts = measurer.into_doubts();
        match model.compiler_layouts.get(&id).filter(|_| !self.is_what_if) {
            Some(theirs) if self.target.gcc.is_some() => confirm::learn(&blueprint, layout, doubts, theirs),
            Some(theirs) => confirm::confirm(&blueprint, layout, doubts, theirs),
            None => Entry { layout: Some(layout), doubts, is_confirmed: false, typed },
        }
    }
}

fn compiler(model: &Model, settings: &Settings) -> Option<Compiler> {
    let stated = |name: &str, compiler: Compiler| model.origin().fact(name).map(|_| compiler);
    settings.compiler.or(stated("gcc", Compiler::Gcc)).or(stated("built_by_clang", Compiler::Clang))
}

fn general_doubts(model: &Model, settings: &Settings, inference: &Inference, is_what_if: bool) -> Vec<Doubt> {
    let (closest, is_chosen) = (inference.closest.name, settings.target.is_some());
    let of_target = match inference.confidence {
        Confidence::Unsupported(made_for) if is_what_if => Some(DoubtCause::WhatIf { made_for }),
        Confidence::Unsupported(made_for) => Some(DoubtCause::UnsupportedTarget { made_for, used: closest }),
        _ if is_what_if => Some(DoubtCause::WhatIf { made_for: closest }),
        Confidence::Guessed if !is_chosen => Some(DoubtCause::GuessedTarget(closest)),
        _ => None,
    };
    let of_dump = model.origin().warnings.iter().filter_map(|warning| match warning {
        Warning::FailedCompile(_) => Some(DoubtCause::FailedCompile),
        Warning::Filtered => Some(DoubtCause::Filtered),
        Warning::UnaskedCompiler(_) => (!is_chosen).then(|| DoubtCause::Warned(warning.clone())),
        _ => Some(DoubtCause::Warned(warning.clone())),
    });
    of_dump.chain(of_target).map(|cause| Doubt { subject: None, member: None, cause }).collect()
}

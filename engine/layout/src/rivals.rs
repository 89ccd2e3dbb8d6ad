//! Other layouts that a dump does not rule out: those of targets that fit it too, and GCC's.

use cxxray_model::{Model, RecordId};

use crate::blueprint::Blueprint;
use crate::measure::Measurer;
use crate::{Compiler, DoubtCause, Inference, Layouts, RecordLayout, Settings, Target};

/// The layouts on each other target that fits a dump and has rules of its own, unless the user has chosen one.
pub(crate) fn lay_out(model: &Model, settings: &Settings, inference: &Inference) -> Vec<Layouts> {
    let mut seen: Vec<Target> = vec![inference.closest.as_stated(model.origin())];
    let mut rivals = Vec::new();
    for rival in inference.rivals.iter().filter(|_| settings.target.is_none()) {
        let stated = rival.as_stated(model.origin());
        if !seen.iter().any(|known| known.has_rules_of(&stated)) {
            rivals.push(Layouts::on(rival, model, settings.clone(), inference.clone(), &[]));
            seen.push(stated);
        }
    }
    rivals
}

pub(crate) fn add_doubt(
    blueprint: &Blueprint,
    ours: &RecordLayout,
    rivals: &[Layouts],
    measurer: &mut Measurer,
) {
    let has_bit_fields = || blueprint.fields.iter().any(|plan| plan.field.bit_width.is_some());
    let differs = |rival: &&Layouts| {
        let is_refuted =
            rival.doubts(blueprint.id).iter().any(|it| matches!(it.cause, DoubtCause::Disagreement(_)));
        let theirs = rival.record(blueprint.id).filter(|_| !is_refuted);
        theirs.is_some_and(|theirs| !ours.looks_like(theirs) || !ours.is_like(theirs))
            || rival.target.is_big_endian != blueprint.target.is_big_endian && has_bit_fields()
    };
    if let Some(rival) = rivals.iter().find(differs) {
        measurer.doubt(DoubtCause::RivalTarget { used: blueprint.target.name, rival: rival.target.name });
    }
}

impl Layouts {
    /// Whether a target that fits the dump too puts some record in doubt.
    pub fn is_contested(&self) -> bool {
        let mut doubts = self.entries.iter().flat_map(|(_, entry)| &entry.doubts);
        doubts.any(|doubt| matches!(doubt.cause, DoubtCause::RivalTarget { .. }))
    }

    /// A target that fits the dump too, and has the other byte order.
    pub fn rival_byte_order(&self) -> Option<&'static Target> {
        let mut rivals = self.inference.rivals.iter().copied().filter(|_| self.settings.target.is_none());
        rivals.find(|rival| rival.is_big_endian != self.target.is_big_endian)
    }

    /// How GCC would lay a record out, as a sentence, if that is different and the compiler is not known.
    pub(crate) fn gcc_difference(&self, model: &Model, id: RecordId) -> Option<String> {
        let ours = self.record(id).filter(|_| self.target.has_gcc() && self.compiler(model).is_none())?;
        let by_gcc = self.by_gcc.get_or_init(|| {
            let settings = Settings { compiler: Some(Compiler::Gcc), ..self.settings.clone() };
            // On bare metal GCC has defaults of its own, so that is the case to mention.
            let bare = self.inference.rivals.iter().copied().find(|rival| rival.is_bare_arm());
            let bare =
                bare.filter(|it| it.is_big_endian == self.target.is_big_endian && !self.target.is_bare_arm());
            let target = settings.target.or(bare).unwrap_or(self.inference.closest);
            Box::new(Self::on(target, model, settings, self.inference.clone(), &[]))
        });
        let is_sure = by_gcc.doubts(id).iter().all(|doubt| self.doubts(id).contains(doubt));
        let theirs = by_gcc.record(id).filter(|theirs| is_sure && !ours.looks_like(theirs))?;
        let mut fields = model.fields(id).iter().zip(ours.fields.iter().zip(&theirs.fields));
        let moved = fields.find(|(field, (a, b))| a.bit_offset != b.bit_offset && !field.name.is_empty());
        let moved = moved.map(|(field, (_, at))| match (at.bit_offset / 8, at.bit_offset % 8) {
            (byte, 0) => format!(", with {} at {byte}", field.name),
            (byte, bit) => format!(", with {} at {byte}:{bit}", field.name),
        });
        let place = Some(by_gcc.target.name).filter(|&name| name != self.target.name);
        let place = place.map(|name| format!(" for {name}")).unwrap_or_default();
        Some(format!(
            "This is clang's layout. GCC's{place} differs: size {}, align {}{}. Choose the compiler that you build with.",
            theirs.size,
            theirs.align,
            moved.unwrap_or_default()
        ))
    }
}

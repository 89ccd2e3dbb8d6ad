//! The heading of a type: its size, its certainty and what is particular to its kind.

use cxxray_layout::{Certainty, Doubt, DoubtCause, Layouts, Override};
use cxxray_model::{AliasId, Builtin, Decl, EnumId, Model, Scope, Type};
use cxxray_protocol::Error;
use cxxray_protocol::settings::{Missing, Quantity};
use cxxray_protocol::types::{self as view, Extent, Shape, Span, TypeView};

use crate::Dump;
use crate::spelling::comment_text;

/// The overview has the rest.
const MAX_NOTES: usize = 3;

impl Dump {
    pub(crate) fn describe(&self, key: &str) -> Result<TypeView, Error> {
        let decl = self.find(key)?;
        let header = self.model.header(decl);
        Ok(TypeView {
            link: self.link(decl),
            keyword: self.keyword(decl).to_owned(),
            location: header.location.map(|location| self.location(location)),
            comment: comment_text(header.comment.as_ref()),
            extent: self.extent(decl),
            certainty: certainty(&self.model, &self.layouts, decl),
            doubts: doubts(&self.model, &self.layouts, decl).iter().map(|it| self.doubt(it, decl)).collect(),
            notes: self
                .model
                .as_record(header.ty)
                .map(|id| self.layouts.notes(&self.model, id))
                .unwrap_or_default(),
            conflicts: (self.conflicts.iter().filter(|it| it.first == decl || it.second == decl))
                .map(|conflict| self.conflict(conflict))
                .collect(),
            shape: match decl {
                Decl::Record(_) => Shape::Record,
                Decl::Enum(id) => self.enum_shape(id),
                Decl::Alias(id) => self.alias_shape(id),
            },
        })
    }

    pub(crate) fn extent(&self, decl: Decl) -> Option<Extent> {
        extent(&self.model, &self.layouts, decl)
    }

    pub(crate) fn keyword(&self, decl: Decl) -> &'static str {
        match decl {
            Decl::Record(id) => self.model[id].kind.keyword(),
            Decl::Enum(id) if self.model[id].is_scoped => "enum class",
            Decl::Enum(_) => "enum",
            Decl::Alias(_) => "alias",
        }
    }

    fn doubt(&self, doubt: &Doubt, shown: Decl) -> view::Doubt {
        let quantity = match doubt.cause {
            DoubtCause::PragmaPack { .. } => Some(Quantity::Pack),
            DoubtCause::AlignasType => Some(Quantity::Align),
            _ => None,
        };
        let missing = quantity.zip(doubt.subject).map(|(quantity, decl)| Missing {
            subject: Override::subject_for(&self.model, decl, doubt.member.as_deref()),
            quantity,
        });
        view::Doubt {
            text: doubt.describe(&self.model),
            origin: doubt.subject.filter(|&subject| subject != shown).map(|subject| self.link(subject)),
            notes: self
                .model
                .origin()
                .notes
                .iter()
                .filter(|_| missing.is_some())
                .take(MAX_NOTES)
                .cloned()
                .collect(),
            missing,
            is_disagreement: matches!(doubt.cause, DoubtCause::Disagreement(_)),
        }
    }

    fn enum_shape(&self, id: EnumId) -> Shape {
        let model = &self.model;
        let underlying = match model[id].fixed_type {
            Some(ty) => self.spell(ty, model[id].header.scope),
            None => Vec::from_iter(self.layouts.enum_type(model, id).map(|it| Span::plain(it.spelling()))),
        };
        let enumerators = model[id].enumerators.iter().map(|enumerator| view::Enumerator {
            name: enumerator.name.clone(),
            value: enumerator.value.to_string(),
            comment: comment_text(enumerator.comment.as_ref()),
        });
        Shape::Enum { underlying, enumerators: enumerators.collect() }
    }

    fn alias_shape(&self, id: AliasId) -> Shape {
        let model = &self.model;
        let unwrap = |&ty: &_| match model[ty] {
            Type::Alias(inner) => Some(model[inner].target),
            _ => Some(model.canonical(ty)).filter(|&canonical| canonical != ty),
        };
        let types = std::iter::successors(Some(model[id].target), unwrap);
        let mut steps: Vec<_> = types.map(|ty| self.spell(ty, Scope::Global)).collect();
        steps.dedup();
        let record = model.as_record(model[id].target).map(|record| self.link(Decl::Record(record)));
        Shape::Alias { steps, record }
    }
}

pub(crate) fn extent(model: &Model, layouts: &Layouts, decl: Decl) -> Option<Extent> {
    let ty = model.header(decl).ty;
    let room = layouts.size_of(model, ty)?;
    let padding = model.as_record(ty).map_or(0, |id| layouts.padding_bits(model, id) / 8);
    Some(Extent { size: room.size, align: room.align, padding })
}

/// Nothing, for a type that has no size to be sure of.
pub(crate) fn certainty(model: &Model, layouts: &Layouts, decl: Decl) -> Option<view::Certainty> {
    let ty = model.header(decl).ty;
    let certainty = match decl {
        Decl::Record(id) => layouts.certainty(id),
        _ if is_sizeless(model, decl) => return None,
        _ if layouts.size_of(model, ty).is_none() => Certainty::Unknown,
        _ if doubts(model, layouts, decl).is_empty() => Certainty::Computed,
        _ => Certainty::Assumed,
    };
    Some(match certainty {
        Certainty::Confirmed => view::Certainty::Confirmed,
        Certainty::Computed => view::Certainty::Computed,
        Certainty::Assumed => view::Certainty::Assumed,
        Certainty::Unknown => view::Certainty::Unknown,
    })
}

pub(crate) fn doubts(model: &Model, layouts: &Layouts, decl: Decl) -> Vec<Doubt> {
    match decl {
        Decl::Record(id) => layouts.doubts(id).to_vec(),
        _ if is_sizeless(model, decl) => Vec::new(),
        _ => layouts.doubts_about(model, model.header(decl).ty),
    }
}

pub(crate) fn is_sizeless(model: &Model, decl: Decl) -> bool {
    matches!(model.shape(model.header(decl).ty), Type::Function(_) | Type::Builtin(Builtin::Void))
}

//! What holds, points to or derives from a type.

use cxxray_model::{Argument, Decl, Model, Order, RecordId, Type, TypeId};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

/// One place where a record uses a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    /// The record that uses it.
    pub record: RecordId,
    /// The position of the field that does, or `None` for a base.
    pub field: Option<usize>,
    /// How it is used.
    pub kind: UseKind,
}

/// How a type is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum UseKind {
    /// As a direct base.
    Derives,
    /// By value, alone or in an array.
    Holds,
    /// Through a pointer or reference.
    PointsTo,
    /// In the arguments of a template, such as a container or a smart pointer.
    AsArgument,
}

impl UseKind {
    /// A label for a list of such uses.
    pub fn label(self) -> &'static str {
        match self {
            Self::Derives => "derives from it",
            Self::Holds => "holds it",
            Self::PointsTo => "points to it",
            Self::AsArgument => "has it as a template argument",
        }
    }
}

/// Every use of a type as a base or in a field, the user's own records first.
pub fn used_by(model: &Model, decl: Decl) -> Vec<Use> {
    uses_where(model, |ty| ty == model.header(decl).ty).into_values().next().unwrap_or_default()
}

/// [`used_by`] for each record, enum and alias that `is_wanted`, by its type, in one pass over the model.
pub fn uses_where(model: &Model, is_wanted: impl Fn(TypeId) -> bool) -> FxHashMap<TypeId, Vec<Use>> {
    let mut uses: FxHashMap<TypeId, Vec<Use>> = FxHashMap::default();
    for (used, found) in model.records.ids().flat_map(|id| uses_in(model, id)).filter(|it| is_wanted(it.0)) {
        uses.entry(used).or_default().push(found);
    }
    for list in uses.values_mut() {
        list.order_by_key(|it| {
            (!model.is_mine(Decl::Record(it.record)), it.kind, &model[it.record].header.qualified_name)
        });
    }
    uses
}

/// Each type that a record's bases and fields use, and how.
pub fn uses_in(model: &Model, record: RecordId) -> impl Iterator<Item = (TypeId, Use)> {
    let bases = model[record]
        .definition
        .iter()
        .flat_map(|it| &it.bases)
        .map(|base| (None, base.ty, UseKind::Derives));
    let fields =
        model.fields(record).iter().enumerate().map(|(index, it)| (Some(index), it.ty, UseKind::Holds));
    bases.chain(fields).flat_map(move |(field, ty, direct)| {
        parts(model, ty, direct).map(move |(used, kind)| (used, Use { record, field, kind }))
    })
}

/// Each type that occurs in `ty` and how, given how `ty` itself is used.
fn parts(model: &Model, ty: TypeId, direct: UseKind) -> impl Iterator<Item = (TypeId, UseKind)> {
    let (mut pending, mut seen) = (vec![(ty, direct)], FxHashSet::default());
    std::iter::from_fn(move || {
        let (ty, kind) = std::iter::from_fn(|| pending.pop()).find(|it| seen.insert(it.0))?;
        match model[ty] {
            Type::Alias(id) => pending.push((model[id].target, kind)),
            Type::Qualified(_, inner) | Type::Array(inner, _) | Type::Atomic(inner) => {
                pending.push((inner, kind))
            }
            Type::Pointer(inner) | Type::SizedPointer(inner, _) | Type::Reference(_, inner) => {
                pending.push((inner, kind.max(UseKind::PointsTo)));
            }
            Type::Record(id) => {
                let arguments = model[id]
                    .specialization
                    .iter()
                    .flat_map(|it| &it.arguments)
                    .filter_map(Argument::as_type);
                pending.extend(arguments.map(|argument| (argument, UseKind::AsArgument)));
            }
            _ => {}
        }
        Some((ty, kind))
    })
}

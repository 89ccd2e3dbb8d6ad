//! What holds, points to or derives from a type.

use cxxray_model::{Argument, Decl, Model, RecordId, Type, TypeId};
use rustc_hash::FxHashSet;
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
    let mut uses = Vec::new();
    for (record, definition) in
        model.records().filter_map(|(id, record)| Some((id, record.definition.as_ref()?)))
    {
        let bases = definition.bases.iter().map(|base| (None, base.ty, UseKind::Derives));
        let fields = definition
            .fields
            .iter()
            .enumerate()
            .map(|(index, field)| (Some(index), field.ty, UseKind::Holds));
        for (field, ty, direct) in bases.chain(fields) {
            uses.extend(find(model, ty, direct, model.header(decl).ty).map(|kind| Use {
                record,
                field,
                kind,
            }));
        }
    }
    uses.sort_by_cached_key(|found| {
        (!model.is_mine(Decl::Record(found.record)), found.kind, &model[found.record].header.qualified_name)
    });
    uses
}

/// How `wanted` occurs in `ty`, given how `ty` itself is used.
fn find(model: &Model, ty: TypeId, direct: UseKind, wanted: TypeId) -> Option<UseKind> {
    let mut pending = vec![(ty, direct)];
    let mut seen = FxHashSet::default();
    while let Some((ty, kind)) = pending.pop() {
        match model[ty] {
            _ if ty == wanted => return Some(kind),
            Type::Alias(id) => pending.push((model[id].target, kind)),
            Type::Qualified(_, inner) | Type::Array(inner, _) | Type::Atomic(inner) => {
                pending.push((inner, kind))
            }
            Type::Pointer(inner) | Type::SizedPointer(inner, _) | Type::Reference(_, inner) => {
                pending.push((inner, kind.max(UseKind::PointsTo)));
            }
            Type::Record(id)
                if let Some(specialization) =
                    model[id].specialization.as_ref().filter(|_| seen.insert(id)) =>
            {
                let arguments = specialization.arguments.iter().filter_map(Argument::as_type);
                pending.extend(arguments.map(|argument| (argument, UseKind::AsArgument)));
            }
            _ => {}
        }
    }
    None
}

//! The attributes of a member's type.

use cxxray_model::{Access, Argument, Method, MethodKind, Model, Type, TypeId, needs_first};
use cxxray_reflect::schema::{Kind, Ownership, RecordRef, TypeRef};
use minijinja::Value;

use super::{Attributes, Subject, Types};

type Both = (Option<TypeRef>, Option<TypeId>);

pub(super) const TYPE: Attributes<Both> = &[
    ("name", |types, (reflected, declared)| {
        let declared = declared.map(|ty| types.model().type_name(ty));
        declared.or_else(|| Some(types.0.schema.type_name(reflected?))).into()
    }),
    ("canonical_name", |types, (reflected, declared)| {
        let reflected = reflected.map(|ty| types.0.schema.type_name(ty));
        reflected.or_else(|| Some(types.model().type_name(types.model().unqualified(declared?)))).into()
    }),
    ("kind", |types, it| types.kind(it).map_or("other", kind_name).into()),
    ("std_name", |types, (reflected, _)| {
        let is_library = |ty: &TypeRef| match types.0.schema[*ty] {
            Kind::Record(_) | Kind::Enum(_) | Kind::Array(..) => false,
            Kind::Pointer(pointer) => !matches!(pointer.ownership, Ownership::Raw | Ownership::Reference),
            _ => true,
        };
        let name = reflected.filter(is_library).map(|ty| types.0.schema.type_name(ty)).unwrap_or_default();
        name.strip_prefix("std::").and_then(|name| name.split('<').next()).into()
    }),
    ("arguments", |types, (reflected, _)| {
        let schema = &types.0.schema;
        let arguments = reflected.map(|ty| match schema[ty] {
            Kind::Pointer(pointer) => vec![pointer.target],
            Kind::Map(_, entry) => schema.parts(entry),
            _ => schema.parts(ty),
        });
        types.list(arguments.into_iter().flatten().map(|ty| Subject::Type(Some(ty), None)))
    }),
    ("length", |types, it| match types.kind(it) {
        Some(&(Kind::Array(_, length) | Kind::StdArray(_, length))) => length.into(),
        _ => Value::from(()),
    }),
    ("class", |types, it| match types.kind(it) {
        Some(&Kind::Record(record)) => types.value(Subject::Class(record)),
        _ => Value::from(()),
    }),
    ("enum", |types, it| match types.kind(it) {
        Some(&Kind::Enum(id)) => types.value(Subject::Enum(id)),
        _ => Value::from(()),
    }),
    ("size", |types, (reflected, declared)| {
        let ty = declared.or_else(|| types.0.schema.origin(types.model(), reflected?));
        ty.and_then(|ty| types.0.layouts.size_of(types.model(), ty)).map(|room| room.size).into()
    }),
    ("is_copyable", |types, (reflected, declared)| {
        let has_const_part = declared.is_some_and(|ty| has_const_part(types.model(), ty));
        (reflected.is_some_and(|ty| types.is_copyable(ty)) && !has_const_part).into()
    }),
];

fn kind_name(kind: &Kind) -> &'static str {
    match kind {
        Kind::Void => "void",
        Kind::Bool => "bool",
        Kind::Integer(_) => "integer",
        Kind::Float(_) => "float",
        Kind::Enum(_) => "enum",
        Kind::Record(_) => "class",
        Kind::Array(..) | Kind::StdArray(..) => "array",
        Kind::String | Kind::WideString(_) => "string",
        Kind::Pointer(pointer) if pointer.ownership == Ownership::Reference => "reference",
        Kind::Pointer(_) => "pointer",
        Kind::Sequence(..) => "sequence",
        Kind::Set(..) => "set",
        Kind::Map(..) => "map",
        Kind::Pair(_) | Kind::Tuple(_) => "tuple",
        Kind::Optional(_) => "optional",
        Kind::Variant(_) => "variant",
        Kind::Atomic(_) => "atomic",
        _ => "other",
    }
}

/// Whether a type of the standard library holds something const, as `std::pair<const int, int>` does.
fn has_const_part(model: &Model, ty: TypeId) -> bool {
    let held = model.held_record(ty).map(|id| &model[id]);
    let holder = held.filter(|it| {
        model.is_std(it.header.scope) && !it.header.name.ends_with("_ptr") && it.header.name != "allocator"
    });
    let arguments = holder
        .and_then(|it| it.specialization.as_ref())
        .into_iter()
        .flat_map(|it| &it.arguments[..it.significant]);
    let mut parts = arguments.filter_map(Argument::as_type);
    parts.any(|part| model.qualifiers(part).is_const || has_const_part(model, part))
}

impl Types {
    fn kind(&self, (reflected, _): Both) -> Option<&Kind> {
        reflected.map(|ty| &self.0.schema[ty])
    }

    /// Whether a value can surely be copied and assigned. C++ would say so of a vector of `unique_ptr` too.
    pub(super) fn is_copyable(&self, ty: TypeRef) -> bool {
        let schema = &self.0.schema;
        let held = |ty| match schema[ty] {
            Kind::Record(record) => {
                let fields = self.0.members[record].iter().filter(|member| !member.is_static);
                let bases = schema[record].bases.iter().map(|base| schema[base.record].ty);
                fields.filter_map(|field| field.reflected).chain(bases).collect()
            }
            _ => schema.parts(ty),
        };
        let is_abstract = |record| self.model().traits(self.id(record)).is_abstract;
        !matches!(schema[ty], Kind::Record(record) if is_abstract(record))
            && needs_first([ty], held).into_iter().all(|part| match schema[part] {
                Kind::Record(record) => self.allows_copies(record),
                Kind::Pointer(pointer) => {
                    matches!(pointer.ownership, Ownership::Raw | Ownership::Shared | Ownership::Weak)
                }
                Kind::Atomic(_) | Kind::Void => false,
                _ => true,
            })
    }

    /// Whether nothing in a class itself stands against copies, whatever its reflected parts are.
    fn allows_copies(&self, record: RecordRef) -> bool {
        let (model, id) = (self.model(), self.id(record));
        let is_special = |method: &&Method| {
            matches!(method.kind, MethodKind::Constructor | MethodKind::Destructor)
                || method.name == "operator="
        };
        let special = || model.methods(id).iter().filter(is_special);
        let declares =
            |kind, parameter| special().any(|it| it.kind == kind && it.signature.contains(parameter));
        let kinds = [MethodKind::Constructor, MethodKind::Instance];
        let moves_only = kinds.iter().any(|&kind| declares(kind, " &&)"))
            && !kinds.iter().all(|&kind| declares(kind, " &)"));
        let is_plain = |ty| model.held_record(ty).is_none_or(|held| model.traits(held).is_trivial);
        let mut fields = self.0.members[record].iter().filter(|member| !member.is_static);
        let reflected_bases = self.0.schema[record].bases.len();
        !moves_only
            && special().all(|method| !method.is_deleted && method.access != Access::Private)
            && model.bases(id).count() == reflected_bases
            && fields.all(|field| {
                !model.qualifiers(field.ty).is_const
                    && !has_const_part(model, field.ty)
                    && !matches!(model.shape(field.ty), Type::Reference(..))
                    && (field.reflected.is_some() || is_plain(field.ty))
            })
    }
}

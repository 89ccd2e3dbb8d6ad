//! The attributes of data members and methods.

use std::collections::BTreeSet;

use cxxray_layout::Layouts;
use cxxray_model::{
    Access, Arena, Builtin, Comment, Field, Location, Method, MethodKind, Model, RecordId, RecordKind,
    StaticMember, Type, TypeId,
};
use cxxray_reflect::schema::{Annotations, Kind, Reason, RecordRef, Schema, TypeRef};
use rustc_hash::FxHashMap;

use super::{Attributes, Subject, Types, comment, line};

pub(super) const FIELD: Attributes<(RecordRef, usize)> = &[
    ("name", |types, it| types.member(it).name.as_str().into()),
    ("type", |types, it| types.value(Subject::Type(types.member(it).reflected, Some(types.member(it).ty)))),
    ("declaration", |types, it| {
        types.model().declaration_of(types.member(it).ty, &types.member(it).name).into()
    }),
    ("access", |types, it| types.member(it).access.keyword().into()),
    ("file", |types, it| types.file(types.member(it).location)),
    ("line", |types, it| line(types.member(it).location)),
    ("offset", |types, it| types.member(it).bit_offset.map(|bits| bits / 8).into()),
    ("bit_offset", |types, it| types.member(it).bit_offset.into()),
    ("bit_width", |types, it| types.member(it).bit_width.into()),
    ("is_const", |types, it| types.model().qualifiers(types.member(it).ty).is_const.into()),
    ("is_in_anonymous", |types, it| types.member(it).is_in_anonymous.into()),
    ("is_in_union", |types, it| types.member(it).is_in_union.into()),
    ("comment", |types, it| comment(types.member(it).comment.as_ref())),
    ("description", |types, it| types.member(it).annotations.description.as_str().into()),
    ("units", |types, it| types.member(it).annotations.units.as_deref().into()),
    ("is_saved", |types, it| types.member(it).annotations.io.save.into()),
    ("is_hidden", |types, it| types.member(it).annotations.is_hidden.into()),
    ("is_read_only", |types, it| types.member(it).annotations.is_read_only.into()),
    ("omission", |types, it| types.member(it).omission.map(|reason| reason.to_string()).into()),
];

pub(super) const METHOD: Attributes<(RecordRef, usize)> = &[
    ("name", |types, it| types.method(it).name.as_str().into()),
    ("kind", |types, it| {
        let kind = match types.method(it).kind {
            MethodKind::Constructor => "constructor",
            MethodKind::Destructor => "destructor",
            MethodKind::Instance => "instance",
            MethodKind::Static => "static",
        };
        kind.into()
    }),
    ("signature", |types, it| types.method(it).signature.as_str().into()),
    ("return_type", |types, it| {
        let has_one = matches!(types.method(it).kind, MethodKind::Instance | MethodKind::Static);
        let function = types.model().function_type(types.method(it)).filter(|_| has_one);
        function.map(|function| types.value(types.passed(function.result))).into()
    }),
    ("parameter_types", |types, it| {
        let function = types.model().function_type(types.method(it));
        function.map(|function| types.list(function.parameters.iter().map(|&ty| types.passed(ty)))).into()
    }),
    ("is_const", |types, it| {
        types.model().function_type(types.method(it)).map(|it| it.qualifiers.is_const).into()
    }),
    ("access", |types, it| types.method(it).access.keyword().into()),
    ("file", |types, it| types.file(types.method(it).location)),
    ("line", |types, it| line(types.method(it).location)),
    ("comment", |types, it| comment(types.method(it).comment.as_ref())),
    ("is_virtual", |types, it| types.model().is_virtual(types.id(it.0), types.method(it)).into()),
    ("is_pure", |types, it| types.method(it).is_pure.into()),
    ("is_deleted", |types, it| types.method(it).is_deleted.into()),
    ("is_defined", |types, it| types.method(it).is_defined.into()),
];

impl Types {
    fn member(&self, (record, index): (RecordRef, usize)) -> &DataMember {
        &self.0.members[record][index]
    }

    fn passed(&self, ty: TypeId) -> Subject {
        Subject::Type(self.0.passed.get(&ty).copied(), Some(ty))
    }

    fn method(&self, (record, index): (RecordRef, usize)) -> &Method {
        &self.model().methods(self.id(record))[index]
    }
}

/// Adds the types that the methods of `records` take and return, of those that can be reflected.
pub(super) fn reflect_signatures(
    model: &Model,
    schema: &mut Schema,
    records: &[RecordRef],
) -> FxHashMap<TypeId, TypeRef> {
    let methods = records.iter().flat_map(|&record| model.methods(schema[record].id));
    let functions = methods.filter_map(|method| model.function_type(method));
    let passed: BTreeSet<TypeId> =
        functions.flat_map(|it| it.parameters.iter().chain([&it.result])).copied().collect();
    let reflect = |ty: TypeId| match model.shape(ty) {
        Type::Builtin(Builtin::Void) => Some((ty, schema.intern(Kind::Void))),
        _ => Some((ty, schema.include(model, ty).ok()?)),
    };
    passed.into_iter().filter_map(reflect).collect()
}

/// A named data member, whether or not the export reflects it.
pub(super) struct DataMember {
    name: String,
    pub(super) ty: TypeId,
    pub(super) reflected: Option<TypeRef>,
    access: Access,
    pub(super) location: Option<Location>,
    comment: Option<Comment>,
    annotations: Annotations,
    omission: Option<Reason>,
    bit_offset: Option<u64>,
    bit_width: Option<u64>,
    pub(super) is_static: bool,
    is_in_anonymous: bool,
    is_in_union: bool,
}

impl DataMember {
    pub(super) fn of_all(model: &Model, layouts: &Layouts, schema: &Schema) -> Arena<RecordRef, Vec<Self>> {
        let omissions: FxHashMap<_, _> =
            schema.omissions().iter().map(|it| ((it.record, it.name.as_str()), it.reason)).collect();
        let mut all = Arena::default();
        for (_, info) in schema.records() {
            let mut members = Self::fields(model, layouts, info.id);
            members.extend(model[info.id].definition.iter().flat_map(|it| &it.statics).map(Self::of_static));
            let registered: FxHashMap<_, _> = info.members.iter().map(|it| (it.name.as_str(), it)).collect();
            for member in &mut members {
                let registered = registered.get(member.name.as_str());
                // Only the runtime has adapters, so a generator has no way to save such a member.
                let is_adapted = registered.is_some_and(|it| schema.mentions_adapted(it.ty));
                member.reflected = registered.map(|it| it.ty).filter(|_| !is_adapted);
                member.omission = omissions.get(&(info.id, member.name.as_str())).copied();
                member.omission = member.omission.or(is_adapted.then_some(Reason::LibraryType));
                member.annotations = registered
                    .map_or_else(|| Annotations::of(member.comment.as_ref()), |it| it.annotations.clone());
                member.annotations.io.save &= member.omission != Some(Reason::Excluded);
            }
            all.push(members);
        }
        all
    }

    /// The named fields of a record, with those of its anonymous structs and unions.
    fn fields(model: &Model, layouts: &Layouts, id: RecordId) -> Vec<Self> {
        let mut members = Vec::new();
        for (index, field) in model.fields(id).iter().enumerate() {
            let bit_offset = layouts.record(id).map(|layout| layout.fields[index].bit_offset);
            let is_in_union = model[id].kind == RecordKind::Union;
            if !field.name.is_empty() {
                members.push(Self { bit_offset, is_in_union, ..Self::of_field(field) });
            } else if let Some(anonymous) = model.as_record(field.ty) {
                members.extend(Self::fields(model, layouts, anonymous).into_iter().map(|inner| Self {
                    access: inner.access.max(field.access),
                    bit_offset: bit_offset.zip(inner.bit_offset).map(|(outer, inner)| outer + inner),
                    is_in_anonymous: true,
                    is_in_union: is_in_union || inner.is_in_union,
                    ..inner
                }));
            }
        }
        members
    }

    fn of_field(field: &Field) -> Self {
        let Field { name, ty, access, location, comment, bit_width, .. } = field;
        Self { bit_width: *bit_width, ..Self::new(name, *ty, *access, *location, comment) }
    }

    fn of_static(member: &StaticMember) -> Self {
        let StaticMember { name, ty, access, location, comment, .. } = member;
        Self { is_static: true, ..Self::new(name, *ty, *access, *location, comment) }
    }

    fn new(
        name: &str,
        ty: TypeId,
        access: Access,
        location: Option<Location>,
        comment: &Option<Comment>,
    ) -> Self {
        Self {
            name: name.to_owned(),
            ty,
            reflected: None,
            access,
            location,
            comment: comment.clone(),
            annotations: Annotations::default(),
            omission: None,
            bit_offset: None,
            bit_width: None,
            is_static: false,
            is_in_anonymous: false,
            is_in_union: false,
        }
    }
}

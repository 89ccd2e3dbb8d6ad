//! Registering or omitting each member of a record.

use cxxray_model::{
    Access, Argument, Base, Comment, Decl, Field, Location, Model, RecordId, RecordKind, StaticMember, Type,
    TypeId,
};

use super::builder::Builder;
use super::naming::{cxx_member_name, dictionary_name};
use super::omission::is_stateless;
use super::{
    Alternative, Annotations, BitAnchor, CppName, Kind, Member, Omission, Ownership, PointerFacts, Reason,
    RecordRef, Storage, TypeRef, UnionInfo,
};

/// A named field, which may lie inside anonymous structs and unions.
struct Placed<'a> {
    field: &'a Field,
    path: Vec<usize>,
    access: Access,
    alternative: Option<Alternative>,
}

/// A record's named fields and outermost unions.
#[derive(Default)]
struct Flattened<'a> {
    fields: Vec<Placed<'a>>,
    unions: Vec<UnionInfo>,
}

impl<'a> Flattened<'a> {
    fn of(model: &'a Model, id: RecordId) -> Self {
        let mut flattened = Self::default();
        flattened.add(model, id, None);
        flattened
    }

    /// Adds the fields of `id`, which is the type of the anonymous member `holder` if there is one.
    fn add(&mut self, model: &'a Model, id: RecordId, holder: Option<&Placed<'a>>) {
        let outer_path = holder.map_or(&[][..], |holder| &holder.path);
        let inherited = holder.and_then(|holder| holder.alternative);
        let union = (model[id].kind == RecordKind::Union && inherited.is_none()).then_some(self.unions.len());
        if union.is_some() {
            let comments =
                [holder.and_then(|it| it.field.comment.as_ref()), model[id].header.comment.as_ref()];
            let tag = comments.into_iter().find_map(|comment| Annotations::of(comment).tag);
            self.unions.push(UnionInfo {
                field_path: outer_path.to_vec(),
                is_plain: is_plain(model, id),
                tag,
            });
        }
        for (index, field) in fields(model, id).iter().enumerate() {
            let placed = Placed {
                field,
                path: [outer_path, &[index]].concat(),
                access: holder.map_or(field.access, |holder| holder.access.max(field.access)),
                alternative: union.map(|union| Alternative { union, index }).or(inherited),
            };
            if !field.name.is_empty() {
                self.fields.push(placed);
            } else if let Some(anonymous) = model.as_record(field.ty) {
                self.add(model, anonymous, Some(&placed));
            }
        }
    }
}

/// A named data member as it is declared, whether or not it can be reflected.
pub struct Annotatable<'a> {
    pub name: &'a str,
    pub ty: TypeId,
    pub comment: Option<&'a Comment>,
    /// Whether it is a union, or lies in an anonymous one.
    pub is_in_union: bool,
}

impl<'a> Annotatable<'a> {
    pub fn all(model: &'a Model, id: RecordId) -> Vec<Self> {
        let is_union = |id: RecordId| model[id].kind == RecordKind::Union;
        let fields =
            Flattened::of(model, id).fields.into_iter().map(|Placed { field, alternative, .. }| Self {
                name: &field.name,
                ty: field.ty,
                comment: field.comment.as_ref(),
                is_in_union: (alternative.is_some() && !is_union(id))
                    || model.as_record(field.ty).is_some_and(is_union),
            });
        let statics = statics(model, id).iter().map(|member| Self {
            name: &member.name,
            ty: member.ty,
            comment: member.comment.as_ref(),
            is_in_union: false,
        });
        fields.chain(statics).collect()
    }
}

impl Builder<'_> {
    pub(super) fn add_members(&mut self, record: RecordRef) {
        let (model, id) = (self.model, self.schema[record].id);
        let Flattened { fields, mut unions } = Flattened::of(model, id);
        let annotate = |it: &Placed| {
            self.schema.side_file.annotate(model, id, &it.field.name, it.field.comment.as_ref())
        };
        let annotations: Vec<Annotations> = fields.iter().map(annotate).collect();
        for (placed, annotations) in fields.iter().zip(&annotations) {
            // An anonymous union has no name to annotate, so any of its members may carry the tag.
            if let Some(alternative) = placed.alternative {
                let union = &mut unions[alternative.union];
                union.tag = annotations.tag.clone().or(union.tag.take());
            }
        }
        self.schema.records[record].unions = unions;
        for (placed, annotations) in fields.iter().zip(annotations) {
            let is_saved = annotations.io.round_trips();
            match self.field(record, placed, annotations) {
                Ok(member) => self.schema.records[record].members.push(member),
                Err(reason) => {
                    // A plain union is saved whole, as its bytes.
                    let is_in_bytes = model[id].kind == RecordKind::Union && is_plain(model, id);
                    self.omit_field(id, placed, reason, is_saved && !is_in_bytes);
                }
            }
        }
        for member in statics(model, id) {
            match self.static_member(record, member) {
                Ok(member) => self.schema.records[record].members.push(member),
                Err(reason) => self.omit_static(id, member, reason),
            }
        }
    }

    /// Lists every member of a record that cannot be reflected at all.
    pub(super) fn omit_members(&mut self, id: RecordId, reason: Reason) {
        Flattened::of(self.model, id)
            .fields
            .iter()
            .for_each(|placed| self.omit_field(id, placed, reason, true));
        statics(self.model, id).iter().for_each(|member| self.omit_static(id, member, reason));
    }

    fn omit_field(&mut self, record: RecordId, placed: &Placed, reason: Reason, is_wanted: bool) {
        let Field { name, ty, location, bit_width, .. } = placed.field;
        let has_place =
            bit_width.is_none() && !matches!(self.model.shape(*ty), Type::Array(_, None | Some(0)));
        let omission = self.omission(record, name, *ty, *location, reason);
        self.schema.omissions.push(Omission {
            has_state: omission.has_state && is_wanted,
            field: has_place.then_some((placed.access, *ty)),
            ..omission
        });
    }

    fn omit_static(&mut self, record: RecordId, member: &StaticMember, reason: Reason) {
        let model = self.model;
        let mut omission = self.omission(record, &member.name, member.ty, member.location, reason);
        omission.has_state &= !model.qualifiers(member.ty).is_const
            && self.schema.side_file.annotate(model, record, &member.name, member.comment.as_ref()).io.save;
        self.schema.omissions.push(omission);
    }

    fn omission(
        &self,
        record: RecordId,
        name: &str,
        ty: TypeId,
        location: Option<Location>,
        reason: Reason,
    ) -> Omission {
        let model = self.model;
        let is_empty = model.held_record(ty).is_some_and(|id| model.traits(id).is_empty);
        Omission {
            record,
            record_name: dictionary_name(model, Decl::Record(record)),
            name: name.to_owned(),
            type_name: model.type_name(ty),
            location,
            reason,
            has_state: reason != Reason::Excluded && !is_empty && !is_stateless(model, ty),
            field: None,
        }
    }

    fn field(
        &mut self,
        record: RecordRef,
        placed: &Placed,
        annotations: Annotations,
    ) -> Result<Member, Reason> {
        let (model, field, info) = (self.model, placed.field, &self.schema[record]);
        let pointer = PointerFacts::of(model, info.id, field, &annotations);
        if annotations.io.is_none() || field.attributes.is_unavailable {
            return Err(Reason::Excluded);
        }
        let union = placed.alternative.map(|alternative| info.unions[alternative.union].clone());
        if union
            .as_ref()
            .is_some_and(|union| !union.field_path.is_empty() && !union.is_plain && union.tag.is_none())
        {
            return Err(Reason::UntaggedUnion);
        }
        let storage = match field.bit_width {
            None => Storage::Field,
            Some(width) => match bit_anchor(model, info.id, &placed.path) {
                None if placed.access != Access::Public => return Err(Reason::UnplacedBitField),
                anchor => Storage::BitField { width, anchor },
            },
        };
        let held = info.cpp.member(&cxx_member_name(model, info.id, &field.name), placed.access);
        let ty = self.classify(field.ty, Some(&held))?;
        self.check_extent(ty, &annotations)?;
        if union.is_some_and(|union| union.is_plain) && self.schema.mentions_adapted(ty) {
            return Err(Reason::LibraryType);
        }
        Ok(Member {
            name: field.name.clone(),
            ty,
            declared_type: field.ty,
            access: placed.access,
            storage,
            field_path: placed.path.clone(),
            alternative: placed.alternative,
            is_const: model.qualifiers(field.ty).is_const,
            initializer: field.initializer.clone(),
            pointer,
            annotations,
            location: field.location,
        })
    }

    fn static_member(&mut self, record: RecordRef, member: &StaticMember) -> Result<Member, Reason> {
        let (model, info) = (self.model, &self.schema[record]);
        let annotations =
            self.schema.side_file.annotate(model, info.id, &member.name, member.comment.as_ref());
        if annotations.io.is_none() || member.attributes.is_unavailable {
            return Err(Reason::Excluded);
        }
        if member.is_thread_local {
            return Err(Reason::ThreadLocal);
        }
        let held = info.cpp.member(&member.name, member.access);
        let ty = self.classify(member.ty, Some(&held))?;
        self.check_extent(ty, &Annotations::default())?;
        let is_const = model.qualifiers(member.ty).is_const;
        // Reading an integral constant needs no definition.
        let is_integral = matches!(self.schema[ty], Kind::Bool | Kind::Integer(_) | Kind::Enum(_));
        if !(member.is_defined
            || annotations.is_defined
            || (is_const && is_integral && member.initializer.is_some()))
        {
            return Err(Reason::UndefinedStatic);
        }
        Ok(Member {
            name: member.name.clone(),
            ty,
            declared_type: member.ty,
            access: member.access,
            storage: if is_const { Storage::Constant } else { Storage::Static },
            field_path: Vec::new(),
            alternative: None,
            is_const,
            initializer: member.initializer.clone(),
            pointer: PointerFacts::annotated(&annotations),
            annotations,
            location: member.location,
        })
    }

    /// Some types do not tell what they hold. Only a member can have one, with an annotation that does.
    pub(super) fn check_extent(&self, ty: TypeRef, annotations: &Annotations) -> Result<(), Reason> {
        match self.schema[ty] {
            Kind::Record(record) if annotations.tag.is_none() => {
                let id = self.schema[record].id;
                let needs_tag = self.model[id].kind == RecordKind::Union && !is_plain(self.model, id);
                if needs_tag { Err(Reason::UntaggedUnion) } else { Ok(()) }
            }
            Kind::Pointer(pointer) if pointer.ownership == Ownership::UniqueArray => {
                annotations.length.as_ref().map(|_| ()).ok_or(Reason::UnknownLength)
            }
            _ => self
                .schema
                .parts(ty)
                .into_iter()
                .try_for_each(|it| self.check_extent(it, &Annotations::default())),
        }
    }
}

fn fields(model: &Model, id: RecordId) -> &[Field] {
    model[id].definition.as_ref().map_or(&[], |definition| &definition.fields)
}

fn statics(model: &Model, id: RecordId) -> &[StaticMember] {
    model[id].definition.as_ref().map_or(&[], |definition| &definition.statics)
}

fn bit_anchor(model: &Model, id: RecordId, path: &[usize]) -> Option<BitAnchor> {
    let (&[index], Some(definition)) = (path, &model[id].definition) else { return None };
    if model[id].kind == RecordKind::Union {
        return Some(BitAnchor::Start);
    }
    let attributes = &model[id].header.attributes;
    let mut run = definition.fields[..=index].iter().rev().take_while(|field| field.bit_width.is_some());
    if attributes.is_ms_struct || run.any(|field| has_unusual_place(model, field)) {
        return None;
    }
    match definition.fields[..index].iter().rfind(|field| field.bit_width.is_none()) {
        None if definition.bases.is_empty() => Some(BitAnchor::Start),
        // A probe with the same bases shows where they end, but it would not be packed alike.
        None if attributes.is_packed || attributes.has_pragma_pack => None,
        None => {
            let named = |base: &Base| {
                let record = model.as_record(base.ty)?;
                Some((record, CppName::of(model, Decl::Record(record)).ok()?, base.is_virtual))
            };
            definition.bases.iter().map(named).collect::<Option<_>>().map(BitAnchor::AfterBases)
        }
        Some(field) if field.name.is_empty() || field.attributes.has_no_unique_address => None,
        Some(field) => Some(BitAnchor::After(field.name.clone())),
    }
}

/// Whether generated code cannot learn a field's alignment from its type.
pub fn has_unusual_place(model: &Model, field: &Field) -> bool {
    let is_aligned_alias =
        |ty| matches!(model[ty], Type::Alias(id) if !model[id].header.attributes.alignments.is_empty());
    let is_unnamed_enum = field.name.is_empty()
        && matches!(*model.shape(field.ty), Type::Enum(id) if model[id].fixed_type.is_none());
    is_unnamed_enum || !field.attributes.alignments.is_empty() || model.layers(field.ty).any(is_aligned_alias)
}

/// Whether `test` holds for a record or for any that it holds by value.
fn any_held(model: &Model, id: RecordId, test: impl Fn(RecordId) -> bool) -> bool {
    let mut seen = rustc_hash::FxHashSet::from_iter([id]);
    let mut pending = vec![id];
    while let Some(id) = pending.pop() {
        if test(id) {
            return true;
        }
        let members = fields(model, id).iter().filter_map(|field| model.held_record(field.ty));
        pending
            .extend(model.bases(id).map(|(base, _)| base).chain(members).filter(|&held| seen.insert(held)));
    }
    false
}

fn is_plain(model: &Model, id: RecordId) -> bool {
    let is_copyable =
        model[id].definition.as_ref().is_some_and(|it| it.traits.is_c || it.traits.is_trivially_copyable);
    let has_address = |id| {
        let arguments = model.std_arguments(id, "array").unwrap_or_default();
        arguments.iter().any(|argument| matches!(*argument, Argument::Type(ty) if is_address(model, ty)))
            || fields(model, id).iter().any(|field| is_address(model, field.ty))
    };
    is_copyable && !any_held(model, id, has_address)
}

fn is_address(model: &Model, ty: TypeId) -> bool {
    match *model.shape(ty) {
        Type::Array(inner, _) | Type::Atomic(inner) => is_address(model, inner),
        Type::Builtin(_) | Type::Enum(_) | Type::Record(_) | Type::Vector(..) | Type::Complex(_) => false,
        _ => true,
    }
}

pub(super) fn holds_empty_c_struct(model: &Model, id: RecordId) -> bool {
    any_held(model, id, |id| {
        model[id].definition.as_ref().is_some_and(|it| it.traits.is_c && it.fields.is_empty())
    })
}

//! From a C++ type to its kind.

use cxxray_model::{Argument, Builtin, Decl, Model, RecordId, Scope, Type, TypeId};

use super::builder::Builder;
use super::iterators::iterated;
use super::kinds::named;
use super::naming::is_reserved;
use super::{Associative, Container, CppName, Kind, Ownership, Pointer, Reason, Sequence, TypeRef};

impl Builder<'_> {
    /// `held` is a way to name `ty` through a member, which unnamed types inside it will need.
    pub(super) fn classify(&mut self, ty: TypeId, held: Option<&CppName>) -> Result<TypeRef, Reason> {
        let model = self.model;
        if let Some(adapted) = self.adapted(ty, held)? {
            return Ok(adapted);
        }
        let kind = match *model.shape(ty) {
            Type::Builtin(builtin) => Kind::of_builtin(builtin)?,
            Type::Enum(id) => return self.enumeration(id, held),
            Type::Record(id) if let Some(iterated) = iterated(model, id) => self.iterator(iterated)?,
            Type::Record(id) if model.is_std(model[id].header.scope) => self.standard(id, held)?,
            Type::Record(id) => return self.record(id, held),
            Type::Array(_, None | Some(0)) => return Err(Reason::UnknownLength),
            Type::Array(element, Some(length)) => {
                Kind::Array(self.classify(element, unwrapped(held, "remove_extent_t").as_ref())?, length)
            }
            Type::Pointer(target) => {
                self.pointer(Ownership::Raw, target, unwrapped(held, "remove_pointer_t"))?
            }
            Type::Reference(_, target) => {
                self.pointer(Ownership::Reference, target, unwrapped(held, "remove_reference_t"))?
            }
            Type::Function(_) | Type::MemberPointer { .. } => return Err(Reason::CodePointer),
            Type::SizedPointer(..) | Type::Vector(..) | Type::Complex(_) | Type::Atomic(_) => {
                return Err(Reason::ExtensionType);
            }
            Type::Unresolved(_) | Type::Alias(_) | Type::Qualified(..) => return Err(Reason::UnresolvedType),
        };
        let interned = self.schema.intern(kind);
        self.schema.origins.entry(interned).or_insert(model.unqualified(ty));
        Ok(interned)
    }

    fn pointer(
        &mut self,
        ownership: Ownership,
        target: TypeId,
        held: Option<CppName>,
    ) -> Result<Kind, Reason> {
        let shape = self.model.shape(target);
        let is_const =
            self.model.qualifiers(target).is_const && !matches!(shape, Type::Pointer(_) | Type::Array(..));
        let target = match (shape, ownership) {
            (Type::Builtin(Builtin::Void), Ownership::Raw) => self.schema.intern(Kind::Void),
            (&Type::Array(element, None), Ownership::Unique) => {
                return self.pointer(Ownership::UniqueArray, element, held);
            }
            _ => self.classify(target, held.as_ref())?,
        };
        Ok(Kind::Pointer(Pointer { ownership, target, is_const }))
    }

    /// A template's argument, which its member type `nested` names.
    fn argument(
        &mut self,
        argument: Option<&Argument>,
        held: Option<&CppName>,
        nested: impl FnOnce(&str) -> String,
    ) -> Result<TypeRef, Reason> {
        let Some(&Argument::Type(ty)) = argument else { return Err(Reason::UnresolvedType) };
        match self.model.shape(ty) {
            Type::Reference(..) => Err(Reason::LibraryType),
            _ => self.classify(ty, held.map(|held| held.derive(nested)).as_ref()),
        }
    }

    fn standard(&mut self, id: RecordId, held: Option<&CppName>) -> Result<Kind, Reason> {
        let model = self.model;
        let name = model[id].header.name.as_str();
        let arguments = model.std_arguments(id, name).unwrap_or_default();
        let mut argument = |index: usize, nested: &str| {
            self.argument(arguments.get(index), held, |outer| format!("{outer}::{nested}"))
        };
        let significant = model[id].specialization.as_ref().map_or(0, |it| it.significant);
        let is_usual = |template| template == Sequence::BasicString && !has_own_policies(model, arguments);
        if let Some(template) = named(&Sequence::TEMPLATES, name).filter(|&it| !is_usual(it)) {
            return Ok(Kind::Sequence(
                Container { template, is_custom: significant > 1 },
                argument(0, "value_type")?,
            ));
        }
        if let Some(template) = Associative::parse(name, "set") {
            return Ok(Kind::Set(
                Container { template, is_custom: significant > 1 },
                argument(0, "key_type")?,
            ));
        }
        if let Some(template) = Associative::parse(name, "map") {
            let entry = Kind::Pair([argument(0, "key_type")?, argument(1, "mapped_type")?]);
            return Ok(Kind::Map(
                Container { template, is_custom: significant > 2 },
                self.schema.intern(entry),
            ));
        }
        if let (Some(ownership), &[Argument::Type(target), ..]) =
            (named(&Ownership::TEMPLATES, name), arguments)
        {
            if has_custom_deleter(model, arguments) {
                return Err(Reason::LibraryType);
            }
            return self.pointer(
                ownership,
                target,
                held.map(|it| it.derive(|outer| format!("{outer}::element_type"))),
            );
        }
        Ok(match (name, arguments) {
            ("basic_string", &[Argument::Type(character), ..]) => match *model.shape(character) {
                Type::Builtin(builtin) => self.schema.string_of(builtin).ok_or(Reason::LibraryType)?,
                _ => return Err(Reason::LibraryType),
            },
            ("array", &[_, Argument::Integer { value, .. }]) => Kind::StdArray(
                argument(0, "value_type")?,
                value.try_into().map_err(|_| Reason::UnknownLength)?,
            ),
            ("pair", _) => Kind::Pair([argument(0, "first_type")?, argument(1, "second_type")?]),
            ("optional", _) => Kind::Optional(argument(0, "value_type")?),
            ("atomic", &[Argument::Type(value)]) if model.as_record(value).is_none() => {
                Kind::Atomic(argument(0, "value_type")?)
            }
            ("tuple", _) => Kind::Tuple(self.pack(arguments, held, "tuple_element_t")?),
            ("variant", _) => Kind::Variant(self.pack(arguments, held, "variant_alternative_t")?),
            ("monostate", _) => Kind::Monostate,
            ("function", _) => return Err(Reason::CodePointer),
            _ => return Err(Reason::LibraryType),
        })
    }

    fn pack(&mut self, pack: &[Argument], held: Option<&CppName>, nth: &str) -> Result<Vec<TypeRef>, Reason> {
        let part = |(index, argument)| {
            self.argument(Some(argument), held, |outer| format!("::std::{nth}<{index}, {outer}>"))
        };
        pack.iter().enumerate().map(part).collect()
    }
}

/// The type inside another that the standard trait `unwrap` yields.
fn unwrapped(held: Option<&CppName>, unwrap: &str) -> Option<CppName> {
    held.map(|held| held.derive(|outer| format!("::std::{unwrap}<{outer}>")))
}

/// Whether a string's traits or allocator are not the standard ones.
fn has_own_policies(model: &Model, arguments: &[Argument]) -> bool {
    let policies = arguments.iter().skip(1).filter_map(|it| model.as_record(it.as_type()?));
    policies.zip(["char_traits", "allocator"]).any(|(id, usual)| model.std_arguments(id, usual).is_none())
}

/// Only the program knows how to make what such a deleter can delete.
fn has_custom_deleter(model: &Model, arguments: &[Argument]) -> bool {
    let Some(&Argument::Type(deleter)) = arguments.get(1) else { return false };
    model.as_record(deleter).is_none_or(|id| model.std_arguments(id, "default_delete").is_none())
}

/// Whether a record is the system's own business. `timespec` is not, but `FILE` and `std::mutex` are.
pub(super) fn is_library_record(model: &Model, id: RecordId) -> bool {
    let record = &model[id];
    let fields = || record.definition.iter().flat_map(|definition| &definition.fields);
    let is_in_namespace =
        model.enclosing(record.header.scope).any(|scope| matches!(scope, Scope::Namespace(_)));
    model.is_std(record.header.scope)
        || (!model.is_mine(Decl::Record(id))
            && (is_in_namespace
                || is_reserved(&record.header.name)
                || fields().any(|field| is_reserved(&field.name))))
}

//! The parts of the tables that members and variables share.

use cxxray_model::{Model, TypeId};
use cxxray_reflect::schema::{
    Address, Allocator, Io, Kind, Member, Ownership, Reason, Schema, TypeRef, UnionInfo, Variable,
};

use super::view::{AddressView, Notes, Symbol, UnsavedView, VariableView};

/// Parts of the names of types that give a variable an ABI tag under libstdc++.
const TAGGED_TYPES: [&str; 3] = ["string", "::list<", "filesystem::path"];

impl Notes {
    /// `union` is the one around the member.
    pub(super) fn of(schema: &Schema, member: &Member, union: Option<&UnionInfo>) -> Self {
        let (annotations, facts) = (member.annotations.clone(), member.pointer.clone());
        let allocator = match facts.allocator {
            Allocator::Unowned => None,
            Allocator::Unknown => Some("detail::Allocator::unknown"),
            Allocator::New => Some("detail::Allocator::single_new"),
            Allocator::ArrayNew => Some("detail::Allocator::array_new"),
            Allocator::Malloc => Some("detail::Allocator::c_library"),
        };
        let anonymous = union.filter(|union| !union.field_path.is_empty());
        let array_sign = facts.array_sign.filter(|_| annotations.length.is_none());
        let texts = [
            ("count", array_sign.as_ref().map(|_| facts.count.unwrap_or_else(|| "COUNT".to_owned()))),
            ("array_sign", array_sign),
            ("units", annotations.units),
            ("length", annotations.length),
            ("tag", annotations.tag.filter(|_| union.is_none())),
            ("selector", anonymous.and_then(|union| union.tag.clone())),
            ("former_names", Some(name_list(&annotations.former_names))),
            ("description", Some(annotations.description)),
        ];
        let flag = |is_set: bool| is_set.then(|| "true".to_owned());
        let values = [
            ("allocator", allocator.filter(|_| has_raw_pointer(schema, member.ty)).map(str::to_owned)),
            ("io", (annotations.io != Io::default()).then(|| annotations.io.bits().to_string())),
            ("is_hidden", flag(annotations.is_hidden)),
            ("is_read_only", flag(annotations.is_read_only)),
            ("overlaps", flag(anonymous.is_some_and(|union| union.tag.is_none()))),
            ("alternative", member.alternative.filter(|it| it.index > 0).map(|it| it.index.to_string())),
        ];
        let given =
            |(note, value): (&'static str, Option<String>)| Some((note, value.filter(|it| !it.is_empty())?));
        Self {
            texts: texts.into_iter().filter_map(given).collect(),
            values: values.into_iter().filter_map(given).collect(),
        }
    }
}

/// Former names as the runtime keeps them.
pub(super) fn name_list(names: &[String]) -> String {
    names.iter().flat_map(|name| [name, ";"]).collect()
}

fn has_raw_pointer(schema: &Schema, ty: TypeRef) -> bool {
    matches!(schema[ty], Kind::Pointer(pointer) if pointer.ownership == Ownership::Raw)
        || schema.parts(ty).into_iter().any(|part| has_raw_pointer(schema, part))
}

impl AddressView {
    /// `pointer` is the alias of a pointer to it, if it is a function.
    pub(super) fn of(address: &Address, pointer: Option<&str>, symbols: &mut Vec<Symbol>) -> Self {
        let is_plain = |name: &&String| {
            let is_elf = name.starts_with("_Z") || address.path.rsplit(':').next() == Some(name);
            is_elf && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
        };
        let symbol = address.symbol.as_ref().filter(is_plain).map(|name| {
            symbols.push(Symbol { name: name.clone(), pointer: pointer.map(str::to_owned) });
            symbols.len() - 1
        });
        Self { path: address.path.clone(), symbol, has_abi_tag: None }
    }
}

impl UnsavedView {
    /// It has a type if a program can look at it.
    pub(super) fn of(model: &Model, name: String, reason: Reason, ty: Option<TypeId>) -> Self {
        let held = ty.and_then(|ty| model.held_record(ty));
        Self {
            name,
            cause: reason.to_string(),
            annotation: reason.annotation(),
            has_place: ty.is_some(),
            is_standard: held.is_some_and(|id| model.is_std(model[id].header.scope)),
            identifier: String::new(),
            key: None,
        }
    }
}

impl VariableView {
    pub(super) fn of(model: &Model, schema: &Schema, variable: &Variable, symbols: &mut Vec<Symbol>) -> Self {
        let unsaved = |&reason: &Reason| {
            let ty = Some(variable.declared_type)
                .filter(|_| matches!(reason, Reason::CodePointer | Reason::LibraryType));
            UnsavedView::of(model, variable.address.path.clone(), reason, ty)
        };
        let has_abi_tag = variable.address.symbol.as_ref().is_some_and(|it| it.contains("B5cxx11"));
        let type_name = variable.member.as_ref().map(|it| schema.type_name(it.ty)).unwrap_or_default();
        let may_be_tagged = has_abi_tag || TAGGED_TYPES.iter().any(|name| type_name.contains(name));
        Self {
            address: AddressView {
                has_abi_tag: may_be_tagged.then_some(has_abi_tag),
                ..AddressView::of(&variable.address, None, symbols)
            },
            is_state: variable.is_state,
            notes: variable.member.as_ref().map(|member| Notes::of(schema, member, None)).unwrap_or_default(),
            unsaved: variable.member.as_ref().err().map(unsaved),
        }
    }
}

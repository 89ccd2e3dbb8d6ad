//! The parts of the tables that members and variables share.

use cxxray_model::{Model, TypeId};
use cxxray_reflect::schema::{
    Address, Allocator, Kind, Member, Ownership, Reason, Schema, TypeRef, Variable,
};

use super::view::{AddressView, Details, Symbol, UnsavedView, VariableView};

/// Parts of the names of types that give a variable an ABI tag under libstdc++.
const TAGGED_TYPES: [&str; 3] = ["string", "::list<", "filesystem::path"];

impl Details {
    pub(super) fn of(schema: &Schema, member: &Member) -> Self {
        let (annotations, facts) = (member.annotations.clone(), member.pointer.clone());
        let allocator = match facts.allocator {
            Allocator::Unowned => None,
            Allocator::Unknown => Some("unknown"),
            Allocator::New => Some("single_new"),
            Allocator::ArrayNew => Some("array_new"),
            Allocator::Malloc => Some("c_library"),
        };
        Self {
            access: member.access.keyword(),
            allocator: allocator.filter(|_| has_raw_pointer(schema, member.ty)),
            array_sign: facts.array_sign.filter(|_| annotations.length.is_none()),
            count: facts.count,
            units: annotations.units,
            description: annotations.description,
            length: annotations.length,
            tag: annotations.tag,
            io: annotations.io.bits(),
            is_hidden: annotations.is_hidden,
            is_read_only: annotations.is_read_only,
            alternative: member.alternative.map_or(0, |alternative| alternative.index),
            ..Self::default()
        }
    }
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
            details: variable.member.as_ref().ok().map(|member| Details::of(schema, member)),
            unsaved: variable.member.as_ref().err().map(unsaved),
        }
    }
}

//! Growing a schema until it holds all that its roots reach.

use std::collections::VecDeque;

use cxxray_model::{AliasId, Base, Decl, EnumId, Id, Model, RecordId, Scope, Type, TypeId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::classify::is_library_record;
use super::construction::{Constructibility, is_handle_to_incomplete, is_templated};
use super::members::holds_empty_c_struct;
use super::naming::{dictionary_name, outermost_namespace};
use super::omission::is_stateless;
use super::{
    AliasInfo, Annotations, BaseInfo, CppName, EnumInfo, EnumRef, Kind, Member, Omission, Ownership,
    PointerFacts, Reason, RecordInfo, RecordRef, Schema, Storage, TypeRef,
};

pub(super) struct Builder<'a> {
    pub(super) model: &'a Model,
    pub(super) schema: &'a mut Schema,
    /// Records whose bases and members are still to be added.
    pending: VecDeque<RecordRef>,
    constructibility: Constructibility,
}

impl<'a> Builder<'a> {
    pub(super) fn new(model: &'a Model, schema: &'a mut Schema) -> Self {
        Self { model, schema, pending: VecDeque::new(), constructibility: Constructibility::default() }
    }

    pub(super) fn add_roots(&mut self, roots: &[Decl]) {
        let model = self.model;
        let mut seen = FxHashSet::default();
        let mut refused = Vec::new();
        for &decl in roots.iter().filter(|&&decl| is_root(model, decl) && seen.insert(decl)) {
            let outcome = self.add_type(model.header(decl).ty);
            if let (Decl::Record(id), Err(reason)) = (decl, outcome) {
                refused.push((id, reason));
            }
        }
        self.add_variables(roots);
        // A record with no name of its own may since have been named through a member that holds it.
        for (id, reason) in refused {
            if self.schema.find(Decl::Record(id)).is_none() {
                self.omit_members(id, reason);
            }
        }
        for (id, alias) in model.aliases() {
            let names_reflected_type = match *model.shape(alias.target) {
                Type::Record(record) => self.schema.find(Decl::Record(record)).is_some(),
                Type::Enum(enumeration) => self.schema.find(Decl::Enum(enumeration)).is_some(),
                _ => false,
            };
            let decl = Decl::Alias(id);
            if seen.contains(&decl) || (names_reflected_type && model.is_mine(decl) && is_root(model, decl)) {
                self.add_alias(id);
            }
        }
    }

    /// A pointer to a polymorphic class may lead to any class that is derived from it.
    pub(super) fn add_derived_classes(&mut self) {
        let model = self.model;
        let mut derived: FxHashMap<RecordId, Vec<RecordId>> = FxHashMap::default();
        for (id, _) in model.records().filter(|&(id, _)| model.traits(id).is_polymorphic) {
            model.bases(id).for_each(|(base, _)| derived.entry(base).or_default().push(id));
        }
        // The list of kinds grows as it is read.
        let mut next = 0;
        while next < self.schema.kinds.len() {
            let mut pending = Vec::new();
            if let Kind::Pointer(pointer) = self.schema[TypeRef::new(next)]
                && let Kind::Record(record) = self.schema[pointer.target]
            {
                pending.extend(Some(self.schema[record].id).filter(|&id| model.traits(id).is_polymorphic));
            }
            while let Some(id) = pending.pop() {
                pending.extend(derived.remove(&id).unwrap_or_default().into_iter().rev());
                if model.is_mine(Decl::Record(id)) && is_root(model, Decl::Record(id)) {
                    // One that cannot be reflected is named by the write that meets it.
                    _ = self.add_type(model[id].header.ty);
                }
            }
            next += 1;
        }
    }

    pub(super) fn add_type(&mut self, ty: TypeId) -> Result<TypeRef, Reason> {
        let outcome = self.classify(ty, None);
        self.finish_pending();
        outcome
    }

    pub(super) fn finish_pending(&mut self) {
        while let Some(record) = self.pending.pop_front() {
            self.add_bases(record);
            self.add_members(record);
        }
    }

    fn add_alias(&mut self, id: AliasId) {
        let name = dictionary_name(self.model, Decl::Alias(id));
        if let Ok(cpp) = self.cpp_name(Decl::Alias(id), None)
            && let Ok(ty) = self.add_type(self.model[id].target)
            && !matches!(self.schema[ty], Kind::Pointer(it) if it.ownership == Ownership::Reference)
            && self.schema.type_name(ty) != name
        {
            self.schema.aliases.push(AliasInfo { id, name, cpp, ty });
        }
    }

    /// `held` names the type through a member, for when it has no name of its own.
    fn cpp_name(&self, decl: Decl, held: Option<&CppName>) -> Result<CppName, Reason> {
        match (CppName::of(self.model, decl), held) {
            _ if self.schema.conflicting.contains(&decl) => Err(Reason::ConflictingDefinition),
            (Err(Reason::UnnameableType), Some(held)) => {
                Ok(held.derive(|ty| format!("::std::remove_cv_t<{ty}>")))
            }
            (outcome, _) => outcome,
        }
    }

    pub(super) fn record(&mut self, id: RecordId, held: Option<&CppName>) -> Result<TypeRef, Reason> {
        let (model, decl) = (self.model, Decl::Record(id));
        if let Some(ty) = self.schema.find(decl) {
            return Ok(ty);
        }
        if is_library_record(model, id) {
            return Err(Reason::LibraryType);
        }
        let missing = if is_templated(model, id) { Reason::NotInstantiated } else { Reason::IncompleteType };
        let definition = model[id].definition.as_ref().ok_or(missing)?;
        if definition.traits.is_invalid {
            return Err(Reason::UnresolvedType);
        }
        if is_handle_to_incomplete(model, id) {
            return Err(Reason::IncompleteType);
        }
        if definition.traits.is_lambda {
            return Err(Reason::CodePointer);
        }
        if holds_empty_c_struct(model, id) {
            return Err(Reason::DiffersInCxx);
        }
        let cpp = self.cpp_name(decl, held)?;
        let ty = self.schema.intern(Kind::Record(RecordRef::new(self.schema.records.len())));
        self.pending.push_back(self.schema.records.push(RecordInfo {
            id,
            ty,
            name: dictionary_name(model, decl),
            cpp,
            former_names: self.schema.side_file.former_type_names(model, decl),
            construction: self.constructibility.of(model, id),
            bases: Vec::new(),
            members: Vec::new(),
            unions: Vec::new(),
        }));
        self.schema.by_decl.insert(decl, ty);
        Ok(ty)
    }

    pub(super) fn enumeration(&mut self, id: EnumId, held: Option<&CppName>) -> Result<TypeRef, Reason> {
        let (model, decl) = (self.model, Decl::Enum(id));
        if let Some(ty) = self.schema.find(decl) {
            return Ok(ty);
        }
        let cpp = self.cpp_name(decl, held)?;
        let ty = self.schema.intern(Kind::Enum(EnumRef::new(self.schema.enums.len())));
        let qualifier = qualifier(model, model[id].header.scope);
        let side_file = &self.schema.side_file;
        let (former_names, former_enumerators) =
            (side_file.former_type_names(model, decl), side_file.former_enumerators(model, id));
        self.schema.enums.push(EnumInfo {
            id,
            name: dictionary_name(model, decl),
            cpp,
            former_names,
            former_enumerators,
            qualifier,
        });
        self.schema.by_decl.insert(decl, ty);
        Ok(ty)
    }

    fn add_bases(&mut self, derived: RecordRef) {
        let (model, id) = (self.model, self.schema[derived].id);
        for base in model[id].definition.iter().flat_map(|definition| &definition.bases) {
            let record = model.as_record(base.ty);
            let outcome = match record {
                None => Err(Reason::UnresolvedType),
                Some(record) if is_ambiguous(model, id, record, base.is_virtual) => {
                    Err(Reason::AmbiguousBase)
                }
                Some(record)
                    if (model.is_std(model[record].header.scope) && !has_no_state(model, record))
                        || self.adapted(base.ty, None) != Ok(None) =>
                {
                    if base.is_virtual {
                        Err(Reason::LibraryType)
                    } else {
                        self.add_library_base(derived, base, record)
                    }
                }
                Some(record) => self.record(record, None),
            };
            match outcome {
                Ok(ty) => {
                    if let Kind::Record(record) = self.schema[ty] {
                        let info = BaseInfo { record, access: base.access, is_virtual: base.is_virtual };
                        self.schema.records[derived].bases.push(info);
                    }
                }
                Err(_) if record.is_some_and(|record| has_no_state(model, record)) => {}
                Err(reason) => self.schema.omitted_bases.push(Omission {
                    record: id,
                    record_name: self.schema[derived].name.clone(),
                    name: model.type_name(base.ty),
                    type_name: model.type_name(base.ty),
                    location: model[id].header.location,
                    reason,
                    has_state: !is_stateless(model, base.ty)
                        && record.is_none_or(|it| {
                            self.schema.side_file.annotate(model, id, &model[it].header.name, None).io.save
                        }),
                    field: None,
                }),
            }
        }
    }

    /// A base such as `std::vector<int>` has no members of its own to show, so it counts as one.
    fn add_library_base(&mut self, derived: RecordRef, base: &Base, id: RecordId) -> Result<TypeRef, Reason> {
        let cpp = CppName::of(self.model, Decl::Record(id))?;
        let ty = self.classify(base.ty, None)?;
        self.check_extent(ty, &Annotations::default())?;
        let name = self.schema.type_name(ty);
        self.schema.records[derived].members.push(Member {
            name,
            ty,
            declared_type: base.ty,
            access: base.access,
            storage: Storage::Base(id, cpp),
            field_path: Vec::new(),
            alternative: None,
            is_const: false,
            initializer: None,
            pointer: PointerFacts::default(),
            annotations: Annotations::default(),
            location: None,
        });
        Ok(ty)
    }
}

/// Unnamed records count only through a member that holds them. A template's typedefs are its own business.
fn is_root(model: &Model, decl: Decl) -> bool {
    let header = model.header(decl);
    let is_in = |test: &dyn Fn(Scope) -> bool| model.enclosing(header.scope).any(test);
    !is_in(&|scope| scope == Scope::Function)
        && outermost_namespace(model, header.scope) != "cxxray"
        && match decl {
            Decl::Record(id) => {
                (!header.name.is_empty() || model[id].typedef_name.is_some()) && !is_type_trait(model, id)
            }
            Decl::Enum(_) => true,
            Decl::Alias(_) => {
                !is_in(&|scope| matches!(scope, Scope::Record(id) if model[id].specialization.is_some()))
            }
        }
}

/// Libraries instantiate hundreds of templates that only answer questions about types.
fn is_type_trait(model: &Model, id: RecordId) -> bool {
    let mut statics = model[id].definition.iter().flat_map(|definition| &definition.statics);
    is_templated(model, id)
        && model.traits(id).is_empty
        && statics.all(|member| model.qualifiers(member.ty).is_const)
}

/// Whether `derived` also has its direct base `base` through another, as a second object.
fn is_ambiguous(model: &Model, derived: RecordId, base: RecordId, is_virtual: bool) -> bool {
    let mut pending: Vec<RecordId> = model.bases(derived).map(|(direct, _)| direct).collect();
    let mut seen: FxHashSet<RecordId> = pending.iter().copied().collect();
    while let Some(next) = pending.pop() {
        if model.bases(next).any(|(indirect, how)| indirect == base && !(is_virtual && how.is_virtual)) {
            return true;
        }
        pending.extend(model.bases(next).map(|(indirect, _)| indirect).filter(|&it| seen.insert(it)));
    }
    false
}

/// `enable_shared_from_this` has a member, but `shared_ptr` sets it.
fn has_no_state(model: &Model, id: RecordId) -> bool {
    model[id]
        .definition
        .as_ref()
        .is_some_and(|it| it.traits.is_empty || (it.fields.is_empty() && it.bases.is_empty()))
        || model.std_arguments(id, "enable_shared_from_this").is_some()
}

fn qualifier(model: &Model, scope: Scope) -> String {
    match scope {
        Scope::Global | Scope::Function => String::new(),
        Scope::Record(id) if model[id].header.name.is_empty() && model[id].typedef_name.is_none() => {
            qualifier(model, model[id].header.scope)
        }
        Scope::Record(id) => format!("{}::", dictionary_name(model, Decl::Record(id))),
        Scope::Namespace(id) if model[id].is_inline || model[id].name.is_empty() => {
            qualifier(model, model[id].parent)
        }
        Scope::Namespace(id) => format!("{}{}::", qualifier(model, model[id].parent), model[id].name),
    }
}

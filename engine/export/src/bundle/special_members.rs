//! Which classes generated code may construct and destroy.
//!
//! C++ can ask whether a constructor is declared and public, but not whether its body would compile or link.

use cxxray_model::{Argument, Decl, Definition, Method, MethodKind, Model, RecordId, Scope, Type};
use cxxray_reflect::schema::{Kind, RecordInfo, Schema, TypeRef, is_handle_to_incomplete, is_templated};
use rustc_hash::{FxHashMap, FxHashSet};

/// What of a class's special members will compile, from the most to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Usable {
    Everything,
    /// A template's constructor has never been compiled, but nothing speaks against it.
    Untried,
    NoConstructor,
    Nothing,
}

/// Namespaces whose classes a library keeps to itself.
const INTERNAL: [&str; 5] = ["detail", "details", "impl", "internal", "priv"];
/// Library templates that neither make nor destroy a value of their arguments by themselves.
const NON_OWNING: [&str; 4] = ["shared_ptr", "weak_ptr", "enable_shared_from_this", "reference_wrapper"];
/// Those that make one when they are made.
const EAGER: [&str; 4] = ["array", "pair", "tuple", "variant"];

pub(super) struct SpecialMembers<'a> {
    model: &'a Model,
    known: FxHashMap<RecordId, Usable>,
    /// The types that a member of an ordinary class holds or leads to.
    held: FxHashSet<TypeRef>,
}

impl<'a> SpecialMembers<'a> {
    pub(super) fn new(model: &'a Model, schema: &Schema) -> Self {
        let ordinary = schema.records().filter(|(_, info)| !is_internal(model, info));
        let mut pending: Vec<TypeRef> =
            ordinary.flat_map(|(_, info)| &info.members).map(|it| it.ty).collect();
        let mut held = FxHashSet::default();
        while let Some(ty) = pending.pop() {
            match schema[ty] {
                _ if !held.insert(ty) => {}
                Kind::Pointer(pointer) => pending.push(pointer.target),
                Kind::Record(record) => pending.extend(schema[record].members.iter().map(|member| member.ty)),
                _ => pending.extend(schema.parts(ty)),
            }
        }
        Self { model, known: FxHashMap::default(), held }
    }

    /// Each constructor that is called might not link, so one that no checkpoint can need is left alone.
    pub(super) fn may_construct(&mut self, info: &RecordInfo) -> bool {
        let is_held = self.held.contains(&info.ty);
        // A pointer to any of its bases may lead to it.
        let may_be_pointed_to = self.model.traits(info.id).is_polymorphic && !info.bases.is_empty();
        match self.usable(info.id) {
            Usable::Everything => is_held || may_be_pointed_to || !is_internal(self.model, info),
            Usable::Untried => is_held || !(is_internal(self.model, info) || is_installed(self.model, info)),
            Usable::NoConstructor | Usable::Nothing => false,
        }
    }

    fn usable(&mut self, id: RecordId) -> Usable {
        if let Some(&known) = self.known.get(&id) {
            return known;
        }
        // A class may own more of its own kind.
        self.known.insert(id, Usable::Everything);
        let record = &self.model[id];
        let usable = match &record.definition {
            _ if self.model.is_std(record.header.scope) => self.of_library(id),
            _ if is_handle_to_incomplete(self.model, id) => Usable::Nothing,
            Some(definition) => self.of_definition(id, definition),
            None if record.specialization.is_some() => Usable::Everything,
            None => Usable::Nothing,
        };
        self.known.insert(id, usable);
        usable
    }

    fn of_library(&mut self, id: RecordId) -> Usable {
        let name = self.model[id].header.name.as_str();
        let significant = self.model[id].specialization.as_ref().map_or(0, |it| it.significant);
        // A deleter of the user's own takes care of an incomplete type.
        if NON_OWNING.contains(&name) || (name == "unique_ptr" && significant > 1) {
            return Usable::Everything;
        }
        let worst = self.worst(self.type_arguments(id));
        if worst == Usable::Nothing || EAGER.contains(&name) { worst } else { Usable::Everything }
    }

    fn of_definition(&mut self, id: RecordId, definition: &'a Definition) -> Usable {
        let model = self.model;
        let is_out_of_line = |method: &Method| !method.is_defined && !is_templated(model, id);
        let destructor = definition.methods.iter().find(|method| method.kind == MethodKind::Destructor);
        let constructor = default_constructor(definition);

        let parts = self.worst(parts(model, id));
        if parts == Usable::Nothing && !destructor.is_some_and(is_out_of_line) {
            return Usable::Nothing;
        }
        if constructor.is_some_and(is_out_of_line) || definition.default_constructor.is_some() {
            return Usable::Everything;
        }
        let own = match constructor {
            Some(constructor) if !constructor.is_defined => {
                if self.has_defaults_for_all(id, definition) {
                    Usable::Untried
                } else {
                    Usable::NoConstructor
                }
            }
            _ => Usable::Everything,
        };
        own.max(parts.min(Usable::NoConstructor))
    }

    /// Whether a template's constructor could leave each of its parts and arguments to its default.
    fn has_defaults_for_all(&self, id: RecordId, definition: &Definition) -> bool {
        let model = self.model;
        let has_reference =
            definition.fields.iter().any(|field| matches!(model.shape(field.ty), Type::Reference(..)));
        let members = definition.fields.iter().filter_map(|field| model.held_record(field.ty));
        !has_reference && members.chain(self.type_arguments(id)).all(|part| has_default(model, part, 0))
    }

    fn type_arguments(&self, id: RecordId) -> Vec<RecordId> {
        let arguments = self.model[id].specialization.iter().flat_map(|it| &it.arguments[..it.significant]);
        arguments
            .filter_map(|argument| match *argument {
                Argument::Type(ty) => self.model.held_record(ty),
                _ => None,
            })
            .collect()
    }

    fn worst(&mut self, records: Vec<RecordId>) -> Usable {
        records.into_iter().map(|record| self.usable(record)).max().unwrap_or(Usable::Everything)
    }
}

/// Whether a record is private, or a library's own business.
fn is_internal(model: &Model, info: &RecordInfo) -> bool {
    let is_internal = |scope| match scope {
        Scope::Namespace(id) => model[id].name.split('_').any(|word| INTERNAL.contains(&word)),
        _ => false,
    };
    !info.cpp.is_accessible
        || (is_installed(model, info) && model.enclosing(Scope::Record(info.id)).any(is_internal))
}

fn is_installed(model: &Model, info: &RecordInfo) -> bool {
    model[info.id].header.location.is_some_and(|it| cxxray_model::paths::is_installed(&model[it.file].path))
}

fn default_constructor(definition: &Definition) -> Option<&Method> {
    let is_default =
        |method: &&Method| method.kind == MethodKind::Constructor && method.required_parameters == 0;
    definition.methods.iter().find(is_default)
}

/// The bases, and the records that members hold by value.
fn parts(model: &Model, id: RecordId) -> Vec<RecordId> {
    let fields = model[id].definition.iter().flat_map(|definition| &definition.fields);
    model
        .bases(id)
        .map(|(base, _)| base)
        .chain(fields.filter_map(|field| model.held_record(field.ty)))
        .collect()
}

/// Whether a record appears to have a default constructor.
fn has_default(model: &Model, id: RecordId, depth: usize) -> bool {
    const MAX_DEPTH: usize = 8;
    let Some(definition) = &model[id].definition else { return model[id].specialization.is_some() };
    match default_constructor(definition) {
        _ if !model.is_mine(Decl::Record(id)) => model[id].header.name != "reference_wrapper",
        Some(constructor) => !constructor.is_deleted,
        None if definition.traits.has_user_constructor || depth == MAX_DEPTH => false,
        None => {
            !definition.fields.iter().any(|field| matches!(model.shape(field.ty), Type::Reference(..)))
                && parts(model, id).into_iter().all(|part| has_default(model, part, depth + 1))
        }
    }
}

//! Which constructors and destructors generated code may call.
//!
//! C++ can ask whether one is declared and public, but not whether its body would compile.

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::model::{Argument, Decl, Definition, Method, MethodKind, Model, RecordId, Scope, Type};

/// The runtime's `registration::Use`, from the most that is allowed to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Usable {
    Everything,
    /// A template's constructor has never been compiled, but nothing speaks against it.
    Untried,
    NoConstructor,
    Nothing,
}

/// Library templates that neither make nor destroy a value of their arguments by themselves.
const NON_OWNING: [&str; 4] = ["shared_ptr", "weak_ptr", "enable_shared_from_this", "reference_wrapper"];
/// Those that make one when they are made.
const EAGER: [&str; 4] = ["array", "pair", "tuple", "variant"];

pub(super) struct SpecialMembers<'a> {
    model: &'a Model,
    known: FxHashMap<RecordId, Usable>,
}

impl<'a> SpecialMembers<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        Self { model, known: FxHashMap::default() }
    }

    pub(super) fn usable(&mut self, id: RecordId) -> Usable {
        if let Some(&known) = self.known.get(&id) {
            return known;
        }
        // A class may own more of its own kind.
        self.known.insert(id, Usable::Everything);
        let record = &self.model[id];
        let usable = match &record.definition {
            _ if self.model.is_std(record.header.scope) => self.of_library(id),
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
        let is_templated = model
            .enclosing(Scope::Record(id))
            .any(|scope| matches!(scope, Scope::Record(id) if model[id].specialization.is_some()));
        let is_out_of_line = |method: &Method| !method.is_defined && !is_templated;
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

//! The model as files hold it, in types of its own, so that the model can change without locking users out.
//!
//! It stands beside the model because only here does the compiler insist on every field and variant of a type
//! that is `non_exhaustive`. A field that a file lacks takes its default. Any other change needs a migration:
//! see `docs/architecture.md`.

#![expect(missing_docs, reason = "each twin means what the model's type does")]

mod check;
mod mirror;
mod twins;

use std::collections::BTreeMap;

use mirror::Mirror;
use serde::{Deserialize, Serialize};
pub use twins::*;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Model {
    namespaces: Vec<Namespace>,
    records: Vec<Record>,
    enums: Vec<Enum>,
    aliases: Vec<Alias>,
    templates: Vec<Template>,
    files: Vec<SourceFile>,
    types: Vec<Type>,
    origin: Origin,
    compiler_layouts: BTreeMap<u32, CompilerLayout>,
    globals: Vec<Global>,
}

impl Model {
    pub fn store(model: &crate::Model) -> Self {
        Self {
            namespaces: Mirror::store(&model.namespaces),
            records: Mirror::store(&model.records),
            enums: Mirror::store(&model.enums),
            aliases: Mirror::store(&model.aliases),
            templates: Mirror::store(&model.templates),
            files: Mirror::store(&model.files),
            types: model.types.ids().map(|id| Type::store(&model[id])).collect(),
            origin: Mirror::store(&model.origin),
            compiler_layouts: Mirror::store(&model.compiler_layouts),
            globals: Mirror::store(&model.globals),
        }
    }

    /// The model, unless it is not sound.
    pub fn load(self) -> Option<crate::Model> {
        let mut model = crate::Model {
            namespaces: self.namespaces.load(),
            records: self.records.load(),
            enums: self.enums.load(),
            aliases: self.aliases.load(),
            templates: self.templates.load(),
            files: self.files.load(),
            types: crate::TypeTable::default(),
            origin: self.origin.load(),
            compiler_layouts: self.compiler_layouts.load(),
            globals: self.globals.load(),
        };
        check::complete(&mut model, self.types.load())?;
        Some(model)
    }
}

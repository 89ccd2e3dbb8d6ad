//! From declarations to the model: type strings and C++ name lookup.
//!
//! A dump gives the types of fields and bases as text alone, so each name in them is looked up from
//! where it was written. A name that has several possible meanings, or none, stays unresolved.

mod builtin_records;
mod compiler_layouts;
mod constants;
mod constructors;
mod details;
mod entities;
mod globals;
mod headers;
mod lookup;
mod members;
mod names;
mod origin;
mod outlines;
mod patterns;
mod questions;
mod specializations;
mod syntax;
mod type_nodes;
mod type_strings;

use cxxray_layout::{Inference, Target};
use cxxray_model::{
    AliasId, Arena, Constant, Decl, EnumId, Model, NodeId, RecordId, TemplateId, Type, TypeId, Unresolved,
    UnresolvedCause,
};
pub(crate) use headers::settle;
use lookup::{Entity, Region, Symbols};
use patterns::Patterns;
use rustc_hash::FxHashMap;

use crate::compile::{AskClang, Compile};
use crate::dump::{NodeIndex, Text, Unit};

/// Gives the contents of the file at a path, if there is one.
///
/// It is asked only when a dump omits something, and also for paths where an included header may or may not be.
pub type ReadHeader<'a> = &'a mut dyn FnMut(&str) -> Option<Vec<u8>>;

pub(crate) fn resolve(
    mut unit: Unit,
    compile: &Compile,
    read_header: Option<ReadHeader>,
    ask: Option<AskClang>,
) -> Model {
    let mut model = Model { files: std::mem::take(&mut unit.files), ..Model::default() };
    cxxray_model::paths::mark_system_files(&mut model.files, &compile.system_folders);
    model.origin = origin::describe(&unit, &model, compile);

    let mut resolver = Resolver::new(&unit, model);
    resolver.declare_entities();
    resolver.resolve_type_nodes();
    resolver.evaluate_constants();
    resolver.resolve_specializations();
    resolver.define_records();
    resolver.declare_globals();
    resolver.outline_templates();
    if let Some(read) = read_header {
        resolver.read_headers(read);
    }
    resolver.match_compiler_layouts(&unit.layout_text);
    resolver.drop_default_arguments();
    resolver.model.name_declarations();
    resolver.model.untangle();
    if let Some(ask) = ask {
        resolver.ask_clang(ask);
    }
    resolver.model
}

struct Resolver<'a> {
    unit: &'a Unit,
    model: Model,
    /// The target that the dump was made for, which fixes the range of integer types.
    target: Target,
    /// What each declaration declares.
    entities: FxHashMap<NodeId, Entity>,
    /// The region that each namespace, record and function opens.
    regions: FxHashMap<NodeId, Region>,
    symbols: Symbols,
    patterns: Patterns,
    records: Arena<RecordId, RecordSource>,
    enums: Arena<EnumId, Source>,
    aliases: Arena<AliasId, Source>,
    templates: Arena<TemplateId, TemplateSource>,
    /// The type of each type node.
    node_types: FxHashMap<NodeId, TypeId>,
    /// The values of enumerators and of `const` variables.
    constants: FxHashMap<NodeId, Constant>,
    /// The specializations of a template whose first argument is a given type.
    by_first_argument: FxHashMap<(TemplateId, TypeId), Vec<RecordId>>,
    /// How clang spells the arguments of a specialization. Each use of a template may ask it of all.
    argument_texts: FxHashMap<RecordId, Option<Vec<&'a str>>>,
    /// Whether a desugared name is always fully qualified, as it is before clang 22.
    desugars_fully: bool,
    budget: type_strings::Budget,
}

/// Where an entity is defined, or else first declared.
#[derive(Clone, Copy)]
struct Source {
    node: NodeIndex,
    region: Region,
}

struct RecordSource {
    source: Source,
    /// Its direct bases, once they are resolved.
    bases: Option<Vec<TypeId>>,
    /// How clang spells a specialization, where the dump shows it.
    spelling: Text,
    /// How many arguments clang prints for a specialization, once a desugared type has shown it.
    printed_arguments: Option<usize>,
}

struct TemplateSource {
    region: Region,
    declarations: Vec<NodeIndex>,
    specializations: Vec<RecordId>,
}

impl<'a> Resolver<'a> {
    fn new(unit: &'a Unit, model: Model) -> Self {
        Self {
            unit,
            target: Inference::of(&model).closest.as_stated(&model.origin),
            model,
            entities: FxHashMap::default(),
            regions: FxHashMap::default(),
            symbols: Symbols::default(),
            patterns: Patterns::index(unit),
            records: Arena::default(),
            enums: Arena::default(),
            aliases: Arena::default(),
            templates: Arena::default(),
            node_types: FxHashMap::default(),
            constants: FxHashMap::default(),
            by_first_argument: FxHashMap::default(),
            argument_texts: FxHashMap::default(),
            desugars_fully: unit.nodes().any(|(_, node)| node.kind == crate::dump::Kind::ElaboratedType),
            budget: type_strings::Budget::default(),
        }
    }

    fn intern(&mut self, ty: Type) -> TypeId {
        self.model.types.intern(ty)
    }

    fn unresolved(&mut self, spelling: &str, cause: UnresolvedCause) -> TypeId {
        self.intern(Type::Unresolved(Unresolved { spelling: spelling.to_owned(), cause }))
    }

    fn source(&self, decl: Decl) -> Source {
        match decl {
            Decl::Record(id) => self.records[id].source,
            Decl::Enum(id) => self.enums[id],
            Decl::Alias(id) => self.aliases[id],
        }
    }
}

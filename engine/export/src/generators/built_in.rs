//! The generators that come with cxxray.

use super::{Generator, is_same_name};

/// A generator that comes with cxxray.
#[derive(Debug)]
pub struct BuiltIn {
    /// What `--generator` and comment tags call it.
    pub name: &'static str,
    /// What it writes, in a line.
    pub summary: &'static str,
    /// Its template.
    pub source: &'static str,
}

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../../templates/generators/", $name, ".jinja"))
    };
}

/// What a new generator starts as.
pub const EXAMPLE: &str = template!("example");

/// All of them. The first is the export itself, which always runs.
pub const BUILT_INS: [BuiltIn; 6] = [
    BuiltIn {
        name: "registration",
        summary: "The tables for reflection and checkpoints. Every export has them.",
        source: include_str!("../../templates/tables.jinja"),
    },
    BuiltIn {
        name: "serializable",
        summary: "Adds write_graph() and to_graph() to classes and their subclasses.",
        source: template!("serializable"),
    },
    BuiltIn { name: "rttr", summary: "Registers classes and enums with RTTR.", source: template!("rttr") },
    BuiltIn {
        name: "nlohmann-json",
        summary: "Converts classes and enums to and from nlohmann::json.",
        source: template!("nlohmann-json"),
    },
    BuiltIn {
        name: "enum-names",
        summary: "Converts enumerators to and from their names, at compile time too.",
        source: template!("enum-names"),
    },
    BuiltIn {
        name: "static-asserts",
        summary: "Stops the build when a size, an alignment or an offset changes.",
        source: template!("static-asserts"),
    },
];

/// What any generator may `{% include %}`.
pub(super) const PARTIALS: [(&str, &str); 2] =
    [("headers", template!("headers")), ("json-values", template!("json-values"))];

impl BuiltIn {
    /// The one of this name.
    pub fn find(name: &str) -> Option<&'static Self> {
        BUILT_INS.iter().find(|built_in| is_same_name(built_in.name, name))
    }

    /// Whether it runs in every export.
    pub fn is_always_on(&self) -> bool {
        self.name == BUILT_INS[0].name
    }

    /// It, with no class picked.
    pub fn generator(&self) -> Generator {
        Generator { name: self.name.to_owned(), source: self.source.to_owned(), picked: Vec::new() }
    }
}

pub(super) fn is_registration(generator: &Generator) -> bool {
    generator.source == BUILT_INS[0].source
}

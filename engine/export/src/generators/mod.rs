//! Generators: templates that write files and add to the user's classes.
//! `docs/reference/generators.md` is their manual.
//!
//! A generator sees a view of the export's types. It touches no file: what it asks for is collected,
//! checked, and added to the [`Bundle`].

mod budget;
mod built_in;
mod choice;
mod effects;
mod file_names;
mod instrument;
mod render;
mod rewrite;
mod saved;
mod view;

use std::fmt;

pub use built_in::{BUILT_INS, BuiltIn, EXAMPLE};
pub use choice::{Choice, Standing};
use cxxray_import::ReadHeader;
use file_names::FileNames;
pub use file_names::is_bundle_path;
pub use rewrite::{COPY_MARK, copy_list_path};
pub use saved::{Entry, Saved};
pub use view::Types;

use crate::bundle::{Bundle, File};

/// A template, and the classes that were picked for it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Generator {
    /// Its file's name or path, or the name that it was given. `fields.md.jinja` writes `fields.md`.
    pub name: String,
    /// The template.
    pub source: String,
    /// The qualified names of the classes that it applies to, besides those that a comment tags.
    pub picked: Vec<String>,
}

impl Generator {
    /// The name by which a comment tags classes for it: that of its file, without any ending.
    pub fn tag(&self) -> &str {
        self.file_name().split('.').next().unwrap_or_default()
    }

    fn file_name(&self) -> &str {
        self.name.rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// Where the text outside all blocks goes.
    fn default_path(&self) -> String {
        let name = self.file_name();
        let name = [".jinja", ".jinja2", ".j2"].iter().find_map(|it| name.strip_suffix(it)).unwrap_or(name);
        if name.contains('.') { name.to_owned() } else { format!("{name}.hpp") }
    }
}

/// Whether two names mean one generator. Case, `-` and `_` make no difference.
pub(crate) fn is_same_name(left: &str, right: &str) -> bool {
    let letters = |name: &str| name.replace(['-', '_'], "").to_lowercase();
    letters(left) == letters(right)
}

/// An error or a warning.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Diagnostic {
    /// Whether it stops the export.
    pub is_error: bool,
    /// The name of the generator that it comes from.
    pub generator: String,
    /// What it is about.
    pub place: Place,
    /// What is wrong.
    pub message: String,
}

/// What a [`Diagnostic`] is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// The generator as a whole.
    Generator,
    /// A line of its template.
    Template(usize),
    /// A line of the user's code, as `path:line`.
    Source(String),
}

/// In the form that compilers use, so that editors can follow it.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { generator, message, .. } = self;
        let severity = if self.is_error { "error" } else { "warning" };
        match &self.place {
            Place::Generator => write!(f, "{generator}: {severity}: {message}"),
            Place::Template(line) => write!(f, "{generator}:{line}: {severity}: {message}"),
            Place::Source(place) => write!(f, "{place}: {severity}: {message} [{generator}]"),
        }
    }
}

/// What generators made.
#[derive(Debug, Default)]
pub struct Generated {
    /// The new files, then the copies of the user's headers.
    pub files: Vec<File>,
    /// Their errors and warnings. With an error, the files are incomplete.
    pub diagnostics: Vec<Diagnostic>,
    /// Each `#include` line of the bundle that must name a copy, and that line as it has to be.
    redirects: Vec<(String, String)>,
}

impl Generated {
    /// Runs generators for a bundle of `types`. Headers are read only if a generator adds to them.
    pub fn new(generators: &[Generator], types: &Types, bundle: &Bundle, read: ReadHeader) -> Self {
        let mut generated = Self::default();
        let mut names = FileNames::of(bundle);
        let mut insertions = Vec::new();
        for generator in generators.iter().filter(|generator| !built_in::is_registration(generator)) {
            let effects = render::run(generator, types, bundle, &mut names);
            generated.files.extend(effects.files);
            generated.diagnostics.extend(effects.diagnostics);
            insertions.extend(effects.insertions);
        }
        if !insertions.is_empty() {
            rewrite::apply(&insertions, types.model(), bundle, read, &mut names, &mut generated);
        }
        let mut seen = rustc_hash::FxHashSet::default();
        generated.diagnostics.retain(|diagnostic| seen.insert(diagnostic.clone()));
        generated
    }

    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.is_error)
    }

    /// Puts the files into the bundle that they were made for, after its main header.
    pub fn add_to(&self, bundle: &mut Bundle) {
        bundle.files.splice(1..1, self.files.iter().cloned());
        for file in bundle.files.iter_mut().take(1 + self.files.len()) {
            for (line, replacement) in &self.redirects {
                file.text = file.text.replace(line, replacement);
            }
        }
    }
}

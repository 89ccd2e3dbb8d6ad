//! The export: registration code for a [`Schema`], with the C++ runtime that it needs.
//!
//! Generated code holds only tables and thunks. The user's compiler supplies every offset and type.

mod details;
mod headers;
mod ownership;
mod runtime;
mod self_test;
mod special_members;
mod tables;
pub(crate) mod text;
mod verdict;
mod view;

use std::io::{Cursor, Write};
use std::sync::Arc;

use cxxray_layout::Layouts;
use cxxray_model::{Language, Model};
use cxxray_reflect::schema::{FormerNameError, Omission, Schema, SiblingError};
use headers::Headers;
use minijinja::{Environment, UndefinedBehavior, Value, context};
pub use ownership::EarlierExports;
pub use verdict::Verdict;
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{DateTime, ZipWriter};

const TEMPLATES: [(&str, &str); 7] = [
    ("record", include_str!("../../templates/record.jinja")),
    ("self_test.cpp", include_str!("../../templates/self_test.cpp.jinja")),
    ("tables", include_str!("../../templates/tables.jinja")),
    ("io.hpp", include_str!("../../templates/io.hpp.jinja")),
    ("macros.inc", include_str!("../../templates/macros.inc.jinja")),
    ("CMakeLists.txt", include_str!("../../templates/CMakeLists.txt.jinja")),
    ("example.cpp", include_str!("../../templates/example.cpp.jinja")),
];

/// What the user may say about an export, besides its scope.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The dump's file name, which names the export if the dump does not name its main file.
    pub dump_name: String,
    /// The stem of the `io_` header, in place of the inferred one.
    pub name: Option<String>,
    /// The headers to include, in place of the inferred ones. Each is a path, bare or in `""` or `<>`.
    pub includes: Vec<String>,
}

/// Why there is no export.
#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    /// The name cannot be part of a file name and a CMake target.
    #[error("the name `{0}` will not do for an export. Use letters, digits, `_`, `-` and `.` only.")]
    BadName(String),
    /// No `#include` can spell this path.
    #[error("no #include can spell {0:?}. Name the header to include by another path.")]
    BadInclude(String),
    /// A length or a tag names no member.
    #[error("{0}")]
    Annotation(#[from] SiblingError),
    /// A former name could mean two things.
    #[error("{0}")]
    FormerName(#[from] FormerNameError),
    /// A template failed.
    #[error("a template failed: {0:#}")]
    Template(#[from] minijinja::Error),
    /// The archive could not be put together.
    #[error("the zip could not be written: {0}")]
    Zip(#[from] ZipError),
}

/// One file of an export.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Its path in the bundle, with forward slashes.
    pub path: String,
    /// Its contents.
    pub text: String,
}

/// All that a program needs to reflect the types of a schema.
#[derive(Clone, Debug)]
pub struct Bundle {
    /// The stem of the `io_` header.
    pub name: String,
    /// The user's headers that it includes, each in `""` or `<>`.
    pub includes: Vec<String>,
    /// The `io_` header, the other generated files, and then the runtime.
    pub files: Vec<File>,
    /// What the user should know about it, besides the omissions.
    pub notes: Vec<String>,
    /// Which of its classes can be checkpointed.
    pub verdict: Verdict,
}

impl Bundle {
    /// Generates the files.
    pub fn new(model: &Model, schema: &Schema, options: &Options) -> Result<Self, ExportError> {
        schema.check_siblings(model)?;
        schema.check_former_names(model)?;
        let headers = Headers::infer(model, schema, options)?;
        let name = headers.name.clone();
        let environment = environment()?;
        let render = |template: &str, view: &Value| environment.get_template(template)?.render(view);

        let view = view::View::of(model, schema, &name);
        let tables = render("tables", &Value::from_serialize(&view))?;
        let is_c = model.origin().language == Language::C;
        let omissions = schema.omissions().iter().chain(schema.omitted_bases());
        let view = context! {
            version => env!("CARGO_PKG_VERSION"),
            id => view.id,
            words => text::words_in(&tables, |word| view.is_generated(word)),
            tables => tables.trim_end(),
            registered => schema.registered(),
            omitted_members => schema.omissions().len(),
            omissions => omissions.map(|omission| describe_omission(model, omission)).collect::<Vec<_>>(),
            is_c,
            c_macros => if is_c { text::c_macros(model) } else { Vec::new() },
            ..Value::from_serialize(&headers)
        };

        let generated = [
            (format!("io_{name}.hpp"), "io.hpp"),
            ("example.cpp".to_owned(), "example.cpp"),
            ("CMakeLists.txt".to_owned(), "CMakeLists.txt"),
            (format!("io_{name}.macros.inc"), "macros.inc"),
        ];
        let mut files = Vec::new();
        for (path, template) in generated {
            files.push(File { path, text: render(template, &view)? });
        }
        let verdict = Verdict::of(model, schema);
        files.push(File { path: format!("io_{name}.proposed.txt"), text: verdict.proposal(model) });
        files.extend(runtime::files().map(|(path, text)| File { path: path.into(), text: text.into() }));
        let includes = headers.includes.into_iter().map(|include| include.spelling).collect();
        Ok(Self { name, includes, files, notes: notes(model, schema), verdict })
    }

    /// Adds `self_test.cpp`, with which users confirm that their compiler agrees with the engine.
    pub fn with_self_test(
        mut self,
        model: &Arc<Model>,
        layouts: &Arc<Layouts>,
        schema: &Schema,
    ) -> Result<Self, ExportError> {
        let expectations = self_test::Expectations::of(model, layouts, schema);
        let view = context! { name => self.name, ..Value::from_serialize(&expectations) };
        let path = "self_test.cpp";
        let text = environment()?.get_template(path)?.render(view)?;
        self.files.insert(2, File { path: path.to_owned(), text });
        Ok(self)
    }

    /// The files as a zip archive, with no folder around them. Equal bundles give equal bytes.
    pub fn zip(&self) -> Result<Vec<u8>, ExportError> {
        self.zip_dated((1980, [1, 1, 0, 0, 0]))
    }

    /// The same with a local date on each file, by which build tools tell that it is new: the year, and then the
    /// month, day, hour, minute and second.
    pub fn zip_dated(
        &self,
        (year, [month, day, hour, minute, second]): (u16, [u8; 5]),
    ) -> Result<Vec<u8>, ExportError> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        let date = DateTime::from_date_and_time(year, month, day, hour, minute, second).unwrap_or_default();
        let options = SimpleFileOptions::default().last_modified_time(date);
        for file in self.files.iter().chain([&self.receipt()]) {
            archive.start_file(&file.path, options)?;
            archive.write_all(file.text.as_bytes()).map_err(ZipError::Io)?;
        }
        Ok(archive.finish()?.into_inner())
    }
}

fn notes(model: &Model, schema: &Schema) -> Vec<String> {
    let is_empty = schema.records().count() + schema.enums().count() == 0;
    let notes = [
        (is_empty, "No class or enum is in scope. Check that the dump includes your headers."),
        (
            !is_empty && !model.origin().has_comments,
            "The dump has no comments, so no units or io rules were read. If the headers have some, dump \
             again with -fparse-all-comments.",
        ),
    ];
    notes.into_iter().filter(|note| note.0).map(|note| note.1.to_owned()).collect()
}

/// One line that says where an omitted member or base is, what it is and why it is left out.
pub fn describe_omission(model: &Model, omission: &Omission) -> String {
    let Omission { record_name, name, type_name, reason, .. } = omission;
    let place = omission.location.map(|location| format!("{}: ", model.place(location))).unwrap_or_default();
    let what = if name == type_name {
        format!("the base {name} of {record_name}")
    } else {
        format!("{record_name}::{name} ({type_name})")
    };
    format!("{place}{what}: {reason} [{}]", reason.code())
}

fn environment() -> Result<Environment<'static>, minijinja::Error> {
    let mut environment = Environment::new();
    environment.set_trim_blocks(true);
    environment.set_keep_trailing_newline(true);
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    environment.add_filter("quoted", text::quoted);
    environment.add_filter("comment", text::comment);
    environment.add_filter("cmake", text::cmake);
    for (name, source) in TEMPLATES {
        environment.add_template(name, source)?;
    }
    Ok(environment)
}

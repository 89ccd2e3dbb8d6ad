//! Copies of the user's headers with generators' text put in. The originals are only read.
//!
//! A header that includes a changed one must get the copy, and so has to be a copy itself. So all of the
//! user's headers are copied, and their `#include` lines are made to name each other.

mod copy;
mod mirror;
mod places;

use std::sync::Arc;

use copy::Edit;
use cxxray_import::ReadHeader;
use cxxray_model::{Decl, Location, Model, Scope};
use cxxray_reflect::schema::is_source_file;
use mirror::Mirror;
use rustc_hash::FxHashSet;

use super::file_names::FileNames;
use super::{Diagnostic, Generated, Place};
use crate::bundle::{Bundle, File};

/// What the first line of each copy starts with.
pub const COPY_MARK: &str = "// A copy made by cxxray of ";

/// The file of an export that lists its copies, so that the next export can remove those that it outdates.
pub fn copy_list_path(export_name: &str) -> String {
    format!("io_{export_name}.copies.txt")
}

/// Where text goes, seen from a declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Position {
    Top,
    Before,
    Members,
    After,
}

impl Position {
    pub(super) fn suits(self, decl: Decl) -> bool {
        self != Self::Members || matches!(decl, Decl::Record(_))
    }
}

pub(super) struct Insertion {
    pub(super) generator: Arc<str>,
    pub(super) decl: Decl,
    pub(super) position: Position,
    pub(super) text: String,
    /// Whether it is only a warning if the declaration cannot be found in its header.
    pub(super) is_optional: bool,
}

pub(super) fn apply(
    insertions: &[Insertion],
    model: &Model,
    bundle: &Bundle,
    read: ReadHeader,
    names: &mut FileNames,
    generated: &mut Generated,
) {
    let mut report = |insertion: &Insertion, is_error, place, message| {
        let generator = insertion.generator.to_string();
        generated.diagnostics.push(Diagnostic { is_error, generator, place, message });
    };
    let mut mirror = Mirror::new(model, read);
    let (mut seen, mut missing) = (FxHashSet::default(), FxHashSet::default());
    for insertion in insertions {
        let decl = anchor(model, insertion);
        let Some(location) = model.header(decl).location else { continue };
        let place = || Place::Source(model.place(location));
        let path = &model[location.file].path;
        let Some(header) = mirror.open(path) else {
            if missing.insert(location.file) {
                let message = format!(
                    "adding to this header takes its text, and {path} cannot be read. On the page, drop it or its \
                     folder. On the command line, run where clang ran."
                );
                report(insertion, true, place(), message);
            }
            continue;
        };
        match edit(model, insertion, decl, location, &header.code) {
            // The specializations of a template share one definition.
            Ok(edit) if seen.insert((location.file, edit.range.start, &insertion.text)) => {
                header.edits.push(edit)
            }
            Ok(_) => {}
            Err(cause) => {
                let message = format!("cannot add to {}: {cause}", model.header(decl).qualified_name);
                report(insertion, !insertion.is_optional, place(), message);
            }
        }
    }
    if seen.is_empty() {
        return;
    }

    for path in mirror.open_the_rest() {
        let message = format!(
            "{path} cannot be read, so it has no copy. If it includes a header that was added to, it may get \
             the original."
        );
        report(&insertions[0], false, Place::Generator, message);
    }
    let (copies, redirects) = mirror.finish(&bundle.includes);
    let list = copies.iter().flat_map(|copy| [&copy.path, "\n"]).collect();
    for file in copies.into_iter().chain([File { path: copy_list_path(&bundle.name), text: list }]) {
        match names.claim(&file.path) {
            Ok(()) => generated.files.push(file),
            Err(cause) => {
                report(&insertions[0], true, Place::Generator, format!("cannot copy a header: {cause}"))
            }
        }
    }
    generated.redirects = redirects;
}

/// The declaration to look for. Text before or after a nested one goes around the outermost class.
fn anchor(model: &Model, insertion: &Insertion) -> Decl {
    let outer = model.enclosing(model.header(insertion.decl).scope).filter_map(|scope| match scope {
        Scope::Record(id) => Some(Decl::Record(id)),
        _ => None,
    });
    let is_around = matches!(insertion.position, Position::Before | Position::After);
    outer.last().filter(|_| is_around).unwrap_or(insertion.decl)
}

fn edit(
    model: &Model,
    insertion: &Insertion,
    decl: Decl,
    location: Location,
    code: &cxxray_model::code::Code,
) -> Result<Edit, &'static str> {
    if is_source_file(&model[location.file].path) || !model.is_mine(decl) {
        return Err("it is not in one of your headers.");
    }
    let definition = || places::Definition::find(code, model, decl, location);
    let mut text = insertion.text.trim_end().to_owned();
    let offset = match insertion.position {
        Position::Top => code.start(),
        Position::Before => definition()?.start(),
        Position::After => definition()?.end()?,
        Position::Members => {
            if matches!(decl, Decl::Record(id) if !model.traits(id).is_c) {
                text.insert_str(0, "public:\n");
            }
            definition()?.closing_brace
        }
    };
    Ok(Edit { range: offset..offset, text })
}

//! What a template can ask for: files, additions to the user's headers, and diagnostics.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use minijinja::value::Kwargs;
use minijinja::{Environment, Error, Value};

use super::budget::{check_size, refusal};
use super::file_names::FileNames;
use super::rewrite::{Insertion, Position};
use super::view::Item;
use super::{Diagnostic, Place};
use crate::bundle::File;

/// Past this, warnings are dropped. Errors are too, since one is enough to stop the export.
const MAX_DIAGNOSTICS: usize = 10_000;

#[derive(Default)]
pub(super) struct Effects {
    pub(super) files: Vec<File>,
    pub(super) insertions: Vec<Insertion>,
    pub(super) diagnostics: Vec<Diagnostic>,
}

/// Gathers the effects of one run.
#[derive(Clone)]
pub(super) struct Collector {
    generator: Arc<str>,
    state: Arc<Mutex<(Effects, FileNames)>>,
}

impl Collector {
    pub(super) fn new(generator: &str, names: FileNames) -> Self {
        Self { generator: generator.into(), state: Arc::new(Mutex::new((Effects::default(), names))) }
    }

    pub(super) fn install(&self, environment: &mut Environment) {
        let this = self.clone();
        environment.add_filter("file", move |text: &str, path: &str| this.write(path, text).map(|()| ""));
        let positions = [
            ("add_members", Position::Members),
            ("insert_before", Position::Before),
            ("insert_after", Position::After),
            ("insert_at_top", Position::Top),
        ];
        for (name, position) in positions {
            let this = self.clone();
            environment.add_filter(name, move |text: &str, target: &Value, options: Kwargs| {
                let is_optional = options.get::<Option<bool>>("optional")? == Some(true);
                options.assert_all_used()?;
                this.insert(position, target, text, is_optional).map(|()| "")
            });
        }
        for (name, is_error) in [("error", true), ("warning", false)] {
            let this = self.clone();
            environment.add_function(name, move |message: String, subject: Option<&Value>| {
                let place = match subject.map(Item::in_value) {
                    // Failing is the only way to learn the template's line.
                    None if is_error => return Err(refusal(message)),
                    None => Place::Generator,
                    Some(Some(item)) => item.place().map_or(Place::Generator, Place::Source),
                    Some(None) => {
                        return Err(refusal(format!(
                            "{name} takes a message, then a class, enum or member."
                        )));
                    }
                };
                this.report(is_error, place, message);
                Ok("")
            });
        }
    }

    /// Adds text to a file, which is made if it is new.
    pub(super) fn write(&self, path: &str, text: &str) -> Result<(), Error> {
        let (effects, names) = &mut *self.lock();
        if let Some(file) = effects.files.iter_mut().rfind(|file| file.path == path) {
            check_size(file.text.len() + text.len())?;
            file.text += text;
        } else {
            check_size(text.len())?;
            names.claim(path).map_err(refusal)?;
            effects.files.push(File { path: path.to_owned(), text: text.to_owned() });
        }
        Ok(())
    }

    pub(super) fn report(&self, is_error: bool, place: Place, message: String) {
        let diagnostics = &mut self.lock().0.diagnostics;
        if diagnostics.len() < MAX_DIAGNOSTICS || (is_error && diagnostics.iter().all(|it| !it.is_error)) {
            diagnostics.push(Diagnostic { is_error, generator: self.generator.to_string(), place, message });
        }
    }

    pub(super) fn finish(self) -> (Effects, FileNames) {
        std::mem::take(&mut *self.lock())
    }

    fn insert(&self, position: Position, target: &Value, text: &str, is_optional: bool) -> Result<(), Error> {
        let decl = Item::in_value(target).and_then(|item| item.decl());
        let decl = decl.filter(|&decl| position.suits(decl)).ok_or_else(|| {
            let wanted = if position == Position::Members { "a class" } else { "a class or an enum" };
            refusal(format!("this takes {wanted}, such as an item of `classes`, and got {target:?}."))
        })?;
        check_size(text.len())?;
        if !text.trim().is_empty() {
            let (generator, text) = (self.generator.clone(), text.to_owned());
            self.lock().0.insertions.push(Insertion { generator, decl, position, text, is_optional });
        }
        Ok(())
    }

    fn lock(&self) -> MutexGuard<'_, (Effects, FileNames)> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

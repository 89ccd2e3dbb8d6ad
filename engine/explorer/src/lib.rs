//! Answers the page's questions with rows and text that are ready to draw.

mod advice;
mod answers;
mod ast;
mod byte_map;
mod bytes;
mod casts;
mod catalog;
mod code;
mod compare;
mod declarations;
mod describe;
mod diagram;
pub mod editor;
mod export;
mod family;
mod finding;
mod generators;
mod headers;
mod hierarchy;
mod lines;
mod link;
mod links;
mod list;
mod live;
mod map;
mod members;
mod originals;
mod picture;
mod query;
mod reports;
mod saving;
mod search;
mod settings;
mod slots;
mod sources;
mod spelling;
pub mod stored;
mod summary;
mod survey;
mod uses;

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use catalog::Catalog;
use cxxray_import::{Archive, Conflict, Sections};
use cxxray_layout::{Layouts, Settings};
use cxxray_model::Model;
use cxxray_protocol::Error;
use cxxray_protocol::code::AddTarget;
use cxxray_protocol::dump::DumpId;
use cxxray_protocol::types::{Entry, Section};
pub use headers::find_header;
pub use originals::{Original, Originals};

use crate::editor::Editor;
use crate::editor::run::Run;

/// No list that the page draws whole is longer than this. The answer says how many were left off.
const MAX_ROWS: usize = 500;

/// The dumps that are open.
#[derive(Default)]
pub struct Workspace {
    dumps: HashMap<DumpId, Dump>,
}

impl Workspace {
    /// Adds a dump that has loaded. If it takes the place of another, it takes over the user's work on that.
    pub fn open(&mut self, id: DumpId, file_name: &str, archive: impl Into<Archive>) {
        let Archive { model, mut settings, mut sections, .. } = archive.into();
        // Settings that outlived their model are the user's, and so pass on to the next.
        let given = if model.origin().units == 0 { Settings::default() } else { settings.clone() };
        let mut earlier = self.dumps.remove(&id);
        if let Some(earlier) = &mut earlier {
            settings = earlier.settings_for(&given);
            sections.extend(earlier.work());
        }
        let mut dump = Dump { given, ..Dump::new(file_name, model, settings) };
        dump.take_work(sections);
        if let Some(earlier) = earlier {
            dump.editor.iter_mut().for_each(Editor::take_new_names);
            (dump.run, dump.bytes) = (earlier.run, earlier.bytes);
            dump.renew_run();
        }
        self.dumps.insert(id, dump);
    }

    /// Adds a dump with the types of `parts`, which stay open.
    pub fn merge(&mut self, id: DumpId, file_name: &str, parts: &[DumpId]) -> Result<(), Error> {
        let mut archives =
            parts.iter().map(|part| self.dumps.get_mut(part).map(Dump::archive).ok_or(Error::Closed));
        let mut merged = archives.next().ok_or(Error::Closed)??;
        for archive in archives {
            merged.merge(archive?).map_err(Error::load)?;
        }
        self.open(id, file_name, merged);
        // What the user set on the parts is still the user's, and so outlasts another reading.
        let given = self.dumps[&parts[0]].given.clone();
        self.dumps.entry(id).and_modify(|dump| dump.given = given);
        Ok(())
    }

    /// Forgets a dump.
    pub fn close(&mut self, id: DumpId) {
        self.dumps.remove(&id);
    }
}

/// One open dump. Each sibling module adds the methods for one view.
struct Dump {
    file_name: String,
    model: Arc<Model>,
    layouts: Arc<Layouts>,
    catalog: Catalog,
    conflicts: Vec<Conflict>,
    originals: Rc<dyn Originals>,
    trees: ast::Trees,
    editor: Option<Editor>,
    run: Option<Run>,
    bytes: bytes::Bytes,
    bench: Option<Rc<generators::Bench>>,
    /// The settings that came with the model, before the user changed any.
    given: Settings,
    /// The user's work by name. Whatever a view puts here is stored, and saved in `.cxxray` files.
    sections: Sections,
    /// What could not be used of the work that it was opened with.
    work_warnings: Vec<String>,
    /// What its source has given on other targets. Each is a file, which takes far less room than a model.
    other_targets: Vec<AddTarget>,
}

impl Dump {
    fn new(file_name: &str, model: Model, settings: Settings) -> Self {
        Self {
            file_name: file_name.to_owned(),
            given: settings.clone(),
            layouts: Layouts::new(&model, settings).into(),
            catalog: Catalog::new(&model),
            conflicts: model.conflicts(),
            model: model.into(),
            originals: Rc::new(originals::NoOriginals),
            trees: ast::Trees::default(),
            editor: None,
            run: None,
            bytes: bytes::Bytes::default(),
            bench: None,
            sections: Sections::new(),
            work_warnings: Vec::new(),
            other_targets: Vec::new(),
        }
    }
}

/// A titled list of the first items, or nothing if there are none.
fn section<T>(
    title: &str,
    items: impl IntoIterator<Item = T>,
    entry: impl Fn(T) -> Entry,
) -> Option<Section> {
    let mut items = items.into_iter();
    let entries: Vec<_> = items.by_ref().take(MAX_ROWS).map(entry).collect();
    (!entries.is_empty()).then(|| Section { title: title.to_owned(), entries, left_off: items.count() })
}

/// Whether a row of a tree is open, given how it starts and which rows the user has flipped.
fn is_open(id: &str, starts_open: bool, toggled: &[String]) -> bool {
    starts_open != toggled.iter().any(|other| other == id)
}

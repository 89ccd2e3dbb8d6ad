//! Answers the page's questions with rows and text that are ready to draw.

mod advice;
mod ast;
mod byte_map;
mod casts;
mod catalog;
mod compare;
mod declarations;
mod describe;
mod export;
mod family;
mod generators;
mod headers;
mod hierarchy;
mod list;
mod live;
mod members;
mod originals;
mod query;
mod saving;
mod search;
mod settings;
mod spelling;
mod summary;
mod uses;

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use cxxray_protocol::dump::DumpId;
use cxxray_protocol::types::{Entry, Section};
use cxxray_protocol::{Reply, Request};

use crate::editor::Editor;
use crate::layout::{Layouts, Settings};
use crate::model::Model;
use crate::{Archive, Conflict, Sections};
use catalog::Catalog;
pub use headers::find_header;
pub use originals::{Original, Originals};

/// No list that the page draws whole is longer than this. The answer says how many were left off.
const MAX_ROWS: usize = 500;

const CLOSED: &str = "That dump is no longer open.";

/// The dumps that are open.
#[derive(Default)]
pub struct Workspace {
    dumps: HashMap<DumpId, Dump>,
}

impl Workspace {
    /// Adds a dump that has loaded. If it takes the place of another, it takes over the user's work on that.
    pub fn open(&mut self, id: DumpId, file_name: &str, archive: impl Into<Archive>) {
        let Archive { model, settings: given, mut sections } = archive.into();
        let mut settings = given.clone();
        if let Some(earlier) = self.dumps.remove(&id) {
            settings = earlier.settings_for(&given);
            sections.extend(earlier.work());
        }
        let mut dump = Dump {
            file_name: file_name.to_owned(),
            layouts: Layouts::new(&model, settings).into(),
            catalog: Catalog::new(&model),
            searchables: OnceCell::new(),
            conflicts: model.conflicts(),
            model: model.into(),
            originals: Rc::new(originals::NoOriginals),
            trees: ast::Trees::default(),
            editor: None,
            bench: None,
            given,
            sections: Sections::new(),
            work_warnings: Vec::new(),
        };
        dump.take_work(sections);
        self.dumps.insert(id, dump);
    }

    /// Adds a dump with the types of `parts`, which stay open. An error is a message for the user.
    pub fn merge(&mut self, id: DumpId, file_name: &str, parts: &[DumpId]) -> Result<(), String> {
        let mut archives = parts.iter().map(|part| self.dumps.get(part).map(Dump::archive).ok_or(CLOSED));
        let mut merged = archives.next().ok_or(CLOSED)??;
        for archive in archives {
            merged.merge(archive?).map_err(|error| error.to_string())?;
        }
        self.open(id, file_name, merged);
        Ok(())
    }

    /// Forgets a dump.
    pub fn close(&mut self, id: DumpId) {
        self.dumps.remove(&id);
    }

    /// Answers a question about a dump. An error is a message for the user.
    pub fn answer(&mut self, id: DumpId, request: Request) -> Result<Reply, String> {
        // The first view's answers are `inline(never)`, or their loops would have the browser optimize all of this at once.
        let dump = self.dumps.get_mut(&id).ok_or(CLOSED)?;
        Ok(match request {
            Request::Summarize(_) => Reply::Summarize(dump.summary().into()),
            Request::SaveFile(_) => Reply::SaveFile(Box::new(dump.save_file().into())),
            Request::StoreModel(_) => Reply::StoreModel(Box::new(dump.store_model().into())),
            Request::StoreWork(_) => Reply::StoreWork(Box::new(dump.store_work().into())),
            Request::RestoreWork(it) => Reply::RestoreWork(dump.restore_work(&it.bytes)?.into()),
            Request::SuggestOrder(it) => Reply::SuggestOrder(dump.better_order(&it.key)?.into()),
            Request::ListTypes(it) => Reply::ListTypes(dump.list_types(&it).into()),
            Request::RankWaste(it) => Reply::RankWaste(dump.rank_waste(it).into()),
            Request::DescribeType(it) => Reply::DescribeType(dump.describe(&it.key)?.into()),
            Request::ShowHierarchy(it) => Reply::ShowHierarchy(dump.hierarchy(&it.key)?.into()),
            Request::DrawFamily(it) => Reply::DrawFamily(dump.family_graph(&it)?.lay_out().into()),
            Request::SaveFamily(it) => Reply::SaveFamily(dump.family_file(&it)?.into()),
            Request::ExplainCast(it) => Reply::ExplainCast(dump.explain_cast(&it)?.into()),
            Request::PrepareAst(it) => Reply::PrepareAst(dump.prepare_tree(&it.0)?.into()),
            Request::ListInputs(_) => Reply::ListInputs(dump.input_names().into()),
            Request::ShowNodes(it) => Reply::ShowNodes(dump.tree(&it.scope)?.rows(&it)?.into()),
            Request::RevealNode(it) => Reply::RevealNode(dump.tree(&it.scope)?.reveal(it)?.into()),
            Request::DescribeNode(it) => Reply::DescribeNode(dump.tree(&it.0)?.describe(&it.1)?.into()),
            Request::CountNodes(it) => Reply::CountNodes(dump.tree(&it.0)?.census().into()),
            Request::SearchNodes(it) => Reply::SearchNodes(dump.tree(&it.scope)?.search(&it).into()),
            Request::DrawSubtree(it) => Reply::DrawSubtree(dump.tree(&it.scope)?.diagram(&it)?.into()),
            Request::SaveSubtree(it) => Reply::SaveSubtree(dump.tree(&it.0.scope)?.file(&it)?.into()),
            Request::ListDeclarations(it) => Reply::ListDeclarations(dump.declarations(&it.key)?.into()),
            Request::FindUses(it) => Reply::FindUses(dump.uses(&it.key)?.into()),
            Request::ShowLayout(it) => Reply::ShowLayout(dump.layout_view(&it)?.into()),
            Request::PreviewExport(it) => Reply::PreviewExport(dump.preview_export(&it).into()),
            Request::ZipExport(it) => Reply::ZipExport(dump.zip_export(&it.choices)?.into()),
            Request::ListGenerators(_) => Reply::ListGenerators(dump.list_generators()?.into()),
            Request::ReadGenerator(it) => Reply::ReadGenerator(dump.generator(&it.name)?.source.into()),
            Request::ChangeGenerator(it) => Reply::ChangeGenerator(dump.change_generator(it)?.into()),
            Request::RunGenerator(it) => Reply::RunGenerator(dump.run_generator(&it)?.into()),
            Request::ListClasses(it) => Reply::ListClasses(dump.list_classes(&it)?.into()),
            Request::ListAttributes(_) => Reply::ListAttributes(generators::attributes().into()),
            Request::ShowAnnotations(it) => Reply::ShowAnnotations(dump.annotations(&it.key)?.into()),
            Request::Annotate(it) => Reply::Annotate(dump.annotate(it)?.into()),
            Request::Act(it) => Reply::Act(dump.act(it).into()),
            Request::ShowRows(it) => Reply::ShowRows(dump.editor().rows(it.range).into()),
            Request::ShowPreview(it) => Reply::ShowPreview(dump.preview(it)?.into()),
            Request::ShowPicture(_) => Reply::ShowPicture(dump.editor().picture().into()),
            Request::WriteObjects(it) => Reply::WriteObjects(dump.objects_file(it.format)?.into()),
            Request::ShowSettings(_) => Reply::ShowSettings(dump.settings_view().into()),
            Request::Configure(it) => Reply::Configure(dump.configure(it)?.into()),
            Request::CompareType(it) => {
                let other = self.dumps.get(&it.other_dump).ok_or(CLOSED)?;
                Reply::CompareType(self.dumps[&id].compare(other, &it)?.into())
            }
        })
    }
}

/// One open dump. Each sibling module adds the methods for one view.
struct Dump {
    file_name: String,
    model: Arc<Model>,
    layouts: Arc<Layouts>,
    catalog: Catalog,
    searchables: OnceCell<Vec<search::Searchable>>,
    conflicts: Vec<Conflict>,
    originals: Rc<dyn Originals>,
    trees: ast::Trees,
    editor: Option<Editor>,
    bench: Option<Rc<generators::Bench>>,
    /// The settings that came with the model, before the user changed any.
    given: Settings,
    /// The user's work by name. Whatever a view puts here is stored, and saved in `.cxxray` files.
    sections: Sections,
    /// What could not be used of the work that it was opened with.
    work_warnings: Vec<String>,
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

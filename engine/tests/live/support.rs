//! The types of `samples/kinds.hpp`, and an editor driven as the page drives it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use cxxray_engine::layout::{Layouts, Settings, Target};
use cxxray_engine::model::{Decl, Model};
use cxxray_explorer::editor::Editor;
use cxxray_export::bundle::{Bundle, Options};
use cxxray_protocol::live::{self, Act, Button, Control, Row, Rows};
use cxxray_reflect::formats::{self, Format};
use cxxray_reflect::objects::{Dictionary, Objects};
use cxxray_reflect::schema::{Schema, Selection, SideFile};
use cxxray_testkit::{Clang, Compiler};

/// As the first release wrote it, with no marks.
pub(crate) const UNMARKED_CHECKPOINT: &str = include_str!("samples/kinds.chkpnt");
pub(crate) const CHECKPOINT: &str = include_str!("samples/kinds-2.chkpnt");

pub(crate) static KINDS: LazyLock<Types> = LazyLock::new(|| Types::of(include_str!("samples/kinds.hpp")));

pub(crate) struct Types {
    pub(crate) model: Arc<Model>,
    layouts: Arc<Layouts>,
}

impl Types {
    pub(crate) fn of(source: &str) -> Self {
        Self::from_dump(&Clang::default().dump(source))
    }

    pub(crate) fn from_dump(dump: &[u8]) -> Self {
        let model = Arc::new(Model::from_dump(dump).unwrap());
        Self { layouts: Arc::new(Layouts::new(&model, Settings::default())), model }
    }

    /// The same types, with their target chosen and not inferred.
    pub(crate) fn on(self, target: &'static Target) -> Self {
        let settings = Settings { target: Some(target), ..Settings::default() };
        Self { layouts: Arc::new(Layouts::new(&self.model, settings)), ..self }
    }

    pub(crate) fn objects(&self) -> Objects {
        Objects::new(Dictionary::new(self.model.clone(), self.layouts.clone(), &SideFile::default()))
    }

    pub(crate) fn page(&self) -> Page<'_> {
        Page {
            types: self,
            editor: Editor::new(self.model.clone(), self.layouts.clone(), SideFile::default()),
        }
    }

    pub(crate) fn find(&self, name: &str) -> Decl {
        self.model.find(name)[0]
    }
}

pub(crate) fn text(objects: &Objects, format: Format) -> String {
    String::from_utf8(formats::write(objects, format).unwrap()).unwrap()
}

/// Writes an export of `header` to `folder/bundle`, and builds `main` on it.
pub(crate) fn build(folder: &Path, header: &str, main: &str, compiler: &Compiler) -> (Types, PathBuf) {
    let folder = folder.join("bundle");
    let write = |name: &str, text: &str| {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), text).unwrap();
    };
    write("model.hpp", header);
    write("probe.hpp", include_str!("differential/probe.hpp"));
    write("main.cpp", main);
    let types = Types::from_dump(&Clang::default().dump_header(&folder.join("model.hpp")));
    let schema = Schema::new(&types.model, &Selection::default(), &SideFile::default()).unwrap();
    let bundle = Bundle::new(&types.model, &schema, &Options::default()).unwrap();
    bundle.files.iter().for_each(|file| write(&file.path, &file.text));
    (types, compiler.build(&folder, &[Path::new("main.cpp")], ""))
}

/// Asserts that a checkpoint has each of these statements.
#[track_caller]
pub(crate) fn assert_has(checkpoint: &str, statements: &[&str]) {
    for statement in statements {
        let line = format!("{statement} ;");
        assert!(checkpoint.lines().any(|it| it == line), "no `{line}` in:\n{checkpoint}");
    }
}

pub(crate) struct Page<'a> {
    pub(crate) types: &'a Types,
    pub(crate) editor: Editor,
}

/// A page with the objects of some declarations.
pub(crate) fn page_with(declarations: &[&str]) -> Page<'static> {
    let mut page = KINDS.page();
    declarations.iter().for_each(|&declaration| page.act(Act::Declare(declaration.to_owned())));
    page
}

impl Page<'_> {
    pub(crate) fn try_act(&mut self, act: Act) -> Result<(), String> {
        let types = self.types;
        self.editor.act(act, |name| Ok(types.model.header(types.find(name)).ty)).map_err(|it| it.message)
    }

    #[track_caller]
    pub(crate) fn act(&mut self, act: Act) {
        self.try_act(act).unwrap();
    }

    #[track_caller]
    pub(crate) fn enter(&mut self, row: &str, text: &str) {
        self.act(Act::Enter { row: row.to_owned(), text: text.to_owned(), continues: false });
    }

    /// Why some text is refused. It must change nothing.
    #[track_caller]
    pub(crate) fn refusal(&mut self, row: &str, text: &str) -> String {
        let before = self.checkpoint();
        let act = Act::Enter { row: row.to_owned(), text: text.to_owned(), continues: false };
        let message = self.try_act(act).unwrap_err();
        assert_eq!(self.checkpoint(), before);
        message
    }

    #[track_caller]
    pub(crate) fn press(&mut self, row: &str, button: Button) {
        self.act(Act::Press(row.to_owned(), button));
    }

    #[track_caller]
    pub(crate) fn open(&mut self, file: &str) {
        self.act(Act::Open(file.into()));
    }

    pub(crate) fn rows(&self) -> Rows {
        self.editor.rows(0..usize::MAX)
    }

    /// Brings a row into view.
    #[track_caller]
    pub(crate) fn row(&mut self, id: &str) -> Row {
        self.act(Act::Select(id.to_owned()));
        self.rows().rows.into_iter().find(|row| row.id == id).expect("a row with this id")
    }

    #[track_caller]
    pub(crate) fn options(&mut self, id: &str) -> Vec<String> {
        let Control::Menu(index) = self.row(id).control else { panic!("{id} has no menu") };
        self.rows().menus.swap_remove(index)
    }

    pub(crate) fn checkpoint(&self) -> String {
        String::from_utf8(self.editor.file(live::Format::Checkpoint).unwrap().bytes).unwrap()
    }

    #[track_caller]
    pub(crate) fn has(&self, statements: &[&str]) {
        assert_has(&self.checkpoint(), statements);
    }
}

/// The rounds of a seeded test. `make test-differential` asks for more.
pub(crate) fn seeds() -> Vec<u64> {
    let seeds = std::env::var("CXXRAY_SEEDS").unwrap_or_else(|_| "0".to_owned());
    seeds.split_whitespace().map(|seed| seed.parse().expect("CXXRAY_SEEDS holds numbers")).collect()
}

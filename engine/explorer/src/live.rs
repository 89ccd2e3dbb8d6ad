//! Passes the questions on live objects and annotations to the dump's editor, and those on a program to its run.

use cxxray_protocol::Error;
use cxxray_protocol::annotations::{Annotate, AnnotationTable};
use cxxray_protocol::live::{Act, Format, ObjectsFile, Preview, Refusal, ShowPreview};
use cxxray_reflect::schema::SideFile;

use crate::Dump;
use crate::editor::Editor;
use crate::editor::run::Run;
use crate::stored::{Plotted, Section};

impl Dump {
    /// It is made on first use, since that reflects all of the user's types.
    pub(crate) fn editor(&mut self) -> &mut Editor {
        let editor = self.take_editor();
        self.editor.insert(editor)
    }

    fn take_editor(&mut self) -> Editor {
        self.editor.take().unwrap_or_else(|| self.new_editor(SideFile::default()))
    }

    pub(crate) fn new_editor(&self, side_file: SideFile) -> Editor {
        Editor::new(self.model.clone(), self.layouts.clone(), side_file)
    }

    pub(crate) fn run(&mut self) -> &mut Run {
        let run = self.run.take();
        let new = || Run::new(self.new_editor(self.side_file()), Plotted::read(&self.sections).paths);
        let run = run.unwrap_or_else(new);
        self.run.insert(run)
    }

    /// Has the run go on under the present types, layouts and annotations.
    pub(crate) fn renew_run(&mut self) {
        if let Some(mut run) = self.run.take() {
            run.set_viewer(self.new_editor(self.side_file()));
            self.run = Some(run);
        }
    }

    pub(crate) fn act_on_run(&mut self, act: Act) -> Option<Refusal> {
        let refusal = self.run().act(act).err();
        Plotted { paths: self.run().plotted() }.write(&mut self.sections);
        refusal
    }

    pub(crate) fn side_file(&self) -> SideFile {
        self.editor.as_ref().map(|editor| editor.side_file().clone()).unwrap_or_default()
    }

    fn with_editor<T>(&mut self, action: impl FnOnce(&mut Editor, &Self) -> T) -> T {
        let mut editor = self.take_editor();
        let outcome = action(&mut editor, self);
        self.editor = Some(editor);
        outcome
    }

    pub(crate) fn act(&mut self, act: Act) -> Option<Refusal> {
        self.with_editor(|editor, dump| {
            editor.act(act, |key| Ok(dump.model.header(dump.find(key)?).ty)).err()
        })
    }

    pub(crate) fn preview(&mut self, question: ShowPreview) -> Result<Preview, Error> {
        self.editor().preview(question.format, question.range)
    }

    pub(crate) fn objects_file(&mut self, format: Format) -> Result<ObjectsFile, Error> {
        self.editor().file(format).map_err(Error::write)
    }

    pub(crate) fn annotations(&mut self, key: &str) -> Result<AnnotationTable, Error> {
        self.with_editor(|editor, dump| Ok(editor.annotations(dump.find_record(key)?)))
    }

    pub(crate) fn annotate(&mut self, change: Annotate) -> Result<(), Error> {
        self.with_editor(|editor, dump| editor.annotate(change, |key| dump.find_record(key)))?;
        self.renew_run();
        Ok(())
    }
}

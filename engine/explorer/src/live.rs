//! Passes the questions on live objects and annotations to the dump's editor.

use cxxray_protocol::Error;
use cxxray_protocol::annotations::{Annotate, AnnotationTable};
use cxxray_protocol::live::{Act, Format, ObjectsFile, Preview, Refusal, ShowPreview};
use cxxray_reflect::schema::SideFile;

use crate::Dump;
use crate::editor::Editor;

impl Dump {
    /// It is made on first use, since that reflects all of the user's types.
    pub(crate) fn editor(&mut self) -> &mut Editor {
        self.editor.get_or_insert_with(|| Editor::new(self.model.clone(), self.layouts.clone()))
    }

    pub(crate) fn side_file(&self) -> SideFile {
        self.editor.as_ref().map(|editor| editor.side_file().clone()).unwrap_or_default()
    }

    fn with_editor<T>(&mut self, action: impl FnOnce(&mut Editor, &Self) -> T) -> T {
        let mut editor =
            self.editor.take().unwrap_or_else(|| Editor::new(self.model.clone(), self.layouts.clone()));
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
        self.with_editor(|editor, dump| editor.annotate(change, |key| dump.find_record(key)))
    }
}

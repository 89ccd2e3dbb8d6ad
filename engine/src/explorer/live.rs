//! Passes the questions on live objects and annotations to the dump's editor.

use cxxray_protocol::annotations::{Annotate, AnnotationTable};
use cxxray_protocol::live::{Act, Format, ObjectsFile, Preview, Refusal, ShowPreview};

use super::Dump;
use crate::editor::Editor;
use crate::reflect::SideFile;

impl Dump {
    /// It is made on first use, since that reflects all of the user's types.
    pub(super) fn editor(&mut self) -> &mut Editor {
        self.editor.get_or_insert_with(|| Editor::new(self.model.clone(), self.layouts.clone()))
    }

    pub(super) fn side_file(&self) -> SideFile {
        self.editor.as_ref().map(|editor| editor.side_file().clone()).unwrap_or_default()
    }

    fn with_editor<T>(&mut self, action: impl FnOnce(&mut Editor, &Self) -> T) -> T {
        let mut editor =
            self.editor.take().unwrap_or_else(|| Editor::new(self.model.clone(), self.layouts.clone()));
        let outcome = action(&mut editor, self);
        self.editor = Some(editor);
        outcome
    }

    pub(super) fn act(&mut self, act: Act) -> Option<Refusal> {
        self.with_editor(|editor, dump| {
            editor.act(act, |key| Ok(dump.model.header(dump.find(key)?).ty)).err()
        })
    }

    pub(super) fn preview(&mut self, question: ShowPreview) -> Result<Preview, String> {
        self.editor().preview(question.format, question.range)
    }

    pub(super) fn objects_file(&mut self, format: Format) -> Result<ObjectsFile, String> {
        self.editor().file(format).map_err(|error| error.to_string())
    }

    pub(super) fn annotations(&mut self, key: &str) -> Result<AnnotationTable, String> {
        self.with_editor(|editor, dump| Ok(editor.annotations(dump.find_record(key)?)))
    }

    pub(super) fn annotate(&mut self, change: Annotate) -> Result<(), String> {
        self.with_editor(|editor, dump| editor.annotate(change, |key| dump.find_record(key)))
    }
}

//! The user's work on a dump, to and from the sections of a `.cxxray` file.

use cxxray_import::{ANNOTATIONS_SECTION, Archive, Loader, Sections};
use cxxray_layout::Settings;
use cxxray_model::Model;
use cxxray_protocol::Error;
use cxxray_reflect::schema::SideFile;

use crate::Dump;
use crate::editor::Editor;

const OBJECTS_SECTION: &str = "objects";

impl Dump {
    pub(crate) fn archive(&self) -> Archive {
        let mut archive = Archive::from(Model::clone(&self.model));
        (archive.settings, archive.sections) = (self.layouts.settings().clone(), self.work());
        archive
    }

    pub(crate) fn save_file(&self) -> Vec<u8> {
        Archive::write(&self.model, self.layouts.settings(), &self.work())
    }

    pub(crate) fn store_model(&self) -> Vec<u8> {
        Archive::write_uncompressed(&self.model, &self.given, &Sections::new())
    }

    /// A `.cxxray` file with no types, so that the work has that format's version and checks.
    pub(crate) fn store_work(&self) -> Vec<u8> {
        let (settings, sections) = (self.layouts.settings(), self.work());
        if *settings == self.given && sections.is_empty() {
            return Vec::new();
        }
        Archive::write_uncompressed(&Model::default(), settings, &sections)
    }

    pub(crate) fn restore_work(&mut self, bytes: &[u8]) -> Result<(), Error> {
        if bytes.is_empty() {
            return Ok(());
        }
        let mut loader = Loader::new();
        let work = loader.push(bytes).and_then(|()| loader.open(None)).map_err(Error::load)?;
        if work.settings != *self.layouts.settings() {
            self.lay_out(work.settings);
        }
        self.take_work(work.sections);
        Ok(())
    }

    /// The settings for a model that takes this one's place, and comes with `given`.
    pub(crate) fn settings_for(&self, given: &Settings) -> Settings {
        let own = self.layouts.settings().clone();
        if *given == self.given {
            return own;
        }
        // It was compiled otherwise, so only the values that the user typed still hold.
        let typed = own.overrides.into_iter().filter(|it| !self.given.overrides.contains(it));
        Settings { overrides: typed.chain(given.overrides.iter().cloned()).collect(), ..given.clone() }
    }

    /// All sections as they now stand.
    pub(crate) fn work(&self) -> Sections {
        let mut sections = self.sections.clone();
        if let Some(editor) = &self.editor {
            let made = [
                (ANNOTATIONS_SECTION, editor.side_file().to_string().into()),
                (OBJECTS_SECTION, editor.saved()),
            ];
            sections.extend(
                made.into_iter().filter(|it| !it.1.is_empty()).map(|(name, bytes)| (name.to_owned(), bytes)),
            );
        }
        sections
    }

    /// Hands the editor its sections. One that it cannot use stays, so that saving does not lose it.
    pub(crate) fn take_work(&mut self, sections: Sections) {
        type Take = fn(&mut Editor, &[u8]) -> Result<(), String>;
        let annotate: Take = |editor, text| {
            let side_file = SideFile::parse(&String::from_utf8_lossy(text));
            editor.set_side_file(
                side_file.map_err(|error| format!("The stored annotations cannot be used: {error}"))?,
            );
            Ok(())
        };
        (self.sections, self.editor, self.work_warnings) = (sections, None, Vec::new());
        for (name, take) in [(ANNOTATIONS_SECTION, annotate), (OBJECTS_SECTION, Editor::restore)] {
            let Some(contents) = self.sections.remove(name) else { continue };
            if let Err(warning) = take(self.editor(), &contents) {
                self.work_warnings.push(warning);
                self.sections.insert(name.to_owned(), contents);
            }
        }
    }
}

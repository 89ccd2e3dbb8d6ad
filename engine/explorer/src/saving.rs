//! The user's work on a dump, to and from the sections of a `.cxxray` file.

use cxxray_import::{ANNOTATIONS_SECTION, Archive, Loader, OBJECTS_SECTION, Sections, add_part, parts_of};
use cxxray_layout::Settings;
use cxxray_model::Model;
use cxxray_protocol::Error;
use cxxray_reflect::schema::SideFile;

use crate::Dump;
use crate::bytes::Bytes;
use crate::stored::Section;

impl Dump {
    pub(crate) fn archive(&mut self) -> Archive {
        let mut archive = Archive::from(Model::clone(&self.model));
        (archive.settings, archive.sections) = (self.layouts.settings().clone(), self.work());
        archive
    }

    pub(crate) fn save_file(&mut self) -> Vec<u8> {
        let sections = self.work();
        Archive::write(&self.model, self.layouts.settings(), &sections)
    }

    pub(crate) fn store_model(&self) -> Vec<u8> {
        Archive::write_uncompressed(&self.model, &self.given, &Sections::new())
    }

    /// A `.cxxray` file with no types, so that the work has that format's version and checks.
    pub(crate) fn store_work(&mut self) -> Vec<u8> {
        let (sections, settings) = (self.work(), self.layouts.settings());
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
    pub(crate) fn work(&mut self) -> Sections {
        let mut sections = self.sections.clone();
        if let Some(editor) = &mut self.editor {
            add_part(&mut sections, ANNOTATIONS_SECTION, editor.side_file().to_string().into());
            add_part(&mut sections, OBJECTS_SECTION, editor.saved());
        }
        sections
    }

    /// Hands the editor its sections. One that it cannot use stays, so that saving does not lose it.
    pub(crate) fn take_work(&mut self, sections: Sections) {
        (self.sections, self.editor, self.work_warnings) = (sections, None, Vec::new());
        self.bytes = Bytes::of(Section::read(&self.sections));
        // With no types, no value has a place.
        if self.model.origin().units == 0 {
            return;
        }
        if let Some(text) = self.sections.get(ANNOTATIONS_SECTION) {
            match SideFile::parse(&String::from_utf8_lossy(text)) {
                Ok(side_file) => {
                    self.editor = Some(self.new_editor(side_file));
                    self.sections.remove(ANNOTATIONS_SECTION);
                }
                Err(error) => {
                    self.work_warnings.push(format!("The stored annotations cannot be used: {error}"))
                }
            }
        }
        let mut has_objects = false;
        for (name, bytes) in
            parts_of(&self.sections, OBJECTS_SECTION).map(|(a, b)| (a.clone(), b.clone())).collect::<Vec<_>>()
        {
            match if has_objects { self.editor().merge(&bytes) } else { self.editor().restore(&bytes) } {
                Ok(()) => has_objects = self.sections.remove(&name).is_some(),
                Err(warning) => self.work_warnings.push(warning),
            }
        }
    }
}

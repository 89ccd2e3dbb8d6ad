//! The `.cxxray` file: a model with its settings and whatever else a workspace keeps.

mod file;
mod overrides;
mod sections;
mod version_1;
pub mod work;

use cxxray_layout::Settings;
use cxxray_model::Model;
pub(crate) use file::{MAGIC, MAX_BYTES, TOO_LARGE};
use flate2::Compression;
pub use sections::{
    ANNOTATIONS_SECTION, CODE_SECTIONS, GENERATORS_SECTION, OBJECTS_SECTION, Sections, add_part, parts_of,
};

use crate::dump::LoadError;

/// All that a `.cxxray` file holds. A dump opens as one with default settings and no sections.
#[derive(Debug)]
#[non_exhaustive]
pub struct Archive {
    /// The types.
    pub model: Model,
    /// The settings that were in force.
    pub settings: Settings,
    /// The rest of the workspace.
    pub sections: Sections,
}

impl Archive {
    /// The bytes of a `.cxxray` file, which [`Loader::open`](crate::Loader::open) reads.
    pub fn write(model: &Model, settings: &Settings, sections: &Sections) -> Vec<u8> {
        file::write(model, settings, sections, Compression::new(4))
    }

    /// A larger file of the same format, which is far quicker to write.
    #[doc(hidden)]
    pub fn write_uncompressed(model: &Model, settings: &Settings, sections: &Sections) -> Vec<u8> {
        file::write(model, settings, sections, Compression::none())
    }

    /// Adds the types, settings, annotations, objects and generators of `later`. Of any other section, the first is
    /// kept, apart from source that the page compiles.
    pub fn merge(&mut self, mut later: Self) -> Result<(), LoadError> {
        let (first, second) = (self.settings.compiler_flags(), later.settings.compiler_flags());
        if first != second {
            return Err(LoadError::MixedFlags { first, second });
        }
        overrides::merge_models(self, &mut later)?;
        self.settings.extend(later.settings);
        sections::merge(&mut self.sections, later.sections);
        Ok(())
    }

    /// The settings and sections of a `.cxxray` file, with no types. They can be read even if its model is damaged.
    pub fn read_work(bytes: &[u8]) -> Result<Self, LoadError> {
        if !bytes.starts_with(MAGIC) {
            return Err(LoadError::Archive("it does not start as one does"));
        }
        Ok(file::read(bytes)?.work)
    }

    pub(crate) fn read(bytes: &[u8]) -> Result<Self, LoadError> {
        let file::Parts { work, model } = file::read(bytes)?;
        Ok(Self { model: model?, ..work })
    }

    /// As [`Archive::read`], but if only the model cannot be read, it gives what work there is, with no types.
    pub(crate) fn salvage(bytes: &[u8]) -> Result<Self, LoadError> {
        let file::Parts { work, model } = file::read(bytes)?;
        match model {
            Err(_) if work.has_work() => Ok(work),
            model => Ok(Self { model: model?, ..work }),
        }
    }

    /// Whether it holds anything besides types.
    #[doc(hidden)]
    pub fn has_work(&self) -> bool {
        self.settings != Settings::default() || !self.sections.is_empty()
    }
}

impl From<Model> for Archive {
    fn from(model: Model) -> Self {
        Self { model, settings: Settings::default(), sections: Sections::new() }
    }
}

//! The `.cxxray` file: a model with its settings and whatever else a workspace keeps.
//!
//! It is a magic number, a version, and the gzipped [postcard](postcard) encoding of the rest. That
//! encoding follows the model's types field by field, so any change to them needs a new version and
//! a migration. A sample file in the tests notices such a change.

mod check;

use std::collections::BTreeMap;
use std::io::Read;

use cxxray_layout::Settings;
use cxxray_model::{Model, Type};
use flate2::Compression;
use flate2::read::{GzDecoder, GzEncoder};

use crate::dump::LoadError;

pub(crate) const MAGIC: &[u8] = b"\x89CXXRAY\n";
const VERSION: u32 = 1;
pub(crate) const MAX_BYTES: usize = 1 << 30;
pub(crate) const TOO_LARGE: LoadError = LoadError::Archive("it is past the limit of 1 GiB");

/// The section that holds the text of the side file of annotations.
pub const ANNOTATIONS_SECTION: &str = "annotations";

/// Contents by name. A reader keeps those that it does not know.
pub type Sections = BTreeMap<String, Vec<u8>>;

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
        Self::encode(model, settings, sections, Compression::new(4))
    }

    /// A larger file of the same format, which is far quicker to write.
    #[doc(hidden)]
    pub fn write_uncompressed(model: &Model, settings: &Settings, sections: &Sections) -> Vec<u8> {
        Self::encode(model, settings, sections, Compression::none())
    }

    /// Adds the types, settings and annotations of `later`. Of any other section, the first is kept.
    pub fn merge(&mut self, later: Self) -> Result<(), LoadError> {
        let (first, second) = (self.settings.compiler_flags(), later.settings.compiler_flags());
        if first != second {
            return Err(LoadError::MixedFlags { first, second });
        }
        self.model.merge(&later.model)?;
        self.settings.extend(later.settings);
        for (section, contents) in later.sections {
            let kept = self.sections.entry(section.clone()).or_default();
            if kept.is_empty() {
                *kept = contents;
            } else if section == ANNOTATIONS_SECTION {
                kept.extend([b"\n", contents.as_slice()].concat());
            }
        }
        Ok(())
    }

    fn encode(model: &Model, settings: &Settings, sections: &Sections, level: Compression) -> Vec<u8> {
        let types: Vec<&Type> = model.types.ids().map(|id| &model[id]).collect();
        let Model { namespaces, records, enums, aliases, templates, files, origin, compiler_layouts, .. } =
            model;
        let parts = (namespaces, records, enums, aliases, templates, files, types, origin, compiler_layouts);
        let payload = postcard::to_stdvec(&(settings, sections, parts)).expect("every length is known");
        let mut bytes = [MAGIC, &VERSION.to_le_bytes()].concat();
        let mut gzip = GzEncoder::new(payload.as_slice(), level);
        gzip.read_to_end(&mut bytes).expect("memory can be read");
        bytes
    }

    pub(crate) fn read(bytes: &[u8]) -> Result<Self, LoadError> {
        let after_magic = bytes.get(MAGIC.len()..).and_then(<[u8]>::split_first_chunk);
        let (&version, gzip) = after_magic.ok_or(LoadError::Archive("it is cut off"))?;
        let version = u32::from_le_bytes(version);
        if version != VERSION {
            return Err(LoadError::ArchiveVersion(version));
        }
        let mut payload = Vec::new();
        let mut gzip = GzDecoder::new(gzip).take(MAX_BYTES as u64 + 1);
        gzip.read_to_end(&mut payload).map_err(|_| LoadError::Archive("it is damaged or cut off"))?;
        if payload.len() > MAX_BYTES {
            return Err(TOO_LARGE);
        }
        Self::decode(&payload).ok_or(LoadError::Archive("its contents are not consistent"))
    }

    fn decode(payload: &[u8]) -> Option<Self> {
        let (settings, sections, parts): (Settings, _, _) = postcard::from_bytes(payload).ok()?;
        let (namespaces, records, enums, aliases, templates, files, types, origin, compiler_layouts) = parts;
        let mut model = Model {
            namespaces,
            records,
            enums,
            aliases,
            templates,
            files,
            origin,
            compiler_layouts,
            ..Model::default()
        };
        check::complete(&mut model, types)?;
        settings.pack_struct.is_none_or(u64::is_power_of_two).then_some(Self { model, settings, sections })
    }
}

impl From<Model> for Archive {
    fn from(model: Model) -> Self {
        Self { model, settings: Settings::default(), sections: Sections::new() }
    }
}

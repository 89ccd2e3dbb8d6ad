//! Tells what an input is before it is read.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use cxxray_import::{LoadError, Loader};

const HEADER_EXTENSIONS: [&str; 9] = ["h", "hh", "hpp", "hxx", "h++", "inl", "ipp", "tcc", "tpp"];
const SOURCE_EXTENSIONS: [&str; 6] = ["c", "cc", "cp", "cpp", "cxx", "c++"];
const SAMPLE_BYTES: u64 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A dump or a `.cxxray` file, or else something that the loader will refuse.
    Dump,
    /// Clang's layout text, alone or in front of a dump.
    StartsWithLayouts,
    Header,
    Source,
}

impl Kind {
    pub(crate) fn of(path: &Path) -> Self {
        Self::by_name(path).unwrap_or_else(|| match refusal_of_start(path) {
            Some(LoadError::LayoutTextAlone(_)) => Self::StartsWithLayouts,
            // Headers such as Eigen/Dense have no extension.
            Some(LoadError::NotJson { start })
                if path.extension().is_none() && start.starts_with(['#', '/']) =>
            {
                Self::Header
            }
            _ => Self::Dump,
        })
    }

    pub(crate) fn by_name(path: &Path) -> Option<Self> {
        match path.extension()?.to_string_lossy().to_lowercase().as_str() {
            extension if HEADER_EXTENSIONS.contains(&extension) => Some(Self::Header),
            extension if SOURCE_EXTENSIONS.contains(&extension) => Some(Self::Source),
            _ => None,
        }
    }
}

/// What the loader says of the first bytes of a file. A pipe is left alone, since it can be read only once.
fn refusal_of_start(path: &Path) -> Option<LoadError> {
    let mut start = Vec::new();
    File::open(path.is_file().then_some(path)?).ok()?.take(SAMPLE_BYTES).read_to_end(&mut start).ok()?;
    let mut loader = Loader::new();
    loader.push(&start).and_then(|()| loader.finish()).err()
}

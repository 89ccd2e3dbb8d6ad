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
        let extension = path.extension().map(|extension| extension.to_string_lossy().to_lowercase());
        match extension.as_deref() {
            Some(extension) if HEADER_EXTENSIONS.contains(&extension) => Self::Header,
            Some(extension) if SOURCE_EXTENSIONS.contains(&extension) => Self::Source,
            _ => match refusal_of_start(path) {
                Some(LoadError::LayoutTextAlone(_)) => Self::StartsWithLayouts,
                // Headers such as Eigen/Dense have no extension.
                Some(LoadError::NotJson { start })
                    if extension.is_none() && start.starts_with(['#', '/']) =>
                {
                    Self::Header
                }
                _ => Self::Dump,
            },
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

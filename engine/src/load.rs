//! Loading a dump: bytes in, model out.

use crate::dump::{Decoder, LoadError};
use crate::model::Model;
use crate::resolve::resolve;

/// Builds a [`Model`] from the bytes of a dump, pushed in chunks of any size.
///
/// The dump may be compressed with gzip, and may be in UTF-8 or, with a byte order mark, UTF-16.
#[derive(Default)]
pub struct Loader {
    decoder: Decoder,
}

impl Loader {
    /// A loader that has read nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads the next chunk. After an error the loader is of no further use.
    pub fn push(&mut self, chunk: &[u8]) -> Result<(), LoadError> {
        self.decoder.push(chunk)
    }

    /// Ends the input and resolves what was read.
    pub fn finish(self) -> Result<Model, LoadError> {
        let mut trees = self.decoder.finish()?;
        match trees.pop() {
            Some(tree) if trees.is_empty() => Ok(resolve(tree)),
            Some(_) => Err(LoadError::SeveralUnits(trees.len() + 1)),
            None => Err(LoadError::Empty),
        }
    }
}

impl Model {
    /// Loads a dump that is already in memory.
    pub fn from_dump(dump: &[u8]) -> Result<Self, LoadError> {
        let mut loader = Loader::new();
        loader.push(dump)?;
        loader.finish()
    }
}

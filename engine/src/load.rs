//! Loading a dump: bytes in, model out.

use crate::dump::{Decoder, LoadError};
use crate::model::Model;
use crate::resolve::{ReadHeader, resolve};

/// Builds a [`Model`] from the bytes of a dump, pushed in chunks of any size.
///
/// The dump may be compressed with gzip, and may be in UTF-8 or, with a byte order mark, UTF-16.
#[derive(Default)]
pub struct Loader {
    decoder: Decoder,
    layout_text: String,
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

    /// Adds the output of clang's `-fdump-record-layouts`, which confirms layouts. Text in front of
    /// the dump is taken without this.
    pub fn add_layout_text(&mut self, text: &str) {
        self.layout_text.push_str(text);
    }

    /// Ends the input and resolves what was read.
    pub fn finish(self) -> Result<Model, LoadError> {
        self.resolve(None)
    }

    /// As [`Loader::finish`], and takes what the dump omits from the headers.
    ///
    /// `read` gives the contents of the file at a path, if there is one. It is asked only when the
    /// dump omits something, and also for paths where an included header may or may not be.
    pub fn finish_with_sources(
        self,
        read: &mut dyn FnMut(&str) -> Option<Vec<u8>>,
    ) -> Result<Model, LoadError> {
        self.resolve(Some(read))
    }

    fn resolve(self, read: Option<ReadHeader>) -> Result<Model, LoadError> {
        let mut trees = self.decoder.finish()?;
        match trees.pop() {
            Some(mut tree) if trees.is_empty() => {
                tree.layout_text.push_str(&self.layout_text);
                Ok(resolve(tree, read))
            }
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

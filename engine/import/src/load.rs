//! Loading a dump: bytes in, model out.

use cxxray_model::{Import, Model};

use crate::archive::{self, Archive};
use crate::compile::{AskClang, Compile};
use crate::dump::{Decoder, LoadError};
use crate::merge::{self, Conflict};
use crate::resolve::{ReadHeader, resolve, settle};

/// Builds a [`Model`] from the bytes of a dump or a `.cxxray` file, pushed in chunks of any size.
///
/// A dump may be compressed with gzip, and may be in UTF-8 or, with a byte order mark, UTF-16.
/// Several translation units in one file are merged.
#[derive(Default)]
pub struct Loader {
    /// The input so far, for as long as it may be a `.cxxray` file.
    archive: Vec<u8>,
    decoder: Option<Decoder>,
    layout_text: String,
    has_all_comments: bool,
    compile: Compile,
}

impl Loader {
    /// A loader that has read nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads the next chunk. After an error the loader is of no further use.
    pub fn push(&mut self, chunk: &[u8]) -> Result<(), LoadError> {
        if let Some(decoder) = &mut self.decoder {
            return decoder.push(chunk);
        }
        if self.archive.iter().chain(chunk).zip(archive::MAGIC).all(|(byte, magic)| byte == magic) {
            self.archive.extend_from_slice(chunk);
            return if self.archive.len() > archive::MAX_BYTES { Err(archive::TOO_LARGE) } else { Ok(()) };
        }
        let decoder = self.decoder.insert(Decoder::default());
        decoder.push(&self.archive)?;
        decoder.push(chunk)
    }

    /// Adds the output of clang's `-fdump-record-layouts`, which confirms layouts. Text in front of
    /// the dump is taken without this.
    pub fn add_layout_text(&mut self, text: &str) {
        self.layout_text.push_str(text);
    }

    /// Says that clang was told to keep all comments, so that a dump without any draws no advice.
    pub fn assume_all_comments(&mut self) {
        self.has_all_comments = true;
    }

    /// Says how the dump was made.
    #[doc(hidden)]
    pub fn describe_compile(&mut self, compile: Compile) {
        self.compile = compile;
    }

    /// Whether the input so far is a `.cxxray` file, and not a dump.
    pub fn is_archive(&self) -> bool {
        self.decoder.is_none()
    }

    /// Ends the input and resolves what was read.
    pub fn finish(self) -> Result<Model, LoadError> {
        Ok(self.open(None)?.model)
    }

    /// As [`Loader::finish`], and takes what the dump omits from the headers.
    pub fn finish_with_sources(self, read: ReadHeader) -> Result<Model, LoadError> {
        Ok(self.open(Some(read))?.model)
    }

    /// As [`Loader::open`], but a `.cxxray` file whose model is damaged gives its work, with no types.
    #[doc(hidden)]
    pub fn open_or_salvage(self, read: Option<ReadHeader>) -> Result<Archive, LoadError> {
        if self.is_archive() && !self.archive.is_empty() {
            let mut archive = Archive::salvage(&self.archive)?;
            settle(&mut archive.model, read, &self.layout_text);
            Ok(archive)
        } else {
            self.open(read)
        }
    }

    /// As [`Loader::finish`] or [`Loader::finish_with_sources`], with all else that a `.cxxray` file holds.
    pub fn open(self, read: Option<ReadHeader>) -> Result<Archive, LoadError> {
        self.open_asking(read, None)
    }

    /// As [`Loader::open`], and has clang settle what is still in doubt.
    #[doc(hidden)]
    pub fn open_asking(
        self,
        mut read: Option<ReadHeader>,
        mut ask: Option<AskClang>,
    ) -> Result<Archive, LoadError> {
        let Some(decoder) = self.decoder else {
            if self.archive.is_empty() {
                return Err(LoadError::Empty);
            }
            let mut archive = Archive::read(&self.archive)?;
            settle(&mut archive.model, read, &self.layout_text);
            return Ok(archive);
        };
        let mut models = decoder.finish()?.into_iter().map(|mut unit| {
            unit.layout_text.push_str(&self.layout_text);
            let read = read.as_mut().map(|read| &mut **read as ReadHeader);
            resolve(unit, &self.compile, read, ask.as_mut().map(|ask| &mut **ask as AskClang))
        });
        let mut model = models.next().ok_or(LoadError::Empty)?;
        models.try_for_each(|unit| merge::join(&mut model, &unit, 0).map(drop))?;
        model.origin.has_comments |= self.has_all_comments;
        Ok(model.into())
    }
}

impl Import<LoadError, Conflict> for Model {
    fn read_dump(dump: &[u8]) -> Result<Self, LoadError> {
        let mut loader = Loader::new();
        loader.push(dump)?;
        loader.finish()
    }

    fn add_model(&mut self, other: &Self) -> Result<(), LoadError> {
        merge::join(self, other, self.origin.inputs).map(drop)
    }

    fn find_conflicts(&self) -> Vec<Conflict> {
        merge::conflicts(self)
    }
}

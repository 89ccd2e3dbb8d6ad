//! Undoes what saving did to a dump: gzip, a byte order mark, PowerShell's UTF-16.

use std::io::{self, Write};

use flate2::write::MultiGzDecoder;

use super::{LoadError, Reader, Unit};
use crate::text::{Utf16, mark_of};

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// Enough of the start to see a magic number or a byte order mark.
const SIGNATURE_BYTES: usize = 3;
/// Little enough to stay in the processor's cache.
const UTF16_PIECE_BYTES: usize = 128 * 1024;

/// Feeds a [`Reader`] from the bytes of a file.
pub(crate) enum Decoder {
    Start(Vec<u8>),
    Plain(Box<Transcoder>),
    Gzip(Box<MultiGzDecoder<Transcoder>>),
}

impl Default for Decoder {
    fn default() -> Self {
        Self::Start(Vec::new())
    }
}

impl Decoder {
    pub(crate) fn push(&mut self, bytes: &[u8]) -> Result<(), LoadError> {
        match self {
            Self::Start(start) => {
                start.extend_from_slice(bytes);
                if start.len() < SIGNATURE_BYTES {
                    return Ok(());
                }
                let start = std::mem::take(start);
                *self = if start.starts_with(&GZIP_MAGIC) {
                    Self::Gzip(Box::new(MultiGzDecoder::new(Transcoder::default())))
                } else {
                    Self::Plain(Box::default())
                };
                self.push(&start)
            }
            Self::Plain(text) => text.push(bytes),
            Self::Gzip(gzip) => gzip.write_all(bytes).map_err(from_gzip),
        }
    }

    pub(crate) fn finish(self) -> Result<Vec<Unit>, LoadError> {
        match self {
            Self::Start(start) => Transcoder { start: Some(start), ..Transcoder::default() }.finish(),
            Self::Plain(text) => text.finish(),
            Self::Gzip(gzip) => gzip.finish().map_err(from_gzip)?.finish(),
        }
    }
}

fn from_gzip(error: io::Error) -> LoadError {
    error.downcast().unwrap_or_else(|error| LoadError::Gzip(error.to_string()))
}

pub(crate) struct Transcoder {
    /// The first bytes, until there are enough to tell the encoding.
    start: Option<Vec<u8>>,
    utf16: Option<Utf16>,
    reader: Reader,
}

impl Default for Transcoder {
    fn default() -> Self {
        Self { start: Some(Vec::new()), utf16: None, reader: Reader::default() }
    }
}

impl Transcoder {
    fn push(&mut self, bytes: &[u8]) -> Result<(), LoadError> {
        if let Some(start) = &mut self.start {
            start.extend_from_slice(bytes);
            return if start.len() < SIGNATURE_BYTES { Ok(()) } else { self.begin() };
        }
        let Some(utf16) = &mut self.utf16 else { return self.reader.push(bytes) };
        bytes.chunks(UTF16_PIECE_BYTES).try_for_each(|piece| self.reader.push(&utf16.decode(piece)))
    }

    fn begin(&mut self) -> Result<(), LoadError> {
        let Some(start) = self.start.take() else { return Ok(()) };
        let (mark_bytes, utf16) = mark_of(&start);
        self.utf16 = utf16;
        self.push(&start[mark_bytes..])
    }

    fn finish(mut self) -> Result<Vec<Unit>, LoadError> {
        self.begin()?;
        self.reader.finish()
    }
}

impl Write for Transcoder {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

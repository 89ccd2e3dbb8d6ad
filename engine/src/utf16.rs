//! The UTF-16 that PowerShell's `>` makes, as a stream.
//!
//! encoding_rs's own decoder would bring the tables of every other encoding, a tenth of the site's size.

use std::io::{self, Cursor, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

const READ_BYTES: usize = 64 * 1024;

pub(crate) struct Utf16 {
    is_big_endian: bool,
    /// The start of a character whose rest is yet to come.
    pending: Vec<u8>,
}

impl Utf16 {
    /// A decoder if the text has UTF-16's byte order mark, and the text after any mark.
    pub(crate) fn after_mark(text: &[u8]) -> (Option<Self>, &[u8]) {
        let (encoding, length) = Encoding::for_bom(text).unwrap_or((UTF_8, 0));
        let decoder = Self { is_big_endian: encoding == UTF_16BE, pending: Vec::new() };
        ((encoding != UTF_8).then_some(decoder), &text[length..])
    }

    pub(crate) fn decode(&mut self, bytes: &[u8]) -> Vec<u8> {
        self.pending.extend_from_slice(bytes);
        let unit =
            |&pair| if self.is_big_endian { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) };
        let mut units: Vec<u16> = self.pending.as_chunks().0.iter().map(unit).collect();
        units.pop_if(|last| (0xd800..0xdc00).contains(last));
        self.pending.drain(..2 * units.len());
        let mut text = vec![0; 3 * units.len()];
        let length = encoding_rs::mem::convert_utf16_to_utf8(&units, &mut text);
        text.truncate(length);
        text
    }

    pub(crate) fn reader(self, source: impl Read) -> impl Read {
        Reader { source, decoder: self, text: Cursor::default() }
    }
}

struct Reader<R> {
    source: R,
    decoder: Utf16,
    text: Cursor<Vec<u8>>,
}

impl<R: Read> Read for Reader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.text.position() == self.text.get_ref().len() as u64 {
            let mut bytes = vec![0; READ_BYTES];
            match self.source.read(&mut bytes)? {
                0 => return Ok(0),
                length => self.text = Cursor::new(self.decoder.decode(&bytes[..length])),
            }
        }
        self.text.read(buffer)
    }
}

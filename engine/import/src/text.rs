//! A file as UTF-8, whichever byte order mark it has.
//!
//! `encoding_rs` does this too, but cannot leave out its tables of other encodings, which are 140 KB of the site.

use std::io::{self, Read};

const UTF_8_MARK: &[u8] = b"\xEF\xBB\xBF";
/// Little enough to stay in the processor's cache.
const PIECE_BYTES: usize = 128 * 1024;

/// The length of the byte order mark that a file starts with, and a decoder if that says UTF-16.
pub(crate) fn mark_of(start: &[u8]) -> (usize, Option<Utf16>) {
    match start {
        [first @ 0xff, 0xfe, ..] | [first @ 0xfe, 0xff, ..] => {
            (2, Some(Utf16 { is_big_endian: *first == 0xfe, rest: Vec::new() }))
        }
        _ => (if start.starts_with(UTF_8_MARK) { UTF_8_MARK.len() } else { 0 }, None),
    }
}

pub(crate) struct Utf16 {
    is_big_endian: bool,
    /// The bytes of a character that the last piece cut.
    rest: Vec<u8>,
}

impl Utf16 {
    pub(crate) fn decode(&mut self, piece: &[u8]) -> Vec<u8> {
        self.rest.extend_from_slice(piece);
        let unit = |&pair: &[u8; 2]| {
            if self.is_big_endian { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) }
        };
        let mut units: Vec<u16> = self.rest.as_chunks().0.iter().map(unit).collect();
        units.pop_if(|unit| (0xd800..0xdc00).contains(unit));
        self.rest.drain(..2 * units.len());
        // Nearly all of a dump is ASCII, which is copied many times faster.
        if units.iter().fold(0, |all, unit| all | unit) < 0x80 {
            units.into_iter().map(|unit| unit as u8).collect()
        } else {
            String::from_utf16_lossy(&units).into_bytes()
        }
    }
}

/// Reads `input` without its byte order mark, and as UTF-8 if it is UTF-16.
pub fn utf8<'a>(mut input: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut start = Vec::new();
    input.by_ref().take(UTF_8_MARK.len() as u64).read_to_end(&mut start)?;
    let (length, utf16) = mark_of(&start);
    let input = Box::new(io::Cursor::new(start.split_off(length)).chain(input));
    Ok(match utf16 {
        Some(utf16) => Box::new(Decoding { input, utf16, text: io::Cursor::default() }),
        None => input,
    })
}

struct Decoding<'a> {
    input: Box<dyn Read + 'a>,
    utf16: Utf16,
    text: io::Cursor<Vec<u8>>,
}

impl Read for Decoding<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.text.position() == self.text.get_ref().len() as u64 {
            let mut piece = vec![0; PIECE_BYTES];
            let length = self.input.read(&mut piece)?;
            if length == 0 {
                return Ok(0);
            }
            self.text = io::Cursor::new(self.utf16.decode(&piece[..length]));
        }
        self.text.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::mark_of;

    #[test]
    fn a_character_may_be_cut_anywhere() {
        let text = "aé€😀z";
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(order).collect();
            for length in 1..bytes.len() {
                let mut utf16 = mark_of(&bytes).1.unwrap();
                let decoded: Vec<u8> =
                    bytes[2..].chunks(length).flat_map(|piece| utf16.decode(piece)).collect();
                assert_eq!(decoded, text.as_bytes());
            }
        }
    }
}

//! Strings between quotes, and bytes in hexadecimal.

use std::fmt::Write;

use crate::facts::{ESCAPE_LETTERS, ESCAPED_BYTES};

/// Each byte that has a letter, and that letter.
fn escapes() -> impl Iterator<Item = (u8, u8)> {
    ESCAPED_BYTES.iter().copied().zip(ESCAPE_LETTERS.iter().copied())
}

/// Appends a string as a checkpoint spells it.
pub fn quote(bytes: &[u8], out: &mut String) {
    out.push('"');
    // ICG2 wrote high bytes as `\xffffffNN`, which a reader must be able to tell from `\xff` and an `f`.
    let mut follows_ff = false;
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match escapes().find(|escape| char::from(escape.0) == character) {
                Some(escape) => out.extend(['\\', char::from(escape.1)]),
                None if character.is_ascii_control() || (follows_ff && character == 'f') => {
                    _ = write!(out, "\\x{:02x}", u32::from(character));
                }
                None => out.push(character),
            }
            follows_ff = false;
        }
        for &byte in chunk.invalid() {
            _ = write!(out, "\\x{byte:02x}");
            follows_ff = byte == 0xff;
        }
    }
    out.push('"');
}

/// The bytes that the text between two quotes stands for. An unknown escape reads as written.
pub(crate) fn unescape(mut text: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    while let [first, rest @ ..] = text {
        let (byte, length) = if *first == b'\\' { escape(rest) } else { None }.unwrap_or((*first, 0));
        bytes.push(byte);
        text = &rest[length..];
    }
    bytes
}

/// The byte that follows a backslash, and the length of its spelling.
fn escape(text: &[u8]) -> Option<(u8, usize)> {
    let hex_at = |start: usize| Some((*unhex(text.get(start..start + 2)?)?.first()?, start + 2));
    match *text.first()? {
        b'x' => hex_at(7)
            .filter(|wide| text.starts_with(b"xffffff") && wide.0 >= 0x80)
            .or_else(|| hex_at(1))
            .or_else(|| Some((char::from(*text.get(1)?).to_digit(16)? as u8, 2))),
        b'\'' => Some((b'\'', 1)),
        letter => escapes().find(|escape| escape.1 == letter).map(|escape| (escape.0, 1)),
    }
}

/// The code of the character between two single quotes.
pub(crate) fn character(text: &[u8]) -> Option<u8> {
    match text {
        [byte] => Some(*byte),
        [b'\\', digits @ ..] if digits.iter().all(u8::is_ascii_digit) => {
            u8::from_str_radix(str::from_utf8(digits).ok()?, 8).ok()
        }

        [b'\\', rest @ ..] => escape(rest).filter(|escape| escape.1 == rest.len()).map(|escape| escape.0),
        _ => None,
    }
}

pub fn hex(bytes: &[u8], out: &mut String) {
    bytes.iter().for_each(|byte| _ = write!(out, "{byte:02x}"));
}

pub(crate) fn unhex(text: &[u8]) -> Option<Vec<u8>> {
    let digit = |digit: &u8| char::from(*digit).to_digit(16);
    text.chunks(2).map(|pair| Some((digit(pair.first()?)? * 16 + digit(pair.get(1)?)?) as u8)).collect()
}

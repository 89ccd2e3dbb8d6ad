//! JSON tokens, read from input that may end at any byte.
//!
//! The site is compiled for size, which inlines only what insists on it.

use std::borrow::Cow;

use wide::u8x16;

/// Why reading cannot go on.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stop {
    /// The input ends here. The caller goes back to a safe place and waits for more.
    Incomplete,
    /// Something else should stand at the cursor.
    Expected(&'static str),
    /// A key came before those that clang writes first.
    Reordered,
    /// The input is past a limit.
    OverLimit(&'static str),
    /// The document is not a declaration.
    NotADump,
}

pub(super) type Step<T> = Result<T, Stop>;

/// A string as it stands in the input, quotes and escapes included.
#[derive(Clone, Copy, Default)]
pub(super) struct Raw<'a>(&'a [u8]);

impl<'a> Raw<'a> {
    /// What stands between the quotes, or all of a number or keyword.
    #[inline(always)]
    pub(super) fn bytes(self) -> &'a [u8] {
        match self.0 {
            [b'"', inside @ .., b'"'] => inside,
            bare => bare,
        }
    }

    pub(super) fn text(self) -> Cow<'a, str> {
        let bytes = self.bytes();
        let unescaped = memchr::memchr(b'\\', bytes).and_then(|_| serde_json::from_slice(self.0).ok());
        match (unescaped, str::from_utf8(bytes)) {
            (Some(text), _) => Cow::Owned(text),
            // The lossy conversion is far slower, even where it changes nothing.
            (None, Ok(text)) => Cow::Borrowed(text),
            (None, Err(_)) => String::from_utf8_lossy(bytes),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) position: usize,
}

impl<'a> Cursor<'a> {
    /// The next byte that is not white space.
    #[inline(always)]
    pub(super) fn peek(&mut self) -> Step<u8> {
        match self.bytes[self.position..] {
            [byte @ b'!'..=u8::MAX, ..] => Ok(byte),
            [b' ', byte @ b'!'..=u8::MAX, ..] => {
                self.position += 1;
                Ok(byte)
            }
            _ => self.peek_past_indentation(),
        }
    }

    /// Two thirds of a dump is indentation.
    fn peek_past_indentation(&mut self) -> Step<u8> {
        let mut position = self.position;
        let next = loop {
            match self.bytes.get(position) {
                None => break Err(Stop::Incomplete),
                Some(b' ' | b'\n' | b'\r' | b'\t') => position += 1,
                Some(&byte) => break Ok(byte),
            }
            position = past_spaces(self.bytes, position);
        };
        self.position = position;
        next
    }

    /// Takes the next byte if it is `byte`.
    #[inline(always)]
    pub(super) fn eat(&mut self, byte: u8) -> Step<bool> {
        let is_there = self.peek()? == byte;
        self.position += usize::from(is_there);
        Ok(is_there)
    }

    #[inline(always)]
    pub(super) fn expect(&mut self, byte: u8, description: &'static str) -> Step<()> {
        if self.eat(byte)? { Ok(()) } else { Err(Stop::Expected(description)) }
    }

    pub(super) fn string(&mut self) -> Step<Raw<'a>> {
        self.expect(b'"', "a string")?;
        let (start, mut position) = (self.position - 1, self.position);
        loop {
            position = past_plain_text(self.bytes, position);
            match self.bytes[position..] {
                [b'"', ..] => {
                    self.position = position + 1;
                    return Ok(Raw(&self.bytes[start..self.position]));
                }
                [] | [b'\\'] => return Err(Stop::Incomplete),
                [b'\\', ..] => position += 2,
                _ => position += 1,
            }
        }
    }

    /// A string, number or keyword.
    pub(super) fn scalar(&mut self) -> Step<Raw<'a>> {
        if self.peek()? == b'"' {
            return self.string();
        }
        let mut end = self.position;
        while let b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'-' | b'+' | b'.' =
            self.bytes.get(end).ok_or(Stop::Incomplete)?
        {
            end += 1;
        }
        let word = &self.bytes[std::mem::replace(&mut self.position, end)..end];
        if word.is_empty() { Err(Stop::Expected("a value")) } else { Ok(Raw(word)) }
    }

    pub(super) fn is_true(&mut self) -> Step<bool> {
        Ok(self.scalar()?.bytes() == b"true")
    }

    pub(super) fn number(&mut self) -> Step<u32> {
        self.peek()?;
        let (mut number, mut end) = (0_u32, self.position);
        while let Some(&digit @ b'0'..=b'9') = self.bytes.get(end) {
            number = number.wrapping_mul(10).wrapping_add(u32::from(digit - b'0'));
            end += 1;
        }
        if matches!((end - self.position, self.bytes.get(end)), (1..=9, Some(b',' | b'\n'))) {
            self.position = end;
            return Ok(number);
        }
        self.number_in_any_format()
    }

    #[cold]
    fn number_in_any_format(&mut self) -> Step<u32> {
        let mut number = 0_u64;
        for &byte in self.scalar()?.bytes() {
            number = number * 10 + u64::from(byte.wrapping_sub(b'0'));
            if !byte.is_ascii_digit() || number > u32::MAX.into() {
                return Err(Stop::Expected("a whole number"));
            }
        }
        Ok(number as u32)
    }

    /// The next key of the object that the cursor is in, or `None` after taking its closing brace.
    pub(super) fn key(&mut self) -> Step<Option<&'a [u8]>> {
        // Keys are most of what is read, so clang's own formatting has a path with no calls.
        let bytes = self.bytes;
        let line_end = self.position + usize::from(byte_at(bytes, self.position) == b',');
        if byte_at(bytes, line_end) == b'\n' {
            let start = past_spaces(bytes, line_end + 1);
            match byte_at(bytes, start) {
                b'"' => {
                    let end = past_plain_text(bytes, start + 1);
                    if byte_at(bytes, end) == b'"' && byte_at(bytes, end + 1) == b':' {
                        self.position = end + 2;
                        return Ok(Some(&bytes[start + 1..end]));
                    }
                }
                b'}' if line_end == self.position => {
                    self.position = start + 1;
                    return Ok(None);
                }
                _ => {}
            }
        }
        self.key_in_any_format()
    }

    fn key_in_any_format(&mut self) -> Step<Option<&'a [u8]>> {
        if self.eat(b'}')? {
            return Ok(None);
        }
        self.eat(b',')?;
        let key = self.string()?;
        self.expect(b':', "a colon")?;
        Ok(Some(key.bytes()))
    }

    /// Reads an object. `visit` takes the value of each key.
    #[inline]
    pub(super) fn object(&mut self, mut visit: impl FnMut(&mut Self, &'a [u8]) -> Step<()>) -> Step<()> {
        self.expect(b'{', "an object")?;
        while let Some(key) = self.key()? {
            visit(self, key)?;
        }
        Ok(())
    }

    /// Whether the array that the cursor is in has another element. If not, takes its closing bracket.
    pub(super) fn has_element(&mut self) -> Step<bool> {
        if self.eat(b']')? {
            return Ok(false);
        }
        self.eat(b',')?;
        Ok(true)
    }

    /// Passes over a value that holds no source location.
    pub(super) fn ignore(&mut self) -> Step<()> {
        let mut depth = 0_usize;
        loop {
            match self.peek()? {
                b'{' | b'[' => depth += 1,
                b'}' | b']' if depth > 0 => depth -= 1,
                b',' | b':' if depth > 0 => {}
                _ => {
                    self.scalar()?;
                    self.position -= 1;
                }
            }
            self.position += 1;
            if depth == 0 {
                return Ok(());
            }
        }
    }
}

/// Zero past the end.
#[inline(always)]
fn byte_at(bytes: &[u8], position: usize) -> u8 {
    if position < bytes.len() { bytes[position] } else { 0 }
}

/// Where the spaces from `position` on end. It stops short within 16 bytes of the end.
#[inline(always)]
fn past_spaces(bytes: &[u8], mut position: usize) -> usize {
    while let Some(lanes) = lanes(bytes, position) {
        let spaces = lanes.simd_eq(u8x16::splat(b' ')).to_bitmask().trailing_ones();
        position += spaces as usize;
        if spaces < 16 {
            break;
        }
    }
    position
}

/// Where the next quote or backslash is. It stops short within 16 bytes of the end.
#[inline(always)]
fn past_plain_text(bytes: &[u8], mut position: usize) -> usize {
    while let Some(lanes) = lanes(bytes, position) {
        let special = lanes.simd_eq(u8x16::splat(b'"')) | lanes.simd_eq(u8x16::splat(b'\\'));
        let plain = (special.to_bitmask() | 1 << 16).trailing_zeros();
        position += plain as usize;
        if plain < 16 {
            break;
        }
    }
    position
}

#[inline(always)]
fn lanes(bytes: &[u8], position: usize) -> Option<u8x16> {
    Some(u8x16::from_array(*bytes.get(position..)?.first_chunk()?))
}

#[cfg(test)]
mod tests {
    use super::Cursor;

    #[test]
    fn the_quick_paths_read_what_the_general_ones_do() {
        let spaces = " ".repeat(15);
        let pieces =
            [",", "\n", ",\n", "\r", " ", &spaces, "\"", "\"key\":", "\\", ":", "}", "7", "42949", "x"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100_000 {
            let text: String = (0..random.usize(..14)).filter_map(|_| random.choice(pieces)).collect();
            let [mut quick, mut general] = [Cursor { bytes: text.as_bytes(), position: 0 }; 2];
            let keys = [quick.key(), general.key_in_any_format()].map(|key| format!("{key:?}"));
            assert_eq!((&keys[0], quick.position), (&keys[1], general.position), "{text:?}");

            (quick.position, general.position) = (0, 0);
            let numbers = [quick.number(), general.number_in_any_format()].map(|it| format!("{it:?}"));
            assert_eq!((&numbers[0], quick.position), (&numbers[1], general.position), "{text:?}");
        }
    }
}

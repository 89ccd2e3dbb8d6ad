//! JSON tokens, read from input that may end at any byte.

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
    pub(super) fn bytes(self) -> &'a [u8] {
        match self.0 {
            [b'"', inside @ .., b'"'] => inside,
            bare => bare,
        }
    }

    pub(super) fn text(self) -> Cow<'a, str> {
        let bytes = self.bytes();
        let unescaped = bytes.contains(&b'\\').then(|| serde_json::from_slice(self.0).ok()).flatten();
        unescaped.map_or_else(|| String::from_utf8_lossy(bytes), Cow::Owned)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) position: usize,
}

impl<'a> Cursor<'a> {
    fn lanes(&self) -> Option<u8x16> {
        self.bytes[self.position..].first_chunk().map(|&chunk| u8x16::from_array(chunk))
    }

    /// The next byte that is not white space.
    #[inline]
    pub(super) fn peek(&mut self) -> Step<u8> {
        loop {
            let byte = *self.bytes.get(self.position).ok_or(Stop::Incomplete)?;
            if !byte.is_ascii_whitespace() {
                return Ok(byte);
            }
            self.position += 1;
            // Two thirds of a dump is indentation.
            while let Some(lanes) = self.lanes() {
                let spaces = lanes.simd_eq(u8x16::splat(b' ')).to_bitmask().trailing_ones();
                self.position += spaces as usize;
                if spaces < 16 {
                    break;
                }
            }
        }
    }

    /// Takes the next byte if it is `byte`.
    #[inline]
    pub(super) fn eat(&mut self, byte: u8) -> Step<bool> {
        let is_there = self.peek()? == byte;
        self.position += usize::from(is_there);
        Ok(is_there)
    }

    #[inline]
    pub(super) fn expect(&mut self, byte: u8, description: &'static str) -> Step<()> {
        if self.eat(byte)? { Ok(()) } else { Err(Stop::Expected(description)) }
    }

    #[inline]
    pub(super) fn string(&mut self) -> Step<Raw<'a>> {
        self.expect(b'"', "a string")?;
        let start = self.position - 1;
        loop {
            while let Some(lanes) = self.lanes() {
                let special = lanes.simd_eq(u8x16::splat(b'"')) | lanes.simd_eq(u8x16::splat(b'\\'));
                let plain = special.to_bitmask().trailing_zeros().min(16);
                self.position += plain as usize;
                if plain < 16 {
                    break;
                }
            }
            match self.bytes[self.position..] {
                [b'"', ..] => {
                    self.position += 1;
                    return Ok(Raw(&self.bytes[start..self.position]));
                }
                [] | [b'\\'] => return Err(Stop::Incomplete),
                [b'\\', ..] => self.position += 2,
                _ => self.position += 1,
            }
        }
    }

    /// A string, number or keyword.
    pub(super) fn scalar(&mut self) -> Step<Raw<'a>> {
        if self.peek()? == b'"' {
            return self.string();
        }
        let rest = &self.bytes[self.position..];
        let is_end = |byte: &u8| !(byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'+' | b'.'));
        match rest.iter().position(is_end) {
            None => Err(Stop::Incomplete),
            Some(0) => Err(Stop::Expected("a value")),
            Some(length) => {
                self.position += length;
                Ok(Raw(&rest[..length]))
            }
        }
    }

    pub(super) fn is_true(&mut self) -> Step<bool> {
        Ok(self.scalar()?.bytes() == b"true")
    }

    pub(super) fn number(&mut self) -> Step<u32> {
        let digit =
            |number: u32, &byte: &u8| number.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?);
        self.scalar()?.bytes().iter().try_fold(0, digit).ok_or(Stop::Expected("a whole number"))
    }

    /// The next key of the object that the cursor is in, or `None` after taking its closing brace.
    #[inline]
    pub(super) fn key(&mut self) -> Step<Option<&'a [u8]>> {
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

//! The tokens that the text formats share.

use std::io::Read;

use cxxray_import::text::utf8;

use super::statement::{Fault, Form};
use crate::facts::MAX_BRACKETS;
use crate::objects::{Problem, name_length, strings};

/// Drops a byte order mark, undoes the UTF-16 that PowerShell's `>` makes, and ends with LF lines that end with CR.
pub(super) fn decode(bytes: &[u8]) -> Vec<u8> {
    let mut text = Vec::with_capacity(bytes.len());
    utf8(bytes).and_then(|mut it| it.read_to_end(&mut text)).expect("memory can be read");
    if memchr::memchr2(b'\r', b'\n', &text)
        .is_some_and(|at| text[at] == b'\r' && text.get(at + 1) != Some(&b'\n'))
    {
        text.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    }
    text
}

/// A position in a file. Strings may hold any bytes, so the file need not be UTF-8.
#[derive(Clone)]
pub(super) struct Scanner<'t> {
    text: &'t [u8],
    pub(super) at: usize,
    depth: usize,
}

impl<'t> Scanner<'t> {
    pub(super) fn new(text: &'t [u8]) -> Self {
        Self { text, at: 0, depth: 0 }
    }

    pub(super) fn rest(&self) -> &'t [u8] {
        &self.text[self.at..]
    }

    pub(super) fn expected(&self, what: &'static str) -> Fault {
        Fault::new(self.at, Problem::Expected(what))
    }

    /// Passes over white space and comments, and gives the byte after them.
    pub(super) fn peek(&mut self) -> Option<u8> {
        loop {
            let rest = self.rest().trim_ascii_start();
            self.at = self.text.len() - rest.len();
            self.at += match rest {
                [b'\x0b', ..] => 1,
                [b'/', b'/', ..] => memchr::memchr2(b'\r', b'\n', rest).unwrap_or(rest.len()),
                [b'/', b'*', body @ ..] if let Some(end) = memchr::memmem::find(body, b"*/") => end + 4,
                _ => return rest.first().copied(),
            };
        }
    }

    /// What follows any white space and comments, which are not passed over.
    pub(super) fn ahead(&self) -> &'t [u8] {
        let mut ahead = self.clone();
        ahead.peek();
        ahead.rest()
    }

    /// Whether the line or the file ends before anything else comes.
    pub(super) fn ends_line(&self) -> bool {
        let (rest, ahead) = (self.rest(), self.ahead());
        ahead.is_empty() || rest[..rest.len() - ahead.len()].contains(&b'\n')
    }

    pub(super) fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    pub(super) fn expect(&mut self, byte: u8, what: &'static str) -> Result<(), Fault> {
        if self.eat(byte) { Ok(()) } else { Err(self.expected(what)) }
    }

    pub(super) fn take(&mut self, length: usize) -> Result<&'t str, Fault> {
        let taken = str::from_utf8(&self.rest()[..length]).map_err(|_| self.expected("UTF-8 text"))?;
        self.at += length;
        Ok(taken)
    }

    /// A name, with any qualifiers and template arguments.
    pub(super) fn name(&mut self, what: &'static str) -> Result<&'t str, Fault> {
        self.peek();
        match name_length(self.rest()) {
            0 => Err(self.expected(what)),
            length => self.take(length),
        }
    }

    /// A name with the members and indices after it. It may start with `#`.
    pub(super) fn path(&mut self, what: &'static str) -> Result<&'t str, Fault> {
        let mut length = usize::from(self.peek() == Some(b'#'));
        let rest = self.rest();
        length += name_length(&rest[length..]);
        while length > 0 {
            length += match rest[length..] {
                [b'.', ref label @ ..] => 1 + name_length(label),
                [b'[', ref index @ ..] => match index
                    .iter()
                    .position(|byte| !(byte.is_ascii_digit() || b" +".contains(byte)))
                {
                    Some(end) if index[end] == b']' => end + 2,
                    _ => return Err(Fault::new(self.at + length + 1, Problem::Expected("an index and `]`"))),
                },
                _ => return self.take(length),
            };
        }
        Err(self.expected(what))
    }

    /// A number or a word, with its sign.
    pub(super) fn scalar(&mut self) -> Result<&'t str, Fault> {
        if self.peek().is_some_and(|first| first.is_ascii_alphabetic() || first == b'_' || first >= 0x80) {
            return self.name("a value");
        }
        match self
            .rest()
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte))
            .count()
        {
            0 => Err(self.expected("a value")),
            length => self.take(length),
        }
    }

    pub(super) fn count(&mut self) -> Result<u64, Fault> {
        self.peek();
        let fault = self.expected("a whole number that is not negative");
        self.scalar().ok().and_then(|digits| digits.parse().ok()).ok_or(fault)
    }

    /// A string with its quotes. It ends on the line where it starts.
    pub(super) fn quoted(&mut self) -> Result<&'t [u8], Fault> {
        if self.peek() != Some(b'"') {
            return Err(self.expected("a string"));
        }
        let (rest, mut length) = (self.rest(), 1);
        loop {
            length += match rest.get(length) {
                Some(b'"') => break,
                Some(b'\\') => 2,
                Some(b'\n') | None => return Err(self.expected("a string that ends on its line")),
                Some(_) => 1,
            };
        }
        self.at += length + 1;
        Ok(&rest[..=length])
    }

    pub(super) fn string(&mut self) -> Result<Vec<u8>, Fault> {
        self.quoted().map(|quoted| strings::unescape(&quoted[1..quoted.len() - 1]))
    }

    /// One character in single quotes. Any stands for itself, so `'''` and `'\'` are valid.
    pub(super) fn character(&mut self) -> Result<u8, Fault> {
        let rest = self.rest();
        let closing = |&end: &usize| rest.get(end) == Some(&b'\'') && rest.get(end + 1) != Some(&b'\'');
        let found = (2..=11).find(closing).and_then(|end| Some((end, strings::character(&rest[1..end])?)));
        let (end, code) = found.ok_or_else(|| self.expected("one character in quotes"))?;
        self.at += end + 1;
        Ok(code)
    }

    /// The `("...")` after the word `bytes`.
    pub(super) fn bytes(&mut self) -> Result<Form<'t>, Fault> {
        self.expect(b'(', "`(`")?;
        let fault = self.expected("pairs of hexadecimal digits");
        let bytes = strings::unhex(&self.string()?).ok_or(fault)?;
        self.expect(b')', "`)`")?;
        Ok(Form::Bytes(bytes))
    }

    /// Reads the items of a list whose opening bracket has been read.
    pub(super) fn items<T>(
        &mut self,
        (separator, closer, what): (Option<u8>, u8, &'static str),
        mut item: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        self.nested(|scanner| {
            let mut items = Vec::new();
            while !scanner.eat(closer) {
                if let Some(separator) = separator.filter(|_| !items.is_empty()) {
                    scanner.expect(separator, what)?;
                }
                items.push(item(scanner)?);
            }
            Ok(items)
        })
    }

    pub(super) fn is_nested(&self) -> bool {
        self.depth > 0
    }

    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Result<T, Fault> {
        if self.depth >= MAX_BRACKETS {
            return Err(Fault::new(self.at, Problem::TooDeep));
        }
        self.depth += 1;
        let outcome = read(self);
        self.depth -= 1;
        outcome
    }
}

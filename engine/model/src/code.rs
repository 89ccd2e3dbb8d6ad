//! A header's bytes, with its code told from its comments, literals and directives.

use std::ops::Range;

use crate::Location;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// The text of a header.
pub struct Code {
    /// As they were given.
    pub bytes: Vec<u8>,
    /// The same bytes, with spaces for all but code.
    pub bare: Vec<u8>,
    /// Its directives, in order.
    pub directives: Vec<Directive>,
    line_starts: Vec<usize>,
}

/// A line for the preprocessor.
pub struct Directive {
    /// Its bytes, with the line break.
    pub range: Range<usize>,
    /// The word after `#`.
    pub name: String,
    /// What follows the name, without comments.
    pub argument: String,
}

impl Code {
    /// Reads a file.
    pub fn new(bytes: Vec<u8>) -> Self {
        let line_starts =
            [0].into_iter().chain(memchr::memchr_iter(b'\n', &bytes).map(|end| end + 1)).collect();
        let mut code = Self { bare: bytes.clone(), bytes, directives: Vec::new(), line_starts };
        code.blank();
        code
    }

    /// Where the text starts.
    pub fn start(&self) -> usize {
        if self.bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 }
    }

    /// Where a location may be. Lines and columns stay right when line ends are converted, and offsets do not.
    ///
    /// In the first line, clang counted a byte order mark that may since have come or gone.
    pub fn offsets_of(&self, location: Location) -> impl Iterator<Item = usize> {
        let line_start = (location.line as usize).checked_sub(1).and_then(|line| self.line_starts.get(line));
        let offset = line_start.and_then(|start| (start + location.column as usize).checked_sub(1));
        let shifts: &[isize] = if location.line == 1 { &[0, 3, -3] } else { &[0] };
        let offsets = shifts.iter().filter_map(move |&shift| offset?.checked_add_signed(shift));
        offsets.filter(|&offset| offset < self.bytes.len())
    }

    /// The number of the line that an offset is in, and where that line starts.
    pub fn line_at(&self, offset: usize) -> (usize, usize) {
        let number = self.line_starts.partition_point(|&start| start <= offset);
        (number, self.line_starts[number - 1].max(self.start()))
    }

    /// The identifier that starts at an offset, or nothing.
    pub fn word_at(&self, offset: usize) -> &[u8] {
        word(&self.bare[offset..])
    }

    /// Whether the word at an offset may be a macro that declares `name`, which is not written there.
    pub fn may_hide(&self, offset: usize, name: &str) -> bool {
        let text = self.word_at(offset);
        let is_capitals = text.len() > 1
            && text.iter().any(u8::is_ascii_uppercase)
            && !text.iter().any(u8::is_ascii_lowercase);
        let is_call = self.bare[offset + text.len()..].trim_ascii_start().starts_with(b"(");
        // Libraries give names a prefix or a version with macros in lower case.
        let is_part = text.len() > 2 && memchr::memmem::find(name.as_bytes(), text).is_some();
        let is_defined =
            || self.directives.iter().any(|it| it.name == "define" && word(it.argument.as_bytes()) == text);
        !text.is_empty() && (is_capitals || is_call || is_part || is_defined())
    }

    fn blank(&mut self) {
        let mut at = self.start();
        self.bare[..at].fill(b' ');
        let mut starts_line = true;
        let mut directive: Option<(usize, Vec<u8>)> = None;
        while at < self.bytes.len() {
            let (length, piece) = next_piece(&self.bytes[at..]);
            let text = &self.bytes[at..at + length];
            let ends_line = text == b"\n";
            if starts_line && text == b"#" {
                directive = Some((at, Vec::new()));
            } else if let Some((_, words)) = &mut directive {
                words.extend(if piece == Piece::Comment { b" " } else { text });
            }
            starts_line =
                ends_line || (starts_line && (piece == Piece::Comment || text[0].is_ascii_whitespace()));
            if piece != Piece::Code || directive.is_some() {
                self.bare[at..at + length].fill(b' ');
            }
            at += length;
            if let Some((start, words)) = directive.take_if(|_| ends_line || at == self.bytes.len()) {
                let (name, argument) = words.trim_ascii().split_at(word(words.trim_ascii()).len());
                let [name, argument] =
                    [name, argument.trim_ascii()].map(|it| String::from_utf8_lossy(it).into());
                self.directives.push(Directive { range: start..at, name, argument });
            }
        }
    }
}

#[derive(PartialEq)]
enum Piece {
    Code,
    Comment,
    Literal,
}

/// Whether a byte can be part of an identifier.
pub fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

fn word(text: &[u8]) -> &[u8] {
    &text[..text.iter().take_while(|&&byte| is_word(byte)).count()]
}

fn next_piece(text: &[u8]) -> (usize, Piece) {
    let through = |end: &[u8], from: usize| {
        memchr::memmem::find(&text[from..], end).map_or(text.len(), |at| from + at + end.len())
    };
    let name = word(text);
    match text {
        [b'\\', b'\n', ..] => (2, Piece::Comment),
        [b'\\', b'\r', b'\n', ..] => (3, Piece::Comment),
        [b'/', b'*', ..] => (through(b"*/", 2), Piece::Comment),
        [b'/', b'/', ..] => (until_unescaped(text, b'\n'), Piece::Comment),
        &[quote @ (b'"' | b'\''), ..] => {
            let end = until_unescaped(text, quote);
            (end + usize::from(text.get(end) == Some(&quote)), Piece::Literal)
        }
        [b'0'..=b'9', ..] => (text.iter().take_while(|&&it| is_word(it) || it == b'\'').count(), Piece::Code),
        _ if matches!(name, b"R" | b"LR" | b"uR" | b"UR" | b"u8R") && text.get(name.len()) == Some(&b'"') => {
            let tag = text[name.len() + 1..].split(|&byte| byte == b'(').next().unwrap_or_default();
            (through(&[b")", tag, b"\""].concat(), name.len() + 1), Piece::Literal)
        }
        _ => (name.len().max(1), Piece::Code),
    }
}

/// The offset of the first `end` or line break, after the first byte, that no backslash escapes.
fn until_unescaped(text: &[u8], end: u8) -> usize {
    let mut at = 1;
    loop {
        match text.get(at..).unwrap_or_default() {
            [] => return text.len(),
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', ..] => at += 2,
            [byte, ..] if *byte == end || *byte == b'\n' => return at,
            _ => at += 1,
        }
    }
}

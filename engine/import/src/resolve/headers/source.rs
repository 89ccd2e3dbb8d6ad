//! The text of one header, as the preprocessor sees it before it expands anything.

use cxxray_model::Location;

/// A line, with its continuations joined and its comments blanked.
pub(super) struct Line {
    /// Where it starts, from 1.
    pub(super) number: u32,
    pub(super) text: String,
}

impl Line {
    /// The name of the directive and what follows it, if the line is one.
    pub(super) fn directive(&self) -> Option<(&str, &str)> {
        let (name, rest) = split_word(self.text.trim_start().strip_prefix('#')?.trim_start());
        Some((name, rest.trim()))
    }
}

/// `#define name(parameters) body`.
pub(super) struct Macro<'a> {
    pub(super) name: &'a str,
    pub(super) parameters: Vec<&'a str>,
    pub(super) body: &'a str,
}

impl<'a> Macro<'a> {
    pub(super) fn of(line: &'a Line) -> Option<Self> {
        let ("define", definition) = line.directive()? else { return None };
        let (name, rest) = split_word(definition);
        let (parameters, body) =
            rest.strip_prefix('(').and_then(|rest| rest.split_once(')')).unwrap_or(("", rest));
        Some(Self { name, parameters: parameters.split_terminator(',').map(str::trim).collect(), body })
    }
}

pub(super) struct Source {
    bytes: Vec<u8>,
    line_starts: Vec<usize>,
    pub(super) lines: Vec<Line>,
}

impl Source {
    pub(super) fn new(bytes: Vec<u8>) -> Self {
        let line_starts =
            [0].into_iter().chain(memchr::memchr_iter(b'\n', &bytes).map(|end| end + 1)).collect();
        let lines = logical_lines(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}'));
        Self { bytes, line_starts, lines }
    }

    pub(super) fn text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }

    /// The file from a location on, or nothing if an edit has moved that place.
    pub(super) fn from(&self, location: Location) -> &[u8] {
        let earlier_lines = (location.line as usize).saturating_sub(1);
        let line_start = self.line_starts.get(earlier_lines);
        let start = line_start.and_then(|start| (start + location.column as usize).checked_sub(1));
        // Converting the line ends moves a place by one byte for each line before it.
        let is_unmoved =
            |start: &usize| [0, earlier_lines].contains(&start.abs_diff(location.offset as usize));
        start.filter(is_unmoved).and_then(|start| self.bytes.get(start..)).unwrap_or_default()
    }

    /// The logical line that a location is in.
    pub(super) fn line_at(&self, location: Location) -> Option<&Line> {
        self.lines[..self.lines.partition_point(|line| line.number <= location.line)].last()
    }
}

/// Splits off the identifier that `text` starts with.
pub(super) fn split_word(text: &str) -> (&str, &str) {
    text.split_at(
        text.find(|character: char| !character.is_alphanumeric() && character != '_').unwrap_or(text.len()),
    )
}

pub(super) fn logical_lines(text: &str) -> Vec<Line> {
    let mut lines = Vec::new();
    let mut line = Line { number: 1, text: String::new() };
    let (mut rest, mut number) = (text, 1_u32);
    while !rest.is_empty() {
        let (length, replacement) = next_piece(rest);
        let (piece, after) = rest.split_at(length);
        number = number.saturating_add(piece.matches('\n').count().try_into().unwrap_or(u32::MAX));
        if piece == "\n" {
            lines.push(std::mem::replace(&mut line, Line { number, text: String::new() }));
        } else {
            line.text.push_str(replacement.unwrap_or(piece));
        }
        rest = after;
    }
    lines.push(line);
    lines
}

/// The length of the comment, literal or other piece that `text` starts with, and what replaces it.
fn next_piece(text: &str) -> (usize, Option<&'static str>) {
    let through =
        |end: &str, from: usize| text[from..].find(end).map_or(text.len(), |at| from + at + end.len());
    match text.as_bytes() {
        [b'\\', b'\n', ..] => (2, Some("")),
        [b'\\', b'\r', b'\n', ..] => (3, Some("")),
        [b'/', b'*', ..] => (through("*/", 2), Some(" ")),
        [b'/', b'/', ..] => (until_unescaped(text, b'\n'), Some(" ")),
        [b'R', b'"', ..]
            if let Some((tag, _)) = text[2..].split_once('(').filter(|(tag, _)| tag.len() <= 16) =>
        {
            (through(&format!("){tag}\""), 2), Some("\"\""))
        }
        // In `1'000` the quote starts nothing.
        [b'0'..=b'9', b'\'', ..] if !text.starts_with("8'\"") => (2, None),
        &[quote @ (b'"' | b'\''), ..] => {
            let end = until_unescaped(text, quote);
            (end + usize::from(text.as_bytes().get(end) == Some(&quote)), None)
        }
        _ => (text.chars().next().map_or(1, char::len_utf8), None),
    }
}

/// The offset of the first `end` or line break, after the first byte, that no backslash escapes.
fn until_unescaped(text: &str, end: u8) -> usize {
    let mut is_escaped = false;
    let is_end = |&(_, byte): &(usize, u8)| {
        let found = !is_escaped && (byte == end || byte == b'\n');
        is_escaped = if byte == b'\r' { is_escaped } else { !is_escaped && byte == b'\\' };
        found
    };
    text.bytes().enumerate().skip(1).find(is_end).map_or(text.len(), |(offset, _)| offset)
}

//! The lines of the user's files around a place.

use std::ops::Range;

use cxxray_import::ast::{Details, Node, Position};
use cxxray_model::code::{Code, is_word};
use cxxray_protocol::source::{Excerpt, ShowSource};
use memchr::{memchr_iter, memrchr_iter};

use crate::{Dump, find_header};

const LINES_AROUND_NODE: usize = 60;
const LINES_AROUND_LINE: usize = 1000;
/// No more of a node is shown, nor of the lines on either side of it.
const MAX_BYTES: usize = 48 * 1024;

impl Dump {
    pub(crate) fn show_source(&self, ShowSource { path, line }: &ShowSource) -> Option<Excerpt> {
        let code = self.code(path)?;
        let is_stale = self.has_changed(path, &code);
        let start = line_start(&code.bytes, *line);
        let length = code.bytes[start..].iter().take_while(|&&byte| byte != b'\n' && !is_stale).count();
        Some(excerpt(&code.bytes, start..start + length, LINES_AROUND_LINE, is_stale))
    }

    pub(crate) fn node_source(&self, node: Node, details: &Details) -> Option<Excerpt> {
        let [begin, end] = details.range.as_ref()?;
        let code = Code::new(self.originals.header(&begin.file)?);
        let last = if end.file == begin.file && end.offset >= begin.offset { end } else { begin };
        let is_stale = ![begin, last].iter().all(|token| is_where_it_says(&code, token))
            || details.spelling.is_none() && !starts_as_its_type(&code, begin, node, details)
            || self.has_changed(&begin.file, &code);
        let line = line_start(&code.bytes, begin.line);
        let range = if is_stale {
            line..line
        } else {
            begin.offset as usize..last.offset as usize + last.length as usize
        };
        Some(excerpt(&code.bytes, range, LINES_AROUND_NODE, is_stale))
    }

    pub(crate) fn uses_any(&self, dropped: &[String]) -> bool {
        self.model
            .files()
            .any(|(_, file)| find_header(&file.path, dropped.iter().map(String::as_str)).is_some())
    }

    /// The text of a file of the dump, if the user gave it.
    pub(crate) fn code(&self, path: &str) -> Option<Code> {
        self.model.files().find(|(_, file)| file.path == path)?;
        self.originals.header(path).map(Code::new)
    }

    pub(crate) fn unchanged_code(&self, path: &str) -> Option<Code> {
        self.code(path).filter(|code| !self.has_changed(path, code))
    }

    /// Whether a name is no longer where the dump has it.
    fn has_changed(&self, path: &str, code: &Code) -> bool {
        let is_there = |at, name: &str| {
            name.is_empty()
                || code
                    .offsets_of(at)
                    .any(|at| code.word_at(at) == name.as_bytes() || code.may_hide(at, name))
        };
        let file = self.model.files().find(|(_, file)| file.path == path).map(|it| it.0);
        self.model.placed_names().any(|(at, name)| Some(at.file) == file && !is_there(at, name))
    }
}

fn line_start(text: &[u8], line: u32) -> usize {
    memchr_iter(b'\n', text).take((line as usize).saturating_sub(1)).last().map_or(0, |end| end + 1)
}

fn excerpt(text: &[u8], Range { start, end }: Range<usize>, lines_around: usize, is_stale: bool) -> Excerpt {
    let from = memrchr_iter(b'\n', &text[..start]).nth(lines_around).map_or(0, |end| end + 1);
    let from = from.max(start.saturating_sub(MAX_BYTES));
    let to = memchr_iter(b'\n', &text[end..]).nth(lines_around).map_or(text.len(), |length| end + length);
    let to = to.min(start + 2 * MAX_BYTES);
    let end = end.min(to);
    let part = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace(['\r', '\u{feff}'], "");
    Excerpt {
        first_line: memchr_iter(b'\n', &text[..from]).count() as u32 + 1,
        parts: [&text[from..start], &text[start..end], &text[end..to]].map(part),
        is_stale,
    }
}

/// Whether the offset, line, column and length of a token fit this text.
fn is_where_it_says(code: &Code, token: &Position) -> bool {
    let (start, text) = (token.offset as usize, &code.bytes);
    let Some(end) = start.checked_add(token.length as usize).filter(|&end| end <= text.len()) else {
        return false;
    };
    let splits_word =
        |at: usize| at > code.start() && is_word(text[at - 1]) && text.get(at).is_some_and(|&it| is_word(it));
    let line = code.line_at(start).0 as u32;
    line == token.line
        && start - line_start(text, line) + 1 == token.column as usize
        && !splits_word(start)
        && !splits_word(end)
        && !text.get(start).is_some_and(u8::is_ascii_whitespace)
}

/// Whether a member or variable that starts with a built-in type has that type. Such an edit may move nothing.
fn starts_as_its_type(code: &Code, begin: &Position, node: Node, details: &Details) -> bool {
    let word = String::from_utf8_lossy(code.word_at(begin.offset as usize));
    !matches!(node.kind(), "FieldDecl" | "VarDecl")
        || !["bool", "char", "short", "int", "long", "float", "double"].contains(&&*word)
        || details.ty.as_ref().is_none_or(|ty| ty.contains(&*word))
}

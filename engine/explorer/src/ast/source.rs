//! The lines of a header around a node.

use cxxray_import::ast::Position;
use cxxray_protocol::ast::Excerpt;
use memchr::{memchr_iter, memrchr_iter};

const LINES_AROUND: usize = 60;
/// No more of a node is shown, nor of the lines on either side of it.
const MAX_BYTES: usize = 48 * 1024;

pub(super) fn excerpt(text: &[u8], [begin, end]: &[Position; 2]) -> Excerpt {
    let last = if end.file == begin.file && end.offset >= begin.offset { end } else { begin };
    let is_stale = !is_where_it_says(text, begin) || !is_where_it_says(text, last);
    let (start, stop) = if is_stale {
        let line_ends = memchr_iter(b'\n', text).take((begin.line as usize).saturating_sub(1));
        let start = line_ends.last().map_or(0, |end| end + 1);
        (start, start)
    } else {
        (begin.offset as usize, (last.offset as usize).saturating_add(last.length as usize).min(text.len()))
    };
    let from = memrchr_iter(b'\n', &text[..start]).nth(LINES_AROUND).map_or(0, |end| end + 1);
    let from = from.max(start.saturating_sub(MAX_BYTES));
    let to = memchr_iter(b'\n', &text[stop..]).nth(LINES_AROUND).map_or(text.len(), |end| stop + end);
    let to = to.min(start + 2 * MAX_BYTES);
    let stop = stop.min(to);
    let part = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace(['\r', '\u{feff}'], "");
    Excerpt {
        first_line: line_at(text, from),
        parts: [&text[from..start], &text[start..stop], &text[stop..to]].map(part),
        is_stale,
    }
}

fn line_at(text: &[u8], offset: usize) -> u32 {
    memchr_iter(b'\n', &text[..offset]).count() as u32 + 1
}

/// Whether the offset, line and column of a token agree with one another in this text.
fn is_where_it_says(text: &[u8], position: &Position) -> bool {
    let offset = position.offset as usize;
    text.get(..offset).is_some_and(|before| {
        let line_start = memrchr_iter(b'\n', before).next().map_or(0, |end| end + 1);
        line_at(text, offset) == position.line && offset - line_start + 1 == position.column as usize
    })
}

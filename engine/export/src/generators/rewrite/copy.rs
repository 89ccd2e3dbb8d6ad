//! Writes one copy. Its `#line` marks send a compiler's messages to the original, or to the added text.

use std::fmt::Write;
use std::ops::Range;

use cxxray_model::Order;

use super::COPY_MARK;
use crate::bundle::text::{comment, quoted};
use cxxray_model::code::Code;

/// With an empty range, lines to insert. Otherwise text that replaces a part of one line.
pub(super) struct Edit {
    pub(super) range: Range<usize>,
    pub(super) text: String,
}

pub(super) fn write(code: &Code, mut edits: Vec<Edit>, original_path: &str, copy_path: &str) -> String {
    edits.order_by_key(|edit| (edit.range.start, edit.range.end));
    let mut copy = Copy { text: String::new(), lines: 0 };
    copy.push(&format!("{COPY_MARK}{}. Edit that, and export again.\n", comment(original_path)));
    copy.mark(1, original_path);
    let mut copied = code.start();
    for Edit { range, text } in edits {
        if !range.is_empty() {
            copy.push_original(&code.bytes[copied..range.start]);
            copy.push(&text);
            copied = range.end;
            continue;
        }
        let (line, line_start) = code.line_at(range.start);
        let starts_line = code.bytes[line_start..range.start].trim_ascii().is_empty();
        let split = if starts_line { line_start.max(copied) } else { range.start };
        copy.push_original(&code.bytes[copied..split]);
        copy.end_line();
        copy.mark(copy.lines + 2, &format!("<copy of {copy_path}>"));
        copy.push(&text);
        copy.end_line();
        copy.mark(line, original_path);
        // Columns stay right too.
        copy.push(&" ".repeat(split - line_start));
        copied = split;
    }
    copy.push_original(&code.bytes[copied..]);
    copy.end_line();
    copy.text
}

struct Copy {
    text: String,
    lines: usize,
}

impl Copy {
    fn push(&mut self, text: &str) {
        self.lines += text.matches('\n').count();
        self.text += text;
    }

    /// A byte that is not UTF-8 becomes an escape, which keeps a literal's value and does a comment no harm.
    fn push_original(&mut self, bytes: &[u8]) {
        for chunk in bytes.utf8_chunks() {
            self.push(&chunk.valid().replace("\r\n", "\n"));
            chunk.invalid().iter().for_each(|byte| _ = write!(self.text, "\\{byte:03o}"));
        }
    }

    fn end_line(&mut self) {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        if !self.text.ends_with('\n') {
            self.push("\n");
        }
    }

    fn mark(&mut self, line: usize, path: &str) {
        self.push(&format!("#line {line} {}\n", quoted(path)));
    }
}

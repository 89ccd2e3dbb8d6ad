//! Writes a graph in Graphviz's language.

use std::fmt::Write;

use super::shortened;

/// Graphviz refuses a string of more than 16,384 bytes, and no picture has room for a fraction of that.
const MAX_LINE_CHARACTERS: usize = 400;

pub(crate) struct Dot(String);

impl Dot {
    /// `direction` is Graphviz's `rankdir`.
    pub(crate) fn new(title: &str, direction: &str) -> Self {
        Self(format!(
            "digraph {} {{\n  rankdir={direction};\n  node [shape=box, fontname=\"monospace\", fontsize=10];\n  \
             edge [fontname=\"sans-serif\", fontsize=9];\n",
            quoted(&[title])
        ))
    }

    pub(crate) fn node(&mut self, number: usize, lines: &[&str], style: &str) {
        _ = writeln!(self.0, "  n{number} [label={}, style={style}];", quoted(lines));
    }

    pub(crate) fn edge(&mut self, from: usize, to: usize, label: &str, attributes: &str) {
        _ = match (label, attributes) {
            ("", "") => writeln!(self.0, "  n{from} -> n{to};"),
            ("", _) => writeln!(self.0, "  n{from} -> n{to} [{attributes}];"),
            _ => writeln!(self.0, "  n{from} -> n{to} [label={}, {attributes}];", quoted(&[label])),
        };
    }

    pub(crate) fn finish(self) -> String {
        self.0 + "}\n"
    }
}

fn quoted(lines: &[&str]) -> String {
    // Graphviz reads HTML entities even in plain labels.
    let escape = |line: &&str| {
        let line = shortened(line, MAX_LINE_CHARACTERS).replace('\\', r"\\").replace('"', "\\\"");
        if line.contains(';') { line.replace('&', "&amp;") } else { line }
    };
    let lines: Vec<String> = lines.iter().filter(|line| !line.is_empty()).map(escape).collect();
    format!("\"{}\"", lines.join("\\n"))
}

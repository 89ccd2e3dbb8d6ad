//! Writes a graph in Graphviz's language.

use std::fmt::Write;

/// Graphviz refuses a string of more than 16,384 bytes, and no picture has room for a fraction of that.
const MAX_LINE_CHARACTERS: usize = 400;

/// A graph that is being written.
pub struct Dot(String);

impl Dot {
    /// `direction` is Graphviz's `rankdir`.
    pub fn new(title: &str, direction: &str) -> Self {
        Self(format!(
            "digraph {} {{\n  rankdir={direction};\n  node [shape=box, fontname=\"monospace\", fontsize=10];\n  \
             edge [fontname=\"sans-serif\", fontsize=9];\n",
            quoted(&[title])
        ))
    }

    /// Adds a box.
    pub fn node(&mut self, number: usize, lines: &[&str], style: &str) {
        _ = writeln!(self.0, "  n{number} [label={}, style={style}];", quoted(lines));
    }

    /// Adds an arrow between two boxes.
    pub fn edge(&mut self, from: usize, to: usize, label: &str, attributes: &str) {
        _ = match (label, attributes) {
            ("", "") => writeln!(self.0, "  n{from} -> n{to};"),
            ("", _) => writeln!(self.0, "  n{from} -> n{to} [{attributes}];"),
            _ => writeln!(self.0, "  n{from} -> n{to} [label={}, {attributes}];", quoted(&[label])),
        };
    }

    /// The text of the graph.
    pub fn finish(self) -> String {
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

/// A text on one line, of at most so many characters.
pub fn shortened(text: &str, limit: usize) -> String {
    let is_long = text.chars().nth(limit).is_some();
    let is_unfit = |it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}');
    let kept = text.chars().take(limit - usize::from(is_long)).map(|it| if is_unfit(it) { ' ' } else { it });
    kept.chain(is_long.then_some('…')).collect()
}

//! The file of changes that are made on purpose.

use cxxray_model::Order;
use xxhash_rust::xxh64::xxh64;

use super::{Comparison, Verdict};

const ID_DIGITS: usize = 8;

/// One line for each change: its id and name, or a name alone for any change to that. `#` starts a comment.
#[derive(Debug, Default)]
pub struct Accepted(Vec<Line>);

#[derive(Debug)]
struct Line {
    number: usize,
    id: Option<String>,
    name: String,
}

impl Accepted {
    /// Reads the file's text.
    pub fn parse(text: &str) -> Self {
        let line = |(number, text): (usize, &str)| {
            let text = text.split('#').next().unwrap_or_default().trim();
            let (first, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
            let has_id = first.len() == ID_DIGITS && first.bytes().all(|it| it.is_ascii_hexdigit());
            let name = if has_id { rest.trim() } else { text }.to_owned();
            (!text.is_empty()).then(|| Line { number, id: has_id.then(|| first.to_ascii_lowercase()), name })
        };
        Self((1..).zip(text.lines()).filter_map(line).collect())
    }
}

impl Line {
    fn covers(&self, name: &str) -> bool {
        self.id.is_none()
            && (self.name == name || self.name.strip_suffix('*').is_some_and(|start| name.starts_with(start)))
    }
}

impl Comparison<'_> {
    /// Marks the findings that a file accepts, and forgets the doubts about what it names outright.
    ///
    /// Returns the numbers of its lines that match nothing.
    pub fn accept(&mut self, Accepted(lines): &Accepted) -> Vec<usize> {
        let mut unused = Vec::new();
        for line in lines {
            let count = self.unjudged.len();
            self.unjudged.retain(|it| !line.covers(&it.name));
            let matched = self
                .findings
                .iter_mut()
                .filter(|it| line.id.as_ref() == Some(&it.id) || line.covers(&it.name));
            if matched.map(|finding| finding.is_accepted = true).count() == 0 && count == self.unjudged.len()
            {
                unused.push(line.number);
            }
        }
        unused
    }

    /// The lines that would accept the findings that are not accepted yet.
    pub fn lines_to_accept(&self) -> String {
        let open = self.findings.iter().filter(|it| !it.is_accepted);
        open.map(|it| format!("{} {}  # {}: {}\n", it.id, it.name, it.verdict.word(), it.reason)).collect()
    }
}

/// A hash of the code and the numbers in a finding's sentences. Users keep these, so its inputs must stay as they are.
pub(super) fn id<'a>(name: &str, verdict: Verdict, texts: impl IntoIterator<Item = &'a str>) -> String {
    let data = |text: &'a str| {
        let pieces = text.split('`').enumerate().flat_map(|(index, piece)| match index % 2 {
            0 => piece
                .split(|it: char| !it.is_ascii_digit() && it != '-')
                .filter(|it| it.ends_with(|it: char| it.is_ascii_digit()))
                .collect(),
            _ => vec![piece],
        });
        pieces.collect::<Vec<_>>().join(" ")
    };
    let mut facts: Vec<String> = texts.into_iter().map(data).collect();
    facts.order();
    format!(
        "{:0ID_DIGITS$x}",
        xxh64(format!("{name}\n{}\n{}", verdict.word(), facts.join("\n")).as_bytes(), 0) >> 32
    )
}

//! A comparison as a document for people.

use super::{Comparison, Finding, Verdict};
use crate::document::{Block, Document, code};

/// JSON has the rest.
const MAX_LINES: usize = 12;

impl Comparison<'_> {
    /// The verdict on the whole, as a word and a sentence. Nothing is called safe while something is not judged.
    pub fn summary(&self) -> (&'static str, &'static str) {
        match self.verdict() {
            Some(Verdict::Breaking) if self.matcher.is_cross_target => {
                ("breaking", "The same bytes mean different things on the two targets.")
            }
            Some(Verdict::Breaking) => {
                ("breaking", "Code that was built against the old side could misbehave with the new.")
            }
            _ if !self.unjudged.is_empty() => {
                ("not judged", "No break was found, but not everything could be judged.")
            }
            Some(Verdict::SourceOnly) => (
                "source only",
                "Programs that were built before still run, but their code may need changes to compile.",
            ),
            Some(Verdict::Compatible) => {
                ("compatible", "Programs that were built before still run, and their code still compiles.")
            }
            None if self.findings.is_empty() => ("unchanged", "Nothing that was compared has changed."),
            None => ("accepted", "Every change is in the file of accepted ones."),
        }
    }

    /// How many findings there are of each verdict, as `2 breaking, 1 compatible`.
    pub fn tally(&self) -> String {
        let words = ["breaking", "source only", "compatible", "accepted"];
        let counts = words.map(|word| (self.findings.iter().filter(|it| it.label() == word).count(), word));
        counts
            .iter()
            .filter(|it| it.0 > 0)
            .map(|(count, word)| format!("{count} {word}"))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// The target, or both if they differ.
    pub fn targets(&self) -> String {
        let mut names = self.sides().map(|side| side.layouts.target().name).to_vec();
        names.dedup();
        names.join(" -> ")
    }

    /// The whole report, for two inputs of these names.
    pub fn document(&self, [old, new]: [&str; 2]) -> Document {
        let (word, sentence) = self.summary();
        let tally = Some(self.tally()).filter(|it| !it.is_empty()).map(|it| format!(" Changes: {it}."));
        let mut blocks = vec![
            Block::Verdict(word, format!("{sentence}{}", tally.unwrap_or_default())),
            Block::Paragraph(format!("Target: {}", self.targets())),
        ];
        blocks.extend(self.blocks());
        Document { title: format!("Changes from {} to {}", code(old), code(new)), blocks }
    }

    /// The findings, and what could not be judged.
    pub fn blocks(&self) -> Vec<Block> {
        let mut blocks = Vec::new();
        let (accepted, open): (Vec<&Finding>, _) = self.findings.iter().partition(|it| it.is_accepted);
        for finding in open.into_iter().chain(accepted) {
            let place = finding.place.as_ref().map(|it| format!(" ({})", code(it))).unwrap_or_default();
            blocks.push(Block::Heading(finding.label(), code(&finding.name) + &place));
            blocks.push(Block::Paragraph(finding.reason.clone() + &finding.route().unwrap_or_default()));
            blocks.extend(Some(finding.lines()).filter(|it| !it.is_empty()).map(Block::List));
        }
        if !self.unjudged.is_empty() {
            blocks.push(Block::Heading("", "Could not judge:".to_owned()));
            blocks.push(Block::List(
                self.unjudged.iter().map(|it| format!("{}: {}", code(&it.name), it.reason)).collect(),
            ));
        }
        blocks.extend(self.notes.iter().flat_map(|note| {
            [Block::Heading("", "Not compared:".to_owned()), Block::Paragraph(note.clone())]
        }));
        blocks
    }
}

impl Finding {
    /// Its verdict, or `accepted`.
    pub fn label(&self) -> &'static str {
        if self.is_accepted { "accepted" } else { self.verdict.word() }
    }

    /// A sentence on how it reaches callers, after a space, unless they use it themselves or it does them no harm.
    pub fn route(&self) -> Option<String> {
        (self.through != self.name && self.verdict > Verdict::Compatible)
            .then(|| format!(" It reaches callers through {}.", code(&self.through)))
    }

    /// The first of its details, and then of its effects.
    pub fn lines(&self) -> Vec<String> {
        let more = |count: usize, what: &str, is_open: bool| {
            (count > MAX_LINES).then(|| {
                format!("And {}{} more {what}.", if is_open { "over " } else { "" }, count - MAX_LINES)
            })
        };
        let details =
            self.details.iter().take(MAX_LINES).cloned().chain(more(self.details.len(), "in it", false));
        let effects =
            self.effects.iter().take(MAX_LINES).map(|it| format!("Effect: {} {}.", code(&it.name), it.how));
        details.chain(effects).chain(more(self.effects.len(), "effects", self.has_more_effects)).collect()
    }
}

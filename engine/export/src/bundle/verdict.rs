//! What an export says beforehand of checkpoints: which classes are ready, and what each of the others needs.

use std::fmt::Write;

use cxxray_model::Model;
use cxxray_reflect::schema::{Need, Schema};
use rustc_hash::FxHashSet;

use super::text::comment;

const PROPOSAL_HEADING: &str = "\
// Side-file lines that cxxray proposes, each under its evidence. They are guesses: check each one, copy it to a side
// file of your own without its first `//`, and export with --annotations. `**` leaves a member out of checkpoints.
";

/// Whether the classes of an export can be checkpointed.
#[derive(Clone, Debug)]
pub struct Verdict {
    /// The members and variables for which a write or a restore may be refused.
    pub needs: Vec<Need>,
    /// The name of each class that has no such member, but holds or points to a class that has, and that one's name.
    pub dependents: Vec<(String, String)>,
    /// How many classes are neither.
    pub ready: usize,
    /// How many classes there are.
    pub classes: usize,
}

impl Verdict {
    pub(super) fn of(model: &Model, schema: &Schema) -> Self {
        let needs = schema.needs(model);
        let names = schema
            .dependents(&needs)
            .into_iter()
            .map(|it| (schema[it.record].name.clone(), schema[it.cause].name.clone()));
        let dependents: Vec<_> = names.collect();
        let owners: FxHashSet<_> = needs.iter().filter_map(|need| need.owner).collect();
        let classes = schema.records().count();
        Self { ready: classes - owners.len() - dependents.len(), classes, needs, dependents }
    }

    /// It all in one sentence.
    pub fn summary(&self) -> String {
        match (self.ready, self.classes) {
            (ready, classes) if ready == classes => "Every class can be checkpointed as it is.".to_owned(),
            (ready, classes) => format!("{ready} of {classes} classes can be checkpointed as they are."),
        }
    }

    /// A side file in which every line is a comment.
    pub(super) fn proposal(&self, model: &Model) -> String {
        let mut text = PROPOSAL_HEADING.to_owned();
        for Need { name, location, evidence, annotation, .. } in &self.needs {
            let place = location.map(|it| format!("{}: ", comment(&model.place(it)))).unwrap_or_default();
            _ = writeln!(text, "\n// {place}{evidence}\n// {name} // {annotation}");
        }
        if !self.dependents.is_empty() {
            text.push_str("\n// These classes need only what another does.\n");
        }
        self.dependents.iter().for_each(|(class, cause)| _ = writeln!(text, "// {class}: see {cause}"));
        text
    }
}

//! One record on two targets, or in two dumps.

use cxxray_protocol::compare::{CompareType, ComparedRow, Side};
use cxxray_protocol::layout::{MemberRow, RowKind, USUAL_CACHE_LINE_BYTES};
use cxxray_protocol::types::plain_text;
use rustc_hash::FxHashMap;

use super::describe::{certainty, doubts, extent};
use super::members::MemberTree;
use super::settings::target_named;
use super::{Dump, MAX_ROWS};
use crate::layout::{Layouts, Settings};
use crate::model::Decl;

impl Dump {
    /// The record in this dump on the left, and in `other` on the right.
    pub(super) fn compare(&self, other: &Self, question: &CompareType) -> Result<[Side; 2], String> {
        let retargeted = match &question.other_target {
            Some(name) => {
                let settings =
                    Settings { target: Some(target_named(name)?), ..other.layouts.settings().clone() };
                Some(Layouts::new(&other.model, settings))
            }
            None => None,
        };
        let trees = [(self, &*self.layouts), (other, retargeted.as_ref().unwrap_or(&other.layouts))].map(
            |(dump, layouts)| {
                dump.find_record(&question.key).map(|record| MemberTree {
                    dump,
                    layouts,
                    record,
                    cache_line_bytes: USUAL_CACHE_LINE_BYTES,
                })
            },
        );
        let [left, right] = trees;
        let (left, right) = (left?, right?);
        let (left_rows, right_rows) = (left.view(&[]).rows, right.view(&[]).rows);
        Ok([side(&left, &left_rows, &right_rows), side(&right, &right_rows, &left_rows)])
    }
}

fn side(tree: &MemberTree, rows: &[MemberRow], other_rows: &[MemberRow]) -> Side {
    let (model, layouts, decl) = (&tree.dump.model, tree.layouts, Decl::Record(tree.record));
    let others: FxHashMap<_, _> = identities(other_rows).into_iter().zip(other_rows).collect();
    let compared = |(identity, row): (String, &MemberRow)| ComparedRow {
        difference: difference(row, others.get(&identity).copied()),
        row: row.clone(),
    };
    Side {
        target: layouts.target().name.to_owned(),
        is_what_if: layouts.is_what_if(),
        extent: extent(model, layouts, decl),
        certainty: certainty(model, layouts, decl),
        doubts: doubts(model, layouts, decl).iter().map(|doubt| doubt.describe(model)).collect(),
        rows: identities(rows).into_iter().zip(rows).take(MAX_ROWS).map(compared).collect(),
        left_off: rows.len().saturating_sub(MAX_ROWS),
    }
}

/// What each row is known by on both sides: the names that lead to it. A hole is known by its place.
fn identities(rows: &[MemberRow]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    let mut repeats = FxHashMap::<String, u32>::default();
    let identity = |row: &MemberRow| {
        names.truncate(row.depth as usize);
        let name = if row.kind == RowKind::Padding { row.offset.clone() } else { plain_text(&row.name) };
        let identity = format!("{}/{name}", names.last().map_or("", String::as_str));
        let repeat = repeats.entry(identity.clone()).and_modify(|count| *count += 1).or_default();
        names.push(format!("{identity}#{repeat}"));
        names[names.len() - 1].clone()
    };
    rows.iter().map(identity).collect()
}

fn difference(row: &MemberRow, other: Option<&MemberRow>) -> String {
    let Some(other) = other else { return "only here".to_owned() };
    // A layout that is unknown has no numbers to differ.
    let are_placed = !row.offset.is_empty() && !other.offset.is_empty();
    let is_retyped = row.kind == RowKind::Field && plain_text(&row.type_name) != plain_text(&other.type_name);
    let changes = [
        (are_placed && row.offset != other.offset, "moved"),
        (are_placed && row.size != other.size, "resized"),
        (is_retyped, "retyped"),
    ];
    changes.iter().filter(|change| change.0).map(|change| change.1).collect::<Vec<_>>().join(", ")
}

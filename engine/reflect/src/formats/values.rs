//! All the values of some objects, as an editor stores them and carries them to other types.
//!
//! The bytes are a binary checkpoint with two differences: it holds every member, whatever the annotations say of
//! files, and of a long list it holds only the elements that were set.

use rustc_hash::FxHashMap;

use super::output::Output;
use super::statement::Fault;
use super::{Extent, ReadError, Source, binary, restore};
use crate::objects::{Objects, Problem};

/// After so many losses, those that differ only in their indices share a line.
const MAX_SINGLE_LOSSES: usize = 200;

pub fn store(objects: &mut Objects) -> Vec<u8> {
    objects.with_every_member(|objects| {
        let mut spans = |_, _: &_| {};
        let mut output = Output::new(objects, Extent::Whole, &mut spans);
        binary::write(&mut output).expect("stored values have no limit, and need no layout");
        output.text
    })
}

/// Refuses bytes that [`carry`] could not read.
pub fn check(stored: &[u8]) -> Result<(), Box<ReadError>> {
    binary::check(stored).map_err(|fault| fault.locate(stored).into())
}

/// Replaces the objects with stored ones. Returns a line for each value that these types have no place for.
pub fn carry(objects: &mut Objects, stored: &[u8]) -> Vec<String> {
    objects.clear();
    let outcome = objects.with_every_member(|objects| {
        binary::parse(stored, Source::Stored).and_then(|document| restore::restore(objects, &document, true))
    });
    match outcome {
        Ok((_, skipped)) => losses(skipped),
        Err(fault) => vec![format!("All objects: {}", line(&fault))],
    }
}

fn losses(skipped: Vec<Fault>) -> Vec<String> {
    let mut lines: Vec<(String, usize)> = Vec::new();
    let mut groups = FxHashMap::default();
    for loss in skipped.iter().map(line) {
        let next = lines.len();
        let group = if next < MAX_SINGLE_LOSSES {
            next
        } else {
            *groups.entry(loss.replace(|it: char| it.is_ascii_digit(), "")).or_insert(next)
        };
        match lines.get_mut(group) {
            Some((_, others)) => *others += 1,
            None => lines.push((loss, 0)),
        }
    }
    let text =
        |(loss, others)| if others == 0 { loss } else { format!("{loss} (and {others} more like it)") };
    lines.into_iter().map(text).collect()
}

fn line(Fault { path, problem, .. }: &Fault) -> String {
    match (path, problem) {
        (Some(path), Problem::UnknownMember(_, member)) => format!("{path}.{member}: {problem}"),
        (Some(path), _) => format!("{path}: {problem}"),
        (None, _) => problem.to_string(),
    }
}

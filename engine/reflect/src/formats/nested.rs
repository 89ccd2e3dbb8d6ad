//! The walk that the graph and JSON writers share: each value nested in the one that holds it.

use super::output::{Output, Written};
use super::statement::STORAGES;
use crate::objects::{Node, ObjectId, Value};

/// The punctuation of a nested format.
pub(super) trait Syntax {
    /// Goes before an item. `depth` is given for one that has a line of its own in a format with lines.
    fn separate(out: &mut Output, is_first: bool, depth: Option<usize>);
    /// Goes before the bracket that closes items that had such a depth.
    fn finish(out: &mut Output, depth: usize);
    fn label(out: &mut Output, label: &str);
    fn leaf(out: &mut Output, node: Node);
    fn bytes(out: &mut Output, bytes: &[u8]);
    /// Writes what goes before a variant's value, and returns what goes after it.
    fn alternative(out: &mut Output, index: u64) -> &'static str;
}

pub(super) fn storage_word(out: &Output, id: ObjectId) -> &'static str {
    let storage = out.objects.object(id).map(|object| object.storage);
    STORAGES.iter().find(|entry| Some(entry.0) == storage).map_or("", |entry| entry.1)
}

pub(super) fn value<S: Syntax>(out: &mut Output, node: Node, depth: usize) -> Written {
    match node.value {
        Value::Parts(_) if node.is_raw_union() => {
            let bytes = node.raw_bytes(None).map_err(|problem| out.fail(problem))?;
            S::bytes(out, bytes);
        }
        Value::Variant(index, _) => {
            let closer = S::alternative(out, *index);
            node.fixed_parts()
                .try_for_each(|(step, part)| out.part(step, |out| value::<S>(out, part, depth)))?;
            out.push(closer);
        }
        Value::Parts(_) | Value::List(_) => composite::<S>(out, node, depth)?,
        _ => S::leaf(out, node),
    }
    Ok(())
}

fn composite<S: Syntax>(out: &mut Output, node: Node, depth: usize) -> Written {
    let has_labels = node.has_labels();
    // A list of numbers, strings or pointers stays on one line.
    let is_flat = node.len().is_some() && node.child(0).is_some_and(|first| !first.has_parts());
    let inner = (!is_flat).then_some(depth + 1);
    let mut is_first = true;
    let mut item = |out: &mut Output, step: Option<u64>, write: &dyn Fn(&mut Output) -> Written| {
        S::separate(out, std::mem::take(&mut is_first), inner);
        let Some(step) = step else { return write(out) };
        out.part(step, |out| {
            node.dictionary.label(node.ty, step).into_iter().for_each(|label| S::label(out, label));
            write(out)
        })
    };
    out.push(if has_labels { "{" } else { "[" });
    for (step, slot, member) in node.members().filter(|(.., member)| member.rules.round_trips()) {
        item(out, Some(step), &|out| match node.is_raw_member(slot) {
            true => {
                node.raw_bytes(Some(slot)).map_err(|problem| out.fail(problem)).map(|it| S::bytes(out, it))
            }
            false => value::<S>(out, member, depth + 1),
        })?;
    }
    for (step, part) in node.fixed_parts() {
        item(out, Some(step), &|out| value::<S>(out, part, depth + 1))?;
    }
    for (run, left_out) in node.len().map(|length| out.runs(length)).unwrap_or_default() {
        for (index, element) in node.elements(run) {
            item(out, Some(index), &|out| value::<S>(out, element, depth + 1))?;
        }
        if left_out > 0 {
            item(out, None, &|out| {
                out.push(&format!("/* … {left_out} more */"));
                Ok(())
            })?;
        }
    }
    if !is_first && !is_flat {
        S::finish(out, depth);
    }
    out.push(if has_labels { "}" } else { "]" });
    Ok(())
}

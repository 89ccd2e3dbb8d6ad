//! Puts a header's own declarations in a better order, and writes that as a patch.

use std::ops::Range;

use cxxray_model::code::Code;
use cxxray_model::{Model, Order, RecordId};
use rustc_hash::FxHashMap;

use super::class_text::{Statement, statements};
use super::precedence::precedences;
use super::reorder::{Limits, Reordering, reorder_within, stretches};
use crate::Layouts;

/// Why there is only an order, and no patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message explains it")]
pub enum NoPatch {
    #[error("A patch needs the text of the header.")]
    Missing,
    #[error("The header has changed since the dump was made. Dump again for a patch.")]
    Changed,
    #[error("Macros or directives hide where the declarations stand, so move them by hand.")]
    Tangled,
    #[error(
        "Moving lines cannot give this order: some members are declared together, by a macro or under an #if, or \
         they name one another. Move them by hand."
    )]
    Tied,
}

/// New text for a part of a header.
#[derive(Clone, Debug)]
pub struct Edit {
    /// The bytes from the first data member to the last.
    pub range: Range<usize>,
    /// The same declarations and comments, in another order.
    pub text: Vec<u8>,
}

/// The path of the header that declares a record's fields.
pub fn header_of(model: &Model, id: RecordId) -> Option<&str> {
    Some(&model[model.fields(id).first()?.location?.file].path)
}

/// Moves the declarations in `code` into a better order. `better` becomes the best one that the text allows, which
/// may have fewer moves or save less.
pub fn rewrite(
    model: &Model,
    layouts: &Layouts,
    id: RecordId,
    code: &Code,
    better: &mut Reordering,
) -> Result<Edit, NoPatch> {
    let statements = statements(model, id, code)?;
    let pairs = precedences(&statements, model.fields(id));
    let body = |splits: bool| Body::new(model, id, &statements, &pairs, splits);
    let (whole, split) = (body(false), body(true));
    let found = [&whole, &split].into_iter().filter_map(|body| {
        let is_joined = |field: usize| body.owners[field] == body.owners[field - 1];
        let allows = |order: &[usize]| body.moves(order).is_some();
        let limits = Limits {
            zones: body.zones.clone(),
            is_joined: &is_joined,
            allows: &allows,
            prefers_one_move: true,
        };
        let allowed = reorder_within(model, layouts, id, &limits)?;
        Some((body.edit(code, &body.moves(&allowed.order)?), allowed))
    });
    let given = whole.moves(&better.order).map(|moves| (whole.edit(code, &moves), better.clone()));
    let (edit, mut allowed) = found.chain(given).min_by_key(|it| it.1.size).ok_or(NoPatch::Tied)?;
    allowed.warnings.extend((allowed.size > better.size).then(|| {
        format!(
            "Some declarations have to stay where they are. Rewritten by hand, it could take {} bytes.",
            better.size
        )
    }));
    *better = allowed;
    Ok(edit)
}

/// A unified diff of edits that are in order and do not overlap. It applies with `git apply` or `patch -p1`.
pub fn unified_diff(path: &str, code: &Code, edits: &[Edit]) -> Vec<u8> {
    let (mut after, mut copied) = (Vec::new(), 0);
    for Edit { range, text } in edits {
        after.extend_from_slice(&code.bytes[copied..range.start]);
        after.extend_from_slice(text);
        copied = range.end;
    }
    after.extend_from_slice(&code.bytes[copied..]);
    // A tab ends a name that has spaces.
    let (path, end) = (
        path.trim_start_matches('/').replace(char::is_control, "?"),
        if path.contains(' ') { "\t" } else { "" },
    );
    let diff = diffy::create_patch_bytes(&code.bytes, &after).to_bytes();
    let hunks = diff.splitn(3, |&byte| byte == b'\n').last().unwrap_or_default();
    [format!("--- a/{path}{end}\n+++ b/{path}{end}\n").as_bytes(), hunks].concat()
}

/// The statements of a class, and where each field may go.
struct Body<'a> {
    statements: &'a [Statement<'a>],
    pairs: &'a [[usize; 2]],
    /// The statement of each field.
    owners: Vec<usize>,
    zones: Vec<usize>,
}

/// A statement, and the offset that it goes to.
type Move = (usize, usize);

impl<'a> Body<'a> {
    /// With `splits`, no field passes a type or a constant that some field needs.
    fn new(
        model: &Model,
        id: RecordId,
        statements: &'a [Statement],
        pairs: &'a [[usize; 2]],
        splits: bool,
    ) -> Self {
        let mut is_tied = vec![false; statements.len()];
        pairs.iter().flatten().for_each(|&index| is_tied[index] = splits);
        let (mut owners, mut zones, mut numbers, mut walls) =
            (Vec::new(), Vec::new(), FxHashMap::default(), 0);
        for (index, statement) in statements.iter().enumerate() {
            walls += usize::from(is_tied[index] && statement.fields.is_empty());
            for field in &model.fields(id)[statement.fields.clone()] {
                let pin = if statement.is_pinned { index + 1 } else { 0 };
                let ([branch, stretch], count) = (statement.region, numbers.len());
                zones.push(
                    *numbers.entry([field.access as usize, branch, stretch, walls, pin]).or_insert(count),
                );
                owners.push(index);
            }
        }
        Self { statements, pairs, owners, zones }
    }

    /// The fewest moves that give an order, in that order, if the text allows it.
    fn moves(&self, order: &[usize]) -> Option<Vec<Move>> {
        let is_whole = |pair: &[usize]| {
            pair[1] == pair[0] + 1 || pair[1] == self.statements[self.owners[pair[1]]].fields.start
        };
        let starts_whole = self.statements[self.owners[*order.first()?]].fields.start == order[0];
        if !starts_whole || !order.windows(2).all(is_whole) {
            return None;
        }
        let mut wanted: Vec<(usize, usize)> = stretches(&self.zones, order)?
            .into_iter()
            .zip(order.iter().map(|&field| self.owners[field]))
            .collect();
        wanted.dedup();
        let ends = self.zones.chunk_by(usize::eq).scan(0, |end, zone| {
            *end += zone.len();
            Some(self.owners[*end - zone.len()]..self.owners[*end - 1] + 1)
        });
        let homes: Vec<Range<usize>> = ends.collect();

        let mut moves = Vec::new();
        for stretch in wanted.chunk_by(|a, b| a.0 == b.0) {
            let home = &homes[stretch[0].0];
            let natives: Vec<usize> = stretch.iter().map(|it| it.1).filter(|it| home.contains(it)).collect();
            let mut staying = longest_rising(&natives).into_iter().peekable();
            for &(_, statement) in stretch {
                if staying.next_if_eq(&statement).is_none() {
                    let next = staying.peek().map(|&next| self.statements[next].range.start);
                    moves.push((statement, next.unwrap_or(self.statements[home.end - 1].range.end)));
                }
            }
        }
        let mut ranks: Vec<_> = self.statements.iter().map(|it| (it.range.start, usize::MAX)).collect();
        moves.iter().zip(0..).for_each(|(&(statement, to), turn)| ranks[statement] = (to, turn));
        self.pairs.iter().all(|&[first, second]| ranks[first] < ranks[second]).then_some(moves)
    }

    fn edit(&self, code: &Code, moves: &[Move]) -> Edit {
        let range_of = |field: usize| &self.statements[self.owners[field]].range;
        let range = range_of(0).start..range_of(self.owners.len() - 1).end;
        let removals = moves.iter().map(|&(statement, _)| (self.statements[statement].range.clone(), None));
        let mut changes: Vec<_> = moves.iter().map(|&(it, to)| (to..to, Some(it))).chain(removals).collect();
        changes.order_by_key(|(range, _)| (range.start, range.end));
        let (mut text, mut copied) = (Vec::new(), range.start);
        for (range, inserted) in changes {
            text.extend_from_slice(&code.bytes[copied..range.start]);
            text.extend(inserted.into_iter().flat_map(|it| fitted(code, &self.statements[it], range.start)));
            copied = range.end;
        }
        text.extend_from_slice(&code.bytes[copied..range.end]);
        Edit { range, text }
    }
}

/// The text of a statement, with the spaces and line breaks that it needs at the offset `to`.
fn fitted(code: &Code, statement: &Statement, to: usize) -> Vec<u8> {
    let text = &code.bytes[statement.range.clone()];
    let (line, rest) = code.bytes[code.line_at(to).1..].split_at(to - code.line_at(to).1);
    let newline: &[u8] = if rest.split(|&it| it == b'\n').next().is_some_and(|it| it.ends_with(b"\r")) {
        b"\r\n"
    } else {
        b"\n"
    };
    let own_line = &code.bytes[code.line_at(statement.range.start).1..];
    let indent = &own_line[..own_line.len() - own_line.trim_ascii_start().len()];
    let has_comment = |text: &[u8]| text.windows(2).any(|pair| pair == b"//");
    let parts: [&[u8]; 3] = match (statement.is_lines, line.is_empty()) {
        (true, true) => [b"", text, b""],
        (true, false) => [newline, text, b""],
        (false, true) => [indent, text.trim_ascii_end(), newline],
        (false, false) => [
            if has_comment(line) { newline } else { b"" },
            text.trim_ascii_end(),
            if has_comment(text) { newline } else { b" " },
        ],
    };
    parts.concat()
}

/// A longest selection of `numbers` that rises.
fn longest_rising(numbers: &[usize]) -> Vec<usize> {
    let (mut ends, mut previous) = (Vec::<usize>::new(), Vec::new());
    for (index, &number) in numbers.iter().enumerate() {
        let length = ends.partition_point(|&end| numbers[end] < number);
        previous.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        if length == ends.len() { ends.push(index) } else { ends[length] = index }
    }
    let mut rising: Vec<usize> = std::iter::successors(ends.last().copied(), |&index| previous[index])
        .map(|index| numbers[index])
        .collect();
    rising.reverse();
    rising
}

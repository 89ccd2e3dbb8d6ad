//! One record on several targets or in two dumps, two definitions of one name, and all changes between two dumps.

use cxxray_layout::compare::{self, Comparison, Finding, MemberPair, Selection};
use cxxray_layout::document::code;
use cxxray_layout::portability::TargetTable;
use cxxray_layout::{Layouts, Settings, Target};
use cxxray_model::Decl;
use cxxray_protocol::Error;
use cxxray_protocol::compare::{
    self as view, Changes, CompareType, Compared, ComparedRow, ListChanges, Other, Side,
};
use cxxray_protocol::dump::DumpId;
use cxxray_protocol::layout::{Mark, USUAL_CACHE_LINE_BYTES};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::describe::{certainty, extent};
use crate::members::MemberTree;
use crate::settings::target_named;
use crate::{Dump, MAX_ROWS, Workspace};

impl Workspace {
    pub(crate) fn dump(&self, id: DumpId) -> Result<&Dump, Error> {
        self.dumps.get(&id).ok_or(Error::Closed)
    }

    /// The other dump with the largest share of types in common, or with the same name. The later wins a tie.
    pub(crate) fn kin_of(&self, id: DumpId, key: Option<&str>) -> Option<DumpId> {
        fn names(dump: &Dump) -> FxHashSet<&String> {
            let mine = dump.catalog.listed().filter(|&decl| dump.model.is_mine(decl));
            mine.map(|decl| &dump.model.header(decl).qualified_name).collect()
        }
        let own = self.dumps.get(&id).filter(|_| self.dumps.len() > 1)?;
        let ours = names(own);
        let score = |(&other_id, other): (&DumpId, &Dump)| {
            let theirs = names(other);
            let percent = 100 * ours.intersection(&theirs).count() / ours.len().max(theirs.len()).max(1);
            let is_namesake = other.file_name == own.file_name;
            let fits = key.map_or(percent >= 50 || is_namesake, |key| other.find(key).is_ok());
            (fits && other_id != id).then_some((is_namesake, percent, other_id.0))
        };
        self.dumps.iter().filter_map(score).max().map(|best| DumpId(best.2))
    }

    pub(crate) fn list_changes<T>(
        &self,
        id: DumpId,
        &ListChanges(other): &ListChanges,
        read: impl FnOnce(Changes, &Comparison) -> T,
    ) -> Result<T, Error> {
        let dump = self.dump(id)?;
        let [old, new] = in_order(other, [dump, self.dump(other.dump)?])
            .map(|it| compare::Side { model: &it.model, layouts: &it.layouts });
        let comparison = Comparison::of(old, new, &Selection::Mine);
        if comparison.counts.contains(&0) {
            return Err(Error::NothingToCompare);
        }
        Ok(read(dump.changes(&comparison, other), &comparison))
    }

    pub(crate) fn compare_type<T>(
        &self,
        id: DumpId,
        question: &CompareType,
        read: impl FnOnce(Compared, &Comparison) -> T,
    ) -> Result<T, Error> {
        let (dump, other) = (self.dump(id)?, self.dump(question.other.dump)?);
        let target = question.other_target.as_deref().map(target_named).transpose()?;
        let compiled = target.map_or(Ok(None), |target| other.compiled_for(target))?;
        let (target, other) = (target.filter(|_| !other.has_code()), compiled.as_ref().unwrap_or(other));
        let retargeted = target.map(|target| {
            Layouts::new(&other.model, Settings { target: Some(target), ..other.layouts.settings().clone() })
        });
        let ours = dump.member_tree(&question.key, USUAL_CACHE_LINE_BYTES)?;
        let mut theirs = other
            .member_tree(question.other_key.as_ref().unwrap_or(&question.key), USUAL_CACHE_LINE_BYTES)?;
        theirs.layouts = retargeted.as_ref().unwrap_or(theirs.layouts);

        let trees = in_order(question.other, [&ours, &theirs]);
        let [old, new] = trees.map(|tree| compare::Side { model: tree.model, layouts: tree.layouts });
        let comparison =
            Comparison::of(old, new, &Selection::Pair(trees.map(|tree| Decl::Record(tree.record))));
        let pairs = comparison.pair_members(trees.map(|tree| tree.record), true);
        let ids = in_order(question.other, [id, question.other.dump]);
        let [(old, old_rows), (new, new_rows)] =
            [0, 1].map(|at| side(trees, at, ids[at], &comparison, &pairs));
        let row = |(pair, rows): (&MemberPair, (Option<usize>, Option<usize>))| ComparedRow {
            rows: rows.into(),
            difference: pair.changes.iter().map(|change| change.word()).collect::<Vec<_>>().join(", "),
        };
        let compared = Compared {
            changes: dump.changes(&comparison, question.other),
            sides: [old, new],
            rows: pairs.iter().zip(old_rows.into_iter().zip(new_rows)).take(MAX_ROWS).map(row).collect(),
            left_off: pairs.len().saturating_sub(MAX_ROWS),
        };
        Ok(read(compared, &comparison))
    }
}

/// Something of the dump that was asked and of the other, as that of the old side and of the new.
pub(crate) fn in_order<T>(other: Other, [own, others]: [T; 2]) -> [T; 2] {
    if other.is_older { [others, own] } else { [own, others] }
}

/// One side, and for each pair its row there. A member has one colour on both sides.
fn side(
    trees: [&MemberTree; 2],
    at: usize,
    dump: DumpId,
    comparison: &Comparison,
    pairs: &[MemberPair],
) -> (Side, Vec<Option<usize>>) {
    let tree = trees[at];
    let (model, layouts, decl) = (tree.model, tree.layouts, Decl::Record(tree.record));
    let members = comparison.opened_members(at, tree.record, true);
    let indices: FxHashMap<_, _> =
        members.iter().enumerate().map(|(index, it)| ((&it.path, it.part.bit_offset), index)).collect();
    let row_of = |pair: &MemberPair| {
        pair.members[at].as_ref().and_then(|it| indices.get(&(&it.path, it.part.bit_offset)).copied())
    };
    let rows: Vec<Option<usize>> = pairs.iter().map(row_of).collect();
    let mut layout = tree.view_of(members.clone());
    for (colour, (pair, &row)) in (0..).zip(pairs.iter().zip(&rows)) {
        let Some(row) = row.map(|index| &mut layout.rows[index]) else { continue };
        row.colour = colour;
        row.mark = match () {
            () if pair.is_cause => Mark::Cause,
            () if pair.changes.is_empty() => Mark::None,
            () => Mark::Effect,
        };
    }
    let side = Side {
        dump,
        target: layouts.target().name.to_owned(),
        is_what_if: layouts.is_what_if(),
        location: model.header(decl).location.map(|location| tree.dump.location(location)),
        extent: extent(model, layouts, decl),
        certainty: certainty(model, layouts, decl),
        layout,
    };
    (side, rows)
}

impl Dump {
    fn changes(&self, comparison: &Comparison, other: Other) -> Changes {
        let finding = |it: &Finding| view::Finding {
            verdict: it.label().to_owned(),
            name: it.name.clone(),
            key: it.decls[usize::from(other.is_older)].map(|decl| self.key(decl)),
            reason: it.reason.clone() + &it.route().unwrap_or_default(),
            lines: it.lines(),
        };
        let (verdict, sentence) = comparison.summary();
        let tally = (comparison.findings.len() > 1).then(|| format!(" Changes: {}.", comparison.tally()));
        // A what-if puts every type in doubt for one reason, which is worth one line.
        let mut reasons = FxHashSet::default();
        let doubts = comparison
            .unjudged
            .iter()
            .filter(|it| reasons.insert(&it.reason))
            .map(|it| format!("{}: {}", code(&it.name), it.reason));
        let mut doubts = comparison.notes.iter().cloned().chain(doubts);
        Changes {
            verdict: verdict.to_owned(),
            summary: sentence.to_owned() + &tally.unwrap_or_default(),
            findings: comparison.findings.iter().take(MAX_ROWS).map(finding).collect(),
            left_off: comparison.findings.len().saturating_sub(MAX_ROWS),
            unjudged: doubts.by_ref().take(MAX_ROWS).collect(),
            unjudged_left_off: doubts.count(),
        }
    }

    pub(crate) fn target_table(&self, key: &str) -> Result<TargetTable, Error> {
        let record = self.find_record(key)?;
        let mut table = TargetTable::new(&self.model[record].header.qualified_name);
        table.add(&self.model, &self.layouts, record);
        let others = Target::all().iter().filter(|target| target.name != self.layouts.target().name);
        if self.has_code() {
            for target in others {
                let compiled = self.compiled_for(target).ok().flatten();
                match compiled.as_ref().and_then(|it| Some((it, it.find_record(key).ok()?))) {
                    Some((dump, id)) => table.add(&dump.model, &dump.layouts, id),
                    None => table.unknown.push(target.name),
                }
            }
            return Ok(table);
        }
        // Only the record and what it holds are laid out again, since a dump may have a hundred thousand others.
        let (model, settings, id) = self.excerpt(record)?;
        for target in others {
            table.add(
                &model,
                &Layouts::new(&model, Settings { target: Some(target), ..settings.clone() }),
                id,
            );
        }
        Ok(table)
    }

    pub(crate) fn target_view(&self, key: &str) -> Result<view::TargetTable, Error> {
        let table = self.target_table(key)?;
        let (mut rows, mut summary) = (table.rows(), table.summary());
        let failure = self.other_targets.iter().find_map(|it| Some((&it.0, it.1.as_ref().err()?)));
        summary.extend(failure.map(|(target, cause)| format!(" For {target}, clang says: {cause}")));
        let left_off = rows.len().saturating_sub(MAX_ROWS);
        rows.truncate(MAX_ROWS);
        Ok(view::TargetTable { summary, legend: table.legend(), rows, left_off })
    }
}

//! One record on two targets or in two dumps, or two definitions of one name.

use cxxray_layout::compare::{self, Change, MemberPair, pair_members};
use cxxray_layout::{Layouts, Member, Settings};
use cxxray_model::Decl;
use cxxray_protocol::Error;
use cxxray_protocol::compare::{CompareType, ComparedRow, Side};
use cxxray_protocol::layout::USUAL_CACHE_LINE_BYTES;
use rustc_hash::FxHashMap;

use crate::describe::{certainty, doubts, extent};
use crate::members::MemberTree;
use crate::settings::target_named;
use crate::{Dump, MAX_ROWS};

impl Dump {
    /// The record in this dump on the left, and in `other` on the right.
    pub(crate) fn compare(&self, other: &Self, question: &CompareType) -> Result<[Side; 2], Error> {
        let retargeted = question.other_target.as_deref().map(target_named).transpose()?.map(|target| {
            Layouts::new(&other.model, Settings { target: Some(target), ..other.layouts.settings().clone() })
        });
        let other_key = question.other_key.as_ref().unwrap_or(&question.key);
        let left = self.member_tree(&question.key, USUAL_CACHE_LINE_BYTES)?;
        let mut right = other.member_tree(other_key, USUAL_CACHE_LINE_BYTES)?;
        right.layouts = retargeted.as_ref().unwrap_or(right.layouts);

        let [old, new] =
            [&left, &right].map(|tree| compare::Side { model: tree.model, layouts: tree.layouts });
        // A layout that is unknown has no members, which must not make the other's look new.
        let are_known = [&left, &right].iter().all(|tree| tree.layouts.record(tree.record).is_some());
        let pairs = if are_known { pair_members(old, left.record, new, right.record) } else { Vec::new() };
        Ok([side(&left, &pairs, |pair| &pair.old), side(&right, &pairs, |pair| &pair.new)])
    }
}

fn side(tree: &MemberTree, pairs: &[MemberPair], own: fn(&MemberPair) -> &Option<Member>) -> Side {
    let (model, layouts, decl) = (tree.model, tree.layouts, Decl::Record(tree.record));
    let place = |member: &Member| (member.path.clone(), member.part.bit_offset);
    let changes: FxHashMap<_, _> =
        pairs.iter().filter_map(|pair| Some((place(own(pair).as_ref()?), &pair.changes[..]))).collect();
    let word = |change: &Change| match change {
        Change::Added | Change::Removed => "only here",
        other => other.word(),
    };
    let compared = |member: Member| ComparedRow {
        difference: changes
            .get(&place(&member))
            .into_iter()
            .copied()
            .flatten()
            .map(word)
            .collect::<Vec<_>>()
            .join(", "),
        row: tree.row_of(member),
    };
    let members = layouts.members(model, tree.record);
    Side {
        target: layouts.target().name.to_owned(),
        is_what_if: layouts.is_what_if(),
        location: model.header(decl).location.map(|location| tree.dump.location(location)),
        extent: extent(model, layouts, decl),
        certainty: certainty(model, layouts, decl),
        doubts: doubts(model, layouts, decl).iter().map(|doubt| doubt.describe(model)).collect(),
        left_off: members.len().saturating_sub(MAX_ROWS),
        rows: members.into_iter().take(MAX_ROWS).map(compared).collect(),
    }
}

//! The members of two records, side by side.

use std::collections::VecDeque;

use cxxray_model::{Decl, Order, RecordId};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::likeness::Likeness;
use super::{Comparison, Side};
use crate::{Member, Part, PartKind};

/// A base that lies deeper is one row. Otherwise a chain of bases would list each member once for every class.
const MAX_DEPTH: usize = 16;

/// How a type or member differs between the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Change {
    /// Only the new side has it.
    Added,
    /// Only the old side has it.
    Removed,
    /// Its offset differs.
    Moved,
    /// Its size differs.
    Resized,
    /// A type's alignment differs.
    Realigned,
    /// A member's type differs.
    Retyped,
}

impl Change {
    /// The change in a word.
    pub fn word(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Moved => "moved",
            Self::Resized => "resized",
            Self::Realigned => "realigned",
            Self::Retyped => "retyped",
        }
    }
}

/// A member on both sides, or on the one that has it.
#[derive(Clone, Debug)]
pub struct MemberPair {
    /// The member on the old side and on the new.
    pub members: [Option<Member>; 2],
    /// How they differ.
    pub changes: Vec<Change>,
    /// Whether this is where the difference starts, and no effect of another.
    pub is_cause: bool,
}

/// A record or enum whose size, alignment or members differ.
#[derive(Clone, Debug)]
pub struct TypeChange {
    /// The type on the old side and on the new.
    pub decls: [Option<Decl>; 2],
    /// How the type as a whole differs.
    pub changes: Vec<Change>,
    /// The members that differ, through bases and unnamed records.
    pub members: Vec<MemberPair>,
}

impl Comparison<'_> {
    /// Every chosen type whose layout differs, cause or effect, by name.
    pub fn type_changes(&self) -> Vec<TypeChange> {
        let mut changes: Vec<TypeChange> =
            self.touched.iter().map(|&decls| self.type_change(decls)).collect();
        changes.retain(|it| !it.changes.is_empty() || !it.members.is_empty());
        changes.order_by_key(|it| self.name_of(it.decls));
        changes
    }

    /// The qualified name of a type, on the old side if that has it.
    pub fn name_of(&self, decls: [Option<Decl>; 2]) -> &str {
        let [old, new] =
            self.matcher.both(decls, |side, decl| Some(side.model.header(decl?).qualified_name.as_str()));
        old.or(new).unwrap_or_default()
    }

    fn type_change(&self, decls: [Option<Decl>; 2]) -> TypeChange {
        let rooms = self
            .matcher
            .both(decls, |side, decl| side.layouts.size_of(side.model, side.model.header(decl?).ty));
        let changes = match (decls, rooms) {
            ([None, _], _) => vec![Change::Added],
            ([_, None], _) => vec![Change::Removed],
            (_, [Some(old), Some(new)]) => changes([
                (Change::Resized, old.size != new.size),
                (Change::Realigned, old.align != new.align),
            ]),
            _ => Vec::new(),
        };
        let mut members = match decls {
            [Some(Decl::Record(old)), Some(Decl::Record(new))] => self.pair_members([old, new], false),
            _ => Vec::new(),
        };
        members.retain(|pair| !pair.changes.is_empty());
        TypeChange { decls, changes, members }
    }

    /// The members of two records, matched by name, in the new side's order. Holes are left out.
    ///
    /// With `opens_causes`, a member whose own type has changed is followed by its parts.
    pub fn pair_members(&self, ids: [RecordId; 2], opens_causes: bool) -> Vec<MemberPair> {
        // A layout that is unknown has no members, which must not make the other's look new.
        if self.matcher.both(ids, |side, id| side.layouts.record(id).is_none()).contains(&true) {
            return Vec::new();
        }
        let [old, new] = [0, 1].map(|side| self.members(side, ids[side], opens_causes));
        let mut by_path: FxHashMap<&str, VecDeque<usize>> = FxHashMap::default();
        old.iter()
            .enumerate()
            .for_each(|(at, member)| by_path.entry(&member.path).or_default().push_back(at));
        let partners: Vec<Option<usize>> =
            new.iter().map(|member| by_path.get_mut(member.path.as_str())?.pop_front()).collect();
        let mut is_removed = vec![false; old.len()];
        by_path.into_values().flatten().for_each(|at| is_removed[at] = true);

        // A member that is gone follows the one that it followed.
        let removed_from = |start: usize| {
            (start..old.len()).take_while(|&at| is_removed[at]).map(|at| self.pair([Some(&old[at]), None]))
        };
        let mut pairs: Vec<MemberPair> = removed_from(0).collect();
        for (member, partner) in new.iter().zip(partners) {
            pairs.push(self.pair([partner.map(|at| &old[at]), Some(member)]));
            pairs.extend(partner.into_iter().flat_map(|at| removed_from(at + 1)));
        }
        pairs
    }

    /// The members of one side as [`Comparison::pair_members`] sees them, holes included.
    pub fn opened_members(&self, side: usize, id: RecordId, opens_causes: bool) -> Vec<Member> {
        let Side { model, layouts } = self.matcher.sides[side];
        let is_cause = |part: &Part| match part.kind {
            PartKind::Field { record, index } => model
                .held_record(model.fields(record)[index].ty)
                .is_some_and(|it| self.disturbed[side].contains(&Decl::Record(it))),
            _ => false,
        };
        layouts.members_opening(model, id, |part, depth, is_plain| {
            depth < MAX_DEPTH && (is_plain || opens_causes && is_cause(part))
        })
    }

    fn members(&self, side: usize, id: RecordId, opens_causes: bool) -> Vec<Member> {
        let mut members = self.opened_members(side, id, opens_causes);
        members.retain(|it| it.part.kind != PartKind::Padding);
        members
    }

    fn pair(&self, members: [Option<&Member>; 2]) -> MemberPair {
        let types = self.matcher.both(members, |side, member| match member?.part.kind {
            PartKind::Field { record, index } => Some(side.model.fields(record)[index].ty),
            _ => None,
        });
        let is_retyped = types[0].zip(types[1]).is_some_and(|types| {
            let types = self.matcher.both(types.into(), |side, ty| side.model.canonical(ty));
            let [old, new] = self.matcher.both(types, |side, ty| side.model.type_name(ty));
            old != new && self.matcher.compare(types).likeness != Likeness::Same
        });
        let changes = match members.map(|it| it.map(|it| &it.part)) {
            [Some(old), Some(new)] => changes([
                (Change::Moved, old.bit_offset != new.bit_offset),
                (Change::Resized, old.bit_size != new.bit_size),
                (Change::Retyped, is_retyped),
            ]),
            [Some(_), None] => vec![Change::Removed],
            [None, _] => vec![Change::Added],
        };
        let is_named_cause =
            (0..2).any(|side| members[side].is_some_and(|it| self.causes[side].contains(&it.part.kind)));
        let is_resized_leaf =
            changes.contains(&Change::Resized) && members.iter().flatten().all(|it| !it.is_group);
        MemberPair {
            members: members.map(Option::<&Member>::cloned),
            changes,
            is_cause: is_named_cause || is_retyped || is_resized_leaf,
        }
    }
}

fn changes<const N: usize>(tests: [(Change, bool); N]) -> Vec<Change> {
    tests.into_iter().filter_map(|(change, holds)| holds.then_some(change)).collect()
}

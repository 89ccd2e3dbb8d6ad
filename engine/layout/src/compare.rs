//! Compares layouts: one type on two targets or in two dumps, or all types of two dumps.

use std::collections::{BTreeMap, VecDeque};

use cxxray_model::{Decl, Model, RecordId, Scope};
use serde::Serialize;

use crate::{Certainty, Layouts, Member, PartKind};

/// One side of a comparison.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    /// Its types.
    pub model: &'a Model,
    /// Their layouts.
    pub layouts: &'a Layouts,
}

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
    /// The member on the old side.
    pub old: Option<Member>,
    /// The member on the new side.
    pub new: Option<Member>,
    /// How they differ.
    pub changes: Vec<Change>,
}

/// A type that differs between two dumps, or that may.
#[derive(Clone, Debug)]
pub struct TypeDiff {
    /// Its qualified name.
    pub name: String,
    /// The type on the old side.
    pub old: Option<Decl>,
    /// The type on the new side.
    pub new: Option<Decl>,
    /// How the type as a whole differs.
    pub changes: Vec<Change>,
    /// The members that differ.
    pub members: Vec<MemberPair>,
    /// Why it could not be judged. Any differences listed then rest on assumptions.
    pub doubt: Option<String>,
}

impl TypeDiff {
    /// Whether any difference was found.
    pub fn is_changed(&self) -> bool {
        !self.changes.is_empty() || !self.members.is_empty()
    }
}

/// The members of two records, matched by name, in the new side's order. Holes are left out.
pub fn pair_members(old: Side, old_id: RecordId, new: Side, new_id: RecordId) -> Vec<MemberPair> {
    let members = |side: Side, id| {
        side.layouts.members(side.model, id).into_iter().filter(|it| it.part.kind != PartKind::Padding)
    };
    let mut unmatched: BTreeMap<String, VecDeque<Member>> = BTreeMap::new();
    members(old, old_id)
        .for_each(|member| unmatched.entry(member.path.clone()).or_default().push_back(member));

    let pair = |member: Member| {
        let before = unmatched.get_mut(&member.path).and_then(VecDeque::pop_front);
        let changes = before
            .as_ref()
            .map_or(vec![Change::Added], |before| member_changes((old, before), (new, &member)));
        MemberPair { old: before, new: Some(member), changes }
    };
    let mut pairs: Vec<MemberPair> = members(new, new_id).map(pair).collect();
    let mut removed: Vec<Member> = unmatched.into_values().flatten().collect();
    removed.sort_by_key(|member| member.part.bit_offset);
    for member in removed {
        let is_earlier = |pair: &MemberPair| {
            pair.old.as_ref().is_some_and(|it| it.part.bit_offset <= member.part.bit_offset)
        };
        let position = pairs.iter().rposition(is_earlier).map_or(0, |last| last + 1);
        pairs.insert(position, MemberPair { old: Some(member), new: None, changes: vec![Change::Removed] });
    }
    pairs
}

fn member_changes(old: (Side, &Member), new: (Side, &Member)) -> Vec<Change> {
    // An unnamed type is called by its location, which any edit above it changes.
    let type_name = |(side, member): (Side, &Member)| match member.part.kind {
        PartKind::Field { record, index } => {
            Some(side.model.type_name(side.model.canonical(side.model.fields(record)[index].ty)))
                .filter(|name| has_stable_name(name))
        }
        _ => None,
    };
    changes([
        (Change::Moved, old.1.part.bit_offset != new.1.part.bit_offset),
        (Change::Resized, old.1.part.bit_size != new.1.part.bit_size),
        (Change::Retyped, type_name(old) != type_name(new)),
    ])
}

fn changes<const N: usize>(tests: [(Change, bool); N]) -> Vec<Change> {
    tests.into_iter().filter_map(|(change, holds)| holds.then_some(change)).collect()
}

fn has_stable_name(name: &str) -> bool {
    !name.contains("(unnamed ") && !name.contains("(lambda at ")
}

/// The records and enums that differ between two dumps or could not be judged, by name.
///
/// Unnamed records are compared as part of those that hold them. Local ones are not compared.
pub fn diff(old: Side, new: Side, is_wanted: impl Fn(&Model, Decl) -> bool) -> Vec<TypeDiff> {
    let mut by_name: BTreeMap<&str, [Vec<Decl>; 2]> = BTreeMap::new();
    for (position, model) in [old.model, new.model].into_iter().enumerate() {
        for decl in model.decls().filter(|&decl| is_comparable(model, decl)) {
            by_name.entry(&model.header(decl).qualified_name).or_default()[position].push(decl);
        }
    }
    let mut diffs = Vec::new();
    for (name, [mut olds, mut news]) in by_name {
        if !olds.iter().any(|&decl| is_wanted(old.model, decl))
            && !news.iter().any(|&decl| is_wanted(new.model, decl))
        {
            continue;
        }
        // Types in different inline namespaces share a qualified name.
        olds.sort_by_cached_key(|&decl| old.model.key(decl));
        news.sort_by_cached_key(|&decl| new.model.key(decl));
        let pairs =
            (0..olds.len().max(news.len())).map(|index| (olds.get(index).copied(), news.get(index).copied()));
        diffs.extend(pairs.map(|pair| diff_type(name, (old, pair.0), (new, pair.1))));
    }
    diffs.retain(|diff| diff.is_changed() || diff.doubt.is_some());
    diffs
}

fn is_comparable(model: &Model, decl: Decl) -> bool {
    let header = model.header(decl);
    let has_layout = match decl {
        Decl::Record(id) => model[id].definition.is_some(),
        Decl::Enum(_) => true,
        Decl::Alias(_) => false,
    };
    has_layout
        && has_stable_name(&header.qualified_name)
        && model.enclosing(header.scope).all(|scope| scope != Scope::Function)
}

fn diff_type(
    name: &str,
    (old, old_decl): (Side, Option<Decl>),
    (new, new_decl): (Side, Option<Decl>),
) -> TypeDiff {
    let mut diff = TypeDiff {
        name: name.to_owned(),
        old: old_decl,
        new: new_decl,
        changes: Vec::new(),
        members: Vec::new(),
        doubt: None,
    };
    let (Some(old_decl), Some(new_decl)) = (old_decl, new_decl) else {
        diff.changes.push(if old_decl.is_some() { Change::Removed } else { Change::Added });
        return diff;
    };
    diff.doubt = doubt(old, old_decl).or_else(|| doubt(new, new_decl));
    let room = |side: Side, decl| side.layouts.size_of(side.model, side.model.header(decl).ty);
    if let (Some(before), Some(after)) = (room(old, old_decl), room(new, new_decl)) {
        diff.changes = changes([
            (Change::Resized, before.size != after.size),
            (Change::Realigned, before.align != after.align),
        ]);
        if let (Decl::Record(old_id), Decl::Record(new_id)) = (old_decl, new_decl) {
            diff.members = pair_members(old, old_id, new, new_id);
            diff.members.retain(|pair| !pair.changes.is_empty());
        }
    }
    diff
}

fn doubt(Side { model, layouts }: Side, decl: Decl) -> Option<String> {
    match decl {
        Decl::Record(id) if layouts.certainty(id) < Certainty::Computed => {
            Some(layouts.doubts(id).first()?.describe(model))
        }
        Decl::Enum(id) if layouts.enum_type(model, id).is_none() => {
            Some("The dump does not give its size.".to_owned())
        }
        _ => None,
    }
}

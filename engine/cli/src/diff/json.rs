//! The output of `cxxray diff --json`. Programs rely on these keys.

use cxxray_layout::Member;
use cxxray_layout::compare::{Change, Comparison, Finding, MemberPair, Side, TypeChange, Unjudged};
use cxxray_model::Decl;
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct Report<'a> {
    old_target: &'a str,
    new_target: &'a str,
    verdict: &'a str,
    findings: &'a [Finding],
    changed: Vec<Type<'a>>,
    unjudged: &'a [Unjudged],
    notes: &'a [String],
}

#[derive(Serialize)]
struct Type<'a> {
    name: &'a str,
    changes: Vec<Change>,
    old: Option<Room>,
    new: Option<Room>,
    members: Vec<MemberChange>,
}

#[derive(Serialize)]
struct Room {
    size: u64,
    align: u64,
}

#[derive(Serialize)]
struct MemberChange {
    name: String,
    changes: Vec<Change>,
    old: Option<Placement>,
    new: Option<Placement>,
}

#[derive(Serialize)]
struct Placement {
    bit_offset: u64,
    bit_size: u64,
    r#type: String,
}

pub(super) fn report<'a>(comparison: &'a Comparison) -> Report<'a> {
    let [old_target, new_target] = comparison.sides().map(|side| side.layouts.target().name);
    Report {
        old_target,
        new_target,
        verdict: comparison.summary().0,
        findings: &comparison.findings,
        changed: comparison.type_changes().into_iter().map(|it| describe(comparison, it)).collect(),
        unjudged: &comparison.unjudged,
        notes: &comparison.notes,
    }
}

fn describe<'a>(comparison: &'a Comparison, TypeChange { decls, changes, members }: TypeChange) -> Type<'a> {
    let [old, new] = comparison.sides();
    let room = |side: Side, decl: Option<Decl>| {
        let room = side.layouts.size_of(side.model, side.model.header(decl?).ty)?;
        Some(Room { size: room.size, align: room.align })
    };
    let placement = |side: Side, member: &Member| Placement {
        bit_offset: member.part.bit_offset,
        bit_size: member.part.bit_size,
        r#type: member.description(side.model),
    };
    let member = |MemberPair { members: [before, after], changes, .. }: MemberPair| MemberChange {
        old: before.as_ref().map(|member| placement(old, member)),
        new: after.as_ref().map(|member| placement(new, member)),
        name: after.or(before).map(|member| member.path).unwrap_or_default(),
        changes,
    };
    Type {
        name: comparison.name_of(decls),
        changes,
        old: room(old, decls[0]),
        new: room(new, decls[1]),
        members: members.into_iter().map(member).collect(),
    }
}

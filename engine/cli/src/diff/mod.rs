//! `cxxray diff`: how the layouts of two inputs differ.

mod checkpoints;

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use cxxray_layout::compare::{self, Change, MemberPair, Side, TypeDiff};
use cxxray_layout::{Member, Target};
use cxxray_model::{Decl, Model};
use serde::Serialize;

use crate::input::InputFlags;
use crate::lookup;
use crate::output::{self, Out};

#[derive(Args)]
pub(crate) struct Arguments {
    /// The earlier dump, .cxxray file or header, or else the earlier checkpoint.
    old: PathBuf,
    /// The later one.
    new: PathBuf,
    /// Compare only this type. Give its qualified name.
    #[arg(long = "type", value_name = "NAME")]
    types: Vec<String>,
    /// Compare the standard library's types too.
    #[arg(long)]
    all: bool,
    /// Lay NEW out for this target, to compare one input on two.
    #[arg(long, value_name = "TRIPLE", value_parser = Target::parse)]
    new_target: Option<&'static Target>,
    /// Write JSON for programs.
    #[arg(long)]
    json: bool,
    /// Exit with status 1 if a type differs.
    #[arg(long)]
    fail_on_change: bool,
    /// Exit with status 1 if a type could not be judged.
    #[arg(long)]
    fail_on_doubt: bool,
    #[command(flatten)]
    tolerance: checkpoints::ToleranceFlags,
    #[command(flatten)]
    flags: InputFlags,
}

/// Programs rely on these keys.
#[derive(Serialize)]
struct Report<'a> {
    old_target: &'a str,
    new_target: &'a str,
    changed: Vec<Type<'a>>,
    unjudged: Vec<Unjudged<'a>>,
}

#[derive(Serialize)]
struct Type<'a> {
    name: &'a str,
    changes: &'a [Change],
    old: Option<Room>,
    new: Option<Room>,
    members: Vec<MemberChange<'a>>,
}

#[derive(Serialize)]
struct Room {
    size: u64,
    align: u64,
}

#[derive(Serialize)]
struct MemberChange<'a> {
    name: &'a str,
    changes: &'a [Change],
    old: Option<Placement>,
    new: Option<Placement>,
}

#[derive(Serialize)]
struct Placement {
    bit_offset: u64,
    bit_size: u64,
    r#type: String,
    #[serde(skip)]
    offset_text: String,
}

#[derive(Serialize)]
struct Unjudged<'a> {
    name: &'a str,
    reason: &'a str,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    if arguments.tolerance.is_given()
        || [&arguments.old, &arguments.new].into_iter().any(|path| checkpoints::is_checkpoint(path))
    {
        return checkpoints::run(arguments);
    }
    let old_input = arguments.flags.load(std::slice::from_ref(&arguments.old), &mut Vec::new())?;
    let new_flags = arguments.flags.with_target(arguments.new_target);
    let new_input = new_flags.load(std::slice::from_ref(&arguments.new), &mut Vec::new())?;
    let old = Side { model: &old_input.model, layouts: &lookup::lay_out(&old_input) };
    let new = Side { model: &new_input.model, layouts: &lookup::lay_out(&new_input) };

    let mut wanted = Vec::new();
    for name in &arguments.types {
        lookup::find(new.model, name).or_else(|_| lookup::find(old.model, name))?;
        wanted.extend([old.model, new.model].into_iter().flat_map(|model| compared_names(model, name)));
    }
    let diffs = compare::diff(old, new, |model, decl| match wanted.as_slice() {
        [] => arguments.all || model.is_mine(decl),
        names => names.contains(&model.header(decl).qualified_name),
    });
    let report = Report {
        old_target: old.layouts.target().name,
        new_target: new.layouts.target().name,
        changed: diffs.iter().filter(|diff| diff.is_changed()).map(|diff| describe(diff, old, new)).collect(),
        unjudged: diffs
            .iter()
            .filter_map(|diff| Some(Unjudged { name: &diff.name, reason: diff.doubt.as_ref()? }))
            .collect(),
    };
    let printed =
        if arguments.json { output::print_json(&report) } else { output::print(|out| write(out, &report)) };

    // The verdict stands even if nobody reads the report to its end.
    ensure!(!arguments.fail_on_change || report.changed.is_empty(), "The layouts differ.");
    ensure!(!arguments.fail_on_doubt || report.unjudged.is_empty(), "Some layouts could not be judged.");
    printed
}

/// The names under which the types that `name` means are compared. An alias stands for its target.
fn compared_names(model: &Model, name: &str) -> Vec<String> {
    let target = |decl| model.as_record(model.header(decl).ty).map_or(decl, Decl::Record);
    model.find(name).into_iter().map(|decl| model.header(target(decl)).qualified_name.clone()).collect()
}

fn describe<'a>(diff: &'a TypeDiff, old: Side, new: Side) -> Type<'a> {
    let room = |side: Side, decl: Option<Decl>| {
        let room = side.layouts.size_of(side.model, side.model.header(decl?).ty)?;
        Some(Room { size: room.size, align: room.align })
    };
    let placement = |side: Side, member: &Member| Placement {
        bit_offset: member.part.bit_offset,
        bit_size: member.part.bit_size,
        r#type: member.description(side.model),
        offset_text: output::offset(&member.part),
    };
    let member = |pair: &'a MemberPair| MemberChange {
        name: pair.new.as_ref().or(pair.old.as_ref()).map_or("", |member| &member.path),
        changes: &pair.changes,
        old: pair.old.as_ref().map(|member| placement(old, member)),
        new: pair.new.as_ref().map(|member| placement(new, member)),
    };
    Type {
        name: &diff.name,
        changes: &diff.changes,
        old: room(old, diff.old),
        new: room(new, diff.new),
        members: diff.members.iter().map(member).collect(),
    }
}

fn write(out: &mut Out, report: &Report) -> io::Result<()> {
    let targets = [report.old_target, report.new_target].map(|target| Some(target.to_owned()));
    writeln!(out, "Target: {}", before_and_after(targets))?;
    for Type { name, changes, old, new, members } in &report.changed {
        let sizes = before_and_after([old, new].map(|room| room.as_ref().map(|it| it.size.to_string())));
        let aligns = before_and_after([old, new].map(|room| room.as_ref().map(|it| it.align.to_string())));
        let summary = if changes.is_empty() { "changed".to_owned() } else { words(changes) };
        let numbers =
            if sizes.is_empty() { String::new() } else { format!(" (size {sizes}, align {aligns})") };
        writeln!(out, "\n{name}: {summary}{numbers}")?;
        let row = |MemberChange { name, changes, old, new }: &MemberChange| {
            let cell =
                |show: fn(&Placement) -> String| before_and_after([old, new].map(|it| it.as_ref().map(show)));
            vec![
                cell(|it| it.offset_text.clone()),
                cell(|it| output::amount(it.bit_size)),
                (*name).to_owned(),
                words(changes),
                cell(|it| it.r#type.clone()),
            ]
        };
        let heading = (!members.is_empty())
            .then(|| ["Offset", "Size", "Member", "Change", "Type"].map(str::to_owned).to_vec());
        output::columns(out, &heading.into_iter().chain(members.iter().map(row)).collect::<Vec<_>>(), 2)?;
    }
    if !report.unjudged.is_empty() {
        writeln!(out, "\nCould not judge:")?;
    }
    report.unjudged.iter().try_for_each(|Unjudged { name, reason }| writeln!(out, "  {name}: {reason}"))?;
    writeln!(out, "\n{} changed, {} not judged.", report.changed.len(), report.unjudged.len())
}

fn words(changes: &[Change]) -> String {
    changes.iter().map(|change| change.word()).collect::<Vec<_>>().join(", ")
}

/// `8 -> 16`, or the one value if the other is equal or missing.
fn before_and_after(values: [Option<String>; 2]) -> String {
    let mut values: Vec<String> = values.into_iter().flatten().collect();
    values.dedup();
    values.join(" -> ")
}

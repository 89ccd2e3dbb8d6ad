//! `cxxray diff`: whether code that was built against one input works with another.

mod checkpoints;
mod json;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use cxxray_layout::Target;
use cxxray_layout::compare::{Accepted, Comparison, Selection, Side, Verdict};
use cxxray_model::{Decl, Model};

use crate::input::InputFlags;
use crate::{lookup, output};

#[derive(Args)]
pub(crate) struct Arguments {
    /// The earlier dump, .cxxray file or header, or else the earlier checkpoint.
    old: PathBuf,
    /// The later one.
    new: PathBuf,
    /// Compare only this type and what it holds. Give its qualified name.
    #[arg(long = "type", value_name = "NAME")]
    types: Vec<String>,
    /// Compare all the standard library's types too, and not only those that yours use.
    #[arg(long)]
    all: bool,
    /// Lay NEW out for this target, to compare one input on two.
    #[arg(long, value_name = "TRIPLE", value_parser = Target::parse)]
    new_target: Option<&'static Target>,
    /// How to write the report.
    #[arg(long, value_enum, default_value = "text", conflicts_with = "json")]
    format: Format,
    /// The same as --format json.
    #[arg(long)]
    json: bool,
    /// The changes that this file lists fail nothing.
    #[arg(long, value_name = "FILE")]
    accept: Option<PathBuf>,
    /// Exit with status 1 if code built against OLD could misbehave with NEW.
    #[arg(long)]
    fail_on_break: bool,
    /// Exit with status 1 on any change.
    #[arg(long)]
    fail_on_change: bool,
    /// Exit with status 1 if something could not be judged.
    #[arg(long)]
    fail_on_doubt: bool,
    #[command(flatten)]
    tolerance: checkpoints::ToleranceFlags,
    #[command(flatten)]
    flags: InputFlags,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
    /// One page that needs no other file.
    Html,
    /// The lines to add to the file of --accept.
    Accept,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    if arguments.tolerance.is_given()
        || [&arguments.old, &arguments.new].into_iter().any(|path| checkpoints::is_checkpoint(path))
    {
        return checkpoints::run(arguments);
    }
    let accepted = arguments.accept.as_deref().map(read_accepted).transpose()?.unwrap_or_default();
    let old_input = arguments.flags.load(std::slice::from_ref(&arguments.old), &mut Vec::new())?;
    let new_flags = arguments.flags.with_target(arguments.new_target);
    let new_input = new_flags.load(std::slice::from_ref(&arguments.new), &mut Vec::new())?;
    let old = Side { model: &old_input.model, layouts: &lookup::lay_out(&old_input) };
    let new = Side { model: &new_input.model, layouts: &lookup::lay_out(&new_input) };

    let mut comparison = Comparison::of(old, new, &selection(arguments, [old.model, new.model])?);
    for (count, path) in comparison.counts.into_iter().zip([&arguments.old, &arguments.new]) {
        ensure!(
            count > 0 || !arguments.types.is_empty(),
            "{} declares no type, function or variable of yours, so there is nothing to compare. Check that it includes \
             your headers. If they lie among the system's, name their types with --type, or give --all.",
            path.display()
        );
    }
    for (line, path) in comparison.accept(&accepted).into_iter().zip(arguments.accept.iter().cycle()) {
        eprintln!(
            "cxxray: warning: {}:{line} accepts a change that is not there. Delete the line.",
            path.display()
        );
    }
    let printed = print(arguments, &comparison);

    // The verdict stands even if nobody reads the report to its end.
    ensure!(
        !arguments.fail_on_break || comparison.verdict() < Some(Verdict::Breaking),
        "There are breaking changes."
    );
    ensure!(!arguments.fail_on_change || comparison.verdict().is_none(), "There are changes.");
    ensure!(!arguments.fail_on_doubt || comparison.unjudged.is_empty(), "Not everything could be judged.");
    printed
}

impl Arguments {
    fn format(&self) -> Format {
        if self.json { Format::Json } else { self.format }
    }
}

fn read_accepted(path: &Path) -> Result<Accepted> {
    let bytes = fs::read(path).with_context(|| path.display().to_string())?;
    Ok(Accepted::parse(&encoding_rs::UTF_8.decode(&bytes).0))
}

fn selection(arguments: &Arguments, [old, new]: [&Model; 2]) -> Result<Selection> {
    let mut names = Vec::new();
    for name in &arguments.types {
        lookup::find(new, name).or_else(|_| lookup::find(old, name))?;
        for (model, decl) in
            [old, new].into_iter().flat_map(|model| model.find(name).into_iter().map(move |it| (model, it)))
        {
            // An alias stands for its target too.
            let target = model.as_record(model.header(decl).ty).map_or(decl, Decl::Record);
            names.extend([decl, target].map(|it| model.header(it).qualified_name.clone()));
        }
    }
    Ok(match arguments.all {
        _ if !names.is_empty() => Selection::Named(names),
        true => Selection::All,
        false => Selection::Mine,
    })
}

fn print(arguments: &Arguments, comparison: &Comparison) -> Result<()> {
    let [old, new] = [&arguments.old, &arguments.new].map(|path| path.to_string_lossy());
    let document = || comparison.document([&old, &new]);
    let text = match arguments.format() {
        Format::Json => return output::print_json(&json::report(comparison)),
        Format::Text => {
            let (changed, unjudged) = (comparison.findings.len(), comparison.unjudged.len());
            return output::print(|out| {
                output::document(out, &document())?;
                writeln!(out, "\n{changed} changed, {unjudged} not judged.")
            });
        }
        Format::Markdown => document().markdown(),
        Format::Html => document().html(),
        Format::Accept => comparison.lines_to_accept(),
    };
    output::print(|out| out.write_all(text.as_bytes()))
}

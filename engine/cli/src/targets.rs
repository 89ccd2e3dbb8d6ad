//! `cxxray targets`: whether a type is the same on many targets.

use std::io::Write;

use anyhow::{Result, ensure};
use clap::{Args, ValueEnum};
use cxxray_layout::portability::TargetTable;
use cxxray_layout::{Layouts, Settings, Target};
use cxxray_model::Decl;
use serde_json::json;

use crate::input::{Inputs, Kind};
use crate::{lookup, output};

#[derive(Args)]
pub(crate) struct Arguments {
    /// Show only this type. Give its qualified name.
    #[arg(long = "type", value_name = "NAME")]
    types: Vec<String>,
    /// The targets, with commas between them [default: all].
    #[arg(long, value_name = "TRIPLES", value_delimiter = ',', value_parser = Target::parse)]
    on: Vec<&'static Target>,
    /// How to write the tables.
    #[arg(long, value_enum, default_value = "text", conflicts_with = "json")]
    format: Format,
    /// The same as --format json.
    #[arg(long)]
    json: bool,
    /// Exit with status 1 unless each type is known to be the same on all of them.
    #[arg(long)]
    fail_on_change: bool,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let tables = tables(arguments)?;
    let printed = match arguments.format {
        format if arguments.json || format == Format::Json => {
            output::print_json(&json!({ "records": tables }))
        }
        format => output::print(|out| {
            for (index, document) in tables.iter().map(TargetTable::document).enumerate() {
                out.write_all(if index == 0 { b"" } else { b"\n" })?;
                match format {
                    Format::Markdown => out.write_all(document.markdown().as_bytes())?,
                    _ => output::document(out, &document)?,
                }
            }
            Ok(())
        }),
    };
    let is_same = |table: &TargetTable| {
        table.unknown.is_empty() && matches!(&table.layouts[..], [only] if only.assumed.is_empty())
    };
    ensure!(
        !arguments.fail_on_change || tables.iter().all(is_same),
        "The layouts differ, or some are not known for sure."
    );
    printed
}

/// Headers are compiled for each target. Where that fails, as it does without the target's own headers, and for a
/// dump, the layout is a what-if.
fn tables(arguments: &Arguments) -> Result<Vec<TargetTable>> {
    let Inputs { paths, flags } = &arguments.inputs;
    let input = arguments.inputs.load()?;
    let records = lookup::records(&input.model, &arguments.types, false)?;
    ensure!(
        !records.is_empty(),
        "The input defines no struct, class or union of yours. Name one with --type."
    );
    let name = |id| input.model.header(Decl::Record(id)).qualified_name.as_str();
    let mut tables: Vec<TargetTable> = records.iter().map(|&id| TargetTable::new(name(id))).collect();

    let mut targets = arguments.on.clone();
    if targets.is_empty() {
        let own = lookup::lay_out(&input).target().name;
        targets.extend(Target::all());
        targets.sort_by_key(|target| target.name != own);
    }
    let is_source = paths.iter().all(|path| matches!(Kind::of(path), Kind::Header | Kind::Source));
    for target in targets {
        let settings = |given: &Settings| Settings { target: Some(target), ..given.clone() };
        let compiled =
            is_source.then(|| flags.with_target(Some(target)).load(paths, &mut Vec::new()).ok()).flatten();
        let archive = compiled.as_ref().unwrap_or(&input);
        let layouts = Layouts::new(&archive.model, settings(&archive.settings));
        let defined = archive.model.records().filter(|(_, it)| it.definition.is_some());
        let by_name: std::collections::HashMap<&str, _> =
            defined.map(|(id, it)| (it.header.qualified_name.as_str(), id)).collect();
        for (table, &id) in tables.iter_mut().zip(&records) {
            match if compiled.is_some() { by_name.get(name(id)).copied() } else { Some(id) } {
                Some(id) => table.add(&archive.model, &layouts, id),
                None => table.unknown.push(target.name),
            }
        }
    }
    Ok(tables)
}

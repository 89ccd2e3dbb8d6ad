//! `cxxray layout`.

mod json;
mod table;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;
use cxxray_engine::layout::Layouts;
use cxxray_engine::model::{Decl, Model, RecordId};

use crate::input;
use crate::settings::SettingFlags;

#[derive(Args)]
pub(crate) struct Arguments {
    /// A clang JSON AST dump, or - for standard input.
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Show only this type. Give its qualified name.
    #[arg(long = "type", value_name = "NAME")]
    types: Vec<String>,
    /// Show the standard library's types too.
    #[arg(long)]
    all: bool,
    /// Write JSON for programs.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: SettingFlags,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let model = input::load(&arguments.inputs)?;
    let layouts = Layouts::new(&model, arguments.settings.to_settings());
    let records = select(&model, &arguments.types, arguments.all)?;
    let mut out = BufWriter::new(io::stdout().lock());
    if arguments.json {
        json::write(&mut out, &model, &layouts, &records)?;
    } else {
        table::write(&mut out, &model, &layouts, &records)?;
    }
    Ok(out.flush()?)
}

/// The records that `names` name, or else the user's own, or else all.
fn select(model: &Model, names: &[String], all: bool) -> Result<Vec<RecordId>> {
    if names.is_empty() {
        let defined = model
            .records()
            .filter(|(_, record)| record.definition.is_some() && record.header.location.is_some());
        return Ok(defined.map(|(id, _)| id).filter(|&id| all || model.is_mine(Decl::Record(id))).collect());
    }
    let mut selected = Vec::new();
    for name in names {
        let found = input::find(model, name)?;
        let records: Vec<RecordId> =
            found.iter().filter_map(|&decl| model.as_record(model.header(decl).ty)).collect();
        if records.is_empty() {
            bail!("{name} is not a struct, class or union, so it has no members to lay out.");
        }
        for id in records {
            if !selected.contains(&id) {
                selected.push(id);
            }
        }
    }
    Ok(selected)
}

//! `cxxray layout`.

mod json;
mod table;

use std::mem::ManuallyDrop;

use anyhow::{Result, bail};
use clap::Args;
use cxxray_layout::offsets;

use crate::input::Inputs;
use crate::{lookup, output};

#[derive(Args)]
pub(crate) struct Arguments {
    /// Show only this type. Its name needs no namespace if it is unique.
    #[arg(long = "type", value_name = "NAME")]
    types: Vec<String>,
    /// Show the standard library's types too.
    #[arg(long)]
    all: bool,
    /// Give the evidence for the target, the reason for each offset, and the vtables.
    #[arg(long, conflicts_with = "json")]
    why: bool,
    /// Give each slot of each vtable.
    #[arg(long, conflicts_with = "json")]
    vtables: bool,
    /// Give offsets in hexadecimal, and the mask of each bit-field.
    #[arg(long, conflicts_with = "json")]
    hex: bool,
    /// Show the members of members too, all the way down or with =DEPTH so many levels.
    #[arg(long, value_name = "DEPTH", num_args = 0..=1, require_equals = true, conflicts_with = "json")]
    expand: Option<Option<usize>>,
    /// Show only what lies at this offset of the --type, such as 328 or +0x148.
    #[arg(long, value_name = "OFFSET", value_parser = parse_offset, requires = "types", conflicts_with = "expand")]
    at: Option<u64>,
    /// Write JSON for programs.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    inputs: Inputs,
}

fn parse_offset(text: &str) -> Result<u64, &'static str> {
    offsets::parse(text).ok_or("give a number of bytes, such as 328 or 0x148")
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    // The program ends here, and freeing a large model piece by piece would add a tenth to its time.
    let input = ManuallyDrop::new(arguments.inputs.load()?);
    let (model, layouts) = (&input.model, lookup::lay_out(&input));
    let records = lookup::records(model, &arguments.types, arguments.all)?;
    for &id in &records {
        if let Some((at, layout)) = arguments.at.zip(layouts.record(id)).filter(|(at, it)| *at >= it.size) {
            let (name, size) = (&model[id].header.qualified_name, layout.size);
            bail!("Offset {at} ({at:#x}) lies outside {name}, which takes {size} ({size:#x}) bytes.");
        }
    }
    if arguments.json {
        output::print_json(&json::report(model, &layouts, &records, arguments.at))
    } else {
        output::print(|out| table::Table { model, layouts: &layouts, arguments }.write(out, &records))
    }
}

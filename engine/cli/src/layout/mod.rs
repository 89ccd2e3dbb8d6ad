//! `cxxray layout`.

mod json;
mod table;

use std::mem::ManuallyDrop;

use anyhow::Result;
use clap::Args;

use crate::input::Inputs;
use crate::{lookup, output};

#[derive(Args)]
pub(crate) struct Arguments {
    /// Show only this type. Give its qualified name.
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
    /// Write JSON for programs.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    inputs: Inputs,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    // The program ends here, and freeing a large model piece by piece would add a tenth to its time.
    let input = ManuallyDrop::new(arguments.inputs.load()?);
    let (model, layouts) = (&input.model, lookup::lay_out(&input));
    let records = lookup::records(model, &arguments.types, arguments.all)?;
    if arguments.json {
        output::print_json(&json::report(model, &layouts, &records))
    } else {
        output::print(|out| {
            table::Table { model, layouts: &layouts, why: arguments.why, vtables: arguments.vtables }
                .write(out, &records)
        })
    }
}

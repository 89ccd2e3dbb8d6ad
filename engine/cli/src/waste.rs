//! `cxxray waste`: ranks types by their padding.

use std::io::Write;

use anyhow::Result;
use clap::Args;
use cxxray_layout::advice::{self, Waste, WasteFilter};
use serde_json::json;

use crate::input::Inputs;
use crate::{lookup, output};

#[derive(Args)]
pub(crate) struct Arguments {
    /// Rank the standard library's types too.
    #[arg(long)]
    all: bool,
    /// Only types whose name or path contains this.
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Only types with at least so many bytes of padding.
    #[arg(long, value_name = "BYTES", default_value_t = 1)]
    min: u64,
    /// Only types that another order of members makes smaller.
    #[arg(long)]
    fixable: bool,
    /// Write JSON for programs.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    inputs: Inputs,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let input = arguments.inputs.load()?;
    let (model, layouts) = (&input.model, lookup::lay_out(&input));
    let filter = WasteFilter {
        includes_system: arguments.all,
        text: arguments.filter.clone().unwrap_or_default(),
        min_bytes: arguments.min,
        only_fixable: arguments.fixable,
    };
    let ranking: Vec<_> = advice::ranking(model, &layouts, &filter).collect();
    let name = |waste: &Waste| model[waste.record].header.qualified_name.clone();
    let place =
        |waste: &Waste| model[waste.record].header.location.map(|at| model.place(at)).unwrap_or_default();

    if arguments.json {
        let record = |waste| {
            let &Waste { record, size, padding_bits, saved } = waste;
            json!({"name": name(waste), "place": place(waste), "certainty": layouts.certainty(record), "size": size, "padding_bits": padding_bits, "saved": saved})
        };
        let records: Vec<_> = ranking.iter().map(record).collect();
        return output::print_json(
            &json!({"target": layouts.target().name, "what_if": layouts.is_what_if(), "records": records}),
        );
    }
    let row = |waste: &Waste| {
        let certainty = layouts.certainty(waste.record).to_string();
        vec![
            output::amount(waste.padding_bits),
            waste.size.to_string(),
            waste.saved.to_string(),
            name(waste),
            certainty,
            place(waste),
        ]
    };
    let heading = ["Padding", "Size", "Saves", "Type", "Certainty", "Place"].map(str::to_owned).to_vec();
    output::print(|out| {
        writeln!(out, "Target: {}\n", output::target(&layouts))?;
        if ranking.is_empty() {
            return writeln!(out, "No such type has padding.");
        }
        output::columns(out, &[heading].into_iter().chain(ranking.iter().map(row)).collect::<Vec<_>>(), 3)?;
        writeln!(
            out,
            "\n\"Saves\" is what a better order of members saves. `cxxray advise --type NAME` shows that order."
        )
    })
}

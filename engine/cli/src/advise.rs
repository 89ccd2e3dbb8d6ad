//! `cxxray advise`: a better order of members, cache lines, and who uses a type.

use std::collections::HashSet;
use std::io::{self, Write};
use std::num::NonZero;

use anyhow::Result;
use clap::Args;
use cxxray_layout::advice::{self, CACHE_LINE_BYTES, Use, UseKind};
use cxxray_layout::{Certainty, Layouts};
use cxxray_model::{Model, RecordId, TypeId};
use serde::Serialize;
use serde_json::json;

use crate::input::Inputs;
use crate::lookup;
use crate::output::{self, Out};
use crate::patches::Headers;

#[derive(Args)]
pub(crate) struct Arguments {
    /// Advise on this type [default: each of yours that a better order makes smaller].
    #[arg(long = "type", value_name = "NAME")]
    types: Vec<String>,
    /// The size of a cache line [default: 64].
    #[arg(long, value_name = "BYTES")]
    cache_line: Option<NonZero<u64>>,
    /// Write only a patch that puts the headers' own lines in the better order.
    #[arg(long, conflicts_with = "json")]
    patch: bool,
    /// Write JSON for programs.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    inputs: Inputs,
}

/// Programs rely on these keys.
#[derive(Serialize)]
struct Advice<'a> {
    name: &'a str,
    certainty: Certainty,
    doubts: Vec<String>,
    size: Option<u64>,
    better_order: Option<BetterOrder>,
    straddlers: Vec<Straddler>,
    used_by: Vec<User<'a>>,
}

#[derive(Serialize)]
struct BetterOrder {
    size: u64,
    order: Vec<String>,
    members: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    no_patch: Option<String>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Straddler {
    name: String,
    bit_offset: u64,
    bit_size: u64,
}

#[derive(Serialize)]
struct User<'a> {
    record: &'a str,
    field: Option<&'a str>,
    how: UseKind,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let input = arguments.inputs.load()?;
    let (model, layouts) = (&input.model, lookup::lay_out(&input));
    let line = arguments.cache_line.map_or(CACHE_LINE_BYTES, NonZero::get);
    let mut records = lookup::records(model, &arguments.types, false)?;
    records.retain(|&id| !arguments.types.is_empty() || advice::reorder(model, &layouts, id).is_some());
    let mut headers = Headers::new(model, &layouts, &arguments.inputs.paths);
    if arguments.patch {
        let patch = headers.patch(&records)?;
        return output::print(|out| out.write_all(&patch));
    }
    let types: HashSet<TypeId> = records.iter().map(|&id| model[id].header.ty).collect();
    let mut uses = advice::uses_where(model, |ty| types.contains(&ty));
    let advise = |id: RecordId| {
        let uses = uses.remove(&model[id].header.ty).unwrap_or_default();
        Advice {
            better_order: better_order(model, &mut headers, id),
            ..advise(model, &layouts, id, line, uses)
        }
    };
    let records: Vec<Advice> = records.into_iter().map(advise).collect();

    if arguments.json {
        let (target, what_if) = (layouts.target().name, layouts.is_what_if());
        return output::print_json(
            &json!({"target": target, "what_if": what_if, "cache_line": line, "records": records}),
        );
    }
    output::print(|out| {
        writeln!(out, "Target: {}", output::target(&layouts))?;
        if records.is_empty() {
            writeln!(out, "\nNo better order was found for any type of yours.")?;
        }
        records.iter().try_for_each(|advice| write(out, advice, line))
    })
}

fn better_order(model: &Model, headers: &mut Headers, id: RecordId) -> Option<BetterOrder> {
    let (better, edit) = headers.reorder(id)?;
    Some(BetterOrder {
        size: better.size,
        order: better.names(model, id),
        members: edit.as_ref().map(|edit| String::from_utf8_lossy(&edit.text).into()).unwrap_or_default(),
        no_patch: edit.err().map(|reason| reason.to_string()),
        warnings: better.warnings,
    })
}

fn advise<'a>(model: &'a Model, layouts: &Layouts, id: RecordId, line: u64, uses: Vec<Use>) -> Advice<'a> {
    let user = |found: Use| User {
        record: &model[found.record].header.qualified_name,
        field: found.field.map(|index| model.fields(found.record)[index].name.as_str()),
        how: found.kind,
    };
    Advice {
        name: &model[id].header.qualified_name,
        certainty: layouts.certainty(id),
        doubts: layouts.doubts(id).iter().map(|doubt| doubt.describe(model)).collect(),
        size: layouts.record(id).map(|layout| layout.size),
        better_order: None,
        straddlers: advice::straddlers(model, layouts, id, line)
            .into_iter()
            .map(|it| Straddler { name: it.path, bit_offset: it.part.bit_offset, bit_size: it.part.bit_size })
            .collect(),
        used_by: uses.into_iter().map(user).collect(),
    }
}

fn write(out: &mut Out, advice: &Advice, line: u64) -> io::Result<()> {
    let size = advice.size.map(|size| format!("size {size}, ")).unwrap_or_default();
    writeln!(out, "\n{}: {size}{}", advice.name, advice.certainty)?;
    advice.doubts.iter().try_for_each(|doubt| writeln!(out, "  ! {doubt}"))?;
    match advice.size.zip(advice.better_order.as_ref()) {
        Some((size, better)) => {
            writeln!(
                out,
                "\n  In this order it takes {} bytes, which saves {}:\n",
                better.size,
                size - better.size
            )?;
            better.order.iter().try_for_each(|name| writeln!(out, "    {name}"))?;
            writeln!(out, "\n  {}", better.no_patch.as_deref().unwrap_or("--patch writes this as a patch."))?;
            better.warnings.iter().try_for_each(|warning| writeln!(out, "\n  ! {warning}"))?;
        }
        None => writeln!(out, "\n  No smaller order of its members was found.")?,
    }
    if !advice.straddlers.is_empty() {
        writeln!(
            out,
            "\n  These members straddle a cache line of {line} bytes, when the object starts on one:"
        )?;
    }
    for Straddler { name, bit_offset, bit_size } in &advice.straddlers {
        writeln!(out, "    {name}, bytes {} to {}", bit_offset / 8, (bit_offset + bit_size - 1) / 8)?;
    }
    if !advice.used_by.is_empty() {
        writeln!(out, "\n  Used by:")?;
    }
    advice.used_by.iter().try_for_each(|User { record, field, how }| {
        writeln!(
            out,
            "    {record}{} {}",
            field.map(|field| format!("::{field}")).unwrap_or_default(),
            how.label()
        )
    })
}

//! The output of `cxxray layout --json`. Programs rely on these keys.

use cxxray_layout::vtables::{Slot, Vtable, Vtables};
use cxxray_layout::{BaseLayout, Certainty, Compiler, Layouts, RecordLayout, offsets};
use cxxray_model::{Model, RecordId};
use serde::Serialize;

#[derive(Serialize)]
pub(super) struct Report<'a> {
    target: &'a str,
    what_if: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    compiler: Option<Compiler>,
    warnings: Vec<String>,
    records: Vec<Record<'a>>,
}

#[derive(Serialize)]
struct Record<'a> {
    id: String,
    name: &'a str,
    certainty: Certainty,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<Vec<Found>>,
    #[serde(flatten)]
    numbers: Option<Numbers<'a>>,
}

#[derive(Serialize)]
struct Numbers<'a> {
    size: u64,
    align: u64,
    fields: Vec<Field<'a>>,
    bases: Vec<Base>,
    virtual_bases: Vec<Base>,
    #[serde(flatten)]
    virtuals: Option<Virtuals<'a>>,
}

#[derive(Serialize)]
struct Virtuals<'a> {
    virtual_functions: Vec<Function<'a>>,
    vtables: Vec<Table<'a>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    vtables_assumed: bool,
}

#[derive(Serialize)]
struct Function<'a> {
    name: String,
    signature: &'a str,
    slot: usize,
}

#[derive(Serialize)]
struct Table<'a> {
    offset: u64,
    class: &'a str,
    slots: Vec<TableSlot<'a>>,
}

#[derive(Serialize)]
struct TableSlot<'a> {
    #[serde(flatten)]
    function: Function<'a>,
    offset: u64,
    introduced_by: &'a str,
    overrider: &'a str,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Field<'a> {
    name: &'a str,
    bit_offset: u64,
    bit_size: u64,
}

#[derive(Serialize)]
struct Found {
    name: String,
    bit_offset: u64,
    bit_size: u64,
}

#[derive(Serialize)]
struct Base {
    id: String,
    offset: u64,
}

pub(super) fn report<'a>(
    model: &'a Model,
    layouts: &'a Layouts,
    records: &[RecordId],
    at: Option<u64>,
) -> Report<'a> {
    Report {
        target: layouts.target().name,
        what_if: layouts.is_what_if(),
        compiler: layouts.compiler(model),
        warnings: model.origin().warnings.iter().map(ToString::to_string).collect(),
        records: records.iter().map(|&id| record(model, layouts, id, at)).collect(),
    }
}

fn record<'a>(model: &'a Model, layouts: &Layouts, id: RecordId, at: Option<u64>) -> Record<'a> {
    let doubts: Vec<String> = layouts.doubts(id).iter().map(|doubt| doubt.describe(model)).collect();
    Record {
        id: model[id].header.node.to_string(),
        name: &model[id].header.qualified_name,
        certainty: layouts.certainty(id),
        reason: (!doubts.is_empty()).then(|| doubts.join(" ")),
        notes: layouts.notes(model, id),
        at: at.map(|at| offsets::find(model, layouts, id, at).into_iter().map(found).collect()),
        numbers: layouts.record(id).map(|layout| numbers(model, layouts, id, layout)),
    }
}

fn found(offsets::Found { path, part, .. }: offsets::Found) -> Found {
    Found { name: path, bit_offset: part.bit_offset, bit_size: part.bit_size }
}

fn numbers<'a>(model: &'a Model, layouts: &Layouts, id: RecordId, layout: &RecordLayout) -> Numbers<'a> {
    let base =
        |base: &BaseLayout| Base { id: model[base.record].header.node.to_string(), offset: base.offset };
    let fields = model.fields(id).iter().zip(&layout.fields);
    Numbers {
        size: layout.size,
        align: layout.align,
        fields: fields
            .map(|(field, at)| Field { name: &field.name, bit_offset: at.bit_offset, bit_size: at.bit_size })
            .collect(),
        bases: layout.bases.iter().map(base).collect(),
        virtual_bases: layout.virtual_bases.iter().map(base).collect(),
        virtuals: model.traits(id).is_polymorphic.then(|| virtuals(model, layouts, id)).flatten(),
    }
}

fn virtuals<'a>(model: &'a Model, layouts: &Layouts, id: RecordId) -> Option<Virtuals<'a>> {
    let vtables = Vtables::of(model, layouts, id)?;
    let name = |class: RecordId| model[class].header.qualified_name.as_str();
    let function = |(number, slot): (usize, &Slot)| Function {
        name: slot.name(model),
        signature: slot.signature(model),
        slot: number,
    };
    let slot = |(number, slot): (usize, &Slot)| TableSlot {
        function: function((number, slot)),
        offset: number as u64 * layouts.target().pointer_bytes,
        introduced_by: name(slot.introduced_by),
        overrider: name(slot.overrider),
        notes: slot.notes(model),
    };
    let table = |it: &Vtable| Table {
        offset: it.offset,
        class: name(it.class),
        slots: it.slots.iter().enumerate().map(slot).collect(),
    };
    Some(Virtuals {
        virtual_functions: vtables
            .at(0)
            .into_iter()
            .flat_map(|it| &it.slots)
            .enumerate()
            .map(function)
            .collect(),
        vtables: vtables.tables.iter().map(table).collect(),
        vtables_assumed: vtables.is_assumed,
    })
}

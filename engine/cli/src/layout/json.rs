//! The output of `cxxray layout --json`. Programs rely on these keys.

use cxxray_layout::{BaseLayout, Certainty, Compiler, Layouts, RecordLayout};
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
}

#[derive(Serialize)]
struct Field<'a> {
    name: &'a str,
    bit_offset: u64,
    bit_size: u64,
}

#[derive(Serialize)]
struct Base {
    id: String,
    offset: u64,
}

pub(super) fn report<'a>(model: &'a Model, layouts: &'a Layouts, records: &[RecordId]) -> Report<'a> {
    Report {
        target: layouts.target().name,
        what_if: layouts.is_what_if(),
        compiler: layouts.compiler(model),
        warnings: model.origin().warnings.iter().map(ToString::to_string).collect(),
        records: records.iter().map(|&id| record(model, layouts, id)).collect(),
    }
}

fn record<'a>(model: &'a Model, layouts: &Layouts, id: RecordId) -> Record<'a> {
    let doubts: Vec<String> = layouts.doubts(id).iter().map(|doubt| doubt.describe(model)).collect();
    Record {
        id: model[id].header.node.to_string(),
        name: &model[id].header.qualified_name,
        certainty: layouts.certainty(id),
        reason: (!doubts.is_empty()).then(|| doubts.join(" ")),
        notes: layouts.notes(model, id),
        numbers: layouts.record(id).map(|layout| numbers(model, id, layout)),
    }
}

fn numbers<'a>(model: &'a Model, id: RecordId, layout: &RecordLayout) -> Numbers<'a> {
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
    }
}

//! The stored types, against the record of them in `samples/schema.txt`.

use std::fmt::Write;

use cxxray_explorer::editor::stored as editor;
use cxxray_explorer::stored as sections;
use cxxray_export::generators;
use cxxray_import::stored_work as work;
use cxxray_model::stored as model;
use serde_reflection::{ContainerFormat, Tracer, TracerConfig};

use crate::sample_path;

/// One line for each field and variant of the types. An enum must be listed for all its variants to be found.
macro_rules! describe {
    ($title:literal: $($ty:ty),*) => {{
        let mut tracer = Tracer::new(TracerConfig::default());
        $(tracer.trace_simple_type::<$ty>().unwrap();)*
        let mut text = String::new();
        for (name, format) in tracer.registry().unwrap() {
            let parts: Vec<String> = match format {
                ContainerFormat::Struct(fields) => {
                    fields.iter().enumerate().map(|(index, it)| format!("{} = {index}: {:?}", it.name, it.value)).collect()
                }
                ContainerFormat::Enum(variants) => {
                    variants.iter().map(|(index, it)| format!("{} = {index}: {:?}", it.name, it.value)).collect()
                }
                other => vec![format!("{other:?}")],
            };
            parts.iter().for_each(|part| writeln!(text, "{} {name}.{part}", $title).unwrap());
        }
        text
    }};
}

#[test]
fn the_stored_types_are_those_on_record() {
    let schema = [
        describe!("model": model::Access, model::AlignmentRequest, model::Argument, model::Builtin, model::Constant,
            model::Language, model::MethodKind, model::RecordKind, model::RefKind, model::Scope, model::Step,
            model::UnresolvedCause, model::Type, model::Warning, model::Model),
        describe!("work": work::Supplied, work::Compiler, work::Work),
        describe!("objects": editor::Command, editor::Change, editor::Editor, editor::Values),
        describe!("sections": sections::Export, sections::Plotted, sections::Bytes, sections::Code, sections::CodeFiles),
        describe!("generators": generators::Saved),
    ]
    .concat();
    let recorded = std::fs::read_to_string(sample_path("schema.txt")).unwrap();
    let only_in = |text: &str, other: &str| -> Vec<String> {
        text.lines().filter(|line| other.lines().all(|it| it != *line)).map(str::to_owned).collect()
    };
    assert!(
        schema == recorded,
        "The stored types have changed, and users' files must still open. docs/architecture.md says what that takes. \
         Then bring samples/schema.txt up to date.\nGone:\n{}\nNew:\n{}",
        only_in(&recorded, &schema).join("\n"),
        only_in(&schema, &recorded).join("\n")
    );
}

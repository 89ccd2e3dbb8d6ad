//! Files that earlier releases wrote. Between them they hold every variant of every stored type.

use cxxray_engine::Archive;
use cxxray_engine::layout::{Override, Settings, Supplied, Target};
use cxxray_explorer::Workspace;
use cxxray_protocol::Question;
use cxxray_protocol::annotations::ShowAnnotations;
use cxxray_protocol::dump::DumpId;
use cxxray_protocol::generators::{ListGenerators, RunGenerator};
use cxxray_protocol::live::{Format, ShowRows, WriteObjects};
use flate2::read::GzDecoder;
use serde_json::Value;

use crate::{open, sample, saved_again};

/// A sample as it opens, and again after this release has saved it.
fn opened(name: &str) -> [Archive; 2] {
    let first = open(&sample(name)).unwrap();
    let second = open(&saved_again(&first)).unwrap();
    [first, second]
}

/// Fields that were added since do not count.
#[track_caller]
fn assert_holds(now: &Value, then: &Value, path: &str) {
    match (now, then) {
        (Value::Object(_), Value::Object(fields)) => {
            fields.iter().for_each(|(key, then)| assert_holds(&now[key], then, &format!("{path}.{key}")));
        }
        (Value::Array(now), Value::Array(then)) if now.len() == then.len() => {
            for (index, (now, then)) in now.iter().zip(then).enumerate() {
                assert_holds(now, then, &format!("{path}[{index}]"));
            }
        }
        // As text, since -0 equals 0.
        _ => assert_eq!(now.to_string(), then.to_string(), "{path}"),
    }
}

/// By way of text, since a `Value` takes no 128-bit integer.
fn json(value: &impl serde::Serialize) -> Value {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

#[test]
fn each_model_is_what_its_release_held() {
    let files = [
        ("every-1", "every-1"),
        ("every-2", "every-1"),
        ("flags-1", "flags-1"),
        ("confirmed-1", "confirmed-1"),
    ];
    for (name, held) in files {
        let held: Value =
            serde_json::from_reader(GzDecoder::new(&sample(&format!("{held}.model.json.gz"))[..])).unwrap();
        for Archive { model, .. } in opened(&format!("{name}.cxxray")) {
            let types: Vec<_> = model.types.ids().map(|id| &model[id]).collect();
            let now = serde_json::json!({
                "namespaces": json(&model.namespaces),
                "records": json(&model.records),
                "enums": json(&model.enums),
                "aliases": json(&model.aliases),
                "templates": json(&model.templates),
                "files": json(&model.files),
                "types": json(&types),
                "origin": json(&model.origin),
                "compiler_layouts": json(&model.compiler_layouts),
            });
            assert_holds(&now, &held, name);
        }
    }
}

#[test]
fn the_flags_are_kept() {
    let flags = ["-fshort-enums", "-fshort-wchar", "-mms-bitfields", "-malign-double", "-fpack-struct=2"];
    for archive in opened("flags-1.cxxray") {
        assert_eq!(archive.settings.compiler_flags(), flags);
    }
}

#[test]
fn the_work_is_kept() {
    fn ask<Q: Question>(workspace: &mut Workspace, question: Q) -> Q::Answer {
        Q::answer_in(workspace.answer(DumpId(0), question.into()).unwrap()).unwrap()
    }
    let settings = Settings {
        target: Target::parse("x86_64-pc-windows-msvc").ok(),
        overrides: vec![
            Override { subject: "Typed".to_owned(), value: Supplied::Pack(4) },
            Override { subject: "Unsaid::c".to_owned(), value: Supplied::Align(8) },
        ],
        ..Settings::default()
    };
    for archive in ["every-1.cxxray", "every-2.cxxray"].into_iter().flat_map(opened) {
        assert_eq!(archive.settings, settings);
        assert_eq!(archive.sections["from another program"], [0, 255]);
        let page = &mut Workspace::default();
        page.open(DumpId(0), "every.cxxray", archive);

        let checkpoint =
            String::from_utf8(ask(page, WriteObjects { format: Format::Checkpoint }).bytes).unwrap();
        for statement in String::from_utf8(sample("every-1.chkpnt")).unwrap().lines() {
            assert!(checkpoint.contains(statement), "no `{statement}` in:\n{checkpoint}");
        }
        let rows = ask(page, ShowRows { range: 0..99 });
        assert_eq!((rows.rows[rows.selected.unwrap()].id.as_str(), rows.can_undo), ("cart.mass", true));
        assert_eq!(ask(page, ShowAnnotations { key: "kept::Cart".to_owned() }).members[0].notes.units, "kg");
        assert_eq!(ask(page, RunGenerator { name: "mine".to_owned(), file: None }).text, "All of Cart");
        assert!(ask(page, ListGenerators).iter().any(|it| it.name == "mine" && it.is_exported));
    }
}

#[test]
fn a_struct_with_fewer_fields_than_today_gets_defaults_for_the_rest() {
    // A model whose only field is its list of no namespaces.
    let model: cxxray_model::stored::Model = rmp_serde::from_slice(b"\x91\x90").unwrap();
    assert_eq!(
        rmp_serde::to_vec(&model).unwrap(),
        rmp_serde::to_vec(&cxxray_model::stored::Model::default()).unwrap()
    );
    let field: cxxray_model::stored::Field = rmp_serde::from_slice(b"\x92\xa4mass\x07").unwrap();
    let field = json(&field);
    assert_eq!((&field["name"], &field["ty"], &field["usage"]), (&"mass".into(), &7.into(), &Value::Null));
}

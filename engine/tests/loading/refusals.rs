//! What is not a whole dump is refused with its cause, and nothing panics.

use cxxray_engine::layout::{Certainty, Layouts, Settings};
use cxxray_engine::model::Model;
use cxxray_engine::{Archive, DUMP_COMMAND, LoadError, Loader, Sections};
use cxxray_reflect::schema::{Schema, Selection, SideFile};
use cxxray_testkit::Clang;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::forms::gzip;
use crate::{open_in_chunks, summary, tricky_dump};

#[track_caller]
fn refusal(bytes: &[u8]) -> LoadError {
    let error = Model::from_dump(bytes).unwrap_err();
    assert_eq!(
        open_in_chunks(bytes, 97).map(drop).map_err(|it| std::mem::discriminant(&it)),
        Err(std::mem::discriminant(&error))
    );
    error
}

#[test]
fn each_wrong_file_gets_its_cause_and_the_right_command() {
    let clang = Clang::default();
    let header = clang.write("model.hpp", "struct S { int i; }; enum { n = sizeof(S) };");
    let dump = clang.dump_header(&header);
    let mut sorted: Value = serde_json::from_slice(&dump).unwrap();
    sorted.sort_all_objects();
    let warning = b"model.hpp:1:8: warning: unused thing [-Wunused]\n".as_slice();
    let (front, back) = dump.split_at(dump.windows(8).rposition(|it| it == b"\"kind\": ").unwrap());
    for (bytes, cause) in [
        (Vec::new(), "is empty"),
        (b" \r\n".to_vec(), "is empty"),
        (gzip(b""), "is empty"),
        (br#"{"name": "package", "version": "1.0"}"#.to_vec(), "not a clang AST dump"),
        (br#"[{"name": "package"}]"#.to_vec(), "not a clang AST dump"),
        (b"{}".to_vec(), "not a clang AST dump"),
        (b"#pragma once\nstruct S {};".to_vec(), "it starts with \"#pragma once\""),
        (b"\x7fELF\x02\x01\x01\0\0\0\xff\xfe".to_vec(), "an object file"),
        (clang.run(&header, "-Xclang -ast-dump").stdout, "text dump"),
        (clang.run(&header, "-Xclang -ast-dump -fcolor-diagnostics").stdout, "text dump"),
        (clang.run(&header, "-Xclang -fdump-record-layouts").stdout, "layout text alone"),
        (dump[..dump.len() / 2].to_vec(), "cut off"),
        ([warning, &dump].concat(), "2>&1"),
        ([front, warning, back].concat(), "2>&1"),
        ([&dump[..], b"1 warning generated.\n"].concat(), "2>&1"),
        (serde_json::to_vec_pretty(&sorted).unwrap(), "sorted"),
    ] {
        let message = refusal(&bytes).to_string();
        assert!(
            message.contains(cause) && message.ends_with(DUMP_COMMAND),
            "expected {cause:?} in: {message}"
        );
    }
}

#[test]
fn any_other_order_of_a_units_keys_is_named_as_the_cause() {
    let dump: Value = serde_json::from_slice(&tricky_dump(19)).unwrap();
    for order in
        ["inner range loc kind id", "id loc kind inner range", "kind id loc range inner", "kind inner id"]
    {
        let unit = Value::from_iter(order.split(' ').map(|key| (key, dump[key].clone())));
        let error = refusal(&serde_json::to_vec_pretty(&unit).unwrap());
        assert!(matches!(error, LoadError::ReorderedKeys { .. }), "{order}: {error}");
    }
    assert_eq!(refusal(br#"{"id": 1, "range": [0, 9], "inner": 3}"#), LoadError::OtherJson);
}

#[test]
fn a_dump_cut_anywhere_is_cut_off() {
    let dump = tricky_dump(19);
    for length in (200..dump.len()).step_by(499).chain([dump.len() - 1]) {
        assert_eq!(refusal(&dump[..length]), LoadError::CutOff { length: length as u64 });
    }
    let compressed = gzip(&dump);
    assert!(refusal(&compressed[..compressed.len() / 2]).to_string().contains("cut off"));
}

#[test]
fn input_past_a_limit_is_refused_before_it_ends() {
    let start = r#"{"id":"0x1","kind":"TranslationUnitDecl","loc":{},"inner":["#;
    let namespace = r#"{"id":"0x2","kind":"NamespaceDecl","loc":{},"name":"#;
    for (opening, repeated, limit) in [
        (start.to_owned(), format!(r#"{namespace}"n","inner":["#), "levels of nesting"),
        (format!("{start}{namespace}\""), "n".repeat(64), "text of one node"),
    ] {
        let mut loader = Loader::new();
        loader.push(opening.as_bytes()).unwrap();
        let chunk = repeated.repeat(1 << 14);
        let error = (0..300).find_map(|_| loader.push(chunk.as_bytes()).err()).unwrap();
        assert!(error.to_string().contains(limit), "{error}");
    }
}

#[test]
fn damage_never_panics() {
    let value: Value = serde_json::from_slice(&tricky_dump(19)).unwrap();
    let dump = serde_json::to_vec(&value).unwrap();
    let mut random = Rng::with_seed(1);
    let mut opened = 0;
    for _ in 0..1000 {
        let mut damaged = dump.clone();
        for _ in 0..random.usize(1..4) {
            let (to, from) = (random.usize(..dump.len() - 40), random.usize(..dump.len() - 40));
            let length = random.choice([1, 1, 1, 40]).unwrap();
            damaged[to..to + length].copy_from_slice(&dump[from..from + length]);
        }
        opened += Model::from_dump(&damaged).map_or(0, |model| usize::from(!summary(&model).is_empty()));
    }
    assert!((100..1000).contains(&opened), "{opened} opened");
}

#[test]
fn anonymous_members_that_loop_multiply_or_nest_too_deeply_leave_a_record_unknown() {
    let record = |index: usize, held: &[usize]| {
        let field =
            |held| json!({"id": "0x2", "kind": "FieldDecl", "type": {"qualType": format!("R{held}")}});
        json!({"id": format!("{:#x}", index + 16), "kind": "CXXRecordDecl", "name": format!("R{index}"),
            "loc": {"offset": index, "file": "a.hpp", "line": 1, "col": 1}, "tagUsed": "struct",
            "completeDefinition": true, "inner": Vec::from_iter(held.iter().map(field))})
    };
    let chain = |length: usize, width: usize| {
        (0..length).map(|index| record(index, &vec![index.saturating_sub(1); width * index.min(1)])).collect()
    };
    for records in [vec![record(0, &[0])], chain(80, 2), chain(3000, 1)] {
        let last = format!("R{}", records.len() - 1);
        let dump = json!({"id": "0x1", "kind": "TranslationUnitDecl", "inner": records});
        let model = Model::from_dump(dump.to_string().as_bytes()).unwrap();
        let layouts = Layouts::new(&model, Settings::default());
        let id = model.as_record(model.header(model.find(&last)[0]).ty).unwrap();
        assert_eq!(layouts.certainty(id), Certainty::Unknown);
        let mut doubts = model.records().flat_map(|(id, _)| layouts.doubts(id));
        assert!(doubts.any(|doubt| doubt.describe(&model).contains("among anonymous members")), "{last}");
        Schema::new(&model, &Selection::default(), &SideFile::default()).unwrap();
        let saved = Archive::write(&model, &Settings::default(), &Sections::new());
        assert_eq!(Model::from_dump(&saved).unwrap().records().count(), model.records().count());
    }
}

#[test]
fn other_files_are_named_without_their_bytes() {
    for (start, kind) in [
        (&b"PK\x03\x04\x14\0"[..], "a zip archive"),
        (b"\x7fELF\x02\x01", "an object file"),
        (b"\xcf\xfa\xed\xfe", "an object file"),
        (b"!<arch>\n", "a static library"),
        (b"\x89PNG\r\n", "a binary file"),
        (br#"[{"directory": "/build", "command": "cc a.c"}]"#, "a compile database"),
    ] {
        let message = refusal(start).to_string();
        assert!(message.starts_with(&format!("This is {kind}")) && message.is_ascii(), "{message}");
    }
}

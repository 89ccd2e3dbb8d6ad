//! Several dumps as one model.

use cxxray_engine::LoadError;
use cxxray_engine::layout::{Layouts, Settings};
use cxxray_engine::model::Model;
use cxxray_testkit::{CLANG_VERSIONS, Clang};

use crate::{summary, tricky_dump};

fn model(source: &str) -> Model {
    Model::from_dump(&Clang::default().dump(source)).unwrap()
}

fn size(model: &Model, name: &str) -> u64 {
    let [decl] = model.find(name)[..] else { panic!("not one {name}") };
    Layouts::new(model, Settings::default()).size_of(model, model.header(decl).ty).unwrap().size
}

#[test]
fn a_dump_merged_with_itself_is_unchanged() {
    let library = Clang::default().dump("#include <vector>\nstruct S { std::vector<int> v; };");
    for dump in CLANG_VERSIONS.map(tricky_dump).into_iter().chain([library]) {
        let original = Model::from_dump(&dump).unwrap();
        let mut merged = original.clone();
        merged.merge(&original).unwrap();
        assert_eq!(summary(&merged), summary(&original));
        assert_eq!(merged.conflicts(), []);
    }
}

#[test]
fn the_same_header_in_another_checkout_is_the_same() {
    let source =
        "struct S { union { int i; float f; }; struct { char c; } inner; }; typedef struct { int i; } T;";
    let (mut merged, other) = (model(source), model(source));
    merged.merge(&other).unwrap();
    assert_eq!((merged.decls().count(), merged.conflicts()), (other.decls().count(), vec![]));
}

#[test]
fn a_declaration_gets_its_definition() {
    let (declared, defined) =
        (model("struct S; struct P { S* s; };"), model("struct S { double d; }; struct P { S* s; };"));
    for (first, second) in [(&declared, &defined), (&defined, &declared)] {
        let mut merged = first.clone();
        merged.merge(second).unwrap();
        assert_eq!(["S", "P"].map(|name| size(&merged, name)), ["S", "P"].map(|name| size(&defined, name)));
        assert_eq!(merged.conflicts(), []);
    }
}

#[test]
fn two_definitions_are_reported_and_each_keeps_its_users() {
    let (first, second) = (
        model("struct S { int a; }; struct A { S s; };"),
        model("struct S { int a; long extra; }; struct B { S s; };"),
    );
    let mut merged = first.clone();
    merged.merge(&second).unwrap();
    let conflicts: Vec<String> =
        merged.conflicts().iter().map(|conflict| conflict.describe(&merged)).collect();
    assert!(
        matches!(&conflicts[..], [only] if only.starts_with("S has two") && only.contains("extra")),
        "{conflicts:?}"
    );
    assert_eq!([size(&merged, "A"), size(&merged, "B")], [size(&first, "A"), size(&second, "B")]);
}

#[test]
fn c_and_cxx_units_share_their_structs() {
    let source =
        "struct S { int i; union { char c; short s; } u; }; typedef struct { struct S s; } T; enum E { e };";
    let mut merged = Model::from_dump(&Clang::default().flags("-x c -std=c11").dump(source)).unwrap();
    merged.merge(&model(source)).unwrap();
    assert_eq!((merged.find("S").len(), merged.conflicts()), (1, vec![]));
}

#[test]
fn dumps_for_two_targets_are_refused_and_nothing_is_lost() {
    let mut merged = model("struct A {};");
    let before = summary(&merged);
    let other =
        Model::from_dump(&Clang::default().flags("--target=i386-linux-gnu").dump("struct B {};")).unwrap();
    assert!(matches!(merged.merge(&other), Err(LoadError::MixedTargets { .. })));
    assert_eq!(summary(&merged), before);
}

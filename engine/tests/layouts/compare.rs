//! Differences between two dumps.

use cxxray_engine::model::Model;
use cxxray_layout::compare::{self, Change, Side, TypeDiff};
use cxxray_testkit::Clang;

use crate::load;

/// Each difference as `Type::member change`.
fn differences(old: &str, new: &str) -> Vec<String> {
    let [old, new] = [old, new].map(|source| load(&Clang::default(), source));
    let [old, new] = [&old, &new].map(|(model, layouts)| Side { model, layouts });
    let words = |changes: &[Change]| changes.iter().map(|change| change.word()).collect::<Vec<_>>().join("+");
    let describe = |diff: &TypeDiff| {
        let own = (!diff.changes.is_empty()).then(|| format!("{} {}", diff.name, words(&diff.changes)));
        let members = diff.members.iter().map(|pair| {
            format!(
                "{}::{} {}",
                diff.name,
                pair.new.as_ref().or(pair.old.as_ref()).unwrap().path,
                words(&pair.changes)
            )
        });
        own.into_iter()
            .chain(members)
            .chain(diff.doubt.iter().map(|_| format!("{} doubted", diff.name)))
            .collect::<Vec<_>>()
    };
    compare::diff(old, new, Model::is_mine).iter().flat_map(describe).collect()
}

#[test]
fn moving_text_and_renaming_aliases_change_nothing() {
    let old = "typedef int A; struct S { A a; union { int i; float f; }; struct { char c; } inner; };";
    assert_eq!(differences(old, &format!("\n\n// moved\n{}", old.replace('A', "B"))), [""; 0]);
}

#[test]
fn types_and_members_are_added_removed_moved_and_resized() {
    assert_eq!(
        differences(
            "struct Gone {}; enum E : char {}; struct S { int a; int b; int c; int d; };",
            "struct New {}; enum E : int {}; struct S { short z; float a; long c; int d; };"
        ),
        [
            "E resized+realigned",
            "Gone removed",
            "New added",
            "S resized+realigned",
            "S::z added",
            "S::a moved+retyped",
            "S::b removed",
            "S::c resized+retyped",
            "S::d moved",
        ]
    );
}

#[test]
fn a_change_inside_a_base_or_an_unnamed_member_shows() {
    let source =
        |members| format!("struct B {{ {members} }}; struct S : B {{ struct {{ {members} }} in; }};");
    let found = differences(&source("int x; int y;"), &source("int y; int x;"));
    assert!(
        found.contains(&"S::B::x moved".to_owned()) && found.contains(&"S::in.y moved".to_owned()),
        "{found:?}"
    );
}

#[test]
fn what_cannot_be_judged_is_listed() {
    let source = |pack| format!("#pragma pack({pack})\nstruct S {{ char c; double d; }};");
    assert_eq!(differences(&source(1), &source(2)), ["S doubted"]);
}

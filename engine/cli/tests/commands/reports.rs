//! What `layout`, `waste`, `advise` and `diff` print.

use serde_json::json;

use crate::{Folder, assert_has};

const OLD: &str =
    "struct S { char a; double b; char c; }; struct User { S* s; }; static_assert(sizeof(S) == 24);";
const NEW: &str =
    "struct S { double b; char a; char c; }; struct User { S* s; }; static_assert(sizeof(S) == 16);";

#[test]
fn layout_says_why() {
    let folder = Folder::with(&[(
        "a.hpp",
        "struct A { virtual void f(); char c; }; struct B : A { void f(); char d; };",
    )]);
    let (table, _) = folder.run("layout a.hpp --type B --why", 0);
    for wanted in
        ["The compiler says that its target is x86_64", "euses the tail padding of A", "Overridden by"]
    {
        assert_has(&table, wanted);
    }
}

#[test]
fn waste_and_advice_come_as_text_and_json() {
    let folder = Folder::with(&[("old.hpp", OLD)]);
    let waste = &folder.json("waste old.hpp --json")["records"];
    assert_eq!(
        waste,
        &json!([{"name": "S", "place": "old.hpp:1", "certainty": "computed", "size": 24, "padding_bits": 112, "saved": 8}])
    );
    assert_has(&folder.run("waste old.hpp", 0).0, "14    24      8  S");

    let advice = &folder.json("advise old.hpp --json --cache-line 12")["records"][0];
    assert_eq!(advice["better_order"]["size"], 16);
    assert_eq!(advice["straddlers"][0]["name"], "b");
    assert_eq!(advice["used_by"], json!([{"record": "User", "field": "s", "how": "points_to"}]));
    assert_has(&folder.run("advise old.hpp", 0).0, "takes 16 bytes, which saves 8");
}

#[test]
fn diff_lists_changes_and_can_fail_a_job() {
    let folder = Folder::with(&[("old.hpp", OLD), ("new.hpp", NEW)]);
    assert_has(&folder.run("diff old.hpp new.hpp", 0).0, "S: resized (size 24 -> 16, align 8)");
    let changed = &folder.json("diff old.hpp new.hpp --json")["changed"];
    assert_eq!(
        (changed.as_array().unwrap().len(), &changed[0]["members"][0]["changes"]),
        (1, &json!(["moved"]))
    );
    folder.run("diff old.hpp new.hpp --fail-on-change", 1);
    folder.run("diff old.hpp new.hpp --fail-on-change --type User", 0);
    folder.run("diff old.hpp old.hpp --fail-on-change", 0);
}

#[test]
fn diff_compares_two_targets() {
    let folder = Folder::with(&[("a.hpp", "struct A { long l; };")]);
    let (report, _) = folder.run("diff a.hpp a.hpp --new-target x86_64-pc-windows-msvc", 0);
    assert_has(&report, "x86_64-linux-gnu -> x86_64-pc-windows-msvc");
    assert_has(&report, "1 changed, 0 not judged");
}

#[test]
fn diff_lists_what_it_could_not_judge() {
    let folder = Folder::with(&[("p.hpp", "#pragma pack(2)\nstruct P { char c; double d; };")]);
    folder.dump("p");
    assert_eq!(folder.json("diff p.json p.json --json")["unjudged"][0]["name"], "P");
    assert_has(&folder.run("diff p.json p.json --fail-on-doubt", 1).0, "Could not judge:");
    folder.run("diff p.json p.json --fail-on-doubt --sources", 0);
}

#[test]
fn completions_name_the_commands() {
    assert_has(&Folder::with(&[]).run("completions bash", 0).0, "--fail-on-change");
}

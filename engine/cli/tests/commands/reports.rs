//! What `layout`, `waste` and `advise` print.

use serde_json::json;

use crate::{Folder, assert_has};

const OLD: &str =
    "struct S { char a; double b; char c; }; struct User { S* s; }; static_assert(sizeof(S) == 24);";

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
fn layout_gives_the_slots_of_the_primary_vtable() {
    let folder = Folder::with(&[(
        "a.hpp",
        "struct A { virtual ~A(); virtual void f(int); virtual void f(); }; struct P {};",
    )]);
    let records =
        |target: &str| folder.json(&format!("layout a.hpp --json --target {target}"))["records"].clone();
    let (itanium, microsoft) = (records("x86_64-linux-gnu"), records("x86_64-pc-windows-msvc"));
    assert_eq!(
        itanium[0]["virtual_functions"][2],
        json!({"name": "f", "signature": "void (int)", "slot": 2})
    );
    assert_eq!(microsoft[0]["virtual_functions"][1], json!({"name": "f", "signature": "void ()", "slot": 1}));
    assert!(itanium[1].get("virtual_functions").is_none());
    assert_has(&folder.run("layout a.hpp --vtables", 0).0, "3   +0x18  f: void ()");
}

#[test]
fn completions_name_the_commands() {
    assert_has(&Folder::with(&[]).run("completions bash", 0).0, "--fail-on-change");
}

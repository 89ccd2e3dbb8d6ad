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

#[test]
fn layout_takes_short_names_and_offsets() {
    let source =
        "namespace a { struct In { char c; int n[4]; }; struct Out { long l; In in[2]; }; struct Twin {}; }
                  namespace b { struct Twin {}; }
                  static_assert(__builtin_offsetof(a::Out, in[1].n[2]) == 0x28);";
    let folder = Folder::with(&[("s.hpp", source)]);
    assert_has(&folder.run("layout s.hpp --type Out --at +0x29 --hex", 0).0, "0x28     4  in[1].n[2]  int");
    assert_eq!(
        folder.json("layout s.hpp --type Out --at 41 --json")["records"][0]["at"][0]["bit_offset"],
        0x28 * 8
    );
    assert_has(&folder.run("layout s.hpp --type Out --expand", 0).0, "12    16    n ");
    assert!(!folder.run("layout s.hpp --type Out --expand=0", 0).0.contains(" n "));
    assert_has(&folder.run("layout s.hpp --type Out --at 48", 1).1, "lies outside a::Out");
    assert_has(&folder.run("layout s.hpp --type Twin", 1).1, "a::Twin or b::Twin");
}

#[test]
fn masks_are_those_that_the_compiler_makes() {
    let source = "struct Bits { unsigned short low : 3, middle : 9, high : 4; };";
    let folder = Folder::with(&[("s.hpp", source)]);
    for (target, mask) in [("x86_64-linux-gnu", "0x0ff8"), ("s390x-linux-gnu", "0x1ff0")] {
        assert_has(
            &folder.run(&format!("layout s.hpp --hex --target {target}"), 0).0,
            &format!(": 9, mask {mask}"),
        );
        let file = folder.0.write("s.c", format!("{source} struct Bits bits = {{.middle = 511}};"));
        let mut clang = std::process::Command::new("clang-19");
        let assembly = cxxray_testkit::run(clang.args(["-S", "-o", "-", "-target", target]).arg(file));
        let bytes = assembly
            .lines()
            .filter_map(|line| line.trim().strip_prefix(".byte")?.split_whitespace().next()?.parse().ok());
        let bytes: [u8; 2] = bytes.collect::<Vec<u8>>().try_into().unwrap();
        let value =
            if target.starts_with("s390x") { u16::from_be_bytes(bytes) } else { u16::from_le_bytes(bytes) };
        assert_eq!(format!("{value:#06x}"), mask);
    }
}

#[test]
fn headers_settle_alignas_in_c_and_in_a_saved_file() {
    let source = "#include <stdalign.h>\n#define LIKE(T) alignas(T)\ntypedef struct { long l; } Word;\n\
                  struct A { char c; alignas(double) char d; };\nstruct B { char c; LIKE(Word) char d; };\n\
                  #pragma pack(2)\nstruct P { char c; int i; };\n#pragma pack()\n\
                  _Static_assert(sizeof(struct A) == 16 && sizeof(struct B) == 16 && sizeof(struct P) == 6, \"\");\n";
    let folder = Folder::with(&[("s.h", source)]);
    let mut clang = std::process::Command::new("clang-19");
    let dump = cxxray_testkit::run(
        clang
            .args(["-std=c11", "-fsyntax-only", "-Xclang", "-ast-dump=json", "s.h"])
            .current_dir(folder.path()),
    );
    folder.0.write("s.json", dump);
    folder.run("dump s.json -o s.cxxray", 0);
    assert!(folder.records("s.cxxray")[1..].iter().all(|it| it.ends_with("assumed")));
    for input in ["s.json", "s.cxxray"] {
        let records = folder.records(&format!("{input} --sources"));
        assert_eq!(records[1..], ["A 16 computed", "B 16 computed", "P 6 computed"], "{input}");
    }
}

#[test]
fn unnamed_records_from_one_macro_are_told_apart_in_c() {
    let source = "#define GROUP(name, members) union { struct { members }; struct { members } name; }\n\
                  struct Header { char ttl; GROUP(addresses, int from; int to;); };\n\
                  _Static_assert(sizeof(struct Header) == 12, \"\");\n";
    let folder = Folder::with(&[("s.h", source)]);
    let mut clang = std::process::Command::new("clang-19");
    folder.0.write(
        "s.json",
        cxxray_testkit::run(
            clang.args(["-fsyntax-only", "-Xclang", "-ast-dump=json", "s.h"]).current_dir(folder.path()),
        ),
    );
    assert_eq!(folder.records("s.json --type Header"), ["Header 12 computed"]);
}

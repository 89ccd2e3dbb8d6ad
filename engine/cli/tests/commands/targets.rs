//! Headers given to the command line, where clang states its own target and settles every doubt.

use std::process::Command;

use cxxray_testkit::run;

use crate::{Folder, assert_has};

#[test]
fn sizes_follow_the_target_and_the_flags_however_they_are_given() {
    let folder = Folder::with(&[
        ("s.hpp", "enum E { e }; struct S { void* p[5]; long double d; E e; int i; };"),
        ("flags.rsp", "-Xclang -fshort-enums -fpack-struct=1"),
    ]);
    for (flags, expected) in [
        ("--target=msp430", "S 22 computed"),
        ("--target=wasm32-unknown-emscripten", "S 48 computed"),
        ("--target=armv7-none-eabi -fms-extensions", "S 40 computed"),
        ("-mx32", "S 64 computed"),
        ("-mlong-double-64", "S 56 computed"),
        ("@flags.rsp", "S 61 computed"),
        ("--target=arm64_32-apple-watchos", "S 40 confirmed"),
    ] {
        assert_eq!(folder.records(&format!("s.hpp -- {flags}")), [expected], "{flags}");
    }
}

#[test]
fn a_flag_that_is_not_modelled_gets_clangs_own_layout() {
    let folder = Folder::with(&[("s.hpp", "struct C {}; struct S { void (C::*call)(); };")]);
    let flags = "--target=x86_64-pc-windows-msvc -Xclang -fms-memptr-rep=virtual";
    assert_eq!(folder.records(&format!("s.hpp --type S -- {flags}")), ["S 24 confirmed"]);
}

#[test]
fn a_big_endian_target_has_big_endian_bytes() {
    let folder = Folder::with(&[(
        "h.h",
        "struct H { unsigned char version : 4, words : 4; unsigned short length; };",
    )]);
    let decoded = folder.json("decode h.h --type H --hex '45 00 00 14' --json --target mips");
    assert_eq!(decoded, serde_json::json!([{"version": 4, "words": 5, "length": 20}]));
}

#[test]
fn a_typed_value_shows_on_each_type_that_uses_it_and_yields_to_a_known_one() {
    let header = "#define N 2\n#pragma pack(N)\nstruct In { char c; long l; };\n#pragma pack()\nstruct Out { In in; };";
    let folder = Folder::with(&[("p.hpp", header)]);
    folder.dump("p");
    let (table, _) = folder.run("layout p.json --type Out --pack In=4", 0);
    assert_has(&table, "size 12,");
    assert_has(&table, "* This rests on pack(4), which you gave for In.");
    assert_eq!(folder.records("p.hpp --type In --pack In=4"), ["In 10 confirmed"]);
}

#[test]
fn types_of_precompiled_headers_and_header_modules_are_there() {
    let folder = Folder::with(&[
        ("core.hpp", "#pragma once\nnamespace n { struct T { char big[64]; }; }"),
        ("module.modulemap", "module core { header \"core.hpp\" }"),
        ("user.hpp", "struct T { int t; }; namespace n { struct U { T t; }; }"),
    ]);
    let flags = ["-x", "c++-header", "-std=c++17", "core.hpp", "-o", "core.pch"];
    run(Command::new("clang-19").args(flags).current_dir(folder.path()));
    for flags in ["-include-pch core.pch", "-fmodules -include core.hpp"] {
        assert_eq!(
            folder.records(&format!("user.hpp --type n::U -- {flags}")),
            ["n::U 64 computed"],
            "{flags}"
        );
    }
}

//! The kinds of input that every command takes. Each header asserts the sizes that a test expects.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use crate::{Folder, assert_has};

const PACKED: &str = "#pragma pack(2)\nstruct P { char c; double d; };\nstatic_assert(sizeof(P) == 10);\n";

#[test]
fn a_dump_comes_from_a_file_or_standard_input() {
    let folder = Folder::with(&[("a.hpp", "struct A { char c; int i; };")]);
    folder.dump("a");
    let piped =
        folder.command("layout -").stdin(File::open(folder.path().join("a.json")).unwrap()).output().unwrap();
    let (table, _) = folder.run("layout a.json", 0);
    assert_eq!(String::from_utf8(piped.stdout).unwrap(), table);
    assert_has(&table, "(padding)");
}

#[test]
fn only_a_dump_that_may_have_lost_its_comments_draws_advice() {
    let folder = Folder::with(&[("a.hpp", "struct A { int i; };")]);
    folder.dump("a");
    assert_has(&folder.run("export a.json -o out", 0).1, "-fparse-all-comments");
    assert!(!folder.run("export a.hpp -o out", 0).1.contains("-fparse-all-comments"));
}

#[test]
fn bad_input_is_status_1_and_bad_usage_is_2() {
    let folder = Folder::with(&[("empty.json", ""), ("a.hpp", "namespace n { struct Item {}; }")]);
    folder.dump("a");
    for (arguments, status, message) in [
        ("layout empty.json", 1, "empty.json: The file is empty"),
        ("layout missing.json", 1, "missing.json: No such file"),
        ("layout missing.hpp", 1, "missing.hpp: No such file"),
        ("layout .", 1, "Is a directory"),
        ("layout a.json --type item", 1, "Did you mean n::Item?"),
        ("layout a.json -- -O2", 1, "no input is a header"),
        ("layout a.hpp --clang no-such-clang", 1, "cannot run no-such-clang"),
        ("layout a.json --target z80", 2, "not supported"),
        ("layout", 2, "<INPUT>"),
    ] {
        let (output, errors) = folder.run(arguments, status);
        assert_eq!(output, "");
        assert_has(&errors, message);
    }
}

#[test]
fn headers_are_dumped_with_the_flags_after_the_dashes() {
    let folder = Folder::with(&[
        ("my include/size.h", "#pragma once\nstruct Size { char c[N]; };"),
        (
            "first.hpp",
            "#pragma once\n#include <size.h>\nstruct First { Size s; }; static_assert(sizeof(First) == 3);",
        ),
        ("second.hpp", "#include \"first.hpp\"\nstruct Second : First {};"),
        ("Bare", "// No extension.\nstruct Bare {};"),
        ("-odd name;.hpp", "struct Odd {};"),
        ("plain.h", "struct Plain { int class; }; _Static_assert(sizeof(struct Plain) == 4, \"\");"),
    ]);
    let expected = ["Size 3 computed", "First 3 computed", "Second 3 computed"];
    assert_eq!(folder.records("second.hpp -- -I 'my include' -DN=3"), expected);
    assert_eq!(folder.records("first.hpp second.hpp -- -I 'my include' -DN=3"), expected);
    assert_eq!(folder.records("Bare './-odd name;.hpp'"), ["Bare 1 computed", "Odd 1 computed"]);
    assert_eq!(folder.records("plain.h -- -std=c11"), ["Plain 4 computed"]);
    assert_eq!(folder.records("plain.h -- -x c"), ["Plain 4 computed"]);
}

#[test]
fn clangs_errors_are_shown_and_fail_the_command() {
    let folder = Folder::with(&[("broken.hpp", "struct S : Missing {};")]);
    let (output, errors) = folder.run("layout broken.hpp", 1);
    assert_eq!(output, "");
    assert_has(&errors, "broken.hpp:1:12: error: expected class name");
}

#[test]
fn settings_and_compiler_flags_stand_for_each_other() {
    let source = "enum E { e }; struct S { E e; void* p; }; static_assert(sizeof(S) == 5);";
    let folder = Folder::with(&[("s.hpp", source)]);
    assert_eq!(folder.records("s.hpp -- -fshort-enums -fpack-struct -m32"), ["S 5 computed"]);
    assert_eq!(folder.records("s.hpp --short-enums --pack-struct --target i686-linux-gnu"), ["S 5 computed"]);
    folder.run("dump s.hpp -o s.cxxray -- -fshort-enums -fpack-struct -m32", 0);
    assert_eq!(folder.records("s.cxxray"), ["S 5 computed"]);
}

#[test]
fn doubt_has_three_ways_out() {
    let folder = Folder::with(&[("p.hpp", PACKED), ("other.hpp", "")]);
    folder.dump("p");
    folder
        .0
        .write("p.txt", folder.0.run(&folder.path().join("p.hpp"), "-Xclang -fdump-record-layouts").stdout);
    assert_eq!(folder.records("p.json"), ["P 9 assumed"]);
    assert_eq!(folder.records("p.json --sources"), ["P 10 computed"]);
    assert_eq!(folder.records("p.json --pack P=2"), ["P 10 computed"]);
    assert_eq!(folder.records("p.json p.txt"), ["P 10 confirmed"]);
    assert_eq!(folder.records("other.hpp p.hpp"), ["P 10 computed"]);
    assert_has(&folder.run("layout p.txt", 1).1, "layout text alone");
}

#[test]
fn a_header_that_is_newer_than_its_dump_is_warned_of() {
    let folder = Folder::with(&[("p.hpp", PACKED)]);
    folder.dump("p");
    assert_eq!(folder.run("layout p.json --sources", 0).1, "");
    let header = fs::OpenOptions::new().write(true).open(folder.path().join("p.hpp")).unwrap();
    header.set_modified(SystemTime::now() + Duration::from_secs(60)).unwrap();
    assert_has(&folder.run("layout p.json --sources", 0).1, "p.hpp is newer than the dump");
}

#[test]
fn several_inputs_merge_and_conflicts_are_reported() {
    let folder = Folder::with(&[
        ("a.hpp", "struct Same {}; struct S { int i; };"),
        ("b.hpp", "struct Same {}; struct S { char i; };"),
    ]);
    folder.dump("a");
    folder.dump("b");
    assert_eq!(folder.records("a.json b.json"), ["Same 1 computed", "S 4 computed", "S 1 computed"]);
    assert_has(
        &folder.run("layout a.json b.json", 0).1,
        "The member `i` is `int` in the first and `char` in the second.",
    );
}

#[test]
fn an_export_includes_each_header_that_was_given() {
    let folder = Folder::with(&[("one/a.hpp", "struct A { int i; };"), ("two/b.hpp", "struct B { A a; };")]);
    folder.run("export one/a.hpp two/b.hpp -o out", 0);
    let header = fs::read_to_string(folder.path().join("out/io_a.hpp")).unwrap();
    assert!(header.find("a.hpp\"").unwrap() < header.find("b.hpp\"").unwrap(), "{header}");
}

#[test]
fn a_header_wins_over_a_pack_value_that_was_given() {
    let folder = Folder::with(&[("p.hpp", "#pragma pack(2)\nstruct P { char c; int i; };")]);
    assert_eq!(folder.records("p.hpp --pack P=1"), ["P 6 computed"]);
    assert_has(&folder.run("layout p.hpp --pack P=1", 0).1, "The header packs P to 2, so the value 1");
}

#[test]
fn clang_tells_apart_types_that_differ_only_in_a_default_argument() {
    let source = "template <int N, int A = 16> struct Room { struct alignas(A) type { char all[N]; }; };
        template <int N> struct Box { typename Room<N>::type room; };
        Room<24, 8>::type other; struct S { char c; Box<24> box; }; static_assert(sizeof(S) == 48);";
    assert_eq!(Folder::with(&[("a.hpp", source)]).records("a.hpp --type S"), ["S 48 computed"]);
}

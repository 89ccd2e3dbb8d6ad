//! `diff` and `targets`: their reports and their exit status.

use serde_json::json;

use crate::{Folder, assert_has};

const OLD: &str = "struct S { char a; double b; char c; }; struct User { S* s; };";
const NEW: &str = "struct S { double b; char a; char c; }; struct User { S* s; };";

#[test]
fn diff_lists_changes_and_can_fail_a_job() {
    let folder = Folder::with(&[("old.hpp", OLD), ("new.hpp", NEW)]);
    assert_has(
        &folder.run("diff old.hpp new.hpp", 0).0,
        "breaking: S (new.hpp:1)\n  b now comes before a, so",
    );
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
fn only_a_break_fails_on_break_and_a_file_can_accept_it() {
    let folder = Folder::with(&[
        ("old.hpp", OLD),
        ("new.hpp", NEW),
        ("more.hpp", &format!("{OLD} struct Added {{}};")),
    ]);
    folder.run("diff old.hpp more.hpp --fail-on-break", 0);
    folder.run("diff old.hpp more.hpp --fail-on-change", 1);
    let (lines, _) = folder.run("diff old.hpp new.hpp --fail-on-break --format accept", 1);
    folder.0.write("accepted.txt", format!("\u{feff}{}", lines.replace('\n', "\r\n")));
    assert_has(
        &folder.run("diff old.hpp new.hpp --fail-on-change --accept accepted.txt", 0).0,
        "accepted: S",
    );
    assert_has(
        &folder.run("diff old.hpp old.hpp --accept accepted.txt", 0).1,
        "accepted.txt:1 accepts a change that is not there",
    );
}

#[test]
fn reports_keep_names_as_text() {
    let source = |members| {
        format!("template <class T> struct V {{ T a; }}; struct S {{ {members} bool operator<(V<int>); }};")
    };
    let folder =
        Folder::with(&[("a<b>`.hpp", &source("bool operator|(V<char>);")), ("new.hpp", &source(""))]);
    let report = |format: &str| folder.run(&format!("diff 'a<b>`.hpp' new.hpp --format {format}"), 0).0;
    assert_has(&report("markdown"), "### breaking: `S::operator|(V<char>)`");
    let page = report("html");
    assert_has(&page, "<code>S::operator|(V&lt;char&gt;)</code>");
    assert!(!page.contains("<b>'") && !page.contains("http") && !page.contains("<script"), "{page}");
}

#[test]
fn comparing_nothing_is_an_error() {
    let folder = Folder::with(&[("old.hpp", OLD), ("empty.hpp", "#include <stddef.h>")]);
    for inputs in ["empty.hpp empty.hpp", "old.hpp empty.hpp"] {
        assert_has(&folder.run(&format!("diff {inputs}"), 1).1, "empty.hpp declares no type");
    }
}

#[test]
fn a_file_of_version_1_says_what_it_lacks() {
    let samples = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/loading/samples");
    let header = std::fs::read_to_string(format!("{samples}/sample.hpp")).unwrap();
    let folder = Folder::with(&[("new.hpp", &format!("{header}\nvoid added();"))]);
    let report = folder.json(&format!("diff {samples}/version-1.cxxray new.hpp --short-enums --json"));
    assert_eq!((&report["verdict"], &report["findings"]), (&json!("not judged"), &json!([])));
    assert_has(&report["unjudged"].to_string(), "holds no free functions");
}

#[test]
fn a_fixed_width_is_the_same_on_two_targets_but_a_byte_order_is_not() {
    let folder = Folder::with(&[(
        "p.h",
        "#include <stdint.h>\nstruct P { uint64_t stamp; uint32_t a, b; }; uint64_t next(struct P *);",
    )]);
    let diff = |target: &str| {
        format!("diff p.h p.h --new-target {target} --fail-on-change --fail-on-doubt -- -x c -ffreestanding")
    };
    folder.run(&diff("x86_64-pc-windows-msvc"), 0);
    assert_has(&folder.run(&diff("s390x-linux-gnu"), 1).0, "breaking: byte order");
}

#[test]
fn a_project_keeps_what_its_source_files_declare_to_itself() {
    let folder = Folder::with(&[("a.hpp", "struct Impl; int get(Impl *);")]);
    folder.database(&["clang++-19 -c a.cpp"]);
    for (name, members) in [("old", "int a;"), ("new", "long z; int a;")] {
        folder.0.write("a.cpp", format!("#include \"a.hpp\"\nstruct Impl {{ {members} }}; int {name}_helper(); int get(Impl *i) {{ return i->a; }}"));
        folder.run(&format!("dump -p . -o {name}.cxxray"), 0);
    }
    folder.run("diff old.cxxray new.cxxray --fail-on-change", 0);
}

#[test]
fn targets_groups_the_layouts() {
    let folder = Folder::with(&[(
        "a.hpp",
        "struct A { char c; long l; };\n#ifdef _WIN32\nstruct B { int w; };\n#else\nstruct B { int u; };\n#endif",
    )]);
    let on = "targets a.hpp --on x86_64-linux-gnu,x86_64-pc-windows-msvc,aarch64-linux-gnu";
    let layouts = &folder.json(&format!("{on} --json"))["records"][0]["layouts"];
    assert_eq!(layouts[0]["targets"], json!(["x86_64-linux-gnu", "aarch64-linux-gnu"]));
    assert_eq!((&layouts[1]["size"], &layouts[1]["assumed"]), (&json!(8), &json!([])));
    assert_has(&folder.run(&format!("{on} --type A --fail-on-change"), 1).0, "8 (8)   4 (4)");
    folder.run(&format!("{on} --type B --fail-on-change"), 0);
}

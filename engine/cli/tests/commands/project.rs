//! `cxxray dump -p`.

use std::fs;

use serde_json::{Value, json};

use crate::{Folder, assert_has};

const GCC_FLAGS: &str = "-fconserve-stack -mindirect-branch=thunk -Wlogical-op -Werror -fno-rtti -MD -MF a.d --param max-inline-insns-auto=9";
const RECORDS: [&str; 4] = ["Shared 7 computed", "A 7 computed", "B 4 computed", "C 1 computed"];

fn project(extra: &[Value]) -> Folder {
    let folder = Folder::with(&[
        ("my include/shared.hpp", "struct Shared { char c[COUNT]; };"),
        ("a.cpp", "#include <shared.hpp>\nstruct A : Shared {}; static_assert(sizeof(A) == 7);"),
        ("b.c", "struct B { int class; };"),
        ("c.cpp", "struct C { static Shared s; };"),
        ("broken.cpp", "struct Broken { Missing m; };"),
        ("build/flags.rsp", "-DCOUNT=7 \"-I../my include\""),
    ]);
    let build = folder.path().join("build");
    let entries = [
        json!({"directory": build, "file": "../a.cpp", "command": format!("ccache g++-12 {GCC_FLAGS} '-I../my include' -DCOUNT=7 -o a.o -c ../a.cpp")}),
        json!({"directory": build, "file": folder.path().join("b.c"), "arguments": ["/usr/bin/cc", "-c", "../b.c", "-ob.o"]}),
        json!({"directory": ".", "file": "../c.cpp", "command": "c++ @flags.rsp -include shared.hpp -c ../c.cpp"}),
        json!({"directory": build, "file": "../start.S", "command": "cc -c ../start.S"}),
    ];
    folder.0.write("build/compile_commands.json", format!("\u{feff}{}", json!([&entries, extra].concat())));
    folder
}

#[test]
fn a_gcc_project_becomes_one_file() {
    let folder = project(&[]);
    let (_, progress) = folder.run("dump -p build -o all.cxxray", 0);
    assert_has(&progress, "[3/3]");
    assert_has(&progress, "does not take: -fconserve-stack -mindirect-branch=thunk\n");
    assert_eq!(folder.records("all.cxxray"), RECORDS);
    assert_eq!(
        fs::read_dir(folder.path().join("build")).unwrap().count(),
        2,
        "the build folder is left as it was"
    );
}

#[test]
fn parts_from_different_checkouts_merge() {
    let (here, there) = (project(&[]), project(&[]));
    here.run("dump -p build/compile_commands.json --part 1/3 -o 1.cxxray", 0);
    there.run("dump -p build --only b.c --only c.cpp -j 1 -o 2.cxxray", 0);
    let (_, messages) =
        here.run(&format!("dump 1.cxxray {}/2.cxxray -o all.cxxray", there.path().display()), 0);
    assert_eq!(messages, "all.cxxray: 4 types of yours, from 3 translation units\n");
    assert_eq!(here.records("all.cxxray"), RECORDS);
}

#[test]
fn a_file_that_does_not_compile_fails_the_command_and_loses_nothing() {
    let folder =
        project(&[json!({"directory": ".", "file": "../broken.cpp", "command": "c++ -c ../broken.cpp"})]);
    folder.0.write("project.cxxray", "earlier");
    assert_has(&folder.run("dump -p build", 1).1, "unknown type name 'Missing'");
    assert_eq!(fs::read(folder.path().join("project.cxxray")).unwrap(), b"earlier");
    assert_has(&folder.run("dump -p build --keep-going", 1).1, "lacks 1 of the project's files");
    assert_eq!(folder.records("project.cxxray"), RECORDS);
}

#[test]
fn files_with_different_layout_flags_are_not_mixed() {
    let folder =
        project(&[json!({"directory": ".", "file": "../b.c", "command": "cc -fshort-enums -c ../b.c"})]);
    assert_has(&folder.run("dump -p build", 1).1, "-fshort-enums");
}

#[test]
fn a_cross_compilers_name_gives_the_target() {
    let entry =
        json!([{"directory": ".", "file": "a.cpp", "command": "/opt/bin/aarch64-linux-gnu-g++-12 -c a.cpp"}]);
    let folder = Folder::with(&[("a.cpp", "struct A {};"), ("compile_commands.json", &entry.to_string())]);
    folder.run("dump -p .", 0);
    assert_eq!(folder.json("layout project.cxxray --json")["target"], "aarch64-linux-gnu");
}

#[test]
fn another_file_is_not_taken_for_a_database() {
    let folder = Folder::with(&[("package.json", "{}")]);
    assert_has(&folder.run("dump -p package.json", 1).1, "not a compilation database");
}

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
fn each_target_and_set_of_layout_flags_gets_a_file() {
    let folder = Folder::with(&[("a.c", "enum E { e }; struct A { enum E e; void* p; };")]);
    folder.database(&[
        "clang-19 --target=thumbv7em-none-eabihf -c a.c",
        "cc -c a.c",
        "cc -O2 -c a.c",
        "cc -fpack-struct=2 -c a.c",
    ]);
    assert_has(&folder.run("dump -p . -o p.cxxray", 0).1, "3 targets or sets of layout flags");
    assert_eq!(folder.records("p.cxxray"), ["A 16 computed"]);
    assert_eq!(folder.records("p.thumbv7em-none-eabihf.cxxray"), ["A 8 computed"]);
    assert_eq!(folder.records("p.x86_64-linux-gnu-2.cxxray"), ["A 12 computed"]);
}

#[test]
fn commands_are_taken_as_build_tools_write_them() {
    let folder = Folder::with(&[
        ("a.c", "#include <extra.h>\nstruct A { char c[SIZE]; }; int f(void) { return undeclared(); }"),
        ("root/inc/extra.h", ""),
        ("outer.rsp", "@inner.rsp"),
        ("inner.rsp", "-DSIZE=3"),
    ]);
    for command in [
        "CCACHE_DIR=/x cmake -E env A=b buildcache gcc @outer.rsp -Iroot/inc -c a.c",
        "cd root && gcc -Wp,-MD,a.d,-DSIZE=3 -Iinc -Q -imultiarch x -static-libasan -c ../a.c && touch a.c",
        "zig cc -target x86_64-linux-gnu -mllvm -x -Xclang -DSIZE=3 --sysroot=root -I=/inc -c a.c",
        r#"ninja -t msvc -e env -- "C:\VS 22\bin\Hostx64\x86\CL.exe" /nologo /W4 /D SIZE=3 /Iroot\inc /FoA.obj /c a.c"#,
    ] {
        folder.database(&[command]);
        folder.run("dump -p . -o p.cxxray", 0);
        assert_eq!(folder.records("p.cxxray"), ["A 3 computed"], "{command}");
    }
    assert_eq!(folder.json("layout p.cxxray --json")["target"], "i686-pc-windows-msvc");
}

#[test]
fn skipped_entries_are_named_with_their_reason() {
    let folder =
        Folder::with(&[("a.cpp", "struct A { P p; };"), ("pch/p.hpp", "struct P {};"), ("b.cpp", "?")]);
    folder.database(&[
        "g++ -x c++-header -o out/p.hpp.gch -c pch/p.hpp",
        "g++ -Iout -fpch-preprocess -include p.hpp -c a.cpp",
        "clang-19 -cc1 -emit-obj b.cpp",
        "cmake -E copy x b.cpp",
        "g++ -o app a.o",
        "nvcc -c k.cu",
    ]);
    let said = folder.run("dump -p .", 0).1.replace(&format!("{}/", folder.path().display()), "");
    for note in
        ["no C or C++:\n  a.o\n  b.cpp\n", "CUDA or HIP:\n  k.cu\n", "where it is used:\n  pch/p.hpp\n"]
    {
        assert_has(&said, note);
    }
    assert_eq!(folder.records("project.cxxray"), ["P 1 computed", "A 1 computed"]);
}

#[test]
fn valid_units_do_not_conflict() {
    let folder = Folder::with(&[
        (
            "s.h",
            "template <unsigned long N> struct Raw { struct type { char bytes[N]; }; };
             template <class T> struct Box { typename Raw<sizeof(T)>::type store[1]; };
             struct User { Box<long> box; };",
        ),
        ("a.hpp", "#include \"s.h\""),
        ("b.hpp", "#include \"s.h\"\nBox<char> other;"),
    ]);
    ["a", "b"].into_iter().for_each(|name| folder.dump(name));
    for inputs in ["a.json b.json", "b.json a.json"] {
        assert!(!folder.run(&format!("dump {inputs}"), 0).1.contains("warning"));
        assert_eq!(folder.records("project.cxxray --type User"), ["User 8 computed"]);
    }
}

#[test]
fn the_export_of_a_unity_build_has_all_its_types_and_compiles_with_its_flags() {
    let folder = Folder::with(&[
        ("sdk/include/lib/options.h", "#pragma once\nstruct Options { int level; };"),
        ("db/table.h", "#pragma once\n#include \"lib/options.h\"\nstruct Table { Options options; };"),
        ("db/table.cpp", "#include \"db/table.h\"\nnamespace { struct Local {}; }"),
        ("util/arena.h", "#pragma once\nstruct Arena { long used; };"),
        ("util/arena.cpp", "#include \"arena.h\""),
        ("build/unity.cpp", "#include \"../db/table.cpp\"\n#include \"../util/arena.cpp\""),
        ("check.cpp", "#include \"out/io_p.hpp\""),
    ]);
    folder.database(&["g++ -I. -Isdk/include -c build/unity.cpp"]);
    folder.run("dump -p .", 0);
    assert_has(&folder.run("export project.cxxray -o out --name p", 0).1, "3 types, 3 members registered");
    let flags = ["-std=c++17", "-fsyntax-only", "-I.", "-Isdk/include", "check.cpp"];
    cxxray_testkit::run(std::process::Command::new("g++").args(flags).current_dir(folder.path()));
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

//! What an export includes, how it is named and built, and what it says of bad input.

use std::path::Path;
use std::process::Command;

use cxxray_testkit::{Compiler, run};

use crate::Project;

const AWKWARD: &str = r#"
struct stat { int size; };
int stat(const char*);
namespace { struct Unlinked { int value; }; }
struct Key { int table; int Access; };
struct Renamed { int speed; };
#define speed velocity
#define field(x) x
struct NoAddress { void operator&() const = delete; void* operator new(decltype(sizeof 0)) = delete; int value; };
struct Immortal { ~Immortal() = delete; int value; };
struct [[deprecated]] Old { [[deprecated]] int value; };
struct Undefined { explicit Undefined(int); virtual ~Undefined(); static int count; int value; };
class Outer { struct Guard { Guard(); ~Guard(); int depth; }; };
struct Declined { Declined(); int value; };
template <class T> struct Box { T value; };
template <class T> class Field { class Handler; T value; };
template <> class Field<int>::Handler { int calls; };
extern template class Field<int>;
struct Holder {
    Box<char>* unused;
    struct Absent* absent;
    void (Holder::*callback)();
    double value; ///< "); #error \ ??/
};
"#;

#[test]
fn awkward_names_and_special_members_compile_and_link() {
    let scratch = Project::new("");
    let report = scratch.export_source("model.hpp", AWKWARD);
    for omitted in
        ["Undefined::count", "static_assert(sizeof", "[incomplete-type]", "model.hpp:22: Holder::callback"]
    {
        assert!(report.contains(omitted), "{report}");
    }
    scratch.clang.write(
        "bundle/main.cpp",
        r#"#include "cxxray.hpp"
        struct Declined;
        template <> inline constexpr bool cxxray::may_construct<Declined> = false;
        cxxray::Manager early;
        #include "io_model.hpp"
        #include <cassert>
        int main() {
            const cxxray::Dictionary& types = early.dictionary();
            assert(types.find("stat")->can_create() && types.find("NoAddress")->can_create());
            assert(types.find("Immortal") != nullptr && !types.find("Declined")->can_create());
            assert(types.find("Renamed")->members.at(0).name == "speed");
            assert(types.find("Holder")->members.at(0).annotations.description.find("error") != std::string::npos);
            const int velocity = field(1);
            return speed - 1;
        }"#,
    );
    for compiler in [Compiler::gcc(), Compiler::clang()] {
        run(&mut Command::new(compiler.build(
            &scratch.bundle(),
            &[Path::new("main.cpp")],
            "-I.. -Wno-trigraphs",
        )));
    }
}

#[test]
fn a_c_header_exports_as_cxx() {
    let scratch = Project::new("-x c -std=c11");
    let report = scratch.export_source(
        "model.h",
        "typedef struct { _Bool on; enum { A, B } mode; } Switch;
         struct Outer { struct Inner { char *restrict name; } inner; union { int i; float f; }; Switch all[2]; };
         struct Keywords { int class; int new; };
         struct Empty {}; struct Differs { struct Empty empty; int after; };",
    );
    assert!(report.contains("Differs::after (int): the C type is empty"), "{report}");
    let program = Compiler::clang().build(&scratch.bundle(), &[Path::new("self_test.cpp")], "-I..");
    assert!(run(&mut Command::new(program)).ends_with("4 layouts, 4 samples, 0 differences\n"));
}

#[test]
fn the_self_test_finds_a_layout_that_differs() {
    let scratch = Project::new("");
    scratch.export_source("model.hpp", "struct Row { char tag; double value; };");
    scratch.clang.write("model.hpp", "struct [[gnu::packed]] Row { char tag; double value; };");
    let program = Compiler::clang().build(&scratch.bundle(), &[Path::new("self_test.cpp")], "-I..");
    let output = Command::new(program).output().expect("the self-test runs");
    assert_eq!(output.status.code(), Some(1));
    assert!(
        String::from_utf8_lossy(&output.stdout)
            .contains("Row: the offset of value is 1 here, and 8 in cxxray")
    );
}

#[test]
fn cmake_builds_the_example_with_the_inferred_include_roots() {
    let scratch = Project::new("");
    let include = scratch.clang.folder().join("include");
    scratch.clang.write("include/sim/base.hpp", "#pragma once\nstruct Base { int id = 4; };");
    scratch
        .clang
        .write("include/sim/car.hpp", "#include \"sim/base.hpp\"\nstruct Car : Base { double mass = 1.5; };");
    let source = scratch.clang.write("src/main.cpp", "#include \"sim/car.hpp\"\nstruct Local { int x; };");
    let scratch = Project { clang: scratch.clang.flags(&format!("-I {}", include.display())) };
    assert!(scratch.export(&source, &["--name", "sim"]).contains("[not-in-header]"));
    assert!(!scratch.read("io_sim.hpp").contains("main.cpp\""));

    let cmake = |arguments: &[&str]| {
        let mut command = Command::new("cmake");
        run(command
            .args(arguments)
            .current_dir(scratch.bundle())
            .env("CCACHE_BASEDIR", scratch.clang.folder()))
    };
    cmake(&["-B", "build", "-DCMAKE_CXX_COMPILER=clang++-19", "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"]);
    cmake(&["--build", "build", "--target", "example"]);
    let written = run(Command::new(scratch.bundle().join("build/example")).arg("Car"));
    assert!(written.contains("object_1.id = 4 ;\nobject_1.mass = 1.5 ;\n"), "{written}");
}

#[test]
fn the_scope_and_the_includes_can_be_chosen() {
    let scratch = Project::new("");
    scratch
        .clang
        .write("b.hpp", "struct Part { int id; }; struct Whole { Part part; }; struct Apart { int id; };");
    scratch.clang.write("a.hpp", "struct Other { Part* part; };");
    let all = scratch.clang.write("all.hpp", "#include \"b.hpp\"\n#include \"a.hpp\"\n");
    assert!(scratch.export(&all, &[]).contains("io_all.hpp: 4 types, 4 members registered, 0 omitted"));
    assert!(scratch.read("io_all.hpp").contains("#include \"b.hpp\"\n#include \"a.hpp\"\n"));
    assert!(scratch.export(&all, &["--type", "Whole"]).contains(" 2 types"));
    assert!(
        scratch
            .export(&all, &["--file", "a.*", "--include", "<lib/x.h>", "--name", "x"])
            .contains("io_x.hpp: 2 types")
    );
    assert!(scratch.read("io_x.hpp").contains("#include <lib/x.h>\n"));

    for (arguments, message) in [
        (["--type", "whole"], "Did you mean Whole?"),
        (["--file", "c.hpp"], "no file that matches `c.hpp`"),
        (["--name", "../up"], "will not do"),
        (["--include", "a\"b"], "no #include can spell"),
        (["--annotations", "absent.txt"], "absent.txt"),
    ] {
        let output = scratch.try_export(&all, &arguments);
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{output:?}");
    }
}

#[test]
fn tricks_file_directives_apply_with_sources() {
    let scratch = Project::new("");
    let headings = [
        ("/* PURPOSE: (Skipped)\n   ICG: (No) */", "A"),
        ("/** @trick_parse{dependencies_only} */", "B"),
        ("/*\r\n * Purpose: (Plain)\r\n * ICG:\r\n *   (NoComment)\r\n */", "C"),
        ("// @trick_parse{attributes}", "D"),
        ("// PURPOSE: ()\n// ICG IGNORE TYPES: ((Other) (E))", "E"),
        ("/* PURPOSE: () ICG_IGNORE_TYPES: ((F)) */", "F"),
        ("/* @trick_parse{everything} @trick_exclude_typename{G} */", "G"),
        ("/* PURPOSE: () ICG_IGNORE_TYPES: ((Other)) */", "H"),
        ("/* This is no Trick header. ICG: (No) */", "I"),
    ];
    let mut all = String::new();
    for (heading, name) in headings {
        let source = format!("{heading}\n\nstruct {name} {{\n  int x; // (m)\n  int y; // **\n}};\n");
        scratch.clang.write(&format!("{name}.hpp"), source);
        all += &format!("#include \"{name}.hpp\"\n");
    }
    let all = scratch.clang.write("all.hpp", all);
    let omitting = |report: &str, member: &str| -> String {
        let names = headings.iter().map(|heading| heading.1);
        names.filter(|name| report.contains(&format!(" {name}::{member} "))).collect()
    };
    assert_eq!(omitting(&scratch.export(&all, &[]), "x"), "");
    let report = scratch.export(&all, &["--sources"]);
    assert_eq!([omitting(&report, "x"), omitting(&report, "y")], ["ABEFG", "ABEFGHI"]);
}

#[test]
fn a_large_export_compiles_in_parts() {
    let scratch = Project::new("");
    let classes =
        (1..=150).map(|it| format!("struct C{it} {{ Level level = high; C{}* next = nullptr; }};\n", it - 1));
    scratch.export_source(
        "model.hpp",
        &format!("enum Level {{ low, high }}; struct C0 {{}};\n{}", String::from_iter(classes)),
    );
    for part in [0, 1] {
        let source =
            format!("#define CXXRAY_PARTS 2\n#define CXXRAY_PART {part}\n#include \"io_model.hpp\"\n");
        scratch.clang.write(&format!("bundle/part{part}.cpp"), source);
    }
    let main = r#"#include "cxxray.hpp"
        #include <iostream>
        int main() { cxxray::Manager manager; std::cout << manager.restore_text("C150 a; C1 b;").message() << manager.ref("a.level").text(); }"#;
    scratch.clang.write("bundle/main.cpp", main);
    let sources = ["main.cpp", "part1.cpp", "part0.cpp"].map(Path::new);
    assert_eq!(run(&mut Command::new(Compiler::clang().build(&scratch.bundle(), &sources, "-I.."))), "high");
}

//! The output of each built-in generator is compiled and run, against the real libraries.

use std::process::Command;

use cxxray_testkit::{Compiler, run};

use crate::Project;

const FLEET: &str = include_str!("programs/fleet.hpp");

/// What a generator's warnings are about.
fn left_out<'a>(printed: &'a str, generator: &str) -> Vec<&'a str> {
    let warnings = printed.lines().filter(|line| line.ends_with(&format!("[{generator}]")));
    warnings.filter_map(|line| line.split_once("fleet::")?.1.split([' ', ',']).next()).collect()
}

#[test]
fn the_header_generators_work_together() {
    let project = Project::of(FLEET);
    let printed = project
        .export("serializable --generator enum-names --generator static-asserts --generator nlohmann-json")
        .unwrap();
    assert_eq!(
        left_out(&printed, "nlohmann-json"),
        [
            "Body::towed",
            "Rover::spare",
            "Rover::alarm",
            "Rover::secret",
            "Rover::serial",
            "Mast::word",
            "Mast::bytes",
            "Rover::Secret"
        ]
    );
    assert_eq!(project.read("out/model.hpp").matches("to_graph() const").count(), 2, "Body and its subclass");
    let printed = project.run(
        &Compiler::clang(),
        include_str!("programs/headers.cpp"),
        &[],
        "-Wno-unused-private-field",
    );
    assert_eq!(printed, include_str!("programs/headers.txt"));

    let mut gcc = Command::new("g++");
    gcc.args("-std=c++17 -fsyntax-only -Wall -Wextra -Werror -I. main.cpp".split(' '));
    run(gcc.current_dir(project.path("out")));
}

#[test]
fn rttr_makes_objects_and_reaches_their_members() {
    let project = Project::of(FLEET);
    let printed = project.export("rttr --apply-to fleet::Rover --apply-to fleet::Mast").unwrap();
    assert!(
        left_out(&printed, "rttr").starts_with(&["Rover::lights", "Rover::spare", "Rover::alarm"]),
        "{printed}"
    );
    let main = include_str!("programs/rttr.cpp");
    let flags = "-Wno-unused-private-field -Wno-deprecated -fno-relaxed-template-template-args -lrttr_core";
    assert_eq!(
        project.run(&Compiler::clang(), main, &["model_rttr.cpp"], flags),
        "mode serial! wheels sites trailer tilt battery secret position towed name wheel_count() charge() level() \n\
         2.5 4 unnamed m\n"
    );
}

#[test]
fn static_asserts_notice_each_change() {
    let header = "struct Open { int a; int b; };
        class Closed { struct Inner { char c; } inner; int x; int y; };
        #pragma pack(2)
        struct Doubted { char c; int i; };";
    let project = Project::of(header);
    let printed = project.export("static-asserts").unwrap();
    assert!(
        printed.contains("model.hpp:4: warning: Doubted is not pinned, since its layout is assumed."),
        "{printed}"
    );
    let changes = [
        ("int a; int b;", "int b; int a;", "Open::a has moved"),
        ("int b;", "int b; char more;", "the size of Open has changed"),
        ("struct Open", "struct alignas(8) Open", "the alignment of Open has changed"),
        ("int x; int y;", "int y; int x;", "something private has changed"),
        ("char c; } inner", "char c, d; } inner", "something private has changed"),
    ];
    for (old, new, complaint) in changes {
        project.clang.write("model.hpp", header.replace(old, new));
        assert!(project.compile_errors("out/model_static_asserts.hpp").contains(complaint), "{new}");
    }
}

const FRAGILE: &str = include_str!("programs/fragile.hpp");

fn members_left_out(printed: &str) -> Vec<&str> {
    printed.lines().filter_map(|line| line.split_once("warning: Fragile::")?.1.split(' ').next()).collect()
}

#[test]
fn json_loses_no_value_and_own_converters_win() {
    let project = Project::of(FRAGILE);
    let printed = project
        .export("nlohmann-json --generator enum-names --generator static-asserts --generators-only")
        .unwrap();
    assert_eq!(members_left_out(&printed), ["maybe", "ids", "rows", "by_number"]);
    assert_eq!(std::fs::read_dir(project.path("out")).unwrap().count(), 4, "three headers and a receipt");
    let expected = concat!(
        r#"{"best":"inf","both":[["None","Busy"],[true,false]],"entry":[3,0],"headers":[["a",1],["a",2]],"#,
        r#""light":"lit","limit":[null],"lists":{"x":[1.0,2.0]},"longer":{"more":6,"own::Code":1},"#,
        r#""packet":{"halves":[0,0],"kind":0,"words":[0,9]},"samples":[null,"-inf","nan"],"secret":-8,"stdin_":0,"#,
        r#""third":"0.333333333333333333342"}"#,
        "\n1\n"
    );
    project.clang.write("out/main.cpp", include_str!("programs/fragile.cpp"));
    for compiler in ["g++", "clang++-19"] {
        let flags =
            "-std=c++17 -Wall -Wextra -Werror -fsanitize=undefined -fno-sanitize-recover=all -I.. main.cpp";
        run(Command::new(compiler).args(flags.split(' ')).current_dir(project.path("out")));
        assert_eq!(run(&mut Command::new(project.path("out/a.out"))), expected, "{compiler}");
    }
}

#[test]
fn rttr_leaves_out_what_it_could_not_compile() {
    let project = Project::of(FRAGILE);
    let printed = project.export("rttr --generators-only").unwrap();
    assert_eq!(members_left_out(&printed), ["entry", "ids", "rows"]);
    let mut gcc = Command::new("g++");
    run(gcc.args("-std=c++17 -fsyntax-only -I.. model_rttr.cpp".split(' ')).current_dir(project.path("out")));
}

#[test]
fn static_asserts_for_a_c_header_are_c() {
    let header =
        "struct Point { char class; struct Inner { int x; } in; struct { char low; int high; } pair; };
        typedef union { int word; char bytes[5]; } Cell;";
    let project = Project::of("");
    project.clang.write("point.h", header);
    project.cxxray("export point.h -o out --generator static-asserts --generators-only -- -x c").unwrap();
    let errors = |header: &str| {
        project.clang.write("point.h", header);
        let flags = "-std=c11 -pedantic -Werror -I. -fsyntax-only -x c out/point_static_asserts.hpp";
        let output =
            Command::new("gcc").args(flags.split(' ')).current_dir(project.path("")).output().unwrap();
        String::from_utf8(output.stderr).unwrap()
    };
    assert_eq!(errors(header), "");
    assert!(
        errors(&header.replace("char low; int high;", "int high; char low;")).contains("::low has moved")
    );
    assert!(errors(&header.replace("[5]", "[9]")).contains("the size of Cell has changed"));
}

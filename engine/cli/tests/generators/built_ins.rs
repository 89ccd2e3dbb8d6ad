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

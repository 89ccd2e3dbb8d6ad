//! `cxxray preview`.

use std::process::{Command, Output};

use cxxray_testkit::Clang;

const MODEL: &str = "struct Car { double mass = 1; Car* leader; }; struct Van { double mass; Car* leader; };";

fn preview(file: &str, arguments: &[&str]) -> (Option<i32>, String, String) {
    let clang = Clang::default();
    clang.write("model.json", clang.dump(MODEL));
    clang.write("run.chkpnt", file);
    clang.write("notes.txt", "Car::mass // (kg)\n");
    let mut command = Command::new(env!("CARGO_BIN_EXE_cxxray"));
    command.current_dir(clang.folder()).args(["preview", "model.json", "--restore", "run.chkpnt"]);
    let Output { status, stdout, stderr } = command.args(arguments).output().unwrap();
    (status.code(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

#[test]
fn it_writes_the_format_asked_for() {
    let file = "Car car ;\ncar.leader = &car ;\ncar.mass {g} = 2500 ;\n";
    for (format, part) in [
        ("checkpoint", "\ncar.mass = 2.5 ;\ncar.leader = &car ;\n"),
        ("graph", "\n#1 local car (Car) {mass=2.5 leader=#1}\n"),
        ("json", "\"leader\": {\"$ref\": \"car\"}"),
    ] {
        let (status, written, messages) = preview(file, &["--format", format, "--annotations", "notes.txt"]);
        assert_eq!((status, &*messages), (Some(0), ""));
        assert!(written.contains(part), "{written}");
    }
}

#[test]
fn an_extern_can_be_given_its_type() {
    let (status, written, messages) = preview("it.mass = 2 ;", &[]);
    assert_eq!((status, &*written), (Some(1), ""));
    assert!(
        messages.contains("run.chkpnt: line 1, column 1: `it` is not declared, and could be `Car` or `Van`")
    );

    let (_, written, _) = preview("it.mass = 2 ;", &["--extern", "Van it", "--format", "graph"]);
    assert!(written.contains("#1 extern it (Van) {mass=2 leader=NULL}"), "{written}");
}

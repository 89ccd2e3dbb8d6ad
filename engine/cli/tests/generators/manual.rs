//! The manual is run, and compared with what the engine offers.

use std::path::Path;
use std::process::Command;

use cxxray_export::generators::{BUILT_INS, Types};
use cxxray_testkit::{Clang, run};

const MANUAL: &str = concat!(
    include_str!("../../../../docs/guide/write-a-generator.md"),
    include_str!("../../../../docs/reference/generators.md"),
    include_str!("../../../../docs/reference/template-variables.md"),
);

/// The text under a heading, up to the next of its level.
fn section(marks: &str, title: &str) -> &'static str {
    let (_, rest) = MANUAL.split_once(&format!("\n{marks} {title}\n")).expect(title);
    rest.split(&format!("\n{marks} ")).next().unwrap_or(rest)
}

#[test]
fn the_tutorial_prints_what_it_says() {
    assert!(
        follow(section("##", "Tutorial")).contains("radius = "),
        "it ends with a call of the added member"
    );
}

#[test]
fn the_page_on_changing_classes_prints_what_it_says() {
    assert!(follow(include_str!("../../../../docs/guide/change-classes.md")).contains("1 difference"));
}

/// Writes a page's files and runs its commands, whose output must be as shown. Returns that of the last.
fn follow(page: &str) -> String {
    let scratch = Clang::default();
    let programs = Path::new(env!("CARGO_BIN_EXE_cxxray")).parent().expect("a folder");
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").expect("a PATH"));
    let mut last_output = String::new();
    for block in page.split("```").skip(1).step_by(2) {
        let (heading, text) = block.split_once('\n').expect("a block of lines");
        if let Some((_, name)) = heading.split_once(" file=") {
            scratch.write(name, text);
            continue;
        }
        for step in text.split("$ ").skip(1) {
            let (command, expected) = step.split_once('\n').expect("a command");
            let mut shell = Command::new("sh");
            shell.arg("-c").arg(format!("exec 2>&1; {command}")).env("PATH", &path);
            last_output = run(shell.current_dir(scratch.folder()));
            assert_eq!(last_output, expected, "{command}");
        }
    }
    last_output
}

#[test]
fn every_attribute_and_built_in_is_documented() {
    let first_column = |text: &'static str| {
        let cells = text.lines().filter_map(|line| line.strip_prefix("| ")?.split(" | ").next());
        let mut names: Vec<&str> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
        names.sort_unstable();
        names
    };
    for (kind, mut attributes) in Types::attribute_names() {
        attributes.sort_unstable();
        assert_eq!(first_column(section("###", kind)), attributes, "{kind}");
    }
    let mut built_ins = BUILT_INS.map(|built_in| built_in.name);
    built_ins.sort_unstable();
    assert_eq!(first_column(section("##", "Built-in generators")), built_ins);
}

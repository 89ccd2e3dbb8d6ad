//! `cxxray ast`.

use std::fs::File;
use std::process::{Command, Output};

use cxxray_testkit::Clang;
use serde_json::Value;

const SOURCE: &str = "namespace sim {
    template <class T> struct Box { T value; T get() { return value; } };
    struct Cart { int speed; int go(int by); int go(); };
    int Cart::go(int by) { return speed + by + Box<char>().get(); }
}";

/// Runs `cxxray ast` with the dump both as `model.json` and on standard input.
fn ast(arguments: &str) -> (Option<i32>, String, String) {
    let clang = Clang::default();
    let dump = File::open(clang.write("model.json", clang.dump(SOURCE))).expect("the dump");
    let mut command = Command::new(env!("CARGO_BIN_EXE_cxxray"));
    command.arg("ast").args(arguments.split(' ')).current_dir(clang.folder()).stdin(dump);
    let Output { status, stdout, stderr } = command.output().expect("a run");
    (status.code(), String::from_utf8_lossy(&stdout).into(), String::from_utf8_lossy(&stderr).into())
}

#[test]
fn it_counts_and_searches() {
    for arguments in ["model.json --count --json", "- --count --json", "- --count --kind field --json"] {
        assert_eq!(serde_json::from_str::<Value>(&ast(arguments).1).expect("JSON")["FieldDecl"], 3);
    }
    assert!(ast("model.json --count").1.contains("3  FieldDecl\n"));
    assert!(
        ast("model.json --kind FieldDecl --name spe")
            .1
            .contains("model.hpp:3:23: FieldDecl sim::Cart::speed 0x")
    );
    let found: Value = serde_json::from_str(&ast("model.json --name speed --json").1).expect("JSON");
    assert_eq!((&found[1]["kind"], &found[1]["line"]), (&"MemberExpr".into(), &4.into()));
}

#[test]
fn it_draws_the_declaration_that_was_meant() {
    let (status, dot, notes) = ast("- --dot sim::Cart::go");
    assert!(
        status == Some(0) && dot.starts_with("digraph \"CXXMethodDecl go\" {") && dot.contains("ReturnStmt"),
        "{dot}"
    );
    assert_eq!(notes.lines().count(), 3, "{notes}");
    assert_eq!(ast("model.json --dot Cart").2, "");
    assert!(
        ast("model.json --dot sim::Box<char>")
            .1
            .starts_with("digraph \"ClassTemplateSpecializationDecl Box\"")
    );
    let tree = ast("model.json --tree sim::Box<char>::get").1;
    assert!(
        tree.starts_with("CXXMethodDecl get <2:48> 'char ()'\n  CompoundStmt <2:54>\n    ReturnStmt"),
        "{tree}"
    );
}

#[test]
fn bad_input_and_bad_usage_have_their_own_statuses() {
    for (arguments, status, message) in [
        ("model.json --dot Nothing", 1, "no declaration named \"Nothing\""),
        ("model.hpp --count", 1, "model.hpp: This is not a clang JSON AST dump"),
        ("missing.json --dot Cart", 1, "missing.json"),
        ("model.json", 2, "--count"),
        ("model.json --count --dot Cart", 2, "cannot be used with"),
    ] {
        let (code, printed, error) = ast(arguments);
        assert!(
            code == Some(status) && printed.is_empty() && error.contains(message),
            "{arguments}: {error}"
        );
    }
}

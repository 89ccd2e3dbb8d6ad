//! Each kind of change, and each way in which one could lose a value.

use std::process::Command;

use cxxray_reflect::formats::{self, Format};
use cxxray_testkit::{Clang, Compiler, run};

use super::FORMATS;
use crate::support::{Types, assert_has, build, text};

const INCLUDES: &str = "#include <chrono>\n#include <map>\n#include <memory>\n#include <optional>\n#include <set>\n#include <string>\n#include <variant>\n#include <vector>\n";
const PROGRAM: &str = r#"
#include "io_model.hpp"
#include <iostream>
int main(int count, char** arguments) {
    cxxray::Manager manager;
    cxxray::RestoreOptions options;
    options.lenient = count > 2;
    const cxxray::Result restored = manager.restore_file(arguments[1], options);
    std::cout << restored.warnings.size() << ' ' << (restored ? manager.write(std::cout) : restored).message();
}
"#;

/// The old and the new body of a struct. `NS` is a namespace of the case's own.
struct Case {
    old: &'static str,
    new: &'static str,
    /// What the old object `it` holds.
    values: &'static str,
    /// The name in the refusal, if there is one.
    refused: Option<&'static str>,
    /// What the new object holds, after a lenient restore if need be.
    expected: &'static [&'static str],
}

const fn kept(
    old: &'static str,
    new: &'static str,
    values: &'static str,
    expected: &'static [&'static str],
) -> Case {
    Case { old, new, values, refused: None, expected }
}

const fn refused(name: &'static str, case: Case) -> Case {
    Case { refused: Some(name), ..case }
}

const CASES: &[Case] = &[
    kept("double h; ///< (ft)\n", "double h; ///< (m)\n", "it.h = 1000;", &["it.h = 304.8"]),
    kept(
        "std::vector<int> h; ///< (m)\n",
        "std::vector<int> h; ///< (mm)\n",
        "it.h = {2};",
        &["it.h[0] = 2000"],
    ),
    kept("std::chrono::seconds t;", "std::chrono::milliseconds t;", "it.t = 3;", &["it.t = 3000"]),
    kept("float f;", "double f;", "it.f = 0.1;", &["it.f = 0.10000000149011612"]),
    kept("int n;", "struct In { int a = 4; }; int n; In in{};", "it.n = 1;", &["it.in.a = 4"]),
    kept("long n;", "short n;", "it.n = 12;", &["it.n = 12"]),
    kept("int a[2];", "std::vector<int> a;", "it.a = {4, 5};", &["it.a[1] = 5"]),
    kept("int a[2];", "int a[3] = {7, 7, 7};", "it.a = {4, 5};", &["it.a[1] = 5", "it.a[2] = 7"]),
    kept("enum E { a, b } e;", "enum E { b, c, a } e;", "it.e = 0;", &["it.e = a"]),
    kept(
        "std::variant<int, std::string> v;",
        "std::variant<double, std::string, int> v;",
        "it.v[0] = 5;",
        &["it.v[2] = 5"],
    ),
    kept(
        "int n; int* p;",
        "int* p;\nint count; ///< [FormerName(n)]\n",
        "it.p = &it.n;",
        &["it.p = &it.count"],
    ),
    refused("gone", kept("int gone, n;", "int n;", "it.gone = 1; it.n = 2;", &["it.n = 2"])),
    refused(
        "it.n",
        kept("long n, m;", "short n = 1, m;", "it.n = 70000; it.m = 2;", &["it.n = 1", "it.m = 2"]),
    ),
    refused("it.n", kept("double n;", "int n = 1;", "it.n = 2.5;", &["it.n = 1"])),
    refused("it.n", kept("double n;", "float n = 1;", "it.n = 0.1;", &["it.n = 1"])),
    refused("it.n", kept("long long n;", "double n = 1;", "it.n = 9007199254740993;", &["it.n = 1"])),
    refused("it.n", kept("std::string n;", "int n = 1;", "it.n = \"7\";", &["it.n = 1"])),
    refused("it.h", kept("double h; ///< (kg)\n", "double h = 1; ///< (m)\n", "it.h = 3;", &["it.h = 1"])),
    refused("it.h", kept("int h; ///< (mm)\n", "int h = 1; ///< (m)\n", "it.h = 1500;", &["it.h = 1"])),
    refused("it.a", kept("int a[3];", "int a[2];", "it.a = {4, 5, 6};", &["it.a[1] = 5"])),
    refused("it.e", kept("enum E { a, b } e;", "enum E { a, c } e;", "it.e = 1;", &["it.e = a"])),
    refused(
        "it.v",
        kept(
            "std::variant<int, std::string> v;",
            "std::variant<int, bool> v;",
            "SELECT_STL it.v = 1;",
            &["it.v[0] = 0"],
        ),
    ),
    refused(
        "it.m",
        kept(
            "std::map<long, int> m;",
            "std::map<char, int> m;",
            "RESIZE_STL it.m = 2; it.m[0].first = 1; it.m[1].first = 999;",
            &["RESIZE_STL it.m = 1"],
        ),
    ),
    refused(
        "Gone",
        kept("struct Gone { int n; }; int n;", "int n;", "NS::S::Gone other; it.n = 2;", &["it.n = 2"]),
    ),
    refused(
        "Gone",
        kept(
            "struct Base { virtual ~Base() = default; }; struct Gone : Base { int n; }; std::unique_ptr<Base> p;",
            "struct Base { virtual ~Base() = default; }; std::unique_ptr<Base> p;",
            "NS::S::Gone cxxray_heap_0; it.p = &cxxray_heap_0;",
            &["it.p = NULL"],
        ),
    ),
];

fn header(body: fn(&Case) -> &str) -> String {
    let case = |(index, case)| format!("namespace c{index} {{ struct S {{\n{} }}; }}\n", body(case));
    INCLUDES.to_owned() + &CASES.iter().enumerate().map(case).collect::<String>()
}

#[test]
fn a_change_keeps_its_values_or_is_refused_by_name_and_may_be_skipped() {
    let (folder, old) = (Clang::default(), Types::of(&header(|case| case.old)));
    let (new, program) = build(folder.folder(), &header(|case| case.new), PROGRAM, &Compiler::clang());

    for (index, case) in CASES.iter().enumerate() {
        let own = |text: &str| text.replace("NS", &format!("c{index}"));
        let mut objects = old.objects();
        formats::read(&mut objects, own(&format!("NS::S it; {}", case.values)).as_bytes())
            .expect(case.values);
        for (format, extension) in FORMATS {
            let file = formats::write(&objects, format).unwrap();
            let theirs =
                |flags: &[&str]| run(Command::new(&program).arg(folder.write("file", &file)).args(flags));
            let mut restored = new.objects();
            let mut outcome = formats::read(&mut restored, &file);
            println!("{} -> {}, in {extension}", case.old, case.new);
            if let Some(name) = case.refused {
                for refusal in [outcome.unwrap_err().to_string(), theirs(&[])] {
                    assert!(refusal.contains(name) && !refusal.contains("checkpoint 2"), "{refusal}");
                }
                outcome = formats::read_leniently(&mut restored, &file);
            }
            let (skipped, ours) = (outcome.unwrap().len(), text(&restored, Format::Checkpoint));
            assert_eq!(skipped > 0, case.refused.is_some());
            case.expected.iter().for_each(|statement| assert_has(&ours, &[&own(statement)]));
            assert_eq!(theirs(if skipped > 0 { &["lenient"] } else { &[] }), format!("{skipped} {ours}"));
        }
    }
}

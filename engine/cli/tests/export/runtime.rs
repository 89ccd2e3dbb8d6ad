//! The runtime's own tests, which are C++, and its example.

use std::path::Path;
use std::process::Command;

use cxxray_testkit::{Compiler, run};

use crate::{Project, project};

const SANITIZERS: &str = "-fsanitize=address,undefined -fno-sanitize-recover=all";

fn passes(compiler: &Compiler, dump_flags: &str) {
    let (scratch, tests) = (Project::new(dump_flags), project("engine/runtime/tests"));
    let side_file = tests.join("models/annotations.txt");
    let report =
        scratch.export(&tests.join("models/all.hpp"), &["--annotations", &side_file.to_string_lossy()]);
    let omitted: Vec<&str> = report.lines().filter(|line| line.starts_with("omitted")).collect();
    let meant = [
        "Annotated::handle",
        "::callback",
        "Listener::mutex",
        "Fragile::budget",
        "Counted::alive",
        "Counted::limit",
        "Pooled::blocks",
    ];
    let is_meant = |line: &&str| meant.iter().any(|member| line.contains(member));
    assert!(omitted.len() == 9 && omitted.iter().all(is_meant), "{report}");

    let tables = scratch.clang.write("tables.cpp", "#include \"io_all.hpp\"\n");
    let flags = format!("-I{}", tests.join("models").display());
    let program = compiler.build(&scratch.bundle(), &[&tests.join("all.cpp"), &tables], &flags);
    assert!(run(Command::new(program).current_dir(scratch.bundle())).ends_with(" 0 failures\n"));
}

#[test]
fn passes_on_gcc_in_cxx17() {
    passes(&Compiler::gcc(), "");
}

#[test]
fn passes_on_clang_in_cxx20_with_libcxx() {
    let flags = "-std=c++20 -stdlib=libc++";
    passes(&Compiler::new(&format!("clang++-19 {flags} {SANITIZERS}")), flags);
}

#[test]
#[ignore = "takes many minutes; `make test-compilers` runs it"]
fn passes_on_the_other_compilers() {
    for command in [
        "g++ -std=c++20",
        "clang++-19 -std=c++17",
        "clang++-19 -std=c++20",
        "clang++-19 -std=c++17 -stdlib=libc++",
    ] {
        passes(&Compiler::new(&format!("{command} {SANITIZERS}")), "");
    }
    passes(&Compiler::new("clang++-14 -std=c++17"), "");
}

#[test]
#[ignore = "takes many minutes; `make test-compilers` runs it"]
fn passes_optimized() {
    for command in ["g++ -std=c++17 -O2", "clang++-22 -std=c++23 -O2"] {
        passes(&Compiler::new(command), "");
    }
}

#[test]
#[ignore = "needs MinGW and wine; `make test-compilers` runs it"]
fn passes_on_windows() {
    let (scratch, tests) = (Project::new(""), project("engine/runtime/tests"));
    let side_file = tests.join("models/annotations.txt");
    scratch.export(&tests.join("models/all.hpp"), &["--annotations", &side_file.to_string_lossy()]);
    scratch.clang.write("bundle/tables.cpp", "#include \"io_all.hpp\"\n");
    let mingw = |arguments: &str, paths: &[&Path]| {
        let mut command = Command::new("x86_64-w64-mingw32-g++-posix");
        run(command
            .args(["-std=c++17", "-I."])
            .args(arguments.split(' '))
            .args(paths)
            .current_dir(scratch.bundle()))
    };
    // The runtime must need no flag of its own.
    mingw("-c cxxray.cpp", &[]);
    mingw(
        "-static -Wa,-mbig-obj -o tests.exe cxxray.o tables.cpp -I",
        &[&tests.join("models"), &tests.join("all.cpp")],
    );
    let mut wine = Command::new("wine");
    wine.arg("tests.exe").env("WINEPREFIX", scratch.clang.folder().join("wine")).env("WINEDEBUG", "-all");
    assert!(run(wine.current_dir(scratch.bundle())).trim_end().ends_with(" 0 failures"));
}

#[test]
fn a_kind_that_is_not_handled_fails_to_compile() {
    let scratch = Project::new("");
    scratch.export_source("model.hpp", "struct Plain { int value; };");
    let mut header = scratch.read("cxxray/type.hpp");
    for (name, trial) in [("Kind", "trial_kind"), ("PointerKind", "trial_pointer")] {
        let start = format!("enum class {name} : std::uint8_t {{");
        header = header.replace(&start, &format!("{start} {trial},"));
    }
    scratch.clang.write("bundle/cxxray/type.hpp", header);
    let flags = ["-std=c++17", "-fsyntax-only", "-ferror-limit=0", "-Werror=switch", "cxxray.cpp"];
    let output = Command::new("clang++-19").args(flags).current_dir(scratch.bundle()).output().unwrap();
    assert!(!output.status.success());
    let errors = String::from_utf8_lossy(&output.stderr);
    let is_asked = |file: &str, trial| errors.lines().any(|line| line.contains(file) && line.contains(trial));
    for file in [
        "types/descriptors.hpp",
        "memory/children.cpp",
        "memory/lifetime.cpp",
        "text/parse_number.cpp",
        "text/writer.cpp",
        "restore/check.cpp",
        "image/contents.cpp",
        "image/fixups.cpp",
        "image/form.cpp",
        "image/hash.cpp",
        "image/writer.cpp",
        "compat/icg2.cpp",
    ] {
        assert!(is_asked(file, "'trial_kind' not handled"), "{file}:\n{errors}");
    }
    for file in ["restore/match.cpp", "image/hash.cpp"] {
        assert!(is_asked(file, "'trial_pointer' not handled"), "{file}:\n{errors}");
    }
}

#[test]
fn the_example_resumes_in_a_new_process_bit_for_bit() {
    let (scratch, example) = (Project::new(""), project("engine/runtime/example"));
    scratch.export(&example.join("swarm.hpp"), &[]);
    let sources = ["main.cpp", "swarm.cpp", "tables.cpp"].map(|name| example.join(name));
    let sources = sources.each_ref().map(|source| source.as_path());
    let program = Compiler::gcc().build(&scratch.bundle(), &sources, &format!("-I{}", example.display()));
    let swarm =
        |arguments: &[&str]| run(Command::new(&program).args(arguments).current_dir(scratch.bundle()));

    let uninterrupted = swarm(&["1000"]);
    assert_eq!(uninterrupted.lines().count(), 1000);
    assert_eq!(swarm(&["500", "save", "half.txt"]) + &swarm(&["500", "resume", "half.txt"]), uninterrupted);
}

#[test]
fn casts_and_checkpoints_need_no_rtti() {
    let scratch = Project::new("");
    scratch.export_source(
        "model.hpp",
        "struct Root { virtual ~Root() = default; int id = 0; };
         struct Left : virtual Root {};
         struct Right : virtual Root {};
         struct Both : Left, Right { Root* self = this; };
         struct Link { Link* next = nullptr; };",
    );
    scratch.clang.write(
        "bundle/main.cpp",
        r#"#include "io_model.hpp"
        #include <cassert>
        #include <sstream>
        int main() {
            cxxray::Manager manager;
            Both& both = manager.create<Both>("both");
            assert(manager.cast<Both>(both.self) == &both);
            assert(manager.cast<Right>(static_cast<Left*>(&both)) == &both);
            assert(manager.cast<Right>(&manager.create<Left>()) == nullptr);
            std::stringstream stream;
            assert(manager.write(stream) && manager.restore(stream));
            Both* restored = manager.ref("both").as<Both>();
            assert(restored != &both && restored->self == restored);
        }"#,
    );
    let compiler = Compiler::new("clang++-19 -std=c++17 -fno-rtti -Wpedantic -Wshadow -Wconversion");
    run(&mut Command::new(compiler.build(&scratch.bundle(), &[Path::new("main.cpp")], "-I..")));
}

/// The stack is small, so that a list of this length stands for any.
#[test]
fn a_long_list_does_not_overflow_the_stack() {
    let scratch = Project::new("");
    scratch.export_source("model.hpp", "struct Node { int value; Node* next; };");
    scratch.clang.write(
        "bundle/main.cpp",
        r#"#include "io_model.hpp"
        #include <cassert>
        #include <sstream>
        int main() {
            Node head{0, nullptr};
            for (int value = 1; value <= 20000; ++value) head.next = new Node{value, head.next};
            cxxray::Manager manager;
            manager.adopt_reachable(manager.add("head", head));
            std::stringstream stream;
            assert(manager.write(stream));
            Node copy{};
            cxxray::Manager other;
            other.add("head", copy);
            assert(other.restore(stream));
            int expected = 20000;
            for (const Node* node = copy.next; node != nullptr; node = node->next) assert(node->value == expected--);
            assert(expected == 0);
        }"#,
    );
    let program = Compiler::clang().build(&scratch.bundle(), &[Path::new("main.cpp")], "-I..");
    run(Command::new("prlimit").arg("--stack=131072").arg(program));
}

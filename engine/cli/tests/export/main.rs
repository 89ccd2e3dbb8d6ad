//! Exports are tested by compiling and running them.

mod bundle;
mod guest;
mod images;
mod libraries;
mod outdated;
mod released;
mod runtime;
mod third_party;
mod variables;
mod verdict;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use cxxray_testkit::{Clang, Compiler, run};

/// A path in the repository.
fn project(path: &str) -> PathBuf {
    let engine = Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the engine's folder");
    engine.with_file_name(path)
}

/// A scratch folder with headers, their dumps and one bundle.
struct Project {
    clang: Clang,
}

impl Project {
    fn new(clang_flags: &str) -> Self {
        Self { clang: Clang::default().flags(clang_flags) }
    }

    fn bundle(&self) -> PathBuf {
        self.clang.folder().join("bundle")
    }

    /// Dumps `header`, and exports that with some more arguments.
    fn try_export(&self, header: &Path, arguments: &[&str]) -> Output {
        let dump = header.with_extension("json");
        let dump = self.clang.folder().join(dump.file_name().expect("a file name"));
        fs::write(&dump, self.clang.dump_header(header)).expect("room for the dump");
        let mut command = Command::new(env!("CARGO_BIN_EXE_cxxray"));
        command.arg("export").arg(&dump).arg("-o").arg(self.bundle()).args(arguments);
        let output = command.output().expect("cxxray runs");
        fs::remove_file(dump).expect("the dump is removed");
        output
    }

    /// The same, which must succeed. Returns what it reports.
    fn export(&self, header: &Path, arguments: &[&str]) -> String {
        let output = self.try_export(header, arguments);
        let report = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(output.status.success(), "{report}");
        report
    }

    fn export_source(&self, name: &str, source: &str) -> String {
        self.export(&self.clang.write(name, source), &[])
    }

    /// Builds and runs a program on `model.hpp` whose `main` has a `manager` and this body. Returns what it prints.
    fn run(&self, compiler: &Compiler, body: &str) -> String {
        run(&mut Command::new(self.build(compiler, "", body)))
    }

    /// Only builds it, with some more flags. Its `main` also has `count` and `arguments`.
    fn build(&self, compiler: &Compiler, flags: &str, body: &str) -> PathBuf {
        let includes =
            "#include \"io_model.hpp\"\n#include <cassert>\n#include <iostream>\n#include <sstream>";
        let parameters = "[[maybe_unused]] int count, [[maybe_unused]] char** arguments";
        self.clang.write(
            "bundle/main.cpp",
            format!("{includes}\nint main({parameters}) {{ cxxray::Manager manager; {body} }}"),
        );
        compiler.build(&self.bundle(), &[Path::new("main.cpp")], &format!("-I.. {flags}"))
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.bundle().join(path)).expect("a file of the bundle")
    }
}

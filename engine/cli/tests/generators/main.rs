//! Generators are tested through the command line, and their C++ by compiling and running it.

mod built_ins;
mod manual;
mod rewriting;
mod templates;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cxxray_testkit::{Clang, Compiler, run};

/// A scratch folder with `model.json`, and the bundle `out`.
struct Project {
    clang: Clang,
}

impl Project {
    fn of(header: &str) -> Self {
        Self::of_files(&[("model.hpp", header)])
    }

    /// Dumps the first file. Its headers lie in the folder or in `include`.
    fn of_files(files: &[(&str, &str)]) -> Self {
        let clang = Clang::default();
        let include = format!("-I{}", clang.folder().join("include").display());
        let clang = clang.flags(&include);
        let paths: Vec<PathBuf> = files.iter().map(|(name, text)| clang.write(name, text)).collect();
        clang.write("model.json", clang.dump_header(&paths[0]));
        Self { clang }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.clang.folder().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect(name)
    }

    /// Runs cxxray with arguments that spaces separate. Either way the result is what it printed, with short paths.
    fn cxxray(&self, arguments: &str) -> Result<String, String> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cxxray"));
        let output =
            command.args(arguments.split(' ')).current_dir(self.path("")).output().expect("cxxray runs");
        let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
            .replace(&*self.path("").to_string_lossy(), "");
        assert!(matches!(output.status.code(), Some(0 | 1)), "{}: {printed}", output.status);
        if output.status.success() { Ok(printed) } else { Err(printed) }
    }

    fn export(&self, generators: &str) -> Result<String, String> {
        self.cxxray(&format!("export model.json -o out --generator {generators}"))
    }

    /// Exports with a template that is saved as `test.jinja`.
    fn generate(&self, template: &str) -> Result<String, String> {
        self.clang.write("test.jinja", template);
        self.export("test.jinja")
    }

    /// The text that a template writes.
    fn render(&self, template: &str) -> String {
        self.generate(template).expect("a template that runs");
        self.read("out/test.hpp")
    }

    /// Builds a program from `main` and other sources of the bundle, and returns what it prints.
    fn run(&self, compiler: &Compiler, main: &str, others: &[&str], flags: &str) -> String {
        self.clang.write("out/main.cpp", main);
        let sources: Vec<&Path> = ["main.cpp"].iter().chain(others).map(Path::new).collect();
        let flags = format!("-I. -I.. -I../include {flags}");
        run(&mut Command::new(compiler.build(&self.path("out"), &sources, &flags)))
    }

    /// What clang says of a header of the bundle that does not compile.
    fn compile_errors(&self, header: &str) -> String {
        let flags = format!("-I{} -ferror-limit=0", self.path("").display());
        let output = self.clang.run(&self.path(header), &flags);
        assert!(!output.status.success(), "{header} compiles");
        String::from_utf8_lossy(&output.stderr).replace(&*self.path("").to_string_lossy(), "")
    }
}

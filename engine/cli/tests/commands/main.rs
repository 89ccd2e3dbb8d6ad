//! The command line, run as users run it.

mod cache;
mod checkpoints;
mod cmake;
mod decode;
mod depfiles;
mod diff;
mod inputs;
mod links;
mod open;
mod patches;
mod project;
mod reports;
mod stored;
mod targets;
mod toolchains;
mod tutorial;

use std::path::Path;
use std::process::{Command, Output};

use cxxray_testkit::Clang;
use serde_json::Value;

const CXXRAY: &str = env!("CARGO_BIN_EXE_cxxray");

/// A scratch folder that commands run in, and another for their cache.
struct Folder(Clang, tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let clang = Clang::default();
        files.iter().for_each(|(name, contents)| _ = clang.write(name, contents));
        Self(clang, tempfile::tempdir().unwrap())
    }

    fn path(&self) -> &Path {
        self.0.folder()
    }

    /// Dumps `NAME.hpp` as `NAME.json`.
    fn dump(&self, name: &str) {
        self.0.write(&format!("{name}.json"), self.0.dump_header(&self.path().join(format!("{name}.hpp"))));
    }

    /// Writes a compile database. Each command ends with its file.
    fn database(&self, commands: &[&str]) {
        let entry = |command: &&str| serde_json::json!({"directory": self.path(), "file": command.rsplit(' ').next(), "command": command});
        self.0.write("compile_commands.json", Value::from_iter(commands.iter().map(entry)).to_string());
    }

    /// Writes a shell script that can be run.
    fn script(&self, name: &str, body: &str) {
        cxxray_testkit::run(
            Command::new("install")
                .arg(self.0.write("script.txt", format!("#!/bin/sh\n{body}\n")))
                .arg(self.path().join(name)),
        );
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(CXXRAY);
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.path())
            .env("CXXRAY_CLANG", "clang-19")
            .env("CXXRAY_CACHE_DIR", self.1.path());
        command
    }

    /// Standard output and standard error of a command that must end with `status`.
    #[track_caller]
    fn run(&self, arguments: &str, status: i32) -> (String, String) {
        let Output { status: actual, stdout, stderr } = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(actual.code(), Some(status), "cxxray {arguments}\n{stdout}{stderr}");
        (stdout, stderr)
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(arguments, 0).0).unwrap()
    }

    /// Each record of `layout --json` as `name size certainty`.
    #[track_caller]
    fn records(&self, arguments: &str) -> Vec<String> {
        let describe =
            |it: &Value| format!("{} {} {}", it["name"], it["size"], it["certainty"]).replace('"', "");
        self.json(&format!("layout --json {arguments}"))["records"]
            .as_array()
            .unwrap()
            .iter()
            .map(describe)
            .collect()
    }
}

#[track_caller]
fn assert_has(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "expected {wanted:?} in:\n{text}");
}

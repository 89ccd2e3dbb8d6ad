//! Builds and runs programs on an export.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

/// A C++ compiler with its flags. Warnings are errors.
///
/// Objects go through `ccache`, so the runtime is compiled once for each set of flags, whichever test asks.
pub struct Compiler {
    command: String,
}

impl Compiler {
    /// `command` is a program and its flags, separated by spaces.
    pub fn new(command: &str) -> Self {
        Self { command: format!("{command} -Wall -Wextra -Werror") }
    }

    /// g++ in C++17, with ASan and UBSan. Tests that share these two share a compiled runtime.
    pub fn gcc() -> Self {
        Self::new("g++ -std=c++17 -fsanitize=address,undefined -fno-sanitize-recover=all")
    }

    /// Plain clang++ in C++17, which is the quickest.
    pub fn clang() -> Self {
        Self::new("clang++-19 -std=c++17")
    }

    /// Links `sources` with the runtime of the export in `bundle`, and returns the program.
    ///
    /// Relative paths start in `bundle`. `flags` are for `sources` and the linker, and may name libraries.
    pub fn build(&self, bundle: &Path, sources: &[&Path], flags: &str) -> PathBuf {
        let (libraries, flags): (Vec<&str>, Vec<&str>) =
            flags.split_whitespace().partition(|flag| flag.starts_with("-l") || flag.starts_with("-L"));
        let tag = self.command.replace(|character: char| !character.is_ascii_alphanumeric(), "");
        let compile = |source: &Path, flags: &[&str]| {
            let object = format!("{}-{tag}.o", source.file_stem().unwrap_or_default().display());
            let mut command = Command::new("ccache");
            command.args(self.command.split(' ')).args(flags).args(["-I.", "-c", "-o", &object]).arg(source);
            run(command.current_dir(bundle).env("CCACHE_BASEDIR", bundle.parent().unwrap_or(bundle)));
            object
        };
        let mut objects: Vec<String> = sources.iter().map(|source| compile(source, &flags)).collect();

        // A test that comes second waits for the cache in place of compiling the same thing.
        let lock =
            File::create(std::env::temp_dir().join(format!("cxxray-{tag}.lock"))).expect("a lock file");
        lock.lock().expect("a lock");
        objects.push(compile(Path::new("cxxray.cpp"), &[]));
        drop(lock);

        let program = bundle.join(&objects[0]).with_extension("");
        let mut words = self.command.split(' ');
        let mut link = Command::new(words.next().unwrap_or_default());
        run(link.current_dir(bundle).args(words).args(objects).args(libraries).arg("-o").arg(&program));
        program
    }
}

/// Runs a command that must succeed, and returns its standard output.
#[track_caller]
pub fn run(command: &mut Command) -> String {
    let output = match command.output() {
        Ok(output) => output,
        Err(error) => panic!("cannot run {command:?}: {error}. `make test` installs what the tests need."),
    };
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(
        output.status.success(),
        "{command:?}: {}\n{printed}{}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    printed
}

//! Runs a real clang for the tests. It does not depend on the engine, so unit tests can use it too.

mod compiler;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub use compiler::{Compiler, run};
use tempfile::TempDir;

/// The oldest, a middle and the newest version that cxxray reads.
pub const CLANG_VERSIONS: [u32; 3] = [14, 19, 22];

/// One way of running clang, with a scratch folder of its own.
pub struct Clang {
    version: u32,
    flags: Vec<String>,
    folder: TempDir,
}

impl Default for Clang {
    fn default() -> Self {
        Self::version(19)
    }
}

impl Clang {
    /// `clang-<version>`, for C++17 with all comments kept.
    pub fn version(version: u32) -> Self {
        let clang = Self { version, flags: Vec::new(), folder: TempDir::new().expect("a scratch folder") };
        clang.flags("-x c++ -std=c++17 -w -fparse-all-comments -fretain-comments-from-system-headers")
    }

    /// Adds flags, separated by spaces. A later `-x` or `-std` wins.
    #[must_use]
    pub fn flags(mut self, flags: &str) -> Self {
        self.flags.extend(flags.split_whitespace().map(str::to_owned));
        self
    }

    /// The scratch folder, which is deleted with `self`.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Writes a file in the scratch folder.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder().join(name);
        fs::create_dir_all(path.parent().unwrap_or(self.folder())).expect("a folder for the file");
        fs::write(&path, contents).expect("a writable scratch folder");
        path
    }

    /// The JSON dump of `source`, which is saved as `model.hpp` in the scratch folder.
    pub fn dump(&self, source: &str) -> Vec<u8> {
        self.dump_header(&self.write("model.hpp", source))
    }

    /// The JSON dump of a header that must compile.
    pub fn dump_header(&self, header: &Path) -> Vec<u8> {
        let output = self.run(header, "-Xclang -ast-dump=json");
        assert!(
            output.status.success(),
            "clang-{} failed:\n{}",
            self.version,
            String::from_utf8_lossy(&output.stderr)
        );
        output.stdout
    }

    /// Checks the syntax of `header` with some more flags, whether it compiles or not.
    pub fn run(&self, header: &Path, flags: &str) -> Output {
        let program = format!("clang-{}", self.version);
        let mut command = Command::new(&program);
        command.arg("-fsyntax-only").args(&self.flags).args(flags.split_whitespace()).arg(header);
        command
            .output()
            .unwrap_or_else(|error| panic!("cannot run {program}, which `make test` installs: {error}"))
    }
}

//! Everything that the result of a job depends on, as one hash.
//!
//! The preprocessor runs each time. It is far quicker than a dump, and only it can tell that a new file
//! now hides an old one, or that `__has_include` has another answer.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs};

use tempfile::NamedTempFile;
use xxhash_rust::xxh3::Xxh3;

use super::{Clang, Job, Profile, file_with, included, list_includes, to_front_end};

pub(super) struct Fingerprint {
    /// The programs, the command and the preprocessor's output.
    command: Xxh3,
    main: Option<PathBuf>,
    pub(super) included: Vec<PathBuf>,
}

impl Clang {
    /// There is none for a job that does not preprocess, or that imports compiled modules.
    pub(super) fn fingerprint(&self, job: &Job, profile: &Profile, layout_text: &str) -> Option<Fingerprint> {
        let includes = NamedTempFile::new().ok().filter(|_| !profile.imports_modules)?;
        let mut command = self.command(job, &job.flags);
        list_includes(command.arg("-E").args(to_front_end(&["-dD"])), includes.path());
        let output =
            command.arg("--").arg(job.operand()).stdin(file_with(&job.listing).ok()?).output().ok()?;

        let stamp = |program: &Path| program.metadata().ok().map(|it| (it.len(), it.modified().ok()));
        let programs = [stamp(&env::current_exe().ok()?)?, stamp(&self.program)?];
        let place = (env::current_dir().ok()?.join(&job.folder), &job.file, &job.listing);
        let mut command = Xxh3::new();
        command.update(
            format!("{:?}", (programs, place, &job.flags, profile.compile(job), layout_text)).as_bytes(),
        );
        command.update(&output.stdout);
        let main = job.file.as_ref().map(|file| job.folder.join(file));
        output.status.success().then_some(Fingerprint {
            command,
            main,
            included: included(job, includes.path()).ok()?,
        })
    }
}

impl Fingerprint {
    /// The hash, with the files as they are now. Their comments and spacing count too.
    pub(super) fn key(&self) -> u128 {
        let mut hash = self.command.clone();
        for path in self.main.iter().chain(&self.included).collect::<BTreeSet<_>>() {
            let contents = fs::read(path).unwrap_or_default();
            hash.update(&contents.len().to_le_bytes());
            hash.update(&contents);
        }
        hash.digest128()
    }
}

//! Finds clang, runs it, and reads its dump as it comes.

mod job;

use std::fs;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use cxxray_import::{Archive, Loader};
pub(crate) use job::Job;
use tempfile::NamedTempFile;

use crate::input::{self, Copies};
use crate::settings;

/// The oldest clang whose dumps are understood, and the newest that is looked for by number.
const VERSIONS: std::ops::RangeInclusive<u32> = 14..=30;
const DUMP_FLAGS: [&str; 3] =
    ["-ast-dump=json", "-fparse-all-comments", "-fretain-comments-from-system-headers"];
/// Flags that change layouts and that no setting stands for.
const UNMODELLED_FLAGS: [&str; 5] =
    ["-mlong-double-", "-fclang-abi-compat=", "-fc++-abi=", "-fms-layout-compatibility=", "-fwchar-type="];

pub(crate) struct Clang {
    program: PathBuf,
}

impl Clang {
    pub(crate) fn find(given: Option<&Path>) -> Result<Self> {
        let numbered = VERSIONS.rev().map(|version| format!("clang-{version}"));
        let mut names = ["clang".to_owned()].into_iter().chain(numbered);
        let program = given.map(Path::to_owned).or_else(|| names.find_map(|name| which::which(name).ok()));
        let program = program.context(
            "Reading headers takes clang 14 or later, and there is none on PATH. Install it, or name it with --clang.",
        )?;
        // Jobs run in folders of their own.
        Ok(Self { program: which::which(&program).unwrap_or(program) })
    }

    /// Dumps one translation unit. The files that it includes are added to `read`. If it fails, so are the places
    /// where a missing one may yet appear.
    pub(crate) fn dump(
        &self,
        job: &Job,
        layout_text: &str,
        read: &mut Vec<PathBuf>,
        copies: &mut Copies,
    ) -> Result<Archive> {
        for flag in job.flags.iter().filter(|flag| UNMODELLED_FLAGS.iter().any(|it| flag.starts_with(it))) {
            eprintln!(
                "cxxray: warning: {flag} can change layouts, and cxxray lays types out as if it were not given."
            );
        }
        let (includes, mut messages) = (NamedTempFile::new()?, tempfile::tempfile()?);
        let mut command = self.command(job);
        command.args(DUMP_FLAGS.iter().chain(&["-sys-header-deps"]).flat_map(|flag| ["-Xclang", flag]));
        command.args(["-Xclang", "-header-include-file", "-Xclang"]).arg(includes.path());
        command.arg(job.file.as_deref().unwrap_or(Path::new("-")));
        let listing = file_with(job.listing.as_bytes())?;
        let spawned = command.stdin(listing).stdout(Stdio::piped()).stderr(messages.try_clone()?).spawn();
        let mut child = spawned.with_context(|| format!("cannot run {}", self.program.display()))?;

        let mut loader = Loader::new();
        loader.add_layout_text(layout_text);
        loader.assume_all_comments();
        let fed = input::feed(&mut loader, copies.tee(child.stdout.take().context("clang has no output")?)?);
        if fed.is_err() {
            _ = child.kill();
        }
        let status = child.wait()?;
        let included = String::from_utf8_lossy(&fs::read(includes.path())?).replace(r"\\", r"\");
        read.extend(included.lines().map(|path| job.folder.join(path)));
        let mut printed = Vec::new();
        messages.rewind().and_then(|()| messages.read_to_end(&mut printed))?;
        let printed = String::from_utf8_lossy(&printed);

        fed.with_context(|| format!("the output of {}", self.program.display()))?;
        if !status.success() {
            read.extend(job.places_for_missing(&printed));
            bail!(
                "Clang could not compile {}. Fix its errors, or give the flags that it needs after --.\n{}",
                job.name,
                printed.trim_end()
            );
        }
        eprint!("{printed}");
        let mut read_header = |path: &str| match path {
            "<stdin>" => Some(job.listing.clone().into_bytes()),
            _ => fs::read(job.folder.join(path)).ok(),
        };
        let mut archive = loader.open(Some(&mut read_header)).with_context(|| job.name.clone())?;
        copies.note(&job.name, &archive.model, true);
        archive.settings = settings::from_compiler_flags(&job.flags);
        Ok(archive)
    }

    /// Whether clang compiles an empty file with the flags of a job.
    pub(crate) fn accepts(&self, job: &Job, language: &str) -> bool {
        let mut command = self.command(job);
        command.args(["-x", language, "-"]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        command.status().is_ok_and(|status| status.success())
    }

    fn command(&self, job: &Job) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&job.flags).arg("-fsyntax-only").current_dir(Path::new(".").join(&job.folder));
        command
    }
}

fn file_with(contents: &[u8]) -> io::Result<fs::File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(contents).and_then(|()| file.rewind())?;
    Ok(file)
}

//! Finds clang, runs it, and reads its dump as it comes.

mod fingerprint;
mod job;
mod precompiled;
mod profile;

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, bail, ensure};
use cxxray_import::{Archive, Loader};
pub(crate) use job::{Job, Language, PREPROCESSING, folder_text};
use profile::Profile;
use tempfile::NamedTempFile;

use crate::cache::{Cache, Unit};
use crate::input::{self, Copies};

/// The oldest clang whose dumps are understood, and the newest that is looked for by number.
const VERSIONS: std::ops::RangeInclusive<u32> = 14..=30;
const DUMP_FLAGS: [&str; 3] =
    ["-ast-dump=json", "-fparse-all-comments", "-fretain-comments-from-system-headers"];
/// The flags of the front end under which it answers questions by printing layouts.
const QUESTION_FLAGS: [&str; 5] =
    ["-fdump-record-layouts", "-fno-access-control", "-fno-spell-checking", "-ferror-limit", "0"];

pub(crate) struct Clang {
    program: PathBuf,
    cache: Option<Cache>,
    profiles: profile::Profiles,
}

impl Clang {
    pub(crate) fn find(given: Option<&Path>, cache: Option<Cache>) -> Result<Self> {
        let numbered = VERSIONS.rev().map(|version| format!("clang-{version}"));
        let mut names = ["clang".to_owned()].into_iter().chain(numbered);
        let program = given.map(Path::to_owned).or_else(|| names.find_map(|name| which::which(name).ok()));
        let program = program.context(
            "Reading headers takes clang 14 or later, and there is none on PATH. Install it, or name it with --clang.",
        )?;
        // Jobs run in folders of their own.
        Ok(Self { program: which::which(&program).unwrap_or(program), cache, profiles: Default::default() })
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
        ensure!(
            Path::new(".").join(&job.folder).is_dir(),
            "{} is compiled in {}, which is not there. Write the compile database again on this machine.",
            job.name,
            job.folder.display()
        );
        let job = &self.with_plain_includes(job);
        let profile = self.profile(job)?;
        let cached = self.cache.as_ref().and_then(|cache| {
            let print = self.fingerprint(job, &profile, layout_text)?;
            Some((cache, print.key(), print))
        });
        let unit = match &cached {
            Some((cache, key, print)) if let Some(unit) = cache.get(*key, copies.is_on()) => {
                read.extend_from_slice(&print.included);
                unit
            }
            _ => {
                let unit = self.dump_afresh(job, &profile, layout_text, read, copies)?;
                // A file that was saved while clang ran may have been read either way.
                if let Some((cache, key, print)) = &cached
                    && print.key() == *key
                {
                    cache.put(*key, &unit);
                }
                unit
            }
        };
        eprint!("{}", unit.messages);
        copies.add(&job.name, &unit.archive.model, unit.dump);
        Ok(unit.archive)
    }

    fn dump_afresh(
        &self,
        job: &Job,
        profile: &Profile,
        layout_text: &str,
        read: &mut Vec<PathBuf>,
        copies: &mut Copies,
    ) -> Result<Unit> {
        let (includes, mut messages) = (NamedTempFile::new()?, tempfile::tempfile()?);
        let mut command = self.command(job, &job.flags);
        command.arg("-fsyntax-only").args(to_front_end(&DUMP_FLAGS));
        // A module was compiled without the flags that keep comments.
        command.args(to_front_end(&["-fno-validate-pch"]).filter(|_| profile.imports_modules));
        list_includes(&mut command, includes.path());
        command.arg("--").arg(job.operand()).stdin(file_with(&job.listing)?);
        let spawned = command.stdout(Stdio::piped()).stderr(messages.try_clone()?).spawn();
        let mut child = spawned.with_context(|| self.cannot_run())?;

        let mut loader = Loader::new();
        loader.add_layout_text(layout_text);
        loader.assume_all_comments();
        loader.describe_compile(profile.compile(job));
        let fed = input::feed(&mut loader, copies.tee(child.stdout.take().context("clang has no output")?)?);
        if fed.is_err() {
            _ = child.kill();
        }
        let status = child.wait()?;
        read.extend(included(job, includes.path())?);
        let mut printed = Vec::new();
        messages.rewind().and_then(|()| messages.read_to_end(&mut printed))?;
        let printed = String::from_utf8_lossy(&printed);

        fed.with_context(|| format!("the output of {}", self.program.display()))?;
        if !status.success() {
            read.extend(job.places_for_missing(&printed));
            bail!(failure(job, &printed));
        }
        let mut read_header = |path: &str| match path {
            "<stdin>" => Some(job.listing.clone().into_bytes()),
            _ => fs::read(job.folder.join(path)).ok(),
        };
        let mut ask = |questions: &str| {
            let output = self.ask(job, &job.flags, &format!("{}\n{questions}", job.source()));
            output.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default()
        };
        let opened = loader.open_asking(Some(&mut read_header), Some(&mut ask));
        let mut archive = opened.with_context(|| job.name.clone())?;
        archive.settings = profile.settings.clone();
        Ok(Unit { archive, messages: printed.into_owned(), dump: copies.take_pending() })
    }

    /// Compiles `source` in a job's folder and language, and has the layouts that it needs printed.
    fn ask(&self, job: &Job, flags: &[String], source: &str) -> Result<Output> {
        let mut command =
            self.on_standard_input(job, flags, &to_front_end(&QUESTION_FLAGS).collect::<Vec<_>>());
        command.stdin(file_with(source)?).output().with_context(|| self.cannot_run())
    }

    fn on_standard_input(&self, job: &Job, flags: &[String], more: &[&str]) -> Command {
        let mut command = self.command(job, flags);
        command.args(more).arg("-fsyntax-only").args(job.language_flags()).arg("-").stdin(Stdio::null());
        command
    }

    fn command(&self, job: &Job, flags: &[String]) -> Command {
        let mut command = Command::new(&self.program);
        command.args(flags).current_dir(Path::new(".").join(&job.folder));
        command
    }

    fn cannot_run(&self) -> String {
        format!("cannot run {}", self.program.display())
    }
}

fn failure(job: &Job, printed: &str) -> String {
    format!(
        "Clang could not compile {}. Fix its errors, or give the flags that it needs after --.\n{}",
        job.name,
        printed.trim_end()
    )
}

fn to_front_end<'a>(flags: &'a [&'a str]) -> impl Iterator<Item = &'a str> {
    flags.iter().flat_map(|&flag| ["-Xclang", flag])
}

fn list_includes(command: &mut Command, list: &Path) {
    command.args(to_front_end(&["-sys-header-deps", "-header-include-file"])).arg("-Xclang").arg(list);
}

fn included(job: &Job, list: &Path) -> io::Result<Vec<PathBuf>> {
    let text = String::from_utf8_lossy(&fs::read(list)?).replace(r"\\", r"\").replace("\\\"", "\"");
    Ok(text.lines().map(|path| job.folder.join(path)).collect())
}

pub(crate) fn file_with(contents: &str) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(contents.as_bytes()).and_then(|()| file.rewind())?;
    Ok(file)
}

//! `cxxray dump`: saves a whole project, or any inputs, as one `.cxxray` file.

mod database;
mod portable;

use std::collections::BTreeMap;
use std::io::{IsTerminal, stderr};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use anyhow::{Result, ensure};
use clap::Args;
use cxxray_import::Archive;
use indicatif::{ProgressBar, ProgressStyle};

use crate::clang::{Clang, Job};
use crate::input::{Copies, InputFlags};
use crate::output;

#[derive(Args)]
pub(crate) struct Arguments {
    /// Dumps, headers, or .cxxray parts to merge.
    #[arg(value_name = "INPUT", required_unless_present = "project", conflicts_with = "project")]
    inputs: Vec<PathBuf>,
    /// Dump every file of this compile_commands.json, or of the one in this folder.
    #[arg(short, long, value_name = "PATH")]
    project: Option<PathBuf>,
    /// The file to write.
    #[arg(short, long, value_name = "FILE", default_value = "project.cxxray")]
    output: PathBuf,
    /// How many files to dump at once [default: one for each core].
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Dump only the project's files whose path contains this.
    #[arg(long, value_name = "TEXT", requires = "project")]
    only: Vec<String>,
    /// Dump only the Ith of N equal shares of the project, to spread it over machines.
    #[arg(long, value_name = "I/N", requires = "project", value_parser = part)]
    part: Option<(usize, usize)>,
    /// Write what did compile when some files do not. The exit status is still 1.
    #[arg(long, requires = "project")]
    keep_going: bool,
    #[command(flatten)]
    flags: InputFlags,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let (archive, failures) = match &arguments.project {
        Some(project) => dump_project(project, arguments)?,
        None => (arguments.flags.load(&arguments.inputs, &mut Vec::new())?, 0),
    };
    let Archive { model, settings, sections, .. } = &archive;
    output::replace_file(&arguments.output, &Archive::write(model, settings, sections))?;
    let name = arguments.output.display();
    let mine = model.decls().filter(|&decl| model.is_mine(decl)).count();
    let units = model.origin().units;
    eprintln!(
        "{name}: {mine} types of yours, from {units} translation unit{}",
        if units == 1 { "" } else { "s" }
    );
    ensure!(failures == 0, "{name} lacks {failures} of the project's files, which did not compile.");
    Ok(())
}

/// The merged project, and how many of its files failed.
fn dump_project(project: &Path, arguments: &Arguments) -> Result<(Archive, usize)> {
    let clang = arguments.flags.clang()?;
    let (part, parts) = arguments.part.unwrap_or((1, 1));
    let mut entries = database::read(project)?;
    entries.retain(|entry| {
        arguments.only.is_empty()
            || arguments.only.iter().any(|text| entry.file.to_string_lossy().contains(text))
    });
    let entries: Vec<_> = entries.into_iter().skip(part - 1).step_by(parts).collect();
    ensure!(
        !entries.is_empty(),
        "{} has no C or C++ file to dump. Check --only and --part.",
        project.display()
    );
    let jobs = portable::jobs(&clang, &entries, &arguments.flags.compiler_flags);

    let progress = ProgressBar::new(jobs.len() as u64);
    progress.set_style(ProgressStyle::with_template("{bar:30} {pos}/{len}, {eta} left  {wide_msg}")?);
    let (mut merger, mut failures) = (arguments.flags.merger()?, 0);
    let threads = arguments.jobs.map_or_else(thread::available_parallelism, Ok)?;
    dump_in_order(&clang, &jobs, threads.get(), |job, result| {
        progress.inc(1);
        progress.set_message(job.name.clone());
        if !stderr().is_terminal() {
            eprintln!("[{}/{}] {}", progress.position(), jobs.len(), job.name);
        }
        progress.suspend(|| match result.and_then(|unit| merger.add(Path::new(&job.name), unit)) {
            Err(error) if arguments.keep_going => {
                failures += 1;
                eprintln!("cxxray: {error:#}");
                Ok(())
            }
            result => result,
        })
    })
    .inspect_err(|_| progress.abandon())?;
    progress.finish_and_clear();
    ensure!(failures < jobs.len(), "None of the project's files compiled, so nothing was written.");
    Ok((merger.finish()?, failures))
}

/// Runs the jobs in parallel and hands their results over in order, so that the output does not depend on timing.
fn dump_in_order(
    clang: &Clang,
    jobs: &[Job],
    threads: usize,
    mut take: impl FnMut(&Job, Result<Archive>) -> Result<()>,
) -> Result<()> {
    let next = AtomicUsize::new(0);
    thread::scope(|scope| {
        let (send, results) = mpsc::sync_channel(0);
        for send in vec![send; threads.min(jobs.len())] {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            let mut mine = indices.take_while(|&index| index < jobs.len());
            scope.spawn(move || {
                mine.all(|index| {
                    send.send((index, clang.dump(&jobs[index], "", &mut Vec::new(), &mut Copies::default())))
                        .is_ok()
                })
            });
        }
        let (mut early, mut wanted) = (BTreeMap::new(), 0);
        for (index, result) in results {
            early.insert(index, result);
            while let Some(result) = early.remove(&wanted) {
                take(&jobs[wanted], result)?;
                wanted += 1;
            }
        }
        Ok(())
    })
}

fn part(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(part, parts)| part.parse().ok().zip(parts.parse().ok()));
    numbers.filter(|&(part, parts)| (1..=parts).contains(&part)).ok_or("write it as I/N, with I from 1 to N")
}

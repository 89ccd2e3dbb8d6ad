//! `cxxray dump`: saves a whole project, or any inputs, as one `.cxxray` file.

use std::collections::{BTreeMap, HashSet};
use std::io::{IsTerminal, stderr};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use anyhow::{Result, ensure};
use clap::Args;
use cxxray_import::Archive;
use cxxray_layout::{Inference, Target};
use cxxray_model::{Model, Warning};
use indicatif::{ProgressBar, ProgressStyle};

use crate::clang::{Clang, Job};
use crate::input::{Copies, InputFlags, Merger};
use crate::output;
use crate::project::{Database, Entry};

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
    let Some(project) = &arguments.project else {
        return save(&arguments.flags.load(&arguments.inputs, &mut Vec::new())?, &arguments.output);
    };
    let (mut parts, failures) = dump_project(project, arguments)?;
    parts.sort_by_key(|part| std::cmp::Reverse(part.units));
    if parts.len() > 1 {
        eprintln!(
            "cxxray: note: the project is built for {} targets or sets of layout flags, and each gets a file.",
            parts.len()
        );
    }
    let (has_several, mut taken) = (parts.len() > 1, HashSet::new());
    for (index, part) in parts.into_iter().enumerate() {
        let target = part.kind.target.name;
        let numbered =
            |number: usize| if number == 1 { target.to_owned() } else { format!("{target}-{number}") };
        let label = (1..).map(numbered).find(|label| taken.insert(label.clone())).unwrap_or_default();
        let path = if index == 0 {
            arguments.output.clone()
        } else {
            arguments.output.with_extension(format!("{label}.cxxray"))
        };
        save(&part.merger.finish()?, &path)?;
        if has_several {
            eprintln!("  for {}", [vec![target.to_owned()], part.kind.flags].concat().join(" "));
        }
    }
    ensure!(
        failures == 0,
        "{} lacks {failures} of the project's files, which did not compile.",
        arguments.output.display()
    );
    Ok(())
}

fn save(archive: &Archive, path: &Path) -> Result<()> {
    let Archive { model, settings, sections, .. } = archive;
    output::replace_file(path, &Archive::write(model, settings, sections))?;
    let mine = model.decls().filter(|&decl| model.is_mine(decl) && model.is_listed(decl)).count();
    let counted = |count: usize, what: &str| format!("{count} {what}{}", if count == 1 { "" } else { "s" });
    let units = counted(model.origin().units as usize, "translation unit");
    eprintln!("{}: {} of yours, from {units}", path.display(), counted(mine, "type"));
    Ok(())
}

/// The units that one model can hold.
struct Part {
    kind: Kind,
    merger: Merger,
    units: usize,
}

/// All that the layouts of a unit depend on, apart from its types.
struct Kind {
    target: Target,
    flags: Vec<String>,
    /// Its doubt would spread to the other units of a model.
    is_guess: bool,
}

impl Kind {
    fn of(unit: &Archive) -> Self {
        let model: &Model = &unit.model;
        Self {
            target: Inference::of(model).closest.as_stated(model.origin()),
            flags: unit.settings.compiler_flags(),
            is_guess: model.origin().warnings.iter().any(|it| matches!(it, Warning::UnaskedCompiler(_))),
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        (self.target.family, &self.flags, self.is_guess)
            == (other.target.family, &other.flags, other.is_guess)
            && self.target.has_rules_of(&other.target)
    }
}

/// The project's units, merged as far as they can be, and how many of its files failed.
fn dump_project(project: &Path, arguments: &Arguments) -> Result<(Vec<Part>, usize)> {
    let clang = arguments.flags.clang()?;
    let jobs = jobs(project, &clang, arguments)?;
    let progress = ProgressBar::new(jobs.len() as u64);
    progress.set_style(ProgressStyle::with_template("{bar:30} {pos}/{len}, {eta} left  {wide_msg}")?);
    let (mut parts, mut failures) = (Vec::<Part>::new(), 0);
    let mut add = |job: &Job, unit: Archive| {
        let kind = Kind::of(&unit);
        let index = parts.iter().position(|part| part.kind.is_like(&kind)).unwrap_or(parts.len());
        if index == parts.len() {
            parts.push(Part { kind, merger: arguments.flags.merger()?, units: 0 });
        }
        parts[index].units += 1;
        parts[index].merger.add(Path::new(&job.name), unit)
    };
    let threads = arguments.jobs.map_or_else(thread::available_parallelism, Ok)?;
    dump_in_order(&clang, &jobs, threads.get(), |job, result| {
        progress.inc(1);
        progress.set_message(job.name.clone());
        if !stderr().is_terminal() {
            eprintln!("[{}/{}] {}", progress.position(), jobs.len(), job.name);
        }
        progress.suspend(|| match result.and_then(|unit| add(job, unit)) {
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
    Ok((parts, failures))
}

/// A job for each entry that was asked for. The entries that cannot have one are named.
fn jobs(project: &Path, clang: &Clang, arguments: &Arguments) -> Result<Vec<Job>> {
    let database = Database::read(project)?;
    let is_wanted = |file: &Path| {
        arguments.only.is_empty() || arguments.only.iter().any(|text| file.to_string_lossy().contains(text))
    };
    for (reason, files) in &database.skipped {
        let names: Vec<_> =
            files.iter().filter(|file| is_wanted(file)).map(|file| file.to_string_lossy()).collect();
        if !names.is_empty() {
            eprintln!("cxxray: note: skipped these entries, since {reason}:\n  {}", names.join("\n  "));
        }
    }
    let (part, parts) = arguments.part.unwrap_or((1, 1));
    let entries =
        database.entries.iter().filter(|entry| is_wanted(&entry.file)).skip(part - 1).step_by(parts);
    let translator = arguments.flags.translator(clang, &arguments.flags.merger()?.given);
    let job = |entry: &Entry| {
        let mut job = translator.job(entry, &database);
        job.flags.extend(job.language_flags());
        Job { file: Some(entry.file.clone()), ..job }
    };
    let jobs: Vec<Job> = entries.map(job).collect();
    translator.report();
    ensure!(!jobs.is_empty(), "{} has no C or C++ file to dump. Check --only and --part.", project.display());
    Ok(jobs)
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

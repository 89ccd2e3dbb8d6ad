//! From a `compile_commands.json` to jobs for clang that see what the project's own compilers see.
//!
//! `database` reads the entries, `command` finds the compiler in each, and `flags` sorts its flags. `compiler` asks
//! that compiler about itself, and `translator` makes a job of it all.

mod command;
mod compiler;
mod database;
mod flags;
mod translator;
mod words;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use cxxray_model::Warning;
pub(crate) use database::{Database, Entry};
pub(crate) use translator::Translator;

use crate::clang::Job;

/// A job with the flags of the first entry whose file or command has every one of `texts`, and no file yet.
pub(crate) fn job_like(
    path: &Path,
    texts: &[String],
    translator: &Translator,
    read: &mut Vec<PathBuf>,
) -> Result<Job> {
    let database = Database::read(path)?;
    read.push(database.path.clone());
    let entry = database.entries.iter().find(|entry| texts.iter().all(|text| entry.mentions(text)));
    let entry = entry.with_context(|| {
        format!(
            "{} has no C or C++ file whose entry has {texts:?}. Check --flags-of.",
            database.path.display()
        )
    })?;
    let mut job = translator.job(entry, &database);
    translator.report();
    if let Some(warning) = job.stated.warnings.iter().find(|it| matches!(it, Warning::UnaskedCompiler(_))) {
        bail!("{warning}");
    }
    job.stated.is_project = false;
    Ok(job)
}

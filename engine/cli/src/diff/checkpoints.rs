//! `cxxray diff` of two checkpoints: the values that differ.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::Args;
use cxxray_reflect::formats::compare::{Checkpoint, Difference, Tolerance};

use super::{Arguments, Format};
use crate::input::Kind;
use crate::output;

const EXTENSIONS: [&str; 3] = ["chkpnt", "ckpt", "checkpoint"];
const SAMPLE_BYTES: u64 = 4096;

#[derive(Args)]
pub(super) struct ToleranceFlags {
    /// In checkpoints, floating-point numbers this close count as equal.
    #[arg(long, value_name = "NUMBER", value_parser = parse_tolerance)]
    tolerance: Option<f64>,
    /// The same, as a fraction of the larger number.
    #[arg(long, value_name = "FRACTION", value_parser = parse_tolerance)]
    relative_tolerance: Option<f64>,
}

impl ToleranceFlags {
    pub(super) fn is_given(&self) -> bool {
        self.tolerance.or(self.relative_tolerance).is_some()
    }
}

fn parse_tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|it: &f64| *it >= 0.0).ok_or("give a number that is not negative, such as 1e-9")
}

/// A pipe is left alone, since it can be read only once.
pub(super) fn is_checkpoint(path: &Path) -> bool {
    let mut start = Vec::new();
    let file = path.is_file().then(|| File::open(path).ok()).flatten();
    path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|it| extension == *it))
        || ((path.extension().is_none() || Kind::of(path) == Kind::Dump)
            && file.is_some_and(|it| it.take(SAMPLE_BYTES).read_to_end(&mut start).is_ok())
            && Checkpoint::is_start(&start))
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    ensure!(
        matches!(arguments.format(), Format::Text | Format::Json) && arguments.accept.is_none(),
        "Checkpoints are compared as text or JSON, with no file of accepted changes. Leave out --format and --accept."
    );
    let read = |path: &Path| -> Result<Checkpoint> {
        let context = || path.display().to_string();
        Checkpoint::read(&fs::read(path).with_context(context)?).with_context(context)
    };
    let flags = &arguments.tolerance;
    let tolerance = Tolerance {
        absolute: flags.tolerance.unwrap_or(0.0),
        relative: flags.relative_tolerance.unwrap_or(0.0),
    };
    let differences = read(&arguments.old)?.differences(&read(&arguments.new)?, tolerance);
    let printed = if arguments.format() == Format::Json {
        output::print_json(&serde_json::json!({ "differences": differences }))
    } else {
        output::print(|out| differences.iter().try_for_each(|it| writeln!(out, "{}", line(it))))
    };
    // The verdict stands even if nobody reads the report to its end.
    ensure!(
        differences.is_empty(),
        "The checkpoints have {} difference{}.",
        differences.len(),
        if differences.len() == 1 { "" } else { "s" }
    );
    printed
}

fn line(Difference { path, old, new }: &Difference) -> String {
    match (old, new) {
        (Some(old), Some(new)) => format!("{path}: {old} -> {new}"),
        (Some(old), None) => format!("{path}: removed, {old}"),
        (None, new) => format!("{path}: added, {}", new.as_deref().unwrap_or_default()),
    }
}

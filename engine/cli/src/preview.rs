//! `cxxray preview`: restores a file in the engine and writes it in any format.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use cxxray_reflect::formats;
use cxxray_reflect::objects::{Command, Dictionary, Objects};

use crate::annotations::AnnotationFlag;
use crate::input::Inputs;
use crate::{lookup, output};

#[derive(Args)]
pub(crate) struct Arguments {
    /// The file to restore, in any of the formats or from ICG2 or Trick. `-` is standard input.
    #[arg(long, value_name = "FILE")]
    restore: PathBuf,
    /// What to write to standard output.
    #[arg(long, value_enum, default_value = "checkpoint")]
    format: Format,
    /// An object that the file uses but does not declare, such as "sim::Rover scout".
    #[arg(long = "extern", value_name = "DECLARATION")]
    externs: Vec<String>,
    /// Skip and list the values and objects that the types have no place for.
    #[arg(long)]
    lenient: bool,
    #[command(flatten)]
    annotations: AnnotationFlag,
    #[command(flatten)]
    inputs: Inputs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Checkpoint,
    Graph,
    Json,
    Image,
    Binary,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let name = arguments.restore.display();
    let file = read(&arguments.restore).with_context(|| name.to_string())?;
    let input = arguments.inputs.load()?;
    let (side_file, layouts) = (arguments.annotations.side_file(&input)?, lookup::lay_out(&input));
    let mut objects = Objects::new(Dictionary::new(Arc::new(input.model), Arc::new(layouts), &side_file));
    for declaration in &arguments.externs {
        let create = Command::Create { declaration: declaration.clone() };
        objects.apply(&create).with_context(|| format!("--extern {declaration:?}"))?;
    }
    let restore = if arguments.lenient { formats::read_leniently } else { formats::read };
    for warning in restore(&mut objects, &file).with_context(|| name.to_string())? {
        eprintln!("cxxray: warning: {name}: {warning}");
    }
    let format = match arguments.format {
        Format::Checkpoint => formats::Format::Checkpoint,
        Format::Graph => formats::Format::Graph,
        Format::Json => formats::Format::Json,
        Format::Image => formats::Format::Image,
        Format::Binary => formats::Format::Binary,
    };
    let written = formats::write(&objects, format)?;
    output::print(|out| out.write_all(&written))
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    if path != "-" {
        return std::fs::read(path);
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map(|_| bytes)
}

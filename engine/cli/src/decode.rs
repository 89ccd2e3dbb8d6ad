//! `cxxray decode`: reads the bytes of a file as the values of a type.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;
use cxxray_reflect::raw::{Pattern, first_digits, parse_count, parse_hex};

use crate::input::Inputs;
use crate::lookup;
use crate::output::{self, Out};

/// The columns are aligned within so many rows at a time, so that a long array needs no more memory.
const ROWS_AT_A_TIME: usize = 10_000;

#[derive(Args)]
pub(crate) struct Arguments {
    /// The type to read the bytes as.
    #[arg(long = "type", value_name = "NAME")]
    type_name: String,
    /// The file to read. `-` is standard input.
    #[arg(long, value_name = "FILE", required_unless_present = "hex", conflicts_with = "hex")]
    bytes: Option<PathBuf>,
    /// The bytes themselves, in hexadecimal.
    #[arg(long, value_name = "DIGITS")]
    hex: Option<String>,
    /// Where the first record starts, in decimal or after 0x.
    #[arg(long, value_name = "N", default_value = "0", value_parser = parse_count)]
    offset: u64,
    /// How many records follow one another.
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_count)]
    count: u64,
    /// Print an array with one JSON value for each record.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    inputs: Inputs,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { type_name, offset, count, json, .. } = arguments;
    let input = arguments.inputs.load()?;
    let (model, layouts) = (&input.model, lookup::lay_out(&input));
    let mut types: Vec<_> =
        lookup::find(model, type_name)?.iter().map(|&it| model.canonical(model.header(it).ty)).collect();
    types.dedup();
    ensure!(
        types.len() == 1,
        "The inputs have several types named {type_name}. Give only the one that defines yours."
    );
    for doubt in layouts.doubts_about(model, types[0]) {
        eprintln!("cxxray: warning: {}", doubt.describe(model));
    }
    if let Some(rival) = layouts.rival_byte_order() {
        let (used, rival) = (layouts.target().name, rival.name);
        eprintln!(
            "cxxray: warning: The dump fits {rival} too, whose byte order is not that of {used}. Give --target."
        );
    }
    let pattern = Pattern::of(model, &layouts, types[0])?;
    let size = pattern.size();
    let too_few = |left: u64| {
        format!(
            "{count} of {type_name} take {} bytes, and only {left} follow offset {offset}.",
            u128::from(size) * u128::from(*count)
        )
    };
    let (mut source, left) = arguments.open()?;
    ensure!(left.is_none_or(|left| left / size >= *count), too_few(left.unwrap_or(0)));

    let (mut out, mut rows, mut bytes) = (output::stdout(), Vec::new(), Vec::new());
    if *json {
        write!(out, "[")?;
    } else {
        rows.push(["Offset", "Member", "Bytes", "Value"].map(str::to_owned).to_vec());
    }
    for index in 0..*count {
        bytes.clear();
        let read = source.by_ref().take(size).read_to_end(&mut bytes)? as u64;
        ensure!(read == size, too_few(index * size + read));
        if *json {
            write!(out, "{}", if index == 0 { "" } else { ",\n" })?;
            pattern.write_json(&bytes, &mut out)?;
        } else {
            let name = if *count == 1 { String::new() } else { format!("[{index}]") };
            add_rows(&pattern, &bytes, (&name, offset.saturating_add(index * size)), &mut rows, &mut out)?;
        }
    }
    if *json { writeln!(out, "]") } else { output::columns(&mut out, &rows, 1) }?;
    Ok(out.flush()?)
}

impl Arguments {
    /// The bytes from the offset on, and how many there are if that is known.
    fn open(&self) -> Result<(Box<dyn Read>, Option<u64>)> {
        let mut stream: Box<dyn Read> = match (&self.bytes, &self.hex) {
            (Some(path), _) if path == "-" => {
                ensure!(
                    !self.inputs.paths.contains(path),
                    "Standard input cannot hold both the types and the bytes."
                );
                Box::new(io::stdin().lock())
            }
            (Some(path), _) => {
                let mut file = File::open(path).with_context(|| path.display().to_string())?;
                ensure!(!path.is_dir(), "{} is a folder. Name a file.", path.display());
                let size = file.metadata()?.len();
                if size > 0 {
                    file.seek(SeekFrom::Start(self.offset.min(size)))?;
                    return Ok((Box::new(BufReader::new(file)), Some(size.saturating_sub(self.offset))));
                }
                Box::new(BufReader::new(file))
            }
            (None, hex) => {
                let mut bytes = parse_hex(hex.as_deref().unwrap_or_default())?;
                bytes.drain(..self.offset.min(bytes.len() as u64) as usize);
                let left = bytes.len() as u64;
                return Ok((Box::new(io::Cursor::new(bytes)), Some(left)));
            }
        };
        io::copy(&mut stream.by_ref().take(self.offset), &mut io::sink())?;
        Ok((stream, None))
    }
}

/// Adds a row for each value of the record that has this name and starts at this offset.
fn add_rows(
    pattern: &Pattern,
    bytes: &[u8],
    (name, start): (&str, u64),
    rows: &mut Vec<Vec<String>>,
    out: &mut Out,
) -> io::Result<()> {
    for leaf in (0..).map_while(|index| pattern.leaf(index)) {
        let own = &bytes[leaf.bytes().start as usize..leaf.bytes().end as usize];
        let dot =
            if name.is_empty() || leaf.path.is_empty() || leaf.path.starts_with('[') { "" } else { "." };
        rows.push(vec![
            leaf.offset_text(start),
            format!("{name}{dot}{}", leaf.path),
            first_digits(own),
            leaf.text(own),
        ]);
        if rows.len() == ROWS_AT_A_TIME {
            output::columns(out, &std::mem::take(rows), 1)?;
        }
    }
    Ok(())
}

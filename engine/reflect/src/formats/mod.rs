//! Objects as files, byte for byte as the C++ runtime writes them.
//!
//! Each reader of text turns its syntax into the same few statements, which one restorer applies.

mod binary;
mod catalog;
mod checkpoint;
pub mod compare;
mod evolve;
mod graph;
pub mod image;
mod json;
mod nested;
mod output;
mod restore;
mod scanner;
mod statement;
pub mod values;

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use output::Output;
use statement::{Document, Fault};

use crate::facts::GRAPH_MAGIC;
use crate::facts::binary::MAGIC as BINARY_MAGIC;
use crate::facts::image::MAGIC as IMAGE_MAGIC;
use crate::objects::{Objects, Place, Problem};

/// No file holds more values than this.
const MAX_VALUES: u64 = 20_000_000;

/// A way to write objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One statement a line.
    Checkpoint,
    /// One numbered object a line.
    Graph,
    /// JSON.
    Json,
    /// The bytes that the objects have in a program's memory.
    Image,
    /// Compact bytes that any target can read.
    Binary,
}

impl Format {
    /// The format of a file, by how it starts.
    pub fn of(bytes: &[u8]) -> Self {
        match scanner::Scanner::new(bytes).ahead() {
            [b'{', ..] => Self::Json,
            text if text.starts_with(GRAPH_MAGIC.as_bytes()) => Self::Graph,
            _ if bytes.starts_with(IMAGE_MAGIC) => Self::Image,
            _ if bytes.starts_with(BINARY_MAGIC) => Self::Binary,
            _ => Self::Checkpoint,
        }
    }
}

/// How much of the objects to write.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Extent<'a> {
    /// All of them.
    Whole,
    /// For people only: of each long list just the start, and the elements near this place.
    Abridged(Option<&'a Place>),
    /// As abridged, and with no object but the one at this place.
    Near(&'a Place),
}

/// Why objects cannot be written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WriteError {
    /// There are too many values.
    #[error("the objects hold more than {MAX_VALUES} values; make their arrays shorter")]
    TooLarge,
    /// The value at this path cannot be written.
    #[error("{0}: {1}")]
    Value(String, Problem),
}

/// Why a file was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ReadError {
    /// The line, from 1. An image or a binary file has none, and gives 0.
    pub line: usize,
    /// The column in bytes, from 1, or the offset in a file with no lines.
    pub column: usize,
    /// The value that the statement is about, if it got that far.
    pub path: Option<String>,
    /// What is wrong.
    pub problem: Problem,
    /// The line, or the part of it near the column.
    pub excerpt: String,
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => write!(f, "byte {}: ", self.column)?,
            line => write!(f, "line {line}, column {}: ", self.column)?,
        }
        self.path.iter().try_for_each(|path| write!(f, "{path}: "))?;
        self.problem.fmt(f)
    }
}

/// The objects as a file.
pub fn write(objects: &Objects, format: Format) -> Result<Vec<u8>, WriteError> {
    write_with_spans(objects, format, Extent::Whole, &mut |_, _| {})
}

/// Like [`write`], and reports the bytes of each value to `spans`, each after those of its parts.
pub fn write_with_spans(
    objects: &Objects,
    format: Format,
    extent: Extent,
    spans: &mut dyn FnMut(Range<usize>, &Place),
) -> Result<Vec<u8>, WriteError> {
    if matches!(extent, Extent::Whole) && objects.count(MAX_VALUES) > MAX_VALUES {
        return Err(WriteError::TooLarge);
    }
    let write_text = match format {
        Format::Checkpoint => checkpoint::write,
        Format::Graph => graph::write,
        Format::Json => json::write,
        Format::Binary => {
            let mut output = Output::new(objects, extent, spans);
            return binary::write(&mut output).map(|()| output.text);
        }
        Format::Image => {
            return image::write(objects, &mut |span| {
                span.place.into_iter().for_each(|place| spans(span.range.clone(), place));
            });
        }
    };
    let mut output = Output::new(objects, extent, spans);
    write_text(&mut output).map(|()| output.text.into_bytes())
}

/// Replaces the objects with those of a file in any format, or refuses it and changes nothing.
///
/// A name that the file uses but does not declare is an extern. It is the object that already has
/// that name, or else gets the type that fits it best. Each such guess comes back as a warning.
pub fn read(objects: &mut Objects, bytes: &[u8]) -> Result<Vec<String>, Box<ReadError>> {
    read_from(objects, bytes, Source::File)
}

/// Where some bytes come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// A file, which may have been cut short.
    File,
    /// The user's stored work, which holds them as they were once accepted.
    Stored,
}

/// Like [`read`], for bytes from either source.
pub fn read_from(objects: &mut Objects, bytes: &[u8], source: Source) -> Result<Vec<String>, Box<ReadError>> {
    restore(objects, bytes, source, false)
}

/// Like [`read`], but it skips each value that the types have no place for, with a warning.
pub fn read_leniently(objects: &mut Objects, bytes: &[u8]) -> Result<Vec<String>, Box<ReadError>> {
    restore(objects, bytes, Source::File, true)
}

fn restore(
    objects: &mut Objects,
    bytes: &[u8],
    source: Source,
    is_lenient: bool,
) -> Result<Vec<String>, Box<ReadError>> {
    let text = &*decode(bytes);
    if Format::of(text) == Format::Image {
        return image::read(objects, text).map(|()| Vec::new());
    }
    let outcome = parse(text, source).and_then(|document| restore::restore(objects, &document, is_lenient));
    let (mut warnings, skipped) = outcome.map_err(|fault| fault.locate(text))?;
    warnings.extend(Fault::locate_all(skipped, text).map(|error| format!("{error}; skipped")));
    Ok(warnings)
}

fn decode(bytes: &[u8]) -> Cow<'_, [u8]> {
    if bytes.starts_with(IMAGE_MAGIC) || bytes.starts_with(BINARY_MAGIC) {
        bytes.into()
    } else {
        scanner::decode(bytes).into()
    }
}

fn parse(text: &[u8], source: Source) -> Result<Document<'_>, Fault> {
    match Format::of(text) {
        Format::Checkpoint => checkpoint::parse(text, source),
        Format::Graph => graph::parse(text),
        Format::Json => json::parse(text),
        Format::Binary => binary::parse(text, Source::File),
        Format::Image => {
            Err(Fault::new(0, Problem::Expected("a checkpoint, which `cxxray preview` makes of an image")))
        }
    }
}

//! Writing results: tables for people, JSON for programs, and files.

use std::fs;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::iter::successors;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cxxray_layout::document::{Block, Document};
use cxxray_layout::{Layouts, Part, offsets};
use serde::Serialize;

pub(crate) type Out = BufWriter<StdoutLock<'static>>;

pub(crate) fn stdout() -> Out {
    BufWriter::with_capacity(1 << 16, io::stdout().lock())
}

/// Runs `write` on standard output.
pub(crate) fn print(write: impl FnOnce(&mut Out) -> io::Result<()>) -> Result<()> {
    let mut out = stdout();
    write(&mut out)?;
    Ok(out.flush()?)
}

pub(crate) fn print_json(value: &impl Serialize) -> Result<()> {
    print(|out| serde_json::to_writer(&mut *out, value).map_err(io::Error::from).and_then(|()| writeln!(out)))
}

/// Writes a file whole or not at all, so that a failure does not cost the one that was there. Its mode, and a link to
/// it, stay.
pub(crate) fn replace_file(path: &Path, contents: &[u8]) -> Result<()> {
    const MOST_LINKS: usize = 40;
    let behind_link = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let replace = || {
        let old = fs::metadata(path).ok();
        // A device or a pipe cannot be replaced.
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return fs::write(path, contents);
        }
        let target =
            successors(Some(path.to_owned()), behind_link).take(MOST_LINKS).last().unwrap_or_default();
        let create = |draft: &Path| fs::File::create_new(draft);
        let mut draft =
            tempfile::Builder::new().suffix(".partial").make_in(target.with_file_name(""), create)?;
        old.map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
        draft.write_all(contents)?;
        draft.as_file().sync_all()?;
        draft.persist(target).map(drop).map_err(|failure| failure.error)
    };
    replace().with_context(|| format!("cannot write {}", path.display()))
}

/// Writes rows in columns. The first `numbers` columns are aligned to the right.
pub(crate) fn columns(out: &mut Out, rows: &[Vec<String>], numbers: usize) -> io::Result<()> {
    /// One long name should not push every row off the screen.
    const WIDEST: usize = 48;
    let width = |column: usize| {
        let widths = rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count());
        widths.filter(|&width| width <= WIDEST).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    for row in rows {
        let cell = |(column, (cell, &width)): (usize, (&String, &usize))| {
            if column < numbers { format!("  {cell:>width$}") } else { format!("  {cell:width$}") }
        };
        writeln!(out, "{}", row.iter().zip(&widths).enumerate().map(cell).collect::<String>().trim_end())?;
    }
    Ok(())
}

/// Writes a document as plain text, without its title.
pub(crate) fn document(out: &mut Out, document: &Document) -> io::Result<()> {
    let plain = |text: &String| text.replace('`', "");
    let mut indent = "";
    for block in &document.blocks {
        match block {
            Block::Verdict(word, text) => writeln!(out, "Verdict: {word}. {}", plain(text))?,
            Block::Heading(word, text) => {
                indent = "  ";
                writeln!(out, "\n{word}{}{}", if word.is_empty() { "" } else { ": " }, plain(text))?;
            }
            Block::Paragraph(text) => writeln!(out, "{indent}{}", plain(text))?,
            Block::List(items) => items.iter().try_for_each(|item| writeln!(out, "  - {}", plain(item)))?,
            Block::Table(rows) => {
                writeln!(out)?;
                columns(out, &rows.iter().map(|row| row.iter().map(plain).collect()).collect::<Vec<_>>(), 0)?;
                writeln!(out)?;
            }
        }
    }
    Ok(())
}

pub(crate) fn target(layouts: &Layouts) -> String {
    format!("{}{}", layouts.target().name, if layouts.is_what_if() { " (what-if)" } else { "" })
}

/// `49`, or `49:3` for bit 3 of byte 49.
pub(crate) fn offset(part: &Part, is_hex: bool) -> String {
    let (byte, bit) = (offsets::written(part.bit_offset / 8, is_hex), part.bit_offset % 8);
    if bit == 0 && part.bit_size.is_multiple_of(8) { byte } else { format!("{byte}:{bit}") }
}

/// Bits as bytes, with any that are left over.
pub(crate) fn amount(bits: u64) -> String {
    match (bits / 8, bits % 8) {
        (bytes, 0) => bytes.to_string(),
        (0, bits) => format!("{bits} b"),
        (bytes, bits) => format!("{bytes} + {bits} b"),
    }
}

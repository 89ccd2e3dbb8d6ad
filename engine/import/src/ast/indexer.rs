//! Reads a dump into an outline, a step at a time.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, SeekFrom};
use std::rc::Rc;

use cxxray_model::{DumpSpan, Model, paths};
use flate2::read::MultiGzDecoder;

use super::outline::{Kinds, Outline};
use super::text::{BLOCK_BYTES, Store, Text, fill, pack};
use super::{Ast, Error, Source};
use crate::dump::raw::{Head, Scanner, Visitor};
use crate::text::{mark_of, utf8};
use crate::{LoadError, archive};

/// A browser reads a file much faster in large slices.
const STEP_BYTES: usize = 64 * BLOCK_BYTES;
const SIGNATURE_BYTES: usize = 16;

/// How many nodes of each kind a dump has. It is read once, and nothing of it is kept.
pub fn census(stream: impl Read + 'static) -> Result<BTreeMap<String, u64>, Error> {
    let (mut text, mut scanner, mut tally) =
        (Decoded::new(Box::new(stream))?, Scanner::default(), Tally::default());
    let mut buffer = vec![0; BLOCK_BYTES];
    while let bytes @ [_, ..] = text.fill(&mut buffer)? {
        scanner.push(bytes, &mut tally)?;
    }
    scanner.finish(&mut tally)?;
    Ok(tally.kinds.census(&tally.counts))
}

#[derive(Default)]
struct Tally {
    kinds: Kinds,
    counts: Vec<u64>,
}

impl Visitor for Tally {
    fn open(&mut self, head: &Head) -> Result<(), &'static str> {
        let kind = usize::from(self.kinds.number(head.kind())?);
        self.counts.resize(self.kinds.names.len(), 0);
        self.counts[kind] += 1;
        Ok(())
    }

    fn close(&mut self) {}
}

/// How a dump was saved.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// UTF-8, after a byte order mark of so many bytes.
    Plain(u64),
    Utf16,
    Gzip,
}

impl Form {
    /// Tells it from the first bytes, which it gives back.
    fn read(input: &mut dyn Read) -> Result<(Self, Vec<u8>), Error> {
        let start = fill(input, &mut [0; SIGNATURE_BYTES])?.to_vec();
        let form = match (&start[..], mark_of(&start)) {
            _ if start.starts_with(archive::MAGIC) => return Err(Error::Archive),
            ([0x1f, 0x8b, ..], _) => Self::Gzip,
            (_, (_, Some(_))) => Self::Utf16,
            (_, (length, None)) => Self::Plain(length as u64),
        };
        Ok((form, start))
    }

    fn blame(self, error: io::Error) -> Error {
        match error.kind() {
            io::ErrorKind::InvalidInput | io::ErrorKind::UnexpectedEof if self == Self::Gzip => {
                LoadError::Gzip(error.to_string()).into()
            }
            _ => error.into(),
        }
    }
}

/// The text of a dump in any form, from its start.
struct Decoded {
    text: Box<dyn Read>,
    form: Form,
}

impl Decoded {
    fn new(mut stream: Box<dyn Read>) -> Result<Self, Error> {
        let (form, start) = Form::read(&mut stream)?;
        stream = Box::new(Cursor::new(start).chain(stream));
        if form == Form::Gzip {
            stream = Box::new(MultiGzDecoder::new(stream));
        }
        Ok(Self { text: utf8(stream).map_err(|error| form.blame(error))?, form })
    }

    fn fill<'a>(&mut self, buffer: &'a mut [u8]) -> Result<&'a [u8], Error> {
        fill(&mut self.text, buffer).map_err(|error| self.form.blame(error))
    }
}

/// Counts the bytes that a decoder takes from a file.
struct Counted(Box<dyn Read>, Rc<Cell<u64>>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| self.1.update(|total| total + count as u64))
    }
}

enum Input {
    /// A file, the length of its byte order mark, and how many more bytes of it to read.
    File(Box<dyn Source>, u64, u64),
    Stream(Decoded, Vec<Vec<u8>>),
}

/// Builds an [`Ast`] in steps, between which a page can answer other questions.
pub struct Indexer {
    input: Input,
    scanner: Scanner,
    outline: Outline,
    buffer: Vec<u8>,
    bytes_read: Rc<Cell<u64>>,
}

impl Indexer {
    /// Starts on a whole dump.
    pub fn new(mut source: Box<dyn Source>) -> Result<Self, Error> {
        let Some(start) = seek_text(&mut source, 0)? else {
            source.rewind()?;
            return Self::packing(Box::new(io::BufReader::with_capacity(STEP_BYTES / 8, source)));
        };
        Ok(Self::start(Input::File(source, start, u64::MAX), Scanner::default(), Rc::default()))
    }

    pub(super) fn packing(stream: Box<dyn Read>) -> Result<Self, Error> {
        let bytes_read = Rc::default();
        let text = Decoded::new(Box::new(Counted(stream, Rc::clone(&bytes_read))))?;
        Ok(Self::start(Input::Stream(text, Vec::new()), Scanner::default(), bytes_read))
    }

    /// An indexer for one node, unless the dump cannot be read from the middle.
    pub(super) fn of_span(
        mut source: Box<dyn Source>,
        model: &Model,
        span: DumpSpan,
    ) -> Result<Option<Self>, Error> {
        let start = seek_text(&mut source, span.start)?.filter(|_| span.end > span.start);
        let scanner = Scanner::at(span.start, span.file.map(|file| model[file].clone()), span.line);
        let input = start.map(|start| Input::File(source, start, span.end - span.start));
        Ok(input.map(|input| Self::start(input, scanner, Rc::default())))
    }

    fn start(input: Input, scanner: Scanner, bytes_read: Rc<Cell<u64>>) -> Self {
        Self { input, scanner, outline: Outline::default(), buffer: vec![0; STEP_BYTES], bytes_read }
    }

    /// How much of the file has been read.
    pub fn bytes_read(&self) -> u64 {
        self.bytes_read.get()
    }

    /// Reads a few megabytes. The result tells whether there may be more.
    pub fn step(&mut self) -> Result<bool, Error> {
        let bytes = match &mut self.input {
            Input::File(source, _, left) => {
                let bytes = fill(&mut source.take(*left), &mut self.buffer)?;
                *left -= bytes.len() as u64;
                self.bytes_read.update(|total| total + bytes.len() as u64);
                bytes
            }
            Input::Stream(text, _) => text.fill(&mut self.buffer)?,
        };
        for block in bytes.chunks(BLOCK_BYTES) {
            self.scanner.push(block, &mut self.outline)?;
            if let Input::Stream(_, blocks) = &mut self.input {
                blocks.push(pack(block)?);
            }
        }
        Ok(!bytes.is_empty())
    }

    /// Takes the remaining steps.
    pub fn finish(mut self) -> Result<Ast, Error> {
        while self.step()? {}
        let Self { input, scanner, mut outline, .. } = self;
        outline.files = scanner.finish(&mut outline)?;
        paths::mark_system_files(&mut outline.files, &[]);
        outline.entries.shrink_to_fit();
        let store = match input {
            Input::File(source, start, _) => Store::File(source, start),
            Input::Stream(_, blocks) => Store::Packed(blocks),
        };
        Ok(Ast { outline, text: Text::new(store).into(), targets: OnceCell::new() })
    }
}

/// Goes to an offset in the text, if the file is plain. The result is then where the text starts in it.
fn seek_text(source: &mut Box<dyn Source>, offset: u64) -> Result<Option<u64>, Error> {
    source.rewind()?;
    let (Form::Plain(start), _) = Form::read(source)? else { return Ok(None) };
    source.seek(SeekFrom::Start(start.saturating_add(offset)))?;
    Ok(Some(start))
}

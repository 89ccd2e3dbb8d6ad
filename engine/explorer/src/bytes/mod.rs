//! The bytes that the user reads as a type, and the changes made to them.

mod view;

use std::cell::RefCell;
use std::io::SeekFrom;
use std::ops::Range;
use std::rc::Rc;

use cxxray_import::ast::Source;
use cxxray_protocol::Error;
use cxxray_protocol::bytes::{ChangeBytes, PatchedFile};
use cxxray_protocol::dump::DumpId;
use cxxray_reflect::raw::{Pattern, parse_hex};
use serde_bytes::ByteBuf;

use crate::stored::{self, Section};
use crate::{Dump, Original, Workspace};

/// A file up to this size is stored with the user's work.
const MAX_STORED_BYTES: u64 = 256 << 10;
/// A file is read in blocks of this size, since each read takes long.
const BLOCK_BYTES: u64 = 64 << 10;
const MAX_UNDOS: usize = 100;
const PASTED_NAME: &str = "pasted.bin";

/// The bytes as they are, and as they were before each change.
#[derive(Default)]
pub(crate) struct Bytes {
    now: Option<Data>,
    earlier: Vec<Data>,
}

#[derive(Clone)]
struct Data {
    stored: stored::Bytes,
    /// A large file, with the number that the page gave it.
    file: Option<(u32, Rc<RefCell<Blocks>>)>,
}

struct Blocks {
    source: Box<dyn Source>,
    /// The offset and bytes of the last read.
    last: (u64, Vec<u8>),
}

impl Bytes {
    pub(crate) fn of(stored: Option<stored::Bytes>) -> Self {
        Self { now: stored.map(|stored| Data { stored, file: None }), earlier: Vec::new() }
    }

    fn replace(&mut self, data: Option<Data>) {
        self.earlier.extend(std::mem::replace(&mut self.now, data));
        self.earlier.drain(..self.earlier.len().saturating_sub(MAX_UNDOS));
    }
}

impl Data {
    fn new(name: String, size: u64, contents: Option<Vec<u8>>) -> Self {
        let contents = contents.map(ByteBuf::from);
        Self {
            stored: stored::Bytes { name, size, contents, changes: [].into(), offset: 0, count: 1 },
            file: None,
        }
    }

    /// Some bytes as the file has them. They must lie within it.
    fn original(&self, range: Range<u64>) -> Result<Vec<u8>, Error> {
        let cut = |bytes: &[u8], start: u64| {
            Some(
                bytes
                    .get(
                        range.start.checked_sub(start)?.try_into().ok()?
                            ..(range.end - start).try_into().ok()?,
                    )?
                    .to_vec(),
            )
        };
        let missing = || Error::NeedsBytes { name: self.stored.name.clone() };
        let Some((_, blocks)) = &self.file else {
            return self.stored.contents.as_ref().and_then(|contents| cut(contents, 0)).ok_or_else(missing);
        };
        let Blocks { source, last } = &mut *blocks.borrow_mut();
        if let Some(bytes) = cut(&last.1, last.0) {
            return Ok(bytes);
        }
        let end = range.end.max(range.start + BLOCK_BYTES).min(self.stored.size);
        let mut block = vec![0; (end - range.start) as usize];
        source
            .seek(SeekFrom::Start(range.start))
            .and_then(|_| source.read_exact(&mut block))
            .map_err(Error::bytes)?;
        *last = (range.start, block);
        cut(&last.1, last.0).ok_or_else(missing)
    }

    /// The same, with the user's changes.
    fn read(&self, range: Range<u64>) -> Result<Vec<u8>, Error> {
        let mut bytes = self.original(range.clone())?;
        self.stored
            .changes
            .range(range.clone())
            .for_each(|(at, byte)| bytes[(at - range.start) as usize] = *byte);
        Ok(bytes)
    }

    /// How many whole records lie between the offset and the end.
    fn fitting(&self, pattern: &Pattern) -> u64 {
        self.stored.size.saturating_sub(self.stored.offset) / pattern.size()
    }

    fn set(&mut self, pattern: &Pattern, record: u64, value: u64, text: &str) -> Result<(), Error> {
        let leaf =
            pattern.leaf(value).filter(|_| record < self.fitting(pattern)).ok_or(Error::NoSuchMember)?;
        let start = self.stored.offset + record * pattern.size();
        let range = start + leaf.bytes().start..start + leaf.bytes().end;
        let mut bytes = self.read(range.clone())?;
        leaf.set(&mut bytes, text).map_err(Error::bytes)?;
        for ((at, byte), original) in range.clone().zip(bytes).zip(self.original(range)?) {
            _ = if byte == original {
                self.stored.changes.remove(&at)
            } else {
                self.stored.changes.insert(at, byte)
            };
        }
        Ok(())
    }
}

impl Workspace {
    /// Gives a dump a file to read as its types. The page knows it by `number`.
    pub fn attach_bytes(&mut self, id: DumpId, number: u32, file: Original) -> Result<(), Error> {
        let dump = self.dumps.get_mut(&id).ok_or(Error::Closed)?;
        if file.bytes == 0 {
            return Err(Error::bytes(format!("{} is empty.", file.name)));
        }
        let mut data = Data::new(file.name, file.bytes, None);
        data.file =
            Some((number, RefCell::new(Blocks { source: file.source, last: (0, Vec::new()) }).into()));
        if file.bytes <= MAX_STORED_BYTES {
            data = Data::new(data.stored.name.clone(), file.bytes, Some(data.original(0..file.bytes)?));
        }
        let is_awaited = |old: &&mut Data| {
            old.stored.contents.is_none()
                && (&old.stored.name, old.stored.size) == (&data.stored.name, file.bytes)
        };
        match dump.bytes.now.as_mut().filter(|old| old.file.is_none()).filter(is_awaited) {
            Some(awaited) => awaited.file = data.file,
            None => dump.bytes.replace(Some(data)),
        }
        dump.keep_bytes();
        Ok(())
    }
}

impl Dump {
    pub(crate) fn change_bytes(&mut self, change: ChangeBytes) -> Result<(), Error> {
        match change {
            ChangeBytes::Paste(text) => {
                let bytes = Some(parse_hex(&text).map_err(Error::bytes)?).filter(|it| !it.is_empty());
                let size = bytes.as_ref().ok_or(Error::NoBytes)?.len() as u64;
                self.bytes.replace(Some(Data::new(PASTED_NAME.to_owned(), size, bytes)));
            }
            ChangeBytes::Offset(text) => {
                self.bytes.now.as_mut().ok_or(Error::NoBytes)?.stored.offset = number(&text)?
            }
            ChangeBytes::Count(text) => {
                self.bytes.now.as_mut().ok_or(Error::NoBytes)?.stored.count = number(&text)?.max(1)
            }
            ChangeBytes::Set { key, record, value, text } => {
                let mut data = self.bytes.now.clone().ok_or(Error::NoBytes)?;
                data.set(&self.pattern(&key)?, record, value, &text)?;
                self.bytes.replace(Some(data));
            }
            ChangeBytes::Undo => self.bytes.now = self.bytes.earlier.pop().or(self.bytes.now.take()),
            ChangeBytes::Close => self.bytes.replace(None),
        }
        self.keep_bytes();
        Ok(())
    }

    pub(crate) fn save_bytes(&self) -> Result<PatchedFile, Error> {
        let data = self.bytes.now.as_ref().ok_or(Error::NoBytes)?;
        let patches = if data.file.is_some() {
            let changes: Vec<(&u64, &u8)> = data.stored.changes.iter().collect();
            let runs = changes.chunk_by(|left, right| left.0 + 1 == *right.0);
            runs.map(|run| (*run[0].0, Vec::from_iter(run.iter().map(|it| *it.1)).into())).collect()
        } else {
            vec![(0, data.read(0..data.stored.size)?.into())]
        };
        Ok(PatchedFile {
            name: data.stored.name.clone(),
            original: data.file.as_ref().map(|it| it.0),
            patches,
        })
    }

    fn pattern(&self, key: &str) -> Result<Pattern, Error> {
        Pattern::of(&self.model, &self.layouts, self.model.header(self.find(key)?).ty).map_err(Error::bytes)
    }

    fn keep_bytes(&mut self) {
        self.bytes.now.as_ref().map(|data| data.stored.clone()).write(&mut self.sections);
    }
}

fn number(text: &str) -> Result<u64, Error> {
    cxxray_reflect::raw::parse_count(text).map_err(Error::bytes)
}

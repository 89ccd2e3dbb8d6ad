//! Keeps the dumps that a model was read from, for a command that serves them again.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use cxxray_model::Model;

/// By default it keeps nothing.
#[derive(Default)]
pub(crate) struct Copies {
    is_on: bool,
    /// The file of the dump that is being read.
    pending: Option<File>,
    /// The name and file of each `DumpSpan::input`, unless only a `.cxxray` file stands for it.
    pub(crate) dumps: Vec<Option<(String, File)>>,
}

impl Copies {
    pub(crate) fn on() -> Self {
        Self { is_on: true, ..Self::default() }
    }

    /// Opens a dump. A pipe can be read only once, so it is copied.
    pub(crate) fn open(&mut self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        if path == "-" {
            return self.tee(io::stdin());
        }
        if !path.is_file() {
            return self.tee(File::open(path)?);
        }
        self.pending = self.is_on.then(|| File::open(path)).transpose()?;
        Ok(Box::new(File::open(path)?))
    }

    pub(crate) fn tee(&mut self, source: impl Read + Send + 'static) -> io::Result<Box<dyn Read + Send>> {
        self.pending = self.is_on.then(tempfile::tempfile).transpose()?;
        Ok(match &self.pending {
            Some(copy) => Box::new(Tee { source, copy: copy.try_clone()? }),
            None => Box::new(source),
        })
    }

    pub(crate) fn is_on(&self) -> bool {
        self.is_on
    }

    /// The file of the dump that was read last.
    pub(crate) fn take_pending(&mut self) -> Option<File> {
        self.pending.take()
    }

    /// Notes a model and its dump. One from a `.cxxray` file has none.
    pub(crate) fn add(&mut self, name: &str, model: &Model, dump: Option<File>) {
        let mut copy = dump.map(|file| (name.to_owned(), file));
        self.dumps.extend((0..model.origin().inputs).map(|_| copy.take()));
    }
}

struct Tee<R> {
    source: R,
    copy: File,
}

impl<R: Read> Read for Tee<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        let no_room = |error| {
            io::Error::other(format!("no copy of it can be kept in the folder for temporary files: {error}"))
        };
        self.copy.write_all(&buffer[..length]).map(|()| length).map_err(no_room)
    }
}

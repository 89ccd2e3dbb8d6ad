//! Replays source locations. A dump prints `file` and `line` only when they differ from the last ones.

use cxxray_model::{Arena, FileId, Id, Location, SourceFile, paths};
use rustc_hash::FxHashMap;

use super::cursor::{Cursor, Raw, Step, Stop};

/// The file and line in force.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub(super) file: Option<FileId>,
    pub(super) line: u32,
}

/// Where a token is.
#[derive(Clone, Copy, Default)]
pub(super) struct Spot {
    /// Inside a macro, this is where the macro was used.
    pub(super) location: Option<Location>,
    /// Where a token from a macro is written.
    pub(super) spelling: Option<Location>,
}

/// Whose a file is, by its path alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Provenance {
    System,
    Installed,
    Project,
}

impl Provenance {
    pub(crate) fn of(path: &str) -> Self {
        match path {
            _ if paths::is_surely_system(path) => Self::System,
            _ if paths::is_installed(path) => Self::Installed,
            _ => Self::Project,
        }
    }
}

#[derive(Default)]
pub(super) struct Locations {
    pub(super) current: Place,
    provenances: Vec<Provenance>,
    pub(super) files: Arena<FileId, SourceFile>,
    by_spelling: FxHashMap<Box<[u8]>, FileId>,
    by_path: FxHashMap<String, FileId>,
}

impl Locations {
    /// That of the file in force.
    pub(super) fn provenance(&mut self) -> Provenance {
        let Some(file) = self.current.file else { return Provenance::System };
        while self.provenances.len() <= file.index() {
            self.provenances.push(Provenance::of(&self.files[FileId::new(self.provenances.len())].path));
        }
        self.provenances[file.index()]
    }

    /// Reads a `loc`, `begin` or `end`.
    pub(super) fn location(&mut self, cursor: &mut Cursor) -> Step<Spot> {
        cursor.expect(b'{', "a location")?;
        let mut key = cursor.key()?;
        if !matches!(key, Some(b"spellingLoc")) {
            return Ok(Spot { location: self.fields(key, cursor, false)?, spelling: None });
        }
        let mut spot = Spot::default();
        while key.is_some() {
            cursor.expect(b'{', "a location")?;
            spot = Spot { spelling: spot.location, location: self.fields(cursor.key()?, cursor, false)? };
            key = cursor.key()?;
        }
        Ok(spot)
    }

    /// Reads a `range` and returns where it begins.
    pub(super) fn range(&mut self, cursor: &mut Cursor) -> Step<Spot> {
        let mut begin = Spot::default();
        cursor.object(|cursor, key| {
            let spot = self.location(cursor)?;
            if key == b"begin" {
                begin = spot;
            }
            Ok(())
        })?;
        Ok(begin)
    }

    /// Reads the rest of a location whose `file` the skipper has met.
    pub(super) fn enter_file(&mut self, spelling: Raw, cursor: &mut Cursor) -> Step<()> {
        self.current.file = Some(self.file(spelling));
        self.fields(cursor.key()?, cursor, true).map(drop)
    }

    /// Reads from the value of `next_key` to the closing brace.
    fn fields<'a>(
        &mut self,
        mut next_key: Option<&'a [u8]>,
        cursor: &mut Cursor<'a>,
        mut has_new_file: bool,
    ) -> Step<Option<Location>> {
        let (mut offset, mut column) = (None, None);
        while let Some(key) = next_key {
            match key {
                b"offset" if column.is_some() => return Err(Stop::Reordered),
                b"offset" => offset = Some(cursor.number()?),
                b"col" => column = Some(cursor.number()?),
                b"line" => self.current.line = cursor.number()?,
                b"file" => {
                    self.current.file = Some(self.file(cursor.string()?));
                    has_new_file = true;
                }
                b"includedFrom" if has_new_file => self.includer(cursor)?,
                _ => cursor.ignore()?,
            }
            next_key = cursor.key()?;
        }
        let Place { file, line } = self.current;
        Ok(file.zip(offset).zip(column).map(|((file, offset), column)| Location {
            file,
            line,
            column,
            offset,
        }))
    }

    fn includer(&mut self, cursor: &mut Cursor) -> Step<()> {
        cursor.object(|cursor, key| {
            if key != b"file" {
                return cursor.ignore();
            }
            let includer = self.file(cursor.string()?);
            if let Some(file) = self.current.file.filter(|&file| file != includer) {
                self.files[file].included_from.get_or_insert(includer);
            }
            Ok(())
        })
    }

    fn file(&mut self, spelling: Raw) -> FileId {
        if let Some(&id) = self.by_spelling.get(spelling.bytes()) {
            return id;
        }
        let id = *self.by_path.entry(paths::normalize(&spelling.text())).or_insert_with_key(|path| {
            self.files.push(SourceFile { path: path.clone(), included_from: None, is_system: false })
        });
        self.by_spelling.insert(spelling.bytes().into(), id);
        id
    }
}

//! Visits every node in pushed chunks of text, with no recursion and no more in memory than one node.

use cxxray_model::{Arena, FileId, Location, NodeId, SourceFile};

use super::{failure, holds_children, parse_id};
use crate::dump::cursor::{Cursor, Raw, Step, Stop};
use crate::dump::locations::{Locations, Place};
use crate::dump::{LoadError, MAX_NODE_BYTES, preamble};

bitflags::bitflags! {
    /// What is noted of each node, so that it need not be read again.
    #[derive(Clone, Copy, Debug, Default)]
    pub(crate) struct Marks: u8 {
        const IMPLICIT = 1;
        /// It is written out, and is not a stub that stands for a declaration elsewhere.
        const WHOLE = 2;
        const INLINE = 4;
        const COMPLETE = 8;
    }
}

/// The little that the scanner reads of a node.
#[derive(Default)]
pub(crate) struct Head<'a> {
    /// The offset of its `{`.
    pub(crate) offset: u64,
    /// The file and line in force there.
    pub(crate) before: (Option<FileId>, u32),
    pub(crate) id: NodeId,
    /// The scope that it belongs to, if it is written outside it.
    pub(crate) context: Option<NodeId>,
    /// The id that a `goto` knows it by.
    pub(crate) label: Option<NodeId>,
    pub(crate) location: Option<Location>,
    pub(crate) marks: Marks,
    kind: Raw<'a>,
    name: Raw<'a>,
}

impl<'a> Head<'a> {
    pub(crate) fn kind(&self) -> &'a [u8] {
        self.kind.bytes()
    }

    /// Its own name, or that of the declaration that it refers to.
    pub(crate) fn name(&self) -> std::borrow::Cow<'a, str> {
        self.name.text()
    }
}

/// Is told of each node. Its children come between `open` and `close`.
pub(crate) trait Visitor {
    /// An error names the limit that the dump is past.
    fn open(&mut self, head: &Head) -> Result<(), &'static str>;
    fn close(&mut self);
}

#[derive(Default)]
pub(crate) struct Scanner {
    /// Input that is not yet consumed.
    buffer: Vec<u8>,
    /// The offset of `buffer` in the dump.
    base: u64,
    /// Reading resumes once this many bytes wait, so that a long node is not read again for each chunk.
    wanted: usize,
    is_in_json: bool,
    has_node: bool,
    /// How many arrays of children are open.
    depth: usize,
    locations: Locations,
}

impl Scanner {
    /// A scanner for one node in the middle of a dump, where this file and line are in force.
    pub(crate) fn at(offset: u64, file: Option<SourceFile>, line: u32) -> Self {
        let mut scanner = Self { base: offset, is_in_json: true, ..Self::default() };
        let file = file.map(|file| scanner.locations.files.push(SourceFile { included_from: None, ..file }));
        scanner.locations.current = Place { file, line };
        scanner
    }

    pub(crate) fn push(&mut self, bytes: &[u8], visitor: &mut impl Visitor) -> Result<(), LoadError> {
        self.buffer.extend_from_slice(bytes);
        if self.buffer.len() >= self.wanted { self.advance(false, visitor) } else { Ok(()) }
    }

    /// Ends the input, and gives the files that the locations name.
    pub(crate) fn finish(
        mut self,
        visitor: &mut impl Visitor,
    ) -> Result<Arena<FileId, SourceFile>, LoadError> {
        self.advance(true, visitor)?;
        if self.depth > 0 || !self.buffer.trim_ascii().is_empty() {
            return Err(failure(Stop::Incomplete, self.base, &self.buffer));
        }
        Ok(self.locations.files)
    }

    fn advance(&mut self, is_last: bool, visitor: &mut impl Visitor) -> Result<(), LoadError> {
        let mut consumed = 0;
        if !self.is_in_json {
            let Some(start) = preamble::find_json(&self.buffer, is_last)? else {
                self.wanted = 2 * self.buffer.len();
                return Ok(());
            };
            (self.is_in_json, consumed) = (true, start);
        }
        let mut buffer = std::mem::take(&mut self.buffer);
        let mut cursor = Cursor { bytes: &buffer, position: consumed };
        let stop = loop {
            let place = self.locations.current;
            if let Err(stop) = self.step(&mut cursor, visitor) {
                self.locations.current = place;
                break stop;
            }
            consumed = cursor.position;
        };
        let stop = match stop {
            Stop::Incomplete if buffer.len() - consumed <= MAX_NODE_BYTES => None,
            Stop::Incomplete => Some(Stop::OverLimit("64 MiB for the text of one node")),
            Stop::NotADump | Stop::Expected(_) if !self.has_node => return Err(LoadError::OtherJson),
            other => Some(other),
        };
        if let Some(stop) = stop {
            return Err(failure(stop, self.base + cursor.position as u64, &buffer[cursor.position..]));
        }
        buffer.drain(..consumed);
        self.base += consumed as u64;
        self.wanted = 2 * buffer.len();
        self.buffer = buffer;
        Ok(())
    }

    /// Reads up to the next array of children or the next end of a node. If it fails, nothing was visited.
    fn step(&mut self, cursor: &mut Cursor, visitor: &mut impl Visitor) -> Step<()> {
        if self.depth > 0 && !cursor.has_element()? {
            if !self.keys(cursor, &mut Head::default())? {
                self.depth -= 1;
                visitor.close();
            }
            return Ok(());
        }
        cursor.expect(b'{', "a node")?;
        let Place { file, line } = self.locations.current;
        let offset = self.base + cursor.position as u64 - 1;
        let mut head = Head { offset, before: (file, line), ..Head::default() };
        let has_children = self.keys(cursor, &mut head)?;
        if has_children && head.kind().is_empty() && head.id != NodeId::default() {
            return Err(Stop::Reordered);
        }
        if self.depth == 0 && !head.kind().ends_with(b"Decl") {
            return Err(Stop::NotADump);
        }
        visitor.open(&head).map_err(Stop::OverLimit)?;
        self.has_node = true;
        if has_children {
            self.depth += 1
        } else {
            visitor.close()
        }
        Ok(())
    }

    /// Reads keys up to the end of the node, or into an array of children, which the result tells.
    fn keys<'a>(&mut self, cursor: &mut Cursor<'a>, head: &mut Head<'a>) -> Step<bool> {
        while let Some(key) = cursor.key()? {
            match key {
                b"id" => head.id = parse_id(cursor.scalar()?).unwrap_or_default(),
                b"kind" => head.kind = cursor.scalar()?,
                b"name" | b"member" => head.name = cursor.scalar()?,
                b"loc" => {
                    head.location = self.locations.location(cursor)?.location;
                    head.marks |= Marks::WHOLE;
                }
                b"range" => {
                    let begin = self.locations.range(cursor)?.location;
                    head.location = head.location.or(begin);
                }
                b"referencedDecl" => cursor.object(|cursor, key| match key {
                    b"name" => cursor.scalar().map(|name| head.name = name),
                    _ => cursor.ignore(),
                })?,
                b"parentDeclContextId" => head.context = parse_id(cursor.scalar()?),
                b"declId" => head.label = parse_id(cursor.scalar()?),
                b"isImplicit" | b"implicit" => head.marks.set(Marks::IMPLICIT, cursor.is_true()?),
                b"isInline" => head.marks.set(Marks::INLINE, cursor.is_true()?),
                b"completeDefinition" => head.marks.set(Marks::COMPLETE, cursor.is_true()?),
                _ if holds_children(key) => return cursor.expect(b'[', "an array of nodes").map(|()| true),
                _ => cursor.ignore()?,
            }
        }
        Ok(false)
    }
}

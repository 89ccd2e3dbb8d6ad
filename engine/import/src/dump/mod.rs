//! The streaming reader: bytes to a [`Unit`] of declarations. Only this module knows clang's JSON.
//!
//! The reader takes pushed chunks, keeps its own stack, and holds no more of the file than the
//! node it is reading. Most of a dump is function bodies, which [`skip`] passes over in blocks.

mod comment;
mod cursor;
mod decode;
mod error;
mod fields;
mod kind;
mod layout_text;
mod locations;
mod policy;
mod preamble;
pub(crate) mod raw;
mod skip;
mod unit;
mod usage;
mod walker;

pub(crate) use decode::Decoder;
pub use error::{DUMP_COMMAND, DUMP_COMMAND_MSVC, LoadError};
pub(crate) use kind::Kind;
pub(crate) use layout_text::parse_layout_text;
pub(crate) use locations::Provenance;
pub(crate) use unit::{Flags, Node, NodeIndex, Text, Unit};
use walker::Walker;

/// Input is taken in pieces, so that the limit on a node holds however large a chunk is.
const PIECE_BYTES: usize = 1024 * 1024;
/// How much of a piece is copied at a time, until the node that the last piece left open is done.
const SEAM_BYTES: usize = 4096;
/// The most that the keys and values of one node may take, apart from its children.
const MAX_NODE_BYTES: usize = 64 * 1024 * 1024;

/// Turns the UTF-8 text of a dump into one [`Unit`] for each translation unit.
#[derive(Default)]
pub(crate) struct Reader {
    /// Input that is not yet consumed, after the few bytes that the skipper may look back at.
    buffer: Vec<u8>,
    /// Where reading goes on in `buffer`.
    position: usize,
    /// How many bytes came before `buffer`.
    discarded: u64,
    /// Reading resumes once this many bytes wait, so that a long node is not read again for each chunk.
    wanted: usize,
    /// The text before the JSON, once the JSON has begun.
    preamble: Option<String>,
    walker: Walker,
}

impl Reader {
    pub(crate) fn push(&mut self, bytes: &[u8]) -> Result<(), LoadError> {
        bytes.chunks(PIECE_BYTES).try_for_each(|piece| self.push_piece(piece))
    }

    pub(crate) fn finish(mut self) -> Result<Vec<Unit>, LoadError> {
        let length = self.discarded + self.buffer.len() as u64;
        // Trailing blanks complete the skipper's last block.
        self.buffer.extend([b' '; skip::BLOCK]);
        self.advance(true)?;
        let mut units =
            self.walker.finish(&self.buffer[self.position..]).ok_or(LoadError::CutOff { length })?;
        if let Some(first) = units.first_mut() {
            first.layout_text = self.preamble.unwrap_or_default();
        }
        Ok(units)
    }

    fn push_piece(&mut self, piece: &[u8]) -> Result<(), LoadError> {
        let mut copied = 0;
        for seam in piece.chunks(SEAM_BYTES) {
            // Once the buffer holds nothing of an earlier piece, the rest is read where it lies.
            if self.preamble.is_some() && self.buffer.len() <= copied {
                return self.walk(&piece[copied - self.buffer.len()..]);
            }
            self.buffer.extend_from_slice(seam);
            copied += seam.len();
            if self.buffer.len() - self.position >= self.wanted {
                self.advance(false)?;
            }
        }
        Ok(())
    }

    fn advance(&mut self, is_last: bool) -> Result<(), LoadError> {
        if self.preamble.is_none() {
            let Some(start) = preamble::find_json(&self.buffer, is_last)? else {
                self.wanted = 2 * self.buffer.len();
                return Ok(());
            };
            self.preamble = Some(String::from_utf8_lossy(&self.buffer[..start]).trim().to_owned());
            self.position = start;
        }
        let buffer = std::mem::take(&mut self.buffer);
        self.walk(&buffer)
    }

    /// Reads `bytes`, which start where the buffer does, and leaves in the buffer what has to wait.
    fn walk(&mut self, bytes: &[u8]) -> Result<(), LoadError> {
        self.position = self.walker.run(bytes, self.position, self.discarded)?;

        let waiting = bytes.len() - self.position;
        if waiting > MAX_NODE_BYTES {
            let offset = self.discarded + self.position as u64;
            return Err(LoadError::OverLimit { offset, limit: "64 MiB for the text of one node" });
        }
        self.wanted = 2 * waiting;
        let consumed = self.position.saturating_sub(skip::LOOK_BACK);
        self.buffer = bytes[consumed..].to_vec();
        self.position -= consumed;
        self.discarded += consumed as u64;
        Ok(())
    }
}

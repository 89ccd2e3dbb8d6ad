//! The UTF-8 text of a dump, in blocks that can be read in any order.

use std::collections::VecDeque;
use std::io::{self, Read, SeekFrom};

use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};

use super::Source;

pub(super) const BLOCK_BYTES: usize = 128 * 1024;
const CACHED_BLOCKS: usize = 32;

pub(super) enum Store {
    /// The file is the text, after a byte order mark of so many bytes.
    File(Box<dyn Source>, u64),
    /// Each block is compressed on its own.
    Packed(Vec<Vec<u8>>),
}

pub(super) fn pack(block: &[u8]) -> io::Result<Vec<u8>> {
    let mut packed = Vec::new();
    DeflateEncoder::new(block, Compression::fast()).read_to_end(&mut packed)?;
    packed.shrink_to_fit();
    Ok(packed)
}

/// Fills as much of `buffer` as there is input for, in as few reads as the input allows.
pub(super) fn fill<'a>(input: &mut dyn Read, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
    let mut length = 0;
    while length < buffer.len() {
        match input.read(&mut buffer[length..]) {
            Ok(0) => break,
            Ok(count) => length += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(&buffer[..length])
}

pub(super) struct Text {
    store: Store,
    /// The blocks that were read last, with their numbers.
    cache: VecDeque<(u64, Vec<u8>)>,
}

impl Text {
    pub(super) fn new(store: Store) -> Self {
        Self { store, cache: VecDeque::new() }
    }

    /// A block by its number. Past the end it is empty.
    pub(super) fn block(&mut self, index: u64) -> io::Result<&[u8]> {
        if let Some(position) = self.cache.iter().position(|(cached, _)| *cached == index) {
            return Ok(&self.cache[position].1);
        }
        let mut block = vec![0; BLOCK_BYTES];
        let length = match &mut self.store {
            Store::File(source, start) => {
                source.seek(SeekFrom::Start(*start + index * BLOCK_BYTES as u64))?;
                fill(source, &mut block)?.len()
            }
            Store::Packed(blocks) => match blocks.get(index as usize) {
                Some(packed) => fill(&mut DeflateDecoder::new(&packed[..]), &mut block)?.len(),
                None => 0,
            },
        };
        block.truncate(length);
        self.cache.truncate(CACHED_BLOCKS - 1);
        self.cache.push_front((index, block));
        Ok(&self.cache[0].1)
    }

    /// Up to `length` bytes from `offset` on.
    pub(super) fn read(&mut self, offset: u64, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        while bytes.len() < length {
            let next = offset + bytes.len() as u64;
            let block = self.block(next / BLOCK_BYTES as u64)?;
            match block.get((next % BLOCK_BYTES as u64) as usize..) {
                None | Some([]) => break,
                Some(rest) => bytes.extend_from_slice(&rest[..rest.len().min(length - bytes.len())]),
            }
        }
        Ok(bytes)
    }
}

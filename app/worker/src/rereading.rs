//! Lets the engine read any part of the user's files again.

use std::io::{self, Read, Seek, SeekFrom};

use cxxray_explorer::Original;
use js_sys::Uint8Array;
use web_sys::{File, FileReaderSync};

use crate::loading::Originals;

impl cxxray_explorer::Originals for Originals {
    fn dump(&self, input: u32) -> Option<Original> {
        let file = self.inputs.get(input as usize)?.clone()?;
        let (name, bytes) = (file.name(), file.size() as u64);
        Some(Original { name, bytes, source: Box::new(Slices { file, bytes, position: 0 }) })
    }

    fn header(&self, path: &str) -> Option<Vec<u8>> {
        self.read_header(path)
    }
}

struct Slices {
    file: File,
    bytes: u64,
    position: u64,
}

impl Read for Slices {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.bytes.saturating_sub(self.position).min(buffer.len() as u64);
        if length == 0 {
            return Ok(0);
        }
        let slice = self.file.slice_with_f64_and_f64(self.position as f64, (self.position + length) as f64);
        let read = slice.and_then(|slice| FileReaderSync::new()?.read_as_array_buffer(&slice));
        let bytes = read.ok().map(|it| Uint8Array::new(&it)).filter(|it| u64::from(it.length()) == length);
        let bytes = bytes.ok_or_else(|| {
            let name = self.file.name();
            io::Error::other(format!(
                "{name} has been changed or moved since it was opened. Drop it here again."
            ))
        })?;
        bytes.copy_to(&mut buffer[..length as usize]);
        self.position += length;
        Ok(length as usize)
    }
}

impl Seek for Slices {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = match to {
            SeekFrom::Start(offset) => offset,
            SeekFrom::Current(distance) => self.position.saturating_add_signed(distance),
            SeekFrom::End(distance) => self.bytes.saturating_add_signed(distance),
        };
        Ok(self.position)
    }
}

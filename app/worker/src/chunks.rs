//! Streams a file, through one reused buffer where the browser can.

use js_sys::Uint8Array;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, ReadableStreamByobReader, ReadableStreamDefaultReader, ReadableStreamReadResult};

const CHUNK_BYTES: u32 = 4 << 20;

pub(crate) struct Chunks {
    reader: Reader,
    /// The read of the next chunk, which the browser works on while this one is scanned.
    reading: JsFuture,
    /// The latest chunk, in the module's memory.
    chunk: Vec<u8>,
}

enum Reader {
    Reusing(ReadableStreamByobReader),
    /// WebKit has no other.
    Plain(ReadableStreamDefaultReader),
}

impl Reader {
    fn read(&self, buffer: impl FnOnce() -> Uint8Array) -> JsFuture {
        match self {
            Self::Reusing(reader) => reader.read_with_array_buffer_view(&buffer()).into(),
            Self::Plain(reader) => reader.read().into(),
        }
    }
}

impl Chunks {
    pub(crate) fn new(file: &File) -> Result<Self, JsValue> {
        let stream = file.stream();
        let reader = ReadableStreamByobReader::new(&stream)
            .map(Reader::Reusing)
            .or_else(|_| ReadableStreamDefaultReader::new(&stream).map(Reader::Plain))?;
        let reading = reader.read(|| Uint8Array::new_with_length(CHUNK_BYTES));
        Ok(Self { reader, reading, chunk: Vec::new() })
    }

    pub(crate) async fn next(&mut self) -> Result<Option<&[u8]>, JsValue> {
        let result: ReadableStreamReadResult = (&mut self.reading).await?.unchecked_into();
        if result.get_done() == Some(true) {
            return Ok(None);
        }
        let filled: Uint8Array = result.get_value().unchecked_into();
        let length = filled.length() as usize;
        self.chunk.resize(self.chunk.len().max(length), 0);
        filled.copy_to(&mut self.chunk[..length]);
        self.reading = self.reader.read(|| Uint8Array::new(&filled.buffer()));
        Ok(Some(&self.chunk[..length]))
    }
}

impl Drop for Chunks {
    /// Lets go of a file that was not read to its end.
    fn drop(&mut self) {
        // A stream that has failed refuses to cancel, and a refusal that nobody hears would stop the worker.
        drop(JsFuture::from(match &self.reader {
            Reader::Reusing(reader) => reader.cancel(),
            Reader::Plain(reader) => reader.cancel(),
        }));
    }
}

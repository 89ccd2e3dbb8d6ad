//! Streams a file through one reused buffer.

use js_sys::Uint8Array;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, ReadableStreamByobReader, ReadableStreamReadResult};

const CHUNK_BYTES: u32 = 4 << 20;

pub(crate) struct Chunks {
    reader: ReadableStreamByobReader,
    /// The read of the next chunk, which the browser works on while this one is scanned.
    reading: JsFuture,
    /// The latest chunk, in the module's memory.
    chunk: Vec<u8>,
}

impl Chunks {
    pub(crate) fn new(file: &File) -> Result<Self, JsValue> {
        let reader = ReadableStreamByobReader::new(&file.stream())?;
        let reading = reader.read_with_array_buffer_view(&Uint8Array::new_with_length(CHUNK_BYTES)).into();
        Ok(Self { reader, reading, chunk: vec![0; CHUNK_BYTES as usize] })
    }

    pub(crate) async fn next(&mut self) -> Result<Option<&[u8]>, JsValue> {
        let result: ReadableStreamReadResult = (&mut self.reading).await?.unchecked_into();
        if result.get_done() == Some(true) {
            return Ok(None);
        }
        let filled: Uint8Array = result.get_value().unchecked_into();
        let chunk = &mut self.chunk[..filled.length() as usize];
        filled.copy_to(chunk);
        self.reading = self.reader.read_with_array_buffer_view(&Uint8Array::new(&filled.buffer())).into();
        Ok(Some(chunk))
    }
}

impl Drop for Chunks {
    /// Lets go of a file that was not read to its end.
    fn drop(&mut self) {
        // A stream that has failed refuses to cancel, and a refusal that nobody hears would stop the worker.
        drop(JsFuture::from(self.reader.cancel()));
    }
}

//! Streams a file into the engine's loader through one reused buffer.

use cxxray_engine::Loader;
use cxxray_engine::model::Model;
use gloo_timers::future::TimeoutFuture;
use js_sys::{Date, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{File, ReadableStreamByobReader, ReadableStreamReadResult};

const CHUNK_BYTES: u32 = 1 << 20;
const MILLISECONDS_BETWEEN_REPORTS: f64 = 100.0;

/// Reads a dump, or gives a message for the user.
///
/// `report` is told now and then how many bytes have been read. If it returns false, reading stops
/// and there is no model.
pub(crate) async fn read(file: &File, report: impl Fn(u64) -> bool) -> Result<Option<Model>, String> {
    let mut chunks = Chunks::new(file).map_err(unreadable)?;
    let mut loader = Loader::new();
    let mut bytes_read = 0;
    let mut last_report = Date::now();
    while let Some(chunk) = chunks.next().await.map_err(unreadable)? {
        loader.push(chunk).map_err(|error| error.to_string())?;
        bytes_read += chunk.len() as u64;
        if Date::now() - last_report > MILLISECONDS_BETWEEN_REPORTS {
            // Reads that are ready at once never yield, and would keep the page's messages waiting.
            TimeoutFuture::new(0).await;
            if !report(bytes_read) {
                return Ok(None);
            }
            last_report = Date::now();
        }
    }
    report(bytes_read).then(|| loader.finish()).transpose().map_err(|error| error.to_string())
}

fn unreadable(_: JsValue) -> String {
    "The browser could not read it. It may be a folder, or have been changed or moved since it was picked."
        .to_owned()
}

struct Chunks {
    reader: ReadableStreamByobReader,
    /// The stream fills this and hands it back.
    buffer: Uint8Array,
    /// Its copy in the module's memory.
    chunk: Vec<u8>,
}

impl Chunks {
    fn new(file: &File) -> Result<Self, JsValue> {
        Ok(Self {
            reader: ReadableStreamByobReader::new(&file.stream())?,
            buffer: Uint8Array::new_with_length(CHUNK_BYTES),
            chunk: vec![0; CHUNK_BYTES as usize],
        })
    }

    async fn next(&mut self) -> Result<Option<&[u8]>, JsValue> {
        let result: ReadableStreamReadResult =
            self.reader.read_with_array_buffer_view(&self.buffer).await?.unchecked_into();
        if result.get_done() == Some(true) {
            return Ok(None);
        }
        let filled: Uint8Array = result.get_value().unchecked_into();
        let chunk = &mut self.chunk[..filled.length() as usize];
        filled.copy_to(chunk);
        self.buffer = Uint8Array::new(&filled.buffer());
        Ok(Some(chunk))
    }
}

impl Drop for Chunks {
    /// Lets go of a file that was not read to its end.
    fn drop(&mut self) {
        let _ = self.reader.cancel();
    }
}

//! Opens a file of any size, and saves it with the user's changes. Neither holds it in memory.

use std::cell::RefCell;

use cxxray_protocol::Error;
use cxxray_protocol::bytes::{PatchedFile, SaveBytes};
use js_sys::{Array, Uint8Array};
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;
use web_sys::{Blob, File, FileList};

use super::Reading;
use crate::widgets::download_blob;

thread_local! {
    /// The worker knows each by its index.
    static OPENED: RefCell<Vec<File>> = RefCell::default();
}

pub(super) fn open(reading: Reading, files: Option<FileList>) {
    let Some(file) = files.and_then(|files| files.get(0)) else { return };
    let number = OPENED.with_borrow(Vec::len) as u32;
    OPENED.with_borrow_mut(|opened| opened.push(file.clone()));
    spawn_local(async move { reading.conclude(reading.dump.take_bytes(number, file).await) });
}

pub(super) fn save(reading: Reading) {
    let saving = async move {
        let file = reading.dump.ask(SaveBytes).await?;
        download_blob(&file.name, patched(&file).await.map_err(|_| Error::UnreadableFile)?.into());
        Ok(())
    };
    spawn_local(async move { reading.conclude(saving.await) });
}

async fn patched(file: &PatchedFile) -> Result<Blob, JsValue> {
    let original =
        file.original.and_then(|number| OPENED.with_borrow(|opened| opened.get(number as usize).cloned()));
    let original = original.map_or_else(Blob::new, |file| Ok(file.into()))?;
    // A file that has changed on the disk would otherwise give a download that fails with no word.
    original.slice_with_i32_and_i32(0, 1)?.array_buffer().await?;
    let (parts, mut end) = (Array::new(), 0);
    for (offset, bytes) in &file.patches {
        parts.push(&original.slice_with_f64_and_f64(end as f64, *offset as f64)?.into());
        parts.push(&Uint8Array::from(bytes.as_slice()));
        end = offset + bytes.len() as u64;
    }
    parts.push(&original.slice_with_f64(end as f64)?.into());
    let whole = Blob::new_with_blob_sequence(&parts)?;
    whole.slice_with_f64_and_f64_and_content_type(0.0, whole.size(), "application/octet-stream")
}

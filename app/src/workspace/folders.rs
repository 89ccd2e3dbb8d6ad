//! Lists what was dropped, with the headers and dumps inside dropped folders.

use cxxray_wire::Source;
use futures::future::join_all;
use js_sys::{Array, Promise};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{DataTransfer, FileSystemDirectoryEntry, FileSystemEntry, FileSystemFileEntry};

use super::intake::{may_be_dump, may_be_header};

/// A drop of more files and folders than this is more likely a slip than a project.
const MAX_ENTRIES: usize = 200_000;

/// Call this during the drop event, after which the browser hides the items.
pub(super) fn list(transfer: &DataTransfer) -> impl Future<Output = Result<Vec<Source>, String>> + use<> {
    let (mut files, mut folders) = (Vec::new(), Vec::<FileSystemDirectoryEntry>::new());
    let items = transfer.items();
    for item in (0..items.length()).filter_map(|index| items.get(index)) {
        match item.webkit_get_as_entry().ok().flatten().filter(FileSystemEntry::is_directory) {
            Some(folder) => folders.push(folder.unchecked_into()),
            None => {
                files.extend(item.get_as_file().ok().flatten().map(|file| Source { path: file.name(), file }))
            }
        }
    }
    async move {
        let mut count = 0;
        while let Some(folder) = folders.pop() {
            let entries =
                entries_of(&folder).await.map_err(|_| format!("{} cannot be listed.", path_of(&folder)))?;
            count += entries.len();
            if count > MAX_ENTRIES {
                return Err(
                    "It holds more than 200,000 files. Drop the folder of your headers alone.".to_owned()
                );
            }
            let (inner, leaves): (Vec<_>, Vec<_>) =
                entries.into_iter().partition(FileSystemEntry::is_directory);
            folders.extend(
                inner.into_iter().filter(|it| !it.name().starts_with('.')).map(JsCast::unchecked_into),
            );
            let headers = leaves
                .into_iter()
                .filter(|entry| may_be_header(&path_of(entry)) || may_be_dump(&path_of(entry)));
            files.extend(join_all(headers.map(file_of)).await.into_iter().flatten());
        }
        if files.is_empty() {
            return Err("There is no dump and no header in it.".to_owned());
        }
        Ok(files)
    }
}

async fn entries_of(folder: &FileSystemDirectoryEntry) -> Result<Vec<FileSystemEntry>, JsValue> {
    let (reader, mut entries) = (folder.create_reader(), Vec::new());
    loop {
        let reading =
            Promise::new(&mut |done, fail| _ = reader.read_entries_with_callback_and_callback(&done, &fail));
        let batch: Array = reading.await?.unchecked_into();
        if batch.length() == 0 {
            return Ok(entries);
        }
        entries.extend(batch.iter().map(JsCast::unchecked_into));
    }
}

/// Nothing for a file that cannot be read. If it is needed, the engine says that it was not found.
async fn file_of(entry: FileSystemEntry) -> Option<Source> {
    let file: &FileSystemFileEntry = entry.unchecked_ref();
    let opening = Promise::new(&mut |done, fail| file.file_with_callback_and_callback(&done, &fail));
    Some(Source { path: path_of(&entry), file: opening.await.ok()?.unchecked_into() })
}

fn path_of(entry: &FileSystemEntry) -> String {
    entry.full_path().trim_start_matches('/').to_owned()
}

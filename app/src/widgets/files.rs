//! Gives files to the user, and takes them.

use std::time::Duration;

use gloo::file::{Blob, ObjectUrl};
use leptos::attr::custom::custom_attribute;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{FileList, HtmlAnchorElement};

/// Saves `bytes` as a file.
pub(crate) fn download(file_name: &str, bytes: &[u8]) {
    download_blob(file_name, Blob::new_with_options(bytes, Some("application/octet-stream")));
}

pub(crate) fn download_blob(file_name: &str, blob: Blob) {
    let url = ObjectUrl::from(blob);
    let anchor: HtmlAnchorElement = document().create_element("a").expect("`a` is a tag").unchecked_into();
    anchor.set_href(&url);
    anchor.set_download(file_name);
    anchor.click();
    // The browser reads from the address some time after the click.
    set_timeout(move || drop(url), Duration::from_secs(60));
}

/// What a file picker takes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Picks {
    File,
    Files,
    Folder,
}

pub(crate) fn file_picker(
    label: &'static str,
    picks: Picks,
    open: impl Fn(Option<FileList>) + 'static,
) -> impl IntoView {
    view! {
        <label class="button file-picker">
            {label}
            <input
                type="file"
                multiple={picks != Picks::File}
                {..custom_attribute("webkitdirectory", picks == Picks::Folder)}
                on:change:target=move |event| {
                    open(event.target().files());
                    // Otherwise picking the same file again would go unnoticed.
                    event.target().set_value("");
                }
            />
        </label>
    }
}

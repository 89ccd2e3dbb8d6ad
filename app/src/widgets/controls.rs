//! Buttons, menus and folds.

use std::time::Duration;

use gloo::file::{Blob, ObjectUrl};
use leptos::attr::Attribute;
use leptos::attr::custom::custom_attribute;
use leptos::prelude::*;
use leptos::tachys::html::style::style;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web_sys::{FileList, HtmlAnchorElement};

use super::Sketch;

/// A drop-down list that sets `value` to one of `options`.
#[component]
pub(crate) fn Choice<T: Copy + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    value: RwSignal<T>,
    options: &'static [(T, &'static str)],
) -> impl IntoView {
    let option = move |&(option, title): &(T, &'static str)| {
        view! { <option prop:selected=move || value.get() == option>{title}</option> }
    };
    view! {
        <select
            class="quiet"
            aria-label=label
            on:change:target=move |event| value.set(options[event.target().selected_index() as usize].0)
        >
            {options.iter().map(option).collect_view()}
        </select>
    }
}

/// A button that puts `text` on the clipboard and says how that went.
#[component]
pub(crate) fn CopyButton(
    #[prop(into)] text: Signal<String>,
    #[prop(default = "Copy")] label: &'static str,
) -> impl IntoView {
    copy_button(label, move || std::future::ready(Some(text.get())))
}

/// A [`CopyButton`] for text that has to be asked for first.
pub(crate) fn copy_button<F: Future<Output = Option<String>> + 'static>(
    label: &'static str,
    text: impl Fn() -> F + 'static,
) -> impl IntoView {
    let shown = RwSignal::new(label);
    let copy = move |_| {
        let text = text();
        spawn_local(async move {
            let Some(text) = text.await else { return };
            // Browsers have no clipboard for pages that arrived by plain HTTP.
            let copied = window().is_secure_context()
                && window().navigator().clipboard().write_text(&text).await.is_ok();
            shown.try_set(if copied { "Copied" } else { "Select it and copy by hand" });
            set_timeout(move || _ = shown.try_set(label), Duration::from_secs(2));
        });
    };
    view! { <button type="button" aria-live="polite" on:click=copy>{shown}</button> }
}

/// Saves `bytes` as a file.
pub(crate) fn download(file_name: &str, bytes: &[u8]) {
    let url = ObjectUrl::from(Blob::new_with_options(bytes, Some("application/octet-stream")));
    let anchor: HtmlAnchorElement = document().create_element("a").expect("`a` is a tag").unchecked_into();
    anchor.set_href(&url);
    anchor.set_download(file_name);
    anchor.click();
    // The browser reads from the address some time after the click.
    set_timeout(move || drop(url), Duration::from_secs(60));
}

/// The rows of a tree that the user has flipped from how they start, open or closed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Toggles(RwSignal<Vec<String>>);

impl Toggles {
    pub(crate) fn get(self) -> Vec<String> {
        self.0.get()
    }

    pub(crate) fn clear(self) {
        self.0.write().clear();
    }

    pub(crate) fn flip(self, id: &str) {
        let mut ids = self.0.write();
        match ids.iter().position(|other| other == id) {
            Some(index) => drop(ids.remove(index)),
            None => ids.push(id.to_owned()),
        }
    }

    /// Opens a closed row on the right arrow key, and closes an open one on the left.
    pub(crate) fn follow_key(self, key: &str, id: &str, open: bool) {
        if matches!((key, open), ("ArrowRight", false) | ("ArrowLeft", true) | ("Enter", _)) {
            self.flip(id);
        }
    }
}

/// The triangle of a row that folds, or the room for one.
pub(crate) fn twisty(open: Option<bool>) -> impl IntoView {
    view! { <span class=open.map_or("twisty", twisty_class) aria-hidden="true"></span> }
}

pub(crate) fn sketch_twisty(open: bool) -> Sketch {
    Sketch::element("span", twisty_class(open)).set("aria-hidden", "true")
}

fn twisty_class(open: bool) -> &'static str {
    if open { "twisty open" } else { "twisty closed" }
}

/// The attributes that indent a row of a tree, for the eye and for screen readers.
pub(crate) fn tree_level(depth: u32) -> impl Attribute {
    (custom_attribute("aria-level", depth + 1), style(("--depth", depth.to_string())))
}

/// Adds what [`tree_level`] does, and whether the row is open and selected.
pub(crate) fn sketch_tree_row(row: Sketch, depth: u32, open: Option<bool>, is_selected: bool) -> Sketch {
    row.set("aria-level", (depth + 1).to_string())
        .set("style", format!("--depth: {depth}"))
        .set("aria-expanded", open.map(|open| open.to_string()).unwrap_or_default())
        .set("aria-selected", is_selected.to_string())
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
) -> AnyView {
    let open: Box<dyn Fn(Option<FileList>)> = Box::new(open);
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
    .into_any()
}

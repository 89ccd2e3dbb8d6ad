//! The bar along the top: the open dumps and the way to the export.

use cxxray_protocol::dump::DumpId;
use leptos::prelude::*;

use super::target_picker::TargetPicker;
use crate::route::{Route, Router};
use crate::workspace::{Entry, Workspace};

#[component]
pub(super) fn TopBar(dump: Memo<Option<DumpId>>) -> impl IntoView {
    let workspace = Workspace::current();
    let router = Router::current();
    let is_exporting = router.select(|route| route.export);
    let export = move |_| router.go(Route { export: true, ..router.get_untracked() });

    view! {
        <header class="top-bar">
            <a class="brand" href="#">"cxxray"</a>
            <nav aria-label="Open dumps">
                <For each=move || workspace.loaded() key=|entry| entry.id children=move |entry| chip(entry, dump) />
            </nav>
            <Show when=move || dump.get().is_some()>
                <FilePicker label="+ Add dump" />
                <span class="spacer"></span>
                <For each=move || dump.get() key=|id| *id children=|id| view! { <TargetPicker id=id /> } />
                <button type="button" class="primary" hidden=is_exporting on:click=export>"Export C++"</button>
            </Show>
        </header>
    }
}

fn chip(Entry { id, name, .. }: Entry, shown: Memo<Option<DumpId>>) -> impl IntoView {
    let workspace = Workspace::current();
    let href = Route::to_dump(&name).href();
    let close_label = format!("Close {name}");
    view! {
        <span class="chip">
            <a href=href aria-current=move || (shown.get() == Some(id)).then_some("true")>{name}</a>
            <button type="button" class="quiet" aria-label=close_label on:click=move |_| workspace.close(id)>
                "✕"
            </button>
        </span>
    }
}

/// A button that opens dumps.
#[component]
pub(super) fn FilePicker(label: &'static str) -> impl IntoView {
    let workspace = Workspace::current();
    view! {
        <label class="button file-picker">
            {label}
            <input
                type="file"
                multiple
                on:change:target=move |event| {
                    workspace.open_list(event.target().files());
                    // Otherwise picking the same file again would go unnoticed.
                    event.target().set_value("");
                }
            />
        </label>
    }
}

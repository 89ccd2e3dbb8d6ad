//! The bar along the top: the open dumps, and the ways to save and export them.

use cxxray_protocol::dump::DumpId;
use cxxray_protocol::saving::SaveFile;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::file_picker::FilePicker;
use super::generators::FIRST_GENERATOR;
use super::target_picker::TargetPicker;
use crate::route::{Route, Router, Tab};
use crate::widgets::download;
use crate::workspace::{Workspace, followed_name};

#[component]
pub(super) fn TopBar(dump: Memo<Option<DumpId>>) -> impl IntoView {
    let workspace = Workspace::current();
    let router = Router::current();
    let is_exporting = router.select(|route| route.export);
    let export = move |_| router.go(Route { export: true, generator: None, ..router.get_untracked() });
    let generate = move |_| {
        let route = router.get_untracked();
        let generator = route.generator.clone().or_else(|| Some(FIRST_GENERATOR.to_owned()));
        router.go(Route { generator, export: false, ..route });
    };
    let save = move |_| {
        let Some((id, name)) = dump.get().zip(router.get().dump) else { return };
        spawn_local(async move {
            match workspace.engine.ask(id, SaveFile).await {
                Ok(bytes) => download(&saved_name(&name), &bytes),
                Err(message) => workspace.report("Could not save", message),
            }
        });
    };

    view! {
        <header class="top-bar">
            <a class="brand" href="#">"cxxray"</a>
            <nav aria-label="Open dumps">
                <For each=move || workspace.dumps() key=Clone::clone children=move |entry| chip(entry, dump) />
            </nav>
            <Show when=move || dump.get().is_some()>
                <FilePicker label="+ Add dump or header" />
                <a class="button" hidden=move || { workspace.entries.read().len() < 2 } href=move || Route::to_changes(router.get().dump, None).href()>
                    "Changes"
                </a>
                <button
                    type="button"
                    title="Open the types of all these dumps as one"
                    hidden=move || { workspace.entries.read().len() < 2 }
                    on:click=move |_| workspace.merge_all()
                >
                    "Merge"
                </button>
                {followed_name().map(|name| view! {
                    <a class="button" href=move || Route { dump: router.get().dump, tab: Tab::Run, ..Route::default() }.href()>
                        "Watch " {name}
                    </a>
                })}
                <span class="spacer"></span>
                <For each=move || dump.get() key=|id| *id children=|id| view! { <TargetPicker id=id /> } />
                <button type="button" title="Save the types, settings and objects as a .cxxray file" on:click=save>"Save"</button>
                <button type="button" title="Write code from your classes with templates" on:click=generate>"Generators"</button>
                <button type="button" class="primary" hidden=is_exporting on:click=export>"Export C++"</button>
            </Show>
        </header>
    }
}

fn saved_name(name: &str) -> String {
    let stem =
        [".gz", ".json", ".cxxray"].iter().fold(name.to_owned(), |name, ending| name.replace(ending, ""));
    format!("{stem}.cxxray")
}

fn chip((id, name): (DumpId, String), shown: Memo<Option<DumpId>>) -> impl IntoView {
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

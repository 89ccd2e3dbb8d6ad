//! The buttons that hand a view to a colleague.

use cxxray_protocol::share::{Form, Link, MakeLink, View, WriteReport};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::dump::Dump;
use crate::engine::site_address;
use crate::format::{counted, grouped};
use crate::route::Route;
use crate::widgets::{CopyButton, copy_button, download};
use crate::workspace::{SHARED, Workspace};

/// Copies a view as Markdown, or saves it in a file called `name` with this ending.
pub(super) fn report_buttons(
    ending: &'static str,
    name: String,
    view: impl Fn() -> View + Clone + 'static,
) -> AnyView {
    let (dump, workspace) = (Dump::current(), Workspace::current());
    let write = move |form| {
        let asking = dump.ask(WriteReport { view: view(), form });
        async move { asking.await.inspect_err(|error| workspace.report("Could not write the report", error)).ok() }
    };
    let (markdown, file_name) =
        (write.clone(), format!("{}.{ending}", name.replace(|it: char| !it.is_alphanumeric(), "_")));
    let save = move |_| {
        let (writing, file_name) = (write(Form::File), file_name.clone());
        spawn_local(
            async move { writing.await.iter().for_each(|text| download(&file_name, text.as_bytes())) },
        );
    };
    view! {
        {copy_button("Copy Markdown", move || markdown(Form::Markdown))}
        <button type="button" on:click=save>{format!("Save {}", ending.to_uppercase())}</button>
    }
    .into_any()
}

/// A button that opens a card with a link to a record, and with all that goes into it.
pub(super) fn link_button(key: String) -> impl IntoView {
    let (dump, is_open, wants_source) = (Dump::current(), RwSignal::new(false), RwSignal::new(None));
    let card = move || {
        let key = key.clone();
        is_open.get().then(|| {
            let link = dump.watch(move || MakeLink { key: key.clone(), wants_source: wants_source.get() });
            link.view(move |link| link_card(link, wants_source))
        })
    };
    view! {
        <button type="button" popovertarget="link-card" on:click=move |_| is_open.set(true)>"Share link"</button>
        <div id="link-card" class="card" popover="auto" role="dialog" aria-label="Link to this type">{card}</div>
    }
}

fn link_card(link: &Link, wants_source: RwSignal<Option<bool>>) -> AnyView {
    let route =
        Route { type_key: Some(link.key.clone()), ..Route::default() }.with_detail(SHARED, &link.payload);
    let address = site_address(".") + &route.href();
    let is_local = matches!(location().hostname().as_deref(), Ok("localhost" | "127.0.0.1" | "[::1]"));
    let part = |(title, names): &(String, Vec<String>)| {
        view! { <details open={names.len() <= 8}><summary>{title.clone()} " (" {grouped(names.len() as u64)} ")"</summary><code>{names.join(", ")}</code></details> }
    };
    view! {
        <div class="toolbar">
            <input class="spacer" type="text" readonly aria-label="Link" value=address.clone() />
            <CopyButton text=address.clone() label="Copy link" />
        </div>
        <label hidden=link.has_source.is_none()>
            <input type="checkbox" prop:checked={link.has_source == Some(true)} on:change:target=move |event| wants_source.set(Some(event.target().checked())) />
            " With the source, to edit"
        </label>
        <p>
            "The link has " {counted(address.len() as u64, "character")} ". The type is in the part after the " <code>"#"</code>
            ", which a browser sends to no server. Whoever has the link can read all of this:"
        </p>
        {link.contents.iter().map(part).collect_view()}
        <p class="muted" hidden={link.has_source == Some(true)}>"It holds no folder, comment, initial value or object."</p>
        <p class="callout warning" hidden=!is_local>
            "This page runs on your own computer. A colleague puts the part from the " <code>"#"</code> " on after the address of their cxxray."
        </p>
    }
    .into_any()
}

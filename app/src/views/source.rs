//! The text of the user's files: beside a node, and in the panel that `file:line` opens.

use cxxray_protocol::source::{Excerpt, ShowSource};
use leptos::html::{Button, Mark};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::file_picker::FilePicker;
use crate::dump::Dump;
use crate::route::{Route, Router};

/// The panel for the place in the address, if there is one.
pub(super) fn source_panel() -> AnyView {
    let place = Router::current().select(source_place);
    view! { <For each=move || place.get() key=Clone::clone children=|(path, line)| panel(path, line) /> }
        .into_any()
}

/// The file and the line that an address asks for.
pub(super) fn source_place(route: &Route) -> Option<(String, u32)> {
    let (path, line) = route.detail("source").rsplit_once(':')?;
    Some((path.to_owned(), line.parse().ok()?))
}

fn panel(path: String, line: u32) -> AnyView {
    let (router, title) = (Router::current(), format!("{path}:{line}"));
    let question = ShowSource { path: path.clone(), line };
    let excerpt = Dump::current().watch(move || question.clone());
    let close = move || router.go(router.get_untracked().with_detail("source", ""));
    let button = NodeRef::<Button>::new();
    button.on_load(|button| request_animation_frame(move || _ = button.focus()));
    view! {
        <aside class="pane source-panel" aria-label="Source file" on:keydown=move |event| _ = (event.key() == "Escape").then(close)>
            <div class="toolbar">
                <h2>{title}</h2>
                <button node_ref=button type="button" on:click=move |_| close()>"Close"</button>
            </div>
            {excerpt.view(move |excerpt| source(&path, excerpt.as_ref()))}
        </aside>
    }
    .into_any()
}

/// The lines of a file, or the way to add it.
pub(super) fn source(path: &str, excerpt: Option<&Excerpt>) -> AnyView {
    let name = path.rsplit('/').next().unwrap_or(path).to_owned();
    let Some(excerpt) = excerpt else {
        return view! {
            <p class="toolbar muted">"Drop " {name} " or its folder here to see the source." <FilePicker label="Add headers" /></p>
        }
        .into_any();
    };
    let [before, own, after] = excerpt.parts.clone();
    let lines = excerpt.parts.iter().map(|part| part.matches('\n').count() as u32).sum::<u32>();
    let numbers: Vec<String> = (0..=lines).map(|line| (excerpt.first_line + line).to_string()).collect();
    let mark = NodeRef::<Mark>::new();
    mark.on_load(|mark| request_animation_frame(move || scroll_to(&mark)));
    let warning = format!("{name} has changed since the dump was made, so nothing is marked.");
    view! {
        {excerpt.is_stale.then(|| view! { <p class="callout warning">{warning}</p> })}
        <section class="source" aria-label="Source" tabindex="0">
            <pre class="numbers" aria-hidden="true">{numbers.join("\n")}</pre>
            <pre>{before}<mark node_ref=mark>{own}</mark>{after}</pre>
        </section>
    }
    .into_any()
}

/// Scrolls the source, and not the page, until the mark is near its top.
fn scroll_to(mark: &web_sys::HtmlElement) {
    let Some(pane) = mark.offset_parent().map(JsCast::unchecked_into::<web_sys::HtmlElement>) else { return };
    pane.set_scroll_top(mark.offset_top() - pane.client_height() / 4);
    if mark.offset_left() > pane.client_width() * 3 / 4 {
        pane.set_scroll_left(mark.offset_left() - pane.client_width() / 2);
    }
}

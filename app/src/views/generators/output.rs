//! The files that a generator writes.

use std::sync::Arc;

use cxxray_protocol::generators::Run;
use leptos::prelude::*;

use crate::dump::Watched;
use crate::widgets::CodeListing;

#[component]
pub(super) fn Output(run: Watched<Run>, file: RwSignal<Option<String>>) -> impl IntoView {
    // A template is broken for most of the time that it is being typed, and the output should not blink.
    let is_broken = move || {
        run.get().is_some_and(|run| run.files.is_empty() && run.problems.iter().any(|it| it.is_error))
    };
    let shown = Memo::new_with_compare(
        move |last: Option<&Arc<Run>>| {
            run.get().filter(|_| !is_broken()).or(last.cloned()).unwrap_or_default()
        },
        |_, _| true,
    );
    let text = Memo::new(move |_| shown.read().text.clone());
    let has_files = Memo::new(move |_| !shown.read().files.is_empty());
    let options = move || {
        let run = shown.get();
        let option =
            |path: &String| view! { <option prop:selected={*path == run.file}>{path.clone()}</option> };
        run.files.iter().map(option).collect_view()
    };
    let status = move || match (run.get().is_some(), is_broken(), has_files.get()) {
        (false, ..) => run.error().or_else(|| Some("Generating…".to_owned())),
        (_, true, true) => Some("From before the error".to_owned()),
        (_, _, false) => Some("No files".to_owned()),
        _ => None,
    };
    view! {
        <div class="pane output">
            <CodeListing id="generator-output" label="Output" text=text>
                <select aria-label="Output file" hidden=move || !has_files.get() on:change:target=move |event| file.set(Some(event.target().value()))>
                    {options}
                </select>
                <span class="muted">{status}</span>
            </CodeListing>
        </div>
    }
}

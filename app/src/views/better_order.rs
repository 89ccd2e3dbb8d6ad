//! The card that offers a better order for a record's members.

use cxxray_protocol::layout::{BetterOrder, SuggestOrder};
use leptos::prelude::*;

use super::file_picker::FilePicker;
use crate::dump::Dump;
use crate::format::{counted, grouped};
use crate::widgets::{CopyButton, download};

#[component]
pub(super) fn BetterOrderCard(key: String, is_previewed: RwSignal<bool>) -> impl IntoView {
    let better = Dump::current().watch(move || SuggestOrder { key: key.clone() });
    // Another target may leave nothing to preview.
    Effect::new(move || {
        if better.get().is_some_and(|better| better.is_none()) && is_previewed.get_untracked() {
            is_previewed.set(false);
        }
    });
    better.view(move |better| better.as_ref().map(|it| card(it, is_previewed)).into_any())
}

fn card(better: &BetterOrder, is_previewed: RwSignal<bool>) -> AnyView {
    let warning = |text: &String| view! { <p class="caution">{text.clone()}</p> };
    let has_patch = better.patch.is_ok();
    let diff = better.patch.as_ref().ok().map(|it| String::from_utf8_lossy(&it.diff).into_owned());
    let line = |line: &str| {
        view! { <div class:added=line.starts_with('+') class:removed=line.starts_with('-')>{line.to_owned()}</div> }
    };
    let actions = match (&better.patch, &better.missing_header) {
        (Ok(patch), _) => {
            let bytes = patch.diff.clone();
            view! {
                <button type="button" title="Apply it with git apply or patch -p1" on:click=move |_| download("reorder.patch", &bytes)>
                    "Save patch"
                </button>
                <CopyButton text=patch.members.clone() label="Copy declarations" />
            }
            .into_any()
        }
        (Err(_), Some(name)) => view! { <FilePicker label="Add headers" /> <span class="muted">"A patch needs " {name.clone()} "."</span> }.into_any(),
        (Err(reason), None) => view! { <span class="muted">{reason.clone()}</span> }.into_any(),
    };
    view! {
        <section class="card better-order" aria-label="Better order">
            <p>
                <strong>"Reordering saves " {counted(better.size - better.better_size, "byte")}</strong>
                {format!(" ({} → {})", grouped(better.size), grouped(better.better_size))}
            </p>
            {better.warnings.iter().map(warning).collect_view()}
            <div class="toolbar">
                <button
                    type="button"
                    aria-pressed=move || is_previewed.get().to_string()
                    on:click=move |_| is_previewed.update(|it| *it = !*it)
                >
                    "Preview"
                </button>
                {actions}
            </div>
            <p class="names" tabindex="0" hidden=move || has_patch && is_previewed.get()>{better.names.join(", ")}</p>
            {diff.map(|diff| view! {
                <pre tabindex="0" hidden=move || !is_previewed.get()>{diff.lines().map(line).collect_view()}</pre>
            })}
        </section>
    }
    .into_any()
}

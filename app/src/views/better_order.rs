//! The card that offers a better order for a record's members.

use cxxray_protocol::layout::{BetterOrder, SuggestOrder};
use leptos::prelude::*;

use crate::dump::Dump;
use crate::format::{counted, grouped};
use crate::widgets::CopyButton;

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
    view! {
        <section class="card better-order" aria-label="Better order">
            <p>
                <strong>"Reordering saves " {counted(better.size - better.better_size, "byte")}</strong>
                {format!(" ({} → {})", grouped(better.size), grouped(better.better_size))}
            </p>
            <div tabindex="0">
                <p class="names" hidden=is_previewed>{better.names.join(", ")}</p>
                {better.warnings.iter().map(warning).collect_view()}
                <pre hidden=move || !is_previewed.get()>{better.members.trim_end().to_owned()}</pre>
            </div>
            <div class="toolbar">
                <button
                    type="button"
                    aria-pressed=move || is_previewed.get().to_string()
                    on:click=move |_| is_previewed.update(|it| *it = !*it)
                >
                    "Preview"
                </button>
                <CopyButton text=better.members.clone() label="Copy declarations" />
            </div>
        </section>
    }
    .into_any()
}

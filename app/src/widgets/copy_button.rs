//! Buttons that copy.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;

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

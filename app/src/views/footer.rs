//! The line along the bottom: what is stored, and the theme.

use leptos::prelude::*;

use crate::widgets::Choice;
use crate::workspace::Workspace;

const THEME_KEY: &str = "cxxray-theme";
const THEMES: &[(&str, &str)] = &[("system", "System theme"), ("light", "Light"), ("dark", "Dark")];

#[component]
pub(super) fn Footer() -> impl IntoView {
    let workspace = Workspace::current();
    let storage = workspace.storage;
    let status = move || match () {
        () if workspace.entries.read().is_empty() => "",
        () if !storage.is_working() => "Not stored: a reload would lose your changes.",
        () if storage.is_behind() => "Storing…",
        () => "Stored in this browser.",
    };
    view! {
        <footer>
            <span>"Everything stays on this computer."</span>
            <a href="manual/README.html" target="_blank">"Manual"</a>
            <span class="spacer"></span>
            <span>{status}</span>
            <button type="button" class="quiet" hidden=move || storage.is_working() on:click=move |_| workspace.store_again()>
                "Store again"
            </button>
            <button
                type="button"
                class="quiet"
                hidden=move || !storage.is_on.get() || workspace.entries.read().is_empty()
                on:click=move |_| workspace.delete_all_stored()
            >
                "Delete stored data"
            </button>
            <Choice label="Theme" value=theme() options=THEMES />
        </footer>
    }
}

/// The theme in force, which is remembered where the browser allows it.
fn theme() -> RwSignal<&'static str> {
    let storage = || window().local_storage().ok().flatten();
    let stored = storage().and_then(|storage| storage.get_item(THEME_KEY).ok()?);
    let known = THEMES.iter().find(|(name, _)| Some(*name) == stored.as_deref());
    let theme = RwSignal::new(known.unwrap_or(&THEMES[0]).0);
    Effect::new(move |before: Option<()>| {
        let name = theme.get();
        let _ = document().document_element().map(|root| root.set_attribute("data-theme", name));
        let _ = before.and_then(|()| storage()).map(|storage| storage.set_item(THEME_KEY, name));
    });
    theme
}

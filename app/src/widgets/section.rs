//! A titled list of the engine's, and the lines that stand in for what is missing.

use cxxray_protocol::types::{Entry, Section};
use leptos::prelude::*;

use super::{place, spelling};
use crate::format::grouped;

pub(crate) fn section(section: &Section) -> AnyView {
    let row = |Entry { code, note, place: at }: &Entry| {
        view! { <tr><td><code>{spelling(code)}</code></td><td class="muted">{spelling(note)}</td>{at.as_ref().map(|at| view! { <td class="muted at">{place(at)}</td> })}</tr> }
    };
    view! {
        <section aria-label=section.title.clone()>
            <h2>{section.title.clone()}</h2>
            <table class="plain entries"><tbody>{section.entries.iter().map(row).collect_view()}</tbody></table>
            {left_off(section.left_off)}
        </section>
    }
    .into_any()
}

/// Says that a list goes on, if it does.
pub(crate) fn left_off(count: usize) -> impl IntoView {
    (count > 0).then(|| view! { <p class="muted">"And " {grouped(count as u64)} " more."</p> })
}

/// Says why the engine gave no answer.
pub(crate) fn error_callout(message: String) -> impl IntoView {
    view! { <p class="callout error" role="alert">{message}</p> }
}

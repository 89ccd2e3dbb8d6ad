//! Why a layout is in doubt, and the ways out.

use cxxray_protocol::settings::{Configure, Missing, Quantity};
use cxxray_protocol::types::Doubt;
use leptos::ev::SubmitEvent;
use leptos::html::Input;
use leptos::prelude::*;

use super::file_picker::FilePicker;
use crate::dump::Dump;
use crate::format::counted;
use crate::widgets::link;

/// The first doubt and all disagreements. The rest are folded, to leave room for the layout.
pub(super) fn doubts(doubts: &[Doubt]) -> AnyView {
    let shown = doubts.iter().rposition(|doubt| doubt.is_disagreement).unwrap_or(0) + 1;
    let (shown, folded) = doubts.split_at(shown.min(doubts.len()));
    let fold = (!folded.is_empty()).then(|| {
        view! {
            <details>
                <summary>{counted(folded.len() as u64, "more doubt")}</summary>
                {folded.iter().map(doubt).collect_view()}
            </details>
        }
    });
    (shown.iter().map(doubt).collect_view(), fold).into_any()
}

fn doubt(doubt: &Doubt) -> AnyView {
    let origin = doubt.origin.as_ref().map(|origin| view! { " See " <code>{link(origin)}</code> "." });
    view! {
        <div
            class=if doubt.is_disagreement { "callout error" } else { "callout warning" }
            role=doubt.is_disagreement.then_some("alert")
        >
            <p>{doubt.text.clone()} {origin}</p>
            <ul hidden=doubt.notes.is_empty()>
                {doubt.notes.iter().map(|note| view! { <li>{note.clone()}</li> }).collect_view()}
            </ul>
            {doubt.missing.clone().map(ways_out)}
        </div>
    }
    .into_any()
}

fn ways_out(missing: Missing) -> impl IntoView {
    let dump = Dump::current();
    let field = NodeRef::<Input>::new();
    let label = if missing.quantity == Quantity::Pack { "Pack value " } else { "Alignment " };
    let supply = move |event: SubmitEvent| {
        event.prevent_default();
        let bytes = field.get().map(|field| field.value_as_number() as u64);
        dump.configure(Configure::Supply(missing.clone(), bytes));
    };
    view! {
        <div class="ways-out">
            <FilePicker label="Add the folder of headers" takes_folder=true />
            "or"
            <FilePicker label="Add clang's layout text" />
            "or"
            <form class="toolbar" on:submit=supply>
                // Once this doubt is gone the next takes over the field, and must not get its value.
                <label>{label}<input node_ref=field type="number" min="1" required prop:value="" /></label>
                <button type="submit">"Use it"</button>
            </form>
        </div>
    }
}

//! The objects as text to type in. Each keystroke that leaves a valid file replaces them.

use cxxray_protocol::live::{Act, Format, WriteObjects};
use leptos::html::Textarea;
use leptos::prelude::*;

use super::{Live, Source, explanation};

/// A browser takes seconds over each keystroke in a longer text.
const MAX_BYTES: usize = 2_000_000;

#[component]
pub(super) fn ObjectText(live: Live, format: RwSignal<Format>) -> impl IntoView {
    let area = NodeRef::<Textarea>::new();
    let is_typing = StoredValue::new(false);
    // The text is written afresh only when the objects were changed from elsewhere.
    let other_acts = Memo::new(move |count: Option<&u64>| {
        count.unwrap_or(&0) + u64::from(*live.acted.read() != Source::Text)
    });
    let file = live.dump.watch(move || {
        // A memo that is only tracked never runs.
        other_acts.get();
        WriteObjects { format: format.get() }
    });
    let is_too_long = move || file.get().is_some_and(|file| file.bytes.len() > MAX_BYTES);
    Effect::new(move || {
        let (Some(area), Some(file)) = (area.get(), file.get().filter(|_| !is_too_long())) else { return };
        area.set_value(&String::from_utf8_lossy(&file.bytes));
        is_typing.set_value(false);
        live.refused.write().take_if(|refused| refused.0 == Source::Text);
    });
    view! {
        <Show when=is_too_long>
            <p class="callout warning">"This file is too long to edit here. Download it, edit it and open it again."</p>
        </Show>
        <textarea
            node_ref=area
            class="object-text"
            aria-label="The objects as text"
            spellcheck="false"
            wrap="off"
            hidden=is_too_long
            on:input:target=move |event| {
                let bytes = event.target().value().into_bytes();
                live.act(Source::Text, Act::Open { bytes, continues: is_typing.get_value() });
                is_typing.set_value(true);
            }
        ></textarea>
        {move || live.refusal(&Source::Text).map(explanation)}
    }
}

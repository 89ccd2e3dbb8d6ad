//! The objects as text to type in. Each keystroke that leaves a valid file replaces their values.

use cxxray_protocol::live::{Act, Format, Refusal, WriteObjects};
use leptos::html::Textarea;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Live, Source, explanation};

/// A browser takes seconds over each keystroke in a longer text.
const MAX_BYTES: usize = 2_000_000;

/// A text that was refused, and why. It is kept while its dump is shown, until it is mended or discarded.
#[derive(Clone, Copy, Default)]
pub(in crate::views) struct Draft(RwSignal<Option<(String, Refusal)>>);

impl Draft {
    pub(super) fn is_waiting(self) -> bool {
        self.0.read_untracked().is_some()
    }
}

#[component]
pub(super) fn ObjectText(live: Live, format: RwSignal<Format>) -> impl IntoView {
    let (area, Draft(draft)) = (NodeRef::<Textarea>::new(), expect_context());
    let is_typing = StoredValue::new(false);
    let file = live.dump.watch(move || {
        live.edited.track();
        WriteObjects { format: format.get() }
    });
    let is_too_long = move || file.get().is_some_and(|file| file.bytes.len() > MAX_BYTES);
    Effect::new(move || {
        let (Some(area), Some(file)) = (area.get(), file.get().filter(|_| !is_too_long())) else { return };
        let text = draft
            .get_untracked()
            .map_or_else(|| String::from_utf8_lossy(&file.bytes).into_owned(), |it| it.0);
        if area.value() != text {
            area.set_value(&text);
        }
        is_typing.set_value(false);
    });
    let enter = move |text: String| {
        let act = Act::Type { text: text.clone(), continues: is_typing.get_value() };
        is_typing.set_value(true);
        spawn_local(async move {
            let refusal = live.try_act(Source::Text, act).await.err();
            draft.try_set(refusal.map(|refusal| (text, refusal)));
        });
    };
    let discard = move |_| {
        draft.set(None);
        live.edited.notify();
    };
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
            on:input:target=move |event| enter(event.target().value())
        ></textarea>
        {move || draft.read().as_ref().map(|draft| explanation(draft.1.clone()))}
        <div class="toolbar" hidden=move || draft.read().is_none()>
            <button type="button" on:click=discard>"Discard my typing"</button>
        </div>
    }
}

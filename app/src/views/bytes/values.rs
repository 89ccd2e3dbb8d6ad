//! The values of one record, each beside its bytes.

use cxxray_protocol::bytes::{ChangeBytes, RawValue};
use cxxray_protocol::live::Ink;
use leptos::prelude::*;

use super::Reading;
use crate::widgets::VirtualList;

#[component]
pub(super) fn ValueList(reading: Reading) -> impl IntoView {
    view! {
        <VirtualList
            id="raw-values"
            count=Memo::new(move |_| reading.records(|records| records.total).unwrap_or(0))
            row_height=28
            drawn_rows=reading.drawn_rows
            row=move |index| Some(value_row(reading, index))
            attr:role="list"
            attr:aria-label="Values"
        />
    }
}

/// It is built once and then changes piece by piece, so that its field keeps the focus.
fn value_row(reading: Reading, index: usize) -> AnyView {
    let value = Memo::new(move |_| {
        reading.records(|it| it.values.get(index.checked_sub(it.start)?).cloned()).flatten()
    });
    let part = move |part: fn(&RawValue) -> &String| {
        move || value.read().as_ref().map(part).cloned().unwrap_or_default()
    };
    let paint = move || match value.read().as_ref().map(|value| value.ink) {
        Some(Ink::Member(colour)) => format!("bytes paint-{colour}"),
        _ => String::new(),
    };
    // A text that is refused does not stay in a field whose record may change under it.
    let refusals = Memo::new(move |count: Option<&u32>| {
        count.unwrap_or(&0) + u32::from(reading.refused.read().is_some())
    });
    let set = move |text: String| {
        let Some((key, record)) = reading.key.try_get_value().zip(reading.records(|it| it.record)) else {
            return;
        };
        reading.change(ChangeBytes::Set { key, record, value: index as u64, text });
    };
    view! {
        <div class="raw-value" class:changed=move || value.read().as_ref().is_some_and(|it| it.is_changed) role="listitem">
            <span class="muted number">{part(|it| &it.offset)}</span>
            <span title=move || format!("{} {}", part(|it| &it.type_name)(), part(|it| &it.path)())>{part(|it| &it.path)}</span>
            <span><span class=paint>{part(|it| &it.hex)}</span></span>
            <input
                aria-label=part(|it| &it.path)
                spellcheck="false"
                autocomplete="off"
                prop:value=move || {
                    refusals.get();
                    part(|it| &it.text)()
                }
                on:change:target=move |event| set(event.target().value())
            />
        </div>
    }
    .into_any()
}

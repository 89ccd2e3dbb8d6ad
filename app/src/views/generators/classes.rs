//! The classes that a generator applies to.

use cxxray_protocol::generators::{Change, ClassChoice, ClassRow, ListClasses};
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;

use super::Panel;
use crate::widgets::VirtualList;

#[component]
pub(super) fn Classes(name: String, panel: Panel) -> impl IntoView {
    let (name, filter, cursor) = (StoredValue::new(name), RwSignal::new(String::new()), RwSignal::new(None));
    let choice = panel.dump.watch(move || {
        panel.changed.track();
        ListClasses { name: name.get_value(), filter: filter.get() }
    });
    let row_at = move |index: usize| choice.get()?.rows.get(index).cloned();
    let flip = move |index: usize| {
        cursor.set(Some(index));
        if let Some(row) = row_at(index) {
            panel.change(name.get_value(), Change::Pick(row.name, !row.is_picked));
        }
    };
    let on_key = move |event: KeyboardEvent| {
        if let Some(index) = cursor.get().filter(|_| event.key() == " ") {
            event.prevent_default();
            flip(index);
        }
    };
    let draw = move |index: usize| {
        let ClassRow { name, is_picked, reason } = row_at(index)?;
        let row = view! {
            <div
                id=format!("chosen-classes-{index}")
                class="list-row"
                class:cursor=move || cursor.get() == Some(index)
                class:implied=reason.is_some()
                role="option"
                title=reason.as_ref().map_or_else(|| name.clone(), |reason| format!("{name}: {reason}"))
                aria-checked=is_picked.to_string()
                on:click=move |_| flip(index)
            >
                <span class="tick" aria-hidden="true"></span>
                <span class="label">{name.clone()}</span>
                <span class="context">{reason.clone()}</span>
            </div>
        };
        Some(row.into_any())
    };
    let count = Memo::new(move |_| choice.get().map_or(0, |choice| choice.rows.len()));

    view! {
        <h2>"Classes"</h2>
        <p class="muted" role="status">{move || choice.get().map(|choice| summary(&choice))}</p>
        <input
            type="text"
            aria-label="Filter classes"
            placeholder="Filter"
            spellcheck="false"
            on:input:target=move |event| filter.set(event.target().value())
        />
        <Show when=move || { count.get() > 0 }>
            <VirtualList
                id="chosen-classes"
                count=count
                row_height=24
                cursor=cursor
                row=draw
                attr:role="listbox"
                attr:aria-label="Classes"
                attr:aria-multiselectable="true"
                on:keydown=on_key
            />
        </Show>
    }
}

fn summary(ClassChoice { chosen, total, tag, left_off, .. }: &ClassChoice) -> String {
    let summary = match chosen {
        None => {
            format!("Applies to all {total}. To narrow that, tick some, or write {tag} in their comments.")
        }
        Some(chosen) => format!("Applies to {chosen} of {total}, subclasses included."),
    };
    if *left_off == 0 {
        summary
    } else {
        format!("{summary} Filter to find the {left_off} that are not listed.")
    }
}

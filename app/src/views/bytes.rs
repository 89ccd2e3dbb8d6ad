//! The Bytes tab: a file or pasted bytes, read as the type.

mod files;
mod table;
mod values;

use std::ops::Range;

use cxxray_protocol::Error;
use cxxray_protocol::bytes::{BytesView, ChangeBytes, Records, ShowBytes};
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web_sys::ClipboardEvent;

use super::live::{drop_zone, is_for_others, run};
use crate::dump::{Dump, Watched};
use crate::format::{counted, grouped};
use crate::widgets::{Picks, error_callout, file_picker};

/// What the parts of the tab share.
#[derive(Clone, Copy)]
struct Reading {
    dump: Dump,
    key: StoredValue<String>,
    /// The index of the record whose values are shown.
    record: RwSignal<u64>,
    drawn_rows: RwSignal<Range<usize>>,
    changed: Trigger,
    view: Watched<Option<BytesView>>,
    refused: RwSignal<Option<String>>,
    was_closed: RwSignal<bool>,
}

impl Reading {
    fn read<T>(self, read: impl FnOnce(&BytesView) -> T) -> Option<T> {
        self.view.get()?.as_ref().as_ref().map(read)
    }

    fn records<T>(self, read: impl FnOnce(&Records) -> T) -> Option<T> {
        self.read(|view| view.records.as_ref().ok().map(read))?
    }

    fn change(self, change: ChangeBytes) {
        self.was_closed.update(|it| *it |= change == ChangeBytes::Close);
        spawn_local(async move { self.conclude(self.dump.ask(change).await) });
    }

    fn conclude(self, outcome: Result<(), Error>) {
        self.refused.try_set(outcome.err().map(|error| format!("Nothing was changed: {error}")));
        self.changed.notify();
    }
}

#[component]
pub(super) fn BytesTab(key: String) -> impl IntoView {
    let (dump, key, changed) = (Dump::current(), StoredValue::new(key), Trigger::new());
    let (record, drawn_rows) = (RwSignal::new(0), RwSignal::new(0..0));
    let view = dump.watch(move || {
        changed.track();
        let Range { start, end } = drawn_rows.get();
        ShowBytes { key: key.get_value(), record: record.get(), range: start..end.max(start + 120) }
    });
    let reading = Reading {
        dump,
        key,
        record,
        drawn_rows,
        changed,
        view,
        refused: RwSignal::new(None),
        was_closed: RwSignal::new(false),
    };
    let listener = window_event_listener(ev::paste, move |event| {
        let text = event
            .unchecked_ref::<ClipboardEvent>()
            .clipboard_data()
            .and_then(|it| it.get_data("text/plain").ok());
        if let Some(text) =
            text.filter(|text| !text.trim().is_empty() && !is_for_others(&event, "textarea, input"))
        {
            reading.change(ChangeBytes::Paste(text));
        }
    });
    on_cleanup(move || listener.remove());
    let has_bytes = Memo::new(move |_| reading.read(|_| ()).is_some());
    let has_records = Memo::new(move |_| reading.records(|_| ()).is_some());
    let line = |line: &Vec<_>| view! { <div>{line.iter().map(run).collect_view()}</div> };
    view! {
        <div class="raw pane" on:drop=drop_zone(move |files| files::open(reading, Some(files)))>
            <Toolbar reading=reading has_bytes=has_bytes />
            {move || reading.refused.get().map(error_callout)}
            {move || reading.read(|view| view.records.as_ref().err().map(|error| error_callout(error.to_string())))}
            <Show when=move || view.get().is_some() && !has_bytes.get()>
                <HexForm reading=reading />
            </Show>
            <Show when=move || has_records.get()>
                <table::RecordTable reading=reading />
                <div class="raw-record">
                    <values::ValueList reading=reading />
                    <div class="card memory" role="group" aria-label="Bytes of the record" tabindex="0">
                        {move || reading.records(|records| records.memory.iter().map(line).collect_view())}
                    </div>
                </div>
            </Show>
        </div>
    }
}

#[component]
fn Toolbar(reading: Reading, has_bytes: Memo<bool>) -> impl IntoView {
    let number =
        move |label: &'static str, shown: fn(&BytesView) -> u64, change: fn(String) -> ChangeBytes| {
            let value = Memo::new(move |_| reading.read(shown).unwrap_or_default().to_string());
            view! {
                <label>
                    {label} " "
                    <input
                        spellcheck="false"
                        autocomplete="off"
                        prop:value=value
                        on:change:target=move |event| reading.change(change(event.target().value()))
                    />
                </label>
            }
        };
    let fitting = move || {
        reading.records(|records| records.fitting).filter(|&it| Some(it) != reading.read(|view| view.count))
    };
    let facts = |view: &BytesView| {
        let changed = (view.changed > 0).then(|| format!(" · {} changed", grouped(view.changed as u64)));
        view! { <b>{view.name.clone()}</b> " " <span class="muted">{counted(view.size, "byte")} {changed}</span> }
    };
    view! {
        <div class="toolbar">
            {file_picker("Open a file", Picks::File, move |files| files::open(reading, files))}
            <Show when=move || has_bytes.get()>
                <span role="status">{move || reading.read(facts)}</span>
                {number("Offset", |view| view.offset, ChangeBytes::Offset)}
                {number("Count", |view| view.count, ChangeBytes::Count)}
                {move || fitting().map(|count| view! {
                    <button type="button" on:click=move |_| reading.change(ChangeBytes::Count(count.to_string()))>
                        "All " {grouped(count)}
                    </button>
                })}
                <span class="spacer"></span>
                <button type="button" disabled=move || reading.read(|view| view.can_undo) != Some(true) on:click=move |_| reading.change(ChangeBytes::Undo)>
                    "Undo"
                </button>
                <button type="button" on:click=move |_| files::save(reading)>"Save bytes"</button>
                <button type="button" on:click=move |_| reading.change(ChangeBytes::Close)>"Close"</button>
            </Show>
            <Show when=move || !has_bytes.get() && reading.was_closed.get()>
                <button type="button" on:click=move |_| reading.change(ChangeBytes::Undo)>"Undo"</button>
            </Show>
        </div>
    }
}

#[component]
fn HexForm(reading: Reading) -> impl IntoView {
    let text = RwSignal::new(String::new());
    let submit = move |event: ev::SubmitEvent| {
        event.prevent_default();
        reading.change(ChangeBytes::Paste(text.get_untracked()));
    };
    view! {
        <form class="hex-form" on:submit=submit>
            <label class="field">
                <span class="muted">"Drop any file here to read it as this type, or give its bytes in hexadecimal, as in 7f 45 4c."</span>
                <textarea rows="6" spellcheck="false" bind:value=text></textarea>
            </label>
            <button type="submit">"Read these bytes"</button>
        </form>
    }
}

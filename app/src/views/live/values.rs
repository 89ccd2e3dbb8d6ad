//! The tree of values.

use cxxray_protocol::live::{Act, Button, Control, Difference, Row};
use leptos::attr::custom::custom_attribute;
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::controls::control;
use super::{Live, Source};
use crate::widgets::{VirtualList, abridged, twisty};

#[component]
pub(in crate::views) fn ValueTree(live: Live) -> impl IntoView {
    let count = Memo::new(move |_| live.rows.get().map_or(0, |rows| rows.total));
    let selected = Memo::new(move |_| live.rows.get().and_then(|rows| rows.selected));
    let cursor = RwSignal::new(None);
    Effect::new(move || cursor.set(selected.get()));
    Effect::new(move || {
        if let Some(index) = cursor.get().filter(|&index| selected.get_untracked() != Some(index)) {
            live.act(Source::Toolbar, Act::SelectAt(index));
        }
    });
    Effect::new(move || {
        if live.rows.get().is_some() && live.wanted_focus.read_value().is_some() {
            request_animation_frame(move || {
                let has_focus = |label: &mut String| focus(&format!("#values [aria-label={label:?}]"));
                live.wanted_focus.try_update_value(|label| label.take_if(has_focus));
            });
        }
    });
    let on_key = move |event: KeyboardEvent| {
        let Some((index, row)) = cursor.get().and_then(|index| Some((index, row_at(live, index)?))) else {
            return;
        };
        match (event.key().as_str(), row.open) {
            ("ArrowRight", Some(false)) | ("ArrowLeft", Some(true)) => {
                live.act(Source::Toolbar, Act::Toggle(row.id))
            }
            ("Enter", _) => {
                event.prevent_default();
                focus(&format!("#values-{index} :is(input, select, .note button)"));
            }
            _ => {}
        }
    };
    view! {
        <VirtualList
            id="values"
            count=count
            row_height=26
            cursor=cursor
            drawn_rows=live.drawn_rows
            row=move |index| Some(view! { <ValueRow live=live index=index selected=selected /> }.into_any())
            attr:role="treegrid"
            attr:aria-label="Values"
            attr:aria-rowcount=count
            on:keydown=on_key
        />
    }
}

fn row_at(live: Live, index: usize) -> Option<Row> {
    let rows = live.rows.get()?;
    rows.rows.get(index.checked_sub(rows.start)?).cloned()
}

/// The result tells whether there is such an element.
fn focus(selector: &str) -> bool {
    let element = document().query_selector(selector).ok().flatten();
    element.is_some_and(|element| element.unchecked_into::<HtmlElement>().focus().is_ok())
}

/// It is built once and then changes piece by piece, so that a control keeps its focus and caret.
#[component]
fn ValueRow(live: Live, index: usize, selected: Memo<Option<usize>>) -> impl IntoView {
    let row = Memo::new(move |_| row_at(live, index).unwrap_or_default());
    let id = Memo::new(move |_| row.read().id.clone());
    let is_selected = Memo::new(move |_| selected.get() == Some(index));
    let is_name = Memo::new(move |_| row.read().control == Control::Name);
    let act = move |act: Act| live.act(Source::Row(id.get_untracked()), act);
    let select = move || {
        if !is_selected.get_untracked() {
            act(Act::Select(id.get_untracked()));
        }
    };
    // The keys that would move through the tree belong to the control that has the focus.
    let on_key = |event: KeyboardEvent| match event.key().as_str() {
        "Escape" => _ = focus("#values"),
        _ if event.ctrl_key() || event.meta_key() => {}
        _ => event.stop_propagation(),
    };
    let toggle = move |event: leptos::ev::MouseEvent| {
        if row.read_untracked().open.is_some() {
            event.stop_propagation();
            act(Act::Toggle(id.get_untracked()));
        }
    };
    let buttons = Memo::new(move |_| row.read().buttons.clone());
    let button = move |button: Button| {
        let (text, label) = face(button);
        view! {
            <button
                type="button"
                title=label
                aria-label=move || format!("{label}: {}", id.read())
                on:click=move |event| {
                    event.stop_propagation();
                    act(Act::Press(id.get_untracked(), button));
                }
            >
                {text}
            </button>
        }
    };
    view! {
        <div
            id=format!("values-{index}")
            class="value-row"
            class:object=move || row.read().depth == 0
            class:changed=move || matches!(row.read().difference, Some(Difference::New | Difference::Was(_)))
            class:changed-within=move || row.read().difference == Some(Difference::Within)
            role="row"
            aria-rowindex=index + 1
            {..custom_attribute("aria-level", move || row.read().depth + 1)}
            style=("--depth", move || row.read().depth.to_string())
            aria-expanded=move || row.read().open.map(|open| open.to_string())
            aria-selected=move || is_selected.get().to_string()
            on:click=move |_| select()
            on:focusin=move |_| select()
            on:keydown=on_key
        >
            <span class="name" role="gridcell" title=move || tooltip(&row.read())>
                <span class="fold" on:click=toggle>
                    {move || twisty(row.read().open)}
                    {move || (!is_name.get()).then(|| abridged(&row.read().label))}
                </span>
                {move || is_name.get().then(|| control(live, row))}
            </span>
            <span role="gridcell">{move || (!is_name.get()).then(|| control(live, row))}</span>
            <span class="note" role="gridcell">
                {move || note(live, &row.read())}
                <For each=move || buttons.get() key=|button| *button as u8 children=button />
            </span>
        </div>
    }
}

fn tooltip(row: &Row) -> String {
    format!("{}\n{}", row.id, row.description).trim_end().to_owned()
}

fn note(live: Live, row: &Row) -> AnyView {
    match (live.refusal(&Source::Row(row.id.clone())), &row.warning) {
        (Some(refusal), _) => {
            let title = refusal.message.clone();
            view! { <span class="refusal" role="alert" title=title>{refusal.message}</span> }.into_any()
        }
        (None, Some((short, full))) => {
            view! { <span class="caution" title=full.clone()>{short.clone()}</span> }.into_any()
        }
        (None, None) if let Some(Difference::Was(then)) = &row.difference => {
            view! { <span class="was" title=format!("was {then}")>"was " {then.clone()}</span> }.into_any()
        }
        (None, None) if row.difference == Some(Difference::New) => {
            view! { <span class="was">"new"</span> }.into_any()
        }
        (None, None) => {
            view! { <span class="muted" title=row.note.clone()>{row.note.clone()}</span> }.into_any()
        }
    }
}

fn face(button: Button) -> (&'static str, &'static str) {
    match button {
        Button::Add => ("+", "Add an item"),
        Button::Remove => ("−", "Remove"),
        Button::Fill => ("Fill", "Fill with sample values"),
        Button::Delete => ("✕", "Delete"),
        Button::Follow => ("→", "Go to the target"),
        Button::Null => ("∅", "Make null"),
        Button::Root => ("Root", "Make it the root"),
        Button::Plot => ("Plot", "Plot"),
        Button::Unplot => ("Plotted", "Stop plotting"),
    }
}

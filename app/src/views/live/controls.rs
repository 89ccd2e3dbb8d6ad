//! The control that edits one value.

use std::mem::discriminant;

use cxxray_protocol::live::{Act, Control, NEW, Row};
use leptos::ev::KeyboardEvent;
use leptos::html::{Input, Select};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Live, Source};

/// The last option of a menu, which turns it into a field.
const OTHER: &str = "Other…";

/// A menu that changes this soon after a key was changed by that key, and not picked from.
const KEY_MILLISECONDS: f64 = 100.0;

/// A row's control, made afresh only when the row stands for another value.
pub(super) fn control(live: Live, row: Memo<Row>) -> impl IntoView {
    let identity = Memo::new(move |_| row.with(|row| (row.id.clone(), discriminant(&row.control))));
    let build = move |(id, _): (String, _)| {
        let value = Value { live, row, id: StoredValue::new(id) };
        let control = row.read_untracked().control;
        match control {
            Control::None => {
                let text = move || row.read().text.clone();
                view! { <span class="muted shown" title=text>{text}</span> }.into_any()
            }
            Control::Field => field(value, false, None),
            Control::LateField | Control::Name => field(value, true, None),
            Control::Flag => flag(value),
            Control::Menu(_) => menu(value),
        }
    };
    view! { <For each=move || [identity.get()] key=Clone::clone children=build /> }
}

#[derive(Clone, Copy)]
struct Value {
    live: Live,
    row: Memo<Row>,
    id: StoredValue<String>,
}

impl Value {
    fn enter(self, text: String, continues: bool) {
        // A field that is taken off the page loses the focus after its row has gone.
        if let Some(row) = self.id.try_get_value() {
            self.live.act(Source::Row(row.clone()), Act::Enter { row, text, continues });
        }
    }

    /// The rows are made again, maybe in another order, so the focus has to follow the object.
    fn rename(self, new: String) {
        let (live, Some(old)) = (self.live, self.id.try_get_value()) else { return };
        let act = Act::Enter { row: old.clone(), text: new.clone(), continues: false };
        spawn_local(async move {
            let is_renamed = live.try_act(Source::Row(old.clone()), act).await.is_ok();
            let focused = document().query_selector("#values :focus").ok().flatten();
            let label = focused.and_then(|it| it.get_attribute("aria-label")).filter(|_| is_renamed);
            let renamed = label.map(|label| {
                let (words, id) = label.split_at(label.rfind(' ').map_or(0, |space| space + 1));
                let rest =
                    id.strip_prefix(&old).filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']));
                rest.map_or_else(|| label.clone(), |rest| format!("{words}{}{rest}", new.trim()))
            });
            live.wanted_focus.try_set_value(renamed);
        });
    }

    fn is_refused(self) -> bool {
        self.live.refusal(&Source::Row(self.id.get_value())).is_some()
    }

    /// Changes with each refusal, which must set the control back. An accepted edit waits for its new row.
    fn refusals(self) -> Memo<u32> {
        Memo::new(move |count: Option<&u32>| count.unwrap_or(&0) + u32::from(self.is_refused()))
    }
}

/// A late field applies its text on Enter or when it is left. `is_shown` is cleared when it is left.
fn field(value: Value, is_late: bool, is_shown: Option<RwSignal<bool>>) -> AnyView {
    let Value { live, row, id } = value;
    let input = NodeRef::<Input>::new();
    let is_typing = RwSignal::new(false);
    let is_refused = Memo::new(move |_| value.is_refused());
    // What was typed stays as it is while the user is at it, and for as long as it is being refused.
    Effect::new(move || {
        live.rows.get();
        let Some(input) = input.get() else { return };
        if !is_refused.get() && !is_typing.get_untracked() && input.value() != row.read().text {
            input.set_value(&row.read().text);
        }
    });
    if is_shown.is_some() {
        input.on_load(|input| request_animation_frame(move || _ = input.focus()));
    }
    let on_key = move |event: KeyboardEvent| match event.key().as_str() {
        "Escape" => {
            is_typing.set(false);
            live.refused.set(None);
            input.get().into_iter().for_each(|input| input.set_value(&row.read().text));
        }
        "z" | "Z" | "y" if event.ctrl_key() || event.meta_key() => is_typing.set(false),
        _ => {}
    };
    view! {
        <input
            node_ref=input
            aria-label=if row.read_untracked().control == Control::Name { format!("Name of {}", id.get_value()) } else { id.get_value() }
            aria-invalid=move || is_refused.get().to_string()
            placeholder=move || row.read().placeholder.clone()
            spellcheck="false"
            autocomplete="off"
            on:input:target=move |event| {
                if !is_late {
                    value.enter(event.target().value(), is_typing.get());
                }
                is_typing.set(true);
            }
            on:change:target=move |event| {
                match row.try_read_untracked().map(|row| row.control).filter(|_| is_late && is_typing.try_get() == Some(true)) {
                    Some(Control::Name) => value.rename(event.target().value()),
                    Some(_) => value.enter(event.target().value(), false),
                    None => {}
                }
                is_typing.try_set(false);
            }
            on:blur=move |_| {
                is_typing.try_set(false);
                is_shown.map(|is_shown| is_shown.try_set(false));
            }
            on:keydown=on_key
        />
    }
    .into_any()
}

fn flag(value: Value) -> AnyView {
    let (text, refusals) = (move || value.row.read().text.clone(), value.refusals());
    view! {
        <label class="flag">
            <input
                type="checkbox"
                aria-label=value.id.get_value()
                prop:checked=move || {
                    refusals.get();
                    text() == "true"
                }
                on:change:target=move |event| value.enter(event.target().checked().to_string(), false)
            />
            {text}
        </label>
    }
    .into_any()
}

fn menu(value: Value) -> AnyView {
    let Value { live, row, id } = value;
    let (is_field, refusals) = (RwSignal::new(false), value.refusals());
    let current = Memo::new(move |_| row.read().text.clone());
    let options = Memo::new(move |_| {
        let (row, rows) = (row.read(), live.rows.get());
        let Control::Menu(index) = row.control else { return Vec::new() };
        let mut options = rows.and_then(|rows| rows.menus.get(index).cloned()).unwrap_or_default();
        if !options.contains(&row.text) {
            options.insert(0, row.text.clone());
        }
        options
    });
    let list = move || {
        let (select, reset) = (NodeRef::<Select>::new(), Trigger::new());
        Effect::new(move || {
            reset.track();
            refusals.get();
            let position = options.read().iter().position(|option| *option == *current.read());
            if let Some((select, position)) = select.get().zip(position) {
                select.set_selected_index(position as i32);
            }
        });
        let choose = move |index: usize| match options.read().get(index) {
            Some(option) => value.enter(option.clone(), false),
            None => is_field.set(true),
        };
        // The arrow keys only look through the options. Enter takes one, and so does leaving, unless it makes an object.
        let (key_time, browsed) = (StoredValue::new(f64::NEG_INFINITY), StoredValue::new(None));
        let on_key = move |event: KeyboardEvent| match event.key().as_str() {
            "Enter" if let Some(index) = browsed.get_value() => {
                event.prevent_default();
                browsed.set_value(None);
                choose(index);
            }
            "Escape" => {
                browsed.set_value(None);
                reset.notify();
            }
            _ => key_time.set_value(event.time_stamp()),
        };
        let on_blur = move |_| {
            let Some(index) = browsed.try_update_value(Option::take).flatten() else { return };
            let is_plain = options.read().get(index).is_some_and(|option| !option.starts_with(NEW));
            if is_plain { choose(index) } else { reset.notify() }
        };
        view! {
            <select
                node_ref=select
                aria-label=id.get_value()
                on:keydown=on_key
                on:blur=on_blur
                on:change:target=move |event| {
                    let index = event.target().selected_index() as usize;
                    let is_by_key = event.time_stamp() - key_time.get_value() < KEY_MILLISECONDS;
                    browsed.set_value(is_by_key.then_some(index));
                    if !is_by_key {
                        choose(index);
                    }
                }
            >
                {move || {
                    let options = options.get().into_iter().chain([OTHER.to_owned()]);
                    let current = row.read_untracked().text.clone();
                    options.map(|text| view! { <option selected=text == current>{text.clone()}</option> }).collect_view()
                }}
            </select>
        }
    };
    view! {
        <Show when=move || is_field.get() fallback=list>
            {field(value, true, Some(is_field))}
        </Show>
    }
    .into_any()
}

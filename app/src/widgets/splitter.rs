//! The handle between two panes, which the user drags or moves with the arrow keys.

use leptos::ev::{KeyboardEvent, PointerEvent};
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

/// The least and the most that the first pane takes, in percent.
const SHARES: (f64, f64) = (12.0, 80.0);
const KEY_STEP: f64 = 3.0;

/// It goes into the first pane, and sets `--split` on the grid around both. The browser remembers it under `label`.
pub(crate) fn splitter(label: &'static str) -> AnyView {
    splitter_for("--split", label)
}

/// The same for another property.
pub(crate) fn splitter_for(property: &'static str, label: &'static str) -> AnyView {
    let (handle, key) = (NodeRef::<Div>::new(), format!("cxxray-{label}"));
    let storage = || window().local_storage().ok().flatten();
    let share = RwSignal::new(storage().and_then(|it| it.get_item(&key).ok()??.parse::<u8>().ok()));
    let pane = move || handle.get()?.parent_element();
    let share_at = move |x: f64| {
        let grid = pane()?.parent_element()?.get_bounding_client_rect();
        Some((x - grid.x()) * 100.0 / grid.width())
    };
    let present = move || share_at(pane()?.get_bounding_client_rect().right());
    let set =
        move |wanted: Option<f64>| share.set(wanted.map(|it| it.clamp(SHARES.0, SHARES.1).round() as u8));
    let apply = move || -> Option<()> {
        let value = share.get().map(|it| it.to_string());
        let grid: HtmlElement = pane()?.parent_element()?.unchecked_into();
        HtmlElement::style(&grid)
            .set_property(property, &value.as_ref().map(|it| format!("{it}%")).unwrap_or_default())
            .ok()?;
        value.map_or_else(|| storage()?.remove_item(&key).ok(), |it| storage()?.set_item(&key, &it).ok())
    };
    // Most people never move it, and then a new view need not wait for the store.
    Effect::new(move |was_set: Option<bool>| {
        let is_set = share.get().is_some();
        _ = (is_set || was_set == Some(true)).then(&apply);
        is_set
    });
    let on_key = move |event: KeyboardEvent| match event.key().as_str() {
        "ArrowLeft" => set(present().map(|it| it - KEY_STEP)),
        "ArrowRight" => set(present().map(|it| it + KEY_STEP)),
        "Enter" => set(None),
        _ => {}
    };
    let on_move = move |event: PointerEvent| {
        if handle.get().is_some_and(|it| it.has_pointer_capture(event.pointer_id())) {
            set(share_at(event.client_x().into()));
        }
    };
    view! {
        <div
            node_ref=handle
            class="splitter"
            role="separator"
            tabindex="0"
            title="Drag to resize. Double-click to reset."
            aria-label=label
            aria-orientation="vertical"
            aria-valuenow=move || share.get().unwrap_or(50).to_string()
            on:pointerdown=move |event| _ = handle.get().map(|it| it.set_pointer_capture(event.pointer_id()))
            on:pointermove=on_move
            on:dblclick=move |_| set(None)
            on:keydown=on_key
        ></div>
    }
    .into_any()
}

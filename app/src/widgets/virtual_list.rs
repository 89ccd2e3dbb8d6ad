//! A scrolling list that draws only the rows near the view.

use std::ops::Range;
use std::time::Duration;

use super::{Keyed, effect};
use leptos::ev::KeyboardEvent;
use leptos::html::Div;
use leptos::prelude::*;

/// Rows are drawn in blocks of this many: those that fill the window, and two before and after them.
const BLOCK: usize = 8;
/// A new list draws only the rows in view, and those around them this much later.
const SETTLING_TIME: Duration = Duration::from_millis(100);
/// How far Page Up and Page Down move.
const PAGE: usize = 20;

/// A list of rows of one height. It takes the focus as a whole, and the arrow keys move `cursor`.
#[component]
pub(crate) fn VirtualList(
    /// The row with index 7 must have the id `{id}-7`, for screen readers to follow the cursor.
    id: &'static str,
    #[prop(into)] count: Signal<usize>,
    /// In pixels. Styles find it in `--row-height`.
    row_height: usize,
    /// Draws the row at an index. The list may have just shrunk below it.
    row: impl Fn(usize) -> Option<AnyView> + Copy + Send + Sync + 'static,
    /// The row to keep in view.
    #[prop(optional)]
    cursor: Option<RwSignal<Option<usize>>>,
    /// Is told which rows are drawn, for a list that fetches only those.
    #[prop(optional)]
    drawn_rows: Option<RwSignal<Range<usize>>>,
    /// A heading, one row high, that stays above the rows.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    let list = NodeRef::<Div>::new();
    let top_row = RwSignal::new(0);
    let window_height = window_height();
    let near = Memo::new(move |_| rows_near(top_row.get(), window_height.get() / row_height, count.get()));
    let rows_until_settled = RwSignal::new(Some(0));
    let drawn = Memo::new(move |_| match rows_until_settled.get() {
        Some(rows) => top_row.get().min(count.get())..count.get().min(top_row.get() + rows),
        None => near.get(),
    });
    let heading_height = if children.is_some() { row_height } else { 0 };
    let cursor_row = move || cursor?.get().filter(|&index| index < count.get());

    effect(move || drawn_rows.map(|rows| rows.set(near.get())));
    effect(move || {
        let list = list.get().filter(|_| rows_until_settled.get_untracked() == Some(0) && count.get() > 0)?;
        rows_until_settled.set(Some(list.client_height() as usize / row_height + 1));
        set_timeout(move || _ = rows_until_settled.try_set(None), SETTLING_TIME);
        Some(())
    });
    effect(move || {
        let (list, index) = (list.get()?, cursor_row()?);
        let top = (index * row_height) as i32;
        let least_scroll = top + (row_height + heading_height) as i32 - list.client_height();
        list.set_scroll_top(list.scroll_top().max(least_scroll).min(top));
        Some(())
    });
    let move_cursor = move |event: KeyboardEvent| {
        let Some(cursor) = cursor else { return };
        if let Some(index) = step(&event.key(), cursor.get(), count.get()) {
            event.prevent_default();
            cursor.set(Some(index));
        }
    };
    let room_for = move |rows: usize| format!("{}px", rows * row_height);

    view! {
        <div
            node_ref=list
            id=id
            class="virtual-list"
            tabindex="0"
            style=("--row-height", room_for(1))
            aria-activedescendant=move || {
                cursor_row().filter(|index| drawn.get().contains(index)).map(|index| format!("{id}-{index}"))
            }
            on:scroll:target=move |event| top_row.set(event.target().scroll_top().max(0) as usize / row_height)
            on:keydown=move_cursor
        >
            {children.map(|children| children())}
            <div
                class="rows"
                role="presentation"
                style:padding-top=move || room_for(drawn.get().start)
                style:height=move || room_for(count.get())
            >
                <Keyed each=move || drawn.get() key=|index| *index children=move |index| move || row(index) />
            </div>
        </div>
    }
}

fn window_height() -> RwSignal<usize> {
    let measure = || window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or(0.0) as usize;
    let height = RwSignal::new(measure());
    let listener = window_event_listener(leptos::ev::resize, move |_| height.set(measure()));
    on_cleanup(move || listener.remove());
    height
}

fn rows_near(top_row: usize, rows_in_window: usize, count: usize) -> Range<usize> {
    let block = top_row.min(count) / BLOCK;
    block.saturating_sub(2) * BLOCK..count.min((block + 2) * BLOCK + rows_in_window)
}

/// Where `key` takes a cursor among `count` rows, if it is a key that moves one.
pub(crate) fn step(key: &str, cursor: Option<usize>, count: usize) -> Option<usize> {
    let last = count.checked_sub(1)?;
    let index = match key {
        "ArrowDown" => cursor.map_or(0, |index| index + 1),
        "ArrowUp" => cursor.unwrap_or(0).saturating_sub(1),
        "PageDown" => cursor.unwrap_or(0) + PAGE,
        "PageUp" => cursor.unwrap_or(0).saturating_sub(PAGE),
        "Home" => 0,
        "End" => last,
        _ => return None,
    };
    Some(index.min(last))
}

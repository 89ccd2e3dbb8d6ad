//! A scrolling list that draws only the rows near the view.

use std::ops::Range;

use leptos::ev::{self, KeyboardEvent};
use leptos::html::Div;
use leptos::prelude::*;

/// Rows are drawn in blocks of this many: those that fill the window, and two before and after them.
const BLOCK: usize = 8;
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
    row: impl Fn(usize) -> Option<AnyView> + Clone + Send + 'static,
    /// What the list is about. When that changes, it starts again from the top.
    #[prop(optional)]
    subject: Option<Memo<Option<String>>>,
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
    let (scrolled, window_height) = (RwSignal::new(0), window_height());
    let drawn = Memo::new(move |_| {
        rows_near(scrolled.get() / row_height, window_height.get() / row_height, count.get())
    });
    let heading_height = if children.is_some() { row_height } else { 0 };
    let cursor_row = Memo::new(move |_| cursor?.get().filter(|&index| index < count.get()));
    // The browser's scroll event comes a frame later, which would show the list with no rows.
    let scroll_to = move |list: &web_sys::Element, top: usize| {
        list.set_scroll_top(top as i32);
        scrolled.set(list.scroll_top().max(0) as usize);
    };

    if let Some(drawn_rows) = drawn_rows {
        Effect::new(move || drawn_rows.set(drawn.get()));
    }
    if let Some(subject) = subject {
        let back_to_top = move |_: &_, _: Option<&_>, _| {
            if let Some(list) = list.get_untracked().filter(|_| scrolled.get_untracked() > 0) {
                scroll_to(&list, 0);
            }
        };
        Effect::watch(move || subject.get(), back_to_top, false);
    }
    if let Some(cursor) = cursor {
        Effect::new(move || {
            // Setting the cursor to where it is brings it back into view.
            cursor.track();
            let (Some(list), Some(index)) = (list.get(), cursor_row.get()) else { return };
            let top = index * row_height;
            let least = (top + row_height + heading_height).saturating_sub(list.client_height() as usize);
            let now = list.scroll_top().max(0) as usize;
            let nearest = now.max(least).min(top);
            // A step moves the list as little as it can. A jump shows what lies around the row.
            let is_jump = nearest.abs_diff(now) > 2 * row_height;
            scroll_to(
                &list,
                if is_jump { top.saturating_sub(list.client_height() as usize / 3) } else { nearest },
            );
        });
    }
    let move_cursor = move |event: KeyboardEvent| {
        let Some(cursor) = cursor else { return };
        if let Some(index) = step(&event.key(), cursor.get(), count.get()) {
            event.prevent_default();
            cursor.set(Some(index));
        }
    };
    let follow_row = move |index: usize| {
        let row = row.clone();
        move || row(index)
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
                cursor_row.get().filter(|index| drawn.get().contains(index)).map(|index| format!("{id}-{index}"))
            }
            on:scroll:target=move |event| scrolled.set(event.target().scroll_top().max(0) as usize)
            on:keydown=move_cursor
        >
            {children.map(|children| children())}
            <div
                class="rows"
                role="presentation"
                style:padding-top=move || room_for(drawn.get().start)
                style:height=move || room_for(count.get())
            >
                <For each=move || drawn.get() key=|index| *index children=follow_row />
            </div>
        </div>
    }
}

/// No list is taller than this, and it is known before the list is laid out.
fn window_height() -> RwSignal<usize> {
    let measure = || window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or(0.0) as usize;
    let height = RwSignal::new(measure());
    let listener = window_event_listener(ev::resize, move |_| height.set(measure()));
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

//! A scrolling list that draws only the rows near the view.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use leptos::ev::KeyboardEvent;
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::ResizeObserver;

use super::sketch::DrawnRows;
use super::{Keyed, Sketch, effect};

/// Rows are drawn in blocks of this many: those that fill the window, and two before and after them.
const BLOCK: usize = 8;
/// New content is drawn only where it is in view, and around that this much later.
pub(crate) const SETTLING_TIME: Duration = Duration::from_millis(100);
/// How far Page Up and Page Down move.
const PAGE: usize = 20;

type Draw<R> = Arc<dyn Fn(usize) -> Option<R> + Send + Sync>;

/// What draws the row at an index. The list may have just shrunk below it.
pub(crate) enum Rows {
    Views(Draw<AnyView>),
    Sketches(Draw<Sketch>),
}

impl<F: Fn(usize) -> Option<AnyView> + Send + Sync + 'static> From<F> for Rows {
    fn from(draw: F) -> Self {
        Self::Views(Arc::new(draw))
    }
}

impl Rows {
    pub(crate) fn sketched(draw: impl Fn(usize) -> Option<Sketch> + Send + Sync + 'static) -> Self {
        Self::Sketches(Arc::new(draw))
    }

    fn draw(self, drawn: Memo<Range<usize>>, parent: NodeRef<Div>) -> Option<AnyView> {
        match self {
            Self::Views(draw) => {
                let row = move |index| {
                    let draw = draw.clone();
                    move || draw(index)
                };
                Some(view! { <Keyed each=move || drawn.get() key=|index| *index children=row /> }.into_any())
            }
            Self::Sketches(draw) => {
                let rows = StoredValue::new_local(DrawnRows::default());
                effect(move || {
                    let (parent, range) = (parent.get()?, drawn.get());
                    rows.write_value().update(&parent, range.start, range.map_while(&*draw).collect());
                    Some(())
                });
                None
            }
        }
    }
}

/// A list of rows of one height. It takes the focus as a whole, and the arrow keys move `cursor`.
#[component]
pub(crate) fn VirtualList(
    /// The row with index 7 must have the id `{id}-7`, for screen readers to follow the cursor.
    id: &'static str,
    #[prop(into)] count: Signal<usize>,
    /// In pixels. Styles find it in `--row-height`.
    row_height: usize,
    #[prop(into)] row: Rows,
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
    let (list, rows) = (NodeRef::<Div>::new(), NodeRef::<Div>::new());
    let scrolled = RwSignal::new(0);
    let height = height_of(list);
    let rows_in_window = move || height.with(|_| window_height()) / row_height;
    let near = Memo::new(move |_| rows_near(scrolled.get() / row_height, rows_in_window(), count.get()));
    let has_rows = Memo::new(move |_| count.get() > 0);
    // Each content has a number, and the list has settled once that is the number in `settled`.
    let content = Memo::new(move |last: Option<&usize>| {
        subject.inspect(|subject| subject.track());
        has_rows.track();
        last.map_or(1, |last| last + 1)
    });
    let settled = RwSignal::new(0);
    let drawn = Memo::new(move |_| {
        let (top, count) = (scrolled.get() / row_height, count.get());
        if settled.get() == content.get() {
            near.get()
        } else {
            top.min(count)..count.min((scrolled.get() + height.get()).div_ceil(row_height))
        }
    });
    let heading_height = if children.is_some() { row_height } else { 0 };
    let cursor_row = Memo::new(move |_| cursor?.get().filter(|&index| index < count.get()));
    // Measuring or scrolling makes the browser lay the page out at once, so neither is done without need.
    let scroll_to = move |top: usize| {
        let list = list.get_untracked().filter(|_| scrolled.get_untracked() != top)?;
        list.set_scroll_top(top as i32);
        scrolled.set(list.scroll_top().max(0) as usize);
        Some(())
    };

    effect(move || drawn_rows.map(|rows| rows.set(near.get())));
    effect(move || {
        let number = content.get();
        let settle = move || _ = settled.try_update(|settled| *settled = number);
        set_timeout(settle, SETTLING_TIME);
        subject.and_then(|_| scroll_to(0))
    });
    effect(move || {
        cursor?.track();
        let (list, top) = (list.get()?, cursor_row.get()? * row_height);
        if top == 0 {
            return scroll_to(0);
        }
        let least = (top + row_height + heading_height).saturating_sub(list.client_height() as usize);
        scroll_to((list.scroll_top().max(0) as usize).max(least).min(top))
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
                cursor_row.get().filter(|index| drawn.get().contains(index)).map(|index| format!("{id}-{index}"))
            }
            on:scroll:target=move |event| scrolled.set(event.target().scroll_top().max(0) as usize)
            on:keydown=move_cursor
        >
            {children.map(|children| children())}
            <div
                node_ref=rows
                class="rows"
                role="presentation"
                style:padding-top=move || room_for(drawn.get().start)
                style:height=move || room_for(count.get())
            >
                {row.draw(drawn, rows)}
            </div>
        </div>
    }
}

fn window_height() -> usize {
    window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or(0.0) as usize
}

/// The height to fill. The browser reports a new one between laying the page out and painting it, so no frame has rows missing.
///
/// More rows then cost a second layout, which starting with half the window often avoids.
fn height_of(list: NodeRef<Div>) -> RwSignal<usize> {
    let least = window_height() / 2;
    let height = RwSignal::new(least);
    effect(move || {
        let element = list.get()?;
        let measure = move || {
            let element = list.try_get_untracked().flatten();
            element.inspect(|it| height.set(least.max(it.client_height() as usize)));
        };
        let measure = Closure::<dyn Fn()>::new(measure);
        let observer = ResizeObserver::new(measure.as_ref().unchecked_ref()).ok()?;
        observer.observe(&element);
        StoredValue::new_local(Observing(observer, measure));
        Some(())
    });
    height
}

struct Observing(ResizeObserver, #[expect(dead_code, reason = "the observer calls it")] Closure<dyn Fn()>);

impl Drop for Observing {
    fn drop(&mut self) {
        self.0.disconnect();
    }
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

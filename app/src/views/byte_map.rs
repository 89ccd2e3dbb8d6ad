//! The picture of a record's bytes.

use std::ops::Range;

use cxxray_protocol::layout::{BYTES_PER_LINE, LayoutView, MapCell, MapLine, MemberRow, RowKind};
use cxxray_protocol::types::plain_text;
use leptos::prelude::*;

use super::layout::{LayoutState, paint};
use crate::format::counted;
use crate::widgets::{VirtualList, effect};

#[component]
pub(super) fn ByteMap(state: LayoutState) -> impl IntoView {
    let count = Memo::new(move |_| state.view.get().map_or(0, |view| view.map.len()));
    // Pointing at an expanded row marks all that it holds.
    let marked = Memo::new(move |_| Some(subtree(&state.view.get()?.rows, state.active.get()?)));
    let line_in_view = RwSignal::new(None);
    let is_pointed_at = StoredValue::new(false);
    effect(move || {
        let rows = marked.get().filter(|_| !is_pointed_at.get_value())?;
        let shows_marked = |line: &MapLine| line.cells.iter().any(|cell| rows.contains(&cell.row));
        line_in_view.set(state.view.get()?.map.iter().position(shows_marked));
        Some(())
    });
    let digits = move || {
        let last = state.view.get().and_then(|view| view.map.iter().rev().find_map(|line| line.offset));
        last.unwrap_or(0).to_string().len().to_string()
    };
    view! {
        <div class="byte-map" style=("--digits", digits)>
            <VirtualList
                id="bytes"
                count=count
                row_height=36
                cursor=line_in_view
                row=move |index| map_line(index, &*state.view.get()?, state, marked)
                attr:role="group"
                attr:aria-label="Byte map"
                on:mouseenter=move |_| is_pointed_at.set_value(true)
                on:mouseleave=move |_| {
                    is_pointed_at.set_value(false);
                    state.hovered.set(None);
                }
            />
        </div>
    }
}

/// The row at `index` and those below it in the tree.
fn subtree(rows: &[MemberRow], index: usize) -> Range<usize> {
    let depth = rows.get(index).map_or(0, |row| row.depth);
    index..index + 1 + rows.iter().skip(index + 1).take_while(|row| row.depth > depth).count()
}

fn map_line(
    index: usize,
    view: &LayoutView,
    state: LayoutState,
    marked: Memo<Option<Range<usize>>>,
) -> Option<AnyView> {
    let line = view.map.get(index)?;
    let share = |bits: u32| format!("{}%", f64::from(bits) * 100.0 / (BYTES_PER_LINE * 8) as f64);
    let draw_cell = |&MapCell { row: row_index, start_bit, bits, is_first }: &MapCell| {
        let row = &view.rows[row_index];
        let name = plain_text(&row.name);
        let label = match line.folded {
            Some(bytes) => format!("⋯ {} of {name}", counted(bytes, "more byte")),
            None if is_first && bits >= 16 && row.kind != RowKind::Padding => name.clone(),
            None => String::new(),
        };
        view! {
            <span
                class=format!("cell {}", paint(row))
                class:active=move || marked.read().as_ref().is_some_and(|rows| rows.contains(&row_index))
                style:left=share(start_bit)
                style:width=share(bits)
                title=format!("{name}: offset {}, size {}", row.offset, row.size)
                on:mouseenter=move |_| state.hovered.set(Some(row_index))
                on:click=move |_| state.picked.set(Some(row_index))
            >
                {label}
            </span>
        }
    };
    let line = view! {
        <div id=format!("bytes-{index}") class="map-line" class:starts-cache-line=line.cache_line.is_some()>
            <span class="offset">{line.offset}</span>
            <span class="cells">{line.cells.iter().map(draw_cell).collect_view()}</span>
            <span class="cache-line">{line.cache_line.map(|number| format!("cache line {number}"))}</span>
        </div>
    };
    Some(line.into_any())
}

//! The picture of a record's bytes.

use std::ops::Range;

use cxxray_protocol::layout::{BYTES_PER_LINE, LayoutView, MapCell, MapLine, MemberRow, RowKind};
use cxxray_protocol::types::plain_text;
use leptos::prelude::*;

use super::layout::{LayoutState, paint};
use crate::format::counted;
use crate::widgets::{Rows, Sketch, VirtualList, effect};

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
    effect(move || state.key.with(|_| line_in_view.set(None)));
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
                row=Rows::sketched(move |index| map_line(index, &*state.view.get()?, marked.get()))
                subject=state.key
                attr:role="group"
                attr:aria-label="Byte map"
                on:mouseover=move |event| state.hover(&event)
                on:click=move |event| _ = Sketch::row_of(&event).map(|index| state.picked.set(Some(index)))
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

fn map_line(index: usize, view: &LayoutView, marked: Option<Range<usize>>) -> Option<Sketch> {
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
        let active =
            if marked.as_ref().is_some_and(|rows| rows.contains(&row_index)) { " active" } else { "" };
        Sketch::element("span", format!("cell {}{active}", paint(row)))
            .for_row(row_index)
            .set("style", format!("left: {}; width: {}", share(start_bit), share(bits)))
            .set("title", format!("{name}: offset {}, size {}", row.offset, row.size))
            .saying(&label)
    };
    let offset = line.offset.map(|offset| offset.to_string());
    let cache_line = line.cache_line.map(|number| format!("cache line {number}"));
    let class = if cache_line.is_some() { "map-line starts-cache-line" } else { "map-line" };
    Some(Sketch::element("div", class).set("id", format!("bytes-{index}")).holding([
        Sketch::element("span", "offset").saying(&offset.unwrap_or_default()),
        Sketch::element("span", "cells").holding(line.cells.iter().map(draw_cell)),
        Sketch::element("span", "cache-line").saying(&cache_line.unwrap_or_default()),
    ]))
}

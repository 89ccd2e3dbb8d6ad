//! The picture of a record's bytes.

use std::ops::Range;

use cxxray_protocol::layout::{LayoutView, MapCell, MapLine, Mark, MemberRow, RowKind};
use cxxray_protocol::types::plain_text;
use leptos::prelude::*;

use super::layout::{Selection, paint};
use super::open_type::OpenType;
use crate::format::counted;
use crate::widgets::{VirtualList, left_off};

const MAX_WHOLE_LINES: usize = 300;

#[component]
pub(super) fn ByteMap(open_type: OpenType, selection: Selection) -> impl IntoView {
    let count = Memo::new(move |_| open_type.layout.get().map_or(0, |view| view.map.len()));
    // Pointing at an expanded row marks all that it holds.
    let marked = Memo::new(move |_| {
        Some(selection.active.get()?..subtree(&open_type.layout.get()?.rows, selection.last.get()?).end)
    });
    let line_in_view = RwSignal::new(None);
    let is_pointed_at = StoredValue::new(false);
    Effect::new(move || {
        let (Some(rows), Some(view)) = (marked.get(), open_type.layout.get()) else {
            return line_in_view.set(None);
        };
        if !is_pointed_at.get_value() {
            let shows_marked = |line: &MapLine| line.cells.iter().any(|cell| rows.contains(&cell.row));
            line_in_view.set(view.map.iter().position(shows_marked));
        }
    });
    let digits = move || open_type.layout.get().map(|view| digits_of(&view)).unwrap_or_default();
    view! {
        <div class="byte-map" style=("--digits", digits) style=("--lines", move || count.get().to_string())>
            {move || open_type.layout.get().map(|view| ruler(&view))}
            <VirtualList
                id="bytes"
                count=count
                row_height=36
                cursor=line_in_view
                row=move |index| map_line(index, &*open_type.layout.get()?, Some((selection, marked)))
                subject=open_type.key
                attr:role="group"
                attr:aria-label="Byte map"
                on:mouseenter=move |_| is_pointed_at.set_value(true)
                on:mouseleave=move |_| {
                    is_pointed_at.set_value(false);
                    selection.hovered.set(None);
                }
            />
        </div>
    }
}

fn written(view: &LayoutView, offset: u64) -> String {
    if view.is_hex { format!("{offset:#x}") } else { offset.to_string() }
}

/// The length of the longest offset.
fn digits_of(view: &LayoutView) -> String {
    written(view, view.map.iter().rev().find_map(|line| line.offset).unwrap_or(0)).len().to_string()
}

/// The number of each byte of a line, and of each bit where the map shows bits.
fn ruler(view: &LayoutView) -> AnyView {
    let line = |title: &'static str, marks: Vec<String>| {
        let marks = marks.into_iter().map(|mark| view! { <span>{mark}</span> }).collect_view();
        view! {
            <div class="map-line ruler" data-unit=title aria-hidden="true">
                <span class="offset">{title}</span><span class="cells">{marks}</span><span class="cache-line"></span>
            </div>
        }
    };
    let bytes = 0..view.bytes_per_line;
    let bits =
        view.bit_numbers.map(|bits| bytes.clone().flat_map(|_| bits).map(|bit| bit.to_string()).collect());
    let bytes = bytes.map(|byte| if view.is_hex { format!("{byte:x}") } else { byte.to_string() });
    (line("+", bytes.collect()), bits.map(|bits| line("bit", bits))).into_any()
}

/// A map that is only looked at.
pub(super) fn whole_map(view: &LayoutView) -> AnyView {
    let lines = (0..view.map.len().min(MAX_WHOLE_LINES)).map(|index| map_line(index, view, None));
    view! {
        <div class="byte-map whole" role="group" aria-label="Byte map" tabindex="0" style=("--digits", digits_of(view))>
            {lines.collect_view()} {left_off(view.map.len().saturating_sub(MAX_WHOLE_LINES))}
        </div>
    }
    .into_any()
}

/// The row at `index` and those below it in the tree.
fn subtree(rows: &[MemberRow], index: usize) -> Range<usize> {
    let depth = rows.get(index).map_or(0, |row| row.depth);
    index..index + 1 + rows.iter().skip(index + 1).take_while(|row| row.depth > depth).count()
}

fn map_line(
    index: usize,
    view: &LayoutView,
    pointing: Option<(Selection, Memo<Option<Range<usize>>>)>,
) -> Option<AnyView> {
    let line = view.map.get(index)?;
    let share = |bits: u32| format!("{}%", f64::from(bits) * 100.0 / (view.bytes_per_line * 8) as f64);
    let has_room = |row: &MemberRow, bits: u32| {
        u64::from(bits) >= view.bytes_per_line || view.bit_numbers.is_some() && !row.mask.is_empty()
    };
    let draw_cell = |&MapCell { row: row_index, start_bit, bits, is_first }: &MapCell| {
        let row = &view.rows[row_index];
        let name = plain_text(&row.name);
        let label = match line.folded {
            Some(bytes) => format!("⋯ {} of {name}", counted(bytes, "more byte")),
            None if is_first && has_room(row, bits) && row.kind != RowKind::Padding => name.clone(),
            None => String::new(),
        };
        let paint = paint(row)
            + if row.mask.is_empty() { "" } else { " bits" }
            + match row.mark {
                Mark::None => "",
                Mark::Effect => " differs",
                Mark::Cause => " cause",
            };
        let class = move || {
            let is_marked = pointing.and_then(|it| it.1.get()).is_some_and(|rows| rows.contains(&row_index));
            format!("cell {paint}{}", if is_marked { " active" } else { "" })
        };
        view! {
            <span
                class=class
                style=format!("left: {}; width: {}", share(start_bit), share(bits))
                title=format!("{name}: offset {}, size {}", row.offset, row.size)
                on:mouseover=move |_| pointing.iter().for_each(|it| it.0.hovered.set(Some(row_index)))
                on:click=move |_| pointing.iter().for_each(|it| it.0.picked.set(Some(row_index)))
            >
                {(!label.is_empty()).then(|| view! { <span>{label.clone()}</span> })}
                {(!label.is_empty() && !row.mask.is_empty()).then(|| view! { <small>{row.mask.clone()}</small> })}
            </span>
        }
    };
    let line = view! {
        <div id=pointing.map(|_| format!("bytes-{index}")) class="map-line" class:starts-cache-line=line.cache_line.is_some()>
            <span class="offset">{line.offset.map(|it| written(view, it))}</span>
            <span class="cells">{line.cells.iter().map(draw_cell).collect_view()}</span>
            <span class="cache-line">{line.cache_line.map(|number| format!("cache line {number}"))}</span>
        </div>
    };
    Some(line.into_any())
}

//! The member tree, with offsets, sizes and holes.

use cxxray_protocol::layout::{MemberRow, RowKind};
use cxxray_protocol::types::plain_text;
use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::prelude::*;

use super::layout::{LayoutState, paint};
use crate::route::Router;
use crate::widgets::{Rows, Sketch, VirtualList, sketch_spelling, sketch_tree_row, sketch_twisty};

#[component]
pub(super) fn MemberTable(state: LayoutState) -> impl IntoView {
    let router = Router::current();
    let count = Memo::new(move |_| state.view.get().map_or(0, |view| view.rows.len()));
    let on_key = move |event: KeyboardEvent| {
        let is_on_link = event_target::<web_sys::Element>(&event).tag_name() == "A";
        let row = state.picked.get().and_then(|index| state.row(index)).filter(|_| !is_on_link);
        if let Some(MemberRow { path, open: Some(open), .. }) = row {
            state.toggles.follow_key(&event.key(), &path, open);
        }
        state.hovered.set(None);
    };
    let on_click = move |event: MouseEvent| {
        let Some(index) = Sketch::row_of(&event) else { return };
        state.picked.set(Some(index));
        let is_on_link = event_target::<web_sys::Element>(&event).tag_name() == "A";
        if let Some(row) = state.row(index).filter(|row| row.open.is_some() && !is_on_link) {
            state.toggles.flip(&row.path);
        }
    };
    // The columns of numbers widen for a huge type.
    let digits = move || {
        let widest = |row: &MemberRow| row.offset.len().max(row.size.len());
        state.view.get().and_then(|view| view.rows.iter().map(widest).max()).unwrap_or(0).to_string()
    };
    view! {
        <div class="members" style=("--digits", digits)>
            <VirtualList
                id="members"
                count=count
                row_height=25
                cursor=state.picked
                row=Rows::sketched(move |index| Some(member_row(index, state.view.get()?.rows.get(index)?, state, router)))
                subject=state.key
                attr:role="treegrid"
                attr:aria-label="Members"
                attr:aria-rowcount=move || count.get() + 1
                on:keydown=on_key
                on:click=on_click
                on:mouseover=move |event| state.hover(&event)
                on:mouseleave=move |_| state.hovered.set(None)
            >
                <div class="member-row heading" role="row">
                    <span class="number" role="columnheader">"Offset"</span>
                    <span class="number" role="columnheader">"Size"</span>
                    <span role="columnheader">"Member"</span>
                    <span role="columnheader">"Type"</span>
                </div>
            </VirtualList>
        </div>
    }
}

fn member_row(index: usize, row: &MemberRow, state: LayoutState, router: Router) -> Sketch {
    let swatch = (row.open != Some(true)).then(|| Sketch::element("span", format!("swatch {}", paint(row))));
    let straddle = row
        .straddles
        .then(|| Sketch::element("span", "straddle").set("title", "Lies across a cache line boundary"));
    let cell = |class: &'static str| Sketch::element("span", class).set("role", "gridcell");
    let name = cell("name")
        .set("title", plain_text(&row.name))
        .holding(swatch)
        .holding(row.open.map(sketch_twisty))
        .holding(sketch_spelling(&row.name, router))
        .holding(straddle);
    let type_name = cell("muted")
        .set("title", plain_text(&row.type_name))
        .holding(sketch_spelling(&row.type_name, router));
    let padding = if row.kind == RowKind::Padding { " padding" } else { "" };
    let active = if state.active.get() == Some(index) { " active" } else { "" };
    let line = Sketch::element("div", format!("member-row{padding}{active}"));
    sketch_tree_row(line, row.depth, row.open, state.picked.get() == Some(index))
        .for_row(index)
        .set("id", format!("members-{index}"))
        .set("role", "row")
        .set("aria-rowindex", (index + 2).to_string())
        .holding([cell("number").saying(&row.offset), cell("number").saying(&row.size), name, type_name])
}

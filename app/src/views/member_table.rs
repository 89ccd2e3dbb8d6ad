//! The member tree, with offsets, sizes and holes.

use cxxray_protocol::layout::{MemberRow, RowKind};
use cxxray_protocol::types::plain_text;
use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::prelude::*;

use super::layout::{LayoutState, paint};
use crate::widgets::{VirtualList, spelling, tree_level, twisty};

#[component]
pub(super) fn MemberTable(state: LayoutState) -> impl IntoView {
    let count = Memo::new(move |_| state.view.get().map_or(0, |view| view.rows.len()));
    let on_key = move |event: KeyboardEvent| {
        let is_on_link = event_target::<web_sys::Element>(&event).tag_name() == "A";
        let row = state.picked.get().and_then(|index| state.row(index)).filter(|_| !is_on_link);
        if let Some(MemberRow { path, open: Some(open), .. }) = row {
            state.toggles.follow_key(&event.key(), &path, open);
        }
        state.hovered.set(None);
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
                row=move |index| Some(member_row(index, state.row(index)?, state))
                attr:role="treegrid"
                attr:aria-label="Members"
                attr:aria-rowcount=move || count.get() + 1
                on:keydown=on_key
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

fn member_row(index: usize, row: MemberRow, state: LayoutState) -> AnyView {
    let swatch =
        (row.open != Some(true)).then(|| view! { <span class=format!("swatch {}", paint(&row))></span> });
    let straddle = row
        .straddles
        .then(|| view! { <span class="straddle" title="Lies across a cache line boundary"></span> });
    let (path, open) = (row.path.clone(), row.open);
    let on_click = move |event: MouseEvent| {
        state.picked.set(Some(index));
        if open.is_some() && event_target::<web_sys::Element>(&event).tag_name() != "A" {
            state.toggles.flip(&path);
        }
    };
    view! {
        <div
            id=format!("members-{index}")
            class="member-row"
            class:padding=row.kind == RowKind::Padding
            class:active=move || state.active.get() == Some(index)
            role="row"
            aria-rowindex=index + 2
            {..tree_level(row.depth)}
            aria-expanded=open.map(|open| open.to_string())
            aria-selected=move || (state.picked.get() == Some(index)).to_string()
            on:mouseenter=move |_| state.hovered.set(Some(index))
            on:click=on_click
        >
            <span class="number" role="gridcell">{row.offset}</span>
            <span class="number" role="gridcell">{row.size}</span>
            <span class="name" role="gridcell" title=plain_text(&row.name)>
                {swatch} {open.map(|open| twisty(Some(open)))} {spelling(&row.name)} {straddle}
            </span>
            <span class="muted" role="gridcell" title=plain_text(&row.type_name)>{spelling(&row.type_name)}</span>
        </div>
    }
    .into_any()
}

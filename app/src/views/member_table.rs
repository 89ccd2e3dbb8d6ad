//! The member tree, with offsets, sizes and holes.

use cxxray_protocol::layout::{MemberRow, RowKind};
use cxxray_protocol::types::plain_text;
use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::prelude::*;

use super::layout::{Selection, paint};
use super::open_type::OpenType;
use crate::widgets::{VirtualList, abridged, spelling, tree_level, twisty};

#[component]
pub(super) fn MemberTable(open_type: OpenType, selection: Selection) -> impl IntoView {
    let count = Memo::new(move |_| open_type.layout.get().map_or(0, |view| view.rows.len()));
    let on_key = move |event: KeyboardEvent| {
        let row =
            selection.picked.get().and_then(|index| open_type.member(index)).filter(|_| !is_on_link(&event));
        if let Some(MemberRow { path, open: Some(open), .. }) = row {
            open_type.toggles.follow_key(&event.key(), &path, open);
        }
        selection.hovered.set(None);
    };
    // The columns of numbers widen for a huge type.
    let digits = move || {
        let widest = |row: &MemberRow| row.offset.len().max(row.size.len());
        open_type.layout.get().and_then(|view| view.rows.iter().map(widest).max()).unwrap_or(0).to_string()
    };
    view! {
        <div class="members" style=("--digits", digits)>
            <VirtualList
                id="members"
                count=count
                row_height=25
                cursor=selection.picked
                row=move |index| Some(member_row(index, open_type.member(index)?, open_type, selection))
                subject=open_type.key
                attr:role="treegrid"
                attr:aria-label="Members"
                attr:aria-rowcount=move || count.get() + 1
                on:keydown=on_key
                on:mouseleave=move |_| selection.hovered.set(None)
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

fn member_row(index: usize, row: MemberRow, open_type: OpenType, selection: Selection) -> AnyView {
    let is_on_map = row.kind == RowKind::Hidden || row.open != Some(true) && row.kind != RowKind::Slot;
    let swatch = is_on_map.then(|| view! { <span class=format!("swatch {}", paint(&row))></span> });
    let straddle = row
        .straddles
        .then(|| view! { <span class="straddle" title="Lies across a cache line boundary"></span> });
    let MemberRow { path, depth, kind, name, type_name, offset, size, open, mask, .. } = row;
    let on_click = move |event: MouseEvent| {
        selection.picked.set(Some(index));
        if open.is_some() && !is_on_link(&event) {
            open_type.toggles.flip(&path);
        }
    };
    view! {
        <div
            id=format!("members-{index}")
            class="member-row"
            class:padding={kind == RowKind::Padding}
            class:active=move || (selection.active.get()..=selection.last.get()).contains(&Some(index))
            role="row"
            aria-rowindex=index + 2
            {..tree_level(depth)}
            aria-expanded=open.map(|open| open.to_string())
            aria-selected=move || (selection.picked.get() == Some(index)).to_string()
            on:click=on_click
            on:mouseover=move |_| selection.hovered.set(Some(index))
        >
            <span class="number" role="gridcell">{offset}</span>
            <span class="number" role="gridcell">{size}</span>
            <span class="name" role="gridcell" title=plain_text(&name)>
                {swatch} {open.is_some().then(|| twisty(open))} {if kind == RowKind::Field { abridged(&plain_text(&name)) } else { spelling(&name) }} {straddle}
            </span>
            <span class="muted" role="gridcell" title=plain_text(&type_name)>
                {spelling(&type_name)} {(!mask.is_empty()).then(|| view! { <span class="mask" data-mask=mask></span> })}
            </span>
        </div>
    }
    .into_any()
}

fn is_on_link(event: &web_sys::Event) -> bool {
    event_target::<web_sys::Element>(event).tag_name() == "A"
}

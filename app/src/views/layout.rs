//! The Layout tab: the member tree beside the byte map.

use cxxray_protocol::layout::{LayoutView, MemberRow, RowKind, ShowLayout};
use cxxray_protocol::types::plain_text;
use leptos::prelude::*;

use super::byte_map::ByteMap;
use super::member_table::MemberTable;
use crate::dump::{Dump, Watched};
use crate::widgets::{Choice, Toggles};
use crate::workspace::Workspace;

/// The number of member colours in the style sheet.
const COLOURS: u32 = 7;
const CACHE_LINES: &[(u64, &str)] =
    &[(32, "32-byte cache lines"), (64, "64-byte cache lines"), (128, "128-byte cache lines")];

/// What the member tree and the byte map share. Rows are named by their index.
#[derive(Clone, Copy)]
pub(super) struct LayoutState {
    pub(super) view: Watched<LayoutView>,
    pub(super) toggles: Toggles,
    /// The row picked with a click or the keyboard.
    pub(super) picked: RwSignal<Option<usize>>,
    pub(super) hovered: RwSignal<Option<usize>>,
    /// The hovered row, or else the picked one.
    pub(super) active: Memo<Option<usize>>,
}

impl LayoutState {
    pub(super) fn new(view: Watched<LayoutView>, toggles: Toggles) -> Self {
        let (picked, hovered) = (RwSignal::new(None), RwSignal::new(None));
        Self { view, toggles, picked, hovered, active: Memo::new(move |_| hovered.get().or(picked.get())) }
    }

    pub(super) fn row(self, index: usize) -> Option<MemberRow> {
        self.view.get()?.rows.get(index).cloned()
    }
}

#[component]
pub(super) fn LayoutTab(key: String) -> impl IntoView {
    let toggles = Toggles::default();
    let cache_line = Workspace::current().cache_line_bytes;
    let view = Dump::current().watch(move || ShowLayout {
        key: key.clone(),
        toggled: toggles.get(),
        cache_line_bytes: cache_line.get(),
    });
    let state = LayoutState::new(view, toggles);
    view! {
        {move || view.error().map(|message| view! { <p class="callout error" role="alert">{message}</p> })}
        <div class="layout" hidden=move || view.get().is_none_or(|view| view.rows.is_empty())>
            <div class="pane">
                <MemberTable state=state />
                <div class="card explanation" aria-live="polite" tabindex="0">
                    {move || match state.active.get().and_then(|index| state.row(index)) {
                        Some(row) => explanation(row),
                        None => view! { <p class="muted">"Point at a member or a hole to see why it lies there."</p> }.into_any(),
                    }}
                </div>
            </div>
            <div class="pane">
                <ByteMap state=state />
                <Choice label="Cache line size" value=cache_line options=CACHE_LINES />
            </div>
        </div>
    }
}

fn explanation(row: MemberRow) -> AnyView {
    let question = match row.kind {
        _ if row.offset.is_empty() => view! { <code>{plain_text(&row.name)}</code> }.into_any(),
        RowKind::Padding => format!("Why is there padding at {}?", row.offset).into_any(),
        RowKind::Hidden => format!("Why is there a {} at {}?", plain_text(&row.name), row.offset).into_any(),
        RowKind::Base | RowKind::Field => {
            view! { "Why is " <code>{plain_text(&row.name)}</code> " at " {row.offset} "?" }.into_any()
        }
    };
    let notes: Vec<_> =
        std::iter::once(row.comment).chain(row.facts).filter(|note| !note.is_empty()).collect();
    view! {
        <h2>{question}</h2>
        <p>{row.reason} {row.straddles.then_some(" It lies across two cache lines.")}</p>
        <p class="muted">{notes.join(" · ")}</p>
    }
    .into_any()
}

/// The style class that colours a row in both the tree and the map.
pub(super) fn paint(row: &MemberRow) -> String {
    match row.kind {
        RowKind::Padding => "paint-padding".to_owned(),
        RowKind::Hidden => "paint-hidden".to_owned(),
        RowKind::Base | RowKind::Field => format!("paint-{}", row.colour % COLOURS),
    }
}

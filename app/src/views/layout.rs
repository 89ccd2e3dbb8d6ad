//! The Layout tab: the member tree beside the byte map.

use cxxray_protocol::layout::{LayoutView, MemberRow, RowKind, ShowLayout};
use cxxray_protocol::types::{DescribeType, TypeView, plain_text};
use leptos::ev::MouseEvent;
use leptos::prelude::*;

use super::better_order::BetterOrderCard;
use super::byte_map::ByteMap;
use super::member_table::MemberTable;
use crate::dump::{Dump, Watched};
use crate::format::counted;
use crate::widgets::{Choice, Keyed, Sketch, Toggles, effect};
use crate::workspace::Workspace;

/// The number of member colours in the style sheet.
const COLOURS: u32 = 7;
const CACHE_LINES: &[(u64, &str)] = &[(32, "32 bytes"), (64, "64 bytes"), (128, "128 bytes")];
const MAX_STRADDLERS_NAMED: usize = 4;

/// The type that is open, and what its member tree and byte map share. Rows are named by their index.
///
/// It lasts from one type to the next, and so do the views: changing them is much quicker than building them.
#[derive(Clone, Copy)]
pub(super) struct LayoutState {
    pub(super) described: Watched<TypeView>,
    pub(super) view: Watched<LayoutView>,
    /// The key that those two answer.
    pub(super) key: Memo<Option<String>>,
    is_reordered: RwSignal<bool>,
    pub(super) are_doubts_unfolded: RwSignal<bool>,
    pub(super) toggles: Toggles,
    /// The row picked with a click or the keyboard.
    pub(super) picked: RwSignal<Option<usize>>,
    pub(super) hovered: RwSignal<Option<usize>>,
    /// The hovered row, or else the picked one.
    pub(super) active: Memo<Option<usize>>,
}

impl LayoutState {
    /// Follows the type that `wanted` names.
    pub(super) fn new(wanted: Memo<Option<String>>) -> Self {
        let (toggles, is_reordered) = (Toggles::default(), RwSignal::new(false));
        let (picked, hovered) = (RwSignal::new(None), RwSignal::new(None));
        let cache_line = Workspace::current().cache_line_bytes;
        let asked = StoredValue::new(None);
        let (described, view) = Dump::current().watch_both(move || {
            let key = wanted.get();
            if std::mem::replace(&mut *asked.write_value(), key.clone()) != key {
                toggles.clear();
                is_reordered.set(false);
            }
            let layout = ShowLayout {
                key: key?,
                toggled: toggles.get(),
                cache_line_bytes: cache_line.get(),
                is_reordered: is_reordered.get(),
            };
            Some((DescribeType { key: layout.key.clone() }, layout))
        });
        let key = Memo::new(move |_| described.has_come().then(|| asked.get_value()).flatten());
        let are_doubts_unfolded = RwSignal::new(false);
        effect(move || key.with(|_| (picked.set(None), hovered.set(None), are_doubts_unfolded.set(false))));
        let active = Memo::new(move |_| hovered.get().or(picked.get()));
        Self { described, view, key, is_reordered, are_doubts_unfolded, toggles, picked, hovered, active }
    }

    pub(super) fn hover(self, event: &MouseEvent) {
        Sketch::row_of(event).inspect(|&index| self.hovered.set(Some(index)));
    }

    pub(super) fn row(self, index: usize) -> Option<MemberRow> {
        self.view.get()?.rows.get(index).cloned()
    }
}

#[component]
pub(super) fn LayoutTab(state: LayoutState) -> impl IntoView {
    let LayoutState { view, key, is_reordered, .. } = state;
    let cache_line = Workspace::current().cache_line_bytes;
    view! {
        {move || view.error().map(|message| view! { <p class="callout error" role="alert">{message}</p> })}
        <div class="layout" class:reordered=is_reordered hidden=move || view.get().is_none_or(|view| view.rows.is_empty())>
            <div class="pane">
                <MemberTable state=state />
                <div class="card explanation" aria-live="polite" tabindex="0">
                    {move || match state.active.get().and_then(|index| state.row(index)) {
                        Some(row) => explanation(row),
                        None => view! { <p class="muted">"Point at a member or a hole to see why it lies there."</p> }.into_any(),
                    }}
                </div>
            </div>
            <div class="pane" hidden=move || view.get().is_some_and(|view| view.map.is_empty())>
                <ByteMap state=state />
                <p class="cache-lines muted">
                    {move || view.get().map(|view| format!("In {} of", counted(view.cache_lines, "cache line")))}
                    <Choice label="Cache line size" value=cache_line options=CACHE_LINES />
                    {move || view.get().and_then(|view| straddlers(&view.straddlers))}
                </p>
                <Keyed each=move || key.get() key=String::clone children=move |key| view! { <BetterOrderCard key=key is_previewed=is_reordered /> } />
            </div>
        </div>
    }
}

fn straddlers(names: &[String]) -> Option<AnyView> {
    let (named, rest) = names.split_at(names.len().min(MAX_STRADDLERS_NAMED));
    let more = (!rest.is_empty()).then_some(" and more");
    let line = view! { <span><span class="straddle"></span>" Across a boundary: " <code>{named.join(", ")}</code> {more}</span> };
    (!names.is_empty()).then(|| line.into_any())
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
        <p>{row.reason} {row.straddles.then_some(" It lies across a cache line boundary.")}</p>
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

//! The Layout tab: the member tree beside the byte map.

use cxxray_protocol::layout::{MemberRow, RowKind};
use cxxray_protocol::share::View;
use cxxray_protocol::types::plain_text;
use leptos::prelude::*;

use super::better_order::BetterOrderCard;
use super::byte_map::ByteMap;
use super::member_table::MemberTable;
use super::open_type::OpenType;
use super::share::{link_button, report_buttons};
use crate::format::counted;
use crate::route::Router;
use crate::widgets::{Choice, place, prose, splitter};
use crate::workspace::Workspace;

/// The number of member colours in the style sheet.
const COLOURS: u32 = 7;
const CACHE_LINES: &[(u64, &str)] = &[(32, "32 bytes"), (64, "64 bytes"), (128, "128 bytes")];
const MAX_STRADDLERS_NAMED: usize = 4;

/// The row that both the member tree and the byte map mark, by its index.
#[derive(Clone, Copy)]
pub(super) struct Selection {
    /// The row picked with a click or the keyboard.
    pub(super) picked: RwSignal<Option<usize>>,
    pub(super) hovered: RwSignal<Option<usize>>,
    /// The hovered row, or else the picked one.
    pub(super) active: Memo<Option<usize>>,
    /// The last of several rows that are pointed at together, since one line declares them.
    pub(super) last: Memo<Option<usize>>,
}

impl Selection {
    /// Each type starts with nothing selected but what was sought.
    pub(super) fn within(open_type: OpenType) -> Self {
        let (picked, hovered) = (RwSignal::new(None), RwSignal::new(None));
        let finding =
            Memo::new(move |_| open_type.layout.get().map(|view| view.finding.clone()).unwrap_or_default());
        Effect::new(move || {
            _ = (open_type.key.get(), finding.get());
            picked.set(untrack(|| open_type.layout.get()?.found));
            hovered.set(None);
        });
        let workspace = Workspace::current();
        let on_line = move |is_last: bool| {
            let (line, view, path) =
                (workspace.pointed_line.get()?, open_type.layout.get()?, workspace.edited_path.read());
            let is_there =
                |row: &MemberRow| row.place.as_ref().is_some_and(|at| at.line == line && at.path == *path);
            let first = view.rows.iter().position(is_there)?;
            // A member that is unfolded twice has the same lines in both places.
            let is_beside = |row: &&MemberRow| is_there(row) || row.kind == RowKind::Padding;
            let more = view.rows[first..]
                .iter()
                .take_while(is_beside)
                .enumerate()
                .filter(|it| is_there(it.1))
                .last();
            Some(first + more.filter(|_| is_last).map_or(0, |it| it.0))
        };
        let active = Memo::new(move |_| hovered.get().or(on_line(false)).or(picked.get()));
        Effect::new(move || {
            // A new layout alone marks nothing, since that would scroll the editor under the typing.
            let row = hovered.get().or(picked.get()).and_then(|index| untrack(|| open_type.member(index)));
            workspace.marked_place.set(row.and_then(|it| it.place).map(|at| (at.path, at.line)));
        });
        on_cleanup(move || workspace.marked_place.set(None));
        let last = Memo::new(move |_| on_line(true).filter(|_| hovered.get().is_none()).or(active.get()));
        Self { picked, hovered, active, last }
    }
}

#[component]
pub(super) fn LayoutTab(open_type: OpenType, selection: Selection) -> impl IntoView {
    let OpenType { layout: view, key, is_reordered, .. } = open_type;
    let cache_line = Workspace::current().cache_line_bytes;
    view! {
        {view.error_view()}
        <div class="layout" class:reordered=is_reordered hidden=move || view.get().is_none_or(|view| view.rows.is_empty())>
            <div class="pane">
                {finder(open_type)}
                <MemberTable open_type=open_type selection=selection />
                <div class="card explanation" aria-live="polite" tabindex="0">
                    {move || match selection.active.get().and_then(|index| open_type.member(index)) {
                        Some(row) => explanation(row),
                        None => view! { <p class="muted">"Point at a member or a hole to see why it lies there."</p> }.into_any(),
                    }}
                </div>
                {splitter("Width of the members")}
            </div>
            <div class="pane map-pane" hidden=move || view.get().is_some_and(|view| view.map.is_empty())>
                <ByteMap open_type=open_type selection=selection />
                <p class="cache-lines muted">
                    {move || view.get().map(|view| format!("In {} of", counted(view.cache_lines, "cache line")))}
                    <Choice label="Cache line size" value=cache_line options=CACHE_LINES />
                    {move || view.get().and_then(|view| straddlers(&view.straddlers))}
                </p>
                <For each=move || key.get() key=String::clone children=move |key| view! {
                    <div class="toolbar share">{share(key.clone(), open_type)}</div>
                    <BetterOrderCard key=key is_previewed=is_reordered />
                } />
            </div>
        </div>
    }
}

fn finder(open_type: OpenType) -> AnyView {
    let (router, is_hex) = (Router::current(), Workspace::current().is_hex);
    view! {
        <div class="toolbar finder">
            <input
                type="text"
                aria-label="Find an offset or a member"
                placeholder="+0x148, or a member"
                spellcheck="false"
                prop:value=open_type.find
                on:input:target=move |event| router.replace(router.get_untracked().with_detail("find", &event.target().value()))
            />
            <span class="spacer" role="status">{move || open_type.layout.get().map(|view| prose(&view.finding))}</span>
            <button type="button" title="Offsets in hexadecimal" aria-pressed=move || is_hex.get().to_string() on:click=move |_| is_hex.set(!is_hex.get())>
                "Hex"
            </button>
        </div>
    }
    .into_any()
}

fn share(key: String, open_type: OpenType) -> impl IntoView {
    let shown = key.clone();
    let view = move || View::Layout(open_type.question(shown.clone()));
    (report_buttons("svg", key.clone(), view), link_button(key))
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
        RowKind::Slot => {
            view! { "Slot " {row.size} " calls " <code>{plain_text(&row.name)}</code> }.into_any()
        }
        RowKind::Base | RowKind::Field => {
            view! { "Why is " <code>{plain_text(&row.name)}</code> " at " {row.offset} "?" }.into_any()
        }
    };
    let notes: Vec<_> =
        std::iter::once(row.comment).chain(row.facts).filter(|note| !note.is_empty()).collect();
    view! {
        {bit_ruler(&row.mask)}
        <h2>{question}</h2>
        <p>{row.reason} {row.straddles.then_some(" It lies across a cache line boundary.")}</p>
        <p class="muted">{row.place.as_ref().map(|at| (place(at), (!notes.is_empty()).then_some(" · ")))} {notes.join(" · ")}</p>
    }
    .into_any()
}

/// The bits of the bytes that a bit-field touches, the highest first, with its own marked.
fn bit_ruler(mask: &str) -> Option<AnyView> {
    let digits = mask.strip_prefix("0x")?;
    let bits = u128::from_str_radix(digits, 16).ok()?;
    let cells =
        (0..4 * digits.len()).rev().map(|bit| view! { <span class:set={bits >> bit & 1 == 1}>{bit}</span> });
    Some(view! { <p class="bit-ruler" role="img" aria-label=format!("Mask {mask}")>{cells.collect_view()}</p> }.into_any())
}

/// The style class that colours a row in both the tree and the map.
pub(super) fn paint(row: &MemberRow) -> String {
    match row.kind {
        RowKind::Padding => "paint-padding".to_owned(),
        RowKind::Hidden | RowKind::Slot => "paint-hidden".to_owned(),
        RowKind::Base | RowKind::Field => format!("paint-{}", row.colour % COLOURS),
    }
}

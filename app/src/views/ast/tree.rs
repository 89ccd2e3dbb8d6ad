//! The nodes as a tree that folds.

use cxxray_protocol::ast::{NodeRow, RevealNode, ShowNodes};
use cxxray_protocol::diagram::Folds;
use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::View;
use crate::dump::Dump;
use crate::widgets::{VirtualList, tree_level, twisty};

/// Rows deeper than this are indented less, so that they stay in view.
const FULLY_INDENTED: u32 = 16;

#[component]
pub(super) fn NodeTree(view: View, folds: RwSignal<Folds>) -> impl IntoView {
    let dump = Dump::current();
    let (cursor, drawn) = (RwSignal::new(None), RwSignal::new(0..0));
    let question = move |range| ShowNodes { scope: view.scope(), folds: folds.get(), range };
    let rows = dump.watch(move || question(drawn.get()));
    let count = Memo::new(move |_| rows.get().map_or(0, |rows| rows.count));
    let row =
        move |index: usize| rows.get().and_then(|it| it.rows.get(index.checked_sub(it.start)?).cloned());

    // The address and the cursor follow each other. This is the address that they last agreed on.
    let agreed = StoredValue::new(None::<String>);
    // A cursor that follows the address must not write it again: Back may have changed it since.
    let revealed = StoredValue::new(None::<usize>);
    let reveal = move |address: String| {
        let question =
            RevealNode { scope: view.scope(), folds: folds.get_untracked(), address: address.clone() };
        spawn_local(async move {
            let answer = dump.ask(question).await.ok();
            if let Some((revealing, row)) = answer.filter(|_| view.node.try_get_untracked() == Some(address))
            {
                revealed.set_value(row);
                folds.set(revealing);
                cursor.set(row);
            }
        });
    };
    Effect::new(move || {
        let address = view.node.get();
        if agreed.write_value().replace(address.clone()).as_ref() != Some(&address) {
            if address.is_empty() { cursor.set(None) } else { reveal(address) }
        }
    });
    let pick =
        move |address: &str| view.router.replace(view.router.get_untracked().with_detail("node", address));
    let with_picked = move |action: Box<dyn FnOnce(NodeRow)>| {
        let Some(index) = cursor.get_untracked() else { return };
        let question = untrack(|| question(index..index + 1));
        spawn_local(async move {
            let picked = dump.ask(question).await.ok().and_then(|mut it| it.rows.pop());
            picked.filter(|_| !cursor.is_disposed()).map(action);
        });
    };
    Effect::new(move || {
        if cursor.get() != revealed.write_value().take() {
            with_picked(Box::new(move |row| {
                agreed.set_value(Some(row.address.clone()));
                pick(&row.address);
            }));
        }
    });
    let on_key = move |event: KeyboardEvent| {
        let key = event.key();
        if event.alt_key() || !matches!(key.as_str(), "ArrowLeft" | "ArrowRight" | "Enter" | " ") {
            return;
        }
        event.prevent_default();
        with_picked(Box::new(move |row| match (key.as_str(), row.open) {
            ("ArrowRight", Some(true)) => cursor.update(|cursor| *cursor = cursor.map(|index| index + 1)),
            ("ArrowLeft", None | Some(false)) => _ = row.parent.as_deref().map(pick),
            (_, Some(open)) => folds.write().choices.push((row.address, !open)),
            (_, None) => {}
        }));
    };

    view! {
        {rows.error_view()}
        <VirtualList
            id="nodes"
            count=count
            row_height=22
            cursor=cursor
            drawn_rows=drawn
            row=move |index| Some(row(index).map_or_else(|| placeholder(index), |row| node_row(index, row, cursor, folds)))
            attr:role="tree"
            attr:aria-label="Syntax tree"
            on:keydown=on_key
        />
    }
}

/// Keeps the room of a row that is on its way.
fn placeholder(index: usize) -> AnyView {
    view! { <div id=format!("nodes-{index}") role="treeitem" aria-label="Loading" aria-selected="false"></div> }.into_any()
}

fn node_row(index: usize, row: NodeRow, cursor: RwSignal<Option<usize>>, folds: RwSignal<Folds>) -> AnyView {
    let NodeRow { address, depth, open, kind, category, is_implicit, name, caption, place, .. } = row;
    let is_picked = move || cursor.get() == Some(index);
    let on_click = move |event: MouseEvent| {
        // A first click on an open row only picks it, so that looking at a node does not hide its children.
        let is_on_twisty = event_target::<web_sys::Element>(&event).class_list().contains("handle");
        if let Some(open) = open.filter(|&open| !open || is_on_twisty || is_picked()) {
            folds.write().choices.push((address.clone(), !open));
        }
        cursor.set(Some(index));
    };
    let steps = f64::from(depth.min(FULLY_INDENTED)) + f64::from(depth.saturating_sub(FULLY_INDENTED)).sqrt();
    view! {
        <div
            id=format!("nodes-{index}")
            class="list-row node-row"
            class:cursor=is_picked
            class:implicit=is_implicit
            role="treeitem"
            {..tree_level(depth)}
            style=("--steps", steps.to_string())
            aria-expanded=open.map(|open| open.to_string())
            aria-selected=move || is_picked().to_string()
            on:click=on_click
        >
            <span class="handle">{twisty(open)}</span>
            <span class="kind" data-category=category>{kind}</span> " "
            <span class="label">{name}</span> " "
            <span class="context" title=caption.clone()>{caption.clone()}</span> " "
            <span class="figure">{place}</span>
        </div>
    }
    .into_any()
}

//! The sidebar: the search field and the list of types.

use cxxray_protocol::list::{Grouping, ListRow, ListTypes, Order, Target};
use leptos::ev::{self, KeyboardEvent};
use leptos::html::Input;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::dump::Dump;
use crate::format::grouped;
use crate::route::Router;
use crate::widgets::{Choice, Toggles, VirtualList, abridged, splitter, step, tree_level, twisty};

const GROUPINGS: &[(Grouping, &str)] = &[(Grouping::Namespace, "By namespace"), (Grouping::File, "By file")];
const ORDERS: &[(Order, &str)] =
    &[(Order::Name, "Sort: name"), (Order::Size, "Sort: size"), (Order::Padding, "Sort: padding")];

#[component]
pub(super) fn TypeList(shown: Memo<Option<String>>) -> impl IntoView {
    let (router, dump) = (Router::current(), Dump::current());
    let search = RwSignal::new(String::new());
    let grouping = RwSignal::new(Grouping::default());
    let order = RwSignal::new(Order::default());
    let toggles = Toggles::default();
    let cursor = RwSignal::new(None::<usize>);
    let question = move || ListTypes {
        search: search.get(),
        grouping: grouping.get(),
        order: order.get(),
        toggled: toggles.get(),
        within: search.read().trim_start().starts_with('+').then(|| shown.get()).flatten(),
    };
    let list = dump.watch(question);
    let count = Memo::new(move |_| list.get().map_or(0, |list| list.rows.len()));
    let row_at = move |index: usize| list.get()?.rows.get(index).cloned();

    // The cursor goes to the type being shown, however the user got there.
    Effect::new(move || {
        let (Some(key), Some(list)) = (shown.get(), untrack(|| list.get())) else { return };
        let target = Target::Type(key);
        if let Some(index) = list.rows.iter().position(|row| row.target == target) {
            cursor.set(Some(index));
        }
    });
    let press = move |key: &str, row: &ListRow| match &row.target {
        Target::Group { id, open } => toggles.follow_key(key, id, *open),
        Target::Type(type_key) if key == "Enter" => {
            router.go(router.get_untracked().with_member(type_key, &row.find))
        }
        Target::Type(_) => {}
    };
    let on_search_key = move |event: KeyboardEvent| match event.key().as_str() {
        key @ ("ArrowDown" | "ArrowUp") => {
            event.prevent_default();
            cursor.set(step(key, cursor.get(), count.get()));
        }
        // A quick typist's Enter comes before the hits do.
        "Enter" => {
            let (question, index) = (question(), cursor.get());
            spawn_local(async move {
                let hits = dump.ask(question).await.unwrap_or_default();
                index.and_then(|index| hits.rows.get(index)).inspect(|row| press("Enter", row));
            });
        }
        _ => {}
    };
    let on_search = move |text: String| {
        cursor.set((!text.trim().is_empty()).then_some(0));
        search.set(text);
    };
    let draw_row = move |index: usize| Some(list_row(index, row_at(index)?, cursor, shown, toggles));
    let footnote = move || match list.get()? {
        list if list.rows.is_empty() && search.read().is_empty() => {
            Some("This dump has no types.".to_owned())
        }
        list if list.rows.is_empty() && search.read().starts_with('+') => {
            Some("Open a type, and give an offset within it, such as +0x148.".to_owned())
        }
        list if list.rows.is_empty() => Some("Nothing matches.".to_owned()),
        list => (list.left_off > 0)
            .then(|| format!("{} weaker matches not shown.", grouped(list.left_off as u64))),
    };

    view! {
        <aside class="sidebar" aria-label="Types">
            <div class="search">
                <input
                    node_ref=focus_on_slash()
                    type="search"
                    role="searchbox"
                    aria-label="Search types and members"
                    aria-controls="types"
                    aria-keyshortcuts="/"
                    placeholder="Search types and members"
                    autocomplete="off"
                    spellcheck="false"
                    on:input:target=move |event| on_search(event.target().value())
                    on:keydown=on_search_key
                />
                <kbd aria-hidden="true">"/"</kbd>
            </div>
            <div class="toolbar" hidden=move || !search.read().trim().is_empty()>
                <Choice label="Group types" value=grouping options=GROUPINGS />
                <Choice label="Sort types" value=order options=ORDERS />
            </div>
            <VirtualList
                id="types"
                count=count
                row_height=26
                cursor=cursor
                row=draw_row
                subject=Memo::new(move |_| list.get().map(|_| search.get_untracked()))
                attr:role="tree"
                attr:aria-label="Types"
                on:keydown=move |event| _ = cursor.get().and_then(row_at).map(|row| press(&event.key(), &row))
            />
            <p class="muted footnote" role="status">{footnote}</p>
            {splitter("Width of the list of types")}
        </aside>
    }
}

fn list_row(
    index: usize,
    ListRow { depth, label, context, kind, find, figure, target }: ListRow,
    cursor: RwSignal<Option<usize>>,
    shown: Memo<Option<String>>,
    toggles: Toggles,
) -> AnyView {
    let router = Router::current();
    let (key, open) = match &target {
        Target::Type(key) => (Some(key.clone()), None),
        Target::Group { open, .. } => (None, Some(*open)),
    };
    let title = key.clone().unwrap_or_else(|| label.clone());
    let href = {
        let key = key.clone();
        move || {
            key.as_ref().map(|key| {
                if find.is_empty() {
                    router.type_href(key)
                } else {
                    router.get().with_member(key, &find).href()
                }
            })
        }
    };
    let on_click = move |_| {
        cursor.set(Some(index));
        if let Target::Group { id, .. } = &target {
            toggles.flip(id);
        }
    };
    view! {
        <a
            id=format!("types-{index}")
            class="list-row"
            class:group=open.is_some() && kind.is_empty()
            aria-label=format!("{label} {context} {figure}")
            aria-description=kind.clone()
            class:cursor=move || cursor.get() == Some(index)
            role="treeitem"
            tabindex="-1"
            {..tree_level(depth)}
            title=title
            href=href
            aria-expanded=open.map(|open| open.to_string())
            aria-selected=move || (key.is_some() && *shown.read() == key).to_string()
            on:click=on_click
        >
            {open.is_some().then(|| twisty(open))}
            {(open.is_none() && !kind.is_empty()).then(|| view! { <span class="kind-mark" data-kind=kind.clone() title=kind.clone()></span> })}
            <span class="label">{if depth == 0 && open.is_some() && kind.is_empty() { label.clone().into_any() } else { abridged(&label) }}</span>
            <span class="context" title=context.clone()>{context.clone()}</span>
            <span class="figure">{figure.clone()}</span>
        </a>
    }
    .into_any()
}

/// A handle for the field that the `/` key goes to, unless the user is typing elsewhere.
fn focus_on_slash() -> NodeRef<Input> {
    let field = NodeRef::<Input>::new();
    let listener = window_event_listener(ev::keydown, move |event| {
        let is_typing =
            event_target::<web_sys::Element>(&event).matches("input, textarea, select") == Ok(true);
        if let Some(field) = field.get_untracked().filter(|_| event.key() == "/" && !is_typing) {
            event.prevent_default();
            let _ = field.focus();
            field.select();
        }
    });
    on_cleanup(move || listener.remove());
    field
}

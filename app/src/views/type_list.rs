//! The sidebar: the search field and the list of types.

use cxxray_protocol::list::{Grouping, ListRow, ListTypes, Order, Target};
use leptos::ev::{self, KeyboardEvent, MouseEvent};
use leptos::html::Input;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::dump::Dump;
use crate::format::grouped;
use crate::route::Router;
use crate::widgets::{
    Choice, Rows, SETTLING_TIME, Sketch, Toggles, VirtualList, effect, sketch_tree_row, sketch_twisty, step,
};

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
    };
    let list = dump.watch(question);
    let count = Memo::new(move |_| list.get().map_or(0, |list| list.rows.len()));
    let row_at = move |index: usize| list.get()?.rows.get(index).cloned();
    let shown_type = Memo::new(move |_| shown.get().map(Target::Type));

    // The cursor goes to the type being shown, however the user got there, unless they move it first.
    effect(move || {
        let (shown, before) = (shown_type.get()?, cursor.get_untracked());
        let index = untrack(move || list.get())?.rows.iter().position(|row| row.target == shown)?;
        let reveal = move || {
            let is_wanted =
                cursor.try_get_untracked() == Some(before) && shown_type.get_untracked() == Some(shown);
            if is_wanted {
                cursor.set(Some(index));
            }
        };
        set_timeout(reveal, SETTLING_TIME);
        Some(())
    });
    let press = move |key: &str, row: &ListRow| match &row.target {
        Target::Group { id, open } => toggles.follow_key(key, id, *open),
        Target::Type(type_key) if key == "Enter" => router.go(router.get_untracked().with_type(type_key)),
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
    let on_click = move |event: MouseEvent| {
        let Some(index) = Sketch::row_of(&event) else { return };
        cursor.set(Some(index));
        if let Some(ListRow { target: Target::Group { id, .. }, .. }) = row_at(index) {
            toggles.flip(&id);
        }
    };
    let rows = Rows::sketched(move |index| {
        let list = list.get()?;
        let row = list.rows.get(index)?;
        let is_shown = shown_type.read().as_ref() == Some(&row.target);
        Some(list_row(index, row, cursor.get() == Some(index), is_shown, router))
    });
    let footnote = move || match list.get()? {
        list if list.rows.is_empty() && search.read().is_empty() => {
            Some("This dump has no types.".to_owned())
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
                row=rows
                subject=Memo::new(move |_| list.get().map(|_| search.get_untracked()))
                attr:role="tree"
                attr:aria-label="Types"
                on:click=on_click
                on:keydown=move |event| _ = cursor.get().and_then(row_at).map(|row| press(&event.key(), &row))
            />
            <p class="muted footnote" role="status">{footnote}</p>
        </aside>
    }
}

fn list_row(index: usize, row: &ListRow, has_cursor: bool, is_shown: bool, router: Router) -> Sketch {
    let (title, href, open) = match &row.target {
        Target::Type(key) => (key, router.type_href(key), None),
        Target::Group { open, .. } => (&row.label, String::new(), Some(*open)),
    };
    let (group, cursor) =
        (if open.is_some() { " group" } else { "" }, if has_cursor { " cursor" } else { "" });
    let cells = [("label", &row.label), ("context", &row.context), ("figure", &row.figure)];
    sketch_tree_row(Sketch::element("a", format!("list-row{group}{cursor}")), row.depth, open, is_shown)
        .for_row(index)
        .set("id", format!("types-{index}"))
        .set("role", "treeitem")
        .set("tabindex", "-1")
        .set("title", title.clone())
        .set("href", href)
        .holding(open.map(sketch_twisty))
        .holding(cells.map(|(class, text)| Sketch::element("span", class).saying(text)))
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

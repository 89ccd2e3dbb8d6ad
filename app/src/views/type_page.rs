//! One type: its heading, and the tabs that apply to its kind.

use cxxray_protocol::map::Subject;
use cxxray_protocol::types::{Enumerator, Extent, Shape, Spelling, TypeView};
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::annotations::AnnotationsTab;
use super::ast::AstTab;
use super::bytes::BytesTab;
use super::compare::CompareTab;
use super::conflicts::conflict;
use super::doubts::doubts;
use super::layout::{LayoutTab, Selection};
use super::live::LiveTab;
use super::map::map;
use super::open_type::OpenType;
use super::relations::{DeclarationsTab, HierarchyTab, UsesTab};
use crate::format::{grouped, plural};
use crate::route::{Route, Router, Tab};
use crate::widgets::{CertaintyBadge, place, spelling};

#[component]
pub(super) fn TypePage(open_type: OpenType) -> impl IntoView {
    let router = Router::current();
    let selection = Selection::within(open_type);
    // The tabs keep their state when only the figures in the heading change.
    let subject =
        Memo::new(move |_| open_type.described.get().map(|view| (view.link.key.clone(), view.shape.clone())));
    let tabs = Memo::new(move |_| subject.read().as_ref().map_or(Vec::new(), |(_, shape)| tabs_of(shape)));
    let wanted_tab = router.select(|route| route.tab);
    let shown = Memo::new(move |_| {
        let tabs = tabs.read();
        Some(tabs.iter().find(|it| it.0 == wanted_tab.get()).or(tabs.first())?.0)
    });
    let wanted_key = router.select(|route| route.type_key.clone());
    let panel = Memo::new(move |_| {
        let (tab, (key, shape)) = (shown.get()?, subject.get()?);
        match shape {
            Shape::Enum { enumerators, .. } if tab == Tab::Layout => Some(Panel::Values(enumerators)),
            _ if tab == Tab::Layout => Some(Panel::Layout),
            // These read the address, which may already be that of the next type.
            _ if wanted_key.get() != open_type.key.get() => None,
            // An alias of a record is as good as the record, which C code often leaves without a name.
            Shape::Alias { record: Some(record), .. } if !matches!(tab, Tab::Ast | Tab::Uses) => {
                Some(Panel::Other(tab, record.key))
            }
            _ => Some(Panel::Other(tab, key)),
        }
    });
    let tab_link = move |(tab, title): (Tab, &'static str)| {
        let is_shown = move || shown.get() == Some(tab);
        view! {
            <a
                role="tab"
                href=move || Route { tab, ..router.get() }.href()
                aria-selected=move || is_shown().to_string()
                tabindex=move || if is_shown() { "0" } else { "-1" }
            >
                {title}
            </a>
        }
    };
    let draw_panel = move |panel: Panel| view! { <div class="tab-panel" role="tabpanel">{panel.view(open_type, selection)}</div> };
    view! {
        // Each type gets a new heading, so that no fold or typed value carries over.
        <For each=move || open_type.key.get() key=String::clone children=move |_| open_type.described.view(heading) />
        <div
            class="tabs"
            role="tablist"
            aria-label="Views of this type"
            hidden=move || tabs.read().is_empty()
            on:keydown=move_between_tabs
        >
            <For each=move || tabs.get() key=|tab| tab.1 children=tab_link />
        </div>
        <For each=move || panel.get() key=Panel::clone children=draw_panel />
    }
}

/// The tabs that apply to a type, with their titles.
fn tabs_of(shape: &Shape) -> Vec<(Tab, &'static str)> {
    let title = |&(tab, _, title): &(Tab, &str, &'static str)| match (tab, shape) {
        (Tab::Run, _) => None,
        (Tab::Ast | Tab::Uses, _) | (_, Shape::Record | Shape::Alias { record: Some(_), .. }) => {
            Some((tab, title))
        }
        (Tab::Layout, Shape::Enum { .. }) => Some((tab, "Values")),
        _ => None,
    };
    Tab::ALL.iter().filter_map(title).collect()
}

/// What is below the tabs. It is built again when this changes.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Panel {
    Layout,
    Values(Vec<Enumerator>),
    Other(Tab, String),
}

impl Panel {
    fn view(self, open_type: OpenType, selection: Selection) -> AnyView {
        match self {
            Self::Layout | Self::Other(Tab::Layout | Tab::Run, _) => {
                view! { <LayoutTab open_type=open_type selection=selection /> }.into_any()
            }
            Self::Values(enumerators) => enumerator_table(enumerators),
            Self::Other(Tab::Hierarchy, key) => view! { <HierarchyTab key=key /> }.into_any(),
            Self::Other(Tab::Map, key) => map(Subject::Type(key)),
            Self::Other(Tab::Live, key) => view! { <LiveTab key=key /> }.into_any(),
            Self::Other(Tab::Bytes, key) => view! { <BytesTab key=key /> }.into_any(),
            Self::Other(Tab::Annotations, key) => view! { <AnnotationsTab key=key /> }.into_any(),
            Self::Other(Tab::Declarations, key) => view! { <DeclarationsTab key=key /> }.into_any(),
            Self::Other(Tab::Uses, key) => view! { <UsesTab key=key /> }.into_any(),
            Self::Other(Tab::Compare, key) => view! { <CompareTab key=key /> }.into_any(),
            Self::Other(Tab::Ast, key) => view! { <AstTab key=key /> }.into_any(),
        }
    }
}

fn move_between_tabs(event: KeyboardEvent) {
    let tab = event_target::<web_sys::Element>(&event);
    let neighbour = match event.key().as_str() {
        _ if event.alt_key() => None,
        "ArrowLeft" => tab.previous_element_sibling(),
        "ArrowRight" => tab.next_element_sibling(),
        _ => None,
    };
    if let Some(neighbour) = neighbour.map(JsCast::unchecked_into::<web_sys::HtmlElement>) {
        let _ = neighbour.focus();
        neighbour.click();
    }
}

fn heading(view: &TypeView) -> AnyView {
    let location = view.location.as_ref().map(|at| view! { " · " {place(at)} });
    let definition = match &view.shape {
        Shape::Record => None,
        Shape::Enum { underlying, .. } => (!underlying.is_empty()).then(|| definition(":", underlying)),
        Shape::Alias { steps, .. } => {
            Some(steps.iter().map(|step| definition("=", step)).collect_view().into_any())
        }
    };
    view! {
        <div class="type-heading">
            <h1 title=view.link.name.clone()>{view.link.name.clone()}</h1>
            <p class="facts">
                <span class="muted">{view.keyword.clone()} {location}</span>
                {view.extent.map(extent)}
                <CertaintyBadge certainty=view.certainty />
            </p>
            {definition}
            {(!view.comment.is_empty()).then(|| view! { <p class="comment" tabindex="0">{view.comment.clone()}</p> })}
            <div class="doubts" hidden=view.doubts.is_empty() && view.conflicts.is_empty() && view.notes.is_empty()>
                {view.conflicts.iter().map(conflict).collect_view()}
                {doubts(&view.doubts)}
                {view.notes.iter().map(|note| view! { <p class="callout">{note.clone()}</p> }).collect_view()}
            </div>
        </div>
    }
    .into_any()
}

fn definition(sign: &'static str, spans: &Spelling) -> AnyView {
    view! { <p class="definition"><span class="muted">{sign}</span> " " {spelling(spans)}</p> }.into_any()
}

pub(super) fn extent(Extent { size, align, padding }: Extent) -> impl IntoView {
    let waste = (padding > 0).then(|| {
        view! { " · " <span class="waste"><b>{grouped(padding)}</b> " " {plural(padding, "byte")} " padding"</span> }
    });
    view! { <span><b>{grouped(size)}</b> " " {plural(size, "byte")} " · align " <b>{align}</b> {waste}</span> }
}

fn enumerator_table(enumerators: Vec<Enumerator>) -> AnyView {
    let found = Router::current().select(|route| route.detail("find").to_owned());
    Effect::new(move || {
        found.track();
        request_animation_frame(|| {
            _ = document().query_selector("tr.found").map(|row| row.map(|it| it.scroll_into_view()))
        });
    });
    let row = |Enumerator { name, value, comment }| {
        let own = String::clone(&name);
        view! { <tr class:found=move || *found.read() == own><td class="number">{value}</td><td><code>{name}</code></td><td class="muted">{comment}</td></tr> }
    };
    view! {
        <table class="plain">
            <thead><tr><th class="number">"Value"</th><th>"Name"</th><th>"Comment"</th></tr></thead>
            <tbody>{enumerators.into_iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}

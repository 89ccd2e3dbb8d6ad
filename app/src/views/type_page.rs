//! One type: its heading, and the tabs that apply to its kind.

use cxxray_protocol::types::{DescribeType, Enumerator, Extent, Shape, Spelling, TypeView};
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::annotations::AnnotationsTab;
use super::ast::AstTab;
use super::compare::CompareTab;
use super::conflicts::conflict;
use super::doubts::doubts;
use super::layout::{LayoutState, LayoutTab};
use super::live::LiveTab;
use super::relations::{DeclarationsTab, HierarchyTab, UsesTab};
use crate::dump::Dump;
use crate::format::{grouped, plural};
use crate::route::{Route, Router, Tab};
use crate::widgets::{CertaintyBadge, Keyed, spelling};

#[component]
pub(super) fn TypePage(key: String) -> impl IntoView {
    // The layout is asked for first, so that it is drawn in the same frame as the heading.
    let layout =
        (Router::current().get_untracked().tab == Tab::Layout).then(|| LayoutState::new(key.clone()));
    let described = Dump::current().watch(move || DescribeType { key: key.clone() });
    // The tabs keep their state when only the figures in the heading change.
    let subject = Memo::new(move |_| described.get().map(|view| (view.link.key.clone(), view.shape.clone())));
    view! {
        {described.view(heading)}
        {move || subject.get().map(|(key, shape)| view! { <Tabs key=key shape=shape layout=layout /> })}
    }
}

/// The view for a tab, or none if the tab does not apply to the type.
fn tab_view(
    tab: Tab,
    key: &str,
    shape: &Shape,
    layout: Option<LayoutState>,
) -> Option<Box<dyn FnOnce() -> AnyView>> {
    // An alias of a record is as good as the record, which C code often leaves without a name.
    let record = match shape {
        Shape::Record => Some(key.to_owned()),
        Shape::Alias { record, .. } => record.as_ref().map(|record| record.key.clone()),
        Shape::Enum { .. } => None,
    };
    let (key, shape) = (key.to_owned(), shape.clone());
    Some(match (tab, record) {
        (Tab::Layout, Some(key)) => Box::new(move || {
            view! { <LayoutTab state=layout.unwrap_or_else(|| LayoutState::new(key)) /> }.into_any()
        }),
        (Tab::Hierarchy, Some(key)) => Box::new(|| view! { <HierarchyTab key=key /> }.into_any()),
        (Tab::Live, Some(key)) => Box::new(|| view! { <LiveTab key=key /> }.into_any()),
        (Tab::Annotations, Some(key)) => Box::new(|| view! { <AnnotationsTab key=key /> }.into_any()),
        (Tab::Declarations, Some(key)) => Box::new(|| view! { <DeclarationsTab key=key /> }.into_any()),
        (Tab::Compare, Some(key)) => Box::new(|| view! { <CompareTab key=key /> }.into_any()),
        (Tab::Ast, _) => Box::new(|| view! { <AstTab key=key /> }.into_any()),
        (Tab::Uses, _) => Box::new(|| view! { <UsesTab key=key /> }.into_any()),
        (Tab::Layout, None) => match shape {
            Shape::Enum { enumerators, .. } => Box::new(|| enumerator_table(enumerators)),
            _ => return None,
        },
        (_, None) => return None,
    })
}

#[component]
fn Tabs(key: String, shape: Shape, layout: Option<LayoutState>) -> impl IntoView {
    let router = Router::current();
    let is_enum = matches!(shape, Shape::Enum { .. });
    let tabs: Vec<_> =
        Tab::ALL.iter().filter(|(tab, ..)| tab_view(*tab, &key, &shape, layout).is_some()).collect();
    let shown = Memo::new({
        let tabs = tabs.clone();
        move |_| tabs.iter().find(|(tab, ..)| *tab == router.get().tab).unwrap_or(&tabs[0]).0
    });
    let tab_link = move |&(tab, _, title): &(Tab, &str, &'static str)| {
        let is_shown = move || shown.get() == tab;
        view! {
            <a
                role="tab"
                href=move || Route { tab, ..router.get() }.href()
                aria-selected=move || is_shown().to_string()
                tabindex=move || if is_shown() { "0" } else { "-1" }
            >
                {if is_enum && tab == Tab::Layout { "Values" } else { title }}
            </a>
        }
    };
    let panel = move |tab| {
        view! { <div class="tab-panel" role="tabpanel">{tab_view(tab, &key, &shape, layout).map(|draw| draw())}</div> }
    };
    view! {
        <div class="tabs" role="tablist" aria-label="Views of this type" on:keydown=move_between_tabs>
            {tabs.into_iter().map(tab_link).collect_view()}
        </div>
        <Keyed each=move || [shown.get()] key=|tab| *tab as u8 children=panel />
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
    let location = view.location.clone().map(|at| view! { " · " <span title=at.path>{at.short}</span> });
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
            <div class="doubts" hidden=view.doubts.is_empty() && view.conflicts.is_empty()>
                {view.conflicts.iter().map(conflict).collect_view()}
                {doubts(&view.doubts)}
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
    let row = |Enumerator { name, value, comment }| {
        view! { <tr><td class="number">{value}</td><td><code>{name}</code></td><td class="muted">{comment}</td></tr> }
    };
    view! {
        <table class="plain">
            <thead><tr><th class="number">"Value"</th><th>"Name"</th><th>"Comment"</th></tr></thead>
            <tbody>{enumerators.into_iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}

//! The map of what holds and what points to what, for a type or for a folder or namespace.

use cxxray_protocol::diagram::Folds;
use cxxray_protocol::map::{DrawMap, SaveMap, Subject};
use leptos::prelude::*;

use crate::dump::Dump;
use crate::route::{Route, Router, Tab};
use crate::widgets::{DiagramView, saver};

/// The route to the map of an [`Area`](cxxray_protocol::dump::Area).
pub(super) fn area_route(dump: Option<String>, id: &str) -> Route {
    Route { dump, tab: Tab::Map, ..Route::default() }.with_detail("in", id)
}

pub(super) fn area_page() -> AnyView {
    let area = Router::current().select(|route| route.detail("in").to_owned());
    let page = |area: String| {
        let title = if area == "::" { "(global)" } else { area.trim_end_matches("::") }.to_owned();
        view! {
            <div class="type-heading"><h1>{title}</h1></div>
            <div class="tab-panel">{map(Subject::Area(area))}</div>
        }
    };
    view! { <For each=move || [area.get()] key=String::clone children=page /> }.into_any()
}

pub(super) fn map(subject: Subject) -> AnyView {
    let (router, folds) = (Router::current(), RwSignal::new(Folds::default()));
    let (Subject::Type(name) | Subject::Area(name)) = subject.clone();
    let subject = StoredValue::new(subject);
    let question = move || DrawMap { subject: subject.get_value(), folds: folds.get() };
    let href = move |key: String| if key.is_empty() { router.get().href() } else { router.type_href(&key) };
    view! {
        <DiagramView
            label="Map"
            subject=name.clone()
            diagram=Dump::current().watch(question)
            folds=folds
            href=Callback::new(href)
            save=saver(move |format| (name.clone(), SaveMap(question(), format)))
        >
            <span class="muted">"Solid: holds. Dashed: points to, or has in a container."</span>
        </DiagramView>
    }
    .into_any()
}

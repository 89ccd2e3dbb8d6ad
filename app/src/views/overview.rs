//! A dump before any type is picked: where to start in it, what needs attention, and the way to its padding.

use cxxray_protocol::dump::{Area, Landmarks, Summary, Survey};
use cxxray_protocol::list::RankWaste;
use cxxray_protocol::types::{Entry, Section, plain_text};
use leptos::prelude::*;

use super::ast::whole_dump;
use super::conflicts::conflict;
use super::map::area_route;
use super::ranking::Ranking;
use crate::dump::{Dump, Watched};
use crate::format::{counted, grouped};
use crate::route::Router;
use crate::widgets::{abridged, left_off, section};

#[component]
pub(super) fn Overview(summary: Watched<Summary>, ranking: RwSignal<RankWaste>) -> impl IntoView {
    let router = Router::current();
    let name = router.select(|route| route.dump.clone());
    let shows_padding = router.select(|route| route.detail("show") == "padding");
    let tab = move |title: &'static str, show: &'static str| {
        let is_shown = move || (shows_padding.get() != show.is_empty()).then_some("page");
        view! { <a href=move || router.get().with_detail("show", show).href() aria-current=is_shown>{title}</a> }
    };
    let content = move || match shows_padding.get() {
        true => view! { <Ranking question=ranking /> }.into_any(),
        false => Dump::current().watch(|| Survey).view(landmarks).into_any(),
    };
    view! {
        <div class="type-heading">
            <h1>{name}</h1>
            <p class="facts muted">{summary.view(census)}</p>
        </div>
        <div class="tabs">
            {tab("Overview", "")} {tab("Padding", "padding")}
            <a href=move || whole_dump(&router.get(), 0).href()>"Browse the AST"</a>
        </div>
        <div class="overview">{summary.view(findings)} {content}</div>
    }
}

fn landmarks(Landmarks { types, namespaces, folders, globals }: &Landmarks) -> AnyView {
    let route = Router::current().get_untracked();
    let row = |name: &str, href: Option<String>, figure: String| {
        view! { <li><a title=name.to_owned() aria-label=name.to_owned() href=href>{abridged(name)}</a> <span class="muted">{figure}</span></li> }.into_any()
    };
    let card = |title: &str, rows: Vec<AnyView>, more: usize| {
        view! { <section class="card" aria-label=title.to_owned() tabindex="0"><h2>{title.to_owned()}</h2><ul>{rows}</ul>{left_off(more)}</section> }
            .into_any()
    };
    let ranked = |section: &Section| {
        let href = |entry: &Entry| Some(route.with_type(entry.code.first()?.key.as_ref()?).href());
        let rows =
            section.entries.iter().map(|it| row(&plain_text(&it.code), href(it), plain_text(&it.note)));
        card(&section.title, rows.collect(), section.left_off)
    };
    let areas = |title: &str, areas: &[Area]| {
        let href = |area: &Area| Some(area_route(route.dump.clone(), &area.id).href());
        let rows = areas.iter().map(|it| row(&it.label, href(it), counted(it.types as u64, "type")));
        areas.iter().any(|it| it.id != "::").then(|| card(title, rows.collect(), 0))
    };
    let places = [areas("Folders", folders), areas("Namespaces", namespaces), globals.as_ref().map(ranked)];
    view! { <div class="landmarks">{types.iter().map(ranked).chain(places.into_iter().flatten()).collect_view()}</div> }.into_any()
}

fn census(summary: &Summary) -> AnyView {
    let (mine, system) = (counted(summary.my_types as u64, "type"), grouped(summary.system_types as u64));
    let units = (summary.units > 1).then(|| format!(" · merged from {} translation units", summary.units));
    format!(
        "{mine} of yours · {system} from the standard library and the system{}",
        units.unwrap_or_default()
    )
    .into_any()
}

fn findings(summary: &Summary) -> AnyView {
    let scrolling = |view: AnyView| view! { <div class="findings" tabindex="0">{view}</div> };
    let titled = |title: &'static str, items: Vec<AnyView>, more: usize| {
        (!items.is_empty()).then(|| {
            scrolling(
                view! { <section aria-label=title><h2>{title}</h2> {items} {left_off(more)}</section> }
                    .into_any(),
            )
        })
    };
    let conflicts = summary.conflicts.iter().map(conflict).collect();
    let notes = summary.notes.iter().map(|note| view! { <p>{note.clone()}</p> }.into_any()).collect();
    let length = |section: &Option<Section>| section.as_ref().map_or(0, |it| it.entries.len() + it.left_off);
    let counts = [
        (length(&summary.disagreements), "layout", " that clang disagrees about"),
        (summary.conflicts.len() + summary.conflicts_left_off, "conflicting definition", ""),
        (length(&summary.doubted), "type", " of yours in doubt"),
        (summary.notes.len(), "note", " on the headers and layout text"),
    ];
    let line: Vec<String> =
        counts.iter().filter(|it| it.0 > 0).map(|it| counted(it.0 as u64, it.1) + it.2).collect();
    let is_asked_for = Router::current().get_untracked().detail("show") == "diagnostics";
    view! {
        <details class="diagnostics" class:grave=summary.disagreements.is_some() open=is_asked_for hidden=line.is_empty()>
            <summary>{line.join(" · ")}</summary>
            {summary.disagreements.as_ref().map(|it| view! { <div class="callout error" role="alert">{scrolling(section(it))}</div> })}
            {titled("Conflicting definitions", conflicts, summary.conflicts_left_off)}
            {summary.doubted.as_ref().map(section).map(scrolling)}
            {titled("What the headers and layout text left open", notes, 0)}
        </details>
    }
    .into_any()
}

//! All that changed between two dumps, and the verdict that the Compare tab shows too.

use cxxray_protocol::compare::{Changes, FindKin, Finding, ListChanges};
use cxxray_protocol::dump::DumpId;
use cxxray_protocol::share::View;
use cxxray_protocol::types::TypeLink;
use leptos::prelude::*;

use super::share::report_buttons;
use crate::dump::Dump;
use crate::route::{Route, Router};
use crate::widgets::{left_off, link, prose};
use crate::workspace::Workspace;

#[component]
pub(super) fn ChangesPage() -> impl IntoView {
    let (router, workspace, dump) = (Router::current(), Workspace::current(), Dump::current());
    let kin = dump.watch(|| FindKin { key: None });
    let other = Memo::new(move |_| {
        let named =
            router.get().other_dump.and_then(|name| workspace.find(&name)).filter(|&id| id != dump.id);
        let latest = || workspace.dumps().into_iter().map(|(id, _)| id).rfind(|&id| id != dump.id);
        let likeliest = kin.get()?.filter(|&id| workspace.name_of(id).is_some());
        named.or(likeliest).or_else(latest).map(|id| workspace.other(dump.id, id))
    });
    let body = move |other: cxxray_protocol::compare::Other| {
        let [own, others] = [dump.id, other.dump].map(|id| workspace.name_of(id).unwrap_or_default());
        let [old, new] = if other.is_older { [others, own] } else { [own, others] };
        view! {
            <div class="type-heading"><h1>"Changes from " {old} " to " {new}</h1></div>
            <div class="verdicts">
                <div class="toolbar">
                    "Compare with" {dump_menu(Signal::stored(other.dump), Some(dump.id))}
                    <span class="spacer"></span>
                    {report_buttons("html", "changes".to_owned(), move || View::Changes(ListChanges(other)))}
                </div>
                {dump.watch(move || ListChanges(other)).view(verdict)}
            </div>
        }
        .into_any()
    };
    move || {
        match other.get() {
        Some(other) => body(other),
        None => view! { <p class="muted" hidden=move || kin.get().is_none()>"Open a second dump to see what changed."</p> }.into_any(),
    }
    }
}

/// Picks the dump on the other side.
pub(super) fn dump_menu(chosen: Signal<DumpId>, except: Option<DumpId>) -> impl IntoView {
    let (router, workspace) = (Router::current(), Workspace::current());
    let option = move |(id, name): (DumpId, String)| {
        view! { <option hidden={Some(id) == except} prop:selected=move || chosen.get() == id>{name}</option> }
    };
    let choose = move |name| {
        router.go(Route { other_dump: Some(name), other_target: None, other_type: None, ..router.get() })
    };
    view! {
        <select aria-label="Other dump" on:change:target=move |event| choose(event.target().value())>
            {move || workspace.dumps().into_iter().map(option).collect_view()}
        </select>
    }
}

pub(super) fn verdict(changes: &Changes) -> AnyView {
    let doubts = (!changes.unjudged.is_empty()).then(|| {
        view! {
            <section class="callout warning" aria-label="Could not judge">
                <h2>"Could not judge"</h2> {list(&changes.unjudged)} {left_off(changes.unjudged_left_off)}
            </section>
        }
    });
    view! {
        <p class="verdict" role="status">{badge(&changes.verdict)} " " {changes.summary.clone()}</p>
        <section class="root-causes" aria-label="Root causes" hidden=changes.findings.is_empty()>
            {changes.findings.iter().map(finding).collect_view()} {left_off(changes.left_off)}
        </section>
        {doubts}
    }
    .into_any()
}

fn finding(finding: &Finding) -> AnyView {
    let name = finding.name.clone();
    let name = finding.key.clone().map_or(name.clone().into_any(), |key| link(&TypeLink { name, key }));
    view! {
        <article>
            <h2>{badge(&finding.verdict)} " " <code>{name}</code></h2>
            <p>{prose(&finding.reason)}</p>
            {(!finding.lines.is_empty()).then(|| list(&finding.lines))}
        </article>
    }
    .into_any()
}

fn list(lines: &[String]) -> AnyView {
    view! { <ul>{lines.iter().map(|line| view! { <li>{prose(line)}</li> }).collect_view()}</ul> }.into_any()
}

fn badge(verdict: &str) -> AnyView {
    let class = match verdict {
        "breaking" => "badge unknown",
        "source only" | "not judged" => "badge assumed",
        _ => "badge computed",
    };
    view! { <span class=class>{verdict.to_owned()}</span> }.into_any()
}

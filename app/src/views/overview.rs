//! A dump before any type is picked: what it holds, what needs attention, and which types waste the most.

use cxxray_protocol::dump::Summary;
use cxxray_protocol::list::{RankWaste, WasteRanking, WasteRow};
use cxxray_protocol::types::Certainty;
use leptos::prelude::*;

use super::ast::whole_dump;
use super::conflicts::conflict;
use crate::dump::{Dump, Watched};
use crate::format::{counted, grouped};
use crate::route::Router;
use crate::widgets::{CertaintyBadge, left_off, link, section};

/// It has few rows, because a better order is sought for each while the user waits to search.
pub(super) fn first_ranking() -> RankWaste {
    RankWaste { rows: 25, ..RankWaste::default() }
}

#[component]
pub(super) fn Overview(summary: Watched<Summary>, ranking: RwSignal<RankWaste>) -> impl IntoView {
    let router = Router::current();
    let name = router.select(|route| route.dump.clone());
    view! {
        <div class="type-heading">
            <h1>{name}</h1>
            <p class="facts muted">
                <span>{summary.view(census)}</span>
                <a href=move || whole_dump(&router.get(), 0).href()>"Browse the AST"</a>
            </p>
        </div>
        <div class="overview">{summary.view(findings)} <Ranking question=ranking /></div>
    }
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
    view! {
        {summary.disagreements.as_ref().map(|it| view! { <div class="callout error" role="alert">{scrolling(section(it))}</div> })}
        {titled("Conflicting definitions", conflicts, summary.conflicts_left_off)}
        {summary.doubted.as_ref().map(section).map(scrolling)}
        {titled("What the headers and layout text left open", notes, 0)}
    }
    .into_any()
}

#[component]
fn Ranking(question: RwSignal<RankWaste>) -> impl IntoView {
    let RankWaste { filter, min_bytes, only_fixable, include_system, .. } = question.get_untracked();
    let ranking = Dump::current().watch(move || question.get());
    view! {
        <section aria-labelledby="waste">
            <h2 id="waste">"Most padding"</h2>
            <div class="toolbar filters">
                <input
                    type="text"
                    aria-label="Filter by name or file"
                    placeholder="Filter by name or file"
                    value=filter
                    on:input:target=move |event| question.write().filter = event.target().value()
                />
                <label>
                    "At least "
                    <input
                        type="number"
                        min="1"
                        placeholder="1"
                        value={(min_bytes > 0).then_some(min_bytes)}
                        on:input:target=move |event| question.write().min_bytes = event.target().value_as_number() as u64
                    />
                    " bytes"
                </label>
                <label>
                    <input type="checkbox" checked=only_fixable on:change:target=move |event| question.write().only_fixable = event.target().checked() />
                    " Only what reordering shrinks"
                </label>
                <label>
                    <input type="checkbox" checked=include_system on:change:target=move |event| question.write().include_system = event.target().checked() />
                    " System types too"
                </label>
            </div>
            {ranking.view(waste_table)}
            <div hidden=move || !ranking.get().is_some_and(|ranking| ranking.has_more)>
                <button type="button" on:click=move |_| question.write().rows *= 4>"Show more"</button>
            </div>
        </section>
    }
}

fn waste_table(ranking: &WasteRanking) -> AnyView {
    if ranking.rows.is_empty() {
        return view! { <p class="muted">"None of these types has padding."</p> }.into_any();
    }
    view! {
        <table class="plain ranking">
            <thead>
                <tr>
                    <th class="number">"Padding"</th>
                    <th class="number">"Size"</th>
                    <th class="share">"Share"</th>
                    <th class="number">"Reordering saves"</th>
                    <th>"Type"</th>
                </tr>
            </thead>
            <tbody>{ranking.rows.iter().map(waste_row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}

fn waste_row(row: &WasteRow) -> AnyView {
    let share = format!("{:.0}%", row.padding as f64 * 100.0 / row.size as f64);
    let certainty = row.certainty;
    let badge =
        (certainty == Some(Certainty::Assumed)).then(|| view! { " " <CertaintyBadge certainty=certainty /> });
    view! {
        <tr>
            <td class="number waste">{grouped(row.padding)}</td>
            <td class="number">{grouped(row.size)}</td>
            <td class="share"><span class="meter"><span style:width=share.clone()></span></span>{share.clone()}</td>
            <td class="number saving">{(row.saved > 0).then(|| grouped(row.saved))}</td>
            <td><code>{link(&row.record)}</code> {badge}</td>
        </tr>
    }
    .into_any()
}

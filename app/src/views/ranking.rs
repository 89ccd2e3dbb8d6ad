//! The types that waste the most.

use cxxray_protocol::list::{RankWaste, WasteRanking, WasteRow};
use cxxray_protocol::types::Certainty;
use leptos::prelude::*;

use crate::dump::Dump;
use crate::format::{counted, grouped};
use crate::widgets::{CertaintyBadge, link, twisty};

/// It has few rows, because a better order is sought for each while the user waits to search.
pub(super) fn first_ranking() -> RankWaste {
    RankWaste { rows: 25, ..RankWaste::default() }
}

#[component]
pub(super) fn Ranking(question: RwSignal<RankWaste>) -> impl IntoView {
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
            {ranking.rows.iter().map(group).collect_view()}
        </table>
    }
    .into_any()
}

/// A record, or a template that opens into its instances. Its figures are those of the one with most padding.
fn group(row: &WasteRow) -> AnyView {
    let Some((name, instances)) = row.template.clone() else {
        return view! { <tbody>{waste_row(row, link(&row.record))}</tbody> }.into_any();
    };
    let (is_open, count) = (RwSignal::new(false), counted(instances.len() as u64, "instance"));
    let opener = view! {
        <button type="button" class="quiet" aria-expanded=move || is_open.get().to_string() on:click=move |_| is_open.set(!is_open.get())>
            {move || twisty(Some(is_open.get()))} {name} "<…> · " {count}
        </button>
    };
    let rows = move || {
        instances.iter().filter(|_| is_open.get()).map(|it| waste_row(it, link(&it.record))).collect_view()
    };
    view! { <tbody>{waste_row(row, opener.into_any())} {rows}</tbody> }.into_any()
}

fn waste_row(row: &WasteRow, name: AnyView) -> AnyView {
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
            <td><code>{name}</code> {badge}</td>
        </tr>
    }
    .into_any()
}

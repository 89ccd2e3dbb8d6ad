//! A dump before any type is picked: what it holds, and which types waste the most.

use cxxray_protocol::dump::Summary;
use cxxray_protocol::list::{RankWaste, WasteRanking, WasteRow};
use cxxray_protocol::types::Certainty;
use leptos::prelude::*;

use super::relations::left_off;
use crate::dump::{Dump, Watched};
use crate::format::{counted, grouped};
use crate::route::Router;
use crate::widgets::{CertaintyBadge, link};

#[component]
pub(super) fn Overview(summary: Watched<Summary>) -> impl IntoView {
    let name = Router::current().select(|route| route.dump.clone());
    let filter = RwSignal::new(String::new());
    let include_system = RwSignal::new(false);
    let ranking = Dump::current()
        .watch(move || RankWaste { filter: filter.get(), include_system: include_system.get() });
    let census = |summary: &Summary| {
        let (mine, system) = (counted(summary.my_types as u64, "type"), grouped(summary.system_types as u64));
        format!("{mine} of yours · {system} from the standard library and the system").into_any()
    };
    view! {
        <div class="type-heading">
            <h1>{name}</h1>
            <p class="facts muted">{summary.view(census)}</p>
        </div>
        <section class="tab-panel" aria-labelledby="waste">
            <div class="toolbar">
                <h2 id="waste">"Most padding"</h2>
                <input type="text" aria-label="Filter by name or file" placeholder="Filter by name or file" bind:value=filter />
                <label><input type="checkbox" bind:checked=include_system />" System types too"</label>
            </div>
            {ranking.view(waste_table)}
        </section>
    }
}

fn waste_table(ranking: &WasteRanking) -> AnyView {
    if ranking.rows.is_empty() {
        return view! { <p class="muted">"None of these types has padding."</p> }.into_any();
    }
    view! {
        <table class="plain">
            <thead>
                <tr>
                    <th class="number">"Padding"</th>
                    <th class="number">"Size"</th>
                    <th class="share">"Share"</th>
                    <th>"Type"</th>
                </tr>
            </thead>
            <tbody>{ranking.rows.iter().map(waste_row).collect_view()}</tbody>
        </table>
        {left_off(ranking.left_off)}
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
            <td><code>{link(&row.record)}</code> {badge}</td>
        </tr>
    }
    .into_any()
}

//! An array of records as a table, a page at a time.

use cxxray_protocol::bytes::{RECORDS_PER_PAGE, Records};
use leptos::prelude::*;

use super::Reading;
use crate::format::grouped;

#[component]
pub(super) fn RecordTable(reading: Reading) -> impl IntoView {
    let shown = Memo::new(move |_| reading.records(|records| records.record).unwrap_or(0));
    let count = Memo::new(move |_| {
        reading.records(|it| it.fitting).min(reading.read(|view| view.count)).unwrap_or(0)
    });
    let page = Memo::new(move |_| {
        reading.records(|Records { columns, table, .. }| (columns.clone(), table.clone())).unwrap_or_default()
    });
    let first = move || shown.get() - shown.get() % RECORDS_PER_PAGE;
    let row = move |(index, cells): &(u64, Vec<String>)| {
        let index = *index;
        view! {
            <tr class:picked=move || shown.get() == index on:click=move |_| reading.record.set(index)>
                <th scope="row">{index}</th>
                {cells.iter().map(|text| view! { <td>{text.clone()}</td> }).collect_view()}
            </tr>
        }
    };
    let heading = |path: &String| view! { <th scope="col">{path.clone()}</th> };
    view! {
        <Show when=move || !page.read().1.is_empty()>
            <div class="records" role="region" aria-label="Records" tabindex="0">
                <table>
                    <thead><tr><th scope="col">"#"</th> {move || page.read().0.iter().map(heading).collect_view()}</tr></thead>
                    <tbody>{move || page.read().1.iter().map(row).collect_view()}</tbody>
                </table>
            </div>
            <div class="toolbar">
                <label>
                    "Record "
                    <input
                        type="number"
                        min="0"
                        prop:value=move || shown.get().to_string()
                        on:change:target=move |event| reading.record.set(event.target().value_as_number() as u64)
                    />
                </label>
                <span class="muted">{move || format!("of {}, counted from 0", grouped(count.get()))}</span>
                <span class="spacer"></span>
                <button type="button" disabled=move || first() == 0 on:click=move |_| reading.record.set(first() - RECORDS_PER_PAGE)>
                    "Earlier"
                </button>
                <button
                    type="button"
                    disabled=move || { first() + RECORDS_PER_PAGE >= count.get() }
                    on:click=move |_| reading.record.set(first() + RECORDS_PER_PAGE)
                >
                    "Later"
                </button>
            </div>
        </Show>
    }
}

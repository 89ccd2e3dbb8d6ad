//! More about the selected value, with the memory around it.

use cxxray_protocol::live::Details;
use leptos::prelude::*;

use super::Live;
use super::preview::run;
use crate::route::{Route, Router, Tab};

#[component]
pub(super) fn DetailsCard(live: Live) -> impl IntoView {
    let router = Router::current();
    let details = Memo::new(move |_| live.rows.get()?.details.clone());
    let is_empty = move || live.rows.get().is_none_or(|rows| rows.total == 0);
    let draw = move |details: Details| {
        let notes = std::iter::once(details.description).chain(details.annotations);
        let notes = notes.filter(|note| !note.is_empty()).collect::<Vec<_>>().join(" · ");
        let annotate = details.owner.map(|key| {
            let href = move || Route { tab: Tab::Annotations, ..router.get().with_type(&key) }.href();
            view! { <a class="muted" href=href>"Annotate"</a> }
        });
        let line = |line: &Vec<_>| view! { <div>{line.iter().map(run).collect_view()}</div> };
        view! {
            <div class="heading">
                <p class="subject"><code>{details.path}</code> " " <code class="muted">{details.type_name}</code></p>
                {annotate}
            </div>
            <p class="subject muted" title=notes.clone()>{notes.clone()}</p>
            <div class="memory" role="group" aria-label="Memory around the value" tabindex="0">
                {details.memory.iter().map(line).collect_view()}
            </div>
        }
    };
    view! {
        <div class="card value-details" hidden=is_empty>
            {move || match details.get() {
                Some(details) => draw(details).into_any(),
                None => view! { <p class="muted">"Pick a value to see it in memory."</p> }.into_any(),
            }}
        </div>
    }
}

//! More about the selected value, with the memory around it.

use cxxray_protocol::live::{Act, Button, Details, Holder};
use leptos::prelude::*;

use super::preview::run;
use super::{Live, Source};
use crate::route::{Route, Router, Tab};

const HOLDERS: [(Holder, &str); 3] = [
    (Holder::Manager, "The manager, or the program's own"),
    (Holder::Program, "The program only (extern)"),
    (Holder::Pointer, "Its pointers (new)"),
];

#[component]
pub(in crate::views) fn DetailsCard(live: Live) -> impl IntoView {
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
        let object = details.path.clone();
        let line = |line: &Vec<_>| view! { <div>{line.iter().map(run).collect_view()}</div> };
        view! {
            <div class="heading">
                <p class="subject"><code>{details.path}</code> " " <code class="muted">{details.type_name}</code></p>
                {annotate}
            </div>
            {match details.holder {
                Some(holder) => holding(live, object, holder, details.is_root),
                None => view! { <p class="subject muted" title=notes.clone()>{notes.clone()}</p> }.into_any(),
            }}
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

/// Who holds an object in a program, and whether an image starts from it.
fn holding(live: Live, object: String, holder: Holder, is_root: Option<bool>) -> AnyView {
    let name = object.clone();
    let option = move |(offered, title): (Holder, &'static str)| {
        // A choice that is refused must not stay.
        let is_chosen = move || {
            live.refused.track();
            offered == holder
        };
        view! { <option prop:selected=is_chosen>{title}</option> }
    };
    let root = is_root.map(|is_root| {
        let object = object.clone();
        view! {
            <button
                type="button"
                title="The object that a program gets when it loads the image"
                aria-pressed=is_root.to_string()
                on:click=move |_| live.act(Source::Toolbar, Act::Press(object.clone(), Button::Root))
            >
                {if is_root { "Root of the image" } else { "Make it the root" }}
            </button>
        }
    });
    let choose =
        move |index: i32| live.act(Source::Toolbar, Act::Hold(name.clone(), HOLDERS[index as usize].0));
    view! {
        <div class="holding">
            <label>
                <span class="muted">"Held by"</span>
                <select on:change:target=move |event| choose(event.target().selected_index())>{HOLDERS.map(option)}</select>
            </label>
            {root}
        </div>
    }
    .into_any()
}

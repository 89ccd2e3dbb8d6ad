//! The census of a tree, and search in it.

use cxxray_protocol::ast::{CountNodes, Hit, Hits, SearchNodes};
use leptos::html::Input;
use leptos::prelude::*;

use super::View;
use crate::dump::Dump;
use crate::format::{counted, grouped};
use crate::widgets::left_off;

#[component]
pub(super) fn Census(view: View) -> impl IntoView {
    Dump::current().watch(move || CountNodes(view.scope())).view(move |counts| {
        let (total, most) = (counts.iter().map(|it| it.1).sum(), counts.first().map_or(1, |it| it.1));
        let row = |(kind, count): &(String, u64)| {
            let (wanted, share) = (kind.clone(), format!("{:.1}%", *count as f64 * 100.0 / most as f64));
            let href = move || view.router.get().with_detail("show", "search").with_detail("kind", &wanted).with_detail("name", "").href();
            view! {
                <tr>
                    <td><code><a class="type-link" href=href>{kind.clone()}</a></code></td>
                    <td class="number">{grouped(*count)}</td>
                    <td class="share"><span class="meter"><span style:width=share></span></span></td>
                </tr>
            }
        };
        view! {
            <p class="muted">{counted(total, "node")} " of " {counted(counts.len() as u64, "kind")}</p>
            <div class="scrolling">
                <table class="plain census" aria-label="Census"><tbody>{counts.iter().map(row).collect_view()}</tbody></table>
            </div>
        }
        .into_any()
    })
}

#[component]
pub(super) fn Search(view: View) -> impl IntoView {
    let (router, dump) = (view.router, Dump::current());
    let query = router.select(|route| ["kind", "name"].map(|name| route.detail(name).to_owned()));
    let hits = dump.watch(move || {
        let [kind, name] = query.get();
        SearchNodes { scope: view.scope(), kind, name }
    });
    let kinds = dump.watch(move || CountNodes(view.scope()));
    let option = |(kind, _): &(String, u64)| view! { <option value=kind.clone()></option> };
    let set =
        move |name: &str, value: String| router.replace(router.get_untracked().with_detail(name, &value));
    let name_field = NodeRef::<Input>::new();
    name_field.on_load(|field| _ = field.focus());
    view! {
        <div class="node-search">
            <input
                node_ref=name_field
                type="text"
                aria-label="Name"
                placeholder="Name, such as Rover::step"
                spellcheck="false"
                prop:value=move || query.read()[1].clone()
                on:input:target=move |event| set("name", event.target().value())
            />
            <input
                type="text"
                aria-label="Kind"
                placeholder="Kind, such as ForStmt"
                list="kinds"
                spellcheck="false"
                prop:value=move || query.read()[0].clone()
                on:input:target=move |event| set("kind", event.target().value())
            />
            <datalist id="kinds">{move || kinds.get().map(|kinds| kinds.iter().map(option).collect_view())}</datalist>
        </div>
        {hits.view(move |hits| results(hits, view))}
    }
}

fn results(found: &Hits, view: View) -> AnyView {
    let item = |hit: &Hit| {
        let Hit { address, kind, name, location } = hit.clone();
        view! {
            <li>
                <a class="list-row" href=untrack(|| view.route_to(&address, true).href()) title=name.clone()>
                    <span class="kind">{kind}</span> " " <span class="label">{name.clone()}</span> " "
                    {location.map(|at| view! { <span class="figure" title=at.path>{at.short}</span> })}
                </a>
            </li>
        }
    };
    view! {
        <p class="muted" role="status">{counted((found.hits.len() + found.left_off) as u64, "node")}</p>
        <div class="scrolling">
            <ul class="hits" aria-label="Nodes found">{found.hits.iter().map(item).collect_view()}</ul>
            {left_off(found.left_off)}
        </div>
    }
    .into_any()
}

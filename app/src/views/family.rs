//! The graph of a class's relatives, and the cast explorer.

use cxxray_protocol::diagram::Folds;
use cxxray_protocol::family::{Attempt, CastView, DrawFamily, ExplainCast, SaveFamily};
use leptos::prelude::*;

use crate::dump::Dump;
use crate::format::{grouped, plural};
use crate::route::Router;
use crate::widgets::{CertaintyBadge, DiagramView, saver};

/// The names in the URL of the two ends of a cast.
const ENDS: [&str; 2] = ["from", "to"];

#[component]
pub(super) fn FamilyGraph(key: String) -> impl IntoView {
    let router = Router::current();
    let (key, folds) = (StoredValue::new(key), RwSignal::new(Folds::default()));
    let is_whole = router.select(|route| route.detail("graph") == "family");
    let question = move || DrawFamily { key: key.get_value(), is_whole: is_whole.get(), folds: folds.get() };
    let graph = |is_whole: bool| if is_whole { "family" } else { "" };
    let choice = move |title: &'static str, whole: bool| {
        let choose = move |_| router.go(router.get_untracked().with_detail("graph", graph(whole)));
        view! { <button type="button" aria-pressed=move || (is_whole.get() == whole).to_string() on:click=choose>{title}</button> }
    };
    let place = router.select(|route| route.with_type(""));
    view! {
        <section class="family-graph" aria-label="Graph">
            <DiagramView
                label="Hierarchy graph"
                subject=Signal::derive(move || format!("{} {}", is_whole.get(), key.read_value()))
                diagram=Dump::current().watch(question)
                folds=folds
                href=Callback::new(move |key: String| place.read().with_type(&key).with_detail("graph", graph(is_whole.get())).href())
                save=saver(move |format| (key.get_value(), SaveFamily(question(), format)))
            >
                <span class="joined">{choice("This class", false)} {choice("Whole family", true)}</span>
            </DiagramView>
        </section>
    }
}

#[component]
pub(super) fn CastExplorer(key: String) -> impl IntoView {
    let router = Router::current();
    let ends = router.select(|route| ENDS.map(|name| route.detail(name).parse().ok()));
    let cast = Dump::current().watch(move || ExplainCast { key: key.clone(), ends: ends.get() });
    // The menus are drawn once, so that they keep the focus.
    let subobjects = Memo::new(move |_| Some(cast.get()?.as_ref().as_ref()?.subobjects.clone()));
    let shown = Memo::new(move |_| {
        cast.get().and_then(|cast| Some(cast.as_ref().as_ref()?.ends)).unwrap_or_default()
    });
    let choose = move |end: usize, index: usize| {
        router.replace(router.get_untracked().with_detail(ENDS[end], &index.to_string()))
    };
    let menu = move |title: &'static str, end: usize| {
        let option = move |(index, label): (usize, String)| view! { <option prop:selected=move || shown.get()[end] == index>{label}</option> };
        view! {
            <span class="muted" aria-hidden="true">{title}</span>
            <select aria-label=title on:change:target=move |event| choose(end, event.target().selected_index() as usize)>
                {move || subobjects.get().into_iter().flatten().enumerate().map(option).collect_view()}
            </select>
        }
    };
    let swap = move |_| shown.get().into_iter().rev().enumerate().for_each(|(end, index)| choose(end, index));
    view! {
        <section class="casts" aria-label="Casts" hidden=move || subobjects.read().is_none() && cast.error().is_none()>
            <h2>"Casts"</h2>
            <div class="toolbar" hidden=move || subobjects.read().is_none()>
                {menu("From", 0)} {menu("To", 1)}
                <button type="button" on:click=swap>"Swap"</button>
            </div>
            <div role="status">{cast.view(|cast| cast.as_ref().map(verdict).into_any())}</div>
        </section>
    }
}

fn verdict(cast: &CastView) -> AnyView {
    let adjustment = cast.adjustment.map_or_else(
        || "not known".to_owned(),
        |distance| {
            let (sign, bytes) = (["−", "", "+"][(distance.signum() + 1) as usize], distance.unsigned_abs());
            format!("{sign}{} {}", grouped(bytes), plural(bytes, "byte"))
        },
    );
    let row = |Attempt { code, works, explanation }: &Attempt| {
        let (class, mark) = if *works { ("badge computed", "works") } else { ("badge unknown", "fails") };
        view! { <tr><td><span class=class>{mark}</span></td><td><code>{code.clone()}</code></td><td>{explanation.clone()}</td></tr> }
    };
    view! {
        <p class="facts"><span>"Pointer adjustment: " <b>{adjustment}</b></span> <CertaintyBadge certainty=cast.certainty /></p>
        <table class="plain"><tbody>{cast.attempts.iter().map(row).collect_view()}</tbody></table>
    }
    .into_any()
}

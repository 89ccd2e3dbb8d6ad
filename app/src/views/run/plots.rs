//! Each picked number over the writes.

use cxxray_protocol::live::{Act, Button};
use cxxray_protocol::run::{PLOT_SIZE, Plot, RunView, SavePlots};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::dump::{Dump, Watched};
use crate::views::live::{Live, Source};
use crate::widgets::download;

#[component]
pub(super) fn Plots(live: Live, run: Watched<RunView>) -> impl IntoView {
    let dump = Dump::current();
    let paths = Memo::new(move |_| {
        Vec::from_iter(run.get().iter().flat_map(|run| &run.plots).map(|it| it.path.clone()))
    });
    let save = move |_| {
        spawn_local(
            async move { _ = dump.ask(SavePlots).await.map(|csv| download("run.csv", csv.as_bytes())) },
        )
    };
    view! {
        <div class="toolbar">
            <h2>"Plots"</h2>
            <span class="muted spacer">{move || paths.read().is_empty().then_some("Press Plot beside any number.")}</span>
            <button type="button" disabled=move || paths.read().is_empty() on:click=save>"Save CSV"</button>
        </div>
        <div class="plots" hidden=move || paths.read().is_empty()>
            <For each=move || paths.get() key=String::clone children=move |path| plot(live, run, path) />
        </div>
    }
}

fn plot(live: Live, run: Watched<RunView>, path: String) -> impl IntoView {
    let (own, label) = (path.clone(), path.clone());
    let plot = Memo::new(move |_| run.get()?.plots.iter().find(|plot| plot.path == own).cloned());
    let part = move |part: fn(&Plot) -> String| move || plot.read().as_ref().map(part);
    let (width, height) = PLOT_SIZE;
    view! {
        <figure class="plot card" aria-label=path.clone()>
            <figcaption>
                <code>{path.clone()}</code>
                <b>{part(|it| format!("{} {}", it.value, it.units))}</b>
                <button
                    type="button"
                    class="quiet"
                    aria-label=format!("Remove the plot of {label}")
                    on:click=move |_| live.act(Source::Toolbar, Act::Press(label.clone(), Button::Unplot))
                >
                    "✕"
                </button>
            </figcaption>
            <div class="scale muted"><span>{part(|it| it.extremes[1].clone())}</span><span>{part(|it| it.extremes[0].clone())}</span></div>
            <svg viewBox=format!("0 0 {width} {height}") preserveAspectRatio="none" aria-hidden="true">
                <path class="cursor" d=part(|it| format!("M{} 0v{}", it.cursor, PLOT_SIZE.1)) />
                <path d=part(|it| it.course.clone()) />
            </svg>
            <div class="writes muted"><span>"write " {part(|it| it.writes[0].to_string())}</span><span>{part(|it| it.writes[1].to_string())}</span></div>
        </figure>
    }
}

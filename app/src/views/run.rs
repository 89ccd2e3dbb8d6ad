//! A running program: the objects in the file that it writes, what has changed, and plots of picked numbers.

mod plots;

use cxxray_protocol::live::Act;
use cxxray_protocol::run::{Change, PickStates, RunView, ShowRun};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::live::{DetailsCard, Live, Source, ValueTree};
use crate::dump::{Dump, Watched};
use crate::format::{counted, grouped};
use crate::widgets::left_off;
use crate::workspace::{Workspace, followed_name};

#[component]
pub(super) fn RunPage() -> impl IntoView {
    let (live, written) = (Live::new(true), Workspace::current().written);
    Effect::watch(move || written.track(), move |(), _, _| live.acted.notify(), false);
    let run = Dump::current().watch(move || {
        live.acted.track();
        ShowRun
    });
    let has_writes = Memo::new(move |_| run.get().is_some_and(|run| !run.kept.is_empty()));
    let status = move || match (run.get().map_or(0, |run| run.kept.end.saturating_sub(1)), followed_name()) {
        (0, Some(_)) => "Waiting for the program to write it.".to_owned(),
        (0, None) => "To watch a program, run: cxxray open model.hpp --follow run.checkpoint".to_owned(),
        (count, _) => format!("{} so far", counted(count, "write")),
    };
    let warning = Memo::new(move |_| {
        let error =
            run.get()?.error.as_ref().map(|error| format!("The latest write cannot be read: {error}"));
        let notices = live.rows.get().map(|rows| rows.notices.clone()).unwrap_or_default();
        Some(error.into_iter().chain(notices).collect::<Vec<_>>().join("\n")).filter(|text| !text.is_empty())
    });
    view! {
        <div class="type-heading">
            <h1>{followed_name().unwrap_or_else(|| "No program is followed".to_owned())}</h1>
            <p class="facts muted">{status}</p>
        </div>
        <div class="tab-panel">
            <div class="live run">
                <div class="pane">
                    <Show when=move || has_writes.get()><States live=live run=run /></Show>
                    {move || warning.get().map(|text| view! { <p class="callout warning" role="status" tabindex="0">{text}</p> })}
                    <ValueTree live=live attr:hidden=move || !has_writes.get() />
                    <DetailsCard live=live />
                </div>
                <div class="pane" hidden=move || !has_writes.get()>
                    <plots::Plots live=live run=run />
                    <Changes live=live run=run />
                </div>
            </div>
        </div>
    }
}

/// Which write is shown, and which it is compared with.
#[component]
fn States(live: Live, run: Watched<RunView>) -> impl IntoView {
    let dump = Dump::current();
    let picked = Memo::new(move |_| run.get().map(|run| run.picked).unwrap_or_default());
    let pick = move |states: PickStates| {
        spawn_local(async move {
            _ = dump.ask(states).await;
            live.acted.notify();
        });
    };
    let field = move |label: &'static str,
                      otherwise: &'static str,
                      part: fn(&mut PickStates) -> &mut Option<u64>| {
        let number = Memo::new(move |_| part(&mut picked.get()).map(|it| it.to_string()).unwrap_or_default());
        let change = move |text: String| {
            let mut states = picked.get_untracked();
            *part(&mut states) = text.parse().ok();
            pick(states);
        };
        view! {
            <label>
                {label} " "
                <input
                    type="number"
                    min=move || run.get().map(|run| run.kept.start)
                    max=move || run.get().map(|run| run.kept.end - 1)
                    placeholder=otherwise
                    prop:value=number
                    on:change:target=move |event| change(event.target().value())
                />
            </label>
        }
    };
    let is_paused = move || picked.get().shown.is_some();
    let pause = move |_| {
        pick(PickStates {
            shown: run.get().and_then(|run| run.shown).filter(|_| !is_paused()),
            ..picked.get()
        })
    };
    view! {
        <div class="toolbar">
            <button type="button" on:click=pause>{move || if is_paused() { "Follow" } else { "Pause" }}</button>
            {field("Show write", "latest", |states| &mut states.shown)}
            {field("Compare with", "previous", |states| &mut states.compared)}
        </div>
    }
}

#[component]
fn Changes(live: Live, run: Watched<RunView>) -> impl IntoView {
    let title = move || match run.get().map(|run| (run.compared, run.shown, run.change_count as u64)) {
        Some((Some(from), Some(to), count)) => {
            format!("{} from write {} to {}", counted(count, "change"), grouped(from), grouped(to))
        }
        _ => "No earlier write to compare with".to_owned(),
    };
    let row = move |Change { path, then, now }: &Change| {
        let row = path.clone();
        view! {
            <tr>
                <td><button type="button" class="quiet" on:click=move |_| live.act(Source::Toolbar, Act::Select(row.clone()))>{path.clone()}</button></td>
                <td class="muted">{then.clone().unwrap_or_else(|| "(new)".to_owned())}</td>
                <td>{now.clone().unwrap_or_else(|| "(gone)".to_owned())}</td>
            </tr>
        }
    };
    view! {
        <h2>{title}</h2>
        <div class="changes" role="region" aria-label="Changes" tabindex="0">
            <table class="plain"><tbody>{move || run.get().map(|run| run.changes.iter().map(row).collect_view())}</tbody></table>
            {move || run.get().map(|run| left_off(run.change_count - run.changes.len()))}
        </div>
    }
}

//! The Compare tab: one record in two dumps, on two targets, or on all of them.

use cxxray_protocol::Question;
use cxxray_protocol::compare::{
    CompareTargets, CompareType, Compared, ComparedRow, FindKin, Side, TargetTable,
};
use cxxray_protocol::dump::DumpId;
use cxxray_protocol::layout::{Mark, MemberRow};
use cxxray_protocol::settings::ShowSettings;
use cxxray_protocol::share::View;
use leptos::prelude::*;

use super::byte_map::whole_map;
use super::changes::{dump_menu, verdict};
use super::layout::paint;
use super::share::report_buttons;
use super::type_page::extent;
use crate::dump::{Dump, Watched};
use crate::route::{Route, Router};
use crate::widgets::{CertaintyBadge, left_off, prose, spelling};
use crate::workspace::Workspace;

/// With one dump, the other side starts as the first of these that differs from the dump's target.
const USUAL_TARGETS: [&str; 2] = ["x86_64-pc-windows-msvc", "x86_64-linux-gnu"];
const ALL_TARGETS: &str = "all";

#[component]
pub(super) fn CompareTab(key: String) -> impl IntoView {
    let (router, workspace, dump) = (Router::current(), Workspace::current(), Dump::current());
    let key = StoredValue::new(key);
    let settings = dump.watch(|| ShowSettings);
    let kin = dump.watch(move || {
        workspace.entries.track();
        FindKin { key: Some(key.get_value()) }
    });
    let question = Memo::new(move |_| {
        let Route { other_dump, other_target, other_type: other_key, .. } = router.get();
        let named = other_dump.and_then(|name| workspace.find(&name)).or(other_key.as_ref().map(|_| dump.id));
        let likeliest = kin.get()?.filter(|&id| other_target.is_none() && workspace.name_of(id).is_some());
        let other = workspace.other(dump.id, named.or(likeliest).unwrap_or(dump.id));
        let own = settings.get()?.target.clone();
        let usual = USUAL_TARGETS
            .into_iter()
            .find(|&name| name != own && other.dump == dump.id && other_key.is_none());
        Some(CompareType {
            key: key.get_value(),
            other_key,
            other,
            other_target: other_target.or(usual.map(str::to_owned)),
        })
    });
    let other_target = Memo::new(move |_| question.get()?.other_target);
    let other_dump = Signal::derive(move || question.get().map_or(dump.id, |it| it.other.dump));
    let is_all = move || other_target.get().as_deref() == Some(ALL_TARGETS);

    let target_option = move |name: String| {
        let is_selected = other_target.read().as_ref() == Some(&name);
        view! { <option prop:selected=is_selected>{name}</option> }
    };
    let choose_target = move |name: String| {
        let (other_dump, other_target) =
            (workspace.name_of(other_dump.get()), (!name.is_empty()).then_some(name));
        router.go(Route { other_dump, other_target, ..router.get() })
    };
    let buttons = move || {
        let question = question.get()?;
        let (name, key) = (question.key.clone(), question.key.clone());
        let (ending, view) = if is_all() {
            ("html", View::Targets(CompareTargets { key }))
        } else {
            ("svg", View::Comparison(question))
        };
        Some(report_buttons(ending, name, move || view.clone()))
    };
    let body = move || {
        let question = question.get()?;
        Some(match is_all() {
            true => compiled(dump.id, None, CompareTargets { key: key.get_value() }, target_table),
            false => {
                let (other, target) =
                    (question.other.dump, question.other_target.clone().unwrap_or_default());
                compiled(other, Some(target), question, move |it| compared(it, workspace))
            }
        })
    };
    view! {
        <div class="toolbar">
            "Compare with"
            {move || router.get().other_type.map(|key| view! { <code>{key}</code> "in" })}
            <span hidden=is_all>{dump_menu(other_dump, None)} " on"</span>
            <select aria-label="Other target" on:change:target=move |event| choose_target(event.target().value())>
                <option value="" hidden=move || other_dump.get() == dump.id && router.get().other_type.is_none() prop:selected=move || other_target.read().is_none()>
                    "its own target"
                </option>
                <option value=ALL_TARGETS prop:selected=is_all>"all targets"</option>
                {move || settings.get().map(|settings| settings.targets.iter().cloned().map(target_option).collect_view())}
            </select>
            <span class="spacer"></span>
            {buttons}
        </div>
        {body}
    }
}

/// Draws the answer to a question, once any source of `other` has been compiled for a target or for all.
fn compiled<Q: Question + Clone>(
    other: DumpId,
    target: Option<String>,
    question: Q,
    draw: impl Fn(&Q::Answer) -> AnyView + Send + 'static,
) -> AnyView {
    let (dump, workspace, answer) = (Dump::current(), Workspace::current(), Watched::new());
    let work = RwSignal::new(String::new());
    dump.follow(String::new, async move |idle| {
        let report = |target: &str, left| {
            work.try_set(format!("Compiling for {target}, with {left} to go…")).is_none()
        };
        workspace.compile_for(other, target.clone(), &report).await;
        answer.set(dump.ask(question.clone()).await);
        work.try_set(idle);
    });
    view! { <p class="muted" role="status" hidden=move || work.read().is_empty()>{work}</p> {answer.view(draw)} }.into_any()
}

fn compared(compared: &Compared, workspace: Workspace) -> AnyView {
    let row = |ComparedRow { rows, difference }: &ComparedRow| {
        let [old, new] = [0, 1].map(|at| rows[at].map(|index| &compared.sides[at].layout.rows[index]));
        let mark = old.or(new).map_or(Mark::None, |it| it.mark);
        let cause =
            (mark == Mark::Cause).then(|| view! { " " <span class="badge unknown">"root cause"</span> });
        view! {
            <tr class:differs={mark == Mark::Effect} class:cause={mark == Mark::Cause}>
                {cells(old)} {cells(new)} <td class="difference">{difference.clone()} {cause}</td>
            </tr>
        }
    };
    let heading =
        || view! { <th class="number">"Offset"</th><th class="number">"Size"</th><th>"Member"</th> };
    view! {
        <div class="verdicts">{verdict(&compared.changes)}</div>
        <div class="columns">{compared.sides.iter().map(|it| side(it, workspace.name_of(it.dump))).collect_view()}</div>
        <table class="plain compared" aria-label="Members of both">
            <thead><tr>{heading()} {heading()} <th>"Change"</th></tr></thead>
            <tbody>{compared.rows.iter().map(row).collect_view()}</tbody>
        </table>
        {left_off(compared.left_off)}
    }
    .into_any()
}

fn side(side: &Side, dump_name: Option<String>) -> AnyView {
    let title = format!("{} on {}", dump_name.unwrap_or_default(), side.target);
    view! {
        <section class="side" aria-label=title.clone()>
            <h2>{title.clone()} " " {side.is_what_if.then(|| view! { <span class="badge assumed">"what-if"</span> })}</h2>
            <p class="facts">
                {side.location.clone().map(|at| view! { <span class="muted" title=at.path>{at.short}</span> })}
                {side.extent.map(extent)} <CertaintyBadge certainty=side.certainty /></p>
            {whole_map(&side.layout)}
        </section>
    }
    .into_any()
}

fn cells(row: Option<&MemberRow>) -> AnyView {
    let Some(row) = row else { return view! { <td colspan="3"></td> }.into_any() };
    view! {
        <td class="number">{row.offset.clone()}</td>
        <td class="number">{row.size.clone()}</td>
        <td class="member" style=("--depth", row.depth.to_string())>
            <span class=format!("swatch {}", if row.open.is_some() { String::new() } else { paint(row) })></span>
            <code title=row.reason.clone()>{spelling(&row.name)} " " <span class="muted">{spelling(&row.type_name)}</span></code>
            {(row.mark != Mark::None).then(|| view! { <p class="muted">{row.reason.clone()}</p> })}
        </td>
    }
    .into_any()
}

fn target_table(table: &TargetTable) -> AnyView {
    let cell = |(text, differs): &(String, bool)| view! { <td class:differs=*differs>{text.clone()}</td> };
    let row = |(name, cells): &(String, Vec<_>)| view! { <tr><th scope="row">{prose(name)}</th>{cells.iter().map(cell).collect_view()}</tr> };
    let column =
        |(letter, targets): &(String, String)| view! { <th title=targets.clone()>{letter.clone()}</th> };
    let entry =
        |(letter, targets): &(String, String)| view! { <dt>{letter.clone()}</dt><dd>{targets.clone()}</dd> };
    view! {
        <p role="status">{prose(&table.summary)}</p>
        <div class="wide" tabindex="0" role="group" aria-label="Layouts on all targets">
            <table class="plain targets">
                <thead><tr><th>"Offset (size)"</th>{table.legend.iter().map(column).collect_view()}</tr></thead>
                <tbody>{table.rows.iter().map(row).collect_view()}</tbody>
            </table>
        </div>
        {left_off(table.left_off)}
        <dl class="legend">{table.legend.iter().map(entry).collect_view()}</dl>
    }
    .into_any()
}

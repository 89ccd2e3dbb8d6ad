//! The Compare tab: one record on two targets or in two dumps, side by side.

use cxxray_protocol::compare::{CompareType, ComparedRow, Side};
use cxxray_protocol::dump::DumpId;
use cxxray_protocol::layout::RowKind;
use cxxray_protocol::settings::ShowSettings;
use leptos::prelude::*;

use super::type_page::extent;
use crate::dump::Dump;
use crate::route::{Route, Router};
use crate::widgets::{CertaintyBadge, left_off, spelling};
use crate::workspace::Workspace;

/// With one dump, the other side starts as the first of these that differs from the dump's target.
const USUAL_TARGETS: [&str; 2] = ["x86_64-pc-windows-msvc", "x86_64-linux-gnu"];

#[component]
pub(super) fn CompareTab(key: String) -> impl IntoView {
    let (router, workspace, dump) = (Router::current(), Workspace::current(), Dump::current());
    let settings = dump.watch(|| ShowSettings);
    let dumps = Memo::new(move |_| workspace.dumps());
    let other_key = router.select(|route| route.other_type.clone());
    let other_dump = Memo::new(move |_| {
        let named = router.get().other_dump.and_then(|name| workspace.find(&name));
        named
            .or(other_key.get().map(|_| dump.id))
            .or_else(|| dumps.get().into_iter().map(|(id, _)| id).rfind(|&id| id != dump.id))
            .unwrap_or(dump.id)
    });
    let other_target = Memo::new(move |_| {
        router.get().other_target.or_else(|| {
            let own = settings
                .get()
                .filter(|_| other_dump.get() == dump.id && other_key.read().is_none())?
                .target
                .clone();
            USUAL_TARGETS.into_iter().find(|&name| name != own).map(str::to_owned)
        })
    });
    let sides = dump.watch(move || CompareType {
        key: key.clone(),
        other_key: other_key.get(),
        other_dump: other_dump.get(),
        other_target: other_target.get(),
    });

    let dump_option = move |(id, name): (DumpId, String)| view! { <option prop:selected=move || other_dump.get() == id>{name}</option> };
    let target_option = move |name: String| {
        let is_selected = other_target.read().as_ref() == Some(&name);
        view! { <option prop:selected=is_selected>{name}</option> }
    };
    let choose_dump = move |name| {
        router.go(Route { other_dump: Some(name), other_target: None, other_type: None, ..router.get() })
    };
    let choose_target = move |name: String| {
        router.go(Route { other_target: (!name.is_empty()).then_some(name), ..router.get() })
    };
    view! {
        <div class="toolbar">
            "Compare with"
            {move || other_key.get().map(|key| view! { <code>{key}</code> "in" })}
            <select aria-label="Other dump" on:change:target=move |event| choose_dump(event.target().value())>
                {move || dumps.get().into_iter().map(dump_option).collect_view()}
            </select>
            "on"
            <select aria-label="Other target" on:change:target=move |event| choose_target(event.target().value())>
                <option value="" hidden=move || other_dump.get() == dump.id && other_key.read().is_none() prop:selected=move || other_target.read().is_none()>
                    "its own target"
                </option>
                {move || settings.get().map(|settings| settings.targets.iter().cloned().map(target_option).collect_view())}
            </select>
        </div>
        {sides.view(move |[left, right]| {
            let name_of = |wanted| dumps.get().into_iter().find(|(id, _)| *id == wanted).map(|(_, name)| name);
            let is_same = left.extent == right.extent
                && [left, right].iter().all(|side| side.extent.is_some() && side.left_off == 0 && side.rows.iter().all(|row| row.difference.is_empty()));
            view! {
                <p hidden=!is_same>"The two layouts are the same."</p>
                <div class="columns">{side(left, name_of(dump.id))} {side(right, name_of(other_dump.get()))}</div>
            }
            .into_any()
        })}
    }
}

fn side(side: &Side, dump_name: Option<String>) -> AnyView {
    let title = format!("{} on {}", dump_name.unwrap_or_default(), side.target);
    view! {
        <section class="side" aria-label=title.clone()>
            <h2>{title.clone()} " " {side.is_what_if.then(|| view! { <span class="badge assumed">"what-if"</span> })}</h2>
            <p class="facts">
                {side.location.clone().map(|at| view! { <span class="muted" title=at.path>{at.short}</span> })}
                {side.extent.map(extent)} <CertaintyBadge certainty=side.certainty /></p>
            <table class="plain">
                <thead><tr><th class="number">"Offset"</th><th class="number">"Size"</th><th>"Member"</th></tr></thead>
                <tbody>{side.rows.iter().map(compared_row).collect_view()}</tbody>
            </table>
            {left_off(side.left_off)}
            {side.doubts.iter().map(|text| view! { <p class="callout warning">{text.clone()}</p> }).collect_view()}
        </section>
    }
    .into_any()
}

fn compared_row(ComparedRow { row, difference }: &ComparedRow) -> AnyView {
    view! {
        <tr class:differs=!difference.is_empty() class:waste={row.kind == RowKind::Padding}>
            <td class="number">{row.offset.clone()}</td>
            <td class="number">{row.size.clone()}</td>
            <td style=("--depth", row.depth.to_string())>
                <span class="difference">{difference.clone()}</span>
                <code>{spelling(&row.name)} " " <span class="muted">{spelling(&row.type_name)}</span></code>
                <p class="muted">{row.reason.clone()}</p>
            </td>
        </tr>
    }
    .into_any()
}

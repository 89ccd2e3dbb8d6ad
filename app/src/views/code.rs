//! The pane that holds the editor, and what passes between it and the views beside it.

use cxxray_protocol::code::ShowLines;
use cxxray_protocol::settings::ShowSettings;
use cxxray_wire::encode;
use leptos::html::Div;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::source::source_place;
use crate::dump::Dump;
use crate::editor::Project;
use crate::route::{Router, Tab};
use crate::widgets::{error_callout, splitter_for};
use crate::workspace::Workspace;

pub(super) fn code_pane() -> AnyView {
    let (dump, workspace, router) = (Dump::current(), Workspace::current(), Router::current());
    let (host, failure) = (NodeRef::<Div>::new(), RwSignal::new(None::<String>));
    let project = RwSignal::new_local(None::<Project>);
    host.on_load(move |host| {
        spawn_local(async move {
            let targets = dump.ask(ShowSettings).await.map(|it| it.targets).unwrap_or_default();
            match workspace.project(dump.id).await {
                Ok(opened) if !project.is_disposed() => {
                    opened.show(&host, encode(&targets));
                    project.set(Some(opened));
                }
                opened => _ = failure.try_set(opened.err()),
            }
        });
    });

    let shown = router.select(|route| route.type_key.clone());
    let lines = move || ShowLines {
        path: workspace.edited_path.get(),
        shown: shown.get(),
        is_hex: workspace.is_hex.get(),
    };
    dump.follow(lines, async move |question| {
        if let (Ok(lines), Some(Some(project))) = (dump.ask(question).await, project.try_get_untracked()) {
            project.set_lines(encode(&lines));
        }
    });
    Effect::new(move || {
        let (path, line) = workspace.marked_place.get().unwrap_or_default();
        project.get().inspect(|project| project.mark(&path, line));
    });
    Effect::new(move |_| {
        let (route, project) = (router.get(), project.get()?);
        project.keep_dump(route.tab == Tab::Ast);
        let (path, line) = source_place(&route)?;
        project.reveal(&path, line).then(|| router.replace(route.with_detail("source", "")))
    });
    view! {
        <section class="code-pane pane" aria-label="Editor">
            {move || failure.get().map(error_callout)}
            <div class="pane spacer" node_ref=host></div>
            {splitter_for("--code-split", "Width of the editor")}
        </section>
    }
    .into_any()
}

//! The frame of the page, which takes dropped files and picks the view that the address names.

use cxxray_protocol::dump::{DumpId, Summarize, Summary};
use leptos::ev::{self, DragEvent};
use leptos::prelude::*;

use super::ast::AstPage;
use super::export::ExportPanel;
use super::footer::Footer;
use super::generators::GeneratorPanel;
use super::layout::LayoutState;
use super::notices::Notices;
use super::overview::Overview;
use super::stand_in::open_or_stand_in;
use super::top_bar::TopBar;
use super::type_list::TypeList;
use super::type_page::TypePage;
use super::welcome::Welcome;
use crate::dump::Dump;
use crate::format::counted;
use crate::route::{Route, Router, Tab};
use crate::widgets::{Keyed, Parked, SETTLING_TIME, When, effect};
use crate::workspace::Workspace;

#[component]
pub(crate) fn Shell() -> impl IntoView {
    let router = Router::start();
    let workspace = Workspace::start(router);
    provide_context(router);
    provide_context(workspace);

    let dump = Memo::new(move |_| workspace.find(&router.get().dump?));
    let is_dragging = accept_drops(workspace);
    effect(move || {
        let route = router.get();
        let parts = [route.type_key, route.dump, Some("cxxray".to_owned())];
        let title = parts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        // The browser redraws its tab for a new title, which would hold up the view.
        set_timeout(move || document().set_title(&title), SETTLING_TIME);
    });

    view! {
        <div class="shell" class:dragging=is_dragging>
            <TopBar dump=dump />
            <Notices />
            <Keyed each=move || dump.get() key=|id| *id children=|id| view! { <DumpView id=id /> } />
            <When is=move || dump.get().is_none() && !workspace.is_restoring.get()>
                <Welcome />
            </When>
            <Footer />
        </div>
    }
}

#[component]
fn DumpView(id: DumpId) -> impl IntoView {
    Dump::provide(id);
    let router = Router::current();
    let summary = Dump::current().watch(|| Summarize);
    let type_key = router.select(|route| route.type_key.clone());
    let layout = LayoutState::new(open_or_stand_in(type_key));
    let is_ast = router.select(|route| route.tab == Tab::Ast);
    let is_exporting = router.select(|route| route.export);
    let is_generating = router.select(|route| route.generator.is_some() && !route.export);
    // The panel is built on first use and then only hidden, so that its choices last.
    let has_exported = ever(is_exporting);
    // What was shown stays until the first type has come, so that no frame is blank.
    let has_type = Memo::new(move |before: Option<&bool>| {
        type_key.read().is_some() && (before != Some(&false) || layout.key.get() == type_key.get())
    });
    let is_overview = Memo::new(move |_| !has_type.get() && !is_ast.get());
    // It is kept too, for its filters, and because taking it down would hold up the type.
    let has_seen_overview = ever(is_overview);

    view! {
        {summary.view(move |summary| warnings(summary, has_type))}
        <div class="explorer" hidden=move || is_exporting.get() || is_generating.get()>
            <TypeList shown=Memo::new(move |_| layout.key.get().filter(|_| has_type.get())) />
            <main>
                // Built with the sidebar, these would make one long task.
                <When is=move || summary.has_come()>
                    <When is=move || has_seen_overview.get()>
                        <Parked until=is_overview>
                            <Overview summary=summary />
                        </Parked>
                    </When>
                    <When is=move || !has_type.get() && is_ast.get()>
                        <AstPage />
                    </When>
                    <Parked until=has_type subject=layout.key>
                        <TypePage state=layout />
                    </Parked>
                </When>
            </main>
        </div>
        <When is=move || is_generating.get()>
            <GeneratorPanel />
        </When>
        <When is=move || has_exported.get()>
            <ExportPanel is_shown=is_exporting />
        </When>
    }
}

/// Whether `is` has held at any time.
fn ever(is: Memo<bool>) -> Memo<bool> {
    Memo::new(move |before| before == Some(&true) || is.get())
}

/// What must be known whichever type is shown. The overview has the details.
fn warnings(summary: &Summary, has_type: Memo<bool>) -> AnyView {
    let router = Router::current();
    let pointer = move |class: &'static str, text: String| {
        view! {
            <p class=class role="alert" hidden=move || !has_type.get()>
                {text}
                <a href=move || Route { dump: router.get().dump, ..Route::default() }.href()>"Show them"</a>
            </p>
        }
    };
    let disagreements = summary.disagreements.as_ref().map(|it| (it.entries.len() + it.left_off) as u64);
    let conflicts =
        Some((summary.conflicts.len() + summary.conflicts_left_off) as u64).filter(|&count| count > 0);
    view! {
        {summary.warnings.iter().map(|text| view! { <p class="notice warning" role="alert">{text.clone()}</p> }).collect_view()}
        {disagreements.map(|count| pointer("notice error", format!("Clang disagrees about {}.", counted(count, "layout"))))}
        {conflicts.map(|count| pointer("notice warning", format!("The merged dumps have {}.", counted(count, "conflicting definition"))))}
    }
    .into_any()
}

/// Makes the whole window a drop zone. The result tells whether files are being dragged over it.
fn accept_drops(workspace: Workspace) -> RwSignal<bool> {
    let is_dragging = RwSignal::new(false);
    let has_files = |event: &DragEvent| {
        event.data_transfer().is_some_and(|transfer| transfer.types().includes(&"Files".into(), 0))
    };
    window_event_listener(ev::dragover, move |event| {
        if has_files(&event) {
            event.prevent_default();
            is_dragging.set(true);
        }
    });
    window_event_listener(ev::dragleave, move |event| {
        if event.related_target().is_none() {
            is_dragging.set(false);
        }
    });
    window_event_listener(ev::drop, move |event| {
        is_dragging.set(false);
        // A view with a drop zone of its own has taken the files if it prevented the default.
        if has_files(&event) && !event.default_prevented() {
            event.prevent_default();
            event.data_transfer().inspect(|transfer| workspace.open_dropped(transfer));
        }
    });
    is_dragging
}

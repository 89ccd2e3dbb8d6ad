//! One dump: the list of its types, beside the page or under the panel that the address names.

use cxxray_protocol::dump::{DumpId, Summarize, Summary};
use leptos::prelude::*;

use super::ast::AstPage;
use super::changes::ChangesPage;
use super::code::code_pane;
use super::export::ExportPanel;
use super::generators::GeneratorPanel;
use super::live::Draft;
use super::map::area_page;
use super::open_type::OpenType;
use super::overview::Overview;
use super::ranking::first_ranking;
use super::run::RunPage;
use super::source::source_panel;
use super::type_list::TypeList;
use super::type_page::TypePage;
use crate::dump::Dump;
use crate::format::counted;
use crate::route::{Route, Router, Tab};

/// What is beside the list of types.
#[derive(Clone, Copy, PartialEq)]
enum Page {
    Overview,
    Ast,
    Run,
    Changes,
    Map,
    Type,
}

#[component]
pub(super) fn DumpView(id: DumpId) -> impl IntoView {
    Dump::provide(id);
    provide_context(Draft::default());
    let router = Router::current();
    let summary = Dump::current().watch(|| Summarize);
    // The overview's filters last while a type is shown.
    let ranking = RwSignal::new(first_ranking());
    let open_type = OpenType::follow(router.select(|route| route.type_key.clone()));
    let page = Memo::new(move |before: Option<&Page>| match router.get() {
        Route { type_key: None, tab: Tab::Ast, .. } => Page::Ast,
        Route { type_key: None, tab: Tab::Run, .. } => Page::Run,
        Route { type_key: None, tab: Tab::Compare, .. } => Page::Changes,
        Route { type_key: None, tab: Tab::Map, .. } => Page::Map,
        Route { type_key: None, .. } => Page::Overview,
        // What was shown stays until the type has come, so that no frame is blank.
        _ if open_type.key.read().is_none() => before.copied().unwrap_or(Page::Type),
        _ => Page::Type,
    });
    let has_type = Memo::new(move |_| page.get() == Page::Type);
    let has_code = Memo::new(move |_| summary.get().is_some_and(|it| it.has_code));
    let is_exporting = router.select(|route| route.export);
    let is_generating = router.select(|route| route.generator.is_some() && !route.export);
    // The panel is built on first use and then only hidden, so that its choices last.
    let has_exported = Memo::new(move |before| before == Some(&true) || is_exporting.get());

    view! {
        {summary.view(move |summary| warnings(summary, has_type))}
        <div class="explorer" class:with-code=has_code hidden=move || is_exporting.get() || is_generating.get()>
            {move || has_code.get().then(code_pane)}
            <TypeList shown=Memo::new(move |_| open_type.key.get().filter(|_| has_type.get())) />
            <main>
                {move || match page.get() {
                    Page::Overview => view! { <Overview summary=summary ranking=ranking /> }.into_any(),
                    Page::Ast => view! { <AstPage /> }.into_any(),
                    Page::Run => view! { <RunPage /> }.into_any(),
                    Page::Changes => view! { <ChangesPage /> }.into_any(),
                    Page::Map => area_page(),
                    Page::Type => view! { <TypePage open_type=open_type /> }.into_any(),
                }}
            </main>
            {source_panel()}
        </div>
        <Show when=move || is_generating.get()>
            <GeneratorPanel />
        </Show>
        <Show when=move || has_exported.get()>
            <ExportPanel is_shown=is_exporting />
        </Show>
    }
}

/// What must be known whichever type is shown. The overview has the details.
fn warnings(summary: &Summary, has_type: Memo<bool>) -> AnyView {
    let router = Router::current();
    let pointer = move |class: &'static str, text: String| {
        view! {
            <p class=class role="alert" hidden=move || !has_type.get()>
                {text}
                <a href=move || Route { dump: router.get().dump, ..Route::default() }.with_detail("show", "diagnostics").href()>"Show them"</a>
            </p>
        }
    };
    let disagreements = summary.disagreements.as_ref().map(|it| (it.entries.len() + it.left_off) as u64);
    let conflicts =
        Some((summary.conflicts.len() + summary.conflicts_left_off) as u64).filter(|&count| count > 0);
    view! {
        {summary.warnings.iter().map(|text| view! { <p class="notice warning" role="alert">{text.clone()}</p> }).collect_view()}
        {summary.has_lost_values.then(|| view! {
            <p class="notice warning" role="status" hidden=move || has_type.get() && router.get().tab == Tab::Live>
                "Some values of your objects have no place in these types. The Live object tab of any class lists them."
            </p>
        })}
        {disagreements.map(|count| pointer("notice error", format!("Clang disagrees about {}.", counted(count, "layout"))))}
        {conflicts.map(|count| pointer("notice warning", format!("The merged dumps have {}.", counted(count, "conflicting definition"))))}
    }
    .into_any()
}

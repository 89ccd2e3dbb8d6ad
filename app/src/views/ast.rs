//! The raw syntax tree of a type or of a whole dump.

mod graph;
mod lists;
mod node;
mod tree;

use cxxray_protocol::ast::{ListInputs, PrepareAst, Scope, Status};
use cxxray_protocol::settings::ShowSettings;
use leptos::prelude::*;

use super::file_picker::FilePicker;
use crate::dump::Dump;
use crate::route::{Route, Router, Tab};
use crate::widgets::splitter;
use crate::workspace::{SAMPLE_NAME, Workspace};

/// Each way to show the nodes, with its name in a URL.
const MODES: [(&str, &str); 4] =
    [("Tree", ""), ("Graph", "graph"), ("Search", "search"), ("Census", "census")];

/// What the parts of the view share.
#[derive(Clone, Copy)]
struct View {
    router: Router,
    scope: StoredValue<Scope>,
    /// Which of the merged dumps the scope lies in.
    input: u32,
    /// The address of the node that is picked.
    node: Memo<String>,
}

impl View {
    fn scope(self) -> Scope {
        self.scope.get_value()
    }

    /// The route that shows a node in the tree: this one, or that of the whole dump.
    fn route_to(self, address: &str, is_in_scope: bool) -> Route {
        let route = self.router.get();
        let route = if is_in_scope {
            route.with_detail("show", "").with_detail("root", "")
        } else {
            whole_dump(&route, self.input)
        };
        route.with_detail("node", address)
    }
}

/// The route to the tree of one of the dumps that were merged.
pub(super) fn whole_dump(route: &Route, input: u32) -> Route {
    let route = Route { dump: route.dump.clone(), tab: Tab::Ast, ..Route::default() };
    if input == 0 { route } else { route.with_detail("input", &input.to_string()) }
}

#[component]
pub(super) fn AstTab(key: String) -> impl IntoView {
    prepared(Scope::Type(key))
}

#[component]
pub(super) fn AstPage() -> impl IntoView {
    let router = Router::current();
    let name = router.select(|route| route.dump.clone());
    let input = router.select(|route| route.detail("input").parse().unwrap_or(0_u32));
    let choice = move |(name, index): (&String, u32)| {
        let href = move || whole_dump(&router.get(), index).href();
        view! { <a href=href aria-current=move || (input.get() == index).then_some("true")>{name.clone()}</a> }
    };
    let choices = move |names: &Vec<String>| {
        names.iter().zip(0..).filter(|_| names.len() > 1).map(choice).collect_view().into_any()
    };
    view! {
        <div class="type-heading">
            <h1>{name}</h1>
            <p class="facts muted inputs">"Syntax tree" {Dump::current().watch(|| ListInputs).view(choices)}</p>
        </div>
        <For
            each=move || [input.get()]
            key=|input| *input
            children=|input| view! { <div class="tab-panel">{prepared(Scope::Input(input))}</div> }
        />
    }
}

/// Has the worker read what the scope needs, a turn at a time, and then shows it.
fn prepared(scope: Scope) -> AnyView {
    let (scope, turn) = (StoredValue::new(scope), Trigger::new());
    let status = Dump::current().watch(move || {
        turn.track();
        PrepareAst(scope.get_value())
    });
    let progress = move || match *status.get()? {
        Status::Reading(done, all) => Some(done as f64 / all.max(1) as f64),
        _ => None,
    };
    Effect::new(move || {
        if progress().is_some() {
            turn.notify();
        }
    });
    let settled = Memo::new(move |_| {
        status.get().map(|it| Status::clone(&it)).filter(|it| !matches!(it, Status::Reading(..)))
    });
    let content = move || match settled.get()? {
        Status::Ready(input) => Some(view! { <Browser scope=scope input=input /> }.into_any()),
        _ => Some(view! { <DumpRequest /> }.into_any()),
    };
    view! {
        <label class="toolbar muted" hidden=move || progress().is_none()>
            "Indexing the dump" <progress value=move || progress().map(|share| share.to_string())></progress>
        </label>
        {status.error_view()}
        {content}
    }
    .into_any()
}

#[component]
fn DumpRequest() -> impl IntoView {
    let workspace = Workspace::current();
    let is_sample = Router::current().get_untracked().dump.as_deref() == Some(SAMPLE_NAME);
    let settings = Dump::current().watch(|| ShowSettings);
    let has_code = move || settings.get().map(|it| it.has_code);
    view! {
        <p role="status" hidden=move || has_code() != Some(true)>"The syntax tree comes with the next compile that succeeds."</p>
        <div class="card dump-request" role="status" hidden=move || has_code() != Some(false)>
            <p>
                "The syntax tree is read from the dump itself, and only the types of " <b>{Router::current().get_untracked().dump}</b>
                " are at hand. Drop its JSON dump here, with the headers to see the source too."
            </p>
            <div class="toolbar">
                <FilePicker label="Choose the dump" />
                <button type="button" hidden=!is_sample on:click=move |_| workspace.open_sample()>"Fetch the sample again"</button>
            </div>
        </div>
    }
}

#[component]
fn Browser(scope: StoredValue<Scope>, input: u32) -> impl IntoView {
    let router = Router::current();
    let view = View { router, scope, input, node: router.select(|route| route.detail("node").to_owned()) };
    let mode = router
        .select(|route| MODES.iter().find(|mode| mode.1 == route.detail("show")).map_or("", |mode| mode.1));
    // These outlive a change of mode.
    let folds = RwSignal::default();
    let button = move |(title, name): (&'static str, &'static str)| {
        let root = move || if name == "graph" { view.node.get() } else { String::new() };
        let choose =
            move |_| router.go(router.get_untracked().with_detail("show", name).with_detail("root", &root()));
        view! { <button type="button" aria-pressed=move || (mode.get() == name).to_string() on:click=choose>{title}</button> }
    };
    let content = move |mode: &'static str| match mode {
        "graph" => view! { <graph::SubtreeGraph view=view /> }.into_any(),
        "search" => view! { <lists::Search view=view /> }.into_any(),
        "census" => view! { <lists::Census view=view /> }.into_any(),
        _ => view! { <tree::NodeTree view=view folds=folds /> }.into_any(),
    };
    let is_type = matches!(view.scope(), Scope::Type(_));
    view! {
        <div class="ast">
            <div class="pane">
                <div class="toolbar">
                    <span class="joined" role="group" aria-label="Show as">{MODES.into_iter().map(button).collect_view()}</span>
                    <span class="spacer"></span>
                    <a class="muted" hidden=!is_type href=move || whole_dump(&router.get(), input).with_detail("node", &view.node.get()).href()>
                        "In the whole dump"
                    </a>
                </div>
                <For each=move || [mode.get()] key=|mode| *mode children=content />
                {splitter("Width of the syntax tree")}
            </div>
            <node::NodePane view=view />
        </div>
    }
}

//! The generators panel: their list, and the template, classes and output of one.

mod classes;
mod editor;
mod output;

use cxxray_protocol::generators::{
    Change, ChangeGenerator, GeneratorRow, ListAttributes, ListGenerators, ReadGenerator, RunGenerator,
};
use leptos::html::H1;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::dump::{Dump, Watched};
use crate::route::{Route, Router};
use crate::widgets::{Picks, download, file_picker};
use crate::workspace::Workspace;
use classes::Classes;
use editor::Editor;
use output::Output;

/// The one that the panel opens on.
pub(super) const FIRST_GENERATOR: &str = "enum-names";
const UNCHANGED: &str = "The generator was not changed";

#[derive(Clone, Copy)]
struct Panel {
    dump: Dump,
    router: Router,
    workspace: Workspace,
    /// Fires after each change. The other views are hidden, so they ask again only when the panel closes.
    changed: Trigger,
}

impl Panel {
    fn route_to(self, name: Option<&str>) -> Route {
        Route { generator: name.map(str::to_owned), ..self.router.get_untracked() }
    }

    fn change(self, name: String, change: Change) {
        spawn_local(async move {
            let kind = change.clone();
            match self.dump.ask(ChangeGenerator { name, change }).await {
                Err(message) => self.workspace.report(UNCHANGED, message),
                Ok(name) => {
                    self.workspace.withdraw(UNCHANGED);
                    match kind {
                        Change::Create(_) | Change::Copy(_) => self.router.go(self.route_to(Some(&name))),
                        Change::Rename(_) => self.router.replace(self.route_to(Some(&name))),
                        Change::Delete => self.router.replace(self.route_to(Some(FIRST_GENERATOR))),
                        _ => {}
                    }
                }
            }
            self.changed.notify();
        });
    }

    fn import(self, file: web_sys::File) {
        spawn_local(async move {
            match gloo::file::futures::read_as_text(&file.clone().into()).await {
                Ok(source) => {
                    let name = file.name().trim_end_matches(".jinja").replace(' ', "-");
                    self.change(name, Change::Create(Some(source)));
                }
                Err(error) => self.workspace.report("Could not read the template", error.to_string()),
            }
        });
    }
}

#[component]
pub(super) fn GeneratorPanel() -> impl IntoView {
    let (dump, router) = (Dump::current(), Router::current());
    let panel = Panel { dump, router, workspace: Workspace::current(), changed: Trigger::new() };
    on_cleanup(move || dump.refresh());
    let list = dump.watch(move || {
        panel.changed.track();
        ListGenerators
    });
    let rows = Memo::new(move |_| list.get().map(|rows| rows.to_vec()).unwrap_or_default());
    let name = router.select(|route| route.generator.clone());
    let shown = move || rows.get().into_iter().find(|row| Some(&row.name) == name.read().as_ref());
    let heading = NodeRef::<H1>::new();
    heading.on_load(|heading| _ = heading.focus());
    let group = move |label: &'static str, is_built_in: bool| {
        let rows_of_group =
            move || rows.get().into_iter().filter(move |row| row.summary.is_some() == is_built_in);
        view! {
            <h2>{label}</h2>
            <ul aria-label=label>
                <For each=rows_of_group key=|row| row.name.clone() children=move |row| entry(row, rows, panel) />
            </ul>
        }
    };

    view! {
        <main class="generators">
            <div class="toolbar">
                <a class="button" href=move || Route { generator: None, ..router.get() }.href()>"← Types"</a>
                <h1 node_ref=heading tabindex="-1">"Generators"</h1>
                <span class="muted">"Templates that write code from your classes. The export runs the ticked ones."</span>
            </div>
            <div class="pane catalogue">
                {group("Built in", true)}
                {group("Yours", false)}
                <div class="toolbar">
                    <button type="button" on:click=move |_| panel.change("mine".to_owned(), Change::Create(None))>
                        "+ New generator"
                    </button>
                    {file_picker("Import", Picks::File, move |files| _ = files.and_then(|it| it.get(0)).map(|file| panel.import(file)))}
                </div>
                <For
                    each=move || shown().filter(|row| !row.is_always_on)
                    key=|row| row.name.clone()
                    children=move |row| view! { <Classes name=row.name panel=panel /> }
                />
            </div>
            <For each=shown key=|row| row.name.clone() children=move |row| view! { <Workbench row=row panel=panel /> } />
            <Show when=move || (list.get().is_some() || list.error().is_some()) && shown().is_none()>
                <p class="muted">{move || list.error().unwrap_or_else(|| "Choose a generator.".to_owned())}</p>
            </Show>
        </main>
    }
}

fn entry(row: GeneratorRow, rows: Memo<Vec<GeneratorRow>>, panel: Panel) -> AnyView {
    let name = StoredValue::new(row.name.clone());
    view! {
        <li>
            <input
                type="checkbox"
                aria-label=format!("Export {}", row.name)
                disabled=row.is_always_on
                prop:checked=move || rows.read().iter().any(|row| row.is_exported && *name.read_value() == row.name)
                on:change:target=move |event| panel.change(name.get_value(), Change::Export(event.target().checked()))
            />
            <a
                href=move || Route { generator: Some(name.get_value()), ..panel.router.get() }.href()
                title=row.summary
                aria-current=move || (panel.router.get().generator == Some(name.get_value())).then_some("true")
            >
                {row.name.clone()}
            </a>
        </li>
    }
    .into_any()
}

#[component]
fn Workbench(row: GeneratorRow, panel: Panel) -> impl IntoView {
    let name = StoredValue::new(row.name);
    let (source, file) = (RwSignal::new(None::<String>), RwSignal::new(None));
    let reading = panel.dump.ask(ReadGenerator { name: name.get_value() });
    spawn_local(async move { _ = source.try_set(reading.await.ok()) });
    let run = panel.dump.watch(move || {
        panel.changed.track();
        RunGenerator { name: name.get_value(), file: file.get() }
    });
    let is_read_only = row.summary.is_some();
    let edit = Callback::new(move |text: String| {
        source.set(Some(text.clone()));
        panel.change(name.get_value(), Change::Edit(text));
    });
    let copy = move |_| panel.change(format!("my-{}", name.get_value()), Change::Copy(name.get_value()));
    let delete = move |_| {
        if window().confirm_with_message(&format!("Delete {} for good?", name.get_value())) == Ok(true) {
            panel.change(name.get_value(), Change::Delete);
        }
    };
    let save = move |_| {
        download(&format!("{}.jinja", name.get_value()), source.get().unwrap_or_default().as_bytes())
    };

    view! {
        <div class="pane template">
            <div class="toolbar">
                <h2>"Template"</h2>
                <input
                    type="text"
                    aria-label="Name"
                    spellcheck="false"
                    hidden=is_read_only
                    value=name.get_value()
                    on:change:target=move |event| panel.change(name.get_value(), Change::Rename(event.target().value()))
                />
                <span class="spacer"></span>
                <button type="button" hidden=!is_read_only || row.is_always_on on:click=copy>"Edit a copy"</button>
                <button type="button" hidden=row.is_always_on on:click=save>"Save as file"</button>
                <button type="button" hidden=is_read_only on:click=delete>"Delete"</button>
            </div>
            {row.summary.map(|summary| view! { <p class="muted">{summary}</p> })}
            <Editor source=source is_read_only=is_read_only on_edit=edit run=run />
            <Reference attributes=panel.dump.watch(|| ListAttributes) />
        </div>
        <Output run=run file=file />
    }
}

#[component]
fn Reference(attributes: Watched<Vec<(String, String)>>) -> impl IntoView {
    const LANGUAGE: [(&str, &str); 4] = [
        ("variables", "classes enums all_classes all_enums export_name includes target is_c"),
        (
            "{% filter … %}",
            "file(path) add_members(class) insert_before(class) insert_after(class) insert_at_top(class)",
        ),
        ("{% do … %}", "warning(message,subject) error(message,subject)"),
        ("filters", "quoted comment identifier snake_case camel_case pascal_case with_parts"),
    ];
    let row = |(kind, names): (&str, &str)| view! { <dt>{kind.to_owned()}</dt><dd>{names.replace(' ', " · ")}</dd> };
    view! {
        <details class="reference">
            <summary>"What a template can use"</summary>
            <div tabindex="0" role="group" aria-label="Names">
                {attributes.view(move |attributes| {
                    let attributes = attributes.iter().map(|(kind, names)| (kind.as_str(), names.as_str()));
                    view! { <dl>{LANGUAGE.into_iter().chain(attributes).map(row).collect_view()}</dl> }.into_any()
                })}
            </div>
        </details>
    }
}

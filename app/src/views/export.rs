//! The export panel: choose the scope, read the result, download it.

use cxxray_protocol::export::{
    BundlePreview, ExportChoices, ExportPreview, KeepChoices, Omission, PreviewExport, ReadChoices, ScopeRow,
    ZipExport,
};
use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::html::H1;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::dump::{Dump, Watched};
use crate::format::counted;
use crate::route::{Route, Router};
use crate::widgets::{CodeListing, Toggles, VirtualList, download, error_callout, tree_level, twisty};
use crate::workspace::Workspace;

#[derive(Clone, Copy)]
struct Panel {
    dump: Dump,
    choices: RwSignal<ExportChoices>,
    toggles: Toggles,
    file: RwSignal<Option<String>>,
    preview: Watched<ExportPreview>,
}

impl Panel {
    fn read_bundle<T>(self, read: impl FnOnce(&BundlePreview) -> T) -> Option<T> {
        self.preview.get()?.bundle.as_ref().ok().map(read)
    }

    fn scope_row(self, index: usize) -> Option<ScopeRow> {
        self.preview.get()?.scope.get(index).cloned()
    }

    fn tick(self, row: &ScopeRow) {
        self.choose(|choices| {
            choices.ticks.retain(|tick| tick.0 != row.path);
            choices.ticks.push((row.path.clone(), row.is_chosen != Some(true)));
        });
    }

    fn choose(self, change: impl FnOnce(&mut ExportChoices)) {
        self.choices.update(change);
        spawn_local(async move { _ = self.dump.ask(KeepChoices(self.choices.get_untracked())).await });
    }
}

#[component]
pub(super) fn ExportPanel(is_shown: Memo<bool>) -> impl IntoView {
    let (dump, kept) = (Dump::current(), RwSignal::new(None));
    spawn_local(async move { _ = kept.try_set(dump.ask(ReadChoices).await.ok()) });
    move || kept.get().map(|kept| view! { <FilledPanel is_shown=is_shown kept=kept /> })
}

#[component]
fn FilledPanel(is_shown: Memo<bool>, kept: ExportChoices) -> impl IntoView {
    let (router, workspace, dump) = (Router::current(), Workspace::current(), Dump::current());
    let (choices, toggles, file) = (RwSignal::new(kept), Toggles::default(), RwSignal::new(None));
    let preview = dump.watch(move || PreviewExport {
        choices: choices.get(),
        toggled: toggles.get(),
        file: file.get(),
    });
    let panel = Panel { dump, choices, toggles, file, preview };

    let back = move || Route { export: false, ..router.get() };
    let save = move |_| {
        let choices = choices.get();
        spawn_local(async move {
            match dump.ask(ZipExport { choices, date: date_for_zip() }).await {
                Ok(zip) => download(&zip.file_name, &zip.bytes),
                Err(message) => workspace.report("Could not export", message),
            }
        });
    };
    let problem =
        move || preview.error().or_else(|| preview.get()?.bundle.as_ref().err().map(ToString::to_string));
    let counts = |bundle: &BundlePreview| {
        let (types, members) =
            (counted(bundle.types as u64, "type"), counted(bundle.members as u64, "member"));
        format!("{types} and {members} registered · {} left out", bundle.omissions.len())
    };
    let heading = NodeRef::<H1>::new();
    Effect::new(move || {
        if is_shown.get()
            && let Some(heading) = heading.get()
        {
            let _ = heading.focus();
        }
    });

    view! {
        <main
            class="export"
            hidden=move || !is_shown.get()
            on:keydown=move |event| if event.key() == "Escape" { router.go(back()) }
        >
            <div class="toolbar">
                <a class="button" href=move || back().href()>"← Types"</a>
                <h1 node_ref=heading tabindex="-1">"Export"</h1>
                <span class="muted" role="status">
                    {move || panel.read_bundle(counts).or_else(|| problem().is_none().then(|| "Generating…".to_owned()))}
                </span>
                <span class="spacer"></span>
                <button type="button" class="primary" disabled=move || problem().is_some() on:click=save>
                    "Download"
                </button>
            </div>
            <div class="pane choices">
                <h2>"Scope"</h2>
                <p class="muted">"The types in the ticked files, and all that they reach."</p>
                <ScopeTree panel=panel />
                <Naming panel=panel />
            </div>
            <div class="pane">
                {move || problem().map(error_callout)}
                <Show when=move || panel.read_bundle(|_| ()).is_some()>
                    <GeneratedCode panel=panel />
                    <Findings panel=panel />
                </Show>
            </div>
        </main>
    }
}

/// A zip counts in steps of two seconds. This is rounded up, so that no file is older than what was built before it.
fn date_for_zip() -> (u16, [u8; 5]) {
    let date = js_sys::Date::new(&((js_sys::Date::now() / 2000.0).ceil() * 2000.0 + 2000.0).into());
    let parts =
        [date.get_month() + 1, date.get_date(), date.get_hours(), date.get_minutes(), date.get_seconds()];
    (date.get_full_year() as u16, parts.map(|part| part as u8))
}

#[component]
fn ScopeTree(panel: Panel) -> impl IntoView {
    let count = Memo::new(move |_| panel.preview.get().map_or(0, |preview| preview.scope.len()));
    let cursor = RwSignal::new(None);
    let on_key = move |event: KeyboardEvent| {
        let Some(row) = cursor.get().and_then(|index| panel.scope_row(index)) else { return };
        if event.key() == " " {
            event.prevent_default();
            panel.tick(&row);
        } else if let Some(open) = row.open {
            panel.toggles.follow_key(&event.key(), &row.path, open);
        }
    };
    view! {
        <VirtualList
            id="scope"
            count=count
            row_height=26
            cursor=cursor
            row=move |index| Some(scope_row(index, panel.scope_row(index)?, cursor, panel))
            attr:role="tree"
            attr:aria-label="Files to export"
            on:keydown=on_key
        />
    }
}

fn scope_row(index: usize, row: ScopeRow, cursor: RwSignal<Option<usize>>, panel: Panel) -> AnyView {
    let checked = match row.is_chosen {
        Some(true) => "true",
        Some(false) => "false",
        None => "mixed",
    };
    let on_click = {
        let row = row.clone();
        move |event: MouseEvent| {
            cursor.set(Some(index));
            let is_on_box = event_target::<web_sys::Element>(&event).matches("input") == Ok(true);
            if is_on_box || row.open.is_none() { panel.tick(&row) } else { panel.toggles.flip(&row.path) }
        }
    };
    view! {
        <div
            id=format!("scope-{index}")
            class="list-row"
            class:cursor=move || cursor.get() == Some(index)
            role="treeitem"
            title=row.path
            aria-label=row.label.clone()
            {..tree_level(row.depth)}
            aria-expanded=row.open.map(|open| open.to_string())
            aria-checked=checked
            on:click=on_click
        >
            {twisty(row.open)}
            <input
                type="checkbox"
                tabindex="-1"
                aria-label=row.label.clone()
                prop:checked=checked == "true"
                prop:indeterminate=checked == "mixed"
            />
            <span class="label">{row.label.clone()}</span>
            <span class="figure">{row.types}</span>
        </div>
    }
    .into_any()
}

#[component]
fn Naming(panel: Panel) -> impl IntoView {
    view! {
        <label class="field">
            <span>"Name " <span class="muted">"as in io_name.hpp"</span></span>
            <input
                type="text"
                spellcheck="false"
                placeholder=move || panel.read_bundle(|bundle| bundle.name.clone())
                value=panel.choices.read_untracked().name.clone()
                on:input:target=move |event| panel.choose(|choices| choices.name = event.target().value())
            />
        </label>
        <label class="field">
            <span>"Headers to include " <span class="muted">"one to a line"</span></span>
            <textarea
                rows="3"
                spellcheck="false"
                placeholder=move || panel.read_bundle(|bundle| bundle.includes.join("\n"))
                prop:value=panel.choices.read_untracked().includes.clone()
                on:input:target=move |event| panel.choose(|choices| choices.includes = event.target().value())
            ></textarea>
        </label>
    }
}

#[component]
fn GeneratedCode(panel: Panel) -> impl IntoView {
    let text = Memo::new(move |_| panel.read_bundle(|bundle| bundle.text.clone()).unwrap_or_default());
    let options = move |bundle: &BundlePreview| {
        let option =
            |path: &String| view! { <option prop:selected={*path == bundle.file}>{path.clone()}</option> };
        bundle.files.iter().map(option).collect_view()
    };
    view! {
        <CodeListing id="generated" label="Generated code" text=text>
            <select aria-label="File" on:change:target=move |event| panel.file.set(Some(event.target().value()))>
                {move || panel.read_bundle(options)}
            </select>
        </CodeListing>
    }
}

#[component]
fn Findings(panel: Panel) -> impl IntoView {
    let note = |text: &String| view! { <p class="callout warning" role="status">{text.clone()}</p> };
    let is_whole = move || panel.read_bundle(|bundle| bundle.omissions.is_empty()) == Some(true);
    let generators = move |bundle: &BundlePreview| {
        let warnings = (!bundle.warnings.is_empty()).then(|| bundle.warnings.join("\n"));
        (!bundle.generators.is_empty()).then(|| view! {
            <h2>"Generators"</h2>
            <p class="muted">"These ran: " {bundle.generators.join(", ")}</p>
            {warnings.map(|text| view! { <p class="callout warning generator-warnings" role="status" tabindex="0">{text}</p> })}
        })
    };
    view! {
        {move || panel.read_bundle(|bundle| bundle.notes.iter().map(note).collect_view())}
        {move || panel.read_bundle(generators)}
        <h2>"Checkpoints"</h2>
        <p class="muted">{move || panel.read_bundle(|bundle| bundle.verdict.clone())}</p>
        <FindingList panel=panel id="needs" label="Needed for checkpoints" findings=|bundle| &bundle.needs />
        <h2>"Left out"</h2>
        <Show when=is_whole>
            <p class="muted">"Nothing: every member in scope is registered."</p>
        </Show>
        <FindingList panel=panel id="omissions" label="Left out" findings=|bundle| &bundle.omissions />
    }
}

#[component]
fn FindingList(
    panel: Panel,
    id: &'static str,
    label: &'static str,
    findings: fn(&BundlePreview) -> &[Omission],
) -> impl IntoView {
    let count = Memo::new(move |_| panel.read_bundle(|bundle| findings(bundle).len()).unwrap_or(0));
    let row = move |index: usize| {
        let Omission { name, location, reason } =
            panel.read_bundle(|bundle| findings(bundle).get(index).cloned())??;
        let row = view! {
            <div class="omission" role="listitem">
                <code title=name.clone()>{name.clone()}</code>
                <span title=reason.clone()>{reason.clone()}</span>
                <span class="muted" title=location.clone()>{location.rsplit('/').next().map(str::to_owned)}</span>
            </div>
        };
        Some(row.into_any())
    };
    view! {
        <Show when=move || { count.get() > 0 }>
            <VirtualList id=id count=count row_height=24 row=row attr:role="list" attr:aria-label=label />
        </Show>
    }
}

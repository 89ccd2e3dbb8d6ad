//! The Live object tab: an editor of objects beside what they serialize to.

mod controls;
mod details;
mod picture;
mod preview;
mod text;
mod values;

use std::ops::Range;

use cxxray_protocol::live::{Act, Refusal, Rows, ShowRows};
use cxxray_protocol::run::{ActOnRun, ShowRunRows};
use leptos::ev::{self, DragEvent, KeyboardEvent};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element, FileList, HtmlElement};

use crate::dump::{Dump, Watched};
use crate::widgets::{Picks, file_picker, splitter};
use crate::workspace::Workspace;
pub(super) use details::DetailsCard;
use preview::PreviewPane;
pub(super) use preview::run;
pub(super) use text::Draft;
pub(super) use values::ValueTree;

/// A larger file would not fit in the worker's memory as objects.
const MAX_FILE_MEGABYTES: u64 = 200;

/// The control that an act came from, where a refusal is explained.
#[derive(Clone, PartialEq)]
pub(super) enum Source {
    Toolbar,
    Row(String),
    Text,
}

/// What the parts of the tab share. The objects themselves are in the worker.
#[derive(Clone, Copy)]
pub(super) struct Live {
    dump: Dump,
    /// Whether they are those of a running program, and not the user's own.
    is_run: bool,
    /// Fires after each act. Whatever shows the objects tracks it.
    pub(super) acted: Trigger,
    /// Fires after each act that may have changed a value, unless it came from the text.
    edited: Trigger,
    refused: RwSignal<Option<(Source, Refusal)>>,
    pub(super) rows: Watched<Rows>,
    drawn_rows: RwSignal<Range<usize>>,
    /// The label of the control that is to have the focus, once it is drawn.
    wanted_focus: StoredValue<Option<String>>,
}

impl Live {
    pub(super) fn new(is_run: bool) -> Self {
        let (dump, acted, drawn_rows) = (Dump::current(), Trigger::new(), RwSignal::new(0..0));
        let range = move || {
            acted.track();
            // Rows that an act adds are then at hand as soon as the list grows.
            let Range { start, end } = drawn_rows.get();
            start..end.max(start + 120)
        };
        let rows = match is_run {
            true => dump.watch(move || ShowRunRows(range())),
            false => dump.watch(move || ShowRows { range: range() }),
        };
        let (edited, refused, wanted_focus) = (Trigger::new(), RwSignal::new(None), StoredValue::new(None));
        Self { dump, is_run, acted, edited, refused, rows, drawn_rows, wanted_focus }
    }

    pub(super) fn act(self, source: Source, act: Act) {
        spawn_local(async move { _ = self.try_act(source, act).await });
    }

    async fn try_act(self, source: Source, act: Act) -> Result<(), Refusal> {
        let is_selection = matches!(act, Act::Select(_) | Act::SelectAt(_) | Act::Pick(..));
        let is_edit = !is_selection && !matches!(act, Act::Toggle(_) | Act::Type { .. });
        let answer = if self.is_run { self.dump.ask(ActOnRun(act)).await } else { self.dump.ask(act).await };
        let refusal = answer.unwrap_or_else(|error| {
            Some(Refusal { message: error.to_string(), line: None, may_skip: false })
        });
        if !is_selection {
            self.refused.try_set(refusal.clone().map(|refusal| (source, refusal)));
        }
        self.acted.notify();
        if is_edit {
            self.edited.notify();
        }
        refusal.map_or(Ok(()), Err)
    }

    fn refusal(self, source: &Source) -> Option<Refusal> {
        self.refused.read().as_ref().filter(|refused| refused.0 == *source).map(|refused| refused.1.clone())
    }

    fn refuse(self, message: String) {
        self.refused.try_set(Some((Source::Toolbar, Refusal { message, line: None, may_skip: false })));
    }

    fn open(self, bytes: Vec<u8>) {
        // A field that has the focus would keep what was typed, and hide the file's value.
        if let Ok(Some(field)) = document().query_selector("#values input:focus") {
            _ = field.unchecked_ref::<HtmlElement>().blur();
        }
        self.act(Source::Toolbar, Act::Open(bytes));
    }

    fn open_file(self, files: Option<FileList>) {
        let Some(file) = files.and_then(|files| files.get(0)).map(gloo::file::File::from) else { return };
        if file.size() > MAX_FILE_MEGABYTES * 1_000_000 {
            return self
                .refuse(format!("{} is over {MAX_FILE_MEGABYTES} MB, which is too large.", file.name()));
        }
        spawn_local(async move {
            match gloo::file::futures::read_as_bytes(&file).await {
                Ok(bytes) if bytes.trim_ascii().is_empty() => {
                    self.refuse(format!("{} is empty. Choose a file that holds objects.", file.name()));
                }
                Ok(bytes) => self.open(bytes),
                Err(error) => self.refuse(format!("{} cannot be read: {error}", file.name())),
            }
        });
    }
}

#[component]
pub(super) fn LiveTab(key: String) -> impl IntoView {
    let live = Live::new(false);
    let is_empty = Memo::new(move |_| live.rows.get().is_some_and(|rows| rows.total == 0));
    let notices = Memo::new(move |_| live.rows.get().map(|rows| rows.notices.clone()).unwrap_or_default());
    // The notice above the page tells of lost values until an edit has made the loss final.
    Effect::watch(
        move || notices.read().first().cloned(),
        move |now, before, _| {
            if before.is_some_and(|before| before.is_some() && before != now) {
                live.dump.refresh();
            }
        },
        false,
    );
    let listeners = [
        window_event_listener(ev::keydown, move |event| undo_by_key(live, &event)),
        window_event_listener(ev::paste, move |event| open_pasted(live, event.unchecked_ref())),
    ];
    on_cleanup(|| listeners.into_iter().for_each(WindowListenerHandle::remove));
    let on_drop = drop_zone(move |files| live.open_file(Some(files)));
    view! {
        <div class="live" on:drop=on_drop>
            <div class="pane">
                <Toolbar live=live key=key />
                {move || live.refusal(&Source::Toolbar).map(explanation)}
                <Show when=move || live.refusal(&Source::Toolbar).is_some_and(|refusal| refusal.may_skip)>
                    <div class="toolbar">
                        <button type="button" on:click=move |_| live.act(Source::Toolbar, Act::OpenTheRest)>
                            "Open what fits, and list the rest"
                        </button>
                    </div>
                </Show>
                {move || (!notices.read().is_empty()).then(|| view! {
                    <p class="callout warning" role="status" tabindex="0">{notices.read().join("\n")}</p>
                })}
                <p class="live-hint muted" hidden=move || !is_empty.get()>
                    "Make an object of this type and edit it, or drop or paste a checkpoint here: one from your \
                    program, from ICG2 or from Trick."
                </p>
                <ValueTree live=live attr:hidden=is_empty />
                <DetailsCard live=live />
                {splitter("Width of the values")}
            </div>
            <PreviewPane live=live />
        </div>
    }
}

#[component]
fn Toolbar(live: Live, key: String) -> impl IntoView {
    let declaration = RwSignal::new(String::new());
    let declare = move |event: ev::SubmitEvent| {
        event.prevent_default();
        spawn_local(async move {
            if live.try_act(Source::Toolbar, Act::Declare(declaration.get_untracked())).await.is_ok() {
                declaration.try_set(String::new());
            }
        });
    };
    let history_button = move |label: &'static str, act: Act, is_possible: fn(&Rows) -> bool| {
        view! {
            <button
                type="button"
                disabled=move || live.rows.get().is_none_or(|rows| !is_possible(&rows))
                on:click=move |_| live.act(Source::Toolbar, act.clone())
            >
                {label}
            </button>
        }
    };
    view! {
        <div class="toolbar">
            <button type="button" on:click=move |_| live.act(Source::Toolbar, Act::New(key.clone()))>
                "+ New object"
            </button>
            {file_picker("Open checkpoint", Picks::File, move |files| live.open_file(files))}
            {history_button("Undo", Act::Undo, |rows| rows.can_undo)}
            {history_button("Redo", Act::Redo, |rows| rows.can_redo)}
            <form class="declare" on:submit=declare>
                <input
                    aria-label="Declare an object"
                    placeholder="Type name[3]"
                    title="Declare an object or an array of any type, and press Enter."
                    spellcheck="false"
                    autocomplete="off"
                    bind:value=declaration
                />
            </form>
        </div>
    }
}

/// Why a file or a declaration was refused, with the line at fault.
fn explanation(refusal: Refusal) -> impl IntoView {
    view! {
        <p class="callout error" role="alert" tabindex="0">
            "Nothing was changed: " {refusal.message}
            {refusal.line.map(|line| view! { <code class="quote">{line}</code> })}
        </p>
    }
}

/// Takes one dropped file, unless it is a dump.
pub(super) fn drop_zone(open: impl Fn(FileList) + Copy + 'static) -> impl Fn(DragEvent) {
    let workspace = Workspace::current();
    move |event| {
        let files = event.data_transfer().and_then(|transfer| transfer.files());
        let Some(files) = files.filter(|files| files.length() == 1) else { return };
        event.prevent_default();
        spawn_local(async move {
            if is_for_workspace(&files).await { workspace.open_list(Some(files)) } else { open(files) }
        });
    }
}

/// Whether a dropped file holds types and not objects. A dump names its kind in its first lines.
async fn is_for_workspace(files: &FileList) -> bool {
    let Some(file) = files.get(0).map(gloo::file::File::from) else { return false };
    let start = gloo::file::futures::read_as_text(&file.slice(0, 1000)).await.unwrap_or_default();
    start.contains("TranslationUnitDecl") || [".cxxray", ".gz"].iter().any(|it| file.name().ends_with(it))
}

/// Whether an event is meant for one of `fields`, or for another view that covers the tab.
pub(super) fn is_for_others(event: &web_sys::Event, fields: &str) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| target.matches(fields).unwrap_or(false))
        || matches!(document().query_selector("[hidden] .tab-panel"), Ok(Some(_)))
}

fn undo_by_key(live: Live, event: &KeyboardEvent) {
    let act = match (event.key().to_ascii_lowercase().as_str(), event.shift_key()) {
        ("z", false) => Act::Undo,
        ("z", true) | ("y", false) => Act::Redo,
        _ => return,
    };
    if (event.ctrl_key() || event.meta_key()) && !is_for_others(event, "textarea, input:not(#values *)") {
        event.prevent_default();
        live.act(Source::Toolbar, act);
    }
}

fn open_pasted(live: Live, event: &ClipboardEvent) {
    let text = event.clipboard_data().and_then(|data| data.get_data("text/plain").ok());
    let text = text.filter(|text| !text.trim().is_empty());
    if let Some(text) = text.filter(|_| !is_for_others(event, "textarea, input")) {
        live.open(text.into_bytes());
    }
}

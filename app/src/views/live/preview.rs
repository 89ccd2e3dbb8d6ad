//! What the objects serialize to, with the selected value marked.

use std::ops::Range;

use cxxray_protocol::live::{Act, Format, Ink, Line, Preview, Run, ShowPreview, WriteObjects};
use leptos::ev::{KeyboardEvent, MouseEvent};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::Element;

use super::picture::ObjectPicture;
use super::text::{Draft, ObjectText};
use super::{Live, Source};
use crate::dump::Watched;
use crate::format::counted;
use crate::widgets::{VirtualList, copy_button, download};

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Reading,
    Typing,
    Picture,
}

fn title(format: Format) -> &'static str {
    match format {
        Format::Checkpoint => "Checkpoint",
        Format::Graph => "Object graph",
        Format::Json => "JSON",
        Format::Binary => "Binary",
        Format::Image => "Load-in-place",
    }
}

#[component]
pub(super) fn PreviewPane(live: Live) -> impl IntoView {
    let first_mode = if expect_context::<Draft>().is_waiting() { Mode::Typing } else { Mode::Reading };
    let (format, mode) = (RwSignal::new(Format::default()), RwSignal::new(first_mode));
    let drawn = RwSignal::new(0..0);
    let preview = live.dump.watch(move || {
        live.acted.track();
        let Range { start, end } = drawn.get();
        ShowPreview { format: format.get(), range: start..end.max(start + 120) }
    });
    let format_button = move |&offered: &Format| {
        let size = move || Some(preview.get()?.sizes.iter().find(|size| size.0 == offered)?.1 as u64);
        view! {
            <button
                type="button"
                aria-pressed=move || (format.get() == offered && mode.get() != Mode::Picture).to_string()
                on:click=move |_| {
                    format.set(offered);
                    if mode.get() == Mode::Picture || !offered.is_text() {
                        mode.set(Mode::Reading);
                    }
                }
            >
                {title(offered)}
                <small class="muted">{move || size().map(|size| counted(size, "byte"))}</small>
            </button>
        }
    };
    let mode_button = move |label: &'static str, offered: Mode| {
        view! {
            <button
                type="button"
                aria-pressed=move || (mode.get() == offered).to_string()
                on:click=move |_| mode.set(if mode.get() == offered { Mode::Reading } else { offered })
            >
                {label}
            </button>
        }
    };
    let write = move || async move {
        let file = live.dump.ask(WriteObjects { format: format.get_untracked() }).await;
        file.map_err(|error| live.refuse(error.to_string())).ok()
    };
    let save =
        move |_| spawn_local(async move { _ = write().await.map(|file| download(&file.name, &file.bytes)) });
    let text = move || async move {
        let bytes = write().await?.bytes;
        match format.try_get_untracked()? {
            Format::Image | Format::Binary => Some(as_initializer(&bytes)),
            _ => String::from_utf8(bytes).ok(),
        }
    };
    let caution = move || preview.get().map(|it| it.caution.clone()).unwrap_or_default();
    let hint = move || match mode.get() {
        Mode::Typing => "Type here or on the left.",
        _ if !caution().is_empty() => "",
        _ if preview.get().is_some_and(|preview| !preview.is_whole) => "Only the preview cuts long lists.",
        _ => "Your program writes the same bytes.",
    };
    view! {
        <div class="pane">
            <div class="toolbar formats">
                {Format::ALL.iter().map(format_button).collect_view()}
                <span class="spacer"></span>
                {mode_button("Picture", Mode::Picture)}
            </div>
            {move || match mode.get() {
                Mode::Reading => view! { <Lines live=live format=format preview=preview drawn=drawn /> }.into_any(),
                Mode::Typing => view! { <ObjectText live=live format=format /> }.into_any(),
                Mode::Picture => view! { <ObjectPicture live=live /> }.into_any(),
            }}
            {move || Some(caution()).filter(|it| !it.is_empty()).map(|it| view! { <p class="callout warning">{it}</p> })}
            <div class="toolbar" hidden=move || mode.get() == Mode::Picture>
                <span class="muted spacer hint">{hint}</span>
                <Show when=move || format.get().is_text()>{mode_button("Edit text", Mode::Typing)}</Show>
                {copy_button("Copy", text)}
                <button type="button" on:click=save>"Download"</button>
            </div>
        </div>
    }
}

#[component]
fn Lines(
    live: Live,
    format: RwSignal<Format>,
    preview: Watched<Preview>,
    drawn: RwSignal<Range<usize>>,
) -> impl IntoView {
    let count = Memo::new(move |_| preview.get().map_or(0, |preview| preview.total));
    let marked = Memo::new(move |_| preview.get()?.marked);
    let cursor = RwSignal::new(None);
    Effect::new(move || cursor.set(marked.get()));
    let line_at = move |index: usize| -> Option<Line> {
        let preview = preview.get()?;
        preview.lines.get(index.checked_sub(preview.start)?).cloned()
    };
    let pick = move |offset| live.act(Source::Toolbar, Act::Pick(format.get_untracked(), offset));
    let on_key = move |event: KeyboardEvent| {
        let line = cursor.get().filter(|_| event.key() == "Enter").and_then(line_at);
        line.and_then(|line| last_offset(&line)).map(pick);
    };
    let row = move |index: usize| {
        let line = Memo::new(move |_| line_at(index).unwrap_or_default());
        let on_click = move |event: MouseEvent| {
            // Picking redraws the text, which would drop a selection that was made to be copied.
            if window().get_selection().ok().flatten().is_none_or(|selection| selection.is_collapsed()) {
                offset_under(&event, &line.read()).or_else(|| last_offset(&line.read())).map(pick);
            }
        };
        let view = view! {
            <div
                id=format!("preview-{index}")
                role="option"
                aria-label=move || line.read().is_empty().then_some("Blank line")
                aria-selected=move || (cursor.get() == Some(index)).to_string()
                on:click=on_click
            >
                {move || line.read().iter().map(run).collect_view()}
            </div>
        };
        Some(view.into_any())
    };
    view! {
        {preview.error_view()}
        <VirtualList
            id="preview"
            count=count
            row_height=20
            cursor=cursor
            drawn_rows=drawn
            row=row
            attr:role="listbox"
            attr:aria-label="Preview"
            on:keydown=on_key
        />
    }
}

/// Bytes as the items of a C array, since a clipboard holds only text.
fn as_initializer(bytes: &[u8]) -> String {
    let line =
        |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:#04x},")).collect::<Vec<_>>().join(" ") + "\n";
    bytes.chunks(16).map(line).collect()
}

fn is_bytes(run: &Run) -> bool {
    !matches!(run.ink, Ink::Text | Ink::Muted)
}

/// The offset in the file of the last value on a line.
fn last_offset(line: &Line) -> Option<usize> {
    let run = line.iter().rfind(|run| !run.text.trim_matches([' ', ',']).is_empty())?;
    Some(run.offset + if is_bytes(run) { 0 } else { run.text.trim_end_matches([' ', ',']).len() - 1 })
}

/// The offset in the file of the character that was clicked. All characters have one width.
fn offset_under(event: &MouseEvent, line: &Line) -> Option<usize> {
    let element = event_target::<Element>(event);
    let offset: usize = element.get_attribute("data-offset")?.parse().ok()?;
    let run = line.iter().rfind(|run| run.offset == offset)?;
    let frame = element.get_bounding_client_rect();
    let column =
        (f64::from(event.client_x()) - frame.left()) / frame.width() * run.text.chars().count() as f64;
    Some(offset + if is_bytes(run) { 0 } else { run.text.char_indices().nth(column as usize)?.0 })
}

pub(in crate::views) fn run(run: &Run) -> AnyView {
    let class = match run.ink {
        Ink::Text => String::new(),
        Ink::Muted => "muted".to_owned(),
        Ink::Member(colour) => format!("bytes paint-{colour}"),
        Ink::Hidden => "bytes paint-hidden".to_owned(),
        Ink::Fixup => "bytes fixup".to_owned(),
        Ink::Label => "label muted".to_owned(),
        Ink::Padding => "bytes waste".to_owned(),
    };
    let (text, title) = (run.text.clone(), Some(run.title.clone()).filter(|title| !title.is_empty()));
    if run.is_marked {
        view! { <mark class=class title=title data-offset=run.offset>{text}</mark> }.into_any()
    } else {
        view! { <span class=class title=title data-offset=run.offset>{text}</span> }.into_any()
    }
}

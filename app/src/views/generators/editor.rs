//! A template's text with its problems. A see-through text area lies over the coloured lines.

use cxxray_protocol::generators::{Problem, Run};
use leptos::html::Textarea;
use leptos::prelude::*;

use crate::dump::Watched;

/// In pixels, as in the style sheet.
const LINE_HEIGHT: usize = 19;
/// Each kind of tag, with its class.
const TAGS: [(&str, &str, &str); 3] =
    [("{%", "%}", "statement"), ("{{", "}}", "expression"), ("{#", "#}", "muted")];

/// The pieces of a line, each with its class.
type Line = Vec<(&'static str, String)>;

#[component]
pub(super) fn Editor(
    source: RwSignal<Option<String>>,
    is_read_only: bool,
    on_edit: Callback<String>,
    run: Watched<Run>,
) -> impl IntoView {
    let area = NodeRef::<Textarea>::new();
    let scroll = RwSignal::new((0, 0));
    let lines = Memo::new(move |_| colour(source.read().as_deref().unwrap_or_default()));
    let problems = Memo::new(move |_| run.get().map(|run| run.problems.clone()).unwrap_or_default());
    let faulty_line = Memo::new(move |_| problems.read().iter().find_map(|problem| problem.template_line));
    let line = move |index: usize| {
        let pieces = Memo::new(move |_| lines.read().get(index).cloned().unwrap_or_default());
        let piece = |(class, text): (&'static str, String)| view! { <span class=class>{text}</span> };
        view! {
            <div class="code-line" class:error=move || faulty_line.get() == Some(index + 1) data-line={index + 1}>
                {move || pieces.get().into_iter().map(piece).collect_view()}
            </div>
        }
    };
    let go_to = move |number: usize| {
        let area = area.get()?;
        let before: usize =
            area.value().split('\n').take(number - 1).map(|it| it.encode_utf16().count() + 1).sum();
        area.focus().and_then(|()| area.set_selection_range(before as u32, before as u32)).ok()?;
        area.set_scroll_top((number * LINE_HEIGHT) as i32 - area.client_height() / 2);
        Some(())
    };
    let problem = move |Problem { is_error, template_line, location, message }| {
        let link = |number: usize| view! { <button type="button" on:click=move |_| _ = go_to(number)>"Line " {number}</button> };
        view! {
            <li class=if is_error { "callout error" } else { "callout warning" }>
                {template_line.map(link)}
                {location.map(|location: String| view! { <code>{location}</code> })}
                <b>{if is_error { " Error: " } else { " Warning: " }}</b>
                {message}
            </li>
        }
    };
    let left_off = move || run.get().map(|run| run.problems_left_off).filter(|&count| count > 0);

    view! {
        <div class="code-editor">
            <div aria-hidden="true" style:translate=move || format!("{}px {}px", -scroll.get().0, -scroll.get().1)>
                <For each=move || 0..lines.read().len() key=|index| *index children=line />
            </div>
            <textarea
                node_ref=area
                aria-label="Template"
                aria-describedby="generator-problems"
                aria-invalid=move || faulty_line.get().is_some().to_string()
                wrap="off"
                spellcheck="false"
                autocapitalize="off"
                readonly=move || is_read_only || source.read().is_none()
                prop:value=move || source.get().unwrap_or_default()
                on:input:target=move |event| on_edit.run(event.target().value())
                on:scroll:target=move |event| scroll.set((event.target().scroll_left(), event.target().scroll_top()))
            ></textarea>
        </div>
        <ul id="generator-problems" aria-label="Problems" aria-live="polite" tabindex="0" hidden=move || problems.read().is_empty()>
            {move || problems.get().into_iter().map(problem).collect_view()}
            {move || left_off().map(|count| view! { <li class="muted">"And " {count} " more."</li> })}
        </ul>
    }
}

fn colour(source: &str) -> Vec<Line> {
    let mut lines = vec![Line::new()];
    let mut rest = source;
    while !rest.is_empty() {
        let (class, length) = match TAGS.iter().find(|tag| rest.starts_with(tag.0)) {
            Some(&(_, closing, class)) => (class, rest.find(closing).map(|end| end + closing.len())),
            None => ("", rest.match_indices('{').map(|(at, _)| at).find(|&at| at > 0)),
        };
        let piece;
        (piece, rest) = rest.split_at(length.unwrap_or(rest.len()));
        for (index, text) in piece.split('\n').enumerate() {
            lines.extend((index > 0).then(Line::new));
            if let Some(line) = lines.last_mut().filter(|_| !text.is_empty()) {
                line.push((class, text.to_owned()));
            }
        }
    }
    lines
}

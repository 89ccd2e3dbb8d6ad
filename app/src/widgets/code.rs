//! The names of types, and what is known of them.

use cxxray_protocol::types::{Certainty, Location, Span, TypeLink};
use leptos::prelude::*;

use crate::route::Router;

/// A sentence of the engine's, with what stands between its backticks as code.
pub(crate) fn prose(text: &str) -> AnyView {
    let draw = |(index, part): (usize, &str)| match part.to_owned() {
        code if index % 2 == 1 => view! { <code>{code}</code> }.into_any(),
        words => words.into_any(),
    };
    text.split('`').enumerate().map(draw).collect_view().into_any()
}

/// C++ text with each type's name as a link.
pub(crate) fn spelling(spans: &[Span]) -> AnyView {
    let draw = |span: &Span| match &span.key {
        Some(key) => anchor(span.text.clone(), key.clone()),
        None => span.text.clone().into_any(),
    };
    spans.iter().map(draw).collect_view().into_any()
}

/// A type's qualified name, as a link.
pub(crate) fn link(link: &TypeLink) -> AnyView {
    anchor(link.name.clone(), link.key.clone())
}

/// `file:line`, as a link to the source.
pub(crate) fn place(Location { short, path, line }: &Location) -> AnyView {
    let (router, source) = (Router::current(), format!("{path}:{line}"));
    let href = move || router.get().with_detail("source", &source).href();
    view! { <a class="type-link place" title=path.clone() href=href>{short.clone()}</a> }.into_any()
}

/// A name that loses its middle where it does not fit. Names that start alike differ at the end.
pub(crate) fn abridged(name: &str) -> AnyView {
    const WHOLE: usize = 18;
    const TAIL: usize = 10;
    let Some((cut, _)) = name.char_indices().rev().nth(TAIL - 1).filter(|_| name.len() > WHOLE) else {
        return name.to_owned().into_any();
    };
    let (head, tail) = name.split_at(cut);
    view! { <span class="abridged"><span>{head.to_owned()}</span><span>{tail.to_owned()}</span></span> }
        .into_any()
}

fn anchor(text: String, key: String) -> AnyView {
    let router = Router::current();
    let title = key.clone();
    view! { <a class="type-link" title=title href=move || router.type_href(&key)>{text}</a> }.into_any()
}

#[component]
pub(crate) fn CertaintyBadge(certainty: Option<Certainty>) -> impl IntoView {
    let (name, meaning) = match certainty? {
        Certainty::Confirmed => ("confirmed", "The compiler's own output agrees."),
        Certainty::Computed => ("computed", "Follows from the dump by the target's rules."),
        Certainty::Assumed => ("assumed", "The dump lacks a fact, and a stated guess stands in."),
        Certainty::Unknown => ("unknown", "The dump does not say enough to lay this out."),
    };
    Some(view! { <span class=format!("badge {name}") title=meaning>{name}</span> })
}

/// A shell command. Its lines break between words, but not at the hyphens within one.
pub(crate) fn command_line(command: &str) -> AnyView {
    let words = command.split(' ').map(|word| view! { <span>{word.to_owned()}</span>" " });
    view! { <p class="command"><code>{words.collect_view()}</code></p> }.into_any()
}

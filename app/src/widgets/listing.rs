//! Generated text with line numbers.

use leptos::prelude::*;

use super::{CopyButton, VirtualList};

/// A toolbar with `label`, the children and a button that copies, and then the lines of `text`.
#[component]
pub(crate) fn CodeListing(
    id: &'static str,
    label: &'static str,
    text: Memo<String>,
    children: Children,
) -> impl IntoView {
    let lines = Memo::new(move |_| text.read().lines().map(str::to_owned).collect::<Vec<_>>());
    let line = move |index: usize| {
        let text = lines.read().get(index)?.clone();
        let is_comment = text.trim_start().starts_with("//");
        Some(
            view! { <div class="code-line" class:muted=is_comment data-line={index + 1}>{text}</div> }
                .into_any(),
        )
    };
    view! {
        <div class="toolbar">
            <h2>{label}</h2>
            {children()}
            <span class="spacer"></span>
            <CopyButton text=text />
        </div>
        <VirtualList
            id=id
            count=Memo::new(move |_| lines.read().len())
            row_height=19
            row=line
            attr:role="region"
            attr:aria-label=label
        />
    }
}

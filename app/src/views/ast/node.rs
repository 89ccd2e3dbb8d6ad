//! The node that is picked: its facts, and its source.

use cxxray_protocol::ast::{DescribeNode, Excerpt, Fact, NodeView};
use leptos::html::Mark;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::View;
use crate::dump::Dump;
use crate::views::file_picker::FilePicker;
use crate::widgets::spelling;

#[component]
pub(super) fn NodePane(view: View) -> impl IntoView {
    let node = Dump::current().watch(move || DescribeNode(view.scope(), view.node.get()));
    view! { <div class="pane node-pane">{node.view(move |node| describe(node, view))}</div> }
}

fn describe(node: &NodeView, view: View) -> AnyView {
    let row = |Fact { name, value, target }: &Fact| {
        let text = spelling(value);
        let value = match target.clone() {
            Some((address, is_in_scope)) => {
                view! { <a class="type-link" href=move || view.route_to(&address, is_in_scope).href()>{text}</a> }.into_any()
            }
            None => text,
        };
        view! { <dt>{name.clone()}</dt><dd>{value}</dd> }
    };
    let source = node.file.as_ref().map(|path| {
        let name = path.rsplit('/').next().unwrap_or(path).to_owned();
        match &node.source {
            Some(excerpt) => source(&name, excerpt),
            None => view! {
                <p class="toolbar muted">"Drop " {name} " or its folder here to see the source." <FilePicker label="Add headers" /></p>
            }
            .into_any(),
        }
    });
    view! {
        <section class="node-facts" aria-label="Node" tabindex="0">
            <h2><span class="kind">{node.kind.clone()}</span> " " {node.name.clone()}</h2>
            <dl>{node.facts.iter().map(row).collect_view()}</dl>
        </section>
        {source}
    }
    .into_any()
}

fn source(name: &str, excerpt: &Excerpt) -> AnyView {
    let [before, own, after] = excerpt.parts.clone();
    let lines = excerpt.parts.iter().map(|part| part.matches('\n').count() as u32).sum::<u32>();
    let numbers: Vec<String> = (0..=lines).map(|line| (excerpt.first_line + line).to_string()).collect();
    let mark = NodeRef::<Mark>::new();
    mark.on_load(|mark| request_animation_frame(move || scroll_to(&mark)));
    let warning = format!("{name} has changed since the dump was made, so the node is not marked.");
    view! {
        {excerpt.is_stale.then(|| view! { <p class="callout warning">{warning}</p> })}
        <section class="source" aria-label="Source" tabindex="0">
            <pre class="numbers" aria-hidden="true">{numbers.join("\n")}</pre>
            <pre>{before}<mark node_ref=mark>{own}</mark>{after}</pre>
        </section>
    }
    .into_any()
}

/// Scrolls the source, and not the page, until the mark is near its top.
fn scroll_to(mark: &web_sys::HtmlElement) {
    let Some(pane) = mark.offset_parent().map(JsCast::unchecked_into::<web_sys::HtmlElement>) else { return };
    pane.set_scroll_top(mark.offset_top() - pane.client_height() / 4);
    if mark.offset_left() > pane.client_width() * 3 / 4 {
        pane.set_scroll_left(mark.offset_left() - pane.client_width() / 2);
    }
}

//! The node that is picked: its facts, and its source.

use cxxray_protocol::ast::{DescribeNode, Fact, NodeView};
use leptos::prelude::*;

use super::View;
use crate::dump::Dump;
use crate::views::source::source;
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
    let source = node.file.as_ref().map(|path| source(path, node.source.as_ref()));
    view! {
        <section class="node-facts" aria-label="Node" tabindex="0">
            <h2><span class="kind">{node.kind.clone()}</span> " " {node.name.clone()}</h2>
            <dl>{node.facts.iter().map(row).collect_view()}</dl>
        </section>
        {source}
    }
    .into_any()
}

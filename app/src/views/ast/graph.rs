//! A subtree as a diagram.

use cxxray_protocol::ast::{DrawSubtree, SaveSubtree};
use cxxray_protocol::diagram::Folds;
use leptos::prelude::*;

use super::View;
use crate::dump::Dump;
use crate::widgets::{DiagramView, saver};

#[component]
pub(super) fn SubtreeGraph(view: View) -> impl IntoView {
    let View { router, node, .. } = view;
    let root = router.select(|route| route.detail("root").to_owned());
    let folds = RwSignal::new(Folds::default());
    let question = move || DrawSubtree { scope: view.scope(), address: root.get(), folds: folds.get() };
    let diagram = Dump::current().watch(question);
    let title =
        move || diagram.get().and_then(|it| Some(it.shapes.first()?.item.label.clone())).unwrap_or_default();
    let place = router.select(|route| route.with_detail("node", ""));
    view! {
        <DiagramView
            label="Subtree graph"
            subject=Signal::derive(move || format!("{:?} {}", view.scope(), root.read()))
            diagram=diagram
            folds=folds
            selected=node
            href=Callback::new(move |address: String| place.read().with_detail("node", &address).href())
            save=saver(move |format| (title(), SaveSubtree(question(), format)))
        >
            <a class="button" hidden=move || node.get() == root.get() href=move || router.get().with_detail("root", &node.get()).href()>
                "Start here"
            </a>
        </DiagramView>
    }
}

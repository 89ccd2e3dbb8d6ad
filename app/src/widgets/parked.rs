//! A view that waits outside the document, where nothing finds it and it costs no layout.

use leptos::html::Div;
use leptos::prelude::*;

use super::{SETTLING_TIME, effect};

/// Its children are built at once and stay live, but are in the document only while `until` holds.
#[component]
pub(crate) fn Parked(
    until: Memo<bool>,
    /// What the children show. For each new one they are laid out once unseen, so that the browser has their fonts ready.
    #[prop(optional)]
    subject: Option<Memo<Option<String>>>,
    children: Children,
) -> impl IntoView {
    let (place, content) = (NodeRef::<Div>::new(), NodeRef::<Div>::new());
    effect(move || {
        let (place, content) = (place.get()?, content.get()?);
        if until.get() { place.append_child(&content) } else { place.remove_child(&content) }.ok()
    });
    let lay_out_unseen = move || {
        let place = place.try_get_untracked()?.filter(|_| !until.get_untracked())?;
        let content = place.append_child(&*content.get_untracked()?).ok()?;
        place.client_height();
        place.remove_child(&content).ok()
    };
    effect(move || subject?.get().map(|_| set_timeout(move || _ = lay_out_unseen(), SETTLING_TIME)));
    view! { <div node_ref=place class="contents"><div node_ref=content class="contents">{children()}</div></div> }
}

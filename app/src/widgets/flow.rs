//! Leptos's `For`, `Show` and `Effect`, each compiled once for the whole page and not at every use.

use std::hash::{DefaultHasher, Hash, Hasher};

use leptos::prelude::*;

type Item = (u64, Box<dyn FnOnce() -> AnyView + Send>);

/// A list whose items keep their views for as long as they keep their keys.
#[component]
pub(crate) fn Keyed<T, I, K, V, Each, Key, Draw>(each: Each, key: Key, children: Draw) -> impl IntoView
where
    T: Send + 'static,
    I: IntoIterator<Item = T>,
    K: Hash,
    V: IntoView + 'static,
    Each: Fn() -> I + Send + 'static,
    Key: Fn(&T) -> K + Send + 'static,
    Draw: Fn(T) -> V + Clone + Send + 'static,
{
    let erase = move |item: T| -> Item {
        let (mut hasher, draw) = (DefaultHasher::new(), children.clone());
        key(&item).hash(&mut hasher);
        (hasher.finish(), Box::new(move || draw(item).into_any()))
    };
    list(Box::new(move || each().into_iter().map(&erase).collect()))
}

fn list(items: Box<dyn Fn() -> Vec<Item> + Send>) -> AnyView {
    view! { <For each=items key=|item| item.0 children=|item| item.1() /> }.into_any()
}

/// Its children for as long as `is` holds, and otherwise `fallback`.
#[component]
pub(crate) fn When(
    is: impl Fn() -> bool + Send + Sync + 'static,
    #[prop(optional, into)] fallback: ViewFn,
    children: ChildrenFn,
) -> impl IntoView {
    choice(Box::new(is), fallback, children)
}

fn choice(holds: Box<dyn Fn() -> bool + Send + Sync>, fallback: ViewFn, children: ChildrenFn) -> AnyView {
    view! { <Show when=holds fallback=fallback>{children()}</Show> }.into_any()
}

/// Runs `action` soon, and again whenever a signal that it reads has changed.
pub(crate) fn effect<T>(action: impl Fn() -> T + 'static) {
    let action: Box<dyn Fn()> = Box::new(move || drop(action()));
    Effect::new(action);
}

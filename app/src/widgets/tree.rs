//! The parts of a tree whose rows fold.

use leptos::attr::Attribute;
use leptos::attr::custom::custom_attribute;
use leptos::prelude::*;
use leptos::tachys::html::style::style;

/// The rows of a tree that the user has flipped from how they start, open or closed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Toggles(RwSignal<Vec<String>>);

impl Toggles {
    pub(crate) fn get(self) -> Vec<String> {
        self.0.get()
    }

    pub(crate) fn clear(self) {
        self.0.write().clear();
    }

    pub(crate) fn flip(self, id: &str) {
        let mut ids = self.0.write();
        match ids.iter().position(|other| other == id) {
            Some(index) => drop(ids.remove(index)),
            None => ids.push(id.to_owned()),
        }
    }

    /// Opens a closed row on the right arrow key, and closes an open one on the left.
    pub(crate) fn follow_key(self, key: &str, id: &str, open: bool) {
        if matches!((key, open), ("ArrowRight", false) | ("ArrowLeft", true) | ("Enter", _)) {
            self.flip(id);
        }
    }
}

/// The triangle of a row that folds, or the room for one.
pub(crate) fn twisty(open: Option<bool>) -> impl IntoView {
    let class = match open {
        Some(true) => "twisty open",
        Some(false) => "twisty closed",
        None => "twisty",
    };
    view! { <span class=class aria-hidden="true"></span> }
}

/// The attributes that indent a row of a tree, for the eye and for screen readers.
pub(crate) fn tree_level(depth: u32) -> impl Attribute {
    (custom_attribute("aria-level", depth + 1), style(("--depth", depth.to_string())))
}

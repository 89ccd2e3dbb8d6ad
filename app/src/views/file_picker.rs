//! The way to give files to the workspace without dragging them.

use leptos::prelude::*;

use crate::widgets::{Picks, file_picker};
use crate::workspace::Workspace;

/// A button that takes dumps, headers or clang's layout text, just as dropping them would.
#[component]
pub(super) fn FilePicker(label: &'static str, #[prop(optional)] takes_folder: bool) -> impl IntoView {
    let workspace = Workspace::current();
    let picks = if takes_folder { Picks::Folder } else { Picks::Files };
    file_picker(label, picks, move |files| workspace.open_list(files))
}

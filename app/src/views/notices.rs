//! The strips below the top bar: files that are loading, and what went wrong.

use leptos::prelude::*;

use crate::format::grouped;
use crate::workspace::{Entry, Problem, Workspace};

#[component]
pub(super) fn Notices() -> impl IntoView {
    let workspace = Workspace::current();
    let loading = move || workspace.entries.get().into_iter().filter(|entry| !entry.is_loaded);
    view! {
        <For each=loading key=|entry| entry.id children=progress />
        {move || workspace.problems.get().into_iter().enumerate().map(problem).collect_view()}
    }
}

fn progress(Entry { id, name, file, bytes_read, .. }: Entry) -> impl IntoView {
    let workspace = Workspace::current();
    let bytes_read = RwSignal::from(bytes_read);
    let size = file.size() as u64;
    let megabytes = |bytes: u64| grouped(bytes.div_ceil(1_000_000));
    let status = move || match bytes_read.get() {
        read if read < size => format!("{} of {} MB", megabytes(read), megabytes(size)),
        _ => "Resolving types…".to_owned(),
    };
    let label = format!("Reading {name}");
    view! {
        <div class="notice loading">
            <strong>{label.clone()}</strong>
            <progress aria-label=label max=size value=bytes_read></progress>
            <span class="muted">{status}</span>
            <button type="button" on:click=move |_| workspace.close(id)>"Cancel"</button>
        </div>
    }
}

fn problem((index, Problem { title, detail, lost_files }): (usize, Problem)) -> impl IntoView {
    let workspace = Workspace::current();
    let can_reopen = !lost_files.is_empty();
    let reopen = move |_| {
        let files = workspace.problems.read()[index].lost_files.clone();
        workspace.open_files(files);
    };
    view! {
        <div class="notice error" role="alert">
            <div>
                <strong>{title}</strong>
                <p>{detail}</p>
            </div>
            {can_reopen.then(|| view! { <button type="button" on:click=reopen>"Open them again"</button> })}
            <button type="button" on:click=move |_| drop(workspace.problems.write().remove(index))>"Dismiss"</button>
        </div>
    }
}

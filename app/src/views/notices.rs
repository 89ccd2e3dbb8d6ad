//! The strips below the top bar: files that are loading, and messages.

use std::rc::Rc;

use leptos::prelude::*;

use crate::format::grouped;
use crate::widgets::{CopyButton, command_line};
use crate::workspace::{Action, Load, Notice, Workspace};

#[component]
pub(super) fn Notices() -> impl IntoView {
    let workspace = Workspace::current();
    view! {
        <For each=move || workspace.loads.get() key=|load| load.call children=progress />
        {move || workspace.notices.get().into_iter().map(notice).collect_view()}
    }
}

fn progress(Load { call, name, bytes, bytes_read, .. }: Load) -> impl IntoView {
    let workspace = Workspace::current();
    let bytes_read = RwSignal::from(bytes_read);
    let megabytes = |bytes: u64| grouped(bytes.div_ceil(1_000_000));
    let status = move || match bytes_read.get() {
        read if read < bytes => format!("{} of {} MB", megabytes(read), megabytes(bytes)),
        _ => "Resolving types…".to_owned(),
    };
    let label = format!("Reading {name}");
    view! {
        <div class="notice loading">
            <strong>{label.clone()}</strong>
            <progress aria-label=label max=bytes value=bytes_read></progress>
            <span class="muted">{status}</span>
            <button type="button" on:click=move |_| workspace.cancel(call)>"Cancel"</button>
        </div>
    }
}

fn notice(Notice { is_error, title, detail, is_output, actions }: Notice) -> impl IntoView {
    let workspace = Workspace::current();
    // A message that tells how to dump ends with the command.
    let (text, command) = match detail.rsplit_once('\n') {
        Some((text, command)) if command.contains("-ast-dump=json") || command.starts_with("cxxray dump") => {
            (text.to_owned(), Some(command.to_owned()))
        }
        _ => (detail, None),
    };
    let dismiss: Rc<dyn Fn()> = Rc::new(|| ());
    let button = |(label, action): Action| {
        let title = title.clone();
        let on_click = move |_| {
            workspace.withdraw(&title);
            action();
        };
        view! { <button type="button" on:click=on_click>{label}</button> }.into_any()
    };
    let buttons = actions.into_iter().chain([("Dismiss", dismiss)]).map(button).collect_view();
    view! {
        <div class=if is_error { "notice error" } else { "notice news" } role=if is_error { "alert" } else { "status" }>
            <div>
                <strong>{title}</strong>
                <p class:output=is_output tabindex={(text.lines().count() > 3).then_some("0")}>{text.clone()}</p>
                {command.as_deref().map(command_line)}
            </div>
            {command.clone().map(|command| view! { <CopyButton text=command label="Copy command" /> })}
            {buttons}
        </div>
    }
    .into_any()
}

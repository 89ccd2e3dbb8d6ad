//! The frame of the page, which takes dropped files and shows the dump that the address names.

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use leptos::ev::{self, DragEvent, Event, MouseEvent};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element};

use super::dump_view::DumpView;
use super::footer::Footer;
use super::notices::Notices;
use super::top_bar::TopBar;
use super::welcome::Welcome;
use crate::route::{Router, Tab};
use crate::workspace::Workspace;

#[component]
pub(crate) fn Shell() -> impl IntoView {
    let router = Router::start();
    let workspace = Workspace::start(router);
    provide_context(router);
    provide_context(workspace);

    let dump = Memo::new(move |_| workspace.find(&router.get().dump?));
    let is_dragging = accept_drops(workspace);
    accept_pastes(workspace, router);
    ignore_second_clicks();
    Effect::new(move || {
        let route = router.get();
        let parts = [route.type_key, route.dump, Some("cxxray".to_owned())];
        document().set_title(&parts.into_iter().flatten().collect::<Vec<_>>().join(" · "));
    });

    view! {
        <div class="shell" class:dragging=is_dragging>
            <TopBar dump=dump />
            <Notices />
            <For each=move || dump.get() key=|id| *id children=|id| view! { <DumpView id=id /> } />
            <Show when=move || dump.get().is_none() && !workspace.is_restoring.get()>
                <Welcome />
            </Show>
            <Footer />
        </div>
    }
}

/// Makes a double click do a thing once. Zooming is the one thing that people click through quickly.
fn ignore_second_clicks() {
    let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
    let ignore = |event: &Event| {
        let is_zoom = event
            .target()
            .and_then(|it| it.dyn_into::<Element>().ok())
            .is_some_and(|it| it.matches(".zoom *") == Ok(true));
        if event.unchecked_ref::<MouseEvent>().detail() == 2 && !is_zoom {
            event.prevent_default();
            event.stop_immediate_propagation();
        }
    };
    EventListener::new_with_options(&window(), "click", options, ignore).forget();
}

/// Opens code that is pasted where nothing else takes text, or into the empty page's empty field.
fn accept_pastes(workspace: Workspace, router: Router) {
    window_event_listener(ev::paste, move |event| {
        let is_in = |selector| event_target::<Element>(&event).matches(selector) == Ok(true);
        let is_taken = is_in("input, textarea") && !is_in(".welcome :placeholder-shown")
            || matches!(router.get_untracked().tab, Tab::Live | Tab::Bytes);
        let data = event.unchecked_ref::<ClipboardEvent>().clipboard_data();
        let text = data.and_then(|it| it.get_data("text/plain").ok()).unwrap_or_default();
        if !is_taken && (text.contains(['{', ';']) || text.contains("#include")) {
            event.prevent_default();
            workspace.open_pasted(text);
        }
    });
}

/// Makes the whole window a drop zone. The result tells whether files are being dragged over it.
fn accept_drops(workspace: Workspace) -> RwSignal<bool> {
    let is_dragging = RwSignal::new(false);
    let has_files = |event: &DragEvent| {
        event.data_transfer().is_some_and(|transfer| transfer.types().includes(&"Files".into(), 0))
    };
    window_event_listener(ev::dragover, move |event| {
        if has_files(&event) {
            event.prevent_default();
            is_dragging.set(true);
        }
    });
    window_event_listener(ev::dragleave, move |event| {
        if event.related_target().is_none() {
            is_dragging.set(false);
        }
    });
    window_event_listener(ev::drop, move |event| {
        is_dragging.set(false);
        // A view with a drop zone of its own has taken the files if it prevented the default.
        if has_files(&event) && !event.default_prevented() {
            event.prevent_default();
            event.data_transfer().inspect(|transfer| workspace.open_dropped(transfer));
        }
    });
    is_dragging
}

//! The Web Worker that owns the engine, so that reading a dump never blocks the page.

mod loading;

use std::cell::RefCell;
use std::collections::HashSet;

use cxxray_engine::explorer::Workspace;
use cxxray_protocol::dump::DumpId;
use cxxray_wire::{Call, Outcome, ToPage, ToWorker};
use gloo::events::EventListener;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{DedicatedWorkerGlobalScope, Event, File, MessageEvent};

thread_local! {
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
    /// The dumps being read. Removing one cancels it.
    static LOADING: RefCell<HashSet<DumpId>> = RefCell::default();
}

fn main() {
    // The page hears of an exception with its message, but of a trap only as "unreachable".
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
    EventListener::new(&scope(), "message", receive).forget();
    post(&ToPage::Ready);
}

fn receive(event: &Event) {
    let message = serde_wasm_bindgen::from_value(event.unchecked_ref::<MessageEvent>().data());
    match message.expect("the page is from another version, which a reload will mend") {
        ToWorker::Call(call, dump, Call::Ask(request)) => {
            let reply = WORKSPACE.with_borrow_mut(|workspace| workspace.answer(dump, request));
            post(&ToPage::Done(call, reply.map(Some)));
        }
        ToWorker::Call(call, dump, Call::Load(file)) => {
            LOADING.with_borrow_mut(|loading| loading.insert(dump));
            spawn_local(async move { post(&ToPage::Done(call, load(dump, file).await)) });
        }
        ToWorker::Close(dump) => {
            LOADING.with_borrow_mut(|loading| loading.remove(&dump));
            WORKSPACE.with_borrow_mut(|workspace| workspace.close(dump));
        }
    }
}

async fn load(dump: DumpId, file: File) -> Outcome {
    let report = |bytes_read| {
        post(&ToPage::Progress(dump, bytes_read));
        LOADING.with_borrow(|loading| loading.contains(&dump))
    };
    let model = loading::read(&file, report).await;
    LOADING.with_borrow_mut(|loading| loading.remove(&dump));
    if let Some(model) = model? {
        WORKSPACE.with_borrow_mut(|workspace| workspace.open(dump, &file.name(), model));
    }
    Ok(None)
}

fn post(message: &ToPage) {
    scope().post_message(&cxxray_wire::encode(message)).expect("messages can be cloned");
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

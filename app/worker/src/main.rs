//! The Web Worker that owns the engine, so that reading a dump never blocks the page.

mod chunks;
mod importer;
mod loading;
mod originals;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use cxxray_explorer::Workspace;
use cxxray_protocol::Error;
use cxxray_protocol::dump::DumpId;
use cxxray_wire::{Call, CallId, Evidence, Outcome, Source, Sources, ToPage, ToWorker, pack, unpack};
use gloo::events::EventListener;
use originals::{Input, Originals};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{DedicatedWorkerGlobalScope, Event, MessageEvent};

thread_local! {
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
    static ORIGINALS: RefCell<HashMap<DumpId, Rc<Originals>>> = RefCell::default();
    /// The calls that are reading. Removing one cancels it.
    static LOADING: RefCell<HashSet<CallId>> = RefCell::default();
}

fn main() {
    // The page hears of an exception with its message, but of a trap only as "unreachable".
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
    EventListener::new(&scope(), "message", receive).forget();
    post(&ToPage::Ready(cxxray_wire::VERSION.to_owned()));
}

fn receive(event: &Event) {
    let message = serde_wasm_bindgen::from_value(event.unchecked_ref::<MessageEvent>().data());
    match message.expect("the page is from another version, which a reload will mend") {
        ToWorker::Call(call, dump, Call::Ask(request)) => finish(call, answer(dump, &request)),
        ToWorker::Call(call, dump, Call::Merge(name, parts)) => finish(call, merge(dump, &name, &parts)),
        ToWorker::Call(call, dump, Call::Start(name)) => {
            WORKSPACE.with_borrow_mut(|workspace| workspace.start_code(dump, &name));
            finish(call, Ok(Outcome::Opened(Evidence::default())));
        }
        ToWorker::Call(call, dump, Call::TakeBytes(number, file)) => {
            finish(call, take_bytes(dump, number, file))
        }
        ToWorker::Call(call, dump, Call::Load(name, sources)) => {
            LOADING.with_borrow_mut(|loading| loading.insert(call));
            spawn_local(async move { finish(call, load(call, dump, &name, sources).await) });
        }
        ToWorker::Cancel(call) => _ = LOADING.with_borrow_mut(|loading| loading.remove(&call)),
        ToWorker::Close(dump) => {
            WORKSPACE.with_borrow_mut(|workspace| workspace.close(dump));
            ORIGINALS.with_borrow_mut(|originals| originals.remove(&dump));
        }
    }
}

fn answer(dump: DumpId, request: &[u8]) -> Result<Outcome, Error> {
    let request = unpack(request)?;
    let reply = WORKSPACE.with_borrow_mut(|workspace| workspace.answer(dump, request))?;
    Ok(Outcome::Reply(pack(&reply)))
}

async fn load(call: CallId, dump: DumpId, name: &str, sources: Sources) -> Result<Outcome, Error> {
    let report = |bytes_read| {
        post(&ToPage::Progress(call, bytes_read));
        LOADING.with_borrow(|loading| loading.contains(&call))
    };
    let loaded = loading::read(sources, report).await;
    LOADING.with_borrow_mut(|loading| loading.remove(&call));
    let Some((archive, kept, evidence)) = loaded? else { return Ok(Outcome::Cancelled) };
    WORKSPACE.with_borrow_mut(|workspace| workspace.open(dump, name, archive));
    keep(dump, kept);
    Ok(Outcome::Opened(evidence))
}

fn merge(dump: DumpId, name: &str, parts: &[DumpId]) -> Result<Outcome, Error> {
    WORKSPACE.with_borrow_mut(|workspace| workspace.merge(dump, name, parts))?;
    let mut merged = Originals::default();
    ORIGINALS.with_borrow(|originals| {
        parts.iter().filter_map(|part| originals.get(part)).for_each(|part| merged.extend(part));
    });
    keep(dump, merged);
    Ok(Outcome::Opened(Evidence::default()))
}

fn take_bytes(dump: DumpId, number: u32, source: Source) -> Result<Outcome, Error> {
    let file = Input::Dropped(source.file).open().ok_or(Error::UnreadableFile)?;
    WORKSPACE.with_borrow_mut(|workspace| workspace.attach_bytes(dump, number, file))?;
    Ok(Outcome::Opened(Evidence::default()))
}

fn keep(dump: DumpId, kept: Originals) {
    let kept = Rc::new(kept);
    WORKSPACE.with_borrow_mut(|workspace| workspace.attach(dump, kept.clone()));
    ORIGINALS.with_borrow_mut(|originals| originals.insert(dump, kept));
}

fn finish(call: CallId, outcome: Result<Outcome, Error>) {
    post(&ToPage::Done(call, outcome.unwrap_or_else(Outcome::Failed)));
}

fn post(message: &ToPage) {
    scope().post_message(&cxxray_wire::encode(message)).expect("messages can be cloned");
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

//! The messages between the page and its worker.

use cxxray_protocol::dump::DumpId;
use cxxray_protocol::{Reply, Request};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;

/// Pairs a call with its outcome.
pub type CallId = u32;

/// From the page to the worker.
#[derive(Debug, Serialize, Deserialize)]
pub enum ToWorker {
    /// Work on a dump. One [`ToPage::Done`] follows.
    Call(CallId, DumpId, Call),
    /// Forget a dump, or stop loading it.
    Close(DumpId),
}

/// Work on a dump.
#[derive(Debug, Serialize, Deserialize)]
pub enum Call {
    /// Read it from a file, which crosses as a handle and is never copied.
    Load(#[serde(with = "serde_wasm_bindgen::preserve")] web_sys::File),
    /// Answer a question about it.
    Ask(Request),
}

/// The reply to a [`Call`], if it has one, or a message for the user.
pub type Outcome = Result<Option<Reply>, String>;

/// From the worker to the page.
#[derive(Debug, Serialize, Deserialize)]
pub enum ToPage {
    /// The worker has started and is listening.
    Ready,
    /// This many bytes of a dump's file have been read.
    Progress(DumpId, u64),
    /// A call has ended.
    Done(CallId, Outcome),
}

/// Turns a message into a value for `postMessage`.
pub fn encode(message: &impl Serialize) -> JsValue {
    // A JavaScript number cannot hold every 64-bit size.
    let serializer = serde_wasm_bindgen::Serializer::new().serialize_large_number_types_as_bigints(true);
    message.serialize(&serializer).expect("messages are plain data")
}

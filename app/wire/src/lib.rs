//! The messages between the page and its worker.

use cxxray_protocol::Error;
use cxxray_protocol::dump::DumpId;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use wasm_bindgen::JsValue;

/// A page and a worker understand each other only if this is the same for both.
pub const VERSION: &str = env!("WIRE_VERSION");

/// Pairs a call with its outcome.
pub type CallId = u32;

/// From the page to the worker.
#[derive(Debug, Serialize, Deserialize)]
pub enum ToWorker {
    /// Work on a dump. One [`ToPage::Done`] follows.
    Call(CallId, DumpId, Call),
    /// Stop the loading that this call started.
    Cancel(CallId),
    /// Forget a dump.
    Close(DumpId),
}

/// Work on a dump.
#[derive(Debug, Serialize, Deserialize)]
pub enum Call {
    /// Read it under this name. If it is open, it gets the new model and keeps the user's work.
    Load(String, Sources),
    /// Make it, under this name, with no types yet. Its source is compiled in the page.
    Start(String),
    /// Make it, under this name, from the types of open dumps.
    Merge(String, Vec<DumpId>),
    /// Give it a file to read as its types, with the number that the page knows the file by.
    TakeBytes(u32, Source),
    /// Answer a [`Request`](cxxray_protocol::Request), [`pack`]ed.
    Ask(ByteBuf),
}

/// The files that a model is read from.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Sources {
    /// Dumps and `.cxxray` files, which are merged.
    pub dumps: Vec<Source>,
    /// The output of clang's `-fdump-record-layouts`.
    pub layout_texts: Vec<Source>,
    /// The user's headers. Each is read only if it is needed.
    pub headers: Vec<Source>,
    /// The address under which `cxxray open` serves the dumps and headers of the one `.cxxray` file.
    pub served: Option<String>,
    /// The dump that the page's own clang has made the one `.cxxray` file from.
    pub original: Option<Source>,
}

impl Sources {
    /// Adds the files of `later`. A header or layout text replaces one of the same path.
    pub fn extend(&mut self, later: Self) {
        self.dumps.extend(later.dumps);
        for (ours, later) in
            [(&mut self.layout_texts, later.layout_texts), (&mut self.headers, later.headers)]
        {
            let paths: std::collections::HashSet<&str> = later.iter().map(|it| it.path.as_str()).collect();
            ours.retain(|it| !paths.contains(it.path.as_str()));
            ours.extend(later);
        }
    }
}

/// A file that the user gave.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Source {
    /// Its name, after those of the dropped folders that it lies in.
    pub path: String,
    /// It crosses as a handle and is never copied.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    pub file: web_sys::File,
}

/// What a model was read with besides its dumps, for reading them again after a reload.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Evidence {
    /// Each header that was needed, by its [`Source::path`].
    pub headers: Vec<(String, ByteBuf)>,
    /// Clang's layout text, likewise.
    pub layout_texts: Vec<(String, ByteBuf)>,
}

/// How a [`Call`] ended.
#[derive(Debug, Serialize, Deserialize)]
pub enum Outcome {
    /// The dump is open, or has taken the file.
    Opened(Evidence),
    /// Loading was cancelled, and nothing changed.
    Cancelled,
    /// A [`Reply`](cxxray_protocol::Reply), [`pack`]ed.
    Reply(ByteBuf),
    /// It failed.
    Failed(Error),
}

/// From the worker to the page.
#[derive(Debug, Serialize, Deserialize)]
pub enum ToPage {
    /// The worker has started and is listening. This is its [`VERSION`].
    Ready(String),
    /// A call has read this many bytes of its dumps.
    Progress(CallId, u64),
    /// A call has ended.
    Done(CallId, Outcome),
}

/// Turns a message into a value for `postMessage`.
pub fn encode(message: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(message).expect("messages are plain data")
}

/// A question or an answer as bytes, which cross far quicker than a tree of JavaScript objects.
pub fn pack(value: &impl Serialize) -> ByteBuf {
    postcard::to_allocvec(value).expect("questions and answers are plain data").into()
}

/// Undoes [`pack`].
pub fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    postcard::from_bytes(bytes).map_err(|_| Error::MixedVersions)
}

//! The page's end of the line to the worker.

use std::collections::HashMap;

use cxxray_protocol::Error;
use cxxray_protocol::dump::DumpId;
use cxxray_protocol::{Question, Reply, Request};
use cxxray_wire::{Call, CallId, Outcome, ToPage, ToWorker, VERSION, pack, unpack};
use futures::FutureExt;
use futures::channel::oneshot;
use gloo::events::EventListener;
use gloo::file::{Blob, ObjectUrl};
use js_sys::JSON;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{ErrorEvent, Event, MessageEvent, Url, Worker, WorkerOptions};

/// What the worker tells the page unasked.
pub(crate) enum News {
    /// A call has read this many bytes.
    Progress(CallId, u64),
    /// The worker has stopped for this reason, and its dumps are gone. The next call starts another.
    Died(String),
}

/// A handle on the worker.
#[derive(Clone, Copy)]
pub(crate) struct Engine {
    connection: StoredValue<Option<Connection>, LocalStorage>,
    last_call: StoredValue<CallId>,
    on_news: Callback<News>,
}

struct Connection {
    worker: Worker,
    _address: ObjectUrl,
    /// Messages wait here until the worker listens.
    outbox: Option<Vec<JsValue>>,
    waiting: HashMap<CallId, oneshot::Sender<Outcome>>,
}

impl Engine {
    /// Starts the worker, so that it is ready by the time a file is dropped.
    pub(crate) fn start(on_news: Callback<News>) -> Self {
        let engine =
            Self { connection: StoredValue::new_local(None), last_call: StoredValue::new(0), on_news };
        engine.connected(|_| ());
        engine
    }

    /// Asks at once.
    pub(crate) fn ask<Q: Question>(
        self,
        dump: DumpId,
        question: Q,
    ) -> impl Future<Output = Result<Q::Answer, Error>> {
        let reply = self.request(dump, question.into());
        async { reply.await.map(answer_in::<Q>) }
    }

    /// Sends a request at once.
    pub(crate) fn request(
        self,
        dump: DumpId,
        request: Request,
    ) -> impl Future<Output = Result<Reply, Error>> {
        self.call(dump, Call::Ask(pack(&request))).1.map(|outcome| match outcome {
            Outcome::Reply(reply) => unpack(&reply),
            Outcome::Failed(message) => Err(message),
            Outcome::Opened(_) | Outcome::Cancelled => Err(Error::EngineStopped),
        })
    }

    /// Sends a call at once. It ends as cancelled if the worker dies.
    pub(crate) fn call(self, dump: DumpId, call: Call) -> (CallId, impl Future<Output = Outcome>) {
        let (sender, receiver) = oneshot::channel();
        self.last_call.update_value(|id| *id += 1);
        let id = self.last_call.get_value();
        self.connected(|connection| {
            connection.waiting.insert(id, sender);
            connection.send(&ToWorker::Call(id, dump, call));
        });
        (id, async { receiver.await.unwrap_or(Outcome::Cancelled) })
    }

    pub(crate) fn tell(self, message: &ToWorker) {
        if let Some(connection) = self.connection.write_value().as_mut() {
            connection.send(message);
        }
    }

    /// Runs `action` on the connection, first starting a worker if there is none.
    fn connected(self, action: impl FnOnce(&mut Connection)) {
        let mut connection = self.connection.write_value();
        if connection.is_none() {
            *connection = self.connect().inspect_err(|_| self.report_death("it could not start")).ok();
        }
        connection.as_mut().map(action);
    }

    fn connect(self) -> Result<Connection, JsValue> {
        // Only a worker that starts from a blob is bound by the page's security policy.
        let start = format!(
            "fetch({}, {{ cache: 'no-cache' }}).then((it) => it.blob())\
             .then((it) => importScripts(URL.createObjectURL(it))).catch((error) => reportError(error));",
            JSON::stringify(&site_address("worker.js").into())?
        );
        let address = ObjectUrl::from(Blob::new_with_options(start.as_str(), Some("text/javascript")));
        let options = WorkerOptions::new();
        options.set_name(&site_address("."));
        let worker = Worker::new_with_options(&address, &options)?;
        EventListener::new(&worker, "message", move |event| self.receive(event)).forget();
        EventListener::new(&worker, "error", move |event| self.bury(event)).forget();
        Ok(Connection { worker, _address: address, outbox: Some(Vec::new()), waiting: HashMap::new() })
    }

    fn receive(self, event: &Event) {
        let data = event.unchecked_ref::<MessageEvent>().data();
        match serde_wasm_bindgen::from_value(data) {
            Ok(ToPage::Ready(version)) if version == VERSION => self.connected(Connection::flush),
            Ok(ToPage::Progress(call, bytes)) => self.on_news.run(News::Progress(call, bytes)),
            Ok(ToPage::Done(call, outcome)) => self.connected(|connection| {
                // Nobody is waiting if the view that asked has gone.
                let _ = connection.waiting.remove(&call).map(|sender| sender.send(outcome));
            }),
            Ok(ToPage::Ready(_)) | Err(_) => {
                self.stop("it is from another version of this page, which a reload will mend")
            }
        }
    }

    fn bury(self, event: &Event) {
        let cause = event.dyn_ref::<ErrorEvent>().map(ErrorEvent::message);
        self.stop(cause.as_deref().unwrap_or("its script could not be fetched"));
    }

    fn stop(self, cause: &str) {
        let Some(connection) = self.connection.write_value().take() else { return };
        connection.worker.terminate();
        self.report_death(cause);
    }

    fn report_death(self, cause: &str) {
        self.on_news.run(News::Died(cause.to_owned()));
    }
}

/// The whole address of one of the site's files, which is the only kind that the worker can use.
pub(crate) fn site_address(path: &str) -> String {
    Url::new_with_base(path, &location().href().unwrap_or_default()).map(|url| url.href()).unwrap_or_default()
}

pub(crate) fn answer_in<Q: Question>(reply: Reply) -> Q::Answer {
    Q::answer_in(reply).expect("the worker answers the question that was asked")
}

impl Connection {
    fn send(&mut self, message: &ToWorker) {
        let message = cxxray_wire::encode(message);
        match &mut self.outbox {
            Some(outbox) => outbox.push(message),
            None => self.post(&message),
        }
    }

    fn flush(&mut self) {
        for message in self.outbox.take().unwrap_or_default() {
            self.post(&message);
        }
    }

    fn post(&self, message: &JsValue) {
        self.worker.post_message(message).expect("messages can be cloned");
    }
}

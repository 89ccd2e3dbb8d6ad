//! How a view asks about its dump.

use std::sync::Arc;

use cxxray_protocol::Error;
use cxxray_protocol::dump::DumpId;
use cxxray_protocol::settings::Configure;
use cxxray_protocol::{Question, Request};
use cxxray_wire::{Call, Outcome, Source};
use futures::StreamExt;
use futures::channel::mpsc;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::engine::answer_in;
use crate::widgets::error_callout;
use crate::workspace::Workspace;

const UNCHANGED: &str = "Nothing was changed";

/// The dump that the views below ask about.
#[derive(Clone, Copy)]
pub(crate) struct Dump {
    pub(crate) id: DumpId,
    workspace: Workspace,
}

impl Dump {
    /// Makes `id` the dump of the view that is being built and of all views within it.
    pub(crate) fn provide(id: DumpId) {
        provide_context(Self { id, workspace: Workspace::current() });
    }

    /// The dump being shown. Call this while building a view.
    pub(crate) fn current() -> Self {
        expect_context()
    }

    /// Asks once.
    pub(crate) async fn ask<Q: Question>(self, question: Q) -> Result<Q::Answer, Error> {
        let request: Request = question.into();
        let is_change = request.is_change();
        let asking = self.workspace.engine.request(self.id, request);
        let reply = if is_change { self.changing(asking).await } else { asking.await };
        reply.map(answer_in::<Q>)
    }

    /// Makes a change to the user's work and stores it. The work counts as not stored from the start.
    ///
    /// [`Dump::ask`] does this by itself, so only a change with other steps before its question needs it.
    pub(crate) async fn changing<T>(self, change: impl Future<Output = T>) -> T {
        self.workspace.store_after(self.id, change).await
    }

    /// Gives the dump a file to read as its types, under the number that the page knows the file by.
    pub(crate) async fn take_bytes(self, number: u32, file: web_sys::File) -> Result<(), Error> {
        let call = Call::TakeBytes(number, Source { path: file.name(), file });
        match self.changing(self.workspace.engine.call(self.id, call).1).await {
            Outcome::Failed(error) => Err(error),
            _ => Ok(()),
        }
    }

    /// Changes a setting, which makes every view ask again.
    pub(crate) fn configure(self, change: Configure) {
        spawn_local(async move {
            match self.ask(change).await {
                Ok(()) => self.workspace.withdraw(UNCHANGED),
                Err(message) => self.workspace.report(UNCHANGED, message),
            }
            self.workspace.relaid.notify();
        });
    }

    /// Makes every view ask again.
    pub(crate) fn refresh(self) {
        self.workspace.relaid.notify();
    }

    /// Asks now, and again whenever the layouts or a signal that `question` reads have changed.
    pub(crate) fn watch<Q: Question>(self, question: impl Fn() -> Q + 'static) -> Watched<Q::Answer> {
        let answer = Watched::new();
        self.follow(question, async move |question| answer.set(self.ask(question).await));
        answer
    }

    /// Runs `ask` whenever [`Dump::watch`] would ask, and one run at a time.
    ///
    /// A `LocalResource` would not do: it misses a change if a view that reads it wakes for another signal first.
    pub(crate) fn follow<T: 'static>(
        self,
        question: impl Fn() -> T + 'static,
        ask: impl AsyncFn(T) + 'static,
    ) {
        let (sender, receiver) = mpsc::unbounded();
        Effect::new(move || {
            self.workspace.relaid.track();
            let _ = sender.unbounded_send(question());
        });
        spawn_local(async move {
            // Of the questions that pile up while the worker is busy, only the last matters.
            let mut piles = receiver.ready_chunks(64);
            while let Some(latest) = piles.next().await.and_then(|mut pile| pile.pop()) {
                ask(latest).await;
            }
        });
    }
}

/// The latest answer to a question. It stays until the next arrives, so views do not flicker.
pub(crate) struct Watched<A>(RwSignal<Option<Result<Arc<A>, Error>>>);

impl<A: Send + Sync + 'static> Watched<A> {
    pub(crate) fn new() -> Self {
        Self(RwSignal::new(None))
    }

    /// The view that asked may have gone by now.
    pub(crate) fn set(self, answer: Result<A, Error>) {
        self.0.try_set(Some(answer.map(Arc::new)));
    }

    pub(crate) fn get(self) -> Option<Arc<A>> {
        self.0.try_get()??.ok()
    }

    pub(crate) fn error(self) -> Option<String> {
        self.0.try_get()??.err().as_ref().map(Error::to_string)
    }

    /// Draws the answer, or the engine's refusal.
    pub(crate) fn view(self, draw: impl Fn(&A) -> AnyView + Send + 'static) -> impl IntoView {
        move || match self.0.try_get()?? {
            Ok(answer) => Some(draw(&answer)),
            Err(message) => Some(error_callout(message.to_string()).into_any()),
        }
    }

    /// Draws only the engine's refusal.
    pub(crate) fn error_view(self) -> impl IntoView {
        move || self.error().map(error_callout)
    }
}

impl<A> Clone for Watched<A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A> Copy for Watched<A> {}

//! How a view asks about its dump.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use cxxray_protocol::dump::DumpId;
use cxxray_protocol::settings::Configure;
use cxxray_protocol::{Question, Reply, Request};
use futures::StreamExt;
use futures::channel::mpsc;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::engine::answer_in;
use crate::widgets::effect;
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

    /// Asks once. An error is a message for the user.
    pub(crate) async fn ask<Q: Question>(self, question: Q) -> Result<Q::Answer, String> {
        self.request(question.into()).await.map(answer_in::<Q>)
    }

    /// Sends the request at once.
    fn request(self, request: Request) -> impl Future<Output = Result<Reply, String>> {
        let is_change = request.is_change();
        let reply = self.workspace.engine.request(self.id, request);
        async move {
            let reply = reply.await;
            if is_change {
                self.workspace.store(self.id);
            }
            reply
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
        self.follow(Box::new(move || vec![question().into()]), vec![(answer.0, unwrap::<Q>)]);
        answer
    }

    /// Watches two questions whose answers must be drawn together. While there are no questions, there are no answers.
    pub(crate) fn watch_both<P: Question, Q: Question>(
        self,
        questions: impl Fn() -> Option<(P, Q)> + 'static,
    ) -> (Watched<P::Answer>, Watched<Q::Answer>) {
        let answers = (Watched::new(), Watched::new());
        let requests = move || questions().map_or(Vec::new(), |both| vec![both.0.into(), both.1.into()]);
        self.follow(Box::new(requests), vec![(answers.0.0, unwrap::<P>), (answers.1.0, unwrap::<Q>)]);
        answers
    }

    /// A `LocalResource` would not do: it misses a change if a view that reads it wakes for another signal first.
    fn follow(self, requests: Box<dyn Fn() -> Vec<Request>>, answers: Vec<(Latest, Unwrap)>) {
        let (sender, receiver) = mpsc::unbounded();
        effect(move || {
            self.workspace.relaid.track();
            let _ = sender.unbounded_send(requests());
        });
        spawn_local(async move {
            // Of the requests that pile up while the worker is busy, only the last matters.
            let mut piles = receiver.ready_chunks(64);
            while let Some(latest) = piles.next().await.and_then(|mut pile| pile.pop()) {
                let sent: Vec<_> = latest.into_iter().map(|request| self.request(request)).collect();
                let mut replies = Vec::new();
                for reply in sent {
                    replies.push(reply.await);
                }
                let mut replies = replies.into_iter();
                for (answer, unwrap) in &answers {
                    answer.try_set(replies.next().map(|reply| reply.map(unwrap)));
                }
            }
        });
    }
}

fn unwrap<Q: Question>(reply: Reply) -> Answer {
    Arc::new(answer_in::<Q>(reply))
}

/// Its type is erased, so that all questions share the code of one signal.
type Answer = Arc<dyn Any + Send + Sync>;
type Unwrap = fn(Reply) -> Answer;
type Latest = RwSignal<Option<Result<Answer, String>>>;

/// The latest answer to a question. It stays until the next arrives, so views do not flicker.
pub(crate) struct Watched<A>(Latest, PhantomData<fn() -> A>);

impl<A: Send + Sync + 'static> Watched<A> {
    fn new() -> Self {
        Self(RwSignal::new(None), PhantomData)
    }

    /// Whether an answer or a refusal has come.
    pub(crate) fn has_come(self) -> bool {
        self.0.try_with(Option::is_some).unwrap_or(false)
    }

    pub(crate) fn get(self) -> Option<Arc<A>> {
        self.0.try_get()??.ok()?.downcast().ok()
    }

    pub(crate) fn error(self) -> Option<String> {
        self.0.try_get()??.err()
    }

    /// Draws the answer, or the engine's refusal.
    pub(crate) fn view(self, draw: impl Fn(&A) -> AnyView + Send + 'static) -> impl IntoView {
        move || match self.0.try_get()?? {
            Ok(answer) => answer.downcast_ref().map(&draw),
            Err(message) => Some(view! { <p class="callout error" role="alert">{message}</p> }.into_any()),
        }
    }
}

impl<A> Clone for Watched<A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<A> Copy for Watched<A> {}

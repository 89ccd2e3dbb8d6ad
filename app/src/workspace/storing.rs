//! Keeps each open dump and the user's work on it in the browser, so that both survive a reload.

use cxxray_protocol::dump::DumpId;
use gloo_timers::future::TimeoutFuture;
use js_sys::{Date, Math};
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::{JsCast, JsValue};

use super::backup::read_all;
use super::database::{Record, Transaction};
use super::{Entry, Notice, Workspace};
use crate::route::Route;

/// Work of more bytes takes so long to store that it waits for a pause in the typing.
const LARGE_WORK_BYTES: usize = 50_000;
const PAUSE_MILLISECONDS: u32 = 500;
const MAX_PAUSES: usize = 10;
/// The model of a larger dump takes a noticeable time to pack.
const LARGE_DUMP_BYTES: f64 = 50e6;
/// Time for the first view to be drawn, and less than a user takes to react to it.
const FIRST_VIEW_MILLISECONDS: u32 = 150;

/// That of a served input on which nobody has worked yet. Any tab may take it for its own.
const UNTOUCHED_STAMP: f64 = 2.0;

/// How storing stands.
#[derive(Clone, Copy)]
pub(crate) struct Storage {
    /// Off once the user has deleted the stored data.
    pub(crate) is_on: RwSignal<bool>,
    /// The number of changes that the engine has yet to answer.
    unanswered: RwSignal<usize>,
    /// The dumps with changes to write, the one being written first.
    pending: RwSignal<Vec<DumpId>>,
    /// The dumps whose last write failed, or whose record was deleted from elsewhere.
    pub(super) failed: RwSignal<Vec<DumpId>>,
}

impl Storage {
    pub(super) fn new() -> Self {
        let storage = Self {
            is_on: RwSignal::new(true),
            unanswered: RwSignal::new(0),
            pending: RwSignal::default(),
            failed: RwSignal::default(),
        };
        // A write cannot be finished while the page closes, so the browser asks the user first.
        window_event_listener(ev::beforeunload, move |event| {
            if storage.is_working() && storage.is_behind() {
                event.prevent_default();
            }
        });
        storage
    }

    /// Whether changes get stored, tracked.
    pub(crate) fn is_working(self) -> bool {
        self.is_on.get() && self.failed.read().is_empty()
    }

    /// Whether a change is still on its way to the store, tracked.
    pub(crate) fn is_behind(self) -> bool {
        self.unanswered.get() > 0 || !self.pending.read().is_empty()
    }
}

impl Workspace {
    /// Waits for a change to a dump, and then stores it.
    pub(crate) async fn store_after<T>(self, id: DumpId, change: impl Future<Output = T>) -> T {
        *self.storage.unanswered.write() += 1;
        let outcome = change.await;
        self.entry(id).inspect(|entry| entry.backup.is_touched.set(true));
        self.store(id);
        *self.storage.unanswered.write() -= 1;
        outcome
    }

    /// Backs a dump up and stores it, after any that are already waiting.
    pub(super) fn store(self, id: DumpId) {
        let pending = self.storage.pending;
        let is_idle = pending.read_untracked().is_empty();
        if !pending.read_untracked().iter().skip(1).any(|&other| other == id) {
            pending.write().push(id);
        }
        if is_idle {
            spawn_local(async move {
                while let Some(id) = pending.with_untracked(|ids| ids.first().copied()) {
                    self.wait_for_pause(id).await;
                    self.store_now(id).await;
                    pending.write().remove(0);
                }
            });
        }
    }

    /// Opens the stored dumps, the one in the address first.
    pub(super) async fn restore_stored(self) {
        // A store that refuses is reported when there is something to put in it.
        let entries = read_all().await.unwrap_or_default();
        let route = self.router.get_untracked();
        if route == Route::default()
            && let Some(latest) = entries.last()
        {
            self.router.replace(Route::to_dump(&latest.name));
            self.is_restoring.set(true);
        }
        let wanted = self.router.get_untracked().dump;
        let (first, rest): (Vec<_>, _) =
            entries.into_iter().partition(|it| Some(&it.name) == wanted.as_ref());
        for entry in first.into_iter().chain(rest) {
            self.bring_back(entry).await;
        }
    }

    /// Deletes an entry's record, unless another tab has since made it its own.
    pub(super) fn delete_stored(self, entry: &Entry) {
        self.storage.failed.write().retain(|&id| id != entry.id);
        let (name, backup) = (entry.name.clone(), entry.backup.clone());
        // An Undo may come before the deletion has run, and must then write the dump again.
        backup.is_model_stored.set(false);
        spawn_local(async move {
            let deleting = async {
                let transaction = Transaction::start().await?;
                // A write that was under way has ended by now, and has left its stamp.
                let stored = transaction.stamp(&name).await?;
                if backup.forget_record().is_some_and(|own| Some(own) == stored) {
                    transaction.delete(&name)?;
                }
                transaction.commit().await
            };
            if let Err(error) = deleting.await
                && backup.stamp.get().is_some()
            {
                self.report(&format!("Could not delete the stored {name}"), cause_of(&error));
            }
        });
    }

    async fn wait_for_pause(self, id: DumpId) {
        let Some(Entry { backup, sources, .. }) = self.entry(id) else { return };
        if backup.model().is_none() {
            // The engine answers in turn, so the first view's questions go before the packing of a new model.
            let is_large = sources.dumps.iter().any(|dump| dump.file.size() > LARGE_DUMP_BYTES);
            return TimeoutFuture::new(if is_large { FIRST_VIEW_MILLISECONDS } else { 0 }).await;
        }
        if backup.work.borrow().len() <= LARGE_WORK_BYTES {
            return;
        }
        for _ in 0..MAX_PAUSES {
            TimeoutFuture::new(PAUSE_MILLISECONDS).await;
            // A change since has queued the dump again.
            let mut pending = self.storage.pending.write();
            let Some(again) = pending.iter().rposition(|&other| other == id).filter(|&at| at > 0) else {
                return;
            };
            pending.remove(again);
        }
    }

    async fn store_now(self, id: DumpId) {
        let Some(entry) = self.entry(id) else { return };
        if self.back_up(&entry).await.is_none() || !self.storage.is_on.get_untracked() {
            return;
        }
        let outcome = self.write(id).await;
        if entry.backup.is_deleted.get() {
            return;
        }
        let has_failed_before = self.storage.failed.read_untracked().contains(&id);
        self.storage.failed.write().retain(|&other| other != id);
        if let (Err(error), Some(entry)) = (outcome, self.entry(id)) {
            self.storage.failed.write().push(id);
            if !has_failed_before {
                let advice = "It stays open, but a reload would lose your changes. Save keeps it in a file.";
                self.report(
                    &format!("Could not store {}", entry.name),
                    format!("{} {advice}", cause_of(&error)),
                );
            }
        }
    }

    async fn write(self, id: DumpId) -> Result<(), JsValue> {
        let Some(entry @ Entry { backup, name, .. }) = &self.entry(id) else { return Ok(()) };
        if backup.is_deleted.get() || backup.is_model_stored.get() && backup.is_work_stored.get() {
            return Ok(());
        }
        let transaction = Transaction::start().await?;
        let (stored, taken) = (transaction.stamp(name).await?, transaction.names().await?);
        let is_own = stored.is_some_and(|stored| stored == backup.stamp.get().unwrap_or(UNTOUCHED_STAMP));
        // Every tab gets the same input from `cxxray open`, so following it is no change that sets them apart.
        let only_follows = entry.is_served() && !backup.is_touched.get();
        let name = match stored {
            None if backup.stamp.get().is_some() => {
                self.note_deleted(entry);
                return Ok(());
            }
            Some(_) if !is_own && only_follows => return Ok(()),
            Some(_) if !is_own => self.step_aside(id, name, &taken),
            _ => name.clone(),
        };
        let wanted = self.entry(id).zip(backup.model()).filter(|_| self.storage.is_on.get_untracked());
        let Some((Entry { fingerprint, order, .. }, model)) = wanted else { return Ok(()) };

        let stamp = match stored {
            _ if only_follows => stored.unwrap_or(UNTOUCHED_STAMP),
            _ => Math::random(),
        };
        let record =
            Record { name, stamp, time: Date::now(), order: Some(order), fingerprint, work: backup.work() };
        transaction.put(&record)?;
        if !is_own || !backup.is_model_stored.get() {
            transaction.put_model(&record.name, &model, &backup.evidence.borrow())?;
        }
        backup.is_touched.set(false);
        transaction.commit().await.inspect_err(|_| backup.is_touched.set(true))?;
        backup.stamp.set(Some(stamp));
        backup.is_model_stored.set(backup.model().is_some());
        backup.is_work_stored.set(true);
        super::upkeep::ask_to_persist();
        Ok(())
    }

    /// Renames a dump whose record another tab has written, so that both versions are kept.
    fn step_aside(self, id: DumpId, name: &str, taken: &[String]) -> String {
        let new_name = self.unused_name(name, taken);
        self.entries.write().iter_mut().filter(|it| it.id == id).for_each(|it| it.name.clone_from(&new_name));
        let route = self.router.get_untracked();
        if route.dump.as_deref() == Some(name) {
            self.router.replace(Route { dump: Some(new_name.clone()), ..route });
        }
        let detail = format!("Both are kept: this tab's is now {new_name}.");
        self.notify(Notice::news(format!("Another tab has stored its own {name}"), detail));
        new_name
    }
}

pub(super) fn cause_of(error: &JsValue) -> String {
    match error.dyn_ref::<js_sys::Error>().map(|error| String::from(error.name())).as_deref() {
        Some("QuotaExceededError") => "The browser's storage for this site is full.".to_owned(),
        name => format!("The browser refused ({}).", name.unwrap_or("it gave no reason")),
    }
}

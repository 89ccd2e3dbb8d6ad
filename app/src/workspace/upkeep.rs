//! The store as a whole: deleting it, noticing that it was deleted, and asking the browser to keep it.

use std::cell::Cell;

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::database::Transaction;
use super::storing::cause_of;
use super::{Entry, Notice, Workspace};

/// Browsers give no event when a site's data is cleared.
const MILLISECONDS_BETWEEN_CHECKS: u32 = 2000;

impl Workspace {
    /// Deletes all that is stored, and stores no more. What is open stays open.
    pub(crate) fn delete_all_stored(self) {
        self.storage.is_on.set(false);
        spawn_local(async move {
            let clearing = async {
                let transaction = Transaction::start().await?;
                transaction.clear()?;
                transaction.commit().await
            };
            match clearing.await {
                Ok(()) => {
                    self.entries.read_untracked().iter().for_each(|entry| _ = entry.backup.forget_record());
                    let detail = "What is open stays open until you close or reload this tab.";
                    self.notify(Notice::news("Deleted the stored data", detail));
                }
                Err(error) => self.report("Could not delete the stored data", cause_of(&error)),
            }
        });
    }

    pub(crate) fn store_again(self) {
        self.storage.is_on.set(true);
        self.notices.write().clear();
        for entry in self.entries.get_untracked() {
            entry.backup.is_deleted.set(false);
            self.store(entry.id);
        }
    }

    pub(super) async fn watch_for_deletion(self) {
        loop {
            TimeoutFuture::new(MILLISECONDS_BETWEEN_CHECKS).await;
            if self.storage.is_on.get_untracked()
                && self.entry_where(|entry| entry.backup.stamp.get().is_some()).is_some()
                && let Ok(names) = async { Transaction::start().await?.names().await }.await
            {
                let is_gone =
                    |entry: &&Entry| entry.backup.stamp.get().is_some() && !names.contains(&entry.name);
                let entries = self.entries.get_untracked();
                entries.iter().filter(is_gone).for_each(|entry| self.note_deleted(entry));
            }
        }
    }

    /// It is not stored again unasked, since the user may have meant to leave no trace.
    pub(super) fn note_deleted(self, entry: &Entry) {
        entry.backup.forget_record();
        entry.backup.is_deleted.set(true);
        self.storage.failed.write().push(entry.id);
        let detail =
            "Another tab or the browser has deleted it. It stays open here, but a reload would lose it.";
        let notice = Notice::error(format!("{} is no longer stored", entry.name), detail);
        self.notify(notice.with_action("Store it again", move || self.store_again()));
    }
}

/// Asks once that the browser not clear the store by itself. The answer changes nothing here.
pub(super) fn ask_to_persist() {
    thread_local! {
        static HAS_ASKED: Cell<bool> = const { Cell::new(false) };
    }
    let storage = window().navigator().storage();
    if !HAS_ASKED.replace(true) && !storage.is_undefined() {
        spawn_local(async move { _ = async { storage.persist()?.await }.await });
    }
}

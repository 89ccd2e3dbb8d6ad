//! Opens, reads again, merges and closes dumps, and brings them back when the worker has died.

use cxxray_protocol::Error;
use cxxray_protocol::dump::DumpId;
use cxxray_protocol::saving::RestoreWork;
use cxxray_wire::{Call, CallId, Evidence, Outcome, Source, Sources, ToWorker};
use futures::FutureExt;
use js_sys::{Date, Uint8Array};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::backup::Backup;
use super::intake::{fingerprint, source_of};
use super::{Entry, Load, Notice, Workspace};
use crate::route::Route;

const CLOSED: &str = "Closed ";
const STOPPED: &str = "The engine stopped";

impl Workspace {
    /// Opens dumps as one new entry. The result is its name, unless loading was cancelled.
    pub(super) async fn open(self, name: &str, sources: Sources) -> Result<Option<String>, Error> {
        let id = self.new_id();
        let Some((true, evidence)) = self.load(id, name, sources.clone()).await? else {
            self.engine.tell(&ToWorker::Close(id));
            return Ok(None);
        };
        Ok(Some(self.add(id, name, fingerprint(&sources.dumps), sources, evidence)))
    }

    /// Gives an entry a new model, and keeps the user's work. The result tells whether that was done.
    pub(super) async fn read_again(self, entry: &Entry, sources: Sources) -> bool {
        self.renew(entry, sources.clone(), fingerprint(&sources.dumps), sources).await
    }

    /// The same for an entry whose dump is gone. Its model takes what it lacks from the headers and layout text.
    pub(super) async fn settle(self, entry: &Entry, sources: Sources) -> bool {
        let Some(model) = self.back_up(entry).await.and(entry.backup.model()) else { return false };
        let read = Sources { dumps: vec![source_of(&model, &entry.name)], ..sources.clone() };
        let earlier = entry.backup.evidence.borrow().headers.clone();
        let is_done = self.renew(entry, read, entry.fingerprint.clone(), sources).await;
        // Few headers are read this way, and the others that are stored still give the source.
        let headers = &mut entry.backup.evidence.borrow_mut().headers;
        let kept: Vec<_> = earlier.into_iter().filter(|it| headers.iter().all(|new| new.0 != it.0)).collect();
        headers.extend(kept);
        is_done
    }

    /// Reads from `read`, and has the entry keep `sources`.
    async fn renew(self, entry: &Entry, read: Sources, fingerprint: String, sources: Sources) -> bool {
        self.cancel_loads_of(entry.id);
        let evidence = match self.load(entry.id, &entry.name, read).await {
            Ok(Some((_, evidence))) => evidence,
            Ok(None) => return false,
            Err(message) => {
                self.report(&format!("Could not read {} again, so it is unchanged", entry.name), message);
                return false;
            }
        };
        if let Some(entry) = self.entries.write().iter_mut().find(|it| it.id == entry.id) {
            entry.fingerprint = fingerprint;
            entry.sources = sources.into();
            entry.backup.forget_model(evidence);
        }
        self.relaid.notify();
        self.store(entry.id);
        true
    }

    /// Opens the types of all open dumps as one more.
    pub(crate) fn merge_all(self) {
        self.notices.write().clear();
        let parts = self.entries.get_untracked();
        let (id, name) = (self.new_id(), joint_name(parts.iter().map(|part| part.name.as_str())));
        let (_, merging) =
            self.engine.call(id, Call::Merge(name.clone(), parts.iter().map(|it| it.id).collect()));
        spawn_local(async move {
            match merging.await {
                Outcome::Opened(_) => {}
                Outcome::Failed(message) => return self.report("Could not merge the dumps", message),
                _ => return,
            }
            let (mut sources, mut evidence) = (Sources::default(), Evidence::default());
            for part in &parts {
                sources.extend((*part.sources).clone());
                let own = part.backup.evidence.borrow().clone();
                evidence.headers.extend(own.headers);
                evidence.layout_texts.extend(own.layout_texts);
            }
            if parts.iter().any(|part| part.sources.dumps.is_empty()) {
                sources.dumps.clear();
            }
            let mut lines: Vec<&str> = parts.iter().flat_map(|part| part.fingerprint.lines()).collect();
            lines.sort();
            lines.dedup();
            self.show(&self.add(id, &name, lines.join("\n"), sources, evidence), None);
        });
    }

    pub(crate) fn cancel(self, call: CallId) {
        self.engine.tell(&ToWorker::Cancel(call));
        self.loads.write().retain(|load| load.call != call);
    }

    /// Closes a dump and deletes what is stored of it. A notice offers to bring it back.
    pub(crate) fn close(self, id: DumpId) {
        self.remove(id, false);
    }

    /// The same. One that `is_copy` of another needs no notice, unless the user has worked on it.
    pub(super) fn remove(self, id: DumpId, is_copy: bool) {
        let Some(entry) = self.entry(id) else { return };
        let backing_up = self.back_up(&entry).shared();
        let was_shown = self.shown().is_some_and(|shown| shown.id == id);
        self.cancel_loads_of(id);
        if let Some(Ok(project)) = entry.project.take().and_then(FutureExt::now_or_never) {
            project.cancel();
        }
        self.engine.tell(&ToWorker::Close(id));
        self.entries.write().retain(|entry| entry.id != id);
        self.delete_stored(&entry);
        if was_shown {
            let next = self.entries.read_untracked().last().map(|entry| Route::to_dump(&entry.name));
            self.router.go(next.unwrap_or_default());
        }
        let has_work = entry.backup.is_touched.get() || !entry.backup.work().is_empty();
        if is_copy && !has_work {
            return;
        }
        // One offer shows at a time, and taking it brings up the one before.
        let earlier = self.notices.write().extract_if(.., |notice| notice.title.starts_with(CLOSED)).last();
        let detail = if has_work { "Its settings and objects went with it." } else { "" };
        self.notify(Notice::news(format!("{CLOSED}{}", entry.name), detail).with_action("Undo", move || {
            let (entry, backing_up) = (entry.clone(), backing_up.clone());
            earlier.iter().for_each(|earlier| self.notify(earlier.clone()));
            entry.backup.is_deleted.set(false);
            spawn_local(async move {
                backing_up.await;
                self.bring_back(entry).await.inspect(|name| self.show(name, None));
            });
        }));
    }

    /// Goes to a dump, unless the address names it already and so was waiting for it.
    pub(super) fn show(self, name: &str, first_type: Option<&str>) {
        if self.router.get_untracked().dump.as_deref() != Some(name) {
            self.router.go(Route { type_key: first_type.map(str::to_owned), ..Route::to_dump(name) });
        }
    }

    /// Puts an entry that the worker lacks back into it, from its backup. The result is its name.
    pub(super) async fn bring_back(self, entry: Entry) -> Option<String> {
        let id = self.new_id();
        let stored = |bytes: &Uint8Array| Sources {
            dumps: vec![source_of(bytes, &entry.name)],
            ..(*entry.sources).clone()
        };
        let sources = entry.backup.model().map_or_else(|| (*entry.sources).clone(), |model| stored(&model));
        let restoring = async {
            let work = entry.backup.work();
            let loaded = match self.load(id, &entry.name, sources).await {
                // The work is a `.cxxray` file of its own, with no types.
                Err(Error::Load { .. }) if !work.is_empty() => {
                    self.load(id, &entry.name, stored(&work.as_slice().into())).await?
                }
                loaded => loaded?,
            };
            let is_wanted = matches!(loaded, Some((true, _)));
            if is_wanted {
                self.engine.ask(id, RestoreWork { bytes: work }).await?;
            }
            Ok::<_, Error>(is_wanted)
        };
        let outcome = restoring.await;
        if outcome == Ok(true) {
            let name = self.unused_name(&entry.name, &[]);
            let place = self.entries.read_untracked().partition_point(|other| other.order <= entry.order);
            self.entries
                .write()
                .insert(place, Entry { id, name: name.clone(), project: Default::default(), ..entry });
            self.store(id);
            return Some(name);
        }
        self.engine.tell(&ToWorker::Close(id));
        let notice = Notice::error(format!("Could not restore {}", entry.name), outcome.err()?.to_string());
        self.notify(notice.with_action("Delete it", move || self.delete_stored(&entry)));
        None
    }

    /// Starts a new worker with the dumps of the one that died.
    pub(super) fn recover(self, cause: &str) {
        let lost = std::mem::take(&mut *self.entries.write());
        let unread: Vec<String> = self.loads.write().drain(..).map(|load| load.name).collect();
        let mut detail = format!("Cause: {cause}");
        if !unread.is_empty() {
            detail += &format!("\nIt was reading {}, and may have run out of memory.", unread.join(", "));
        }
        let is_any_lost = !lost.is_empty();
        let reopen = move || {
            let lost = lost.clone();
            spawn_local(async move {
                for entry in lost {
                    self.bring_back(entry).await;
                }
            });
        };
        // If it stops again at once, the view is the likely cause, and reopening by itself would never end.
        let is_repeat = self.notices.read_untracked().iter().any(|notice| notice.title == STOPPED);
        self.notify(match (is_any_lost, is_repeat) {
            (false, _) => Notice::error(STOPPED, detail),
            (true, true) => Notice::error(STOPPED, detail).with_action("Open the dumps again", move || {
                self.router.go(Route { dump: self.router.get_untracked().dump, ..Route::default() });
                reopen();
            }),
            (true, false) => {
                reopen();
                Notice::error(STOPPED, detail + "\nIt was started again, with the dumps that were open.")
            }
        });
    }

    pub(super) fn add(
        self,
        id: DumpId,
        name: &str,
        fingerprint: String,
        sources: Sources,
        evidence: Evidence,
    ) -> String {
        let (name, backup) = (self.unused_name(name, &[]), Backup::default());
        backup.forget_model(evidence);
        let order =
            self.entries.read_untracked().last().map_or(0.0, |last| last.order + 1.0).max(Date::now());
        let entry = Entry {
            id,
            name: name.clone(),
            order,
            sources: sources.into(),
            fingerprint,
            backup: backup.into(),
            project: Default::default(),
        };
        self.entries.write().push(entry);
        self.store(id);
        name
    }

    /// Reads with a progress bar. If the worker has taken the model, the result tells whether it is still wanted.
    async fn load(
        self,
        dump: DumpId,
        name: &str,
        sources: Sources,
    ) -> Result<Option<(bool, Evidence)>, Error> {
        let size = |source: &Source| source.file.size() as u64;
        let bytes = sources.dumps.iter().chain(&sources.layout_texts).map(size).sum();
        let (call, loading) = self.engine.call(dump, Call::Load(name.to_owned(), sources));
        self.loads.write().push(Load {
            call,
            dump,
            name: name.to_owned(),
            bytes,
            bytes_read: ArcRwSignal::new(0),
        });
        let outcome = loading.await;
        let is_wanted = self.loads.read_untracked().iter().any(|load| load.call == call);
        self.loads.write().retain(|load| load.call != call);
        match outcome {
            Outcome::Opened(evidence) => Ok(Some((is_wanted, evidence))),
            Outcome::Failed(message) if is_wanted => Err(message),
            _ => Ok(None),
        }
    }

    fn cancel_loads_of(self, dump: DumpId) {
        self.loads
            .get_untracked()
            .iter()
            .filter(|load| load.dump == dump)
            .for_each(|load| self.cancel(load.call));
    }
}

/// The name of dumps that are merged.
pub(super) fn joint_name<'a>(names: impl Iterator<Item = &'a str>) -> String {
    match names.collect::<Vec<_>>().as_slice() {
        [first, others @ ..] if others.len() > 1 => format!("{first} + {} more", others.len()),
        few => few.join(" + "),
    }
}

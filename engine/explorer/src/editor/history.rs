//! The changes so far, which can be taken back, made again and stored.

use cxxray_reflect::formats::{self, Format, ReadError, Source};
use cxxray_reflect::objects::{Command, Objects, Problem, Snapshot, Storage};

/// Undoing a change older than this many makes the objects again from the start.
const SNAPSHOTS: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Change {
    Edit(Command),
    Open(Vec<u8>),
}

struct Entry {
    change: Change,
    /// What had to be guessed or dropped to open a file.
    warnings: Vec<String>,
    /// Why it no longer applies: another target, annotation or header can leave it with no meaning.
    failure: Option<String>,
    before: Option<Snapshot>,
    /// Whether it opened a file that takes nothing from earlier objects.
    stands_alone: bool,
}

#[derive(Default)]
pub(super) struct History {
    done: Vec<Entry>,
    undone: Vec<Change>,
    /// Whether the last change came from text that is still being typed.
    is_typing: bool,
}

impl History {
    /// Applies a command. One that `continues` the typing of the last takes its place, and if it
    /// is refused the value is again what it was before the typing began.
    pub(super) fn edit(
        &mut self,
        objects: &mut Objects,
        command: Command,
        continues: bool,
    ) -> Result<(), Problem> {
        let is_same_field = |last: &mut Entry| match (&last.change, &command) {
            (Change::Edit(Command::Set { path, .. }), Command::Set { path: next, .. }) => path == next,
            _ => false,
        };
        let is_typing = std::mem::take(&mut self.is_typing) && continues;
        let earlier = self.done.pop_if(|last| is_typing && is_same_field(last)).and_then(|last| last.before);
        let before = earlier.unwrap_or_else(|| objects.snapshot());
        match objects.apply(&command) {
            Ok(()) => self.record(objects, Change::Edit(command), Vec::new(), before),
            Err(problem) => {
                objects.revert(before);
                return Err(problem);
            }
        }
        Ok(())
    }

    /// Opens a file. One that `continues` the typing of the last takes its place, unless it is refused.
    pub(super) fn open(
        &mut self,
        objects: &mut Objects,
        file: &[u8],
        continues: bool,
    ) -> Result<(), Box<ReadError>> {
        self.is_typing &= continues;
        let replaced =
            self.done.last().filter(|last| self.is_typing && matches!(last.change, Change::Open(_)));
        let (now, earlier) = (objects.snapshot(), replaced.and_then(|last| last.before.clone()));
        earlier.iter().for_each(|earlier| objects.revert(earlier.clone()));
        let warnings = formats::read(objects, file).inspect_err(|_| objects.revert(now.clone()))?;
        self.done.pop_if(|_| earlier.is_some());
        self.record(objects, Change::Open(file.to_vec()), warnings, earlier.unwrap_or(now));
        Ok(())
    }

    pub(super) fn may_open_leniently(&self, objects: &mut Objects, file: &[u8]) -> bool {
        let before = objects.snapshot();
        let has_objects = formats::read_leniently(objects, file).is_ok() && objects.iter().next().is_some();
        objects.revert(before);
        has_objects
    }

    /// What is left of the file is recorded, so that making the objects again needs no leniency.
    pub(super) fn open_leniently(&mut self, objects: &mut Objects, file: &[u8]) -> Result<(), String> {
        let before = objects.snapshot();
        let warnings = formats::read_leniently(objects, file).map_err(|error| error.to_string())?;
        let rest = formats::write(objects, Format::Graph).inspect_err(|_| objects.revert(before.clone()));
        self.record(objects, Change::Open(rest.map_err(|error| error.to_string())?), warnings, before);
        self.is_typing = false;
        Ok(())
    }

    fn record(&mut self, objects: &Objects, change: Change, warnings: Vec<String>, before: Snapshot) {
        self.push(objects, change, Ok(warnings), Some(before));
        self.undone.clear();
        self.is_typing = true;
    }

    fn push(
        &mut self,
        objects: &Objects,
        change: Change,
        outcome: Result<Vec<String>, String>,
        before: Option<Snapshot>,
    ) {
        let failure = outcome.as_ref().err().cloned();
        let stands_alone = matches!(change, Change::Open(_))
            && failure.is_none()
            && objects.iter().all(|(_, object)| object.storage != Storage::Extern);
        self.done.push(Entry {
            change,
            warnings: outcome.unwrap_or_default(),
            failure,
            before,
            stands_alone,
        });
        if let Some(old) = self.done.iter_mut().nth_back(SNAPSHOTS) {
            old.before = None;
        }
    }

    pub(super) fn len(&self) -> usize {
        self.done.len()
    }

    /// The changes that it takes to make the objects again.
    pub(super) fn needed_changes(&self) -> impl Iterator<Item = &Change> {
        let start = self.done.iter().rposition(|entry| entry.stands_alone).unwrap_or(0);
        self.done[start..].iter().map(|entry| &entry.change)
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub(super) fn undo(&mut self, objects: &mut Objects) {
        let Some(last) = self.done.pop() else { return };
        self.undone.push(last.change);
        self.is_typing = false;
        match last.before {
            Some(before) => objects.revert(before),
            None => self.replay(objects),
        }
    }

    pub(super) fn redo(&mut self, objects: &mut Objects) {
        if let Some(change) = self.undone.pop() {
            self.repeat(objects, change, true);
        }
    }

    /// Makes the objects again from nothing.
    pub(super) fn replay(&mut self, objects: &mut Objects) {
        let changes = self.done.drain(..).map(|entry| entry.change).collect();
        self.start_from(objects, changes);
    }

    pub(super) fn start_from(&mut self, objects: &mut Objects, changes: Vec<Change>) {
        objects.clear();
        self.done.clear();
        for (later, change) in (0..changes.len()).rev().zip(changes) {
            self.repeat(objects, change, later < SNAPSHOTS);
        }
    }

    /// A change that fails stays in the history, so that it applies again once its cause is gone.
    fn repeat(&mut self, objects: &mut Objects, change: Change, keeps_snapshot: bool) {
        let before = keeps_snapshot.then(|| objects.snapshot());
        let outcome = match &change {
            Change::Edit(command) => objects.apply(command).map(|()| Vec::new()).map_err(|it| it.to_string()),
            Change::Open(file) => {
                formats::read_from(objects, file, Source::Stored).map_err(|it| it.to_string())
            }
        };
        self.push(objects, change, outcome, before);
        self.is_typing = false;
    }

    /// What the user should know about how the objects came to be.
    pub(super) fn notices(&self) -> Vec<String> {
        let is_opened = |entry: &Entry| matches!(entry.change, Change::Open(_)) && entry.failure.is_none();
        let current = &self.done[self.done.iter().rposition(is_opened).unwrap_or(0)..];
        let mut notices = current.first().map(|entry| entry.warnings.clone()).unwrap_or_default();
        let mut failures = current.iter().filter_map(|entry| entry.failure.as_ref());
        notices.extend(failures.next().map(|first| {
            format!(
                "{} of your changes cannot apply to these types, settings and annotations. The first: {first}.",
                failures.count() + 1
            )
        }));
        notices
    }
}

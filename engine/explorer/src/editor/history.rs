//! The changes so far, which can be taken back and made again.
//!
//! A change means the same only under the same types and annotations. What is stored, and what is carried to other
//! types, is the [`State`] after it.

use std::rc::Rc;

use cxxray_reflect::formats::{self, Format, Source};
use cxxray_reflect::objects::{Command, Objects, Problem, Snapshot};

use super::refusal;
use super::stored::State;
use cxxray_protocol::live::Refusal;

/// Undoing a change older than this many makes the objects again from the start.
const SNAPSHOTS: usize = 16;
/// The states that Undo goes back to are stored for as long as all take no more than this.
const MAX_STORED_BYTES: usize = 40_000;

const LOST: &str = "These values have no place under the present types, target and annotations. They come back if \
    you change those back before you edit an object.";

#[derive(Clone)]
pub(super) enum Change {
    Edit(Command),
    Open(Vec<u8>),
    Type(String),
    Values(Rc<State>),
}

struct Entry {
    change: Change,
    /// What had to be guessed or dropped to make it.
    warnings: Vec<String>,
    before: Option<Snapshot>,
    after: Option<Rc<State>>,
}

#[derive(Default)]
pub(super) struct History {
    /// If the first holds values, it cannot be undone.
    done: Vec<Entry>,
    undone: Vec<Change>,
    /// Whether the last change came from text that is still being typed.
    is_typing: bool,
}

impl History {
    /// A history that has gone through these states.
    pub(super) fn of(objects: &mut Objects, states: impl IntoIterator<Item = Rc<State>>) -> Self {
        let entry = |state: Rc<State>| Entry {
            change: Change::Values(state.clone()),
            warnings: Vec::new(),
            before: None,
            after: Some(state),
        };
        let mut history = Self { done: states.into_iter().map(entry).collect(), ..Self::default() };
        history.replay(objects);
        history
    }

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
        objects.apply(&command).inspect_err(|_| objects.revert(before.clone()))?;
        self.record(Change::Edit(command), Vec::new(), before);
        Ok(())
    }

    /// Opens a file or a text. One that `continues` the typing of the last takes its place, unless it is refused.
    pub(super) fn open(
        &mut self,
        objects: &mut Objects,
        change: Change,
        continues: bool,
    ) -> Result<(), Refusal> {
        self.is_typing &= continues;
        let replaced =
            self.done.last().filter(|last| self.is_typing && matches!(last.change, Change::Type(_)));
        let (now, earlier) = (objects.snapshot(), replaced.and_then(|last| last.before.clone()));
        earlier.iter().for_each(|earlier| objects.revert(earlier.clone()));
        let outcome = change.apply(objects, Source::File).and_then(|warnings| match change {
            Change::Open(_) if objects.iter().next().is_none() => Err(refusal(Problem::NoObjects)),
            _ => Ok(warnings),
        });
        let warnings = outcome.inspect_err(|_| objects.revert(now.clone()))?;
        self.done.pop_if(|_| earlier.is_some());
        self.record(change, warnings, earlier.unwrap_or(now));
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
        self.record(Change::Open(rest.map_err(|error| error.to_string())?), warnings, before);
        Ok(())
    }

    /// Records the objects as they now are, which they came to be by other means than a change.
    pub(super) fn settle(&mut self, objects: &mut Objects, warnings: Vec<String>) {
        let (state, warnings) = (Rc::new(State::of(objects)), warnings.into_iter().map(as_final).collect());
        self.done.push(Entry {
            change: Change::Values(state.clone()),
            warnings,
            before: None,
            after: Some(state),
        });
        self.undone.clear();
    }

    fn record(&mut self, change: Change, warnings: Vec<String>, before: Snapshot) {
        self.push(change, warnings, Some(before));
        self.undone.clear();
        self.is_typing = true;
    }

    fn push(&mut self, change: Change, warnings: Vec<String>, before: Option<Snapshot>) {
        let after = if let Change::Values(state) = &change { Some(state.clone()) } else { None };
        self.done.push(Entry { change, warnings, before, after });
        if let Some(old) = self.done.iter_mut().nth_back(SNAPSHOTS) {
            (old.before, old.after) = (None, None);
        }
    }

    pub(super) fn len(&self) -> usize {
        self.done.len()
    }

    pub(super) fn can_undo(&self) -> bool {
        !matches!(self.done[..], [] | [Entry { change: Change::Values(_), .. }])
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub(super) fn undo(&mut self, objects: &mut Objects) {
        let can_undo = self.can_undo();
        let Some(last) = self.done.pop_if(|_| can_undo) else { return };
        self.undone.push(last.change);
        self.is_typing = false;
        match last.before {
            Some(before) => objects.revert(before),
            None => self.replay(objects),
        }
    }

    pub(super) fn redo(&mut self, objects: &mut Objects) {
        if let Some(change) = self.undone.pop() {
            _ = self.repeat(objects, change, true);
        }
    }

    /// Makes the objects again, from the last values that were recorded.
    fn replay(&mut self, objects: &mut Objects) {
        let start = self.done.iter().rposition(|it| matches!(it.change, Change::Values(_))).unwrap_or(0);
        let changes = self.done.drain(start..).map(|entry| entry.change).collect();
        self.start_from(objects, changes);
    }

    /// Makes some changes to no objects. Returns why each that does not apply was left out.
    pub(super) fn start_from(&mut self, objects: &mut Objects, changes: Vec<Change>) -> Vec<String> {
        objects.clear();
        let failure = |(later, change): (usize, Change)| {
            let keeps_snapshot = later < SNAPSHOTS && !matches!(change, Change::Values(_));
            self.repeat(objects, change, keeps_snapshot).err()
        };
        (0..changes.len()).rev().zip(changes).filter_map(failure).collect()
    }

    fn repeat(&mut self, objects: &mut Objects, change: Change, keeps_snapshot: bool) -> Result<(), String> {
        let before = keeps_snapshot.then(|| objects.snapshot());
        let warnings = change.apply(objects, Source::Stored).map_err(|refusal| match &change {
            Change::Edit(Command::Set { path, .. }) => format!("{path}: {}", refusal.message),
            _ => refusal.message,
        })?;
        self.push(change, warnings, before);
        self.is_typing = false;
        Ok(())
    }

    /// The present state, after as many of those before it as are worth storing.
    pub(super) fn states(&mut self, objects: &mut Objects) -> Vec<Rc<State>> {
        let now = objects.snapshot();
        let mut state_at = |snapshot: &Snapshot| {
            objects.revert(snapshot.clone());
            Rc::new(State::of(objects))
        };
        let (mut states, mut room, mut after) = (Vec::<Rc<State>>::new(), MAX_STORED_BYTES, Some(&now));
        let has_start = self.done.len() <= SNAPSHOTS;
        for entry in self.done.iter_mut().rev().take(SNAPSHOTS) {
            if states.last().is_some_and(|later| later.values.len() > room) {
                after = None;
                break;
            }
            entry.after = entry.after.take().or_else(|| after.map(&mut state_at));
            let Some(state) = entry.after.clone().filter(|it| states.is_empty() || it.values.len() <= room)
            else {
                after = None;
                break;
            };
            room = room.saturating_sub(state.values.len());
            states.push(state);
            after = entry.before.as_ref();
        }
        states.extend(after.filter(|_| has_start && !states.is_empty()).map(state_at));
        objects.revert(now);
        states.reverse();
        states
    }

    /// Has the present state stored under the names that the types now have, unless that would lose a value.
    pub(super) fn take_new_names(&mut self) {
        if !self.has_losses() {
            self.done.last_mut().into_iter().for_each(|last| last.after = None);
        }
    }

    /// Whether the present state has values for which the objects have no place.
    pub(super) fn has_losses(&self) -> bool {
        self.done.last().is_some_and(|last| last.warnings.first().is_some_and(|it| it == LOST))
    }

    /// What the user should know about how the objects came to be.
    pub(super) fn notices(&self) -> Vec<String> {
        let origin = self.done.iter().rfind(|entry| !matches!(entry.change, Change::Edit(_)));
        let warnings = origin.into_iter().flat_map(|entry| entry.warnings.clone());
        if self.has_losses() { warnings.collect() } else { warnings.map(as_final).collect() }
    }
}

/// A warning as it reads once the lost values can no longer come back.
fn as_final(warning: String) -> String {
    if warning == LOST {
        "These values had no place under the present types, target and annotations:".to_owned()
    } else {
        warning
    }
}

impl Change {
    /// Returns its warnings.
    fn apply(&self, objects: &mut Objects, source: Source) -> Result<Vec<String>, Refusal> {
        let read = |objects: &mut Objects, file: &[u8]| {
            formats::read_from(objects, file, source).map_err(|error| Refusal {
                line: Some(error.excerpt.clone()).filter(|line| !line.is_empty()),
                ..refusal(error)
            })
        };
        match self {
            Self::Edit(command) => objects.apply(command).map(|()| Vec::new()).map_err(refusal),
            Self::Open(file) => read(objects, file),
            Self::Type(text) => {
                let earlier = objects.snapshot();
                let warnings = read(objects, text.as_bytes())?;
                objects.complete_from(&earlier).map(|()| warnings).map_err(refusal)
            }
            Self::Values(state) => {
                let losses = state.carry_to(objects);
                Ok((!losses.is_empty()).then(|| LOST.to_owned()).into_iter().chain(losses).collect())
            }
        }
    }
}

//! What the user has made in an editor, as bytes to store: a version byte, and then a type of [`stored`].

use std::rc::Rc;

use cxxray_model::Order;
use cxxray_reflect::formats::values;

use super::history::History;
use super::{Editor, stored};

const VERSION: u8 = 2;
const DAMAGED: &str = "The stored objects are damaged.";

/// Stored changes of version 1 that do not all apply. They stay stored as they are until the objects are changed.
pub(super) struct Unconverted {
    bytes: Vec<u8>,
    pub(super) notices: Vec<String>,
}

impl Editor {
    /// The objects, and which rows are open. If none were ever made, it is empty.
    pub fn saved(&mut self) -> Vec<u8> {
        if let Some(unconverted) = &self.unconverted {
            return unconverted.bytes.clone();
        }
        let mut saved = stored::Values {
            states: self.history.states(&mut self.objects).into_iter().map(Rc::unwrap_or_clone).collect(),
            expanded: self.expanded.iter().map(|row| self.pins.actual(row)).collect(),
            selected: self.selected.as_ref().map(|row| self.pins.actual(row)),
        };
        if saved.states.is_empty() {
            return Vec::new();
        }
        saved.expanded.order();
        postcard::to_extend(&saved, vec![VERSION]).expect("plain data fits in a vector")
    }

    /// Replaces the objects with [`Editor::saved`] ones. The rows list each value that these types have no place for.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), String> {
        let saved: stored::Values = match bytes {
            [] => stored::Values::default(),
            [1, ..] => return self.restore_changes(bytes),
            [VERSION, rest @ ..] => postcard::from_bytes(rest).map_err(|_| DAMAGED)?,
            _ => return Err("The stored objects are from a newer version of cxxray.".to_owned()),
        };
        saved.states.iter().try_for_each(|state| values::check(&state.values)).map_err(|_| DAMAGED)?;
        self.history = History::of(&mut self.objects, saved.states.into_iter().map(Rc::new));
        self.start_at(saved.expanded, saved.selected);
        Ok(())
    }

    /// Adds the objects that another editor has saved.
    pub fn merge(&mut self, bytes: &[u8]) -> Result<(), String> {
        let (first, history) = (self.objects.snapshot(), std::mem::take(&mut self.history));
        let (mut notices, expanded, selected) =
            (history.notices(), self.expanded.clone(), self.selected.clone());
        let outcome = self.restore(bytes);
        if outcome.is_ok() {
            notices.extend(self.notices());
            notices.extend(self.objects.merge_after(first));
        }
        self.history = history;
        outcome?;
        self.history.settle(&mut self.objects, notices);
        self.start_at(self.expanded.iter().cloned().chain(expanded).collect(), selected);
        Ok(())
    }

    /// Has the objects stored by the names that their types and members now have.
    pub fn take_new_names(&mut self) {
        self.history.take_new_names();
    }

    /// Whether the stored objects have values for which these have no place.
    pub fn has_losses(&self) -> bool {
        self.history.has_losses() || self.unconverted.is_some()
    }

    pub(super) fn notices(&self) -> Vec<String> {
        let failures = self.unconverted.iter().flat_map(|it| it.notices.clone());
        self.history.notices().into_iter().chain(failures).collect()
    }

    fn restore_changes(&mut self, bytes: &[u8]) -> Result<(), String> {
        let saved: stored::Editor = postcard::from_bytes(&bytes[1..]).map_err(|_| DAMAGED)?;
        self.history = History::default();
        let changes = saved.changes.into_iter().map(Into::into).collect();
        let mut notices = self.history.start_from(&mut self.objects, changes);
        self.start_at(saved.expanded, saved.selected);
        if !notices.is_empty() {
            notices
                .insert(0, "These stored changes do not apply to the present types and target:".to_owned());
            self.unconverted = Some(Unconverted { bytes: bytes.to_vec(), notices });
        }
        Ok(())
    }

    fn start_at(&mut self, expanded: Vec<String>, selected: Option<String>) {
        (self.expanded, self.selected) = (expanded.into_iter().collect(), selected);
        (self.preview, self.image, self.unconverted, self.pins) = Default::default();
    }
}

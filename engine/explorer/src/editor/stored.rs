//! The editor's work as files hold it.
//!
//! Its encoding, postcard, has no names. A variant can be added at the end, and any other change needs a new version.

#![expect(missing_docs, reason = "each twin means what the editor's type does")]

use cxxray_reflect::formats::values;
use cxxray_reflect::objects::{self, Objects};
use serde::{Deserialize, Serialize};

use super::history;

/// Version 2.
#[derive(Default, Serialize, Deserialize)]
pub struct Values {
    /// Those that Undo goes back to, oldest first, and then the present one.
    pub(super) states: Vec<State>,
    pub(super) expanded: Vec<String>,
    pub(super) selected: Option<String>,
}

/// All objects at one time. It names types and members as C++ does, so it fits later headers and any target.
#[derive(Clone, Serialize, Deserialize)]
pub struct State {
    #[serde(with = "serde_bytes")]
    pub(super) values: Vec<u8>,
    /// The name of an image's root, and whether the user chose it.
    root: Option<(String, bool)>,
}

impl State {
    pub(super) fn of(objects: &mut Objects) -> Self {
        let named = |root: objects::Root| (objects.path(&objects::Place::of(root.object)), root.is_chosen);
        Self { root: objects.wanted_root().map(named), values: values::store(objects) }
    }

    /// Replaces the objects with these. Returns a line for each value that their types have no place for.
    pub(super) fn carry_to(&self, objects: &mut Objects) -> Vec<String> {
        let losses = values::carry(objects, &self.values);
        // A root that is gone is among the losses.
        _ = self.root.as_ref().map(|(name, is_chosen)| objects.set_root(name, *is_chosen));
        losses
    }
}

/// Version 1, which holds the changes that made the objects.
#[derive(Serialize, Deserialize)]
pub struct Editor {
    pub(super) changes: Vec<Change>,
    pub(super) expanded: Vec<String>,
    pub(super) selected: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub enum Change {
    Edit(Command),
    Open(#[serde(with = "serde_bytes")] Vec<u8>),
}

#[derive(Serialize, Deserialize)]
pub enum Command {
    Create { declaration: String },
    Rename { name: String, new_name: String },
    Delete { name: String },
    Set { path: String, text: String },
    Point { path: String, target: Option<String> },
    PointToNew { path: String, type_name: String },
    Add { path: String },
    Remove { path: String },
    Resize { path: String, length: u64 },
    Select { path: String, index: u64 },
    Fill { path: String, seed: u64 },
}

impl From<Change> for history::Change {
    fn from(change: Change) -> Self {
        use objects::Command as Live;
        let command = match change {
            Change::Open(file) => return Self::Open(file),
            Change::Edit(command) => command,
        };
        Self::Edit(match command {
            Command::Create { declaration } => Live::Create { declaration },
            Command::Rename { name, new_name } => Live::Rename { name, new_name },
            Command::Delete { name } => Live::Delete { name },
            Command::Set { path, text } => Live::Set { path, text },
            Command::Point { path, target } => Live::Point { path, target },
            Command::PointToNew { path, type_name } => {
                Live::PointToNew { path, type_name, is_adopted: false }
            }
            Command::Add { path } => Live::Add { path },
            Command::Remove { path } => Live::Remove { path },
            Command::Resize { path, length } => Live::Resize { path, length },
            Command::Select { path, index } => Live::Select { path, index },
            Command::Fill { path, seed } => Live::Fill { path, seed },
        })
    }
}

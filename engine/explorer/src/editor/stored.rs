//! The editor's state as files hold it, in version 1.
//!
//! Its encoding, postcard, has no names. A variant can be added at the end, and any other change needs a new version.

#![expect(missing_docs, reason = "each twin means what the editor's type does")]

use cxxray_reflect::objects;
use serde::{Deserialize, Serialize};

use super::history;

#[derive(Default, Serialize, Deserialize)]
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

impl From<history::Change> for Change {
    fn from(change: history::Change) -> Self {
        match change {
            history::Change::Edit(command) => Self::Edit(command.into()),
            history::Change::Open(file) => Self::Open(file),
        }
    }
}

impl From<Change> for history::Change {
    fn from(change: Change) -> Self {
        match change {
            Change::Edit(command) => Self::Edit(command.into()),
            Change::Open(file) => Self::Open(file),
        }
    }
}

/// Declares the stored command, converted by name to and from the live one.
macro_rules! commands {
    ($($variant:ident { $($field:ident: $ty:ty),* },)*) => {
        #[derive(Serialize, Deserialize)]
        pub enum Command {
            $($variant { $($field: $ty),* },)*
        }

        impl From<objects::Command> for Command {
            fn from(command: objects::Command) -> Self {
                match command {
                    $(objects::Command::$variant { $($field),* } => Self::$variant { $($field),* },)*
                }
            }
        }

        impl From<Command> for objects::Command {
            fn from(command: Command) -> Self {
                match command {
                    $(Command::$variant { $($field),* } => Self::$variant { $($field),* },)*
                }
            }
        }
    };
}

commands! {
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

//! A dump and the user's work on it as bytes: for a file, or for the browser's store.

use serde::{Deserialize, Serialize};

/// Asks for the `.cxxray` file of the model and the work.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SaveFile;

/// Asks for the model alone, as a `.cxxray` file that is quick to write and to read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoreModel;

/// Asks for the work alone: the settings, the objects and the rest. With none, it is empty.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoreWork;

/// Replaces the work.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RestoreWork {
    /// The answer to an earlier [`StoreWork`].
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

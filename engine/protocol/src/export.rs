//! The export panel.

use serde::{Deserialize, Serialize};

/// The user's choices in the export panel. The default is the export's own.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ExportChoices {
    /// Each tick (`true`) and untick so far, in order, by [`ScopeRow::path`].
    pub ticks: Vec<(String, bool)>,
    /// The `model` of `io_model.hpp`, or nothing to have it inferred.
    pub name: String,
    /// The headers to include, one to a line, or nothing to have them inferred.
    pub includes: String,
}

/// Asks for the [`ExportChoices`] that were kept.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ReadChoices;

/// Keeps the choices with the user's other work.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KeepChoices(pub ExportChoices);

/// Asks for an [`ExportPreview`].
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PreviewExport {
    /// What to export.
    pub choices: ExportChoices,
    /// The folders and files that the user has opened or closed, by [`ScopeRow::path`].
    pub toggled: Vec<String>,
    /// The generated file to show, if not the main one.
    pub file: Option<String>,
}

/// What an export would hold.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ExportPreview {
    /// The tree of folders and files, as far as it is expanded.
    pub scope: Vec<ScopeRow>,
    /// The result of the choices, or what is wrong with them.
    pub bundle: Result<BundlePreview, crate::Error>,
}

/// A folder or a file that defines types.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ScopeRow {
    /// Its whole path.
    pub path: String,
    /// The part of the path below its parent.
    pub label: String,
    /// The number of folders around it.
    pub depth: u32,
    /// Whether its contents follow, for a folder.
    pub open: Option<bool>,
    /// The number of types in it.
    pub types: usize,
    /// Whether it is ticked, unless only some of its files are.
    pub is_chosen: Option<bool>,
}

/// The generated files and what they leave out.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BundlePreview {
    /// The name in force.
    pub name: String,
    /// The includes in force.
    pub includes: Vec<String>,
    /// The number of types registered.
    pub types: usize,
    /// The number of members registered.
    pub members: usize,
    /// The path of each file, the main one first.
    pub files: Vec<String>,
    /// The path of the file that is shown.
    pub file: String,
    /// Its text.
    pub text: String,
    /// What could not be registered.
    pub omissions: Vec<Omission>,
    /// How many classes can be checkpointed, as a sentence.
    pub verdict: String,
    /// What each of the others needs: first the members, then the classes that only hold or point to theirs.
    pub needs: Vec<Omission>,
    /// What else the user should know about it.
    pub notes: Vec<String>,
    /// The names of the generators that ran.
    pub generators: Vec<String>,
    /// What those warn of.
    pub warnings: Vec<String>,
}

/// A member or a type that an export leaves out, or that needs something.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Omission {
    /// Its qualified name.
    pub name: String,
    /// Its file and line.
    pub location: String,
    /// What is the matter.
    pub reason: String,
}

/// Asks for the export as a [`Zip`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ZipExport {
    /// What to export.
    pub choices: ExportChoices,
    /// The local year, and then the month, day, hour, minute and second, that its files are dated.
    pub date: (u16, [u8; 5]),
}

/// An archive to download.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Zip {
    /// The name to save it under.
    pub file_name: String,
    /// Its contents.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

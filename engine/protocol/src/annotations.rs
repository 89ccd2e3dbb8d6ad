//! The annotations of members: what their comments say, and what the user sets on top.

use serde::{Deserialize, Serialize};

/// Asks for an [`AnnotationTable`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ShowAnnotations {
    /// The record.
    pub key: String,
}

/// The annotations of one record.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct AnnotationTable {
    /// Its own data members, static or not.
    pub members: Vec<MemberAnnotations>,
    /// All that the user has set, for any type.
    pub side_file: String,
}

/// One member with its annotations.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct MemberAnnotations {
    /// Its identifier.
    pub name: String,
    /// Its type as declared.
    pub type_name: String,
    /// Why it is not reflected, if it is not.
    pub omission: Option<String>,
    /// Whether the side file has a line for it.
    pub is_set_here: bool,
    /// Whether [`Notes::length`] means something for it.
    pub takes_length: bool,
    /// Whether [`Notes::tag`] does.
    pub takes_tag: bool,
    /// Whether [`Notes::is_defined`] does.
    pub takes_defined: bool,
    /// What is in force.
    pub notes: Notes,
}

/// The annotations of a member as a form holds them. Empty text means none.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Notes {
    /// Its units.
    pub units: String,
    /// What it is.
    pub description: String,
    /// The expression that counts a pointer's elements.
    pub length: String,
    /// The member that picks a union's alternative.
    pub tag: String,
    /// Whether editors leave it out.
    pub is_hidden: bool,
    /// Whether editors leave it unchanged.
    pub is_read_only: bool,
    /// Whether files hold it.
    pub is_saved: bool,
    /// Whether files set it.
    pub is_restored: bool,
    /// Whether the program defines this static member.
    pub is_defined: bool,
}

/// Changes annotations, for the objects and for the export.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Annotate {
    /// Sets those of one member.
    Member {
        /// The record.
        key: String,
        /// The member's identifier.
        member: String,
        /// What should be in force. With none, that is what the header says.
        notes: Option<Notes>,
    },
    /// Replaces the side file.
    SideFile(String),
    /// Adds the lines of another side file, which win where the two disagree.
    AddSideFile(String),
}

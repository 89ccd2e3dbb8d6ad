//! The editor of generators. A generator goes by its name.

use serde::{Deserialize, Serialize};

/// Asks for the built-in generators, and then the user's.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ListGenerators;

/// One generator of the list.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GeneratorRow {
    /// Its name.
    pub name: String,
    /// What it does, if it is built in. The user's own have none.
    pub summary: Option<String>,
    /// Whether the export runs it.
    pub is_exported: bool,
    /// Whether that cannot be changed.
    pub is_always_on: bool,
}

/// Asks for a generator's template.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ReadGenerator {
    /// The generator.
    pub name: String,
}

/// Changes a generator. The answer is its name afterwards.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ChangeGenerator {
    /// The generator.
    pub name: String,
    /// What to do.
    pub change: Change,
}

/// What can be done to a generator.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Change {
    /// Makes it, with this template or with a small example. It is numbered if the name is taken.
    Create(Option<String>),
    /// Makes it as a copy of the generator with this name, for the same classes.
    Copy(String),
    /// Replaces its template.
    Edit(String),
    /// Gives it another name.
    Rename(String),
    /// Deletes it.
    Delete,
    /// Says whether the export runs it.
    Export(bool),
    /// Picks the class of this [`ClassRow::name`], or takes that back.
    Pick(String, bool),
}

/// Asks for a generator's [`Run`] on the export's default scope.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RunGenerator {
    /// The generator.
    pub name: String,
    /// The file to show, if not the first.
    pub file: Option<String>,
}

/// What a generator makes.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Run {
    /// The path of each file.
    pub files: Vec<String>,
    /// The path of the file that is shown.
    pub file: String,
    /// Its text.
    pub text: String,
    /// The first errors, and then the first warnings.
    pub problems: Vec<Problem>,
    /// How many more there are.
    pub problems_left_off: usize,
}

/// An error or a warning.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    /// Whether it stops the export.
    pub is_error: bool,
    /// The line of the template that it is about.
    pub template_line: Option<usize>,
    /// The place in the user's code that it is about.
    pub location: Option<String>,
    /// What is wrong.
    pub message: String,
}

/// Asks for a generator's [`ClassChoice`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ListClasses {
    /// The generator.
    pub name: String,
    /// Text that each class's name must contain.
    pub filter: String,
}

/// The classes that a generator could apply to.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ClassChoice {
    /// The first that match the filter, with the picked ones in front.
    pub rows: Vec<ClassRow>,
    /// How many more match.
    pub left_off: usize,
    /// How many classes it applies to, unless that is all because none is chosen.
    pub chosen: Option<usize>,
    /// How many classes there are.
    pub total: usize,
    /// The comment that tags a class for it.
    pub tag: String,
}

/// One class.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ClassRow {
    /// Its qualified name.
    pub name: String,
    /// Whether the user picked it.
    pub is_picked: bool,
    /// Why it is chosen without that, such as `tagged`.
    pub reason: Option<String>,
}

/// Asks for each kind of thing that a template meets, with the names of its attributes.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ListAttributes;

//! What a program that ran clang itself can tell the loader, which the dump does not show.

use cxxray_model::{Origin, Warning};

use crate::probe::Facts;

/// How a dump was made. Each folder has a final slash.
#[derive(Clone, Debug, Default)]
pub struct Compile {
    /// The target, as the compiler names it.
    pub triple: Option<String>,
    /// Its answers to the probe.
    pub facts: Facts,
    /// Where it looks for headers by itself.
    pub system_folders: Vec<String>,
    /// Where `-I` and `-iquote` make it look.
    pub include_folders: Vec<String>,
    /// Where `-isystem` makes it look.
    pub library_folders: Vec<String>,
    /// Whether the command came from a compile database.
    pub is_project: bool,
    /// What puts every layout in doubt.
    pub warnings: Vec<Warning>,
}

/// Compiles some lines after the dump's own source, and gives what `-fdump-record-layouts` printed.
pub type AskClang<'a> = &'a mut dyn FnMut(&str) -> String;

impl Compile {
    /// Adds all this to what the dump itself shows.
    pub fn describe(&self, origin: &mut Origin) {
        origin.triple.clone_from(&self.triple);
        origin.facts.extend(self.facts.clone());
        origin.include_folders.clone_from(&self.include_folders);
        origin.library_folders.clone_from(&self.library_folders);
        origin.is_project = self.is_project;
        origin.warnings.extend_from_slice(&self.warnings);
    }
}

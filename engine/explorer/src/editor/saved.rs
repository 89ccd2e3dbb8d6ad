//! What the user has made in an editor, as bytes to store.
//!
//! They are a version byte and then a [`stored::Editor`] in postcard's encoding. It names types and values
//! only by their C++ names, so it fits a later dump of the same headers, and any target.

use super::history::History;
use super::{Editor, stored};

const VERSION: u8 = 1;

impl Editor {
    /// The changes that made the objects, and which rows are open. With no changes it is empty.
    pub fn saved(&self) -> Vec<u8> {
        let mut saved = stored::Editor {
            changes: self.history.needed_changes().cloned().map(Into::into).collect(),
            expanded: self.expanded.iter().cloned().collect(),
            selected: self.selected.clone(),
        };
        if saved.changes.is_empty() {
            return Vec::new();
        }
        saved.expanded.sort();
        postcard::to_extend(&saved, vec![VERSION]).expect("plain data fits in a vector")
    }

    /// Replaces the objects with [`Editor::saved`] ones. A change that no longer applies is kept, and noted in the rows.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), String> {
        let saved = match bytes {
            [] => stored::Editor::default(),
            [VERSION, rest @ ..] => {
                postcard::from_bytes(rest).map_err(|_| "The stored objects are damaged.")?
            }
            _ => return Err("The stored objects are from a newer version of cxxray.".to_owned()),
        };
        (self.history, self.preview, self.image) = (History::default(), None, None);
        self.history.start_from(&mut self.objects, saved.changes.into_iter().map(Into::into).collect());
        (self.expanded, self.selected) = (saved.expanded.into_iter().collect(), saved.selected);
        Ok(())
    }
}

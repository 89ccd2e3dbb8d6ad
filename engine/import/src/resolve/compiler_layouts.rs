//! Finds the records that clang's layout text is about. It names them by type strings, not ids.

use super::Resolver;
use crate::dump::parse_layout_text;

impl Resolver<'_> {
    pub(super) fn match_compiler_layouts(&mut self, text: &str) {
        let mut is_any_matched = false;
        for (name, layout) in parse_layout_text(text) {
            let ty = self.printed_type(name);
            if let Some(id) = self.model.as_record(ty) {
                self.model.compiler_layouts.insert(id, layout);
                is_any_matched = true;
            }
        }
        if !is_any_matched && !text.is_empty() {
            self.model.origin.notes.push("Clang's layout text names no record of this dump.".to_owned());
        }
    }
}

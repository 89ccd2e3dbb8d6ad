//! The names whose places a model knows, by which a header is seen to have changed.

use crate::{FileId, Location, Model};

#[doc(hidden)]
impl Model {
    /// The name and place of each type and field.
    pub fn placed_names(&self) -> impl Iterator<Item = (Location, &str)> {
        let types = self.decls().map(|decl| self.header(decl)).map(|it| (it.location, it.name.as_str()));
        let fields =
            self.records.ids().flat_map(|id| self.fields(id)).map(|it| (it.location, it.name.as_str()));
        types.chain(fields).filter_map(|(at, name)| Some((at?, name)))
    }

    /// Whether every name in a file passes `is_there`, which tells whether the text at a place starts so.
    pub fn has_names_where(&self, file: FileId, is_there: &dyn Fn(Location, &str) -> bool) -> bool {
        // The model does not say which names a macro made, so what looks like the use of one passes.
        let is_macro =
            |at| ('A'..='Z').chain(['_']).any(|letter| is_there(at, letter.encode_utf8(&mut [0; 4])));
        self.placed_names().all(|(at, name)| at.file != file || is_there(at, name) || is_macro(at))
    }
}

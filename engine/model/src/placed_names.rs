//! The names whose places a model knows, by which a header is seen to have changed.

use crate::{Location, Model};

#[doc(hidden)]
impl Model {
    /// The name and place of each type and field.
    pub fn placed_names(&self) -> impl Iterator<Item = (Location, &str)> {
        let types = self.decls().map(|decl| self.header(decl)).map(|it| (it.location, it.name.as_str()));
        let fields =
            self.records.ids().flat_map(|id| self.fields(id)).map(|it| (it.location, it.name.as_str()));
        types.chain(fields).filter_map(|(at, name)| Some((at?, name)))
    }
}

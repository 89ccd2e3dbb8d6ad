//! The standard library of the page's own clang, which need not be the one that the user builds with.

use crate::{Decl, Model, RecordId, needs_first};

/// The fact that a model was compiled with that library.
pub const STAND_IN_LIBRARY: &str = "stand_in_library";

impl Model {
    /// The name of a type of that library which a record is or holds by value, if its layout is the library's to choose.
    #[doc(hidden)]
    pub fn stand_in_type_in(&self, id: RecordId) -> Option<&str> {
        self.origin.fact(STAND_IN_LIBRARY)?;
        let held = |id| self.held_types(id).filter_map(|ty| self.held_record(ty)).collect();
        let records = needs_first([id], held).into_iter().rev().filter(|&it| !self.is_mine(Decl::Record(it)));
        let mut names = records.filter_map(|it| self[it].header.qualified_name.split('<').next());
        names.find(|name| name.starts_with("std::") && !matches!(*name, "std::array" | "std::pair"))
    }
}

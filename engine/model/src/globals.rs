//! The variables and functions that have an address of their own.

use serde::{Deserialize, Serialize};

use crate::{Comment, Location, Model, Scope, TypeId};

/// A variable or function at namespace scope, or a public static member function. Those of the system are left out.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Global {
    /// The identifier.
    pub name: String,
    /// Where it belongs.
    pub scope: Scope,
    /// Its type, which tells a function from a variable.
    pub ty: TypeId,
    /// Its name for the linker. It is empty if the declaration is `inline` or has internal linkage, and so defines it.
    pub symbol: String,
    /// Whether each translation unit has one of its own.
    pub is_internal: bool,
    /// Whether it is `thread_local`.
    pub is_thread_local: bool,
    /// Where it is first declared.
    pub location: Option<Location>,
    /// The comment that clang attached.
    pub comment: Option<Comment>,
}

impl Model {
    /// The user's variables and functions, in dump order.
    pub fn globals(&self) -> &[Global] {
        &self.globals
    }
}

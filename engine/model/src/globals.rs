//! The variables and functions that have an address of their own.

use serde::{Deserialize, Serialize};

use crate::{Comment, Constant, Location, Model, Scope, TypeId};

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
    /// The initializer of a `const` variable.
    pub value: Option<Constant>,
    /// The calling conventions that its type spells out.
    #[doc(hidden)]
    pub convention: String,
}

/// How a member function or a static member is linked.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Linkage {
    /// Its name for the linker.
    pub symbol: String,
    /// Whether its definition is in the header, so that each program has a copy of its own.
    pub is_inline: bool,
    /// Whether code in the dump names it, or is a template that may.
    pub is_used: bool,
}

/// The calling conventions in a type as clang spells it, such as `stdcall`. [`FunctionType`](crate::FunctionType)
/// has none.
pub fn calling_conventions(spelling: &str) -> String {
    let attributes = spelling.split("__attribute__((").skip(1).filter_map(|rest| rest.split_once("))"));
    let is_convention = |name: &&str| {
        name.ends_with("call")
            || name.ends_with("_abi")
            || ["regparm", "pcs", "preserve_"].iter().any(|it| name.starts_with(it))
    };
    let conventions = attributes.map(|(name, _)| name).filter(is_convention);
    // These two are what a function has anyway.
    conventions.filter(|name| !matches!(*name, "thiscall" | "cdecl")).collect::<Vec<_>>().join(" ")
}

impl Model {
    /// The user's variables and functions, in dump order.
    pub fn globals(&self) -> &[Global] {
        &self.globals
    }
}

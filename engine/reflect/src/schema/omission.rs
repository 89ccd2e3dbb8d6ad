//! What is left out, and why.

use std::fmt;

use cxxray_model::{Location, RecordId};

/// A member or base that is not reflected.
#[derive(Clone, Debug)]
pub struct Omission {
    /// The record that declares it.
    pub record: RecordId,
    /// The record's name.
    pub record_name: String,
    /// The member's identifier, or the base's name.
    pub name: String,
    /// Its type as declared.
    pub type_name: String,
    /// Where it is declared.
    pub location: Option<Location>,
    /// Why it is left out.
    pub reason: Reason,
}

/// Every reason to leave something out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "`Display` explains each")]
pub enum Reason {
    CodePointer,
    LibraryType,
    ExtensionType,
    IncompleteType,
    NotInstantiated,
    UnresolvedType,
    UnnameableType,
    NotInHeader,
    DiffersInCxx,
    ConflictingDefinition,
    UnknownLength,
    UntaggedUnion,
    UnplacedBitField,
    UndefinedStatic,
    ThreadLocal,
    AmbiguousBase,
    Excluded,
}

impl Reason {
    /// A fixed name for programs and for the manual, such as `code-pointer`.
    pub fn code(self) -> &'static str {
        self.texts().0
    }

    fn texts(self) -> (&'static str, &'static str) {
        match self {
            Self::CodePointer => ("code-pointer", "a pointer to a function or to a member is not data"),
            Self::LibraryType => ("library-type", "the state of this system library type cannot be saved"),
            Self::ExtensionType => ("extension-type", "the type is not standard C++"),
            Self::IncompleteType => {
                ("incomplete-type", "the dump only declares the type; include its definition and dump again")
            }
            Self::NotInstantiated => (
                "not-instantiated",
                "the headers name this template's type but never instantiate it; add \
                 `static_assert(sizeof(TYPE) > 0);` after them and dump again",
            ),
            Self::UnresolvedType => ("unresolved-type", "the dump does not identify the type"),
            Self::UnnameableType => ("unnameable-type", "generated code has no way to name the type"),
            Self::NotInHeader => {
                ("not-in-header", "the type is defined in a source file; move it to a header")
            }
            Self::DiffersInCxx => {
                ("differs-in-cxx", "the C type is empty or named like a keyword, so it differs in C++")
            }
            Self::ConflictingDefinition => (
                "conflicting-definition",
                "an earlier input defines a different type of this name, which is kept",
            ),
            Self::UnknownLength => {
                ("unknown-length", "the array has no fixed length; a `unique_ptr<T[]>` takes [Length(...)]")
            }
            Self::UntaggedUnion => (
                "untagged-union",
                "the union is not plain bytes; name the member that picks its alternative with [Tag(member)]",
            ),
            Self::UnplacedBitField => (
                "unplaced-bit-field",
                "the bit-field is not public, and its place is not certain; make it public",
            ),
            Self::UndefinedStatic => (
                "undefined-static",
                "the dump has no definition of the static member; mark it [Defined] if your program has one",
            ),
            Self::ThreadLocal => ("thread-local", "each thread has its own value"),
            Self::AmbiguousBase => {
                ("ambiguous-base", "the base is also an indirect one, so no cast reaches it")
            }
            Self::Excluded => ("excluded", "an annotation or attribute excludes it"),
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.texts().1)
    }
}

//! What is left out, and why.

use std::fmt;

use cxxray_model::{Access, Decl, Location, Model, RecordId, Type, TypeId};

/// Types whose state means nothing to a later run.
const STATELESS: &str = "\
    mutex recursive_mutex timed_mutex recursive_timed_mutex shared_mutex shared_timed_mutex condition_variable \
    condition_variable_any once_flag atomic_flag random_device polymorphic_allocator pthread_mutex_t pthread_cond_t \
    pthread_rwlock_t pthread_spinlock_t pthread_once_t mtx_t cnd_t CRITICAL_SECTION SRWLOCK";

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
    /// Whether a checkpoint without it could be incomplete.
    pub has_state: bool,
    /// Its access and type, if it is a field that a program can look at to see whether it is null or empty.
    pub field: Option<(Access, TypeId)>,
}

impl Omission {
    /// Its name in a side file. A base goes by its bare identifier.
    pub fn side_file_name(&self) -> String {
        let own = self.name.split('<').next().and_then(|name| name.rsplit("::").next());
        format!("{}::{}", self.record_name, own.unwrap_or_default())
    }
}

/// Whether a type is a mutex or the like, an array of those or a smart pointer to one.
pub(super) fn is_stateless(model: &Model, ty: TypeId) -> bool {
    let is_listed = |name: &str| STATELESS.split(' ').any(|known| known == name);
    model.layers(ty).any(|layer| match model[layer] {
        Type::Alias(id) => !model.is_mine(Decl::Alias(id)) && is_listed(&model[id].header.name),
        Type::Record(id) if model.is_std(model[id].header.scope) => {
            let holder =
                ["unique_ptr", "shared_ptr", "array"].iter().find_map(|it| model.std_arguments(id, it));
            let held = holder.and_then(|arguments| arguments.first()?.as_type());
            is_listed(&model[id].header.name) || held.is_some_and(|held| is_stateless(model, held))
        }
        _ => false,
    })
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

    /// The annotation that lets a checkpoint be written in spite of it.
    pub fn annotation(self) -> &'static str {
        if self == Self::UndefinedStatic { "[Defined]" } else { "**" }
    }

    fn texts(self) -> (&'static str, &'static str) {
        match self {
            Self::CodePointer => {
                ("code-pointer", "a function object or a pointer to a member takes an adapter to save")
            }
            Self::LibraryType => ("library-type", "this system library type takes an adapter to save"),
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

//! Why a question has no answer.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

/// Why a question has no answer. Its text is for the user.
///
/// A `cause` is the message of the crate that refused, whose own error type the page does not link.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message explains it")]
pub enum Error {
    #[error("The engine has stopped.")]
    EngineStopped,
    #[error("The page and its engine are of different versions. Reload.")]
    MixedVersions,
    #[error("That dump is no longer open.")]
    Closed,

    #[error(
        "The browser could not read it. It may have been changed or moved since it was picked. Pick it again."
    )]
    UnreadableFile,
    #[error("This is a dump, where layout text was expected.")]
    NotLayoutText,
    #[error("{cause}")]
    Load { cause: String },
    #[error("{path}: {error}")]
    InFile { path: String, error: Box<Self> },

    #[error("{dump} has no type named {key}.")]
    NoSuchType { dump: String, key: String },
    #[error("Its body is at {place}, which is not in this dump.")]
    BodyElsewhere { place: String },
    #[error("{key} is not a class, struct or union.")]
    NotRecord { key: String },
    #[error("{key} has more than 1,000 base subobjects. Explore the casts of one of its bases.")]
    TooManySubobjects { key: String },
    #[error("{cause}")]
    UnsupportedTarget { cause: String },
    #[error("The code does not compile for {target}: {cause}")]
    NotCompiled { target: String, cause: String },
    #[error("{bytes} is no alignment. Give a power of two, such as 1, 2, 4 or 8.")]
    NotAlignment { bytes: u64 },

    #[error("The syntax tree is read from the dump, and only its types were kept. Drop the dump here.")]
    NeedsDump,
    #[error("{dump} was not merged from so many dumps.")]
    NoSuchInput { dump: String },
    #[error("The compiler has {key} built in, and the dump has no node for it.")]
    BuiltInType { key: String },
    #[error("No node has this address. It may be that of an earlier dump.")]
    NoSuchNode,
    #[error("Clang left the declaration that this {kind} refers to out of the dump.")]
    MissingDeclaration { kind: String },
    #[error("This subtree has more than 100,000 nodes. Pick a smaller one, or run `cxxray ast --dot`.")]
    SubtreeTooLarge,
    #[error("{cause}")]
    Ast { cause: String },

    #[error("The type has no such member.")]
    NoSuchMember,
    #[error("`{owner}` has no member `{name}`.")]
    NoSuchSibling { owner: String, name: String },
    #[error("A length is made of members, whole numbers, `+ - * / %` and parentheses.")]
    BadLength,
    #[error("Each bracket and quote in a length or a tag must be closed.")]
    UnclosedBracket,
    #[error("`{units}` is not a known unit. Write units as in `kg`, `m/s^2` or `N*m`.")]
    UnknownUnits { units: String },
    #[error("{cause}")]
    SideFile { cause: String },

    #[error("This image has too many values to show. It can still be downloaded.")]
    ImageTooLarge,
    #[error("{cause}")]
    Write { cause: String },

    #[error("{cause}")]
    Bytes { cause: String },
    #[error("There are no bytes. Drop a file, or paste some in hexadecimal.")]
    NoBytes,
    #[error("Only your changes to {name} were stored, because it is large. Drop it here again.")]
    NeedsBytes { name: String },

    #[error("The export waits until the code in the editor has compiled. Mend any errors there.")]
    NeedsCompile,
    #[error("Tick at least one file.")]
    NothingTicked,
    #[error("{cause}")]
    Export { cause: String },
    #[error("There is no generator named {name}.")]
    NoSuchGenerator { name: String },
    #[error("{name} is built in. Change a copy of it.")]
    BuiltInGenerator { name: String },
    #[error("{name:?} will not do as a generator's name. Use letters, digits, `-`, `_` and `.`.")]
    BadGeneratorName { name: String },
    #[error("{cause}\nMend that, or untick {name} under Generators.")]
    GeneratorFailed { name: String, cause: String },
    #[error(
        "One of these dumps declares no type, function or variable of yours, so there is nothing to compare."
    )]
    NothingToCompare,
    #[error(
        "This type cannot stand alone, because {cause}. Save keeps the whole dump in a file that you can send."
    )]
    NotShareable { cause: String },
}

impl Error {
    /// A file is not a dump or a `.cxxray` file that can be read, or does not merge with the others.
    pub fn load(cause: impl Display) -> Self {
        Self::Load { cause: cause.to_string() }
    }

    /// The dump could not be read again for its syntax tree.
    pub fn ast(cause: impl Display) -> Self {
        Self::Ast { cause: cause.to_string() }
    }

    /// The objects cannot be written in a format.
    pub fn write(cause: impl Display) -> Self {
        Self::Write { cause: cause.to_string() }
    }

    /// Bytes cannot be read as a type, or take a value.
    pub fn bytes(cause: impl Display) -> Self {
        Self::Bytes { cause: cause.to_string() }
    }

    /// The export or its generators cannot be put together.
    pub fn export(cause: impl Display) -> Self {
        Self::Export { cause: cause.to_string() }
    }
}

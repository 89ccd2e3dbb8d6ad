//! Where things come from: files, locations, comments, and the compile that made the dump.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::FileId;

/// A file that the dump names.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SourceFile {
    /// Its path, with forward slashes and with `.` and `..` folded. It may be relative.
    pub path: String,
    /// The file that first included it. The main file has none. A file that declares nothing may
    /// be known only as an includer, and then its own includer is unknown too.
    pub included_from: Option<FileId>,
    /// Whether it belongs to the compiler, the C or C++ standard library, POSIX or the Windows SDK.
    pub is_system: bool,
}

/// A place in a source file. Inside a macro, it is where the macro was used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Location {
    /// The file.
    pub file: FileId,
    /// The line, from 1.
    pub line: u32,
    /// The column in bytes, from 1.
    pub column: u32,
    /// The offset in bytes, from 0.
    pub offset: u32,
}

/// A comment, without its markers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comment {
    /// The text, with its spaces kept and one line for each line of the source.
    pub text: String,
    /// Whether it follows the declaration.
    pub is_trailing: bool,
}

/// The bytes of one node in a dump, with what is needed to read them again on their own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DumpSpan {
    /// Which file it lies in, counted from 0 in the order that they were merged.
    pub input: u32,
    /// The offset of its `{`.
    pub start: u64,
    /// The offset after its `}`.
    pub end: u64,
    /// The file in force at `start`, since a dump prints it only when it changes.
    pub file: Option<FileId>,
    /// The line in force at `start`.
    pub line: u32,
}

/// The language of a dump.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Language {
    /// C.
    C,
    /// C++.
    #[default]
    Cxx,
}

/// What a dump tells of the compile that made it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Origin {
    /// C++, unless every translation unit is C.
    pub language: Language,
    /// What the user should know before trusting the model.
    pub warnings: Vec<Warning>,
    /// Why the headers or clang's layout text that were given did not settle everything.
    pub notes: Vec<String>,
    /// Whether the user's comments were kept: a declaration has one, or clang is known to have been told to.
    pub has_comments: bool,
    /// How many dump files were merged.
    pub inputs: u32,
    /// How many translation units they held.
    pub units: u32,
    /// The names that the compiler declared by itself, which differ between targets.
    #[doc(hidden)]
    pub builtin_names: Vec<String>,
    /// The type of `__builtin_va_list`.
    #[doc(hidden)]
    pub va_list_type: Option<String>,
    /// The mangled name of some function or variable.
    #[doc(hidden)]
    pub mangled_name: Option<String>,
    /// The type of `size_t` or of some `sizeof` expression.
    #[doc(hidden)]
    pub size_type: Option<String>,
    /// Whether clang is older than 16, if anything shows it.
    #[doc(hidden)]
    pub is_before_clang_16: Option<bool>,
    /// The target, as the compiler itself named it.
    #[doc(hidden)]
    pub triple: Option<String>,
    /// The numbers that the compiler stated about itself, each under its name in the probe.
    #[doc(hidden)]
    pub facts: BTreeMap<String, u64>,
    /// The folders in which the build's own `-I` flags look for headers, each with a final slash.
    #[doc(hidden)]
    pub include_folders: Vec<String>,
    /// The same for its `-isystem` flags, which name other people's libraries.
    #[doc(hidden)]
    pub library_folders: Vec<String>,
    /// Whether it is a whole project, from a compile database.
    #[doc(hidden)]
    pub is_project: bool,
    /// Whether functions, variables and their linkage were kept. A `.cxxray` file of version 1 has none.
    #[doc(hidden)]
    pub has_linkage: bool,
}

impl Origin {
    #[doc(hidden)]
    pub fn fact(&self, name: &str) -> Option<u64> {
        self.facts.get(name).copied()
    }
}

/// A reason to distrust a dump that did open.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Warning {
    /// The compile had errors. The text says where one of them is.
    FailedCompile(String),
    /// The dump was made with `-ast-dump-filter`.
    Filtered,
    /// The project's compiler could not be asked for its target. The text says which and why.
    UnaskedCompiler(String),
    /// The compile has this flag, which can change layouts in ways that cxxray does not work out.
    UnmodelledFlag(String),
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::FailedCompile(place) => write!(
                f,
                "This dump comes from a failed compile (an error is near {place}). Clang drops or replaces \
                 what it cannot parse, so any type may be incomplete. Fix clang's errors and dump again."
            ),
            Self::Filtered => f.write_str(
                "This dump was made with -ast-dump-filter, which leaves out the types that its declarations \
                 use. Dump again without that flag.",
            ),
            Self::UnaskedCompiler(why) => write!(
                f,
                "{why}, so the target is a guess. Give it with --target TRIPLE, or name the compiler with \
                 --allow-compiler PATH."
            ),
            Self::UnmodelledFlag(flag) => write!(
                f,
                "{flag} can change layouts, so only those that the compiler itself printed are sure. Check the \
                 others with static_assert in your build."
            ),
        }
    }
}

/// A record's layout as clang printed it. Its `-simple` form leaves out the optional parts.
#[expect(missing_docs, reason = "each is named as in a computed layout")]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CompilerLayout {
    pub size: u64,
    pub align: u64,
    pub data_size: Option<u64>,
    pub base_size: Option<u64>,
    pub base_align: Option<u64>,
    pub field_bit_offsets: Vec<u64>,
    /// The direct non-virtual bases by offset, and the virtual ones in the order of their construction.
    pub base_offsets: Option<(Vec<u64>, Vec<u64>)>,
}

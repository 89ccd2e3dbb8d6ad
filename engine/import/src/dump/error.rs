//! Why a file is not a dump that can be read.

macro_rules! dump_command {
    () => {
        "clang++ -x c++ -std=c++17 -fsyntax-only -fparse-all-comments -fretain-comments-from-system-headers \
         -I include -Xclang -ast-dump=json all.hpp > all.json"
    };
}

/// The command that dumps the headers listed in `all.hpp`.
pub const DUMP_COMMAND: &str = dump_command!();

pub(super) const DUMP_THE_HEADERS: &str = concat!(
    "cxxray reads clang's JSON dump of your headers. Include them in all.hpp and run:\n",
    dump_command!()
);

/// [`DUMP_COMMAND`] for `clang-cl`.
pub const DUMP_COMMAND_MSVC: &str = "clang-cl /Zs /TP /std:c++17 -Xclang -fparse-all-comments \
     -Xclang -fretain-comments-from-system-headers -Xclang -ast-dump=json all.hpp > all.json";

/// Why a file could not be loaded. Offsets count bytes of the decompressed UTF-8 text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// There is nothing in it.
    #[error(
        "The file is empty. Clang writes nothing when it cannot start or find its input, so check what it \
         printed, then dump again:\n{DUMP_COMMAND}"
    )]
    Empty,
    /// It is the output of `-ast-dump` without `=json`.
    #[error("This is clang's text dump, not its JSON one. Add `=json` to `-ast-dump`:\n{DUMP_COMMAND}")]
    TextDump,
    /// It is the output of `-fdump-record-layouts` with no dump after it, which
    /// [`Loader::add_layout_text`](crate::Loader::add_layout_text) takes.
    #[error(
        "This is clang's layout text alone. It confirms a JSON dump, so open one with it:\n{DUMP_COMMAND}"
    )]
    LayoutTextAlone(String),
    /// It does not start as JSON does.
    #[error(
        "This is not a clang JSON AST dump: it starts with {start:?}. Have clang dump your headers:\n{DUMP_COMMAND}"
    )]
    NotJson {
        /// Its first characters.
        start: String,
    },
    /// It is a file of a kind that people mistake for a dump.
    #[error("This is {kind}. {remedy}")]
    OtherFile {
        /// What it is.
        kind: &'static str,
        /// What to do next.
        remedy: &'static str,
    },
    /// It is JSON of some other kind.
    #[error(
        "This is JSON, but not a clang AST dump, which starts with a TranslationUnitDecl. Have clang dump your \
         headers:\n{DUMP_COMMAND}"
    )]
    OtherJson,
    /// Clang's warnings or errors went to the same file.
    #[error(
        "Compiler messages are mixed into the dump at byte {offset}: {message:?}. Dump again without `2>&1`:\n\
         {DUMP_COMMAND}"
    )]
    MixedMessages {
        /// Where they start.
        offset: u64,
        /// One line of them.
        message: String,
    },
    /// Another tool changed the order of the keys.
    #[error(
        "At byte {offset} the keys are not in clang's order, so another tool has probably sorted them. File names \
         and lines depend on that order. Open the file as clang wrote it:\n{DUMP_COMMAND}"
    )]
    ReorderedKeys {
        /// The first key that is out of place.
        offset: u64,
    },
    /// It ends inside a node.
    #[error(
        "The dump is cut off: it ends in the middle of a declaration, after {length} bytes. Clang was stopped, the \
         disk was full or a copy is incomplete. Dump again:\n{DUMP_COMMAND}"
    )]
    CutOff {
        /// How long it is.
        length: u64,
    },
    /// It is not well-formed.
    #[error("The dump is damaged at byte {offset}: expected {expected}. Dump again:\n{DUMP_COMMAND}")]
    Malformed {
        /// Where reading stopped.
        offset: u64,
        /// What should have stood there.
        expected: &'static str,
    },
    /// It is past one of the reader's limits.
    #[error("At byte {offset} the dump is past the limit of {limit}. Dump fewer headers at a time.")]
    OverLimit {
        /// Where reading stopped.
        offset: u64,
        /// The limit.
        limit: &'static str,
    },
    /// Dumps that were to be merged are for different targets.
    #[error(
        "A dump for {second} cannot be merged with one for {first}. Open them apart and compare them, or dump \
         both for one target."
    )]
    MixedTargets {
        /// The target of the earlier dump.
        first: &'static str,
        /// The target of the later one.
        second: &'static str,
    },
    /// Dumps that were to be merged have different settings for flags such as `-fshort-enums`.
    #[error(
        "One dump is set to the flags {first:?} and the next to {second:?}. These change layouts, so one model cannot \
         hold both. Open them apart, or set the same flags for all."
    )]
    MixedFlags {
        /// The flags of what was merged so far.
        first: Vec<String>,
        /// Those of the dump to add.
        second: Vec<String>,
    },
    /// It is a `.cxxray` file that cannot be read, for the reason given.
    #[error(
        "This .cxxray file cannot be opened: {0}. Copy or save it again, or open the dumps that it came from."
    )]
    Archive(&'static str),
    /// It is a `.cxxray` file of a version that this release does not know.
    #[error(
        "This .cxxray file has format version {0}, which needs a later release of cxxray. Upgrade to open it."
    )]
    ArchiveVersion(u32),
    /// Its gzip compression is damaged.
    #[error("The gzip file is damaged or cut off ({0}). Compress the dump again, or open it uncompressed.")]
    Gzip(String),
}

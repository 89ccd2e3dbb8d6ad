//! The limits and names that the engine and the C++ runtime share.
//!
//! `make runtime-facts` writes these, the units and the targets' names into the runtime's headers.

use std::any::Any;

/// A constant, for the generator of those headers.
pub struct Fact {
    pub name: &'static str,
    pub doc: &'static str,
    pub value: &'static dyn Any,
}

/// Declares constants, and `ALL`, which lists them.
macro_rules! facts {
    ($(#[doc = $doc:literal] $name:ident: $type:ty = $value:expr;)*) => {
        $(#[doc = $doc] pub const $name: $type = $value;)*
        pub const ALL: &[$crate::facts::Fact] =
            &[$($crate::facts::Fact { name: stringify!($name), doc: $doc, value: &$name }),*];
    };
}

facts! {
    /// No more values than this lie around any value in its object.
    MAX_NESTING: usize = 256;
    /// How deep a file's brackets may nest. JSON takes a few levels for itself.
    MAX_BRACKETS: usize = MAX_NESTING + 5;
    /// The stars and dimensions of one declarator, and apart from those its parentheses.
    MAX_DECLARATOR_PARTS: usize = 100;
    /// The lists of template arguments in a type's name, unless it is spelled as it is registered.
    MAX_TEMPLATE_LISTS: usize = 256;
    /// The elements of one container.
    MAX_ELEMENTS: u64 = (1 << 32) - 2;
    /// The bytes of a unit's text.
    MAX_UNITS_LENGTH: usize = 100;
    /// The power of a base unit, up or down.
    MAX_UNITS_POWER: u32 = 2_147_483_647;
    /// The bytes of a `long double`'s text. The exact decimal of any is shorter.
    MAX_LONG_DOUBLE_LENGTH: usize = 20_000;
    /// The largest integer that every JSON reader keeps exact.
    MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

    /// With a number, it names a local that has no name.
    LOCAL_PREFIX: &str = "trick_local_";
    /// The same for an extern.
    EXTERN_PREFIX: &str = "trick_extern_";
    /// The same for a heap object.
    HEAP_PREFIX: &str = "cxxray_heap_";
    /// Trick's own prefix for a local.
    TRICK_LOCAL_PREFIX: &str = "trick_anon_local_";
    /// Trick's own prefix for an extern.
    TRICK_EXTERN_PREFIX: &str = "trick_anon_extern_";
    /// Starts the first line of a checkpoint of ours, and its last.
    CHECKPOINT_MARK: &str = "// cxxray checkpoint ";
    /// The rest of that first line.
    CHECKPOINT_VERSION: u32 = 2;
    /// The rest of that last line.
    CHECKPOINT_END: &str = "ends here";
    /// Sizes a container in a checkpoint. No object has this name.
    RESIZE_KEYWORD: &str = "RESIZE_STL";
    /// Chooses a variant's alternative in a checkpoint. No object has this name.
    SELECT_KEYWORD: &str = "SELECT_STL";
    /// ICG2's command to zero every object.
    CLEAR_KEYWORD: &str = "CLEAR_ALL_VARS";
    /// Trick's.
    CLEAR_CALL: &str = "clear_all_vars";
    /// The letters that follow a backslash in a checkpoint's strings.
    ESCAPE_LETTERS: &[u8] = b"abtnvfr\\\"";
    /// The byte that each stands for.
    ESCAPED_BYTES: &[u8] = b"\x07\x08\t\n\x0b\x0c\r\\\"";

    /// The start of an object graph.
    GRAPH_MAGIC: &str = "cxxray graph";
    /// The version of the graph and of JSON.
    NESTED_VERSION: u32 = 2;
    /// Starts each line of a checkpoint's catalog.
    CATALOG_MARK: &str = "// cxxray catalog: ";
    /// Starts each of a graph's, and is the key of the catalog in JSON.
    CATALOG_WORD: &str = "catalog";
    /// The storage of a local, in the graph and in JSON.
    LOCAL_WORD: &str = "local";
    /// That of an extern.
    EXTERN_WORD: &str = "extern";
    /// That of a static.
    STATIC_WORD: &str = "static";
    /// That of a heap object.
    HEAP_WORD: &str = "heap";
}

/// Those of the binary checkpoint.
pub mod binary {
    /// The flag of the editor's stored values, which no program reads.
    pub const STORED_VALUES: u32 = 2;

    facts! {
        /// Its first bytes.
        MAGIC: &[u8] = b"\x89cxxbin\n";
        /// Its version.
        VERSION: u32 = 1;
        /// The flag that says that the bytes of its plain unions are those of a big-endian machine.
        BIG_ENDIAN_UNIONS: u32 = 1;
        /// A pointer that leads nowhere.
        NULL_LINK: u64 = 0;
        /// A C string, which follows.
        TEXT_LINK: u64 = 1;
        /// The first object. Each has two numbers, of which the odd one is followed by the rest of a path.
        FIRST_LINK: u64 = 2;
    }
}

/// Those of the load-in-place image.
pub mod image {
    facts! {
        /// Its first bytes.
        MAGIC: &[u8] = b"\x89cxximg\n";
        /// Its version.
        VERSION: u32 = 1;
        /// The size of its header.
        HEADER_BYTES: usize = 88;
        /// Set in a pointer that leads one past the value at its offset. Every image is shorter.
        PAST_END: u32 = 1 << 31;
        /// Each run starts at a multiple of this, so that no compiler's view of `alignof(double)` matters.
        MIN_ALIGNMENT: usize = 8;
        /// No run is more aligned.
        MAX_ALIGNMENT: usize = 1 << 16;
    }
}

//! What the user tells the engine about a dump: its target, its flags and the values that it omits.

use serde::{Deserialize, Serialize};

/// Asks for the [`SettingsView`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ShowSettings;

/// What a dump's layouts rest on.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SettingsView {
    /// The target in force.
    pub target: String,
    /// Whether the page compiles the source itself, and so does for each target.
    pub has_code: bool,
    /// Whether nothing has been compiled yet.
    pub is_empty: bool,
    /// Whether its numbers start with their highest byte, and its bit-fields with the highest bit.
    pub is_big_endian: bool,
    /// Whether the user chose it.
    pub is_chosen: bool,
    /// Whether the dump was made for another.
    pub is_what_if: bool,
    /// What the dump is taken to be for, in words.
    pub inferred: String,
    /// Whether the dump shows a target, and one that is supported.
    pub is_inferred_surely: bool,
    /// What shows it.
    pub evidence: Vec<String>,
    /// The standard library that the dump uses, if any.
    pub library: Option<String>,
    /// Every supported target.
    pub targets: Vec<String>,
    /// The compiler that was chosen or that built the project.
    pub compiler: Option<Compiler>,
    /// Whether the target has more than one compiler to choose from.
    pub has_gcc: bool,
    /// Each flag, and whether it is on.
    pub flags: Vec<(Flag, bool)>,
    /// The `N` of `-fpack-struct=N`.
    pub pack_struct: Option<u64>,
    /// The values that the user has typed, in bytes.
    pub supplied: Vec<(Missing, u64)>,
}

/// The compilers whose layouts differ on one target.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Compiler {
    /// Clang.
    Clang,
    /// GCC.
    Gcc,
}

/// A compiler flag that changes layouts and leaves no trace in a dump.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Flag {
    /// `-fshort-enums`.
    ShortEnums,
    /// `-fshort-wchar`.
    ShortWchar,
    /// `-mms-bitfields`.
    MsBitfields,
    /// `-malign-double`.
    AlignDouble,
}

impl Flag {
    /// The flag as a compiler takes it.
    pub fn spelling(self) -> &'static str {
        match self {
            Self::ShortEnums => "-fshort-enums",
            Self::ShortWchar => "-fshort-wchar",
            Self::MsBitfields => "-mms-bitfields",
            Self::AlignDouble => "-malign-double",
        }
    }
}

/// A number that a dump omits.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Missing {
    /// The type, or `Type::member`, that lacks it.
    pub subject: String,
    /// Which number it is.
    pub quantity: Quantity,
}

/// The kinds of number that a dump omits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Quantity {
    /// The number in `#pragma pack`.
    Pack,
    /// The alignment of the type in `alignas(Type)`.
    Align,
}

/// Changes one setting and lays the dump out again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Configure {
    /// Chooses a target, or goes back to the inferred one.
    Target(Option<String>),
    /// Turns a flag on or off.
    Flag(Flag, bool),
    /// Sets or clears `-fpack-struct=N`.
    PackStruct(Option<u64>),
    /// Gives a missing number, or takes it back.
    Supply(Missing, Option<u64>),
    /// Chooses the compiler whose rules apply, or leaves that to the dump.
    Compiler(Option<Compiler>),
}

/// Takes over what the user has set on an earlier dump for the same target. The answer tells whether there was any.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct InheritSettings(pub crate::dump::DumpId);

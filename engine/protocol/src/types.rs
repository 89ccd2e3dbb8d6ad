//! One type and its relations to others.

use serde::{Deserialize, Serialize};

use crate::settings::Missing;

/// A type's name, and the key that leads to it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TypeLink {
    /// The qualified name.
    pub name: String,
    /// The stable key.
    pub key: String,
}

/// C++ text in which the names of types are links.
pub type Spelling = Vec<Span>;

/// A piece of a [`Spelling`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    /// The text.
    pub text: String,
    /// The key of the type that the text names.
    pub key: Option<String>,
}

impl Span {
    /// Text that links nowhere.
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), key: None }
    }
}

/// A spelling without its links.
pub fn plain_text(spans: &[Span]) -> String {
    spans.iter().map(|span| span.text.as_str()).collect()
}

/// How far a layout can be trusted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Certainty {
    /// The compiler's own output agrees.
    Confirmed,
    /// It follows from the dump.
    Computed,
    /// A stated guess stands in for a missing fact.
    Assumed,
    /// There are no numbers.
    Unknown,
}

/// Asks for a [`TypeView`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct DescribeType {
    /// The type's key.
    pub key: String,
}

/// What is shown of a type above its tabs.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TypeView {
    /// The type itself.
    pub link: TypeLink,
    /// `struct`, `enum class`, `typedef` and so on.
    pub keyword: String,
    /// Where it is defined.
    pub location: Option<Location>,
    /// Its comment, or nothing.
    pub comment: String,
    /// Its size, if that is known.
    pub extent: Option<Extent>,
    /// How far the size and the layout can be trusted. A function type has neither.
    pub certainty: Option<Certainty>,
    /// Why they are in doubt.
    pub doubts: Vec<Doubt>,
    /// What else its layout rests on: the values that the user typed, and the compiler where that matters.
    pub notes: Vec<String>,
    /// The other definitions of its name.
    pub conflicts: Vec<Conflict>,
    /// What is particular to its kind.
    pub shape: Shape,
}

/// Two different definitions of one name, from merged dumps.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Conflict {
    /// Each of them, and where it is.
    pub definitions: [(TypeLink, Option<Location>); 2],
    /// How they differ, as sentences.
    pub differences: Vec<String>,
    /// Whether both are records, whose layouts can be compared.
    pub are_records: bool,
}

/// A place in the sources.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Location {
    /// The file's name and the line, as `rover.hpp:8`.
    pub short: String,
    /// The file's whole path.
    pub path: String,
    /// The line, from 1.
    pub line: u32,
}

/// The room that a type takes, in bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extent {
    /// `sizeof`.
    pub size: u64,
    /// `alignof`.
    pub align: u64,
    /// The bytes that hold nothing.
    pub padding: u64,
}

/// One reason to doubt a layout.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Doubt {
    /// What is missing, and how to supply it.
    pub text: String,
    /// The type that the doubt spread from, if it is another.
    pub origin: Option<TypeLink>,
    /// The number that would remove it, if one would.
    pub missing: Option<Missing>,
    /// Why the headers or the layout text that were given may not have removed it.
    pub notes: Vec<String>,
    /// Whether the compiler's own layout contradicts ours.
    pub is_disagreement: bool,
}

/// The part of a [`TypeView`] that depends on the kind of type.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    /// A class, struct or union.
    Record,
    /// An enumeration.
    Enum {
        /// The integer type that holds it.
        underlying: Spelling,
        /// Its named values.
        enumerators: Vec<Enumerator>,
    },
    /// A `typedef` or `using`.
    Alias {
        /// The type as written, then each further alias unwrapped in turn.
        steps: Vec<Spelling>,
        /// The record at the end of those steps, if it is one.
        record: Option<TypeLink>,
    },
}

/// A named value of an enumeration.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Enumerator {
    /// Its name.
    pub name: String,
    /// Its value, in decimal.
    pub value: String,
    /// Its comment, or nothing.
    pub comment: String,
}

/// Asks for a record's [`Hierarchy`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ShowHierarchy {
    /// The record's key.
    pub key: String,
}

/// A class's ancestors and descendants, each as a tree in reading order.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Hierarchy {
    /// Its bases, each followed by its own.
    pub bases: Vec<Relative>,
    /// The classes derived from it, each followed by its own.
    pub derived: Vec<Relative>,
    /// Its virtual functions, with the classes that introduce and override each.
    pub virtual_functions: Option<Section>,
}

/// One class in a [`Hierarchy`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Relative {
    /// 0 for a direct base or a directly derived class.
    pub depth: u32,
    /// The class.
    pub class: Spelling,
    /// How it inherits or is inherited, as `virtual public`, and what else is notable.
    pub note: String,
}

/// Asks for what a record declares besides its data: functions, static members and nested types.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ListDeclarations {
    /// The record's key.
    pub key: String,
}

/// Asks for what holds, points to, derives from or renames a type.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FindUses {
    /// The type's key.
    pub key: String,
}

/// A titled list of declarations. It is never empty.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Section {
    /// What the entries have in common.
    pub title: String,
    /// The first of them.
    pub entries: Vec<Entry>,
    /// How many more there are.
    pub left_off: usize,
}

/// One declaration in a [`Section`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    /// The declaration.
    pub code: Spelling,
    /// What there is to say about it.
    pub note: Spelling,
    /// Where it is written. For a function, that is where its body is.
    pub place: Option<Location>,
}

impl Entry {
    /// One without a place.
    pub fn new(code: Spelling, note: Spelling) -> Self {
        Self { code, note, place: None }
    }
}

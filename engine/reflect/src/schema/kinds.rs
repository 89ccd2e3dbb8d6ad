//! The kinds of value, and their names in a checkpoint.

use cxxray_model::Builtin;

use super::{AdaptedRef, EnumRef, Reason, RecordRef, Schema, TypeRef};

/// What a reflected type is. Aliases and its own qualifiers make no difference.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// `void`, which only a pointer can have as its target.
    Void,
    /// `bool`.
    Bool,
    /// An integer or character type.
    Integer(Builtin),
    /// `float`, `double` or `long double`.
    Float(Builtin),
    /// An enum.
    Enum(EnumRef),
    /// A struct, class or union.
    Record(RecordRef),
    /// `T[N]`.
    Array(TypeRef, u64),
    /// `std::array<T, N>`.
    StdArray(TypeRef, u64),
    /// `std::string`.
    String,
    /// `std::basic_string` of another character type.
    WideString(TypeRef),
    /// A pointer or reference, C strings included.
    Pointer(Pointer),
    /// A container whose elements stay in the order given.
    Sequence(Container<Sequence>, TypeRef),
    /// A set of keys.
    Set(Container<Associative>, TypeRef),
    /// A map, whose elements are of this [`Kind::Pair`].
    Map(Container<Associative>, TypeRef),
    /// An iterator of this container.
    Iterator(TypeRef),
    /// `std::pair`.
    Pair([TypeRef; 2]),
    /// `std::tuple`.
    Tuple(Vec<TypeRef>),
    /// `std::optional`.
    Optional(TypeRef),
    /// `std::variant`.
    Variant(Vec<TypeRef>),
    /// `std::monostate`.
    Monostate,
    /// `std::atomic`.
    Atomic(TypeRef),
    /// A type that is saved as another.
    Adapted(AdaptedRef),
}

impl Kind {
    pub(crate) fn of_builtin(builtin: Builtin) -> Result<Self, Reason> {
        use Builtin::*;
        match builtin {
            Bool => Ok(Self::Bool),
            Float | Double | LongDouble => Ok(Self::Float(builtin)),
            Void => Err(Reason::IncompleteType),
            NullPtr => Err(Reason::LibraryType),
            BitInt { .. } | Half | Float16 | BFloat16 | Float128 => Err(Reason::ExtensionType),
            Char | SignedChar | UnsignedChar | WChar | Char8 | Char16 | Char32 | Short | UnsignedShort
            | Int | UnsignedInt | Long | UnsignedLong | LongLong | UnsignedLongLong | Int128
            | UnsignedInt128 => Ok(Self::Integer(builtin)),
        }
    }

    /// Whether a checkpoint gives its length with `RESIZE_STL`.
    pub fn is_resizable(&self) -> bool {
        matches!(
            self,
            Self::WideString(_) | Self::Sequence(..) | Self::Set(..) | Self::Map(..) | Self::Optional(_)
        )
    }

    /// Whether the values of its elements decide their order.
    pub fn orders_elements(&self) -> bool {
        match self {
            Self::Sequence(container, _) => container.template == Sequence::PriorityQueue,
            other => matches!(other, Self::Set(..) | Self::Map(..)),
        }
    }
}

/// A pointer of any sort.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pointer {
    /// How it holds its target.
    pub ownership: Ownership,
    /// What it points to.
    pub target: TypeRef,
    /// Whether the target is `const`, and neither a pointer nor an array.
    pub is_const: bool,
}

/// A standard container template, as one type uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Container<T> {
    /// Which template it is.
    pub template: T,
    /// Whether it has another allocator, comparator, hash or inner container than the default.
    pub is_custom: bool,
}

impl<T> Container<T> {
    pub(crate) fn standard(template: T) -> Self {
        Self { template, is_custom: false }
    }
}

/// How a pointer holds its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ownership {
    /// `T *`.
    Raw,
    /// `T &` or `T &&`.
    Reference,
    /// `std::unique_ptr<T>`.
    Unique,
    /// `std::unique_ptr<T[]>`.
    UniqueArray,
    /// `std::shared_ptr<T>`.
    Shared,
    /// `std::weak_ptr<T>`.
    Weak,
}

impl Ownership {
    pub(crate) const TEMPLATES: [(Self, &str); 3] =
        [(Self::Unique, "unique_ptr"), (Self::Shared, "shared_ptr"), (Self::Weak, "weak_ptr")];

    /// Whether it keeps its target alive.
    pub fn owns(self) -> bool {
        matches!(self, Self::Unique | Self::UniqueArray | Self::Shared)
    }
}

/// The standard sequence containers and adapters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is named after its template")]
pub enum Sequence {
    Vector,
    Deque,
    List,
    ForwardList,
    Stack,
    Queue,
    PriorityQueue,
    /// One with an allocator or traits of its own.
    BasicString,
}

impl Sequence {
    pub(crate) const TEMPLATES: [(Self, &str); 8] = [
        (Self::Vector, "vector"),
        (Self::Deque, "deque"),
        (Self::List, "list"),
        (Self::ForwardList, "forward_list"),
        (Self::Stack, "stack"),
        (Self::Queue, "queue"),
        (Self::PriorityQueue, "priority_queue"),
        (Self::BasicString, "basic_string"),
    ];
}

/// Which of the four standard sets, or of the four maps, a container is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Associative {
    /// Whether its name starts with `unordered_`.
    pub is_unordered: bool,
    /// Whether keys may repeat.
    pub is_multi: bool,
}

impl Associative {
    /// Reads a name such as `unordered_multimap`, whose stem is `map`.
    pub fn parse(template: &str, stem: &str) -> Option<Self> {
        let prefix = template.strip_suffix(stem)?;
        let parsed =
            Self { is_unordered: prefix.starts_with("unordered_"), is_multi: prefix.ends_with("multi") };
        (parsed.name(stem) == template).then_some(parsed)
    }

    fn name(self, stem: &str) -> String {
        let unordered = if self.is_unordered { "unordered_" } else { "" };
        let multi = if self.is_multi { "multi" } else { "" };
        format!("{unordered}{multi}{stem}")
    }
}

const STRINGS: [(Builtin, &str); 5] = [
    (Builtin::Char, "string"),
    (Builtin::WChar, "wstring"),
    (Builtin::Char8, "u8string"),
    (Builtin::Char16, "u16string"),
    (Builtin::Char32, "u32string"),
];

/// The entry of a table of templates that has this name.
pub(crate) fn named<T: Copy>(table: &[(T, &str)], name: &str) -> Option<T> {
    table.iter().find(|entry| entry.1 == name).map(|entry| entry.0)
}

fn name_in<T: PartialEq>(table: &[(T, &'static str)], wanted: T) -> &'static str {
    table.iter().find(|entry| entry.0 == wanted).map_or("", |entry| entry.1)
}

fn declare(specifier: &str, declarator: &str) -> String {
    let space = if declarator.is_empty() || declarator.starts_with('[') { "" } else { " " };
    format!("{specifier}{space}{declarator}")
}

impl Schema {
    /// The name of a type, such as `std::vector<sim::Wheel>`.
    pub fn type_name(&self, ty: TypeRef) -> String {
        self.declaration(ty, "")
    }

    /// The declaration of a variable, such as `int (*rows)[4]`.
    pub fn declaration(&self, ty: TypeRef, declarator: &str) -> String {
        let specifier = match self[ty] {
            Kind::Array(element, length) if declarator.starts_with(['*', '&']) => {
                return self.declaration(element, &format!("({declarator})[{length}]"));
            }
            Kind::Array(element, length) => {
                return self.declaration(element, &format!("{declarator}[{length}]"));
            }
            Kind::Pointer(pointer) => return self.pointer(pointer, declarator),
            Kind::Void => "void".to_owned(),
            Kind::Bool => "bool".to_owned(),
            Kind::Integer(builtin) | Kind::Float(builtin) => builtin.spelling(),
            Kind::Enum(id) => self[id].name.clone(),
            Kind::Record(id) => self[id].name.clone(),
            Kind::Adapted(id) => self[id].name.clone(),
            Kind::String => "std::string".to_owned(),
            Kind::WideString(character) => {
                let entry = STRINGS.iter().find(|entry| self[character] == Kind::Integer(entry.0));
                format!("std::{}", entry.map_or("", |entry| entry.1))
            }
            Kind::Monostate => "std::monostate".to_owned(),
            Kind::StdArray(element, length) => format!("std::array<{}, {length}>", self.type_name(element)),
            Kind::Sequence(Container { template, is_custom }, element) => {
                self.container(name_in(&Sequence::TEMPLATES, template), &[element], is_custom)
            }
            Kind::Set(set, key) => self.container(&set.template.name("set"), &[key], set.is_custom),
            Kind::Map(map, entry) => {
                self.container(&map.template.name("map"), &self.parts(entry), map.is_custom)
            }
            Kind::Iterator(container) => format!("{}::iterator", self.type_name(container)),
            Kind::Pair(ref parts) => self.template("pair", parts),
            Kind::Tuple(ref parts) => self.template("tuple", parts),
            Kind::Optional(value) => self.template("optional", &[value]),
            Kind::Variant(ref alternatives) => self.template("variant", alternatives),
            Kind::Atomic(value) => self.template("atomic", &[value]),
        };
        declare(&specifier, declarator)
    }

    fn pointer(&self, pointer: Pointer, declarator: &str) -> String {
        let constant = if pointer.is_const { "const " } else { "" };
        let target = |declarator: &str| format!("{constant}{}", self.declaration(pointer.target, declarator));
        match pointer.ownership {
            Ownership::Raw => target(&format!("*{declarator}")),
            Ownership::Reference => target(&format!("&{declarator}")),
            Ownership::UniqueArray => declare(&format!("std::unique_ptr<{}>", target("[]")), declarator),
            smart => declare(
                &format!("std::{}<{}>", name_in(&Ownership::TEMPLATES, smart), target("")),
                declarator,
            ),
        }
    }

    fn template(&self, name: &str, arguments: &[TypeRef]) -> String {
        self.container(name, arguments, false)
    }

    fn container(&self, name: &str, arguments: &[TypeRef], is_custom: bool) -> String {
        let arguments: Vec<String> = arguments.iter().map(|&argument| self.type_name(argument)).collect();
        format!("std::{name}<{}{}>", arguments.join(", "), if is_custom { ", ..." } else { "" })
    }

    /// The standard string of a character type.
    pub(crate) fn string_of(&mut self, character: Builtin) -> Option<Kind> {
        match character {
            Builtin::Char => Some(Kind::String),
            _ if STRINGS.iter().all(|entry| entry.0 != character) => None,
            _ => Some(Kind::WideString(self.intern(Kind::Integer(character)))),
        }
    }

    /// The standard string with a name such as `wstring`.
    pub(crate) fn string_named(&mut self, name: &str) -> Option<Kind> {
        self.string_of(named(&STRINGS, name)?)
    }

    /// Whether a pointer is a `char *` or a `const char *`.
    pub fn is_c_string(&self, pointer: Pointer) -> bool {
        pointer.ownership == Ownership::Raw && self[pointer.target] == Kind::Integer(Builtin::Char)
    }

    /// The types of the values that a value of this type holds directly, unless it is a record. An adapted type has
    /// those of its plain form.
    pub fn parts(&self, ty: TypeRef) -> Vec<TypeRef> {
        match self[ty] {
            Kind::Array(part, _)
            | Kind::StdArray(part, _)
            | Kind::Sequence(_, part)
            | Kind::Set(_, part)
            | Kind::Map(_, part)
            | Kind::Optional(part)
            | Kind::Atomic(part) => vec![part],
            Kind::Adapted(id) => self.parts(self[id].plain),
            Kind::Pair(parts) => parts.to_vec(),
            Kind::Tuple(ref parts) | Kind::Variant(ref parts) => parts.clone(),
            _ => Vec::new(),
        }
    }
}

//! The catalog, in which a file describes the types that it was written with. See `docs/reference/catalog.md`.

mod describe;
mod parse;

use std::collections::BTreeMap;
use std::fmt;

pub(super) use describe::{Describer, entries};

use crate::objects::strings;
use crate::schema::name_key;

/// A type as a file describes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Opaque,
    Number(Number),
    String,
    Iterator,
    Pointer(Box<Shape>),
    Array(u64, Box<Shape>),
    List(Box<Shape>),
    Set(Box<Shape>),
    /// It holds a pair.
    Map(Box<Shape>),
    Optional(Box<Shape>),
    Variant(Vec<Shape>),
    Tuple(Vec<Shape>),
    Pair(Box<[Part; 2]>),
    /// A member that a tag may leave out.
    Maybe(Box<Shape>),
    Bytes(u64, Box<Shape>),
    /// The seconds in a tick, as a fraction, and the count.
    Ticks([u64; 2], Box<Shape>),
    /// A class, union or enum.
    Named(String),
}

/// Each has its size in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Number {
    Bool,
    Signed(usize),
    Unsigned(usize),
    Float(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Definition {
    Record { is_union: bool, parts: Vec<Part> },
    Enum { number: Number, enumerators: Vec<(String, i128)> },
}

/// A member, or an extern or a static.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Part {
    pub(super) name: String,
    pub(super) shape: Shape,
    pub(super) units: String,
    /// The base that declares it.
    pub(super) owner: String,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Catalog {
    pub(super) definitions: BTreeMap<String, Definition>,
    /// The shapes of declared objects, by the [`name_key`] of their type.
    pub(super) declared: BTreeMap<String, Shape>,
    pub(super) objects: BTreeMap<String, Part>,
}

impl Catalog {
    pub(super) fn declared(&self, type_name: &str) -> Option<&Shape> {
        self.declared.get(&name_key(type_name))
    }

    pub(super) fn definition(&self, shape: &Shape) -> Option<&Definition> {
        if let Shape::Named(name) = shape { self.definitions.get(name) } else { None }
    }

    /// The members of a class, a union or a pair.
    pub(super) fn parts<'a>(&'a self, shape: &'a Shape) -> Option<&'a [Part]> {
        match (shape, self.definition(shape)) {
            (Shape::Pair(parts), _) => Some(&parts[..]),
            (_, Some(Definition::Record { parts, .. })) => Some(parts),
            _ => None,
        }
    }

    /// What holds a number or an enum, and the enumerators.
    pub(super) fn number(&self, shape: &Shape) -> Option<(Number, &[(String, i128)])> {
        match (shape, self.definition(shape)) {
            (Shape::Number(number), _) => Some((*number, &[])),
            (_, Some(Definition::Enum { number, enumerators })) => Some((*number, enumerators)),
            _ => None,
        }
    }
}

impl Shape {
    fn pair(first: Self, second: Self) -> Self {
        Self::Pair(Box::new([Part::of("first", first), Part::of("second", second)]))
    }

    /// Without any `maybe`, `bytes` or `ticks` around it.
    pub(super) fn inner(&self) -> &Self {
        match self {
            Self::Maybe(inner) | Self::Bytes(_, inner) | Self::Ticks(_, inner) => inner.inner(),
            other => other,
        }
    }

    pub(super) fn element(&self) -> Option<&Self> {
        match self {
            Self::Array(_, it) | Self::List(it) | Self::Set(it) | Self::Map(it) | Self::Optional(it) => {
                Some(it)
            }
            _ => None,
        }
    }
}

impl Number {
    pub(super) fn bytes(self) -> usize {
        match self {
            Self::Bool => 1,
            Self::Signed(bytes) | Self::Unsigned(bytes) | Self::Float(bytes) => bytes,
        }
    }
}

impl Part {
    fn of(name: &str, shape: Shape) -> Self {
        Self { name: name.to_owned(), shape, units: String::new(), owner: String::new() }
    }

    /// Without the class that a path may put before it.
    pub(super) fn bare_name(&self) -> &str {
        let is_type = self.name.ends_with('>') || self.name.starts_with("std::");
        self.name.rsplit("::").next().filter(|_| !is_type).unwrap_or(&self.name)
    }
}

fn quoted(text: &str) -> String {
    let mut quoted = String::new();
    strings::quote(text.as_bytes(), &mut quoted);
    quoted
}

fn joined<T: ToString>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Opaque => f.write_str("opaque"),
            Self::Number(number) => number.fmt(f),
            Self::String => f.write_str("string"),
            Self::Iterator => f.write_str("iterator"),
            Self::Pointer(target) => write!(f, "pointer({target})"),
            Self::Array(length, element) => write!(f, "array({length}, {element})"),
            Self::List(element) => write!(f, "list({element})"),
            Self::Set(element) => write!(f, "set({element})"),
            Self::Map(entry) => f.write_str(&entry.to_string().replacen("pair", "map", 1)),
            Self::Optional(value) => write!(f, "optional({value})"),
            Self::Variant(shapes) => write!(f, "variant({})", joined(shapes, ", ")),
            Self::Tuple(shapes) => write!(f, "tuple({})", joined(shapes, ", ")),
            Self::Pair(parts) => write!(f, "pair({}, {})", parts[0].shape, parts[1].shape),
            Self::Maybe(member) => write!(f, "maybe({member})"),
            Self::Bytes(size, inner) => write!(f, "bytes({size}, {inner})"),
            Self::Ticks([above, below], count) => write!(f, "ticks({above}, {below}, {count})"),
            Self::Named(name) => f.write_str(&quoted(name)),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("bool"),
            Self::Signed(bytes) => write!(f, "int{}", bytes * 8),
            Self::Unsigned(bytes) => write!(f, "uint{}", bytes * 8),
            Self::Float(bytes) => write!(f, "float{}", bytes * 8),
        }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.name, self.shape)?;
        let mut clauses =
            [("in", &self.units), ("of", &self.owner)].into_iter().filter(|it| !it.1.is_empty());
        clauses.try_for_each(|(word, text)| write!(f, " {word} {}", quoted(text)))
    }
}

impl Definition {
    fn entry(&self, name: &str) -> String {
        match self {
            Self::Record { is_union, parts } => format!(
                "{} {} {{{}}}",
                if *is_union { "union" } else { "class" },
                quoted(name),
                joined(parts, "; ")
            ),
            Self::Enum { number, enumerators } => {
                let enumerators = enumerators.iter().map(|(name, value)| format!("{name} = {value}"));
                format!("enum {}: {number} {{{}}}", quoted(name), joined(enumerators, "; "))
            }
        }
    }
}

//! The syntax of the type strings that clang prints.

mod expression;
mod lexer;
mod parser;

use cxxray_model::{Builtin, FunctionType, Qualifiers, RefKind};
pub(super) use expression::Expression;
pub(super) use parser::parse;

/// A type whose names are not yet looked up.
#[derive(Debug, PartialEq)]
pub(super) enum Syntax<'a> {
    Builtin(Builtin),
    Named(Name<'a>),
    Qualified(Qualifiers, Box<Self>),
    Pointer(Box<Self>),
    SizedPointer(Box<Self>, u8),
    Reference(RefKind, Box<Self>),
    MemberPointer { class: Name<'a>, pointee: Box<Self> },
    Array(Box<Self>, Option<u64>),
    Function(Box<FunctionType<Self>>),
    Vector(Box<Self>, u64),
    Complex(Box<Self>),
    Atomic(Box<Self>),
}

impl<'a> Syntax<'a> {
    pub(super) fn split_qualifiers(&self) -> (Qualifiers, &Self) {
        match self {
            Self::Qualified(qualifiers, inner) => (*qualifiers, inner),
            _ => (Qualifiers::default(), self),
        }
    }

    /// The name that this type is, apart from its qualifiers.
    pub(super) fn as_name(&self) -> Option<&Name<'a>> {
        match self.split_qualifiers().1 {
            Self::Named(name) => Some(name),
            _ => None,
        }
    }
}

/// A name, perhaps qualified.
#[derive(Debug, PartialEq)]
pub(super) struct Name<'a> {
    pub(super) text: &'a str,
    /// Whether it starts with `::`.
    pub(super) is_global: bool,
    /// Whether `struct`, `class`, `union` or `enum` comes before it.
    pub(super) is_tag: bool,
    pub(super) qualifier: Vec<Segment<'a>>,
    pub(super) last: Segment<'a>,
}

impl<'a> Name<'a> {
    pub(super) fn segments(&self) -> impl Iterator<Item = &Segment<'a>> {
        self.qualifier.iter().chain([&self.last])
    }
}

/// What stands between two `::`.
#[derive(Debug, PartialEq)]
pub(super) struct Segment<'a> {
    pub(super) head: Head<'a>,
    pub(super) arguments: Option<Vec<ArgumentSyntax<'a>>>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Head<'a> {
    Identifier(&'a str),
    AnonymousNamespace,
    /// An unnamed record or enum, or a closure.
    Unnamed {
        line: u32,
        column: u32,
    },
    /// `decltype` or `typeof`, with the operand if that is a mere name.
    TypeOf(Option<Box<Name<'a>>>),
}

#[derive(Debug, PartialEq)]
pub(super) struct ArgumentSyntax<'a> {
    pub(super) text: &'a str,
    pub(super) form: ArgumentForm<'a>,
}

#[derive(Debug, PartialEq)]
pub(super) enum ArgumentForm<'a> {
    /// A type, or a name that lookup may show to be a template or a constant.
    Type(Syntax<'a>),
    Value(Expression<'a>),
}

/// The identifiers and keywords in a type string.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character| !lexer::is_word_character(character)).filter(|word| !word.is_empty())
}

//! Nodes whose Rust type says what they are. Each dereferences to its [`Node`].

use std::ops::Deref;

use super::{Category, Details, Error, Node, Subject};
use crate::dump::raw::Class;

/// A kind of node. A program can add its own, by testing [`Node::kind`].
pub trait Typed<'a>: Sized {
    /// The node as this kind, if it is one.
    fn cast(node: Node<'a>) -> Option<Self>;
}

macro_rules! typed_nodes {
    ($($(#[$doc:meta])* $name:ident: $class:pat,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name<'a>(Node<'a>);

        impl<'a> Typed<'a> for $name<'a> {
            fn cast(node: Node<'a>) -> Option<Self> {
                matches!(node.class(), $class).then_some(Self(node))
            }
        }

        impl<'a> Deref for $name<'a> {
            type Target = Node<'a>;

            fn deref(&self) -> &Node<'a> {
                &self.0
            }
        }

        impl From<$name<'_>> for Subject {
            fn from(node: $name) -> Self {
                node.0.into()
            }
        }
    )*};
}

typed_nodes! {
    /// One opening of a namespace.
    Namespace: Class::Namespace,
    /// A struct, class or union: a declaration, a definition, a template's pattern or a specialization.
    Record: Class::Record,
    /// An enum.
    Enum: Class::Enum,
    /// A template of any kind. Its pattern and its instances are among its children.
    Template: Class::Template,
    /// A function, method, constructor, destructor or conversion.
    Function: Class::Function,
    /// A function's parameter.
    Parameter: Class::Parameter,
    /// A global, local or static member variable.
    Variable: Class::Variable,
    /// A non-static data member.
    Field: Class::Field,
    /// Statements in braces, a `try`, or the body of a coroutine.
    Block: Class::Block,
    /// An `if` or a `switch`.
    Branch: Class::Branch,
    /// A `for`, `while` or `do`.
    Loop: Class::Loop,
    /// A `return` or `co_return`.
    Return: Class::Return,
    /// A call of a function, a method or an overloaded operator.
    Call: Class::Call,
    /// A conversion, written or implicit.
    Cast: Class::ExplicitCast | Class::ImplicitCast,
    /// An expression that names a declaration or a member.
    Reference: Class::Reference,
    /// A built-in operator with one or two operands.
    Operator: Class::Operator,
    /// A number, character, string, `true`, `false` or `nullptr`.
    Literal: Class::Literal,
}

fn expressions(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.children().filter(|child| child.category() == Category::Expression)
}

fn read(node: Node, fact: fn(&Details) -> Option<&str>) -> Result<String, Error> {
    Ok(fact(&node.details()?).unwrap_or_default().to_owned())
}

impl<'a> Record<'a> {
    /// Whether it has a body.
    pub fn is_definition(self) -> bool {
        self.0.is_definition()
    }

    /// Its non-static data members.
    pub fn fields(self) -> impl Iterator<Item = Field<'a>> {
        self.0.children().filter_map(Field::cast)
    }

    /// Its member functions, implicit ones included and templates left out.
    pub fn methods(self) -> impl Iterator<Item = Function<'a>> {
        self.0.children().filter_map(Function::cast)
    }
}

impl<'a> Function<'a> {
    /// Its parameters.
    pub fn parameters(self) -> impl Iterator<Item = Parameter<'a>> {
        self.0.children().filter_map(Parameter::cast)
    }

    /// Its body, if this declaration has it.
    pub fn body(self) -> Option<Block<'a>> {
        self.0.children().find_map(Block::cast)
    }
}

impl<'a> Variable<'a> {
    /// What it starts as.
    pub fn initializer(self) -> Option<Node<'a>> {
        expressions(self.0).next()
    }
}

impl<'a> Return<'a> {
    /// What it returns.
    pub fn value(self) -> Option<Node<'a>> {
        expressions(self.0).next()
    }
}

impl<'a> Call<'a> {
    /// The name that is called, unless the function is the result of some other expression.
    pub fn callee(self) -> Option<Reference<'a>> {
        let mut layers = std::iter::successors(self.0.children().next(), |node| node.children().next());
        layers.find(|node| node.class() != Class::ImplicitCast).and_then(Reference::cast)
    }

    /// Its arguments. Those of an overloaded operator start with its first operand.
    pub fn arguments(self) -> impl Iterator<Item = Node<'a>> {
        self.0.children().skip(1)
    }
}

impl<'a> Cast<'a> {
    /// What is converted.
    pub fn operand(self) -> Option<Node<'a>> {
        expressions(self.0).next()
    }

    /// Clang's name for the conversion, such as `IntegralCast`.
    pub fn conversion(self) -> Result<String, Error> {
        read(self.0, Details::conversion)
    }
}

impl<'a> Reference<'a> {
    /// The declaration that it names, if the tree has it.
    pub fn target(self) -> Result<Option<Node<'a>>, Error> {
        Ok(self.0.details()?.referenced().and_then(|id| self.0.resolve(id)))
    }
}

impl<'a> Operator<'a> {
    /// Its sign, such as `+=`.
    pub fn symbol(self) -> Result<String, Error> {
        read(self.0, Details::operator)
    }

    /// Its operands, from left to right.
    pub fn operands(self) -> impl Iterator<Item = Node<'a>> {
        self.0.children()
    }
}

impl Literal<'_> {
    /// Its value as clang prints it. A string keeps its quotes, and `nullptr` has none.
    pub fn value(self) -> Result<String, Error> {
        read(self.0, Details::value)
    }
}

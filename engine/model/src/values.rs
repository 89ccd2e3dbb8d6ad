//! Initial values, as far as the dump lets them be worked out.

use serde::{Deserialize, Serialize};

/// The value of an initializer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Constant {
    /// An integer, `bool`, character or enumerator.
    Integer(i128),
    /// A `float` or `double`, already rounded to its type.
    Float(f64),
    /// A `long double` literal, in decimal.
    LongDouble(String),
    /// A narrow string literal, without its final NUL.
    String(Vec<u8>),
    /// A null pointer.
    Null,
    /// `{}` or `T()`: zero, or for a class whatever its default constructor gives.
    Default,
    /// The elements of an array or initializer list, or an aggregate's bases and then its named or
    /// anonymous fields. Those left out at the end are [`Constant::Default`].
    List(Vec<Constant>),
    /// A call of a constructor with these arguments. Default arguments are left out.
    Construct(Vec<Constant>),
    /// An expression that only running the program would evaluate.
    NotConstant,
}

/// The effect of a constructor without parameters.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DefaultConstructor {
    /// Its written member initializers, then the `member = value` statements of its body.
    pub assignments: Vec<Assignment>,
    /// Whether it does something else too: calls, loops, or arguments for a base.
    pub does_more: bool,
}

/// A value given to a member.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Assignment {
    /// The way from `this` to the member. The first step may name an inherited member.
    pub path: Vec<Step>,
    /// The value.
    pub value: Constant,
}

/// One step from an object to a part of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Step {
    /// `.name`. Anonymous structs and unions take no step.
    Member(String),
    /// `[index]`.
    Index(u64),
}

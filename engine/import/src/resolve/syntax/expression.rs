//! The simple constant expressions that stand as template arguments in a type string.

use super::lexer::Token;
use super::parser::Parser;
use super::{Name, Syntax};

/// Operators from the loosest to the tightest.
const PRECEDENCE: [&[&str]; 3] = [&["|"], &["+", "-"], &["*", "/", "%"]];
/// Longer chains of operators are not worth evaluating.
const MAX_TOKENS: usize = 64;

#[derive(Debug, PartialEq)]
pub(in crate::resolve) enum Expression<'a> {
    Integer(i128),
    Null,
    Name(Name<'a>),
    Binary(&'a str, Box<(Self, Self)>),
    /// Anything else. It could have any value.
    Unknown,
}

impl<'a> Parser<'a> {
    /// Takes all tokens before `end`.
    pub(super) fn expression_until(&mut self, end: usize) -> Expression<'a> {
        let expression = (end - self.position <= MAX_TOKENS).then(|| self.binary(0)).flatten();
        let expression = expression.filter(|_| self.position == end);
        self.position = end;
        expression.unwrap_or(Expression::Unknown)
    }

    fn binary(&mut self, level: usize) -> Option<Expression<'a>> {
        let Some(operators) = PRECEDENCE.get(level) else { return self.nested(Self::operand) };
        let mut left = self.binary(level + 1)?;
        while let Some(Token::Symbol(operator)) = self.peek()
            && operators.contains(&operator)
        {
            self.position += 1;
            left = Expression::Binary(operator, Box::new((left, self.binary(level + 1)?)));
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<Expression<'a>> {
        match self.next()? {
            Token::Number(number) => integer(number).map(Expression::Integer),
            Token::Character(character) => character_code(character).map(Expression::Integer),
            Token::Word("true") => Some(Expression::Integer(1)),
            Token::Word("false") => Some(Expression::Integer(0)),
            Token::Word("nullptr") => Some(Expression::Null),
            Token::Symbol("-") => match self.next()? {
                Token::Number(number) if !number.contains('U') => {
                    Some(Expression::Integer(-integer(number)?))
                }
                _ => None,
            },
            Token::Symbol("(") => self.cast_or_group(),
            _ => {
                self.position -= 1;
                self.name().map(Expression::Name)
            }
        }
    }

    /// Clang writes `(short)3` and `(Mode)7` for values that have no literal, so the cast changes nothing.
    fn cast_or_group(&mut self) -> Option<Expression<'a>> {
        let start = self.position;
        if let Some(Syntax::Builtin(_) | Syntax::Named(_)) = self.type_id()
            && self.eat_symbol(")")
            && let Some(Token::Number(number)) = self.next()
        {
            return integer(number).filter(|&value| value < 128).map(Expression::Integer);
        }
        self.position = start;
        let inner = self.binary(0)?;
        self.expect(")").map(|()| inner)
    }
}

fn integer(literal: &str) -> Option<i128> {
    literal.trim_end_matches(['U', 'L']).parse::<u64>().ok().map(i128::from)
}

fn character_code(literal: &str) -> Option<i128> {
    let code = match literal.strip_prefix('\\') {
        None => u32::from(literal.parse::<char>().ok()?),
        Some(escape) if escape.starts_with(['x', 'u', 'U']) => u32::from_str_radix(&escape[1..], 16).ok()?,
        Some(escape) => u32::from(crate::resolve::constants::simple_escape(*escape.as_bytes().first()?)?),
    };
    Some(code.into())
}

//! Evaluates initializers, enumerators and the values in template arguments.

use cxxray_model::{Argument, Builtin, Constant, Decl, EnumId, Enumerator, NodeId, Type, TypeId};

use super::lookup::{Entity, Wanted};
use super::names::Meaning;
use super::syntax::Expression;
use super::type_strings::Site;
use super::{Resolver, details};
use crate::dump::{Flags, Kind, Node, NodeIndex};

/// Lists nest no deeper than this, so that dropping and cloning them cannot overflow the stack.
const MAX_LIST_DEPTH: usize = 64;

impl Resolver<'_> {
    /// Evaluates enumerators and `const` variables in dump order, so that each can use those before it.
    pub(super) fn evaluate_constants(&mut self) {
        let unit = self.unit;
        for (index, node) in unit.nodes().filter(|(_, node)| !node.has(Flags::PATTERN)) {
            match (node.kind, self.entities.get(&node.id)) {
                (Kind::Enum, Some(&Entity::Type(Decl::Enum(id)))) if self.enums[id].node == index => {
                    self.define_enum(id)
                }
                (Kind::Variable, _) if unit[node.plainest_type()].starts_with("const ") => {
                    let value = self.initializer(index, &[]);
                    let value =
                        value.filter(|value| !matches!(value, Constant::List(_) | Constant::NotConstant));
                    self.constants.extend(value.map(|value| (node.id, value)));
                }
                _ => {}
            }
        }
    }

    fn define_enum(&mut self, id: EnumId) {
        let unit = self.unit;
        let node = self.enums[id].node;
        if !unit[node].ty.is_empty() {
            self.model.enums[id].fixed_type =
                Some(match Builtin::from_spelling(&unit[unit[node].plainest_type()]) {
                    Some(builtin) if !self.entities.contains_key(&unit[node].target) => {
                        self.intern(Type::Builtin(builtin))
                    }
                    _ => self.declared_type(node),
                });
        }
        let mut next = 0;
        // Clang instantiates the enumerators of a template's scoped enum only once code names one.
        let pattern = self.patterns.of(unit, node).filter(|_| unit.child(node, Kind::Enumerator).is_none());
        for (index, enumerator) in
            unit.children_of_kind(pattern.unwrap_or(node), |kind| kind == Kind::Enumerator)
        {
            let value = match self.initializer(index, &[]) {
                Some(Constant::Integer(value)) => value,
                // It depends on a parameter, and so may those after it.
                Some(_) if pattern.is_some() => break,
                _ => next,
            };
            next = value.saturating_add(1);
            self.constants.insert(enumerator.id, Constant::Integer(value));
            let (name, comment) = (unit[enumerator.name].to_owned(), details::comment(unit, index));
            self.model.enums[id].enumerators.push(Enumerator { name, value, comment });
        }
    }

    /// The value of the last expression under `owner`. `parameters` gives the values of template parameters.
    pub(super) fn initializer(&self, owner: NodeIndex, parameters: &[(NodeId, i128)]) -> Option<Constant> {
        let (expression, _) = self.unit.children_of_kind(owner, Kind::is_code).last()?;
        Some(self.evaluate(expression, parameters))
    }

    pub(super) fn evaluate(&self, expression: NodeIndex, parameters: &[(NodeId, i128)]) -> Constant {
        let unit = self.unit;
        unit.fold(expression, |index, operands| {
            let node = &unit[index];
            let value = match node.kind {
                Kind::Reference => match parameters.iter().find(|(id, _)| *id == node.target) {
                    Some(&(_, value)) => Some(Constant::Integer(value)),
                    None => self.constants.get(&node.target).cloned(),
                },
                Kind::InitializerList | Kind::Construction => self.compound(index, operands),
                _ => self.operation(node, operands),
            };
            value.unwrap_or(Constant::NotConstant)
        })
    }

    fn compound(&self, index: NodeIndex, mut operands: Vec<Constant>) -> Option<Constant> {
        let unit = self.unit;
        let node = &unit[index];
        if unit.ancestors(index).take_while(|&outer| unit[outer].kind.is_code()).nth(MAX_LIST_DEPTH).is_some()
        {
            return None;
        }
        if node.kind == Kind::Construction {
            let is_nullopt =
                |(_, only): (_, &Node)| self.bare_type(only).trim_start_matches("std::") == "nullopt_t";
            if unit.children(index).next().is_some_and(is_nullopt)
                && self.bare_type(node).contains("optional<")
            {
                return Some(Constant::Default);
            }
            operands.truncate(
                unit.children(index).take_while(|(_, it)| it.kind != Kind::DefaultArgument).count(),
            );
            return Some(if operands.is_empty() { Constant::Default } else { Constant::Construct(operands) });
        }
        if node.has(Flags::HAS_FILLER) && !operands.is_empty() {
            operands.remove(0);
        }
        let has_own_type =
            unit.children(index).next().is_some_and(|(_, only)| self.bare_type(only) == self.bare_type(node));
        match operands.len() {
            0 => Some(Constant::Default),
            1 if has_own_type => operands.pop(),
            // The reader keeps only the first element of a variable's list.
            _ => (!self.is_in_variable(index)).then_some(Constant::List(operands)),
        }
    }

    fn is_in_variable(&self, expression: NodeIndex) -> bool {
        let mut kinds = self.unit.ancestors(expression).map(|outer| self.unit[outer].kind);
        kinds.find(|kind| !kind.is_code()) == Some(Kind::Variable)
    }

    fn bare_type(&self, node: &Node) -> &str {
        self.unit[node.plainest_type()].trim_start_matches("const ").trim_start_matches("volatile ")
    }

    fn operation(&self, node: &Node, mut operands: Vec<Constant>) -> Option<Constant> {
        let (name, text) = (&self.unit[node.name], &self.unit[node.value]);
        let ty = Builtin::from_spelling(self.bare_type(node));
        let value = match (node.kind, operands.as_slice()) {
            (Kind::ConstantExpression | Kind::IntegerLiteral, _) if let Some(value) = integer(text) => {
                Constant::Integer(value)
            }
            (Kind::FloatLiteral, _) if ty == Some(Builtin::LongDouble) => {
                Constant::LongDouble(text.to_owned())
            }
            (Kind::FloatLiteral, _) => Constant::Float(text.parse().ok()?),
            (Kind::StringLiteral, _) => Constant::String(string_literal(text)?),
            (Kind::NullLiteral, _) => Constant::Null,
            (Kind::ValueInitialization, _) => Constant::Default,
            // It stands for the member's own initializer, so it is no zero.
            (Kind::DefaultInitializer, _) => return Some(Constant::Default),
            (Kind::Cast, _) if name.starts_with("NullTo") => Constant::Null,
            (Kind::Cast, _) if name == "IntegralToPointer" || name == "UserDefinedConversion" => return None,
            (Kind::Cast | Kind::Wrapper | Kind::ConstantExpression, _) => operands.pop()?,
            (Kind::Unary, [operand]) => unary(name, operand)?,
            (Kind::Binary, [left, right]) => binary(name, left, right)?,
            (Kind::Conditional, &[Constant::Integer(condition), _, _]) => {
                operands.swap_remove(if condition == 0 { 2 } else { 1 })
            }
            _ => return None,
        };
        match ty {
            Some(ty) => self.converted(value, ty),
            None => Some(value),
        }
    }

    fn converted(&self, value: Constant, ty: Builtin) -> Option<Constant> {
        let number = match value {
            Constant::Integer(value) if !ty.is_floating() => {
                return Some(Constant::Integer(self.target.wrap(value, ty)));
            }
            Constant::Integer(value) if ty == Builtin::LongDouble => {
                return Some(Constant::LongDouble(value.to_string()));
            }
            Constant::Integer(value) if ty == Builtin::Float => f64::from(value as f32),
            Constant::Integer(value) => value as f64,
            Constant::Float(value) => value,
            Constant::LongDouble(ref text) if ty != Builtin::LongDouble => text.parse().ok()?,
            Constant::Default if ty.is_floating() => 0.0,
            Constant::Default => return Some(Constant::Integer(0)),
            other => return Some(other),
        };
        Some(match ty {
            Builtin::Float => Constant::Float(f64::from(number as f32)),
            Builtin::Bool => Constant::Integer((number != 0.0).into()),
            _ if ty.is_floating() => Constant::Float(number),
            _ => Constant::Integer(number as i128),
        })
    }

    /// `value` as an object of the integer or enum type `ty` would hold it.
    pub(super) fn wrapped(&self, value: i128, ty: TypeId) -> Option<i128> {
        let builtin = match *self.model.shape(ty) {
            Type::Builtin(builtin) => builtin,
            Type::Enum(id) => self.target.enum_type(&self.model, id)?,
            _ => return None,
        };
        // The dump cuts wider values to 64 bits.
        (self.target.builtin(builtin).size <= 8).then(|| self.target.wrap(value, builtin))
    }

    /// The value of an expression in a type string. Its operands have no types, so only small values are sure.
    pub(super) fn evaluate_written(&mut self, expression: &Expression, site: Site) -> Option<i128> {
        match expression {
            Expression::Integer(value) => Some(*value),
            Expression::Name(name) => match self.meanings(name, Wanted::Anything, site).as_slice() {
                [meaning] => self.value_of(meaning),
                _ => None,
            },
            Expression::Binary(operator, operands) => {
                let is_small = |value: &i128| (0..=i128::from(i32::MAX)).contains(value);
                let left = self.evaluate_written(&operands.0, site).filter(is_small)?;
                let right = self.evaluate_written(&operands.1, site).filter(is_small)?;
                integer_binary(operator, left, right).filter(is_small)
            }
            Expression::Null | Expression::Unknown => None,
        }
    }

    pub(super) fn value_of(&self, meaning: &Meaning) -> Option<i128> {
        match *meaning {
            Meaning::Bound(Argument::Integer { value, .. }) => Some(value),
            Meaning::Value(node)
                if let Some(&Constant::Integer(value)) = self.constants.get(&self.unit[node].id) =>
            {
                Some(value)
            }
            _ => None,
        }
    }
}

pub(super) fn integer(text: &str) -> Option<i128> {
    match text {
        "true" => Some(1),
        "false" => Some(0),
        _ => text.parse().ok(),
    }
}

fn unary(operator: &str, operand: &Constant) -> Option<Constant> {
    Some(match (operator, operand) {
        ("+" | "__extension__", _) => operand.clone(),
        ("-", Constant::Integer(value)) => Constant::Integer(value.checked_neg()?),
        ("-", Constant::Float(value)) => Constant::Float(-value),
        ("-", Constant::LongDouble(text)) => {
            Constant::LongDouble(text.strip_prefix('-').map_or_else(|| format!("-{text}"), str::to_owned))
        }
        ("~", Constant::Integer(value)) => Constant::Integer(!value),
        ("!", Constant::Integer(value)) => Constant::Integer((*value == 0).into()),
        _ => return None,
    })
}

fn binary(operator: &str, left: &Constant, right: &Constant) -> Option<Constant> {
    match (left, right) {
        (&Constant::Integer(left), &Constant::Integer(right)) => {
            integer_binary(operator, left, right).map(Constant::Integer)
        }
        (Constant::Float(left), Constant::Float(right)) => Some(Constant::Float(match operator {
            "+" => left + right,
            "-" => left - right,
            "*" => left * right,
            "/" => left / right,
            _ => return None,
        })),
        _ => None,
    }
}

fn integer_binary(operator: &str, left: i128, right: i128) -> Option<i128> {
    match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        "%" => left.checked_rem(right),
        "<<" => left.checked_shl(right.try_into().ok()?),
        ">>" => left.checked_shr(right.try_into().ok()?),
        "&" => Some(left & right),
        "|" => Some(left | right),
        "^" => Some(left ^ right),
        "&&" => Some((left != 0 && right != 0).into()),
        "||" => Some((left != 0 || right != 0).into()),
        "==" => Some((left == right).into()),
        "!=" => Some((left != right).into()),
        "<" => Some((left < right).into()),
        ">" => Some((left > right).into()),
        "<=" => Some((left <= right).into()),
        ">=" => Some((left >= right).into()),
        _ => None,
    }
}

/// The bytes of a narrow string literal as clang prints it: with simple escapes, and three octal digits for the rest.
fn string_literal(text: &str) -> Option<Vec<u8>> {
    let mut rest = text.trim_start_matches("u8").strip_prefix('"')?.strip_suffix('"')?.as_bytes();
    let mut bytes = Vec::new();
    loop {
        let (byte, length) = match *rest {
            [] => return Some(bytes),
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
                ((a & 3) << 6 | (b & 7) << 3 | c & 7, 4)
            }
            [b'\\', escape, ..] => (simple_escape(escape)?, 2),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

pub(super) fn simple_escape(letter: u8) -> Option<u8> {
    let position = b"abtnvfr".iter().position(|&known| known == letter);
    position.map(|position| 7 + position as u8).or(b"\\'\"".contains(&letter).then_some(letter))
}

//! `[Length(...)]`: how many elements a program will expect behind a pointer.

use super::{Found, Node, Objects, Place, name_length};

/// A longer expression is refused, which also bounds its nesting.
const MAX_LENGTH: usize = 200;

/// The value of whole numbers and paths joined by `+ - * / %` and parentheses. `value_of` gives that of a path.
pub fn evaluate_length(text: &str, value_of: &mut dyn FnMut(&str) -> Option<f64>) -> Option<f64> {
    let mut expression = Expression { rest: Some(text).filter(|text| text.len() <= MAX_LENGTH)?, value_of };
    expression.sum().filter(|_| expression.rest.trim().is_empty())
}

struct Expression<'a> {
    rest: &'a str,
    value_of: &'a mut dyn FnMut(&str) -> Option<f64>,
}

impl Expression<'_> {
    fn take(&mut self, symbols: &str) -> Option<char> {
        self.rest = self.rest.trim_start();
        let symbol = self.rest.chars().next().filter(|&next| symbols.contains(next))?;
        self.rest = &self.rest[1..];
        Some(symbol)
    }

    fn sum(&mut self) -> Option<f64> {
        let mut value = self.product()?;
        while let Some(operator) = self.take("+-") {
            value += if operator == '+' { self.product()? } else { -self.product()? };
        }
        Some(value)
    }

    fn product(&mut self) -> Option<f64> {
        let mut value = self.operand()?;
        while let Some(operator) = self.take("*/%") {
            value = match (operator, self.operand()?) {
                ('*', right) => value * right,
                ('/', right) => (value / right).trunc(),
                (_, right) => value % right,
            };
        }
        Some(value)
    }

    fn operand(&mut self) -> Option<f64> {
        if self.take("(").is_some() {
            return self.sum().filter(|_| self.take(")").is_some());
        }
        let end = self.rest.find(|next| " +-*/%()".contains(next)).unwrap_or(self.rest.len());
        let word;
        (word, self.rest) = self.rest.split_at(end);
        match word.chars().next()? {
            '0'..='9' => word.parse::<u64>().ok().map(|number| number as f64),
            _ if name_length(word.as_bytes()) == 0 => None,
            _ => (self.value_of)(word),
        }
    }
}

impl Objects {
    /// The count that the annotation of the pointer at a place gives, where objects can tell it.
    pub fn annotated_length(&self, place: &Place) -> Option<f64> {
        let expression = self.node(place)?.member?.annotations.length.as_ref()?;
        let mut owner = place.split()?.0;
        while self.node(&owner)?.shape().is_none() {
            owner = owner.split()?.0;
        }
        let owner = self.path(&owner);
        evaluate_length(expression, &mut |sibling| match self
            .resolve(&format!("{owner}.{sibling}"), |name| self.roster().find(name))
            .ok()?
        {
            Found::Address(address) => self.node(&address.place)?.scalar_text().parse().ok(),
            Found::Constant => None,
        })
    }

    /// How many elements lie side by side from a place on.
    pub fn elements_from(&self, place: &Place) -> u64 {
        let in_list =
            place.split().and_then(|(list, index)| self.node(&list).and_then(Node::len)?.checked_sub(index));
        in_list.unwrap_or(1)
    }
}

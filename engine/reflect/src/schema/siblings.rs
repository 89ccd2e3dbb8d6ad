//! The annotations that name other members: `[Length(...)]` and `[Tag(...)]`.

use cxxray_model::Model;

use super::suggestion::suggest;
use super::{Member, RecordInfo, Schema};

/// An annotation that a program could not follow.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}[{annotation}] of {member} {cause}")]
pub struct SiblingError {
    /// Empty, or a file and line with a colon and a space.
    place: String,
    member: String,
    annotation: String,
    cause: String,
}

impl Schema {
    /// Refuses the first length or tag that names no reflected member, or allocator that is unknown.
    pub fn check_siblings(&self, model: &Model) -> Result<(), SiblingError> {
        let mut members = self.records().flat_map(|(_, info)| info.members.iter().map(move |it| (info, it)));
        members.try_for_each(|(info, member)| self.check_member(model, info, member))
    }

    fn check_member(&self, model: &Model, info: &RecordInfo, member: &Member) -> Result<(), SiblingError> {
        let error_in = |name: &str, text: &str, cause: String| SiblingError {
            place: member.location.map(|it| format!("{}: ", model.place(it))).unwrap_or_default(),
            member: format!("{}::{}", info.name, member.name),
            annotation: format!("{name}({text})"),
            cause,
        };
        if let (Some(text), None) = (&member.annotations.allocator, member.annotations.allocator()) {
            return Err(error_in("Allocator", text, "is not `new`, `new[]` or `malloc`.".to_owned()));
        }
        let annotations = [("Length", &member.annotations.length), ("Tag", &member.annotations.tag)];
        for (name, text) in annotations.into_iter().filter_map(|(name, text)| Some((name, text.as_ref()?))) {
            let error = |cause| error_in(name, text, cause);
            let (siblings, mut unknown) = (self.member_names(info), None);
            let mut note = |path: &str| {
                let first =
                    path.split(['.', '[']).next().and_then(|it| it.rsplit("::").next()).unwrap_or(path);
                if !siblings.contains(&first) {
                    unknown.get_or_insert_with(|| first.to_owned());
                }
                Some(1.0)
            };
            // To the arithmetic, the arrow would be a minus.
            evaluate_length(&text.replace("->", "."), &mut note).ok_or_else(|| {
                error("is not an expression of members, whole numbers and `+ - * / %`.".to_owned())
            })?;
            if let Some(unknown) = unknown {
                let others = siblings.into_iter().filter(|&sibling| sibling != member.name);
                return Err(error(format!(
                    "names `{unknown}`, which is no reflected member.{}",
                    suggest(&unknown, others)
                )));
            }
        }
        Ok(())
    }

    /// Those of a record and of its bases.
    fn member_names<'a>(&'a self, info: &'a RecordInfo) -> Vec<&'a str> {
        let inherited = info.bases.iter().flat_map(|base| self.member_names(&self[base.record]));
        info.members.iter().map(|member| member.name.as_str()).chain(inherited).collect()
    }
}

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
            first if !(first.is_alphabetic() || "_:$".contains(first)) => None,
            _ => (self.value_of)(word),
        }
    }
}

//! Works out what a constructor without parameters does, as far as it only stores constants.

use cxxray_model::{Assignment, Constant, DefaultConstructor, Step};

use super::Resolver;
use crate::dump::{Kind, NodeIndex};

impl Resolver<'_> {
    /// The effect of a constructor, if the unit has its body.
    pub(super) fn constructor_effect(&self, constructor: NodeIndex) -> Option<DefaultConstructor> {
        let unit = self.unit;
        let (body, _) = unit.child(constructor, Kind::Block)?;
        let mut effect = DefaultConstructor::default();
        for (index, initializer) in unit.children_of_kind(constructor, |kind| kind == Kind::MemberInitializer)
        {
            let Some((expression, node)) = unit.children(index).next() else { continue };
            let value = self.evaluate(expression, &[]);
            let is_implicit = matches!(node.kind, Kind::DefaultInitializer | Kind::Construction)
                && value == Constant::Default;
            if is_implicit {
                continue;
            }
            match &unit[initializer.name] {
                "" => effect.does_more = true,
                name => {
                    effect.assignments.push(Assignment { path: vec![Step::Member(name.to_owned())], value })
                }
            }
        }
        for (statement, _) in unit.children(body) {
            match self.assignments(statement) {
                Some(assignments) => effect.assignments.extend(assignments),
                None => effect.does_more = true,
            }
        }
        Some(effect)
    }

    /// `a = value`, or `a = b = value`.
    fn assignments(&self, statement: NodeIndex) -> Option<Vec<Assignment>> {
        let unit = self.unit;
        let mut paths = Vec::new();
        let mut expression = statement;
        loop {
            let mut operands = unit.children(expression).map(|(index, _)| index);
            match (unit[expression].kind, &unit[unit[expression].name]) {
                (Kind::Binary, "=") => paths.push(self.member_path(operands.next()?)?),
                (Kind::Cast, "LValueToRValue") if unit.child(expression, Kind::Binary).is_some() => {}
                _ => break,
            }
            expression = operands.next()?;
        }
        let value = self.evaluate(expression, &[]);
        (!paths.is_empty())
            .then(|| paths.into_iter().map(|path| Assignment { path, value: value.clone() }).collect())
    }

    /// The way from `this` to the object that an expression names, if it passes through no pointer.
    fn member_path(&self, mut expression: NodeIndex) -> Option<Vec<Step>> {
        let unit = self.unit;
        let mut path = Vec::new();
        loop {
            let node = &unit[expression];
            match (node.kind, &unit[node.name]) {
                (Kind::This, _) => return Some(path.into_iter().rev().collect()),
                (Kind::MemberAccess, "") | (Kind::Wrapper, _) => {}
                (Kind::Cast, "ArrayToPointerDecay" | "UncheckedDerivedToBase" | "NoOp") => {}
                (Kind::MemberAccess, name) => path.push(Step::Member(name.to_owned())),
                (Kind::Subscript, _)
                    if let Some(Constant::Integer(index)) = self.initializer(expression, &[]) =>
                {
                    path.push(Step::Index(index.try_into().ok()?));
                }
                _ => return None,
            }
            expression = unit.children(expression).next()?.0;
        }
    }
}

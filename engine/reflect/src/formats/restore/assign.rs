//! Giving a value what a literal says.

use std::rc::Rc;

use super::Restorer;
use crate::formats::statement::{Fault, Form, Literal};
use crate::objects::{Address, Clearing, Found, List, Node, Place, Problem, Storage, Value};

use crate::schema::{Kind, Ownership};

impl<'a> Restorer<'a, '_> {
    pub(super) fn assign(
        &mut self,
        place: &mut Place,
        literal: &'a Literal,
        units: Option<&str>,
    ) -> Result<(), Fault> {
        let at = literal.at;
        let ty = self.objects.existing(place).map_err(|problem| self.fault(at, place, problem))?.ty;
        let mut parts = Vec::new();
        let outcome = match &literal.form {
            Form::List(items) | Form::Unordered(items, _) => {
                self.make_room(place, items.len() as u64).map(|()| parts.extend((0..).zip(items)))
            }
            Form::Blanks(count) => self.make_room(place, *count),
            Form::Sparse(count, fill, items) => {
                let outcome = self.make_room(place, *count);
                if outcome.is_ok() {
                    self.fill(place, *count, fill)?;
                    parts.extend(items.iter().map(|(index, item)| (*index, item)));
                }
                outcome
            }
            Form::Refused(problem) => Err(Problem::clone(problem)),
            Form::Alternative(index, value) => {
                self.objects.select(place, *index).map(|()| parts.push((*index, value)))
            }
            Form::Members(members) if self.objects.node(place).is_some_and(Node::has_labels) => {
                for (label, value) in members {
                    match (self.objects.dictionary.step_named(ty, label), &value.form) {
                        (_, Form::Refused(problem))
                            if matches!(**problem, Problem::UnknownMember(..) | Problem::ReusedName(..)) =>
                        {
                            self.skip(self.fault(value.at, place, Problem::clone(problem)), Some(place))?
                        }
                        (Ok(step), _) => parts.push((step, value)),
                        (Err(problem), _) => self.skip(self.fault(value.at, place, problem), Some(place))?,
                    }
                }
                Ok(())
            }
            form => self.assign_leaf(place, at, form, units),
        };
        if let Err(problem) = outcome {
            return self.skip(self.fault(at, place, problem), Some(place));
        }
        let length = self.objects.node(place).and_then(Node::len);
        for (step, literal) in parts {
            place.steps.push(step);
            match self.objects.node(place) {
                Some(node) if node.rules.is_restored => self.assign(place, literal, units)?,
                // As in Trick, a checkpoint may give an array too many items.
                None if !self.document.is_checkpoint => {
                    let problem = Problem::NoSuchElement { index: step, length: length.unwrap_or(step) };
                    self.skip(self.fault(literal.at, place, problem), None)?;
                }
                _ => {}
            }
            place.steps.pop();
        }
        if let Form::Unordered(_, iteration) = &literal.form {
            self.objects.modify(place, |_, value| {
                value
                    .list_mut()
                    .into_iter()
                    .for_each(|list| list.iteration = Some(Rc::from(iteration.clone())))
            });
        }
        Ok(())
    }

    /// Gives the first `count` elements of a list one value.
    fn fill(&mut self, place: &Place, count: u64, literal: &'a Literal) -> Result<(), Fault> {
        let mut first = place.child(0);
        let Some(initial) = self.objects.node(&first).map(|node| node.value.clone()) else { return Ok(()) };
        self.assign(&mut first, literal, None)?;
        self.objects.modify(place, |_, value| {
            let Some((length, fill)) = value.list().map(List::len).zip(value.child(0).cloned()) else {
                return;
            };
            let mut list = List::filled(length.min(count), fill);
            if length > count {
                list.resize(length, initial);
            }
            *value = list.into();
        });
        Ok(())
    }

    /// Readies a list or a tuple for so many items. An array may have grown since the file was written.
    fn make_room(&mut self, place: &Place, count: u64) -> Result<(), Problem> {
        let node = self.objects.existing(place)?;
        match node.kind() {
            kind if kind.is_resizable() => self.objects.resize(place, count),
            Kind::Array(..) | Kind::StdArray(..) if self.document.is_checkpoint => {
                self.objects.zero(place, Clearing::Whole);
                Ok(())
            }
            Kind::Array(..) | Kind::StdArray(..) => Ok(()),
            Kind::Tuple(parts)
                if count == parts.len() as u64
                    || (!self.document.is_checkpoint && !self.document.catalogs.is_empty()) =>
            {
                Ok(())
            }
            Kind::Tuple(parts) => Err(Problem::WrongLength(parts.len() as u64)),
            _ => Err(expected_for(node)),
        }
    }

    fn assign_leaf(
        &mut self,
        place: &Place,
        at: usize,
        form: &'a Form,
        units: Option<&str>,
    ) -> Result<(), Problem> {
        self.pending.remove(place);
        let node = self.objects.existing(place)?;
        let is_pointer = matches!(node.value, Value::Pointer(_));
        let value = match form {
            Form::Scalar(text) if is_pointer && matches!(&**text, "NULL" | "nullptr" | "0") => Value::NULL,
            // In Trick a bare path stands for its address.
            Form::Scalar(path)
                if is_pointer
                    && path.starts_with(|first: char| {
                        !first.is_ascii() || first.is_alphabetic() || "_$".contains(first)
                    }) =>
            {
                return self.point_when_possible(place, (at, path, 0));
            }
            Form::Pointer(path, 0) if let Some(target) = self.trick_address(node, path) => {
                Value::pointer(Address::of(target))
            }
            Form::Pointer(path, extra) if is_pointer => {
                return self.point_when_possible(place, (at, path, *extra));
            }
            Form::Allocate(count) if node.ownership() == Some(Ownership::Raw) => {
                return self.allocate(place, *count);
            }
            Form::Null if is_pointer => Value::NULL,
            Form::Scalar(text) if node.is_scalar() => self.number(place, text, units)?,
            Form::Character(code) if node.is_scalar() => node.character(*code)?,
            Form::Text(bytes) if node.is_scalar() && !self.document.is_checkpoint => {
                self.number(place, &String::from_utf8_lossy(bytes), None)?
            }
            Form::Bytes(bytes) if node.has_parts() || !node.is_text() => {
                return self.objects.set_bytes(place, bytes);
            }
            Form::Text(bytes) | Form::Bytes(bytes) if node.is_text() || node.len().is_some() => {
                node.parse_text(bytes)?
            }
            _ => return Err(expected_for(node)),
        };
        self.objects.store(place, value);
        Ok(())
    }

    fn number(&mut self, place: &Place, text: &str, units: Option<&str>) -> Result<Value, Problem> {
        let (value, was_truncated) = self.objects.existing(place)?.parse_number(text, units)?;
        if was_truncated && !std::mem::replace(&mut self.has_truncated, true) {
            let path = self.path(place);
            self.warnings.push(format!("Integers drop their fractions. The first is `{path} = {text}`."));
        }
        Ok(value)
    }

    fn point_when_possible(&mut self, place: &Place, target: (usize, &'a str, u64)) -> Result<(), Problem> {
        if self.point(place, target.1, target.2).is_err() {
            self.pending.insert(place.clone(), target);
        }
        Ok(())
    }

    pub(super) fn point(&mut self, place: &Place, path: &str, extra: u64) -> Result<(), Problem> {
        let Found::Address(address) = self.resolve(path)? else {
            return Err(Problem::Expected("a path to a variable"));
        };
        // A later statement may have dropped the element that held the pointer.
        let Some(ty) = self.objects.node(place).map(|node| node.ty) else { return Ok(()) };
        let start = address.place.clone();
        let exact = if extra == 0 { self.objects.aim(ty, address) } else { Err(Problem::NothingThere) };
        let value = exact.or_else(|problem| match problem {
            Problem::WrongTarget(_) | Problem::NothingThere => {
                let by_offset =
                    self.document.is_checkpoint.then(|| self.objects.aim_by_offset(ty, start.clone(), extra));
                let as_bytes = || self.objects.aim_at_bytes(ty, start).filter(|_| extra == 0);
                by_offset.flatten().or_else(as_bytes).ok_or(problem)
            }
            other => Err(other),
        })?;
        self.objects.store(place, value);
        Ok(())
    }

    fn allocate(&mut self, place: &Place, count: u64) -> Result<(), Problem> {
        let node = self.objects.existing(place)?;
        let (&Kind::Pointer(pointer), 1..) = (node.kind(), count) else {
            return Err(Problem::Expected("at least 1"));
        };
        let ty = self.objects.dictionary.schema.intern(Kind::Array(pointer.target, count));
        let id = self.objects.allocate(None, ty, Storage::Local)?;
        self.objects.store(place, Value::pointer(Address::of(Place::of(id).child(0))));
        Ok(())
    }
}

fn expected_for(node: Node) -> Problem {
    Problem::Expected(match node.value {
        _ if node.is_text() => "a string",
        Value::Pointer(_) => "a pointer or null",
        Value::Variant(..) => "an alternative",
        Value::Parts(_) if node.is_raw_union() => "the bytes of a union",
        Value::Parts(_) if node.has_labels() => "a value for each member",
        Value::Parts(_) | Value::List(_) => "a list",
        _ if matches!(node.kind(), Kind::Enum(_)) => "an enumerator or a number",
        _ if *node.kind() == Kind::Bool => "`true` or `false`",
        _ => "a number",
    })
}

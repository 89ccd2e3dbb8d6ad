//! Giving a value what a literal says.

use super::Restorer;
use crate::formats::statement::{Fault, Form, Literal};
use crate::objects::{Address, Dictionary, Found, Node, Place, Problem, Storage, Value};
use crate::schema::units::Units;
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
            Form::List(items) => {
                self.make_room(place, items.len() as u64).map(|()| parts.extend((0..).zip(items)))
            }
            Form::Alternative(index, value) => {
                self.objects.select(place, *index).map(|()| parts.push((*index, value)))
            }
            Form::Members(members) if self.objects.node(place).is_some_and(Node::has_labels) => {
                for (label, value) in members {
                    let step = self.objects.dictionary.step_named(ty, label);
                    parts.push((step.map_err(|problem| self.fault(value.at, place, problem))?, value));
                }
                Ok(())
            }
            form => self.assign_leaf(place, at, form, units),
        };
        outcome.map_err(|problem| self.fault(at, place, problem))?;
        for (step, literal) in parts {
            place.steps.push(step);
            if self.objects.node(place).is_some_and(|node| node.rules.is_restored) {
                self.assign(place, literal, units)?;
            }
            place.steps.pop();
        }
        Ok(())
    }

    /// Readies a list or a tuple for so many items. As in Trick, a checkpoint may give an array too few or too many.
    fn make_room(&mut self, place: &Place, count: u64) -> Result<(), Problem> {
        let node = self.objects.existing(place)?;
        let length = match node.kind() {
            kind if kind.is_resizable() => return self.objects.resize(place, count),
            Kind::Array(..) | Kind::StdArray(..) if self.document.is_checkpoint => {
                self.objects.zero(place);
                return Ok(());
            }
            Kind::Array(_, length) | Kind::StdArray(_, length) => *length,
            Kind::Tuple(parts) => parts.len() as u64,
            _ => return Err(expected_for(node)),
        };
        if count == length { Ok(()) } else { Err(Problem::WrongLength(length)) }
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
            Form::Scalar(text) if is_pointer && matches!(&**text, "NULL" | "0") => Value::NULL,
            // In Trick a bare path stands for its address.
            Form::Scalar(path)
                if is_pointer && path.starts_with(|first: char| first.is_alphabetic() || first == '_') =>
            {
                return self.point_when_possible(place, (at, path, 0));
            }
            Form::Pointer(path, extra) if is_pointer => {
                return self.point_when_possible(place, (at, path, *extra));
            }
            Form::Allocate(count) if node.ownership() == Some(Ownership::Raw) => {
                return self.allocate(place, *count);
            }
            Form::Scalar(text)
                if units.is_none()
                    && let Some(whole) = truncated(node, text) =>
            {
                let value = node.parse_scalar(&whole)?;
                if !std::mem::replace(&mut self.has_truncated, true) {
                    let path = self.path(place);
                    self.warnings
                        .push(format!("Integers drop their fractions. The first is `{path} = {text}`."));
                }
                value
            }
            Form::Scalar(text) if node.is_scalar() => scalar(node, text, units)?,
            Form::Character(code) if node.is_scalar() => node.character(*code)?,
            Form::Text(bytes) if node.is_scalar() && !self.document.is_checkpoint => {
                node.parse_scalar(&String::from_utf8_lossy(bytes))?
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
        let by_offset = self.document.is_checkpoint.then(|| address.place.clone());
        let exact = if extra == 0 { self.objects.aim(ty, address) } else { Err(Problem::NothingThere) };
        let value = exact.or_else(|problem| match problem {
            Problem::WrongTarget(_) | Problem::NothingThere => {
                by_offset.and_then(|start| self.objects.aim_by_offset(ty, start, extra)).ok_or(problem)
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

/// The whole part of a fraction that is given to an integer, which ICG2 and Trick allow.
fn truncated(node: Node, text: &str) -> Option<String> {
    let is_candidate = matches!(node.kind(), Kind::Integer(_)) && text.contains(['.', 'e', 'E']);
    let value = is_candidate.then(|| text.parse::<f64>().ok())??;
    (value.fract().abs() > 0.0).then(|| value.trunc().to_string())
}

fn scalar(node: Node, text: &str, units: Option<&str>) -> Result<Value, Problem> {
    let own = node.member.and_then(|member| member.annotations.units.as_deref()).unwrap_or("1");
    let Some(given) = units.filter(|&given| given != "--" && own != "--" && given != own) else {
        return node.parse_scalar(text);
    };
    let parse = |units: &str| Units::parse(units).ok_or_else(|| Problem::UnknownUnits(units.to_owned()));
    let converted = parse(given)?.convert(Dictionary::parse_double(text)?, parse(own)?);
    let converted = converted.ok_or_else(|| Problem::WrongDimension(given.to_owned(), own.to_owned()))?;
    match *node.kind() {
        Kind::Float(builtin) => Ok(Dictionary::float(builtin, converted)),
        _ => node.parse_scalar(&converted.round().to_string()),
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

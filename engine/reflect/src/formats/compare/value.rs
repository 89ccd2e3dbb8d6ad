//! One value of a file, with what its catalog says of it.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::Tolerance;
use super::tree::{Checkpoint, Tree};
use crate::formats::catalog::{Number, Shape};
use crate::objects::{Dictionary, Step, split_step, strings};
use crate::schema::units::Units;

#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    pub(super) file: &'a Checkpoint,
    pub(super) tree: &'a Tree,
    pub(super) shape: Option<&'a Shape>,
    units: &'a str,
}

impl<'a> Value<'a> {
    pub(super) fn object(file: &'a Checkpoint, index: usize) -> Self {
        let (shape, units) = file.described(&file.objects[index]);
        Self { file, tree: &file.objects[index].tree, shape: shape.map(Shape::inner), units }
    }

    fn part(self, tree: &'a Tree, shape: Option<&'a Shape>) -> Self {
        Self { tree, shape: shape.map(Shape::inner), ..self }
    }

    pub(super) fn members(self) -> impl Iterator<Item = (&'a str, Self)> {
        let members = if let Tree::Members(members) = self.tree { &members[..] } else { &[] };
        let parts = self.shape.and_then(|shape| self.file.catalog.parts(shape)).unwrap_or_default();
        members.iter().enumerate().map(move |(index, (label, tree))| {
            let part = parts.get(index).into_iter().chain(parts).find(|part| part.name == *label);
            let is_key = label == "first" && matches!(self.shape, Some(Shape::Pair(_)));
            let units = part
                .map(|part| part.units.as_str())
                .filter(|it| !it.is_empty() || is_key)
                .unwrap_or(self.units);
            (label.as_str(), Self { units, ..self.part(tree, part.map(|part| &part.shape)) })
        })
    }

    pub(super) fn member(self, label: &str) -> Option<Self> {
        self.members().find(|member| member.0 == label).map(|member| member.1)
    }

    pub(super) fn element(self, index: usize) -> Option<Self> {
        let shape = match self.shape {
            Some(Shape::Tuple(shapes) | Shape::Variant(shapes)) => shapes.get(index),
            shape => shape.and_then(Shape::element),
        };
        match self.tree {
            Tree::List(items) => Some(self.part(items.get(index)?, shape)),
            Tree::Alternative(held, value) if *held == index as u64 => Some(self.part(value, shape)),
            _ => None,
        }
    }

    pub(super) fn child(self, step: Step) -> Option<Self> {
        match step {
            Step::Label(label) => self.member(label),
            Step::Index(index) => self.element(index as usize),
        }
    }

    pub(super) fn elements(self) -> Vec<Self> {
        (0..).map_while(|index| self.element(index).filter(|_| matches!(self.tree, Tree::List(_)))).collect()
    }

    /// A variant's value, and the type or else the index of that.
    pub(super) fn alternative(self) -> Option<(Self, String)> {
        let &Tree::Alternative(index, _) = self.tree else { return None };
        let value = self.element(usize::try_from(index).ok()?)?;
        Some((value, value.shape.map_or_else(|| format!("alternative {index}"), Shape::to_string)))
    }

    /// What a pointer leads to, if that has no name but through pointers. Any other value is itself.
    pub(super) fn target(self) -> Self {
        match self.tree {
            Tree::Link(index, steps) if self.file.objects[*index].is_unnamed() => {
                let (mut value, mut steps) = (Self::object(self.file, *index), steps.as_str());
                while let Some((step, rest)) = split_step(steps)
                    && let Some(inner) = value.child(step)
                {
                    (value, steps) = (inner, rest);
                }
                value
            }
            _ => self,
        }
    }

    /// JSON has some numbers and all enumerators in quotes.
    fn bytes(self) -> Option<&'a [u8]> {
        match self.tree {
            Tree::Word(word) => Some(word.as_bytes()),
            Tree::Text(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// Whether the file gives no value in it.
    pub(super) fn is_blank(self) -> bool {
        match self.tree {
            Tree::Blank => true,
            Tree::Members(_) => self.members().all(|member| member.1.is_blank()),
            Tree::List(_) => {
                matches!(self.shape, Some(Shape::Array(..) | Shape::Tuple(_)))
                    && self.elements().into_iter().all(Self::is_blank)
            }
            _ => false,
        }
    }

    /// It tells nothing of where the pointers in the value lead.
    pub(super) fn fingerprint(self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.each_leaf(&mut |leaf| leaf.bytes().hash(&mut hasher));
        hasher.finish()
    }

    pub(super) fn each_leaf(self, visit: &mut dyn FnMut(Self)) {
        match self.tree {
            Tree::Members(_) => self.members().for_each(|member| member.1.each_leaf(visit)),
            Tree::List(_) => self.elements().into_iter().for_each(|element| element.each_leaf(visit)),
            Tree::Alternative(..) => self.alternative().into_iter().for_each(|it| it.0.each_leaf(visit)),
            Tree::Word(_) | Tree::Text(_) => visit(self),
            Tree::Blank | Tree::Null | Tree::Link(..) => {}
        }
    }

    fn number(self) -> Option<Number> {
        self.shape.and_then(|shape| self.file.catalog.number(shape)).map(|it| it.0)
    }

    /// Its value, unless it is a string, and whether that is floating point.
    fn quantity(self) -> Option<(f64, bool)> {
        let text = str::from_utf8(self.bytes()?)
            .ok()
            .filter(|_| self.shape.is_none_or(|_| self.number().is_some()))?;
        let value = Dictionary::parse_double(text)
            .ok()
            .filter(|_| self.shape.is_some() || matches!(self.tree, Tree::Word(_)))?;
        Some(match self.number() {
            Some(Number::Float(4)) => (f64::from(value as f32), true),
            number => {
                (value, number.map_or(text.parse::<i128>().is_err(), |it| matches!(it, Number::Float(_))))
            }
        })
    }

    /// Whether two numbers, enumerators or strings are the same.
    pub(super) fn equals(self, other: Self, tolerance: Tolerance) -> bool {
        let converts = self.units != other.units && !self.units.is_empty() && !other.units.is_empty();
        let is_same_text = self.bytes().is_some() && self.bytes() == other.bytes();
        if is_same_text && !converts && self.number() == other.number() {
            return true;
        }
        let Some(((old, is_float), (new, is_other_float))) = self.quantity().zip(other.quantity()) else {
            return is_same_text;
        };
        if !(converts || is_float || is_other_float) {
            return is_same_text;
        }
        if is_same_text && (old.is_nan() || (!converts && self.shape.and(other.shape).is_none())) {
            return true;
        }
        let converted = if converts {
            Units::parse(self.units)
                .zip(Units::parse(other.units))
                .and_then(|(then, now)| then.convert(old, now))
        } else {
            Some(old)
        };
        let is_single = other.number() == Some(Number::Float(4));
        // A `long double` may differ in bits that a `double` lacks.
        let is_coarse = self.number() == Some(Number::Float(16)) && other.number() == self.number();
        converted.map(|it| if converts && is_single { f64::from(it as f32) } else { it }).is_some_and(|old| {
            let allowed = tolerance.absolute.max(tolerance.relative * old.abs().max(new.abs()));
            let gap = (old - new).abs();
            (old.to_bits() == new.to_bits() && !is_coarse)
                || (allowed > 0.0 && gap.is_finite() && gap <= allowed)
        })
    }

    /// A short text for people.
    pub(super) fn summary(self) -> String {
        let mut text = String::new();
        match self.tree {
            Tree::Word(_) | Tree::Text(_)
                if self.number().is_some() || matches!(self.tree, Tree::Word(_)) =>
            {
                text = String::from_utf8_lossy(self.bytes().unwrap_or_default()).into_owned();
                text.extend([" ", self.units].into_iter().filter(|_| !self.units.is_empty()));
            }
            Tree::Word(_) | Tree::Text(_) => strings::quote(self.bytes().unwrap_or_default(), &mut text),
            Tree::Null => text.push_str("NULL"),
            Tree::Link(index, steps) => match &self.file.objects[*index] {
                object if object.is_unnamed() => text = format!("a {}{steps}", object.type_name),
                object => text = format!("&{}{steps}", object.name),
            },
            Tree::List(items) => text = format!("a list of {}", items.len()),
            Tree::Alternative(..) => {
                text.extend(self.alternative().map(|(value, name)| format!("{} ({name})", value.summary())))
            }
            Tree::Members(_) | Tree::Blank => match self.shape {
                Some(Shape::Named(name)) => text = format!("a {name}"),
                _ if let Some((key, value)) = self.member("first").zip(self.member("second")) => {
                    text = format!("{{{}, {}}}", key.summary(), value.summary())
                }
                _ => text.push_str("{...}"),
            },
        }
        text
    }
}

//! Describing a dictionary's types for a catalog.

use cxxray_model::Builtin;
use rustc_hash::FxHashSet;

use super::{Definition, Number, Part, Shape, quoted};
use crate::objects::{Dictionary, Node, ObjectId, Objects, Place, Slot, Storage};
use crate::schema::{Kind, TypeRef};

/// The lines of the catalog for some objects, each with its name.
pub(in crate::formats) fn entries<'a>(
    objects: &Objects,
    listed: impl Iterator<Item = (ObjectId, &'a str)>,
) -> Vec<String> {
    let mut describer = Describer::new(&objects.dictionary);
    let (mut entries, mut declared, mut spellings) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
    for (id, name) in listed {
        let (Some(object), Some(Node { ty, member, .. })) =
            (objects.object(id), objects.node(&Place::of(id)))
        else {
            continue;
        };
        if matches!(object.storage, Storage::Extern | Storage::Static) {
            let part = Part {
                units: objects.dictionary.units(member).to_owned(),
                ..Part::of(name, describer.shape(ty))
            };
            entries.push(format!("object {part}"));
        } else if declared.insert(ty) {
            let (spelling, shape) = (objects.dictionary.type_name(ty), describer.shape(ty));
            if spellings.insert(spelling.clone()) && shape != Shape::Named(spelling.clone()) {
                entries.push(format!("type {}: {shape}", quoted(&spelling)));
            }
        }
    }
    // The list grows as it is read.
    let mut next = 0;
    while let Some(&ty) = describer.held.get(next) {
        entries.extend(describer.definition(ty).map(|it| it.entry(&objects.dictionary.type_name(ty))));
        next += 1;
    }
    entries
}

pub(in crate::formats) struct Describer<'a> {
    dictionary: &'a Dictionary,
    /// The classes and enums that have been met other than through a pointer, in order.
    held: Vec<TypeRef>,
    is_held: FxHashSet<TypeRef>,
    is_pointed_to: bool,
}

impl<'a> Describer<'a> {
    pub(in crate::formats) fn new(dictionary: &'a Dictionary) -> Self {
        Self { dictionary, held: Vec::new(), is_held: FxHashSet::default(), is_pointed_to: false }
    }

    pub(in crate::formats) fn shape(&mut self, ty: TypeRef) -> Shape {
        let dictionary = self.dictionary;
        let schema = &dictionary.schema;
        let mut boxed = |ty| Box::new(self.shape(ty));
        match schema[ty] {
            Kind::Void => Shape::Opaque,
            Kind::Record(_) if dictionary.is_held_as_bytes(ty) => self.bytes(ty),
            Kind::Enum(id) if !dictionary.enumerators(id).is_empty() => self.named(ty),
            Kind::Record(_) | Kind::Monostate => self.named(ty),
            Kind::Bool | Kind::Integer(_) | Kind::Float(_) | Kind::Enum(_) => Shape::Number(self.number(ty)),
            Kind::String => Shape::String,
            Kind::Iterator(_) => Shape::Iterator,
            Kind::Pointer(pointer) => {
                let was_pointed_to = std::mem::replace(&mut self.is_pointed_to, true);
                let target = self.shape(pointer.target);
                self.is_pointed_to = was_pointed_to;
                Shape::Pointer(Box::new(target))
            }
            Kind::Array(element, length) | Kind::StdArray(element, length) => {
                Shape::Array(length, boxed(element))
            }
            Kind::WideString(element) | Kind::Sequence(_, element) => Shape::List(boxed(element)),
            Kind::Set(_, element) => Shape::Set(boxed(element)),
            Kind::Map(_, entry) => Shape::Map(boxed(entry)),
            Kind::Optional(value) => Shape::Optional(boxed(value)),
            Kind::Pair([first, second]) => Shape::pair(self.shape(first), self.shape(second)),
            Kind::Tuple(ref parts) => Shape::Tuple(parts.iter().map(|&it| self.shape(it)).collect()),
            Kind::Variant(ref parts) => Shape::Variant(parts.iter().map(|&it| self.shape(it)).collect()),
            Kind::Atomic(value) => self.shape(value),
            Kind::Adapted(id) => match schema[id].tick {
                Some(tick) => Shape::Ticks(tick, boxed(schema[id].plain)),
                None => self.shape(schema[id].plain),
            },
        }
    }

    pub(in crate::formats) fn number(&self, ty: TypeRef) -> Number {
        match *self.dictionary.kind(ty) {
            Kind::Bool => Number::Bool,
            Kind::Float(Builtin::Float) => Number::Float(4),
            Kind::Float(Builtin::Double) => Number::Float(8),
            Kind::Float(_) => Number::Float(16),
            _ => match self.dictionary.integer_range(ty, None) {
                Some(range) if range.low() < 0 => Number::Signed(range.bits.div_ceil(8) as usize),
                range => Number::Unsigned(range.map_or(1, |it| it.bits.div_ceil(8) as usize)),
            },
        }
    }

    fn named(&mut self, ty: TypeRef) -> Shape {
        if !self.is_pointed_to && self.is_held.insert(ty) {
            self.held.push(ty);
        }
        Shape::Named(self.dictionary.type_name(ty))
    }

    fn is_union(&self, ty: TypeRef) -> bool {
        let schema = &self.dictionary.schema;
        matches!(schema[ty], Kind::Record(record) if schema[record].own_union().is_some())
    }

    fn bytes(&mut self, ty: TypeRef) -> Shape {
        let inner = if self.is_union(ty) { self.named(ty) } else { self.shape(ty) };
        Shape::Bytes(self.dictionary.size_of(ty).unwrap_or(0), Box::new(inner))
    }

    pub(in crate::formats) fn definition(&mut self, ty: TypeRef) -> Option<Definition> {
        let dictionary = self.dictionary;
        match *dictionary.kind(ty) {
            Kind::Enum(id) => {
                let enumerators =
                    dictionary.enumerators(id).iter().map(|it| (it.name.clone(), it.value)).collect();
                Some(Definition::Enum { number: self.number(ty), enumerators })
            }
            Kind::Monostate => Some(Definition::Record { is_union: false, parts: Vec::new() }),
            Kind::Record(record) => {
                let (shape, is_union) = (dictionary.shape(record), self.is_union(ty));
                let slots = shape.slots.iter().filter(|it| dictionary.io(&it.member).round_trips());
                let part = |slot: &Slot| Part {
                    units: dictionary.units(Some(&slot.member)).to_owned(),
                    owner: if slot.subobject == 0 {
                        String::new()
                    } else {
                        dictionary.schema[shape.subobjects[slot.subobject].record].name.clone()
                    },
                    ..Part::of(
                        &slot.label,
                        self.member(slot, is_union, dictionary.has_bytes(shape, slot.overlay)),
                    )
                };
                Some(Definition::Record { is_union, parts: slots.map(part).collect() })
            }
            _ => None,
        }
    }

    fn member(&mut self, slot: &Slot, is_in_union: bool, is_overlaid: bool) -> Shape {
        let ty = slot.member.ty;
        match slot.union_tag {
            Some(_) => Shape::Maybe(Box::new(self.shape(ty))),
            None if is_overlaid && !is_in_union && slot.bit_width().is_none() => self.bytes(ty),
            None if slot.member.annotations.tag.is_some() && !is_in_union && self.is_union(ty) => {
                self.named(ty)
            }
            None => self.shape(ty),
        }
    }
}

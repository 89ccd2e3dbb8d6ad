//! A value together with its type: the way to walk an object.

use std::ops::Range;

use cxxray_model::Enumerator;

use super::shape::Shape;
use super::{Dictionary, Object, ObjectId, Place, Slot, Value};
use crate::schema::{Kind, Member, TypeRef};

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub dictionary: &'a Dictionary,
    pub ty: TypeRef,
    pub value: &'a Value,
    /// The innermost member that it is, or is a part of.
    pub member: Option<&'a Member>,
    pub rules: Rules,
    /// The tag of a union, where the member that holds it has one.
    tag: Option<(TypeRef, i128)>,
}

/// What the annotations of all the members around a value allow.
#[derive(Clone, Copy)]
pub struct Rules {
    pub is_saved: bool,
    pub(crate) is_restored: bool,
    pub is_editable: bool,
}

impl Rules {
    const ALL: Self = Self { is_saved: true, is_restored: true, is_editable: true };

    fn and(self, dictionary: &Dictionary, member: &Member) -> Self {
        let io = dictionary.io(member);
        Self {
            is_saved: self.is_saved && io.save,
            is_restored: self.is_restored && io.restore,
            is_editable: self.is_editable && io.input && !member.annotations.is_read_only,
        }
    }

    /// Whether a value comes back from a file as it went in.
    pub fn round_trips(self) -> bool {
        self.is_saved && self.is_restored
    }
}

impl<'a> Node<'a> {
    pub fn of(dictionary: &'a Dictionary, id: ObjectId, object: &'a Object) -> Self {
        let member = match id {
            ObjectId::Static(record, index) => dictionary.schema[record].members.get(index),
            ObjectId::Variable(index) => dictionary.schema.variables()[index].member.as_ref().ok(),
            ObjectId::Allocation(_) => None,
        };
        let rules = member.map_or(Rules::ALL, |member| Rules::ALL.and(dictionary, member));
        Self { dictionary, ty: object.ty, value: &object.value, member, rules, tag: None }
    }

    pub fn kind(self) -> &'a Kind {
        self.dictionary.kind(self.ty)
    }

    pub fn shape(self) -> Option<&'a Shape> {
        self.dictionary.shape_of(self.ty)
    }

    pub fn bit_width(self) -> Option<u64> {
        self.member?.bit_width()
    }

    /// The number of elements of a list.
    pub fn len(self) -> Option<u64> {
        self.value.list().map(|list| list.len())
    }

    /// Whether it is a union that is saved as its bytes.
    pub(crate) fn is_raw_union(self) -> bool {
        self.tag.is_none() && self.dictionary.is_held_as_bytes(self.ty)
    }

    pub fn child(self, step: u64) -> Option<Self> {
        let value = self.value.child(step)?;
        match self.shape() {
            Some(shape) => Some(self.slot(shape, shape.slot(step)?, value)),
            None => Some(self.part(self.dictionary.child_type(self.ty, step)?, value)),
        }
    }

    pub(crate) fn part(self, ty: TypeRef, value: &'a Value) -> Self {
        Self { ty, value, tag: None, ..self }
    }

    fn slot(self, shape: &'a Shape, slot: &'a Slot, value: &'a Value) -> Self {
        let (member, tag) = (&slot.member, slot.own_tag.and_then(|tag| self.tag_in(shape, tag)));
        Self {
            ty: member.ty,
            value,
            member: Some(member),
            rules: self.rules.and(self.dictionary, member),
            tag,
            ..self
        }
    }

    fn tag_in(self, shape: &Shape, slot: usize) -> Option<(TypeRef, i128)> {
        Some((shape.slots[slot].member.ty, self.value.child(slot as u64)?.integer()?))
    }

    /// The members of a record, but for the alternatives that a tag does not select.
    pub fn members(self) -> impl Iterator<Item = (u64, &'a Slot, Self)> {
        self.shape().into_iter().flat_map(move |shape| {
            let slots = (0..).zip(&shape.slots).filter(move |(_, slot)| self.is_selected(shape, slot));
            slots.filter_map(move |(step, slot)| {
                Some((step, slot, self.slot(shape, slot, self.value.child(step)?)))
            })
        })
    }

    /// Whether a member of this record is written as its bytes, since it lies in a plain union with no tag.
    pub(crate) fn is_raw_member(self, slot: &Slot) -> bool {
        let is_overlaid = self.shape().is_some_and(|shape| self.dictionary.has_bytes(shape, slot.overlay));
        is_overlaid && slot.union_tag.is_none() && self.tag.is_none() && slot.bit_width().is_none()
    }

    fn is_selected(self, shape: &Shape, slot: &Slot) -> bool {
        let Some(alternative) = slot.member.alternative else { return true };
        let Some((ty, value)) = slot.union_tag.and_then(|tag| self.tag_in(shape, tag)).or(self.tag) else {
            return true;
        };
        let enumerators = match *self.dictionary.kind(ty) {
            Kind::Enum(id) => self.dictionary.enumerators(id),
            _ => &[],
        };
        let named = |enumerator: &Enumerator| {
            let siblings = shape.slots.iter().filter(|other| slot.overlaps(other));
            let matching = siblings.filter(|other| is_named_after(&enumerator.name, &other.member.name));
            matching.max_by_key(|other| other.member.name.len())?.member.alternative
        };
        if enumerators.iter().any(|enumerator| named(enumerator).is_some()) {
            enumerators.iter().filter(|enumerator| enumerator.value == value).find_map(named)
                == Some(alternative)
        } else {
            usize::try_from(value) == Ok(alternative.index)
        }
    }

    /// The key of one of this set's or map's elements.
    pub(super) fn key_of(self, element: Self) -> Self {
        if let Kind::Map(..) = self.kind() { element.child(0).unwrap_or(element) } else { element }
    }

    /// Some of the elements of a list.
    pub fn elements(self, range: Range<u64>) -> impl Iterator<Item = (u64, Self)> {
        let list = self.value.list().zip(self.dictionary.element(self.ty));
        list.into_iter().flat_map(move |(list, element)| {
            list.range(range.clone()).map(move |(index, value)| (index, self.part(element, value)))
        })
    }

    /// Calls `visit` with each part, but for the elements of a list that were never set.
    pub(crate) fn each_stored(self, mut visit: impl FnMut(u64, Self)) {
        match (self.value, self.dictionary.element(self.ty)) {
            (Value::List(list), Some(element)) => {
                list.stored().for_each(|(index, value)| visit(index, self.part(element, value)));
            }
            _ => self.each_part(visit),
        }
    }

    /// The parts of a pair or tuple, or the alternative that a variant holds.
    pub fn fixed_parts(self) -> impl Iterator<Item = (u64, Self)> {
        let steps = match self.value {
            Value::Parts(parts) if self.shape().is_none() => 0..parts.len() as u64,
            Value::Variant(index, _) => *index..index + 1,
            _ => 0..0,
        };
        steps.filter_map(move |step| Some((step, self.child(step)?)))
    }

    /// Calls `visit` with each member, part, element or selected alternative.
    pub fn each_part(self, mut visit: impl FnMut(u64, Self)) {
        match self.value {
            Value::List(_) => self.elements(0..u64::MAX).for_each(|(step, part)| visit(step, part)),
            _ if self.shape().is_some() => self.members().for_each(|(step, _, part)| visit(step, part)),
            _ => self.fixed_parts().for_each(|(step, part)| visit(step, part)),
        }
    }

    /// Calls `visit` with this node and, for as long as it returns `true`, with the stored parts of each.
    pub fn walk(self, place: &mut Place, visit: &mut dyn FnMut(&Place, Self) -> bool) {
        if visit(place, self) {
            self.each_stored(|step, part| {
                place.steps.push(step);
                part.walk(place, visit);
                place.steps.pop();
            });
        }
    }

    /// Whether it has parts, any of which could be a pointer.
    pub fn has_pointer_inside(self) -> bool {
        self.has_parts() && self.dictionary.contents(self.ty).has_pointer
    }

    pub fn is_scalar(self) -> bool {
        matches!(self.value, Value::Integer(_) | Value::Float(_) | Value::LongDouble(_))
    }

    /// Whether its parts have names.
    pub(crate) fn has_labels(self) -> bool {
        matches!(self.kind(), Kind::Record(_) | Kind::Pair(_) | Kind::Monostate)
    }

    pub fn has_parts(self) -> bool {
        matches!(self.value, Value::Parts(_) | Value::List(_) | Value::Variant(..))
    }

    /// The number of values in it, or some number above `limit`.
    pub fn count(self, limit: u64) -> u64 {
        let mut total = 1_u64;
        if let (Some(list), Some(element)) = (self.value.list(), self.dictionary.element(self.ty)) {
            let each = list.fill().map_or(0, |fill| self.part(element, fill).count(limit));
            total = each.saturating_mul(list.len() - list.stored().len() as u64).saturating_add(1);
        }
        self.each_stored(|_, part| {
            if total <= limit {
                total = total.saturating_add(if part.has_parts() { part.count(limit - total) } else { 1 });
            }
        });
        total
    }
}

/// `Kind::text` and `KIND_TEXT` are both named after `text`.
fn is_named_after(enumerator: &str, member: &str) -> bool {
    let (enumerator, member) = (enumerator.to_ascii_lowercase(), member.to_ascii_lowercase());
    enumerator.strip_suffix(&member).is_some_and(|prefix| prefix.is_empty() || prefix.ends_with('_'))
}

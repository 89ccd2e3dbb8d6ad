//! What the commands that clear all objects do to a value.

use super::{List, Node, Objects, Place, Value};
use crate::schema::{Kind, Ownership, Schema, Sequence, TypeRef};

/// How much of a value is zeroed or emptied.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Clearing {
    /// What Trick never saves stays as it is.
    AsTrick,
    Whole,
}

impl Objects {
    pub(crate) fn zero(&mut self, place: &Place, clearing: Clearing) {
        if let Some(zeroed) = self.node(place).map(|node| node.zeroed(clearing)) {
            self.store(place, zeroed);
        }
    }
}

impl Node<'_> {
    /// Its value with zeros and empty containers, but for references and members that no file restores.
    fn zeroed(self, clearing: Clearing) -> Value {
        let mut value = self.value.clone();
        match (self.kind(), self.value) {
            _ if !self.rules.is_restored || self.ownership() == Some(Ownership::Reference) => {}
            _ if self.dictionary.schema.adaptation(self.ty).is_some() => {}
            _ if clearing == Clearing::AsTrick && !is_saved_by_trick(&self.dictionary.schema, self.ty) => {}
            (&Kind::Array(element, length) | &Kind::StdArray(element, length), Value::List(list)) => {
                value = List::filled(
                    length,
                    list.fill().map_or(Value::NULL, |it| self.part(element, it).zeroed(clearing)),
                )
                .into();
                self.each_stored(|index, part| {
                    value.child_mut(index).into_iter().for_each(|it| *it = part.zeroed(clearing))
                });
            }
            (_, Value::Parts(_) | Value::Variant(..)) => {
                let steps = self.shape().map_or(0..0, |shape| 0..shape.slots.len() as u64);
                for (step, part) in
                    steps.filter_map(|step| Some((step, self.child(step)?))).chain(self.fixed_parts())
                {
                    self.dictionary
                        .modify(self.ty, &mut value, &[step], |_, old| *old = part.zeroed(clearing));
                }
            }
            _ => value = self.dictionary.initial(self.ty),
        }
        value
    }
}

/// Whether Trick's checkpoints hold a member of this type. A class counts as held, whatever is in it.
fn is_saved_by_trick(schema: &Schema, ty: TypeRef) -> bool {
    let is_known = match &schema[ty] {
        Kind::Bool | Kind::Integer(_) | Kind::Float(_) | Kind::Enum(_) | Kind::String => true,
        Kind::Record(_) | Kind::Monostate | Kind::StdArray(..) | Kind::Pair(_) => true,
        Kind::Pointer(pointer) => matches!(pointer.ownership, Ownership::Raw | Ownership::Reference),
        &Kind::Array(element, _) => {
            !schema[element].is_resizable() && !matches!(schema[element], Kind::StdArray(..) | Kind::Pair(_))
        }
        Kind::Sequence(container, _) => {
            !matches!(container.template, Sequence::ForwardList | Sequence::BasicString)
        }
        Kind::Set(container, _) | Kind::Map(container, _) => !container.template.is_unordered,
        Kind::Void | Kind::WideString(_) | Kind::Iterator(_) | Kind::Atomic(_) => false,
        Kind::Tuple(_) | Kind::Optional(_) | Kind::Variant(_) | Kind::Adapted(_) => false,
    };
    is_known && schema.parts(ty).into_iter().all(|part| is_saved_by_trick(schema, part))
}

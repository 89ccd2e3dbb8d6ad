//! The addresses that Trick spells in a way which C++ would read differently.

use super::Restorer;
use crate::objects::{Node, Place, name_length};
use crate::schema::{Kind, Ownership, TypeRef};

impl Restorer<'_, '_> {
    /// The element that `&array[index]` means to Trick, which counts through all the dimensions with one index.
    /// For an array of pointers to a class, it goes on to name that class's first member.
    pub(super) fn trick_address(&self, pointer: Node, path: &str) -> Option<Place> {
        let &Kind::Pointer(pointer) = pointer.kind() else { return None };
        let is_plain = matches!(pointer.ownership, Ownership::Raw | Ownership::Reference);
        let (name, steps) = path.split_once('[').filter(|_| is_plain && self.document.is_checkpoint)?;
        let (index, rest) = steps.split_once(']')?;
        let id = *self.names.get(name)?;
        let (mut element, mut lengths) = (self.objects.object(id)?.ty, Vec::new());
        while let Kind::Array(inner, length) = self.objects.dictionary.schema[element] {
            element = inner;
            lengths.push(length);
        }
        let is_tricks = if rest.is_empty() { lengths.len() > 1 } else { self.starts_pointee(element, rest) };
        let mut index: u64 = index.trim().parse().ok().filter(|_| is_tricks && element == pointer.target)?;
        let mut steps = vec![0; lengths.len()];
        for (step, &length) in steps.iter_mut().zip(&lengths).rev() {
            (*step, index) = (index.checked_rem(length)?, index / length);
        }
        (index == 0 && !steps.is_empty()).then_some(Place { object: id, steps })
    }

    /// Whether `steps` start with the first member of the class that a pointer of this type leads to.
    fn starts_pointee(&self, pointer: TypeRef, steps: &str) -> bool {
        let dictionary = &self.objects.dictionary;
        let (&Kind::Pointer(to), Some(member)) = (dictionary.kind(pointer), steps.strip_prefix('.')) else {
            return false;
        };
        dictionary.label(to.target, 0) == Some(&member[..name_length(member.as_bytes())])
            && dictionary.child_type(to.target, 0) != Some(pointer)
    }
}

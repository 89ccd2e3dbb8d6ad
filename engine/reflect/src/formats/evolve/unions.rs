//! The bytes of a plain union, which can be kept only if they still mean the same.

use cxxray_model::Builtin;

use super::pairing::{Paired, Pairings};
use crate::formats::catalog::{Describer, Number, Shape};
use crate::objects::{Dictionary, Problem};
use crate::schema::{Kind, TypeRef};

impl<'c> Pairings<'c> {
    pub(super) fn bytes(
        &mut self,
        dictionary: &Dictionary,
        value: Paired<'c>,
        given: &[u8],
    ) -> Result<Vec<u8>, Problem> {
        let mut bytes = given.to_vec();
        let Some(&Shape::Bytes(size, _)) = value.shape else { return Ok(bytes) };
        if !self.has_same_bytes(dictionary, value) {
            return Err(Problem::ChangedUnion);
        }
        if self.has_turned_unions {
            let siblings =
                value.overlaid_in.and_then(|ty| dictionary.shape_of(ty)).into_iter().flat_map(|it| &it.slots);
            let sizes = siblings
                .filter(|it| it.overlay.is_some())
                .map(|it| word_size(dictionary, it.member.ty).filter(|_| it.bit_width().is_none()));
            let word = only(sizes.chain([word_size(dictionary, value.ty)]))
                .filter(|word| bytes.len().is_multiple_of(*word));
            bytes.chunks_mut(word.ok_or(Problem::TurnedUnion)?).for_each(<[u8]>::reverse);
        }
        // It may have gained a larger member.
        if let Some(now) =
            dictionary.size_of(value.ty).filter(|now| size == bytes.len() as u64 && *now > size)
        {
            bytes.resize(now.min(1 << 24) as usize, 0);
        }
        Ok(bytes)
    }

    fn has_same_bytes(&mut self, dictionary: &Dictionary, value: Paired<'c>) -> bool {
        let Some(shape) =
            value.shape.map(Shape::inner).filter(|_| self.require_suitable(dictionary, value).is_ok())
        else {
            return false;
        };
        let kind = dictionary.kind(value.ty);
        if let Some((number, enumerators)) = self.catalog.number(shape) {
            let is_char = *kind == Kind::Integer(Builtin::Char)
                && matches!(number, Number::Signed(1) | Number::Unsigned(1));
            let means_the_same = match *kind {
                Kind::Enum(id) => {
                    dictionary.enumerators(id).is_empty()
                        || Self::is_numbered_alike(dictionary, id, enumerators)
                }
                _ => *kind == Kind::Bool || !value.units.converts(),
            };
            return means_the_same && (is_char || number == Describer::new(dictionary).number(value.ty));
        }
        if let (&Shape::Array(then, _), &Kind::Array(_, now) | &Kind::StdArray(_, now)) = (shape, kind) {
            let element = self.element(dictionary, value, 0);
            return then == now
                && element.is_ok_and(|it| it.is_some_and(|it| self.has_same_bytes(dictionary, it.1)));
        }
        // The members of an anonymous struct share an alternative, and then their order matters.
        let slots = dictionary.shape_of(value.ty).map_or(&[][..], |it| &it.slots);
        let may_reorder = slots.iter().all(|it| it.member.alternative.is_some_and(|it| it.union == 0))
            && slots.windows(2).all(|pair| pair[0].member.alternative != pair[1].member.alternative);
        let Some(parts) = self.catalog.parts(shape) else { return false };
        (0..).zip(parts).all(|(index, part)| match self.member(dictionary, value, &part.name) {
            Ok(Some((step, member))) => {
                (step == index || may_reorder) && self.has_same_bytes(dictionary, member)
            }
            _ => false,
        })
    }
}

/// The one size that all the numbers in a type have.
fn word_size(dictionary: &Dictionary, ty: TypeRef) -> Option<usize> {
    match *dictionary.kind(ty) {
        Kind::Array(element, _) | Kind::StdArray(element, _) => word_size(dictionary, element),
        Kind::Record(record) => only(
            dictionary
                .shape(record)
                .slots
                .iter()
                .map(|it| word_size(dictionary, it.member.ty).filter(|_| it.bit_width().is_none())),
        ),
        Kind::Bool | Kind::Integer(_) | Kind::Enum(_) | Kind::Float(Builtin::Float | Builtin::Double) => {
            Some(Describer::new(dictionary).number(ty).bytes())
        }
        _ => None,
    }
}

fn only(sizes: impl Iterator<Item = Option<usize>>) -> Option<usize> {
    sizes.reduce(|left, right| left.filter(|_| left == right))?
}

//! Telling the iterators of libstdc++ and libc++ by the classes behind them.

use cxxray_model::{Argument, Decl, Model, RecordId, Type, TypeId};

use super::builder::Builder;
use super::{Associative, Container, Kind, Reason, Sequence};

const ORDERED: Associative = Associative { is_unordered: false, is_multi: false };

/// What an iterator walks. A `multiset` or `multimap` has the same iterators as a `set` or `map`.
#[derive(Clone, Copy)]
pub(super) enum Iterated {
    Sequence(Sequence, TypeId),
    Set(TypeId),
    Map(TypeId, TypeId),
}

pub(super) fn iterated(model: &Model, id: RecordId) -> Option<Iterated> {
    if model.is_mine(Decl::Record(id)) {
        return None;
    }
    let first = argument(model, id, 0)?;
    match model[id].header.name.as_str() {
        "__normal_iterator" => {
            let container = model.as_record(argument(model, id, 1)?)?;
            let is_default = model[container].specialization.as_ref()?.significant == 1;
            model.std_arguments(container, "vector").filter(|_| is_default)?;
            Some(Iterated::Sequence(Sequence::Vector, argument(model, container, 0)?))
        }
        "__wrap_iter" => match *model.shape(first) {
            Type::Pointer(element) => Some(Iterated::Sequence(Sequence::Vector, element)),
            _ => None,
        },
        "_Deque_iterator" | "__deque_iterator" => Some(Iterated::Sequence(Sequence::Deque, first)),
        "_List_iterator" | "_List_const_iterator" | "__list_iterator" | "__list_const_iterator" => {
            Some(Iterated::Sequence(Sequence::List, first))
        }
        "_Rb_tree_iterator" | "_Rb_tree_const_iterator" | "__tree_iterator" | "__tree_const_iterator" => {
            Some(map_entry(model, first).unwrap_or(Iterated::Set(first)))
        }
        "__map_iterator" | "__map_const_iterator" => {
            map_entry(model, argument(model, model.as_record(first)?, 0)?)
        }
        _ => None,
    }
}

fn map_entry(model: &Model, ty: TypeId) -> Option<Iterated> {
    let entry = model.as_record(ty)?;
    let (key, value) = (argument(model, entry, 0)?, argument(model, entry, 1)?);
    let is_entry = model.std_arguments(entry, "__value_type").is_some()
        || (model.std_arguments(entry, "pair").is_some() && model.qualifiers(key).is_const);
    is_entry.then_some(Iterated::Map(key, value))
}

fn argument(model: &Model, id: RecordId, index: usize) -> Option<TypeId> {
    match *model[id].specialization.as_ref()?.arguments.get(index)? {
        Argument::Type(ty) => Some(ty),
        _ => None,
    }
}

impl Builder<'_> {
    pub(super) fn iterator(&mut self, iterated: Iterated) -> Result<Kind, Reason> {
        let container = match iterated {
            Iterated::Sequence(template, element) => {
                Kind::Sequence(Container::standard(template), self.classify(element, None)?)
            }
            Iterated::Set(key) => Kind::Set(Container::standard(ORDERED), self.classify(key, None)?),
            Iterated::Map(key, value) => {
                let entry = Kind::Pair([self.classify(key, None)?, self.classify(value, None)?]);
                Kind::Map(Container::standard(ORDERED), self.schema.intern(entry))
            }
        };
        Ok(Kind::Iterator(self.schema.intern(container)))
    }
}

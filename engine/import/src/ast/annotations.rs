//! A program's own notes on nodes and on the model.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, HashMap};

use cxxray_model::{Decl, RecordId};

use super::Node;

/// What an annotation is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// The node at this [`Node::offset`], in any [`Ast`](super::Ast) of one dump.
    Node(u64),
    /// A record, enum or alias of the model.
    Decl(Decl),
    /// A record's field, by its position in [`Model::fields`](cxxray_model::Model::fields).
    Field(RecordId, usize),
}

impl From<Node<'_>> for Subject {
    fn from(node: Node) -> Self {
        Self::Node(node.offset())
    }
}

impl From<Decl> for Subject {
    fn from(decl: Decl) -> Self {
        Self::Decl(decl)
    }
}

impl From<RecordId> for Subject {
    fn from(record: RecordId) -> Self {
        Self::Decl(Decl::Record(record))
    }
}

/// Values of the program's own types. A subject has at most one of each type, so passes do not collide.
#[derive(Default)]
pub struct Annotations(HashMap<TypeId, BTreeMap<Subject, Box<dyn Any>>>);

impl Annotations {
    /// Attaches a value, and gives back the one of that type that the subject had.
    pub fn insert<T: Any>(&mut self, subject: impl Into<Subject>, value: T) -> Option<T> {
        let earlier = self.of_type::<T>().insert(subject.into(), Box::new(value))?;
        earlier.downcast().ok().map(|value| *value)
    }

    /// The subject's value of this type.
    pub fn get<T: Any>(&self, subject: impl Into<Subject>) -> Option<&T> {
        self.0.get(&TypeId::of::<T>())?.get(&subject.into())?.downcast_ref()
    }

    /// The subject's value of this type, which starts as the default.
    pub fn entry<T: Any + Default>(&mut self, subject: impl Into<Subject>) -> &mut T {
        let value = self.of_type::<T>().entry(subject.into()).or_insert_with(|| Box::new(T::default()));
        value.downcast_mut().expect("values are filed under their type")
    }

    /// Takes away the subject's value of this type.
    pub fn remove<T: Any>(&mut self, subject: impl Into<Subject>) -> Option<T> {
        self.of_type::<T>().remove(&subject.into())?.downcast().ok().map(|value| *value)
    }

    /// Every value of this type. Nodes come first, in the order of the dump.
    pub fn iter<T: Any>(&self) -> impl Iterator<Item = (Subject, &T)> {
        let values = self.0.get(&TypeId::of::<T>()).into_iter().flatten();
        values.filter_map(|(&subject, value)| Some((subject, value.downcast_ref()?)))
    }

    fn of_type<T: Any>(&mut self) -> &mut BTreeMap<Subject, Box<dyn Any>> {
        self.0.entry(TypeId::of::<T>()).or_default()
    }
}

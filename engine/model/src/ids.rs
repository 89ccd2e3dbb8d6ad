//! Typed ids, and the arenas that they index.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

/// A position in an [`Arena`].
pub trait Id: Copy {
    /// The id of a position.
    fn new(index: usize) -> Self;
    /// Its position.
    fn index(self) -> usize;
}

/// Declares the types of ids, each of which indexes one kind of [`Arena`].
#[macro_export]
macro_rules! typed_id {
    ($($(#[$doc:meta])* $visibility:vis $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        $visibility struct $name(u32);

        impl $crate::Id for $name {
            fn new(index: usize) -> Self {
                // The reader refuses a dump long before an arena could outgrow 32 bits.
                Self(index as u32)
            }

            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

typed_id! {
    /// A [`Namespace`](super::Namespace) in a model.
    pub NamespaceId;
    /// A [`Record`](super::Record) in a model.
    pub RecordId;
    /// An [`Enum`](super::Enum) in a model.
    pub EnumId;
    /// An [`Alias`](super::Alias) in a model.
    pub AliasId;
    /// A [`Template`](super::Template) in a model.
    pub TemplateId;
    /// A [`SourceFile`](super::SourceFile) in a model.
    pub FileId;
    /// A [`Type`](super::Type) in a model.
    pub TypeId;
}

/// The id of a node in a dump. It is an address, so it changes with every run of clang.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeId(pub u64);

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.0)
    }
}
/// Entities of one kind, by id.

#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Arena<I, T> {
    items: Vec<T>,
    #[serde(skip)]
    id: PhantomData<I>,
}

impl<I: Id, T> Arena<I, T> {
    /// Adds an entity.
    pub fn push(&mut self, item: T) -> I {
        self.items.push(item);
        I::new(self.items.len() - 1)
    }

    /// Removes the last one.
    pub fn pop(&mut self) {
        self.items.pop();
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Every id, in order.
    pub fn ids(&self) -> impl Iterator<Item = I> + use<I, T> {
        (0..self.items.len()).map(I::new)
    }

    /// Every entity, with its id.
    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        self.ids().zip(&self.items)
    }

    /// An arena with the same ids and other contents.
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Arena<I, U> {
        self.items.iter().map(convert).collect()
    }
}

impl<I, T> Default for Arena<I, T> {
    fn default() -> Self {
        Self { items: Vec::new(), id: PhantomData }
    }
}

impl<I, T> FromIterator<T> for Arena<I, T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        Self { items: items.into_iter().collect(), id: PhantomData }
    }
}

impl<I: Id, T> Index<I> for Arena<I, T> {
    type Output = T;

    fn index(&self, id: I) -> &T {
        &self.items[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Arena<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.items[id.index()]
    }
}

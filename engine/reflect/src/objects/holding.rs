//! Who holds each object in a program, and which of them is an image's root.

use super::{Node, ObjectId, Objects, Problem, Storage};
use crate::schema::{Allocator, Ownership};

/// The object that an image gives as its root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Root {
    pub object: ObjectId,
    /// If not, it was only made first, and gives way to an object that points into it.
    pub is_chosen: bool,
}

impl Objects {
    /// What the user has said of the root.
    pub fn wanted_root(&self) -> Option<Root> {
        self.store.root.filter(|root| self.object(root.object).is_some_and(|it| it.storage.is_named()))
    }

    pub fn set_root(&mut self, name: &str, is_chosen: bool) -> Result<(), Problem> {
        self.store.root = Some(Root { object: self.nameable(name)?, is_chosen });
        Ok(())
    }

    pub(crate) fn choose_root(&mut self, object: ObjectId) {
        self.store.root = Some(Root { object, is_chosen: true });
    }

    /// The root, given which objects others point into.
    pub(crate) fn root_among(&self, is_target: impl Fn(ObjectId) -> bool) -> Option<ObjectId> {
        let wanted = self.wanted_root();
        let named = self.roster().entries.iter().map(|entry| entry.0);
        let named = named.take_while(|&id| self.object(id).is_some_and(|it| it.storage.is_named()));
        let mut candidates = wanted.map(|root| root.object).into_iter().chain(named);
        let is_chosen = wanted.is_some_and(|root| root.is_chosen);
        candidates.clone().find(|&id| is_chosen || !is_target(id)).or(candidates.next())
    }

    pub fn root(&self) -> Option<ObjectId> {
        let mut targets = rustc_hash::FxHashSet::default();
        self.each_pointer(|place, node, address| {
            if node.rules.round_trips() && place.object != address.place.object {
                targets.insert(address.place.object);
            }
        });
        self.root_among(|id| targets.contains(&id))
    }

    pub(super) fn hold(&mut self, name: &str, storage: Storage) -> Result<(), Problem> {
        let id = self.roster().find(name).ok_or_else(|| Problem::UnknownObject(name.to_owned()))?;
        let object = self.object(id).filter(|it| it.storage.can_be_chosen() && storage.can_be_chosen());
        let object = object.ok_or_else(|| Problem::NotNameable(name.to_owned()))?;
        let own_name = object.name.clone().unwrap_or_else(|| self.fresh_name(object.ty).into());
        if let Some(object) = self.object_mut(id) {
            (object.storage, object.name) = (storage, storage.is_named().then_some(own_name));
        }
        self.roster.take();
        self.roster().rank(id).map(drop).ok_or_else(|| Problem::Unreachable(name.to_owned()))
    }

    /// Deletes the objects that were made with `new`, and that no pointer leads to any more.
    pub(crate) fn free_unreachable(&mut self) {
        self.roster.take();
        let lost: Vec<ObjectId> = self.with_every_member(|objects| {
            let adopted = objects.iter().filter(|it| it.1.storage == Storage::Adopted).map(|it| it.0);
            adopted.filter(|&id| objects.roster().rank(id).is_none()).collect()
        });
        lost.into_iter().for_each(|id| self.free(id));
    }
}

impl Storage {
    /// Whether the manager knows the object by a name.
    pub fn is_named(self) -> bool {
        matches!(self, Self::Local | Self::Extern)
    }

    /// Whether it is up to the user, and not to the types.
    pub fn can_be_chosen(self) -> bool {
        self.is_named() || self == Self::Adopted
    }
}

impl Node<'_> {
    /// How its class gets the memory that it leads to, if it is a raw pointer.
    pub fn allocator(self) -> Allocator {
        let member = self.member.filter(|_| self.ownership() == Some(Ownership::Raw));
        member.map_or(Allocator::Unowned, |member| member.pointer.allocator)
    }
}

//! Live objects: the reflection runtime in Rust.
//!
//! [`Objects`] holds values of a schema's types as the C++ runtime would, with the same paths and
//! the same order. Each change is a [`Command`], which applies whole or not at all.

pub(crate) mod byte_order;
pub(crate) mod bytes;
mod carry;
mod clearing;
mod declarator;
mod dictionary;
mod earlier;
mod edit;
mod file_numbers;
pub(crate) mod floats;
mod holding;
mod initial;
mod key_order;
mod length;
mod merge;
mod node;
mod path;
mod pointers;
mod problem;
mod roster;
mod sample;
pub(crate) mod scalars;
mod shape;
pub mod strings;
mod value;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

pub(crate) use carry::{Carry, float_text};
pub(crate) use clearing::Clearing;
pub(crate) use declarator::{lacks_name, split_declaration};
pub use dictionary::Dictionary;
pub use earlier::Beside;
pub use edit::Command;
pub(crate) use floats::single_to_bits;
pub use holding::Root;
pub use node::Node;
pub use path::name_length;
pub(crate) use path::{Found, Step, split_root, split_step};
pub use problem::Problem;
pub use roster::Roster;
pub(crate) use roster::generated_storage;
pub use shape::Slot;
pub(crate) use value::Iteration;
pub use value::{Address, List, Target, Value};

use rustc_hash::FxHashMap;

use crate::schema::{Kind, RecordRef, TypeRef};

/// A set of objects that may point to one another.
pub struct Objects {
    pub dictionary: Dictionary,
    store: Store,
    /// The names and order of the objects, until something changes them.
    roster: OnceCell<Roster>,
    /// The new index of each element, in the containers that the last change put in order.
    moves: FxHashMap<Place, Vec<u64>>,
}

/// All that an edit can change. Values are shared, so a copy is cheap.
#[derive(Clone, Default)]
struct Store {
    /// In order of creation. A deleted object leaves a gap.
    allocations: Vec<Option<Object>>,
    /// The statics that no longer have their initial values.
    statics: BTreeMap<ObjectId, Object>,
    root: Option<Root>,
}

impl Store {
    fn object<'a>(&'a self, dictionary: &'a Dictionary, id: ObjectId) -> Option<&'a Object> {
        match id {
            ObjectId::Allocation(index) => self.allocations.get(index)?.as_ref(),
            ObjectId::Static(..) | ObjectId::Variable(_) => {
                self.statics.get(&id).or_else(|| dictionary.initial_static(id))
            }
        }
    }
}

/// The objects as they once were. It shares its values with them, and suits only their dictionary.
#[derive(Clone)]
pub struct Snapshot(Store);

/// One allocation or static member.
#[derive(Clone, Debug)]
pub struct Object {
    pub name: Option<Rc<str>>,
    pub ty: TypeRef,
    pub storage: Storage,
    pub value: Value,
}

/// Who holds an object in a running program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// The memory manager.
    Local,
    /// The program, so a checkpoint does not declare it.
    Extern,
    /// Its class or namespace.
    Static,
    /// Smart pointers.
    Owned,
    /// Plain pointers, since the program made it with `new`.
    Adopted,
}

/// Identifies an object, whatever its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ObjectId {
    Allocation(usize),
    /// The index is into the record's members.
    Static(RecordRef, usize),
    /// The index is into the schema's variables.
    Variable(usize),
}

/// Where a value is. [`Objects::path`] spells it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub object: ObjectId,
    /// Each is the index of a slot, an element or an alternative.
    pub steps: Vec<u64>,
}

impl Place {
    pub fn of(object: ObjectId) -> Self {
        Self { object, steps: Vec::new() }
    }

    pub fn child(&self, step: u64) -> Self {
        Self { object: self.object, steps: [&self.steps[..], &[step]].concat() }
    }

    /// The place that holds this one, and the step from there.
    pub fn split(&self) -> Option<(Self, u64)> {
        let (&last, steps) = self.steps.split_last()?;
        Some((Self { object: self.object, steps: steps.to_vec() }, last))
    }

    /// Whether `other` is this place or lies inside it.
    pub fn contains(&self, other: &Self) -> bool {
        self.object == other.object && other.steps.starts_with(&self.steps)
    }
}

impl Objects {
    /// No objects yet.
    pub fn new(dictionary: Dictionary) -> Self {
        Self { dictionary, store: Store::default(), roster: OnceCell::new(), moves: FxHashMap::default() }
    }

    /// Deletes every object, and gives statics their initial values again.
    pub fn clear(&mut self) {
        self.revert(Snapshot(Store::default()));
    }

    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.store.clone())
    }

    pub fn revert(&mut self, snapshot: Snapshot) {
        self.store = snapshot.0;
        self.roster.take();
    }

    pub fn object(&self, id: ObjectId) -> Option<&Object> {
        self.store.object(&self.dictionary, id)
    }

    /// Runs `action` as if the annotations kept no member out of files.
    pub(crate) fn with_every_member<T>(&mut self, action: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.dictionary.keeps_every_member, true);
        self.roster.take();
        let outcome = action(self);
        self.dictionary.keeps_every_member = before;
        self.roster.take();
        outcome
    }

    pub(crate) fn object_mut(&mut self, id: ObjectId) -> Option<&mut Object> {
        match id {
            ObjectId::Allocation(index) => self.store.allocations.get_mut(index)?.as_mut(),
            ObjectId::Static(..) | ObjectId::Variable(_) => {
                let initial = self.dictionary.initial_static(id)?;
                Some(self.store.statics.entry(id).or_insert_with(|| initial.clone()))
            }
        }
    }

    /// Every allocation in order of creation, then the statics that have changed.
    pub fn iter(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        let allocations = self.store.allocations.iter().enumerate();
        let allocations =
            allocations.filter_map(|(index, it)| Some((ObjectId::Allocation(index), it.as_ref()?)));
        allocations.chain(self.store.statics.iter().map(|(&id, object)| (id, object)))
    }

    /// Adds an object with its initial value.
    pub(crate) fn allocate(
        &mut self,
        name: Option<&str>,
        ty: TypeRef,
        storage: Storage,
    ) -> Result<ObjectId, Problem> {
        self.dictionary.check_nesting(ty, 0)?;
        self.dictionary.check_concrete(ty)?;
        // Only `new[]` makes an array of nothing.
        let is_on_heap = matches!(storage, Storage::Owned | Storage::Adopted);
        let mut part = ty;
        while let Kind::Array(element, length) = *self.dictionary.kind(part) {
            if length == 0 && !(is_on_heap && part == ty) {
                return Err(Problem::BadDeclaration(
                    self.dictionary.schema.declaration(ty, name.unwrap_or_default()),
                ));
            }
            part = element;
        }
        let value = self.dictionary.initial(ty);
        self.store.allocations.push(Some(Object { name: name.map(Rc::from), ty, storage, value }));
        Ok(ObjectId::Allocation(self.store.allocations.len() - 1))
    }

    /// Gives an object another type, and the initial value of that.
    pub(crate) fn retype(&mut self, id: ObjectId, ty: TypeRef) {
        let value = self.dictionary.initial(ty);
        if let Some(object) = self.object_mut(id) {
            (object.ty, object.value) = (ty, value);
        }
    }

    pub(crate) fn free(&mut self, id: ObjectId) {
        if let ObjectId::Allocation(index) = id {
            self.store.allocations[index] = None;
        }
    }

    pub fn node(&self, place: &Place) -> Option<Node<'_>> {
        let root = Node::of(&self.dictionary, place.object, self.object(place.object)?);
        place.steps.iter().try_fold(root, |node, &step| node.child(step))
    }

    /// Changes the value at a place, and the other members of any union around it to match.
    pub(crate) fn modify(&mut self, place: &Place, change: impl FnOnce(&Dictionary, &mut Value)) {
        let Some(object) = self.object_mut(place.object) else { return };
        let (ty, mut value) = (object.ty, std::mem::replace(&mut object.value, Value::NULL));
        self.dictionary.modify(ty, &mut value, &place.steps, change);
        if let Some(object) = self.object_mut(place.object) {
            object.value = value;
        }
    }

    pub(crate) fn store(&mut self, place: &Place, value: Value) {
        self.modify(place, |_, old| *old = value);
    }

    /// Forgets what a file says anew: the statics' values, and the root.
    pub(crate) fn reset_for_file(&mut self) {
        self.store.statics.clear();
        self.store.root = None;
    }

    /// The number of values in all objects, or some number above `limit`.
    pub fn count(&self, limit: u64) -> u64 {
        let roots = self.roster().entries.iter().filter_map(|entry| self.node(&Place::of(entry.0)));
        roots.fold(
            0,
            |total, root| if total > limit { total } else { root.count(limit - total).saturating_add(total) },
        )
    }

    /// Runs a change that may leave the objects in disorder, then puts them in order. If either
    /// fails, nothing has changed.
    pub(crate) fn transaction<T, E: From<Problem>>(
        &mut self,
        change: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        let before = self.snapshot();
        let outcome = change(self).and_then(|result| Ok(self.settle().map(|()| result)?));
        if outcome.is_err() {
            self.revert(before);
        }
        outcome
    }

    pub(crate) fn settle(&mut self) -> Result<(), Problem> {
        self.roster.take();
        self.settle_pointers()?;
        self.roster.take();
        self.sort_containers()
    }

    pub fn roster(&self) -> &Roster {
        self.roster.get_or_init(|| Roster::new(self))
    }
}

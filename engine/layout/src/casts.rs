//! The base subobjects of a complete object, and what a cast between two of them does.
//!
//! Access is judged as it is outside the classes and their friends.

use std::collections::VecDeque;

use cxxray_model::{Access, Model, RecordId};
use rustc_hash::FxHashMap;

use crate::Layouts;

/// Stacked diamonds double the subobjects with each level.
const MAX_SUBOBJECTS: usize = 1000;
/// Looking for a chain of casts takes time that grows with the cube of this.
const MAX_FOR_DETOURS: usize = 100;

/// A complete object, or one of its bases.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Subobject {
    /// Its class.
    pub record: RecordId,
    /// Where it starts in the complete object, unless the layout is unknown.
    pub offset: Option<u64>,
    /// The first subobject that it is a direct base of.
    pub parent: Option<usize>,
    /// Whether it is a virtual base, which several may share.
    pub is_virtual: bool,
    is_polymorphic: bool,
    bases: Vec<(usize, Access)>,
}

/// What a cast of a pointer to one subobject, to the class of another, does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It gives a pointer to this subobject, which need not be the one that was meant.
    Gives(usize),
    /// It does not compile.
    Refused(Obstacle),
    /// It gives a null pointer.
    Null(Obstacle),
    /// It compiles, but the subobject is no base of that class, so the behaviour is undefined.
    Undefined,
}

/// Why a cast fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// A class is a base more than once.
    Ambiguous {
        /// The subobject that it is a base of.
        within: usize,
        /// Each of its subobjects there.
        copies: Vec<usize>,
    },
    /// No path to a base is public.
    Inaccessible {
        /// The subobject where the first path is barred.
        derived: usize,
        /// Its direct base on that path.
        base: usize,
        /// How it inherits from that base.
        access: Access,
    },
    /// The way down leads out of this virtual base.
    VirtualBase(usize),
    /// Neither class is a base of the other.
    Unrelated,
    /// The class has no virtual function, so its objects do not know what they are part of.
    NotPolymorphic,
}

/// The subobjects of one class. The first is the complete object, and the others follow depth first.
#[derive(Clone, Debug)]
pub struct Subobjects(Vec<Subobject>);

impl Subobjects {
    /// Lists them, unless there are more than 1,000.
    pub fn of(model: &Model, layouts: &Layouts, complete: RecordId) -> Option<Self> {
        let (mut all, mut shared) = (Vec::<Subobject>::new(), FxHashMap::default());
        let whole = layouts.record(complete);
        let mut pending = vec![(None, complete, false, Access::Public)];
        while let Some((parent, record, is_virtual, access)) = pending.pop() {
            let index = if is_virtual { *shared.entry(record).or_insert(all.len()) } else { all.len() };
            let offset = match parent.map(|parent: usize| &mut all[parent]) {
                None => whole.map(|_| 0),
                Some(parent) => {
                    parent.bases.push((index, access));
                    let (start, bases) = match is_virtual {
                        true => (Some(0), whole.map(|layout| &layout.virtual_bases)),
                        false => (parent.offset, layouts.record(parent.record).map(|layout| &layout.bases)),
                    };
                    let base = bases.and_then(|bases| bases.iter().find(|base| base.record == record));
                    start.zip(base).map(|(start, base)| start + base.offset)
                }
            };
            if index < all.len() {
                continue;
            }
            if index == MAX_SUBOBJECTS {
                return None;
            }
            let is_polymorphic = model.traits(record).is_polymorphic;
            all.push(Subobject { record, offset, parent, is_virtual, is_polymorphic, bases: Vec::new() });
            let bases: Vec<_> =
                model.bases(record).map(|(id, it)| (Some(index), id, it.is_virtual, it.access)).collect();
            pending.extend(bases.into_iter().rev());
        }
        Some(Self(all))
    }

    /// All of them. The other methods name a subobject by its position here.
    pub fn all(&self) -> &[Subobject] {
        &self.0
    }

    /// The subobjects from the complete object down to this one.
    pub fn path(&self, subobject: usize) -> Vec<usize> {
        let mut path: Vec<usize> = std::iter::successors(Some(subobject), |&it| self.0[it].parent).collect();
        path.reverse();
        path
    }

    /// The bytes to add to a pointer to `from`, to have one to `to`.
    pub fn adjustment(&self, from: usize, to: usize) -> Option<i64> {
        self.0[to].offset?.checked_signed_diff(self.0[from].offset?)
    }

    /// Whether the distance from `derived` to its `base` depends on the complete object.
    pub fn is_through_virtual_base(&self, derived: usize, base: usize) -> bool {
        self.virtual_base_between(derived, base).is_some()
    }

    /// What `static_cast` does with a pointer to `from` and the class of `to`.
    pub fn static_cast(&self, from: usize, to: usize) -> Outcome {
        if let Some(outcome) = self.upcast(from, self.0[to].record) {
            return outcome;
        }
        let base = match self.upcast(to, self.0[from].record) {
            Some(Outcome::Gives(base)) => base,
            other => return other.unwrap_or(Outcome::Refused(Obstacle::Unrelated)),
        };
        match self.virtual_base_between(to, base) {
            Some(shared) => Outcome::Refused(Obstacle::VirtualBase(shared)),
            None => self
                .holders(from, self.0[to].record)
                .first()
                .map_or(Outcome::Undefined, |&it| Outcome::Gives(it)),
        }
    }

    /// What `dynamic_cast` does with a pointer to `from` and the class of `to`.
    pub fn dynamic_cast(&self, from: usize, to: usize) -> Outcome {
        let class = self.0[to].record;
        if let Some(outcome) = self.upcast(from, class) {
            return outcome;
        }
        if !self.0[from].is_polymorphic {
            return Outcome::Refused(Obstacle::NotPolymorphic);
        }
        if let [holder] = self.holders(from, class)[..]
            && self.barrier(holder, from).is_none()
        {
            return Outcome::Gives(holder);
        }
        match (self.barrier(0, from), self.upcast(0, class)) {
            (Some(obstacle), _) | (_, Some(Outcome::Refused(obstacle))) => Outcome::Null(obstacle),
            (None, outcome) => outcome.unwrap_or(Outcome::Null(Obstacle::Unrelated)),
        }
    }

    /// The shortest chain of `static_cast`s from `from` to `to`, as the subobject that each gives.
    ///
    /// None is looked for among more than 100 subobjects.
    pub fn detour(&self, from: usize, to: usize) -> Option<Vec<usize>> {
        let mut is_seen: Vec<bool> = (0..self.0.len()).map(|index| index == from).collect();
        let mut chains = VecDeque::from_iter((self.0.len() <= MAX_FOR_DETOURS).then(Vec::new));
        while let Some(chain) = chains.pop_front() {
            let last = chain.last().copied().unwrap_or(from);
            if last == to {
                return Some(chain);
            }
            for (next, is_seen) in is_seen.iter_mut().enumerate() {
                if !*is_seen && self.static_cast(last, next) == Outcome::Gives(next) {
                    *is_seen = true;
                    chains.push_back([&chain[..], &[next]].concat());
                }
            }
        }
        None
    }

    /// The implicit conversion, if `class` is that of `from` or one of its bases.
    fn upcast(&self, from: usize, class: RecordId) -> Option<Outcome> {
        let inside = self.inside(from, Access::Private);
        let copies: Vec<usize> = self.of_class(class).filter(|&index| inside[index]).collect();
        Some(match copies[..] {
            [] => return None,
            [base] => self.barrier(from, base).map_or(Outcome::Gives(base), Outcome::Refused),
            _ => Outcome::Refused(Obstacle::Ambiguous { within: from, copies }),
        })
    }

    fn of_class(&self, class: RecordId) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(move |&index| self.0[index].record == class)
    }

    /// The subobjects of `class` that `part` is a base of.
    fn holders(&self, part: usize, class: RecordId) -> Vec<usize> {
        self.of_class(class).filter(|&index| self.inside(index, Access::Private)[part]).collect()
    }

    /// For each subobject, whether `from` reaches it through inheritance no stricter than `strictest`.
    fn inside(&self, from: usize, strictest: Access) -> Vec<bool> {
        let (mut inside, mut pending) = (vec![false; self.0.len()], vec![from]);
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut inside[index], true) {
                pending.extend(self.0[index].bases.iter().filter(|it| it.1 <= strictest).map(|it| it.0));
            }
        }
        inside
    }

    /// What keeps `from` from its base `to`, if no path is public.
    fn barrier(&self, from: usize, to: usize) -> Option<Obstacle> {
        let public = self.inside(from, Access::Public);
        let mut reached = (0..self.0.len()).filter(|&index| public[index] && !public[to]);
        reached.find_map(|derived| {
            let leads_there =
                |&&(base, _): &&(usize, Access)| !public[base] && self.inside(base, Access::Private)[to];
            let &(base, access) = self.0[derived].bases.iter().find(leads_there)?;
            Some(Obstacle::Inaccessible { derived, base, access })
        })
    }

    /// The virtual base that `base` is or lies in, on its way up to `derived`.
    fn virtual_base_between(&self, derived: usize, base: usize) -> Option<usize> {
        let mut upward = self.path(base).into_iter().rev().take_while(|&index| index != derived);
        upward.find(|&index| self.0[index].is_virtual).filter(|_| self.inside(derived, Access::Private)[base])
    }
}

//! Which objects a file holds, in what order and under what names.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::rc::Rc;

use cxxray_model::Order;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Node, ObjectId, Objects, Place, Storage};
use crate::facts::{EXTERN_PREFIX, HEAP_PREFIX, LOCAL_PREFIX, TRICK_EXTERN_PREFIX, TRICK_LOCAL_PREFIX};
use crate::schema::{Kind, TypeRef};

#[derive(Default)]
pub struct Roster {
    /// Locals, externs, statics and then heap objects.
    pub entries: Vec<(ObjectId, Rc<str>)>,
    ranks: FxHashMap<ObjectId, usize>,
    by_name: OnceCell<FxHashMap<Rc<str>, ObjectId>>,
}

/// The sort of unnamed object that a name such as `trick_local_3` stands for.
pub(crate) fn generated_storage(name: &str) -> Option<Storage> {
    match name.trim_end_matches(|last: char| last.is_ascii_digit()) {
        prefix if prefix == name => None,
        LOCAL_PREFIX | TRICK_LOCAL_PREFIX => Some(Storage::Local),
        EXTERN_PREFIX | TRICK_EXTERN_PREFIX => Some(Storage::Extern),
        HEAP_PREFIX => Some(Storage::Adopted),
        _ => None,
    }
}

impl Roster {
    pub(super) fn new(objects: &Objects) -> Self {
        let mut entries = by_name(objects, Storage::Local, LOCAL_PREFIX);
        entries.extend(by_name(objects, Storage::Extern, EXTERN_PREFIX));
        let name = |id| objects.object(id)?.name.clone().filter(|_| !matches!(id, ObjectId::Allocation(_)));
        // Only a file or an edit tells what a variable holds, so the others are left out.
        let mut variables: Vec<_> =
            objects.iter().map(|it| it.0).filter(|id| matches!(id, ObjectId::Variable(_))).collect();
        variables.order_by_key(|&id| name(id));
        let found =
            Search::run(objects, entries.iter().map(|entry| entry.0).chain(variables.iter().copied()));
        let mut statics: Vec<_> =
            variables.iter().chain(&found).filter_map(|&id| Some((id, name(id)?))).collect();
        statics.order_by(|left, right| left.1.cmp(&right.1));
        entries.extend(statics);
        let heap = found.into_iter().filter(|id| matches!(id, ObjectId::Allocation(_)));
        entries.extend(heap.enumerate().map(|(number, id)| (id, format!("{HEAP_PREFIX}{number}").into())));
        let ranks = entries.iter().enumerate().map(|(rank, entry)| (entry.0, rank)).collect();
        Self { entries, ranks, by_name: OnceCell::new() }
    }

    /// An object's place in the file, from 0.
    pub(crate) fn rank(&self, id: ObjectId) -> Option<usize> {
        self.ranks.get(&id).copied()
    }

    pub(crate) fn name(&self, id: ObjectId) -> Option<&str> {
        Some(&self.entries[self.rank(id)?].1)
    }

    pub(crate) fn find(&self, name: &str) -> Option<ObjectId> {
        let by_name =
            self.by_name.get_or_init(|| self.entries.iter().map(|(id, name)| (name.clone(), *id)).collect());
        by_name.get(name).copied()
    }
}

/// The unnamed objects stand together, in order of creation, where their prefix would.
fn by_name(objects: &Objects, storage: Storage, prefix: &str) -> Vec<(ObjectId, Rc<str>)> {
    let mut group: Vec<_> = objects.iter().filter(|(_, object)| object.storage == storage).collect();
    group.order_by_key(|(_, object)| object.name.as_deref().unwrap_or(prefix));
    let mut numbers = 0..;
    let mut next_name = || format!("{prefix}{}", numbers.next().unwrap_or(0_usize)).into();
    group.into_iter().map(|(id, object)| (id, object.name.clone().unwrap_or_else(&mut next_name))).collect()
}

/// The search for the statics and heap objects that go with some roots.
struct Search<'a> {
    objects: &'a Objects,
    seen: FxHashSet<ObjectId>,
    seen_types: FxHashSet<TypeRef>,
    /// The roots, then the others in the order that they were found.
    found: Vec<ObjectId>,
    /// Sets and maps whose order depends on the numbers that the search gives.
    deferred: VecDeque<(Place, Node<'a>)>,
}

impl<'a> Search<'a> {
    fn run(objects: &'a Objects, roots: impl Iterator<Item = ObjectId>) -> Vec<ObjectId> {
        let found: Vec<ObjectId> = roots.collect();
        let (root_count, seen) = (found.len(), found.iter().copied().collect());
        let mut search =
            Self { objects, seen, seen_types: FxHashSet::default(), found, deferred: VecDeque::new() };
        let mut next = 0;
        loop {
            if let Some(&id) = search.found.get(next) {
                search.object(id);
                next += 1;
            } else if let Some((mut place, container)) = search.deferred.pop_front() {
                container.each_stored(|_, element| search.value(&mut place, element));
            } else {
                return search.found.split_off(root_count);
            }
        }
    }

    fn object(&mut self, id: ObjectId) {
        let mut place = Place::of(id);
        let Some(node) = self.objects.node(&place) else { return };
        if self.seen_types.insert(node.ty) {
            let mut statics = node.dictionary.contents(node.ty).statics.clone();
            statics.order_by_key(|&id| self.objects.object(id).and_then(|object| object.name.clone()));
            statics.into_iter().for_each(|id| self.meet(id));
        }
        self.value(&mut place, node);
    }

    fn value(&mut self, place: &mut Place, node: Node<'a>) {
        node.walk(place, &mut |place, node| {
            if !node.rules.round_trips() {
                return false;
            }
            if let Some(address) = node.value.address() {
                self.meet(address.place.object);
            }
            let key = match *node.kind() {
                Kind::Set(_, key) => Some(key),
                Kind::Map(_, entry) => node.dictionary.child_type(entry, 0),
                _ => None,
            };
            let is_deferred = key.is_some_and(|key| node.dictionary.contents(key).has_pointer);
            if is_deferred {
                self.deferred.push_back((place.clone(), node));
            }
            !is_deferred && node.has_pointer_inside()
        });
    }

    fn meet(&mut self, id: ObjectId) {
        if self.seen.insert(id) {
            self.found.push(id);
        }
    }
}

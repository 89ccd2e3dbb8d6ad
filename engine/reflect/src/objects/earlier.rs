//! The objects beside an earlier state of them.

use std::collections::VecDeque;

use cxxray_model::Order;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Address, Node, Object, ObjectId, Objects, Place, Problem, Snapshot, Storage, Value};
use crate::schema::Kind;

/// A value, with the one that stood for it earlier.
pub struct Beside<'a> {
    pub now: Node<'a>,
    pub then: Option<Node<'a>>,
    /// Whether it is new or different, apart from what its parts hold.
    pub is_changed: bool,
}

impl Objects {
    /// Calls `visit` with each value and, for as long as it returns `true`, with the parts of each.
    ///
    /// Objects correspond by name, or else by the first pointer to them, and the entries of a map by key.
    /// Returns what each earlier object has become.
    pub fn walk_beside<'a>(
        &'a self,
        earlier: &'a Snapshot,
        visit: &mut dyn FnMut(&Place, &Beside<'a>) -> bool,
    ) -> FxHashMap<ObjectId, ObjectId> {
        let mut walk = Walk {
            objects: self,
            earlier,
            visit,
            successors: FxHashMap::default(),
            paired: FxHashSet::default(),
            pending: VecDeque::new(),
        };
        let named: FxHashMap<&str, ObjectId> =
            earlier.allocations().filter_map(|(id, it)| Some((it.name.as_deref()?, id))).collect();
        for (id, name) in &self.roster().entries {
            let then = if let ObjectId::Allocation(_) = id { named.get(&**name) } else { Some(id) };
            then.into_iter().for_each(|&then| walk.pair(then, *id));
        }
        while let Some((then, now)) = walk.pending.pop_front() {
            walk.object(now, Some(then));
        }
        for &(id, _) in &self.roster().entries {
            if !walk.paired.contains(&id) {
                walk.object(id, None);
            }
        }
        walk.successors
    }

    /// Completes objects that were read from the text of `earlier`, with what no text holds: the members that are
    /// not saved, and the root. It refuses a change to a read-only value.
    pub fn complete_from(&mut self, earlier: &Snapshot) -> Result<(), Problem> {
        let (mut unsaved, mut forbidden) = (Vec::new(), None);
        let successors = self.walk_beside(earlier, &mut |place, step| {
            let Some(then) = step.then else { return false };
            if !step.now.rules.round_trips() {
                unsaved.push((place.clone(), then.value.clone()));
                return false;
            }
            if step.is_changed && !step.now.rules.is_editable {
                forbidden.get_or_insert_with(|| self.path(place));
            }
            true
        });
        if let Some(path) = forbidden {
            return Err(Problem::ReadOnlyChanged(path));
        }
        self.transaction(|objects| {
            unsaved.into_iter().for_each(|(place, value)| objects.store(&place, value));
            // A file's objects are numbered after the earlier ones, so those can come back for unsaved pointers.
            for (id, object) in earlier.allocations() {
                let is_on_heap = matches!(object.storage, Storage::Owned | Storage::Adopted);
                if let (ObjectId::Allocation(index), true) = (id, is_on_heap)
                    && let Some(room) = objects.store.allocations.get_mut(index)
                {
                    *room = (!successors.contains_key(&id)).then(|| object.clone());
                }
            }
            let successor = |id| successors.get(&id).copied().unwrap_or(id);
            objects.redirect(|target| Some(Place { object: successor(target.object), ..target.clone() }));
            objects.store.root =
                earlier.0.root.map(|root| super::Root { object: successor(root.object), ..root });
            objects.free_unreachable();
            Ok(())
        })
    }
}

impl Snapshot {
    pub fn allocations(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        let allocations = self.0.allocations.iter().enumerate();
        allocations.filter_map(|(index, it)| Some((ObjectId::Allocation(index), it.as_ref()?)))
    }
}

struct Walk<'a, 'v> {
    objects: &'a Objects,
    earlier: &'a Snapshot,
    visit: &'v mut dyn FnMut(&Place, &Beside<'a>) -> bool,
    successors: FxHashMap<ObjectId, ObjectId>,
    paired: FxHashSet<ObjectId>,
    pending: VecDeque<(ObjectId, ObjectId)>,
}

impl<'a> Walk<'a, '_> {
    fn then(&self, id: ObjectId) -> Option<&'a Object> {
        self.earlier.0.object(&self.objects.dictionary, id)
    }

    fn pair(&mut self, then: ObjectId, now: ObjectId) {
        let is_alike = self.then(then).map(|it| it.ty) == self.objects.object(now).map(|it| it.ty);
        if is_alike && !self.successors.contains_key(&then) && self.paired.insert(now) {
            self.successors.insert(then, now);
            self.pending.push_back((then, now));
        }
    }

    fn object(&mut self, id: ObjectId, then: Option<ObjectId>) {
        let mut place = Place::of(id);
        let Some(now) = self.objects.node(&place) else { return };
        let then = then.and_then(|id| Some(Node::of(now.dictionary, id, self.then(id)?)));
        self.value(&mut place, now, then);
    }

    fn value(&mut self, place: &mut Place, now: Node<'a>, then: Option<Node<'a>>) {
        let is_changed = then.is_none_or(|then| !self.is_same(now.value, then.value));
        if !(self.visit)(place, &Beside { now, then, is_changed }) {
            return;
        }
        let mut steps = Vec::new();
        now.each_stored(|step, _| steps.push(step));
        if let Some(list) =
            then.and_then(|then| then.value.list()).filter(|_| now.len() > Some(steps.len() as u64))
        {
            steps.extend(list.stored().map(|it| it.0));
            steps.order();
            steps.dedup();
        }
        let (objects, entries) = (self.objects, then.and_then(|then| self.entries_by_key(then)));
        for (step, part) in steps.into_iter().filter_map(|step| Some((step, now.child(step)?))) {
            let counterpart = match &entries {
                Some(entries) => {
                    let by_key = |other: &Node| objects.compare(now.key_of(*other), now.key_of(part));
                    entries.binary_search_by(by_key).ok().map(|index| entries[index])
                }
                None => then.and_then(|then| then.child(step)),
            };
            place.steps.push(step);
            self.value(place, part, counterpart);
            place.steps.pop();
        }
    }

    /// The entries of a set or a map in order, if their keys tell them apart.
    fn entries_by_key(&self, container: Node<'a>) -> Option<Vec<Node<'a>>> {
        let (Kind::Set(kind, _) | Kind::Map(kind, _)) = container.kind() else { return None };
        let key = container.key_of(container.child(0)?);
        if kind.template.is_multi || key.dictionary.contents(key.ty).has_pointer {
            return None;
        }
        let mut entries: Vec<Node> = container.elements(0..u64::MAX).map(|it| it.1).collect();
        entries
            .order_by(|left, right| self.objects.compare(container.key_of(*left), container.key_of(*right)));
        Some(entries)
    }

    fn is_same(&mut self, now: &Value, then: &Value) -> bool {
        match (now, then) {
            (Value::Float(now), Value::Float(then)) => {
                now.to_bits() == then.to_bits() || (now.is_nan() && then.is_nan())
            }
            (Value::List(now), Value::List(then)) => now.len() == then.len(),
            (Value::Variant(now, _), Value::Variant(then, _)) => now == then,
            (Value::Parts(_), Value::Parts(_)) => true,
            _ => match now.address().zip(then.address()) {
                Some((now, then)) => self.leads_alike(now, then),
                None => now == then,
            },
        }
    }

    fn leads_alike(&mut self, now: &Address, then: &Address) -> bool {
        let is_unnamed = |object: Option<&Object>| object.is_some_and(|it| it.name.is_none());
        if is_unnamed(self.objects.object(now.place.object)) && is_unnamed(self.then(then.place.object)) {
            self.pair(then.place.object, now.place.object);
        }
        self.successors.get(&then.place.object) == Some(&now.place.object)
            && (&now.place.steps, now.base) == (&then.place.steps, then.base)
    }
}

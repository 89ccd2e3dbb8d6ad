//! Keeping sets, maps and priority queues in the order that files give them.

use std::cmp::Ordering;

use cxxray_model::Builtin;
use rustc_hash::FxHashMap;

use super::{List, Node, Objects, Place, Problem, Target, Value, floats};
use crate::schema::Kind;

impl Objects {
    /// Sorts each container that is out of order, and moves pointers along with their targets.
    pub(super) fn sort_containers(&mut self) -> Result<(), Problem> {
        let mut containers = Vec::new();
        self.walk(|place, node| {
            if node.kind().orders_elements() && node.len() > Some(1) {
                containers.push(place.clone());
            }
            node.has_parts() && node.dictionary.contents(node.ty).has_order
        });
        // Inner containers go first, while the places of those around them still hold.
        let mut moves: FxHashMap<Place, Vec<u64>> = FxHashMap::default();
        for place in containers.into_iter().rev() {
            let order = self.sorted_indices(&place)?;
            if !order.is_sorted() {
                moves.insert(place.clone(), self.permute(&place, &order));
            }
        }
        if !moves.is_empty() {
            self.redirect(|target| Some(moved(target, &moves)));
            self.roster.take();
        }
        self.moves = moves;
        Ok(())
    }

    /// The new index of each element of a container, if the last command put them in another order.
    pub fn moves_in(&self, container: &Place) -> Option<&[u64]> {
        self.moves.get(container).map(Vec::as_slice)
    }

    /// The entries of a set or a map that have the key of an earlier one, in order.
    pub(crate) fn repeated_entries(&self, container: &Place) -> Vec<Place> {
        let Some(node) = self.node(container) else { return Vec::new() };
        let mut keys: Vec<_> =
            node.elements(0..u64::MAX).map(|(index, it)| (index, node.key_of(it))).collect();
        keys.sort_by(|left, right| self.compare(left.1, right.1));
        let repeated = keys.windows(2).filter(|pair| self.compare(pair[0].1, pair[1].1).is_eq());
        let mut entries: Vec<Place> = repeated.map(|pair| container.child(pair[1].0)).collect();
        entries.sort();
        entries
    }

    /// Returns the new index of each element.
    fn permute(&mut self, place: &Place, order: &[u64]) -> Vec<u64> {
        self.modify(place, |_, value| {
            *value = order.iter().filter_map(|&old| value.child(old).cloned()).collect::<List>().into();
        });
        let mut new_indices = vec![0; order.len()];
        (0..).zip(order).for_each(|(new, &old)| new_indices[old as usize] = new);
        new_indices
    }

    fn sorted_indices(&self, place: &Place) -> Result<Vec<u64>, Problem> {
        let node = self.existing(place)?;
        let key_of = |element| node.key_of(element);
        let Some(first) = node.child(0).map(key_of) else { return Ok(Vec::new()) };
        let (set, is_custom) = match *node.kind() {
            Kind::Set(container, _) | Kind::Map(container, _) => {
                (Some(container.template), container.is_custom)
            }
            Kind::Sequence(container, _) => (None, container.is_custom),
            _ => return Ok(Vec::new()),
        };
        let is_unique = set.is_some_and(|set| !set.is_multi);
        let duplicate = || Problem::DuplicateKey(self.path(place));
        if is_unique && node.value.list().is_some_and(|list| list.len() - list.stored().len() as u64 > 1) {
            return Err(duplicate());
        }
        // Where the program's own order is kept, it is known only for the standard comparison of standard types.
        let is_pointer = set.is_some() && matches!(first.kind(), Kind::Pointer(_));
        let is_known = is_pointer || !(is_custom || node.dictionary.contents(first.ty).has_record);
        if !(is_unique || is_known || set.is_some_and(|set| set.is_unordered)) {
            return Ok(Vec::new());
        }
        let mut elements: Vec<(u64, Node)> = node.elements(0..u64::MAX).collect();
        match set {
            Some(set) if set.is_unordered => elements.sort_by(|left, right| self.compare(left.1, right.1)),
            Some(_) => elements.sort_by(|left, right| self.compare(key_of(left.1), key_of(right.1))),
            None if (1..elements.len())
                .all(|i| self.compare(elements[(i - 1) / 2].1, elements[i].1).is_ge()) => {}
            // A list in descending order is a heap.
            None => elements.sort_by(|left, right| self.compare(right.1, left.1)),
        }
        if is_unique
            && elements.windows(2).any(|pair| self.compare(key_of(pair[0].1), key_of(pair[1].1)).is_eq())
        {
            return Err(duplicate());
        }
        Ok(elements.into_iter().map(|(index, _)| index).collect())
    }

    /// Key order, as the manual of checkpoints defines it.
    pub(super) fn compare(&self, left: Node, right: Node) -> Ordering {
        match (left.value, right.value) {
            (Value::Integer(a), Value::Integer(b))
                if *left.kind() == Kind::Integer(Builtin::UnsignedInt128) =>
            {
                a.cast_unsigned().cmp(&b.cast_unsigned())
            }
            (Value::Integer(a), Value::Integer(b)) => a.cmp(b),
            (Value::Float(a), Value::Float(b)) => {
                a.partial_cmp(b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()))
            }
            (Value::LongDouble(a), Value::LongDouble(b)) => floats::compare_quads(*a, *b),
            (Value::Bytes(a), Value::Bytes(b)) => a.cmp(b),
            (Value::Pointer(a), Value::Pointer(b)) => self.pointer_key(a).cmp(&self.pointer_key(b)),
            _ if left.is_raw_union() => left.raw_bytes(None).ok().cmp(&right.raw_bytes(None).ok()),
            _ => {
                let (mut lefts, mut rights) = (Vec::new(), Vec::new());
                left.each_part(|step, part| lefts.extend(part.rules.is_saved.then_some((step, part))));
                right.each_part(|step, part| rights.extend(part.rules.is_saved.then_some((step, part))));
                let mut orders = lefts
                    .iter()
                    .zip(&rights)
                    .map(|(a, b)| a.0.cmp(&b.0).then_with(|| self.compare(a.1, b.1)));
                orders.find(|order| order.is_ne()).unwrap_or(lefts.len().cmp(&rights.len()))
            }
        }
    }

    fn pointer_key(&self, target: &Target) -> (u8, Option<usize>, Vec<u8>) {
        match target {
            Target::Null => (0, None, Vec::new()),
            Target::Text(text) => (1, None, text.to_vec()),
            Target::Object(address) => {
                (2, self.roster().rank(address.place.object), self.address_path(address).into())
            }
        }
    }
}

fn moved(target: &Place, moves: &FxHashMap<Place, Vec<u64>>) -> Place {
    let (mut old, mut new) = (Place::of(target.object), Place::of(target.object));
    for &step in &target.steps {
        new.steps
            .push(moves.get(&old).and_then(|indices| indices.get(step as usize).copied()).unwrap_or(step));
        old.steps.push(step);
    }
    new
}

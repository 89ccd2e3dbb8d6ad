//! Sample values, so that a new object shows something other than zeros.

use super::{Dictionary, Node, Objects, Place, Problem, Value};
use crate::schema::{Kind, Ownership};

/// Only the first elements of a long array are filled.
const MAX_ELEMENTS: u64 = 16;
/// Containers and smart pointers this deep inside others stay empty.
const MAX_GROWTH: usize = 3;
/// One fill sets no more values than this.
const MAX_VALUES: u64 = 2_000;
const KEY_ATTEMPTS: u64 = 300;

impl Objects {
    /// `counter` makes each value differ from the last. What cannot be filled stays as it is.
    pub(super) fn fill(&mut self, place: &Place, counter: &mut u64, growth: usize) {
        let limit = counter.saturating_add(MAX_VALUES);
        self.fill_until(place, counter, growth, limit);
    }

    fn fill_until(&mut self, place: &Place, counter: &mut u64, growth: usize, limit: u64) {
        let Some(node) = self.node(place).filter(|node| node.rules.is_editable && *counter < limit) else {
            return;
        };
        // An adapter may refuse any value that it did not give.
        let is_adapted = node.dictionary.schema.mentions_adapted(node.ty);
        if is_adapted || node.member.is_some_and(|member| member.annotations.is_hidden) {
            return;
        }
        *counter += 1;
        if let Some(value) = sample(node, *counter) {
            return self.store(place, value);
        }
        let (is_keyed, may_grow) =
            (matches!(node.kind(), Kind::Set(..) | Kind::Map(..)), growth < MAX_GROWTH);
        let growth = growth + usize::from(node.kind().is_resizable());
        match *node.kind() {
            Kind::Pointer(pointer) if *node.value == Value::NULL && may_grow && node.rules.round_trips() => {
                let owns_one = matches!(pointer.ownership, Ownership::Unique | Ownership::Shared);
                let concrete = self.dictionary.concrete_types(pointer.target).next();
                if let Some(Ok(new)) =
                    concrete.filter(|_| owns_one).map(|ty| self.point_to_new(place, ty, false))
                {
                    self.fill_until(&new, counter, growth + 1, limit);
                }
                return;
            }
            Kind::Variant(ref alternatives) => _ = self.select(place, *counter % alternatives.len() as u64),
            ref kind if kind.is_resizable() && may_grow => {
                (node.len().unwrap_or(0)..2).for_each(|_| _ = self.add_element(place, counter));
            }
            _ => {}
        }
        // A tag comes before the members that it selects, so each step is chosen only when its turn comes.
        let mut next = 0;
        while let Some(step) = self.node(place).and_then(|node| next_step(node, next)) {
            // Keys were made to differ when they were added, so only the values of a map change.
            let part = if is_keyed { place.child(step).child(1) } else { place.child(step) };
            if !is_keyed || !self.is_key(&part) {
                self.fill_until(&part, counter, growth, limit);
            }
            next = step + 1;
        }
    }

    pub(super) fn add_element(&mut self, place: &Place, counter: &mut u64) -> Result<(), Problem> {
        let (length, _) = self.container(place)?;
        self.resize(place, length + 1)?;
        let key_at = match self.existing(place)?.kind() {
            Kind::Set(..) => |place: &Place, index| place.child(index),
            Kind::Map(..) => |place: &Place, index| place.child(index).child(0),
            _ => return Ok(()),
        };
        let key = key_at(place, length);
        *counter = counter.wrapping_add(length);
        for _ in 0..KEY_ATTEMPTS {
            self.fill(&key, counter, MAX_GROWTH - 1);
            self.roster.take();
            let new = self.existing(&key)?;
            let mut others = (0..length).filter_map(|index| self.node(&key_at(place, index)));
            if others.all(|other| self.compare(other, new).is_ne()) {
                return Ok(());
            }
        }
        self.resize(place, length)?;
        Err(Problem::DuplicateKey(self.path(place)))
    }
}

fn next_step(node: Node, from: u64) -> Option<u64> {
    match node.value {
        Value::List(list) => (from < list.len().min(MAX_ELEMENTS)).then_some(from),
        Value::Variant(index, _) => (from <= *index).then_some(*index),
        // Filling every member of a plain union would only show the last.
        _ if node.is_raw_union() => node.members().map(|member| member.0).next().filter(|_| from == 0),
        _ if node.shape().is_some() => node.members().map(|member| member.0).find(|&step| step >= from),
        _ => node.child(from).map(|_| from),
    }
}

/// A number, enumerator or string for a value that is one.
fn sample(node: Node, counter: u64) -> Option<Value> {
    let text = || format!("{} {}", node.member.map_or("text", |member| &member.name), counter % 1000);
    match *node.kind() {
        Kind::Float(builtin) => Some(Dictionary::float(builtin, (counter % 1000) as f64 * 0.25)),
        Kind::Enum(id) => {
            let enumerators = node.dictionary.enumerators(id);
            let enumerator = enumerators.get(counter.checked_rem(enumerators.len() as u64)? as usize)?;
            node.parse_scalar(&enumerator.name).ok()
        }
        Kind::Bool | Kind::Integer(_) => {
            Some(Value::Integer((counter % 1000 % (node.integer_range()?.high().min(999) as u64 + 1)).into()))
        }
        _ if node.is_text() && node.value.address().is_none() => node.parse_text(text().as_bytes()).ok(),
        _ => None,
    }
}

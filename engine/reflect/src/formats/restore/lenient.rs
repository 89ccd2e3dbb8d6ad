//! What a lenient restore passes over.

use super::Restorer;
use crate::formats::statement::Fault;
use crate::objects::{Found, Place, Problem, Value};
use crate::schema::{Kind, Ownership};

impl Restorer<'_, '_> {
    /// Lists a fault in a lenient restore, and otherwise gives it back. `place` is as far as it got.
    pub(super) fn skip(&mut self, fault: Fault, place: Option<&Place>) -> Result<(), Fault> {
        let unknown = match &fault.problem {
            Problem::UnknownObject(name) => self.unknown.get(name),
            _ => None,
        };
        if !self.is_lenient {
            return Err(Fault {
                problem: unknown.map_or(fault.problem.clone(), |it| it.problem.clone()),
                ..fault
            });
        }
        match place {
            // Such an object is listed as a whole.
            None if unknown.is_some() => return Ok(()),
            // What a pointer to it leads to now is not what the file meant.
            Some(place)
                if unknown.is_some()
                    && self
                        .objects
                        .node(place)
                        .and_then(|it| it.ownership())
                        .is_some_and(|it| it != Ownership::Reference) =>
            {
                self.objects.store(place, Value::NULL)
            }
            _ => {}
        }
        self.skipped.push(fault);
        // An entry cannot do without its key.
        self.dropped.extend(place.and_then(|place| self.entry_keyed_by(place)));
        Ok(())
    }

    /// The place of the longest start of a path that has one.
    pub(super) fn nearest(&self, path: &str) -> Option<Place> {
        let ends = [path.len()].into_iter().chain(path.rmatch_indices(['.', '[']).map(|it| it.0));
        ends.filter_map(|end| self.resolve(&path[..end]).ok()).find_map(|found| match found {
            Found::Address(address) => Some(address.place),
            Found::Constant => None,
        })
    }

    fn entry_keyed_by(&self, place: &Place) -> Option<Place> {
        let mut step_within = None;
        let mut entry = place.clone();
        loop {
            let (holder, step) = entry.split()?;
            match self.objects.node(&holder).map(|it| it.kind()) {
                Some(Kind::Set(..)) => return Some(entry),
                Some(Kind::Map(..)) if step_within == Some(0) => return Some(entry),
                _ => (entry, step_within) = (holder, Some(step)),
            }
        }
    }

    /// The last go first, so that the places of the others still hold.
    pub(super) fn drop_entries(&mut self) -> Result<(), Problem> {
        let dropped = std::mem::take(&mut self.dropped);
        dropped.iter().rev().try_for_each(|entry| match self.objects.node(entry) {
            Some(_) => self.objects.remove(entry),
            None => Ok(()),
        })
    }
}

//! Joining two sets of objects of one dictionary.

use rustc_hash::FxHashSet;

use super::{ObjectId, Objects, Place, Snapshot};

impl Objects {
    /// Adds the objects of `first`, which keep their names. Returns a line for each of these that had to yield.
    pub fn merge_after(&mut self, Snapshot(first): Snapshot) -> Vec<String> {
        let offset = first.allocations.len();
        let shifted =
            |id| if let ObjectId::Allocation(index) = id { ObjectId::Allocation(index + offset) } else { id };
        self.redirect(|target| Some(Place { object: shifted(target.object), ..target.clone() }));
        let later = std::mem::replace(&mut self.store, first);
        let mut notes = Vec::new();

        let taken: FxHashSet<_> = self.iter().filter_map(|it| it.1.name.clone()).collect();
        let mut used = taken.clone();
        used.extend(later.allocations.iter().flatten().filter_map(|it| it.name.clone()));
        for mut object in later.allocations {
            if let Some(name) =
                object.as_mut().and_then(|it| it.name.as_mut()).filter(|it| taken.contains(*it))
            {
                let mut numbered = (2_u64..).map(|number| format!("{name}_{number}"));
                let free = numbered.find(|it| used.insert(it.as_str().into())).unwrap_or_default();
                notes.push(format!("Both had an object named `{name}`. The later one is now `{free}`."));
                *name = free.into();
            }
            self.store.allocations.push(object);
        }
        for (id, object) in later.statics {
            let initial = self.dictionary.initial_static(id).map(|it| &it.value);
            let own = self.object(id).map(|it| &it.value);
            if own == initial {
                self.store.statics.insert(id, object);
            } else if ![own, initial].contains(&Some(&object.value)) {
                let name = object.name.unwrap_or_default();
                notes.push(format!("Both had a value for `{name}`. The first is kept."));
            }
        }
        let root = later.root.map(|root| super::Root { object: shifted(root.object), ..root });
        self.store.root = self.store.root.or(root);
        self.roster.take();
        notes
    }
}

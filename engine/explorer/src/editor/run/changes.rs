//! What differs between two states of the objects.

use cxxray_protocol::live::Difference;
use cxxray_protocol::run::Change;
use cxxray_reflect::objects::{Node, Objects, Place, Snapshot};
use rustc_hash::FxHashMap;

use crate::MAX_ROWS;
use crate::editor::row::summary;

#[derive(Default)]
pub(super) struct Changes {
    marks: FxHashMap<Place, Difference>,
    pub(super) listed: Vec<Change>,
    pub(super) count: usize,
}

impl Changes {
    pub(super) fn between(objects: &mut Objects, earlier: &Snapshot) -> Self {
        let mut changes = Self::default();
        let mut pointers = Vec::new();
        let successors = objects.walk_beside(earlier, &mut |place, step| {
            if step.is_changed {
                let then = step.then.map(|then| text(objects, then));
                // Only the earlier objects know the name of what a pointer led to.
                let target = step.then.and_then(|then| then.value.address());
                pointers.extend(target.map(|target| (place.clone(), changes.count, target.clone())));
                changes.mark(place, then.clone().map_or(Difference::New, Difference::Was));
                changes.list(|| Change {
                    path: objects.path(place),
                    then,
                    now: Some(text(objects, step.now)),
                });
            }
            step.then.is_some()
        });

        let now = objects.snapshot();
        objects.revert(earlier.clone());
        for (place, index, target) in pointers {
            let then = format!("&{}", objects.address_path(&target));
            changes.listed.get_mut(index).into_iter().for_each(|change| change.then = Some(then.clone()));
            changes.marks.insert(place, Difference::Was(then));
        }
        for (id, name) in objects.roster().entries.iter().filter(|entry| !successors.contains_key(&entry.0)) {
            let then = || objects.node(&Place::of(*id)).map(|node| text(objects, node));
            changes.list(|| Change { path: name.to_string(), then: then(), now: None });
        }
        objects.revert(now);
        changes
    }

    pub(super) fn at(&self, place: &Place) -> Option<Difference> {
        self.marks.get(place).cloned()
    }

    fn mark(&mut self, place: &Place, difference: Difference) {
        self.marks.insert(place.clone(), difference);
        for (holder, _) in std::iter::successors(place.split(), |(holder, _)| holder.split()) {
            if self.marks.contains_key(&holder) {
                break;
            }
            self.marks.insert(holder, Difference::Within);
        }
    }

    fn list(&mut self, change: impl FnOnce() -> Change) {
        self.listed.extend((self.count < MAX_ROWS).then(change));
        self.count += 1;
    }
}

/// What changes of a container, apart from its elements, is its length.
fn text(objects: &Objects, node: Node) -> String {
    match node.len().filter(|_| node.kind().is_resizable() && !node.is_text()) {
        Some(1) => "1 item".to_owned(),
        Some(length) => format!("{length} items"),
        None => summary(objects, node),
    }
}

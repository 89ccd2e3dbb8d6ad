//! The walk through two files at once, which pairs the objects that are reached alike.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::align::{self, Alignment};
use super::tree::{Checkpoint, Object, Tree};
use super::value::Value;
use super::{Difference, Tolerance};
use crate::facts::HEAP_PREFIX;
use crate::formats::catalog::Shape;
use crate::objects::{Step, split_step};
use crate::schema::name_key;

/// So many of an element's values are enough to tell it from its neighbours.
const TELLING_LEAVES: usize = 64;
/// A run of this many equal steps, as along a linked list, is written once with its count.
const LONG_RUN: usize = 4;

/// The path to an object. Those along a long chain share their starts.
#[derive(Clone)]
struct Trail {
    before: Option<usize>,
    steps: String,
    times: usize,
}

/// A place in the old file: an object's index and the steps in it.
type At = (usize, String);

/// Two pointers, and where they are.
type Links<'a> = (At, [Value<'a>; 2]);

pub(super) struct Walk<'a> {
    files: [&'a Checkpoint; 2],
    tolerance: Tolerance,
    /// For each object of each file, its partner in the other.
    partners: [Vec<Option<usize>>; 2],
    /// In each file, the objects whose values no other has, by their fingerprints.
    unique: [FxHashMap<u64, usize>; 2],
    /// By the index of the old object.
    trails: FxHashMap<usize, Trail>,
    waiting: VecDeque<usize>,
    /// An element of a list says more of which object is which than a lone pointer does, so these wait.
    lone_links: VecDeque<Links<'a>>,
    links: Vec<Links<'a>>,
    /// By the address of the old list, unless its elements kept their places.
    alignments: FxHashMap<*const Tree, Alignment>,
    differences: Vec<Difference>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(old: &'a Checkpoint, new: &'a Checkpoint, tolerance: Tolerance) -> Self {
        let files = [old, new];
        Self {
            files,
            tolerance,
            partners: files.map(|file| vec![None; file.objects.len()]),
            unique: files.map(|file| {
                align::unique((0..file.objects.len()).map(|index| Value::object(file, index).fingerprint()))
            }),
            trails: FxHashMap::default(),
            waiting: VecDeque::new(),
            lone_links: VecDeque::new(),
            links: Vec::new(),
            alignments: FxHashMap::default(),
            differences: Vec::new(),
        }
    }

    pub(super) fn run(mut self) -> Vec<Difference> {
        self.pair_by_name(|_, object, _| !object.is_unnamed());
        // Nothing but its number tells an unnamed local that no named object leads to.
        let is_reached = self.files.map(reached);
        self.pair_by_name(|side, object, index| {
            !is_reached[side][index] && !object.name.starts_with(HEAP_PREFIX)
        });
        for (at, links) in std::mem::take(&mut self.links) {
            if !self.lead_alike(links) {
                let [old, new] = [0, 1].map(|side| self.link_summary(side, links[side]));
                self.report(&at, Some(old), Some(new));
            }
        }
        self.differences
    }

    fn pair_by_name(&mut self, counts: impl Fn(usize, &Object, usize) -> bool) {
        let [old, new] = [0, 1].map(|side| {
            let file = self.files[side];
            let indices = (0..file.objects.len()).filter(|&index| counts(side, &file.objects[index], index));
            indices.map(|index| (file.objects[index].name.as_str(), index)).collect::<Vec<_>>()
        });
        let mut rest: FxHashMap<&str, usize> = new.iter().copied().collect();
        let lone = |file, name: &str, index| {
            let value = Value::object(file, index);
            (!value.is_blank()).then(|| (name.to_owned(), value.summary()))
        };
        for (name, index) in old {
            match rest.remove(name) {
                Some(partner) => {
                    self.pair([index, partner], Trail { before: None, steps: name.to_owned(), times: 1 })
                }
                None => {
                    self.differences.extend(lone(self.files[0], name, index).map(|(path, it)| Difference {
                        path,
                        old: Some(it),
                        new: None,
                    }))
                }
            }
        }
        let added = new
            .into_iter()
            .filter(|it| rest.contains_key(it.0))
            .filter_map(|(name, index)| lone(self.files[1], name, index));
        self.differences.extend(
            added.map(|(path, it)| Difference { path, old: None, new: Some(it) }).collect::<Vec<_>>(),
        );
        self.drain();
    }

    fn pair(&mut self, [old, new]: [usize; 2], trail: Trail) {
        (self.partners[0][old], self.partners[1][new]) = (Some(new), Some(old));
        self.trails.insert(old, trail);
        self.waiting.push_back(old);
    }

    fn drain(&mut self) {
        loop {
            if let Some(old) = self.waiting.pop_front() {
                let new = self.partners[0][old].unwrap_or(old);
                self.compare(
                    &mut (old, String::new()),
                    [Value::object(self.files[0], old), Value::object(self.files[1], new)],
                );
            } else if let Some((at, links)) = self.lone_links.pop_front() {
                self.follow_lone(at, links);
            } else {
                return;
            }
        }
    }

    /// The objects that two pointers lead into, if both are yet to be paired.
    fn free_targets(&self, links: [Value; 2]) -> Option<[usize; 2]> {
        let target = |side: usize| match *links[side].tree {
            Tree::Link(index, _)
                if self.partners[side][index].is_none() && self.files[side].objects[index].is_unnamed() =>
            {
                Some(index)
            }
            _ => None,
        };
        Some([target(0)?, target(1)?])
    }

    fn follow(&mut self, at: At, links: [Value<'a>; 2]) {
        if let Some(targets) = self.free_targets(links) {
            // An array of another length is still that array.
            let [old, new] = [0, 1].map(|side| {
                name_key(
                    self.files[side].objects[targets[side]].type_name.split('[').next().unwrap_or_default(),
                )
            });
            if old == new {
                self.pair(targets, self.trail_to(&at));
            }
        }
        self.links.push((at, links));
    }

    /// A chain that has lost or gained some objects goes on with the same ones after them.
    fn follow_lone(&mut self, at: At, links: [Value<'a>; 2]) {
        let [old_count, new_count] = self.files.map(|file| file.objects.len());
        let (longer, shorter) = if old_count > new_count { (0, 1) } else { (1, 0) };
        let rejoined = self.free_targets(links).filter(|_| old_count != new_count).and_then(|targets| {
            let print = Value::object(self.files[shorter], targets[shorter]).fingerprint();
            let twin = *self.unique[shorter].get(&print).and(self.unique[longer].get(&print))?;
            let mut passed = vec![targets[longer]];
            while passed.len() <= old_count.abs_diff(new_count) && passed[passed.len() - 1] != twin {
                let object = Value::object(self.files[longer], passed[passed.len() - 1]);
                let next: Vec<usize> = object
                    .members()
                    .filter_map(|it| if let &Tree::Link(index, _) = it.1.tree { Some(index) } else { None })
                    .filter(|it| self.partners[longer][*it].is_none() && !passed.contains(it))
                    .collect();
                passed.push(next.iter().copied().find(|&it| it == twin).or(next.first().copied())?);
            }
            (passed.len() > 1 && passed.pop() == Some(twin)).then_some((passed, twin, targets[shorter]))
        });
        let Some((passed, twin, target)) = rejoined else { return self.follow(at, links) };
        for index in passed {
            let summary = Some(Value::object(self.files[longer], index).summary());
            if longer == 0 { self.report(&at, summary, None) } else { self.report(&at, None, summary) }
        }
        self.pair(if longer == 0 { [twin, target] } else { [target, twin] }, self.trail_to(&at));
    }

    fn trail_to(&self, (object, steps): &At) -> Trail {
        match &self.trails[object] {
            last if last.steps == *steps && last.before.is_some() => {
                Trail { times: last.times + 1, ..last.clone() }
            }
            _ => Trail { before: Some(*object), steps: steps.clone(), times: 1 },
        }
    }

    fn path(&self, (object, steps): &At) -> String {
        let trails =
            std::iter::successors(Some(&self.trails[object]), |trail| self.trails.get(&trail.before?));
        let spell = |it: &Trail| {
            if it.times < LONG_RUN {
                it.steps.repeat(it.times)
            } else {
                format!("({}){{{}}}", it.steps, it.times)
            }
        };
        trails.map(spell).collect::<Vec<_>>().into_iter().rev().chain([steps.clone()]).collect()
    }

    fn report(&mut self, at: &At, old: Option<String>, new: Option<String>) {
        self.differences.push(Difference { path: self.path(at), old, new });
    }

    fn inside(&mut self, at: &mut At, step: &str, old: Option<Value<'a>>, new: Option<Value<'a>>) {
        at.1.push_str(step);
        match (old, new) {
            (Some(old), Some(new)) => self.compare(at, [old, new]),
            _ if step.starts_with('.') && old.or(new).is_some_and(Value::is_blank) => {}
            _ => self.report(at, old.map(Value::summary), new.map(Value::summary)),
        }
        at.1.truncate(at.1.len() - step.len());
    }

    fn compare(&mut self, at: &mut At, values @ [old, new]: [Value<'a>; 2]) {
        match (old.tree, new.tree) {
            (Tree::Null, Tree::Null) => {}
            (Tree::Link(..), Tree::Link(..)) if at.1.ends_with(']') => self.follow(at.clone(), values),
            (Tree::Link(..), Tree::Link(..)) => self.lone_links.push_back((at.clone(), values)),
            (Tree::Link(..), _) | (_, Tree::Link(..)) => self.links.push((at.clone(), values)),
            (Tree::List(_), Tree::List(_)) => self.compare_lists(at, values),
            (Tree::Members(_), Tree::Members(_)) => {
                let mut rest: Vec<_> = new.members().collect();
                rest.reverse();
                for (label, member) in old.members() {
                    let partner = rest.iter().rposition(|it| it.0 == label).map(|index| rest.remove(index).1);
                    self.inside(at, &format!(".{label}"), Some(member), partner);
                }
                rest.into_iter()
                    .rev()
                    .for_each(|(label, member)| self.inside(at, &format!(".{label}"), None, Some(member)));
            }
            (&Tree::Alternative(index, _), &Tree::Alternative(other, _))
                if let Some(((old, old_name), (new, new_name))) =
                    old.alternative().zip(new.alternative())
                    && if old.shape.and(new.shape).is_none() || values[0].shape == values[1].shape {
                        index == other
                    } else {
                        old_name == new_name
                    } =>
            {
                self.inside(at, &format!("[{index}]"), Some(old), Some(new));
            }
            _ if old.equals(new, self.tolerance) || (old.is_blank() && new.is_blank()) => {}
            _ => self.report(at, Some(old.summary()), Some(new.summary())),
        }
    }

    fn compare_lists(&mut self, at: &mut At, lists: [Value<'a>; 2]) {
        let [old, new] = lists.map(Value::elements);
        let is_map = lists.iter().any(|list| matches!(list.shape, Some(Shape::Map(_))));
        let key = |element: Value<'a>| element.member("first").filter(|_| is_map).unwrap_or(element);
        let (alignment, moved) = self.align(lists, [&old, &new], key);
        let step = |index: usize, element: Value<'a>| match key(element) {
            key if is_map && matches!(key.tree, Tree::Word(_) | Tree::Text(_)) => {
                format!("[{}]", key.summary())
            }
            _ => format!("[{index}]"),
        };
        let mut is_added = vec![true; new.len()];
        for (index, &partner) in alignment.iter().enumerate() {
            partner.into_iter().for_each(|partner| is_added[partner] = false);
            self.inside(at, &step(index, old[index]), Some(old[index]), partner.map(|partner| new[partner]));
        }
        for index in (0..new.len()).filter(|&index| is_added[index]) {
            self.inside(at, &step(index, new[index]), None, Some(new[index]));
        }
        for (index, partner) in moved.into_iter().filter_map(|index| Some((index, alignment[index]?))) {
            self.report(
                &(at.0, format!("{}[{index}]", at.1)),
                Some(format!("at index {index}")),
                Some(format!("at index {partner}")),
            );
        }
        if alignment.iter().enumerate().any(|(index, partner)| *partner != Some(index)) {
            self.alignments.insert(lists[0].tree, alignment);
        }
    }

    fn align(
        &self,
        lists: [Value<'a>; 2],
        elements @ [old, new]: [&Vec<Value<'a>>; 2],
        key: impl Fn(Value<'a>) -> Value<'a>,
    ) -> (Alignment, Vec<usize>) {
        let has_shape = |test: fn(&Shape) -> bool| lists.iter().any(|list| list.shape.is_some_and(test));
        let prints = || {
            elements
                .map(|it| it.iter().map(|&element| key(element).target().fingerprint()).collect::<Vec<_>>())
        };
        let is_plain = old.iter().all(|element| matches!(element.tree, Tree::Word(_) | Tree::Text(_)));
        let has_links = || old.iter().any(|element| matches!(key(*element).tree, Tree::Link(..)));
        if has_shape(|it| matches!(it, Shape::Set(_) | Shape::Map(_))) && !has_links() {
            let [old, new] = prints();
            return (align::by_key(&old, &new), Vec::new());
        }
        let is_fixed = has_shape(|it| matches!(it, Shape::Array(..) | Shape::Tuple(_) | Shape::Optional(_)))
            && !has_links();
        if old.len() == new.len() && (is_plain || is_fixed) {
            return (align::by_position(old.len(), new.len()), Vec::new());
        }
        let leaves_of = |element: Value<'a>| {
            let mut leaves = Vec::new();
            element
                .target()
                .each_leaf(&mut |leaf| leaves.extend((leaves.len() < TELLING_LEAVES).then_some(leaf)));
            leaves
        };
        let leaves = elements.map(|it| it.iter().map(|_| std::cell::OnceCell::new()).collect::<Vec<_>>());
        let distance = |left: usize, right: usize| {
            let (left, right) = (
                leaves[0][left].get_or_init(|| leaves_of(old[left])),
                leaves[1][right].get_or_init(|| leaves_of(new[right])),
            );
            left.len().abs_diff(right.len())
                + left.iter().zip(right).filter(|(left, right)| !left.equals(**right, self.tolerance)).count()
        };
        let [old, new] = prints();
        align::by_content(&old, &new, distance)
    }

    /// Whether two pointers lead to the same part of the same object, wherever that has moved.
    fn lead_alike(&self, [old, new]: [Value; 2]) -> bool {
        let (Tree::Link(index, old_steps), Tree::Link(partner, new_steps)) = (old.tree, new.tree) else {
            return false;
        };
        let (mut value, mut steps) = (Some(Value::object(old.file, *index)), [old_steps.as_str(), new_steps]);
        while let [Some((old_step, old_rest)), Some((new_step, new_rest))] = steps.map(split_step) {
            let alignment = value.and_then(|it| self.alignments.get(&std::ptr::from_ref(it.tree)));
            let expected = match old_step {
                Step::Index(index) if let Some(partner) = alignment.and_then(|it| it.get(index as usize)) => {
                    partner.map(|it| Step::Index(it as u64))
                }
                unmoved => Some(unmoved),
            };
            if expected != Some(new_step) {
                return false;
            }
            value = value.and_then(|it| it.child(old_step));
            steps = [old_rest, new_rest];
        }
        let is_same_extern = self.partners[0][*index].is_none()
            && !old.file.objects[*index].is_unnamed()
            && old.file.objects[*index].name == new.file.objects[*partner].name;
        steps[0] == steps[1] && (self.partners[0][*index] == Some(*partner) || is_same_extern)
    }

    /// An object that has been paired goes by its path.
    fn link_summary(&self, side: usize, value: Value) -> String {
        let Tree::Link(index, steps) = value.tree else { return value.summary() };
        let old = if side == 0 { self.partners[0][*index].map(|_| *index) } else { self.partners[1][*index] };
        old.map_or_else(|| value.summary(), |old| format!("&{}", self.path(&(old, steps.clone()))))
    }
}

/// Whether each object is named, or is reached from one that is.
fn reached(file: &Checkpoint) -> Vec<bool> {
    let mut is_reached: Vec<bool> = file.objects.iter().map(|object| !object.is_unnamed()).collect();
    let mut pending: Vec<&Tree> =
        file.objects.iter().filter(|object| !object.is_unnamed()).map(|object| &object.tree).collect();
    while let Some(tree) = pending.pop() {
        match tree {
            Tree::Link(index, _) => pending.extend(
                (!std::mem::replace(&mut is_reached[*index], true)).then_some(&file.objects[*index].tree),
            ),
            Tree::List(items) => pending.extend(items),
            Tree::Members(members) => pending.extend(members.iter().map(|member| &member.1)),
            Tree::Alternative(_, value) => pending.push(value),
            Tree::Blank | Tree::Word(_) | Tree::Text(_) | Tree::Null => {}
        }
    }
    is_reached
}

//! Decides which part of a large graph is drawn.

use std::hash::Hash;

use cxxray_protocol::diagram::Folds;
use rustc_hash::{FxHashMap, FxHashSet};

/// A graph starts with about so many boxes.
const FIRST_BOXES: usize = 48;
/// However many children the focus has, so many of them are drawn at first.
const FIRST_CHILDREN: usize = 30;
/// No diagram has more boxes.
const MAX_BOXES: usize = 1500;

/// A graph that can be folded.
pub(crate) trait Foldable {
    type Vertex: Copy + Eq + Hash;

    fn focus(&self) -> Self::Vertex;
    /// The vertex that an [`Item::id`](cxxray_protocol::diagram::Item::id) names.
    fn find(&self, id: &str) -> Option<Self::Vertex>;
    fn children(&self, vertex: Self::Vertex) -> Vec<Self::Vertex>;
    /// Those that are always drawn with it.
    fn companions(&self, vertex: Self::Vertex) -> Vec<Self::Vertex>;
    /// Whether it may be open without the user's asking.
    fn opens_unasked(&self, vertex: Self::Vertex) -> bool;
}

/// The vertices to draw, breadth first from the focus, and how many more did not fit.
pub(crate) fn unfold<G: Foldable>(graph: &G, folds: &Folds) -> (Vec<G::Vertex>, usize) {
    // What is open at first does not depend on the user's choices, so that one choice changes one box.
    let mut counts = FxHashMap::default();
    walk(graph, |vertex, children, drawn| {
        let count = match graph.opens_unasked(vertex) {
            _ if folds.is_all_open => usize::MAX,
            true if drawn + children <= FIRST_BOXES => usize::MAX,
            true if vertex == graph.focus() => FIRST_CHILDREN,
            _ => 0,
        };
        *counts.entry(vertex).or_insert(count)
    });
    for (id, is_open) in &folds.choices {
        counts.extend(graph.find(id).map(|vertex| (vertex, if *is_open { usize::MAX } else { 0 })));
    }
    let mut drawn = walk(graph, |vertex, _, _| counts.get(&vertex).copied().unwrap_or(0));
    let left_off = drawn.len().saturating_sub(MAX_BOXES);
    drawn.truncate(MAX_BOXES);
    (drawn, left_off)
}

/// `count` is given a vertex, how many of its children are new and how many vertices are drawn so far.
/// It tells how many children to draw.
fn walk<G: Foldable>(graph: &G, mut count: impl FnMut(G::Vertex, usize, usize) -> usize) -> Vec<G::Vertex> {
    let (mut drawn, mut seen) = (vec![graph.focus()], FxHashSet::from_iter([graph.focus()]));
    let mut next = 0;
    while let Some(&vertex) = drawn.get(next) {
        next += 1;
        let children = graph.children(vertex);
        let count = count(vertex, children.iter().filter(|it| !seen.contains(it)).count(), drawn.len());
        let found = graph.companions(vertex).into_iter().chain(children.into_iter().take(count));
        drawn.extend(found.filter(|&it| seen.insert(it)));
    }
    drawn
}

//! Lays out a directed graph as boxes and arrows, and writes it as SVG or DOT.

mod folding;
mod labels;
mod layers;
mod svg;

use std::fmt::Write;

use cxxray_import::graphviz::{Dot, shortened};
use cxxray_protocol::diagram::{Arrow, Diagram, Item, Line, Look, Shape};
pub(crate) use folding::{Foldable, unfold};
use layers::{Layered, Slot};
pub(crate) use svg::svg;

/// The widths of a character of a label and of a note, in the monospaced fonts that draw them.
const CHARACTER_WIDTHS: [f64; 2] = [7.6, 6.7];
const MAX_CHARACTERS: [usize; 2] = [44, 50];
const MAX_LABEL_CHARACTERS: usize = 20;
const PADDING: f64 = 11.0;
/// There is room around the boxes for the buttons that fold them.
const MARGIN: f64 = 48.0;
/// A graph that would be wider than this from top to bottom runs from left to right.
const WIDEST_DOWNWARD: f64 = 900.0;

/// An edge between two items, by their positions. `parent` is drawn first.
pub(crate) struct Edge {
    pub(crate) parent: usize,
    pub(crate) child: usize,
    pub(crate) line: Line,
    pub(crate) label: String,
}

#[derive(Default)]
pub(crate) struct Graph {
    pub(crate) items: Vec<Item>,
    pub(crate) edges: Vec<Edge>,
    /// Whether each edge ends in the hollow triangle of inheritance, at its parent.
    pub(crate) is_inheritance: bool,
    /// How many items did not fit.
    pub(crate) left_off: usize,
}

impl Graph {
    pub(crate) fn lay_out(&self) -> Diagram {
        let downward = self.place(true);
        let has_room = downward.arrows.iter().all(|it| it.label.is_empty() || it.label_at.is_some());
        if downward.width <= WIDEST_DOWNWARD && has_room { downward } else { self.place(false) }
    }

    pub(crate) fn to_dot(&self, title: &str) -> String {
        let mut dot = Dot::new(title, if self.is_inheritance { "BT" } else { "LR" });
        for (number, item) in self.items.iter().enumerate() {
            let folded = if item.folded > 0 { format!("+{} folded", item.folded) } else { String::new() };
            let style = match item.look {
                _ if item.is_focus => "bold",
                Look::Abstract | Look::Faint => "dashed",
                _ => "solid",
            };
            dot.node(number, &[&item.label, &item.note, &folded], style);
        }
        for edge in &self.edges {
            let attributes = match edge.line {
                Line { is_dashed: true, .. } => "arrowhead=empty, style=dashed",
                _ => "arrowhead=empty",
            };
            if self.is_inheritance {
                dot.edge(edge.child, edge.parent, &edge.label, attributes);
            } else {
                let direction = [["", "dir=forward"], ["dir=back", "dir=both"]];
                let direction = direction[usize::from(edge.line.heads[0])][usize::from(edge.line.heads[1])];
                let style = if edge.line.is_dashed { ", style=dashed" } else { "" };
                dot.edge(edge.parent, edge.child, &edge.label, &format!("{direction}{style}"));
            }
        }
        dot.finish()
    }

    fn place(&self, is_downward: bool) -> Diagram {
        // Layers see each pair as (along the edges, across them).
        let turn = |[x, y]: [f64; 2]| if is_downward { [y, x] } else { [x, y] };
        let sizes: Vec<[f64; 2]> = self.items.iter().map(|item| turn(size(item))).collect();
        let ends: Vec<[usize; 2]> = self.edges.iter().map(|edge| [edge.parent, edge.child]).collect();
        let has_labels = self.edges.iter().any(|edge| !edge.label.is_empty());
        let gaps = match (is_downward, has_labels) {
            (true, true) => [76.0, 24.0],
            (true, false) => [52.0, 20.0],
            (false, true) => [190.0, 10.0],
            (false, false) => [76.0, 10.0],
        };
        let layered = Layered::new(&sizes, &ends, gaps);
        let point = |along: f64, across: f64| turn([along + MARGIN, across + MARGIN]).map(f64::round);

        let shape = |((item, slot), size): ((&Item, &Slot), &[f64; 2])| {
            let ([x, y], [width, height]) = (point(slot.start, slot.centre - size[1] / 2.0), turn(*size));
            Shape { item: item.clone(), x, y, width, height }
        };
        let mut room = labels::Room::default();
        let arrow = |(edge, route): (&Edge, &Vec<usize>)| {
            let slots: Vec<Slot> = route.iter().map(|&index| layered.slots[index]).collect();
            let [x, y] = point(slots[0].start + sizes[edge.parent][0], slots[0].centre);
            let (mut path, mut spots) = (format!("M{x} {y}"), Vec::new());
            for (step, pair) in slots.windows(2).enumerate() {
                let (from, to) = (pair[0], pair[1]);
                // The first stretch is straight, so that a triangle sits square on its box.
                let leave = from.end + if step == 0 && self.is_inheritance { 12.0 } else { 0.0 };
                let middle = leave + (to.start - leave) * if is_downward { 0.5 } else { 0.3 };
                let along = [leave, middle, middle, to.start];
                let across = [from.centre, from.centre, to.centre, to.centre];
                for (index, command) in ["L", "C", " ", " "].into_iter().enumerate() {
                    let [x, y] = point(along[index], across[index]);
                    _ = write!(path, "{command}{x} {y}");
                }
                let shares =
                    if is_downward { [0.55, 0.7, 0.4, 0.85, 0.25] } else { [0.78, 0.72, 0.66, 0.6, 0.54] };
                spots.splice(..0, shares.map(|share| point(on_curve(along, share), on_curve(across, share))));
            }
            let label = abridged(&edge.label, MAX_LABEL_CHARACTERS);
            let label_at = room.take(&spots, label.chars().count() as f64 * CHARACTER_WIDTHS[1]);
            Arrow { path, line: edge.line, label, label_at }
        };
        let [width, height] = turn(layered.extent.map(|length| (length + 2.0 * MARGIN).ceil()));
        Diagram {
            width,
            height,
            is_downward,
            is_inheritance: self.is_inheritance,
            shapes: self.items.iter().zip(&layered.slots).zip(&sizes).map(shape).collect(),
            arrows: self.edges.iter().zip(&layered.routes).map(arrow).collect(),
            left_off: self.left_off,
        }
    }
}

/// One coordinate of a cubic Bézier curve.
fn on_curve([a, b, c, d]: [f64; 4], share: f64) -> f64 {
    let rest = 1.0 - share;
    rest.powi(3) * a + 3.0 * rest * share * (rest * b + share * c) + share.powi(3) * d
}

/// A name of at most so many characters. It keeps both ends, since names that start alike differ at the end.
fn abridged(name: &str, limit: usize) -> String {
    let (count, tail) = (name.chars().count(), limit / 2);
    if count <= limit {
        return shortened(name, limit);
    }
    shortened(name, limit - tail) + &shortened(&String::from_iter(name.chars().skip(count - tail)), tail)
}

/// An item's label and note, as far as its box has room for them.
fn lines(item: &Item) -> [String; 2] {
    [abridged(&item.label, MAX_CHARACTERS[0]), shortened(&item.note, MAX_CHARACTERS[1])]
}

fn size(item: &Item) -> [f64; 2] {
    let columns = |line: &String| line.chars().map(|it| if it < '\u{2e80}' { 1.0 } else { 2.0 }).sum::<f64>();
    let widths = lines(item)
        .iter()
        .zip(CHARACTER_WIDTHS)
        .map(|(line, width)| columns(line) * width)
        .fold(0.0, f64::max);
    [(widths + 2.0 * PADDING).ceil(), if item.note.is_empty() { 28.0 } else { 42.0 }]
}

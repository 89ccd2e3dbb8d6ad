//! A layered layout: ranks, then an order with few crossings, then positions near the neighbours.

use cxxray_model::Order;
use cxxray_model::needs_first;

const ORDER_SWEEPS: usize = 2;
const POSITION_SWEEPS: usize = 12;

/// Where a vertex lies: its layer's stretch along the edges, and its own middle across them.
#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub(super) start: f64,
    pub(super) end: f64,
    pub(super) centre: f64,
}

pub(super) struct Layered {
    /// The given vertices, then a bend for each layer that an edge passes.
    pub(super) slots: Vec<Slot>,
    /// The slots of each edge, from its parent to its child.
    pub(super) routes: Vec<Vec<usize>>,
    pub(super) extent: [f64; 2],
}

#[derive(Default)]
struct Vertex {
    rank: usize,
    size: [f64; 2],
    /// Those in the layer before, and those in the layer after.
    neighbours: [Vec<usize>; 2],
    centre: f64,
}

impl Layered {
    /// Sizes and gaps are along the edges, then across them. An edge is a parent and a child.
    pub(super) fn new(sizes: &[[f64; 2]], edges: &[[usize; 2]], gaps: [f64; 2]) -> Self {
        let vertex = |(rank, &size)| Vertex { rank, size, ..Vertex::default() };
        let mut vertices: Vec<Vertex> =
            ranks(sizes.len(), edges).into_iter().zip(sizes).map(vertex).collect();
        let routes = edges.iter().map(|&edge| route(&mut vertices, edge)).collect();
        let layers = order(&mut vertices);
        for _ in 0..POSITION_SWEEPS {
            layers.iter().for_each(|layer| position(&mut vertices, layer, 0, gaps[1]));
            layers.iter().rev().for_each(|layer| position(&mut vertices, layer, 1, gaps[1]));
        }

        let side = |sign: f64| vertices.iter().map(move |it| it.centre + sign * it.size[1] / 2.0);
        let (least, most) = (side(-1.0).reduce(f64::min), side(1.0).reduce(f64::max));
        let (least, most) = (least.unwrap_or(0.0), most.unwrap_or(0.0));
        let (mut slots, mut end) = (vec![Slot::default(); vertices.len()], -gaps[0]);
        for layer in &layers {
            let start = end + gaps[0];
            end = start + layer.iter().map(|&index| vertices[index].size[0]).fold(0.0, f64::max);
            for &index in layer {
                slots[index] = Slot { start, end, centre: vertices[index].centre - least };
            }
        }
        Self { slots, routes, extent: [end.max(0.0), most - least] }
    }
}

/// Each child comes after its parents, and each parent as late as its children allow.
fn ranks(count: usize, edges: &[[usize; 2]]) -> Vec<usize> {
    let (mut parents, mut children) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for &[parent, child] in edges {
        parents[child].push(parent);
        children[parent].push(child);
    }
    let sorted = needs_first(0..count, |vertex| parents[vertex].clone());
    let mut ranks = vec![0_usize; count];
    for &vertex in &sorted {
        ranks[vertex] = parents[vertex].iter().map(|&parent| ranks[parent] + 1).max().unwrap_or(0);
    }
    for &vertex in sorted.iter().rev() {
        let latest = children[vertex].iter().map(|&child| ranks[child].saturating_sub(1)).min();
        if parents[vertex].len() <= children[vertex].len() {
            ranks[vertex] = latest.unwrap_or(ranks[vertex]);
        }
    }
    ranks
}

fn route(vertices: &mut Vec<Vertex>, [parent, child]: [usize; 2]) -> Vec<usize> {
    let mut route = vec![parent];
    for rank in vertices[parent].rank + 1..vertices[child].rank {
        route.push(vertices.len());
        vertices.push(Vertex { rank, ..Vertex::default() });
    }
    route.push(child);
    for pair in route.windows(2) {
        vertices[pair[0]].neighbours[1].push(pair[1]);
        vertices[pair[1]].neighbours[0].push(pair[0]);
    }
    route
}

/// Starts depth first, which leaves a tree in its own order, then sorts each layer by its neighbours.
fn order(vertices: &mut [Vertex]) -> Vec<Vec<usize>> {
    let mut layers = vec![Vec::new(); vertices.iter().map(|it| it.rank + 1).max().unwrap_or(0)];
    let roots = (0..vertices.len()).filter(|&index| vertices[index].neighbours[0].is_empty());
    for index in needs_first(roots.chain(0..vertices.len()), |index| vertices[index].neighbours[1].clone()) {
        layers[vertices[index].rank].push(index);
    }
    let number = |vertices: &mut [Vertex], layer: &[usize]| {
        layer.iter().enumerate().for_each(|(place, &index)| vertices[index].centre = place as f64);
    };
    layers.iter().for_each(|layer| number(vertices, layer));
    let count = layers.len();
    let (backward, forward) = ((0..count).rev().map(|rank| (rank, 1)), (0..count).map(|rank| (rank, 0)));
    for (rank, side) in backward.chain(forward).cycle().take(2 * count * ORDER_SWEEPS) {
        let mut sorted: Vec<(f64, usize)> =
            wishes(vertices, &layers[rank], side).zip(layers[rank].clone()).collect();
        sorted.order_by(|left, right| left.0.total_cmp(&right.0));
        layers[rank] = sorted.into_iter().map(|(_, index)| index).collect();
        number(vertices, &layers[rank]);
    }
    layers
}

/// The mean position of each vertex's neighbours on one side. One that has none follows the vertex before it.
fn wishes(vertices: &[Vertex], layer: &[usize], side: usize) -> impl Iterator<Item = f64> {
    layer.iter().scan(f64::MIN, move |last, &index| {
        *last = mean(vertices, &vertices[index].neighbours[side]).unwrap_or(*last);
        Some(*last)
    })
}

fn mean(vertices: &[Vertex], indices: &[usize]) -> Option<f64> {
    let sum: f64 = indices.iter().map(|&index| vertices[index].centre).sum();
    (!indices.is_empty()).then(|| sum / indices.len() as f64)
}

/// Moves a layer's vertices as near their neighbours on one side as they can be without overlapping.
fn position(vertices: &mut [Vertex], layer: &[usize], side: usize, gap: f64) {
    /// Vertices that touch, and so move as one.
    struct Run {
        count: usize,
        weight: f64,
        shift: f64,
    }
    let (mut runs, mut packed, mut end) = (Vec::<Run>::new(), Vec::new(), 0.0);
    for &index in layer {
        let vertex = &vertices[index];
        let centre = end + vertex.size[1] / 2.0;
        end += vertex.size[1] + gap;
        packed.push(centre);
        // One with no neighbour on that side gives way to the others.
        let (wish, weight) = match mean(vertices, &vertex.neighbours[side]) {
            Some(wish) => (wish, 1.0),
            None => (mean(vertices, &vertex.neighbours[1 - side]).unwrap_or(vertex.centre), 0.01),
        };
        let mut run = Run { count: 1, weight, shift: wish - centre };
        while let Some(before) = runs.pop_if(|before| before.shift > run.shift) {
            let weight = before.weight + run.weight;
            let shift = (before.shift * before.weight + run.shift * run.weight) / weight;
            run = Run { count: before.count + run.count, weight, shift };
        }
        runs.push(run);
    }
    let shifts = runs.iter().flat_map(|run| std::iter::repeat_n(run.shift, run.count));
    for ((&index, centre), shift) in layer.iter().zip(packed).zip(shifts) {
        vertices[index].centre = centre + shift;
    }
}

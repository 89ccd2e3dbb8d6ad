//! The graph of what holds and what points to what, around a type or within a folder.

use std::cmp::Reverse;

use cxxray_layout::advice::UseKind;
use cxxray_model::{Decl, Order, RecordId, Scope, needs_first};
use cxxray_protocol::Error;
use cxxray_protocol::diagram::{Folds, Item, Line, Look, Picture};
use cxxray_protocol::map::{DrawMap, SaveMap, Subject};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Dump;
use crate::diagram::{Edge, Foldable, Graph, svg, unfold};
use crate::links::{Link, links};
use crate::list::short_size;
use crate::spelling::notes;

/// So many of the types that use the focus are drawn. The Used by tab has all.
const MAX_USERS: usize = 8;
/// With more arrows, nothing could be followed, so each box keeps only the first that leads to it.
const MAX_EDGES: usize = 250;
/// An area starts with so many of its types.
const FIRST_TYPES: usize = 16;

impl Dump {
    pub(crate) fn map_graph(&self, question: &DrawMap) -> Result<Graph, Error> {
        let map = Map::new(self, &question.subject)?;
        let (vertices, left_off) = unfold(&map, &question.folds);
        let items: Vec<Item> = {
            let drawn = vertices.iter().copied().collect();
            vertices.iter().map(|&vertex| map.item(vertex, &drawn, &question.folds)).collect()
        };
        // Those that use the focus go before it, so that arrows mostly run one way.
        let mut ranked: Vec<(usize, RecordId)> =
            (0..).zip(&vertices).filter_map(|(at, id)| Some((at, (*id)?))).collect();
        ranked.order_by_key(|it| !map.users.contains(&it.1));
        if map.focus.is_none() {
            let used = |id| links(&self.model, id).iter().map(|it| it.to).collect();
            let depths: FxHashMap<RecordId, usize> =
                needs_first(ranked.iter().map(|it| it.1), used).into_iter().zip(0..).collect();
            ranked.order_by_key(|it| Reverse(depths.get(&it.1)));
        }
        let places: FxHashMap<RecordId, (usize, usize)> =
            (0..).zip(&ranked).map(|(rank, &(at, id))| (id, (rank, at))).collect();

        let mut edges = FxHashMap::<[usize; 2], (Edge, usize)>::default();
        for (rank, &(from, id)) in ranked.iter().enumerate() {
            let is_open = map.focus.is_none() || map.is_open(Some(id), &question.folds);
            for link in links(&self.model, id)
                .into_iter()
                .filter(|it| it.to != id && (is_open || Some(it.to) == map.focus))
            {
                let Some(&(other_rank, to)) = places.get(&link.to) else { continue };
                let [parent, child] = if rank < other_rank { [from, to] } else { [to, from] };
                let (edge, count) =
                    edges.entry([parent, child]).or_insert_with(|| (edge(parent, child, link), 0));
                edge.line.heads[usize::from(child == to)] = true;
                edge.line.is_dashed &= link.kind > UseKind::Holds;
                *count += 1;
            }
        }
        let counted = |(mut edge, count): (Edge, usize)| {
            edge.label.extend((count > 1).then(|| format!(" +{}", count - 1)));
            edge
        };
        let mut edges: Vec<Edge> = edges.into_values().map(counted).collect();
        edges.order_by_key(|edge| (edge.parent, edge.child));
        if edges.len() > MAX_EDGES {
            let mut reached = FxHashSet::default();
            edges.retain(|edge| reached.insert(edge.child));
        }
        Ok(Graph { items, edges, left_off, ..Graph::default() })
    }

    pub(crate) fn map_file(&self, SaveMap(question, format): &SaveMap) -> Result<String, Error> {
        let (graph, Subject::Type(title) | Subject::Area(title)) =
            (self.map_graph(question)?, &question.subject);
        Ok(match format {
            Picture::Svg => svg(&graph.lay_out(), title),
            Picture::Dot => graph.to_dot(title),
        })
    }
}

fn edge(parent: usize, child: usize, link: Link) -> Edge {
    let label = if link.kind == UseKind::Derives { "(base)" } else { link.member };
    Edge { parent, child, line: Line { is_dashed: true, ..Line::default() }, label: label.to_owned() }
}

/// A vertex is a record, or nothing for the box of the area.
struct Map<'a> {
    dump: &'a Dump,
    focus: Option<RecordId>,
    area: &'a str,
    /// The records of the area, those with the most links within it first.
    members: Vec<RecordId>,
    /// Some of those that use the focus and that it does not use.
    users: Vec<RecordId>,
}

impl<'a> Map<'a> {
    fn new(dump: &'a Dump, subject: &'a Subject) -> Result<Self, Error> {
        let mut map = Self { dump, focus: None, area: "", members: Vec::new(), users: Vec::new() };
        let mut plain = dump.my_records();
        plain.retain(|&id| dump.template_name(Decl::Record(id)).is_none());
        match subject {
            Subject::Type(key) => {
                let focus = dump.find_record(key)?;
                let used = map.children(Some(focus));
                let uses = |id| {
                    links(&dump.model, id).iter().any(|it| it.to == focus && it.kind != UseKind::Derives)
                };
                let users =
                    plain.into_iter().filter(|&id| id != focus && !used.contains(&Some(id)) && uses(id));
                (map.focus, map.users) = (Some(focus), users.take(MAX_USERS).collect());
            }
            Subject::Area(area) => {
                plain.retain(|&id| {
                    dump.folder_of(Decl::Record(id)) == area || dump.namespace_of(Decl::Record(id)) == *area
                });
                let (counts, own) = (dump.user_counts(&plain), FxHashSet::from_iter(plain.iter().copied()));
                let used_by = |id| counts.get(&id).copied().unwrap_or(0);
                let uses = |id| {
                    links(&dump.model, id).iter().filter(|it| it.to != id && own.contains(&it.to)).count()
                        as u64
                };
                plain.order_by_cached_key(|&id| Reverse(used_by(id) + uses(id)));
                (map.area, map.members) = (area, plain);
            }
        }
        Ok(map)
    }

    fn is_open(&self, vertex: Option<RecordId>, folds: &Folds) -> bool {
        let choice = folds.choices.iter().rfind(|it| self.find(&it.0) == Some(vertex));
        choice.map_or(folds.is_all_open || self.opens_unasked(vertex), |it| it.1)
    }

    fn item(&self, vertex: Option<RecordId>, drawn: &FxHashSet<Option<RecordId>>, folds: &Folds) -> Item {
        let children = self.children(vertex);
        let folded = children.iter().filter(|it| !drawn.contains(it)).count();
        let can_fold = folded < children.len() && self.is_open(vertex, folds);
        let item = Item { is_focus: vertex == self.focus, folded, can_fold, ..Item::default() };
        let Some(id) = vertex else {
            let label = self.area.trim_end_matches([':', '/']).rsplit('/').next().filter(|it| !it.is_empty());
            let (label, note) =
                (label.unwrap_or("(global)").to_owned(), format!("{} records", self.members.len()));
            return Item { id: Some(String::new()), label, note, look: Look::Faint, ..item };
        };
        let is_recursive = links(&self.dump.model, id).iter().any(|it| it.to == id);
        let size = self.dump.size(Decl::Record(id)).map(short_size);
        Item {
            id: Some(self.dump.key(Decl::Record(id))),
            label: self
                .dump
                .short_name(id, Scope::Record(self.focus.or(self.members.first().copied()).unwrap_or(id))),
            note: notes([size.as_deref(), is_recursive.then_some("points to its own kind")]),
            look: if self.dump.model.traits(id).is_abstract { Look::Abstract } else { Look::Plain },
            ..item
        }
    }
}

impl Foldable for Map<'_> {
    type Vertex = Option<RecordId>;

    fn focus(&self) -> Self::Vertex {
        self.focus
    }

    fn find(&self, key: &str) -> Option<Self::Vertex> {
        if key.is_empty() { Some(None) } else { self.dump.find_record(key).ok().map(Some) }
    }

    fn children(&self, vertex: Self::Vertex) -> Vec<Self::Vertex> {
        let Some(id) = vertex else { return self.members.iter().copied().map(Some).collect() };
        let mut seen = FxHashSet::from_iter([id]);
        links(&self.dump.model, id)
            .into_iter()
            .filter(|it| seen.insert(it.to))
            .map(|it| Some(it.to))
            .collect()
    }

    fn companions(&self, vertex: Self::Vertex) -> Vec<Self::Vertex> {
        match vertex {
            None => self.members.iter().take(FIRST_TYPES).copied().map(Some).collect(),
            _ => self.users.iter().filter(|_| vertex == self.focus).copied().map(Some).collect(),
        }
    }

    fn opens_unasked(&self, vertex: Self::Vertex) -> bool {
        vertex.is_some() && vertex == self.focus
    }
}

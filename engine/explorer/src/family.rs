//! The graph of a class's relatives.

use cxxray_model::{Base, Decl, Model, RecordId, Scope, needs_first};
use cxxray_protocol::Error;
use cxxray_protocol::diagram::{Item, Line, Look, Picture};
use cxxray_protocol::family::{DrawFamily, SaveFamily};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Dump;
use crate::diagram::{Edge, Foldable, Graph, svg, unfold};
use crate::spelling::{notes, restriction};

impl Dump {
    pub(crate) fn family_graph(&self, question: &DrawFamily) -> Result<Graph, Error> {
        let family = Family::new(self, self.find_record(&question.key)?, question.is_whole);
        let (classes, left_off) = unfold(&family, &question.folds);
        let numbers: FxHashMap<RecordId, usize> = classes.iter().copied().zip(0..).collect();
        let items = classes.iter().map(|&class| family.item(class, &numbers)).collect();
        let mut graph = Graph { items, left_off, is_inheritance: true, ..Graph::default() };
        for (child, &class) in classes.iter().enumerate() {
            for base in self.model[class].definition.iter().flat_map(|definition| &definition.bases) {
                let parent = match self.model.as_record(base.ty) {
                    Some(record) => numbers.get(&record).copied(),
                    None if family.shows_bases_of(class) => {
                        let (label, note) = (self.model.type_name(base.ty), "not resolved".to_owned());
                        graph.items.push(Item { label, note, look: Look::Faint, ..Item::default() });
                        Some(graph.items.len() - 1)
                    }
                    None => None,
                };
                graph.edges.extend(parent.map(|parent| edge(parent, child, base)));
            }
        }
        Ok(graph)
    }

    pub(crate) fn family_file(&self, SaveFamily(question, format): &SaveFamily) -> Result<String, Error> {
        let graph = self.family_graph(question)?;
        Ok(match format {
            Picture::Svg => svg(&graph.lay_out(), &question.key),
            Picture::Dot => graph.to_dot(&question.key),
        })
    }
}

fn edge(parent: usize, child: usize, base: &Base) -> Edge {
    let words = [restriction(base.access), base.is_virtual.then_some("virtual")];
    let line = Line { is_dashed: base.is_virtual, is_restricted: words[0].is_some(), ..Line::default() };
    Edge { parent, child, line, label: words.into_iter().flatten().collect::<Vec<_>>().join(" ") }
}

struct Family<'a> {
    dump: &'a Dump,
    focus: RecordId,
    is_whole: bool,
    derived: FxHashMap<RecordId, Vec<RecordId>>,
    /// The focus and its ancestors, each with the number of its subobjects in the focus.
    ancestors: FxHashMap<RecordId, Presence>,
    /// The focus and all that derive from it.
    descendants: FxHashSet<RecordId>,
}

impl<'a> Family<'a> {
    fn new(dump: &'a Dump, focus: RecordId, is_whole: bool) -> Self {
        let mut derived = FxHashMap::<RecordId, Vec<RecordId>>::default();
        for (id, _) in dump.model.records() {
            dump.model.bases(id).for_each(|(base, _)| derived.entry(base).or_default().push(id));
        }
        let descendants = needs_first([focus], |id| derived.get(&id).cloned().unwrap_or_default());
        let (ancestors, descendants) = (presences(&dump.model, focus), descendants.into_iter().collect());
        Self { dump, focus, is_whole, derived, ancestors: ancestors.into_iter().collect(), descendants }
    }

    fn shows_bases_of(&self, class: RecordId) -> bool {
        self.is_whole || self.ancestors.contains_key(&class)
    }

    fn item(&self, class: RecordId, drawn: &FxHashMap<RecordId, usize>) -> Item {
        let model = &self.dump.model;
        let is_abstract = model.traits(class).is_abstract;
        let size = self.dump.extent(Decl::Record(class)).map(|extent| format!("{} B", extent.size));
        let presence = self.ancestors.get(&class).and_then(|presence| match presence {
            Presence { copies: 2.., .. } => Some(format!("{} copies", presence.copies)),
            Presence { paths: 2.., .. } => Some("shared".to_owned()),
            _ => None,
        });
        let other_bases = model.bases(class).filter(|(base, _)| !drawn.contains_key(base)).count();
        let other_bases = (other_bases > 0)
            .then(|| format!("+{other_bases} base{}", if other_bases > 1 { "s" } else { "" }));
        let note = notes([
            is_abstract.then_some("abstract"),
            size.as_deref(),
            presence.as_deref(),
            diamond(model, class).as_deref(),
            other_bases.as_deref(),
        ]);
        let children = self.derived.get(&class).map_or(&[][..], Vec::as_slice);
        let link = self.dump.link(Decl::Record(class));
        Item {
            id: Some(link.key),
            label: self.label(class),
            note,
            look: if is_abstract { Look::Abstract } else { Look::Plain },
            is_focus: class == self.focus,
            folded: children.iter().filter(|it| !drawn.contains_key(it)).count(),
            can_fold: children.iter().any(|it| drawn.contains_key(it) && !self.ancestors.contains_key(it)),
        }
    }

    /// Its name, less the namespaces that it shares with the focus.
    fn label(&self, class: RecordId) -> String {
        let context = if class == self.focus { Scope::Global } else { Scope::Record(self.focus) };
        self.dump.short_name(class, context)
    }
}

impl Foldable for Family<'_> {
    type Vertex = RecordId;

    fn focus(&self) -> RecordId {
        self.focus
    }

    fn find(&self, key: &str) -> Option<RecordId> {
        self.dump.find_record(key).ok()
    }

    fn children(&self, class: RecordId) -> Vec<RecordId> {
        self.derived.get(&class).cloned().unwrap_or_default()
    }

    fn companions(&self, class: RecordId) -> Vec<RecordId> {
        self.dump.model.bases(class).map(|(base, _)| base).filter(|_| self.shows_bases_of(class)).collect()
    }

    fn opens_unasked(&self, class: RecordId) -> bool {
        // Through `std::true_type` or `std::exception`, most of the standard library is family.
        let is_mine = |class| self.dump.model.is_mine(Decl::Record(class));
        self.descendants.contains(&class) || self.is_whole && (is_mine(class) || !is_mine(self.focus))
    }
}

/// How a base occurs in a complete object.
#[derive(Clone, Copy, Default)]
struct Presence {
    copies: u64,
    paths: u64,
    is_virtual: bool,
}

/// A class and its ancestors, the nearest first.
fn presences(model: &Model, class: RecordId) -> Vec<(RecordId, Presence)> {
    let mut found = FxHashMap::from_iter([(class, Presence { copies: 1, paths: 1, is_virtual: false })]);
    let sorted = needs_first([class], |id| model.bases(id).map(|(base, _)| base).collect());
    for &derived in sorted.iter().rev() {
        let own = *found.entry(derived).or_default();
        for (id, base) in model.bases(derived) {
            let presence = found.entry(id).or_default();
            let copies = if base.is_virtual { u64::from(!presence.is_virtual) } else { own.copies };
            presence.copies = presence.copies.saturating_add(copies);
            presence.paths = presence.paths.saturating_add(own.paths);
            presence.is_virtual |= base.is_virtual;
        }
    }
    sorted.into_iter().rev().map(|id| (id, found[&id])).collect()
}

/// Names the nearest base that two of a class's direct bases lead to.
fn diamond(model: &Model, class: RecordId) -> Option<String> {
    model.bases(class).nth(1)?;
    let mut routes = FxHashMap::<RecordId, usize>::default();
    for (base, _) in model.bases(class) {
        presences(model, base).into_iter().for_each(|(id, _)| *routes.entry(id).or_default() += 1);
    }
    let (top, presence) = presences(model, class).into_iter().find(|(id, _)| routes.get(id) > Some(&1))?;
    Some(format!("diamond: {} × {}", presence.copies, model[top].header.name))
}

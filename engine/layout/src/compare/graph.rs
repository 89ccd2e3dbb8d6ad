//! Pairs what the two sides declare, and notes what each pair uses.

use cxxray_model::{Decl, Location, Model, Scope};
use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::{Fact, Topic};
use super::likeness::{Likeness, Match, Matcher, Reach, has_stable_name};
use super::{Kind, Selection};

/// A type, function or variable on both sides, or on the one that has it.
pub(super) struct Node {
    pub(super) name: String,
    pub(super) kind: Kind,
    pub(super) decls: [Option<Decl>; 2],
    pub(super) place: Option<String>,
    /// Whether it was asked for, and not only reached.
    pub(super) is_chosen: bool,
    /// What was edited in its own declaration.
    pub(super) facts: Vec<Fact>,
    /// What differs in its numbers, which may follow from something that it holds.
    pub(super) measured: Vec<Fact>,
    pub(super) uses: Vec<(usize, Reach)>,
    /// The class of a member function or static member, and the topic under which it may report this one's facts.
    pub(super) owner: Option<(usize, Topic)>,
    pub(super) doubt: Option<String>,
    pub(super) has_byte_order: bool,
}

pub(super) struct Graph<'a> {
    pub(super) matcher: Matcher<'a>,
    pub(super) nodes: Vec<Node>,
    pub(super) notes: Vec<String>,
    pub(super) counts: [usize; 2],
    pub(super) selection: Selection,
    pub(super) templates: FxHashMap<String, usize>,
    pairs: FxHashMap<[Option<Decl>; 2], usize>,
    pub(super) paired: [FxHashSet<Decl>; 2],
    /// The nodes of types that are yet to be compared.
    pending: Vec<usize>,
}

impl<'a> Graph<'a> {
    pub(super) fn build(matcher: Matcher<'a>, selection: &Selection) -> Self {
        let (nodes, notes, counts, templates, pairs, paired, pending) = Default::default();
        let mut graph = Self {
            matcher,
            nodes,
            notes,
            counts,
            selection: selection.clone(),
            templates,
            pairs,
            paired,
            pending,
        };
        let chosen = [0, 1].map(|side| graph.chosen(side));
        graph.counts = [chosen[0].len(), chosen[1].len()];
        if let Selection::Pair(decls) = *selection {
            graph.pair(decls.map(Some));
        }
        for (side, decls) in chosen.iter().enumerate() {
            decls.iter().for_each(|&decl| graph.pair_by_name(side, decl));
        }
        if graph.is_whole() {
            graph.compare_templates();
            graph.compare_globals();
        }
        graph.drain();
        for (side, decls) in chosen.iter().enumerate() {
            decls.iter().for_each(|&decl| graph.note_alone(side, decl));
        }
        graph.drain();
        graph
    }

    /// Whether all of the user's interface is compared, and not only some types.
    pub(super) fn is_whole(&self) -> bool {
        matches!(self.selection, Selection::Mine | Selection::All)
    }

    fn chosen(&self, side: usize) -> Vec<Decl> {
        let model = self.matcher.sides[side].model;
        let is_constants = |decl| matches!(decl, Decl::Enum(_)) && !is_in_template(model, decl);
        let is_visible = |&decl: &Decl| {
            (has_stable_name(model, decl)
                || is_constants(decl) && model.header(decl).scope != Scope::Function)
                && !(matches!(decl, Decl::Alias(_)) && is_in_template(model, decl))
        };
        model.decls().filter(|&decl| self.is_chosen(side, decl)).filter(is_visible).collect()
    }

    fn is_chosen(&self, side: usize, decl: Decl) -> bool {
        let model = self.matcher.sides[side].model;
        let header = model.header(decl);
        match &self.selection {
            Selection::Mine => model.is_mine(decl) && is_in_interface(model, header.location),
            Selection::All => header.location.is_some(),
            Selection::Named(names) => names.contains(&header.qualified_name),
            Selection::Pair(decls) => decls[side] == decl,
        }
    }

    fn pair_by_name(&mut self, side: usize, decl: Decl) {
        if self.paired[side].contains(&decl) {
            return;
        }
        let (model, other) = (self.matcher.sides[side].model, self.matcher.sides[1 - side].model);
        let (name, theirs) = (model.header(decl).qualified_name.as_str(), &self.matcher.names[1 - side]);
        let ours = &self.matcher.names[side];
        let [(_, same), (own_others, others)] = match decl {
            Decl::Alias(_) => [(&ours.aliases, &theirs.aliases), (&ours.tags, &theirs.tags)],
            _ => [(&ours.tags, &theirs.tags), (&ours.aliases, &theirs.aliases)],
        };
        let namesakes = same.get(name).or(others.get(name).filter(|_| !own_others.contains_key(name)));
        let free: Vec<Decl> = namesakes
            .into_iter()
            .flatten()
            .copied()
            .filter(|it| !self.paired[1 - side].contains(it))
            .collect();
        // Types in different inline namespaces share a qualified name.
        let twin = free.iter().filter(|_| free.len() > 1).find(|&&it| other.key(it) == model.key(decl));
        let sharing_a_constant = || {
            let Decl::Enum(id) = decl else { return None };
            let mut names =
                model[id].enumerators.iter().map(|it| model.name_in(model[id].header.scope, &it.name));
            let found = Decl::Enum(names.find_map(|name| theirs.enumerators.get(&name))?.0);
            (!has_stable_name(model, decl) && !self.paired[1 - side].contains(&found)).then_some(found)
        };
        if let Some(counterpart) = twin.or(free.first()).copied().or_else(sharing_a_constant) {
            self.pair(if side == 0 {
                [Some(decl), Some(counterpart)]
            } else {
                [Some(counterpart), Some(decl)]
            });
        }
    }

    /// Notes a type that only one side has, unless that is an accident of what was instantiated or included.
    fn note_alone(&mut self, side: usize, decl: Decl) {
        let model = self.matcher.sides[side].model;
        let is_in_new_class = matches!(model.header(decl).scope, Scope::Record(owner)
            if side == 1 && self.pairs.contains_key(&[None, Some(Decl::Record(owner))]));
        let is_declared_only = matches!(decl, Decl::Record(id) if model[id].definition.is_none());
        let is_accident = self.is_whole() && is_in_template(model, decl)
            || is_declared_only
            || model.stand_in(decl) != decl;
        if !self.paired[side].contains(&decl) && !is_accident && !is_in_new_class {
            self.pair([(side == 0).then_some(decl), (side == 1).then_some(decl)]);
        }
    }

    pub(super) fn pair(&mut self, decls: [Option<Decl>; 2]) -> usize {
        if let Some(&known) = self.pairs.get(&decls) {
            return known;
        }
        let present: Vec<(usize, Decl)> = (0..2).filter_map(|side| Some((side, decls[side]?))).collect();
        let header = |(side, decl): (usize, Decl)| self.matcher.sides[side].model.header(decl);
        let (first, last) = (present[0], present[present.len() - 1]);
        let kind = match first.1 {
            Decl::Record(_) => Kind::Record,
            Decl::Enum(_) => Kind::Enum,
            Decl::Alias(_) => Kind::Typedef,
        };
        let is_chosen = present.iter().any(|&(side, decl)| self.is_chosen(side, decl));
        let index = self.add(header(first).qualified_name.clone(), kind, last.0, header(last).location);
        (self.nodes[index].decls, self.nodes[index].is_chosen) = (decls, is_chosen);
        present.into_iter().for_each(|(side, decl)| _ = self.paired[side].insert(decl));
        self.pairs.insert(decls, index);
        self.pending.push(index);
        index
    }

    pub(super) fn add(&mut self, name: String, kind: Kind, side: usize, location: Option<Location>) -> usize {
        let place = location.map(|at| self.matcher.sides[side].model.place(at));
        let (decls, facts, measured, uses, owner, doubt) = Default::default();
        self.nodes.push(Node {
            name,
            kind,
            decls,
            place,
            is_chosen: true,
            facts,
            measured,
            uses,
            owner,
            doubt,
            has_byte_order: false,
        });
        self.nodes.len() - 1
    }

    fn drain(&mut self) {
        while let Some(index) = self.pending.pop() {
            match self.nodes[index].decls {
                [Some(old), Some(new)] => self.compare_types(index, [old, new]),
                decls => self.compare_with_nothing(index, decls),
            }
        }
    }

    /// Makes the node use what a comparison of two types has paired.
    pub(super) fn follow(&mut self, index: usize, found: Match) -> Likeness {
        let is_mine = self.nodes[index].decls[0].is_none_or(|decl| self.matcher.sides[0].model.is_mine(decl));
        for (decls, reach) in found.pairs.into_iter().filter(|_| found.likeness != Likeness::Different) {
            let leads_to_mine = self.matcher.sides[0].model.is_mine(decls[0]);
            if reach == Reach::Value
                || self.is_whole() && (leads_to_mine || is_mine && !self.matcher.is_cross_target)
            {
                let used = self.pair(decls.map(Some));
                self.nodes[index].uses.push((used, reach));
            }
        }
        if let Some(spelling) = found.unresolved.filter(|_| is_mine) {
            self.nodes[index].doubt.get_or_insert(format!(
                "It uses `{spelling}`, which the dump does not identify. Naming it through a typedef puts the type in the dump."
            ));
        }
        found.likeness
    }
}

pub(super) fn is_in_template(model: &Model, decl: Decl) -> bool {
    let start = if let Decl::Record(id) = decl { Scope::Record(id) } else { model.header(decl).scope };
    model
        .enclosing(start)
        .any(|scope| matches!(scope, Scope::Record(id) if model[id].specialization.is_some()))
}

/// In a whole project, what only a source file declares is hidden from callers.
pub(super) fn is_in_interface(model: &Model, location: Option<Location>) -> bool {
    let ending = location.and_then(|at| model[at.file].path.rsplit('.').next());
    !model.origin().is_project
        || !matches!(ending, Some("c" | "cc" | "cpp" | "cxx" | "c++" | "C" | "m" | "mm"))
}

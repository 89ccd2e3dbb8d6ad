//! Sorts the differences in a graph into root causes and their effects.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::mem::take;

use cxxray_model::{Decl, Order};
use rustc_hash::FxHashSet;

use super::facts::{Fact, Topic};
use super::graph::{Graph, Node};
use super::likeness::{Reach, has_stable_name};
use super::{Comparison, Effect, Finding, Kind, Unjudged, Verdict, accepted};

/// Each of many root causes may touch every type, so a finding lists only so many.
const MAX_EFFECTS: usize = 50;

/// For each node, those that use it.
type Users = Vec<Vec<(usize, Reach)>>;

pub(super) fn gather(mut graph: Graph<'_>) -> Comparison<'_> {
    let mut users: Users = vec![Vec::new(); graph.nodes.len()];
    for (index, node) in graph.nodes.iter().enumerate() {
        node.uses.iter().for_each(|&(used, reach)| users[used].push((index, reach)));
    }
    name_the_unnamed(&mut graph, &users);
    note_register_changes(&mut graph);
    hand_over(&mut graph.nodes);
    let is_disturbed = disturbed(&graph.nodes, &users);
    settle(&mut graph.nodes, &is_disturbed);

    let (nodes, entries) = (&graph.nodes, entries(&graph.nodes));
    let roots = (0..nodes.len()).filter(|&index| !nodes[index].facts.is_empty());
    let mut findings: Vec<Finding> =
        roots.map(|index| finding(nodes, index, &users, entries[index])).collect();
    findings.extend(byte_order(&graph));
    findings
        .order_by(|a, b| (Reverse(a.verdict), a.kind, &a.name).cmp(&(Reverse(b.verdict), b.kind, &b.name)));

    // The doubts of a type that is only reached are those of the type that holds it, too.
    let is_told = |index: usize| {
        nodes[index].is_chosen
            || users[index].iter().all(|it| it.1 == Reach::Pointer || nodes[it.0].doubt.is_none())
    };
    let doubted = (0..nodes.len()).filter(|&index| is_told(index));
    let mut unjudged: Vec<Unjudged> = doubted
        .filter_map(|at| Some(Unjudged { name: nodes[at].name.clone(), reason: nodes[at].doubt.clone()? }))
        .collect();
    unjudged.order_by(|a, b| a.name.cmp(&b.name));

    let with_flags = || nodes.iter().zip(&is_disturbed);
    let is_named = |node: &Node| {
        graph.matcher.both(node.decls, |side, decl| decl.is_none_or(|it| has_stable_name(side.model, it)))
            == [true; 2]
    };
    let is_type =
        |node: &Node| node.is_chosen && matches!(node.kind, Kind::Record | Kind::Enum) && is_named(node);
    let touched = with_flags()
        .filter(|&(node, &is_disturbed)| is_type(node) && (is_disturbed || !node.facts.is_empty()));
    let facts = || nodes.iter().flat_map(|node| &node.facts);
    Comparison {
        findings,
        unjudged,
        counts: graph.counts,
        touched: touched.map(|(node, _)| node.decls).collect(),
        disturbed: [0, 1]
            .map(|side| with_flags().filter(|it| *it.1).filter_map(|it| it.0.decls[side]).collect()),
        causes: [0, 1].map(|side| facts().filter_map(|fact| fact.parts[side]).collect()),
        notes: graph.notes,
        matcher: graph.matcher,
    }
}

/// An unnamed record goes by what leads to it, which stays the same when lines move.
fn name_the_unnamed(graph: &mut Graph, users: &Users) {
    let model = graph.matcher.sides[0].model;
    for (index, users) in users.iter().enumerate() {
        let (Some(decl @ Decl::Record(id)), Some(&(user, _))) = (graph.nodes[index].decls[0], users.first())
        else {
            continue;
        };
        if has_stable_name(model, decl) || model[id].specialization.is_some() {
            continue;
        }
        let leads_here = |ty| {
            cxxray_model::needs_first([ty], |ty| model[model.canonical(ty)].parts().collect())
                .iter()
                .any(|&it| model.as_record(it) == Some(id))
        };
        let field = match graph.nodes[user].decls[0] {
            Some(Decl::Record(holder)) => model.fields(holder).iter().find(|it| leads_here(it.ty)),
            _ => None,
        };
        let holder = &graph.nodes[user].name;
        graph.nodes[index].name = field.map_or(holder.clone(), |it| format!("{holder}::{}", it.name));
    }
}

/// A harmless new member of a union or in reserved room is a break where it moves an argument to other registers.
fn note_register_changes(graph: &mut Graph) {
    let functions = (0..graph.nodes.len()).filter(|&index| graph.nodes[index].kind == Kind::Function);
    let by_value = |index: usize| {
        graph.nodes[index].uses.iter().filter(|it| it.1 == Reach::Value).map(|it| it.0).collect()
    };
    for index in cxxray_model::needs_first(functions, by_value) {
        if gravest(&graph.nodes[index].facts).is_some_and(|it| it.verdict != Verdict::Breaking) {
            let fact = graph.register_change(index);
            graph.nodes[index].facts.extend(fact);
        }
    }
}

/// Moves facts to what caused them: a class tells of its slots, a type of the symbols that name it, and a template of
/// its instances.
fn hand_over(nodes: &mut [Node]) {
    for index in 0..nodes.len() {
        let has_topic =
            |at: usize, topic| nodes[at].facts.iter().chain(&nodes[at].measured).any(|it| it.topic == topic);
        let node = &nodes[index];
        let used = || node.uses.iter().map(|it| it.0);
        let heir = match node.owner {
            _ if node.facts.is_empty() => None,
            Some((owner, topic)) if has_topic(owner, topic) && topic != Topic::Symbol => Some(owner),
            _ if node.facts.iter().all(|it| it.topic == Topic::Symbol) => {
                let named = cxxray_model::needs_first([index], |at| match nodes[at].kind {
                    Kind::Record | Kind::Enum => Vec::new(),
                    _ => nodes[at].uses.iter().map(|it| it.0).chain(nodes[at].owner.map(|it| it.0)).collect(),
                });
                named.into_iter().find(|&at| nodes[at].decls[0].is_some() && has_topic(at, Topic::Naming))
            }
            _ if used().any(|at| nodes[at].kind == Kind::Template && !nodes[at].facts.is_empty()) => {
                let facts = take(&mut nodes[index].facts);
                nodes[index]
                    .measured
                    .splice(0..0, facts.into_iter().filter(|it| it.verdict == Verdict::Breaking));
                continue;
            }
            _ => None,
        };
        let Some(heir) = heir else { continue };
        let subject = format!("`{}`", nodes[index].name);
        let is_news = |fact: &Fact| {
            fact.verdict > Verdict::Compatible || nodes[index].owner.is_some_and(|it| it.1 == Topic::Copying)
        };
        let facts = nodes[index].facts.iter().filter(|it| is_news(it)).map(|fact| {
            let text = fact
                .text
                .strip_prefix("it ")
                .map_or_else(|| format!("in {subject}, {}", fact.text), |rest| format!("{subject} {rest}"));
            Fact { text, topic: Topic::Other, ..fact.clone() }
        });
        let facts: Vec<Fact> = facts.collect();
        nodes[heir].facts.extend(facts);
        nodes[index].facts.clear();
    }
}

/// Whether each node has a break, or holds one that does.
fn disturbed(nodes: &[Node], users: &Users) -> Vec<bool> {
    let is_broken = |node: &Node| {
        !node.measured.is_empty() || node.facts.iter().any(|it| it.verdict == Verdict::Breaking)
    };
    let mut is_disturbed = vec![false; nodes.len()];
    let broken = (0..nodes.len()).filter(|&index| is_broken(&nodes[index]));
    let holders =
        |index: usize| users[index].iter().filter(|it| it.1 == Reach::Value).map(|it| it.0).collect();
    cxxray_model::needs_first(broken, holders).into_iter().for_each(|index| is_disturbed[index] = true);
    is_disturbed
}

/// Makes a node's numbers facts of its own, unless something that it holds explains them.
fn settle(nodes: &mut [Node], is_disturbed: &[bool]) {
    for node in nodes {
        let is_explained = node.uses.iter().any(|&(used, reach)| reach == Reach::Value && is_disturbed[used]);
        let is_edited = node.facts.iter().any(|it| it.verdict == Verdict::Breaking);
        if is_edited || !is_explained {
            let measured = take(&mut node.measured).into_iter();
            node.facts.extend(
                measured.map(|fact| if is_edited { Fact { parts: [None; 2], ..fact } } else { fact }),
            );
        }
    }
}

/// For each node, the nearest function or variable that leads to it.
fn entries(nodes: &[Node]) -> Vec<Option<usize>> {
    let mut entries = vec![None; nodes.len()];
    let is_entry = |&index: &usize| {
        matches!(nodes[index].kind, Kind::Function | Kind::Variable) && nodes[index].is_chosen
    };
    let is_new =
        |index: usize| gravest(&nodes[index].facts).is_some_and(|it| it.verdict == Verdict::Compatible);
    let starts = || (0..nodes.len()).filter(is_entry).filter(|&index| !is_new(index));
    let by_signature = starts().map(|index| (index, index));
    let by_this = starts().filter_map(|index| Some((nodes[index].owner?.0, index)));
    for mut pending in [by_signature.collect::<VecDeque<_>>(), by_this.collect()] {
        while let Some((index, entry)) = pending.pop_front() {
            if entries[index].is_none() {
                entries[index] = Some(entry);
                pending.extend(nodes[index].uses.iter().map(|it| (it.0, entry)));
            }
        }
    }
    entries
}

/// The first of the gravest.
fn gravest(facts: &[Fact]) -> Option<&Fact> {
    facts.iter().min_by_key(|fact| Reverse(fact.verdict))
}

fn finding(nodes: &[Node], index: usize, users: &Users, entry: Option<usize>) -> Finding {
    let node = &nodes[index];
    let main = gravest(&node.facts).expect("a root has a fact");
    let mut touched =
        if main.verdict == Verdict::Breaking { effects(nodes, index, users) } else { Vec::new() };
    let has_more_effects = touched.len() > MAX_EFFECTS;
    touched.truncate(MAX_EFFECTS);
    let mut details: Vec<String> =
        node.facts.iter().filter(|it| it.text != main.text).map(|it| sentence(&it.text)).collect();
    details.dedup();
    Finding {
        id: accepted::id(&node.name, main.verdict, node.facts.iter().map(|it| it.text.as_str())),
        name: node.name.clone(),
        kind: node.kind,
        verdict: main.verdict,
        reason: sentence(&format!("{}, so {}", main.text, main.why)),
        through: nodes[entry.or(touched.last().copied()).unwrap_or(index)].name.clone(),
        place: node.place.clone(),
        details,
        effects: touched.into_iter().map(|at| effect(&nodes[at])).collect(),
        has_more_effects,
        is_accepted: false,
        decls: node.decls,
    }
}

/// What holds a node by value, at any depth, and the functions and variables that name any of those. Nearest first.
fn effects(nodes: &[Node], root: usize, users: &Users) -> Vec<usize> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::from_iter([root]));
    let mut pending = VecDeque::from([(root, Reach::Value)]);
    while let Some((index, so_far)) = pending.pop_front().filter(|_| found.len() <= MAX_EFFECTS) {
        for &(user, reach) in users[index].iter().take(4 * MAX_EFFECTS) {
            let node = &nodes[user];
            let reach = if so_far == Reach::Value { reach } else { Reach::Pointer };
            let is_passed_through =
                node.kind == Kind::Typedef || node.kind == Kind::Record && !node.is_chosen;
            let is_touched = reach == Reach::Value || node.kind != Kind::Record;
            if (is_touched || is_passed_through) && seen.insert(user) {
                found.extend((!is_passed_through && node.name != nodes[root].name).then_some(user));
                pending.push_back((user, reach));
            }
        }
    }
    found
}

fn effect(node: &Node) -> Effect {
    let size = node.measured.iter().find(|it| it.text.starts_with("its size"));
    let how = match (node.kind, size.or(node.measured.first())) {
        (Kind::Function, _) => "has it in its signature".to_owned(),
        (Kind::Variable, _) => "has it in its type".to_owned(),
        (_, Some(fact)) => format!("holds it, and {}", fact.text),
        (_, None) => "holds it".to_owned(),
    };
    Effect { name: node.name.clone(), how }
}

fn byte_order(graph: &Graph) -> Option<Finding> {
    let [old, new] = graph
        .matcher
        .sides
        .map(|side| if side.layouts.target().is_big_endian { "big-endian" } else { "little-endian" });
    let touched: Vec<&Node> =
        graph.nodes.iter().filter(|node| old != new && node.has_byte_order && node.is_chosen).collect();
    let (name, text) = ("byte order", format!("it was `{old}` and is now `{new}`"));
    let effect = |node: &&Node| Effect {
        name: node.name.clone(),
        how: "has bit-fields or numbers of several bytes".to_owned(),
    };
    Some(Finding {
        id: accepted::id(name, Verdict::Breaking, [text.as_str()]),
        name: name.to_owned(),
        kind: Kind::Target,
        verdict: Verdict::Breaking,
        reason: sentence(&format!("{text}, so the same bytes mean other numbers")),
        through: touched.first()?.name.clone(),
        place: None,
        details: Vec::new(),
        effects: touched.iter().take(MAX_EFFECTS).map(effect).collect(),
        has_more_effects: touched.len() > MAX_EFFECTS,
        is_accepted: false,
        decls: [None; 2],
    })
}

fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

//! Compares the bases and data members of two records.

use std::ops::Range;

use cxxray_model::{Access, Decl, Model, RecordId, TypeId, calling_conventions};

use super::facts::{Fact, HARMLESS, MISREAD, RECOMPILE};
use super::graph::{Graph, is_in_interface, is_in_template};
use super::leaves::{Leaf, is_reserved};
use super::likeness::Likeness;
use super::{Side, Verdict};
use crate::PartKind;

const MISPLACED: &str = "old code reads and writes at the wrong offset";
impl Graph<'_> {
    pub(super) fn compare_records(&mut self, index: usize, ids: [RecordId; 2]) {
        self.follow_template(index, ids);
        let is_plain =
            !is_in_template(self.matcher.sides[0].model, Decl::Record(ids[0])) && self.nodes[index].is_chosen;
        match self.matcher.both(ids, |side, id| is_open_to_callers(side.model, id)) {
            [true, true] => {}
            [true, false] if is_plain => return self.note_hidden(index, ids[0]),
            [false, true] if is_plain => {
                return self.nodes[index].facts.push(Fact::new(
                    Verdict::Compatible,
                    "it is now defined".to_owned(),
                    HARMLESS,
                ));
            }
            _ => return,
        }
        let mut are_bases_alike = true;
        if self.matcher.both(ids, |side, id| side.layouts.record(id).is_some()) == [true; 2] {
            are_bases_alike = self.compare_leaves(index, ids);
        }
        self.measure(index, self.matcher.both(ids, |side, id| side.model[id].header.ty));
        self.note_packing(index, ids);
        self.compare_classes(index, ids, are_bases_alike);
        if is_plain {
            self.compare_members(index, ids);
        }
    }

    fn note_hidden(&mut self, index: usize, old: RecordId) {
        let node = &mut self.nodes[index];
        node.facts.push(Fact::new(Verdict::SourceOnly, "it is now only declared".to_owned(), RECOMPILE));
        let remedy = "The new side does not define it, so old code may rely on a layout that has changed. Include its definition.";
        node.doubt = Some(remedy.to_owned());
        self.note_lost_members(index, old);
    }

    /// An attribute that changed explains the numbers that did, whatever else may have.
    fn note_packing(&mut self, index: usize, ids: [RecordId; 2]) {
        let [old, new] = self.matcher.both(ids, |side, id| {
            let attributes = side
                .model
                .fields(id)
                .iter()
                .map(|it| &it.attributes)
                .chain([&side.model[id].header.attributes]);
            let asked = attributes.map(|it| (it.is_packed, it.has_pragma_pack, it.alignments.len()));
            asked.filter(|&it| it != Default::default()).collect::<Vec<_>>()
        });
        let node = &mut self.nodes[index];
        if old != new
            && !node.measured.is_empty()
            && node.facts.iter().all(|it| it.verdict != Verdict::Breaking)
        {
            node.facts.push(Fact::new(
                Verdict::Breaking,
                "it is packed or aligned differently".to_owned(),
                MISREAD,
            ));
        }
    }

    /// Returns whether both have the same bases.
    fn compare_leaves(&mut self, index: usize, ids: [RecordId; 2]) -> bool {
        let [old, new] = [0, 1].map(|side| self.leaves(side, ids));
        let partners = self.match_leaves(&old.all, &new.all);
        let mut is_matched = vec![false; new.all.len()];
        partners.iter().flatten().for_each(|&at| is_matched[at] = true);
        let removed: Vec<&Leaf> =
            old.all.iter().zip(&partners).filter(|it| it.1.is_none()).map(|it| it.0).collect();
        let added: Vec<&Leaf> = new.all.iter().zip(&is_matched).filter(|it| !it.1).map(|it| it.0).collect();
        let pairs: Vec<[&Leaf; 2]> =
            old.all.iter().zip(&partners).filter_map(|(a, &b)| Some([a, &new.all[b?]])).collect();

        let reserves: Vec<&Range<u64>> =
            old.all.iter().filter(|it| is_reserved(it)).map(|it| &it.bits).collect();
        let is_in_reserve =
            |leaf: &Leaf| reserves.iter().any(|it| it.start <= leaf.bits.start && leaf.bits.end <= it.end);
        let mut facts: Vec<Fact> = added.iter().map(|leaf| addition(leaf, is_in_reserve(leaf))).collect();
        facts.extend(removed.iter().map(|leaf| removal(leaf)));
        facts.extend(reordering(&pairs));
        let name = |side: usize, id: &RecordId| &self.matcher.sides[side].model[*id].header.qualified_name;
        facts.extend(old.opened.iter().map(|id| {
            Fact::new(Verdict::SourceOnly, format!("`{}` is no longer a base", name(0, id)), RECOMPILE)
        }));
        facts.extend(
            new.opened.iter().map(|id| {
                Fact::new(Verdict::Compatible, format!("`{}` is a new base", name(1, id)), HARMLESS)
            }),
        );
        self.nodes[index].facts.extend(facts);
        for &pair in &pairs {
            if !is_reserved(pair[0]) || !is_reserved(pair[1]) {
                self.compare_leaf(index, pair);
            }
        }
        let Side { model, layouts } = self.matcher.sides[0];
        self.nodes[index].has_byte_order =
            old.all.iter().filter_map(|leaf| leaf.field).any(|field| layouts.has_byte_order(model, field));
        let is_base = |leaf: &&Leaf| matches!(leaf.kind, PartKind::Base { .. });
        let has_moved = |[a, b]: &[&Leaf; 2]| is_base(a) && a.kind_of_base() != b.kind_of_base();
        old.opened.is_empty()
            && new.opened.is_empty()
            && !removed.iter().chain(&added).any(is_base)
            && !pairs.iter().any(has_moved)
    }

    fn compare_leaf(&mut self, index: usize, [old, new]: [&Leaf; 2]) {
        let (subject, mut facts, mut measured) = (old.subject(), Vec::new(), Vec::new());
        let mut likeness = Likeness::Same;
        if let Some(types) = old.ty.zip(new.ty).map(<[TypeId; 2]>::from) {
            likeness = self.follow(index, self.matcher.compare(types));
            facts.extend(self.retyping(&subject, types, likeness));
        }
        if let Some((a, b)) = old.field.zip(new.field) {
            let conventions = [a, b].map(|it| calling_conventions(&it.spelling));
            facts.extend(self.convention_change(&subject, [&conventions[0], &conventions[1]]));
            if a.name != b.name {
                let verdict = if old.access == Access::Private || is_reserved(old) {
                    Verdict::Compatible
                } else {
                    Verdict::SourceOnly
                };
                let why =
                    if verdict == Verdict::Compatible { "nothing changes for its users" } else { RECOMPILE };
                facts.push(Fact::new(verdict, format!("{subject} is now named `{}`", b.name), why));
            }
            if a.bit_width != b.bit_width && old.width() != new.width() {
                facts.push(Fact::new(
                    Verdict::Breaking,
                    format!("{subject} had {} bits and now has {}", old.width(), new.width()),
                    MISREAD,
                ));
            }
        }
        if old.kind_of_base().map(|it| it.0) != new.kind_of_base().map(|it| it.0) {
            let change = if new.kind_of_base().is_some_and(|it| it.0) { "now" } else { "no longer" };
            facts.push(Fact::new(
                Verdict::Breaking,
                format!("{subject} is {change} `virtual`"),
                "old code looks for it in the wrong place",
            ));
        }
        facts.extend(access_change(&subject, [old.access, new.access]));
        if old.bits.start != new.bits.start && (old.field.is_some() || old.width() + new.width() > 0) {
            let text = format!(
                "{subject} moved from offset {} to {}",
                offset(old.bits.start),
                offset(new.bits.start)
            );
            measured.push(Fact::new(Verdict::Breaking, text, MISPLACED));
        }
        let is_whole = old.field.is_some_and(|it| it.bit_width.is_none())
            && new.field.is_some_and(|it| it.bit_width.is_none());
        if old.width() != new.width() && is_whole && likeness != Likeness::Different {
            measured.push(Fact::new(
                Verdict::Breaking,
                format!("{subject} had {} bytes and now has {}", old.width() / 8, new.width() / 8),
                MISREAD,
            ));
        }
        let parts = [Some(old.kind), Some(new.kind)];
        let node = &mut self.nodes[index];
        node.facts.extend(facts.into_iter().map(|fact| Fact { parts, ..fact }));
        node.measured.extend(measured.into_iter().map(|fact| Fact { parts, ..fact }));
    }
}

fn is_open_to_callers(model: &Model, id: RecordId) -> bool {
    model[id].definition.is_some() && is_in_interface(model, model[id].header.location)
}

fn addition(leaf: &Leaf, is_in_reserve: bool) -> Fact {
    let text = format!("{} was added at offset {}", leaf.subject(), offset(leaf.bits.start));
    let is_flexible_array = leaf.field.is_some() && leaf.width() == 0;
    let (verdict, why) = match () {
        () if is_in_reserve => (Verdict::Compatible, "it takes room that was reserved"),
        () if leaf.is_in_union || is_reserved(leaf) || is_flexible_array => (Verdict::Compatible, HARMLESS),
        () => (Verdict::Breaking, "objects that old code makes do not have it"),
    };
    Fact { parts: [None, Some(leaf.kind)], ..Fact::new(verdict, text, why) }
}

fn removal(leaf: &Leaf) -> Fact {
    let (verdict, why) = match is_reserved(leaf) {
        true => (Verdict::Compatible, "only room that was reserved is gone"),
        false => (Verdict::Breaking, "old code still reads and writes it"),
    };
    Fact {
        parts: [Some(leaf.kind), None],
        ..Fact::new(verdict, format!("{} was removed", leaf.subject()), why)
    }
}

/// A fact for each two neighbours that have changed places.
fn reordering(pairs: &[[&Leaf; 2]]) -> Vec<Fact> {
    let solid: Vec<&[&Leaf; 2]> =
        pairs.iter().filter(|it| it[0].width() > 0 && !is_reserved(it[0])).collect();
    let swapped = solid
        .windows(2)
        .filter(|it| it[0][0].bits.start < it[1][0].bits.start && it[0][1].bits.start > it[1][1].bits.start);
    let fact = |neighbours: &[&[&Leaf; 2]]| {
        let [old, new] = *neighbours[1];
        let text = format!("{} now comes before {}", old.subject(), neighbours[0][0].subject());
        Fact { parts: [Some(old.kind), Some(new.kind)], ..Fact::new(Verdict::Breaking, text, MISPLACED) }
    };
    swapped.map(fact).collect()
}

pub(super) fn access_change(subject: &str, [old, new]: [Access; 2]) -> Option<Fact> {
    let (verdict, why) = if new > old {
        (Verdict::SourceOnly, RECOMPILE)
    } else {
        (Verdict::Compatible, "more code may name it")
    };
    (old != new).then(|| {
        Fact::new(verdict, format!("{subject} was `{}` and is now `{}`", old.keyword(), new.keyword()), why)
    })
}

/// `49`, or `49:3` for bit 3 of byte 49.
fn offset(bits: u64) -> String {
    if bits.is_multiple_of(8) { (bits / 8).to_string() } else { format!("{}:{}", bits / 8, bits % 8) }
}

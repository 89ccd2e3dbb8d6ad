//! Compares what a class means to calls and to derived classes: its vtables, its tail padding and how it is passed.

use cxxray_model::{MethodKind, Model, RecordId, RecordKind, Type, needs_first};

use super::facts::{Fact, Topic};
use super::graph::Graph;
use super::likeness::Likeness;
use super::{Side, Verdict};
use crate::Abi;
use crate::vtables::{Slot, Vtables};

/// No target passes a larger record of floating-point numbers in registers.
const MAX_REGISTER_BYTES: u64 = 64;
const PASSING: &str =
    "a caller and a function that take or return it by value look for it in different places";

/// A slot, with the number of its table and its own number there.
type Placed<'a> = (usize, usize, &'a Slot);

impl Graph<'_> {
    pub(super) fn compare_classes(&mut self, index: usize, ids: [RecordId; 2], are_bases_alike: bool) {
        let [old, new] = self.matcher.both(ids, |side, id| declared_functions(side.model, id));
        let are_known = self.matcher.both(ids, |side, id| side.layouts.record(id).is_some()) == [true; 2];
        if are_known && (old != new || !are_bases_alike) {
            self.compare_vtables(index, ids, are_bases_alike);
        }
        let are_final = self.matcher.both(ids, |side, id| side.model[id].header.attributes.is_final);
        if are_final == [false, true] {
            let why = "classes that derive from it no longer compile";
            let is_polymorphic = self.matcher.sides[0].model.traits(ids[0]).is_polymorphic;
            let (verdict, why) = match is_polymorphic {
                true => (
                    Verdict::Breaking,
                    "new code may call its functions directly, past the overrides in old code",
                ),
                false => (Verdict::SourceOnly, why),
            };
            self.nodes[index].facts.push(Fact::new(verdict, "it is now `final`".to_owned(), why));
        }
        if !self.matcher.is_cross_target {
            let facts = [self.passing_change(index, ids), self.tail_change(ids).filter(|_| !are_final[0])];
            self.nodes[index]
                .measured
                .extend(facts.into_iter().flatten().map(|fact| fact.about(Topic::Copying)));
        }
    }

    fn tail_change(&self, ids: [RecordId; 2]) -> Option<Fact> {
        let [old, new] = self.matcher.both(ids, |Side { model, layouts }, id| {
            layouts.record(id).filter(|_| !model.traits(id).is_empty && model[id].kind != RecordKind::Union)
        });
        let (old, new) =
            old.zip(new).filter(|(old, new)| old.size == new.size && old.base_size != new.base_size)?;
        let text = format!(
            "a derived class put its members from offset {} and now does from {}",
            old.base_size, new.base_size
        );
        Some(Fact::new(
            Verdict::Breaking,
            text,
            "one side keeps data in tail padding that the other overwrites",
        ))
    }

    fn passing_change(&mut self, index: usize, ids: [RecordId; 2]) -> Option<Fact> {
        let traits = self.matcher.both(ids, |side, id| side.model.traits(id));
        let text = match traits
            .map(|it| it.can_pass_in_registers.or(it.is_trivially_copyable.then_some(true)))
        {
            [Some(true), Some(false)] => "it was passed as plain bytes and is now passed by address",
            [Some(false), Some(true)] => "it was passed by address and is now passed as plain bytes",
            [Some(true), Some(true)] => match self.matcher.both(ids, is_returned_in_registers_by_microsoft) {
                [true, false] => "it was returned in registers and is now returned in memory",
                [false, true] => "it was returned in memory and is now returned in registers",
                _ => return None,
            },
            [None, _] | [_, None] if traits[0].is_trivially_copyable != traits[1].is_trivially_copyable => {
                let doubt = "A .cxxray file of version 1 does not say how it is passed. Save the file again from its headers.";
                self.nodes[index].doubt.get_or_insert(doubt.to_owned());
                return None;
            }
            _ => return None,
        };
        Some(Fact::new(Verdict::Breaking, text.to_owned(), PASSING))
    }

    /// A fact if a record that is passed by value changes between floating-point and integer registers.
    pub(super) fn register_change(&self, index: usize) -> Option<Fact> {
        let [old, new] = self.matcher.both(self.nodes[index].decls, |Side { model, layouts }, decl| {
            let id = model.as_record(model.header(decl?).ty)?;
            let is_small =
                layouts.record(id)?.size <= MAX_REGISTER_BYTES && model.traits(id).can_pass_in_registers?;
            is_small.then(|| has_only_floats(model, id))
        });
        let text = "it holds other kinds of number than it did";
        old.zip(new)
            .filter(|(old, new)| old != new)
            .map(|_| Fact::new(Verdict::Breaking, text.to_owned(), PASSING))
    }

    /// Slots that come from a base are that base's affair, as long as the bases are the same.
    fn compare_vtables(&mut self, index: usize, ids: [RecordId; 2], are_bases_alike: bool) {
        let [Some(old), Some(new)] =
            self.matcher.both(ids, |side, id| Vtables::of(side.model, side.layouts, id))
        else {
            let doubt = "It has more than 10,000 bases with vtables.";
            self.nodes[index].doubt.get_or_insert(doubt.to_owned());
            return;
        };
        if old.tables.is_empty() && new.tables.is_empty() {
            return;
        }
        if self.matcher.sides[0].layouts.target().abi != self.matcher.sides[1].layouts.target().abi {
            let doubt =
                "Its functions differ, and two ABIs have different vtables anyway. Compare it on one target.";
            self.nodes[index].doubt.get_or_insert(doubt.to_owned());
            return;
        }
        if old.is_assumed || new.is_assumed {
            self.nodes[index].doubt.get_or_insert(Vtables::DOUBT.to_owned());
        }
        let own = |id: RecordId| move |slot: &Placed| !are_bases_alike || slot.2.introduced_by == id;
        let before: Vec<Placed> = placed(&old).filter(own(ids[0])).collect();
        let after: Vec<Placed> = placed(&new).filter(own(ids[1])).collect();
        let facts = self.slot_changes(&before, &after, is_sealed(self.matcher.sides[0].model, ids[0]));
        self.nodes[index].facts.splice(0..0, facts.into_iter().map(|fact| fact.about(Topic::Vtable)));
    }

    fn slot_changes(&self, before: &[Placed], after: &[Placed], is_sealed: bool) -> Vec<Fact> {
        let [old_model, new_model] = self.matcher.sides.map(|side| side.model);
        let names = [(old_model, before), (new_model, after)]
            .map(|(model, slots)| Vec::from_iter(slots.iter().map(|it| key(model, it.2))));
        let mut partners: Vec<Option<usize>> = vec![None; before.len()];
        let mut is_taken = vec![false; after.len()];
        // First by name and exact type, then by name, and then a function that was renamed in its place.
        for (is_by_name, worst) in
            [(true, Likeness::Same), (true, Likeness::SameBits), (false, Likeness::SameBits)]
        {
            for (at, partner) in partners.iter_mut().enumerate().filter(|it| it.1.is_none()) {
                let fits = |&other: &usize| {
                    let is_candidate = if is_by_name { names[0][at] == names[1][other] } else { at == other };
                    !is_taken[other]
                        && is_candidate
                        && before[at].0 == after[other].0
                        && self.slot_likeness([before[at].2, after[other].2]) <= worst
                };
                *partner = (at.min(after.len())..after.len()).chain(0..at.min(after.len())).find(fits);
                partner.iter().for_each(|&other| is_taken[other] = true);
            }
        }
        let wrong_call = "a virtual call from old code runs the wrong function";
        let mut facts = Vec::new();
        for (at, new) in after.iter().enumerate().filter(|(at, _)| !is_taken[*at]) {
            let text =
                format!("the virtual function {} was added in {}", label(new_model, new.2), position(new));
            facts.push(match is_sealed && at >= before.len() {
                true => Fact::new(
                    Verdict::Compatible,
                    text,
                    "no slot moves, and no class can derive from this one",
                ),
                false if at >= before.len() => Fact::new(
                    Verdict::Breaking,
                    text,
                    "the tables of derived classes that were built before lack it",
                ),
                false => Fact::new(Verdict::Breaking, text, wrong_call),
            });
        }
        for (old, _) in before.iter().zip(&partners).filter(|it| it.1.is_none()) {
            facts.push(Fact::new(
                Verdict::Breaking,
                format!("the virtual function {} left {}", label(old_model, old.2), position(old)),
                wrong_call,
            ));
        }
        for (at, (old, &partner)) in before.iter().zip(&partners).enumerate() {
            if let Some(new) =
                partner.filter(|&other| other != at).map(|other| &after[other]).filter(|new| new.1 != old.1)
            {
                let text =
                    format!("{} moved from {} to {}", label(old_model, old.2), position(old), position(new));
                facts.push(Fact::new(Verdict::Breaking, text, wrong_call));
            }
        }
        facts
    }

    fn slot_likeness(&self, slots: [&Slot; 2]) -> Likeness {
        let types = self.matcher.both(slots, |side, slot| {
            slot.declaration(side.model)
                .filter(|it| it.kind != MethodKind::Destructor)
                .and_then(|it| side.model.function_type(it))
        });
        match types {
            _ if slots[0].kind != slots[1].kind => Likeness::Different,
            [Some(old), Some(new)] if old.parameters.len() == new.parameters.len() => {
                let parameters = old
                    .parameters
                    .iter()
                    .zip(&new.parameters)
                    .map(|(&a, &b)| self.matcher.compare([a, b]).likeness);
                let qualifiers = if (old.qualifiers, old.ref_kind) == (new.qualifiers, new.ref_kind) {
                    Likeness::Same
                } else {
                    Likeness::SameBits
                };
                let likeness = parameters.fold(qualifiers, Likeness::max);
                // A typedef that changed is a finding of its own.
                let spellings = self.matcher.both(slots, |side, slot| slot.signature(side.model));
                if spellings[0] == spellings[1] { Likeness::Same } else { likeness }
            }
            [None, None] => Likeness::Same,
            _ => Likeness::Different,
        }
    }
}

/// All that a class's own text gives to its vtables.
fn declared_functions(model: &Model, id: RecordId) -> Vec<(&str, &str, bool, u32)> {
    let methods = model.methods(id).iter().filter(|_| model.traits(id).is_polymorphic);
    methods.map(|it| (it.name.as_str(), it.signature.as_str(), it.is_marked_virtual, it.name_rank)).collect()
}

fn placed(vtables: &Vtables) -> impl Iterator<Item = Placed<'_>> {
    let tables = vtables.tables.iter().enumerate();
    tables
        .flat_map(|(number, table)| table.slots.iter().enumerate().map(move |(at, slot)| (number, at, slot)))
}

/// A destructor keeps its slot when its class gets another name.
fn key<'a>(model: &'a Model, slot: &Slot) -> &'a str {
    slot.declaration(model).filter(|it| it.kind != MethodKind::Destructor).map_or("~", |it| &it.name)
}

fn label(model: &Model, slot: &Slot) -> String {
    let function = slot.declaration(model).and_then(|it| it.ty);
    format!(
        "`{}{}`",
        slot.name(model),
        function.map_or("()".to_owned(), |ty| super::items::parameter_list(model, ty))
    )
}

fn position(&(table, slot, _): &Placed) -> String {
    if table == 0 { format!("slot {slot}") } else { format!("slot {slot} of table {}", table + 1) }
}

/// Whether only the library has a vtable for a class or for any derived from it.
fn is_sealed(model: &Model, id: RecordId) -> bool {
    let is_key = |it: &cxxray_model::Method| {
        it.is_marked_virtual && !it.is_pure && it.linkage.as_ref().is_some_and(|it| !it.is_inline)
    };
    model[id].header.attributes.is_final && model.methods(id).iter().any(is_key)
}

/// Microsoft's rules return in registers only what C could have declared.
fn is_returned_in_registers_by_microsoft(Side { model, layouts }: Side, id: RecordId) -> bool {
    let (target, traits) = (layouts.target(), model.traits(id));
    let most = if target.name.starts_with("aarch64") { 16 } else { 8 };
    let fits =
        layouts.record(id).is_some_and(|it| it.size <= most && (most == 16 || it.size.is_power_of_two()));
    target.abi == Abi::Microsoft
        && fits
        && traits.is_aggregate
        && traits.is_trivially_copyable
        && model.bases(id).next().is_none()
}

fn has_only_floats(model: &Model, id: RecordId) -> bool {
    let records =
        needs_first([id], |id| model.held_types(id).filter_map(|ty| model.held_record(ty)).collect());
    records.into_iter().flat_map(|id| model.held_types(id)).all(|ty| {
        match *model.shape(model.types.innermost_element(ty)) {
            Type::Builtin(builtin) => builtin.is_floating(),
            Type::Record(_) | Type::Complex(_) | Type::Vector(..) => true,
            _ => false,
        }
    })
}

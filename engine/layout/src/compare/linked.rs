//! Compares what a linker sees: functions and variables, free or in a class.

use cxxray_model::{
    Access, Builtin, Constant, FunctionType, Location, Method, MethodKind, RecordId, Scope, Type, TypeId,
};

use super::enums::value_change;
use super::facts::{Fact, HARMLESS, RECOMPILE, Topic};
use super::graph::{Graph, is_in_interface, is_in_template};
use super::items::{Item, UNLINKED, match_items, members};
use super::likeness::Likeness;
use super::records::access_change;
use super::{Kind, Verdict};

const WRONG_CALL: &str = "old code calls it the wrong way";

impl<'a> Graph<'a> {
    pub(super) fn compare_globals(&mut self) {
        let items = self.matcher.sides.map(|side| {
            let model = side.model;
            let owners =
                model.records().filter(|&(id, _)| !is_in_template(model, cxxray_model::Decl::Record(id)));
            let friends = owners.filter_map(|(_, it)| it.definition.as_ref()).flat_map(|it| &it.friends);
            let free =
                model.globals().iter().filter(|it| !matches!(it.scope, Scope::Record(_))).chain(friends);
            free.filter(|it| is_in_interface(model, it.location))
                .map(|it| Item::global(model, it))
                .collect::<Vec<_>>()
        });
        let Some(side) = self.matcher.sides.iter().position(|side| !side.model.origin().has_linkage) else {
            (self.counts[0], self.counts[1]) =
                (self.counts[0] + items[0].len(), self.counts[1] + items[1].len());
            return self.compare_items(items, None);
        };
        let reason = format!(
            "The {} side is a .cxxray file of version 1, which holds no free functions, variables or templates. Save it again from its headers.",
            ["old", "new"][side]
        );
        if items[1 - side].is_empty() {
            return self.notes.push(reason);
        }
        let index = self.add("Free functions and variables".to_owned(), Kind::Target, side, None);
        self.nodes[index].doubt = Some(reason);
    }

    pub(super) fn compare_members(&mut self, owner: usize, ids: [RecordId; 2]) {
        self.compare_items(self.matcher.both(ids, |side, id| members(side.model, id)), Some(owner));
    }

    /// The members of a class that is gone, as far as programs link to them.
    pub(super) fn note_lost_members(&mut self, index: usize, old: RecordId) {
        for item in members(self.matcher.sides[0].model, old).iter().filter(|it| it.is_linked()) {
            self.nodes[index].facts.push(Fact::new(
                Verdict::Breaking,
                format!("`{}` was removed", item.label()),
                UNLINKED,
            ));
        }
    }

    fn compare_items(&mut self, [old, new]: [Vec<Item<'a>>; 2], owner: Option<usize>) {
        let partners = match_items(&old, &new, owner.is_some());
        let mut is_matched = vec![false; new.len()];
        for (item, partner) in old.iter().zip(partners) {
            let other = partner.inspect(|&at| is_matched[at] = true).map(|at| &new[at]);
            let index = self.add_item(item, other.map_or((0, item.location), |it| (1, it.location)), owner);
            let facts = match other {
                Some(other) => self.item_changes(index, [item, other]),
                None => vec![item.removal()],
            };
            self.nodes[index].facts = facts;
        }
        for (item, _) in new.iter().zip(is_matched).filter(|it| !it.1) {
            let index = self.add_item(item, (1, item.location), owner);
            self.nodes[index].facts.push(match item.method.is_some_and(|it| it.1.is_deleted) {
                true => Fact::new(Verdict::SourceOnly, "it is now deleted".to_owned(), RECOMPILE),
                false => Fact::new(Verdict::Compatible, "it was added".to_owned(), HARMLESS),
            });
        }
    }

    fn add_item(
        &mut self,
        item: &Item,
        (side, location): (usize, Option<Location>),
        owner: Option<usize>,
    ) -> usize {
        let kind =
            if item.method.is_some() || item.function().is_some() { Kind::Function } else { Kind::Variable };
        let index = self.add(item.label(), kind, side, location);
        let has_slot_changes =
            |owner: usize| self.nodes[owner].facts.iter().any(|it| it.topic == Topic::Vtable);
        let topic = |owner| match item.method.map(|it| it.1.kind) {
            _ if has_slot_changes(owner) && item.is_virtual() => Topic::Vtable,
            Some(MethodKind::Constructor | MethodKind::Destructor) => Topic::Copying,
            _ => Topic::Symbol,
        };
        self.nodes[index].owner = owner.map(|owner| (owner, topic(owner)));
        let is_private =
            |scope| matches!(scope, Scope::Record(id) if item.model[id].header.access == Access::Private);
        self.nodes[index].is_chosen =
            item.access != Access::Private && !item.model.enclosing(item.scope).any(is_private);
        index
    }

    fn item_changes(&mut self, index: usize, items @ [old, new]: [&Item; 2]) -> Vec<Fact> {
        let mut facts = match (old.function().zip(new.function()), old.ty.zip(new.ty)) {
            (Some(functions), _) => self.signature_changes(index, functions.into()),
            (None, Some(types)) => self.variable_changes(index, items, types.into()),
            (None, None) => {
                self.nodes[index].doubt = (old.spelling() != new.spelling()).then(|| {
                    let (old, new) = (old.spelling(), new.spelling());
                    format!("It was `{old}` and is now `{new}`, and a .cxxray file of version 1 does not tell whether these are one type.")
                });
                Vec::new()
            }
        };
        let is_written =
            |it: &Item| it.method.is_none_or(|it| it.1.kind != MethodKind::Destructor && !it.1.is_defaulted);
        // Clang works out whether the others are `noexcept` only when some code needs to know.
        let written = old.function().zip(new.function()).filter(|_| is_written(old) && is_written(new));
        facts.extend(written.and_then(|(a, b)| noexcept_change(a, b)));
        facts.extend(self.convention_change("it", [&old.convention, &new.convention]));
        facts.extend(old.method.zip(new.method).into_iter().flat_map(|(a, b)| method_changes(a.1, b.1)));
        let is_shared = self.nodes[index].kind == Kind::Variable
            && old.ty.is_some_and(|ty| !old.model.qualifiers(ty).is_const)
            && old.access != Access::Private;
        if facts.iter().any(|it| it.verdict == Verdict::Breaking)
            && !old.is_linked()
            && !is_shared
            && !old.is_virtual()
        {
            for fact in facts.iter_mut().filter(|it| it.verdict == Verdict::Breaking) {
                (fact.verdict, fact.why) = old.harmless_loss();
            }
        }
        if let Some((a, b)) =
            old.value.zip(new.value).filter(|(a, b)| a != b).and_then(|(a, b)| number(a).zip(number(b)))
        {
            facts.push(value_change(old.name, format!("its value was {a} and is now {b}")));
        }
        facts.extend(access_change("it", [old.access, new.access]));
        if old.name != new.name && old.method.is_none() {
            facts.push(Fact::new(Verdict::SourceOnly, format!("it is now named `{}`", new.name), RECOMPILE));
        }
        facts.extend(self.symbol_change(items, &facts));
        facts
    }

    fn symbol_change(&self, [old, new]: [&Item; 2], others: &[Fact]) -> Option<Fact> {
        let text = match () {
            () if old.is_inline && !new.is_inline && !new.is_pure() && !self.matcher.is_cross_target => {
                return Some(Fact::new(
                    Verdict::Compatible,
                    "it is no longer defined in the header".to_owned(),
                    "old code keeps its own copy",
                ));
            }
            () if !old.is_linked() || self.matcher.is_cross_target => return None,
            () if new.is_inline => {
                return Some(Fact::new(
                    Verdict::Breaking,
                    "it is now defined in the header".to_owned(),
                    UNLINKED,
                ));
            }
            () if old.symbol.is_empty() || new.symbol.is_empty() => {
                others.iter().find(|it| it.topic == Topic::Naming).map(|_| "its symbol changed".to_owned())?
            }
            () if old.symbol == new.symbol => return None,
            () => format!("its symbol was `{}` and is now `{}`", old.symbol, new.symbol),
        };
        Some(Fact::new(Verdict::Breaking, text, UNLINKED).about(Topic::Symbol))
    }

    fn signature_changes(&mut self, index: usize, [old, new]: [&FunctionType; 2]) -> Vec<Fact> {
        let mut facts = Vec::new();
        let counts = [old, new]
            .map(|it| format!("{}{}", it.parameters.len(), if it.is_variadic { " and `...`" } else { "" }));
        if counts[0] != counts[1] {
            facts.push(Fact::new(
                Verdict::Breaking,
                format!("the number of its parameters was {} and is now {}", counts[0], counts[1]),
                WRONG_CALL,
            ));
        }
        for (number, (&a, &b)) in
            (1..).zip(old.parameters.iter().zip(&new.parameters)).filter(|_| counts[0] == counts[1])
        {
            let likeness = self.follow(index, self.matcher.compare_values([a, b]));
            facts.extend(self.retyping(&format!("parameter {number}"), [a, b], likeness).map(|fact| {
                match likeness {
                    Likeness::Different => Fact { why: WRONG_CALL, ..fact },
                    Likeness::MoreConst => {
                        Fact { verdict: Verdict::Compatible, why: "every old argument still fits", ..fact }
                    }
                    _ => fact,
                }
                .about(Topic::Naming)
            }));
        }
        let results = [old.result, new.result];
        let likeness = self.follow(index, self.matcher.compare_values(results));
        facts.extend(self.retyping("its result", results, likeness).map(|fact| match likeness {
            _ if self.is_ignored_result(results) => {
                Fact { verdict: Verdict::Compatible, why: "old code ignores it", ..fact }
            }
            Likeness::Different => Fact { why: "old code misreads what it returns", ..fact },
            _ => fact,
        }));
        if (old.qualifiers, old.ref_kind) != (new.qualifiers, new.ref_kind) {
            facts.push(
                Fact::new(Verdict::SourceOnly, "the qualifiers of its `this` changed".to_owned(), RECOMPILE)
                    .about(Topic::Naming),
            );
        }
        facts
    }

    /// A number or pointer comes back in a register that callers of a `void` function do not read. Wasm checks types.
    fn is_ignored_result(&self, results: [TypeId; 2]) -> bool {
        let [old, new] = self.matcher.both(results, |side, ty| side.model.shape(ty));
        let is_in_register = matches!(new, Type::Pointer(_) | Type::Enum(_))
            || matches!(new, Type::Builtin(it) if !it.is_floating());
        *old == Type::Builtin(Builtin::Void)
            && is_in_register
            && !self.matcher.sides[1].layouts.target().name.starts_with("wasm")
    }

    fn variable_changes(&mut self, index: usize, [old, new]: [&Item; 2], types: [TypeId; 2]) -> Vec<Fact> {
        let likeness = self.follow(index, self.matcher.compare(types));
        let mut facts = Vec::from_iter(self.retyping("it", types, likeness));
        if self.matcher.both(types, |side, ty| side.model.qualifiers(ty).is_const) == [false, true] {
            facts.insert(
                0,
                Fact::new(
                    Verdict::Breaking,
                    "it is now `const`".to_owned(),
                    "old code may write to memory that is read-only",
                ),
            );
        }
        if old.is_thread_local != new.is_thread_local {
            let text =
                format!("it is {} `thread_local`", if new.is_thread_local { "now" } else { "no longer" });
            facts.push(Fact::new(Verdict::Breaking, text, "old code looks for it in the wrong place"));
        }
        facts
    }
}

fn noexcept_change(old: &FunctionType, new: &FunctionType) -> Option<Fact> {
    match (old.is_noexcept, new.is_noexcept) {
        (true, false) => Some(Fact::new(
            Verdict::SourceOnly,
            "it is no longer `noexcept`".to_owned(),
            "code that relies on that may no longer compile",
        )),
        (false, true) => Some(Fact::new(
            Verdict::Compatible,
            "it is now `noexcept`".to_owned(),
            "old code expects no less",
        )),
        _ => None,
    }
}

fn method_changes(old: &Method, new: &Method) -> Vec<Fact> {
    let is_static = |it: &Method| it.kind == MethodKind::Static;
    let changes = [
        (!is_static(old) && is_static(new), Verdict::Breaking, "it is now `static`", WRONG_CALL),
        (is_static(old) && !is_static(new), Verdict::Breaking, "it is no longer `static`", WRONG_CALL),
        (!old.is_deleted && new.is_deleted, Verdict::Breaking, "it is now deleted", UNLINKED),
        (
            !old.is_pure && new.is_pure,
            Verdict::Breaking,
            "it is now pure",
            "derived classes that were built before may not override it",
        ),
        (
            old.is_pure && !new.is_pure,
            Verdict::Compatible,
            "it is no longer pure",
            "old code overrides it anyway",
        ),
        (
            new.required_parameters > old.required_parameters && old.signature == new.signature,
            Verdict::SourceOnly,
            "it lost a default argument",
            RECOMPILE,
        ),
    ];
    changes
        .into_iter()
        .filter(|it| it.0)
        .map(|(_, verdict, text, why)| Fact::new(verdict, text.to_owned(), why))
        .collect()
}

fn number(constant: &Constant) -> Option<String> {
    match constant {
        Constant::Integer(value) => Some(value.to_string()),
        Constant::Float(value) => Some(value.to_string()),
        Constant::LongDouble(digits) => Some(digits.clone()),
        _ => None,
    }
}

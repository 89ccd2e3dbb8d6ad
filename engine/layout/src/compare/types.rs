//! Compares what all kinds of type have: a name, a meaning, a size.

use cxxray_model::{Access, Decl, Scope, Type, TypeId};

use super::Verdict;
use super::facts::{Fact, HARMLESS, MISREAD, RECOMPILE, Topic};
use super::graph::{Graph, is_in_template};
use super::likeness::{Likeness, has_stable_name};
use crate::Certainty;

impl<'a> Graph<'a> {
    pub(super) fn compare_types(&mut self, index: usize, decls: [Decl; 2]) {
        self.note_renaming(index, decls);
        match decls {
            [Decl::Record(old), Decl::Record(new)] => self.compare_records(index, [old, new]),
            [Decl::Enum(old), Decl::Enum(new)] => self.compare_enums(index, [Some(old), Some(new)]),
            _ => self.compare_meanings(index, decls),
        }
        if self.matcher.both(decls, |side, decl| side.model.is_mine(decl)) == [false; 2] {
            self.nodes[index].facts.retain(|fact| fact.verdict == Verdict::Breaking);
        }
    }

    pub(super) fn compare_with_nothing(&mut self, index: usize, decls: [Option<Decl>; 2]) {
        let [old, new] = self.matcher.both(decls, |side, decl| Some((side.model, decl?)));
        let fact = match (old, new) {
            (Some((model, decl @ Decl::Enum(id))), _) if !has_stable_name(model, decl) => {
                return self.compare_enums(index, [Some(id), None]);
            }
            (_, Some((model, decl @ Decl::Enum(id)))) if !has_stable_name(model, decl) => {
                return self.compare_enums(index, [None, Some(id)]);
            }
            (Some((model, decl)), _) if model.header(decl).access == Access::Private => Fact::new(
                Verdict::Compatible,
                "this private type was removed".to_owned(),
                "no other code could name it",
            ),
            (Some(_), _) => Fact::new(Verdict::SourceOnly, "it was removed".to_owned(), RECOMPILE),
            (None, _) => Fact::new(Verdict::Compatible, "it was added".to_owned(), HARMLESS),
        };
        self.nodes[index].facts.push(fact);
        if let Some(Decl::Record(id)) = decls[0] {
            self.note_lost_members(index, id);
        }
    }

    /// A type that keeps its old name as a typedef was not renamed, and one without a name had none to lose.
    fn note_renaming(&mut self, index: usize, decls: [Decl; 2]) {
        let [old, new] = self.matcher.both(decls, |side, decl| side.model.header(decl));
        if old.qualified_name == new.qualified_name {
            return;
        }
        if let [Decl::Record(a), Decl::Record(b)] = decls
            && self.nodes[index].is_chosen
        {
            let [ours, theirs] = [(0, a), (1, b)]
                .map(|(side, id)| self.matcher.names[side].nested.get(&id).cloned().unwrap_or_default());
            for inner in ours
                .into_iter()
                .filter(|&it| !is_in_template(self.matcher.sides[0].model, it))
                .collect::<Vec<_>>()
            {
                let key = |side: super::Side<'a>, decl: Decl| {
                    (matches!(decl, Decl::Alias(_)), &side.model.header(decl).name)
                };
                let is_namesake =
                    |&&other: &&Decl| key(self.matcher.sides[0], inner) == key(self.matcher.sides[1], other);
                if let Some(&other) = theirs.iter().find(is_namesake) {
                    self.pair([Some(inner), Some(other)]);
                }
            }
        }
        let is_typedefd =
            old.name.is_empty() || !self.matcher.names[0].aliases.contains_key(old.qualified_name.as_str());
        let is_kept = is_typedefd && self.matcher.names[1].aliases.contains_key(old.qualified_name.as_str());
        let is_member = matches!(old.scope, Scope::Record(_)) || matches!(new.scope, Scope::Record(_));
        let is_unchanged =
            is_member && old.name == new.name || is_in_template(self.matcher.sides[0].model, decls[0]);
        if is_kept {
            self.paired[1].extend(self.matcher.names[1].aliases[old.qualified_name.as_str()].iter().copied());
        } else if !is_unchanged && has_stable_name(self.matcher.sides[0].model, decls[0]) {
            let text = format!("it is now named `{}`", new.qualified_name);
            self.nodes[index]
                .facts
                .push(Fact::new(Verdict::SourceOnly, text, RECOMPILE).about(Topic::Naming));
        }
    }

    /// Two typedefs, or two kinds of type that have one name.
    fn compare_meanings(&mut self, index: usize, decls: [Decl; 2]) {
        let own = self.matcher.both(decls, |side, decl| side.model.header(decl).ty);
        let [old, new] = self.matcher.both(decls, |side, decl| match decl {
            Decl::Alias(id) => (side.model[id].target, side.model[id].convention.as_str()),
            _ => (side.model.header(decl).ty, ""),
        });
        // The system's chains of typedefs are its own affair, and `uint64_t` keeps its size on any target.
        let is_system = !self.matcher.sides[0].model.is_mine(decls[0]);
        let (likeness, shown) = match self.matcher.compare_numbers(own).filter(|_| is_system) {
            Some(likeness) => (likeness, self.matcher.both(own, |side, ty| side.model.canonical(ty))),
            None => (self.follow(index, self.matcher.compare([old.0, new.0])), [old.0, new.0]),
        };
        let mut facts =
            Vec::from_iter(self.retyping("it", shown, likeness).map(|fact| fact.about(Topic::Naming)));
        facts.extend(self.convention_change("it", [old.1, new.1]));
        self.nodes[index].facts.extend(facts);
        let is_aligned =
            self.matcher.both(decls, |side, decl| !side.model.header(decl).attributes.alignments.is_empty());
        let is_pointer = matches!(self.matcher.sides[0].model[old.0], Type::Pointer(_));
        if likeness != Likeness::Different && (is_aligned.contains(&true) || is_pointer) {
            self.measure(index, own);
        }
    }

    pub(super) fn retyping(&self, subject: &str, types: [TypeId; 2], likeness: Likeness) -> Option<Fact> {
        let mut names = self.matcher.both(types, |side, ty| side.model.type_name(ty));
        if names[0] == names[1] {
            names = self.matcher.both(types, |side, ty| side.model.type_name(side.model.canonical(ty)));
        }
        let text = match self.matcher.both(types, |side, ty| side.layouts.size_of(side.model, ty)) {
            [Some(old), Some(new)] if names[0] == names[1] && old.size != new.size => {
                format!("{subject} is `{}`, which had {} bytes and now has {}", names[0], old.size, new.size)
            }
            _ if names[0] == names[1] => format!("{subject} is `{}`, which has another form now", names[0]),
            _ => format!("{subject} was `{}` and is now `{}`", names[0], names[1]),
        };
        let why = if likeness == Likeness::Different {
            MISREAD
        } else {
            "its bytes mean the same, but code may no longer compile"
        };
        Some(Fact::new(likeness.verdict()?, text, why))
    }

    pub(super) fn convention_change(&self, subject: &str, conventions: [&str; 2]) -> Option<Fact> {
        let are_known = self.matcher.sides.iter().all(|side| side.model.origin().has_linkage);
        let [old, new] =
            conventions.map(|it| if it.is_empty() { "the default".to_owned() } else { format!("`{it}`") });
        (old != new && are_known && !self.matcher.is_cross_target).then(|| {
            let text = format!("the calling convention of {subject} was {old} and is now {new}");
            Fact::new(
                Verdict::Breaking,
                text,
                "the two sides of a call look for its arguments in different places",
            )
        })
    }

    /// Notes a change of size or alignment, and any doubt about them.
    pub(super) fn measure(&mut self, index: usize, types: [TypeId; 2]) {
        let [old, new] = self.matcher.both(types, |side, ty| side.layouts.size_of(side.model, ty));
        let doubts = self.matcher.both(types, |side, ty| match side.model[ty] {
            Type::Record(id) if side.layouts.certainty(id) < Certainty::Computed => {
                Some(side.layouts.doubts(id).first()?.describe(side.model))
            }
            Type::Enum(id) if side.layouts.enum_type(side.model, id).is_none() => {
                Some("The dump does not give its size.".to_owned())
            }
            _ => None,
        });
        let node = &mut self.nodes[index];
        node.doubt = doubts.into_iter().flatten().next().or(node.doubt.take());
        let Some((old, new)) = old.zip(new) else { return };
        let numbers = [
            ("size", old.size, new.size, "old code sets aside and copies the wrong number of bytes"),
            ("alignment", old.align, new.align, "the two sides place it at different addresses"),
        ];
        for (what, old, new, why) in numbers.into_iter().filter(|it| it.1 != it.2) {
            node.measured.push(Fact::new(
                Verdict::Breaking,
                format!("its {what} was {old} and is now {new}"),
                why,
            ));
        }
    }
}

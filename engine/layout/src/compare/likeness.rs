//! Tells whether a type of one side means the same as a type of the other, however each is spelled.

use cxxray_model::{
    Argument, Builtin, Decl, EnumId, FunctionType, Model, Qualifiers, RecordId, Scope, Type, TypeId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Side, Verdict};

/// How two types differ. The records, enums and typedefs in them are paired, and not looked into.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    #[default]
    Same,
    MoreConst,
    /// The bits mean the same, but C++ tells the two apart.
    SameBits,
    Different,
}

impl Likeness {
    pub(super) fn verdict(self) -> Option<Verdict> {
        match self {
            Self::Same => None,
            Self::MoreConst | Self::SameBits => Some(Verdict::SourceOnly),
            Self::Different => Some(Verdict::Breaking),
        }
    }
}

/// How one thing uses another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Reach {
    Value,
    Pointer,
}

#[derive(Default)]
pub(super) struct Match {
    pub(super) likeness: Likeness,
    /// The declarations that stand at the same place in both.
    pub(super) pairs: Vec<([Decl; 2], Reach)>,
    /// A part that could not be identified.
    pub(super) unresolved: Option<String>,
}

/// One side's declarations by name.
#[derive(Default)]
pub(super) struct Names<'a> {
    pub(super) tags: FxHashMap<&'a str, Vec<Decl>>,
    pub(super) aliases: FxHashMap<&'a str, Vec<Decl>>,
    pub(super) nested: FxHashMap<RecordId, Vec<Decl>>,
    /// The user's enumerators that need no enum's name in front.
    pub(super) enumerators: FxHashMap<String, (EnumId, i128)>,
}

pub(super) struct Matcher<'a> {
    pub(super) sides: [Side<'a>; 2],
    pub(super) names: [Names<'a>; 2],
    /// Between two targets only the meaning of data counts: no program runs on both.
    pub(super) is_cross_target: bool,
}

type Step = ([TypeId; 2], Reach);

impl<'a> Matcher<'a> {
    pub(super) fn new(sides: [Side<'a>; 2]) -> Self {
        let is_cross_target = sides[0].layouts.target().family != sides[1].layouts.target().family;
        Self { sides, names: sides.map(|side| names(side.model)), is_cross_target }
    }

    /// Something for each side, from that side's own one of two things.
    pub(super) fn both<T, U>(&self, [old, new]: [T; 2], get: impl Fn(Side<'a>, T) -> U) -> [U; 2] {
        [get(self.sides[0], old), get(self.sides[1], new)]
    }

    pub(super) fn compare(&self, types: [TypeId; 2]) -> Match {
        let (mut found, mut seen, mut pending) =
            (Match::default(), FxHashSet::default(), vec![(types, Reach::Value)]);
        while let Some(step) = pending.pop() {
            if seen.insert(step) {
                let likeness = self.step(step, &mut found, &mut pending);
                found.likeness = found.likeness.max(likeness);
            }
        }
        found
    }

    /// The same without the outermost qualifiers, which mean nothing on a parameter.
    pub(super) fn compare_values(&self, types: [TypeId; 2]) -> Match {
        self.compare(self.both(types, |side, ty| peeled(side.model, ty).1))
    }

    fn step(&self, (types, reach): Step, found: &mut Match, pending: &mut Vec<Step>) -> Likeness {
        let [(old_written, old), (new_written, new)] = self.both(types, |side, ty| peeled(side.model, ty));
        let [before, after] = self.both([old, new], |side, ty| &side.model[ty]);
        if let (&Type::Alias(a), &Type::Alias(b)) = (before, after)
            && self.have_one_name([Decl::Alias(a), Decl::Alias(b)])
        {
            found.pairs.push(([Decl::Alias(a), Decl::Alias(b)], reach));
            return qualified([old_written, new_written]);
        }
        let qualifiers = qualified(self.both(types, |side, ty| side.model.qualifiers(ty)));
        if let Some(numbers) = self.compare_numbers(types) {
            return qualifiers.max(numbers);
        }
        let [before, after] = self.both([old, new], |side, ty| &side.model[without_aliases(side.model, ty)]);
        let mut go_on = |a: TypeId, b: TypeId, reach, is_like: bool| {
            pending.push(([a, b], reach));
            if is_like { Likeness::Same } else { Likeness::Different }
        };
        qualifiers.max(match (before, after) {
            (&Type::Record(a), &Type::Record(b)) => {
                self.pair_tags([Decl::Record(a), Decl::Record(b)], reach, found, pending)
            }
            (&Type::Enum(a), &Type::Enum(b)) => {
                self.pair_tags([Decl::Enum(a), Decl::Enum(b)], reach, found, pending)
            }
            (&Type::Pointer(a), &Type::Pointer(b)) if self.is_one_void([a, b]) => Likeness::SameBits,
            (&Type::Pointer(a), &Type::Pointer(b)) => go_on(a, b, Reach::Pointer, true),
            (&Type::SizedPointer(a, x), &Type::SizedPointer(b, y)) => go_on(a, b, Reach::Pointer, x == y),
            (&Type::Reference(x, a), &Type::Reference(y, b)) => go_on(a, b, Reach::Pointer, x == y),
            (&Type::Pointer(a), &Type::Reference(_, b)) | (&Type::Reference(_, a), &Type::Pointer(b)) => {
                go_on(a, b, Reach::Pointer, true).max(Likeness::SameBits)
            }
            (
                &Type::MemberPointer { class: a, pointee: x },
                &Type::MemberPointer { class: b, pointee: y },
            ) => go_on(a, b, Reach::Pointer, true).max(go_on(x, y, Reach::Pointer, true)),
            (&Type::Array(a, x), &Type::Array(b, y)) => go_on(a, b, reach, x.unwrap_or(0) == y.unwrap_or(0)),
            (&Type::Vector(a, x), &Type::Vector(b, y)) => go_on(a, b, reach, x == y),
            (&Type::Complex(a), &Type::Complex(b)) | (&Type::Atomic(a), &Type::Atomic(b)) => {
                go_on(a, b, reach, true)
            }
            (Type::Function(a), Type::Function(b)) => self.pair_functions([a, b], pending),
            (Type::Unresolved(it), _) | (_, Type::Unresolved(it)) => {
                found.unresolved = Some(it.spelling.clone());
                Likeness::Same
            }
            _ => Likeness::Different,
        })
    }

    /// Nothing, unless both are built-in types, or one is and the other an enum.
    pub(super) fn compare_numbers(&self, types: [TypeId; 2]) -> Option<Likeness> {
        let [Some((old, was_enum)), Some((new, is_enum))] =
            self.both(types, |side, ty| match *side.model.shape(ty) {
                Type::Builtin(builtin) => Some((builtin, false)),
                Type::Enum(id) => Some((side.layouts.enum_type(side.model, id)?, true)),
                _ => None,
            })
        else {
            return None;
        };
        let sizes = self.both(types, |side, ty| side.layouts.size_of(side.model, ty).map(|room| room.size));
        let formats = self.both([old, new], |side, it| {
            (it == Builtin::LongDouble).then_some(side.layouts.target().long_double)
        });
        let signs = self.both([old, new], |side, it| side.layouts.target().is_signed(it));
        let is_plain_integer = |it: Builtin| {
            !it.is_floating() && !matches!(it, Builtin::Void | Builtin::Bool | Builtin::NullPtr)
        };
        // A plain `char` holds text, whose sign nobody reads.
        let has_no_sign = was_enum || is_enum || old == Builtin::Char || new == Builtin::Char;
        Some(match () {
            () if was_enum && is_enum => return None,
            () if sizes[0] != sizes[1] || formats[0] != formats[1] => Likeness::Different,
            () if old == new && was_enum == is_enum => Likeness::Same,
            () if !is_plain_integer(old)
                || !is_plain_integer(new)
                || signs[0] != signs[1] && !has_no_sign =>
            {
                Likeness::Different
            }
            () if self.is_cross_target && was_enum == is_enum => Likeness::Same,
            () => Likeness::SameBits,
        })
    }

    fn is_one_void(&self, pointees: [TypeId; 2]) -> bool {
        let [old, new] =
            self.both(pointees, |side, ty| *side.model.shape(ty) == Type::Builtin(Builtin::Void));
        old != new
    }

    fn pair_functions(&self, [old, new]: [&FunctionType; 2], pending: &mut Vec<Step>) -> Likeness {
        if (old.parameters.len(), old.is_variadic) != (new.parameters.len(), new.is_variadic) {
            return Likeness::Different;
        }
        for (&a, &b) in old.parameters.iter().zip(&new.parameters).chain([(&old.result, &new.result)]) {
            pending.push((self.both([a, b], |side, ty| peeled(side.model, ty).1), Reach::Pointer));
        }
        let rest = |it: &FunctionType| (it.qualifiers, it.ref_kind, it.is_noexcept);
        if rest(old) == rest(new) { Likeness::Same } else { Likeness::SameBits }
    }

    fn pair_tags(
        &self,
        decls: [Decl; 2],
        reach: Reach,
        found: &mut Match,
        pending: &mut Vec<Step>,
    ) -> Likeness {
        let specializations = self.both(decls, |side, decl| match decl {
            Decl::Record(id) => {
                side.model[id].specialization.as_ref().map(|it| (template_name(side.model, it.template), it))
            }
            _ => None,
        });
        if let [Some((old_name, old)), Some((new_name, new))] = specializations {
            if old_name != new_name {
                return Likeness::Different;
            }
            let count = old.significant.max(new.significant);
            for index in 0..count {
                match (old.arguments.get(index), new.arguments.get(index)) {
                    (Some(&Argument::Type(a)), Some(&Argument::Type(b))) => {
                        pending.push(([a, b], Reach::Pointer))
                    }
                    (Some(Argument::Integer { value: a, .. }), Some(Argument::Integer { value: b, .. }))
                        if a == b => {}
                    (Some(&Argument::Template(a)), Some(&Argument::Template(b)))
                        if template_name(self.sides[0].model, a) == template_name(self.sides[1].model, b) => {
                    }
                    (Some(a @ (Argument::Null | Argument::Opaque(_))), Some(b)) if a == b => {}
                    _ => return Likeness::Different,
                }
            }
        } else if !self.correspond(decls) {
            return Likeness::Different;
        }
        found.pairs.push((decls, reach));
        Likeness::Same
    }

    pub(super) fn have_one_name(&self, decls: [Decl; 2]) -> bool {
        let [old, new] = self.both(decls, |side, decl| &side.model.header(decl).qualified_name);
        old == new
    }

    /// Whether one record or enum took the place of another: by its name, or since neither name is on the other side.
    fn correspond(&self, decls: [Decl; 2]) -> bool {
        let [old, new] = self.both(decls, |side, decl| side.model.header(decl));
        let are_mine = self.both(decls, |side, decl| side.model.is_mine(decl));
        let is_gone = |side: usize, name: &str| !self.names[side].tags.contains_key(name);
        let is_member =
            matches!((old.scope, new.scope), (Scope::Record(_), Scope::Record(_))) && old.name == new.name;
        old.qualified_name == new.qualified_name
            || self.both(decls, |side, decl| !has_stable_name(side.model, decl)).contains(&true)
            || is_member && are_mine == [false; 2]
            || are_mine == [true; 2] && is_gone(1, &old.qualified_name) && is_gone(0, &new.qualified_name)
    }
}

fn names(model: &Model) -> Names<'_> {
    let mut names = Names::default();
    for decl in model.decls() {
        let header = model.header(decl);
        if let Decl::Enum(id) = decl
            && !model[id].is_scoped
            && model.is_mine(decl)
        {
            let entries = model[id]
                .enumerators
                .iter()
                .map(|it| (model.name_in(header.scope, &it.name), (id, it.value)));
            names.enumerators.extend(entries);
        }
        if has_stable_name(model, decl) {
            let by_name = if matches!(decl, Decl::Alias(_)) { &mut names.aliases } else { &mut names.tags };
            by_name.entry(&header.qualified_name).or_default().push(decl);
            if let Scope::Record(owner) = header.scope {
                names.nested.entry(owner).or_default().push(decl);
            }
        }
    }
    names
}

/// An unnamed type is called by its location, which any edit above it changes.
pub(super) fn has_stable_name(model: &Model, decl: Decl) -> bool {
    let header = model.header(decl);
    !header.qualified_name.contains("(unnamed ")
        && !header.qualified_name.contains("(lambda at ")
        && model.enclosing(header.scope).all(|scope| scope != Scope::Function)
}

pub(super) fn template_name(model: &Model, id: cxxray_model::TemplateId) -> String {
    model.name_in(model[id].scope, &model[id].name)
}

/// The qualifiers that are written on a type, and what they are written on.
fn peeled(model: &Model, ty: TypeId) -> (Qualifiers, TypeId) {
    match model[ty] {
        Type::Qualified(qualifiers, inner) => (qualifiers, inner),
        _ => (Qualifiers::default(), ty),
    }
}

/// Unlike the canonical type, this keeps the typedefs in its parts.
pub(super) fn without_aliases(model: &Model, ty: TypeId) -> TypeId {
    model
        .layers(ty)
        .find(|&layer| !matches!(model[layer], Type::Alias(_) | Type::Qualified(..)))
        .unwrap_or(ty)
}

fn qualified([old, new]: [Qualifiers; 2]) -> Likeness {
    match () {
        () if old == new => Likeness::Same,
        () if old | new == new => Likeness::MoreConst,
        () => Likeness::SameBits,
    }
}

//! Says how two definitions of one name differ, in whatever could change a layout or a value.

use cxxray_model::{
    AlignmentRequest, Attributes, Base, Decl, Enum, Field, Method, Model, Record, RecordId, RecordKind, Type,
    TypeId,
};

use rustc_hash::FxHashMap;

use super::identity::Identities;

/// Compares declarations of two models, which may be the same one.
pub(super) struct Comparison<'a> {
    pub(super) first: &'a Identities<'a>,
    pub(super) second: &'a Identities<'a>,
    /// Whether two declarations that are held by value have turned out to be one.
    pub(super) are_one: &'a dyn Fn(Decl, Decl) -> bool,
}

impl Comparison<'_> {
    /// The differences, as sentences. One that is only declared differs from nothing.
    pub(super) fn differences(&self, first: Decl, second: Decl) -> Vec<String> {
        let (ours, theirs) = (self.first.model, self.second.model);
        if !is_defined(ours, first) || !is_defined(theirs, second) {
            return Vec::new();
        }
        let mut found = match (first, second) {
            (Decl::Record(a), Decl::Record(b)) => self.of_records(a, b),
            (Decl::Enum(a), Decl::Enum(b)) => self.of_enums(&ours[a], &theirs[b]),
            (Decl::Alias(a), Decl::Alias(b)) => self
                .of_types(ours[a].target, theirs[b].target)
                .map(|how| format!("It {how}."))
                .into_iter()
                .collect(),
            _ => vec!["They are different kinds of type.".to_owned()],
        };
        if !self.same_attributes(&ours.header(first).attributes, &theirs.header(second).attributes) {
            found.push("Its packing, alignment or other attributes differ.".to_owned());
        }
        found
    }

    fn of_records(&self, first: RecordId, second: RecordId) -> Vec<String> {
        let (ours, theirs) = (self.first.model, self.second.model);
        let mut found = by_name(
            "member",
            (ours.fields(first), theirs.fields(second)),
            |field| field.name.clone(),
            |a, b| self.of_fields(a, b),
        );
        let bases =
            |record: &Record| record.definition.as_ref().map(|it| it.bases.clone()).unwrap_or_default();
        let (our_bases, their_bases) = (bases(&ours[first]), bases(&theirs[second]));
        let is_same = |(a, b): (&Base, &Base)| {
            (a.access, a.is_virtual) == (b.access, b.is_virtual)
                && (self.of_types(a.ty, b.ty).is_none() || !self.are_both_known(a.ty, b.ty))
        };
        if our_bases.len() != their_bases.len() || !our_bases.iter().zip(&their_bases).all(is_same) {
            let (a, b) = (base_list(ours, &our_bases), base_list(theirs, &their_bases));
            found.push(if a == b {
                format!("Its bases ({a}) are defined differently.")
            } else {
                format!("Its bases are ({a}) in the first and ({b}) in the second.")
            });
        }
        let virtuals = |model: &Model, id| -> Vec<String> {
            let name = |method: &Method| method.name.clone();
            model.methods(id).iter().filter(|method| method.is_marked_virtual).map(name).collect()
        };
        let virtuals = (virtuals(ours, first), virtuals(theirs, second));
        found.extend(by_name("virtual function", (&virtuals.0, &virtuals.1), Clone::clone, |_, _| None));

        let (a, b) = (ours.traits(first), theirs.traits(second));
        if (ours[first].kind == RecordKind::Union) != (theirs[second].kind == RecordKind::Union) {
            found.push("Only one is a union.".to_owned());
        }
        if found.is_empty() && a.is_c != b.is_c && (a.is_empty || b.is_empty) {
            found.push("It is empty, and so has another size in C than in C++.".to_owned());
        }
        if found.is_empty() && (a.is_pod, a.is_invalid) != (b.is_pod, b.is_invalid) {
            found.push("Only one is plain old data, or only one compiles.".to_owned());
        }
        found
    }

    fn of_fields(&self, a: &Field, b: &Field) -> Option<String> {
        (self.of_types(a.ty, b.ty).filter(|_| a.spelling != b.spelling || self.are_both_known(a.ty, b.ty)))
            .or_else(|| (a.bit_width != b.bit_width).then(|| "has another width".to_owned()))
            .or_else(|| (a.access != b.access).then(|| both(a.access.keyword(), b.access.keyword())))
            .or_else(|| {
                (!self.same_attributes(&a.attributes, &b.attributes))
                    .then(|| "has other attributes".to_owned())
            })
    }

    fn of_enums(&self, a: &Enum, b: &Enum) -> Vec<String> {
        let mut found = by_name(
            "enumerator",
            (&a.enumerators, &b.enumerators),
            |enumerator| enumerator.name.clone(),
            |a, b| (a.value != b.value).then(|| both(&a.value.to_string(), &b.value.to_string())),
        );
        let fixed = |identities: &Identities, it: &Enum| it.fixed_type.map(|ty| identities.of_type(ty));
        if fixed(self.first, a) != fixed(self.second, b) {
            found.push("Its underlying type differs.".to_owned());
        }
        found
    }

    /// What one unit can resolve, another that has more specializations may not. That is no difference.
    fn are_both_known(&self, a: TypeId, b: TypeId) -> bool {
        is_known(self.first.model, a) && is_known(self.second.model, b)
    }

    fn of_types(&self, a: TypeId, b: TypeId) -> Option<String> {
        let (ours, theirs) = (self.first.model, self.second.model);
        let name = |model: &Model, ty| format!("`{}`", model.type_name(model.canonical(ty)));
        if self.first.of_type(a) != self.second.of_type(b) {
            let is_one_character_type =
                character_type(ours, a).is_some_and(|it| character_type(theirs, b) == Some(it));
            if is_one_character_type && ours.type_name(a) == theirs.type_name(b) {
                return None;
            }
            return Some(both(&name(ours, a), &name(theirs, b)));
        }
        let held = held_by(ours, ours.canonical(a)).zip(held_by(theirs, theirs.canonical(b)));
        let (our_aligns, their_aligns) = (typedef_alignments(ours, a), typedef_alignments(theirs, b));
        let is_same = held.is_none_or(|(a, b)| (self.are_one)(a, b))
            && self.same_alignments(&our_aligns, &their_aligns);
        (!is_same).then(|| format!("is {}, which is defined differently", name(ours, a)))
    }

    fn same_attributes(&self, a: &Attributes, b: &Attributes) -> bool {
        let flags = |it: &Attributes| {
            [it.is_packed, it.has_pragma_pack, it.is_ms_struct, it.has_empty_bases, it.has_no_unique_address]
        };
        flags(a) == flags(b)
            && a.pragma_pack == b.pragma_pack
            && self.same_alignments(&a.alignments, &b.alignments)
    }

    fn same_alignments(&self, a: &[AlignmentRequest], b: &[AlignmentRequest]) -> bool {
        let (ours, theirs) = (self.first.model, self.second.model);
        let is_same = |pair: (&AlignmentRequest, &AlignmentRequest)| match pair {
            (&AlignmentRequest::OfType(a), &AlignmentRequest::OfType(b)) => {
                let held = held_by(ours, ours.canonical(a)).zip(held_by(theirs, theirs.canonical(b)));
                self.first.of_type(a) == self.second.of_type(b)
                    && held.is_none_or(|(a, b)| (self.are_one)(a, b))
            }
            (AlignmentRequest::OfUnsaidType(_), AlignmentRequest::OfUnsaidType(_)) => true,
            (a, b) => a == b,
        };
        a.len() == b.len() && a.iter().zip(b).all(is_same)
    }
}

pub(super) fn is_known(model: &Model, ty: TypeId) -> bool {
    model.types.is_resolved(model.canonical(ty))
}

/// Whether a model has more of a declaration than its name.
pub(super) fn is_defined(model: &Model, decl: Decl) -> bool {
    match decl {
        Decl::Record(id) => model[id].definition.is_some(),
        Decl::Enum(id) => !model[id].enumerators.is_empty(),
        Decl::Alias(_) => true,
    }
}

/// The declarations that must be compared before `decl` can be.
pub(super) fn needs(model: &Model, decl: Decl) -> Vec<Decl> {
    let (types, fields) = match decl {
        Decl::Record(id) => (model.held_types(id).collect(), model.fields(id)),
        Decl::Alias(id) => (vec![model[id].target], &[][..]),
        Decl::Enum(_) => (Vec::new(), &[][..]),
    };
    let attributes = fields.iter().map(|field| &field.attributes).chain([&model.header(decl).attributes]);
    let aligned_like = attributes.flat_map(|it| &it.alignments).filter_map(|request| match *request {
        AlignmentRequest::OfType(ty) => Some(ty),
        _ => None,
    });
    types.into_iter().chain(aligned_like).filter_map(|ty| held_by(model, model.canonical(ty))).collect()
}

/// The record or enum that a canonical type holds by value.
fn held_by(model: &Model, ty: TypeId) -> Option<Decl> {
    match model[model.layers(ty).last()?] {
        Type::Record(id) => Some(Decl::Record(id)),
        Type::Enum(id) => Some(Decl::Enum(id)),
        _ => None,
    }
}

/// The character type at the bottom of a type, if it is one that C++ has built in and C has as a typedef.
fn character_type(model: &Model, ty: TypeId) -> Option<String> {
    let inner = |&ty: &TypeId| match model[ty] {
        Type::Alias(id) => Some(model[id].target),
        ref other => other.parts().next(),
    };
    let is_character =
        |name: &String| ["wchar_t", "char8_t", "char16_t", "char32_t"].contains(&name.as_str());
    let mut names = std::iter::successors(Some(ty), inner).take(64).map(|layer| model.type_name(layer));
    names.find(is_character)
}

/// What the typedefs in a type ask for, which its canonical form has lost.
fn typedef_alignments(model: &Model, ty: TypeId) -> Vec<AlignmentRequest> {
    let aliases =
        model.layers(ty).filter_map(|layer| if let Type::Alias(id) = model[layer] { Some(id) } else { None });
    aliases.flat_map(|id| model[id].header.attributes.alignments.iter().copied()).collect()
}

fn base_list(model: &Model, bases: &[Base]) -> String {
    let describe = |base: &Base| {
        let virtuality = if base.is_virtual { "virtual " } else { "" };
        format!("{} {virtuality}{}", base.access.keyword(), model.type_name(model.canonical(base.ty)))
    };
    bases.iter().map(describe).collect::<Vec<_>>().join(", ")
}

fn both(first: &str, second: &str) -> String {
    format!("is {first} in the first and {second} in the second")
}

/// How two lists of named things differ.
fn by_name<T>(
    what: &str,
    (first, second): (&[T], &[T]),
    name: impl Fn(&T) -> String,
    compare: impl Fn(&T, &T) -> Option<String>,
) -> Vec<String> {
    let differ = |(a, b): (&T, &T)| compare(a, b).map(|how| format!("The {what} `{}` {how}.", name(a)));
    if first.iter().map(&name).eq(second.iter().map(&name)) {
        return first.iter().zip(second).filter_map(differ).collect();
    }
    let index = |list: &[T]| -> FxHashMap<String, usize> {
        list.iter().enumerate().rev().map(|(position, item)| (name(item), position)).collect()
    };
    let (in_first, in_second) = (index(first), index(second));
    let mut found = Vec::new();
    for (which, list, other) in [("first", first, &in_second), ("second", second, &in_first)] {
        let alone = list.iter().filter(|item| !other.contains_key(&name(item)));
        found.extend(alone.map(|item| format!("Only the {which} has the {what} `{}`.", name(item))));
    }
    if found.is_empty() {
        found.push(format!("The order or number of its {what}s differs."));
    }
    let shared = first.iter().filter(|item| !name(item).is_empty());
    found.extend(shared.filter_map(|a| differ((a, &second[*in_second.get(&name(a))?]))));
    found
}

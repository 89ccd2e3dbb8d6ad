//! Joins the models of several translation units.
//!
//! Equal types become one. Two different definitions of a name both stay, and each type keeps the
//! definition that it was compiled with, so that every layout remains right.

mod differences;
mod identity;
mod transfer;

use rustc_hash::FxHashMap;

use crate::dump::LoadError;
use crate::layout::{Confidence, Inference};
use crate::model::{Decl, Language, Model, Origin};
use crate::order::needs_first;
use differences::{Comparison, is_defined};
use identity::{Identities, Identity};

/// Two different definitions of one name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Conflict {
    /// The definition that was met first.
    pub first: Decl,
    /// A later one.
    pub second: Decl,
    /// How they differ, as sentences.
    pub differences: Vec<String>,
}

impl Conflict {
    /// Names the type, both places and the differences.
    pub fn describe(&self, model: &Model) -> String {
        let place =
            |decl| model.header(decl).location.map_or("the compiler".to_owned(), |at| model.place(at));
        format!(
            "{} has two different definitions, at {} and {}. {}",
            model.header(self.first).qualified_name,
            place(self.first),
            place(self.second),
            self.differences.join(" ")
        )
    }
}

impl Model {
    /// Adds the types of another model. Ids in this one stay valid, and an error leaves it as it was.
    ///
    /// The other's [`DumpSpan::input`](crate::model::DumpSpan::input)s are numbered after this one's.
    pub fn merge(&mut self, other: &Self) -> Result<(), LoadError> {
        self.join(other, self.origin.inputs)
    }

    pub(crate) fn join(&mut self, other: &Self, first_input: u32) -> Result<(), LoadError> {
        if let Some((first, second)) = target_name(self).zip(target_name(other)).filter(|(a, b)| a != b) {
            return Err(LoadError::MixedTargets { first, second });
        }
        let matches = find_matches(self, other);
        transfer::transfer(self, other, &matches, first_input);
        self.untangle();
        self.origin.absorb(&other.origin, first_input);
        Ok(())
    }

    /// The names that have different definitions in the translation units of this model.
    pub fn conflicts(&self) -> Vec<Conflict> {
        if self.origin.units < 2 {
            return Vec::new();
        }
        let identities = Identities::new(self);
        let comparison = Comparison { first: &identities, second: &identities, are_one: &|a, b| a == b };
        let mut firsts: FxHashMap<Identity, Decl> = FxHashMap::default();
        let conflict = |second: Decl| {
            let identity = Some(identities.of(second)).filter(|identity| !identity.is_loose)?;
            let first = *firsts.entry(identity).or_insert(second);
            let differences = (first != second).then(|| comparison.differences(first, second))?;
            (!differences.is_empty()).then_some(Conflict { first, second, differences })
        };
        // The compiler's own declarations differ between C and C++.
        let is_written = |decl| self.header(decl).location.is_some();
        self.decls().filter(|&decl| is_written(decl) && is_defined(self, decl)).filter_map(conflict).collect()
    }
}

fn target_name(model: &Model) -> Option<&'static str> {
    let inference = Inference::of(model);
    match inference.confidence {
        Confidence::Unsupported(name) => Some(name),
        _ => model.origin.va_list_type.as_ref().map(|_| inference.closest.name),
    }
}

/// For each declaration of `other` that `model` has too, the one that it has.
fn find_matches(model: &Model, other: &Model) -> FxHashMap<Decl, Decl> {
    let (ours, theirs) = (Identities::new(model), Identities::new(other));
    let mut candidates: FxHashMap<Identity, Vec<Decl>> = FxHashMap::default();
    model.decls().for_each(|decl| candidates.entry(ours.of(decl)).or_default().push(decl));

    let mut matches: FxHashMap<Decl, Decl> = FxHashMap::default();
    for decl in needs_first(other.decls(), |decl| differences::needs(other, decl)) {
        let are_one = |our: Decl, their: Decl| matches.get(&their) == Some(&our);
        let comparison = Comparison { first: &ours, second: &theirs, are_one: &are_one };
        let Some(candidates) = candidates.get_mut(&theirs.of(decl)) else { continue };
        if let Some(position) = candidates.iter().position(|&it| comparison.differences(it, decl).is_empty())
        {
            // Each is taken once, so that types which one unit keeps apart stay apart.
            matches.insert(decl, candidates.remove(position));
        }
    }
    matches
}

impl Origin {
    fn absorb(&mut self, other: &Self, first_input: u32) {
        if self.va_list_type.is_none() {
            (self.va_list_type, self.builtin_names) =
                (other.va_list_type.clone(), other.builtin_names.clone());
        }
        self.mangled_name = self.mangled_name.take().or_else(|| other.mangled_name.clone());
        self.size_type = self.size_type.take().or_else(|| other.size_type.clone());
        if self.is_before_clang_16 != other.is_before_clang_16 {
            self.is_before_clang_16 = None;
        }
        if other.language == Language::Cxx {
            self.language = Language::Cxx;
        }
        add_new(&mut self.warnings, &other.warnings);
        add_new(&mut self.notes, &other.notes);
        self.has_comments |= other.has_comments;
        self.inputs = self.inputs.max(first_input.saturating_add(other.inputs));
        self.units = self.units.saturating_add(other.units);
    }
}

fn add_new<T: Clone + PartialEq>(list: &mut Vec<T>, more: &[T]) {
    let new: Vec<T> = more.iter().filter(|item| !list.contains(item)).cloned().collect();
    list.extend(new);
}

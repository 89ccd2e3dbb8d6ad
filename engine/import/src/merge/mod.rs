//! Joins the models of several translation units.
//!
//! Equal types become one. Two different definitions of a name both stay, and each type keeps the
//! definition that it was compiled with, so that every layout remains right.

mod differences;
mod identity;
mod transfer;

use cxxray_layout::{Confidence, Inference};
use cxxray_model::{Arena, Decl, Language, Model, Origin, RecordId, needs_first};
use differences::{Comparison, is_defined};
use identity::{Identities, Identity};
use rustc_hash::FxHashMap;

use crate::dump::LoadError;

/// Two different definitions of one name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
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

/// Adds the types of `other`, whose inputs are numbered from `first_input`. Returns the new id of each record.
pub(crate) fn join(
    model: &mut Model,
    other: &Model,
    first_input: u32,
) -> Result<Arena<RecordId, RecordId>, LoadError> {
    check_targets(model, other)?;
    let matches = find_matches(model, other);
    let records = transfer::transfer(model, other, &matches, first_input);
    model.untangle();
    absorb(&mut model.origin, &other.origin, first_input);
    Ok(records)
}

/// The names that have different definitions in the translation units of a model.
pub fn conflicts(model: &Model) -> Vec<Conflict> {
    if model.origin.units < 2 {
        return Vec::new();
    }
    let identities = Identities::new(model);
    let comparison = Comparison { first: &identities, second: &identities, are_one: &|a, b| a == b };
    let mut firsts: FxHashMap<Identity, Decl> = FxHashMap::default();
    let conflict = |second: Decl| {
        let identity = Some(identities.of(second)).filter(|identity| !identity.is_loose)?;
        let first = *firsts.entry(identity).or_insert(second);
        let differences = (first != second).then(|| comparison.differences(first, second))?;
        (!differences.is_empty()).then_some(Conflict { first, second, differences })
    };
    // The compiler's own declarations differ between C and C++.
    let is_written = |decl| model.header(decl).location.is_some();
    model.decls().filter(|&decl| is_written(decl) && is_defined(model, decl)).filter_map(conflict).collect()
}

fn check_targets(model: &Model, other: &Model) -> Result<(), LoadError> {
    let (ours, theirs) = (Inference::of(model), Inference::of(other));
    let name = |it: &Inference| match it.confidence {
        Confidence::Unsupported(name) => name,
        _ => it.closest.name,
    };
    if !ours.overlaps(&theirs) {
        return Err(LoadError::MixedTargets { first: name(&ours), second: name(&theirs) });
    }
    let stated = |origin: &Origin| ours.closest.as_stated(origin);
    let is_probed = |origin: &Origin| origin.fact("pointer").is_some();
    let (first, second) = (&model.origin, &other.origin);
    if is_probed(first) && is_probed(second) && !stated(first).has_rules_of(&stated(second)) {
        let own = |one: &Origin, other: &Origin| {
            let differing = one.facts.iter().filter(|&(name, &value)| other.fact(name) != Some(value));
            differing.map(|(name, value)| format!("{name}={value}")).collect()
        };
        return Err(LoadError::MixedFlags { first: own(first, second), second: own(second, first) });
    }
    Ok(())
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

fn absorb(origin: &mut Origin, other: &Origin, first_input: u32) {
    if origin.va_list_type.is_none() {
        (origin.va_list_type, origin.builtin_names) =
            (other.va_list_type.clone(), other.builtin_names.clone());
    }
    origin.mangled_name = origin.mangled_name.take().or_else(|| other.mangled_name.clone());
    origin.size_type = origin.size_type.take().or_else(|| other.size_type.clone());
    if origin.is_before_clang_16 != other.is_before_clang_16 {
        origin.is_before_clang_16 = None;
    }
    origin.triple = origin.triple.take().or_else(|| other.triple.clone());
    // Where several compilers build a program, none of them is the one.
    let is_compiler = |name: &str| matches!(name, "gcc" | "built_by_clang");
    origin
        .facts
        .retain(|name, _| !is_compiler(name) || other.facts.contains_key(name) || other.triple.is_none());
    for (name, &value) in other.facts.iter().filter(|(name, _)| !is_compiler(name) || origin.units == 0) {
        origin.facts.entry(name.clone()).or_insert(value);
    }
    add_new(&mut origin.include_folders, &other.include_folders);
    add_new(&mut origin.library_folders, &other.library_folders);
    origin.has_linkage = other.has_linkage && (origin.has_linkage || origin.units == 0);
    origin.is_project |= other.is_project;
    if other.language == Language::Cxx {
        origin.language = Language::Cxx;
    }
    add_new(&mut origin.warnings, &other.warnings);
    add_new(&mut origin.notes, &other.notes);
    origin.has_comments |= other.has_comments;
    origin.inputs = origin.inputs.max(first_input.saturating_add(other.inputs));
    origin.units = origin.units.saturating_add(other.units);
}

fn add_new<T: Clone + PartialEq>(list: &mut Vec<T>, more: &[T]) {
    let new: Vec<T> = more.iter().filter(|item| !list.contains(item)).cloned().collect();
    list.extend(new);
}

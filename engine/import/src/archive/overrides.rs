//! Keeps each value that a user typed on the type that it was typed for, when two workspaces are merged.

use std::collections::BTreeSet;

use cxxray_layout::{Override, Supplied};
use cxxray_model::{Decl, Model, RecordId};

use super::Archive;
use crate::dump::LoadError;
use crate::merge;

/// Records, each with the member that is meant, if one is.
type Subjects = BTreeSet<(RecordId, Option<String>)>;

/// Joins the types of `later` to those of `first`, and has the overrides of both mean what they did.
pub(super) fn merge_models(first: &mut Archive, later: &mut Archive) -> Result<(), LoadError> {
    let meant = |it: &Archive| it.settings.overrides.iter().map(|given| subjects(&it.model, given)).collect();
    let (ours, theirs): (Vec<Subjects>, Vec<Subjects>) = (meant(first), meant(later));

    // For the join, two records that were given different values are told apart as their headers would tell them.
    let (our_packs, their_packs) = (packs(first, &ours), packs(later, &theirs));
    let mut set_apart = (Vec::new(), Vec::new());
    for &(our, our_pack) in &our_packs {
        for &(their, their_pack) in their_packs.iter().filter(|it| it.1 != our_pack) {
            if first.model[our].header.qualified_name == later.model[their].header.qualified_name {
                first.model.records[our].header.attributes.pragma_pack = Some(our_pack);
                later.model.records[their].header.attributes.pragma_pack = Some(their_pack);
                set_apart.0.push(our);
                set_apart.1.push(their);
            }
        }
    }
    let first_input = first.model.origin.inputs;
    let joined = merge::join(&mut first.model, &later.model, first_input);
    set_apart.0.extend(joined.iter().flat_map(|ids| set_apart.1.iter().map(|&id| ids[id])));
    set_apart.0.into_iter().for_each(|id| first.model.records[id].header.attributes.pragma_pack = None);
    let ids = joined?;

    let theirs = theirs.into_iter().map(|it| it.into_iter().map(|(id, member)| (ids[id], member)).collect());
    let (model, our_overrides, their_overrides) =
        (&first.model, &first.settings.overrides, &later.settings.overrides);
    let ours = narrowed(model, our_overrides, ours, their_overrides);
    later.settings.overrides = narrowed(model, their_overrides, theirs.collect(), our_overrides);
    first.settings.overrides = ours;
    Ok(())
}

/// The overrides, with each that would now reach other records replaced by ones that name its own exactly.
fn narrowed(
    model: &Model,
    overrides: &[Override],
    meant: Vec<Subjects>,
    others: &[Override],
) -> Vec<Override> {
    let narrow = |(given, meant): (&Override, Subjects)| {
        if others.contains(given) || subjects(model, given) == meant {
            return vec![given.clone()];
        }
        let exact = |(id, member): (RecordId, Option<String>)| Override {
            subject: Override::subject_for(model, Decl::Record(id), member.as_deref()),
            value: given.value,
        };
        meant.into_iter().map(exact).collect()
    };
    overrides.iter().zip(meant).flat_map(narrow).collect()
}

fn subjects(model: &Model, given: &Override) -> Subjects {
    let mut subjects = Subjects::new();
    for (id, record) in model.records() {
        let members = match given.value {
            Supplied::Pack(_) if !record.header.attributes.has_pragma_pack => continue,
            Supplied::Pack(_) => &[],
            Supplied::Align(_) => model.fields(id),
        };
        let members = members.iter().map(|field| Some(field.name.as_str())).chain([None]);
        let meant = members.filter(|&member| given.applies_to(model, Decl::Record(id), member));
        subjects.extend(meant.map(|member| (id, member.map(str::to_owned))));
    }
    subjects
}

/// The pack value in force for each record whose header does not settle it.
fn packs(archive: &Archive, meant: &[Subjects]) -> Vec<(RecordId, u64)> {
    let mut packs = std::collections::BTreeMap::new();
    for (given, subjects) in archive.settings.overrides.iter().zip(meant) {
        if let Supplied::Pack(bytes) = given.value {
            packs.extend(subjects.iter().map(|subject| (subject.0, bytes)));
        }
    }
    packs.into_iter().filter(|&(id, _)| archive.model[id].header.attributes.pragma_pack.is_none()).collect()
}

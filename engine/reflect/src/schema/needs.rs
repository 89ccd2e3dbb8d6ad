//! What stands between each class and a checkpoint.

use std::collections::VecDeque;

use cxxray_model::{Argument, Decl, Location, Model, Order, RecordId, Type, TypeId};
use rustc_hash::FxHashMap;

use super::{Allocator, Kind, Member, Ownership, Reason, RecordRef, Schema, TypeRef};

/// A member or variable for which a write or a restore may be refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Need {
    /// The class that declares it, unless it is a variable.
    pub owner: Option<RecordId>,
    /// Its name in a side file.
    pub name: String,
    /// Where it is declared.
    pub location: Option<Location>,
    /// What is the matter, as a clause.
    pub evidence: String,
    /// The annotation that would most likely mend it.
    pub annotation: String,
}

/// A class that has no need of its own, but holds or points to one that has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dependent {
    /// The class.
    pub record: RecordRef,
    /// The nearest class with a need.
    pub cause: RecordRef,
}

impl Schema {
    /// Those of the classes, and then those of the variables.
    pub fn needs(&self, model: &Model) -> Vec<Need> {
        let omissions = self.omissions.iter().chain(&self.omitted_bases);
        let omitted = omissions.filter(|it| it.has_state && self.find(Decl::Record(it.record)).is_some());
        let need = |owner, name, location, (evidence, annotation)| Need {
            owner,
            name,
            location,
            evidence,
            annotation,
        };
        let omitted_for = |reason: Reason| (reason.to_string(), reason.annotation().to_owned());
        let mut needs: Vec<Need> = omitted
            .map(|it| need(Some(it.record), it.side_file_name(), it.location, omitted_for(it.reason)))
            .collect();
        for (_, info) in self.records() {
            for member in &info.members {
                let name = || format!("{}::{}", info.name, member.name);
                needs.extend(
                    self.doubt(model, member).map(|it| need(Some(info.id), name(), member.location, it)),
                );
            }
        }
        needs.order_by_key(|need| (need.owner, need.location.map(|it| it.offset)));
        for variable in self.variables.iter().filter(|variable| variable.is_state) {
            let doubt =
                variable.member.as_ref().map_or_else(|&it| Some(omitted_for(it)), |it| self.doubt(model, it));
            needs.extend(
                doubt.map(|it| need(None, variable.address.path.clone(), variable.address.location, it)),
            );
        }
        needs
    }

    /// The classes that wait for the needs of others.
    pub fn dependents(&self, needs: &[Need]) -> Vec<Dependent> {
        let mut holders: FxHashMap<TypeRef, Vec<TypeRef>> = FxHashMap::default();
        for (ty, kind) in self.kinds.iter() {
            let held = match *kind {
                Kind::Pointer(pointer) => vec![pointer.target],
                Kind::Record(record) => {
                    let saved = self[record].members.iter().filter(|it| it.annotations.io.save);
                    saved
                        .map(|it| it.ty)
                        .chain(self[record].bases.iter().map(|it| self[it.record].ty))
                        .collect()
                }
                _ => self.parts(ty),
            };
            held.into_iter().for_each(|part| holders.entry(part).or_default().push(ty));
        }
        let record_of = |ty: TypeRef| if let Kind::Record(record) = self[ty] { Some(record) } else { None };
        let mut pending: VecDeque<TypeRef> =
            needs.iter().filter_map(|it| self.find(Decl::Record(it.owner?))).collect();
        let mut causes: FxHashMap<TypeRef, TypeRef> = pending.iter().map(|&ty| (ty, ty)).collect();
        let mut dependents = Vec::new();
        while let Some(ty) = pending.pop_front() {
            let cause = causes[&ty];
            for holder in holders.remove(&ty).unwrap_or_default() {
                if let std::collections::hash_map::Entry::Vacant(entry) = causes.entry(holder) {
                    entry.insert(cause);
                    pending.push_back(holder);
                    let both = record_of(holder).zip(record_of(cause));
                    dependents.extend(both.map(|(record, cause)| Dependent { record, cause }));
                }
            }
        }
        dependents
    }

    /// The evidence against a member that is reflected, and the annotation for it.
    fn doubt(&self, model: &Model, member: &Member) -> Option<(String, String)> {
        let (facts, io) = (&member.pointer, member.annotations.io);
        let said = |evidence: &str, annotation: &str| Some((evidence.to_owned(), annotation.to_owned()));
        let pointer = match self[member.ty] {
            _ if !io.save || !io.restore => return None,
            Kind::Pointer(pointer) if pointer.ownership == Ownership::Raw => pointer,
            _ if self.has_order_with_state(model, member.ty, member.declared_type) => {
                return said("its comparator or hash has state, which takes an adapter to save", "**");
            }
            _ => return None,
        };
        let length = format!("[Length({})]", facts.count.as_deref().unwrap_or("COUNT"));
        match (&facts.array_sign, facts.allocator) {
            (_, Allocator::Unknown) if member.annotations.length.is_some() => {
                said("the dump does not show how its class frees the block", "[Allocator(new[])]")
            }
            _ if member.annotations.length.is_some() => None,
            (Some(sign), _) => said(sign, &length),
            (None, Allocator::Unowned | Allocator::Unknown)
                if self.is_c_string(pointer) && !pointer.is_const =>
            {
                said(
                    "unless it leads into a saved object, nothing says who frees its text",
                    "[Allocator(malloc)]",
                )
            }
            (None, Allocator::New) => None,
            _ if self.is_c_string(pointer) => None,
            _ => match self[pointer.target] {
                Kind::Bool | Kind::Integer(_) | Kind::Float(_) | Kind::Enum(_) | Kind::Pointer(_) => said(
                    "unless it leads into a saved object, nothing says how many values it has",
                    "[Length(1)]",
                ),
                Kind::Void => said("unless it leads into a saved object, nothing says what is there", "**"),
                _ => None,
            },
        }
    }

    fn has_order_with_state(&self, model: &Model, ty: TypeRef, declared: TypeId) -> bool {
        let has_state = |ty: TypeId| match *model.shape(ty) {
            Type::Record(id) => {
                let is_allocator = model[id].header.name.ends_with("allocator");
                model[id].definition.is_some() && !model.traits(id).is_empty && !is_allocator
            }
            _ => true,
        };
        let arguments = model.as_record(declared).and_then(|id| model[id].specialization.as_ref());
        let skipped = if matches!(self[ty], Kind::Set(..)) { 1 } else { 2 };
        let mut policies =
            arguments.iter().flat_map(|it| it.arguments.iter().skip(skipped)).filter_map(Argument::as_type);
        let part_has_one = |part: TypeRef| {
            self.origin(model, part).is_some_and(|it| self.has_order_with_state(model, part, it))
        };
        self.adaptation(ty).is_none()
            && ((self[ty].orders_elements() && policies.any(has_state))
                || self.parts(ty).into_iter().any(part_has_one))
    }
}

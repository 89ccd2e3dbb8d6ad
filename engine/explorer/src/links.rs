//! The records that a record holds, points to or derives from, as a person would count them.

use cxxray_layout::advice::{UseKind, uses_in};
use cxxray_model::{Decl, Model, RecordId, Type};

/// Unnamed records are seen through down to this depth.
const MAX_DEPTH: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Link<'a> {
    pub(crate) to: RecordId,
    pub(crate) kind: UseKind,
    /// The name of the field, or nothing for a base.
    pub(crate) member: &'a str,
}

/// A container stands for what is in it. The system's records count only for a record of the system.
pub(crate) fn links(model: &Model, id: RecordId) -> Vec<Link<'_>> {
    let is_shown = |to| model.is_mine(Decl::Record(to)) || !model.is_mine(Decl::Record(id));
    let is_unnamed = |to: RecordId| model[to].header.name.is_empty() && model[to].typedef_name.is_none();
    let (mut links, mut pending) = (Vec::new(), vec![(id, 0)]);
    while let Some((owner, depth)) = pending.pop() {
        let uses = uses_in(model, owner).filter_map(|(ty, found)| match model[ty] {
            Type::Record(to) if is_shown(to) => Some((to, found)),
            _ => None,
        });
        for uses in uses.collect::<Vec<_>>().chunk_by(|a, b| a.1.field == b.1.field) {
            let has_plain = uses.iter().any(|it| model[it.0].specialization.is_none());
            for &(to, found) in uses {
                let member = found.field.map_or("", |index| &model.fields(owner)[index].name);
                if is_unnamed(to) {
                    pending.extend(
                        (depth < MAX_DEPTH && !pending.contains(&(to, depth + 1))).then_some((to, depth + 1)),
                    );
                } else if found.kind == UseKind::Derives
                    || found.field.is_some() && (model[to].specialization.is_none() || !has_plain)
                {
                    links.push(Link { to, kind: found.kind, member });
                }
            }
        }
    }
    links
}

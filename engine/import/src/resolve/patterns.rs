//! Links the members of an instantiation to the template's own text.
//!
//! An instantiation's type strings mix names as the template wrote them with substituted ones, which
//! are qualified from the global scope. Only the template's text tells the two apart.

use cxxray_model::{FileId, RecordId};
use rustc_hash::FxHashMap;

use super::{Resolver, syntax};
use crate::dump::{Flags, Kind, NodeIndex, Text, Unit};

/// The records and members of templates, by their location, which instantiation keeps.
pub(super) struct Patterns(FxHashMap<(FileId, u32, Text), NodeIndex>);

impl Patterns {
    pub(super) fn index(unit: &Unit) -> Self {
        let patterns = unit.nodes().filter(|(_, node)| {
            node.has(Flags::PATTERN)
                && (node.has(Flags::DEFINITION)
                    || matches!(node.kind, Kind::Field | Kind::Variable | Kind::Enum))
        });
        Self(patterns.filter_map(|(index, _)| Some((key(unit, index)?, index))).collect())
    }

    /// What a record, field, enum or static member was instantiated from. For a base, that is its record's pattern.
    pub(super) fn of(&self, unit: &Unit, index: NodeIndex) -> Option<NodeIndex> {
        let index = if unit[index].kind == Kind::Base { unit[index].parent } else { index };
        let at = |index| self.0.get(&key(unit, index)?).copied();
        // An explicit instantiation has a location of its own, but its fields do not.
        at(index).or_else(|| Some(unit[at(unit.child(index, Kind::Field)?.0)?].parent))
    }
}

fn key(unit: &Unit, index: NodeIndex) -> Option<(FileId, u32, Text)> {
    unit[index].location.map(|location| (location.file, location.offset, unit[index].name))
}

/// Whether the template's text has `identifier`, other than as the name of a parameter.
pub(super) fn writes(unit: &Unit, pattern: NodeIndex, identifier: &str) -> bool {
    let bases = unit.children_of_kind(pattern, |kind| kind == Kind::Base).map(|(_, base)| base.ty);
    bases.chain([unit[pattern].ty]).any(|ty| syntax::words(&unit[ty]).any(|word| word == identifier))
        && !is_parameter(unit, pattern, identifier)
}

fn is_parameter(unit: &Unit, pattern: NodeIndex, identifier: &str) -> bool {
    let owners = unit
        .ancestors(pattern)
        .filter(|&ancestor| matches!(unit[ancestor].kind, Kind::ClassTemplate | Kind::PartialSpecialization));
    owners
        .flat_map(|owner| unit.template_parameters(owner))
        .any(|(_, parameter)| &unit[parameter.name] == identifier)
}

impl Resolver<'_> {
    /// Whether a base depends on a template parameter, so that unqualified lookup did not search it.
    pub(super) fn is_dependent_base(&self, record: RecordId, position: usize) -> bool {
        let unit = self.unit;
        let node = self.records[record].source.node;
        let bases = |record| unit.children_of_kind(record, |kind| kind == Kind::Base).map(|(_, base)| base);
        let (Some(pattern), Some(base)) = (self.patterns.of(unit, node), bases(node).nth(position)) else {
            return false;
        };
        let is_unchanged =
            bases(pattern).any(|written| (written.ty, written.desugared) == (base.ty, base.desugared));
        !is_unchanged || syntax::words(&unit[base.ty]).any(|word| is_parameter(unit, pattern, word))
    }
}

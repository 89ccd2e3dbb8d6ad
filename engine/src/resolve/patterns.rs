//! Links the members of an instantiation to the template's own text.
//!
//! An instantiation's type strings mix names as the template wrote them with substituted ones, which
//! are qualified from the global scope. Only the template's text tells the two apart.

use rustc_hash::FxHashMap;

use super::{Resolver, syntax};
use crate::dump::{Flags, Kind, NodeIndex, Text, Tree};
use crate::model::{FileId, RecordId};

/// The records and members of templates, by their location, which instantiation keeps.
pub(super) struct Patterns(FxHashMap<(FileId, u32, Text), NodeIndex>);

impl Patterns {
    pub(super) fn index(tree: &Tree) -> Self {
        let patterns = tree.nodes().filter(|(_, node)| {
            node.has(Flags::PATTERN)
                && (node.has(Flags::DEFINITION) || matches!(node.kind, Kind::Field | Kind::Variable))
        });
        Self(patterns.filter_map(|(index, _)| Some((key(tree, index)?, index))).collect())
    }

    /// What a record, field or static member was instantiated from. For a base, that is its record's pattern.
    pub(super) fn of(&self, tree: &Tree, index: NodeIndex) -> Option<NodeIndex> {
        let index = if tree[index].kind == Kind::Base { tree[index].parent } else { index };
        let at = |index| self.0.get(&key(tree, index)?).copied();
        // An explicit instantiation has a location of its own, but its fields do not.
        at(index).or_else(|| Some(tree[at(tree.child(index, Kind::Field)?.0)?].parent))
    }
}

fn key(tree: &Tree, index: NodeIndex) -> Option<(FileId, u32, Text)> {
    tree[index].location.map(|location| (location.file, location.offset, tree[index].name))
}

/// Whether the template's text has `identifier`, other than as the name of a parameter.
pub(super) fn writes(tree: &Tree, pattern: NodeIndex, identifier: &str) -> bool {
    let bases = tree.children_of_kind(pattern, |kind| kind == Kind::Base).map(|(_, base)| base.ty);
    bases.chain([tree[pattern].ty]).any(|ty| syntax::words(&tree[ty]).any(|word| word == identifier))
        && !is_parameter(tree, pattern, identifier)
}

fn is_parameter(tree: &Tree, pattern: NodeIndex, identifier: &str) -> bool {
    let owners = tree
        .ancestors(pattern)
        .filter(|&ancestor| matches!(tree[ancestor].kind, Kind::ClassTemplate | Kind::PartialSpecialization));
    owners
        .flat_map(|owner| tree.template_parameters(owner))
        .any(|(_, parameter)| &tree[parameter.name] == identifier)
}

impl Resolver<'_> {
    /// Whether a base depends on a template parameter, so that unqualified lookup did not search it.
    pub(super) fn is_dependent_base(&self, record: RecordId, position: usize) -> bool {
        let tree = self.tree;
        let node = self.records[record].source.node;
        let bases = |record| tree.children_of_kind(record, |kind| kind == Kind::Base).map(|(_, base)| base);
        let (Some(pattern), Some(base)) = (self.patterns.of(tree, node), bases(node).nth(position)) else {
            return false;
        };
        let is_unchanged =
            bases(pattern).any(|written| (written.ty, written.desugared) == (base.ty, base.desugared));
        !is_unchanged || syntax::words(&tree[base.ty]).any(|word| is_parameter(tree, pattern, word))
    }
}

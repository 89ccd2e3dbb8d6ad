//! Lists the user's variables and functions.

use cxxray_model::{Access, Global, NodeId, Scope, calling_conventions};
use rustc_hash::FxHashSet;

use super::{Resolver, details};
use crate::dump::{Flags, Kind, Node, NodeIndex};

impl Resolver<'_> {
    pub(super) fn declare_globals(&mut self) {
        let unit = self.unit;
        let is_open = |kind| matches!(kind, Kind::TranslationUnit | Kind::Namespace | Kind::Linkage);
        let mut candidates = Vec::new();
        for (index, node) in unit.nodes() {
            if matches!(node.kind, Kind::Variable | Kind::Function) && is_open(unit[node.parent].kind) {
                candidates.push(index);
            } else if node.kind == Kind::Record && self.is_users(node) {
                let public = details::members(unit, index).filter(|member| member.2 == Access::Public);
                candidates.extend(
                    public.filter(|it| it.1.kind == Kind::Method && it.1.has(Flags::STATIC)).map(|it| it.0),
                );
            }
        }
        let inline: FxHashSet<_> = candidates
            .iter()
            .map(|&it| &unit[it])
            .filter(|it| it.has(Flags::INLINE))
            .map(|it| it.value)
            .collect();
        for index in candidates {
            if self.is_first_with_symbol(&unit[index]) {
                let global = self.global(index, inline.contains(&unit[index].value));
                self.model.globals.push(global);
            }
        }
        for id in self.records.ids() {
            for (index, node) in
                unit.children_of_kind(self.records[id].source.node, |kind| kind == Kind::Function)
            {
                if node.has(Flags::FRIEND) && self.is_first_with_symbol(node) {
                    let friend = self.global(index, node.has(Flags::INLINE) || inline.contains(&node.value));
                    self.model.records[id]
                        .definition
                        .iter_mut()
                        .for_each(|it| it.friends.push(friend.clone()));
                }
            }
        }
    }

    fn is_first_with_symbol(&self, node: &Node) -> bool {
        !node.has(Flags::IMPLICIT | Flags::DELETED | Flags::CONSTEVAL | Flags::INVALID)
            && !node.value.is_empty()
            && node.previous == NodeId::default()
            && self.is_users(node)
    }

    fn is_users(&self, node: &Node) -> bool {
        !node.has(Flags::PATTERN)
            && node.location.is_some_and(|location| !self.model[location.file].is_system)
    }

    fn global(&mut self, index: NodeIndex, is_inline: bool) -> Global {
        let unit = self.unit;
        let node = &unit[index];
        let mut global =
            Global::new(&unit[node.name], self.declared_type(index), self.region_of(index).scope());
        let is_hidden = |scope| matches!(scope, Scope::Namespace(id) if self.model[id].name.is_empty());
        let is_constant = node.kind == Kind::Variable && self.model.qualifiers(global.ty).is_const;
        global.is_internal = self.model.enclosing(global.scope).any(is_hidden)
            || (node.has(Flags::STATIC) && node.kind != Kind::Method)
            || (is_constant && !is_inline && !node.has(Flags::EXTERN) && node.has(Flags::HAS_INITIALIZER));
        let has_body = unit[node.parent].kind.is_record()
            && (node.has(Flags::DEFAULTED) || unit.child(index, Kind::Block).is_some());
        if !(is_inline || has_body || global.is_internal || node.has(Flags::CONSTEXPR)) {
            global.symbol = unit[node.value].to_owned();
        }
        global.is_thread_local = node.has(Flags::THREAD_LOCAL);
        global.value = is_constant.then(|| self.initializer(index, &[])).flatten();
        global.convention = calling_conventions(&unit[node.ty]);
        global.location = node.location;
        global.comment = details::comment(unit, index).filter(|_| node.kind == Kind::Variable);
        global
    }
}

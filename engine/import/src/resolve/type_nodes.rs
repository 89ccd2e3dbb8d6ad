//! Resolves the type nodes of typedefs and template arguments. Their leaves have ids, so they need no lookup.

use cxxray_model::{
    AliasId, Builtin, Decl, FunctionType, Qualifiers, RefKind, Type, TypeId, UnresolvedCause,
};

use super::Resolver;
use super::lookup::Entity;
use super::syntax::{self, Syntax};
use crate::dump::{Flags, Kind, Node, NodeIndex};

impl Resolver<'_> {
    pub(super) fn resolve_type_nodes(&mut self) {
        let unit = self.unit;
        for (root, node) in unit.nodes().filter(|(_, node)| node.kind.is_type()) {
            let owner = &unit[node.parent];
            if owner.kind.is_type() {
                continue;
            }
            let ty = unit.fold(root, |index, parts| self.tree_type(&unit[index], &parts));
            if let Some(&Entity::Type(Decl::Alias(alias))) = self.entities.get(&owner.id) {
                self.define_alias(alias, ty);
                self.name_unnamed_type(alias, owner);
            }
        }
        for alias in self.aliases.ids() {
            if !self.is_defined(alias) {
                let spelling = &unit[unit[self.aliases[alias].node].ty];
                let target = self.unresolved(spelling, UnresolvedCause::NotFound);
                self.define_alias(alias, target);
            }
        }
    }

    /// The type that the nodes under a template argument give.
    pub(super) fn argument_type(&self, argument: NodeIndex) -> Option<TypeId> {
        let (_, root) = self.unit.children_of_kind(argument, Kind::is_type).next()?;
        self.node_types.get(&root.id).map(|&ty| self.model.canonical(ty))
    }

    fn is_defined(&self, alias: AliasId) -> bool {
        self.model[self.model[alias].header.ty] == Type::Alias(alias)
    }

    /// A use of an alias can come before its declaration, and has the target under it too.
    fn define_alias(&mut self, alias: AliasId, target: TypeId) -> TypeId {
        if !self.is_defined(alias) {
            self.model.aliases[alias].header.ty = self.model.types.intern_alias(alias, target);
            self.model.aliases[alias].target = target;
        }
        self.model[alias].header.ty
    }

    /// In `typedef struct {} Name;` the typedef names the struct, and clang then spells the struct by it.
    fn name_unnamed_type(&mut self, alias: AliasId, typedef: &Node) {
        let decl = match self.model[self.model[alias].target] {
            Type::Record(id) => Decl::Record(id),
            Type::Enum(id) => Decl::Enum(id),
            _ => return,
        };
        let is_beside = self.unit[self.source(decl).node].parent == typedef.parent;
        if is_beside && self.model.header(decl).name.is_empty() && !self.unit[typedef.ty].contains('(') {
            match decl {
                Decl::Record(id) => self.model.records[id].typedef_name.get_or_insert(alias),
                Decl::Enum(id) => self.model.enums[id].typedef_name.get_or_insert(alias),
                Decl::Alias(_) => return,
            };
        }
    }

    fn tree_type(&mut self, node: &Node, parts: &[TypeId]) -> TypeId {
        if node.has(Flags::REPEATED)
            && let Some(&ty) = self.node_types.get(&node.id)
        {
            return ty;
        }
        let spelling = &self.unit[node.ty];
        let ty = self
            .compose(node, parts)
            .unwrap_or_else(|| self.unresolved(spelling, UnresolvedCause::Unsupported));
        self.node_types.insert(node.id, ty);
        ty
    }

    fn compose(&mut self, node: &Node, parts: &[TypeId]) -> Option<TypeId> {
        let spelling = &self.unit[node.ty];
        let last = parts.last().copied();
        let count = self.unit[node.value].parse().ok();
        let ty = match node.kind {
            Kind::BuiltinType => match syntax::parse(spelling)? {
                Syntax::Builtin(builtin) => Type::Builtin(builtin),
                _ => Type::Builtin(Builtin::from_spelling(spelling)?),
            },
            Kind::TagType => return Some(self.tag_type(node)),
            Kind::TypedefType => match self.entities.get(&node.target) {
                Some(&Entity::Type(Decl::Alias(alias))) => return Some(self.define_alias(alias, last?)),
                _ => return last,
            },
            Kind::QualifiedType => Type::Qualified(qualifiers(node), last?),
            Kind::PointerType => match sized_pointer(spelling) {
                Some(bytes) => Type::SizedPointer(last?, bytes),
                None => Type::Pointer(last?),
            },
            Kind::LvalueReferenceType => Type::Reference(RefKind::Lvalue, last?),
            Kind::RvalueReferenceType => Type::Reference(RefKind::Rvalue, last?),
            Kind::MemberPointerType if parts.len() > 1 => {
                Type::MemberPointer { class: parts[0], pointee: last? }
            }
            Kind::ArrayType => Type::Array(last?, count),
            Kind::FunctionType => Type::Function(function_type(node, parts)?),
            Kind::VectorType => Type::Vector(last?, count?),
            Kind::ComplexType => Type::Complex(last?),
            Kind::AtomicType => Type::Atomic(last?),
            Kind::SugarType
                if let (Some(bytes), &Type::Pointer(pointee)) =
                    (sized_pointer(spelling), &self.model[last?]) =>
            {
                Type::SizedPointer(pointee, bytes)
            }
            Kind::ElaboratedType | Kind::SugarType => return last,
            _ => return None,
        };
        Some(self.intern(ty))
    }

    fn tag_type(&mut self, node: &Node) -> TypeId {
        let spelling = &self.unit[node.ty];
        match self.entities.get(&node.target) {
            Some(&Entity::Type(decl)) => {
                if let Decl::Record(id) = decl
                    && spelling.ends_with('>')
                {
                    self.records[id].spelling = node.ty;
                }
                self.model.header(decl).ty
            }
            _ => self
                .builtin_record(node)
                .unwrap_or_else(|| self.unresolved(spelling, UnresolvedCause::NotFound)),
        }
    }
}

/// The width of a pointer that is spelled `T * __ptr32`, or in canonical form `__ptr32 T *`.
fn sized_pointer(spelling: &str) -> Option<u8> {
    if !spelling.contains("__ptr") {
        return None;
    }
    let mut levels = spelling.rsplit('*');
    let (after, before) = (levels.next()?, levels.next()?);
    let pointee = if levels.next().is_none() && !before.contains('<') { before } else { "" };
    syntax::words(after).chain(syntax::words(pointee)).find_map(|word| match word {
        "__ptr32" => Some(4),
        "__ptr64" => Some(8),
        _ => None,
    })
}

fn qualifiers(node: &Node) -> Qualifiers {
    Qualifiers { is_const: node.has(Flags::CONST), is_volatile: node.has(Flags::VOLATILE) }
}

fn function_type(node: &Node, parts: &[TypeId]) -> Option<FunctionType> {
    let (&result, parameters) = parts.split_first()?;
    let ref_kinds = [(Flags::LVALUE_THIS, RefKind::Lvalue), (Flags::RVALUE_THIS, RefKind::Rvalue)];
    Some(FunctionType {
        result,
        parameters: parameters.to_vec(),
        is_variadic: node.has(Flags::VARIADIC),
        qualifiers: qualifiers(node),
        ref_kind: ref_kinds.into_iter().find(|&(flag, _)| node.has(flag)).map(|(_, kind)| kind),
        is_noexcept: node.has(Flags::NOEXCEPT),
    })
}

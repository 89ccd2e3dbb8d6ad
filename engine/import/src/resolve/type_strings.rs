//! Resolves the type of a declaration from the strings that the dump gives for it.

use cxxray_model::{Argument, Decl, Type, TypeId, Unresolved, UnresolvedCause};

use super::Resolver;
use super::lookup::{Entity, Region, Viewpoint};
use super::syntax::{self, Syntax};
use crate::dump::{Flags, Kind, NodeIndex};

/// How the names in a string are to be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    /// As written at the site. Inside a template, some may be substituted, and so canonical.
    Written,
    /// Qualified from the global scope.
    Canonical,
    /// As written in some unknown place.
    Elsewhere,
}

/// Where a type string stands.
#[derive(Clone, Copy)]
pub(super) struct Site<'s> {
    pub(super) reading: Reading,
    /// The declaration that has the type. For a base, that is the derived class.
    pub(super) user: NodeIndex,
    pub(super) region: Region,
    pub(super) viewpoint: Viewpoint,
    /// The declaration in a template that this one was instantiated from.
    pub(super) pattern: Option<NodeIndex>,
    /// The arguments of template parameters, inside a default argument or an alias template.
    pub(super) bindings: &'s [(&'s str, Argument)],
}

impl Site<'_> {
    pub(super) fn read_as(self, reading: Reading) -> Self {
        Self { reading, viewpoint: Viewpoint::END, ..self }
    }
}

/// Bounds the work on one type, since aliases and defaults can refer to each other without end.
#[derive(Default)]
pub(super) struct Budget {
    depth: usize,
    steps: usize,
}

const MAX_DEPTH: usize = 200;
const MAX_STEPS: usize = 100_000;

impl Resolver<'_> {
    pub(super) fn site_of(&self, index: NodeIndex) -> Site<'static> {
        let unit = self.unit;
        let pattern = self.patterns.of(unit, index);
        // Bases are looked up from outside their class.
        let member = if unit[index].kind == Kind::Base { unit[index].parent } else { index };
        let region = match self.entities.get(&unit[member].id) {
            Some(&Entity::Type(decl)) => self.source(decl).region,
            _ => self.region_of(member),
        };
        let written_at = pattern.or_else(|| self.end_of_enclosing_template(member)).unwrap_or(member);
        Site {
            reading: Reading::Written,
            user: member,
            region,
            viewpoint: Viewpoint { user: member, written_at },
            pattern,
            bindings: &[],
        }
    }

    /// Where the text of an instantiated method or enum stands, given that only its class has a pattern.
    fn end_of_enclosing_template(&self, member: NodeIndex) -> Option<NodeIndex> {
        let unit = self.unit;
        let mut records = unit.ancestors(member).skip(1).filter(|&ancestor| unit[ancestor].kind.is_record());
        records.find_map(|record| self.patterns.of(unit, record)).map(|pattern| unit[pattern].end)
    }

    /// The type of a field, base, variable or function, or the underlying type of an enum.
    pub(super) fn declared_type(&mut self, index: NodeIndex) -> TypeId {
        let unit = self.unit;
        let node = &unit[index];
        let (written, desugared) = (&unit[node.ty], &unit[node.desugared]);
        if let Some(&Entity::Type(Decl::Alias(alias))) = self.entities.get(&node.target) {
            return self.qualified_like(self.model[alias].header.ty, written, desugared);
        }
        let site = self.site_of(index);
        let Some(plain) = syntax::parse(desugared) else {
            return self.type_from_text(written, site);
        };

        // Desugaring stops at the outermost layer. What is under a pointer or array is as someone wrote it.
        let is_canonical =
            plain.as_name().is_some_and(|name| self.desugars_fully || name.last.arguments.is_some());
        let mut attempts = [Reading::Written, Reading::Elsewhere];
        if is_canonical {
            attempts = [Reading::Canonical, Reading::Written];
        }
        let attempt = |this: &mut Self, reading| match reading {
            Reading::Written => this.type_from_text(written, site),
            Reading::Elsewhere => this.type_from_syntax(&plain, site.read_as(reading)),
            Reading::Canonical => {
                let ty = this.type_from_syntax(&plain, site.read_as(reading));
                let count = plain.as_name().and_then(|name| name.last.arguments.as_ref()).map(Vec::len);
                count.map_or(ty, |count| this.printed_with(ty, count))
            }
        };
        let first = attempt(self, attempts[0]);
        if self.is_resolved(first) {
            return first;
        }
        let second = attempt(self, attempts[1]);
        if self.is_resolved(second) || !is_canonical { second } else { first }
    }

    /// `alias`, with the qualifiers that the declaration adds to it.
    fn qualified_like(&mut self, alias: TypeId, written: &str, desugared: &str) -> TypeId {
        let spelling = if written.contains('(') && !desugared.is_empty() { desugared } else { written };
        let is_qualified = spelling.contains("const") || spelling.contains("volatile");
        let syntax = is_qualified.then(|| syntax::parse(spelling)).flatten();
        self.intern(Type::Qualified(syntax.map(|ty| ty.split_qualifiers().0).unwrap_or_default(), alias))
    }

    /// Whether no part of a type is unresolved.
    pub(super) fn is_resolved(&self, ty: TypeId) -> bool {
        self.model.types.is_resolved(ty)
    }

    pub(super) fn type_from_text(&mut self, text: &str, site: Site) -> TypeId {
        match syntax::parse(text) {
            Some(syntax) => self.type_from_syntax(&syntax, site),
            None => self.unresolved(text, UnresolvedCause::Unsupported),
        }
    }

    /// Runs `work`, unless the type that it is for has used up its budget.
    pub(super) fn within_budget<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let Budget { depth, steps } = &mut self.budget;
        *steps = if *depth == 0 { 0 } else { *steps + 1 };
        if *depth >= MAX_DEPTH || *steps >= MAX_STEPS {
            return None;
        }
        *depth += 1;
        let result = work(self);
        self.budget.depth -= 1;
        Some(result)
    }

    pub(super) fn type_from_syntax(&mut self, syntax: &Syntax, site: Site) -> TypeId {
        self.within_budget(|this| this.compose_syntax(syntax, site))
            .unwrap_or_else(|| self.unresolved("…", UnresolvedCause::Unsupported))
    }

    fn compose_syntax(&mut self, syntax: &Syntax, site: Site) -> TypeId {
        let mut part = |part: &Syntax| self.type_from_syntax(part, site);
        let ty = match syntax {
            Syntax::Builtin(builtin) => Type::Builtin(*builtin),
            Syntax::Named(name) => return self.type_from_name(name, site),
            Syntax::Qualified(qualifiers, inner) => Type::Qualified(*qualifiers, part(inner)),
            Syntax::Pointer(pointee) => Type::Pointer(part(pointee)),
            Syntax::SizedPointer(pointee, bytes) => Type::SizedPointer(part(pointee), *bytes),
            Syntax::Reference(kind, referent) => Type::Reference(*kind, part(referent)),
            Syntax::MemberPointer { class, pointee } => {
                Type::MemberPointer { pointee: part(pointee), class: self.type_from_name(class, site) }
            }
            Syntax::Array(element, length) => Type::Array(part(element), *length),
            Syntax::Function(function) => Type::Function(function.map(part)),
            Syntax::Vector(element, lanes) => Type::Vector(part(element), *lanes),
            Syntax::Complex(element) => Type::Complex(part(element)),
            Syntax::Atomic(value) => Type::Atomic(part(value)),
        };
        self.intern(ty)
    }

    /// Clang prints a specialization the same way everywhere. So one that is known to print with
    /// another number of arguments is not the one that this desugared name means.
    fn printed_with(&mut self, ty: TypeId, count: usize) -> TypeId {
        let ty = self.narrowed(ty, &|this, candidate| {
            let known = this.model.as_record(candidate).and_then(|id| this.records[id].printed_arguments);
            known.is_none_or(|known| known == count)
        });
        if let Some(id) = self.model.as_record(ty) {
            self.records[id].printed_arguments = Some(count);
        }
        ty
    }

    /// Narrows an ambiguous type that is held by value to the candidates that have a definition.
    pub(super) fn completed(&mut self, ty: TypeId) -> TypeId {
        self.narrowed(ty, &Self::is_complete)
    }

    fn narrowed(&mut self, ty: TypeId, is_possible: &dyn Fn(&Self, TypeId) -> bool) -> TypeId {
        match self.model[ty] {
            _ if self.is_resolved(ty) => ty,
            Type::Qualified(qualifiers, inner) => {
                let inner = self.narrowed(inner, is_possible);
                self.intern(Type::Qualified(qualifiers, inner))
            }
            Type::Array(element, length) => {
                let element = self.narrowed(element, is_possible);
                self.intern(Type::Array(element, length))
            }
            Type::Unresolved(Unresolved { ref spelling, cause: UnresolvedCause::Ambiguous(ref all) }) => {
                let left = all.iter().copied().filter(|&candidate| is_possible(self, candidate)).collect();
                self.one_of(&spelling.clone(), left)
            }
            _ => ty,
        }
    }

    fn is_complete(&self, ty: TypeId) -> bool {
        self.model
            .as_record(ty)
            .is_none_or(|id| self.unit[self.records[id].source.node].has(Flags::DEFINITION))
    }
}

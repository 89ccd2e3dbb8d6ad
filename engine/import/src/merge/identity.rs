//! Tells when two models mean the same type, whatever its definition is in each.

use std::hash::{DefaultHasher, Hash, Hasher};

use cxxray_model::{
    Arena, Argument, Decl, Id, Model, Reference, References, Scope, Type, TypeId, needs_first,
};
use rustc_hash::FxHashMap;

/// A hash of a type's whole name, with aliases replaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Identity {
    hash: u64,
    /// Whether different types may share it: local and unnamed ones, and those with arguments that the dump omits.
    pub(super) is_loose: bool,
}

pub(super) struct Identities<'a> {
    pub(super) model: &'a Model,
    types: Arena<TypeId, Identity>,
    /// The position of each unnamed type among those of its record.
    ordinals: FxHashMap<Decl, usize>,
}

#[derive(Default)]
struct Digest {
    hasher: DefaultHasher,
    is_loose: bool,
}

impl Digest {
    fn add(&mut self, value: impl Hash) {
        value.hash(&mut self.hasher);
    }

    fn include(&mut self, part: Identity) {
        self.add(part.hash);
        self.is_loose |= part.is_loose;
    }

    fn finish(self) -> Identity {
        Identity { hash: self.hasher.finish(), is_loose: self.is_loose }
    }
}

impl<'a> Identities<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        let mut counts: FxHashMap<Scope, usize> = FxHashMap::default();
        let ordinal = |decl: Decl| {
            let count = counts.entry(model.header(decl).scope).or_default();
            *count += 1;
            (decl, *count)
        };
        let is_lambda = |decl| matches!(decl, Decl::Record(id) if model.traits(id).is_lambda);
        let unnamed = model.decls().filter(|&decl| model.header(decl).name.is_empty() && !is_lambda(decl));
        let ordinals = unnamed.map(ordinal).collect();
        let mut this = Self { model, types: model.types.map(|_| Identity::default()), ordinals };
        for ty in needs_first(model.types.ids(), |ty| model.constituents(ty)) {
            this.types[ty] = this.compute(ty);
        }
        this
    }

    pub(super) fn of_type(&self, ty: TypeId) -> Identity {
        self.types[self.model.canonical(ty)]
    }

    pub(super) fn of(&self, decl: Decl) -> Identity {
        match decl {
            Decl::Alias(_) => self.of_name(decl),
            _ => self.types[self.model.header(decl).ty],
        }
    }

    fn compute(&self, ty: TypeId) -> Identity {
        let mut digest = Digest::default();
        match self.model[ty].clone() {
            Type::Record(id) => return self.of_name(Decl::Record(id)),
            Type::Enum(id) => return self.of_name(Decl::Enum(id)),
            Type::Unresolved(unresolved) => {
                digest.add(unresolved.spelling);
                digest.is_loose = true;
            }
            mut shape => {
                shape.each_reference(&mut |reference| {
                    if let Reference::Type(part) = reference {
                        digest.include(self.types[std::mem::replace(part, TypeId::new(0))]);
                    }
                });
                digest.add(shape);
            }
        }
        digest.finish()
    }

    fn of_name(&self, decl: Decl) -> Identity {
        let model = self.model;
        let (typedef_name, specialization) = match decl {
            Decl::Record(id) => (model[id].typedef_name, model[id].specialization.as_ref()),
            Decl::Enum(id) => (model[id].typedef_name, None),
            Decl::Alias(_) => (None, None),
        };
        let header = model.header(decl);
        let name = typedef_name.map_or(&header.name, |alias| &model[alias].header.name);
        let mut digest = Digest::default();
        digest.add((std::mem::discriminant(&decl), name, typedef_name.is_some()));
        self.scope(&mut digest, header.scope);
        for argument in specialization.iter().flat_map(|it| &it.arguments) {
            self.argument(&mut digest, argument);
        }
        let is_private = |scope| match scope {
            Scope::Namespace(id) => model[id].name.is_empty(),
            other => other == Scope::Function,
        };
        match (self.ordinals.get(&decl), header.scope) {
            (Some(ordinal), Scope::Record(_)) if name.is_empty() => digest.add(ordinal),
            _ if name.is_empty() || model.enclosing(header.scope).any(is_private) => {
                // Folders differ between machines, so only the file's own name counts.
                digest.add(
                    header.location.map(|at| (model[at.file].path.rsplit('/').next(), at.line, at.column)),
                );
                digest.is_loose = true;
            }
            _ => {}
        }
        digest.finish()
    }

    fn scope(&self, digest: &mut Digest, scope: Scope) {
        for scope in self.model.enclosing(scope) {
            match scope {
                Scope::Namespace(id) => digest.add(&self.model[id].name),
                Scope::Record(id) => return digest.include(self.of(Decl::Record(id))),
                Scope::Global | Scope::Function => digest.add(scope),
            }
        }
    }

    fn argument(&self, digest: &mut Digest, argument: &Argument) {
        digest.add(std::mem::discriminant(argument));
        match *argument {
            Argument::Type(ty) => digest.include(self.of_type(ty)),
            Argument::Integer { value, ty } => {
                digest.add(value);
                digest.is_loose |= ty.is_none();
            }
            Argument::Template(id) => {
                digest.add(&self.model[id].name);
                let namespaces = self.model.enclosing(self.model[id].scope);
                namespaces.for_each(|scope| match scope {
                    Scope::Namespace(id) => digest.add(&self.model[id].name),
                    other => digest.is_loose |= other != Scope::Global,
                });
            }
            Argument::Opaque(_) => digest.is_loose = true,
            Argument::Null => {}
        }
    }
}

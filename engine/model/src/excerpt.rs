//! A model of one record with what its layout needs, and nothing else of the program.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use crate::paths::{file_name, without_folders};
use crate::{
    AlignmentRequest, Arena, Argument, Attributes, Constant, Definition, DumpSpan, Header, Id, MethodKind,
    Model, NodeId, RecordId, Reference, References, SourceFile, Type, TypeId, UnresolvedCause, needs_first,
};

/// The indices that an excerpt keeps, in order, for each kind of entity. The position of each is its new id.
type Kept = [Vec<usize>; 7];

impl Model {
    /// `root` with the definitions of all that it holds by value, and its id there.
    ///
    /// A type that is only pointed to keeps just its name. Comments, values, static members, symbols and the folders
    /// of files are left out. The origin is copied as it is.
    #[doc(hidden)]
    pub fn excerpt(&self, root: RecordId) -> (Self, RecordId) {
        let defined: FxHashSet<TypeId> =
            needs_first([self[root].header.ty], |ty| self.needed_by(ty)).into_iter().collect();
        let record = |id: RecordId| {
            let mut record = self[id].clone();
            record.definition = record.definition.filter(|_| defined.contains(&record.header.ty));
            if let Some(definition) = &mut record.definition {
                definition.methods.retain(|method| self.shapes_layout(id, method));
                strip_definition(definition);
            }
            for argument in record.specialization.iter_mut().flat_map(|it| &mut it.arguments) {
                if let Argument::Opaque(Some(spelling)) = argument {
                    *spelling = without_folders(spelling);
                }
            }
            strip_header(&mut record.header);
            record
        };
        let enumeration = |id| {
            let mut enumeration = crate::Enum::clone(&self.enums[id]);
            strip_header(&mut enumeration.header);
            enumeration.enumerators.iter_mut().for_each(|it| it.comment = None);
            enumeration
        };
        let alias = |id| {
            let mut alias = crate::Alias::clone(&self.aliases[id]);
            strip_header(&mut alias.header);
            alias
        };
        let template = |id| crate::Template { pattern: None, ..crate::Template::clone(&self.templates[id]) };
        let file = |id| {
            let SourceFile { path, is_system, .. } = &self.files[id];
            SourceFile { path: file_name(path).to_owned(), included_from: None, is_system: *is_system }
        };
        let ty = |id| strip_type(self.types[id].clone());

        let mut kept: [BTreeSet<usize>; 7] = Default::default();
        let mut pending = vec![(RECORDS, root.index())];
        while let Some((kind, index)) = pending.pop() {
            if !kept[kind].insert(index) {
                continue;
            }
            let mut note = |reference: Reference| pending.push(kind_and_index(&reference));
            match kind {
                NAMESPACES => self.namespaces[Id::new(index)].clone().each_reference(&mut note),
                TEMPLATES => template(Id::new(index)).each_reference(&mut note),
                RECORDS => record(Id::new(index)).each_reference(&mut note),
                ENUMS => enumeration(Id::new(index)).each_reference(&mut note),
                ALIASES => alias(Id::new(index)).each_reference(&mut note),
                TYPES => {
                    ty(Id::new(index)).each_reference(&mut note);
                    // With its canonical form there before it, each type takes exactly one id.
                    pending.push((TYPES, self.canonical(Id::new(index)).index()));
                }
                _ => {}
            }
        }

        let numbers = kept.map(Vec::from_iter);
        let mut excerpt = Self { origin: self.origin.clone(), ..Self::default() };
        let mut types: Vec<TypeId> = Vec::new();
        for &index in &numbers[TYPES] {
            let copy = match (&self.types[Id::new(index)], renumbered(ty(Id::new(index)), &numbers, &types)) {
                (&Type::Alias(old), Type::Alias(new)) => {
                    excerpt.types.intern_alias(new, renumbered(self[old].target, &numbers, &types))
                }
                (_, other) => excerpt.types.intern(other),
            };
            types.push(copy);
        }
        excerpt.files = copied(FILES, file, &numbers, &types);
        excerpt.namespaces = copied(NAMESPACES, |id| self.namespaces[id].clone(), &numbers, &types);
        excerpt.templates = copied(TEMPLATES, template, &numbers, &types);
        excerpt.records = copied(RECORDS, record, &numbers, &types);
        excerpt.enums = copied(ENUMS, enumeration, &numbers, &types);
        excerpt.aliases = copied(ALIASES, alias, &numbers, &types);
        let confirmed =
            self.compiler_layouts.iter().filter(|&(&id, _)| defined.contains(&self[id].header.ty));
        excerpt.compiler_layouts =
            confirmed.map(|(&id, it)| (renumbered(id, &numbers, &types), it.clone())).collect();
        excerpt.name_declarations();
        (excerpt, renumbered(root, &numbers, &types))
    }

    fn shapes_layout(&self, id: RecordId, method: &crate::Method) -> bool {
        method.kind == MethodKind::Destructor
            || method.name == "operator="
            || self.traits(id).is_polymorphic && self.is_virtual(id, method)
    }

    /// The types whose definitions the layout or the vtables of `ty` rest on.
    fn needed_by(&self, ty: TypeId) -> Vec<TypeId> {
        let aligned_like = |attributes: &Attributes| {
            let of_type = |request: &AlignmentRequest| match *request {
                AlignmentRequest::OfType(ty) if let Type::Reference(_, referent) = *self.shape(ty) => {
                    Some(referent)
                }
                AlignmentRequest::OfType(ty) => Some(ty),
                _ => None,
            };
            attributes.alignments.iter().filter_map(of_type).collect::<Vec<_>>()
        };
        match self[ty] {
            Type::Record(id) => {
                let attributes =
                    self.fields(id).iter().map(|it| &it.attributes).chain([&self[id].header.attributes]);
                self.held_types(id)
                    .chain(attributes.flat_map(aligned_like))
                    .chain(self.covariant_results(id))
                    .collect()
            }
            Type::Alias(id) => [aligned_like(&self[id].header.attributes), vec![self[id].target]].concat(),
            Type::MemberPointer { class, .. } => vec![class],
            Type::Unresolved(ref it) if let UnresolvedCause::Ambiguous(candidates) = &it.cause => {
                candidates.clone()
            }
            _ => self.layers(ty).nth(1).into_iter().collect(),
        }
    }

    /// The classes that overrides in `id` return in place of their bases.
    fn covariant_results(&self, id: RecordId) -> Vec<TypeId> {
        let result = |method: &crate::Method| self.returned_class(method).map(|class| self[class].header.ty);
        let overridden =
            self.virtual_functions(id).into_iter().filter(|it| it.overridden_by.last() == Some(&id));
        let covariant = overridden.flat_map(|function| {
            let own = self.methods(id).iter().filter(move |it| it.name == function.method.name);
            own.filter_map(result).filter(move |&own| Some(own) != result(function.method))
        });
        covariant.collect()
    }
}

const FILES: usize = 0;
const NAMESPACES: usize = 1;
const TEMPLATES: usize = 2;
const RECORDS: usize = 3;
const ENUMS: usize = 4;
const ALIASES: usize = 5;
const TYPES: usize = 6;

fn kind_and_index(reference: &Reference) -> (usize, usize) {
    match reference {
        Reference::File(id) => (FILES, id.index()),
        Reference::Namespace(id) => (NAMESPACES, id.index()),
        Reference::Template(id) => (TEMPLATES, id.index()),
        Reference::Record(id) => (RECORDS, id.index()),
        Reference::Enum(id) => (ENUMS, id.index()),
        Reference::Alias(id) => (ALIASES, id.index()),
        Reference::Type(id) => (TYPES, id.index()),
    }
}

fn copied<I: Id, T: References>(
    kind: usize,
    get: impl Fn(I) -> T,
    numbers: &Kept,
    types: &[TypeId],
) -> Arena<I, T> {
    numbers[kind].iter().map(|&index| renumbered(get(I::new(index)), numbers, types)).collect()
}

fn renumbered<T: References>(mut entity: T, numbers: &Kept, types: &[TypeId]) -> T {
    entity.each_reference(&mut |reference| {
        let (kind, index) = kind_and_index(&reference);
        let position = numbers[kind].partition_point(|&it| it < index);
        match reference {
            Reference::File(id) => *id = Id::new(position),
            Reference::Namespace(id) => *id = Id::new(position),
            Reference::Template(id) => *id = Id::new(position),
            Reference::Record(id) => *id = Id::new(position),
            Reference::Enum(id) => *id = Id::new(position),
            Reference::Alias(id) => *id = Id::new(position),
            Reference::Type(id) => *id = types[position],
        }
    });
    entity
}

fn strip_header(header: &mut Header) {
    (header.comment, header.span, header.node) = (None, DumpSpan::default(), NodeId::default());
    header.qualified_name.clear();
}

fn strip_definition(definition: &mut Definition) {
    (definition.statics, definition.friends, definition.default_constructor) = Default::default();
    definition.templates.clear();
    for field in &mut definition.fields {
        (field.comment, field.usage, field.spelling) = (None, None, without_folders(&field.spelling));
        field.initializer = field.initializer.as_ref().map(|_| Constant::NotConstant);
    }
    for method in &mut definition.methods {
        method.body_location = None;
        (method.comment, method.linkage, method.signature) = (None, None, without_folders(&method.signature));
    }
}

fn strip_type(mut ty: Type) -> Type {
    if let Type::Unresolved(unresolved) = &mut ty {
        unresolved.spelling = without_folders(&unresolved.spelling);
    }
    ty
}

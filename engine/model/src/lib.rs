//! The types of a program, with every name resolved.
//!
//! A [`Model`] keeps each kind of entity in an arena. Index it with a typed id: `model[record_id]`.

mod anonymous;
#[doc(hidden)]
pub mod code;
mod constructors;
mod declarations;
mod dependency_order;
mod excerpt;
mod globals;
mod ids;
mod importing;
mod listing;
mod names;
mod order;
mod overrides;
pub mod paths;
mod placed_names;
mod record;
mod references;
mod source;
mod stand_in_library;
pub mod stored;
mod types;
mod values;

use std::collections::BTreeMap;

pub use declarations::{
    Alias, Argument, Decl, Enum, Enumerator, Header, Namespace, Pattern, PatternMember, Scope, Template,
};
pub use dependency_order::needs_first;
pub use globals::{Global, Linkage, calling_conventions};
pub use ids::{AliasId, Arena, EnumId, FileId, Id, NamespaceId, NodeId, RecordId, TemplateId, TypeId};
pub use importing::Import;
pub use names::NamePart;
pub use order::Order;
pub use overrides::VirtualFunction;
pub use record::{
    Access, AlignmentRequest, Attributes, Base, Definition, Field, MemberTemplate, Method, MethodKind,
    Record, RecordKind, Specialization, StaticMember, Traits, Usage,
};
pub use references::{Reference, References};
pub use source::{Comment, CompilerLayout, DumpSpan, Language, Location, Origin, SourceFile, Warning};
#[doc(hidden)]
pub use stand_in_library::STAND_IN_LIBRARY;
pub use types::{Builtin, FunctionType, Qualifiers, RefKind, Type, TypeTable, Unresolved, UnresolvedCause};
pub use values::{Assignment, Constant, DefaultConstructor, Step};

/// Every namespace, record, enum and alias of a dump.
///
/// `Archive::write` serializes it.
#[derive(Clone, Debug, Default)]
pub struct Model {
    #[doc(hidden)]
    pub namespaces: Arena<NamespaceId, Namespace>,
    #[doc(hidden)]
    pub records: Arena<RecordId, Record>,
    #[doc(hidden)]
    pub enums: Arena<EnumId, Enum>,
    #[doc(hidden)]
    pub aliases: Arena<AliasId, Alias>,
    #[doc(hidden)]
    pub templates: Arena<TemplateId, Template>,
    #[doc(hidden)]
    pub files: Arena<FileId, SourceFile>,
    #[doc(hidden)]
    pub types: TypeTable,
    #[doc(hidden)]
    pub origin: Origin,
    #[doc(hidden)]
    pub compiler_layouts: BTreeMap<RecordId, CompilerLayout>,
    #[doc(hidden)]
    pub globals: Vec<Global>,
}

impl Model {
    /// All structs, classes and unions, in dump order. Those only declared are included.
    pub fn records(&self) -> impl Iterator<Item = (RecordId, &Record)> {
        self.records.iter()
    }

    /// All enums, in dump order.
    pub fn enums(&self) -> impl Iterator<Item = (EnumId, &Enum)> {
        self.enums.iter()
    }

    /// All typedefs and `using` aliases, in dump order.
    pub fn aliases(&self) -> impl Iterator<Item = (AliasId, &Alias)> {
        self.aliases.iter()
    }

    /// All namespaces. One that is reopened appears once.
    pub fn namespaces(&self) -> impl Iterator<Item = (NamespaceId, &Namespace)> {
        self.namespaces.iter()
    }

    /// All source files, in the order that the dump first names them.
    pub fn files(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        self.files.iter()
    }

    /// The file that first included `file`. A list of headers on standard input or the command line is no file.
    #[doc(hidden)]
    pub fn includer(&self, file: FileId) -> Option<FileId> {
        self[file].included_from.filter(|&includer| !self[includer].path.starts_with('<'))
    }

    /// Every record, then every enum, then every alias.
    pub fn decls(&self) -> impl Iterator<Item = Decl> {
        let records = self.records.ids().map(Decl::Record);
        records.chain(self.enums.ids().map(Decl::Enum)).chain(self.aliases.ids().map(Decl::Alias))
    }

    /// What the dump tells of the compile that made it.
    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// The name, scope, location and comment of a declaration.
    pub fn header(&self, decl: Decl) -> &Header {
        match decl {
            Decl::Record(id) => &self[id].header,
            Decl::Enum(id) => &self[id].header,
            Decl::Alias(id) => &self[id].header,
        }
    }

    #[doc(hidden)]
    pub fn header_mut(&mut self, decl: Decl) -> &mut Header {
        match decl {
            Decl::Record(id) => &mut self.records[id].header,
            Decl::Enum(id) => &mut self.enums[id].header,
            Decl::Alias(id) => &mut self.aliases[id].header,
        }
    }

    /// The scope around `scope`, or `None` for the global one.
    pub fn parent(&self, scope: Scope) -> Option<Scope> {
        match scope {
            Scope::Global => None,
            Scope::Function => Some(Scope::Global),
            Scope::Namespace(id) => Some(self[id].parent),
            Scope::Record(id) => Some(self[id].header.scope),
        }
    }

    /// `scope` and those around it, innermost first.
    pub fn enclosing(&self, scope: Scope) -> impl Iterator<Item = Scope> {
        std::iter::successors(Some(scope), |&scope| self.parent(scope))
    }

    /// Whether the user or one of their libraries declared this, and not the compiler or the system.
    pub fn is_mine(&self, decl: Decl) -> bool {
        self.header(decl).location.is_some_and(|location| !self[location.file].is_system)
    }

    /// The same type with every alias replaced, at every level. Equal types have equal canonical ids.
    pub fn canonical(&self, ty: TypeId) -> TypeId {
        self.types.canonical(ty)
    }

    /// The canonical type without its outermost `const` and `volatile`.
    pub fn unqualified(&self, ty: TypeId) -> TypeId {
        self.types.unqualified(ty)
    }

    /// What kind of type this is, seen through aliases and qualifiers.
    pub fn shape(&self, ty: TypeId) -> &Type {
        &self[self.unqualified(ty)]
    }

    /// The qualifiers of a type. An array has those of its elements.
    pub fn qualifiers(&self, ty: TypeId) -> Qualifiers {
        match self[self.types.innermost_element(ty)] {
            Type::Qualified(qualifiers, _) => qualifiers,
            _ => Qualifiers::default(),
        }
    }

    /// The record that a type is, seen through aliases and qualifiers.
    pub fn as_record(&self, ty: TypeId) -> Option<RecordId> {
        match *self.shape(ty) {
            Type::Record(id) => Some(id),
            _ => None,
        }
    }

    /// The record that a member of this type holds by value, alone or as the elements of an array.
    pub fn held_record(&self, ty: TypeId) -> Option<RecordId> {
        self.as_record(self.types.innermost_element(ty))
    }

    /// `ty`, then the type whose size its own is made from, and so on.
    #[doc(hidden)]
    pub fn layers(&self, ty: TypeId) -> impl Iterator<Item = TypeId> {
        std::iter::successors(Some(ty), |&ty| match self[ty] {
            Type::Alias(id) => Some(self[id].target),
            Type::Qualified(_, inner)
            | Type::Array(inner, _)
            | Type::Vector(inner, _)
            | Type::Complex(inner)
            | Type::Atomic(inner) => Some(inner),
            _ => None,
        })
    }

    /// The types that occur in the name of `ty`: its parts, its template arguments and the record that it is nested in.
    #[doc(hidden)]
    pub fn constituents(&self, ty: TypeId) -> Vec<TypeId> {
        let (scope, specialization) = match self[ty] {
            Type::Record(id) => (self[id].header.scope, self[id].specialization.as_ref()),
            Type::Enum(id) => (self[id].header.scope, None),
            ref other => return other.parts().collect(),
        };
        let arguments = specialization.into_iter().flat_map(|specialization| &specialization.arguments);
        let mut types: Vec<TypeId> = arguments.filter_map(Argument::as_type).collect();
        if let Scope::Record(outer) = scope {
            types.push(self[outer].header.ty);
        }
        types
    }

    /// The fields of a record. One without a definition has none.
    pub fn fields(&self, id: RecordId) -> &[Field] {
        self[id].definition.as_ref().map_or(&[], |definition| &definition.fields)
    }

    /// The types of a record's direct bases and of its fields.
    #[doc(hidden)]
    pub fn held_types(&self, id: RecordId) -> impl Iterator<Item = TypeId> {
        let bases = self[id].definition.iter().flat_map(|definition| &definition.bases);
        bases.map(|base| base.ty).chain(self.fields(id).iter().map(|field| field.ty))
    }

    /// The methods of a record. One without a definition has none.
    pub fn methods(&self, id: RecordId) -> &[Method] {
        self[id].definition.as_ref().map_or(&[], |definition| &definition.methods)
    }

    /// The traits of a record. One without a definition has none set.
    pub fn traits(&self, id: RecordId) -> Traits {
        self[id].definition.as_ref().map(|definition| definition.traits).unwrap_or_default()
    }

    /// The direct bases of a record that could be resolved.
    pub fn bases(&self, id: RecordId) -> impl Iterator<Item = (RecordId, &Base)> {
        let bases = self[id].definition.iter().flat_map(|definition| &definition.bases);
        bases.filter_map(|base| Some((self.as_record(base.ty)?, base)))
    }

    /// The arguments of `id`, if it is a specialization of the standard library's template `name`.
    pub fn std_arguments(&self, id: RecordId, name: &str) -> Option<&[Argument]> {
        let record = &self[id];
        let specialization = record.specialization.as_ref()?;
        (record.header.name == name && self.is_std(record.header.scope)).then_some(&specialization.arguments)
    }

    /// Whether `scope` is `::std` or an inline namespace of it.
    pub fn is_std(&self, scope: Scope) -> bool {
        let is_inline = |scope: &Scope| matches!(*scope, Scope::Namespace(id) if self[id].is_inline);
        matches!(
            self.enclosing(scope).find(|scope| !is_inline(scope)),
            Some(Scope::Namespace(id)) if self[id].name == "std" && self[id].parent == Scope::Global
        )
    }
}

macro_rules! index_model {
    ($($id:ty => $arena:ident: $entity:ty),* $(,)?) => {$(
        impl std::ops::Index<$id> for Model {
            type Output = $entity;

            fn index(&self, id: $id) -> &$entity {
                &self.$arena[id]
            }
        }
    )*};
}

index_model! {
    NamespaceId => namespaces: Namespace,
    RecordId => records: Record,
    EnumId => enums: Enum,
    AliasId => aliases: Alias,
    TemplateId => templates: Template,
    FileId => files: SourceFile,
    TypeId => types: Type,
}

//! What can be reflected, and what cannot.
//!
//! A [`Schema`] reduces the model's types to a few [`Kind`]s of value. Generated code and live
//! objects both work from it, so they cannot disagree on which members exist.

mod adapters;
mod annotations;
mod builder;
mod classify;
mod construction;
mod former_names;
mod globals;
mod iterators;
mod kinds;
mod members;
mod naming;
mod needs;
mod omission;
mod pointers;
mod selection;
mod siblings;
mod side_file;
mod suggestion;
mod types;
pub mod units;

pub(crate) use adapters::common_divisor;
pub use adapters::{Adaptation, Adapter};
pub use annotations::{Annotations, Io, take_former_names, take_generator_tags};
pub use construction::{is_handle_to_incomplete, is_templated};
use cxxray_model::{Arena, Decl, Model, TypeId, typed_id};
pub use former_names::FormerNameError;
pub use globals::{Address, Variable};
pub(crate) use kinds::named;
pub use kinds::{Associative, Container, Kind, Ownership, Pointer, Sequence};
pub use members::{Annotatable, has_unusual_place};
pub use naming::{CppName, cxx_member_name, is_cxx_keyword, is_source_file};
pub use needs::{Dependent, Need};
pub use omission::{Omission, Reason};
pub use pointers::{Allocator, PointerFacts};
use rustc_hash::{FxHashMap, FxHashSet};
pub use selection::{Selection, SelectionError, default_files};
pub use siblings::{SiblingError, evaluate_length};
pub(crate) use side_file::name_key;
pub use side_file::{SideFile, SideFileError};
pub use types::{
    AliasInfo, Alternative, BaseInfo, BitAnchor, Construction, EnumInfo, Member, RecordInfo, Storage,
    UnionInfo,
};

typed_id! {
    /// A [`Kind`] in a schema. Equal kinds have equal refs.
    pub TypeRef;
    /// A [`RecordInfo`] in a schema.
    pub RecordRef;
    /// An [`EnumInfo`] in a schema.
    pub EnumRef;
    /// An [`Adaptation`] in a schema.
    pub AdaptedRef;
}

/// The reflected types of a scope, with all that they reach. Index it with a ref: `schema[type_ref]`.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    kinds: Arena<TypeRef, Kind>,
    records: Arena<RecordRef, RecordInfo>,
    enums: Arena<EnumRef, EnumInfo>,
    adaptations: Arena<AdaptedRef, Adaptation>,
    user_adapters: adapters::UserAdapters,
    /// A type has no ref while its plain type is being worked out.
    by_adapted: FxHashMap<TypeId, Option<TypeRef>>,
    variables: Vec<Variable>,
    aliases: Vec<AliasInfo>,
    omissions: Vec<Omission>,
    omitted_bases: Vec<Omission>,
    by_kind: FxHashMap<Kind, TypeRef>,
    by_decl: FxHashMap<Decl, TypeRef>,
    origins: FxHashMap<TypeRef, TypeId>,
    side_file: SideFile,
    /// Each definition whose name an earlier input gave to a different one.
    conflicting: FxHashSet<Decl>,
}

impl Schema {
    /// Reflects the selected types and all that they reach through bases, members and pointers, derived classes too.
    pub fn new(model: &Model, selection: &Selection, side_file: &SideFile) -> Result<Self, SelectionError> {
        Ok(Self::of(model, &selection.resolve(model)?, side_file))
    }

    /// Reflects these declarations and all that they reach.
    pub fn of(model: &Model, roots: &[Decl], side_file: &SideFile) -> Self {
        let conflicting =
            cxxray_import::conflicts(model).into_iter().map(|conflict| conflict.second).collect();
        let user_adapters = adapters::user_adapters(model);
        let mut schema = Self { side_file: side_file.clone(), conflicting, user_adapters, ..Self::default() };
        builder::Builder::new(model, &mut schema).add_roots(roots);
        schema
    }

    /// Adds one more type with all that it reaches. Existing refs stay valid.
    pub fn include(&mut self, model: &Model, ty: TypeId) -> Result<TypeRef, Reason> {
        builder::Builder::new(model, self).add_type(ty)
    }

    /// The records, in the order that they were reached.
    pub fn records(&self) -> impl Iterator<Item = (RecordRef, &RecordInfo)> {
        self.records.iter()
    }

    /// The enums, in the order that they were reached.
    pub fn enums(&self) -> impl Iterator<Item = (EnumRef, &EnumInfo)> {
        self.enums.iter()
    }

    /// The typedefs and `using` aliases of reflected types.
    pub fn aliases(&self) -> &[AliasInfo] {
        &self.aliases
    }

    /// The variables at namespace scope that are saved, or that a pointer may lead to.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// The members in scope that are not registered.
    pub fn omissions(&self) -> &[Omission] {
        &self.omissions
    }

    /// The bases with data that are not reflected, such as `std::runtime_error`.
    pub fn omitted_bases(&self) -> &[Omission] {
        &self.omitted_bases
    }

    /// How many members are registered. With the omissions, they make up every named data member
    /// in scope, static or not.
    pub fn registered(&self) -> usize {
        let members = self.records().flat_map(|(_, record)| &record.members);
        members.filter(|member| !matches!(member.storage, Storage::Base(..))).count()
    }

    /// The type of a record or enum, if it is in the schema.
    pub fn find(&self, decl: Decl) -> Option<TypeRef> {
        self.by_decl.get(&decl).copied()
    }

    /// A type of the model that has this kind, unless it was only ever named in a declaration.
    pub fn origin(&self, model: &Model, ty: TypeRef) -> Option<TypeId> {
        match self[ty] {
            Kind::Record(record) => Some(model[self[record].id].header.ty),
            Kind::Enum(id) => Some(model[self[id].id].header.ty),
            _ => self.origins.get(&ty).copied(),
        }
    }

    /// The type of this kind, which is added if it is new.
    pub fn intern(&mut self, kind: Kind) -> TypeRef {
        *self.by_kind.entry(kind).or_insert_with_key(|kind| self.kinds.push(kind.clone()))
    }
}

macro_rules! index_schema {
    ($($id:ty => $arena:ident: $entity:ty),*) => {$(
        impl std::ops::Index<$id> for Schema {
            type Output = $entity;

            fn index(&self, id: $id) -> &$entity {
                &self.$arena[id]
            }
        }
    )*};
}

index_schema!(TypeRef => kinds: Kind, RecordRef => records: RecordInfo, EnumRef => enums: EnumInfo, AdaptedRef => adaptations: Adaptation);

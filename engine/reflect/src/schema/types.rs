//! Reflected records, members, enums and aliases.

use cxxray_model::{Access, AliasId, Constant, EnumId, Location, RecordId, TypeId};

use super::{Annotations, CppName, PointerFacts, RecordRef, TypeRef};

/// A reflected struct, class or union.
#[derive(Clone, Debug)]
pub struct RecordInfo {
    /// The record in the model, which has its methods, traits and location.
    pub id: RecordId,
    /// Its type.
    pub ty: TypeRef,
    /// Its name in the type dictionary and in checkpoints.
    pub name: String,
    /// How generated code names it.
    pub cpp: CppName,
    /// The names that older files may give it.
    pub former_names: Vec<String>,
    /// Whether an object can be made without arguments.
    pub construction: Construction,
    /// Its reflected direct bases, in declaration order.
    pub bases: Vec<BaseInfo>,
    /// Its registered members: the non-static ones in declaration order, then the static ones.
    /// Those of anonymous structs and unions are listed as its own.
    pub members: Vec<Member>,
    /// The outermost unions among its members. If the record is a union, that is the only one.
    pub unions: Vec<UnionInfo>,
}

/// Whether code outside a record can make and destroy one without arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construction {
    /// It can, given the user's libraries.
    Available,
    /// It is declared to, but this template's constructor was never instantiated and may not compile.
    Uninstantiated,
    /// The default constructor or the destructor is missing, deleted or not public.
    Unavailable,
    /// The record is abstract.
    Abstract,
}

/// A direct base.
#[derive(Clone, Debug)]
pub struct BaseInfo {
    /// The base.
    pub record: RecordRef,
    /// How it is inherited.
    pub access: Access,
    /// Whether it is `virtual`.
    pub is_virtual: bool,
}

/// A registered data member.
#[derive(Clone, Debug)]
pub struct Member {
    /// The identifier.
    pub name: String,
    /// What it holds.
    pub ty: TypeRef,
    /// Its type as declared, with aliases and qualifiers.
    pub declared_type: TypeId,
    /// Who may name it, allowing for the anonymous structs and unions around it.
    pub access: Access,
    /// Where its value is kept.
    pub storage: Storage,
    /// Its index among the record's fields, then among those of each anonymous member on the way
    /// to it. It is empty for a static member and for a base.
    pub field_path: Vec<usize>,
    /// The union alternative that it belongs to.
    pub alternative: Option<Alternative>,
    /// Whether it is `const`.
    pub is_const: bool,
    /// Its default member initializer, or a static member's initializer.
    pub initializer: Option<Constant>,
    /// What is known of the memory that its raw pointers lead to.
    pub pointer: PointerFacts,
    /// Its units, description and rules.
    pub annotations: Annotations,
    /// Where it is declared.
    pub location: Option<Location>,
}

impl Member {
    /// Whether all objects share it.
    pub fn is_static(&self) -> bool {
        matches!(self.storage, Storage::Static | Storage::Constant)
    }

    /// Its width, if it is a bit-field.
    pub fn bit_width(&self) -> Option<u64> {
        match self.storage {
            Storage::BitField { width, .. } => Some(width),
            _ => None,
        }
    }
}

/// Where a member's value is kept.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Storage {
    /// At an offset in the object.
    Field,
    /// In a base that is a standard container, string or the like. The member is named after that type.
    Base(RecordId, CppName),
    /// In some bits of the object.
    BitField {
        /// How many bits it has.
        width: u64,
        /// What fixes its place. Only a public bit-field can lack it.
        anchor: Option<BitAnchor>,
    },
    /// In a static member, whose address can be taken.
    Static,
    /// In a `const` static member, which is reflected by value and never restored.
    Constant,
}

/// The last thing before a run of bit-fields whose place a compiler can tell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BitAnchor {
    /// The run starts the record, or follows its vtable pointer.
    Start,
    /// The run follows these bases, each with its name and whether it is virtual.
    AfterBases(Vec<(RecordId, CppName, bool)>),
    /// The run follows the field of this name, which need not be registered.
    After(String),
}

impl RecordInfo {
    /// The union that it is itself, if it is one.
    pub fn own_union(&self) -> Option<&UnionInfo> {
        self.unions.first().filter(|union| union.field_path.is_empty())
    }
}

/// Members that share their bytes.
#[derive(Clone, Debug)]
pub struct UnionInfo {
    /// The field path of the anonymous union. It is empty if the record itself is the union.
    pub field_path: Vec<usize>,
    /// Whether it is trivially copyable and holds no pointer, so that its bytes can be saved.
    pub is_plain: bool,
    /// The member that `[Tag]` names for an anonymous union. A named union's is on the member that holds it.
    pub tag: Option<String>,
}

/// One of the ways to read a union.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alternative {
    /// The union, as an index into [`RecordInfo::unions`].
    pub union: usize,
    /// Which of its fields this is, from 0. The members of an anonymous struct share one.
    pub index: usize,
}

/// A reflected enum.
#[derive(Clone, Debug)]
pub struct EnumInfo {
    /// The enum in the model, which has its enumerators.
    pub id: EnumId,
    /// Its name in the type dictionary and in checkpoints.
    pub name: String,
    /// How generated code names it.
    pub cpp: CppName,
    /// The names that older files may give it.
    pub former_names: Vec<String>,
    /// The same for each enumerator.
    pub former_enumerators: Vec<Vec<String>>,
    /// The namespaces and classes around it, with a final `::` unless there are none.
    pub qualifier: String,
}

/// Another name for a reflected type.
#[derive(Clone, Debug)]
pub struct AliasInfo {
    /// The alias in the model.
    pub id: AliasId,
    /// Its qualified name.
    pub name: String,
    /// How generated code names it.
    pub cpp: CppName,
    /// What it stands for.
    pub ty: TypeRef,
}

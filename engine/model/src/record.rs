//! Structs, classes and unions, and their members.

use serde::{Deserialize, Serialize};

use crate::{
    AliasId, Argument, Comment, Constant, DefaultConstructor, Global, Header, Linkage, Location, TemplateId,
    TypeId,
};

/// A struct, class or union. Templates are not records, but their specializations are.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// Its name, scope and location.
    pub header: Header,
    /// The keyword that defines it.
    pub kind: RecordKind,
    /// The template and arguments that it comes from.
    pub specialization: Option<Specialization>,
    /// The typedef that names an unnamed record.
    pub typedef_name: Option<AliasId>,
    /// Its contents. A record that is only declared, or named but not instantiated, has none.
    pub definition: Option<Definition>,
}

/// The keyword of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RecordKind {
    /// `struct`.
    Struct,
    /// `class`.
    Class,
    /// `union`.
    Union,
}

impl RecordKind {
    /// The keyword as C++ writes it.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Struct => "struct",
            Self::Class => "class",
            Self::Union => "union",
        }
    }
}

/// How a record derives from its template.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Specialization {
    /// The primary template.
    pub template: TemplateId,
    /// Every argument, with defaults listed and packs flattened.
    pub arguments: Vec<Argument>,
    /// How many arguments remain once those known to be defaults are dropped.
    pub significant: usize,
}

/// The contents of a record.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Definition {
    /// Its direct bases, in declaration order.
    pub bases: Vec<Base>,
    /// Its non-static data members, in declaration order, unnamed ones included.
    pub fields: Vec<Field>,
    /// Its static data members.
    pub statics: Vec<StaticMember>,
    /// The member functions that the source declares. Templates and implicit ones are left out.
    pub methods: Vec<Method>,
    /// What the compiler says of it.
    pub traits: Traits,
    /// What a user-written constructor without parameters does, where the dump has its body.
    pub default_constructor: Option<DefaultConstructor>,
    /// The functions that it declares as friends, and that were not declared before. Only the user's have them.
    pub friends: Vec<Global>,
    /// Its member templates, if it is the user's.
    #[doc(hidden)]
    pub templates: Vec<MemberTemplate>,
}

/// A function template or a class template that is a member of a record.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MemberTemplate {
    /// The identifier.
    pub name: String,
    /// Whether it is a class template.
    pub is_class: bool,
    /// Who may name it.
    pub access: Access,
    /// Where it is declared.
    pub location: Option<Location>,
}

/// Properties of a record, as the compiler judged them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Traits {
    /// Plain old data, in the sense that decides whether its tail padding can be reused.
    pub is_pod: bool,
    /// `std::is_trivial`.
    pub is_trivial: bool,
    /// `std::is_standard_layout`.
    pub is_standard_layout: bool,
    /// `std::is_trivially_copyable`.
    pub is_trivially_copyable: bool,
    /// `std::is_empty`. It is never set in C.
    pub is_empty: bool,
    /// `std::is_polymorphic`. A virtual base alone does not make it so.
    pub is_polymorphic: bool,
    /// `std::is_abstract`.
    pub is_abstract: bool,
    /// `std::is_aggregate`.
    pub is_aggregate: bool,
    /// The closure type of a lambda.
    pub is_lambda: bool,
    /// The source declares a constructor, perhaps as a template.
    pub has_user_constructor: bool,
    /// The source declares a destructor.
    pub has_user_destructor: bool,
    /// Clang found an error in it.
    pub is_invalid: bool,
    /// It was compiled as C, where an empty struct takes no room.
    pub is_c: bool,
    /// Whether a call may copy it bit by bit, as it does a C struct. A `.cxxray` file of version 1 does not say.
    pub can_pass_in_registers: Option<bool>,
}

/// Who may name a member.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Access {
    /// `public`.
    #[default]
    Public,
    /// `protected`.
    Protected,
    /// `private`.
    Private,
}

impl Access {
    /// The keyword as C++ writes it.
    pub fn keyword(self) -> &'static str {
        match self {
            Self::Public => "public",
            Self::Protected => "protected",
            Self::Private => "private",
        }
    }
}

/// A direct base class.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Base {
    /// The base. It is a record unless it could not be resolved.
    pub ty: TypeId,
    /// How it is inherited.
    pub access: Access,
    /// Whether it is `virtual`.
    pub is_virtual: bool,
}

/// A non-static data member.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Field {
    /// The identifier. It is empty for an unnamed bit-field and for an anonymous struct or union.
    pub name: String,
    /// Its type.
    pub ty: TypeId,
    /// Its type as the dump spells it.
    pub spelling: String,
    /// Who may name it.
    pub access: Access,
    /// Its width, if it is a bit-field.
    pub bit_width: Option<u64>,
    /// Whether it is `mutable`.
    pub is_mutable: bool,
    /// Its attributes.
    pub attributes: Attributes,
    /// Its default member initializer.
    pub initializer: Option<Constant>,
    /// Where it is declared.
    pub location: Option<Location>,
    /// The comment that clang attached.
    pub comment: Option<Comment>,
    /// What is done with it, if it is a raw pointer and the functions beside it were read.
    pub usage: Option<Usage>,
}

/// What the function bodies of a dump do with a pointer member.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Usage {
    /// It is indexed or stepped.
    pub is_indexed: bool,
    /// It comes from `new`, or is given to `delete`.
    pub has_new: bool,
    /// It comes from `new[]`, or is given to `delete[]`.
    pub has_array_new: bool,
    /// It comes from `malloc`, `calloc` or `realloc`.
    pub has_malloc: bool,
    /// It comes from `strdup`.
    pub has_strdup: bool,
    /// It is given to `free`.
    pub has_free: bool,
    /// The destructor of its class does something, or is defined elsewhere.
    pub may_be_released: bool,
}

impl Usage {
    /// All that either shows. A destructor is harmless if either has seen that.
    #[doc(hidden)]
    pub fn joined(self, other: Self) -> Self {
        Self {
            is_indexed: self.is_indexed || other.is_indexed,
            has_new: self.has_new || other.has_new,
            has_array_new: self.has_array_new || other.has_array_new,
            has_malloc: self.has_malloc || other.has_malloc,
            has_strdup: self.has_strdup || other.has_strdup,
            has_free: self.has_free || other.has_free,
            may_be_released: self.may_be_released && other.may_be_released,
        }
    }
}

/// A static data member.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StaticMember {
    /// The identifier.
    pub name: String,
    /// Its type.
    pub ty: TypeId,
    /// Who may name it.
    pub access: Access,
    /// Whether the dump defines it, inline or outside the class, so that taking its address links.
    pub is_defined: bool,
    /// Whether it is `thread_local`.
    pub is_thread_local: bool,
    /// Its attributes.
    pub attributes: Attributes,
    /// Its initializer.
    pub initializer: Option<Constant>,
    /// Where it is declared.
    pub location: Option<Location>,
    /// The comment that clang attached.
    pub comment: Option<Comment>,
    /// How it is linked, if it is the user's.
    pub linkage: Option<Linkage>,
}

/// A member function.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Method {
    /// The name, such as `area`, `~Shape` or `operator==`.
    pub name: String,
    /// What sort of function it is.
    pub kind: MethodKind,
    /// Its type as the dump spells it, such as `double (int) const`.
    pub signature: String,
    /// Its resolved type. The user's own have it, and those of polymorphic classes, to match overrides.
    pub ty: Option<TypeId>,
    /// How many parameters have no default argument.
    pub required_parameters: usize,
    /// Who may call it.
    pub access: Access,
    /// Whether it is marked `virtual`, `override` or `final`. An override need not be.
    pub is_marked_virtual: bool,
    /// Whether it is `= 0`.
    pub is_pure: bool,
    /// Whether it is deleted.
    pub is_deleted: bool,
    /// Whether the dump has its body, or it is `= default`.
    pub is_defined: bool,
    /// Where it is declared.
    pub location: Option<Location>,
    /// The comment that clang attached.
    pub comment: Option<Comment>,
    /// How it is linked, if it is the user's.
    pub linkage: Option<Linkage>,
    /// Whether it is `= default`.
    pub is_defaulted: bool,
    /// Whether it is `consteval`.
    pub is_consteval: bool,
    /// The position in a polymorphic class of the first member of its name, templates and `using` included.
    #[doc(hidden)]
    pub name_rank: u32,
    /// Where its body is, if that is outside the class and in the dump.
    pub body_location: Option<Location>,
}

/// The sorts of member function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MethodKind {
    /// A constructor.
    Constructor,
    /// The destructor.
    Destructor,
    /// A non-static function, operator or conversion.
    Instance,
    /// A `static` function.
    Static,
}

/// The attributes that bear on layout or on generated code.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attributes {
    /// Each `alignas`, `aligned` and `__declspec(align)`.
    pub alignments: Vec<AlignmentRequest>,
    /// `packed`.
    pub is_packed: bool,
    /// Defined under `#pragma pack`, whose number the dump omits.
    pub has_pragma_pack: bool,
    /// That number, if the headers were given and show it.
    pub pragma_pack: Option<u64>,
    /// Defined under `#pragma vtordisp`, whose mode the dump omits.
    pub has_pragma_vtordisp: bool,
    /// An enum with a `mode` attribute, whose width the dump omits.
    pub has_mode: bool,
    /// A class with a Microsoft inheritance model that was written, and that the dump omits.
    pub has_inheritance_keyword: bool,
    /// A class whose Microsoft inheritance model was fixed before its definition.
    pub has_unspecified_inheritance: bool,
    /// `ms_struct`.
    pub is_ms_struct: bool,
    /// `__declspec(empty_bases)`.
    pub has_empty_bases: bool,
    /// `[[no_unique_address]]`.
    pub has_no_unique_address: bool,
    /// `final`.
    pub is_final: bool,
    /// `deprecated`.
    pub is_deprecated: bool,
    /// `unavailable`, which makes naming it an error, or a Trick directive that excludes it.
    pub is_unavailable: bool,
}

/// One attribute that asks for an alignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AlignmentRequest {
    /// So many bytes.
    Bytes(u64),
    /// A bare `aligned`: the largest that is useful on the target.
    Largest,
    /// `alignas(Type)`, whose type the headers gave.
    OfType(TypeId),
    /// `alignas(Type)`, whose type the dump omits. The location is that of the keyword.
    OfUnsaidType(Option<Location>),
}

//! Namespaces, enums, aliases and templates, and what every named type has in common.

use serde::{Deserialize, Serialize};

use crate::{
    Access, AliasId, Attributes, Comment, DumpSpan, EnumId, Location, NamespaceId, NodeId, RecordId,
    TemplateId, TypeId,
};

/// A declaration that introduces a type or a name for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Decl {
    /// A struct, class or union.
    Record(RecordId),
    /// An enum.
    Enum(EnumId),
    /// A typedef or `using` alias.
    Alias(AliasId),
}

/// Where a declaration belongs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Scope {
    /// Outside every namespace.
    #[default]
    Global,
    /// In a namespace.
    Namespace(NamespaceId),
    /// In a record. In C, this is where the tag was written, which is where C++ would put it.
    Record(RecordId),
    /// In the body of some function, so that no other code can name it.
    Function,
}

/// What records, enums and aliases have in common.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Header {
    /// The identifier, without template arguments. It is empty for an unnamed record or enum.
    pub name: String,
    /// The name for people, such as `std::vector<sim::Wheel>`. It leaves out inline namespaces and
    /// default template arguments. An unnamed type goes by its typedef, or else by its location.
    pub qualified_name: String,
    /// The type that the declaration introduces.
    pub ty: TypeId,
    /// Where it belongs.
    pub scope: Scope,
    /// Its access as a member of a record. Anything else is public.
    pub access: Access,
    /// Where it is defined, or else first declared. The compiler's built-in types have no location.
    pub location: Option<Location>,
    /// The comment that clang attached.
    pub comment: Option<Comment>,
    /// Its attributes.
    pub attributes: Attributes,
    /// The node that defines it, or else first declares it.
    pub node: NodeId,
    /// Where that node lies in the dump.
    pub span: DumpSpan,
}

/// A namespace, with all its reopenings merged.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Namespace {
    /// The identifier. It is empty for an anonymous namespace.
    pub name: String,
    /// The scope around it.
    pub parent: Scope,
    /// Whether it is `inline`.
    pub is_inline: bool,
}

/// An enum.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Enum {
    /// Its name, scope and location.
    pub header: Header,
    /// Whether it is an `enum class`.
    pub is_scoped: bool,
    /// The underlying type, where the declaration fixes it. Otherwise the target chooses one.
    pub fixed_type: Option<TypeId>,
    /// Its enumerators, in order.
    pub enumerators: Vec<Enumerator>,
    /// The typedef that names an unnamed enum.
    pub typedef_name: Option<AliasId>,
}

/// One constant of an enum.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Enumerator {
    /// The identifier.
    pub name: String,
    /// Its value.
    pub value: i128,
    /// The comment that clang attached.
    pub comment: Option<Comment>,
}

/// A typedef or `using` alias.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Alias {
    /// Its name, scope and location.
    pub header: Header,
    /// The type that it stands for.
    pub target: TypeId,
    /// The calling conventions that it spells out.
    #[doc(hidden)]
    pub convention: String,
}

/// A class template or an alias template.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Template {
    /// The identifier.
    pub name: String,
    /// Where it belongs.
    pub scope: Scope,
    /// Its definition, if it is a class template of the user's.
    #[doc(hidden)]
    pub pattern: Option<Pattern>,
}

/// What in the text of a class template decides the layout of its instances.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pattern {
    /// Where it is defined.
    pub location: Option<Location>,
    /// Its bases, fields and virtual functions, with those of its nested classes and partial specializations.
    pub members: Vec<PatternMember>,
}

/// One member of a [`Pattern`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PatternMember {
    /// Its name, which a base has not.
    pub name: String,
    /// Its type as written. Parameters go by their position, as `$0`.
    pub spelling: String,
    /// Whether it is a virtual function.
    pub is_function: bool,
}

/// A template argument.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Argument {
    /// A type, in its canonical form.
    Type(TypeId),
    /// An integer, `bool`, character or enum value.
    Integer {
        /// The value. Without a type it is sign-extended from an unknown width.
        value: i128,
        /// The parameter's type. The dump does not give it for `auto`.
        ty: Option<TypeId>,
    },
    /// A template.
    Template(TemplateId),
    /// `nullptr`.
    Null,
    /// An address, a class value or a template that the dump does not identify, as clang spells it if it does.
    Opaque(Option<String>),
}

impl Argument {
    /// The type, if it is one.
    pub fn as_type(&self) -> Option<TypeId> {
        match *self {
            Self::Type(ty) => Some(ty),
            _ => None,
        }
    }
}

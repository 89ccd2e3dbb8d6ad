//! Types, each stored once.

use std::ops::{BitOr, Index};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{AliasId, Arena, EnumId, Id, RecordId, TypeId};

/// A type. [`Model::shape`](super::Model::shape) sees through `Alias` and `Qualified`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Type {
    /// A type that the language provides.
    Builtin(Builtin),
    /// A struct, class or union.
    Record(RecordId),
    /// An enum.
    Enum(EnumId),
    /// Another type under the name of an alias.
    Alias(AliasId),
    /// A `const` or `volatile` type.
    Qualified(Qualifiers, TypeId),
    /// `T *`.
    Pointer(TypeId),
    /// `T * __ptr32` or `T * __ptr64`, with its width in bytes.
    SizedPointer(TypeId, u8),
    /// `T &` or `T &&`.
    Reference(RefKind, TypeId),
    /// `T C::*`.
    MemberPointer {
        /// `C`.
        class: TypeId,
        /// `T`, which is a function type for a pointer to a method.
        pointee: TypeId,
    },
    /// `T[N]`, or `T[]` with no length.
    Array(TypeId, Option<u64>),
    /// A function type.
    Function(FunctionType),
    /// A SIMD vector with so many elements.
    Vector(TypeId, u64),
    /// `_Complex T`.
    Complex(TypeId),
    /// `_Atomic(T)`.
    Atomic(TypeId),
    /// A type that the dump does not let us identify.
    Unresolved(Unresolved),
}

impl Type {
    /// The types that this one is built from.
    pub fn parts(&self) -> impl Iterator<Item = TypeId> {
        let (first, rest) = match self {
            Self::Qualified(_, part)
            | Self::Pointer(part)
            | Self::SizedPointer(part, _)
            | Self::Reference(_, part)
            | Self::Array(part, _)
            | Self::Vector(part, _)
            | Self::Complex(part)
            | Self::Atomic(part) => (Some(*part), &[][..]),
            Self::MemberPointer { class, pointee } => (Some(*class), std::slice::from_ref(pointee)),
            Self::Function(function) => (Some(function.result), &function.parameters[..]),
            Self::Builtin(_) | Self::Record(_) | Self::Enum(_) | Self::Alias(_) | Self::Unresolved(_) => {
                (None, &[][..])
            }
        };
        first.into_iter().chain(rest.iter().copied())
    }
}

/// The types that the language provides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "`spelling` gives each its C++ name")]
pub enum Builtin {
    Void,
    NullPtr,
    Bool,
    Char,
    SignedChar,
    UnsignedChar,
    WChar,
    Char8,
    Char16,
    Char32,
    Short,
    UnsignedShort,
    Int,
    UnsignedInt,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    Int128,
    UnsignedInt128,
    BitInt { bits: u32, is_signed: bool },
    Half,
    Float16,
    BFloat16,
    Float,
    Double,
    LongDouble,
    Float128,
}

impl Builtin {
    const SPELLINGS: [(Self, &'static str); 27] = [
        (Self::Void, "void"),
        (Self::NullPtr, "std::nullptr_t"),
        (Self::Bool, "bool"),
        (Self::Char, "char"),
        (Self::SignedChar, "signed char"),
        (Self::UnsignedChar, "unsigned char"),
        (Self::WChar, "wchar_t"),
        (Self::Char8, "char8_t"),
        (Self::Char16, "char16_t"),
        (Self::Char32, "char32_t"),
        (Self::Short, "short"),
        (Self::UnsignedShort, "unsigned short"),
        (Self::Int, "int"),
        (Self::UnsignedInt, "unsigned int"),
        (Self::Long, "long"),
        (Self::UnsignedLong, "unsigned long"),
        (Self::LongLong, "long long"),
        (Self::UnsignedLongLong, "unsigned long long"),
        (Self::Int128, "__int128"),
        (Self::UnsignedInt128, "unsigned __int128"),
        (Self::Half, "__fp16"),
        (Self::Float16, "_Float16"),
        (Self::BFloat16, "__bf16"),
        (Self::Float, "float"),
        (Self::Double, "double"),
        (Self::LongDouble, "long double"),
        (Self::Float128, "__float128"),
    ];

    /// The name of the type in C++.
    pub fn spelling(self) -> String {
        match self {
            Self::BitInt { bits, is_signed: true } => format!("_BitInt({bits})"),
            Self::BitInt { bits, is_signed: false } => format!("unsigned _BitInt({bits})"),
            _ => Self::SPELLINGS.iter().filter(|entry| entry.0 == self).map(|entry| entry.1).collect(),
        }
    }

    #[doc(hidden)]
    pub fn from_spelling(text: &str) -> Option<Self> {
        match text {
            "_Bool" => Some(Self::Bool),
            "__wchar_t" => Some(Self::WChar),
            _ => Self::SPELLINGS.iter().find(|entry| entry.1 == text).map(|entry| entry.0),
        }
    }

    /// Whether it is a floating-point type.
    pub fn is_floating(self) -> bool {
        use Builtin::{BFloat16, Double, Float, Float16, Float128, Half, LongDouble};
        matches!(self, Half | Float16 | BFloat16 | Float | Double | LongDouble | Float128)
    }
}

/// `const` and `volatile`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Qualifiers {
    /// `const`.
    pub is_const: bool,
    /// `volatile`.
    pub is_volatile: bool,
}

impl BitOr for Qualifiers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self { is_const: self.is_const || other.is_const, is_volatile: self.is_volatile || other.is_volatile }
    }
}

/// The two kinds of reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum RefKind {
    /// `&`.
    Lvalue,
    /// `&&`.
    Rvalue,
}

/// The type of a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FunctionType<T = TypeId> {
    /// What it returns.
    pub result: T,
    /// Its parameters.
    pub parameters: Vec<T>,
    /// Whether it ends in `...`.
    pub is_variadic: bool,
    /// The qualifiers of `this`.
    pub qualifiers: Qualifiers,
    /// The reference qualifier of `this`.
    pub ref_kind: Option<RefKind>,
    /// Whether it is `noexcept`.
    pub is_noexcept: bool,
}

impl<T> FunctionType<T> {
    #[doc(hidden)]
    pub fn map<U>(&self, mut convert: impl FnMut(&T) -> U) -> FunctionType<U> {
        FunctionType {
            result: convert(&self.result),
            parameters: self.parameters.iter().map(convert).collect(),
            is_variadic: self.is_variadic,
            qualifiers: self.qualifiers,
            ref_kind: self.ref_kind,
            is_noexcept: self.is_noexcept,
        }
    }
}

/// A type that could not be identified.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Unresolved {
    /// How the dump spells it.
    pub spelling: String,
    /// Why it could not be identified.
    pub cause: UnresolvedCause,
}

/// Why a type could not be identified.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum UnresolvedCause {
    /// No declaration in the dump has that name.
    NotFound,
    /// It is one of these types, and the dump does not say which.
    Ambiguous(Vec<TypeId>),
    /// It is the type of an expression, which the dump does not give.
    Expression,
    /// It uses syntax or an extension that is not supported.
    Unsupported,
    /// It is an anonymous member among some that repeat a type or nest too deeply.
    Tangled,
}

/// Every type of a model. A type's parts always have lower ids than the type.
#[derive(Clone, Debug, Default)]
pub struct TypeTable {
    entries: Arena<TypeId, Entry>,
    ids: FxHashMap<Type, TypeId>,
}

#[derive(Clone, Debug)]
struct Entry {
    ty: Type,
    canonical: TypeId,
    /// Whether no part of it is [`Type::Unresolved`].
    is_resolved: bool,
}

impl TypeTable {
    /// Every id, in order.
    pub fn ids(&self) -> impl Iterator<Item = TypeId> + use<> {
        self.entries.ids()
    }

    /// Something for each type.
    pub fn map<T>(&self, mut convert: impl FnMut(&Type) -> T) -> Arena<TypeId, T> {
        self.entries.map(|entry| convert(&entry.ty))
    }

    /// Whether no part of it is [`Type::Unresolved`].
    pub fn is_resolved(&self, ty: TypeId) -> bool {
        self.entries[ty].is_resolved
    }

    pub(crate) fn canonical(&self, ty: TypeId) -> TypeId {
        self.entries[ty].canonical
    }

    pub(crate) fn unqualified(&self, ty: TypeId) -> TypeId {
        let canonical = self.canonical(ty);
        match self[canonical] {
            Type::Qualified(_, inner) => inner,
            _ => canonical,
        }
    }

    /// The canonical type with all array dimensions removed.
    pub fn innermost_element(&self, ty: TypeId) -> TypeId {
        let mut ty = self.canonical(ty);
        while let Type::Array(element, _) = self[ty] {
            ty = element;
        }
        ty
    }

    /// Adds the type that an alias introduces.
    pub fn intern_alias(&mut self, alias: AliasId, target: TypeId) -> TypeId {
        let (canonical, is_resolved) = (self.canonical(target), self.is_resolved(target));
        self.entries.push(Entry { ty: Type::Alias(alias), canonical, is_resolved })
    }

    /// Adds any type but an alias.
    pub fn intern(&mut self, ty: Type) -> TypeId {
        if let Type::Qualified(qualifiers, inner) = ty
            && qualifiers == Qualifiers::default()
        {
            return inner;
        }
        if let Some(&id) = self.ids.get(&ty) {
            return id;
        }
        let canonical = self.canonical_form(&ty);
        let canonical = (canonical != ty).then(|| self.intern(canonical));
        let id = TypeId::new(self.entries.len());
        self.ids.insert(ty.clone(), id);
        let is_resolved = !matches!(ty, Type::Unresolved(_)) && ty.parts().all(|part| self.is_resolved(part));
        self.entries.push(Entry { ty, canonical: canonical.unwrap_or(id), is_resolved })
    }

    fn canonical_form(&mut self, ty: &Type) -> Type {
        match *ty {
            Type::Qualified(qualifiers, inner) => self.qualify(qualifiers, self.canonical(inner)),
            Type::Pointer(pointee) => Type::Pointer(self.canonical(pointee)),
            Type::SizedPointer(pointee, bytes) => Type::SizedPointer(self.canonical(pointee), bytes),
            Type::Reference(kind, referent) => match self[self.canonical(referent)] {
                Type::Reference(RefKind::Rvalue, inner) => Type::Reference(kind, inner),
                Type::Reference(RefKind::Lvalue, inner) => Type::Reference(RefKind::Lvalue, inner),
                _ => Type::Reference(kind, self.canonical(referent)),
            },
            Type::MemberPointer { class, pointee } => {
                Type::MemberPointer { class: self.unqualified(class), pointee: self.canonical(pointee) }
            }
            Type::Array(element, length) => Type::Array(self.canonical(element), length),
            Type::Vector(element, length) => Type::Vector(self.canonical(element), length),
            Type::Complex(part) => Type::Complex(self.canonical(part)),
            Type::Atomic(value) => Type::Atomic(self.canonical(value)),
            Type::Function(ref function) => Type::Function(FunctionType {
                result: self.canonical(function.result),
                ..function.map(|&parameter| self.decayed(parameter))
            }),
            Type::Builtin(_) | Type::Record(_) | Type::Enum(_) | Type::Alias(_) | Type::Unresolved(_) => {
                ty.clone()
            }
        }
    }

    /// Qualifiers merge, sink to the elements of an array, and mean nothing on a reference or function.
    fn qualify(&mut self, qualifiers: Qualifiers, canonical: TypeId) -> Type {
        match self[canonical] {
            Type::Qualified(more, inner) => Type::Qualified(qualifiers | more, inner),
            Type::Array(element, length) => {
                let element = self.intern(Type::Qualified(qualifiers, element));
                Type::Array(self.canonical(element), length)
            }
            Type::Reference(..) | Type::Function(_) => self[canonical].clone(),
            _ => Type::Qualified(qualifiers, canonical),
        }
    }

    fn decayed(&mut self, parameter: TypeId) -> TypeId {
        let parameter = self.unqualified(parameter);
        match self[parameter] {
            Type::Array(element, _) => self.intern(Type::Pointer(element)),
            Type::Function(_) => self.intern(Type::Pointer(parameter)),
            _ => parameter,
        }
    }
}

impl Index<TypeId> for TypeTable {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.entries[id].ty
    }
}

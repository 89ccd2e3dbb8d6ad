//! Finds every id that an entity holds, to renumber or to check it.

use crate::{
    Alias, AliasId, AlignmentRequest, Argument, Attributes, Base, Definition, DumpSpan, Enum, EnumId, Field,
    FileId, FunctionType, Global, Header, Location, MemberTemplate, Method, Namespace, NamespaceId, Pattern,
    Record, RecordId, Scope, SourceFile, Specialization, StaticMember, Template, TemplateId, Type, TypeId,
    Unresolved, UnresolvedCause,
};

/// An id of any kind.
#[expect(missing_docs, reason = "each is named after its id")]
pub enum Reference<'a> {
    File(&'a mut FileId),
    Namespace(&'a mut NamespaceId),
    Template(&'a mut TemplateId),
    Record(&'a mut RecordId),
    Enum(&'a mut EnumId),
    Alias(&'a mut AliasId),
    Type(&'a mut TypeId),
}

/// What may hold ids.
pub trait References {
    /// Visits each of them.
    fn each_reference(&mut self, visit: &mut dyn FnMut(Reference));
}

macro_rules! references {
    ($($id:ty => $variant:ident),* $(,)?) => {$(
        impl References for $id {
            fn each_reference(&mut self, visit: &mut dyn FnMut(Reference)) {
                visit(Reference::$variant(self));
            }
        }
    )*};
    ($($holder:ty { $($field:ident),* })*) => {$(
        impl References for $holder {
            fn each_reference(&mut self, visit: &mut dyn FnMut(Reference)) {
                $(self.$field.each_reference(visit);)*
            }
        }
    )*};
}

references! {
    FileId => File,
    NamespaceId => Namespace,
    TemplateId => Template,
    RecordId => Record,
    EnumId => Enum,
    AliasId => Alias,
    TypeId => Type,
}

references! {
    SourceFile { included_from }
    Location { file }
    DumpSpan { file }
    Namespace { parent }
    Template { scope, pattern }
    Pattern { location }
    Header { ty, scope, location, attributes, span }
    Attributes { alignments }
    Record { header, specialization, typedef_name, definition }
    Specialization { template, arguments }
    Definition { bases, fields, statics, methods, friends, templates }
    MemberTemplate { location }
    Base { ty }
    Field { ty, attributes, location }
    StaticMember { ty, attributes, location }
    Method { ty, location, body_location }
    Enum { header, fixed_type, typedef_name }
    Alias { header, target }
    Global { scope, ty, location }
    FunctionType { result, parameters }
}

impl<T: References> References for Option<T> {
    fn each_reference(&mut self, visit: &mut dyn FnMut(Reference)) {
        self.iter_mut().for_each(|item| item.each_reference(visit));
    }
}

impl<T: References> References for Vec<T> {
    fn each_reference(&mut self, visit: &mut dyn FnMut(Reference)) {
        self.iter_mut().for_each(|item| item.each_reference(visit));
    }
}

impl References for Scope {
    fn each_reference(&mut self, visit: &mut dyn FnMut(Reference)) {
        match self {
            Self::Namespace(id) => id.each_reference(visit),
            Self::Record(id) => id.each_reference(visit),
            Self::Global | Self::Function => {}
        }
    }
}

impl References for AlignmentRequest {
    fn each_reference(&mut self, visit: &mut dyn FnMut(Reference)) {
        match self {
            Self::OfType(ty) => ty.each_reference(visit),
            Self::OfUnsaidType(location) => location.each_reference(visit),
            Self::Bytes(_) | Self::Largest => {}
        }
    }
}

impl References for Argument {
    fn each_reference(&mut self, visit: &mut dyn FnMut(Reference)) {
        match self {
            Self::Type(ty) => ty.each_reference(visit),
            Self::Integer { ty, .. } => ty.each_reference(visit),
            Self::Template(id) => id.each_reference(visit),
            Self::Null | Self::Opaque(_) => {}
        }
    }
}

impl References for Type {
    fn each_reference(&mut self, visit: &mut dyn FnMut(Reference)) {
        match self {
            Self::Record(id) => id.each_reference(visit),
            Self::Enum(id) => id.each_reference(visit),
            Self::Alias(id) => id.each_reference(visit),
            Self::Qualified(_, part)
            | Self::Pointer(part)
            | Self::SizedPointer(part, _)
            | Self::Reference(_, part)
            | Self::Array(part, _)
            | Self::Vector(part, _)
            | Self::Complex(part)
            | Self::Atomic(part) => part.each_reference(visit),
            Self::MemberPointer { class, pointee } => {
                class.each_reference(visit);
                pointee.each_reference(visit);
            }
            Self::Function(function) => function.each_reference(visit),
            Self::Unresolved(Unresolved { cause: UnresolvedCause::Ambiguous(candidates), .. }) => {
                candidates.each_reference(visit);
            }
            Self::Builtin(_) | Self::Unresolved(_) => {}
        }
    }
}

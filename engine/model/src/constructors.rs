//! Bare entities, for other crates to fill in: they cannot write a literal of a type that is `non_exhaustive`.

use crate::{
    Access, Attributes, DumpSpan, Enum, Field, Global, Header, Method, MethodKind, NodeId, Record,
    RecordKind, Scope, StaticMember, TypeId,
};

impl Header {
    #[doc(hidden)]
    pub fn new(name: &str, ty: TypeId, scope: Scope) -> Self {
        Self {
            name: name.to_owned(),
            qualified_name: String::new(),
            ty,
            scope,
            access: Access::Public,
            location: None,
            comment: None,
            attributes: Attributes::default(),
            node: NodeId::default(),
            span: DumpSpan::default(),
        }
    }
}

impl Record {
    #[doc(hidden)]
    pub fn new(header: Header, kind: RecordKind) -> Self {
        Self { header, kind, specialization: None, typedef_name: None, definition: None }
    }
}

impl Enum {
    #[doc(hidden)]
    pub fn new(header: Header, is_scoped: bool) -> Self {
        Self { header, is_scoped, fixed_type: None, enumerators: Vec::new(), typedef_name: None }
    }
}

impl Field {
    #[doc(hidden)]
    pub fn new(name: &str, ty: TypeId, spelling: &str, access: Access) -> Self {
        Self {
            name: name.to_owned(),
            ty,
            spelling: spelling.to_owned(),
            access,
            bit_width: None,
            is_mutable: false,
            attributes: Attributes::default(),
            initializer: None,
            location: None,
            comment: None,
            usage: None,
        }
    }
}

impl Global {
    #[doc(hidden)]
    pub fn new(name: &str, ty: TypeId, scope: Scope) -> Self {
        Self {
            name: name.to_owned(),
            scope,
            ty,
            symbol: String::new(),
            is_internal: false,
            is_thread_local: false,
            location: None,
            comment: None,
            value: None,
            convention: String::new(),
        }
    }
}

impl StaticMember {
    #[doc(hidden)]
    pub fn new(name: &str, ty: TypeId, access: Access) -> Self {
        Self {
            name: name.to_owned(),
            ty,
            access,
            is_defined: false,
            is_thread_local: false,
            attributes: Attributes::default(),
            initializer: None,
            location: None,
            comment: None,
            linkage: None,
        }
    }
}

impl Method {
    #[doc(hidden)]
    pub fn new(name: &str, kind: MethodKind, signature: &str, access: Access) -> Self {
        Self {
            name: name.to_owned(),
            kind,
            signature: signature.to_owned(),
            ty: None,
            required_parameters: 0,
            access,
            is_marked_virtual: false,
            is_pure: false,
            is_deleted: false,
            is_defined: false,
            location: None,
            comment: None,
            linkage: None,
            is_defaulted: false,
            is_consteval: false,
            name_rank: 0,
            body_location: None,
        }
    }
}

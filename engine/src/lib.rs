//! The Rust API of cxxray, for your own lints, metrics and generators.
//!
//! A [`Loader`] turns the bytes of a dump into a [`model`], and the model has [`layout`]s. The engine
//! touches no browser, file system or process.
//!
//! Later releases keep what this crate exports. The crates behind it may change.

pub use cxxray_import::{
    ANNOTATIONS_SECTION, Archive, Conflict, DUMP_COMMAND, DUMP_COMMAND_MSVC, LoadError, Loader, ReadHeader,
    Sections,
};

/// The types of a program, with every name resolved.
///
/// A [`Model`](model::Model) keeps each kind of entity in an arena. Index it with a typed id: `model[record_id]`.
pub mod model {
    pub use cxxray_model::{
        Access, Alias, AliasId, AlignmentRequest, Argument, Assignment, Attributes, Base, Builtin, Comment,
        Constant, Decl, DefaultConstructor, Definition, DumpSpan, Enum, EnumId, Enumerator, Field, FileId,
        FunctionType, Global, Header, Language, Linkage, Location, Method, MethodKind, Model, NamePart,
        Namespace, NamespaceId, NodeId, Origin, Qualifiers, Record, RecordId, RecordKind, RefKind, Scope,
        SourceFile, Specialization, StaticMember, Step, Template, TemplateId, Traits, Type, TypeId,
        Unresolved, UnresolvedCause, VirtualFunction, Warning,
    };
}

/// Where each member of each record lies, why, and how sure that is.
pub mod layout {
    pub use cxxray_layout::{
        Abi, BaseLayout, Certainty, Compiler, Confidence, Doubt, DoubtCause, FieldLayout, Inference, Layouts,
        LongDouble, Member, Override, Part, PartKind, RecordLayout, Settings, SizeAlign, Supplied, Target,
        UnsupportedTarget,
    };
}

/// The tables of virtual functions of a class.
pub mod vtables {
    pub use cxxray_layout::vtables::{Adjustment, Offset, Slot, SlotKind, Vtable, Vtables};
}

/// The subobjects of a class, and what casts between them do.
pub mod casts {
    pub use cxxray_layout::casts::{Obstacle, Outcome, Subobject, Subobjects};
}

/// The raw AST of a dump: every node that clang wrote, function bodies included.
///
/// ```no_run
/// use cxxray_engine::tree::{Ast, typed::Function};
///
/// let ast = Ast::open(std::fs::File::open("all.json")?)?;
/// for function in ast.all::<Function>().filter(|function| function.is_mine()) {
///     println!("{} has {} parameters", function.qualified_name(), function.parameters().count());
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub mod tree {
    pub use cxxray_import::ast::{
        Annotations, Ast, Attribute, Category, Details, Error, Node, Position, Source, Subject, census, typed,
    };
}

//! Reads version 1. Its encoding, postcard, has no names, so it depends on every line of these types: change none.

use std::cell::Cell;
use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

/// No constant that version 1 wrote nests deeper.
const MAX_CONSTANT_DEPTH: u32 = 100;

/// The work as version 2 encodes it, and the rest of the contents.
pub(super) fn upgrade_work(contents: &[u8]) -> Option<(Vec<u8>, &[u8])> {
    let (work, rest): (Work, _) = postcard::take_from_bytes(contents).ok()?;
    Some((rmp_serde::to_vec_named(&work).ok()?, rest))
}

/// The model as version 2 encodes it.
pub(super) fn upgrade_model(contents: &[u8]) -> Option<Vec<u8>> {
    rmp_serde::to_vec_named(&postcard::from_bytes::<Model>(contents).ok()?).ok()
}

/// Postcard itself would recurse for as long as a file asks it to.
fn nested<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Constant>, D::Error> {
    thread_local!(static DEPTH: Cell<u32> = const { Cell::new(0) });
    let depth = DEPTH.replace(DEPTH.get() + 1);
    let parts = if depth < MAX_CONSTANT_DEPTH {
        Vec::deserialize(deserializer)
    } else {
        Err(Error::custom("too deep"))
    };
    DEPTH.set(depth);
    parts
}

#[derive(Serialize, Deserialize)]
struct Work {
    settings: Settings,
    sections: BTreeMap<String, serde_bytes::ByteBuf>,
}

#[derive(Serialize, Deserialize)]
struct Settings {
    target: Option<String>,
    short_enums: bool,
    short_wchar: bool,
    pack_struct: Option<u64>,
    ms_bitfields: bool,
    align_double: bool,
    overrides: Vec<Override>,
}

#[derive(Serialize, Deserialize)]
struct Override {
    subject: String,
    value: Supplied,
}

#[derive(Serialize, Deserialize)]
enum Supplied {
    Pack(u64),
    Align(u64),
}

#[derive(Serialize, Deserialize)]
struct Model {
    namespaces: Vec<Namespace>,
    records: Vec<Record>,
    enums: Vec<Enum>,
    aliases: Vec<Alias>,
    templates: Vec<Template>,
    files: Vec<SourceFile>,
    types: Vec<Type>,
    origin: Origin,
    compiler_layouts: BTreeMap<u32, CompilerLayout>,
}

#[derive(Serialize, Deserialize)]
struct Header {
    name: String,
    qualified_name: String,
    ty: u32,
    scope: Scope,
    access: Access,
    location: Option<Location>,
    comment: Option<Comment>,
    attributes: Attributes,
    node: u64,
    span: DumpSpan,
}

#[derive(Serialize, Deserialize)]
struct Namespace {
    name: String,
    parent: Scope,
    is_inline: bool,
}

#[derive(Serialize, Deserialize)]
struct Enum {
    header: Header,
    is_scoped: bool,
    fixed_type: Option<u32>,
    enumerators: Vec<Enumerator>,
    typedef_name: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct Enumerator {
    name: String,
    value: i128,
    comment: Option<Comment>,
}

#[derive(Serialize, Deserialize)]
struct Alias {
    header: Header,
    target: u32,
}

#[derive(Serialize, Deserialize)]
struct Template {
    name: String,
    scope: Scope,
}

#[derive(Serialize, Deserialize)]
struct Record {
    header: Header,
    kind: RecordKind,
    specialization: Option<Specialization>,
    typedef_name: Option<u32>,
    definition: Option<Definition>,
}

#[derive(Serialize, Deserialize)]
struct Specialization {
    template: u32,
    arguments: Vec<Argument>,
    significant: usize,
}

#[derive(Serialize, Deserialize)]
struct Definition {
    bases: Vec<Base>,
    fields: Vec<Field>,
    statics: Vec<StaticMember>,
    methods: Vec<Method>,
    traits: Traits,
    default_constructor: Option<DefaultConstructor>,
}

#[derive(Serialize, Deserialize)]
struct Traits {
    is_pod: bool,
    is_trivial: bool,
    is_standard_layout: bool,
    is_trivially_copyable: bool,
    is_empty: bool,
    is_polymorphic: bool,
    is_abstract: bool,
    is_aggregate: bool,
    is_lambda: bool,
    has_user_constructor: bool,
    has_user_destructor: bool,
    is_invalid: bool,
    is_c: bool,
}

#[derive(Serialize, Deserialize)]
struct Base {
    ty: u32,
    access: Access,
    is_virtual: bool,
}

#[derive(Serialize, Deserialize)]
struct Field {
    name: String,
    ty: u32,
    spelling: String,
    access: Access,
    bit_width: Option<u64>,
    is_mutable: bool,
    attributes: Attributes,
    initializer: Option<Constant>,
    location: Option<Location>,
    comment: Option<Comment>,
}

#[derive(Serialize, Deserialize)]
struct StaticMember {
    name: String,
    ty: u32,
    access: Access,
    is_defined: bool,
    is_thread_local: bool,
    attributes: Attributes,
    initializer: Option<Constant>,
    location: Option<Location>,
    comment: Option<Comment>,
}

#[derive(Serialize, Deserialize)]
struct Method {
    name: String,
    kind: MethodKind,
    signature: String,
    ty: Option<u32>,
    required_parameters: usize,
    access: Access,
    is_marked_virtual: bool,
    is_pure: bool,
    is_deleted: bool,
    is_defined: bool,
    location: Option<Location>,
    comment: Option<Comment>,
}

#[derive(Serialize, Deserialize)]
struct Attributes {
    alignments: Vec<AlignmentRequest>,
    is_packed: bool,
    has_pragma_pack: bool,
    pragma_pack: Option<u64>,
    has_pragma_vtordisp: bool,
    has_mode: bool,
    has_inheritance_keyword: bool,
    has_unspecified_inheritance: bool,
    is_ms_struct: bool,
    has_empty_bases: bool,
    has_no_unique_address: bool,
    is_final: bool,
    is_deprecated: bool,
    is_unavailable: bool,
}

#[derive(Serialize, Deserialize)]
struct Qualifiers {
    is_const: bool,
    is_volatile: bool,
}

#[derive(Serialize, Deserialize)]
struct FunctionType {
    result: u32,
    parameters: Vec<u32>,
    is_variadic: bool,
    qualifiers: Qualifiers,
    ref_kind: Option<RefKind>,
    is_noexcept: bool,
}

#[derive(Serialize, Deserialize)]
struct Unresolved {
    spelling: String,
    cause: UnresolvedCause,
}

#[derive(Serialize, Deserialize)]
struct DefaultConstructor {
    assignments: Vec<Assignment>,
    does_more: bool,
}

#[derive(Serialize, Deserialize)]
struct Assignment {
    path: Vec<Step>,
    value: Constant,
}

#[derive(Serialize, Deserialize)]
struct SourceFile {
    path: String,
    included_from: Option<u32>,
    is_system: bool,
}

#[derive(Serialize, Deserialize)]
struct Location {
    file: u32,
    line: u32,
    column: u32,
    offset: u32,
}

#[derive(Serialize, Deserialize)]
struct Comment {
    text: String,
    is_trailing: bool,
}

#[derive(Serialize, Deserialize)]
struct DumpSpan {
    input: u32,
    start: u64,
    end: u64,
    file: Option<u32>,
    line: u32,
}

#[derive(Serialize, Deserialize)]
struct Origin {
    language: Language,
    warnings: Vec<Warning>,
    notes: Vec<String>,
    has_comments: bool,
    inputs: u32,
    units: u32,
    builtin_names: Vec<String>,
    va_list_type: Option<String>,
    mangled_name: Option<String>,
    size_type: Option<String>,
    is_before_clang_16: Option<bool>,
}

#[derive(Serialize, Deserialize)]
struct CompilerLayout {
    size: u64,
    align: u64,
    data_size: Option<u64>,
    base_size: Option<u64>,
    base_align: Option<u64>,
    field_bit_offsets: Vec<u64>,
    base_offsets: Option<(Vec<u64>, Vec<u64>)>,
}

#[derive(Serialize, Deserialize)]
enum Scope {
    Global,
    Namespace(u32),
    Record(u32),
    Function,
}

#[derive(Serialize, Deserialize)]
enum Argument {
    Type(u32),
    Integer { value: i128, ty: Option<u32> },
    Template(u32),
    Null,
    Opaque(Option<String>),
}

#[derive(Serialize, Deserialize)]
enum RecordKind {
    Struct,
    Class,
    Union,
}

#[derive(Serialize, Deserialize)]
enum Access {
    Public,
    Protected,
    Private,
}

#[derive(Serialize, Deserialize)]
enum MethodKind {
    Constructor,
    Destructor,
    Instance,
    Static,
}

#[derive(Serialize, Deserialize)]
enum AlignmentRequest {
    Bytes(u64),
    Largest,
    OfType(u32),
    OfUnsaidType(Option<Location>),
}

#[derive(Serialize, Deserialize)]
enum Type {
    Builtin(Builtin),
    Record(u32),
    Enum(u32),
    Alias(u32),
    Qualified(Qualifiers, u32),
    Pointer(u32),
    SizedPointer(u32, u8),
    Reference(RefKind, u32),
    MemberPointer { class: u32, pointee: u32 },
    Array(u32, Option<u64>),
    Function(FunctionType),
    Vector(u32, u64),
    Complex(u32),
    Atomic(u32),
    Unresolved(Unresolved),
}

#[derive(Serialize, Deserialize)]
enum Builtin {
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

#[derive(Serialize, Deserialize)]
enum RefKind {
    Lvalue,
    Rvalue,
}

#[derive(Serialize, Deserialize)]
enum UnresolvedCause {
    NotFound,
    Ambiguous(Vec<u32>),
    Expression,
    Unsupported,
    Tangled,
}

#[derive(Serialize, Deserialize)]
#[expect(clippy::enum_variant_names, reason = "version 2 stores the names")]
enum Constant {
    Integer(i128),
    Float(f64),
    LongDouble(String),
    String(Vec<u8>),
    Null,
    Default,
    List(#[serde(deserialize_with = "nested")] Vec<Constant>),
    Construct(#[serde(deserialize_with = "nested")] Vec<Constant>),
    NotConstant,
}

#[derive(Serialize, Deserialize)]
enum Step {
    Member(String),
    Index(u64),
}

#[derive(Serialize, Deserialize)]
enum Language {
    C,

    Cxx,
}

#[derive(Serialize, Deserialize)]
enum Warning {
    FailedCompile(String),
    Filtered,
}

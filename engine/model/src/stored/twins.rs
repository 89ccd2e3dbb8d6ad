//! The stored twin of each of the model's types. Ids are indices.

use super::mirror::{Mirror, stored_enums, stored_structs};

stored_structs! {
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

    struct Namespace {
        name: String,
        parent: Scope,
        is_inline: bool,
    }

    struct Enum {
        header: Header,
        is_scoped: bool,
        fixed_type: Option<u32>,
        enumerators: Vec<Enumerator>,
        typedef_name: Option<u32>,
    }

    struct Enumerator {
        name: String,
        value: i128,
        comment: Option<Comment>,
    }

    struct Alias {
        header: Header,
        target: u32,
        convention: String,
    }

    struct Template {
        name: String,
        scope: Scope,
        pattern: Option<Pattern>,
    }

    struct Pattern {
        location: Option<Location>,
        members: Vec<PatternMember>,
    }

    struct PatternMember {
        name: String,
        spelling: String,
        is_function: bool,
    }

    struct Record {
        header: Header,
        kind: RecordKind,
        specialization: Option<Specialization>,
        typedef_name: Option<u32>,
        definition: Option<Definition>,
    }

    struct Specialization {
        template: u32,
        arguments: Vec<Argument>,
        significant: usize,
    }

    struct Definition {
        bases: Vec<Base>,
        fields: Vec<Field>,
        statics: Vec<StaticMember>,
        methods: Vec<Method>,
        traits: Traits,
        default_constructor: Option<DefaultConstructor>,
        friends: Vec<Global>,
        templates: Vec<MemberTemplate>,
    }

    struct MemberTemplate {
        name: String,
        is_class: bool,
        access: Access,
        location: Option<Location>,
    }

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
        can_pass_in_registers: Option<bool>,
    }

    struct Base {
        ty: u32,
        access: Access,
        is_virtual: bool,
    }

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
        usage: Option<Usage>,
    }

    struct Usage {
        is_indexed: bool,
        has_new: bool,
        has_array_new: bool,
        has_malloc: bool,
        has_strdup: bool,
        has_free: bool,
        may_be_released: bool,
    }

    struct Global {
        name: String,
        scope: Scope,
        ty: u32,
        symbol: String,
        is_internal: bool,
        is_thread_local: bool,
        location: Option<Location>,
        comment: Option<Comment>,
        value: Option<Constant>,
        convention: String,
    }

    struct Linkage {
        symbol: String,
        is_inline: bool,
        is_used: bool,
    }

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
        linkage: Option<Linkage>,
    }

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
        linkage: Option<Linkage>,
        is_defaulted: bool,
        is_consteval: bool,
        name_rank: u32,
        body_location: Option<Location>,
    }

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

    struct Qualifiers {
        is_const: bool,
        is_volatile: bool,
    }

    struct FunctionType {
        result: u32,
        parameters: Vec<u32>,
        is_variadic: bool,
        qualifiers: Qualifiers,
        ref_kind: Option<RefKind>,
        is_noexcept: bool,
    }

    struct Unresolved {
        spelling: String,
        cause: UnresolvedCause,
    }

    struct DefaultConstructor {
        assignments: Vec<Assignment>,
        does_more: bool,
    }

    struct Assignment {
        path: Vec<Step>,
        value: Constant,
    }

    struct SourceFile {
        path: String,
        included_from: Option<u32>,
        is_system: bool,
    }

    struct Location {
        file: u32,
        line: u32,
        column: u32,
        offset: u32,
    }

    struct Comment {
        text: String,
        is_trailing: bool,
    }

    struct DumpSpan {
        input: u32,
        start: u64,
        end: u64,
        file: Option<u32>,
        line: u32,
    }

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
        triple: Option<String>,
        facts: std::collections::BTreeMap<String, u64>,
        include_folders: Vec<String>,
        library_folders: Vec<String>,
        is_project: bool,
        has_linkage: bool,
    }

    struct CompilerLayout {
        size: u64,
        align: u64,
        data_size: Option<u64>,
        base_size: Option<u64>,
        base_align: Option<u64>,
        field_bit_offsets: Vec<u64>,
        base_offsets: Option<(Vec<u64>, Vec<u64>)>,
    }
}

stored_enums! {
    #[derive(Default)]
    enum Scope {
        #[default]
        Global,
        Namespace(id: u32),
        Record(id: u32),
        Function,
    }

    enum Argument {
        Type(ty: u32),
        Integer { value: i128, ty: Option<u32> },
        Template(id: u32),
        Null,
        Opaque(spelling: Option<String>),
    }

    #[derive(Default)]
    enum RecordKind {
        #[default]
        Struct,
        Class,
        Union,
    }

    #[derive(Default)]
    enum Access {
        #[default]
        Public,
        Protected,
        Private,
    }

    #[derive(Default)]
    enum MethodKind {
        Constructor,
        Destructor,
        #[default]
        Instance,
        Static,
    }

    enum AlignmentRequest {
        Bytes(bytes: u64),
        Largest,
        OfType(ty: u32),
        OfUnsaidType(location: Option<Location>),
    }

    enum Type {
        Builtin(builtin: Builtin),
        Record(id: u32),
        Enum(id: u32),
        Alias(id: u32),
        Qualified(qualifiers: Qualifiers, inner: u32),
        Pointer(pointee: u32),
        SizedPointer(pointee: u32, bytes: u8),
        Reference(kind: RefKind, referent: u32),
        MemberPointer { class: u32, pointee: u32 },
        Array(element: u32, length: Option<u64>),
        Function(function: FunctionType),
        Vector(element: u32, length: u64),
        Complex(part: u32),
        Atomic(value: u32),
        Unresolved(unresolved: Unresolved),
    }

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

    enum RefKind {
        Lvalue,
        Rvalue,
    }

    #[derive(Default)]
    enum UnresolvedCause {
        #[default]
        NotFound,
        Ambiguous(candidates: Vec<u32>),
        Expression,
        Unsupported,
        Tangled,
    }

    #[derive(Default)]
    enum Constant {
        Integer(value: i128),
        Float(value: f64),
        LongDouble(digits: String),
        String(bytes: Vec<u8>),
        Null,
        Default,
        List(parts: Vec<Constant>),
        Construct(arguments: Vec<Constant>),
        #[default]
        NotConstant,
    }

    enum Step {
        Member(name: String),
        Index(index: u64),
    }

    #[derive(Default)]
    enum Language {
        C,
        #[default]
        Cxx,
    }

    enum Warning {
        FailedCompile(place: String),
        Filtered,
        UnaskedCompiler(why: String),
        UnmodelledFlag(flag: String),
    }
}

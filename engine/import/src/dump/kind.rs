//! The kinds of node that the model is made from.

/// What a node is. Clang's several hundred kinds fold into those that need different treatment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    /// `{}`, which stands for an absent child.
    #[default]
    Absent,
    Other,

    TranslationUnit,
    Namespace,
    /// `extern "C" {}` and `export {}`, which open no scope.
    Linkage,
    Record,
    Specialization,
    PartialSpecialization,
    ClassTemplate,
    AliasTemplate,
    FunctionTemplate,
    TypeParameter,
    ValueParameter,
    TemplateParameter,
    TemplateArgument,
    Enum,
    Enumerator,
    Typedef,
    /// An entry of a record's `bases`, which the unit keeps as a child.
    Base,
    Field,
    Variable,
    Function,
    Method,
    Constructor,
    Destructor,
    Parameter,
    MemberInitializer,
    AccessLabel,
    Friend,
    UsingShadow,
    UsingDirective,
    NamespaceAlias,

    /// Where the keyword of an attribute from a macro is written, which the unit keeps as its child.
    Spelling,

    AlignedAttribute,
    PackedAttribute,
    PragmaPackAttribute,
    VtordispAttribute,
    ModeAttribute,
    InheritanceAttribute,
    MsStructAttribute,
    EmptyBasesAttribute,
    NoUniqueAddressAttribute,
    FinalAttribute,
    OverrideAttribute,
    DeprecatedAttribute,
    UnavailableAttribute,

    /// A type whose spelling says all there is to say.
    BuiltinType,
    TagType,
    TypedefType,
    QualifiedType,
    PointerType,
    LvalueReferenceType,
    RvalueReferenceType,
    MemberPointerType,
    ArrayType,
    VariableArrayType,
    FunctionType,
    VectorType,
    ComplexType,
    AtomicType,
    ElaboratedType,
    /// Any other type. If it is another name for a type, that type is its last child.
    SugarType,

    ConstantExpression,
    IntegerLiteral,
    FloatLiteral,
    StringLiteral,
    NullLiteral,
    Reference,
    Cast,
    Unary,
    Binary,
    Conditional,
    SizeOf,
    InitializerList,
    ValueInitialization,
    Construction,
    DefaultArgument,
    DefaultInitializer,
    MemberAccess,
    Subscript,
    This,
    /// An expression with the value of its last child.
    Wrapper,
    Lambda,
    Recovery,
    Block,
    DeclarationStatement,
    /// Any other expression or statement.
    Code,

    Comment,
    CommentParagraph,
    CommentText,
    CommentCommand,
    CommentStartTag,
    CommentEndTag,
}

impl Kind {
    pub(super) fn from_name(name: &[u8]) -> Self {
        // Matching on text takes far less code than matching on bytes.
        let name = str::from_utf8(name).unwrap_or_default();
        match name {
            _ if name.ends_with("Decl") => Self::declaration(name),
            _ if name.ends_with("Type") => Self::type_node(name),
            _ if name.ends_with("Attr") => Self::attribute(name),
            "TemplateArgument" => Self::TemplateArgument,
            "CXXCtorInitializer" => Self::MemberInitializer,
            "FullComment" => Self::Comment,
            "ParagraphComment" => Self::CommentParagraph,
            "TextComment" | "VerbatimBlockLineComment" | "VerbatimLineComment" => Self::CommentText,
            "HTMLStartTagComment" => Self::CommentStartTag,
            "HTMLEndTagComment" => Self::CommentEndTag,
            _ if name.ends_with("Comment") => Self::CommentCommand,
            _ => Self::code(name),
        }
    }

    fn declaration(name: &str) -> Self {
        match name {
            "TranslationUnitDecl" => Self::TranslationUnit,
            "NamespaceDecl" => Self::Namespace,
            "LinkageSpecDecl" | "ExportDecl" => Self::Linkage,
            "RecordDecl" | "CXXRecordDecl" => Self::Record,
            "ClassTemplateSpecializationDecl" => Self::Specialization,
            "ClassTemplatePartialSpecializationDecl" => Self::PartialSpecialization,
            "ClassTemplateDecl" => Self::ClassTemplate,
            "TypeAliasTemplateDecl" => Self::AliasTemplate,
            "FunctionTemplateDecl" => Self::FunctionTemplate,
            "TemplateTypeParmDecl" => Self::TypeParameter,
            "NonTypeTemplateParmDecl" => Self::ValueParameter,
            "TemplateTemplateParmDecl" => Self::TemplateParameter,
            "EnumDecl" => Self::Enum,
            "EnumConstantDecl" => Self::Enumerator,
            "TypedefDecl" | "TypeAliasDecl" => Self::Typedef,
            "FieldDecl" => Self::Field,
            "VarDecl" => Self::Variable,
            "FunctionDecl" => Self::Function,
            "CXXMethodDecl" | "CXXConversionDecl" => Self::Method,
            "CXXConstructorDecl" => Self::Constructor,
            "CXXDestructorDecl" => Self::Destructor,
            "ParmVarDecl" => Self::Parameter,
            "AccessSpecDecl" => Self::AccessLabel,
            "FriendDecl" => Self::Friend,
            "UsingShadowDecl" => Self::UsingShadow,
            "UsingDirectiveDecl" => Self::UsingDirective,
            "NamespaceAliasDecl" => Self::NamespaceAlias,
            _ => Self::Other,
        }
    }

    fn attribute(name: &str) -> Self {
        match name {
            "AlignedAttr" => Self::AlignedAttribute,
            "PackedAttr" => Self::PackedAttribute,
            "MaxFieldAlignmentAttr" | "AlignMac68kAttr" => Self::PragmaPackAttribute,
            "MSVtorDispAttr" => Self::VtordispAttribute,
            "ModeAttr" => Self::ModeAttribute,
            "MSInheritanceAttr" => Self::InheritanceAttribute,
            "MSStructAttr" => Self::MsStructAttribute,
            "EmptyBasesAttr" => Self::EmptyBasesAttribute,
            "NoUniqueAddressAttr" => Self::NoUniqueAddressAttribute,
            "FinalAttr" => Self::FinalAttribute,
            "OverrideAttr" => Self::OverrideAttribute,
            "DeprecatedAttr" => Self::DeprecatedAttribute,
            "UnavailableAttr" => Self::UnavailableAttribute,
            _ => Self::Other,
        }
    }

    fn type_node(name: &str) -> Self {
        match name {
            "BuiltinType" | "BitIntType" => Self::BuiltinType,
            "RecordType" | "EnumType" => Self::TagType,
            "TypedefType" => Self::TypedefType,
            "QualType" => Self::QualifiedType,
            "PointerType" | "BlockPointerType" => Self::PointerType,
            "LValueReferenceType" => Self::LvalueReferenceType,
            "RValueReferenceType" => Self::RvalueReferenceType,
            "MemberPointerType" => Self::MemberPointerType,
            "ConstantArrayType" | "IncompleteArrayType" => Self::ArrayType,
            "VariableArrayType" | "ConstantMatrixType" | "PipeType" => Self::VariableArrayType,
            "FunctionProtoType" | "FunctionNoProtoType" => Self::FunctionType,
            "VectorType" | "ExtVectorType" => Self::VectorType,
            "ComplexType" => Self::ComplexType,
            "AtomicType" => Self::AtomicType,
            "ElaboratedType" => Self::ElaboratedType,
            _ => Self::SugarType,
        }
    }

    fn code(name: &str) -> Self {
        match name {
            "ConstantExpr" => Self::ConstantExpression,
            "IntegerLiteral" | "CharacterLiteral" | "CXXBoolLiteralExpr" => Self::IntegerLiteral,
            "FloatingLiteral" => Self::FloatLiteral,
            "StringLiteral" => Self::StringLiteral,
            "CXXNullPtrLiteralExpr" | "GNUNullExpr" => Self::NullLiteral,
            "DeclRefExpr" => Self::Reference,
            "ImplicitCastExpr" | "CStyleCastExpr" | "CXXStaticCastExpr" | "CXXFunctionalCastExpr" => {
                Self::Cast
            }
            "UnaryOperator" => Self::Unary,
            "BinaryOperator" => Self::Binary,
            "ConditionalOperator" => Self::Conditional,
            "UnaryExprOrTypeTraitExpr" => Self::SizeOf,
            "InitListExpr" => Self::InitializerList,
            "ImplicitValueInitExpr" | "CXXScalarValueInitExpr" => Self::ValueInitialization,
            "CXXConstructExpr" | "CXXTemporaryObjectExpr" => Self::Construction,
            "CXXDefaultArgExpr" => Self::DefaultArgument,
            "CXXDefaultInitExpr" => Self::DefaultInitializer,
            "MemberExpr" => Self::MemberAccess,
            "ArraySubscriptExpr" => Self::Subscript,
            "CXXThisExpr" => Self::This,
            "ParenExpr"
            | "ExprWithCleanups"
            | "MaterializeTemporaryExpr"
            | "CXXBindTemporaryExpr"
            | "CXXStdInitializerListExpr"
            | "SubstNonTypeTemplateParmExpr" => Self::Wrapper,
            "LambdaExpr" => Self::Lambda,
            "RecoveryExpr" => Self::Recovery,
            "CompoundStmt" => Self::Block,
            "DeclStmt" => Self::DeclarationStatement,
            _ => Self::Code,
        }
    }

    fn is_between(self, first: Self, last: Self) -> bool {
        (first as u8..=last as u8).contains(&(self as u8))
    }

    pub(crate) fn is_attribute(self) -> bool {
        self.is_between(Self::AlignedAttribute, Self::UnavailableAttribute)
    }

    pub(crate) fn is_type(self) -> bool {
        self.is_between(Self::BuiltinType, Self::SugarType)
    }

    /// An expression or a statement.
    pub(crate) fn is_code(self) -> bool {
        self.is_between(Self::ConstantExpression, Self::Code)
    }

    pub(crate) fn is_function(self) -> bool {
        self.is_between(Self::Function, Self::Destructor)
    }

    pub(crate) fn is_record(self) -> bool {
        self.is_between(Self::Record, Self::PartialSpecialization)
    }

    pub(crate) fn is_template_parameter(self) -> bool {
        self.is_between(Self::TypeParameter, Self::TemplateParameter)
    }

    pub(super) fn is_declaration(self) -> bool {
        self.is_between(Self::Other, Self::NamespaceAlias)
    }
}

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
    /// An entry of a record's `bases`, which the tree keeps as a child.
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

    /// Where the keyword of an attribute from a macro is written, which the tree keeps as its child.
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
        match name {
            [.., b'D', b'e', b'c', b'l'] => Self::declaration(name),
            [.., b'T', b'y', b'p', b'e'] => Self::type_node(name),
            [.., b'A', b't', b't', b'r'] => Self::attribute(name),
            b"TemplateArgument" => Self::TemplateArgument,
            b"CXXCtorInitializer" => Self::MemberInitializer,
            b"FullComment" => Self::Comment,
            b"ParagraphComment" => Self::CommentParagraph,
            b"TextComment" | b"VerbatimBlockLineComment" | b"VerbatimLineComment" => Self::CommentText,
            b"HTMLStartTagComment" => Self::CommentStartTag,
            b"HTMLEndTagComment" => Self::CommentEndTag,
            _ if name.ends_with(b"Comment") => Self::CommentCommand,
            _ => Self::code(name),
        }
    }

    fn declaration(name: &[u8]) -> Self {
        match name {
            b"TranslationUnitDecl" => Self::TranslationUnit,
            b"NamespaceDecl" => Self::Namespace,
            b"LinkageSpecDecl" | b"ExportDecl" => Self::Linkage,
            b"RecordDecl" | b"CXXRecordDecl" => Self::Record,
            b"ClassTemplateSpecializationDecl" => Self::Specialization,
            b"ClassTemplatePartialSpecializationDecl" => Self::PartialSpecialization,
            b"ClassTemplateDecl" => Self::ClassTemplate,
            b"TypeAliasTemplateDecl" => Self::AliasTemplate,
            b"FunctionTemplateDecl" => Self::FunctionTemplate,
            b"TemplateTypeParmDecl" => Self::TypeParameter,
            b"NonTypeTemplateParmDecl" => Self::ValueParameter,
            b"TemplateTemplateParmDecl" => Self::TemplateParameter,
            b"EnumDecl" => Self::Enum,
            b"EnumConstantDecl" => Self::Enumerator,
            b"TypedefDecl" | b"TypeAliasDecl" => Self::Typedef,
            b"FieldDecl" => Self::Field,
            b"VarDecl" => Self::Variable,
            b"FunctionDecl" => Self::Function,
            b"CXXMethodDecl" | b"CXXConversionDecl" => Self::Method,
            b"CXXConstructorDecl" => Self::Constructor,
            b"CXXDestructorDecl" => Self::Destructor,
            b"ParmVarDecl" => Self::Parameter,
            b"AccessSpecDecl" => Self::AccessLabel,
            b"FriendDecl" => Self::Friend,
            b"UsingShadowDecl" => Self::UsingShadow,
            b"UsingDirectiveDecl" => Self::UsingDirective,
            b"NamespaceAliasDecl" => Self::NamespaceAlias,
            _ => Self::Other,
        }
    }

    fn attribute(name: &[u8]) -> Self {
        match name {
            b"AlignedAttr" => Self::AlignedAttribute,
            b"PackedAttr" => Self::PackedAttribute,
            b"MaxFieldAlignmentAttr" | b"AlignMac68kAttr" => Self::PragmaPackAttribute,
            b"MSVtorDispAttr" => Self::VtordispAttribute,
            b"ModeAttr" => Self::ModeAttribute,
            b"MSInheritanceAttr" => Self::InheritanceAttribute,
            b"MSStructAttr" => Self::MsStructAttribute,
            b"EmptyBasesAttr" => Self::EmptyBasesAttribute,
            b"NoUniqueAddressAttr" => Self::NoUniqueAddressAttribute,
            b"FinalAttr" => Self::FinalAttribute,
            b"OverrideAttr" => Self::OverrideAttribute,
            b"DeprecatedAttr" => Self::DeprecatedAttribute,
            b"UnavailableAttr" => Self::UnavailableAttribute,
            _ => Self::Other,
        }
    }

    fn type_node(name: &[u8]) -> Self {
        match name {
            b"BuiltinType" | b"BitIntType" => Self::BuiltinType,
            b"RecordType" | b"EnumType" => Self::TagType,
            b"TypedefType" => Self::TypedefType,
            b"QualType" => Self::QualifiedType,
            b"PointerType" | b"BlockPointerType" => Self::PointerType,
            b"LValueReferenceType" => Self::LvalueReferenceType,
            b"RValueReferenceType" => Self::RvalueReferenceType,
            b"MemberPointerType" => Self::MemberPointerType,
            b"ConstantArrayType" | b"IncompleteArrayType" => Self::ArrayType,
            b"VariableArrayType" | b"ConstantMatrixType" | b"PipeType" => Self::VariableArrayType,
            b"FunctionProtoType" | b"FunctionNoProtoType" => Self::FunctionType,
            b"VectorType" | b"ExtVectorType" => Self::VectorType,
            b"ComplexType" => Self::ComplexType,
            b"AtomicType" => Self::AtomicType,
            b"ElaboratedType" => Self::ElaboratedType,
            _ => Self::SugarType,
        }
    }

    fn code(name: &[u8]) -> Self {
        match name {
            b"ConstantExpr" => Self::ConstantExpression,
            b"IntegerLiteral" | b"CharacterLiteral" | b"CXXBoolLiteralExpr" => Self::IntegerLiteral,
            b"FloatingLiteral" => Self::FloatLiteral,
            b"StringLiteral" => Self::StringLiteral,
            b"CXXNullPtrLiteralExpr" | b"GNUNullExpr" => Self::NullLiteral,
            b"DeclRefExpr" => Self::Reference,
            b"ImplicitCastExpr" | b"CStyleCastExpr" | b"CXXStaticCastExpr" | b"CXXFunctionalCastExpr" => {
                Self::Cast
            }
            b"UnaryOperator" => Self::Unary,
            b"BinaryOperator" => Self::Binary,
            b"ConditionalOperator" => Self::Conditional,
            b"UnaryExprOrTypeTraitExpr" => Self::SizeOf,
            b"InitListExpr" => Self::InitializerList,
            b"ImplicitValueInitExpr" | b"CXXScalarValueInitExpr" => Self::ValueInitialization,
            b"CXXConstructExpr" | b"CXXTemporaryObjectExpr" => Self::Construction,
            b"CXXDefaultArgExpr" => Self::DefaultArgument,
            b"CXXDefaultInitExpr" => Self::DefaultInitializer,
            b"MemberExpr" => Self::MemberAccess,
            b"ArraySubscriptExpr" => Self::Subscript,
            b"CXXThisExpr" => Self::This,
            b"ParenExpr"
            | b"ExprWithCleanups"
            | b"MaterializeTemporaryExpr"
            | b"CXXBindTemporaryExpr"
            | b"CXXStdInitializerListExpr"
            | b"SubstNonTypeTemplateParmExpr" => Self::Wrapper,
            b"LambdaExpr" => Self::Lambda,
            b"RecoveryExpr" => Self::Recovery,
            b"CompoundStmt" => Self::Block,
            b"DeclStmt" => Self::DeclarationStatement,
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

//! Sorts clang's hundreds of node kinds into the few that programs ask about.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Unit,
    Namespace,
    Record,
    Enum,
    Template,
    Function,
    Parameter,
    Variable,
    Field,
    /// A using-declaration's copy of its target.
    Shadow,
    OtherDeclaration,
    Block,
    Branch,
    Loop,
    Return,
    OtherStatement,
    Call,
    ExplicitCast,
    ImplicitCast,
    Reference,
    Operator,
    Literal,
    OtherExpression,
    Type,
    Attribute,
    Comment,
    Other,
}

impl Class {
    pub(crate) fn of(kind: &str) -> Self {
        let ends = |endings: &[&str]| endings.iter().any(|ending| kind.ends_with(ending));
        match kind {
            "TranslationUnitDecl" => Self::Unit,
            "NamespaceDecl" => Self::Namespace,
            "RecordDecl"
            | "CXXRecordDecl"
            | "ClassTemplateSpecializationDecl"
            | "ClassTemplatePartialSpecializationDecl" => Self::Record,
            "EnumDecl" => Self::Enum,
            "FunctionDecl" | "CXXMethodDecl" | "CXXConstructorDecl" | "CXXDestructorDecl"
            | "CXXConversionDecl" => Self::Function,
            "ParmVarDecl" => Self::Parameter,
            "VarDecl" | "VarTemplateSpecializationDecl" | "DecompositionDecl" => Self::Variable,
            "FieldDecl" => Self::Field,
            "UsingShadowDecl" | "ConstructorUsingShadowDecl" => Self::Shadow,
            "CompoundStmt" | "CXXTryStmt" | "CoroutineBodyStmt" => Self::Block,
            "IfStmt" | "SwitchStmt" => Self::Branch,
            "ForStmt" | "CXXForRangeStmt" | "WhileStmt" | "DoStmt" => Self::Loop,
            "ReturnStmt" | "CoreturnStmt" => Self::Return,
            "ImplicitCastExpr" => Self::ImplicitCast,
            "DeclRefExpr" | "MemberExpr" => Self::Reference,
            "UnaryOperator" | "BinaryOperator" | "CompoundAssignOperator" => Self::Operator,
            "UserDefinedLiteral" => Self::Call,
            "CXXBoolLiteralExpr" | "CXXNullPtrLiteralExpr" => Self::Literal,
            "ExprWithCleanups" => Self::OtherExpression,
            _ if ends(&["TemplateDecl"]) => Self::Template,
            _ if ends(&["Decl"]) => Self::OtherDeclaration,
            _ if ends(&["Stmt", "Directive"]) => Self::OtherStatement,
            _ if ends(&["CallExpr"]) => Self::Call,
            _ if ends(&["CastExpr"]) => Self::ExplicitCast,
            _ if ends(&["Literal"]) => Self::Literal,
            _ if ends(&["Expr", "Operator"]) => Self::OtherExpression,
            _ if ends(&["Type"]) => Self::Type,
            _ if ends(&["Attr"]) => Self::Attribute,
            _ if ends(&["Comment"]) => Self::Comment,
            _ => Self::Other,
        }
    }
}

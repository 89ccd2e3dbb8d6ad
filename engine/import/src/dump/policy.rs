//! Decides which nodes the unit keeps.

use cxxray_model::NodeId;
use rustc_hash::FxHashSet;

use super::fields::Fields;
use super::{Flags, Kind};

/// What the children of a node are read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mode {
    /// The members of a translation unit, namespace or record.
    Scope,
    /// The members of a template's record. Their spelling shows what an instantiation substituted.
    Pattern,
    Friend,
    ClassTemplate {
        is_pattern: bool,
    },
    AliasTemplate,
    /// The first function of a function template is the pattern, and the rest are instances.
    FunctionTemplate {
        has_passed_pattern: bool,
    },
    Function {
        keeps_body: bool,
    },
    /// The declarations in a statement.
    Local,
    /// Code that is read only for what it does with pointer members.
    Body {
        finds_locals: bool,
    },
    /// A lambda, whose first child is its closure type.
    Lambda,
    /// What belongs to a field, variable, enum, enumerator, typedef, argument or attribute.
    Details,
    /// A template parameter, whose default is dependent and so is kept without its type nodes.
    Parameter,
    Type,
    Code,
    /// The initializer of a variable, which matters only if it is a single value.
    Scalar,
    /// A list in such an initializer. Tables can be huge, so only the first element is read.
    Braces,
    /// Nothing more.
    Done,
    Comment,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Action {
    /// Keep the node and read its children.
    Keep(Mode),
    /// Keep the node and pass over its children.
    Leaf {
        finds_locals: bool,
    },
    /// Read its children as if they were its parent's.
    Through(Mode),
    Skip {
        finds_locals: bool,
    },
}

const SKIP: Action = Action::Skip { finds_locals: false };
const SEARCH: Action = Action::Skip { finds_locals: true };
const LEAF: Action = Action::Leaf { finds_locals: false };

impl Mode {
    /// What to do with a child, judging by its kind alone.
    pub(super) fn action(self, kind: Kind) -> Action {
        match (self, kind) {
            (Self::Comment, _) => Action::Through(Self::Comment),
            (Self::Body { finds_locals: true }, Kind::DeclarationStatement) => Action::Through(Self::Local),
            (Self::Body { finds_locals: true }, Kind::Lambda) => Action::Through(Self::Lambda),
            (Self::Body { finds_locals }, _) => Action::Skip { finds_locals },
            (Self::Pattern, _) => Self::in_pattern(kind),
            (Self::Scope | Self::Details | Self::Function { .. }, Kind::Comment) => {
                Action::Keep(Self::Comment)
            }
            (Self::Scope | Self::Details | Self::Scalar | Self::Function { .. }, _)
                if kind.is_attribute() =>
            {
                Action::Keep(Self::Details)
            }
            (Self::Scope, _) => Self::in_scope(kind),

            (Self::Friend, Kind::ClassTemplate | Kind::Record | Kind::Function) => Self::in_scope(kind),

            (Self::ClassTemplate { .. } | Self::AliasTemplate, _) if kind.is_template_parameter() => {
                Action::Keep(Self::Parameter)
            }
            (Self::ClassTemplate { .. }, Kind::Record) => Action::Keep(Self::Pattern),
            (Self::ClassTemplate { is_pattern: false }, Kind::Specialization) => Action::Keep(Self::Scope),
            (Self::AliasTemplate, Kind::Typedef) => LEAF,
            (Self::Parameter, Kind::TemplateArgument) => Action::Keep(Self::Code),

            (Self::FunctionTemplate { has_passed_pattern: true }, _) if kind.is_function() => {
                Action::Leaf { finds_locals: true }
            }
            (Self::Function { .. }, Kind::Parameter) => LEAF,
            (Self::Function { keeps_body: true }, Kind::MemberInitializer | Kind::Block) => {
                Action::Keep(Self::Code)
            }
            (Self::Function { .. }, Kind::MemberInitializer) => SEARCH,
            (Self::Function { .. }, _) if kind.is_code() => Action::Leaf { finds_locals: true },

            (Self::Local, Kind::Variable) => SEARCH,
            (Self::Local, Kind::Function) => SKIP,
            (Self::Local, _) | (Self::Lambda, Kind::Record) => Self::in_scope(kind),

            (Self::Details, Kind::Enumerator | Kind::TemplateArgument) => Action::Keep(Self::Details),
            (Self::Details, Kind::Absent) => LEAF,
            (Self::Details | Self::Type, _) if kind.is_type() => Action::Keep(Self::Type),
            (Self::Scalar, Kind::Comment) => Action::Keep(Self::Comment),
            (Self::Scalar, Kind::InitializerList) => Action::Keep(Self::Braces),
            (Self::Braces, _) => Self::Scalar.action(kind),
            (Self::Details | Self::Code | Self::Scalar, _) if kind.is_code() => match kind {
                Kind::Code | Kind::Lambda | Kind::Recovery | Kind::DeclarationStatement => LEAF,
                Kind::SizeOf | Kind::DefaultArgument | Kind::DefaultInitializer => LEAF,
                _ => Action::Keep(if self == Self::Scalar { self } else { Self::Code }),
            },
            _ => SKIP,
        }
    }

    fn in_scope(kind: Kind) -> Action {
        match kind {
            Kind::TranslationUnit | Kind::Namespace | Kind::Linkage | Kind::Record | Kind::Specialization => {
                Action::Keep(Self::Scope)
            }
            Kind::PartialSpecialization => Action::Keep(Self::Pattern),
            Kind::ClassTemplate => Action::Keep(Self::ClassTemplate { is_pattern: false }),
            Kind::AliasTemplate => Action::Keep(Self::AliasTemplate),
            Kind::FunctionTemplate => Action::Keep(Self::FunctionTemplate { has_passed_pattern: false }),
            Kind::Friend => Action::Through(Self::Friend),
            Kind::Enum | Kind::Typedef | Kind::Field | Kind::TemplateArgument => Action::Keep(Self::Details),
            Kind::Variable => Action::Keep(Self::Scalar),
            Kind::Function => Action::Leaf { finds_locals: true },
            Kind::Method | Kind::Constructor | Kind::Destructor => {
                Action::Keep(Self::Function { keeps_body: false })
            }
            // Clang 22 repeats the target of a using-declaration as its child.
            Kind::UsingShadow | Kind::UsingDirective | Kind::NamespaceAlias | Kind::AccessLabel => LEAF,
            _ => SKIP,
        }
    }

    fn in_pattern(kind: Kind) -> Action {
        match kind {
            Kind::Record | Kind::Specialization | Kind::PartialSpecialization => Action::Keep(Self::Pattern),
            Kind::ClassTemplate => Action::Keep(Self::ClassTemplate { is_pattern: true }),
            Kind::Enum => Action::Keep(Self::Pattern),
            Kind::Field | Kind::Enumerator => Action::Keep(Self::Code),
            Kind::Variable | Kind::TemplateArgument => LEAF,
            _ if kind.is_template_parameter() => LEAF,
            _ => SKIP,
        }
    }

    /// The mode for the children after one of this kind.
    pub(super) fn after(self, kind: Kind) -> Self {
        match self {
            Self::FunctionTemplate { .. } if kind.is_function() => {
                Self::FunctionTemplate { has_passed_pattern: true }
            }
            Self::Braces | Self::Lambda => Self::Done,
            _ => self,
        }
    }
}

/// What has been seen so far, which settles the cases that a node's kind does not.
#[derive(Default)]
pub(super) struct Policy {
    /// The records of templates.
    patterns: FxHashSet<NodeId>,
    /// The types and type declarations already kept.
    seen: FxHashSet<NodeId>,
}

impl Policy {
    /// Corrects `action` once the node's keys are known, and sets the flags that follow from its place.
    pub(super) fn refine(&mut self, mode: Mode, action: Action, node: &mut Fields) -> Action {
        node.flags.set(Flags::FRIEND, mode == Mode::Friend);
        // A member of a template can be defined outside it.
        let action = if self.patterns.contains(&node.context) { Mode::in_pattern(node.kind) } else { action };
        let is_pattern = mode == Mode::Pattern
            || self.patterns.contains(&node.context)
            || matches!(action, Action::Keep(Mode::Pattern | Mode::ClassTemplate { is_pattern: true }));
        if is_pattern {
            // An instantiation lists the enumerators of any other.
            if node.kind == Kind::Enum && !node.flags.contains(Flags::SCOPED) {
                return SKIP;
            }
            node.flags |= Flags::PATTERN;
            if node.kind.is_record() {
                self.patterns.insert(node.id);
            }
            return action;
        }

        let is_implicit = node.flags.contains(Flags::IMPLICIT);
        match node.kind {
            Kind::Record | Kind::Specialization | Kind::Enum | Kind::Typedef
                if node.flags.contains(Flags::DECLARATION) && !self.seen.insert(node.id) =>
            {
                SKIP
            }
            kind if kind.is_type() && !self.seen.insert(node.id) => {
                node.flags |= Flags::REPEATED;
                LEAF
            }
            // An implicit constructor's type spells the arguments of a specialization.
            Kind::Constructor if is_implicit => LEAF,
            Kind::Method | Kind::Destructor if is_implicit => SKIP,
            // Whether a friend has its body here tells how it is linked.
            Kind::Function if mode == Mode::Friend => Action::Keep(Mode::Function { keeps_body: false }),
            Kind::Constructor if mode == Mode::Scope && takes_nothing(node) => {
                Action::Keep(Mode::Function { keeps_body: true })
            }
            _ => action,
        }
    }
}

fn takes_nothing(function: &Fields) -> bool {
    function.ty.bytes().starts_with(b"void ()")
}

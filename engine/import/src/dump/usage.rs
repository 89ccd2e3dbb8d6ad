//! Finds what function bodies do with pointer members, as their nodes close.

use cxxray_model::{NodeId, Usage};
use rustc_hash::FxHashMap;

use super::Flags;
use super::fields::Fields;

/// What is done with each field, by the id of its declaration.
pub(crate) type Usages = FxHashMap<NodeId, Usage>;

/// What an expression comes to, as far as that says anything of a pointer.
#[derive(Clone, Copy, Default)]
pub(super) enum Meaning {
    #[default]
    Other,
    Pointer(NodeId),
    Allocator(Allocator),
    Allocation(Allocator),
    Free,
}

#[derive(Clone, Copy)]
pub(super) enum Allocator {
    New,
    ArrayNew,
    Malloc,
    Strdup,
}

#[derive(Clone, Copy, Default)]
enum Operation {
    #[default]
    Other,
    Is(Meaning),
    Convert,
    Step,
    Assign,
    Initialize(NodeId),
    Call,
    Delete(Allocator),
}

/// A node that is open, with the meanings of its first two children.
#[derive(Clone, Copy, Default)]
pub(super) struct Expression {
    operation: Operation,
    operands: [Meaning; 2],
    count: usize,
}

impl Expression {
    pub(super) fn of(node: &Fields) -> Self {
        let new = if node.flags.contains(Flags::ARRAY) { Allocator::ArrayNew } else { Allocator::New };
        let operation = match (node.kind_name, node.name.bytes()) {
            (b"MemberExpr", _) if node.has_pointer_type() && !node.ty.bytes().ends_with(b"]") => {
                Operation::Is(Meaning::Pointer(node.member))
            }
            (b"DeclRefExpr" | b"UnresolvedLookupExpr", name) => Operation::Is(match name {
                b"malloc" | b"calloc" | b"realloc" => Meaning::Allocator(Allocator::Malloc),
                b"strdup" | b"_strdup" => Meaning::Allocator(Allocator::Strdup),
                b"free" => Meaning::Free,
                _ => Meaning::Other,
            }),
            (b"CXXNewExpr", _) if !node.flags.contains(Flags::PLACEMENT) => {
                Operation::Is(Meaning::Allocation(new))
            }
            (b"CXXDeleteExpr", _) => Operation::Delete(new),
            (b"ArraySubscriptExpr", _) | (b"UnaryOperator", b"++" | b"--") => Operation::Step,
            (b"BinaryOperator" | b"CompoundAssignOperator", b"+" | b"-" | b"+=" | b"-=") => Operation::Step,
            (b"BinaryOperator", b"=") => Operation::Assign,
            (b"CXXCtorInitializer", _) => Operation::Initialize(node.target),
            (b"FieldDecl", _) => Operation::Initialize(node.id),
            (b"CallExpr", _) => Operation::Call,
            (b"ParenExpr" | b"ExprWithCleanups", _) => Operation::Convert,
            (b"InitListExpr", _) if node.has_pointer_type() => Operation::Convert,
            (_, b"PointerToBoolean" | b"PointerToIntegral") => Operation::Other,
            (kind, _) if kind.ends_with(b"CastExpr") => Operation::Convert,
            _ => Operation::Other,
        };
        Self { operation, ..Self::default() }
    }

    pub(super) fn add_operand(&mut self, meaning: Meaning) {
        if let Some(operand) = self.operands.get_mut(self.count) {
            *operand = meaning;
            self.count += 1;
        }
    }

    /// Notes what it does with a pointer, and gives its own meaning.
    pub(super) fn close(self, usages: &mut Usages) -> Meaning {
        use Meaning::{Allocation, Pointer};
        match (self.operation, self.operands) {
            (Operation::Is(meaning), _) | (Operation::Convert, [meaning, _]) => return meaning,
            (Operation::Call, [Meaning::Allocator(allocator), _]) => return Allocation(allocator),
            (Operation::Call, [Meaning::Free, Pointer(field)]) => {
                usages.entry(field).or_default().has_free = true
            }
            (Operation::Step, [Pointer(field), _]) => usages.entry(field).or_default().is_indexed = true,
            (Operation::Assign, [Pointer(field), Allocation(allocator)])
            | (Operation::Initialize(field), [Allocation(allocator), _])
            | (Operation::Delete(allocator), [Pointer(field), _]) => {
                let usage = usages.entry(field).or_default();
                match allocator {
                    Allocator::New => usage.has_new = true,
                    Allocator::ArrayNew => usage.has_array_new = true,
                    Allocator::Malloc => usage.has_malloc = true,
                    Allocator::Strdup => usage.has_strdup = true,
                }
            }
            _ => {}
        }
        Meaning::Other
    }
}

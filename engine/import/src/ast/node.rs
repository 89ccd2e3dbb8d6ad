//! One node, and the ways to move from it.

use std::fmt;
use std::hash::{Hash, Hasher};

use cxxray_model::{Decl, Model, NodeId, Order};

use super::outline::Entry;
use super::typed::Typed;
use super::{Ast, Details, Error};
use crate::dump::raw::{Class, Marks, read_details};

/// Most nodes say all that they have in so many bytes.
const USUAL_NODE_BYTES: usize = 8 * 1024;

/// A node of an [`Ast`]. Only [`Node::details`] reads the file.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(super) ast: &'a Ast,
    pub(super) index: u32,
}

/// The families of node kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Category {
    /// A declaration, or the translation unit.
    Declaration,
    /// A statement.
    Statement,
    /// An expression.
    Expression,
    /// A type.
    Type,
    /// An attribute.
    Attribute,
    /// A comment, or a part of one.
    Comment,
    /// A template argument, a member initializer, an empty slot and the like.
    Other,
}

impl<'a> Node<'a> {
    /// Clang's name for what it is, such as `FieldDecl`. An empty slot has none.
    pub fn kind(self) -> &'a str {
        &self.ast.outline.kinds.names[usize::from(self.entry().kind)].0
    }

    /// The family of its kind.
    pub fn category(self) -> Category {
        use Class::*;
        match self.class() {
            Unit | Namespace | Record | Enum | Template | Function | Parameter | Variable | Field
            | Shadow | OtherDeclaration => Category::Declaration,
            Block | Branch | Loop | Return | OtherStatement => Category::Statement,
            Call | ExplicitCast | ImplicitCast | Reference | Operator | Literal | OtherExpression => {
                Category::Expression
            }
            Type => Category::Type,
            Attribute => Category::Attribute,
            Comment => Category::Comment,
            Other => Category::Other,
        }
    }

    /// The name that it declares or refers to, or nothing.
    pub fn name(self) -> &'a str {
        self.entry().name.and_then(|name| self.ast.outline.names.0.resolve(name)).unwrap_or_default()
    }

    /// Clang's id, which changes with every run. Some nodes have none, and some share one.
    pub fn id(self) -> Option<NodeId> {
        Some(self.entry().id).filter(|&id| id != NodeId::default())
    }

    /// Where it starts in the text of the dump, which tells it from all other nodes.
    pub fn offset(self) -> u64 {
        self.entry().offset
    }

    /// The path, line and column of a declaration's name, or of the start of anything else.
    pub fn location(self) -> Option<(&'a str, u32, u32)> {
        let (file, line, column) = self.entry().place?;
        Some((&self.ast.outline.files[file].path, line, column))
    }

    /// Whether it lies in a file of the user or of one of their libraries, and not of the system.
    pub fn is_mine(self) -> bool {
        self.entry().place.is_some_and(|(file, ..)| !self.ast.outline.files[file].is_system)
    }

    /// Whether the compiler added it, as it does special members and conversions.
    pub fn is_implicit(self) -> bool {
        self.entry().marks.contains(Marks::IMPLICIT) || self.class() == Class::ImplicitCast
    }

    /// Reads its type, range and attributes from the file.
    pub fn details(self) -> Result<Details, Error> {
        let &Entry { offset, before: (file, line), .. } = self.entry();
        let file = file.map_or("", |file| &self.ast.outline.files[file].path);
        let mut length = USUAL_NODE_BYTES;
        loop {
            let bytes = self.ast.text.borrow_mut().read(offset, length)?;
            match read_details(&bytes, offset, file, line) {
                Ok(Some(details)) => return Ok(details),
                Ok(None) if bytes.len() == length => length *= 4,
                Err(error @ crate::LoadError::OverLimit { .. }) => return Err(error.into()),
                // The scanner has read these bytes without fault.
                _ => return Err(Error::Changed),
            }
        }
    }

    /// The node that it is written in.
    pub fn parent(self) -> Option<Self> {
        Some(self.ast.node(self.entry().parent)).filter(|parent| parent.index != self.index)
    }

    /// Its parent, that node's parent, and so on.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    /// Its children, in order.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.ast.siblings(self.index + 1, self.entry().end)
    }

    /// Itself and all below it, each node before its children.
    pub fn subtree(self) -> impl ExactSizeIterator<Item = Self> {
        (self.index..self.entry().end).map(|index| self.ast.node(index))
    }

    /// The same node as one of the [`typed`](super::typed) kinds, if it is of that kind.
    pub fn cast<T: Typed<'a>>(self) -> Option<T> {
        T::cast(self)
    }

    /// The declaration that one of its attributes refers to. Clang leaves some out of the dump.
    pub fn resolve(self, target: NodeId) -> Option<Self> {
        let targets = self.ast.targets.get_or_init(|| {
            let declarations = self.ast.nodes().filter(|node| node.category() == Category::Declaration);
            let mut targets = self.ast.outline.labels.clone();
            targets.extend(declarations.map(|node| (node.entry().id.0, node.index)));
            targets.order();
            targets
        });
        let first = targets.partition_point(|&(id, _)| id < target.0);
        let found = targets[first..].iter().take_while(|&&(id, _)| id == target.0);
        // Ids are addresses, so two translation units may use the same one for different things.
        let unit = self.unit();
        let in_unit = found.map(|&(_, index)| self.ast.node(index)).filter(|node| node.unit() == unit);
        in_unit.min_by_key(|node| node.is_repeat())
    }

    /// The record, enum or alias that it is in the model of the same dump.
    pub fn decl(self, model: &Model) -> Option<Decl> {
        model.decls().find(|&decl| {
            model.header(decl).span.start == self.offset() && self.ast.node_of(model, decl).is_some()
        })
    }

    /// Whether it is a stub or a copy of a declaration that stands elsewhere.
    pub(super) fn is_repeat(self) -> bool {
        !self.entry().marks.contains(Marks::WHOLE) || self.ancestors().any(|it| it.class() == Class::Shadow)
    }

    fn unit(self) -> Option<Self> {
        self.ancestors().last().or(Some(self)).filter(|root| root.class() == Class::Unit)
    }

    pub(crate) fn class(self) -> Class {
        self.ast.outline.kinds.names[usize::from(self.entry().kind)].1
    }

    pub(super) fn entry(self) -> &'a Entry {
        &self.ast.outline.entries[self.index as usize]
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.ast, other.ast) && self.index == other.index
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.index.hash(state);
    }
}

/// Its kind and name.
impl fmt::Display for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.kind().is_empty() { "(none)" } else { self.kind() };
        if self.name().is_empty() { f.write_str(kind) } else { write!(f, "{kind} {}", self.name()) }
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} at byte {}", self.offset())
    }
}

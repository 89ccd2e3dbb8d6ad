//! What the reader keeps of a translation unit: declarations, with their types and initializers.

use std::ops::Index;

use cxxray_model::{Arena, DumpSpan, FileId, Id, Location, NodeId, SourceFile, typed_id};
use string_interner::{DefaultStringInterner, DefaultSymbol};

use super::Kind;
use super::usage::Usages;

typed_id! {
    /// A node of a unit. Nodes are numbered in dump order, so a parent comes before its children.
    pub(crate) NodeIndex;
}

impl NodeIndex {
    pub(crate) const ROOT: Self = Self(0);
    pub(crate) const LAST: Self = Self(u32::MAX);
}

/// A string of a unit. The default one is empty.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Text(Option<DefaultSymbol>);

impl Text {
    pub(crate) fn is_empty(self) -> bool {
        self.0.is_none()
    }
}

bitflags::bitflags! {
    /// The yes-or-no properties of a node.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct Flags: u64 {
        const IMPLICIT = 1 << 0;
        const INVALID = 1 << 1;
        /// It has a `loc`, which a mere reference to a specialization has not.
        const DECLARATION = 1 << 2;
        /// A record with its members, or a function with its body.
        const DEFINITION = 1 << 3;
        /// It is part of a template, so its types may depend on parameters.
        const PATTERN = 1 << 4;
        const FRIEND = 1 << 5;
        const INLINE = 1 << 6;
        const STATIC = 1 << 7;
        const THREAD_LOCAL = 1 << 8;
        const VIRTUAL = 1 << 9;
        const PURE = 1 << 10;
        const DELETED = 1 << 11;
        const DEFAULTED = 1 << 12;
        const MUTABLE = 1 << 13;
        const BIT_FIELD = 1 << 14;
        const HAS_INITIALIZER = 1 << 15;
        const CLASS = 1 << 16;
        const UNION = 1 << 17;
        const PROTECTED = 1 << 18;
        const PRIVATE = 1 << 19;
        const SCOPED = 1 << 20;
        const PACK = 1 << 21;
        const NULL_POINTER = 1 << 22;
        const INHERITED = 1 << 23;
        const CONST = 1 << 24;
        const VOLATILE = 1 << 25;
        const VARIADIC = 1 << 26;
        const NOEXCEPT = 1 << 27;
        const LVALUE_THIS = 1 << 28;
        const RVALUE_THIS = 1 << 29;
        /// An initializer list whose first child fills the elements that the others leave out.
        const HAS_FILLER = 1 << 30;
        /// A type whose children are left out, because an earlier node with its id has them.
        const REPEATED = 1 << 31;
        const POD = 1 << 32;
        const TRIVIAL = 1 << 33;
        const STANDARD_LAYOUT = 1 << 34;
        const TRIVIALLY_COPYABLE = 1 << 35;
        /// A class with no state, or a block with no statement.
        const EMPTY = 1 << 36;
        const POLYMORPHIC = 1 << 37;
        const ABSTRACT = 1 << 38;
        const AGGREGATE = 1 << 39;
        const LAMBDA = 1 << 40;
        const USER_CONSTRUCTOR = 1 << 41;
        const USER_DESTRUCTOR = 1 << 42;
        /// A record that is not a C one.
        const CXX = 1 << 43;
        /// Its location is the use of a macro.
        const FROM_MACRO = 1 << 44;
        const EXTERN = 1 << 45;
        const CONSTEXPR = 1 << 46;
        const CONSTEVAL = 1 << 47;
        /// `new[]` or `delete[]`.
        const ARRAY = 1 << 48;
        const PLACEMENT = 1 << 49;
        const PASSES_IN_REGISTERS = 1 << 50;
        /// Some code names it.
        const USED = 1 << 51;
    }
}

/// One kept node. An id of 0 means that there is none.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) kind: Kind,
    pub(crate) flags: Flags,
    pub(crate) id: NodeId,
    /// Its name, operator or kind of cast.
    pub name: Text,
    /// Its literal value, its number of elements, the text of a comment, or the symbol of a user's function or variable.
    pub value: Text,
    /// Its type as written, or the fixed underlying type of an enum.
    pub ty: Text,
    /// Its type with the outermost aliases replaced, where that differs.
    pub(crate) desugared: Text,
    /// The declaration that it refers to. For a declaration, the alias that its type names.
    pub(crate) target: NodeId,
    /// An earlier declaration of the same entity.
    pub(crate) previous: NodeId,
    /// The declaration that it belongs to, where that is not the one it is written in.
    pub(crate) context: NodeId,
    pub(crate) location: Option<Location>,
    pub(crate) span: DumpSpan,
    /// The root is its own parent.
    pub(crate) parent: NodeIndex,
    /// The index after its last descendant.
    pub(crate) end: NodeIndex,
}

impl Node {
    pub(crate) fn has(&self, flags: Flags) -> bool {
        self.flags.intersects(flags)
    }

    /// Its type with as much sugar removed as the dump removes.
    pub(crate) fn plainest_type(&self) -> Text {
        if self.desugared.is_empty() { self.ty } else { self.desugared }
    }
}

/// One translation unit.
#[derive(Default)]
pub(crate) struct Unit {
    pub(super) nodes: Arena<NodeIndex, Node>,
    strings: DefaultStringInterner,
    pub(crate) files: Arena<FileId, SourceFile>,
    /// The file and line of the first sign of a compile error. The file may be unknown.
    pub(crate) failure: Option<(Option<FileId>, u32)>,
    /// Whether the root stands in for a translation unit that `-ast-dump-filter` left out.
    pub(crate) is_filtered: bool,
    pub(crate) mangled_name: Option<String>,
    pub(crate) layout_text: String,
    pub(crate) usages: Usages,
}

impl Unit {
    pub(crate) fn nodes(&self) -> impl Iterator<Item = (NodeIndex, &Node)> {
        self.nodes.iter()
    }

    pub(crate) fn children(&self, parent: NodeIndex) -> impl Iterator<Item = (NodeIndex, &Node)> {
        let end = self[parent].end;
        let first = Some(NodeIndex::new(parent.index() + 1)).filter(|&first| first < end);
        std::iter::successors(first, move |&child| Some(self[child].end).filter(|&next| next < end))
            .map(|child| (child, &self[child]))
    }

    pub(crate) fn children_of_kind(
        &self,
        parent: NodeIndex,
        is_wanted: impl Fn(Kind) -> bool,
    ) -> impl Iterator<Item = (NodeIndex, &Node)> {
        self.children(parent).filter(move |(_, child)| is_wanted(child.kind))
    }

    pub(crate) fn child(&self, parent: NodeIndex, kind: Kind) -> Option<(NodeIndex, &Node)> {
        self.children(parent).find(|(_, child)| child.kind == kind)
    }

    /// The parameters of a template or partial specialization.
    pub(crate) fn template_parameters(&self, owner: NodeIndex) -> impl Iterator<Item = (NodeIndex, &Node)> {
        // A class template's come before its specializations, of which there can be tens of thousands.
        let are_first = self[owner].kind == Kind::ClassTemplate;
        self.children(owner)
            .take_while(move |(_, child)| !are_first || child.kind != Kind::Specialization)
            .filter(|(_, child)| child.kind.is_template_parameter())
    }

    /// `index` and the nodes that it is written in, innermost first.
    pub(crate) fn ancestors(&self, index: NodeIndex) -> impl Iterator<Item = NodeIndex> {
        std::iter::successors(Some(index), |&index| (index != NodeIndex::ROOT).then(|| self[index].parent))
    }

    /// Computes a result for each node under `root` from the results of its children, without recursion.
    pub(crate) fn fold<T>(&self, root: NodeIndex, mut combine: impl FnMut(NodeIndex, Vec<T>) -> T) -> T {
        let mut open = Vec::new();
        let (mut current, mut results) = (root, Vec::new());
        let mut next = NodeIndex::new(root.index() + 1);
        loop {
            if next < self[current].end {
                open.push((current, std::mem::take(&mut results)));
                current = next;
                next = NodeIndex::new(next.index() + 1);
                continue;
            }
            let result = combine(current, results);
            let Some(parent) = open.pop() else { return result };
            (current, results) = parent;
            results.push(result);
        }
    }

    /// The text with these characters, if any node has it.
    pub(crate) fn find_text(&self, text: &str) -> Option<Text> {
        self.strings.get(text).map(|symbol| Text(Some(symbol)))
    }

    pub(super) fn intern(&mut self, text: &str) -> Text {
        Text((!text.is_empty()).then(|| self.strings.get_or_intern(text)))
    }
}

impl Index<NodeIndex> for Unit {
    type Output = Node;

    fn index(&self, index: NodeIndex) -> &Node {
        &self.nodes[index]
    }
}

impl Index<Text> for Unit {
    type Output = str;

    fn index(&self, text: Text) -> &str {
        text.0.and_then(|symbol| self.strings.resolve(symbol)).unwrap_or_default()
    }
}

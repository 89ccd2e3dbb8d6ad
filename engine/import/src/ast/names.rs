//! Qualified names, and finding nodes by them.

use cxxray_model::Order;
use string_interner::Symbol;

use super::{Ast, Category, Node};
use crate::dump::raw::{Class, Marks};

/// Scopes nest no deeper than this, unless a damaged dump makes them a cycle.
const MAX_SCOPES: usize = 256;

impl<'a> Node<'a> {
    /// A declaration's name after those of its scopes, without template arguments and inline namespaces.
    pub fn qualified_name(self) -> String {
        if self.category() != Category::Declaration || self.name().is_empty() {
            return self.name().to_owned();
        }
        let mut names: Vec<&str> = self.scopes().map(Node::own_name).collect();
        names.reverse();
        names.push(self.own_name());
        names.join("::")
    }

    /// The name of the declaration that it is or lies in.
    #[doc(hidden)]
    pub fn owner_name(self) -> String {
        let is_named = |node: &Self| node.category() == Category::Declaration && !node.name().is_empty();
        let owner = if is_named(&self) { Some(self) } else { self.scopes().next() };
        owner.map(Self::qualified_name).unwrap_or_default()
    }

    /// Clang writes the constructor of a template as `vector<T, A>`.
    fn own_name(self) -> &'a str {
        let name = self.name();
        if name.starts_with("operator") { name } else { name.split('<').next().unwrap_or(name) }
    }

    /// The named scopes that it belongs to, innermost first.
    fn scopes(self) -> impl Iterator<Item = Self> {
        let around = |node: &Self| {
            let context = node.ast.outline.contexts.get(&node.index);
            context.and_then(|&id| node.resolve(id)).or_else(|| node.parent())
        };
        let is_scope = |node: &Self| {
            matches!(node.class(), Class::Namespace | Class::Record | Class::Enum | Class::Function)
                && !node.name().is_empty()
                && !node.entry().marks.contains(Marks::INLINE)
        };
        let all = std::iter::successors(around(&self), around);
        all.take(self.ancestors().count() + MAX_SCOPES).filter(is_scope)
    }

    pub(super) fn is_definition(self) -> bool {
        let defines = |node: Self| match node.class() {
            Class::Record => node.entry().marks.contains(Marks::COMPLETE),
            Class::Function => node.children().any(|child| child.class() == Class::Block),
            _ => node.children().any(|child| child.category() != Category::Comment),
        };
        match self.class() {
            Class::Template => self.children().find(|it| it.name() == self.name()).is_some_and(defines),
            _ => defines(self),
        }
    }

    /// Sorts first what someone who types a name most likely means.
    #[doc(hidden)]
    pub fn unlikeliness(self) -> [bool; 5] {
        let is_declaration = self.category() == Category::Declaration;
        let is_local = matches!(self.class(), Class::Parameter)
            || self.parent().is_some_and(|parent| parent.category() == Category::Statement);
        let is_copy = self.is_implicit() || is_declaration && self.is_repeat();
        [!is_declaration, is_copy, !self.is_mine(), is_local, !self.is_definition()]
    }
}

impl Ast {
    /// The declarations with this name, the likeliest first: a definition before a mere declaration.
    ///
    /// The name may leave out outer scopes. If any declaration has it in full, only those are given.
    pub fn find(&self, name: &str) -> Vec<Node<'_>> {
        let name = name.trim();
        let (whole, ending) = (name.trim_start_matches("::"), format!("::{name}"));
        let is_candidate = |node: &Node| {
            node.category() == Category::Declaration
                && !node.name().is_empty()
                && name.ends_with(node.own_name())
        };
        let (mut exact, mut partial) = (Vec::new(), Vec::new());
        for node in self.nodes().filter(is_candidate).filter(|node| !node.is_repeat()) {
            match node.qualified_name() {
                own if own == whole => exact.push(node),
                own if own.ends_with(&ending) => partial.push(node),
                _ => {}
            }
        }
        // The C library's `index` must not hide the user's `sim::index`.
        let is_hiding = !exact.iter().any(|node| node.is_mine()) && partial.iter().any(|node| node.is_mine());
        let mut found = if exact.is_empty() || is_hiding { partial } else { exact };
        found.order_by_cached_key(|&node| (node.unlikeliness(), node.scopes().count()));
        found
    }

    /// The nodes whose kind and name hold these texts, in any case, in the order of the dump.
    ///
    /// A text that is the whole of some kind matches only that kind. A name with `::` is matched against
    /// qualified names. An empty text matches everything.
    pub fn search(&self, kind: &str, name: &str) -> impl Iterator<Item = Node<'_>> {
        let search = Search::new(self, "", kind, name);
        self.nodes().filter(move |&node| search.matches(node))
    }
}

/// A query, answered once for each distinct kind and name.
pub struct Search {
    kinds: Vec<bool>,
    /// By symbol, if a name was asked for.
    names: Option<Vec<bool>>,
    qualified: Option<String>,
    outer: String,
    identifier: String,
}

impl Search {
    /// `outer` goes before each qualified name, for a tree that holds one declaration.
    pub fn new(ast: &Ast, outer: &str, kind: &str, name: &str) -> Self {
        let (kind, name) = (kind.trim().to_lowercase(), name.trim().to_lowercase());
        let kinds: Vec<String> = ast.outline.kinds.names.iter().map(|it| it.0.to_lowercase()).collect();
        let is_whole = !kind.is_empty() && kinds.contains(&kind);
        let identifier = name.rsplit("::").next().unwrap_or_default().to_owned();
        let holds = |(_, own): (_, &str)| own.to_lowercase().contains(&identifier);
        Self {
            kinds: kinds
                .iter()
                .map(|own| if is_whole { *own == kind } else { own.contains(&kind) })
                .collect(),
            names: (!name.is_empty()).then(|| ast.outline.names.0.iter().map(holds).collect()),
            qualified: name.contains("::").then_some(name),
            outer: outer.to_owned(),
            identifier,
        }
    }

    /// Whether the search finds this node.
    pub fn matches(&self, node: Node) -> bool {
        let entry = node.entry();
        self.kinds[usize::from(entry.kind)]
            && self.names.as_ref().is_none_or(|names| entry.name.is_some_and(|name| names[name.to_usize()]))
            && (self.qualified.as_ref()).is_none_or(|wanted| {
                format!("::{}{}", self.outer, node.qualified_name()).to_lowercase().contains(wanted)
            })
    }

    /// Whether the name that was asked for is all of a node's name.
    pub fn is_exact(&self, node: Node) -> bool {
        node.own_name().eq_ignore_ascii_case(&self.identifier)
    }
}

//! The syntax tree of a type or of a whole dump, which is read when a view first asks for it.

mod describe;
mod graph;
mod rows;

use std::cmp::Reverse;

use cxxray_import::ast::{self, Ast, Category, Indexer, Node, Search};
use cxxray_model::{Decl, NodeId, Order};
use cxxray_protocol::Error;
use cxxray_protocol::ast::{Hit, Hits, Scope, SearchNodes, Status};
use rustc_hash::FxHashMap;

use super::spelling::place;
use super::{Dump, MAX_ROWS};

/// Other questions wait while so many of the indexer's steps are taken.
const STEPS_IN_A_TURN: usize = 2;

/// Ends the address of the definition of a method.
const BODY: &str = ".body";

/// The trees that have been read.
#[derive(Default)]
pub(super) struct Trees {
    /// By input.
    whole: FxHashMap<u32, Ast>,
    indexers: FxHashMap<u32, Indexer>,
    /// The declaration that was last read on its own.
    part: Option<(Decl, Ast)>,
}

impl Dump {
    pub(super) fn input_names(&self) -> Vec<String> {
        let name =
            |input| self.originals.dump(input).map_or_else(|| format!("Dump {}", input + 1), |it| it.name);
        (0..self.model.origin().inputs).map(name).collect()
    }

    pub(super) fn prepare_tree(&mut self, scope: &Scope) -> Result<Status, Error> {
        let (input, decl) = self.locate(scope)?;
        let trees = &mut self.trees;
        if trees.whole.contains_key(&input) || trees.part.as_ref().is_some_and(|part| Some(part.0) == decl) {
            return Ok(Status::Ready(input));
        }
        let Some(original) = self.originals.dump(input) else { return Ok(Status::NeedsDump) };
        if let Some((decl, again)) = decl.zip(self.originals.dump(input))
            && let Some(ast) = Ast::of_declaration(again.source, &self.model, decl).map_err(Error::ast)?
        {
            trees.part = Some((decl, ast));
            return Ok(Status::Ready(input));
        }
        let mut indexer = trees
            .indexers
            .remove(&input)
            .map_or_else(|| Indexer::new(original.source), Ok)
            .map_err(Error::ast)?;
        for _ in 0..STEPS_IN_A_TURN {
            if !indexer.step().map_err(Error::ast)? {
                trees.whole.insert(input, indexer.finish().map_err(Error::ast)?);
                return Ok(Status::Ready(input));
            }
        }
        let status = Status::Reading(indexer.bytes_read(), original.bytes);
        trees.indexers.insert(input, indexer);
        Ok(status)
    }

    /// The tree of a scope, which is read now if it has not been.
    pub(super) fn tree(&mut self, scope: &Scope) -> Result<Tree<'_>, Error> {
        while matches!(self.prepare_tree(scope)?, Status::Reading(..)) {}
        let (input, decl) = self.locate(scope)?;
        let part = self.trees.part.as_ref().filter(|part| Some(part.0) == decl).map(|part| &part.1);
        let whole = self.trees.whole.get(&input);
        let ast = whole.or(part).ok_or(Error::NeedsDump)?;
        let roots = match decl {
            Some(decl) => {
                vec![ast.node_of(&self.model, decl).ok_or_else(|| Error::ast(ast::Error::Changed))?]
            }
            None => ast.roots().collect(),
        };
        let header = decl.filter(|_| whole.is_none()).map(|decl| self.model.header(decl));
        let outer = header.and_then(|it| it.qualified_name.split('<').next()?.strip_suffix(&*it.name));
        Ok(Tree {
            dump: self,
            ast,
            input,
            roots,
            outer: outer.unwrap_or_default(),
            is_whole_read: whole.is_some(),
        })
    }

    /// The input that a scope lies in, and its declaration.
    fn locate(&self, scope: &Scope) -> Result<(u32, Option<Decl>), Error> {
        match scope {
            Scope::Input(input) if *input < self.model.origin().inputs => Ok((*input, None)),
            Scope::Input(_) => Err(Error::NoSuchInput { dump: self.file_name.clone() }),
            Scope::Type(key) => {
                let decl = self.find(key)?;
                match self.model.header(decl).span {
                    span if span.end > 0 => Ok((span.input, Some(decl))),
                    _ => Err(Error::BuiltInType { key: key.clone() }),
                }
            }
        }
    }
}

/// The nodes of one scope. Each sibling module adds the methods for one view.
pub(super) struct Tree<'a> {
    dump: &'a Dump,
    ast: &'a Ast,
    input: u32,
    roots: Vec<Node<'a>>,
    /// The scopes around the roots that `ast` does not hold, such as `llvm::`.
    outer: &'a str,
    /// Whether `ast` holds the whole dump, so that a reference which it cannot resolve leads nowhere.
    is_whole_read: bool,
}

impl<'a> Tree<'a> {
    pub(super) fn census(&self) -> Vec<(String, u64)> {
        let mut counts: Vec<_> = self.ast.count(self.nodes()).into_iter().collect();
        counts.order_by_key(|&(_, count)| Reverse(count));
        counts
    }

    pub(super) fn search(&self, question: &SearchNodes) -> Hits {
        let search = Search::new(self.ast, self.outer, &question.kind, &question.name);
        let rank = |node: Node| (!search.is_exact(node), node.unlikeliness(), node.offset());
        let (mut found, mut left_off) = (Vec::new(), 0);
        let mut matches = self.nodes().filter(|&it| search.matches(it)).map(|it| (rank(it), it)).peekable();
        // Millions may match, so only the best so far are kept.
        while matches.peek().is_some() {
            found.extend(matches.by_ref().take(MAX_ROWS));
            found.order_by_key(|it| it.0);
            left_off += found.len().saturating_sub(MAX_ROWS);
            found.truncate(MAX_ROWS);
        }
        Hits { hits: found.into_iter().map(|(_, node)| hit(node)).collect(), left_off }
    }

    fn nodes(&self) -> impl Iterator<Item = Node<'a>> {
        self.roots.iter().flat_map(|root| root.subtree())
    }

    fn holds(&self, node: Node) -> bool {
        node.ancestors().chain([node]).any(|it| self.is_root(it))
    }

    fn is_root(&self, node: Node) -> bool {
        self.roots.binary_search_by_key(&node.offset(), |root| root.offset()).is_ok()
    }

    fn node(&self, address: &str) -> Result<Node<'a>, Error> {
        if let Some(declared) = address.strip_suffix(BODY).filter(|it| !it.ends_with(BODY)) {
            return self.body(self.node(declared)?);
        }
        let (offset, id) =
            address.split_once(".0x").map_or((address, None), |(offset, id)| (offset, Some(id)));
        let node = match offset {
            "" => self.roots.first().copied(),
            _ => offset.parse().ok().and_then(|offset| self.ast.node_at(offset)),
        };
        let node = node.ok_or(Error::NoSuchNode)?;
        let Some(id) = id else { return Ok(node) };
        let target = u64::from_str_radix(id, 16).ok().and_then(|id| node.resolve(NodeId(id)));
        target.ok_or_else(|| Error::MissingDeclaration { kind: node.kind().to_owned() })
    }
}

fn address(node: Node) -> String {
    node.offset().to_string()
}

fn hit(node: Node) -> Hit {
    let name = match (node.name(), node.owner_name()) {
        (name, owner) if node.category() == Category::Declaration && !name.is_empty() => owner,
        (name, owner) if owner.is_empty() => name.to_owned(),
        (name, owner) => format!("{name} in {owner}").trim_start().to_owned(),
    };
    Hit {
        address: address(node),
        kind: node.kind().to_owned(),
        name,
        location: node.location().map(|(path, line, _)| place(path, line)),
    }
}

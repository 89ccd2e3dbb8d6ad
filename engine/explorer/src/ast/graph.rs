//! A subtree as a diagram.

use cxxray_import::ast::{Ast, Category, Node};
use cxxray_protocol::Error;
use cxxray_protocol::ast::{DrawSubtree, SaveSubtree};
use cxxray_protocol::diagram::{Diagram, Item, Line, Look, Picture};
use rustc_hash::FxHashMap;

use super::{Tree, address};
use crate::diagram::{Edge, Foldable, Graph, svg, unfold};

const MAX_DOT_NODES: usize = 100_000;

impl Tree<'_> {
    pub(crate) fn diagram(&self, question: &DrawSubtree) -> Result<Diagram, Error> {
        let subtree = Subtree { ast: self.ast, root: self.node(&question.address)? };
        let (nodes, left_off) = unfold(&subtree, &question.folds);
        let numbers: FxHashMap<u64, usize> = nodes.iter().map(|node| node.offset()).zip(0..).collect();
        let mut graph = Graph { left_off, ..Graph::default() };
        for (child, &node) in nodes.iter().enumerate() {
            let folded = node.children().filter(|it| !numbers.contains_key(&it.offset())).count();
            graph.items.push(Item {
                id: Some(address(node)),
                label: node.to_string(),
                note: node.details().map_err(Error::ast)?.caption(),
                look: match node.category() {
                    _ if node.is_implicit() => Look::Faint,
                    Category::Declaration => Look::Strong,
                    _ => Look::Plain,
                },
                is_focus: child == 0,
                folded,
                can_fold: node.children().nth(folded).is_some(),
            });
            let parent = node.parent().and_then(|parent| numbers.get(&parent.offset()));
            graph.edges.extend(parent.map(|&parent| Edge {
                parent,
                child,
                line: Line::default(),
                label: String::new(),
            }));
        }
        Ok(graph.lay_out())
    }

    pub(crate) fn file(&self, SaveSubtree(question, format): &SaveSubtree) -> Result<String, Error> {
        let root = self.node(&question.address)?;
        match format {
            Picture::Svg => Ok(svg(&self.diagram(question)?, &root.to_string())),
            Picture::Dot if root.subtree().len() <= MAX_DOT_NODES => root.to_dot().map_err(Error::ast),
            Picture::Dot => Err(Error::SubtreeTooLarge),
        }
    }
}

struct Subtree<'a> {
    ast: &'a Ast,
    root: Node<'a>,
}

impl<'a> Foldable for Subtree<'a> {
    type Vertex = Node<'a>;

    fn focus(&self) -> Node<'a> {
        self.root
    }

    fn find(&self, address: &str) -> Option<Node<'a>> {
        self.ast.node_at(address.parse().ok()?)
    }

    fn children(&self, node: Node<'a>) -> Vec<Node<'a>> {
        node.children().collect()
    }

    fn companions(&self, _: Node<'a>) -> Vec<Node<'a>> {
        Vec::new()
    }

    fn opens_unasked(&self, _: Node<'a>) -> bool {
        true
    }
}

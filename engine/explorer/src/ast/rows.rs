//! A tree as rows that fold.

use cxxray_import::ast::{Category, Node};
use cxxray_import::graphviz::shortened;
use cxxray_protocol::Error;
use cxxray_protocol::ast::{NodeRow, NodeRows, RevealNode, ShowNodes};
use cxxray_protocol::diagram::Folds;
use rustc_hash::FxHashMap;

use super::{Tree, address};
use crate::spelling::file_name;

/// A row is far too narrow for more.
const MAX_CAPTION_CHARACTERS: usize = 300;

struct Row<'a> {
    node: Node<'a>,
    depth: u32,
    is_open: bool,
}

impl<'a> Tree<'a> {
    pub(crate) fn rows(&self, question: &ShowNodes) -> Result<NodeRows, Error> {
        let all = self.flatten(&question.folds);
        let wanted = all.iter().take(question.range.end).skip(question.range.start);
        Ok(NodeRows {
            count: all.len(),
            start: question.range.start,
            rows: wanted.map(draw).collect::<Result<_, _>>()?,
        })
    }

    pub(crate) fn reveal(&self, question: RevealNode) -> Result<(Folds, Option<usize>), Error> {
        let (node, mut folds) = (self.node(&question.address)?, question.folds);
        let chosen = choices(&folds);
        let closed = node.ancestors().chain([node]).filter(|&it| !self.is_open(it, &chosen));
        folds.choices.extend(closed.map(|it| (address(it), true)));
        let row = self.flatten(&folds).iter().position(|row| row.node == node);
        Ok((folds, row))
    }

    fn flatten(&self, folds: &Folds) -> Vec<Row<'a>> {
        let chosen = choices(folds);
        let (mut rows, mut pending) =
            (Vec::new(), Vec::from_iter(self.roots.iter().rev().map(|&root| (root, 0))));
        while let Some((node, depth)) = pending.pop() {
            let is_open = self.is_open(node, &chosen);
            if is_open {
                let first = pending.len();
                pending.extend(node.children().map(|child| (child, depth + 1)));
                pending[first..].reverse();
            }
            rows.push(Row { node, depth, is_open });
        }
        rows
    }

    /// Opening a function shows its whole body, and opening a class only its members.
    fn is_open(&self, node: Node, chosen: &FxHashMap<u64, bool>) -> bool {
        chosen.get(&node.offset()).copied().unwrap_or_else(|| match node.category() {
            _ if self.roots == [node] => true,
            Category::Declaration => node.parent().is_some_and(|it| it.category() == Category::Statement),
            Category::Comment => node.parent().is_some_and(|it| it.category() == Category::Comment),
            _ => true,
        })
    }
}

fn choices(folds: &Folds) -> FxHashMap<u64, bool> {
    folds.choices.iter().filter_map(|(address, is_open)| Some((address.parse().ok()?, *is_open))).collect()
}

fn draw(&Row { node, depth, is_open }: &Row) -> Result<NodeRow, Error> {
    let parent = node.parent().filter(|_| depth > 0);
    let place = node.location().map(|(path, line, _)| match parent.and_then(Node::location) {
        Some((around, ..)) if around == path => line.to_string(),
        _ => format!("{}:{line}", file_name(path)),
    });
    Ok(NodeRow {
        address: address(node),
        parent: parent.map(address),
        depth,
        open: node.children().next().map(|_| is_open),
        kind: if node.kind().is_empty() { node.to_string() } else { node.kind().to_owned() },
        category: format!("{:?}", node.category()).to_lowercase(),
        is_implicit: node.is_implicit(),
        name: node.name().to_owned(),
        caption: shortened(&node.details().map_err(Error::ast)?.caption(), MAX_CAPTION_CHARACTERS),
        place: place.unwrap_or_default(),
    })
}

//! A subtree in Graphviz's language.

use super::{Category, Details, Error, Node};
use crate::graphviz::Dot;

impl Node<'_> {
    /// Its subtree as a DOT graph. A reference to a declaration within it is a dashed edge.
    pub fn to_dot(self) -> Result<String, Error> {
        let mut dot = Dot::new(&self.to_string(), "LR");
        let number =
            |node: Node| node.index.checked_sub(self.index).filter(|_| node.index < self.entry().end);
        for (own, node) in self.subtree().enumerate() {
            let details = node.details()?;
            let style = if node.category() == Category::Declaration { "bold" } else { "rounded" };
            dot.node(own, &[&node.to_string(), &details.caption()], style);
            if let Some(parent) = node.parent().and_then(number) {
                dot.edge(parent as usize, own, "", "");
            }
            if let Some(target) = details.referenced().and_then(|id| node.resolve(id)).and_then(number) {
                dot.edge(own, target as usize, "", "style=dashed, constraint=false, color=gray50");
            }
        }
        Ok(dot.finish())
    }
}

impl Details {
    /// Its gist and its type, on one line.
    pub fn caption(&self) -> String {
        let ty = self.ty.as_ref().map(|ty| format!("'{ty}'")).unwrap_or_default();
        format!("{} {ty}", self.gist()).trim().to_owned()
    }
}

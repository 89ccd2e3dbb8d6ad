//! All that is known of one node.

use cxxray_import::ast::typed::{Field, Record};
use cxxray_import::ast::{Attribute, Category, Node};
use cxxray_import::graphviz::shortened;
use cxxray_model::{Decl, Scope};
use cxxray_protocol::Error;
use cxxray_protocol::ast::{Fact, NodeView};
use cxxray_protocol::types::{Span, Spelling};

use super::source::excerpt;
use super::{Tree, address};
use crate::MAX_ROWS;

/// A string literal can hold a whole file.
const MAX_VALUE_CHARACTERS: usize = 4000;

impl Tree<'_> {
    pub(crate) fn describe(&self, address: &str) -> Result<NodeView, Error> {
        let node = self.node(address)?;
        let details = node.details().map_err(Error::ast)?;
        let plain = |text: &str| vec![Span::plain(shortened(text, MAX_VALUE_CHARACTERS))];
        let size = node.subtree().len();
        let own = [
            ("in the model", self.decl(node).map(|decl| self.dump.spell_decl(decl))),
            ("type", details.ty.as_deref().map(plain)),
            ("desugared type", details.desugared_type.as_deref().map(plain)),
            ("resolved type", self.field_type(node)),
            (
                "location",
                node.location().map(|(path, line, column)| plain(&format!("{path}:{line}:{column}"))),
            ),
            (
                "range",
                details
                    .range
                    .as_ref()
                    .map(|[a, b]| plain(&format!("{}:{} to {}:{}", a.line, a.column, b.line, b.column))),
            ),
            ("from a macro at", details.spelling.as_ref().map(|position| plain(&position.to_string()))),
            ("nodes", (size > 1).then(|| plain(&size.to_string()))),
        ];
        let fact = |(name, value): (&str, Option<_>)| {
            Some(Fact { name: name.to_owned(), value: value?, target: None })
        };
        let mut facts: Vec<Fact> = own.into_iter().filter_map(fact).collect();
        facts.extend(self.whole_declaration(node));
        facts.extend(details.attributes.iter().take(MAX_ROWS).map(|it| self.attribute(node, it)));
        facts.extend(fact(("id", node.id().map(|id| plain(&id.to_string())))));

        let range = details.range.as_ref().filter(|[begin, _]| !begin.file.starts_with('<'));
        let text = range.and_then(|[begin, _]| self.dump.originals.header(&begin.file));
        Ok(NodeView {
            kind: if node.kind().is_empty() { node.to_string() } else { node.kind().to_owned() },
            name: self.decl(node).map_or_else(|| node.qualified_name(), |decl| self.dump.link(decl).name),
            facts,
            file: range.map(|[begin, _]| begin.file.clone()),
            source: text.zip(range).map(|(text, range)| excerpt(&text, range)),
        })
    }

    fn attribute(&self, node: Node, attribute: &Attribute) -> Fact {
        let found = attribute.target.and_then(|id| node.resolve(id));
        let text = match found {
            Some(found) if attribute.value.starts_with("0x") => found.to_string(),
            _ => shortened(&attribute.value, MAX_VALUE_CHARACTERS),
        };
        let unread = attribute
            .target
            .filter(|_| !self.is_whole_read)
            .map(|id| (format!("{}.{id}", node.offset()), false));
        let target = found.map(|found| (address(found), self.holds(found))).or(unread);
        Fact { name: attribute.name.clone(), value: vec![Span::plain(text)], target }
    }

    /// A template lists some of its specializations only as stubs.
    fn whole_declaration(&self, node: Node) -> Option<Fact> {
        let whole = node
            .resolve(node.id()?)
            .filter(|&whole| whole != node && node.category() == Category::Declaration)?;
        let (value, target) =
            (vec![Span::plain(whole.to_string())], Some((address(whole), self.holds(whole))));
        Some(Fact { name: "stands for".to_owned(), value, target })
    }

    fn decl(&self, node: Node) -> Option<Decl> {
        let model = &self.dump.model;
        model.decls().find(|&decl| {
            let span = model.header(decl).span;
            (span.input, span.start) == (self.input, node.offset()) && span.end > 0
        })
    }

    /// The type of a field as the model has it, with links.
    fn field_type(&self, node: Node) -> Option<Spelling> {
        let (field, owner) = (node.cast::<Field>()?, node.parent()?.cast::<Record>()?);
        let Decl::Record(record) = self.decl(*owner)? else { return None };
        let member = self.dump.model.fields(record).get(owner.fields().position(|it| it == field)?)?;
        let spelling = self.dump.spell(member.ty, Scope::Global);
        spelling.iter().any(|span| span.key.is_some()).then_some(spelling)
    }
}

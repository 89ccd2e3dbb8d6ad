//! All that is known of one node.

use cxxray_import::ast::typed::{Field, Record};
use cxxray_import::ast::{Attribute, Category, Node};
use cxxray_import::graphviz::shortened;
use cxxray_model::{Decl, Location, Scope};
use cxxray_protocol::Error;
use cxxray_protocol::ast::{Fact, NodeView};
use cxxray_protocol::types::{Span, Spelling};

use super::{BODY, Tree, address};
use crate::MAX_ROWS;

/// A string literal can hold a whole file.
const MAX_VALUE_CHARACTERS: usize = 4000;

impl<'t> Tree<'t> {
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
        facts.extend(self.body_fact(node));
        facts.extend(self.whole_declaration(node));
        facts.extend(details.attributes.iter().take(MAX_ROWS).map(|it| self.attribute(node, it)));
        facts.extend(fact(("id", node.id().map(|id| plain(&id.to_string())))));

        let range = details.range.as_ref().filter(|[begin, _]| !begin.file.starts_with('<'));
        Ok(NodeView {
            kind: if node.kind().is_empty() { node.to_string() } else { node.kind().to_owned() },
            name: self.decl(node).map_or_else(|| node.qualified_name(), |decl| self.dump.link(decl).name),
            facts,
            file: range.map(|[begin, _]| begin.file.clone()),
            source: range.and_then(|_| self.dump.node_source(node, &details)),
        })
    }

    fn attribute(&self, node: Node, attribute: &Attribute) -> Fact {
        let found = attribute.target.and_then(|id| node.resolve(id));
        let text = match found {
            Some(found) if attribute.value.starts_with("0x") => found.to_string(),
            None if attribute.target.is_some() && attribute.value.starts_with("0x") => {
                if self.is_whole_read { "not in this dump" } else { "go to the declaration" }.to_owned()
            }
            _ => shortened(&attribute.value, MAX_VALUE_CHARACTERS),
        };
        let unread = attribute
            .target
            .filter(|_| !self.is_whole_read)
            .map(|id| (format!("{}.{id}", node.offset()), false));
        let target = found.map(|found| (address(found), self.holds(found))).or(unread);
        Fact { name: attribute.name.clone(), value: vec![Span::plain(text)], target }
    }

    fn body_fact(&self, method: Node) -> Option<Fact> {
        let place = self.dump.location(self.body_location(method)?).short;
        Some(Fact {
            name: "body".to_owned(),
            value: vec![Span::plain(place)],
            target: Some((address(method) + BODY, false)),
        })
    }

    /// The definition of a method that is only declared in its class.
    pub(super) fn body(&self, method: Node) -> Result<Node<'t>, Error> {
        let at = self.body_location(method).ok_or(Error::NoSuchNode)?;
        let place = Some((self.dump.model[at.file].path.as_str(), at.line, at.column));
        let body = self.ast.nodes().find(|it| it.location() == place && it.kind() == method.kind());
        body.ok_or_else(|| Error::BodyElsewhere { place: self.dump.model.place(at) })
    }

    fn body_location(&self, method: Node) -> Option<Location> {
        let (_, line, column) = method.location().filter(|_| method.category() == Category::Declaration)?;
        let Decl::Record(record) = self.decl(method.parent()?)? else { return None };
        let mut methods = self.dump.model.methods(record).iter();
        methods.find(|it| it.location.is_some_and(|at| (at.line, at.column) == (line, column)))?.body_location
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

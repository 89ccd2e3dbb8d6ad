//! Gives each namespace, record, enum, alias and template its id, and enters its name for lookup.

use cxxray_model::{
    Access, Alias, Builtin, Decl, Enum, Header, Id, Language, Namespace, NamespaceId, NodeId, Record,
    RecordId, RecordKind, Specialization, Template, TemplateId, Type, TypeId, calling_conventions,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lookup::{Entity, Region};
use super::{RecordSource, Resolver, Source, TemplateSource, details};
use crate::dump::{Flags, Kind, Node, NodeIndex, Text};

/// What identifies an entity among its redeclarations.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Namespace(Region, Text),
    Tag(Region, Text),
    Typedef(Region, Text),
    Template(Region, Text),
    FirstDeclaration(NodeId),
}

#[derive(Default)]
struct Pass {
    known: FxHashMap<Identity, Entity>,
    previous: FxHashMap<NodeId, NodeId>,
    /// The template of each specialization, by its first declaration.
    template_of: FxHashMap<NodeId, NodeIndex>,
    /// The access of the types that records declare.
    access: FxHashMap<NodeIndex, Access>,
}

impl Pass {
    fn first_declaration(&self, id: NodeId) -> NodeId {
        let chain = std::iter::successors(Some(id), |id| self.previous.get(id).copied());
        chain.take(self.previous.len() + 1).last().unwrap_or(id)
    }
}

impl Resolver<'_> {
    pub(super) fn declare_entities(&mut self) {
        let unit = self.unit;
        let mut pass = Pass::default();
        let declarations = || unit.nodes().filter(|(_, node)| !node.has(Flags::PATTERN));
        // An instantiation is dumped where its template first appears, so it can refer to later namespaces.
        for (index, node) in declarations() {
            match node.kind {
                Kind::TranslationUnit | Kind::Linkage => {
                    _ = self.regions.insert(node.id, self.region_of(index));
                }
                Kind::Namespace => self.declare_namespace(&mut pass, index),
                _ if node.kind.is_record() && node.previous != NodeId::default() => {
                    pass.previous.insert(node.id, node.previous);
                }
                _ => {}
            }
        }
        for (_, node) in declarations().filter(|(_, node)| node.kind == Kind::Specialization) {
            if unit[node.parent].kind == Kind::ClassTemplate {
                pass.template_of.insert(pass.first_declaration(node.id), node.parent);
            }
        }
        // `template <> class Outer<int>::Inner {}` can come before the node that has `Outer<int>` in full.
        let mut waiting = FxHashSet::default();
        for (index, node) in declarations() {
            let lacks_owner = node.kind == Kind::Record
                && !node.has(Flags::FRIEND)
                && node.context != NodeId::default()
                && !self.regions.contains_key(&node.context);
            if lacks_owner || waiting.contains(&node.parent) {
                waiting.insert(index);
            } else {
                self.declare(&mut pass, index, node);
            }
        }
        // A specialization can be named by the id of a declaration that the dump only refers to.
        for (_, node) in declarations().filter(|(_, node)| node.kind == Kind::Specialization) {
            let identity = Identity::FirstDeclaration(pass.first_declaration(node.id));
            self.entities.extend(pass.known.get(&identity).map(|&entity| (node.id, entity)));
        }
        for (index, node) in declarations().filter(|(index, _)| waiting.contains(index)) {
            self.declare(&mut pass, index, node);
        }
        for (index, node) in declarations().filter(|(_, node)| node.kind == Kind::UsingShadow) {
            if let Some(&entity) = self.entities.get(&node.target) {
                self.enter(self.region_of(index), node.name, entity, index);
            }
        }
    }

    fn declare(&mut self, pass: &mut Pass, index: NodeIndex, node: &Node) {
        let parent = &self.unit[node.parent];
        let is_in_template = matches!(parent.kind, Kind::ClassTemplate | Kind::AliasTemplate);
        match node.kind {
            Kind::Record
                if node.has(Flags::IMPLICIT)
                    && parent.kind.is_record()
                    && parent.name == node.name
                    && !node.name.is_empty() =>
            {
                self.entities.extend(self.entities.get(&parent.id).map(|&entity| (node.id, entity)));
            }
            Kind::Record if node.has(Flags::FRIEND) && !self.regions.contains_key(&node.context) => {}
            Kind::Record | Kind::Enum => self.declare_type(pass, index),
            Kind::Typedef if !is_in_template => self.declare_type(pass, index),
            Kind::Specialization if node.has(Flags::DECLARATION) => self.declare_type(pass, index),
            Kind::ClassTemplate | Kind::AliasTemplate => _ = self.declare_template(pass, index),
            Kind::Variable | Kind::Field | Kind::Enumerator => self.declare_value(index),
            Kind::UsingDirective | Kind::NamespaceAlias => {
                let Some(&entity @ Entity::Namespace(namespace)) = self.entities.get(&node.target) else {
                    return;
                };
                if node.kind == Kind::UsingDirective {
                    self.enter_directive(self.region_of(index), namespace, index);
                } else {
                    self.entities.insert(node.id, entity);
                    self.enter(self.region_of(index), node.name, entity, index);
                }
            }
            _ => {}
        }
    }

    /// The region that a declaration belongs to.
    pub(super) fn region_of(&self, index: NodeIndex) -> Region {
        let unit = self.unit;
        for ancestor in unit.ancestors(index) {
            let node = &unit[ancestor];
            if ancestor != index && node.kind.is_function() {
                return Region::Function(ancestor);
            }
            let opened =
                self.regions.get(&node.id).filter(|_| ancestor != index && node.id != NodeId::default());
            if let Some(&region) = opened
                .or_else(|| self.regions.get(&node.context).filter(|_| node.context != NodeId::default()))
            {
                return region;
            }
        }
        Region::Global
    }

    fn declare_namespace(&mut self, pass: &mut Pass, index: NodeIndex) {
        let node = &self.unit[index];
        let region = self.region_of(index);
        let identity = Identity::Namespace(region, node.name);
        let id = match pass.known.get(&identity) {
            Some(&Entity::Namespace(id)) => id,
            _ => self.add_namespace(region, node.name, node.has(Flags::INLINE), index),
        };
        pass.known.insert(identity, Entity::Namespace(id));
        self.entities.insert(node.id, Entity::Namespace(id));
        self.regions.insert(node.id, Region::Namespace(id));
    }

    fn add_namespace(
        &mut self,
        region: Region,
        name: Text,
        is_inline: bool,
        index: NodeIndex,
    ) -> NamespaceId {
        let namespace = Namespace { name: self.unit[name].to_owned(), parent: region.scope(), is_inline };
        let id = self.model.namespaces.push(namespace);
        self.enter(region, name, Entity::Namespace(id), index);
        id
    }

    fn declare_template(&mut self, pass: &mut Pass, index: NodeIndex) -> TemplateId {
        let node = &self.unit[index];
        if let Some(&Entity::Template(id)) = self.entities.get(&node.id) {
            return id;
        }
        let region = self.region_of(index);
        let identity = Identity::Template(region, node.name);
        let id = match pass.known.get(&identity) {
            Some(&Entity::Template(id)) => id,
            _ => {
                self.templates.push(TemplateSource {
                    region,
                    declarations: Vec::new(),
                    specializations: Vec::new(),
                });
                self.model.templates.push(Template {
                    name: self.unit[node.name].to_owned(),
                    scope: region.scope(),
                    pattern: None,
                })
            }
        };
        self.templates[id].declarations.push(index);
        pass.known.insert(identity, Entity::Template(id));
        self.entities.insert(node.id, Entity::Template(id));
        self.enter(region, node.name, Entity::Template(id), index);
        id
    }

    fn declare_value(&mut self, index: NodeIndex) {
        let node = &self.unit[index];
        let region = self.region_of(index);
        self.entities.insert(node.id, Entity::Value(index));
        if node.previous != NodeId::default() || node.name.is_empty() {
            return;
        }
        self.enter(region, node.name, Entity::Value(index), index);
        if let Region::Enum(id) = region
            && !self.model[id].is_scoped
        {
            self.enter(self.enums[id].region, node.name, Entity::Value(index), index);
        }
    }

    fn declare_type(&mut self, pass: &mut Pass, index: NodeIndex) {
        let unit = self.unit;
        let node = &unit[index];
        let first = pass.first_declaration(node.id);
        let template_node = pass.template_of.get(&first).copied();
        let template = template_node.map(|template| self.declare_template(pass, template));
        let region = template.map_or_else(|| self.region_of(index), |id| self.templates[id].region);
        let is_named = !node.name.is_empty() && node.kind != Kind::Specialization;
        let identity = match node.kind {
            _ if !is_named || matches!(region, Region::Function(_)) => Identity::FirstDeclaration(first),
            // A typedef that is declared again with an alignment is a different type from there on.
            Kind::Typedef if unit.child(index, Kind::AlignedAttribute).is_some() => {
                Identity::FirstDeclaration(first)
            }
            Kind::Typedef => Identity::Typedef(region, node.name),
            _ => Identity::Tag(region, node.name),
        };

        let source = Source { node: index, region };
        let decl = match pass.known.get(&identity) {
            Some(&Entity::Type(decl)) => {
                if self.is_definition(index) || unit[self.source(decl).node].has(Flags::FRIEND) {
                    self.move_to(decl, source);
                }
                decl
            }
            _ => {
                let access = pass.access.get(&template_node.unwrap_or(index)).copied().unwrap_or_default();
                self.add_type(source, access, template)
            }
        };
        pass.known.insert(identity, Entity::Type(decl));
        self.entities.insert(node.id, Entity::Type(decl));
        match decl {
            Decl::Record(id) => _ = self.regions.insert(node.id, Region::Record(id)),
            Decl::Enum(id) => _ = self.regions.insert(node.id, Region::Enum(id)),
            Decl::Alias(_) => {}
        }
        if is_named {
            self.enter(region, node.name, Entity::Type(decl), index);
        } else if let Some(location) = node.location.filter(|_| node.name.is_empty()) {
            self.symbols.enter_unnamed(location, decl);
        }
        if node.kind.is_record() {
            let restricted = details::members(unit, index).filter(|&(_, member, access)| {
                access != Access::Public && !member.kind.is_function() && !member.has(Flags::FRIEND)
            });
            pass.access.extend(restricted.map(|(member, _, access)| (member, access)));
        }
    }

    fn is_definition(&self, index: NodeIndex) -> bool {
        self.unit[index].has(Flags::DEFINITION) || self.unit.child(index, Kind::Enumerator).is_some()
    }

    /// Makes a later declaration the one that stands for `decl`.
    fn move_to(&mut self, decl: Decl, source: Source) {
        let &Header { ty, access, ref comment, .. } = self.model.header(decl);
        let mut header = self.header(source, ty, access);
        header.comment = header.comment.or_else(|| comment.clone());
        match decl {
            Decl::Record(id) => {
                self.model.records[id].header = header;
                self.model.records[id].kind = record_kind(&self.unit[source.node]);
                self.records[id].source = source;
            }
            Decl::Enum(id) => (self.model.enums[id].header, self.enums[id]) = (header, source),
            Decl::Alias(_) => {}
        }
    }

    fn add_type(&mut self, source: Source, access: Access, template: Option<TemplateId>) -> Decl {
        let node = &self.unit[source.node];
        match node.kind {
            Kind::Typedef => {
                // Both types are set when the typedef's type nodes are resolved.
                let target = self.intern(Type::Builtin(Builtin::Void));
                self.aliases.push(source);
                let (header, convention) =
                    (self.header(source, target, access), calling_conventions(&self.unit[node.ty]));
                Decl::Alias(self.model.aliases.push(Alias { header, target, convention }))
            }
            Kind::Enum => {
                let id = self.enums.push(source);
                let ty = self.intern(Type::Enum(id));
                let header = self.header(source, ty, access);
                Decl::Enum(self.model.enums.push(Enum::new(header, node.has(Flags::SCOPED))))
            }
            _ => {
                let ty = self.intern(Type::Record(RecordId::new(self.records.len())));
                let id = self.add_record(source, self.header(source, ty, access), record_kind(node));
                if let Some(template) = template {
                    self.templates[template].specializations.push(id);
                    self.model.records[id].specialization =
                        Some(Specialization { template, arguments: Vec::new(), significant: 0 });
                }
                Decl::Record(id)
            }
        }
    }

    pub(super) fn add_record(&mut self, source: Source, header: Header, kind: RecordKind) -> RecordId {
        self.records.push(RecordSource {
            source,
            bases: None,
            spelling: Text::default(),
            printed_arguments: None,
        });
        self.model.records.push(Record::new(header, kind))
    }

    fn header(&self, source: Source, ty: TypeId, access: Access) -> Header {
        let unit = self.unit;
        let node = &unit[source.node];
        let is_nested_c_tag = self.model.origin.language == Language::C && self.is_definition(source.node);
        let written_in = self.regions.get(&unit[node.parent].id).filter(|_| is_nested_c_tag);
        let mut header = Header::new(&unit[node.name], ty, written_in.unwrap_or(&source.region).scope());
        header.access = access;
        header.location = node.location;
        header.comment = details::comment(unit, source.node);
        header.attributes = details::attributes(unit, source.node);
        header.node = node.id;
        header.span = node.span;
        header
    }
}

fn record_kind(node: &Node) -> RecordKind {
    if node.has(Flags::UNION) {
        RecordKind::Union
    } else if node.has(Flags::CLASS) {
        RecordKind::Class
    } else {
        RecordKind::Struct
    }
}

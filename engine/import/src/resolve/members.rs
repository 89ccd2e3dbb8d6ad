//! Fills in the definition of each record: bases, fields, static members and methods.

use cxxray_model::{
    Access, Base, Constant, Definition, Field, Linkage, Location, MemberTemplate, Method, MethodKind, NodeId,
    RecordId, StaticMember, Traits, Type, TypeId, Usage,
};
use rustc_hash::FxHashMap;

use super::{Resolver, constants, details};
use crate::dump::{Flags, Kind, Node, NodeIndex, Provenance};

/// The definition outside its class of each member that has one, by the id of its declaration inside.
type OutOfLine = FxHashMap<NodeId, NodeIndex>;

impl Resolver<'_> {
    pub(super) fn define_records(&mut self) {
        let unit = self.unit;
        let out_of_line: OutOfLine = (unit.nodes())
            .filter(|(_, node)| node.kind == Kind::Variable || node.kind.is_function())
            .filter(|(_, node)| node.previous != NodeId::default() && !node.has(Flags::FRIEND))
            .map(|(index, node)| (node.previous, index))
            .collect();
        for id in self.records.ids() {
            if unit[self.records[id].source.node].has(Flags::DEFINITION) {
                self.model.records[id].definition = Some(self.definition(id, &out_of_line));
            }
        }
        // What later records showed of how clang spells specializations can settle earlier ambiguities.
        for id in self.records.ids() {
            if self.model.held_types(id).any(|ty| !self.is_resolved(ty)) {
                self.records[id].bases = None;
                self.model.records[id].definition = Some(self.definition(id, &out_of_line));
            }
        }
    }

    /// The direct bases of a record. Lookup needs them, so they are resolved on first use.
    pub(super) fn bases(&mut self, id: RecordId) -> Vec<TypeId> {
        if let Some(bases) = &self.records[id].bases {
            return bases.clone();
        }
        // A base can name a member of its own derived class, whose bases were not known at that point.
        self.records[id].bases = Some(Vec::new());
        let nodes = self.unit.children_of_kind(self.records[id].source.node, |kind| kind == Kind::Base);
        let bases: Vec<TypeId> = nodes.map(|(base, _)| self.held_type(base)).collect();
        self.records[id].bases = Some(bases.clone());
        bases
    }

    fn held_type(&mut self, index: NodeIndex) -> TypeId {
        let ty = self.declared_type(index);
        self.completed(ty)
    }

    fn definition(&mut self, id: RecordId, out_of_line: &OutOfLine) -> Definition {
        let unit = self.unit;
        let record = self.records[id].source.node;
        let base_nodes = unit.children_of_kind(record, |kind| kind == Kind::Base);
        let base = |((_, node), ty): ((_, &Node), _)| Base {
            ty,
            access: details::written_access(node),
            is_virtual: node.has(Flags::VIRTUAL),
        };
        let mut definition = Definition::default();
        definition.bases = base_nodes.zip(self.bases(id)).map(base).collect();
        definition.traits = traits(&unit[record]);
        let may_release = self.may_release(record, out_of_line);
        let has_templates = unit
            .children(record)
            .any(|(_, it)| matches!(it.kind, Kind::FunctionTemplate | Kind::ClassTemplate));
        let mut name_ranks = FxHashMap::default();
        for (rank, (index, member, access)) in (0..).zip(details::members(unit, record)) {
            let outside = out_of_line.get(&member.id).copied();
            let is_ranked = definition.traits.is_polymorphic && !member.has(Flags::FRIEND);
            let name_rank = if is_ranked { *name_ranks.entry(member.name).or_insert(rank) } else { 0 };
            match member.kind {
                Kind::Field => definition.fields.push(self.field(index, access, may_release)),
                Kind::Variable => {
                    let mut member = self.static_member(index, access, outside);
                    // A template's definition serves each instantiation. A constant's may not compile for them all.
                    let is_defined =
                        |it: NodeIndex| unit[it].has(Flags::INLINE) || out_of_line.contains_key(&unit[it].id);
                    member.is_defined |= !self.model.qualifiers(member.ty).is_const
                        && self.patterns.of(unit, index).is_some_and(is_defined);
                    member.linkage = self.linkage(index, outside, has_templates);
                    definition.statics.push(member);
                }
                Kind::Method | Kind::Constructor | Kind::Destructor if !member.has(Flags::IMPLICIT) => {
                    let mut method = self.method(index, access, outside, definition.traits.is_polymorphic);
                    (method.linkage, method.name_rank) =
                        (self.linkage(index, outside, has_templates), name_rank);
                    if method.kind == MethodKind::Constructor && method.signature.starts_with("void ()") {
                        definition.default_constructor = self.constructor_effect(outside.unwrap_or(index));
                    }
                    definition.methods.push(method);
                }
                Kind::FunctionTemplate | Kind::ClassTemplate
                    if !member.has(Flags::IMPLICIT | Flags::FRIEND)
                        && member.location.is_some_and(|at| !self.model[at.file].is_system) =>
                {
                    let (name, is_class) = (unit[member.name].to_owned(), member.kind == Kind::ClassTemplate);
                    definition.templates.push(MemberTemplate {
                        name,
                        is_class,
                        access,
                        location: member.location,
                    });
                }
                _ => {}
            }
        }
        definition
    }

    /// A template in the class may use a member without the dump showing it.
    fn linkage(&self, member: NodeIndex, outside: Option<NodeIndex>, has_templates: bool) -> Option<Linkage> {
        let unit = self.unit;
        let node = Some(&unit[member]).filter(|node| !node.value.is_empty())?;
        let mut declarations = [Some(member), outside].into_iter().flatten().map(|it| &unit[it]);
        let mut linkage = Linkage::default();
        linkage.symbol = unit[node.value].to_owned();
        linkage.is_inline = node.has(Flags::DEFAULTED | Flags::CONSTEXPR | Flags::HAS_INITIALIZER)
            || unit.children_of_kind(member, Kind::is_code).next().is_some()
            || declarations.clone().any(|it| it.has(Flags::INLINE));
        linkage.is_used = has_templates || declarations.any(|it| it.has(Flags::USED));
        Some(linkage)
    }

    /// Whether a class has a destructor that is not known to do nothing.
    fn may_release(&self, record: NodeIndex, out_of_line: &OutOfLine) -> bool {
        let unit = self.unit;
        unit.child(record, Kind::Destructor).is_some_and(|(index, declared)| {
            let defined = out_of_line.get(&declared.id).copied().unwrap_or(index);
            !unit[defined].has(Flags::DEFAULTED)
                && unit.child(defined, Kind::Block).is_none_or(|(_, body)| !body.has(Flags::EMPTY))
        })
    }

    fn usage(&self, field: NodeIndex, may_be_released: bool) -> Usage {
        let unit = self.unit;
        // A template's own bodies show what is done in those that were never instantiated.
        let declarations = [Some(field), self.patterns.of(unit, field)].into_iter().flatten();
        let seen = declarations.filter_map(|it| unit.usages.get(&unit[it].id).copied());
        let mut usage = seen.fold(Usage::default(), Usage::joined);
        usage.may_be_released = may_be_released;
        usage
    }

    fn field(&mut self, index: NodeIndex, access: Access, may_release: bool) -> Field {
        let unit = self.unit;
        let node = &unit[index];
        let mut expressions = unit.children_of_kind(index, Kind::is_code);
        let width = node.has(Flags::BIT_FIELD).then(|| expressions.next()).flatten();
        let mut field = Field::new(&unit[node.name], self.held_type(index), &unit[node.ty], access);
        field.bit_width =
            width.and_then(|(_, width)| constants::integer(&unit[width.value])?.try_into().ok());
        field.is_mutable = node.has(Flags::MUTABLE);
        field.attributes = details::attributes(unit, index);
        field.initializer = node.has(Flags::HAS_INITIALIZER).then(|| match expressions.next() {
            Some((expression, _)) => self.evaluate(expression, &[]),
            None => self.pattern_initializer(index),
        });
        field.location = node.location;
        field.comment = details::comment(unit, index);
        let is_read =
            |location: Location| Provenance::of(&self.model[location.file].path) == Provenance::Project;
        if matches!(self.model.shape(field.ty), Type::Pointer(_)) {
            let usage = self.usage(index, may_release);
            let is_shown = usage.is_indexed || usage.has_new || usage.has_array_new || usage.has_malloc;
            field.usage = Some(usage).filter(|_| is_shown || node.location.is_some_and(is_read));
        }
        field
    }

    /// Clang instantiates a default member initializer only when a constructor uses it.
    fn pattern_initializer(&self, field: NodeIndex) -> Constant {
        let written = self.patterns.of(self.unit, field).and_then(|pattern| self.initializer(pattern, &[]));
        written.unwrap_or(Constant::NotConstant)
    }

    fn static_member(
        &mut self,
        index: NodeIndex,
        access: Access,
        outside: Option<NodeIndex>,
    ) -> StaticMember {
        let unit = self.unit;
        let node = &unit[index];
        let mut member = StaticMember::new(&unit[node.name], self.declared_type(index), access);
        member.is_defined = node.has(Flags::INLINE) || outside.is_some();
        member.is_thread_local = node.has(Flags::THREAD_LOCAL);
        member.attributes = details::attributes(unit, index);
        member.initializer = self.initializer(index, &[]).or_else(|| self.initializer(outside?, &[]));
        member.location = node.location;
        member.comment = details::comment(unit, index);
        member
    }

    fn method(
        &mut self,
        index: NodeIndex,
        access: Access,
        outside: Option<NodeIndex>,
        needs_type: bool,
    ) -> Method {
        let unit = self.unit;
        let node = &unit[index];
        let kind = match node.kind {
            Kind::Constructor => MethodKind::Constructor,
            Kind::Destructor => MethodKind::Destructor,
            _ if node.has(Flags::STATIC) => MethodKind::Static,
            _ => MethodKind::Instance,
        };
        let has_child =
            |is_wanted: fn(Kind) -> bool| unit.children_of_kind(index, is_wanted).next().is_some();
        let parameters = unit.children_of_kind(index, |kind| kind == Kind::Parameter);
        let is_mine = node.location.is_some_and(|location| !self.model[location.file].is_system);
        let mut method = Method::new(&unit[node.name], kind, &unit[node.ty], access);
        method.ty =
            (is_mine || (needs_type && kind == MethodKind::Instance)).then(|| self.declared_type(index));
        method.required_parameters =
            parameters.filter(|(_, parameter)| !parameter.has(Flags::HAS_INITIALIZER)).count();
        method.is_marked_virtual = node.has(Flags::VIRTUAL)
            || has_child(|kind| matches!(kind, Kind::OverrideAttribute | Kind::FinalAttribute));
        method.is_pure = node.has(Flags::PURE);
        method.is_defaulted = node.has(Flags::DEFAULTED);
        method.is_consteval = node.has(Flags::CONSTEVAL);
        method.is_deleted = node.has(Flags::DELETED);
        method.is_defined = node.has(Flags::DEFAULTED) || has_child(Kind::is_code) || outside.is_some();
        method.location = node.location;
        method.body_location = outside.and_then(|it| unit[it].location);
        // The standard library's would be copied into every instantiation.
        method.comment = details::comment(unit, index).filter(|_| is_mine);
        method
    }
}

fn traits(record: &Node) -> Traits {
    let holds_in_c = |flag| record.has(flag) || !record.has(Flags::CXX);
    let mut traits = Traits::default();
    traits.is_pod = holds_in_c(Flags::POD);
    traits.is_trivial = holds_in_c(Flags::TRIVIAL);
    traits.is_standard_layout = holds_in_c(Flags::STANDARD_LAYOUT);
    traits.is_trivially_copyable = holds_in_c(Flags::TRIVIALLY_COPYABLE);
    traits.is_aggregate = holds_in_c(Flags::AGGREGATE);
    traits.can_pass_in_registers = Some(holds_in_c(Flags::PASSES_IN_REGISTERS));
    traits.is_empty = record.has(Flags::EMPTY);
    traits.is_polymorphic = record.has(Flags::POLYMORPHIC);
    traits.is_abstract = record.has(Flags::ABSTRACT);
    traits.is_lambda = record.has(Flags::LAMBDA);
    traits.has_user_constructor = record.has(Flags::USER_CONSTRUCTOR);
    traits.has_user_destructor = record.has(Flags::USER_DESTRUCTOR);
    traits.is_invalid = record.has(Flags::INVALID);
    traits.is_c = !record.has(Flags::CXX);
    traits
}

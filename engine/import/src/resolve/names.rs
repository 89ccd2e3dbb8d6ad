//! Finds what a name in a type string means, one segment at a time.

use cxxray_model::{Argument, Builtin, Decl, NamespaceId, TemplateId, Type, TypeId, UnresolvedCause};
use rustc_hash::FxHashSet;

use super::lookup::{Entity, Query, Region, Wanted, add_once};
use super::syntax::{Head, Name, Segment};
use super::type_strings::{Reading, Site};
use super::{Resolver, patterns};
use crate::dump::{Kind, NodeIndex, Text};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Meaning {
    Namespace(NamespaceId),
    Type(TypeId),
    Template(TemplateId),
    Value(NodeIndex),
    /// The argument of a value parameter.
    Bound(Argument),
}

/// A segment of a name, with its template arguments resolved.
struct Step<'n> {
    segment: &'n Segment<'n>,
    arguments: Option<Vec<Argument>>,
    wanted: Wanted,
}

impl Resolver<'_> {
    pub(super) fn type_from_name(&mut self, name: &Name, site: Site) -> TypeId {
        let meanings = self.meanings(name, Wanted::Type, site);
        self.type_from_meanings(name, meanings)
    }

    pub(super) fn type_from_meanings(&mut self, name: &Name, meanings: Vec<Meaning>) -> TypeId {
        let candidates: Vec<TypeId> = meanings
            .into_iter()
            .filter_map(|meaning| if let Meaning::Type(ty) = meaning { Some(ty) } else { None })
            .collect();
        if !candidates.is_empty() {
            self.one_of(name.text, candidates)
        } else if let Some(builtin) = self.builtin_named(name.text) {
            self.intern(Type::Builtin(builtin))
        } else if name.segments().any(|segment| matches!(segment.head, Head::TypeOf(_))) {
            self.unresolved(name.text, UnresolvedCause::Expression)
        } else {
            self.unresolved(name.text, UnresolvedCause::NotFound)
        }
    }

    /// The type that all `candidates` are, or else an unresolved one that lists them.
    pub(super) fn one_of(&mut self, spelling: &str, candidates: Vec<TypeId>) -> TypeId {
        let mut seen = FxHashSet::default();
        let canonical = candidates.iter().map(|&candidate| self.model.canonical(candidate));
        let distinct: Vec<TypeId> =
            canonical.filter(|&ty| candidates.len() == 1 || seen.insert(ty)).collect();
        match distinct.len() {
            0 => self.unresolved(spelling, UnresolvedCause::NotFound),
            1 => candidates[candidates.len() - 1],
            _ => self.unresolved(spelling, UnresolvedCause::Ambiguous(distinct)),
        }
    }

    /// The types whose names look like identifiers, but have no declaration.
    fn builtin_named(&self, text: &str) -> Option<Builtin> {
        match text {
            "decltype(nullptr)" | "nullptr_t" => Some(Builtin::NullPtr),
            "__size_t" => Some(self.target.size_type),
            "__signed_size_t" | "__ptrdiff_t" => Some(self.target.ptrdiff_type()),
            _ => Builtin::from_spelling(text),
        }
    }

    /// All that `name` may mean at `site`. More than one meaning makes it ambiguous.
    pub(super) fn meanings(&mut self, name: &Name, wanted: Wanted, site: Site) -> Vec<Meaning> {
        let is_tag = name.is_tag || site.reading == Reading::Canonical && wanted == Wanted::Type;
        let steps: Vec<Step> = (name.segments().enumerate())
            .map(|(position, segment)| Step {
                segment,
                arguments: segment.arguments.as_ref().map(|written| self.arguments(written, site)),
                wanted: match position < name.qualifier.len() {
                    true => Wanted::Qualifier,
                    false if is_tag => Wanted::Tag,
                    false => wanted,
                },
            })
            .collect();
        match (&steps[0].segment.head, site.reading) {
            (Head::TypeOf(operand), _) => {
                let start = operand.as_ref().map(|operand| self.type_of(operand, site)).unwrap_or_default();
                self.follow(start, &steps, site)
            }
            _ if let Some(sibling) = self.unnamed_sibling(&name.last.head, site) => {
                vec![Meaning::Type(sibling)]
            }
            _ if name.is_global => self.read_from_global(&steps, site),
            (_, Reading::Canonical) => self.read_canonical(&steps, site),
            (_, Reading::Written) => self.read_written(&steps, site),
            (&Head::Identifier(identifier), Reading::Elsewhere) => {
                let mut entities = self
                    .unit
                    .find_text(identifier)
                    .map(|name| self.symbols.anywhere(name))
                    .unwrap_or_default();
                entities.retain(|&entity| self.is_wanted(entity, steps[0].wanted));
                self.follow(self.meanings_of(entities), &steps, site)
            }
            (_, Reading::Elsewhere) => self.read_canonical(&steps, site),
        }
    }

    fn read_written(&mut self, steps: &[Step], site: Site) -> Vec<Meaning> {
        let Head::Identifier(identifier) = steps[0].segment.head else {
            return self.read_canonical(steps, site);
        };
        if let Some((_, argument)) = site.bindings.iter().find(|(parameter, _)| *parameter == identifier) {
            let meaning = match *argument {
                Argument::Type(ty) => Meaning::Type(ty),
                Argument::Template(template) => Meaning::Template(template),
                _ => Meaning::Bound(argument.clone()),
            };
            return self.follow(vec![meaning], steps, site);
        }
        if site.pattern.is_some_and(|pattern| !patterns::writes(self.unit, pattern, identifier)) {
            let substituted = self.read_canonical(steps, site);
            if !substituted.is_empty() {
                return substituted;
            }
        }
        let Some(start) = self.look_outwards_for(&steps[0], site) else { return Vec::new() };
        let mut meanings = self.follow(start, steps, site);
        if meanings.is_empty() {
            return self.read_canonical(steps, site);
        }
        if self.may_be_canonical(steps, &meanings, site) {
            let canonical = self.read_canonical(steps, site);
            meanings
                .extend(canonical.into_iter().filter(|meaning| self.could_be_printed(meaning, steps, site)));
        }
        meanings
    }

    /// A cheap test for whether a name that has a meaning as written needs its canonical one checked too.
    fn may_be_canonical(&self, steps: &[Step], written: &[Meaning], site: Site) -> bool {
        let unit = self.unit;
        let is_unchanged = site
            .pattern
            .is_some_and(|pattern| unit[pattern].ty == unit[site.user].ty && !unit[pattern].ty.is_empty());
        let is_in_template = self.enclosing(site.region).any(|region| match region {
            Region::Record(id) => self.model[id].specialization.is_some(),
            other => matches!(other, Region::Function(_)),
        });
        let is_base_of_specialization = unit[site.user].kind == Kind::Specialization;
        matches!(written, [Meaning::Type(_), ..])
            && (steps.len() > 1 || !is_unchanged && (is_in_template || is_base_of_specialization))
    }

    /// Whether clang could have printed this canonical meaning at `site`: as a substituted argument, or
    /// as clang 14 prints a name that was written without a qualifier.
    fn could_be_printed(&mut self, meaning: &Meaning, steps: &[Step], site: Site) -> bool {
        let Meaning::Type(ty) = *meaning else { return false };
        let last = &steps[steps.len() - 1..];
        let unqualified = self.look_outwards_for(&last[0], site).map(|start| self.follow(start, last, site));
        unqualified.is_some_and(|meanings| meanings.contains(meaning))
            || self.argument_types(site).contains(&self.model.unqualified(ty))
    }

    fn look_outwards_for(&mut self, step: &Step, site: Site) -> Option<Vec<Meaning>> {
        let Some(query) = self.query(step, site) else { return Some(Vec::new()) };
        self.look_outwards(site.region, query).map(|entities| self.meanings_of(entities))
    }

    fn read_from_global(&mut self, steps: &[Step], site: Site) -> Vec<Meaning> {
        let start = self.look_for(Region::Global, &steps[0], site);
        self.follow(start, steps, site)
    }

    /// Local and unnamed types print without a qualifier, so several types can share a canonical name.
    fn read_canonical(&mut self, steps: &[Step], site: Site) -> Vec<Meaning> {
        let everywhere = site.read_as(Reading::Canonical);
        let mut start = match steps[0].segment.head {
            Head::Unnamed { line, column } => self.meanings_of(self.symbols.unnamed(line, column)),
            _ => self.look_for(Region::Global, &steps[0], everywhere),
        };
        if let Some(query) = self.query(&steps[0], site).filter(|_| steps[0].arguments.is_none()) {
            start.extend(self.meanings_of(self.symbols.local(query.name).to_vec()));
        }
        let mut meanings = self.follow(start, steps, everywhere);
        if meanings.len() > 1 {
            let given = self.argument_types(site);
            let is_given = |meaning: &Meaning| matches!(*meaning, Meaning::Type(ty) if given.contains(&self.model.unqualified(ty)));
            if meanings.iter().any(is_given) {
                meanings.retain(is_given);
            }
        }
        meanings
    }

    /// Every type that occurs in the template arguments around `site`, at any depth.
    fn argument_types(&self, site: Site) -> FxHashSet<TypeId> {
        let own = match self.entities.get(&self.unit[site.user].id) {
            Some(&Entity::Type(Decl::Record(id))) => Some(Region::Record(id)),
            _ => None,
        };
        let records = own.into_iter().chain(self.enclosing(site.region));
        let mut pending: Vec<TypeId> = records
            .filter_map(
                |region| if let Region::Record(id) = region { Some(self.model[id].header.ty) } else { None },
            )
            .collect();
        let mut found = FxHashSet::default();
        while let Some(ty) = pending.pop() {
            if found.insert(ty) {
                pending.extend(self.model.constituents(ty));
            }
        }
        found
    }

    /// The unnamed type declared just before the member that uses it. Two from one macro print the same.
    fn unnamed_sibling(&self, head: &Head, site: Site) -> Option<TypeId> {
        let (&Head::Unnamed { line, column }, unit) = (head, self.unit) else { return None };
        let is_as_written =
            || site.pattern.is_none() && unit[unit[site.user].ty].contains(&format!(":{line}:{column})"));
        if site.reading != Reading::Written && !(site.reading == Reading::Canonical && is_as_written()) {
            return None;
        }
        let earlier = unit.children(unit[site.user].parent).take_while(|&(index, _)| index < site.user);
        let (_, sibling) = earlier
            .filter(|(_, node)| node.name.is_empty() && matches!(node.kind, Kind::Record | Kind::Enum))
            .last()?;
        // The line in the name obeys `#line`, so it is compared only where the name may be substituted.
        let location =
            sibling.location.filter(|at| at.column == column && (at.line == line || site.pattern.is_none()));
        match location.and(self.entities.get(&sibling.id))? {
            &Entity::Type(decl) => Some(self.model.header(decl).ty),
            _ => None,
        }
    }

    fn type_of(&mut self, operand: &Name, site: Site) -> Vec<Meaning> {
        // Parameters and local variables are not known, and could hide the name.
        if site.reading != Reading::Written
            || self.enclosing(site.region).any(|it| matches!(it, Region::Function(_)))
        {
            return Vec::new();
        }
        let meanings =
            self.within_budget(|this| this.meanings(operand, Wanted::Anything, site)).unwrap_or_default();
        let type_of = |meaning| match meaning {
            Meaning::Value(value) => self.within_budget(|this| Meaning::Type(this.declared_type(value))),
            Meaning::Type(_) => Some(meaning),
            _ => None,
        };
        meanings.into_iter().filter_map(type_of).collect()
    }

    /// Takes the meanings of the first segment's identifier through its arguments and the other segments.
    fn follow(&mut self, start: Vec<Meaning>, steps: &[Step], site: Site) -> Vec<Meaning> {
        let mut meanings = self.with_arguments(start, &steps[0]);
        for step in &steps[1..] {
            let regions: Vec<Region> =
                meanings.iter().flat_map(|meaning| self.region_named(meaning)).collect();
            let found = regions.into_iter().flat_map(|region| self.look_for(region, step, site)).collect();
            meanings = self.with_arguments(found, step);
        }
        meanings
    }

    fn region_named(&self, meaning: &Meaning) -> Option<Region> {
        match *meaning {
            Meaning::Namespace(id) => Some(Region::Namespace(id)),
            Meaning::Type(ty) => match *self.model.shape(ty) {
                Type::Record(id) => Some(Region::Record(id)),
                Type::Enum(id) => Some(Region::Enum(id)),
                _ => None,
            },
            _ => None,
        }
    }

    fn with_arguments(&mut self, found: Vec<Meaning>, step: &Step) -> Vec<Meaning> {
        let mut meanings = Vec::new();
        for meaning in found {
            match (&step.arguments, self.as_template(&meaning)) {
                (None, _) => add_once(&mut meanings, meaning),
                (Some(arguments), Some(template)) => {
                    let written = step.segment.arguments.as_deref().unwrap_or_default();
                    // The instances of one template are distinct, and may be thousands.
                    let mut instances = self.instances(template, arguments, written);
                    instances.retain(|&ty| !meanings.contains(&Meaning::Type(ty)));
                    meanings.extend(instances.into_iter().map(Meaning::Type));
                }
                (Some(_), None) => {}
            }
        }
        meanings
    }

    /// Inside a specialization, its name stands for the template too.
    pub(super) fn as_template(&self, meaning: &Meaning) -> Option<TemplateId> {
        match *meaning {
            Meaning::Template(template) => Some(template),
            Meaning::Type(ty) if let Type::Record(id) = self.model[ty] => {
                Some(self.model[id].specialization.as_ref()?.template)
            }
            _ => None,
        }
    }

    fn look_for(&mut self, region: Region, step: &Step, site: Site) -> Vec<Meaning> {
        let entities = match step.segment.head {
            Head::Unnamed { line, column } => {
                let mut unnamed = self.symbols.unnamed(line, column);
                let is_here = |entity: &Entity| matches!(*entity, Entity::Type(decl) if self.source(decl).region == region);
                if unnamed.iter().any(is_here) {
                    unnamed.retain(is_here);
                }
                unnamed
            }
            _ => self.query(step, site).map(|query| self.look_inside(region, query)).unwrap_or_default(),
        };
        self.meanings_of(entities)
    }

    fn query(&self, step: &Step, site: Site) -> Option<Query> {
        let name = match step.segment.head {
            Head::Identifier(identifier) => self.unit.find_text(identifier)?,
            Head::AnonymousNamespace => Text::default(),
            Head::Unnamed { .. } | Head::TypeOf(_) => return None,
        };
        Some(Query { name, wanted: step.wanted, viewpoint: site.viewpoint })
    }

    fn meanings_of(&self, entities: Vec<Entity>) -> Vec<Meaning> {
        let meaning = |entity| match entity {
            Entity::Namespace(id) => Meaning::Namespace(id),
            Entity::Type(decl) => Meaning::Type(self.model.header(decl).ty),
            Entity::Template(id) => Meaning::Template(id),
            Entity::Value(node) => Meaning::Value(node),
        };
        entities.into_iter().map(meaning).collect()
    }
}

//! C++ name lookup: which declarations an identifier can mean in a region.

use cxxray_model::{Decl, EnumId, Language, Location, NamespaceId, RecordId, Scope, TemplateId};
use rustc_hash::FxHashMap;

use super::Resolver;
use crate::dump::{Flags, NodeIndex, Text};

/// A part of the program that names can be declared in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Region {
    Global,
    Namespace(NamespaceId),
    Record(RecordId),
    Enum(EnumId),
    /// The whole body of a function. Its blocks are not told apart.
    Function(NodeIndex),
}

impl Region {
    pub(super) fn scope(self) -> Scope {
        match self {
            Self::Global | Self::Enum(_) => Scope::Global,
            Self::Namespace(id) => Scope::Namespace(id),
            Self::Record(id) => Scope::Record(id),
            Self::Function(_) => Scope::Function,
        }
    }
}

/// What a name can stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Entity {
    Namespace(NamespaceId),
    Type(Decl),
    Template(TemplateId),
    /// A variable, field or enumerator.
    Value(NodeIndex),
}

/// Which entities a position in a name can hold. The dump compiled, so lookup may pass over all others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    /// Before `::`.
    Qualifier,
    Type,
    /// After `struct` or `enum`, or in a canonical name.
    Tag,
    /// A template argument or the operand of `decltype`.
    Anything,
}

/// The point from which declarations are seen. Those that come later are not.
#[derive(Clone, Copy)]
pub(super) struct Viewpoint {
    /// The declaration that uses the name.
    pub(super) user: NodeIndex,
    /// Where its text stands among the declarations of namespaces. For an instantiation, that is in the template.
    pub(super) written_at: NodeIndex,
}

impl Viewpoint {
    pub(super) const END: Self = Self { user: NodeIndex::LAST, written_at: NodeIndex::LAST };
}

#[derive(Clone, Copy)]
pub(super) struct Query {
    pub(super) name: Text,
    pub(super) wanted: Wanted,
    pub(super) viewpoint: Viewpoint,
}

#[derive(Default)]
pub(super) struct Symbols {
    declared: FxHashMap<(Region, Text), Vec<(Entity, NodeIndex)>>,
    directives: FxHashMap<Region, Vec<(NamespaceId, NodeIndex)>>,
    /// Every namespace, type and template of a name, wherever it is declared.
    anywhere: FxHashMap<Text, Vec<Entity>>,
    /// The records and enums declared in functions, which clang prints without a qualifier.
    local: FxHashMap<Text, Vec<Entity>>,
    unnamed: FxHashMap<(u32, u32), Vec<Entity>>,
}

impl Symbols {
    pub(super) fn enter_unnamed(&mut self, location: Location, decl: Decl) {
        add_once(self.unnamed.entry((location.line, location.column)).or_default(), Entity::Type(decl));
    }

    pub(super) fn unnamed(&self, line: u32, column: u32) -> Vec<Entity> {
        self.unnamed.get(&(line, column)).cloned().unwrap_or_default()
    }

    pub(super) fn anywhere(&self, name: Text) -> Vec<Entity> {
        self.anywhere.get(&name).cloned().unwrap_or_default()
    }

    pub(super) fn local(&self, name: Text) -> &[Entity] {
        self.local.get(&name).map_or(&[], Vec::as_slice)
    }
}

pub(super) fn add_once<T: PartialEq>(items: &mut Vec<T>, item: T) {
    if !items.contains(&item) {
        items.push(item);
    }
}

impl Resolver<'_> {
    /// Declares `name` in `region`, and in the namespaces that `region` is inline in.
    pub(super) fn enter(&mut self, region: Region, name: Text, entity: Entity, at: NodeIndex) {
        // A name that only a friend declaration has introduced is hidden from ordinary lookup.
        let at = if self.unit[at].has(Flags::FRIEND) { NodeIndex::LAST } else { at };
        let mut is_new = false;
        for region in self.inline_set(region) {
            let entries = self.symbols.declared.entry((region, name)).or_default();
            match entries.iter_mut().find(|(known, _)| *known == entity) {
                Some((_, first)) => *first = at.min(*first),
                None => {
                    entries.push((entity, at));
                    is_new = true;
                }
            }
        }
        if is_new && !matches!(entity, Entity::Value(_)) {
            self.symbols.anywhere.entry(name).or_default().push(entity);
        }
        if is_new
            && matches!(
                (region, entity),
                (Region::Function(_), Entity::Type(Decl::Record(_) | Decl::Enum(_)))
            )
        {
            self.symbols.local.entry(name).or_default().push(entity);
        }
    }

    pub(super) fn enter_directive(&mut self, region: Region, namespace: NamespaceId, at: NodeIndex) {
        for region in self.inline_set(region) {
            let directives = self.symbols.directives.entry(region).or_default();
            if directives.iter().all(|&(known, _)| known != namespace) {
                directives.push((namespace, at));
            }
        }
    }

    fn inline_set(&self, region: Region) -> Vec<Region> {
        let is_inline =
            |region: &Region| matches!(*region, Region::Namespace(id) if self.model[id].is_inline);
        std::iter::successors(Some(region), |region| self.outer(*region).filter(|_| is_inline(region)))
            .collect()
    }

    fn outer(&self, region: Region) -> Option<Region> {
        match region {
            Region::Global => None,
            Region::Namespace(id) => match self.model[id].parent {
                Scope::Namespace(parent) => Some(Region::Namespace(parent)),
                _ => Some(Region::Global),
            },
            Region::Record(id) => Some(self.records[id].source.region),
            Region::Enum(id) => Some(self.enums[id].region),
            Region::Function(function) => Some(self.region_of(function)),
        }
    }

    /// `region` and those around it, innermost first.
    pub(super) fn enclosing(&self, region: Region) -> impl Iterator<Item = Region> {
        // A damaged dump could make a declaration its own context.
        const MAX_NESTING: usize = 1024;
        std::iter::successors(Some(region), |&region| self.outer(region)).take(MAX_NESTING)
    }

    /// Looks for a name without a qualifier, from `start` outwards. `None` means that an unresolved base may hide it.
    pub(super) fn look_outwards(&mut self, start: Region, query: Query) -> Option<Vec<Entity>> {
        let mut nominated = Vec::new();
        let mut local = Vec::new();
        for region in self.enclosing(start).collect::<Vec<_>>() {
            self.add_nominated(region, query.viewpoint, &mut nominated);
            let mut found = match region {
                Region::Record(id) => self.look_in_record(id, query, true)?,
                _ => self.declared_in(region, query),
            };
            // Names that a directive brings in count as declared in the nearest namespace around both.
            nominated.retain(|&namespace| {
                let is_due = self.enclosing(Region::Namespace(namespace)).any(|outer| outer == region);
                if is_due {
                    found.extend(self.declared_in(Region::Namespace(namespace), query));
                }
                !is_due
            });
            if matches!(region, Region::Function(_)) {
                // It may belong to another block, so what is found further out is a candidate too.
                local.append(&mut found);
            } else if !found.is_empty() {
                local.append(&mut found);
                break;
            }
        }
        Some(local)
    }

    /// Looks for `region::name`.
    pub(super) fn look_inside(&mut self, region: Region, query: Query) -> Vec<Entity> {
        if let Region::Record(id) = region {
            return self
                .look_in_record(id, Query { viewpoint: Viewpoint::END, ..query }, false)
                .unwrap_or_default();
        }
        let mut found = Vec::new();
        let mut visited = vec![region];
        let mut next = 0;
        while let Some(&region) = visited.get(next) {
            next += 1;
            let declared = self.declared_in(region, query);
            if declared.is_empty() {
                self.directives(region, query.viewpoint)
                    .for_each(|id| add_once(&mut visited, Region::Namespace(id)));
            }
            found.extend(declared);
        }
        found
    }

    fn directives(&self, region: Region, viewpoint: Viewpoint) -> impl Iterator<Item = NamespaceId> {
        let directives = self.symbols.directives.get(&region).into_iter().flatten();
        directives.filter(move |&&(_, at)| at <= viewpoint.written_at).map(|&(namespace, _)| namespace)
    }

    /// Adds the namespaces that the directives of `region` nominate, directly or not.
    fn add_nominated(&self, region: Region, viewpoint: Viewpoint, nominated: &mut Vec<NamespaceId>) {
        let mut next = nominated.len();
        self.directives(region, viewpoint).for_each(|namespace| add_once(nominated, namespace));
        while let Some(&namespace) = nominated.get(next) {
            next += 1;
            self.directives(Region::Namespace(namespace), viewpoint)
                .for_each(|more| add_once(nominated, more));
        }
    }

    fn look_in_record(
        &mut self,
        record: RecordId,
        query: Query,
        is_unqualified: bool,
    ) -> Option<Vec<Entity>> {
        let mut found = Vec::new();
        let mut visited = vec![record];
        let mut next = 0;
        while let Some(&class) = visited.get(next) {
            let query = if next == 0 { query } else { Query { viewpoint: Viewpoint::END, ..query } };
            next += 1;
            let declared = self.declared_in(Region::Record(class), query);
            let own_name = self.unit[self.records[class].source.node].name;
            if !declared.is_empty() {
                found.extend(declared);
            } else if own_name == query.name
                && !own_name.is_empty()
                && self.model.origin.language == Language::Cxx
            {
                found.push(Entity::Type(Decl::Record(class)));
            } else {
                for (position, base) in self.bases(class).into_iter().enumerate() {
                    if !(is_unqualified && class == record && self.is_dependent_base(class, position)) {
                        add_once(&mut visited, self.model.as_record(base)?);
                    }
                }
            }
        }
        Some(found)
    }

    fn declared_in(&self, region: Region, query: Query) -> Vec<Entity> {
        let entries = self.symbols.declared.get(&(region, query.name)).into_iter().flatten();
        let mut found: Vec<Entity> = entries
            .filter(|&&(entity, at)| {
                self.is_wanted(entity, query.wanted) && self.is_visible(region, at, query.viewpoint)
            })
            .map(|&(entity, _)| entity)
            .collect();
        if found.len() > 1 {
            // A tag shares its name with a value or a typedef, which hides it unless a tag is asked for.
            let is_tag = |entity: &Entity| matches!(entity, Entity::Type(Decl::Record(_) | Decl::Enum(_)));
            let is_preferred = |entity: &Entity| is_tag(entity) == (query.wanted == Wanted::Tag);
            if found.iter().any(is_preferred) {
                found.retain(is_preferred);
            }
        }
        found
    }

    pub(super) fn is_wanted(&self, entity: Entity, wanted: Wanted) -> bool {
        match entity {
            Entity::Namespace(_) => wanted == Wanted::Qualifier,
            Entity::Value(_) => wanted == Wanted::Anything,
            Entity::Type(Decl::Record(_) | Decl::Enum(_)) if self.model.origin.language == Language::C => {
                matches!(wanted, Wanted::Tag | Wanted::Qualifier)
            }
            Entity::Type(_) | Entity::Template(_) => true,
        }
    }

    fn is_visible(&self, region: Region, declared_at: NodeIndex, viewpoint: Viewpoint) -> bool {
        match region {
            Region::Global | Region::Namespace(_) => declared_at <= viewpoint.written_at,
            _ if declared_at <= viewpoint.user => true,
            _ if declared_at == NodeIndex::LAST => false,
            // A nested class that a template defines out of line is dumped where it is first declared.
            _ => (self.unit[declared_at].location.zip(self.unit[viewpoint.user].location))
                .is_some_and(|(declared, used)| declared.file != used.file || declared.offset < used.offset),
        }
    }
}

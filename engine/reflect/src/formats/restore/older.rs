//! Restoring a file whose types have changed since it was written.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Restorer;
use crate::formats::catalog::{Catalog, Describer, Shape};
use crate::formats::evolve::{Paired, Pairings, Roots, Translator, UnitChange};
use crate::formats::statement::{Action, Statement};
use crate::objects::{Dictionary, Found, ObjectId, Objects, Place, Problem, Storage};
use crate::schema::{Kind, Member, TypeRef};

/// What a file says of an object that it declares or lists.
#[derive(Clone)]
pub(super) struct Heading {
    pub(super) at: usize,
    pub(super) spelling: String,
    pub(super) storage: Storage,
    /// The name by which the catalog knows an extern or a static.
    pub(super) name: String,
}

impl<'a, 't> Restorer<'a, 't> {
    /// The statements in today's names and numbers, unless they are that already.
    pub(super) fn translated(&mut self) -> Option<Vec<Statement<'t>>> {
        let document = self.document;
        if !self.needs_translation() {
            return None;
        }
        let members = self.objects.dictionary.schema.records().flat_map(|(_, info)| &info.members);
        let variables =
            self.objects.dictionary.schema.variables().iter().filter_map(|it| it.member.as_ref().ok());
        let units: FxHashSet<&str> =
            members.chain(variables).map(|it| self.objects.dictionary.units(Some(it))).collect();
        let (units, no_catalog): (Vec<String>, _) =
            (units.into_iter().map(str::to_owned).collect(), Catalog::default());
        let mut statements = Vec::with_capacity(document.statements.len());
        let address = |it: &Statement| document.catalog_at(it.at).map(std::ptr::from_ref);
        for section in document.statements.chunk_by(|left, right| address(left) == address(right)) {
            let catalog = document.catalog_at(section[0].at).unwrap_or(&no_catalog);
            let is_turned = document.is_binary
                && document.has_big_endian_unions != self.objects.dictionary.byte_order().is_big;
            let pairings = Pairings::new(catalog, &units, document.is_binary, is_turned);
            let roots = FileRoots { restorer: self, catalog, units: &units, known: FxHashMap::default() };
            let (mut translator, mut sized) =
                (Translator { pairings, roots, is_checkpoint: document.is_checkpoint }, FxHashSet::default());
            for statement in section {
                let (at, walked) = (statement.at, translator.path(&statement.path, None));
                let sizes = walked.sizes.iter().map(|&(end, length)| (walked.path[..end].to_owned(), length));
                statements.extend(sizes.filter(|it| sized.insert(it.0.clone())).map(|(path, length)| {
                    Statement { at, path: path.into(), action: Action::Resize(length) }
                }));
                let action = walked.end.and_then(|subject| translator.action(&statement.action, subject));
                let action = action.unwrap_or_else(|problem| Some(Action::Refuse(problem)));
                statements.extend(action.map(|action| Statement { at, path: walked.path.into(), action }));
            }
        }
        Some(statements)
    }

    fn needs_translation(&mut self) -> bool {
        let (document, schema) = (self.document, &self.objects.dictionary.schema);
        let is_renamed = |member: &Member| !member.annotations.former_names.is_empty();
        schema.records().any(|(_, info)| info.members.iter().any(is_renamed))
            || schema.enums().any(|(_, info)| info.former_enumerators.iter().any(|it| !it.is_empty()))
            || (!document.is_checkpoint && !document.catalogs.is_empty())
            || !self.unknown.is_empty()
            || document.catalogs.iter().any(|(_, catalog)| !self.is_current(catalog))
    }

    /// Whether a catalog says only what one of today would.
    fn is_current(&self, catalog: &Catalog) -> bool {
        let dictionary = &self.objects.dictionary;
        let mut describer = Describer::new(dictionary);
        let mut seen = FxHashSet::default();
        let has_current_types = catalog.definitions.iter().all(|(name, then)| {
            dictionary
                .type_named(name)
                .and_then(|ty| describer.definition(ty))
                .is_some_and(|now| now == *then)
        });
        has_current_types
            && self
                .headings
                .iter()
                .filter(|(_, it)| it.storage != Storage::Adopted || seen.insert(&it.spelling))
                .all(|(key, it)| {
                    let ty = self.names.get(key).and_then(|&id| self.objects.object(id)).map(|it| it.ty);
                    catalog
                        .declared(&it.spelling)
                        .zip(ty)
                        .is_none_or(|(then, ty)| *then == describer.shape(ty))
                })
            && catalog.objects.values().all(|then| match self.resolve(&then.name) {
                Ok(Found::Address(address)) => self.objects.node(&address.place).is_some_and(|now| {
                    describer.shape(now.ty) == then.shape && dictionary.units(now.member) == then.units
                }),
                _ => false,
            })
    }
}

struct FileRoots<'r, 'a, 't, 'c> {
    restorer: &'r mut Restorer<'a, 't>,
    catalog: &'c Catalog,
    units: &'c [String],
    /// The objects that have been mentioned.
    known: FxHashMap<String, Paired<'c>>,
}

impl<'c> Roots<'c> for FileRoots<'_, '_, '_, 'c> {
    fn dictionary(&self) -> &Dictionary {
        &self.restorer.objects.dictionary
    }

    fn root(&mut self, name: &str, pointer: Option<Paired<'c>>) -> Result<Option<Paired<'c>>, Problem> {
        if let Some(&known) = self.known.get(name) {
            let is_late = pointer.is_some_and(|it| {
                it.units.converts() && it.units != known.units && self.leads_to_whole(name, it).is_some()
            });
            return if is_late { Err(Problem::LateUnits(name.to_owned())) } else { Ok(Some(known)) };
        }
        let units = pointer.and_then(|pointer| self.retarget(name, pointer));
        let Ok(Found::Address(address)) = self.restorer.resolve(name) else { return Ok(None) };
        let Some(node) = self.restorer.objects.node(&address.place) else { return Ok(None) };
        let heading = self.restorer.headings.get(name);
        let paired = match heading.filter(|it| !matches!(it.storage, Storage::Extern | Storage::Static)) {
            Some(heading) => {
                Paired::new(self.catalog.declared(&heading.spelling), node.ty, units.unwrap_or_default())
            }
            None => {
                let part = self.catalog.objects.get(heading.map_or(name, |it| &it.name));
                let now = self
                    .units
                    .iter()
                    .find(|it| *it == node.dictionary.units(node.member))
                    .map_or("", String::as_str);
                let units = UnitChange { then: part.map_or("", |it| &it.units), now, is_inherited: false };
                Paired::new(part.map(|it| &it.shape), node.ty, units)
            }
        };
        Ok(Some(*self.known.entry(name.to_owned()).or_insert(paired)))
    }
}

impl<'c> FileRoots<'_, '_, '_, 'c> {
    /// If an object with no name of its own is just what a pointer led to, whether it is an array of that.
    fn leads_to_whole(&self, name: &str, pointer: Paired) -> Option<Option<u64>> {
        let heading = self.restorer.headings.get(name).filter(|it| it.name.is_empty())?;
        let Shape::Pointer(pointee) = pointer.shape?.inner() else { return None };
        match self.catalog.declared(&heading.spelling)? {
            Shape::Array(length, element) if heading.spelling.ends_with(']') && element == pointee => {
                Some(Some(*length))
            }
            own => (own == &**pointee).then_some(None),
        }
    }

    /// Such an object is all that its pointer says it is. Returns its units.
    fn retarget(&mut self, name: &str, pointer: Paired<'c>) -> Option<UnitChange<'c>> {
        let length = self.leads_to_whole(name, pointer)?;
        let is_plain_class = matches!(pointer.shape?.inner(), Shape::Pointer(it) if matches!(&**it, Shape::Named(name) if !name.ends_with('>')));
        let &Kind::Pointer(now) = self.dictionary().kind(pointer.ty) else { return None };
        let id = self.restorer.names.get(name).copied();
        let objects = &mut *self.restorer.objects;
        let is_retyped = !is_plain_class
            && objects.dictionary.check_concrete(now.target).is_ok()
            && !id.is_some_and(|id| stays(objects, id, length.is_some(), now.target));
        if is_retyped {
            let ty = length.map_or(now.target, |length| {
                objects.dictionary.schema.intern(Kind::Array(now.target, length))
            });
            match id {
                Some(id) => objects.retype(id, ty),
                None => self
                    .restorer
                    .add(name, None, ty, Storage::Adopted)
                    .ok()
                    .map(|_| _ = self.restorer.unknown.remove(name))?,
            }
        }
        Some(pointer.units)
    }
}

/// Whether a pointer to `target` can lead to an object as it is.
fn stays(objects: &Objects, id: ObjectId, is_array: bool, target: TypeRef) -> bool {
    let dictionary = &objects.dictionary;
    let own = objects
        .node(&Place::of(id))
        .and_then(|it| if is_array { dictionary.element(it.ty) } else { Some(it.ty) });
    let is_byte = |ty| matches!(dictionary.kind(ty), Kind::Integer(_)) && dictionary.size_of(ty) == Some(1);
    own.is_some_and(|own| {
        !dictionary.conversions(own, target).is_empty() || (is_byte(own) && is_byte(target))
    })
}

//! Applying a document to objects.

mod assign;
mod early;
mod externs;
mod trick_addresses;
mod trick_containers;

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::statement::{Action, Declared, Document, Fault, Statement};
use crate::objects::{
    Address, Clearing, Found, ObjectId, Objects, Place, Problem, Storage, generated_storage,
};
use crate::schema::TypeRef;

/// Returns a sentence for each thing that had to be guessed or dropped.
pub(super) fn restore(objects: &mut Objects, document: &Document) -> Result<Vec<String>, Fault> {
    let outcome = objects.transaction(|objects| Restorer::new(objects, document).run());
    outcome.map_err(|fault| match &fault.problem {
        Problem::DuplicateKey(path) | Problem::SharedUnique(path) if fault.at == usize::MAX => {
            let statement = document.statements.iter().rfind(|statement| path.starts_with(&*statement.path));
            Fault { at: statement.map_or(fault.at, |statement| statement.at), ..fault }
        }
        _ => fault,
    })
}

struct Restorer<'a, 't> {
    objects: &'a mut Objects,
    document: &'a Document<'t>,
    /// The objects by the names that the file gives them.
    names: BTreeMap<String, ObjectId>,
    /// Each declared object, with the index of its declaration.
    declared: Vec<(ObjectId, usize)>,
    /// Pointers whose targets the file has yet to make: where it says so, the path, and the bytes to add.
    pending: BTreeMap<Place, (usize, &'a str, u64)>,
    /// By their containers, the statements on elements and alternatives that are yet to be made.
    early: BTreeMap<Place, Vec<(&'a Statement<'t>, Fault)>>,
    warnings: Vec<String>,
    has_truncated: bool,
}

impl<'a, 't> Restorer<'a, 't> {
    fn new(objects: &'a mut Objects, document: &'a Document<'t>) -> Self {
        Self {
            objects,
            document,
            names: BTreeMap::new(),
            declared: Vec::new(),
            pending: BTreeMap::new(),
            early: BTreeMap::new(),
            warnings: Vec::new(),
            has_truncated: false,
        }
    }

    fn run(mut self) -> Result<Vec<String>, Fault> {
        let is_named = |storage| matches!(storage, Storage::Local | Storage::Extern);
        let earlier: Vec<ObjectId> =
            self.objects.iter().filter(|it| is_named(it.1.storage)).map(|it| it.0).collect();
        self.objects.reset_statics();
        let mut own_names = FxHashSet::default();
        for (index, declaration) in self.document.declarations.iter().enumerate() {
            self.declare(&declaration.subject, index, &mut own_names)
                .map_err(|it| Fault::new(declaration.at, it))?;
        }
        self.find_externs(earlier)?;
        for statement in &self.document.statements {
            self.apply_or_hold(statement)?;
        }
        self.refuse_held()?;
        for (place, (at, path, extra)) in std::mem::take(&mut self.pending) {
            self.point(&place, path, extra).map_err(|problem| self.fault(at, &place, problem))?;
        }
        if self.document.has_trick_containers {
            self.import_containers()?;
        }
        self.refuse_dangling()?;
        Ok(self.warnings)
    }

    fn refuse_dangling(&self) -> Result<(), Fault> {
        let mut dangling = None;
        self.objects.each_pointer(|place, _, address| {
            if self.objects.type_at(&address.place).is_none() {
                dangling.get_or_insert_with(|| place.clone());
            }
        });
        let Some(place) = dangling else { return Ok(()) };
        let path = self.path(&place);
        let statement = self.document.statements.iter().rfind(|statement| statement.path == path);
        Err(self.fault(statement.map_or(usize::MAX, |statement| statement.at), &place, Problem::Dangling))
    }

    fn declare(
        &mut self,
        subject: &'a Declared,
        index: usize,
        own_names: &mut FxHashSet<&'a str>,
    ) -> Result<(), Problem> {
        match subject {
            Declared::Text(text) => {
                for (ty, name) in self.objects.dictionary.parse_declaration(text)? {
                    let generated = generated_storage(name);
                    let id = self.add(
                        name,
                        generated.is_none().then_some(name),
                        ty,
                        generated.unwrap_or(Storage::Local),
                    )?;
                    self.declared.push((id, index));
                }
                Ok(())
            }
            Declared::Object { key, name, storage: Storage::Static, .. } => {
                let name = name.as_deref().unwrap_or(key);
                match self.objects.dictionary.static_named(name) {
                    Some(Found::Address(address)) => self.bind(key, address.place.object),
                    _ => Err(Problem::UnknownObject(name.to_owned())),
                }
            }
            Declared::Object { key, name, type_name, storage } => {
                let name = name
                    .as_deref()
                    .filter(|name| *storage != Storage::Adopted && generated_storage(name).is_none());
                if let Some(taken) = name.filter(|name| !own_names.insert(name)) {
                    return Err(Problem::DuplicateName(taken.to_owned()));
                }
                let ty = self.objects.dictionary.parse_type(type_name)?;
                self.add(key, name, ty, *storage).map(|_| ())
            }
        }
    }

    fn add(
        &mut self,
        key: &str,
        name: Option<&str>,
        ty: TypeRef,
        storage: Storage,
    ) -> Result<ObjectId, Problem> {
        name.into_iter().try_for_each(Objects::check_name_in_file)?;
        let id = self.objects.allocate(name, ty, storage)?;
        self.bind(key, id).map(|()| id)
    }

    fn bind(&mut self, key: &str, id: ObjectId) -> Result<(), Problem> {
        self.names.insert(key.to_owned(), id).map_or(Ok(()), |_| Err(Problem::DuplicateName(key.to_owned())))
    }

    fn resolve(&self, path: &str) -> Result<Found, Problem> {
        self.objects.resolve(path, |name| self.names.get(name).copied())
    }

    fn apply(&mut self, statement: &'a Statement<'t>) -> Result<(), Fault> {
        let fault = |problem| Fault { at: statement.at, path: Some(statement.path.to_string()), problem };
        if let Action::Clear(declarations, clearing) = statement.action {
            self.clear(declarations, clearing);
            return Ok(());
        }
        let Found::Address(address) = self.resolve(&statement.path).map_err(fault)? else { return Ok(()) };
        if !self.objects.existing(&address.place).map_err(fault)?.rules.is_restored {
            return Ok(());
        }
        let mut place = address.place;
        match &statement.action {
            Action::Assign { value, units } => self.assign(&mut place, value, *units),
            Action::Resize(length) => {
                self.objects.resize(&place, *length).map_err(fault)?;
                self.release_held(&place)
            }
            Action::Select(index) => {
                self.objects.select(&place, *index).map_err(fault)?;
                self.release_held(&place)
            }
            Action::Clear(..) => Ok(()),
        }
    }

    fn clear(&mut self, declarations: usize, clearing: Clearing) {
        let later: FxHashSet<ObjectId> =
            self.declared.iter().filter(|it| it.1 >= declarations).map(|it| it.0).collect();
        let mut cleared: FxHashSet<ObjectId> =
            self.names.values().copied().filter(|id| !later.contains(id)).collect();
        let types: FxHashSet<TypeRef> =
            cleared.iter().filter_map(|&id| Some(self.objects.object(id)?.ty)).collect();
        types.into_iter().for_each(|ty| cleared.extend(&self.objects.dictionary.contents(ty).statics));
        self.early.retain(|place, _| !cleared.contains(&place.object));
        self.pending.retain(|place, _| !cleared.contains(&place.object));
        cleared.into_iter().for_each(|id| self.objects.zero(&Place::of(id), clearing));
    }

    fn fault(&self, at: usize, place: &Place, problem: Problem) -> Fault {
        Fault { at, path: Some(self.path(place)), problem }
    }

    /// A place as the file names it.
    fn path(&self, place: &Place) -> String {
        let own_name = || self.objects.object(place.object)?.name.as_deref();
        let key = self.names.iter().find(|entry| *entry.1 == place.object).map(|entry| entry.0.as_str());
        let mut path = own_name().or(key).unwrap_or_default().to_owned();
        self.objects.write_steps(&Address::of(place.clone()), &mut path);
        path
    }
}

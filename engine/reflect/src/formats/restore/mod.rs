//! Applying a document to objects.

mod assign;
mod clashes;
mod early;
mod externs;
mod lenient;
mod older;
mod trick_addresses;
mod trick_containers;

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeFrom;

use cxxray_model::Order;
use older::Heading;
use rustc_hash::{FxHashMap, FxHashSet};

use super::statement::{Action, Declaration, Declared, Document, Fault, Statement};
use crate::facts::EXTERN_PREFIX;
use crate::objects::{
    Address, Clearing, Found, ObjectId, Objects, Place, Problem, Storage, generated_storage,
};
use crate::schema::TypeRef;

/// Returns a sentence for each thing that had to be guessed or dropped, and what a lenient restore has skipped.
pub(super) fn restore(
    objects: &mut Objects,
    document: &Document,
    is_lenient: bool,
) -> Result<(Vec<String>, Vec<Fault>), Fault> {
    let outcome = objects.transaction(|objects| Restorer::new(objects, document, is_lenient).run());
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
    /// The reverse, for messages.
    keys: OnceCell<FxHashMap<ObjectId, String>>,
    /// Each declared object, with the index of its declaration.
    declared: Vec<(ObjectId, usize)>,
    /// Pointers whose targets the file has yet to make: where it says so, the path, and the bytes to add.
    pending: BTreeMap<Place, (usize, &'a str, u64)>,
    /// By their containers, the statements on elements and alternatives that are yet to be made.
    early: BTreeMap<Place, Vec<(&'a Statement<'t>, Fault)>>,
    warnings: Vec<String>,
    has_truncated: bool,
    is_lenient: bool,
    headings: FxHashMap<String, Heading>,
    /// The objects that cannot be had, each with the reason.
    unknown: BTreeMap<String, Fault>,
    skipped: Vec<Fault>,
    /// The entries of sets and maps whose keys were skipped.
    dropped: BTreeSet<Place>,
}

impl<'a, 't> Restorer<'a, 't> {
    fn new(objects: &'a mut Objects, document: &'a Document<'t>, is_lenient: bool) -> Self {
        Self {
            objects,
            document,
            names: BTreeMap::new(),
            keys: OnceCell::new(),
            declared: Vec::new(),
            pending: BTreeMap::new(),
            early: BTreeMap::new(),
            warnings: Vec::new(),
            has_truncated: false,
            is_lenient,
            headings: FxHashMap::default(),
            unknown: BTreeMap::new(),
            skipped: Vec::new(),
            dropped: BTreeSet::new(),
        }
    }

    fn run(mut self) -> Result<(Vec<String>, Vec<Fault>), Fault> {
        let earlier: Vec<ObjectId> =
            self.objects.iter().filter(|it| it.1.storage.is_named()).map(|it| it.0).collect();
        self.objects.reset_for_file();
        let mut own_names = FxHashSet::default();
        let mut unnamed_externs = 0..;
        for (index, declaration) in self.document.declarations.iter().enumerate() {
            self.declare(declaration, index, &mut own_names, &mut unnamed_externs)
                .map_err(|it| Fault::new(declaration.at, it))?;
        }
        self.find_externs(earlier)?;
        let translated = self.translated();
        let statements = translated.as_deref().unwrap_or(&self.document.statements);
        let restorer: Restorer = self;
        restorer.apply_all(statements)
    }

    fn apply_all(mut self, statements: &'a [Statement<'t>]) -> Result<(Vec<String>, Vec<Fault>), Fault> {
        for statement in statements {
            if let Err(fault) = self.apply_or_hold(statement) {
                self.skip(fault, self.nearest(&statement.path).as_ref())?;
            }
        }
        self.refuse_held()?;
        for (place, (at, path, extra)) in std::mem::take(&mut self.pending) {
            if let Err(problem) = self.point(&place, path, extra) {
                self.skip(self.fault(at, &place, problem), Some(&place))?;
            }
        }
        if self.document.has_trick_containers {
            self.import_containers()?;
        }
        self.refuse_dangling()?;
        self.drop_entries()?;
        if self.objects.dictionary.keeps_every_member {
            self.skip_clashes()?;
        }
        self.skipped.extend(self.unknown.into_values().filter(|_| self.is_lenient));
        self.skipped.order_by_key(|fault| fault.at);
        Ok((self.warnings, self.skipped))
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
        declaration: &'a Declaration,
        index: usize,
        own_names: &mut FxHashSet<&'a str>,
        unnamed_externs: &mut RangeFrom<usize>,
    ) -> Result<(), Problem> {
        let at = declaration.at;
        match &declaration.subject {
            Declared::Text(text) => {
                let (declarators, problem) = match self.objects.dictionary.parse_declaration(text) {
                    Ok(declarators) => (declarators, None),
                    Err(problem @ (Problem::UnknownType(_) | Problem::UnreflectedType(..))) => {
                        (self.objects.dictionary.declared_names(text)?, Some(problem))
                    }
                    Err(problem) => return Err(problem),
                };
                for (ty, name) in declarators {
                    let generated = generated_storage(name);
                    let (own_name, storage) =
                        (generated.is_none().then_some(name), generated.unwrap_or(Storage::Local));
                    let spelling = text
                        .rsplit_once(name)
                        .map(|(before, after)| format!("{}{after}", before.trim_end()))
                        .unwrap_or_default();
                    let heading =
                        Heading { at, spelling, storage, name: own_name.unwrap_or_default().to_owned() };
                    let id = self.add_or_put_off(name, heading, problem.clone().map_or(Ok(ty), Err))?;
                    self.declared.extend(id.map(|id| (id, index)));
                }
                Ok(())
            }
            Declared::Object { key, name, storage: Storage::Static, type_name } => {
                let name = name.as_deref().unwrap_or(key);
                let heading = Heading {
                    at,
                    spelling: type_name.to_string(),
                    storage: Storage::Static,
                    name: name.to_owned(),
                };
                let Some(Found::Address(address)) = self.objects.dictionary.static_named(name) else {
                    return self
                        .add_or_put_off(key, heading, Err(Problem::UnknownObject(name.to_owned())))
                        .map(|_| ());
                };
                self.headings.insert(key.to_string(), heading);
                self.bind(key, address.place.object)
            }
            Declared::Object { key, name, type_name, storage } => {
                let name = name
                    .as_deref()
                    .filter(|name| *storage != Storage::Adopted && generated_storage(name).is_none());
                if let Some(taken) = name.filter(|name| !own_names.insert(name)) {
                    return Err(Problem::DuplicateName(taken.to_owned()));
                }
                let mut heading = Heading {
                    at,
                    spelling: type_name.to_string(),
                    storage: *storage,
                    name: name.unwrap_or_default().to_owned(),
                };
                let ty = self.objects.dictionary.parse_type(type_name);
                self.add_or_put_off(key, heading.clone(), ty)?;
                if name.is_none() && *storage == Storage::Extern {
                    let made_up = format!("{EXTERN_PREFIX}{}", unnamed_externs.next().unwrap_or(0));
                    heading.name = if key.starts_with('#') { made_up } else { key.to_string() };
                    self.headings.insert(key.to_string(), heading);
                }
                Ok(())
            }
        }
    }

    /// An object of an unknown type may yet get one from its pointer, or be skipped.
    fn add_or_put_off(
        &mut self,
        key: &str,
        heading: Heading,
        ty: Result<TypeRef, Problem>,
    ) -> Result<Option<ObjectId>, Problem> {
        let may_be_retyped = heading.storage == Storage::Adopted
            && heading.spelling.contains('<')
            && self.document.catalog_at(heading.at).is_some();
        let name = Some(heading.name.as_str()).filter(|name| !name.is_empty());
        let dictionary = &self.objects.dictionary;
        let ty = match ty {
            Ok(ty) if dictionary.keeps_every_member => dictionary.check_concrete(ty).map(|()| ty),
            ty => ty,
        };
        let id = match ty {
            Ok(ty) => Some(self.add(key, name, ty, heading.storage)?),
            Err(problem) if self.is_lenient || may_be_retyped => {
                self.unknown.insert(
                    key.to_owned(),
                    Fault { at: heading.at, path: Some(name.unwrap_or(key).to_owned()), problem },
                );
                None
            }
            Err(problem) => return Err(problem),
        };
        if !self.document.catalogs.is_empty() {
            self.headings.insert(key.to_owned(), heading);
        }
        Ok(id)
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
        self.keys.take();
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
        if let Action::Refuse(problem) = &statement.action {
            return Err(fault(problem.clone()));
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
            Action::Clear(..) | Action::Refuse(_) => Ok(()),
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
        let keys =
            self.keys.get_or_init(|| self.names.iter().rev().map(|(key, &id)| (id, key.clone())).collect());
        let key = keys.get(&place.object).map(String::as_str);
        let mut path = own_name().or(key).unwrap_or_default().to_owned();
        self.objects.write_steps(&Address::of(place.clone()), &mut path);
        path
    }
}

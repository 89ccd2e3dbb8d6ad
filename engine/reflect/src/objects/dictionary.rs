//! What objects need to know of their types, on one target.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use cxxray_layout::Layouts;
use cxxray_model::{Decl, Enumerator, Id, Model, TypeId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::initial::Initial;
use super::shape::Shape;
use super::{Object, ObjectId, Problem, Storage};
use crate::facts::MAX_NESTING;
use crate::schema::{self, Construction, EnumRef, Io, Kind, Member, RecordRef, Schema, SideFile, TypeRef};

/// The types that objects can have. It starts with all of the user's, and takes in others when they are named.
pub struct Dictionary {
    pub model: Arc<Model>,
    pub layouts: Arc<Layouts>,
    pub schema: Schema,
    /// Records, enums and aliases, by [`schema::name_key`].
    pub(super) names: FxHashMap<String, TypeRef>,
    classes: Vec<Class>,
    subclasses: FxHashMap<TypeRef, Vec<TypeRef>>,
    variables: OnceCell<Vec<Option<Object>>>,
    /// By type and by `keeps_every_member`.
    contents: RefCell<FxHashMap<(TypeRef, bool), Rc<Contents>>>,
    /// Set while an editor's values are stored or carried.
    pub(crate) keeps_every_member: bool,
}

/// What has been worked out about a record, each on first use.
#[derive(Default)]
pub(super) struct Class {
    shape: OnceCell<Shape>,
    levels: OnceCell<usize>,
    pub(super) initial: OnceCell<Initial>,
    statics: OnceCell<FxHashMap<usize, Object>>,
}

/// What a type holds by value, at any depth.
#[derive(Default)]
pub(crate) struct Contents {
    pub(crate) has_pointer: bool,
    pub(crate) has_record: bool,
    /// Whether it has a container that orders its elements.
    pub(crate) has_order: bool,
    /// The statics that are written with it.
    pub(crate) statics: Vec<ObjectId>,
}

impl Dictionary {
    /// The dictionary of a dump, with these annotations beside those of its comments.
    pub fn new(model: Arc<Model>, layouts: Arc<Layouts>, side_file: &SideFile) -> Self {
        let mine: Vec<Decl> = model.decls().filter(|&decl| model.is_mine(decl)).collect();
        let schema = Schema::of(&model, &mine, side_file);
        Self::of(model, layouts, schema)
    }

    /// The dictionary that starts with these types.
    pub fn of(model: Arc<Model>, layouts: Arc<Layouts>, schema: Schema) -> Self {
        let names = schema.aliases().iter().map(|alias| (schema::name_key(&alias.name), alias.ty)).collect();
        let mut dictionary = Self {
            model,
            layouts,
            schema,
            names,
            classes: Vec::new(),
            subclasses: FxHashMap::default(),
            variables: OnceCell::new(),
            contents: RefCell::default(),
            keeps_every_member: false,
        };
        dictionary.catch_up();
        dictionary
    }

    pub fn include(&mut self, ty: TypeId) -> Result<TypeRef, Problem> {
        let outcome = self.schema.include(&self.model, ty);
        self.catch_up();
        outcome.map_err(|reason| Problem::UnreflectedType(self.model.type_name(ty), reason))
    }

    /// Makes room for the types that the schema has gained.
    fn catch_up(&mut self) {
        for (_, record) in self.schema.records().skip(self.classes.len()) {
            self.names.insert(schema::name_key(&record.name), record.ty);
            self.classes.push(Class::default());
            for base in &record.bases {
                self.subclasses.entry(self.schema[base.record].ty).or_default().push(record.ty);
            }
        }
        self.names.extend(self.schema.adaptations().map(|it| (schema::name_key(&it.name), it.ty)));
        for (_, info) in self.schema.enums() {
            self.names
                .extend(self.schema.find(Decl::Enum(info.id)).map(|ty| (schema::name_key(&info.name), ty)));
        }
        let records = self.schema.records().map(|(_, info)| (&info.former_names, Some(info.ty)));
        let enums =
            self.schema.enums().map(|(_, info)| (&info.former_names, self.schema.find(Decl::Enum(info.id))));
        for (names, ty) in records.chain(enums) {
            for (name, ty) in names.iter().filter_map(|name| Some((name, ty?))) {
                self.names.entry(schema::name_key(name)).or_insert(ty);
            }
        }
    }

    /// A type's kind. An atomic has that of its value, and an adapted type that of its plain form.
    pub fn kind(&self, ty: TypeRef) -> &Kind {
        match self.schema[ty] {
            Kind::Atomic(value) => self.kind(value),
            Kind::Adapted(id) => self.kind(self.schema[id].plain),
            ref kind => kind,
        }
    }

    /// What may read and write a member.
    pub(crate) fn io(&self, member: &Member) -> Io {
        let io = member.annotations.io;
        let is_constant = member.is_const && member.field_path.is_empty();
        if self.keeps_every_member && !is_constant { Io { save: true, restore: true, ..io } } else { io }
    }

    /// A member's units, or nothing if it has none that could be converted.
    pub(crate) fn units<'a>(&self, member: Option<&'a Member>) -> &'a str {
        // Units that the user sets on the page say what a stored number means, and do not change it.
        let annotations =
            member.map(|it| &it.annotations).filter(|it| !(self.keeps_every_member && it.has_other_units));
        annotations
            .and_then(|it| it.units.as_deref())
            .filter(|it| !["1", "--"].contains(it))
            .unwrap_or_default()
    }

    /// The classes that derive directly from one.
    pub(super) fn subclasses(&self, base: TypeRef) -> &[TypeRef] {
        self.subclasses.get(&base).map_or(&[], Vec::as_slice)
    }

    /// The record, enum or alias that has or had this name.
    pub(crate) fn type_named(&self, name: &str) -> Option<TypeRef> {
        self.names.get(&schema::name_key(name)).copied()
    }

    pub fn type_name(&self, ty: TypeRef) -> String {
        self.schema.type_name(ty)
    }

    /// What a variable of this type might be called: `body_def` for `phys::BodyDef<int>`.
    pub(crate) fn variable_stem(&self, ty: TypeRef) -> String {
        let name = self.type_name(ty);
        let identifier = name.split(['<', '[', '(']).next().and_then(|name| name.rsplit([':', ' ']).next());
        heck::AsSnakeCase(identifier.unwrap_or_default()).to_string()
    }

    pub(crate) fn wrong_kind(&self, ty: TypeRef) -> Problem {
        Problem::WrongKind(self.type_name(ty))
    }

    pub(super) fn class(&self, record: RecordRef) -> &Class {
        &self.classes[record.index()]
    }

    pub fn shape(&self, record: RecordRef) -> &Shape {
        self.class(record).shape.get_or_init(|| Shape::new(self, record))
    }

    pub fn shape_of(&self, ty: TypeRef) -> Option<&Shape> {
        match *self.kind(ty) {
            Kind::Record(record) => Some(self.shape(record)),
            _ => None,
        }
    }

    pub fn enumerators(&self, id: EnumRef) -> &[Enumerator] {
        &self.model[self.schema[id].id].enumerators
    }

    /// The type of the elements of a list.
    pub(crate) fn element(&self, ty: TypeRef) -> Option<TypeRef> {
        match *self.kind(ty) {
            Kind::Array(element, _)
            | Kind::StdArray(element, _)
            | Kind::WideString(element)
            | Kind::Sequence(_, element)
            | Kind::Set(_, element)
            | Kind::Map(_, element)
            | Kind::Optional(element) => Some(element),
            _ => None,
        }
    }

    /// The type that lies one step inside another.
    pub fn child_type(&self, ty: TypeRef, step: u64) -> Option<TypeRef> {
        let nth = |parts: &[TypeRef]| parts.get(usize::try_from(step).ok()?).copied();
        match self.kind(ty) {
            Kind::Record(record) => Some(self.shape(*record).slot(step)?.member.ty),
            Kind::Pair(parts) => nth(parts),
            Kind::Tuple(parts) | Kind::Variant(parts) => nth(parts),
            _ => self.element(ty),
        }
    }

    /// Refuses a new value of this type, so many steps into its object, if its parts would lie too deep.
    pub(crate) fn check_nesting(&self, ty: TypeRef, steps: usize) -> Result<(), Problem> {
        if steps + self.levels(ty) > MAX_NESTING { Err(Problem::TooDeep) } else { Ok(()) }
    }

    /// How many values with parts lie inside one another in a new value, itself included.
    fn levels(&self, ty: TypeRef) -> usize {
        let around =
            |parts: &mut dyn Iterator<Item = TypeRef>| 1 + parts.map(|it| self.levels(it)).max().unwrap_or(0);
        match self.kind(ty) {
            &Kind::Record(record) => *self
                .class(record)
                .levels
                .get_or_init(|| around(&mut self.shape(record).slots.iter().map(|slot| slot.member.ty))),
            Kind::Variant(alternatives) => around(&mut alternatives.iter().copied().take(1)),
            Kind::Array(..) | Kind::StdArray(..) | Kind::Pair(_) | Kind::Tuple(_) | Kind::Monostate => {
                around(&mut self.schema.parts(ty).into_iter())
            }
            kind => usize::from(kind.is_resizable()),
        }
    }

    pub(crate) fn check_concrete(&self, ty: TypeRef) -> Result<(), Problem> {
        match *self.kind(ty) {
            Kind::Void => Err(self.wrong_kind(ty)),
            Kind::Record(record) if self.schema[record].construction == Construction::Abstract => {
                Err(Problem::AbstractType(self.type_name(ty)))
            }
            _ => self.schema.parts(ty).into_iter().try_for_each(|part| self.check_concrete(part)),
        }
    }

    /// A static member or a variable as the program starts with it. A constant member is not an object.
    pub(super) fn initial_static(&self, id: ObjectId) -> Option<&Object> {
        let object = |name: String, member: &Member| Object {
            name: Some(name.into()),
            ty: member.ty,
            storage: Storage::Static,
            value: self.initial_member(member),
        };
        match id {
            ObjectId::Allocation(_) => None,
            ObjectId::Static(record, index) => {
                let statics = self.classes.get(record.index())?.statics.get_or_init(|| {
                    let info = &self.schema[record];
                    let members =
                        info.members.iter().enumerate().filter(|it| it.1.storage == schema::Storage::Static);
                    members
                        .map(|(index, it)| (index, object(format!("{}::{}", info.name, it.name), it)))
                        .collect()
                });
                statics.get(&index)
            }
            ObjectId::Variable(index) => {
                let variables = self.variables.get_or_init(|| {
                    let members = self.schema.variables().iter().map(|it| it.member.as_ref().ok());
                    members.map(|member| member.map(|it| object(it.name.clone(), it))).collect()
                });
                variables.get(index)?.as_ref()
            }
        }
    }

    pub(crate) fn contents(&self, ty: TypeRef) -> Rc<Contents> {
        self.contents
            .borrow_mut()
            .entry((ty, self.keeps_every_member))
            .or_insert_with(|| Rc::new(self.survey(ty)))
            .clone()
    }

    fn survey(&self, root: TypeRef) -> Contents {
        let mut contents = Contents::default();
        let mut seen = FxHashSet::default();
        let mut pending = vec![(root, true)];
        while let Some((ty, is_saved)) = pending.pop() {
            let ty = self.schema.plain(ty);
            if !seen.insert((ty, is_saved)) {
                continue;
            }
            pending.extend(self.schema.parts(ty).into_iter().map(|part| (part, is_saved)));
            contents.has_order |= self.schema[ty].orders_elements();
            contents.has_pointer |= matches!(self.schema[ty], Kind::Pointer(_) | Kind::Iterator(_));
            let Kind::Record(record) = self.schema[ty] else { continue };
            contents.has_record = true;
            pending
                .extend(self.schema[record].bases.iter().map(|base| (self.schema[base.record].ty, is_saved)));
            for (index, member) in self.schema[record].members.iter().enumerate() {
                let is_saved = is_saved && self.io(member).save;
                if !member.is_static() {
                    pending.push((member.ty, is_saved));
                } else if is_saved && member.storage == schema::Storage::Static {
                    contents.statics.push(ObjectId::Static(record, index));
                }
            }
        }
        contents
    }
}

//! What a generator sees. Each attribute is worked out when a template asks for it.
//!
//! The tables of attributes are a public interface: `docs/reference/template-variables.md` lists every one.

mod classes;
mod enums;
mod members;
mod types;

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use cxxray_layout::Layouts;
use cxxray_model::{
    Arena, Comment, Decl, EnumId, Location, Model, Order, RecordId, Scope, TypeId, needs_first,
};
use cxxray_reflect::schema::{EnumRef, Kind, RecordRef, Schema, TypeRef};
use members::DataMember;
use minijinja::value::{DynObject, Object, ObjectRepr};
use minijinja::{Error, Value};
use rustc_hash::FxHashMap;

use super::budget::refusal;

/// The types of an export, ready for any number of generators.
#[derive(Clone)]
pub struct Types(Arc<Facts>);

struct Facts {
    model: Arc<Model>,
    layouts: Arc<Layouts>,
    schema: Schema,
    /// Every class, after its bases and what it holds.
    order: Vec<RecordRef>,
    members: Arena<RecordRef, Vec<DataMember>>,
    subclasses: FxHashMap<RecordRef, Vec<RecordRef>>,
    /// The export's enums. The schema also has what only a method names.
    enums: Vec<EnumRef>,
    passed: FxHashMap<TypeId, TypeRef>,
}

impl Types {
    /// `layouts` and `schema` must be those of `model`.
    pub fn new(model: &Arc<Model>, layouts: &Arc<Layouts>, schema: &Schema) -> Self {
        let mut by_source: Vec<RecordRef> = schema.records().map(|(record, _)| record).collect();
        by_source.order_by_key(|&record| schema[record].id);
        let order = needs_first(by_source, |record| parts(schema, record));
        let mut subclasses = FxHashMap::<_, Vec<_>>::default();
        for &record in &order {
            schema[record]
                .bases
                .iter()
                .for_each(|base| subclasses.entry(base.record).or_default().push(record));
        }
        let mut enums: Vec<EnumRef> = schema.enums().map(|(id, _)| id).collect();
        enums.order_by_key(|&id| schema[id].id);
        let (model, layouts, mut schema) = (model.clone(), layouts.clone(), schema.clone());
        let passed = members::reflect_signatures(&model, &mut schema, &order);
        let members = DataMember::of_all(&model, &layouts, &schema);
        Self(Arc::new(Facts { model, layouts, schema, order, members, subclasses, enums, passed }))
    }

    /// The names of the attributes of each kind of thing that a template meets.
    pub fn attribute_names() -> [(&'static str, Vec<&'static str>); 7] {
        [
            ("class", names(classes::CLASS)),
            ("base", names(classes::BASE)),
            ("field", names(members::FIELD)),
            ("method", names(members::METHOD)),
            ("type", names(types::TYPE)),
            ("enum", names(enums::ENUM)),
            ("enumerator", names(enums::ENUMERATOR)),
        ]
    }

    pub fn records(&self) -> impl Iterator<Item = RecordId> {
        self.0.order.iter().map(|&record| self.0.schema[record].id)
    }

    pub(super) fn model(&self) -> &Model {
        &self.0.model
    }

    pub(super) fn target(&self) -> &'static str {
        self.0.layouts.target().name
    }

    pub(super) fn item_count(&self) -> usize {
        let Facts { model, schema, members, .. } = &*self.0;
        let of_classes =
            members.iter().map(|(it, members)| members.len() + model.methods(schema[it].id).len());
        let of_enums = schema.enums().map(|(_, info)| model[info.id].enumerators.len());
        of_classes.chain(of_enums).map(|count| count + 1).sum()
    }

    pub(super) fn classes(&self, is_wanted: impl Fn(RecordId) -> bool) -> Value {
        let wanted = self.0.order.iter().filter(|&&record| is_wanted(self.0.schema[record].id));
        self.list(wanted.map(|&record| Subject::Class(record)))
    }

    pub(super) fn enums(&self, is_wanted: impl Fn(EnumId) -> bool) -> Value {
        let wanted = self.0.enums.iter().filter(|&&id| is_wanted(self.0.schema[id].id));
        self.list(wanted.map(|&id| Subject::Enum(id)))
    }

    fn value(&self, subject: Subject) -> Value {
        Value::from_object(Item { types: self.clone(), subject })
    }

    fn list(&self, subjects: impl IntoIterator<Item = Subject>) -> Value {
        subjects.into_iter().map(|subject| self.value(subject)).collect()
    }

    /// A record as a class, or none if the export leaves it out.
    fn class(&self, id: RecordId) -> Value {
        match self.0.schema.find(Decl::Record(id)).map(|ty| &self.0.schema[ty]) {
            Some(&Kind::Record(record)) => self.value(Subject::Class(record)),
            _ => Value::from(()),
        }
    }

    fn file(&self, location: Option<Location>) -> Value {
        location.map(|location| self.model()[location.file].path.as_str()).into()
    }

    /// The namespaces around a declaration, such as `sim::power`.
    fn namespace(&self, scope: Scope) -> Value {
        let model = self.model();
        let name =
            |scope| if let Scope::Namespace(id) = scope { Some(model[id].name.as_str()) } else { None };
        let mut names: Vec<&str> =
            model.enclosing(scope).filter_map(name).filter(|it| !it.is_empty()).collect();
        names.reverse();
        names.join("::").into()
    }
}

/// The classes of a list with their bases and the classes that they hold by value, each after its own parts.
pub(super) fn with_parts(classes: Vec<Value>) -> Result<Value, Error> {
    let class = |value| match Item::in_value(value) {
        Some(&Item { subject: Subject::Class(record), .. }) => Ok(record),
        _ => Err(refusal("`with_parts` takes a list of classes.")),
    };
    let roots: Vec<RecordRef> = classes.iter().map(class).collect::<Result<_, _>>()?;
    let Some(Item { types, .. }) = classes.first().and_then(Item::in_value) else {
        return Ok(classes.into());
    };
    Ok(types
        .list(needs_first(roots, |record| parts(&types.0.schema, record)).into_iter().map(Subject::Class)))
}

fn parts(schema: &Schema, record: RecordRef) -> Vec<RecordRef> {
    let info = &schema[record];
    let held = info.members.iter().filter(|member| !member.is_static()).map(|member| member.ty);
    let held = needs_first(held, |ty| schema.parts(ty)).into_iter();
    let held = held.filter_map(|ty| if let Kind::Record(record) = schema[ty] { Some(record) } else { None });
    info.bases.iter().map(|base| base.record).chain(held).collect()
}

fn line(location: Option<Location>) -> Value {
    location.map(|location| location.line).into()
}

fn comment(comment: Option<&Comment>) -> Value {
    comment.map_or("", |comment| comment.text.trim()).into()
}

/// The attributes of one kind of subject, which a `T` identifies.
type Attributes<T> = &'static [(&'static str, fn(&Types, T) -> Value)];

fn names<T>(attributes: Attributes<T>) -> Vec<&'static str> {
    attributes.iter().map(|attribute| attribute.0).collect()
}

/// Each part of a class or enum goes by its position.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Subject {
    Class(RecordRef),
    Base(RecordRef, usize),
    Field(RecordRef, usize),
    Method(RecordRef, usize),
    Enum(EnumRef),
    Enumerator(EnumRef, usize),
    /// As it is reflected and as it is declared, of which at least one is known.
    Type(Option<TypeRef>, Option<TypeId>),
}

/// A subject as a template's value. It prints as its name.
pub(super) struct Item {
    types: Types,
    subject: Subject,
}

impl Item {
    pub(super) fn in_value(value: &Value) -> Option<&Self> {
        value.downcast_object_ref()
    }

    pub(super) fn decl(&self) -> Option<Decl> {
        match self.subject {
            Subject::Class(record) => Some(Decl::Record(self.types.0.schema[record].id)),
            Subject::Enum(id) => Some(Decl::Enum(self.types.0.schema[id].id)),
            _ => None,
        }
    }

    /// Where it is declared, as `path:line`.
    pub(super) fn place(&self) -> Option<String> {
        let Facts { model, schema, members, .. } = &*self.types.0;
        let location = match self.subject {
            Subject::Class(record) | Subject::Base(record, _) => model[schema[record].id].header.location,
            Subject::Field(record, index) => members[record][index].location,
            Subject::Method(record, index) => model.methods(schema[record].id)[index].location,
            Subject::Enum(id) | Subject::Enumerator(id, _) => model[schema[id].id].header.location,
            Subject::Type(..) => None,
        };
        location.map(|location| model.place(location))
    }

    fn attribute(&self, name: &str) -> Value {
        match self.subject {
            Subject::Class(record) => self.look_up("a class", classes::CLASS, record, name),
            Subject::Base(record, index) => self.look_up("a base", classes::BASE, (record, index), name),
            Subject::Field(record, index) => self.look_up("a field", members::FIELD, (record, index), name),
            Subject::Method(record, index) => {
                self.look_up("a method", members::METHOD, (record, index), name)
            }
            Subject::Enum(id) => self.look_up("an enum", enums::ENUM, id, name),
            Subject::Enumerator(id, index) => {
                self.look_up("an enumerator", enums::ENUMERATOR, (id, index), name)
            }
            Subject::Type(reflected, declared) => {
                self.look_up("a type", types::TYPE, (reflected, declared), name)
            }
        }
    }

    fn look_up<T>(&self, noun: &str, attributes: Attributes<T>, subject: T, name: &str) -> Value {
        match attributes.iter().find(|attribute| attribute.0 == name) {
            Some((_, get)) => get(&self.types, subject),
            None => {
                refusal(format!("{noun} has no `{name}`. It has {}.", names(attributes).join(", "))).into()
            }
        }
    }
}

impl fmt::Debug for Item {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_declaration = matches!(self.subject, Subject::Class(_) | Subject::Enum(_));
        write!(f, "{}", self.attribute(if is_declaration { "qualified_name" } else { "name" }))
    }
}

impl Object for Item {
    // As a map, a class would be printed and compared through its fields, which can lead back to it.
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Plain
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        self.get_value_by_str(key.as_str()?)
    }

    fn get_value_by_str(self: &Arc<Self>, key: &str) -> Option<Value> {
        Some(self.attribute(key))
    }

    fn custom_cmp(self: &Arc<Self>, other: &DynObject) -> Option<Ordering> {
        Some(self.subject.cmp(&other.downcast_ref::<Self>()?.subject))
    }
}

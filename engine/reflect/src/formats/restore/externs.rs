//! Finding types for the objects that a checkpoint uses but does not declare.
//!
//! The program that wrote the file knew its externs. Here they are known only by what the file does with them.

use std::collections::BTreeMap;

use cxxray_model::{Builtin, Order};

use super::Restorer;
use crate::formats::catalog::{Describer, Shape};
use crate::formats::statement::{Action, Fault, Form, Literal};
use crate::objects::{Dictionary, Found, ObjectId, Problem, Slot, Storage, generated_storage, name_length};
use crate::schema::{Container, Kind, Ownership, Pointer, RecordRef, Sequence, TypeRef};

/// The types that are taken for a catalog's numbers, of which the first that fits counts.
const NUMBER_TYPES: [&str; 16] = [
    "bool",
    "char",
    "signed char",
    "unsigned char",
    "int",
    "unsigned",
    "short",
    "unsigned short",
    "long",
    "unsigned long",
    "long long",
    "unsigned long long",
    "float",
    "double",
    "long double",
    "__int128",
];

/// What a file does with one name.
#[derive(Default)]
struct Uses<'a> {
    first_at: usize,
    /// For each index that follows the name, one more than the greatest, and whether it is resized.
    dimensions: Vec<(u64, bool)>,
    /// The members named after those indices, each with a value that it is given itself.
    labels: BTreeMap<&'a str, Option<&'a Form<'a>>>,
    /// What is assigned where there is no member.
    values: Vec<&'a Form<'a>>,
    /// The pointers that lead there.
    pointers: Vec<&'a str>,
}

impl<'a> Uses<'a> {
    /// Takes in the rest of a path after the name. Returns how many indices it has, if it has no member.
    fn add_path(&mut self, mut rest: &'a str, value: Option<&'a Form<'a>>) -> Option<usize> {
        let mut depth = 0;
        while let Some((index, after)) = rest.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            self.extend(depth, index.trim().parse().map_or(0, |index: u64| index.saturating_add(1)));
            (depth, rest) = (depth + 1, after);
        }
        let Some(label) = rest.strip_prefix('.') else { return Some(depth) };
        let (label, after) = label.split_at(name_length(label.as_bytes()));
        let known = self.labels.entry(label).or_default();
        *known = known.or(value.filter(|_| after.is_empty()));
        None
    }

    fn add_value(&mut self, depth: usize, literal: &'a Literal) {
        let Form::List(items) = &literal.form else { return self.values.push(&literal.form) };
        self.extend(depth, items.len() as u64);
        items.iter().for_each(|item| self.add_value(depth + 1, item));
    }

    fn extend(&mut self, depth: usize, length: u64) -> &mut (u64, bool) {
        self.dimensions.resize(self.dimensions.len().max(depth + 1), (1, false));
        self.dimensions[depth].0 = self.dimensions[depth].0.max(length);
        &mut self.dimensions[depth]
    }
}

impl<'a> Restorer<'a, '_> {
    /// Keeps those of the `earlier` objects that the file uses as externs, and makes the other externs.
    pub(super) fn find_externs(&mut self, earlier: Vec<ObjectId>) -> Result<(), Fault> {
        let mut undeclared = if self.document.is_checkpoint { self.undeclared() } else { BTreeMap::new() };
        for id in earlier {
            let Some(object) = self.objects.object_mut(id) else { continue };
            match object.name.clone().filter(|name| undeclared.remove(&**name).is_some()) {
                Some(name) => {
                    object.storage = Storage::Extern;
                    self.names.insert(name.to_string(), id);
                }
                None => self.objects.free(id),
            }
        }
        // Records go first, since their pointers tell the types of the rest.
        let mut undeclared: Vec<_> = undeclared.into_iter().collect();
        undeclared.order_by_key(|(name, uses)| (uses.labels.is_empty(), name.len()));
        undeclared.into_iter().try_for_each(|(name, uses)| match self.guess(name, &uses) {
            Err(problem) if self.is_lenient => {
                self.unknown.insert(
                    name.to_owned(),
                    Fault { at: uses.first_at, path: Some(name.to_owned()), problem },
                );
                Ok(())
            }
            outcome => outcome.map_err(|it| Fault::new(uses.first_at, it)),
        })
    }

    /// The type of an extern, if the catalog gives one that needs no guess.
    fn described(&mut self, shape: &Shape) -> Option<Result<TypeRef, Problem>> {
        let dictionary = &mut self.objects.dictionary;
        match shape {
            Shape::Named(name) => Some(dictionary.parse_type(name)),
            Shape::Bytes(_, inner) => self.described(inner),
            Shape::Array(length, element) => Some(
                self.described(element)?
                    .map(|it| self.objects.dictionary.schema.intern(Kind::Array(it, *length))),
            ),
            Shape::Number(number) => {
                let mut types = NUMBER_TYPES
                    .iter()
                    .filter_map(|name| dictionary.parse_type(name).ok())
                    .collect::<Vec<_>>()
                    .into_iter();
                types.find(|&ty| Describer::new(dictionary).number(ty) == *number).map(Ok)
            }
            Shape::String => Some(Ok(dictionary.schema.intern(Kind::String))),
            _ => None,
        }
    }

    fn undeclared(&self) -> BTreeMap<&'a str, Uses<'a>> {
        let split = |path: &'a str| {
            let (name, rest) = path.split_at(name_length(path.as_bytes()));
            (!name.contains("::") && !self.names.contains_key(name) && !self.unknown.contains_key(name))
                .then_some((name, rest))
        };
        let mut undeclared: BTreeMap<&str, Uses> = BTreeMap::new();
        let statements =
            || self.document.statements.iter().filter(|it| !matches!(it.action, Action::Clear(..)));
        for statement in statements() {
            let Some((name, rest)) = split(&statement.path) else { continue };
            let uses =
                undeclared.entry(name).or_insert_with(|| Uses { first_at: statement.at, ..Uses::default() });
            let value = match &statement.action {
                Action::Assign { value, .. } => Some(&value.form),
                _ => None,
            };
            match (uses.add_path(rest, value), &statement.action) {
                (Some(depth), Action::Assign { value, .. }) => uses.add_value(depth, value),
                (Some(depth), Action::Resize(_)) => uses.extend(depth, 0).1 = true,
                _ => {}
            }
        }
        for statement in statements() {
            let Action::Assign { value: Literal { form: Form::Pointer(target, _), at }, .. } =
                &statement.action
            else {
                continue;
            };
            let Some((name, rest)) = split(target) else { continue };
            let uses = undeclared.entry(name).or_insert_with(|| Uses { first_at: *at, ..Uses::default() });
            if uses.add_path(rest, None).is_some() {
                uses.pointers.push(&statement.path);
            }
        }
        undeclared
    }

    fn guess(&mut self, name: &str, uses: &Uses) -> Result<(), Problem> {
        let storage = generated_storage(name);
        let part = self.document.catalog_at(uses.first_at).and_then(|catalog| catalog.objects.get(name));
        match part.and_then(|part| self.described(&part.shape)) {
            Some(Ok(ty)) => {
                return self.add(name, storage.is_none().then_some(name), ty, Storage::Extern).map(|_| ());
            }
            Some(Err(problem)) if self.is_lenient => return Err(problem),
            _ => {}
        }
        let unknown = |candidates: &[TypeRef]| {
            let names = candidates.iter().take(5).map(|&ty| self.objects.dictionary.type_name(ty));
            Problem::Undeclared(name.to_owned(), names.collect())
        };
        if storage.is_some_and(|storage| storage != Storage::Extern) || uses.dimensions.len() > 8 {
            return Err(Problem::UnknownObject(name.to_owned()));
        }
        let kind = if uses.labels.is_empty() {
            self.plain_kind(uses).ok_or_else(|| unknown(&[]))?
        } else {
            match self.likeliest_records(name, uses)[..] {
                [only] => self.objects.dictionary.schema[only].clone(),
                ref several => return Err(unknown(several)),
            }
        };
        let schema = &mut self.objects.dictionary.schema;
        let mut ty = schema.intern(kind);
        for &(length, is_resized) in uses.dimensions.iter().rev() {
            let vector = Kind::Sequence(Container::standard(Sequence::Vector), ty);
            ty = schema.intern(if is_resized { vector } else { Kind::Array(ty, length) });
        }
        self.warnings.push(format!(
            "The file does not declare `{name}`. It is taken as `extern {}`.",
            schema.declaration(ty, name)
        ));
        self.add(name, storage.is_none().then_some(name), ty, Storage::Extern).map(|_| ())
    }

    /// The records that have all the members used. Each further clue narrows them, unless it would leave none.
    fn likeliest_records(&self, name: &str, uses: &Uses) -> Vec<TypeRef> {
        let dictionary = &self.objects.dictionary;
        let fits = |&(record, ty): &(RecordRef, TypeRef)| {
            dictionary.check_concrete(ty).is_ok()
                && uses.labels.keys().all(|label| {
                    let was_it =
                        |slot: &Slot| slot.member.annotations.former_names.iter().any(|it| it == label);
                    dictionary.step_named(ty, label).is_ok()
                        || dictionary.static_in(record, label).is_some()
                        || dictionary.shape(record).slots.iter().any(was_it)
                })
        };
        let records = dictionary.schema.records().map(|(record, info)| (record, info.ty));
        let mut found: Vec<TypeRef> = records.filter(fits).map(|it| it.1).collect();
        let narrow = |found: &mut Vec<TypeRef>, holds: &dyn Fn(TypeRef) -> bool| {
            if found.iter().any(|&ty| holds(ty)) {
                found.retain(|&ty| holds(ty));
            }
        };
        for (label, form) in uses.labels.iter().filter_map(|(label, form)| Some((label, (*form)?))) {
            let member = |ty| dictionary.child_type(ty, dictionary.step_named(ty, label).ok()?);
            narrow(&mut found, &|ty| member(ty).is_some_and(|member| takes(dictionary.kind(member), form)));
        }
        for target in self.pointed_types(uses) {
            narrow(&mut found, &|ty| !dictionary.conversions(ty, target).is_empty());
        }
        let size = |ty| dictionary.shape_of(ty).map(|shape| shape.slots.len());
        let least = found.iter().map(|&ty| size(ty)).min();
        narrow(&mut found, &|ty| Some(size(ty)) == least);
        narrow(&mut found, &|ty| name.to_lowercase().contains(&dictionary.variable_stem(ty)));
        // A class that adds no member to its base cannot be told from it.
        let all = found.clone();
        found.retain(|&ty| all.iter().all(|&base| base == ty || dictionary.conversions(ty, base).is_empty()));
        found
    }

    /// What the pointers that lead to an object point to.
    fn pointed_types(&self, uses: &Uses) -> impl Iterator<Item = TypeRef> {
        uses.pointers.iter().filter_map(|path| match self.objects.dictionary.kind(self.type_at(path)?) {
            Kind::Pointer(pointer) => Some(pointer.target),
            _ => None,
        })
    }

    fn type_at(&self, path: &str) -> Option<TypeRef> {
        let Ok(Found::Address(address)) = self.resolve(path) else { return None };
        self.objects.type_at(&address.place)
    }

    /// The kind that a pointer to it has, or else one that holds all that is assigned to it.
    fn plain_kind(&self, uses: &Uses) -> Option<Kind> {
        let dictionary = &self.objects.dictionary;
        let pointed = self.pointed_types(uses).find(|&ty| dictionary.check_concrete(ty).is_ok());
        let all = |test: fn(&str) -> bool| {
            uses.values.iter().all(|form| matches!(form, Form::Scalar(text) if test(text)))
        };
        let target = uses
            .values
            .iter()
            .find_map(|form| if let Form::Pointer(path, _) = form { self.type_at(path) } else { None });
        if let Some(ty) = pointed {
            return Some(dictionary.schema[ty].clone());
        }
        Some(match (target, uses.values.first()?) {
            (Some(target), _) => {
                Kind::Pointer(Pointer { ownership: Ownership::Raw, target, is_const: false })
            }
            (.., Form::Text(_)) => Kind::String,
            (.., Form::Character(_)) => Kind::Integer(Builtin::Char),
            _ if all(|text| matches!(text, "true" | "false")) => Kind::Bool,
            _ if all(|text| text != "-0" && text.parse::<i64>().is_ok()) => Kind::Integer(Builtin::LongLong),
            _ if all(|text| text.parse::<u64>().is_ok()) => Kind::Integer(Builtin::UnsignedLongLong),
            _ if all(|text| text.starts_with("0g") || text.parse::<f64>().is_ok()) => {
                Kind::Float(Builtin::Double)
            }
            _ => return None,
        })
    }
}

/// Whether a value of this kind could be given a literal of this form.
fn takes(kind: &Kind, form: &Form) -> bool {
    match (kind, form) {
        (Kind::Bool, Form::Scalar(text)) => matches!(&**text, "true" | "false" | "0" | "1"),
        (Kind::Integer(_), Form::Scalar(text)) => text.parse::<i128>().is_ok(),
        (Kind::Float(_), Form::Scalar(text)) => Dictionary::parse_double(text).is_ok(),
        (Kind::Enum(_), Form::Scalar(text)) => text != "NULL" && !text.contains('.'),
        (Kind::Pointer(_) | Kind::Iterator(_), Form::Scalar(text)) => text == "NULL",
        (Kind::Pointer(_) | Kind::Iterator(_), Form::Pointer(..)) => true,
        (Kind::String | Kind::Pointer(_) | Kind::Array(..), Form::Text(_)) => true,
        (_, Form::Scalar(_) | Form::Pointer(..) | Form::Text(_)) => false,
        _ => true,
    }
}

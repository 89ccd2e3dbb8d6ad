//! The values that objects start with, as far as they can be told without running a constructor.

use std::collections::BTreeSet;
use std::rc::Rc;

use cxxray_model::{Assignment, Constant, MethodKind, RecordId, RecordKind, Step};

use super::shape::Shape;
use super::{Dictionary, List, Target, Value};
use crate::facts::MAX_NESTING;
use crate::schema::{Adaptation, Adapter, Kind, Member, RecordRef, TypeRef};

/// A record as its default constructor leaves it.
pub(super) struct Initial {
    value: Value,
    /// The constructors and initializers that would have had to run.
    not_run: BTreeSet<String>,
}

impl Dictionary {
    pub(crate) fn initial(&self, ty: TypeRef) -> Value {
        Initializer::new(self).blank(ty)
    }

    pub(super) fn initial_member(&self, member: &Member) -> Value {
        Initializer::new(self).member(member, member.initializer.as_ref(), "")
    }

    /// The constructors and initializers that the initial value of this type leaves out.
    pub fn not_run(&self, ty: TypeRef) -> BTreeSet<String> {
        let mut initializer = Initializer::new(self);
        initializer.blank(ty);
        initializer.not_run
    }
}

struct Initializer<'a> {
    dictionary: &'a Dictionary,
    not_run: BTreeSet<String>,
    /// How many records are being initialized.
    depth: usize,
}

impl<'a> Initializer<'a> {
    fn new(dictionary: &'a Dictionary) -> Self {
        Self { dictionary, not_run: BTreeSet::new(), depth: 0 }
    }

    /// The value of `T()`.
    fn blank(&mut self, ty: TypeRef) -> Value {
        self.not_run.extend(self.dictionary.schema.adaptation(ty).and_then(Adaptation::unknown_constructor));
        match *self.dictionary.kind(ty) {
            Kind::Bool | Kind::Integer(_) | Kind::Enum(_) => Value::Integer(0),
            Kind::Float(builtin) => Dictionary::float(builtin, 0.0),
            Kind::String => Value::Bytes(Rc::default()),
            Kind::Record(record) => self.record(record),
            Kind::Array(element, length) | Kind::StdArray(element, length) => {
                List::filled(length, self.blank(element)).into()
            }
            Kind::WideString(_) | Kind::Sequence(..) | Kind::Set(..) | Kind::Map(..) | Kind::Optional(_) => {
                List::default().into()
            }
            Kind::Variant(ref alternatives) if !alternatives.is_empty() => {
                Value::Variant(0, Rc::new(self.blank(alternatives[0])))
            }
            Kind::Pointer(_) | Kind::Iterator(_) => Value::NULL,
            _ => Value::parts(
                self.dictionary.schema.parts(ty).into_iter().map(|part| self.blank(part)).collect(),
            ),
        }
    }

    fn record(&mut self, record: RecordRef) -> Value {
        let cell = &self.dictionary.class(record).initial;
        if cell.get().is_none() {
            let mut inner = Self { depth: self.depth + 1, ..Self::new(self.dictionary) };
            let value = inner.construct(self.dictionary.shape(record));
            _ = cell.set(Initial { value, not_run: inner.not_run });
        }
        cell.get().map_or(Value::NULL, |initial| {
            self.not_run.extend(initial.not_run.iter().cloned());
            initial.value.clone()
        })
    }

    fn construct(&mut self, shape: &Shape) -> Value {
        let dictionary = self.dictionary;
        let mut parts: Vec<Value> = shape.slots.iter().map(|slot| self.blank(slot.member.ty)).collect();
        parts.extend(shape.overlays.iter().map(|overlay| Dictionary::zeroed(overlay.as_ref())));
        let mut value = Value::parts(parts);
        // An initializer can name a container of its own class, so that this would never end.
        if self.depth > MAX_NESTING {
            return value;
        }
        for &subobject in &shape.construction {
            let slots = shape.slots.iter().enumerate().filter(|(_, slot)| slot.subobject == subobject);
            for (index, slot) in slots {
                if let Some(constant) = &slot.member.initializer {
                    self.set_slot(shape, &mut value, index, constant);
                }
            }
            let info = &dictionary.schema[shape.subobjects[subobject].record];
            let Some(definition) = &dictionary.model[info.id].definition else { continue };
            let is_defaulted = definition.methods.iter().any(|method| {
                method.kind == MethodKind::Constructor && method.required_parameters == 0 && method.is_defined
            });
            let mut is_whole = match &definition.default_constructor {
                Some(constructor) => !constructor.does_more,
                None => is_defaulted || !definition.traits.has_user_constructor,
            };
            for assignment in definition.default_constructor.iter().flat_map(|it| &it.assignments) {
                is_whole &= self.assign(shape, subobject, &mut value, assignment).is_some();
            }
            if !is_whole {
                self.not_run.insert(format!("the constructor of {}", info.name));
            }
        }
        value
    }

    fn set_slot(&mut self, shape: &Shape, record: &mut Value, index: usize, constant: &Constant) {
        let (schema, slot) = (&self.dictionary.schema, &shape.slots[index]);
        let owner = &schema[shape.subobjects[slot.subobject].record].name;
        let value = self.member(&slot.member, Some(constant), owner);
        self.dictionary.modify(schema[shape.record].ty, record, &[index as u64], |_, old| *old = value);
    }

    fn member(&mut self, member: &Member, constant: Option<&Constant>, owner: &str) -> Value {
        self.evaluate(member.ty, member.bit_width(), constant.unwrap_or(&Constant::Default)).unwrap_or_else(
            || {
                self.not_run.insert(format!("the initializer of {owner}::{}", member.name));
                self.blank(member.ty)
            },
        )
    }

    /// Applies a constructor's assignment. One to a member that is not registered changes nothing.
    fn assign(
        &mut self,
        shape: &Shape,
        subobject: usize,
        record: &mut Value,
        assignment: &Assignment,
    ) -> Option<()> {
        let dictionary = self.dictionary;
        let whole = dictionary.schema[shape.record].ty;
        let (mut ty, mut bit_width, mut steps) = (whole, None, Vec::new());
        for step in &assignment.path {
            steps.push(match step {
                Step::Index(index) => *index,
                Step::Member(name) => {
                    let holder = dictionary.shape_of(ty)?;
                    let Some(index) = holder.visible(if steps.is_empty() { subobject } else { 0 }, name)
                    else {
                        return Some(());
                    };
                    bit_width = holder.slots[index].bit_width();
                    index as u64
                }
            });
            ty = dictionary.child_type(ty, *steps.last()?)?;
        }
        let value = self.evaluate(ty, bit_width, &assignment.value)?;
        dictionary.modify(whole, record, &steps, |_, old| *old = value);
        Some(())
    }

    fn evaluate(&mut self, ty: TypeRef, bit_width: Option<u64>, constant: &Constant) -> Option<Value> {
        use Constant::{Construct, Default, Float, Integer, LongDouble, Null};
        let dictionary = self.dictionary;
        let range = dictionary.integer_range(ty, bit_width);
        Some(match (dictionary.kind(ty), constant) {
            (_, Default) => self.blank(ty),
            (_, Constant::List(none) | Construct(none)) if none.is_empty() => self.blank(ty),
            _ if let Some(adaptation) = dictionary.schema.adaptation(ty) => {
                match (&adaptation.adapter, constant) {
                    (Adapter::Functions(_), Null | Integer(0)) => self.blank(ty),
                    (Adapter::Standard(_), Constant::List(items) | Construct(items))
                        if is_count(dictionary, ty, items) =>
                    {
                        self.evaluate(adaptation.plain, None, &items[0])?
                    }
                    _ => return None,
                }
            }
            (Kind::Bool, Integer(value)) => Value::Integer((*value != 0).into()),
            (Kind::Integer(_) | Kind::Enum(_), Integer(value)) => Value::Integer(range?.wrap(*value)),
            (Kind::Integer(_), Float(value)) => Value::Integer(range?.wrap(*value as i128)),
            (&Kind::Float(builtin), Integer(value)) => {
                dictionary.parse_float(builtin, &value.to_string()).ok()?
            }
            (&Kind::Float(builtin), Float(value)) => Dictionary::float(builtin, *value),
            (&Kind::Float(builtin), LongDouble(text)) => dictionary.parse_float(builtin, text).ok()?,
            (Kind::Pointer(_), Null | Integer(0)) => Value::NULL,
            (&Kind::Pointer(pointer), Constant::String(text)) if dictionary.schema.is_c_string(pointer) => {
                Value::Pointer(Target::Text(text.split(|&byte| byte == 0).next()?.into()))
            }
            (Kind::String, Constant::String(text)) => {
                Value::Bytes(text.split(|&byte| byte == 0).next()?.into())
            }
            (&Kind::Record(record), Constant::List(items)) => {
                let (mut value, shape) = (self.record(record), dictionary.shape(record));
                self.aggregate(shape, &mut value, (0, dictionary.schema[record].id, &[]), items)?;
                value
            }
            (Kind::Pair(_) | Kind::Tuple(_), Constant::List(items) | Construct(items)) => {
                let parts = dictionary.schema.parts(ty);
                let values = parts.iter().zip(items).map(|(&part, item)| self.evaluate(part, None, item));
                Value::parts(values.collect::<Option<_>>().filter(|_| parts.len() == items.len())?)
            }
            _ if dictionary.element(ty).is_some() => self.list(ty, constant)?.into(),
            (Kind::Record(_) | Kind::Variant(_), _) => return None,
            (_, Constant::List(items) | Construct(items)) if items.len() == 1 => {
                self.evaluate(ty, bit_width, &items[0])?
            }
            _ => return None,
        })
    }

    fn list(&mut self, ty: TypeRef, constant: &Constant) -> Option<List> {
        let (kind, element) = (self.dictionary.kind(ty), self.dictionary.element(ty)?);
        let mut list = match (kind, constant) {
            (Kind::Optional(_), Constant::Construct(items)) if items.len() == 1 => {
                self.elements(element, items)?
            }
            (Kind::Optional(_), other) => self.elements(element, std::slice::from_ref(other))?,
            // A `std::array` is an aggregate whose one member is the array.
            (Kind::StdArray(..), Constant::List(items)) => match &items[..] {
                [Constant::List(inner)] => self.elements(element, inner)?,
                [Constant::String(text)] => self.dictionary.code_units(element, text).ok()?,
                [Constant::Default] => List::default(),
                _ => return None,
            },
            (Kind::Array(..), Constant::String(text)) => self.dictionary.code_units(element, text).ok()?,
            (_, Constant::List(items)) => self.elements(element, items)?,
            (_, Constant::Construct(arguments)) => match &arguments[..] {
                [Constant::List(items)] => self.elements(element, items)?,
                [Constant::Integer(count), fill @ ..] if matches!(kind, Kind::Sequence(..)) => {
                    let fill = self.evaluate(element, None, fill.first().unwrap_or(&Constant::Default))?;
                    List::filled(u32::try_from(*count).ok()?.into(), fill)
                }
                _ => return None,
            },
            _ => return None,
        };
        if let Kind::Array(_, length) | Kind::StdArray(_, length) = *kind {
            list.resize(length, self.blank(element));
        }
        Some(list)
    }

    fn elements(&mut self, element: TypeRef, items: &[Constant]) -> Option<List> {
        items.iter().map(|item| self.evaluate(element, None, item)).collect()
    }

    /// Applies the items of a braced list to a subobject, or to the anonymous member of it at a field path.
    fn aggregate(
        &mut self,
        shape: &Shape,
        record: &mut Value,
        (subobject, id, path): (usize, RecordId, &[usize]),
        items: &[Constant],
    ) -> Option<()> {
        let (model, schema) = (&self.dictionary.model, &self.dictionary.schema);
        let definition = model[id].definition.as_ref()?;
        let is_zero =
            |item: &Constant| matches!(item, Constant::Default | Constant::Integer(0) | Constant::Null);
        // The model does not say which member of a union a designator names.
        if model[id].kind == RecordKind::Union && definition.fields.len() > 1 {
            return items.iter().all(is_zero).then_some(());
        }
        let mut items = items.iter();
        for (base, item) in
            definition.bases.iter().zip(&mut items).filter(|(_, item)| **item != Constant::Default)
        {
            let (base, Constant::List(inner)) = (model.as_record(base.ty)?, item) else { return None };
            let mut bases = shape.subobjects[subobject].bases.iter().copied();
            let position = bases.find(|&it| schema[shape.subobjects[it].record].id == base)?;
            self.aggregate(shape, record, (position, base, &[]), inner)?;
        }
        let fields = definition
            .fields
            .iter()
            .enumerate()
            .filter(|(_, it)| !it.name.is_empty() || it.bit_width.is_none());
        for ((index, field), item) in fields.zip(items).filter(|(_, item)| **item != Constant::Default) {
            let path = [path, &[index]].concat();
            let slot =
                shape.slots.iter().position(|it| it.subobject == subobject && it.member.field_path == path);
            match (slot, item) {
                (Some(slot), _) => self.set_slot(shape, record, slot, item),
                (None, Constant::List(inner)) if field.name.is_empty() => {
                    self.aggregate(shape, record, (subobject, model.as_record(field.ty)?, &path), inner)?;
                }
                (None, _) => {}
            }
        }
        Some(())
    }
}

/// Whether these are the arguments of a duration that is given in its own ticks.
fn is_count(dictionary: &Dictionary, ty: TypeRef, arguments: &[Constant]) -> bool {
    matches!(dictionary.kind(ty), Kind::Integer(_) | Kind::Float(_))
        && matches!(arguments, [Constant::Integer(_) | Constant::Float(_)])
}

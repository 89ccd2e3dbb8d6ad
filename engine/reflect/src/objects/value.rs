//! Values. They do not know their types, and copies share their parts until one changes.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Place;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A `bool`, an enum or an integer. The upper half of `unsigned __int128` wraps around.
    Integer(i128),
    /// A `float` or a `double`.
    Float(f64),
    /// The bits of the equal IEEE quadruple.
    LongDouble(u128),
    /// A `std::string`, or the bytes of a plain union.
    Bytes(Rc<[u8]>),
    /// The parts of a pair or tuple, or a record's slots and then the bytes of its overlays.
    Parts(Rc<Vec<Value>>),
    /// An array, an optional, a wide string or a container.
    List(Rc<List>),
    Variant(u64, Rc<Value>),
    /// A pointer or an iterator.
    Pointer(Target),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Null,
    /// A C string that lies in no object.
    Text(Rc<[u8]>),
    Object(Rc<Address>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    /// It may be one past the end of a list.
    pub place: Place,
    /// Which subobject of the record there, where 0 is the whole.
    pub base: usize,
}

impl Value {
    pub const NULL: Self = Self::Pointer(Target::Null);

    pub(crate) fn parts(parts: Vec<Self>) -> Self {
        Self::Parts(Rc::new(parts))
    }

    pub(crate) fn pointer(address: Address) -> Self {
        Self::Pointer(Target::Object(Rc::new(address)))
    }

    pub fn address(&self) -> Option<&Address> {
        match self {
            Self::Pointer(Target::Object(address)) => Some(address),
            _ => None,
        }
    }

    pub fn integer(&self) -> Option<i128> {
        match *self {
            Self::Integer(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn list(&self) -> Option<&List> {
        match self {
            Self::List(list) => Some(list),
            _ => None,
        }
    }

    pub(crate) fn list_mut(&mut self) -> Option<&mut List> {
        match self {
            Self::List(list) => Some(Rc::make_mut(list)),
            _ => None,
        }
    }

    pub fn child(&self, step: u64) -> Option<&Self> {
        match self {
            Self::Parts(parts) => parts.get(usize::try_from(step).ok()?),
            Self::List(list) => list.get(step),
            Self::Variant(index, value) => (*index == step).then_some(value),
            _ => None,
        }
    }

    pub(crate) fn child_mut(&mut self, step: u64) -> Option<&mut Self> {
        match self {
            Self::Parts(parts) => Rc::make_mut(parts).get_mut(usize::try_from(step).ok()?),
            Self::List(list) => Rc::make_mut(list).get_mut(step),
            Self::Variant(index, value) => (*index == step).then(|| Rc::make_mut(value)),
            _ => None,
        }
    }
}

/// Elements, of which only those that were ever set take up memory.
#[derive(Clone, Debug, PartialEq)]
pub struct List {
    length: u64,
    /// The value of every element that is not stored. It never points to an object.
    fill: Value,
    stored: BTreeMap<u64, Value>,
    /// What a binary file said of an unordered container, for as long as that has the same elements.
    pub(crate) iteration: Option<Rc<Iteration>>,
}

/// The order in which a program's unordered container iterated.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Iteration {
    pub(crate) buckets: u64,
    /// The bits of a `float`.
    pub(crate) max_load: u32,
    /// The index of each element.
    pub(crate) order: Vec<u64>,
}

impl Default for List {
    fn default() -> Self {
        Self::filled(0, Value::NULL)
    }
}

impl From<List> for Value {
    fn from(list: List) -> Self {
        Self::List(Rc::new(list))
    }
}

impl FromIterator<Value> for List {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let stored: BTreeMap<u64, Value> = (0..).zip(values).collect();
        Self { length: stored.len() as u64, fill: Value::NULL, stored, iteration: None }
    }
}

impl List {
    pub(crate) fn filled(length: u64, fill: Value) -> Self {
        Self { length, fill, stored: BTreeMap::new(), iteration: None }
    }

    pub fn len(&self) -> u64 {
        self.length
    }

    pub(crate) fn get(&self, index: u64) -> Option<&Value> {
        (index < self.length).then(|| self.stored.get(&index).unwrap_or(&self.fill))
    }

    fn get_mut(&mut self, index: u64) -> Option<&mut Value> {
        (index < self.length).then(|| self.stored.entry(index).or_insert_with(|| self.fill.clone()))
    }

    /// The elements whose indices lie in a range.
    pub fn range(&self, range: std::ops::Range<u64>) -> impl Iterator<Item = (u64, &Value)> {
        let mut stored = self.stored.range(range.start..).peekable();
        (range.start..range.end.min(self.length)).map(move |index| {
            (index, stored.next_if(|entry| *entry.0 == index).map_or(&self.fill, |it| it.1))
        })
    }

    pub(crate) fn stored(&self) -> impl ExactSizeIterator<Item = (u64, &Value)> {
        self.stored.iter().map(|(&index, value)| (index, value))
    }

    /// The value of the elements that are not stored, if there are any.
    pub(crate) fn fill(&self) -> Option<&Value> {
        (self.length > self.stored.len() as u64).then_some(&self.fill)
    }

    /// Keeps the elements that remain, and makes new ones equal to `fill`.
    pub(crate) fn resize(&mut self, length: u64, fill: Value) {
        self.stored.split_off(&length);
        self.iteration = None;
        self.length = self.length.min(length);
        if self.fill().is_some_and(|old| *old != fill) {
            *self = self.range(0..length).map(|(_, value)| value.clone()).collect();
        }
        (self.length, self.fill) = (length, fill);
    }

    pub(crate) fn remove(&mut self, index: u64) {
        let later = self.stored.split_off(&index).into_iter().filter(|entry| entry.0 > index);
        self.stored.extend(later.map(|(index, value)| (index - 1, value)));
        self.length -= 1;
        self.iteration = None;
    }
}

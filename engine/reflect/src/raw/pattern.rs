//! Where the values of a type lie in its bytes.

use std::rc::Rc;

use cxxray_layout::{Layouts, Part, PartKind};
use cxxray_model::{Builtin, Model, RecordId, Type, TypeId};
use rustc_hash::FxHashMap;

use super::{Leaf, RawError};
use crate::objects::byte_order::ByteOrder;
use crate::objects::floats::Precision;

/// An array of `char` up to this long is one value, and a longer one has a value for each element.
const MAX_TEXT_BYTES: u64 = 4096;
/// The same for an array of `unsigned char`.
const MAX_OCTETS: u64 = 16;
const MAX_DEPTH: usize = 200;
const MAX_MEMBERS: usize = 100_000;

/// A type, as far as it takes to read its bytes.
#[derive(Clone)]
pub struct Pattern {
    pub(super) type_name: String,
    pub(super) bits: u64,
    pub(super) form: Form,
    pub(super) order: ByteOrder,
    leaves: u64,
}

#[derive(Clone)]
pub(super) enum Form {
    Bool,
    /// An integer, or an enum with its enumerators.
    Integer {
        is_signed: bool,
        names: Rc<[(String, i128)]>,
    },
    Float(Precision),
    Address,
    Text,
    /// A few bytes, or a value that is known only by its bytes.
    Octets,
    Array(Rc<Pattern>, u64),
    Record(Rc<[Member]>),
}

#[derive(Clone)]
pub(super) struct Member {
    pub(super) name: String,
    pub(super) bit_offset: u64,
    pub(super) pattern: Pattern,
    /// The class that declares it. What the compiler adds has none.
    pub(super) owner: Option<RecordId>,
    first_leaf: u64,
}

impl Pattern {
    pub fn of(model: &Model, layouts: &Layouts, ty: TypeId) -> Result<Self, RawError> {
        let pattern = Builder { model, layouts, records: FxHashMap::default(), depth: 0 }.pattern(ty)?;
        if pattern.bits == 0 { Err(RawError::Empty(pattern.type_name)) } else { Ok(pattern) }
    }

    /// Its size in bytes, which is not 0.
    pub fn size(&self) -> u64 {
        self.bits / 8
    }

    /// How many values with no parts it holds.
    pub fn leaf_count(&self) -> u64 {
        self.leaves
    }

    /// One of those, counted in the order of their places.
    pub fn leaf(&self, mut index: u64) -> Option<Leaf<'_>> {
        let mut leaf = Leaf { path: String::new(), bit_offset: 0, pattern: self };
        while index < leaf.pattern.leaves {
            match &leaf.pattern.form {
                Form::Array(element, _) => {
                    leaf.path += &format!("[{}]", index / element.leaves);
                    leaf.bit_offset += index / element.leaves * element.bits;
                    (leaf.pattern, index) = (element, index % element.leaves);
                }
                Form::Record(members) => {
                    let member = &members[members.partition_point(|it| it.first_leaf <= index) - 1];
                    leaf.path.extend([if leaf.path.is_empty() { "" } else { "." }, &member.name]);
                    leaf.bit_offset += member.bit_offset;
                    (leaf.pattern, index) = (&member.pattern, index - member.first_leaf);
                }
                _ => return Some(leaf),
            }
        }
        None
    }

    fn new(type_name: String, bits: u64, form: Form, layouts: &Layouts) -> Self {
        let leaves = match &form {
            Form::Array(element, length) => element.leaves.saturating_mul(*length),
            Form::Record(members) => {
                members.last().map_or(0, |it| it.first_leaf.saturating_add(it.pattern.leaves))
            }
            _ => 1,
        };
        Self { type_name, bits, form, order: ByteOrder::of(layouts.target()), leaves }
    }
}

struct Builder<'a> {
    model: &'a Model,
    layouts: &'a Layouts,
    records: FxHashMap<RecordId, Rc<[Member]>>,
    depth: usize,
}

impl Builder<'_> {
    fn pattern(&mut self, ty: TypeId) -> Result<Pattern, RawError> {
        let (model, name) = (self.model, self.model.type_name(ty));
        let size = match model.shape(ty) {
            Type::Array(_, None) => Some(0),
            _ => self.layouts.size_of(model, ty).map(|room| room.size),
        };
        let Some(bits) = size.and_then(|size| size.checked_mul(8)) else {
            return Err(RawError::UnknownLayout(name));
        };
        if self.depth == MAX_DEPTH {
            return Err(RawError::TooComplex(name));
        }
        self.depth += 1;
        let form = match *model.shape(ty) {
            Type::Builtin(builtin) if bits <= 128 => self.builtin(builtin, Rc::default()),
            Type::Enum(id) => {
                let names = model[id].enumerators.iter().map(|it| (it.name.clone(), it.value)).collect();
                self.builtin(self.layouts.enum_type(model, id).unwrap_or(Builtin::Int), names)
            }
            Type::Pointer(_) | Type::SizedPointer(..) | Type::Reference(..) => Form::Address,
            Type::Array(element, length) => self.array(element, length.unwrap_or(0))?,
            Type::Vector(element, length) => self.array(element, length)?,
            Type::Complex(part) => self.array(part, 2)?,
            Type::Atomic(value) => {
                Some(self.pattern(value)?).filter(|it| it.bits == bits).map_or(Form::Octets, |it| it.form)
            }
            Type::Record(id) => Form::Record(self.members(id)?),
            _ => Form::Octets,
        };
        self.depth -= 1;
        // The rest of the bytes of a `_BitInt` are padding.
        let bits = match *model.shape(ty) {
            Type::Builtin(Builtin::BitInt { bits: used @ ..=128, .. }) if self.depth > 0 => used.into(),
            _ => bits,
        };
        Ok(Pattern::new(name, bits, form, self.layouts))
    }

    fn builtin(&self, builtin: Builtin, names: Rc<[(String, i128)]>) -> Form {
        let target = self.layouts.target();
        match builtin {
            Builtin::Bool => Form::Bool,
            Builtin::NullPtr => Form::Address,
            Builtin::Half | Builtin::Float16 | Builtin::BFloat16 => Form::Octets,
            _ if builtin.is_floating() => Form::Float(Precision::of(builtin, target)),
            _ => Form::Integer { is_signed: target.is_signed(builtin), names },
        }
    }

    fn array(&mut self, element: TypeId, length: u64) -> Result<Form, RawError> {
        Ok(match (self.model.shape(element), length) {
            (Type::Builtin(Builtin::Char), 1..=MAX_TEXT_BYTES) => Form::Text,
            (Type::Builtin(Builtin::UnsignedChar), 1..=MAX_OCTETS) => Form::Octets,
            _ => {
                let mut pattern = self.pattern(element)?;
                pattern.bits = self.layouts.size_of(self.model, element).map_or(0, |room| room.size * 8);
                Form::Array(pattern.into(), length)
            }
        })
    }

    /// Those of its bases and of its anonymous structs and unions count as its own.
    fn members(&mut self, id: RecordId) -> Result<Rc<[Member]>, RawError> {
        if let Some(known) = self.records.get(&id) {
            return Ok(known.clone());
        }
        let model = self.model;
        let (mut members, mut pending) = (Vec::new(), self.layouts.parts(model, id));
        pending.reverse();
        while let Some(part) = pending.pop() {
            let field = match part.kind {
                PartKind::Field { record, index } => Some((record, &model.fields(record)[index])),
                _ => None,
            };
            match (part.kind, field) {
                (PartKind::VtablePointer, _) => {
                    members.push(Member::hidden("(vtable pointer)", &part, self.layouts))
                }
                (PartKind::VbasePointer, _) => {
                    members.push(Member::hidden("(vbase pointer)", &part, self.layouts))
                }
                (_, Some((owner, field))) if !field.name.is_empty() => {
                    let mut pattern = self.pattern(field.ty)?;
                    if field.bit_width.is_some() {
                        pattern.bits = pattern.bits.min(part.bit_size);
                    }
                    let (name, bit_offset) = (field.name.clone(), part.bit_offset);
                    members.push(Member { name, bit_offset, pattern, owner: Some(owner), first_leaf: 0 });
                }
                _ => pending.extend(self.layouts.children(model, &part).into_iter().rev()),
            }
            if members.len() > MAX_MEMBERS {
                return Err(RawError::TooComplex(model[id].header.qualified_name.clone()));
            }
        }
        self.tell_apart(id, &mut members);
        let mut leaves = 0_u64;
        for member in &mut members {
            (member.first_leaf, leaves) = (leaves, leaves.saturating_add(member.pattern.leaves));
        }
        Ok(self.records.entry(id).or_insert(members.into()).clone())
    }

    /// A base's member gets its class before a name that is not unique, and a number if the base is repeated.
    fn tell_apart(&self, id: RecordId, members: &mut [Member]) {
        let mut uses: FxHashMap<String, usize> = FxHashMap::default();
        members.iter().for_each(|member| *uses.entry(member.name.clone()).or_default() += 1);
        let mut seen: FxHashMap<String, usize> = FxHashMap::default();
        for member in members.iter_mut().filter(|it| uses[&it.name] > 1) {
            if let Some(owner) = member.owner.filter(|&owner| owner != id) {
                member.name = format!("{}::{}", self.model[owner].header.qualified_name, member.name);
            }
            if let number @ 2.. = *seen.entry(member.name.clone()).and_modify(|it| *it += 1).or_insert(1) {
                member.name += &format!("#{number}");
            }
        }
    }
}

impl Member {
    fn hidden(name: &str, part: &Part, layouts: &Layouts) -> Self {
        let pattern = Pattern::new("void *".to_owned(), part.bit_size, Form::Address, layouts);
        Self { name: name.to_owned(), bit_offset: part.bit_offset, pattern, owner: None, first_leaf: 0 }
    }
}

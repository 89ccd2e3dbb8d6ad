//! Pairs the types that a file was written with and those of today.

use std::rc::Rc;

use cxxray_model::Builtin;
use rustc_hash::FxHashMap;

use crate::formats::catalog::{Catalog, Describer, Number, Part, Shape};
use crate::objects::{Dictionary, Problem, Slot};
use crate::schema::{Kind, TypeRef};

/// A value's type of today, with what the file says of it.
#[derive(Clone, Copy)]
pub(in crate::formats) struct Paired<'c> {
    pub(in crate::formats) shape: Option<&'c Shape>,
    pub(in crate::formats) ty: TypeRef,
    pub(in crate::formats) units: UnitChange<'c>,
    /// The record whose anonymous plain union it lies in.
    pub(super) overlaid_in: Option<TypeRef>,
    /// Whether it is an entry of a map.
    is_entry: bool,
}

/// The units of a value in the file and today. Either may be empty.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::formats) struct UnitChange<'c> {
    pub(in crate::formats) then: &'c str,
    pub(in crate::formats) now: &'c str,
    /// They are those of a member around the class that holds the value.
    pub(in crate::formats) is_inherited: bool,
}

impl UnitChange<'_> {
    pub(in crate::formats) fn converts(self) -> bool {
        !self.then.is_empty() && !self.now.is_empty() && self.then != self.now
    }
}

impl<'c> Paired<'c> {
    pub(in crate::formats) fn new(shape: Option<&'c Shape>, ty: TypeRef, units: UnitChange<'c>) -> Self {
        Self { shape, ty, units, overlaid_in: None, is_entry: false }
    }
}

/// For each part of a shape, the step that stands for it today.
type Fates = Rc<[Option<usize>]>;

/// The step to a part of a value, and that part. It is nothing if the types do not tell.
type Child<'c> = Result<Option<(u64, Paired<'c>)>, Problem>;

pub(in crate::formats) struct Pairings<'c> {
    pub(super) catalog: &'c Catalog,
    /// The units of today's members, which outlive any change to the dictionary.
    units: &'c [String],
    pub(super) is_binary: bool,
    pub(super) has_turned_unions: bool,
    fates: FxHashMap<(*const (), TypeRef), Fates>,
}

impl<'c> Pairings<'c> {
    pub(in crate::formats) fn new(
        catalog: &'c Catalog,
        units: &'c [String],
        is_binary: bool,
        has_turned_unions: bool,
    ) -> Self {
        Self { catalog, units, is_binary, has_turned_unions, fates: FxHashMap::default() }
    }

    pub(super) fn require_suitable(&self, dictionary: &Dictionary, value: Paired) -> Result<(), Problem> {
        match value.shape.filter(|shape| !self.suits(dictionary, shape, value.ty)) {
            Some(shape) => Err(Problem::Unsuitable(shape.to_string(), dictionary.type_name(value.ty))),
            None => Ok(()),
        }
    }

    fn suits(&self, dictionary: &Dictionary, whole: &Shape, ty: TypeRef) -> bool {
        let (shape, kind) = (whole.inner(), dictionary.kind(ty));
        let is_text = |element| *dictionary.kind(element) == Kind::Integer(Builtin::Char);
        // A bare count has no tick to be converted to.
        ticks_of(whole).is_some() == dictionary.schema.adaptation(ty).is_some_and(|it| it.tick.is_some())
            && match (shape, kind) {
                (_, Kind::Bool | Kind::Integer(_) | Kind::Float(_) | Kind::Enum(_)) => {
                    self.catalog.number(shape).is_some()
                }
                (_, Kind::Record(_) | Kind::Pair(_) | Kind::Monostate) => self.catalog.parts(shape).is_some(),
                (Shape::String | Shape::Pointer(_) | Shape::Iterator, _) => match *kind {
                    Kind::Array(element, _) | Kind::StdArray(element, _) => is_text(element),
                    _ => matches!(kind, Kind::String | Kind::Pointer(_) | Kind::Iterator(_)),
                },
                (Shape::Variant(_), Kind::Variant(_)) | (Shape::Tuple(_), Kind::Tuple(_)) => true,
                _ => shape.element().is_some() && dictionary.element(ty).is_some(),
            }
    }

    pub(super) fn member(&mut self, dictionary: &Dictionary, record: Paired<'c>, label: &str) -> Child<'c> {
        let parts = record.shape.and_then(|shape| self.catalog.parts(shape.inner())).unwrap_or_default();
        let Some(index) = parts.iter().position(|part| part.name == label) else {
            // What the catalog does not list was added by hand, or is an input that is never written.
            let step = undescribed_member(dictionary, record, label)?;
            return Ok(step.and_then(|step| {
                Some((
                    step,
                    Paired::new(None, dictionary.child_type(record.ty, step)?, UnitChange::default()),
                ))
            }));
        };
        self.require_suitable(dictionary, record)?;
        let gone = || Problem::UnknownMember(dictionary.type_name(record.ty), label.to_owned());
        let step = self.member_fates(dictionary, parts, record.ty)[index].ok_or_else(gone)? as u64;
        let slot = dictionary.shape_of(record.ty).and_then(|shape| shape.slot(step));
        let (then, now) = (parts[index].units.as_str(), dictionary.units(slot.map(|slot| &slot.member)));
        let now = self.units.iter().find(|units| *units == now).map_or("", String::as_str);
        let units = match slot {
            Some(slot) if slot.member.annotations.units.as_deref() == Some("--") => UnitChange::default(),
            // A map's units are those of its values.
            None if record.is_entry => {
                if step == 0 {
                    UnitChange::default()
                } else {
                    record.units
                }
            }
            _ => UnitChange {
                then: if then.is_empty() { record.units.then } else { then },
                now: if now.is_empty() { record.units.now } else { now },
                is_inherited: then.is_empty() && now.is_empty(),
            },
        };
        let ty = dictionary.child_type(record.ty, step).ok_or_else(gone)?;
        let overlaid_in = slot.and_then(|slot| slot.overlay).map(|_| record.ty);
        Ok(Some((step, Paired { overlaid_in, ..Paired::new(Some(&parts[index].shape), ty, units) })))
    }

    pub(super) fn element(&mut self, dictionary: &Dictionary, holder: Paired<'c>, index: u64) -> Child<'c> {
        if matches!(dictionary.kind(holder.ty), Kind::Pointer(_) | Kind::Record(_) | Kind::Pair(_))
            && holder.shape.is_none_or(|it| it.inner().element().is_none())
        {
            return Ok(None);
        }
        self.require_suitable(dictionary, holder)?;
        let position = usize::try_from(index).unwrap_or(usize::MAX);
        let gone =
            |shape: &Shape| Problem::GoneAlternative(shape.to_string(), dictionary.type_name(holder.ty));
        let (step, shape, units) = match holder.shape.map(Shape::inner) {
            Some(Shape::Variant(shapes)) if let Some(shape) = shapes.get(position) => {
                let step = self.alternative_fates(dictionary, shapes, holder.ty)[position]
                    .ok_or_else(|| gone(shape))?;
                (step as u64, Some(shape), holder.units)
            }
            Some(Shape::Tuple(shapes)) if let Some(shape) = shapes.get(position) => {
                let part = dictionary.child_type(holder.ty, index).ok_or_else(|| gone(shape))?;
                // The integers beside the values of a matrix are its dimensions.
                let is_dimension = dictionary.schema.adaptation(holder.ty).is_some()
                    && matches!(dictionary.schema[part], Kind::Integer(_));
                (
                    index,
                    Some(shape),
                    if is_dimension {
                        UnitChange::default()
                    } else {
                        UnitChange { is_inherited: true, ..holder.units }
                    },
                )
            }
            shape => (index, shape.and_then(Shape::element), holder.units),
        };
        let is_entry = matches!(dictionary.kind(holder.ty), Kind::Map(..));
        Ok(dictionary
            .child_type(holder.ty, step)
            .map(|ty| (step, Paired { is_entry, ..Paired::new(shape, ty, units) })))
    }

    pub(super) fn member_fates(&mut self, dictionary: &Dictionary, parts: &[Part], ty: TypeRef) -> Fates {
        self.fates
            .entry((parts.as_ptr().cast(), ty))
            .or_insert_with(|| match_members(dictionary, parts, ty))
            .clone()
    }

    fn alternative_fates(&mut self, dictionary: &Dictionary, shapes: &[Shape], ty: TypeRef) -> Fates {
        let key = (shapes.as_ptr().cast(), ty);
        if !self.fates.contains_key(&key) {
            let types = dictionary.schema.parts(dictionary.schema.plain(ty));
            let mut matching = Matching::new(shapes.len(), types.len());
            matching.take_first(|old, new| shapes[old] == Describer::new(dictionary).shape(types[new]));
            for least in [2, 1] {
                matching.take_only(|old, new| self.likeness(dictionary, &shapes[old], types[new]) >= least);
            }
            self.fates.insert(key, matching.fates.into());
        }
        self.fates[&key].clone()
    }

    /// How well an old alternative and a new one agree: 2 if they are the same, 1 if the one may have become the other.
    fn likeness(&self, dictionary: &Dictionary, whole: &Shape, ty: TypeRef) -> u8 {
        let (shape, now) = (whole.inner(), Describer::new(dictionary).shape(ty));
        let least = |shapes: &mut dyn ExactSizeIterator<Item = &Shape>| {
            let types = dictionary.schema.parts(dictionary.schema.plain(ty));
            let is_as_long = shapes.len() == types.len();
            shapes.zip(types).map(|(shape, ty)| self.likeness(dictionary, shape, ty)).min().unwrap_or(2)
                * u8::from(is_as_long)
        };
        match (shape, dictionary.kind(ty)) {
            (Shape::Named(name), _) => 2 * u8::from(is_or_was(dictionary, dictionary.schema.plain(ty), name)),
            _ if shape == now.inner() => 1 + u8::from(*whole == now),
            (Shape::Number(Number::Float(_)), Kind::Float(_))
            | (Shape::Number(Number::Signed(_) | Number::Unsigned(_)), Kind::Integer(_)) => 1,
            (Shape::Pointer(target), Kind::Pointer(pointer)) => {
                self.likeness(dictionary, target, pointer.target)
            }
            (Shape::Tuple(shapes), Kind::Tuple(_)) => least(&mut shapes.iter()),
            (Shape::Pair(parts), Kind::Pair(_)) => least(&mut parts.iter().map(|part| &part.shape)),
            (Shape::Variant(shapes), Kind::Variant(now)) => u8::from(shapes.len() == now.len()),
            _ => shape
                .element()
                .zip(dictionary.element(ty))
                .map_or(0, |(shape, ty)| self.likeness(dictionary, shape, ty)),
        }
    }
}

pub(super) fn ticks_of(shape: &Shape) -> Option<[u64; 2]> {
    match shape {
        Shape::Ticks(tick, _) => Some(*tick),
        Shape::Maybe(inner) | Shape::Bytes(_, inner) => ticks_of(inner),
        _ => None,
    }
}

fn is_or_was(dictionary: &Dictionary, ty: TypeRef, name: &str) -> bool {
    let former_names = match *dictionary.kind(ty) {
        Kind::Record(record) => &dictionary.schema[record].former_names[..],
        Kind::Enum(id) => &dictionary.schema[id].former_names,
        _ => &[],
    };
    dictionary.type_name(ty) == name || former_names.iter().any(|it| it == name)
}

/// The name that an old one has today. A former name counts unless the file has the new one too, and so is later
/// than the change.
pub(super) fn present_name<'a>(
    name: &'a str,
    mut renamed: impl Iterator<Item = (&'a str, &'a Vec<String>)>,
    file_has: impl Fn(&str) -> bool,
) -> &'a str {
    renamed.find(|(now, former)| former.iter().any(|it| it == name) && !file_has(now)).map_or(name, |it| it.0)
}

fn match_members(dictionary: &Dictionary, parts: &[Part], ty: TypeRef) -> Fates {
    let Some(shape) = dictionary.shape_of(ty) else {
        return parts
            .iter()
            .map(|part| dictionary.step_named(ty, &part.name).ok().map(|it| it as usize))
            .collect();
    };
    let slots = &shape.slots;
    let renamed =
        || slots.iter().map(|slot| (slot.member.name.as_str(), &slot.member.annotations.former_names));
    let file_has = |name: &str| parts.iter().any(|part| part.bare_name() == name);
    let names: Vec<&str> =
        parts.iter().map(|part| present_name(part.bare_name(), renamed(), file_has)).collect();
    let has_name = |old: usize, new: usize| slots[new].member.name == names[old];
    let has_owner = |old: usize, new: usize| {
        let owner = dictionary.schema[shape.subobjects[slots[new].subobject].record].ty;
        has_name(old, new)
            && if parts[old].owner.is_empty() {
                slots[new].subobject == 0
            } else {
                is_or_was(dictionary, owner, &parts[old].owner)
            }
    };
    let mut matching = Matching::new(parts.len(), slots.len());
    matching.take_first(|old, new| slots[new].label == parts[old].name && has_owner(old, new));
    matching.take_first(has_owner);
    matching.take_only(has_name);
    // A base that is a standard container goes by the name of its type.
    matching.take_only(|old, new| names[old].starts_with("std::") && slots[new].label.starts_with("std::"));
    matching.fates.into()
}

/// The member with a name that a file gives without describing it: its own, or a former one.
fn undescribed_member(dictionary: &Dictionary, record: Paired, label: &str) -> Result<Option<u64>, Problem> {
    let present = dictionary.step_named(record.ty, label).ok();
    let (class, name) = label.rsplit_once("::").map_or((None, label), |(class, name)| (Some(class), name));
    let Some(shape) = dictionary
        .shape_of(record.ty)
        .filter(|_| present.is_none() || (record.shape.is_none() && class.is_none()))
    else {
        return Ok(present);
    };
    let was_it = |slot: &Slot| {
        slot.member.annotations.former_names.iter().any(|it| it == name)
            && class.is_none_or(|class| shape.is_named(dictionary, slot.subobject, class))
    };
    match shape.slots.iter().position(was_it) {
        Some(index) if present.is_some() => {
            Err(Problem::ReusedName(label.to_owned(), shape.slots[index].label.clone()))
        }
        renamed => Ok(renamed.map(|index| index as u64).or(present)),
    }
}

/// Old parts are given new ones in rounds, from the best evidence to the weakest.
struct Matching {
    fates: Vec<Option<usize>>,
    is_used: Vec<bool>,
}

impl Matching {
    fn new(old_count: usize, new_count: usize) -> Self {
        Self { fates: vec![None; old_count], is_used: vec![false; new_count] }
    }

    fn take(&mut self, choose: impl Fn(&Self, usize) -> Option<usize>) {
        for old in 0..self.fates.len() {
            if let Some(new) = self.fates[old].is_none().then(|| choose(self, old)).flatten() {
                (self.fates[old], self.is_used[new]) = (Some(new), true);
            }
        }
    }

    fn free(&self) -> impl Iterator<Item = usize> {
        (0..self.is_used.len()).filter(|&new| !self.is_used[new])
    }

    fn take_first(&mut self, fits: impl Fn(usize, usize) -> bool) {
        self.take(|matching, old| matching.free().find(|&new| fits(old, new)));
    }

    /// Matches two only if neither has another choice.
    fn take_only(&mut self, fits: impl Fn(usize, usize) -> bool) {
        self.take(|matching, old| {
            let [new] = matching.free().filter(|&new| fits(old, new)).collect::<Vec<_>>()[..] else {
                return None;
            };
            let is_rival = |other: usize| other != old && matching.fates[other].is_none() && fits(other, new);
            (!(0..matching.fates.len()).any(is_rival)).then_some(new)
        });
    }
}

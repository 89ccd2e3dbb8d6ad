//! A record with its bases flattened: the slots that an object of it has, and their names.

use std::ops::Range;

use cxxray_layout::PartKind;
use cxxray_model::RecordId;
use rustc_hash::FxHashMap;

use super::{Dictionary, Problem};
use crate::schema::{Member, Omission, RecordRef, name_key};

pub struct Shape {
    pub record: RecordRef,
    /// The object itself, then its bases, depth first.
    pub subobjects: Vec<Subobject>,
    /// The non-static members, in the order of a checkpoint.
    pub(crate) slots: Vec<Slot>,
    /// The bytes of the object that each plain union covers, where the layout is known.
    pub(crate) overlays: Vec<Option<Range<u64>>>,
    /// The members and bases that are not reflected.
    pub omissions: Vec<Omission>,
    /// The subobjects in the order of their construction.
    pub(super) construction: Vec<usize>,
    by_label: FxHashMap<String, usize>,
}

pub struct Subobject {
    pub record: RecordRef,
    /// The names of the bases on the way to it, joined by `::`.
    pub(crate) chain: String,
    pub(crate) offset: Option<u64>,
    pub(super) bases: Vec<usize>,
    is_virtual: bool,
}

pub struct Slot {
    pub member: Member,
    /// Its name in a path.
    pub(crate) label: String,
    pub subobject: usize,
    pub(crate) bit_offset: Option<u64>,
    /// The plain union whose bytes decide its value.
    pub(crate) overlay: Option<usize>,
    /// The slot that picks the alternative of the anonymous union around it.
    pub(crate) union_tag: Option<usize>,
    /// The slot that picks the alternative of the union that it holds.
    pub(super) own_tag: Option<usize>,
}

impl Slot {
    pub fn bit_width(&self) -> Option<u64> {
        self.member.bit_width()
    }

    /// Whether both lie in the same union.
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let union = |slot: &Self| slot.member.alternative.map(|it| (slot.subobject, it.union));
        union(self).is_some() && union(self) == union(other)
    }
}

impl Shape {
    pub(super) fn new(dictionary: &Dictionary, record: RecordRef) -> Self {
        let whole =
            Subobject { record, chain: String::new(), offset: Some(0), bases: Vec::new(), is_virtual: false };
        let mut shape = Self {
            record,
            subobjects: vec![whole],
            slots: Vec::new(),
            overlays: Vec::new(),
            omissions: Vec::new(),
            construction: Vec::new(),
            by_label: FxHashMap::default(),
        };
        shape.add_subobject(dictionary, 0);
        shape.label_slots(dictionary);
        let schema = &dictionary.schema;
        let is_own = |it: &&Omission| shape.subobjects.iter().any(|part| schema[part.record].id == it.record);
        shape.omissions =
            schema.omitted_bases().iter().chain(schema.omissions()).filter(is_own).cloned().collect();
        shape
    }

    fn add_subobject(&mut self, dictionary: &Dictionary, index: usize) {
        let schema = &dictionary.schema;
        let info = &schema[self.subobjects[index].record];
        for base in &info.bases {
            let is_shared = |it: &Subobject| base.is_virtual && it.is_virtual && it.record == base.record;
            let shared = self.subobjects.iter().position(is_shared);
            let position = shared.unwrap_or(self.subobjects.len());
            self.subobjects[index].bases.push(position);
            if shared.is_some() {
                continue;
            }
            let (derived, base_info) = (&self.subobjects[index], &schema[base.record]);
            let offset = if base.is_virtual {
                dictionary.virtual_base_offset(schema[self.record].id, base_info.id)
            } else {
                derived
                    .offset
                    .zip(dictionary.base_offset(info.id, base_info.id))
                    .map(|(outer, inner)| outer + inner)
            };
            let chain = format!("{}{}{}", derived.chain, if index == 0 { "" } else { "::" }, base_info.name);
            let is_virtual = base.is_virtual;
            self.subobjects.push(Subobject {
                record: base.record,
                chain,
                offset,
                bases: Vec::new(),
                is_virtual,
            });
            self.add_subobject(dictionary, position);
        }
        self.add_slots(dictionary, index);
        self.construction.push(index);
    }

    fn add_slots(&mut self, dictionary: &Dictionary, subobject: usize) {
        let Subobject { record, offset, .. } = self.subobjects[subobject];
        let info = &dictionary.schema[record];
        let bit_offset =
            |path: &[usize]| offset?.checked_mul(8)?.checked_add(dictionary.field_at(info.id, path)?.0);
        let mut overlays = Vec::new();
        for union in &info.unions {
            overlays.push(union.is_plain.then_some(self.overlays.len()));
            if union.is_plain {
                let start = bit_offset(&union.field_path).map(|bits| bits / 8);
                let size = dictionary
                    .field_at(info.id, &union.field_path)
                    .and_then(|it| dictionary.record_size(it.1?));
                self.overlays.push(start.zip(size).map(|(start, size)| start..start + size));
            }
        }
        let first = self.slots.len();
        self.slots.extend(info.members.iter().filter(|member| !member.is_static()).map(|member| {
            Slot {
                member: member.clone(),
                label: member.name.clone(),
                subobject,
                bit_offset: match member.storage {
                    crate::schema::Storage::Base(base, _) => offset
                        .zip(dictionary.base_offset(info.id, base))
                        .map(|(outer, inner)| (outer + inner) * 8),
                    _ => bit_offset(&member.field_path),
                },
                overlay: member.alternative.and_then(|alternative| overlays[alternative.union]),
                union_tag: None,
                own_tag: None,
            }
        }));
        for index in first..self.slots.len() {
            let member = &self.slots[index].member;
            let union =
                member.alternative.map(|it| &info.unions[it.union]).filter(|it| !it.field_path.is_empty());
            let sibling = |name: &Option<String>| self.visible(subobject, name.as_ref()?);
            let tags = (union.and_then(|union| sibling(&union.tag)), sibling(&member.annotations.tag));
            (self.slots[index].union_tag, self.slots[index].own_tag) =
                (tags.0, tags.1.filter(|_| union.is_none()));
        }
    }

    fn label_slots(&mut self, dictionary: &Dictionary) {
        let mut uses: FxHashMap<String, usize> = FxHashMap::default();
        self.slots.iter().for_each(|slot| *uses.entry(slot.label.clone()).or_default() += 1);
        for index in 0..self.slots.len() {
            let Slot { subobject, ref label, .. } = self.slots[index];
            if subobject != 0 && uses[label] > 1 {
                let owner = &self.subobjects[subobject];
                let class = if self.is_repeated(subobject) {
                    &owner.chain
                } else {
                    &dictionary.schema[owner.record].name
                };
                self.slots[index].label = format!("{class}::{label}");
            }
            self.by_label.insert(self.slots[index].label.clone(), index);
        }
    }

    pub fn slot(&self, step: u64) -> Option<&Slot> {
        self.slots.get(usize::try_from(step).ok()?)
    }

    /// Whether the object holds this subobject's class more than once.
    pub(crate) fn is_repeated(&self, subobject: usize) -> bool {
        self.subobjects_of(self.subobjects[subobject].record).nth(1).is_some()
    }

    pub(crate) fn subobjects_of(&self, record: RecordRef) -> impl Iterator<Item = usize> {
        (0..self.subobjects.len()).filter(move |&index| self.subobjects[index].record == record)
    }

    /// The slot that a subobject's own code means by a bare name, if there is just one.
    pub(crate) fn visible(&self, subobject: usize, name: &str) -> Option<usize> {
        self.slots.iter().position(|slot| slot.subobject == subobject && slot.member.name == name).or_else(
            || {
                let mut inherited =
                    self.subobjects[subobject].bases.iter().filter_map(|&base| self.visible(base, name));
                let first = inherited.next()?;
                inherited.all(|other| other == first).then_some(first)
            },
        )
    }

    /// Whether `class` names a subobject: in full, by the end of its name, or by its chain.
    pub(crate) fn is_named(&self, dictionary: &Dictionary, subobject: usize, class: &str) -> bool {
        let Subobject { record, ref chain, .. } = self.subobjects[subobject];
        let wanted = format!("::{}", name_key(class));
        [chain, &dictionary.schema[record].name]
            .iter()
            .any(|name| format!("::{}", name_key(name)).ends_with(&wanted))
            || self.was_way_to(dictionary, subobject, class)
    }

    /// Whether `way` is a subobject's class or its whole chain, where any class may go by a former name.
    fn was_way_to(&self, dictionary: &Dictionary, subobject: usize, way: &str) -> bool {
        let info = &dictionary.schema[self.subobjects[subobject].record];
        let parent = (1..subobject).find(|&outer| self.subobjects[outer].bases.contains(&subobject));
        info.former_names.iter().chain([&info.name]).any(|name| match way.strip_suffix(name.as_str()) {
            Some("") => true,
            rest => rest
                .and_then(|it| it.strip_suffix("::"))
                .zip(parent)
                .is_some_and(|(rest, outer)| self.was_way_to(dictionary, outer, rest)),
        })
    }

    /// Whether `way` lists classes on the way to a subobject, as Trick's `Derived::Base` does. Namespaces may be left out.
    fn is_way_to(&self, dictionary: &Dictionary, subobject: usize, way: &str) -> bool {
        let own = format!("::{}", name_key(&dictionary.schema[self.subobjects[subobject].record].name));
        let parent = |&inner: &usize| (0..inner).find(|&outer| self.subobjects[outer].bases.contains(&inner));
        own.match_indices("::").map(|(start, _)| &own[start..]).any(|ending| {
            let mut outers = std::iter::successors(parent(&subobject), parent);
            way == &ending[2..]
                || way
                    .strip_suffix(ending)
                    .is_some_and(|rest| outers.any(|it| self.is_way_to(dictionary, it, rest)))
        })
    }

    /// The slot with this label, or with any other name that C++ would accept for it.
    pub(crate) fn find(&self, dictionary: &Dictionary, label: &str) -> Result<usize, Problem> {
        if let Some(&index) = self.by_label.get(label) {
            return Ok(index);
        }
        let (found, name): (Vec<usize>, _) = match label.rsplit_once("::") {
            None => (self.visible(0, label).into_iter().collect(), label),
            Some((class, name)) => {
                let mut named: Vec<usize> = (0..self.subobjects.len())
                    .filter(|&index| self.is_named(dictionary, index, class))
                    .collect();
                if named.is_empty() {
                    let way = name_key(class);
                    named.extend(
                        (1..self.subobjects.len()).filter(|&index| self.is_way_to(dictionary, index, &way)),
                    );
                }
                (named.into_iter().filter_map(|subobject| self.visible(subobject, name)).collect(), name)
            }
        };
        match found[..] {
            [only] => Ok(only),
            [] if name != label || self.slots.iter().all(|slot| slot.member.name != name) => {
                Err(Problem::UnknownMember(dictionary.schema[self.record].name.clone(), label.to_owned()))
            }
            _ => Err(Problem::AmbiguousMember(label.to_owned())),
        }
    }
}

impl Dictionary {
    /// The bytes of a record that are neither padding nor a slot, each with what lies there.
    pub fn hidden_parts(&self, shape: &Shape) -> Vec<(Range<u64>, String)> {
        let mut hidden = Vec::new();
        let mut pending = self.layouts.parts(&self.model, self.schema[shape.record].id);
        while let Some(part) = pending.pop() {
            let is_slot = |name: &str| {
                shape.slots.iter().any(|it| it.bit_offset == Some(part.bit_offset) && it.member.name == name)
            };
            let what = match part.kind {
                PartKind::Padding => continue,
                PartKind::VtablePointer => "vtable pointer",
                PartKind::VbasePointer => "vbase pointer",
                PartKind::Vtordisp => "vtordisp",
                PartKind::Field { record, index } => match self.model.fields(record)[index].name.as_str() {
                    name if is_slot(name) => continue,
                    name => name,
                },
                PartKind::Base { .. }
                    if shape.slots.iter().any(|it| {
                        it.bit_offset == Some(part.bit_offset) && it.member.field_path.is_empty()
                    }) =>
                {
                    continue;
                }
                PartKind::Base { .. } => "",
            };
            if what.is_empty() {
                pending.extend(self.layouts.children(&self.model, &part));
            } else {
                hidden.push((
                    part.bit_offset / 8..(part.bit_offset + part.bit_size).div_ceil(8),
                    what.to_owned(),
                ));
            }
        }
        hidden
    }

    /// The bit offset of the field at a path, with the record that it is, if any.
    fn field_at(&self, id: RecordId, path: &[usize]) -> Option<(u64, Option<RecordId>)> {
        path.iter().try_fold((0, Some(id)), |(offset, record), &index| {
            let field = self.model[record?].definition.as_ref()?.fields.get(index)?;
            let inner = self.layouts.record(record?)?.fields.get(index)?.bit_offset;
            Some((offset + inner, self.model.as_record(field.ty)))
        })
    }

    fn record_size(&self, id: RecordId) -> Option<u64> {
        Some(self.layouts.record(id)?.size)
    }

    fn base_offset(&self, derived: RecordId, base: RecordId) -> Option<u64> {
        Some(self.layouts.record(derived)?.bases.iter().find(|it| it.record == base)?.offset)
    }

    fn virtual_base_offset(&self, whole: RecordId, base: RecordId) -> Option<u64> {
        Some(self.layouts.record(whole)?.virtual_bases.iter().find(|it| it.record == base)?.offset)
    }
}

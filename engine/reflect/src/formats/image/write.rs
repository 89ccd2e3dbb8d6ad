//! Writing the objects of an image, their contents and their pointers.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::stored::{extent, is_raw};
use super::tables::{Outcome, Tables};
use super::{MAX_BYTES, Relocations, Role, Span};
use crate::facts::image::{MIN_ALIGNMENT, PAST_END};
use crate::formats::WriteError;
use crate::objects::{Address, Node, ObjectId, Objects, Place, Problem, Target, Value};
use crate::schema::{Kind, Ownership, RecordRef};

type Written = Result<(), Problem>;

pub(super) fn write(
    objects: &Objects,
    report: &mut dyn FnMut(Span),
) -> Result<(Vec<u8>, Relocations), WriteError> {
    let tables = Tables::new(objects)?;
    let mut writer = Writer {
        objects,
        bytes: vec![0; tables.counts().end()],
        place: Place::of(ObjectId::Allocation(0)),
        items: objects.roster().entries.iter().map(|entry| (Place::of(entry.0), None)).collect(),
        links: Vec::new(),
        relocations: Relocations { order: objects.dictionary.byte_order(), ..Relocations::default() },
        hidden: FxHashMap::default(),
        report,
    };
    objects.each_pointer(|_, node, address| {
        writer.items.extend(Destination::of(objects, node, address).map(|it| (it.item, None)));
    });
    match writer.write(&tables) {
        Ok(()) => Ok((writer.bytes, writer.relocations)),
        Err(problem) => Err(WriteError::Value(objects.path(&writer.place), problem)),
    }
}

/// Where a pointer or iterator leads.
struct Destination {
    /// The object, or the part of the contents, that its target lies in.
    item: Place,
    /// The number to add to that item's offset.
    within: u64,
}

impl Destination {
    fn of(objects: &Objects, link: Node, address: &Address) -> Option<Self> {
        let dictionary = &objects.dictionary;
        let (mut place, mut flag) = (address.place.clone(), 0);
        if let Kind::Iterator(_) = link.kind() {
            place.steps.pop();
        } else if objects.node(&place).is_none() {
            let index = place.steps.last_mut()?;
            (*index, flag) = (index.checked_sub(1)?, u64::from(PAST_END));
        }
        let (mut ty, mut depth, mut within) = (objects.object(place.object)?.ty, 0, 0_u64);
        for (index, &step) in place.steps.iter().enumerate() {
            let part = dictionary.child_type(ty, step)?;
            if is_raw(dictionary, ty) && is_raw(dictionary, part) {
                within = within.saturating_add(match dictionary.shape_of(ty) {
                    Some(shape) => shape.slot(step)?.bit_offset? / 8,
                    None => extent(dictionary, part).ok()?.0.saturating_mul(step),
                });
            } else {
                (depth, within) = (index + 1, 0);
            }
            ty = part;
        }
        let base = dictionary.shape_of(ty).map_or(Some(0), |shape| shape.subobjects[address.base].offset)?;
        place.steps.truncate(depth);
        Some(Self { item: place, within: within.saturating_add(base + flag) })
    }
}

struct Writer<'a, 'r> {
    objects: &'a Objects,
    bytes: Vec<u8>,
    /// The value that is being written. After a failure it is the one at fault.
    place: Place,
    /// The offset of each object, and of each item that a pointer leads into.
    items: FxHashMap<Place, Option<u64>>,
    /// The pointers and iterators, each with its offset. They are filled in last.
    links: Vec<(usize, Place, Node<'a>)>,
    relocations: Relocations,
    hidden: FxHashMap<RecordRef, Vec<(Range<u64>, String)>>,
    report: &'r mut dyn FnMut(Span),
}

impl<'a> Writer<'a, '_> {
    fn write(&mut self, tables: &Tables) -> Written {
        let dictionary = &self.objects.dictionary;
        let mut alignment = MIN_ALIGNMENT as u64;
        for run in tables.runs.iter().filter(|run| is_raw(dictionary, run.ty)) {
            self.place = Place::of(run.objects[0]);
            let align = extent(dictionary, run.ty)?.1.max(MIN_ALIGNMENT as u64);
            alignment = alignment.max(align);
            self.extend(self.end().next_multiple_of(align) - self.end())?;
            self.each_object(&run.objects, Self::raw_item)?;
        }
        let contents = self.end();
        for run in &tables.runs {
            self.each_object(&run.objects, Self::contents)?;
        }
        let texts = self.end();
        let range = self.append(&tables.texts)?;
        (self.report)(Span { range, role: Role::Header, label: "names", place: None });
        let targets = self.write_links()?;
        let offset_of = |id| self.items.get(&Place::of(id)).copied().flatten().unwrap_or(0);
        let root = self.objects.root_among(|id| targets.contains(&id));
        let outcome = Outcome { offset_of: &offset_of, root, contents, texts, alignment };
        let offsets = tables.write(dictionary.layouts.target(), &outcome, &mut self.bytes, self.report);
        self.relocations.offsets.extend(offsets);
        Ok(())
    }

    fn each_object(&mut self, ids: &[ObjectId], write: fn(&mut Self, Node<'a>) -> Written) -> Written {
        for &id in ids {
            self.place.object = id;
            write(self, self.objects.existing(&self.place)?)?;
        }
        Ok(())
    }

    fn inside(&mut self, step: u64, write: impl FnOnce(&mut Self) -> Written) -> Written {
        self.place.steps.push(step);
        write(self)?;
        self.place.steps.pop();
        Ok(())
    }

    fn end(&self) -> u64 {
        self.bytes.len() as u64
    }

    /// Appends zeros, and returns where they start.
    fn extend(&mut self, count: u64) -> Result<usize, Problem> {
        let start = self.bytes.len();
        if count > MAX_BYTES - self.end() || self.bytes.try_reserve(count as usize).is_err() {
            return Err(Problem::Image("an image holds less than 2 GiB; make the arrays shorter".to_owned()));
        }
        self.bytes.resize(start + count as usize, 0);
        Ok(start)
    }

    fn append(&mut self, bytes: &[u8]) -> Result<Range<usize>, Problem> {
        let start = self.extend(bytes.len() as u64)?;
        self.bytes[start..].copy_from_slice(bytes);
        Ok(start..self.bytes.len())
    }

    fn word(&mut self, number: u64, label: &str) -> Result<usize, Problem> {
        let at = self.extend(4)?;
        self.patch(at, number);
        self.mark(at..at + 4, Role::Fixup, label);
        Ok(at)
    }

    fn patch(&mut self, at: usize, number: u64) {
        self.relocations.order.put(&mut self.bytes[at..at + 4], number.into());
    }

    fn mark(&mut self, range: Range<usize>, role: Role, label: &str) {
        (self.report)(Span { range, role, label, place: Some(&self.place) });
    }

    fn note_item(&mut self) {
        let end = self.end();
        self.items.get_mut(&self.place).into_iter().for_each(|offset| *offset = Some(end));
    }

    fn raw_item(&mut self, node: Node<'a>) -> Written {
        self.note_item();
        let at = self.extend(extent(node.dictionary, node.ty)?.0.max(1))?;
        self.raw(node, at)
    }

    /// Fills in the bytes of a raw value.
    fn raw(&mut self, node: Node<'a>, at: usize) -> Written {
        let dictionary = node.dictionary;
        let size = extent(dictionary, node.ty)?.0 as usize;
        match node.value {
            Value::Parts(_) if node.is_raw_union() => self.copy(node.raw_bytes(None)?, at),
            Value::Parts(_) => {
                self.record(node, at)?;
                self.mark(at..at + size, Role::Whole, "");
            }
            Value::List(list) => {
                let stride = size.checked_div(list.len() as usize).unwrap_or(0);
                for (index, element) in node.elements(0..u64::MAX) {
                    self.inside(index, |writer| writer.raw(element, at + index as usize * stride))?;
                }
                self.mark(at..at + size, Role::Whole, "");
            }
            Value::Pointer(_) => {
                self.links.push((at, self.place.clone(), node));
                self.mark(at..at + size, Role::Fixup, "pointer");
            }
            _ => self.scalar(node, None, at, 0),
        }
        Ok(())
    }

    fn copy(&mut self, bytes: &[u8], at: usize) {
        self.bytes[at..][..bytes.len()].copy_from_slice(bytes);
        self.mark(at..at + bytes.len(), Role::Value, "");
    }

    fn scalar(&mut self, node: Node, width: Option<u64>, at: usize, first_bit: u64) {
        node.dictionary.encode(node.ty, width, node.value, &mut self.bytes[at..], first_bit);
        let bits = node.dictionary.scalar_bits(node.ty, width).unwrap_or(0);
        self.mark(at..at + (first_bit + bits).div_ceil(8) as usize, Role::Value, "");
    }

    fn record(&mut self, node: Node<'a>, start: usize) -> Written {
        let (dictionary, Some(shape)) = (node.dictionary, node.shape()) else { return Ok(()) };
        for (step, slot, member) in node.members() {
            let bit_offset = slot.bit_offset.unwrap_or(0);
            let at = start + (bit_offset / 8) as usize;
            self.inside(step, |writer| {
                let mut room = |label| {
                    let size = || dictionary.size_of(member.ty).unwrap_or(0);
                    let size =
                        slot.bit_width().map_or_else(size, |width| (bit_offset % 8 + width).div_ceil(8));
                    writer.mark(at..at + size as usize, Role::Fixup, label);
                };
                if !member.rules.round_trips() {
                    room("not saved");
                } else if node.is_raw_member(slot) {
                    writer.copy(node.raw_bytes(Some(slot))?, at);
                } else if !is_raw(dictionary, member.ty) {
                    room("rebuilt from the contents");
                } else if slot.bit_width().is_some() {
                    writer.scalar(member, slot.bit_width(), at, bit_offset % 8);
                } else {
                    writer.raw(member, at)?;
                }
                Ok(())
            })?;
        }
        for (range, label) in &*self.hidden.entry(shape.record).or_insert_with(|| hidden_parts(node)) {
            let range = start + range.start as usize..start + range.end as usize;
            (self.report)(Span { range, role: Role::Fixup, label, place: Some(&self.place) });
        }
        Ok(())
    }

    /// Appends the items that are needed to rebuild a value or its members.
    fn contents(&mut self, node: Node<'a>) -> Written {
        if let Some(adaptation) = node.dictionary.schema.adaptation(node.ty) {
            let start = self.word(1, "number of parts")?;
            self.item(node.part(adaptation.plain, node.value))?;
            self.items.get_mut(&self.place).into_iter().for_each(|offset| *offset = Some(start as u64));
            return Ok(());
        }
        if !is_raw(node.dictionary, node.ty) {
            return self.rebuilt_item(node);
        }
        for (step, slot, member) in node.members() {
            if member.rules.round_trips() && !node.is_raw_member(slot) {
                self.inside(step, |writer| writer.contents(member))?;
            }
        }
        if node.len().is_some() && node.dictionary.contents(node.ty).has_record {
            for (index, element) in node.elements(0..u64::MAX) {
                self.inside(index, |writer| writer.contents(element))?;
            }
        }
        Ok(())
    }

    fn item(&mut self, node: Node<'a>) -> Written {
        if is_raw(node.dictionary, node.ty) {
            self.raw_item(node)?;
        }
        self.contents(node)
    }

    fn rebuilt_item(&mut self, node: Node<'a>) -> Written {
        self.note_item();
        let start = match node.value {
            Value::Bytes(text) => self.word(text.len() as u64, "length"),
            Value::List(list) => self.word(list.len(), "length"),
            Value::Parts(parts) => self.word(parts.len() as u64, "number of parts"),
            Value::Variant(index, _) => self.word(*index, "alternative"),
            _ => {
                self.links.push((self.bytes.len(), self.place.clone(), node));
                self.word(0, "pointer")
            }
        }?;
        let is_keyed = matches!(node.kind(), Kind::Set(..) | Kind::Map(..));
        let byte_count = is_keyed.then(|| self.word(0, "bytes of the elements")).transpose()?;
        if let Value::Bytes(text) = node.value {
            let range = self.append(text)?;
            self.mark(range, Role::Value, "");
        } else if let Kind::Iterator(_) = node.kind() {
            let index = node.value.address().and_then(|address| address.place.steps.last());
            self.word(index.copied().unwrap_or(0), "index")?;
        }
        for (step, part) in node.fixed_parts().chain(node.elements(0..u64::MAX)) {
            self.inside(step, |writer| writer.item(part))?;
        }
        self.relocations.sizes.extend(byte_count);
        byte_count.into_iter().for_each(|at| self.patch(at, self.end() - at as u64 - 4));
        self.mark(start..self.bytes.len(), Role::Whole, "");
        Ok(())
    }

    /// Returns the objects that others point into.
    fn write_links(&mut self) -> Result<FxHashSet<ObjectId>, Problem> {
        let mut targets = FxHashSet::default();
        for (at, place, node) in std::mem::take(&mut self.links) {
            self.place = place;
            let dictionary = node.dictionary;
            let size =
                if is_raw(dictionary, node.ty) { dictionary.layouts.target().pointer_bytes } else { 4 };
            if size < 4 {
                if *node.value == Value::NULL {
                    continue;
                }
                return Err(Problem::Image(
                    "a pointer of 16 bits cannot hold an offset; make it null".to_owned(),
                ));
            }
            // An offset fills the low end of a pointer.
            let at = if self.relocations.order.is_big { at + size as usize - 4 } else { at };
            self.relocations.offsets.push(at);
            match node.value {
                Value::Pointer(Target::Text(text)) => {
                    let range = self.append(&[text, &[0][..]].concat())?;
                    self.patch(at, range.start as u64);
                    self.mark(range, Role::Value, "");
                }
                Value::Pointer(Target::Object(address)) => {
                    self.check_length(address)?;
                    targets.extend(Some(address.place.object).filter(|&id| id != self.place.object));
                    // The end of an empty vector is null.
                    let Some(destination) = Destination::of(self.objects, node, address) else { continue };
                    let item = self.items.get(&destination.item).copied().flatten().ok_or_else(|| {
                        Problem::Image("it leads to something that is not saved; make it null".to_owned())
                    })?;
                    self.patch(at, item + destination.within);
                }
                _ if node.ownership() == Some(Ownership::Reference) => {
                    return Err(Problem::Image("a reference must lead to something".to_owned()));
                }
                _ => {}
            }
        }
        Ok(targets)
    }

    /// A loader refuses a pointer whose `[Length]` is longer than what it leads to.
    fn check_length(&self, address: &Address) -> Written {
        let Some(wanted) = self.objects.annotated_length(&self.place) else { return Ok(()) };
        let present = self.objects.elements_from(&address.place);
        if (0.0..=present as f64).contains(&wanted) {
            return Ok(());
        }
        Err(Problem::Image(format!("its [Length] is {wanted}, but it leads to {present}; make them agree")))
    }
}

/// The vtable pointers of a record and its members that are not reflected.
fn hidden_parts(record: Node) -> Vec<(Range<u64>, String)> {
    let mut parts = record.shape().map(|shape| record.dictionary.hidden_parts(shape)).unwrap_or_default();
    for (_, label) in &mut parts {
        if !label.ends_with(" pointer") && label != "vtordisp" {
            label.push_str(", not saved");
        }
    }
    parts
}

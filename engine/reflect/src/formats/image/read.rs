//! Reading an image into objects.

use cxxray_model::Order;
use rustc_hash::{FxHashMap, FxHashSet};

use super::header::{Counts, Field};
use super::stored::{Layout, LayoutTable, extent, is_raw, plain};
use super::tables::STORAGES;
use crate::facts::image::{HEADER_BYTES, MAX_ALIGNMENT, MIN_ALIGNMENT, PAST_END, VERSION};
use crate::formats::ReadError;
use crate::objects::{Address, Found, Node, ObjectId, Objects, Place, Problem, Storage, Target, Value};
use crate::schema::{Kind, TypeRef};

type Read<T = ()> = Result<T, Problem>;

/// Replaces the objects with those of an image, or refuses it and changes nothing.
pub(crate) fn read(objects: &mut Objects, bytes: &[u8]) -> Result<(), Box<ReadError>> {
    let mut column = 0;
    let outcome = objects.transaction(|objects| {
        objects.clear();
        let mut reader = Reader {
            objects,
            bytes,
            at: 0,
            texts: 0,
            skips_adapted: false,
            place: Place::of(ObjectId::Allocation(0)),
            named: FxHashMap::default(),
            items: Vec::new(),
            links: Vec::new(),
        };
        reader.read().inspect_err(|_| column = reader.at)
    });
    outcome.map_err(|problem| {
        Box::new(ReadError { line: 0, column, path: None, problem, excerpt: String::new() })
    })
}

fn damaged(how: &str) -> Problem {
    Problem::Image(format!("the image is damaged: {how}"))
}

/// What a program wrote as its target when only ten had names.
fn name_in_first_release(target: &cxxray_layout::Target) -> &'static str {
    match target.pointer_bytes {
        _ if target.is_big_endian => "unknown-big-endian",
        8 => "unknown-64-bit",
        _ => "unknown-32-bit",
    }
}

struct Run {
    ty: TypeRef,
    offset: usize,
    length: usize,
}

struct Reader<'a> {
    objects: &'a mut Objects,
    bytes: &'a [u8],
    /// The next byte to read. After a failure it is near the one at fault.
    at: usize,
    /// Where the texts start.
    texts: usize,
    /// Whether it is an image of the first release, which left out adapted members.
    skips_adapted: bool,
    place: Place,
    /// The objects of the name table that are yet to be met, by offset.
    named: FxHashMap<usize, ObjectId>,
    /// Each object and each item of the contents, by offset.
    items: Vec<(usize, Place)>,
    /// The pointers and iterators, each with its own offset. They are followed last.
    links: Vec<(usize, Place)>,
}

impl<'a> Reader<'a> {
    fn read(&mut self) -> Read {
        let counts = self.header()?;
        let runs: Vec<Run> = (0..counts.runs).map(|index| self.run(index)).collect::<Read<_>>()?;
        self.check_layouts(counts, &runs)?;
        self.check_alignment(&runs)?;
        self.names(counts, &runs)?;
        let contents = self.size(0, Field::CONTENTS)?;
        self.at = counts.end();
        let mut raw_objects = Vec::new();
        for run in &runs {
            raw_objects.push(self.raw_run(run)?);
        }
        if self.at != contents {
            return Err(damaged("the contents do not follow the objects"));
        }
        for (run, ids) in runs.iter().zip(raw_objects) {
            for index in 0..run.length {
                self.place.object = ids.get(index).copied().map_or_else(|| self.object(run.ty), Ok)?;
                self.contents()?;
            }
        }
        if self.at != self.texts || !self.named.is_empty() {
            return Err(damaged("its tables do not match its objects"));
        }
        self.check_root()?;
        for (at, place) in std::mem::take(&mut self.links) {
            self.at = at;
            let value = self.follow(self.objects.existing(&place)?.ty)?;
            self.objects.store(&place, value);
        }
        Ok(())
    }

    fn field(&mut self, entry: usize, field: Field) -> Read<&'a [u8]> {
        self.at = entry + field.at;
        self.bytes.get(self.at..self.at + field.size).ok_or_else(|| damaged("it is cut short"))
    }

    fn number(&mut self, entry: usize, field: Field) -> Read<u64> {
        self.field(entry, field).map(|bytes| self.value_of(bytes))
    }

    fn value_of(&self, bytes: &[u8]) -> u64 {
        self.objects.dictionary.byte_order().number(bytes) as u64
    }

    /// A number that cannot exceed the image's size.
    fn size(&mut self, entry: usize, field: Field) -> Read<usize> {
        let number = usize::try_from(self.number(entry, field)?).ok().filter(|&it| it <= self.bytes.len());
        number.ok_or_else(|| damaged(&format!("\"{}\" is out of range", field.label)))
    }

    fn text_at(&self, offset: usize) -> Read<&'a [u8]> {
        let rest = self.bytes.get(offset..).unwrap_or_default();
        memchr::memchr(0, rest).map(|end| &rest[..end]).ok_or_else(|| damaged("a text has no end"))
    }

    fn text(&mut self, entry: usize, field: Field) -> Read<&'a str> {
        let offset = self.size(entry, field)?;
        str::from_utf8(self.text_at(self.texts + offset)?).map_err(|_| damaged("a name is not UTF-8"))
    }

    fn header(&mut self) -> Read<Counts> {
        let refuse = |cause| Err(Problem::Image(cause));
        let theirs = String::from_utf8_lossy(self.field(0, Field::TARGET)?);
        let (theirs, ours) =
            (theirs.split('\0').next().unwrap_or_default(), self.objects.dictionary.layouts.target());
        if theirs != ours.family && theirs != name_in_first_release(ours) {
            let (theirs, ours) = (theirs.escape_debug(), ours.name);
            return refuse(format!(
                "the image is for {theirs}, not {ours}; open it with a dump for that target"
            ));
        }
        let version = self.number(0, Field::VERSION)?;
        if version != u64::from(VERSION) {
            return refuse(format!(
                "the image has version {version}, and this cxxray reads version {VERSION}"
            ));
        }
        let (size, present) = (self.number(0, Field::SIZE)?, self.bytes.len());
        if size != present as u64 || size >= u64::from(PAST_END) || present < HEADER_BYTES {
            return refuse(format!("the image should have {size} bytes, but has {present}; copy it again"));
        }
        self.texts = self.size(0, Field::TEXTS)?;
        let [runs, names, layouts] =
            [Field::RUN_COUNT, Field::NAME_COUNT, Field::LAYOUT_COUNT].map(|field| self.size(0, field));
        let counts = Counts { runs: runs?, names: names?, layouts: layouts? };
        if 12 * (counts.runs as u64 + counts.names as u64) + 16 * counts.layouts as u64 > size {
            return Err(damaged("its tables are longer than it is"));
        }
        Ok(counts)
    }

    fn run(&mut self, index: usize) -> Read<Run> {
        let entry = Counts::run(index);
        let type_name = self.text(entry, Field::RUN_TYPE)?;
        let ty = self.objects.dictionary.parse_type(type_name)?;
        Ok(Run {
            ty,
            offset: self.size(entry, Field::RUN_OFFSET)?,
            length: self.size(entry, Field::RUN_LENGTH)?,
        })
    }

    fn check_layouts(&mut self, counts: Counts, runs: &[Run]) -> Read {
        let hash = self.number(0, Field::HASH)?;
        let dictionary = &self.objects.dictionary;
        let table = |skips_adapted| {
            let mut table = LayoutTable::new(skips_adapted);
            runs.iter().try_for_each(|run| table.add(dictionary, run.ty)).map(|()| table)
        };
        let ours = table(false)?;
        let order = dictionary.byte_order();
        if ours.hash(order) == hash {
            return Ok(());
        }
        let has_adapted = runs.iter().any(|run| dictionary.schema.mentions_adapted(run.ty));
        if !has_adapted && table(true)?.hash(order) == hash {
            self.skips_adapted = true;
            return Ok(());
        }
        for entry in (0..counts.layouts).map(|index| counts.layout(index)) {
            let (size, hash) =
                (self.number(entry, Field::LAYOUT_SIZE)?, self.number(entry, Field::LAYOUT_HASH)?);
            let name = self.text(entry, Field::LAYOUT_NAME)?;
            if ours.entries.get(name).is_some_and(|&layout| layout != Layout { size, hash }) {
                return Err(Problem::Image(format!(
                    "the layout of `{name}` in the image is not the one in this dump; open it with the dump that \
                     it was made from"
                )));
            }
        }
        Err(damaged("the layout hash does not match the layout table"))
    }

    /// A program uses the objects where they lie, so it depends on this.
    fn check_alignment(&mut self, runs: &[Run]) -> Read {
        let largest = self.number(0, Field::ALIGNMENT)?;
        if !largest.is_power_of_two() || !(MIN_ALIGNMENT as u64..=MAX_ALIGNMENT as u64).contains(&largest) {
            return Err(damaged("its alignment is out of range"));
        }
        for run in runs.iter().filter(|run| is_raw(&self.objects.dictionary, run.ty)) {
            let alignment = extent(&self.objects.dictionary, run.ty)?.1;
            if alignment > largest || !(run.offset as u64).is_multiple_of(alignment) || run.length == 0 {
                return Err(damaged("its objects are misaligned or missing"));
            }
        }
        Ok(())
    }

    fn check_root(&mut self) -> Read {
        let offset = self.size(0, Field::ROOT)?;
        if offset == 0 {
            return Ok(());
        }
        let type_name = self.text(0, Field::ROOT_TYPE)?;
        let ty = self.objects.dictionary.parse_type(type_name)?;
        let root = self.items.iter().find(|(at, place)| *at == offset && place.steps.is_empty());
        let found = root.and_then(|root| self.objects.type_at(&root.1));
        let plain = |ty| plain(&self.objects.dictionary, ty);
        let root = root.filter(|_| found.map(plain) == Some(plain(ty)));
        let object = root.ok_or_else(|| damaged("its root is not of its root type"))?.1.object;
        self.objects.choose_root(object);
        Ok(())
    }

    /// Makes the objects that are not on the heap, in the order that numbers the unnamed ones.
    fn names(&mut self, counts: Counts, runs: &[Run]) -> Read {
        let mut by_offset: Vec<&Run> = runs.iter().collect();
        by_offset.order_by_key(|run| run.offset);
        let mut taken = FxHashSet::default();
        for entry in (0..counts.names).map(|index| counts.name(index)) {
            // A program's names are in the encoding of its source.
            let name = self.texts + self.size(entry, Field::NAME_TEXT)?;
            let (name, offset) =
                (String::from_utf8_lossy(self.text_at(name)?), self.size(entry, Field::NAME_OFFSET)?);
            let run = by_offset[..by_offset.partition_point(|run| run.offset <= offset)].last();
            let storage = STORAGES.get(self.size(entry, Field::NAME_STORAGE)?);
            let (run, &storage) = run.zip(storage).ok_or_else(|| damaged("a name has no object"))?;
            let name = Some(&*name).filter(|name| !name.is_empty());
            if let Some(repeated) = name.filter(|name| !taken.insert(name.to_string())) {
                return Err(Problem::DuplicateName(repeated.to_owned()));
            }
            let id = match (storage, name.and_then(|name| self.objects.dictionary.static_named(name))) {
                (Storage::Static, Some(Found::Address(address))) => address.place.object,
                (Storage::Static, _) => {
                    return Err(Problem::UnknownObject(name.unwrap_or_default().to_owned()));
                }
                _ => {
                    name.into_iter().try_for_each(Objects::check_name_in_file)?;
                    self.objects.allocate(name, run.ty, storage)?
                }
            };
            if self.named.insert(offset, id).is_some() {
                return Err(damaged("an object has two names"));
            }
        }
        Ok(())
    }

    /// The object that starts at the next byte.
    fn object(&mut self, ty: TypeRef) -> Read<ObjectId> {
        match self.named.remove(&self.at) {
            None => self.objects.allocate(None, ty, Storage::Adopted),
            Some(id) if self.objects.object(id).is_some_and(|object| object.ty == ty) => Ok(id),
            Some(_) => Err(self.objects.dictionary.wrong_kind(ty)),
        }
    }

    /// Reads the bytes of a run's objects, unless they lie in the contents.
    fn raw_run(&mut self, run: &Run) -> Read<Vec<ObjectId>> {
        if !is_raw(&self.objects.dictionary, run.ty) {
            return Ok(Vec::new());
        }
        self.at = Some(run.offset).filter(|&it| it >= self.at).ok_or_else(|| damaged("objects overlap"))?;
        let read = |_| {
            self.place.object = self.object(run.ty)?;
            self.raw_item(run.ty).map(|()| self.place.object)
        };
        (0..run.length).map(read).collect()
    }

    fn take(&mut self, count: u64) -> Read<&'a [u8]> {
        let rest = self.bytes[..self.texts].get(self.at..).zip(usize::try_from(count).ok());
        let taken = rest.and_then(|(rest, count)| rest.get(..count));
        taken.inspect(|it| self.at += it.len()).ok_or_else(|| damaged("a value runs past its end"))
    }

    fn word(&mut self) -> Read<u64> {
        self.take(4).map(|bytes| self.value_of(bytes))
    }

    /// The value that is being read, as its plain form if it has one.
    fn node(&self) -> Read<Node<'_>> {
        let node = self.objects.existing(&self.place)?;
        let plain = node.dictionary.schema.plain(node.ty);
        Ok(if plain == node.ty { node } else { node.part(plain, node.value) })
    }

    fn is_stored(&self, member: Node) -> bool {
        member.rules.round_trips()
            && !(self.skips_adapted && member.dictionary.schema.mentions_adapted(member.ty))
    }

    fn inside(&mut self, step: u64, read: impl FnOnce(&mut Self) -> Read) -> Read {
        self.place.steps.push(step);
        read(self)?;
        self.place.steps.pop();
        Ok(())
    }

    fn raw_item(&mut self, ty: TypeRef) -> Read {
        let start = self.at;
        self.take(extent(&self.objects.dictionary, ty)?.0.max(1))?;
        self.items.push((start, self.place.clone()));
        self.raw(start, 0, None)
    }

    fn raw(&mut self, at: usize, first_bit: u64, width: Option<u64>) -> Read {
        let (node, bytes) = (self.node()?, &self.bytes[at..]);
        let (ty, size) = (node.ty, extent(node.dictionary, node.ty)?.0 as usize);
        match (node.value, node.len()) {
            (Value::Parts(_), _) if node.is_raw_union() => {
                return self.objects.set_bytes(&self.place, &bytes[..size]);
            }
            // Tags come first, as they say which other members there are.
            (Value::Parts(_), _) => return self.members(at, true).and_then(|()| self.members(at, false)),
            (_, Some(length)) => {
                for index in (0..length).take(size) {
                    let start = at + index as usize * (size / length as usize);
                    self.inside(index, |reader| reader.raw(start, 0, None))?;
                }
            }
            (Value::Pointer(_), _) => self.links.push((at, self.place.clone())),
            _ if *node.kind() == Kind::Bool && width.is_none() && bytes[0] > 1 => {
                self.at = at;
                return Err(damaged("a bool is neither 0 nor 1"));
            }
            _ => self
                .objects
                .modify(&self.place, |types, value| types.decode(ty, width, value, bytes, first_bit)),
        }
        Ok(())
    }

    fn members(&mut self, start: usize, wants_tags: bool) -> Read {
        let node = self.node()?;
        let mut members = Vec::new();
        for (step, slot, member) in node.members().filter(|(.., member)| self.is_stored(*member)) {
            if wants_tags == (member.is_scalar() && slot.member.alternative.is_none()) {
                let bytes = node.is_raw_member(slot).then(|| node.raw_bytes(Some(slot))).transpose()?;
                if bytes.is_some() || is_raw(node.dictionary, member.ty) {
                    members.push((
                        step,
                        slot.bit_offset.unwrap_or(0),
                        slot.bit_width(),
                        bytes.map(<[u8]>::len),
                    ));
                }
            }
        }
        for (step, bit_offset, width, byte_count) in members {
            let at = start + (bit_offset / 8) as usize;
            self.inside(step, |reader| match byte_count {
                Some(count) => reader.objects.set_bytes(&reader.place, &reader.bytes[at..][..count]),
                None => reader.raw(at, bit_offset % 8, width),
            })?;
        }
        Ok(())
    }

    fn contents(&mut self) -> Read {
        self.contents_of(self.objects.existing(&self.place)?.ty)
    }

    fn item(&mut self, ty: TypeRef) -> Read {
        if is_raw(&self.objects.dictionary, ty) {
            self.raw_item(ty)?;
        }
        self.contents_of(ty)
    }

    fn contents_of(&mut self, ty: TypeRef) -> Read {
        if let Some(plain) = self.objects.dictionary.schema.adaptation(ty).map(|it| it.plain) {
            self.items.push((self.at, self.place.clone()));
            return if self.word()? == 1 {
                self.item(plain)
            } else {
                Err(damaged("a value has the wrong number of parts"))
            };
        }
        let node = self.node()?;
        if !is_raw(node.dictionary, node.ty) {
            return self.rebuilt_item();
        }
        let members = node.members().filter(|(_, slot, it)| self.is_stored(*it) && !node.is_raw_member(slot));
        let members: Vec<u64> = members.map(|(step, ..)| step).collect();
        let length = node.len().filter(|_| node.dictionary.contents(node.ty).has_record).unwrap_or(0);
        members.into_iter().chain(0..length).try_for_each(|step| self.inside(step, Self::contents))
    }

    fn rebuilt_item(&mut self) -> Read {
        let (start, head) = (self.at, self.word()?);
        self.items.push((start, self.place.clone()));
        let node = self.node()?;
        let (kind, fixed_length) =
            (node.kind().clone(), node.len().unwrap_or(node.fixed_parts().count() as u64));
        let mut end = None;
        let steps = match kind {
            Kind::String => {
                let text = self.take(head)?;
                self.objects.store(&self.place, Value::Bytes(text.into()));
                0..0
            }
            Kind::Pointer(_) | Kind::Iterator(_) => {
                self.take(if let Kind::Iterator(_) = kind { 4 } else { 0 })?;
                self.links.push((start, self.place.clone()));
                0..0
            }
            Kind::Variant(_) => self.objects.select(&self.place, head).map(|()| head..head + 1)?,
            _ if head > (self.texts - self.at) as u64 => {
                return Err(damaged("a container runs past its end"));
            }
            _ if kind.is_resizable() => {
                if let Kind::Set(..) | Kind::Map(..) = kind {
                    end = Some(self.word()? + self.at as u64);
                }
                self.objects.resize(&self.place, 0)?;
                self.objects.resize(&self.place, head).map(|()| 0..head)?
            }
            _ if head == fixed_length => 0..head,
            _ => return Err(damaged("a value has the wrong number of parts")),
        };
        for step in steps {
            self.inside(step, |reader| reader.item(reader.objects.existing(&reader.place)?.ty))?;
        }
        if end.is_some_and(|end| end != self.at as u64) {
            return Err(damaged("the elements of a set or map have the wrong size"));
        }
        Ok(())
    }

    /// The value of the pointer or iterator at the next byte.
    fn follow(&self, ty: TypeRef) -> Read<Value> {
        let dictionary = &self.objects.dictionary;
        let size =
            if is_raw(dictionary, ty) { dictionary.layouts.target().pointer_bytes as usize } else { 4 };
        let stored = self.value_of(&self.bytes[self.at..][..size]);
        let astray = || damaged("a pointer leads to nothing of its type");
        let offset = usize::try_from(stored & !u64::from(PAST_END)).map_err(|_| astray())?;
        let item = self.items[..self.items.partition_point(|item| item.0 <= offset)].last();
        let address = match (dictionary.kind(ty), item) {
            _ if stored == 0 => return Ok(Value::NULL),
            (&Kind::Pointer(pointer), _)
                if offset >= self.texts && dictionary.schema.is_c_string(pointer) =>
            {
                return Ok(Value::Pointer(Target::Text(self.text_at(offset)?.into())));
            }
            (Kind::Pointer(pointer), Some((start, place))) => {
                let within = (offset - start) as u64;
                let found = self.find(place.clone(), within, Some(plain(dictionary, pointer.target)));
                if found.is_none() && stored == offset as u64 {
                    let any = self.find(place.clone(), within, None).ok_or_else(astray)?;
                    return self.objects.aim_at_bytes(ty, any.place).ok_or_else(astray);
                }
                if stored & u64::from(PAST_END) == 0 {
                    found
                } else {
                    let last = found.and_then(|found| found.place.split());
                    let last = last
                        .filter(|(list, index)| self.objects.node(list).and_then(Node::len) > Some(*index));
                    last.map(|(list, index)| Address::of(list.child(index + 1)))
                }
            }
            (_, Some((start, container))) if *start as u64 == stored => {
                let place = container.child(self.value_of(&self.bytes[self.at + 4..][..4]));
                self.objects.type_at(&place).map(|_| Address::of(place))
            }
            _ => None,
        };
        self.objects.aim(ty, address.ok_or_else(astray)?)
    }

    /// The value or base of a type, or of any, that lies some bytes into the value at a place.
    fn find(&self, place: Place, within: u64, wanted: Option<TypeRef>) -> Option<Address> {
        let node = self.objects.node(&place)?;
        let dictionary = node.dictionary;
        let fits = |wanted| plain(dictionary, node.ty) == wanted || *dictionary.kind(wanted) == Kind::Void;
        if within == 0 && wanted.is_none_or(fits) {
            return Some(Address::of(place));
        }
        let Some(shape) = node.shape() else {
            let element = dictionary.element(node.ty).filter(|_| is_raw(dictionary, node.ty))?;
            let size = extent(dictionary, element).ok()?.0;
            return self.find(place.child(within.checked_div(size)?), within % size, wanted);
        };
        let mut bases = wanted.into_iter().flat_map(|wanted| dictionary.conversions(node.ty, wanted));
        if let Some(base) = bases.find(|&base| shape.subobjects[base].offset == Some(within)) {
            return Some(Address { place, base });
        }
        let mut members =
            node.members().filter(|(_, slot, it)| slot.bit_width().is_none() && is_raw(dictionary, it.ty));
        members.find_map(|(step, slot, _)| {
            self.find(place.child(step), within.checked_sub(slot.bit_offset? / 8)?, wanted)
        })
    }
}

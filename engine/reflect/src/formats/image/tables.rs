//! Which objects an image holds, and the header and tables that say so.

use cxxray_layout::Target;
use rustc_hash::FxHashMap;

use super::header::{Counts, Field};
use super::stored::LayoutTable;
use super::{Role, Span};
use crate::facts::image::{MAGIC, VERSION};
use crate::formats::WriteError;
use crate::objects::byte_order::ByteOrder;
use crate::objects::{ObjectId, Objects, Place, Storage, generated_storage};
use crate::schema::TypeRef;

/// The name table gives a storage as its index here.
pub(super) const STORAGES: [Storage; 3] = [Storage::Local, Storage::Extern, Storage::Static];

/// All the objects of one type.
pub(super) struct Run {
    pub(super) ty: TypeRef,
    pub(super) objects: Vec<ObjectId>,
    type_name: u64,
}

struct Name {
    object: ObjectId,
    run: usize,
    text: u64,
    storage: usize,
}

#[derive(Default)]
pub(super) struct Tables {
    pub(super) runs: Vec<Run>,
    names: Vec<Name>,
    layouts: LayoutTable,
    layout_names: Vec<u64>,
    /// The names that the tables use, each ended by a zero.
    pub(super) texts: Vec<u8>,
}

/// What is known only once all else has been written.
pub(super) struct Outcome<'a> {
    pub(super) offset_of: &'a dyn Fn(ObjectId) -> u64,
    pub(super) root: Option<ObjectId>,
    pub(super) contents: u64,
    pub(super) texts: u64,
    pub(super) alignment: u64,
}

impl Tables {
    pub(super) fn new(objects: &Objects) -> Result<Self, WriteError> {
        let mut tables = Self { texts: vec![0], ..Self::default() };
        let mut runs = FxHashMap::default();
        for (id, name) in &objects.roster().entries {
            let Some(node) = objects.node(&Place::of(*id)).filter(|node| node.rules.round_trips()) else {
                continue;
            };
            let run = *runs.entry(node.ty).or_insert(tables.runs.len());
            if run == tables.runs.len() {
                let added = tables.layouts.add(node.dictionary, node.ty);
                added.map_err(|problem| WriteError::Value(name.to_string(), problem))?;
                let type_name = add_text(&mut tables.texts, &node.dictionary.type_name(node.ty));
                tables.runs.push(Run { ty: node.ty, objects: Vec::new(), type_name });
            }
            tables.runs[run].objects.push(*id);
            let storage = objects.object(*id).map(|object| object.storage);
            if let Some(storage) = STORAGES.iter().position(|&known| Some(known) == storage) {
                let text =
                    if generated_storage(name).is_some() { 0 } else { add_text(&mut tables.texts, name) };
                tables.names.push(Name { object: *id, run, text, storage });
            }
        }
        tables.layout_names =
            tables.layouts.entries.keys().map(|it| add_text(&mut tables.texts, it)).collect();
        Ok(tables)
    }

    pub(super) fn counts(&self) -> Counts {
        Counts { runs: self.runs.len(), names: self.names.len(), layouts: self.layout_names.len() }
    }

    /// Fills in the start of an image, and returns where it has put offsets.
    pub(super) fn write(
        &self,
        target: &Target,
        outcome: &Outcome,
        image: &mut [u8],
        report: &mut dyn FnMut(Span),
    ) -> Vec<usize> {
        let mut offsets = Vec::new();
        let (counts, size, offset_of) = (self.counts(), image.len() as u64, outcome.offset_of);
        let mut put = |entry: usize, field: Field, bytes: &[u8]| {
            let range = entry + field.at..entry + field.at + field.size;
            image[range.clone()].iter_mut().zip(bytes).for_each(|(room, byte)| *room = *byte);
            offsets.extend(field.is_offset.then_some(range.start));
            let role = if field.label.starts_with("fixup") { Role::Fixup } else { Role::Header };
            report(Span { range, role, label: field.label, place: None });
        };
        put(0, Field::MAGIC, MAGIC);
        put(0, Field::TARGET, target.family.as_bytes());
        let order = ByteOrder::of(target);
        let mut put = |entry: usize, fields: &[(Field, u64)]| {
            for &(field, number) in fields {
                let bytes = &mut [0; 8][..field.size];
                order.put(bytes, number.into());
                put(entry, field, bytes);
            }
        };
        let root = self.names.iter().find(|name| Some(name.object) == outcome.root);
        let header = [
            (Field::VERSION, VERSION.into()),
            (Field::SIZE, size),
            (Field::HASH, self.layouts.hash(order)),
            (Field::ROOT_TYPE, root.map_or(0, |root| self.runs[root.run].type_name)),
            (Field::ROOT, root.map_or(0, |root| offset_of(root.object))),
            (Field::RUN_COUNT, counts.runs as u64),
            (Field::NAME_COUNT, counts.names as u64),
            (Field::LAYOUT_COUNT, counts.layouts as u64),
            (Field::CONTENTS, outcome.contents),
            (Field::TEXTS, outcome.texts),
            (Field::ALIGNMENT, outcome.alignment),
        ];
        put(0, &header);
        for (index, run) in self.runs.iter().enumerate() {
            let (offset, length) = (offset_of(run.objects[0]), run.objects.len() as u64);
            let entry =
                [(Field::RUN_TYPE, run.type_name), (Field::RUN_OFFSET, offset), (Field::RUN_LENGTH, length)];
            put(Counts::run(index), &entry);
        }
        for (index, name) in self.names.iter().enumerate() {
            let (offset, storage) = (offset_of(name.object), name.storage as u64);
            let entry =
                [(Field::NAME_TEXT, name.text), (Field::NAME_OFFSET, offset), (Field::NAME_STORAGE, storage)];
            put(counts.name(index), &entry);
        }
        for (index, (layout, &name)) in self.layouts.entries.values().zip(&self.layout_names).enumerate() {
            let entry = [
                (Field::LAYOUT_NAME, name),
                (Field::LAYOUT_SIZE, layout.size),
                (Field::LAYOUT_HASH, layout.hash),
            ];
            put(counts.layout(index), &entry);
        }
        offsets
    }
}

/// Returns where it starts.
fn add_text(texts: &mut Vec<u8>, text: &str) -> u64 {
    let start = texts.len() as u64;
    texts.extend(text.bytes().chain([0]));
    start
}

//! What the self-test expects: the engine's layouts, and sample objects in each format.

use std::sync::Arc;

use cxxray_layout::{Certainty, Layouts};
use cxxray_model::{Model, RecordKind};
use cxxray_reflect::formats::{self, Format};
use cxxray_reflect::objects::{Command, Dictionary, Objects, strings};
use cxxray_reflect::schema::{Adaptation, Construction, Member, RecordInfo, Schema, Storage};
use serde::Serialize;

/// These keep the self-test quick to write and to compile.
const MAX_SAMPLES: usize = 40;
const MAX_SAMPLE_BYTES: usize = 4000;
const IMAGE_BYTES_PER_LINE: usize = 48;

#[derive(Serialize)]
pub(super) struct Expectations {
    target: &'static str,
    layouts: Vec<Layout>,
    samples: Vec<Sample>,
}

#[derive(Serialize)]
struct Layout {
    name: String,
    size: u64,
    align: u64,
    offsets: Vec<(String, u64)>,
}

#[derive(Serialize)]
struct Sample {
    name: String,
    /// The lines of the checkpoint, of the graph and of the JSON.
    files: Vec<Vec<String>>,
    /// The lines of the image in hex. There are none if a layout is in doubt.
    image: Vec<String>,
}

impl Expectations {
    pub(super) fn of(model: &Arc<Model>, layouts: &Arc<Layouts>, schema: &Schema) -> Self {
        let records = || schema.records().map(|(_, info)| info);
        let mut objects = Objects::new(Dictionary::of(model.clone(), layouts.clone(), schema.clone()));
        // A union on its own has no holder whose tag could say which member is in use.
        let candidates = records().filter(|info| model[info.id].kind != RecordKind::Union).filter(|info| {
            let has_state = info.members.iter().any(|member| !member.is_static());
            has_state && info.cpp.is_accessible && info.construction == Construction::Available
        });
        // The program is built with the user's own library.
        let is_portable = |info: &&RecordInfo| model.stand_in_type_in(info.id).is_none();
        let has_images = records().all(|info| is_portable(&info));
        Self {
            target: layouts.target().name,
            layouts: records().filter(is_portable).filter_map(|info| layout(layouts, info)).collect(),
            samples: (candidates.take(MAX_SAMPLES))
                .filter_map(|info| sample(&mut objects, info, has_images))
                .collect(),
        }
    }
}

fn layout(layouts: &Layouts, info: &RecordInfo) -> Option<Layout> {
    let layout = layouts.record(info.id).filter(|_| layouts.certainty(info.id) >= Certainty::Computed)?;
    let offset = |member: &Member| match (&member.storage, member.field_path.as_slice()) {
        (Storage::Field, &[index]) => Some((member.name.clone(), layout.fields.get(index)?.bit_offset / 8)),
        _ => None,
    };
    let offsets = info.members.iter().filter_map(offset).collect();
    Some(Layout { name: info.name.clone(), size: layout.size, align: layout.align, offsets })
}

/// A type that the engine cannot fill and write by itself, such as one with a reference, has no sample.
fn sample(objects: &mut Objects, info: &RecordInfo, has_image: bool) -> Option<Sample> {
    objects.clear();
    objects.apply(&Command::Create { declaration: format!("{} sample", info.name) }).ok()?;
    objects.apply(&Command::Fill { path: "sample".to_owned(), seed: 0 }).ok()?;
    // The engine runs no constructors, so it cannot know what such a value holds.
    let mut unknown = objects.dictionary.schema.adaptations().filter_map(Adaptation::unknown_constructor);
    if unknown.any(|constructor| objects.dictionary.not_run(info.ty).contains(&constructor))
        || objects.count(MAX_SAMPLE_BYTES as u64) > MAX_SAMPLE_BYTES as u64
    {
        return None;
    }
    let lines = |format| {
        let text = String::from_utf8(formats::write(objects, format).ok()?).ok()?;
        (text.len() <= MAX_SAMPLE_BYTES).then(|| text.split_inclusive('\n').map(str::to_owned).collect())
    };
    let files = [Format::Checkpoint, Format::Graph, Format::Json].into_iter().map(lines);
    let hex = |bytes: &[u8]| {
        let mut line = String::new();
        strings::hex(bytes, &mut line);
        line
    };
    let image =
        formats::write(objects, Format::Image).ok().filter(|it| has_image && it.len() <= MAX_SAMPLE_BYTES);
    let image = image.unwrap_or_default().chunks(IMAGE_BYTES_PER_LINE).map(hex).collect();
    Some(Sample { name: info.name.clone(), files: files.collect::<Option<_>>()?, image })
}

//! The readers of objects. What they accept and can write again, they must read again.

use std::cell::RefCell;
use std::sync::Arc;

use cxxray_layout::{Layouts, Settings};
use cxxray_model::Model;
use cxxray_reflect::formats::{self, Format};
use cxxray_reflect::objects::{Dictionary, Objects};
use cxxray_reflect::schema::SideFile;

use crate::DUMP;

const CHECKPOINTS: [&[u8]; 3] = [
    include_bytes!("../../engine/tests/live/samples/kinds.chkpnt"),
    include_bytes!("../../engine/tests/live/samples/icg2.chkpnt"),
    include_bytes!("../../engine/tests/live/samples/trick.chkpnt"),
];
/// A few bytes can declare millions of values, and writing those would take all the time.
const MAX_REWRITTEN_BYTES: usize = 100_000;

thread_local! {
    static OBJECTS: RefCell<Objects> = {
        let model = Model::from_dump(&DUMP).expect("DUMP is a dump");
        let layouts = Layouts::new(&model, Settings::default());
        Objects::new(Dictionary::new(Arc::new(model), Arc::new(layouts), &SideFile::default())).into()
    };
}

pub(crate) fn text_seeds() -> Vec<Vec<u8>> {
    let samples = CHECKPOINTS.map(Vec::from).into_iter();
    samples.chain(seeds_in(Format::Graph)).chain(seeds_in(Format::Json)).collect()
}

pub(crate) fn image_seeds() -> Vec<Vec<u8>> {
    seeds_in(Format::Image)
}

/// They lack the checksum, which would turn every mutant away.
pub(crate) fn binary_seeds() -> Vec<Vec<u8>> {
    seeds_in(Format::Binary).into_iter().map(|file| file[..file.len() - size_of::<u64>()].to_vec()).collect()
}

pub(crate) fn read_binary(input: &[u8]) {
    let file = [input, &xxhash_rust::xxh64::xxh64(input, 0).to_le_bytes()].concat();
    read(&file);
    OBJECTS.with_borrow_mut(|objects| _ = formats::read_leniently(objects, &file));
    _ = formats::compare::Checkpoint::read(&file).map(|it| it.differences(&it, Default::default()));
}

fn seeds_in(format: Format) -> Vec<Vec<u8>> {
    let convert = |checkpoint| {
        OBJECTS.with_borrow_mut(|objects| {
            formats::read(objects, checkpoint).ok()?;
            formats::write(objects, format).ok()
        })
    };
    let seeds: Vec<_> = CHECKPOINTS.into_iter().filter_map(convert).collect();
    assert!(!seeds.is_empty());
    seeds
}

pub(crate) fn read(input: &[u8]) {
    OBJECTS.with_borrow_mut(|objects| {
        objects.clear();
        if formats::read(objects, input).is_err() {
            return;
        }
        let abridged = formats::Extent::Abridged(None);
        let text = formats::write_with_spans(objects, Format::Graph, abridged, &mut |_, _| {});
        if let Some(text) = text.ok().filter(|it| it.len() < MAX_REWRITTEN_BYTES && it.is_ascii()) {
            formats::read(objects, &text).expect("what was written can be read");
        }
    });
}

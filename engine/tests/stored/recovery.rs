//! The user's work outlives damage to the model.

use std::io::Read;

use cxxray_engine::model::Model;
use cxxray_engine::{Archive, LoadError, Loader};
use flate2::Compression;
use flate2::bufread::{GzDecoder, GzEncoder};

use crate::{open, sample};

const HEADER_BYTES: usize = 12;

fn salvage(file: &[u8]) -> Result<Archive, LoadError> {
    let mut loader = Loader::new();
    loader.push(file)?;
    loader.open_or_salvage(None)
}

fn unpack(rest: &mut &[u8]) -> Vec<u8> {
    let mut contents = Vec::new();
    GzDecoder::new(rest).read_to_end(&mut contents).unwrap();
    contents
}

fn with_part(start: &[u8], contents: &[u8]) -> Vec<u8> {
    let mut file = start.to_vec();
    GzEncoder::new(contents, Compression::fast()).read_to_end(&mut file).unwrap();
    file
}

fn model_start(file: &[u8]) -> usize {
    let mut rest = &file[HEADER_BYTES..];
    unpack(&mut rest);
    file.len() - rest.len()
}

#[test]
fn the_work_is_whole_after_any_cut_in_the_model_and_refused_after_one_in_itself() {
    let file = sample("every-2.cxxray");
    let (whole, model_start) = (open(&file).unwrap(), model_start(&file));
    for length in (HEADER_BYTES..model_start + 20).chain((model_start..file.len()).step_by(97)) {
        assert!(matches!(open(&file[..length]), Err(LoadError::Archive(_))), "cut at {length}");
        let work =
            salvage(&file[..length]).ok().map(|it| (it.settings, it.sections, it.model.decls().count()));
        let expected = (length >= model_start).then(|| (whole.settings.clone(), whole.sections.clone(), 0));
        assert_eq!(work, expected, "cut at {length}");
    }
}

#[test]
fn version_1_gives_its_work_when_only_its_model_makes_no_sense() {
    let file = sample("every-1.cxxray");
    let contents = unpack(&mut &file[HEADER_BYTES..]);
    let damaged = with_part(&file[..HEADER_BYTES], &contents[..contents.len() - 100]);
    assert!(open(&damaged).is_err());
    assert_eq!(Archive::read_work(&damaged).unwrap().sections, open(&file).unwrap().sections);
}

#[test]
fn a_file_with_no_work_has_nothing_to_salvage() {
    let file = Archive::write(&Model::default(), &Default::default(), &Default::default());
    assert!(salvage(&file[..file.len() - 1]).is_err());
}

#[test]
fn constants_that_nest_without_end_are_refused() {
    // In version 1, the text "a\xff" is an initializer, and 6 starts a list.
    let file = sample("every-1.cxxray");
    let mut contents = unpack(&mut &file[HEADER_BYTES..]);
    let at = contents.windows(4).position(|it| it == b"\x03\x02a\xff").unwrap();
    contents.splice(at..at, [6, 1].repeat(1_000_000));
    assert!(matches!(open(&with_part(&file[..HEADER_BYTES], &contents)), Err(LoadError::Archive(_))));

    let file = sample("every-2.cxxray");
    let (start, mut rest) = file.split_at(model_start(&file));
    let mut contents = unpack(&mut rest);
    let at = contents.windows(8).position(|it| it == b"\x81\xa6String").unwrap();
    contents.splice(at..at, b"\x81\xa4List\x91".repeat(1_000_000));
    assert!(matches!(open(&with_part(start, &contents)), Err(LoadError::Archive(_))));
}

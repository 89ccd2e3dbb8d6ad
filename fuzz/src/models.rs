//! The readers that give a model. Whatever they accept must be safe to use.

use std::collections::BTreeSet;
use std::io::Read;
use std::sync::LazyLock;

use cxxray_import::{Archive, Loader, Sections, ast};
use cxxray_layout::{Layouts, Settings, Target, advice};
use cxxray_model::Model;
use cxxray_reflect::schema::{Schema, Selection, SideFile};
use flate2::Compression;
use flate2::bufread::{GzDecoder, GzEncoder};
use serde_json::{Deserializer, Value, json};

use crate::DUMP;

const VERSION_1_HEADER: &[u8] = b"\x89CXXRAY\n\x01\0\0\0";
const VERSION_1_FILE: &[u8] = include_bytes!("../../engine/tests/stored/samples/every-1.cxxray");
/// The type of a field in `types.hpp`, which a type string replaces.
const PLACEHOLDER: &str = "\"char[7777]\"";

/// The translation units of the dump.
static UNITS: LazyLock<Vec<Value>> = LazyLock::new(|| {
    Deserializer::from_slice(&DUMP).into_iter().map(|unit| unit.expect("DUMP is JSON")).collect()
});
static COMPACT: LazyLock<String> = LazyLock::new(|| UNITS[0].to_string());

/// Each few declarations, as a small dump.
pub(crate) fn dump_seeds() -> Vec<Vec<u8>> {
    let in_unit = |declarations: &[Value]| {
        let location = json!({"offset": 0, "file": "a.hpp", "line": 1, "col": 1});
        json!({"id": "0x1", "kind": "TranslationUnitDecl", "loc": location, "inner": declarations})
            .to_string()
            .into()
    };
    UNITS
        .iter()
        .filter_map(|unit| unit["inner"].as_array())
        .flat_map(|it| it.chunks(3))
        .map(in_unit)
        .collect()
}

/// Where the chunks end must not decide whether a dump opens.
pub(crate) fn dump(input: &[u8]) {
    let mut loader = Loader::new();
    let pushed = input.chunks(input.len() % 200 + 1).try_for_each(|chunk| loader.push(chunk));
    let whole = Model::from_dump(input);
    assert_eq!(pushed.and_then(|()| loader.finish()).is_ok(), whole.is_ok());
    whole.iter().for_each(use_model);
    _ = ast::census(std::io::Cursor::new(input.to_vec()));
}

pub(crate) fn type_seeds() -> Vec<Vec<u8>> {
    let spellings = COMPACT.split("ualType\":\"").skip(1).filter_map(|rest| rest.split('"').next());
    spellings.collect::<BTreeSet<_>>().into_iter().map(Vec::from).collect()
}

pub(crate) fn type_string(input: &[u8]) {
    let quoted = Value::from(String::from_utf8_lossy(input)).to_string();
    assert!(COMPACT.contains(PLACEHOLDER));
    Model::from_dump(COMPACT.replace(PLACEHOLDER, &quoted).as_bytes()).iter().for_each(use_model);
}

pub(crate) fn archive_seeds() -> Vec<Vec<u8>> {
    let contents = |dump: Vec<u8>| {
        let file = Archive::write(&Model::from_dump(&dump).ok()?, &Settings::default(), &Sections::new());
        Some(unpack(&mut &file[before_model().len()..]))
    };
    dump_seeds()
        .into_iter()
        .chain(UNITS.iter().map(|unit| unit.to_string().into()))
        .filter_map(contents)
        .chain([unpack(&mut &VERSION_1_FILE[VERSION_1_HEADER.len()..])])
        .collect()
}

/// The input is a model's encoding in each version, since no change to a file itself would pass its checksum.
pub(crate) fn archive(input: &[u8]) {
    for mut file in [VERSION_1_HEADER.to_vec(), before_model()] {
        GzEncoder::new(input, Compression::none()).read_to_end(&mut file).expect("memory can be read");
        Model::from_dump(&file).iter().for_each(use_model);
    }
}

/// The header and the work of a file that has no work.
fn before_model() -> Vec<u8> {
    let file = Archive::write(&Model::default(), &Settings::default(), &Sections::new());
    let mut rest = &file[VERSION_1_HEADER.len()..];
    unpack(&mut rest);
    file[..file.len() - rest.len()].to_vec()
}

fn unpack(rest: &mut &[u8]) -> Vec<u8> {
    let mut contents = Vec::new();
    GzDecoder::new(rest).read_to_end(&mut contents).expect("a gzip member");
    contents
}

fn use_model(model: &Model) {
    for target in [None, Target::parse("i686-pc-windows-msvc").ok()] {
        let layouts = Layouts::new(model, Settings { target, ..Settings::default() });
        for (id, _) in model.records() {
            layouts.members(model, id).iter().for_each(|member| _ = member.description(model));
            layouts.doubts(id).iter().for_each(|doubt| _ = doubt.describe(model));
            advice::reorder(model, &layouts, id);
        }
    }
    _ = Schema::new(model, &Selection::default(), &SideFile::default());
    _ = model.clone().merge(model);
}

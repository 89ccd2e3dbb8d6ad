//! The `.cxxray` file.

use std::io::Read;

use cxxray_engine::layout::{Certainty, Layouts, Override, Settings, Supplied, Target};
use cxxray_engine::model::Model;
use cxxray_engine::{Archive, LoadError, Sections};
use cxxray_testkit::Clang;
use flate2::bufread::GzDecoder;

use crate::forms::gzip;
use crate::{open_in_chunks, summary, tricky_dump};

fn saved() -> (Model, Settings, Sections, Vec<u8>) {
    let model = Model::from_dump(&tricky_dump(19)).unwrap();
    let settings = Settings {
        target: Target::parse("wasm32").ok(),
        short_enums: true,
        overrides: vec![Override { subject: "Last".to_owned(), value: Supplied::Pack(2) }],
        ..Settings::default()
    };
    let sections = Sections::from([("from a later release".to_owned(), vec![0, 255])]);
    let bytes = Archive::write(&model, &settings, &sections);
    (model, settings, sections, bytes)
}

#[test]
fn everything_comes_back() {
    let (model, settings, sections, bytes) = saved();
    for chunk_bytes in [1, usize::MAX] {
        let opened = open_in_chunks(&bytes, chunk_bytes).unwrap();
        assert_eq!(
            (summary(&opened.model), &opened.settings, &opened.sections),
            (summary(&model), &settings, &sections)
        );
        assert_eq!(Archive::write(&opened.model, &settings, &sections), bytes);
    }
}

#[test]
fn a_cut_or_damaged_file_never_opens_wrong() {
    let (.., bytes) = saved();
    for position in (4..bytes.len()).step_by(13).chain([bytes.len() - 1]) {
        assert!(
            matches!(Model::from_dump(&bytes[..position]), Err(LoadError::Archive(_))),
            "cut at {position}"
        );
    }
    for position in (32..bytes.len()).step_by(13) {
        let mut damaged = bytes.clone();
        damaged[position] ^= 0x10;
        match open_in_chunks(&damaged, usize::MAX) {
            Err(error) => assert!(matches!(error, LoadError::Archive(_)), "damaged at {position}: {error}"),
            // A changed back-reference can point at equal bytes, and then nothing is lost.
            Ok(opened) => {
                let rewritten = Archive::write(&opened.model, &opened.settings, &opened.sections);
                assert!(rewritten == bytes, "damage at {position} went unnoticed");
            }
        }
    }
}

/// A checksum does not stop a file that another program wrote.
#[test]
fn a_wrong_number_under_a_right_checksum_never_panics() {
    let source = "
        enum Small : char { one = 1 };
        typedef int __attribute__((vector_size(16), aligned(8))) Lanes;
        struct Base { virtual ~Base(); };
        template <class T, int N> struct Row { T items[N]; };
        struct alignas(16) All : virtual Base {
            char first;
            int* __ptr32 near;
            int bits : 3, : 0;
            _BitInt(9) odd : 2;
            Small small : 1;
            Lanes lanes;
            _Atomic(_Complex float) both;
            Row<int Base::*, 2> row;
        };";
    let clang = Clang::default().flags("--target=x86_64-pc-windows-msvc -fms-extensions");
    let file = Archive::write(
        &Model::from_dump(&clang.dump(source)).unwrap(),
        &Settings::default(),
        &Sections::new(),
    );
    let (mut packed, mut contents) = (&file[12..], Vec::new());
    GzDecoder::new(&mut packed).read_to_end(&mut Vec::new()).unwrap();
    let header = &file[..file.len() - packed.len()];
    GzDecoder::new(packed).read_to_end(&mut contents).unwrap();

    let mut opened = 0;
    for (position, value) in
        (0..contents.len()).flat_map(|position| [0, 1, 3, 6, 127, 255].map(move |value| (position, value)))
    {
        let mut changed = contents.clone();
        changed[position] = value;
        let Ok(model) = Model::from_dump(&[header, &gzip(&changed)].concat()) else { continue };
        opened += 1;
        for target in ["i386-linux-gnu", "x86_64-pc-windows-msvc", "x86_64-w64-mingw32"] {
            let layouts =
                Layouts::new(&model, Settings { target: Target::parse(target).ok(), ..Settings::default() });
            for (id, _) in model.records() {
                layouts.members(&model, id).iter().for_each(|member| _ = member.description(&model));
                assert!(
                    layouts.record(id).is_none_or(|layout| layout.align.is_power_of_two()),
                    "{value} at {position}"
                );
            }
        }
    }
    assert!(opened > contents.len(), "too few changes got past the reader to test anything");
}

#[test]
fn a_later_version_asks_for_an_upgrade() {
    let (.., mut bytes) = saved();
    bytes[8] = 99;
    assert_eq!(Model::from_dump(&bytes).unwrap_err(), LoadError::ArchiveVersion(99));
}

/// The file is never made again.
#[test]
fn the_stored_sample_of_version_1_opens() {
    let Archive { model, settings, .. } =
        open_in_chunks(include_bytes!("samples/version-1.cxxray"), 100).unwrap();
    let sample = model.as_record(model.header(model.find("kept::Sample")[0]).ty).unwrap();
    let layouts = Layouts::new(&model, settings);
    assert_eq!((layouts.certainty(sample), layouts.record(sample).unwrap().size), (Certainty::Computed, 64));
    assert_eq!(model.fields(sample)[0].comment.as_ref().unwrap().text.trim(), "What it does.");
    assert_eq!(model.virtual_functions(sample)[0].overridden_by, [sample]);
}

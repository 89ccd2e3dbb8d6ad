//! Writing and reading the text formats. The samples are kept for ever: each must always read.

use cxxray_reflect::formats::{self, Format, Source};

use crate::support::{CHECKPOINT, KINDS, UNMARKED_CHECKPOINT, text};

const RELEASED: [&str; 3] =
    [UNMARKED_CHECKPOINT, include_str!("samples/kinds.graph"), include_str!("samples/kinds.json")];
const GRAPH: &str = include_str!("samples/kinds-2.graph");
const JSON: &str = include_str!("samples/kinds-2.json");
pub(crate) const BINARY: &[u8] = include_bytes!("samples/kinds.bin");
pub(crate) const SAMPLES: [(Format, &str); 3] =
    [(Format::Checkpoint, CHECKPOINT), (Format::Graph, GRAPH), (Format::Json, JSON)];

#[test]
fn each_sample_reads_and_gives_every_other() {
    let mut objects = KINDS.objects();
    for source in RELEASED.into_iter().chain([CHECKPOINT, GRAPH, JSON]).map(str::as_bytes).chain([BINARY]) {
        assert_eq!(formats::read(&mut objects, source), Ok(Vec::new()));
        for (format, expected) in SAMPLES {
            assert_eq!(text(&objects, format), expected);
        }
    }
    serde_json::from_str::<serde_json::Value>(JSON).expect("standard JSON");
}

#[test]
fn a_file_reads_the_same_as_editors_save_it() {
    let mut objects = KINDS.objects();
    for (_, sample) in SAMPLES {
        let utf16 = |encode: fn(u16) -> [u8; 2]| {
            format!("\u{feff}{sample}").encode_utf16().flat_map(encode).collect()
        };
        let variants: [Vec<u8>; 7] = [
            sample.replace('\n', "\r").into(),
            sample.replace('\n', "\r\n").into(),
            sample.replace('\n', " \t\n\n").into(),
            format!("\u{feff}{sample}").into(),
            sample.trim_end().into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        for variant in variants {
            formats::read(&mut objects, &variant).unwrap();
            assert_eq!(text(&objects, Format::Checkpoint), CHECKPOINT);
        }
    }
}

/// Files, each with why it is refused.
pub(crate) fn bad_files() -> Vec<(String, &'static str)> {
    let tank = |statement: &str| format!("plant::Tank t ;\n{statement}\n");
    let json = |value: &str| {
        format!(
            r#"{{"cxxray": 1, "objects": [{{"name": "t", "storage": "local", "type": "plant::Tank",{value}}}]}}"#
        )
    };
    vec![
        (tank("t.size = big ;"), "line 2, column 10: t.size: expected a number"),
        (tank("t.depth = 1 ;"), "line 2, column 1: t.depth: `plant::Tank` has no registered member `depth`"),
        (tank("t.log[0] = 1 ;"), "line 2, column 1: t.log[0]: there is no element 0: the length is 0"),
        (tank("t.size {kg} = 1 ;"), "line 2, column 15: t.size: `kg` cannot be converted to `m`"),
        (tank("RESIZE_STL t.log = 99999999999 ;"), "line 2, column 1: t.log: it holds at most 4294967294"),
        (tank("Pump p ;"), "line 2, column 1: the dump has no type named `Pump`"),
        (tank("int t ;"), "line 2, column 1: there is already an object named `t`"),
        (json("\n\"value\": {\"log\": [x]}"), "line 2, column 19: t.log[0]: expected a whole number"),
        (r#"{"cxxray": 3}"#.into(), "line 1, column 12: expected version 1 or 2 of the format"),
        ("cxxray graph 3\nend\n".into(), "line 1, column 14: expected version 1 or 2 of the format"),
        (
            "cxxray graph 1\n#1 local p (int *) #2\nend\n".into(),
            "line 2, column 20: p: there is no object named `#2`",
        ),
    ]
}

#[test]
fn an_error_gives_line_column_path_and_cause() {
    let mut objects = KINDS.objects();
    for (file, message) in bad_files() {
        assert_eq!(formats::read(&mut objects, file.as_bytes()).unwrap_err().to_string(), message);
    }
}

#[test]
fn a_file_that_is_cut_at_any_byte_is_refused() {
    let mut objects = KINDS.objects();
    formats::read(&mut objects, CHECKPOINT.as_bytes()).unwrap();
    let image = formats::write(&objects, Format::Image).unwrap();
    // The last line end holds nothing.
    for file in
        SAMPLES.map(|(_, sample)| sample.trim_end().as_bytes()).into_iter().chain([&image[..], BINARY])
    {
        for length in 0..file.len() {
            assert!(
                formats::read(&mut objects, &file[..length]).is_err(),
                "cut at {length} of {}",
                file.len()
            );
        }
    }
}

#[test]
fn stored_work_keeps_the_files_that_an_earlier_release_accepted() {
    let mut objects = KINDS.objects();
    for file in ["", "// Only a comment.", "int a ;\na = 12"] {
        assert!(formats::read(&mut objects, file.as_bytes()).is_err());
        formats::read_from(&mut objects, file.as_bytes(), Source::Stored).unwrap();
    }
    assert!(text(&objects, Format::Checkpoint).contains("a = 12 ;"));
}

#[test]
fn a_damaged_file_changes_nothing_or_gives_objects_that_read_back() {
    let (mut objects, mut random) = (KINDS.objects(), fastrand::Rng::with_seed(5));
    for round in 0..3000 {
        formats::read(&mut objects, CHECKPOINT.as_bytes()).unwrap();
        let mut file = SAMPLES[round % SAMPLES.len()].1.as_bytes().to_vec();
        let (at, from) = (random.usize(..file.len()), random.usize(..file.len() - 40));
        let piece = file[from..from + random.usize(..40)].to_vec();
        match random.usize(..3) {
            0 => file[at] = random.u8(..),
            1 => drop(file.splice(at..at, piece)),
            _ => drop(file.drain(from..from + piece.len())),
        }
        let outcome = formats::read(&mut objects, &file);
        let written = text(&objects, Format::Graph);
        if outcome.is_err() {
            assert_eq!(written, GRAPH, "round {round}");
        } else {
            formats::read(&mut objects, written.as_bytes())
                .unwrap_or_else(|it| panic!("{it} in:\n{written}"));
            assert_eq!(text(&objects, Format::Graph), written, "round {round}");
        }
    }
}

#[test]
fn deep_nesting_is_refused_and_a_long_chain_is_not() {
    let mut objects = KINDS.objects();
    let nested = format!("int a[1] ;\na = {}", "{".repeat(100_000));
    assert!(formats::read(&mut objects, nested.as_bytes()).unwrap_err().to_string().contains("nest at most"));

    let link = |number| format!("#{number} heap (plant::Links) {{next=#{}}}\n", number % 30_000 + 1);
    let chain: String = (2..=30_000).map(link).collect();
    let ring = format!("cxxray graph 1\n#1 local first (plant::Links) {{next=#2}}\n{chain}end\n");
    formats::read(&mut objects, ring.as_bytes()).unwrap();
    assert!(text(&objects, Format::Checkpoint).contains("cxxray_heap_29998.next = &first ;"));
}

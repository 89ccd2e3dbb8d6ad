//! A dump as people save it gives the same model as a clean one, wherever its chunks end.

use std::io::Read;

use cxxray_engine::model::{Model, Warning};
use cxxray_testkit::Clang;
use flate2::Compression;
use flate2::read::GzEncoder;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};

use crate::{open_in_chunks, summary, tricky_dump};

pub(crate) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut compressed = Vec::new();
    GzEncoder::new(bytes, Compression::fast()).read_to_end(&mut compressed).unwrap();
    compressed
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

fn indented(value: &Value, indent: &[u8]) -> Vec<u8> {
    let mut serializer = Serializer::with_formatter(Vec::new(), PrettyFormatter::with_indent(indent));
    serde::Serialize::serialize(value, &mut serializer).unwrap();
    serializer.into_inner()
}

/// As Python's `json` and PowerShell's `ConvertTo-Json` write strings.
fn escaped(text: &str) -> Vec<u8> {
    let escape = |character: char| match character {
        '<' | '>' | '&' | '\'' | '\u{80}'.. => format!("\\u{:04x}", u32::from(character)),
        '/' => "\\/".to_owned(),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect::<String>().into_bytes()
}

#[test]
fn every_form_gives_the_same_model_in_chunks_of_any_size() {
    let clean = tricky_dump(19);
    let expected = summary(&Model::from_dump(&clean).unwrap());
    let text = String::from_utf8(clean.clone()).unwrap();
    let crlf = text.replace('\n', "\r\n");
    let value: Value = serde_json::from_str(&text).unwrap();
    let (front, back) = clean.split_at(1000);
    for (form, bytes) in [
        ("clean", clean.clone()),
        ("CRLF", crlf.clone().into_bytes()),
        ("byte order mark", format!("\u{feff}{text}").into_bytes()),
        ("blank lines around", format!("\n \n{text}\n\n").into_bytes()),
        ("UTF-16LE", utf16(&crlf, u16::to_le_bytes)),
        ("UTF-16BE", utf16(&text, u16::to_be_bytes)),
        ("gzip", gzip(&clean)),
        ("gzip in two members", [gzip(front), gzip(back)].concat()),
        ("gzip of UTF-16", gzip(&utf16(&crlf, u16::to_le_bytes))),
        ("compact", serde_json::to_vec(&value).unwrap()),
        ("tabs", indented(&value, b"\t")),
        ("spaced colons", text.replace("\": ", "\" :  ").replace("\\\" :  ", "\\\": ").into_bytes()),
        ("escapes", escaped(&text)),
    ] {
        for chunk_bytes in [1, 7, 63, 64, 65, 1000, 4097, 10_000, usize::MAX] {
            let model =
                open_in_chunks(&bytes, chunk_bytes).unwrap_or_else(|error| panic!("{form}: {error}")).model;
            assert_eq!(summary(&model), expected, "{form} in chunks of {chunk_bytes}");
        }
    }
}

#[test]
fn several_translation_units_in_one_file_merge() {
    let clang = Clang::default();
    clang.write("shared.hpp", "struct Shared { int i; };");
    let first = clang.write("a.cpp", "#include \"shared.hpp\"\nstruct A { Shared s; };");
    let second = clang.write("b.cpp", "#include \"shared.hpp\"\nstruct B { Shared s; };");
    let dump = clang.run(&second, &format!("-Xclang -ast-dump=json {}", first.display())).stdout;
    let model = Model::from_dump(&dump).unwrap();
    assert_eq!(["A", "B", "Shared"].map(|name| model.find(name).len()), [1, 1, 1]);
    assert_eq!(model.origin().units, 2);
}

#[test]
fn a_filtered_dump_opens_with_a_warning() {
    let clang = Clang::default().flags("-Xclang -ast-dump-filter=Wanted");
    let model =
        Model::from_dump(&clang.dump("struct Wanted { int i; }; struct Other {}; struct AlsoWanted {};"))
            .unwrap();
    assert_eq!(["Wanted", "AlsoWanted", "Other"].map(|name| model.find(name).len()), [1, 1, 0]);
    assert_eq!(model.origin().warnings, [Warning::Filtered]);
}

#[test]
fn deep_expressions_and_long_chains_need_no_stack() {
    let sum = vec!["a"; 300].join("+");
    let chain: String = (0..2000).map(|n| format!("struct S{} {{ S{n} s; }};\n", n + 1)).collect();
    let dump = Clang::default().dump(&format!("const int a = 1; struct S0 {{ int i = {sum}; }};\n{chain}"));
    let small_stack = std::thread::Builder::new().stack_size(512 * 1024);
    let text = small_stack.spawn(move || summary(&Model::from_dump(&dump).unwrap())).unwrap().join().unwrap();
    assert!(text.contains("S2000") && !text.contains("\nunknown ["));
}

//! Images in the engine. The tests of the export load them in programs.

use std::{fs, process};

use cxxray_engine::layout::Target;
use cxxray_reflect::formats::image::{self, Role};
use cxxray_reflect::formats::{self, Format};
use cxxray_reflect::objects::Objects;
use cxxray_testkit::{Clang, run};

use crate::support::{CHECKPOINT, KINDS, Types, text};

fn restored(types: &Types, file: impl AsRef<[u8]>) -> Objects {
    let mut objects = types.objects();
    formats::read(&mut objects, file.as_ref()).unwrap();
    objects
}

fn image_of(types: &Types, checkpoint: &str) -> Result<Vec<u8>, String> {
    formats::write(&restored(types, checkpoint), Format::Image).map_err(|error| error.to_string())
}

#[test]
fn every_kind_of_value_comes_back() {
    let objects = restored(&KINDS, CHECKPOINT);
    let image = formats::write(&objects, Format::Image).unwrap();
    let again = restored(&KINDS, &image);
    assert_eq!(text(&again, Format::Graph), text(&objects, Format::Graph));
    assert!(formats::write(&again, Format::Image).unwrap() == image);
}

#[test]
fn an_object_has_the_bytes_that_clang_gives_it_on_each_target() {
    let source = "enum Mode { off, on = 300 };
        struct Device { char id; long count; unsigned low : 3; char flag : 2; double gain; wchar_t letter;
                        long double scale; bool is_on; Mode mode; void* nothing; short pair[2]; long long big; };
        Device device = {7, -2, 5, 1, 0.25, 955, 1.5L, true, on, nullptr, {1, -1}, 1LL << 40};";
    let graph = "cxxray graph 1\n#1 local device (Device) {id=7 count=-2 low=5 flag=1 gain=0.25 letter=955 \
                 scale=0x1.8p+0 is_on=true mode=on nothing=NULL pair=[1 -1] big=1099511627776}\nend\n";
    for target in Target::all() {
        let flag = format!("--target={}", target.name);
        let clang = Clang::default().flags(&flag);
        let types = Types::from_dump(&clang.dump(source)).on(target);
        let objects = restored(&types, graph);
        let mut object = 0..0;
        let bytes = image::write(&objects, &mut |span| {
            if span.role == Role::Whole && span.place.is_some_and(|place| objects.path(place) == "device") {
                object = span.range;
            }
        });
        let bytes = bytes.unwrap();
        assert!(bytes[16..].starts_with(target.family.as_bytes()) && object.len() > 30);
        assert_eq!(text(&restored(&types, &bytes), Format::Graph).lines().nth(1), graph.lines().nth(1));

        let arguments = [&flag, "-fintegrated-as", "-x", "c++", "-w", "-c", "model.hpp", "-o", "model.o"];
        run(process::Command::new("clang-19").args(arguments).current_dir(clang.folder()));
        let compiled = fs::read(clang.folder().join("model.o")).unwrap();
        assert!(compiled.windows(object.len()).any(|it| it == &bytes[object.clone()]), "{}", target.name);
    }
}

#[test]
fn each_byte_has_a_label_or_a_value() {
    let types = Types::of(
        "struct Base { virtual void act(); bool on; Base* peer; const char* name; int Base::*call; };",
    );
    let objects = restored(&types, "Base base ; base.peer = &base ; base.name = \"abc\" ;");
    let mut spans = Vec::new();
    let bytes = image::write(&objects, &mut |span| {
        let path = span.place.map(|place| objects.path(place)).unwrap_or_default();
        spans.extend(
            (span.role != Role::Whole)
                .then(|| (span.range, format!("{:?} {path} {}", span.role, span.label))),
        );
    });
    spans.sort_by_key(|(range, _)| range.start);
    assert_eq!(
        spans.iter().flat_map(|span| span.0.clone()).collect::<Vec<_>>(),
        Vec::from_iter(0..bytes.unwrap().len())
    );
    let described: Vec<String> =
        spans.iter().map(|(range, what)| format!("{} {}", range.len(), what.trim())).collect();
    assert_eq!(described[..2], ["8 Header  magic number", "4 Header  version"]);
    assert_eq!(described[13], "4 Fixup  fixup table: type");
    assert_eq!(
        described[22..],
        [
            "8 Fixup base vtable pointer",
            "1 Value base.on",
            "7 Padding  padding",
            "8 Fixup base.peer pointer",
            "8 Fixup base.name pointer",
            "8 Fixup base call, not saved",
            "16 Header  names",
            "4 Value base.name",
        ]
    );
}

#[test]
fn what_a_program_could_not_load_is_refused_with_its_path() {
    let types = Types::of(
        "#pragma pack(2)\nstruct Packed { char first; long second; };\n#pragma pack()
         struct Holder { Packed packed; };
         struct Bound { int& target; };
         struct Counted { int count;\n int* items; ///< [Length(count)]\n };",
    );
    for (checkpoint, expected) in [
        ("Holder holder ;", "holder: an image needs a sure layout, and that of `Holder` is in doubt. Packed"),
        ("Bound bound ;", "bound.target: a reference must lead to something"),
        ("Counted it ; int two[2] ; it.count = 3 ; it.items = &two[0] ;", "it.items: its [Length] is 3, but"),
        ("long double huge[200000000] ;", "more than 20000000 values"),
    ] {
        let refusal = image_of(&types, checkpoint).unwrap_err();
        assert!(refusal.contains(expected), "{refusal}");
    }
}

#[test]
fn an_image_for_another_target_version_or_layout_is_refused() {
    let source = "struct Point { int x, y; };";
    let image = image_of(&Types::of(source), "Point point ;").unwrap();
    let refusal =
        |types: Types, image: &[u8]| formats::read(&mut types.objects(), image).unwrap_err().to_string();
    let for_i386 = Types::from_dump(&Clang::default().flags("-m32").dump(source));
    assert!(
        refusal(for_i386, &image)
            .starts_with("byte 16: the image is for x86_64-linux-gnu, not i386-linux-gnu")
    );
    assert!(refusal(Types::of("struct Point { int y, x; };"), &image).contains("the layout of `Point`"));
    assert!(refusal(Types::of(source), &[&image[..8], &[2], &image[9..]].concat()).contains("has version 2"));
}

#[test]
fn a_cut_or_damaged_image_changes_nothing_or_reads_whole() {
    let mut objects = restored(&KINDS, CHECKPOINT);
    let image = formats::write(&objects, Format::Image).unwrap();
    let mut random = fastrand::Rng::with_seed(0);
    let mut refusals = 0;
    for round in 0..600 {
        let mut damaged = image.clone();
        let at = random.usize(8..image.len());
        let at = at + image[at..].iter().position(|&byte| byte != 0).unwrap_or(0);
        match round % 6 {
            0 => damaged.truncate(at),
            1 => damaged[at] = 0,
            2 | 3 => damaged[at] ^= 1 << random.u8(..8),
            _ => damaged[at] = random.u8(..),
        }
        let before = text(&objects, Format::Graph);
        if formats::read(&mut objects, &damaged).is_err() {
            assert_eq!(text(&objects, Format::Graph), before);
            refusals += 1;
        }
    }
    assert!((200..600).contains(&refusals), "{refusals}");
}

#[test]
fn pointers_and_strings_come_back_in_either_byte_order() {
    let source =
        "struct Link { short id; Link* next; const char* name; union { int whole; char parts[4]; } both; };";
    for name in ["powerpc-linux-gnu", "s390x-linux-gnu"] {
        let dump = Clang::default().flags(&format!("--target={name}")).dump(source);
        let types = Types::from_dump(&dump).on(Target::parse(name).unwrap());
        let objects =
            restored(&types, "Link a ; Link b ; a.next = &b ; b.name = \"hi\" ; b.both.whole = 258 ;");
        for format in [Format::Image, Format::Binary] {
            let again = restored(&types, formats::write(&objects, format).unwrap());
            assert_eq!(text(&again, Format::Graph), text(&objects, Format::Graph), "{name}");
        }
        let image = formats::write(&objects, Format::Image).unwrap();
        assert!(image[8..12] == [0, 0, 0, 1] && image.windows(4).any(|it| it == [0, 0, 1, 2]), "{name}");
    }
}

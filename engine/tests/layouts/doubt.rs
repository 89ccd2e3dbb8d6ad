//! What a dump omits, and the three ways to supply it.

use cxxray_engine::layout::{Certainty, Override, Settings, Supplied, Target};
use cxxray_testkit::Clang;

use crate::oracle::{Given, judge};
use crate::{assert_exact, judge_source, load, record};

const UNSAID: &str = "
#pragma pack(push, 2)
struct Packed { char c; double d; };
#pragma pack(pop)
struct Aligned { char c; alignas(double) char d; };
struct Holder { char c; Packed p; Aligned a; };
struct Pointer { Packed* p; };
enum { size = sizeof(Holder) };
";
const STRUCT: &str = "struct S { char c; double d; };\n";
const WITH_LAYOUTS: &str = "-Xclang -fdump-record-layouts";

#[test]
fn doubt_spreads_to_what_holds_a_type_and_says_how_to_remove_it() {
    let verdict = judge_source(&Clang::default(), UNSAID, &Given::default());
    assert_eq!(verdict.exact, ["Pointer"]);
    assert_eq!(verdict.doubted.len(), 3);
    assert!(verdict.doubted.iter().all(|reason| reason.contains("Give the headers")), "{verdict:#?}");
}

#[test]
fn typed_values_remove_doubt() {
    let typed = |subject: &str, value| Override { subject: subject.to_owned(), value };
    for packed in ["Packed", "model.hpp"] {
        let overrides = vec![typed(packed, Supplied::Pack(2)), typed("Aligned::d", Supplied::Align(8))];
        let given =
            Given { sources: false, clang: false, settings: Settings { overrides, ..Settings::default() } };
        assert_exact(&judge_source(&Clang::default(), UNSAID, &given), packed);
    }
}

#[test]
fn layout_text_confirms_in_front_of_the_dump_or_alone() {
    let clang = Clang::default();
    let header = clang.write("model.hpp", UNSAID);
    let output = |flags: &str| clang.run(&header, flags).stdout;
    let text = |flags: &str| String::from_utf8(output(flags)).unwrap();
    let (_, expected) = Given::sources().load(&clang.dump_header(&header), "");
    for (dump, text) in [
        (output(&format!("{WITH_LAYOUTS} -Xclang -ast-dump=json")), String::new()),
        (clang.dump_header(&header), text(WITH_LAYOUTS)),
        (clang.dump_header(&header), text(WITH_LAYOUTS).replace('\n', "\r\n")),
        (clang.dump_header(&header), text("-Xclang -fdump-record-layouts-simple")),
    ] {
        let (model, layouts) = Given::default().load(&dump, &text);
        let holder = record(&model, "Holder");
        assert_eq!(layouts.certainty(holder), Certainty::Confirmed, "{text}");
        assert_eq!(layouts.record(holder).unwrap().size, expected.record(holder).unwrap().size);
        assert_eq!(layouts.certainty(record(&model, "Pointer")), Certainty::Computed);
    }
}

#[test]
fn a_disagreement_with_clang_is_loud() {
    let clang = Clang::default().flags("-fshort-wchar").flags(WITH_LAYOUTS);
    let (model, layouts) =
        load(&clang, "struct S { wchar_t w; }; struct T { S s; }; enum { size = sizeof(T) };");
    let first = layouts.disagreements().next().unwrap().describe(&model);
    assert!(first.starts_with("CLANG DISAGREES about S: its size is 2, and we computed 4"), "{first}");
    assert_eq!(layouts.certainty(record(&model, "T")), Certainty::Assumed);
}

#[test]
fn packing_is_followed_through_stacks_and_includes() {
    let clang = Clang::default();
    clang.write("push.h", "#pragma pack(push, 2)\n");
    clang.write("pop.h", "#pragma pack(pop)\n");
    clang.write("inner/s.h", format!("#pragma once\n{STRUCT}"));
    for source in [
        format!("#include \"push.h\"\n{STRUCT}#include \"pop.h\"\n"),
        "#pragma pack(4)\n#include \"inner/s.h\"\n#pragma pack()\n".to_owned(),
        format!("#pragma pack(2)\n#pragma pack(push, outer, 1)\n#pragma pack(push, 4)\n#pragma pack(pop, outer)\n{STRUCT}"),
        format!("#pragma pack(4)\n/*\n#pragma pack(1)\n*/\n// #pragma pack(2)\n#if 0\n#pragma pack(1)\n#endif\n{STRUCT}"),
        format!("\u{feff}  #  pragma \\\r\n pack ( 2 ) // two\r\n{STRUCT}"),
        "#pragma pack(2)\ntemplate <class T> struct Box { char c; T t; };\n#pragma pack(1)\nstruct S { char c; Box<double> b; };".to_owned(),
    ] {
        assert_exact(&judge_source(&clang, &source, &Given::sources()), &source);
    }
}

#[test]
fn a_macro_or_a_condition_keeps_the_doubt() {
    for before in [
        "#define N 2\n#pragma pack(N)\n",
        "#ifdef SMALL\n#pragma pack(1)\n#else\n#pragma pack(2)\n#endif\n",
        "#define PACK _Pragma(\"pack(2)\")\n#pragma pack(1)\nPACK\n",
    ] {
        let verdict = judge_source(&Clang::default(), &format!("{before}{STRUCT}"), &Given::sources());
        assert_eq!((verdict.doubted.len(), verdict.wrong.len()), (1, 0), "{before}");
    }
}

#[test]
fn a_header_that_changed_since_the_dump_keeps_the_doubt() {
    let clang = Clang::default();
    let dump = clang.dump(&format!("#pragma pack(2)\n{STRUCT}"));
    clang.write("model.hpp", format!("#pragma pack(push, 1)\n{STRUCT}"));
    let (model, layouts) = Given::sources().load(&dump, "");
    assert_eq!(layouts.certainty(record(&model, "S")), Certainty::Assumed);
    assert!(model.origin().notes[0].contains("no longer matches the dump"));
}

#[test]
fn the_type_in_alignas_is_read_where_it_was_written() {
    let clang = Clang::version(22);
    let header = clang.write(
        "model.hpp",
        "#define ALIGNED(type) alignas(type)
         namespace n { struct alignas(32) Wide {}; template <class T, int N> struct Slots { alignas(T[N]) char c[N]; }; }
         struct Wide { short s; };
         struct A { alignas(Wide) char a; alignas(n :: Wide) char b; ALIGNED(long double) char c; n::Slots<double, 3> s; };
         struct alignas(void *) B { char c; };",
    );
    assert_exact(&judge(&clang, &header, &Given::sources()), "alignas");
}

#[test]
fn another_target_is_a_what_if() {
    let settings = Settings { target: Target::parse("i386-linux-gnu").ok(), ..Settings::default() };
    let (model, layouts) =
        Given { sources: false, clang: false, settings }.load(&Clang::default().dump(STRUCT), "");
    assert!(layouts.is_what_if());
    assert_eq!(layouts.certainty(record(&model, "S")), Certainty::Assumed);
}

#[test]
fn a_failed_compile_puts_everything_in_doubt() {
    let clang = Clang::default();
    let header = clang.write("model.hpp", format!("{STRUCT}struct Broken {{ Missing m; }};"));
    let (model, layouts) = Given::default().load(&clang.run(&header, "-Xclang -ast-dump=json").stdout, "");
    assert!(model.origin().warnings[0].to_string().contains("model.hpp:2"));
    assert_eq!(layouts.certainty(record(&model, "S")), Certainty::Assumed);
    assert_eq!(layouts.certainty(record(&model, "Broken")), Certainty::Unknown);
}

#[test]
fn what_varies_with_clangs_version_is_in_doubt() {
    let clang = Clang::version(22).flags("--target=aarch64-linux-gnu");
    let verdict = judge_source(&clang, "struct S { char c; int padded : 130; };", &Given::default());
    assert_eq!((verdict.doubted.len(), verdict.wrong.len()), (1, 0));
}

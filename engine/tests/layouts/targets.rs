//! Which targets a dump fits, and what follows for its layouts.

use cxxray_engine::layout::{Certainty, Confidence, Layouts, Settings, Target};
use cxxray_testkit::Clang;

use crate::generator::{Generator, clang_for};
use crate::oracle::Given;
use crate::{judge_source, load, record};

const SAMPLE: &str = "#include <stddef.h>
    struct Wide { char c; long l; void* p; long double d; };
    struct Bytes { char c[3]; };
    void f(size_t);";

#[test]
fn each_target_is_among_those_that_fit_its_dump() {
    for target in Target::all() {
        let (_, layouts) = load(&clang_for(19, target).flags("-nostdlibinc"), SAMPLE);
        let inference = layouts.inference();
        assert_eq!(inference.confidence, Confidence::Matched, "{}", target.name);
        assert!(inference.closest == target || inference.rivals.contains(&target), "{}", target.name);
    }
}

#[test]
fn a_bare_dump_is_right_or_in_doubt_on_every_target() {
    for (seed, target) in (100..).zip(Target::all()) {
        let source = format!("#include <stddef.h>\nvoid f(size_t);\n{}", Generator::header(seed, target, 60));
        let verdict = judge_source(&clang_for(19, target).flags("-nostdlibinc"), &source, &Given::sources());
        assert!(verdict.wrong.is_empty(), "{}: {:#?}", target.name, verdict.wrong);
    }
}

#[test]
fn only_the_records_that_rivals_disagree_on_are_doubted() {
    let (model, layouts) = load(&Clang::default().flags("-nostdlibinc --target=i686-linux-android"), SAMPLE);
    assert_eq!(layouts.certainty(record(&model, "Bytes")), Certainty::Computed);
    let doubt = layouts.doubts(record(&model, "Wide"))[0].describe(&model);
    assert!(doubt.contains("fits both i386-linux-gnu and i686-linux-android"), "{doubt}");

    let chosen = Settings { target: Target::parse("i686-linux-android").ok(), ..Settings::default() };
    let (layouts, wide) = (Layouts::new(&model, chosen), record(&model, "Wide"));
    assert_eq!((layouts.certainty(wide), layouts.record(wide).unwrap().size), (Certainty::Computed, 20));
}

#[test]
fn microsofts_extensions_do_not_make_the_target_windows() {
    let (_, layouts) = load(&Clang::default().flags("-fms-extensions"), "struct A { long l; };");
    assert_eq!(layouts.target().name, "x86_64-linux-gnu");
}

#[test]
fn a_what_if_keeps_the_meaning_of_standard_integers() {
    let source = "#include <cstdint>
        #include <cstddef>
        enum class Id : std::uint64_t {};
        struct Packet { std::uint64_t a[2]; std::size_t b; int32_t c; Id d; long e; };";
    let (model, _) = load(&Clang::default(), source);
    for (name, expected) in [("x86_64-pc-windows-msvc", [16, 8, 4, 8, 4]), ("avr", [16, 2, 4, 8, 4])] {
        let layouts =
            Layouts::new(&model, Settings { target: Target::parse(name).ok(), ..Settings::default() });
        let fields = &layouts.record(record(&model, "Packet")).unwrap().fields;
        assert_eq!(Vec::from_iter(fields.iter().map(|it| it.bit_size / 8)), expected, "{name}");
    }
}

#[test]
fn clang_settles_what_the_dump_and_the_headers_leave_open() {
    let source = "#define PACKED(...) _Pragma(\"pack(push, 2)\") __VA_ARGS__; _Pragma(\"pack(pop)\")
        #define LIKE double
        PACKED(struct Packed { char c; struct { char d; long l; } inner[2]; })
        struct Aligned { char c; alignas(LIKE) char d; };
        template <int N> struct Raw { char bytes[N]; };
        struct Sized { Raw<sizeof(Packed)> one[2]; Raw<sizeof(long)> other[2]; };
        template <class T> using One = T; template <class T> using Other = T*;
        template <template <class> class> struct Trait {};
        struct WithOne : Trait<One> {}; struct WithOther : Trait<Other> {};";
    let clang = Clang::default();
    assert!(judge_source(&clang, source, &Given::sources()).doubted.len() >= 4);
    let verdict = judge_source(&clang, source, &Given { clang: true, ..Given::sources() });
    assert!(verdict.wrong.is_empty() && verdict.doubted.is_empty(), "{verdict:#?}");
}

#[test]
fn a_base_that_a_missing_include_took_away_is_noticed() {
    let clang = Clang::default();
    let header = clang.write("lost.hpp", "#include \"absent.hpp\"\nstruct Derived : Base { int x; };");
    let (model, layouts) = Given::sources().load(&clang.run(&header, "-Xclang -ast-dump=json").stdout, "");
    assert_eq!(layouts.certainty(record(&model, "Derived")), Certainty::Assumed);
}

//! GCC's rules, judged by the g++ of this machine. `make accuracy` adds cross compilers.

use cxxray_engine::layout::{Compiler, Layouts, Settings};
use cxxray_testkit::Clang;

use crate::gcc_oracle::{HOST_GCCS, judge_gcc};
use crate::{load, record};

#[test]
fn generated_hierarchies_are_never_wrong() {
    for (seed, gcc) in (0..).zip(HOST_GCCS.repeat(3)) {
        let (verdict, source) = judge_gcc(gcc, seed, 300);
        assert!(verdict.wrong.is_empty(), "{gcc:?}: {:#?}\n{source}", verdict.wrong);
        assert!(verdict.exact.len() > 150, "{gcc:?}: {:#?}", verdict.doubted);
    }
}

#[test]
fn both_layouts_are_given_until_the_compiler_is_chosen() {
    let source = "struct Base { Base() = default; int i; char c; }; struct Derived : Base { char d; };";
    let (model, layouts) = load(&Clang::default().flags("-std=c++20"), source);
    let derived = record(&model, "Derived");
    assert_eq!(layouts.record(derived).unwrap().size, 12);
    assert!(layouts.notes(&model, derived)[0].contains("GCC's differs: size 8, align 4, with d at 5"));
    assert!(layouts.notes(&model, record(&model, "Base")).is_empty());
    for (compiler, size) in [(Compiler::Gcc, 8), (Compiler::Clang, 12)] {
        let layouts = Layouts::new(&model, Settings { compiler: Some(compiler), ..Settings::default() });
        assert_eq!((layouts.record(derived).unwrap().size, layouts.notes(&model, derived).len()), (size, 0));
    }
}

#[test]
fn short_enums_are_mentioned_if_the_dump_may_be_for_bare_metal() {
    let clang = Clang::default().flags("--target=thumbv7em-none-eabihf");
    let (model, layouts) = load(&clang, "enum Mode { idle }; struct Port { Mode mode; };");
    let notes = layouts.notes(&model, record(&model, "Port"));
    assert!(notes[0].contains("GCC's for thumbv7em-none-eabihf differs: size 1, align 1"), "{notes:?}");
}

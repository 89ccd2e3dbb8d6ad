//! Whole headers, on every target and clang.

use std::fs;
use std::path::{Path, PathBuf};

use cxxray_engine::layout::{Settings, Target};
use cxxray_testkit::{CLANG_VERSIONS, Clang};

use crate::generator::{Generator, clang_for, clangs_of};
use crate::oracle::{Given, judge};
use crate::{assert_exact, judge_source};

fn case(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(path)
}

fn on(target: &'static Target) -> Given {
    Given { sources: true, clang: false, settings: Settings { target: Some(target), ..Settings::default() } }
}

fn language_cases() -> Vec<PathBuf> {
    fs::read_dir(case("language")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn language_cases_are_exact_on_every_target() {
    for target in Target::all() {
        let clang = clang_for(19, target);
        for header in language_cases() {
            assert_exact(
                &judge(&clang, &header, &on(target)),
                &format!("{} on {}", header.display(), target.name),
            );
        }
    }
}

#[test]
fn language_cases_are_exact_with_every_clang() {
    for version in CLANG_VERSIONS {
        let clang = Clang::version(version).flags("-std=c++20");
        for header in language_cases() {
            let given = Given { sources: header.ends_with("unsaid.hpp"), ..Given::default() };
            assert_exact(
                &judge(&clang, &header, &given),
                &format!("{} with clang {version}", header.display()),
            );
        }
    }
}

#[test]
fn generated_hierarchies_are_never_wrong() {
    for (seed, target) in (0..).zip(Target::all()) {
        // `make accuracy` has every pair.
        let version = clangs_of(target)[seed as usize % clangs_of(target).len()];
        let verdict =
            judge_source(&clang_for(version, target), &Generator::header(seed, target, 150), &on(target));
        assert!(verdict.wrong.is_empty(), "clang {version} on {}: {:#?}", target.name, verdict.wrong);
        assert!(verdict.exact.len() > 120, "clang {version} on {}: {:#?}", target.name, verdict.doubted);
    }
}

#[test]
fn flags_that_leave_no_trace_are_settings() {
    let default = Settings::default;
    for (flag, target, settings) in [
        ("-fshort-enums", "armv7-linux-gnueabihf", Settings { short_enums: true, ..default() }),
        ("-fshort-wchar", "x86_64-linux-gnu", Settings { short_wchar: true, ..default() }),
        ("-fpack-struct", "x86_64-linux-gnu", Settings { pack_struct: Some(1), ..default() }),
        ("-fpack-struct=4", "x86_64-pc-windows-msvc", Settings { pack_struct: Some(4), ..default() }),
        ("-mms-bitfields", "i386-linux-gnu", Settings { ms_bitfields: true, ..default() }),
        ("-malign-double", "i386-linux-gnu", Settings { align_double: true, ..default() }),
    ] {
        let target = Target::parse(target).unwrap();
        let (clang, settings) =
            (clang_for(19, target).flags(flag), Settings { target: Some(target), ..settings });
        let mingw = Target::parse("x86_64-w64-mingw32").unwrap();
        let source = Generator::header(7, mingw, 100);
        let verdict = judge_source(&clang, &source, &Given { sources: true, clang: false, settings });
        assert!(verdict.wrong.is_empty() && verdict.exact.len() > 80, "{flag}: {verdict:#?}");
        assert!(!judge_source(&clang, &source, &on(target)).wrong.is_empty(), "{flag} changes nothing");
    }
}

#[test]
fn libraries_are_exact() {
    for (header, flags) in [
        ("box2d.hpp", ""),
        ("tinyxml2.hpp", ""),
        ("linux.h", "-x c -std=gnu11"),
        ("sdl2.h", "-x c -std=gnu11 -DSDL_DISABLE_IMMINTRIN_H"),
    ] {
        let verdict =
            judge(&Clang::default().flags(flags), &case("libraries").join(header), &Given::sources());
        assert_exact(&verdict, header);
    }
}

#[test]
fn the_standard_library_is_laid_out_from_its_own_declarations() {
    let verdict = judge(&Clang::default(), &case("libraries/stl.hpp"), &Given::default());
    assert!(verdict.wrong.is_empty(), "{:#?}", verdict.wrong);
    assert!(verdict.doubted.len() * 100 < verdict.exact.len(), "{:#?}", verdict.doubted);
    assert_eq!(verdict.exact.iter().filter(|name| name.starts_with("fleet::")).count(), 4);
}

#[test]
fn strings_of_libcxx_are_exact() {
    let source = "#include <string>\nstruct S { std::string names[2]; std::wstring wide; };";
    assert_exact(
        &judge_source(&Clang::default().flags("-stdlib=libc++"), source, &Given::sources()),
        "libc++",
    );
}

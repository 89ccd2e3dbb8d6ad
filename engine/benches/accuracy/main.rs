//! Counts how many layouts, vtables and verdicts are right, on more code than the tests can afford. `make accuracy` runs it.
//!
//! Arguments select rows by a part of their name.

mod abi_pairs;
#[path = "../../tests/layouts/gcc_oracle.rs"]
mod gcc_oracle;
#[path = "../../tests/layouts/generator.rs"]
mod generator;
#[path = "../../tests/layouts/hierarchies.rs"]
mod hierarchies;
#[path = "../../tests/layouts/library_pairs.rs"]
mod library_pairs;
#[path = "../../tests/layouts/oracle.rs"]
mod oracle;
#[path = "../../tests/layouts/vtable_oracle.rs"]
mod vtable_oracle;

use std::path::Path;
use std::process::ExitCode;

use cxxray_engine::layout::{Settings, Target};
use cxxray_testkit::{CLANG_VERSIONS, Clang};
use gcc_oracle::{HOST_GCCS, judge_gcc};
use generator::{Generator, clang_for};
use oracle::{Given, Verdict, judge};

const CLASSES_IN_A_HEADER: usize = 500;
const HEADERS: u64 = 40;
const HIERARCHIES: u64 = 5000;
const CROSS_GCCS: [(&str, &str); 2] = [
    ("arm-none-eabi-g++ -std=c++17 -mcpu=cortex-m4", "thumbv7em-none-eabihf"),
    ("avr-g++ -std=c++14", "avr"),
];
const LIBRARIES: [(&str, &str); 13] = [
    ("libraries/box2d.hpp", ""),
    ("libraries/eigen.hpp", "-isystem /usr/include/eigen3"),
    ("libraries/linux.h", "-x c -std=gnu11"),
    ("libraries/sdl2.h", "-x c -std=gnu11 -DSDL_DISABLE_IMMINTRIN_H"),
    ("libraries/tinyxml2.hpp", ""),
    ("libraries/stl.hpp", "-stdlib=libstdc++"),
    ("libraries/stl.hpp", "-stdlib=libc++"),
    ("more/abseil.hpp", ""),
    ("more/boost.hpp", ""),
    ("more/bullet.hpp", "-I/usr/include/bullet"),
    ("more/fmt.hpp", ""),
    ("more/glm.hpp", ""),
    ("more/protobuf.hpp", ""),
];

fn main() -> ExitCode {
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let mut is_any_wrong = false;
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|part| name.contains(part));
    let mut row = |name: String, verdicts: &dyn Fn() -> Vec<Verdict>| {
        if is_wanted(&name) {
            is_any_wrong |= report(&name, &verdicts());
        }
    };
    println!("| Input | Exact | Doubted | Wrong | Not checked |\n|---|--:|--:|--:|--:|");
    for target in Target::all() {
        row(format!("generated, {}", target.name), &|| {
            (0..HEADERS).map(|seed| generated(seed, target)).collect()
        });
    }
    for gcc in HOST_GCCS.into_iter().chain(CROSS_GCCS) {
        row(format!("GCC, {}", gcc.0), &|| {
            (0..HEADERS).map(|seed| judge_gcc(gcc, 1000 + seed, CLASSES_IN_A_HEADER).0).collect()
        });
    }
    for (header, flags) in LIBRARIES {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(header);
        row(format!("{header} {flags}"), &|| {
            vec![judge(&Clang::default().flags(flags), &path, &Given { clang: true, ..Given::sources() })]
        });
    }
    is_any_wrong |= is_wanted("vtables") && report_vtables();
    is_any_wrong |= is_wanted("verdicts") && abi_pairs::report();
    ExitCode::from(u8::from(is_any_wrong))
}

fn report_vtables() -> bool {
    println!("| Vtables of {HIERARCHIES} hierarchies | Classes equal | Wrong |\n|---|--:|--:|");
    let mut is_any_wrong = false;
    for target in
        ["x86_64-linux-gnu", "armv7-linux-gnueabihf", "x86_64-pc-windows-msvc", "i686-pc-windows-msvc"]
    {
        let (mut equal, mut wrong) = (0, Vec::new());
        for (start, version) in (0..HIERARCHIES).step_by(250).zip(CLANG_VERSIONS.into_iter().cycle()) {
            let tally = vtable_oracle::judge_vtables(
                version,
                target,
                &hierarchies::header(1000 + start..1250 + start, target),
            );
            equal += tally.equal;
            wrong.extend(tally.wrong);
        }
        wrong.iter().take(2).for_each(|class| eprintln!("  {class}"));
        println!("| {target} | {equal} | {} |", wrong.len());
        is_any_wrong |= !wrong.is_empty();
    }
    is_any_wrong
}

fn generated(seed: u64, target: &'static Target) -> Verdict {
    let versions = generator::clangs_of(target);
    let version = versions[seed as usize % versions.len()];
    let clang = clang_for(version, target);
    let header = clang.write("model.hpp", Generator::header(1000 + seed, target, CLASSES_IN_A_HEADER));
    let given = Given {
        sources: true,
        clang: false,
        settings: Settings { target: Some(target), ..Settings::default() },
    };
    let verdict = judge(&clang, &header, &given);
    if let Some(wrong) = verdict.wrong.first() {
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{}-{seed}.hpp", target.name));
        std::fs::copy(header, &kept).unwrap();
        eprintln!("clang {version}, {}: {wrong}", kept.display());
    }
    verdict
}

/// Prints a row, and the first few records that are not exact. Returns whether any is wrong.
fn report(name: &str, verdicts: &[Verdict]) -> bool {
    let all = |list: fn(&Verdict) -> &Vec<String>| verdicts.iter().flat_map(list).collect::<Vec<_>>();
    let [exact, doubted, wrong, unchecked] =
        [all(|it| &it.exact), all(|it| &it.doubted), all(|it| &it.wrong), all(|it| &it.unchecked)];
    wrong.iter().take(5).chain(doubted.iter().take(5)).for_each(|record| eprintln!("  {record:.400}"));
    println!("| {name} | {} | {} | {} | {} |", exact.len(), doubted.len(), wrong.len(), unchecked.len());
    !wrong.is_empty()
}

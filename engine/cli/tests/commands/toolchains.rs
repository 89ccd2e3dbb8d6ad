//! Asking a project's own compiler, and only when that is safe.

use std::fmt::Write;
use std::fs;
use std::process::Command;

use cxxray_testkit::run;

use crate::{Folder, assert_has};

const BOARD: &str = "#pragma once
    #include <stdint.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    typedef enum { IDLE, BUSY } State;
    typedef struct { volatile uint32_t mode; State state; uint8_t pin; uint16_t speed; double gain; } Port;
    typedef struct { uint8_t kind : 3; uint16_t length : 12; uint8_t more : 7; uint8_t last; } Header;
    typedef struct { int_fast8_t a; uint_fast16_t b; wchar_t c; size_t d; long double e; div_t f; FILE* g; } Mixed;
    #pragma pack(push, 2)
    typedef struct { char tag; uint64_t time; Port port; } Frame;
    #pragma pack(pop)";
const DRIVER: &str = "#include \"board.h\"
    struct Base { Base() = default; int32_t i; char c; };
    struct Driver : Base { char d; State state; void (Base::*call)(); };
    struct Device : virtual Base { virtual void run(); short id; };
    void send(int); void send(long) {}";

/// Builds a CMake project, and has its own compiler check every size and offset of the dump.
fn check_firmware(prefix: &str, flags: &str, standard: &str) {
    let folder = Folder::with(&[
        (
            "CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.20)\nproject(p C CXX)\nadd_library(p main.c driver.cpp)",
        ),
        ("board.h", BOARD),
        ("main.c", "#include \"board.h\""),
        ("driver.cpp", DRIVER),
    ]);
    let mut cmake = Command::new("cmake");
    cmake.args(["-B", "build", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_SYSTEM_NAME=Generic"]);
    cmake.arg("-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY");
    cmake.args([format!("-DCMAKE_C_COMPILER={prefix}gcc"), format!("-DCMAKE_CXX_COMPILER={prefix}g++")]);
    cmake.args([format!("-DCMAKE_C_FLAGS={flags}"), format!("-DCMAKE_CXX_FLAGS={flags} {standard}")]);
    run(cmake.current_dir(folder.path()));
    folder.run("dump -p build", 0);

    let report = folder.json("layout project.cxxray --json");
    let mut checks = format!("{DRIVER}\n");
    for record in report["records"].as_array().unwrap() {
        assert_eq!(record["certainty"], "computed", "{record}");
        let name = record["name"].as_str().unwrap();
        writeln!(checks, "static_assert(sizeof({name}) == {}, \"{name}\");", record["size"]).unwrap();
        for field in record["fields"].as_array().unwrap().iter() {
            if let (0, member) = (field["bit_size"].as_u64().unwrap() % 8, field["name"].as_str().unwrap()) {
                let offset = field["bit_offset"].as_u64().unwrap() / 8;
                writeln!(
                    checks,
                    "static_assert(__builtin_offsetof({name}, {member}) == {offset}, \"{member}\");"
                )
                .unwrap();
            }
        }
    }
    assert_eq!(report["records"].as_array().unwrap().len(), 7);
    let mut compiler = Command::new(format!("{prefix}g++"));
    compiler.args(flags.split_whitespace()).args([standard, "-w", "-fsyntax-only"]);
    run(compiler.arg(folder.0.write("checks.cpp", checks)));
}

#[test]
fn a_project_has_the_numbers_of_its_own_gcc() {
    check_firmware("", "", "-std=c++17");
    check_firmware("", "-m32 -m128bit-long-double -fshort-enums", "-std=c++20");
}

#[test]
#[ignore = "`make accuracy` installs the cross compilers and runs it"]
fn firmware_has_the_numbers_of_its_own_gcc() {
    check_firmware(
        "arm-none-eabi-",
        "-mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 --specs=nano.specs",
        "-std=c++20",
    );
    check_firmware(
        "arm-none-eabi-",
        "-mcpu=cortex-r4 -mbig-endian -mabi=aapcs-linux -ffreestanding",
        "-std=c++17",
    );
    check_firmware("avr-", "-mmcu=atmega328p -Os", "-std=c++14");
}

#[test]
fn an_old_clang_reads_the_standard_that_gcc_defaults_to() {
    let folder = Folder::with(&[("a.cpp", "struct A { char c[__cplusplus / 100 % 100]; };")]);
    folder.database(&["g++ -c a.cpp"]);
    folder.run("dump -p . --clang clang-14", 0);
    assert_eq!(folder.records("project.cxxray"), ["A 17 computed"]);
}

#[test]
fn a_compiler_that_is_not_on_path_runs_only_when_allowed() {
    let folder = Folder::with(&[("a.c", "struct A { long l; };")]);
    let log = folder.path().join("ran.txt");
    folder.script("vendor-gcc", &format!("echo \"$@\" >> {}; exec gcc -m32 \"$@\"", log.display()));
    folder.database(&["./vendor-gcc -m32 -c a.c"]);
    assert_has(
        &folder.run("dump -p .", 0).1,
        "is not on PATH, so the target is a guess. Give it with --target",
    );
    assert_eq!((folder.records("project.cxxray"), log.exists()), (vec!["A 4 assumed".to_owned()], false));

    folder.run("dump -p . --target i386-linux-gnu", 0);
    assert_eq!((folder.records("project.cxxray"), log.exists()), (vec!["A 4 computed".to_owned()], false));
    folder.run("dump -p . --allow-compiler ./vendor-gcc", 0);
    assert_eq!((folder.records("project.cxxray"), log.exists()), (vec!["A 4 computed".to_owned()], true));
}

#[test]
fn flags_that_load_code_reach_no_compiler() {
    let folder = Folder::with(&[("a.c", "struct A { int i; };"), ("more.cfg", "-fplugin=plugin.so")]);
    let log = folder.path().join("ran.txt");
    for (name, real) in [("my-gcc", "gcc"), ("my-clang", "clang-19")] {
        folder.script(name, &format!("echo \"$@\" >> {}; exec {real} \"$@\"", log.display()));
    }
    folder.database(&[
        "./my-gcc -fplugin=plugin.so -Bplugin -wrapper plugin -Xclang -load -Xclang plugin.so -Wp,-load,plugin.so \
         --config=./more.cfg -c a.c",
    ]);
    folder.run("dump -p . --allow-compiler ./my-gcc --clang ./my-clang", 0);
    assert_eq!(folder.records("project.cxxray"), ["A 4 computed"]);
    let ran = fs::read_to_string(&log).unwrap();
    assert!(ran.lines().all(|line| !line.contains("plugin") || line.contains("-###")), "{ran}");

    folder.0.write("own.specs", "*cc1:\n+ -DX\n");
    folder.database(&["gcc -specs=own.specs -c a.c"]);
    assert_has(&folder.run("dump -p .", 0).1, "own.specs, which is not one of its own specs");
    assert_eq!(folder.records("project.cxxray"), ["A 4 assumed"]);
}

#[test]
fn a_device_is_not_looked_up_in_a_sysroot() {
    let folder = Folder::with(&[("a.c", "struct A { int i; };")]);
    let log = folder.path().join("ran.txt");
    folder.script("avr-gcc", &format!("echo \"$@\" >> {}; exit 1", log.display()));
    folder.database(&["./avr-gcc --sysroot=theirs -mmcu=other -mmcu=../theirs -c a.c"]);
    folder.run("dump -p . --allow-compiler ./avr-gcc", 0);
    let ran = fs::read_to_string(&log).unwrap();
    assert!(ran.contains("-mmcu=other") && !ran.contains("theirs"), "{ran}");
}

#[test]
fn a_cross_clang_is_asked_about_the_entrys_target_and_not_the_hosts() {
    let source =
        "#if __has_include(<gnu/stubs.h>)\n#error the host's C library\n#endif\nstruct A { long l; };";
    let folder = Folder::with(&[("a.c", source)]);
    folder.database(&["clang-19 --target=thumbv7em-none-eabihf -c a.c"]);
    folder.run("dump -p .", 0);
    assert_eq!(folder.records("project.cxxray"), ["A 4 computed"]);
}

//! The CMake function, on the example project.

use std::fs;
use std::path::Path;
use std::process::Command;

use cxxray_testkit::run;

use crate::{CXXRAY, Folder, assert_has};

#[test]
fn the_export_follows_its_headers_and_leaves_unchanged_files_alone() {
    let folder = Folder::with(&[]);
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/cmake/.");
    run(Command::new("cp").arg("-R").arg(example).arg(folder.path()));
    folder.0.write("modules/cxxrayConfig.cmake", folder.run("cmake", 0).0);
    let cmake = |arguments: &[&str]| {
        run(Command::new("cmake")
            .args(arguments)
            .current_dir(folder.path())
            .env("CXXRAY_CACHE_DIR", folder.1.path())
            .env("CCACHE_BASEDIR", folder.path()))
    };
    let program = format!("-DCXXRAY_EXECUTABLE={CXXRAY}");
    let tools = [
        "-DCMAKE_CXX_COMPILER=clang++-19",
        "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache",
        "-DCXXRAY_CLANG=clang-19",
    ];
    cmake(&[&["-B", "build", "-Dcxxray_DIR=modules", &program], &tools[..]].concat());
    let build = || cmake(&["--build", "build"]);
    let count = || run(Command::new(folder.path().join("build/counter")).current_dir(folder.path()));

    build();
    assert_eq!([count(), count()], ["run 1\n", "run 2\n"]);
    assert!(!build().contains("Exporting"));

    // The header that changes is not named to CMake: another one includes it.
    let included = folder.path().join("include/tally.hpp");
    fs::write(
        &included,
        fs::read_to_string(&included).unwrap().replace("int runs", "int added = 7;\n    int runs"),
    )
    .unwrap();
    let log = build();
    assert!(log.contains("Exporting") && !log.contains("cxxray.cpp"), "{log}");
    assert_eq!(count(), "run 3\n");
    assert_has(&fs::read_to_string(folder.path().join("counter.checkpoint")).unwrap(), "added = 7");
}

const PROJECT: &str = r#"cmake_minimum_required(VERSION 3.20)
    project(p CXX)
    include(cxxray.cmake)
    string(APPEND CMAKE_CXX_FLAGS " -DBY_FLAGS")
    add_executable(p main.cpp own.hpp)
    cxxray_add_reflection(p HEADERS m.hpp)
    target_compile_options(p PRIVATE -DBY_OPTION)
    target_compile_features(p PRIVATE cxx_std_20)
    target_compile_definitions(p PRIVATE $<$<COMPILE_LANGUAGE:CXX>:BY_LANGUAGE>)
    target_link_libraries(p PRIVATE $<BUILD_INTERFACE:messages>)
    foreach(name IN ITEMS made own)
        add_custom_command(OUTPUT ${name}.hpp COMMAND ${CMAKE_COMMAND} -E touch ${name}.hpp)
    endforeach()
    add_library(messages main.cpp made.hpp)
    target_include_directories(messages PUBLIC ${CMAKE_BINARY_DIR})"#;
const HEADER: &str = r#"#include "made.hpp"
    #include "own.hpp"
    struct M {
    #if defined(BY_FLAGS) && defined(BY_OPTION) && defined(BY_LANGUAGE) && __cplusplus >= 202002L
        int seen;
    #endif
    #if defined(__aarch64__) || defined(NDEBUG)
        int special;
    #endif
    };"#;

#[test]
fn the_export_sees_what_the_compiler_sees_and_waits_for_generated_headers() {
    let cross = "-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_CXX_COMPILER_TARGET=aarch64-linux-gnu";
    for (generator, options, is_special) in [
        ("Unix Makefiles", "-DCMAKE_UNITY_BUILD=ON", false),
        ("Ninja", cross, true),
        ("Ninja Multi-Config", "", true),
        ("Ninja", "-DCXXRAY_WRITE_DATABASE=ON", false),
    ] {
        let folder =
            Folder::with(&[("CMakeLists.txt", PROJECT), ("m.hpp", HEADER), ("main.cpp", "int main() {}")]);
        folder.0.write("cxxray.cmake", folder.run("cmake", 0).0);
        let cmake = |arguments: &[&str]| {
            run(Command::new("cmake")
                .args(arguments)
                .current_dir(folder.path())
                .env("CXXRAY_CACHE_LIMIT", "0"))
        };
        let program = format!("-DCXXRAY_EXECUTABLE={CXXRAY}");
        let always = [
            "-B",
            "b",
            "-G",
            generator,
            &program,
            "-DCXXRAY_CLANG=clang-19",
            "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY",
        ];
        cmake(&Vec::from_iter(always.into_iter().chain(options.split_whitespace())));
        cmake(&["--build", "b", "--config", "Release", "--target", "p_cxxray_m"]);
        let exported = fs::read_to_string(folder.path().join("b/cxxray/p/io_m.hpp")).unwrap();
        assert_eq!(
            (exported.contains("seen"), exported.contains("special")),
            (true, is_special),
            "{generator} {options}"
        );
    }
}

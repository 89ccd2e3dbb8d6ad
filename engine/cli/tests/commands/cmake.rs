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

//! The stored samples and the bad files, as a program reads them.

use std::process::Command;

use cxxray_reflect::formats::{self, Format};

use cxxray_testkit::{Clang, Compiler, run};

use crate::files::{BINARY, SAMPLES, bad_files};
use crate::foreign_files::{ICG2, TRICK};
use crate::support::{KINDS, build, text};

const PROGRAM: &str = r#"
#include "io_model.hpp"
#include <iostream>
plant::Opaque::Opaque() : value(0) {}
int main(int, char** arguments) {
    cxxray::Manager manager;
    const cxxray::Result restored = manager.restore_file(arguments[1]);
    std::cout << (restored ? manager.write(std::cout) : restored).message();
}
"#;

#[test]
fn a_program_reads_each_sample_and_refuses_each_bad_file_as_the_engine_does() {
    let folder = Clang::default();
    let (_, program) =
        build(folder.folder(), include_str!("../samples/kinds.hpp"), PROGRAM, &Compiler::clang());
    let restore = |file: &[u8]| run(Command::new(&program).arg(folder.write("file", file)));

    let mut objects = KINDS.objects();
    for file in
        SAMPLES.map(|sample| sample.1).into_iter().chain([ICG2, TRICK]).map(str::as_bytes).chain([BINARY])
    {
        formats::read(&mut objects, file).unwrap();
        assert_eq!(restore(file), text(&objects, Format::Checkpoint));
    }
    for (file, message) in bad_files() {
        let line = message.split_inclusive(',').next().unwrap();
        assert!(restore(file.as_bytes()).contains(line), "{file}");
    }
}

//! The stored samples and the bad files, as a program reads them.

use std::path::Path;
use std::process::Command;

use cxxray_export::bundle::{Bundle, Options};
use cxxray_reflect::formats::{self, Format};
use cxxray_reflect::schema::{Schema, Selection, SideFile};
use cxxray_testkit::{Clang, Compiler, run};

use crate::files::{SAMPLES, bad_files};
use crate::foreign_files::{ICG2, TRICK};
use crate::support::{KINDS, text};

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
    let schema = Schema::new(&KINDS.model, &Selection::default(), &SideFile::default()).unwrap();
    for file in Bundle::new(&KINDS.model, &schema, &Options::default()).unwrap().files {
        folder.write(&format!("bundle/{}", file.path), file.text);
    }
    folder.write("bundle/model.hpp", include_str!("../samples/kinds.hpp"));
    folder.write("bundle/main.cpp", PROGRAM);
    let program = Compiler::clang().build(&folder.folder().join("bundle"), &[Path::new("main.cpp")], "");
    let restore = |file: &str| run(Command::new(&program).arg(folder.write("file", file)));

    let mut objects = KINDS.objects();
    for file in SAMPLES.map(|sample| sample.1).into_iter().chain([ICG2, TRICK]) {
        formats::read(&mut objects, file.as_bytes()).unwrap();
        assert_eq!(restore(file), text(&objects, Format::Checkpoint));
    }
    for (file, message) in bad_files() {
        let line = message.split_inclusive(',').next().unwrap();
        assert!(restore(&file).contains(line), "{file}");
    }
}

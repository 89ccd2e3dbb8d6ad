//! Images, from the command line into optimized programs.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cxxray_testkit::{Clang, Compiler, run};

use crate::{Project, project};

fn sample(name: &str) -> PathBuf {
    project("engine/cli/tests/export/images").join(name)
}

/// The image of a file's objects.
fn preview(dump: &Path, file: &Path) -> Vec<u8> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cxxray"));
    command.arg("preview").arg(dump).arg("--restore").arg(file).args(["--format", "image"]);
    let output = command.output().expect("cxxray runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[test]
fn the_engines_image_for_i386_loads_in_a_32_bit_program_and_no_other_does() {
    let scratch = Project::new("-m32");
    let dump = scratch.clang.write("scene.json", scratch.clang.dump_header(&sample("scene.hpp")));
    let (image, stored) = (preview(&dump, &sample("scene.chkpnt")), sample("scene-1-i386.image"));
    assert!(image == fs::read(&stored).unwrap(), "the format has changed, so it needs a new version");
    assert!(image == preview(&dump, &stored));

    run(Command::new(env!("CARGO_BIN_EXE_cxxray")).arg("export").arg(dump).arg("-o").arg(scratch.bundle()));
    let flags = format!("-I{}", sample("").display());
    let program =
        Compiler::new("g++ -std=c++17 -m32 -O2").build(&scratch.bundle(), &[&sample("scene.cpp")], &flags);
    let load = |image: &[u8]| {
        run(Command::new(&program)
            .arg(scratch.clang.write("given.image", image))
            .current_dir(scratch.bundle()))
    };
    assert_eq!(load(&image), "loaded with pointers of 4 bytes");
    assert!(fs::read(scratch.bundle().join("saved.image")).unwrap() == image);

    let image_from = |clang: &Clang, header: &str| {
        preview(&clang.write("other.json", clang.dump(header)), &clang.write("other.chkpnt", "Point point ;"))
    };
    let refusal = load(&image_from(&Clang::default(), "struct Point { float x, y; };"));
    assert!(refusal.contains("is for x86_64-linux-gnu, and this program is for i386-linux-gnu"), "{refusal}");
    let refusal = load(&image_from(&scratch.clang, "#include <stdint.h>\nstruct Point { float y, x; };"));
    assert!(refusal.contains("the layout of Point in the image is not this program's"), "{refusal}");
    let refusal = load(&[&image[..8], &[2], &image[9..]].concat());
    assert!(refusal.contains("has version 2, and this runtime reads version 1"), "{refusal}");
}

#[test]
fn box2d_works_from_images() {
    let scratch = Project::new("");
    let lengths = "b2ChainShape::m_vertices // [Length(m_count)]
                   b2RopeDef::vertices // [Length(count)]
                   b2RopeDef::masses // [Length(count)]";
    let side_file = scratch.clang.write("annotations.txt", lengths);
    let header = scratch.clang.write("physics.hpp", "#include <box2d/box2d.h>\n#include <box2d/b2_rope.h>");
    scratch.export(&header, &["--annotations", &side_file.to_string_lossy()]);
    let compiler = Compiler::new("clang++-19 -std=c++17 -O2");
    let program = compiler.build(&scratch.bundle(), &[&sample("box2d.cpp")], "-I.. -lbox2d");
    run(Command::new(program).current_dir(scratch.bundle()));
}

//! The engine against compiled C++, on random types and values.
//!
//! Each side makes the objects on its own. They must write equal bytes, read each other's, and
//! refuse a damaged file at the same place. `make test-differential` runs more rounds than the one here.

pub(crate) mod leaves;
mod samples;
mod types;
mod values;

use std::path::Path;
use std::{fs, process};

use cxxray_export::bundle::{Bundle, Options};
use cxxray_reflect::formats::{self, Format};
use cxxray_reflect::objects::{Command, Objects};
use cxxray_reflect::schema::{Schema, Selection, SideFile};
use cxxray_testkit::{Clang, Compiler, run};

use crate::support::{Types, seeds, text};

const CLASSES_PER_ROUND: usize = 40;
const FORMATS: [(Format, &str); 4] = [
    (Format::Checkpoint, "chkpnt"),
    (Format::Graph, "graph"),
    (Format::Json, "json"),
    (Format::Image, "image"),
];

#[test]
fn the_engine_and_a_program_write_equal_bytes_and_read_each_others() {
    seeds().into_iter().for_each(round);
}

fn round(seed: u64) {
    let mut random = fastrand::Rng::with_seed(seed);
    let records = types::generate(&mut random, CLASSES_PER_ROUND);
    let script = values::generate(&mut random, &records);
    // It stays after a failure, to be looked into.
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("differential-{seed}/bundle"));
    let write = |name: &str, contents: &[u8]| {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), contents).unwrap();
    };
    println!("seed {seed}, in {}", folder.display());

    write("model.hpp", types::header(&records).as_bytes());
    write("generated.chkpnt", script.checkpoint.as_bytes());
    let types = Types::from_dump(&Clang::default().dump_header(&folder.join("model.hpp")));
    let schema = Schema::new(&types.model, &Selection::default(), &SideFile::default()).unwrap();
    assert!(schema.omissions().is_empty() && schema.omitted_bases().is_empty(), "{:#?}", schema.omissions());
    let read = |file: &[u8]| {
        let mut objects = types.objects();
        for declaration in script.externs.iter().cloned() {
            objects.apply(&Command::Create { declaration }).unwrap();
        }
        assert_eq!(formats::read(&mut objects, file).map_err(|error| error.to_string()), Ok(Vec::new()));
        objects
    };
    let objects = read(script.checkpoint.as_bytes());

    let bundle = Bundle::new(&types.model, &schema, &Options::default()).unwrap();
    bundle.files.iter().for_each(|file| write(&file.path, file.text.as_bytes()));
    let includes = "#include \"io_model.hpp\"\n#include \"probe.hpp\"";
    let main = "int main(int count, char** arguments) { return run(count, arguments); }";
    write("probe.hpp", include_bytes!("probe.hpp"));
    write("main.cpp", format!("{includes}\n{}{main}\n", script.program).as_bytes());
    let compiler = if seed % 4 == 3 { Compiler::gcc() } else { Compiler::clang() };
    let program = compiler.build(&folder, &[Path::new("main.cpp")], "");

    run(process::Command::new(&program).current_dir(&folder));
    assert_same_files(&objects, &folder);
    // Only a program knows the order in which its unordered containers iterate, so the engine takes that from its file.
    let binary = fs::read(folder.join("program.bin")).unwrap();
    assert_same_files(&read(&binary), &folder);
    assert!(formats::write(&read(&binary), Format::Binary).unwrap() == binary);
    for file in [formats::write(&objects, Format::Binary).unwrap(), binary.clone()] {
        write("engine.out", &file);
        run(process::Command::new(&program).arg("engine.out").current_dir(&folder));
        assert_same_files(&objects, &folder);
    }
    assert!(fs::read(folder.join("program.bin")).unwrap() == binary);
    for (format, extension) in FORMATS {
        assert_same_files(&read(&fs::read(folder.join(format!("program.{extension}"))).unwrap()), &folder);
        write("engine.out", &formats::write(&objects, format).unwrap());
        run(process::Command::new(&program).arg("engine.out").current_dir(&folder));
        assert_same_files(&objects, &folder);
    }
    let checkpoint = text(&objects, Format::Checkpoint);
    for damaged in damaged_copies(&mut random, &checkpoint) {
        write("damaged.chkpnt", damaged.as_bytes());
        let ours = formats::read(&mut read(checkpoint.as_bytes()), damaged.as_bytes()).unwrap_err();
        let output = process::Command::new(&program).arg("damaged.chkpnt").current_dir(&folder).output();
        let theirs = String::from_utf8(output.unwrap().stderr).unwrap();
        let has_path = ours.path.as_ref().is_none_or(|path| theirs.contains(&format!(" {path}: ")));
        assert!(theirs.contains(&format!("line {},", ours.line)) && has_path, "{ours}\n{theirs}");
    }
    let members = schema.registered();
    println!(
        "{CLASSES_PER_ROUND} classes, {members} members, {} statements",
        script.checkpoint.lines().count()
    );
    fs::remove_dir_all(folder.parent().unwrap()).unwrap();
}

/// Copies of a checkpoint, each with one statement that cannot apply.
fn damaged_copies(random: &mut fastrand::Rng, checkpoint: &str) -> Vec<String> {
    let lines: Vec<&str> = checkpoint.lines().collect();
    let is_assignment = |line: &&str| line.split_once(" = ").is_some_and(|(path, _)| !path.contains(' '));
    let assignments: Vec<&str> = lines.iter().copied().filter(is_assignment).collect();
    let endings = [" = nonsense ;", ".nothing = 1 ;", "[99999] = 1 ;", " = \"open ;"];
    let damage = |ending: &&str| {
        let line = random.choice(&assignments).unwrap();
        let path = line.split_once(" = ").unwrap().0;
        checkpoint.replacen(&format!("\n{line}\n"), &format!("\n{line}\n{path}{ending}\n"), 1)
    };
    endings.iter().cycle().take(12).map(damage).collect()
}

/// Asserts that the engine writes these objects as the program last wrote its own.
#[track_caller]
fn assert_same_files(objects: &Objects, folder: &Path) {
    for (format, extension) in FORMATS {
        let ours = formats::write(objects, format).unwrap();
        let theirs = fs::read(folder.join(format!("program.{extension}"))).unwrap();
        fs::write(folder.join(format!("engine.{extension}")), &ours).unwrap();
        assert!(ours == theirs, "engine.{extension} and program.{extension} differ in {}", folder.display());
    }
}

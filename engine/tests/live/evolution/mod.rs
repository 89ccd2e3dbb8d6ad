//! Old files and new classes, alike in the engine and in a compiled program.

mod cases;
mod changes;

use std::path::Path;
use std::{fs, process};

use cxxray_reflect::formats::{self, Format};
use cxxray_testkit::{Compiler, run};

use crate::support::{build, seeds, text};

const CLASSES_PER_ROUND: usize = 25;
const FORMATS: [(Format, &str); 4] = [
    (Format::Checkpoint, "chkpnt"),
    (Format::Graph, "graph"),
    (Format::Json, "json"),
    (Format::Binary, "bin"),
];

#[test]
fn each_old_value_arrives_in_randomly_changed_classes() {
    seeds().into_iter().for_each(round);
}

/// The old program writes its objects. The new one restores each file, and checks every value through ordinary C++.
fn round(seed: u64) {
    let versions = changes::generate(&mut fastrand::Rng::with_seed(seed), CLASSES_PER_ROUND);
    // It stays after a failure, to be looked into.
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("evolution-{seed}"));
    println!("seed {seed}, in {}", folder.display());
    let [(_, old), (types, new)] = [("old", &versions[0]), ("new", &versions[1])].map(|(name, version)| {
        build(&folder.join(name), &version.header, &version.program(), &Compiler::clang())
    });

    run(process::Command::new(old).current_dir(folder.join("old")));
    for (_, extension) in FORMATS {
        let file = folder.join(format!("old/program.{extension}"));
        run(process::Command::new(&new).arg(&file).current_dir(folder.join("new")));
        let mut objects = types.objects();
        assert_eq!(
            formats::read(&mut objects, &fs::read(&file).unwrap()).map_err(|it| it.to_string()),
            Ok(Vec::new())
        );
        let (ours, theirs) = (
            text(&objects, Format::Checkpoint),
            fs::read_to_string(folder.join("new/program.chkpnt")).unwrap(),
        );
        assert_eq!(
            ours.lines().zip(theirs.lines()).find(|(ours, theirs)| ours != theirs),
            None,
            "from {extension}"
        );
    }
    fs::remove_dir_all(folder).unwrap();
}

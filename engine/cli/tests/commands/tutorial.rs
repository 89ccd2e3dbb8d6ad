//! Runs the tutorial's commands, and checks the output that it shows.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use cxxray_testkit::run;

use crate::{CXXRAY, Folder, assert_has};

#[test]
fn the_tutorial_does_what_it_says() {
    let tutorial =
        fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/guide/tutorial.md"))
            .unwrap();
    let folder = Folder::with(&[]);
    let path = format!("{}:{}", Path::new(CXXRAY).parent().unwrap().display(), env::var("PATH").unwrap());
    let (mut printed, mut checks) = (String::new(), 0);
    for block in tutorial.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", script) => {
                printed = run(Command::new("sh")
                    .args(["-ec", script])
                    .current_dir(folder.path())
                    .env("PATH", &path))
            }
            (_, shown) => {
                assert_has(&printed, shown.trim_end());
                checks += 1;
            }
        }
    }
    assert_eq!(checks, 4);
}

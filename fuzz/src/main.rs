//! Fuzzes the engine's readers through its public API. `scripts/fuzz` builds and runs it.
//!
//! `TARGET` names the reader, `DUMP` a dump for it to start from, and `CORPUS` the folder for its seeds.

#![no_main]

mod models;
mod objects;

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

struct Target {
    name: &'static str,
    seeds: fn() -> Vec<Vec<u8>>,
    run: fn(&[u8]),
}

const TARGETS: [Target; 6] = [
    Target { name: "dump", seeds: models::dump_seeds, run: models::dump },
    Target { name: "type", seeds: models::type_seeds, run: models::type_string },
    Target { name: "archive", seeds: models::archive_seeds, run: models::archive },
    Target { name: "checkpoint", seeds: objects::text_seeds, run: objects::read },
    Target { name: "image", seeds: objects::image_seeds, run: objects::read },
    Target { name: "binary", seeds: objects::binary_seeds, run: objects::read_binary },
];

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    TARGETS.iter().find(|target| target.name == setting("TARGET")).expect("TARGET names a target")
});
static DUMP: LazyLock<Vec<u8>> = LazyLock::new(|| fs::read(setting("DUMP")).expect("DUMP can be read"));

libfuzzer_sys::fuzz_target!(init: write_seeds(), |input: &[u8]| (TARGET.run)(input));

fn setting(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("{name} is not set"))
}

fn write_seeds() {
    for (index, seed) in (TARGET.seeds)().iter().enumerate() {
        fs::write(Path::new(&setting("CORPUS")).join(format!("seed-{index}")), seed).expect("CORPUS exists");
    }
}

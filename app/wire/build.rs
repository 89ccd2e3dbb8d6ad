//! Gives the messages a version that changes whenever their source does.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};

fn main() -> std::io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for folder in ["src", "../../engine/protocol/src"] {
        println!("cargo::rerun-if-changed={folder}");
        let mut sources =
            fs::read_dir(folder)?.map(|file| fs::read(file?.path())).collect::<Result<Vec<_>, _>>()?;
        sources.sort();
        sources.hash(&mut hasher);
    }
    println!("cargo::rustc-env=WIRE_VERSION={:016x}", hasher.finish());
    Ok(())
}

//! Packs the files of the C++ runtime, for `bundle/runtime.rs` to embed.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use bzip2::Compression;
use bzip2::write::BzEncoder;

/// The runtime's folders that an export leaves behind.
const NOT_SHIPPED: [&str; 2] = ["example", "tests"];

fn main() -> io::Result<()> {
    let folder = |variable| PathBuf::from(env::var_os(variable).expect("cargo sets it"));
    println!("cargo::rerun-if-changed=../runtime");
    let (runtime, mut paths) = (folder("CARGO_MANIFEST_DIR").join("../runtime"), Vec::new());
    list(&runtime, "", &mut paths)?;
    paths.sort();
    let mut packed = BzEncoder::new(Vec::new(), Compression::best());
    for path in paths {
        write!(packed, "{path}\0{}\0", fs::read_to_string(runtime.join(&path))?)?;
    }
    fs::write(folder("OUT_DIR").join("runtime.bz2"), packed.finish()?)
}

fn list(folder: &Path, prefix: &str, paths: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let path = format!("{prefix}{name}");
        if name.starts_with('.') || NOT_SHIPPED.contains(&&*path) {
            continue;
        }
        if entry.path().is_dir() {
            list(&entry.path(), &format!("{path}/"), paths)?;
        } else if [".h", ".hpp", ".cpp"].iter().any(|ending| name.ends_with(ending)) {
            paths.push(path);
        }
    }
    Ok(())
}

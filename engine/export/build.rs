//! Lists the files of the C++ runtime, for `bundle/runtime.rs` to embed.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// The runtime's folders that an export leaves behind.
const NOT_SHIPPED: [&str; 2] = ["example", "tests"];

fn main() -> io::Result<()> {
    let folder = |variable| PathBuf::from(env::var_os(variable).expect("cargo sets it"));
    println!("cargo::rerun-if-changed=../runtime");
    let mut paths = Vec::new();
    list(&folder("CARGO_MANIFEST_DIR").join("../runtime"), "", &mut paths)?;
    paths.sort();
    fs::write(folder("OUT_DIR").join("runtime_files.rs"), format!("embed!{paths:?}"))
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

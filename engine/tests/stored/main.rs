//! What users have stored must open whole in every later release. The samples are never made again.

mod frozen;
mod recovery;
mod schema;

use std::path::{Path, PathBuf};

use cxxray_engine::{Archive, LoadError, Loader};

fn sample_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/samples").join(name)
}

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(sample_path(name)).unwrap()
}

fn open(file: &[u8]) -> Result<Archive, LoadError> {
    let mut loader = Loader::new();
    loader.push(file)?;
    loader.open(None)
}

fn saved_again(archive: &Archive) -> Vec<u8> {
    Archive::write(&archive.model, &archive.settings, &archive.sections)
}

//! Reads the dumps that a command is given.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use cxxray_engine::Loader;
use cxxray_engine::model::{Decl, Model};

const CHUNK_BYTES: usize = 128 * 1024;

/// Loads the inputs, and prints the warnings that come with them. `-` is standard input.
pub(crate) fn load(paths: &[PathBuf]) -> Result<Model> {
    let [path] = paths else {
        bail!("Give one dump. To cover more headers, include them all from one file and dump that.");
    };
    let model = read(path).with_context(|| path.display().to_string())?;
    for warning in &model.origin().warnings {
        eprintln!("cxxray: warning: {}: {warning}", path.display());
    }
    Ok(model)
}

fn read(path: &Path) -> Result<Model> {
    let source: Box<dyn io::Read> =
        if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut source = BufReader::with_capacity(CHUNK_BYTES, source);
    let mut loader = Loader::new();
    while let chunk @ [_, ..] = source.fill_buf()? {
        loader.push(chunk)?;
        let length = chunk.len();
        source.consume(length);
    }
    Ok(loader.finish()?)
}

/// The declarations that `--type` names.
pub(crate) fn find(model: &Model, name: &str) -> Result<Vec<Decl>> {
    let found = model.find(name);
    if !found.is_empty() {
        return Ok(found);
    }
    let identifier = name.split('<').next().and_then(|name| name.rsplit("::").next()).unwrap_or(name).trim();
    let headers = model.decls().map(|decl| model.header(decl));
    let similar = headers.filter(|header| header.name.eq_ignore_ascii_case(identifier));
    match similar.map(|header| header.qualified_name.as_str()).take(5).collect::<Vec<_>>().as_slice() {
        [] => bail!(
            "The dump has no type named {name:?}. Give its qualified name, and check that its header is included."
        ),
        names => bail!("The dump has no type named {name:?}. Did you mean {}?", names.join(" or ")),
    }
}

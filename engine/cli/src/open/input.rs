//! One version of the input, with the dumps and headers that it was read from.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use cxxray_import::Archive;
use cxxray_model::Model;
use cxxray_model::paths::normalize;
use percent_encoding::percent_decode_str;

use crate::input::{Copies, Inputs, find_header};

/// No header is larger, and the page reads no more of a dump at once.
const MAX_BYTES: u64 = 64 << 20;

#[derive(Default)]
pub(super) struct Input {
    pub(super) version: u64,
    pub(super) archive: Arc<[u8]>,
    dumps: Vec<Option<(String, File)>>,
    /// By their paths in the dump.
    headers: BTreeMap<String, Arc<[u8]>>,
}

impl Input {
    pub(super) fn load(inputs: &Inputs, version: u64, read: &mut Vec<PathBuf>) -> Result<Self> {
        let mut copies = Copies::on();
        let Archive { model, settings, sections, .. } =
            inputs.flags.load_keeping(&inputs.paths, read, &mut copies)?;
        let archive = Archive::write(&model, &settings, &sections).into();
        Ok(Self { version, archive, dumps: copies.dumps, headers: read_headers(&model, &inputs.paths) })
    }

    /// Answers `header/PATH`, `dump/N` with a dump's size and name, and `dump/N/START/LENGTH` with a part of it.
    pub(super) fn part(&self, path: &[&str]) -> Option<Arc<[u8]>> {
        let dump = |index: &str| self.dumps.get(index.parse::<usize>().ok()?)?.as_ref();
        match *path {
            ["header", path] => self.headers.get(&*percent_decode_str(path).decode_utf8().ok()?).cloned(),
            ["dump", index] => {
                let (name, file) = dump(index)?;
                Some(format!("{} {name}", file.metadata().ok()?.len()).as_bytes().into())
            }
            ["dump", index, start, length] => {
                let (mut file, mut bytes) = (&dump(index)?.1, Vec::new());
                file.seek(SeekFrom::Start(start.parse().ok()?)).ok()?;
                file.take(MAX_BYTES.min(length.parse().ok()?)).read_to_end(&mut bytes).ok()?;
                Some(bytes.into())
            }
            _ => None,
        }
    }
}

/// The files that a model names, and those that the user's own include from beside themselves.
fn read_headers(model: &Model, inputs: &[PathBuf]) -> BTreeMap<String, Arc<[u8]>> {
    let mut pending: Vec<(String, bool)> =
        model.files().map(|(_, it)| (it.path.clone(), it.is_system)).collect();
    let mut headers = BTreeMap::new();
    while let Some((path, is_system)) = pending.pop() {
        let found = inputs
            .iter()
            .find_map(|input| find_header(input, &path))
            .filter(|_| !headers.contains_key(&path));
        let found = found.filter(|it| it.metadata().is_ok_and(|it| it.len() <= MAX_BYTES));
        let Some(contents) = found.and_then(|found| fs::read(found).ok()) else { continue };
        let folder = path.trim_end_matches(|character| character != '/');
        let text = String::from_utf8_lossy(if is_system { &[] } else { &contents });
        let included = text.lines().filter_map(quoted_include);
        pending.extend(included.map(|name| (normalize(&format!("{folder}{name}")), false)));
        headers.insert(path, contents.into());
    }
    headers
}

fn quoted_include(line: &str) -> Option<&str> {
    let directive = line.trim_start_matches('\u{feff}').trim_start().strip_prefix('#')?.trim_start();
    directive.strip_prefix("include")?.trim_start().strip_prefix('"')?.split('"').next()
}

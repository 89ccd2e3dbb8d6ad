//! Reads the headers that better orders are about, and gathers their edits into one patch.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use cxxray_layout::Layouts;
use cxxray_layout::advice::{self, Edit, NoPatch, Reordering};
use cxxray_model::code::Code;
use cxxray_model::{Model, RecordId};

use crate::input::find_header;

pub(crate) struct Headers<'a> {
    model: &'a Model,
    layouts: &'a Layouts,
    inputs: &'a [PathBuf],
    /// Where each header was found, and its text, by the dump's path.
    read: HashMap<&'a str, Option<(PathBuf, Code)>>,
}

impl<'a> Headers<'a> {
    pub(crate) fn new(model: &'a Model, layouts: &'a Layouts, inputs: &'a [PathBuf]) -> Self {
        Self { model, layouts, inputs, read: HashMap::new() }
    }

    /// A record's better order, if it has one, and the edit that gives it.
    pub(crate) fn reorder(&mut self, id: RecordId) -> Option<(Reordering, Result<Edit, NoPatch>)> {
        let Self { model, layouts, inputs, .. } = *self;
        let mut better = advice::reorder(model, layouts, id)?;
        let header = advice::header_of(model, id).and_then(|header| {
            let read = || {
                let path = inputs.iter().find_map(|input| find_header(input, header))?;
                std::fs::read(&path).ok().map(|bytes| (path, Code::new(bytes)))
            };
            self.read.entry(header).or_insert_with(read).as_ref()
        });
        let edit = header.map_or(Err(NoPatch::Missing), |(_, code)| {
            advice::rewrite(model, layouts, id, code, &mut better)
        });
        Some((better, edit))
    }

    /// One patch for these records. What it leaves out, and what to check, goes to standard error.
    pub(crate) fn patch(&mut self, records: &[RecordId]) -> Result<Vec<u8>> {
        let mut files = BTreeMap::<&str, BTreeMap<usize, Edit>>::new();
        for &id in records {
            let found = self.reorder(id).zip(advice::header_of(self.model, id));
            let warn =
                |text: &str| eprintln!("cxxray: warning: {}: {text}", self.model[id].header.qualified_name);
            match found {
                None => warn("No smaller order of its members was found."),
                Some(((_, Err(reason)), header)) => warn(&format!("Left out. {header}: {reason}")),
                Some(((better, Ok(edit)), header)) => {
                    let edits = files.entry(header).or_default();
                    match edits.range(..edit.range.end).next_back().map(|it| it.1) {
                        Some(other) if other.range == edit.range && other.text == edit.text => {}
                        Some(other) if other.range.end > edit.range.start => {
                            warn("Left out, since the patch moves the same lines for another type.")
                        }
                        _ => {
                            better.warnings.iter().for_each(|warning| warn(warning));
                            edits.insert(edit.range.start, edit);
                        }
                    }
                }
            }
        }
        if files.is_empty() {
            bail!("There is nothing to patch. Without --patch, `cxxray advise` gives each better order.");
        }
        let diff = |(header, edits): (&str, BTreeMap<usize, Edit>)| {
            let (path, code) = self.read.get(header)?.as_ref()?;
            Some(advice::unified_diff(&from_here(path), code, &Vec::from_iter(edits.into_values())))
        };
        Ok(files.into_iter().filter_map(diff).flatten().collect())
    }
}

/// A path from the current folder if it lies within that, and else from the root.
fn from_here(path: &Path) -> String {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let here = Path::new(".").canonicalize().unwrap_or_default();
    path.strip_prefix(here).unwrap_or(&path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

//! Keeps generated files inside the bundle, and apart from each other on any file system.

use std::collections::BTreeSet;

use crate::bundle::Bundle;

const MAX_FILES: usize = 10_000;
const MAX_STEP_BYTES: usize = 200;
/// Windows takes these for devices, with any ending.
const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];

/// The paths that are taken, in lower case.
#[derive(Default)]
pub(super) struct FileNames(BTreeSet<String>);

impl FileNames {
    pub(super) fn of(bundle: &Bundle) -> Self {
        Self(bundle.files.iter().map(|file| file.path.to_lowercase()).collect())
    }

    /// Takes a path, or says why it cannot be had.
    pub(super) fn claim(&mut self, path: &str) -> Result<(), String> {
        if !is_bundle_path(path) {
            return Err(format!(
                "{path:?} is not a path inside the bundle. Give a relative one such as \"out/names.hpp\", \
                 with no `..` and none of \\ : * ? \" < > |."
            ));
        }
        if self.0.len() >= MAX_FILES {
            return Err(format!("a bundle can have {MAX_FILES} files at most."));
        }
        let key = path.to_lowercase();
        let as_folder = format!("{key}/");
        let is_folder = self.0.range(as_folder.clone()..).next().is_some_and(|it| it.starts_with(&as_folder));
        let is_in_file = key.match_indices('/').any(|(slash, _)| self.0.contains(&key[..slash]));
        if is_folder || is_in_file || !self.0.insert(key) {
            return Err(format!("{path:?} collides with another file of the bundle. Choose another name."));
        }
        Ok(())
    }
}

/// Whether a path stays inside the folder that it is joined to, on every system.
pub fn is_bundle_path(path: &str) -> bool {
    path.split('/').all(|step| {
        let stem = step.split('.').next().unwrap_or_default().to_lowercase();
        let device = stem.strip_suffix(|last: char| last.is_ascii_digit());
        let is_device = device.map_or(DEVICES[..4].contains(&&*stem), |name| DEVICES[4..].contains(&name));
        (1..=MAX_STEP_BYTES).contains(&step.len())
            && !step.ends_with(['.', ' '])
            && !step.contains(|character: char| character.is_control() || "\\:*?\"<>|".contains(character))
            && !is_device
    })
}

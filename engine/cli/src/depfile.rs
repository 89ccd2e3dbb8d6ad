//! Tells a build system which files an output was made from.

use std::collections::BTreeSet;
use std::path::{self, Path, PathBuf};

use anyhow::Result;

use crate::output;

/// Writes a rule in Make's syntax. Its target is `path` without its extension.
pub(crate) fn write(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let inputs: BTreeSet<String> = inputs.iter().map(|input| escape(input)).collect::<Result<_>>()?;
    let lines: String = inputs.iter().flat_map(|input| [" \\\n  ", input]).collect();
    output::replace_file(path, format!("{}:{lines}\n", escape(&path.with_extension(""))?).as_bytes())
}

fn escape(path: &Path) -> Result<String> {
    // A path such as /lib/gcc/../../include leads elsewhere once a build tool folds it without following links.
    let path = path.canonicalize().or_else(|_| path::absolute(path))?;
    Ok(path.to_string_lossy().replace('$', "$$").replace(' ', "\\ ").replace('#', "\\#"))
}

//! One run of clang, and how the command line's headers become one.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cxxray_layout::Settings;

use crate::input::Kind;

const SEARCH_FLAGS: [&str; 5] = ["-I", "-iquote", "-isystem", "-idirafter", "--include-directory="];

/// A translation unit with its flags.
#[derive(Clone, Default)]
pub(crate) struct Job {
    /// What messages call it.
    pub(crate) name: String,
    /// Where clang runs. Empty for here.
    pub(crate) folder: PathBuf,
    pub(crate) flags: Vec<String>,
    /// The main file. Without one, `listing` is compiled.
    pub(crate) file: Option<PathBuf>,
    pub(crate) listing: String,
}

impl Job {
    /// The job for one source file, or for headers that are included in this order.
    pub(crate) fn for_files(files: &[&Path], given: &[String], settings: &Settings) -> Result<Self> {
        for file in files {
            file.metadata().with_context(|| file.display().to_string())?;
        }
        let has =
            |starts: &[&str]| given.iter().any(|flag| starts.iter().any(|start| flag.starts_with(start)));
        let is_c = is_c(files[0], given);
        let mut flags = settings.compiler_flags();
        if !has(&["-std=", "--std"]) && !is_c {
            flags.push("-std=c++17".to_owned());
        }
        flags.extend(
            settings
                .target
                .filter(|_| !has(&["--target", "-target"]))
                .map(|it| format!("--target={}", it.name)),
        );
        flags.extend_from_slice(given);
        // As a header, the main file keeps its `#pragma once`.
        let suffix = if Kind::of(files[0]) == Kind::Header { "-header" } else { "" };
        flags.extend(["-x".to_owned(), format!("{}{suffix}", if is_c { "c" } else { "c++" })]);

        let name = files.iter().map(|file| file.display().to_string()).collect::<Vec<_>>().join(", ");
        Ok(match files {
            [file] => Self { name, flags, file: Some(as_operand(file)), ..Self::default() },
            _ => Self {
                name,
                flags,
                listing: files.iter().map(|file| include(file)).collect::<Result<_>>()?,
                ..Self::default()
            },
        })
    }

    /// Where clang would find each include that its messages say is missing.
    pub(super) fn places_for_missing(&self, messages: &str) -> Vec<PathBuf> {
        let after_flag = |(index, flag): (usize, &String)| {
            let joined = SEARCH_FLAGS.iter().find_map(|start| flag.strip_prefix(start))?;
            Some(PathBuf::from(if joined.is_empty() { self.flags.get(index + 1)? } else { joined }))
        };
        let mut folders: Vec<PathBuf> = self.flags.iter().enumerate().filter_map(after_flag).collect();
        let variables = ["CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"].into_iter().filter_map(env::var_os);
        folders.extend(variables.flat_map(|list| env::split_paths(&list).collect::<Vec<_>>()));
        folders.extend(["", "/usr/include", "/usr/local/include"].map(PathBuf::from));
        let mut places = Vec::new();
        for (at, name) in
            messages.lines().filter_map(|it| it.split_once("' file not found")?.0.rsplit_once(" '"))
        {
            let includer = at.rsplitn(5, ':').last().and_then(|path| Path::new(path).parent());
            let folders = folders.iter().map(PathBuf::as_path).chain(includer);
            places.extend(folders.map(|folder| self.folder.join(folder).join(name)));
        }
        places
    }
}

/// A header is C++ unless the flags say otherwise.
fn is_c(file: &Path, flags: &[String]) -> bool {
    let joined = flags.join(" ").replace("-x ", "-x");
    let language = joined
        .split(' ')
        .rev()
        .find_map(|flag| flag.strip_prefix("-x").or_else(|| flag.strip_prefix("-std=")));
    language.map_or(file.extension().is_some_and(|extension| extension == "c"), |language| {
        !language.contains("++")
    })
}

/// Keeps a file whose name starts with `-` or `@` from being taken for a flag or a file of flags.
fn as_operand(file: &Path) -> PathBuf {
    if file.to_string_lossy().starts_with(['-', '@']) { Path::new(".").join(file) } else { file.to_owned() }
}

fn include(file: &Path) -> Result<String> {
    let path = file.to_string_lossy();
    ensure!(
        !path.contains(['"', '\n', '\r']),
        "{path:?} cannot be named in an #include. Rename it, or give it alone."
    );
    Ok(format!("#include \"{path}\"\n"))
}

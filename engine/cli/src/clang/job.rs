//! One run of clang, and how the command line's headers become one.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cxxray_import::Compile;
use cxxray_layout::Settings;
use cxxray_model::paths;

use crate::input::Kind;

const SEARCH_FLAGS: [&str; 5] = ["-I", "-iquote", "-isystem", "-idirafter", "--include-directory="];

/// Flags whose value is a macro or a path, joined or as the next word. The longer of two that start alike comes first.
pub(crate) const PREPROCESSING: [&str; 9] =
    ["-D", "-U", "-I", "-isystem", "-iquote", "-idirafter", "-imacros", "-include-pch", "-include"];

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum Language {
    C,
    #[default]
    Cxx,
}

impl Language {
    pub(crate) fn name(self) -> &'static str {
        if self == Self::C { "c" } else { "c++" }
    }
}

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
    pub(crate) language: Language,
    /// What is known of the compile that clang cannot tell.
    pub(crate) stated: Compile,
}

impl Job {
    /// The job for one source file, or for headers that are included in this order.
    pub(crate) fn for_files(files: &[&Path], given: &[String], settings: &Settings) -> Result<Self> {
        let has =
            |starts: &[&str]| given.iter().any(|flag| starts.iter().any(|start| flag.starts_with(start)));
        let language = if is_c(files[0], given) { Language::C } else { Language::Cxx };
        let mut flags = settings.compiler_flags();
        if !has(&["-std=", "--std"]) && language == Language::Cxx {
            flags.push("-std=c++17".to_owned());
        }
        let target = settings.target.filter(|_| !has(&["--target", "-target"]));
        flags.extend(target.map(|it| format!("--target={}", it.name)));
        flags.extend_from_slice(given);
        // The types of a header that is built as a module are not in the dump.
        flags.extend(has(&["-fmodules"]).then(|| "-fno-modules".to_owned()));
        Self { flags, language, ..Self::default() }.with_files(files)
    }

    /// The same flags for one source file, or for headers that are included in this order.
    pub(crate) fn with_files(mut self, files: &[&Path]) -> Result<Self> {
        for file in files {
            file.metadata().with_context(|| file.display().to_string())?;
        }
        self.name = files.iter().map(|file| file.display().to_string()).collect::<Vec<_>>().join(", ");
        let mut language = self.language_flags();
        // As a header, the main file keeps its `#pragma once`.
        if let [_, name] = &mut language[..]
            && Kind::of(files[0]) == Kind::Header
        {
            *name += "-header";
        }
        self.flags.extend(language);
        let is_here = self.folder.as_os_str().is_empty();
        let locate = |file: &&Path| if is_here { Ok(file.to_path_buf()) } else { std::path::absolute(file) };
        match files.iter().map(locate).collect::<Result<Vec<_>, _>>()?.as_slice() {
            [file] => self.file = Some(as_operand(file)),
            files => {
                (self.file, self.listing) = (None, files.iter().map(|it| include(it)).collect::<Result<_>>()?)
            }
        }
        Ok(self)
    }

    pub(crate) fn language_flags(&self) -> Vec<String> {
        match (self.flags.iter().any(|flag| flag == "--driver-mode=cl"), self.language) {
            (true, Language::C) => vec!["/TC".to_owned()],
            (true, Language::Cxx) => vec!["/TP".to_owned()],
            (false, language) => vec!["-x".to_owned(), language.name().to_owned()],
        }
    }

    pub(super) fn operand(&self) -> &Path {
        self.file.as_deref().unwrap_or(Path::new("-"))
    }

    /// Text that compiles as the job does.
    pub(super) fn source(&self) -> String {
        self.file.as_ref().and_then(|file| include(file).ok()).unwrap_or_else(|| self.listing.clone())
    }

    /// The flags that decide the target, which many jobs share.
    pub(super) fn flags_without_preprocessing(&self) -> Vec<String> {
        let (mut rest, mut kept) = (self.flags.as_slice(), Vec::new());
        while let [first, after @ ..] = rest {
            let is_inner = first == "-Xclang" && !after.is_empty();
            let (flag, step) = if is_inner { (&after[0], 2) } else { (first, 1) };
            let length = match PREPROCESSING.iter().chain(&["/FI"]).find(|start| flag.starts_with(*start)) {
                Some(start) if start == flag => 2 * step,
                Some(_) => step,
                None => {
                    kept.extend_from_slice(&rest[..step]);
                    step
                }
            };
            rest = &rest[length.min(rest.len())..];
        }
        kept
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

/// A folder as the paths in a dump start with it.
pub(crate) fn folder_text(folder: impl AsRef<Path>) -> String {
    paths::folder_text(&folder.as_ref().to_string_lossy())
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

//! Turns a command's inputs into one model: dumps, `.cxxray` files, headers and clang's layout text.

mod copies;
mod kind;
mod stream;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow, bail};
use clap::Args;
pub(crate) use copies::Copies;
use cxxray_import::{Archive, LoadError, Loader, Sections};
use cxxray_layout::{Settings, Target};
pub(crate) use kind::Kind;
pub(crate) use stream::feed;

use crate::cache::CacheFlags;
use crate::clang::{Clang, Job};
use crate::project;
use crate::settings::SettingFlags;

/// The inputs of a command that reads one model.
#[derive(Args)]
#[group(skip)]
pub(crate) struct Inputs {
    /// A clang JSON AST dump (- is standard input), a .cxxray file, a header, a source file, or clang's layout
    /// text. Several are merged.
    #[arg(required = true, value_name = "INPUT")]
    pub(crate) paths: Vec<PathBuf>,
    #[command(flatten)]
    pub(crate) flags: InputFlags,
}

/// How inputs are read.
#[derive(Args, Clone)]
#[group(skip)]
pub(crate) struct InputFlags {
    /// Read the headers that a dump names, for what it omits: #pragma pack and alignas(Type).
    #[arg(long, help_heading = "Input")]
    sources: bool,
    /// The clang that dumps headers [default: the first on PATH].
    #[arg(long, value_name = "PROGRAM", env = "CXXRAY_CLANG", help_heading = "Input")]
    clang: Option<PathBuf>,
    /// Compile headers as this compile_commands.json, or the one in this folder, compiles a source file.
    #[arg(long, value_name = "PATH", help_heading = "Input")]
    flags_from: Option<PathBuf>,
    /// Take them from the first entry whose file or command contains this. Several must all match.
    #[arg(long, value_name = "TEXT", requires = "flags_from", help_heading = "Input")]
    flags_of: Vec<String>,
    /// Let this compiler of a compile database be asked about its target, though it is not on PATH.
    #[arg(long, value_name = "PROGRAM", help_heading = "Input")]
    allow_compiler: Vec<PathBuf>,
    /// Take the settings, annotations, objects and generators of this .cxxray file, but not its types.
    #[arg(long, value_name = "FILE", help_heading = "Input")]
    work_from: Option<PathBuf>,
    #[command(flatten)]
    settings: SettingFlags,
    #[command(flatten)]
    cache: CacheFlags,
    /// Flags for clang, such as -I include -std=c++20.
    #[arg(last = true, value_name = "COMPILER FLAGS")]
    pub(crate) compiler_flags: Vec<String>,
}

impl Inputs {
    /// Loads and merges the inputs, and prints the warnings that come with them.
    pub(crate) fn load(&self) -> Result<Archive> {
        self.flags.load(&self.paths, &mut Vec::new())
    }
}

impl InputFlags {
    /// As [`Inputs::load`]. Every file that the result depends on is added to `read`, even after a failure.
    pub(crate) fn load(&self, paths: &[PathBuf], read: &mut Vec<PathBuf>) -> Result<Archive> {
        self.load_keeping(paths, read, &mut Copies::default())
    }

    pub(crate) fn load_keeping(
        &self,
        paths: &[PathBuf],
        read: &mut Vec<PathBuf>,
        copies: &mut Copies,
    ) -> Result<Archive> {
        read.extend(paths.iter().filter(|path| *path != "-").chain(&self.work_from).cloned());
        let kinds: Vec<Kind> = paths.iter().map(|path| Kind::of(path)).collect();
        let of_kind =
            |wanted| paths.iter().zip(&kinds).filter(move |(_, kind)| **kind == wanted).map(|it| it.0);
        let mut merger = self.merger()?;

        let mut layout_text = String::new();
        for path in of_kind(Kind::StartsWithLayouts) {
            match self.read_dump(path, "", copies) {
                Err(ref error)
                    if paths.len() > 1
                        && let Some(LoadError::LayoutTextAlone(text)) = error.downcast_ref() =>
                {
                    layout_text += text;
                }
                result => merger.add(path, result?)?,
            }
        }
        for path in of_kind(Kind::Dump) {
            merger.add(path, self.read_dump(path, &layout_text, copies)?)?;
        }

        let headers: Vec<&Path> = of_kind(Kind::Header).map(PathBuf::as_path).collect();
        let sources = of_kind(Kind::Source).map(|path| vec![path.as_path()]);
        let units: Vec<Vec<&Path>> =
            (!headers.is_empty()).then_some(headers).into_iter().chain(sources).collect();
        if units.is_empty() {
            if !self.compiler_flags.is_empty() || self.flags_from.is_some() {
                bail!(
                    "The flags after -- are for clang, but no input is a header or a source file. Leave them out."
                );
            }
            return merger.finish();
        }
        let clang = self.clang()?;
        let like = |database: &PathBuf| {
            project::job_like(database, &self.flags_of, &self.translator(&clang, &merger.given), read)
        };
        let like = self.flags_from.as_ref().map(like).transpose()?;
        for files in units {
            let job = match &like {
                Some(like) => like.clone().with_files(&files)?,
                None => Job::for_files(&files, &self.compiler_flags, &merger.given)?,
            };
            merger.add(files[0], clang.dump(&job, &layout_text, read, copies)?)?;
        }
        merger.finish()
    }

    pub(crate) fn settings(&self) -> Settings {
        self.settings.to_settings()
    }

    /// A merger that starts from the work of `--work-from` and the settings of the command line.
    pub(crate) fn merger(&self) -> Result<Merger> {
        let (mut given, mut sections) = Default::default();
        if let Some(path) = &self.work_from {
            Archive { settings: given, sections, .. } = read_work(path).with_context(|| name(path))?;
        }
        Settings::extend(&mut given, self.settings());
        Ok(Merger { given, sections, merged: None, said: HashSet::new() })
    }

    /// The same flags for another target, if one is given.
    pub(crate) fn with_target(&self, target: Option<&'static Target>) -> Self {
        let mut flags = self.clone();
        flags.settings.target = target.or(flags.settings.target);
        flags
    }

    pub(crate) fn clang(&self) -> Result<Clang> {
        Clang::find(self.clang.as_deref(), self.cache.open())
    }

    /// What turns the entries of a compile database into jobs.
    pub(crate) fn translator<'a>(&'a self, clang: &'a Clang, settings: &Settings) -> project::Translator<'a> {
        project::Translator::new(clang, &self.allow_compiler, &self.compiler_flags, settings)
    }

    fn read_dump(&self, path: &Path, layout_text: &str, copies: &mut Copies) -> Result<Archive> {
        let mut read = || {
            let mut loader = Loader::new();
            loader.add_layout_text(layout_text);
            feed(&mut loader, copies.open(path)?)?;
            let (mut read_header, is_dump) = (|header: &str| read_header(path, header), !loader.is_archive());
            let archive = loader.open(self.sources.then_some(&mut read_header))?;
            let dump = copies.take_pending().filter(|_| is_dump);
            copies.add(&name(path), &archive.model, dump);
            anyhow::Ok(archive)
        };
        read().with_context(|| name(path)).map_err(|error| match error.downcast_ref() {
            Some(LoadError::Archive(_)) if read_work(path).is_ok_and(|work| work.has_work()) => anyhow!(
                "{error:#}\nIts settings, annotations, objects and generators are whole. To keep them, give the \
                 dumps or headers with --work-from {}.",
                path.display()
            ),
            _ => error,
        })
    }
}

fn read_work(path: &Path) -> Result<Archive> {
    Ok(Archive::read_work(&fs::read(path)?)?)
}

/// A dump's paths are relative to where clang ran, which is most likely here or where the dump lies.
pub(crate) fn find_header(dump: &Path, header: &str) -> Option<PathBuf> {
    [PathBuf::from(header), dump.parent().unwrap_or(dump).join(header)]
        .into_iter()
        .find(|path| path.is_file())
}

fn read_header(dump: &Path, header: &str) -> Option<Vec<u8>> {
    let path = &find_header(dump, header)?;
    let contents = fs::read(path).ok()?;
    // An edit that moves nothing, such as pack(2) to pack(4), shows only in the date.
    if modified(dump).is_some_and(|dumped| modified(path) > Some(dumped))
        && contents.windows(4).any(|it| it == b"pack")
    {
        eprintln!(
            "cxxray: warning: {} is newer than the dump. If it was edited since, dump again.",
            path.display()
        );
    }
    Some(contents)
}

pub(crate) fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

fn name(path: &Path) -> String {
    if path == "-" { "standard input".to_owned() } else { path.display().to_string() }
}

/// Merges inputs in the order that they are added.
pub(crate) struct Merger {
    /// They add to the settings of each input.
    pub(crate) given: Settings,
    /// They replace those of the inputs.
    sections: Sections,
    /// What is merged so far, and the name of its first input.
    merged: Option<(Archive, String)>,
    /// The warnings that were printed. Many inputs may share one.
    said: HashSet<String>,
}

impl Merger {
    pub(crate) fn add(&mut self, path: &Path, mut input: Archive) -> Result<()> {
        let name = name(path);
        let origin = input.model.origin();
        for warning in origin.warnings.iter().map(ToString::to_string).chain(origin.notes.iter().cloned()) {
            if self.said.insert(warning.clone()) {
                eprintln!("cxxray: warning: {name}: {warning}");
            }
        }
        input.settings.extend(self.given.clone());
        let Some((merged, first_name)) = &mut self.merged else {
            self.merged = Some((input, name));
            return Ok(());
        };
        merged.merge(input).with_context(|| format!("{name} does not fit {first_name}"))
    }

    pub(crate) fn finish(self) -> Result<Archive> {
        let (mut merged, _) =
            self.merged.context("Clang's layout text confirms a dump, so give the dump too.")?;
        merged.sections.extend(self.sections);
        for conflict in merged.model.conflicts() {
            eprintln!("cxxray: warning: {}", conflict.describe(&merged.model));
        }
        Ok(merged)
    }
}

//! Asks a project's own compiler for its target, its sizes, its macros and its include folders.
//!
//! A database may be a stranger's. So only a compiler that is on `PATH` or that the user names is run, in an empty
//! folder, and only with flags of the kinds listed here, none of which loads code.

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process;

use anyhow::{Context, Result, anyhow, bail};
use cxxray_import::probe::{self, Facts};

use super::command::Command;
use super::flags::Flag;
use crate::clang::{Language, file_with};

/// Starts of the flags that choose a target, a library or a standard.
const HARMLESS: [&str; 22] = [
    "-m",
    "-O",
    "-EB",
    "-EL",
    "-std",
    "--std",
    "-ansi",
    "-pthread",
    "-nostd",
    "-target",
    "--target=",
    "-arch",
    "-fshort-",
    "-fno-short-",
    "-fsigned-",
    "-funsigned-",
    "-fno-signed-",
    "-fno-unsigned-",
    "-ffreestanding",
    "-fopenmp",
    "-sMEMORY64",
    "-sWASM64",
];
const PATH_FLAGS: [&str; 4] = ["--sysroot", "-isysroot", "--gcc-toolchain", "--gcc-install-dir"];

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Question {
    program: PathBuf,
    subcommand: Option<String>,
    flags: Vec<String>,
    /// The names in `-specs`.
    specs: Vec<String>,
    language: Language,
}

pub(super) struct Answer {
    pub(super) triple: String,
    pub(super) facts: Facts,
    pub(super) macros: BTreeMap<String, String>,
    /// The macros that the flags add or change.
    pub(super) macros_of_flags: Vec<String>,
    /// Where it looks for headers, apart from its own, which only it can read.
    pub(super) folders: Vec<PathBuf>,
}

impl Question {
    /// The error says why the compiler may not be run.
    pub(super) fn new(
        command: &Command,
        options: &[Flag],
        language: Language,
        allowed: &[PathBuf],
    ) -> Result<Self> {
        let (mut flags, mut specs) = (Vec::new(), Vec::new());
        // A device's name picks a file of specs, which GCC would look for in a sysroot too.
        let has_device = options.iter().any(|flag| flag[0].starts_with("-mmcu"));
        let may_find_specs = |flag: &&Flag| match flag[0].as_str() {
            name if name.starts_with("-m") => name.contains(['/', '\\']),
            name => has_device && name.contains("sysroot"),
        };
        for flag in options.iter().filter(|flag| !may_find_specs(flag)) {
            let whole = flag.join("=");
            let (name, value) = whole.split_once('=').unwrap_or((&whole, ""));
            if name.trim_start_matches('-') == "specs" {
                specs.push(value.to_owned());
            } else if PATH_FLAGS.contains(&name) {
                let path = command.folder.join(value).to_string_lossy().into_owned();
                flags.extend(if name == "-isysroot" {
                    vec![name.to_owned(), path]
                } else {
                    vec![format!("{name}={path}")]
                });
            } else if HARMLESS.iter().any(|start| whole.starts_with(start)) {
                flags.extend_from_slice(
                    &flag[..if matches!(name, "-target" | "-arch") { flag.len() } else { 1 }],
                );
            }
        }
        Ok(Self {
            program: trusted(command, allowed)?,
            subcommand: command.subcommand.clone(),
            flags,
            specs,
            language,
        })
    }

    pub(super) fn ask(&self) -> Result<Answer> {
        let mut flags = self.flags.clone();
        for name in &self.specs {
            flags.push(format!("-specs={}", self.own_specs(name)?));
        }
        let (defined, said) = self.run(&flags, &["-E", "-dM", "-v"], "")?;
        let macros = read_macros(&defined);
        let plain = read_macros(&self.run(&[], &["-E", "-dM"], "").unwrap_or_default().0);
        let is_of_flags = |(name, value): &(&String, &String)| plain.get(*name) != Some(value);
        // Clang states the effect of its own flags itself, and may have no back end for the target.
        let facts = match macros.contains_key("__clang__") {
            true => Facts::new(),
            false => {
                probe::read_assembly(&self.run(&flags, &["-S", "-w", "-o", "-"], &probe::for_assembly())?.0)
            }
        };
        let triple = said.lines().find_map(|line| line.strip_prefix("Target: "));
        let listed = said.lines().skip_while(|line| !line.starts_with("#include <...>")).skip(1);
        let listed = listed
            .map_while(|line| line.strip_prefix(' '))
            .filter_map(|it| Path::new(it).canonicalize().ok());
        Ok(Answer {
            triple: triple
                .with_context(|| format!("{} does not name its target", self.program.display()))?
                .trim()
                .to_owned(),
            facts,
            macros_of_flags: macros.iter().filter(is_of_flags).map(|(name, _)| name.clone()).collect(),
            macros,
            folders: listed.filter(|folder| !is_compilers_own(folder)).collect(),
        })
    }

    /// A file of specs can run anything, so only one that comes with the compiler is used.
    fn own_specs(&self, name: &str) -> Result<String> {
        let plain = name.rsplit(['/', '\\']).next().unwrap_or(name);
        let found = PathBuf::from(self.run(&[], &[&format!("-print-file-name={plain}")], "")?.0.trim());
        if !found.is_absolute()
            || plain != name && Path::new(name).canonicalize().ok() != found.canonicalize().ok()
        {
            bail!("{} was not run with {name}, which is not one of its own specs", self.program.display());
        }
        Ok(found.to_string_lossy().into_owned())
    }

    /// What it prints to standard output and to standard error.
    fn run(&self, flags: &[String], action: &[&str], source: &str) -> Result<(String, String)> {
        let empty = tempfile::tempdir()?;
        let mut command = process::Command::new(&self.program);
        command.args(&self.subcommand).args(flags).args(action).args(["-x", self.language.name(), "-"]);
        let output = command.current_dir(&empty).env("LC_ALL", "C").stdin(file_with(source)?).output();
        let output = output.with_context(|| format!("{} cannot be run", self.program.display()))?;
        let [printed, said] =
            [output.stdout, output.stderr].map(|it| String::from_utf8_lossy(&it).into_owned());
        if !output.status.success() {
            let error = said.lines().find(|line| line.contains("error")).unwrap_or_default();
            bail!("{} failed when it was asked about its target ({error})", self.program.display());
        }
        Ok((printed, said))
    }
}

/// The compiler of a command, if it is one that the user has put on `PATH` or named.
fn trusted(command: &Command, allowed: &[PathBuf]) -> Result<PathBuf> {
    let written = Path::new(&command.program);
    let name = written.file_name().unwrap_or_default();
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::join_paths(env::split_paths(&path).filter(|folder| folder.is_absolute()))?;
    let on_path = which::which_in_all(name, Some(folders), "/").into_iter().flatten();
    let mut known = allowed.iter().filter_map(|program| which::which(program).ok()).chain(on_path);
    let found = match command.folder.join(written).canonicalize() {
        _ if written == name => {
            known.find(|program| [program.file_name(), program.file_stem()].contains(&Some(name)))
        }
        Ok(wanted) => known.find(|program| program.canonicalize().is_ok_and(|it| it == wanted)),
        Err(_) => None,
    };
    let found = found.ok_or_else(|| anyhow!("The compiler {} is not on PATH", command.program))?;
    Ok(std::path::absolute(found)?)
}

fn read_macros(text: &str) -> BTreeMap<String, String> {
    let definitions = text.lines().filter_map(|line| line.strip_prefix("#define "));
    let pairs = definitions.map(|definition| definition.split_once(' ').unwrap_or((definition, "")));
    pairs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

fn is_compilers_own(folder: &Path) -> bool {
    let has = |name: &str| folder.join(name).is_file();
    folder.ends_with("include-fixed")
        || has("stdarg.h") && (has("stdint-gcc.h") || has("__stddef_max_align_t.h"))
}

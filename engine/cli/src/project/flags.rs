//! Sorts the flags of a compile command: those that feed the preprocessor, those that may bear on the target or the
//! language, and those that only write files or load code.

use std::path::{Path, PathBuf};

use super::command::{Command, Family};
use super::database::Database;
use crate::clang::{Language, PREPROCESSING, folder_text};
use crate::input::Kind;

/// Flags whose value is the next word, whatever that looks like.
const WITH_VALUE: [&str; 16] = [
    "-o",
    "-MF",
    "-MT",
    "-MQ",
    "-MJ",
    "-x",
    "-Xclang",
    "-Xpreprocessor",
    "-Xlinker",
    "-Xassembler",
    "-mllvm",
    "-target",
    "-arch",
    "--sysroot",
    "-isysroot",
    "--serialize-diagnostics",
];
/// Starts of flags that write files, load code or run programs, or that concern only warnings, code generation and
/// linking. The types of a header that is built as a module would be missing from the dump.
const DROPPED: [&str; 33] = [
    "-o",
    "-M",
    "-W",
    "-g",
    "-l",
    "-L",
    "-B",
    "-Xlinker",
    "-Xassembler",
    "-Xarch",
    "-mllvm",
    "-pedantic",
    "-save-",
    "--save-",
    "--serialize-",
    "--param",
    "-dump",
    "-wrapper",
    "-ccc-",
    "--driver-mode",
    "--config-",
    "--offload",
    "-fplugin",
    "-fpass-plugin",
    "-ftime-trace",
    "-fproc-stat",
    "-fmodule",
    "-fcxx-modules",
    "-fprebuilt-module",
    "-fdeps-",
    "-fopenmp-targets",
    "-fsycl",
    "-emit-",
];
const DROPPED_BY_MICROSOFT: [&str; 11] =
    ["Fo", "Fd", "Fp", "Fa", "FA", "Fe", "Yu", "Yc", "showIncludes", "sourceDependencies", "W"];
/// Microsoft's spellings of [`PREPROCESSING`], without the `/` or `-`.
const MICROSOFT_SPELLINGS: [(&str, &str); 6] = [
    ("D", "-D"),
    ("U", "-U"),
    ("I", "-I"),
    ("FI", "-include"),
    ("external:I", "-isystem"),
    ("imsvc", "-isystem"),
];
/// The names that clang 14 has for later standards, and that every later clang takes too.
const STANDARDS: [(&str, &str); 4] = [("++23", "++2b"), ("++26", "++2c"), ("c23", "c2x"), ("gnu23", "gnu2x")];

/// A flag with its values.
pub(super) type Flag = Vec<String>;

#[derive(Default)]
pub(super) struct Flags {
    /// Macros, include folders and forced includes, as clang takes them. Made absolute, a header has one name in
    /// all files.
    pub(super) preprocessing: Vec<String>,
    /// The others that may matter. Clang may not take them all.
    pub(super) options: Vec<Flag>,
    pub(super) language: Option<Language>,
    pub(super) include_folders: Vec<String>,
    pub(super) library_folders: Vec<String>,
}

impl Flags {
    pub(super) fn of(command: &Command, database: &Database) -> Self {
        let (mut flags, is_microsoft) = (Self::default(), command.family == Family::Microsoft);
        for mut flag in grouped(&command.words, is_microsoft) {
            let bare = flag[0].get(1..).unwrap_or_default();
            match (flag[0].as_str(), flag.get(1).map(String::as_str)) {
                ("-c" | "/c" | "-S" | "--" | "-fsyntax-only", _) => {}
                ("-x", Some("c")) | ("/TC" | "-TC", _) => flags.language = Some(Language::C),
                ("-x", Some("c++")) | ("/TP" | "-TP", _) => flags.language = Some(Language::Cxx),
                ("-x", _) | ("-Xclang", Some("-emit-pch")) => {}
                (name, Some(value)) if PREPROCESSING.contains(&name) => {
                    flags.add(name, value, command, database)
                }
                _ if is_microsoft && DROPPED_BY_MICROSOFT.iter().any(|start| bare.starts_with(start)) => {}
                (name, _) if !is_microsoft && DROPPED.iter().any(|start| name.starts_with(start)) => {}
                // These name a program for the driver to run.
                (name, _) if name.contains("-tool=") => {}
                (name, _)
                    if let Some(inner) = name.get(1..).and_then(|it| it.strip_prefix("clang:"))
                        && (inner.starts_with('@')
                            || DROPPED.iter().any(|start| inner.starts_with(start))) => {}
                _ => {
                    if let Some((new, old)) =
                        STANDARDS.iter().find(|it| flag[0].contains("std=") && flag[0].ends_with(it.0))
                    {
                        flag[0] = flag[0].replace(new, old);
                    }
                    flags.options.push(flag);
                }
            }
        }
        flags
    }

    pub(super) fn has(&self, start: &str) -> bool {
        self.options.iter().any(|flag| flag[0].starts_with(start))
    }

    fn add(&mut self, name: &str, value: &str, command: &Command, database: &Database) {
        if matches!(name, "-D" | "-U") {
            return self.preprocessing.push(format!("{name}{value}"));
        }
        let value = if command.is_for_windows { value.replace('\\', "/") } else { value.to_owned() };
        // A leading `=` stands for the sysroot.
        let path = if value.starts_with('=') { PathBuf::from(&value) } else { command.folder.join(&value) };
        let (name, path) = match name {
            "-include-pch" => match database.precompiled.get(&path) {
                Some(header) => ("-include", header.clone()),
                None if path.with_extension("").is_file() => ("-include", path.with_extension("")),
                None => return,
            },
            "-include" | "-imacros" if !path.is_file() => {
                (name, precompiled_from(&value, database).unwrap_or(value.into()))
            }
            _ => (name, path),
        };
        match name {
            "-I" | "-iquote" => self.include_folders.push(folder_text(&path)),
            "-isystem" => self.library_folders.push(folder_text(&path)),
            _ => {}
        }
        let path = path.to_string_lossy();
        let path = if path.starts_with('@') { format!("./{path}") } else { path.into_owned() };
        let words: &[&str] = match (name, command.family) {
            ("-I", _) | ("-isystem" | "-iquote" | "-idirafter", Family::GccLike | Family::Unknown) => {
                &[name, &path]
            }
            _ => &["-Xclang", name, "-Xclang", &path],
        };
        // CMake names a precompiled header and also the header itself.
        if !self.preprocessing.windows(words.len()).any(|known| known == words) {
            self.preprocessing.extend(words.iter().map(|&word| word.to_owned()));
        }
    }
}

/// The header behind a name that only a precompiled file has.
fn precompiled_from(name: &str, database: &Database) -> Option<PathBuf> {
    let mut known = database.precompiled.iter();
    known.find(|(output, _)| output.with_extension("").ends_with(name)).map(|(_, header)| header.clone())
}

/// Each flag with its values, with the wrappers around those for the preprocessor taken off. Inputs are left out.
fn grouped(words: &[String], is_microsoft: bool) -> Vec<Flag> {
    let words = unwrapped(words);
    let (mut words, mut flags) = (words.iter().map(String::as_str), Vec::<Flag>::new());
    while let Some(word) = words.next() {
        let is_flag = word.starts_with('-') || is_microsoft && word.starts_with('/') && !is_input(word);
        let microsoft = MICROSOFT_SPELLINGS.iter().find_map(|&(start, name)| {
            Some((name, word.get(1..).filter(|_| is_microsoft && is_flag)?.strip_prefix(start)?))
        });
        match microsoft
            .or_else(|| PREPROCESSING.iter().find_map(|&name| Some((name, word.strip_prefix(name)?))))
        {
            Some((name, "")) => {
                flags.extend(words.next().map(|value| vec![name.to_owned(), value.to_owned()]))
            }
            Some((name, value)) => flags.push(vec![name.to_owned(), value.to_owned()]),
            None if WITH_VALUE.contains(&word) && (!is_microsoft || !word.starts_with("-M")) => {
                let flag = [word].into_iter().chain(words.next()).map(str::to_owned);
                match (flags.last_mut(), flag.collect::<Flag>()) {
                    // The value of a flag that went to the front end itself.
                    (Some(last), flag)
                        if word == "-Xclang" && last[0] == word && !flag.concat().starts_with("-Xclang-") =>
                    {
                        last.extend(flag);
                    }
                    (_, flag) => flags.push(flag),
                }
            }
            None if is_flag => flags.push(vec![word.to_owned()]),
            None if is_input(word) => {}
            None => flags
                .last_mut()
                .filter(|last| last.len() == 1)
                .into_iter()
                .for_each(|last| last.push(word.to_owned())),
        }
    }
    flags
}

/// Takes the flags for the preprocessor out of `-Wp,`, `-Xpreprocessor` and `-Xclang`.
fn unwrapped(mut words: &[String]) -> Vec<String> {
    let is_wrapper = |word: &String| word == "-Xclang" || word == "-Xpreprocessor";
    let mut plain = Vec::new();
    loop {
        let length = match words {
            [] => return plain,
            [a, flag, b, value, ..] if is_wrapper(a) && a == b && PREPROCESSING.contains(&flag.as_str()) => {
                plain.extend([flag.clone(), value.clone()]);
                4
            }
            [wrapper, inner, ..] if is_wrapper(wrapper) => {
                let is_preprocessing = PREPROCESSING.iter().any(|start| inner.starts_with(start));
                plain.extend_from_slice(&words[usize::from(is_preprocessing)..2]);
                2
            }
            [word, ..] => {
                match word.strip_prefix("-Wp,") {
                    Some(list) => {
                        plain.extend(list.split(',').filter(|it| !it.starts_with('@')).map(str::to_owned))
                    }
                    None => plain.push(word.clone()),
                }
                1
            }
        };
        words = &words[length..];
    }
}

fn is_input(word: &str) -> bool {
    let path = Path::new(word);
    let is_built =
        path.extension().is_some_and(|it| ["o", "obj", "a", "lib", "so"].iter().any(|end| it == *end));
    let is_joined =
        ["/Fo", "/FI", "/Yu", "/Yc", "/D"].iter().any(|start| word.starts_with(start)) && !path.is_file();
    !is_joined && (is_built || Kind::by_name(path) == Some(Kind::Source))
}

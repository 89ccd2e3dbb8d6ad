//! Turns a build's own commands, which may be for GCC, into jobs for clang.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::database::Entry;
use crate::clang::{Clang, Job};

const LAUNCHERS: [&str; 4] = ["ccache", "sccache", "distcc", "icecc"];
/// Flags that are dropped with the word after them. They name outputs, or tune GCC's code.
const DROPPED_WITH_VALUE: [&str; 9] =
    ["-o", "-MF", "-MT", "-MQ", "-MJ", "--param", "-dumpdir", "-dumpbase", "--serialize-diagnostics"];
/// Starts of flags that write files, load code, or concern only warnings and code generation.
const DROPPED: [&str; 12] = [
    "-W",
    "-g",
    "-pedantic",
    "-save-temps",
    "-fplugin",
    "-fpass-plugin",
    "-ftime-trace",
    "-fmodule-mapper",
    "-fdeps-",
    "--param=",
    "-specs=",
    "--specs=",
];
/// Flags whose value is a path. Made absolute, a header has one name in all files.
const PATH_FLAGS: [&str; 4] = ["-I", "-isystem", "-iquote", "-idirafter"];

/// The jobs for `entries`, with `extra` flags. A flag that clang refuses is dropped, with a note.
pub(super) fn jobs(clang: &Clang, entries: &[Entry], extra: &[String]) -> Vec<Job> {
    let mut refusals = Refusals { clang, known: BTreeMap::new(), dropped: BTreeSet::new() };
    let job = |entry: &Entry| {
        let (driver, mut flags) = translate(entry);
        let is_c = entry.file.extension().is_some_and(|it| it == "c")
            && !driver.iter().any(|it| it.ends_with("g++"));
        refusals.drop_from(&mut flags, &driver, if is_c { "c" } else { "c++" });
        Job {
            name: entry.file.display().to_string(),
            folder: entry.folder.clone(),
            flags: [&driver, &flags, &["-w".to_owned()][..], extra].concat(),
            file: Some(entry.file.clone()),
            listing: String::new(),
        }
    };
    let jobs = entries.iter().map(job).collect();
    if !refusals.dropped.is_empty() {
        eprintln!(
            "cxxray: note: dropped flags that clang does not take: {}",
            Vec::from_iter(refusals.dropped).join(" ")
        );
    }
    jobs
}

/// The flags that make clang stand for an entry's compiler, and the entry's own.
fn translate(entry: &Entry) -> (Vec<String>, Vec<String>) {
    let program =
        |word: &str| word.rsplit(['/', '\\']).next().unwrap_or(word).trim_end_matches(".exe").to_owned();
    let mut words =
        entry.words.iter().map(String::as_str).skip_while(|word| LAUNCHERS.contains(&program(word).as_str()));
    let mut driver = driver_flags(&program(words.next().unwrap_or_default()));
    let is_msvc = driver.iter().any(|flag| flag == "--driver-mode=cl");
    let absolute = |path: &str| entry.folder.join(path).to_string_lossy().into_owned();

    let mut flags: Vec<String> = Vec::new();
    while let Some(word) = words.next() {
        let is_dependency_flag = word.starts_with("-M") && !is_msvc || word.starts_with("-Wp,-M");
        let is_msvc_output = is_msvc
            && ["Fo", "Fd", "Fp", "Yu", "Yc", "showIncludes"]
                .iter()
                .any(|it| word.get(1..).is_some_and(|rest| rest.starts_with(it)));
        match word {
            "-c" | "/c" | "--" => {}
            "-target" | "-arch" => driver.extend([word].into_iter().chain(words.next()).map(str::to_owned)),
            _ if word.starts_with("--target=") => driver.push(word.to_owned()),
            _ if DROPPED_WITH_VALUE.contains(&word) && !is_msvc => _ = words.next(),
            // Passed by the driver, it would not use a precompiled header of GCC's that lies beside the file.
            "-include" => flags.extend(
                words
                    .next()
                    .into_iter()
                    .flat_map(|file| ["-Xclang", word, "-Xclang", file])
                    .map(str::to_owned),
            ),
            "-Xclang" => match words.next() {
                Some("-include-pch" | "-load") => _ = words.nth(1),
                Some("-emit-pch") | None => {}
                Some(inner) => flags.extend([word, inner].map(str::to_owned)),
            },
            _ if is_dependency_flag || is_msvc_output || word.starts_with("-o") && !is_msvc => {}
            _ if DROPPED.iter().any(|start| word.starts_with(start)) && !word.starts_with("-Wp,") => {}
            _ if let Some(flag) = PATH_FLAGS.iter().find(|flag| word.starts_with(**flag)) => {
                let path = Some(&word[flag.len()..]).filter(|path| !path.is_empty()).or_else(|| words.next());
                flags.extend(path.into_iter().flat_map(|path| [(*flag).to_owned(), absolute(path)]));
            }
            _ if is_same_file(&entry.folder.join(word), &entry.file) => {}
            _ => flags.push(word.to_owned()),
        }
    }
    (driver, flags)
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || a.file_name() == b.file_name() && a.canonicalize().ok() == b.canonicalize().ok()
}

/// What a compiler's name tells: `aarch64-linux-gnu-g++-12` compiles C++ for another target.
fn driver_flags(program: &str) -> Vec<String> {
    let name = program.trim_end_matches("-posix").trim_end_matches("-win32");
    let name = name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.').trim_end_matches('-');
    let (triple, tool) = name.rsplit_once('-').unwrap_or(("", name));
    let mut flags = Vec::new();
    if tool == "cl" {
        flags.push("--driver-mode=cl".to_owned());
    } else if tool.ends_with("++") {
        flags.push("--driver-mode=g++".to_owned());
    }
    if triple.contains('-') || triple == "avr" {
        flags.push(format!("--target={triple}"));
    }
    // GCC's default on bare-metal ARM, which clang does not share.
    if triple == "arm-none-eabi" && !tool.starts_with("clang") {
        flags.push("-fshort-enums".to_owned());
    }
    flags
}

/// Asks clang which flags it refuses. No list of GCC's flags could keep up.
struct Refusals<'a> {
    clang: &'a Clang,
    known: BTreeMap<(Vec<String>, &'static str), bool>,
    dropped: BTreeSet<String>,
}

impl Refusals<'_> {
    fn drop_from(&mut self, flags: &mut Vec<String>, driver: &[String], language: &'static str) {
        let is_option = |position: usize| {
            let is_value = position > 0 && flags[position - 1].starts_with("-X");
            !is_value
                && ["-f", "-m", "-O", "-nodevicelib", "-no-pie"]
                    .iter()
                    .any(|start| flags[position].starts_with(start))
        };
        let options: Vec<String> =
            (0..flags.len()).filter(|&it| is_option(it)).map(|it| flags[it].clone()).collect();
        if self.accepts(driver, &options, language) || !self.accepts(driver, &[], language) {
            return;
        }
        let mut kept = Vec::new();
        for option in options {
            kept.push(option.clone());
            if !self.accepts(driver, &kept, language) {
                flags.retain(|flag| *flag != option);
                self.dropped.extend(kept.pop());
            }
        }
    }

    fn accepts(&mut self, driver: &[String], options: &[String], language: &'static str) -> bool {
        let probe = |(flags, _): &(Vec<String>, _)| {
            self.clang.accepts(&Job { flags: flags.clone(), ..Job::default() }, language)
        };
        *self.known.entry(([driver, options].concat(), language)).or_insert_with_key(probe)
    }
}

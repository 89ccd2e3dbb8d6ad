//! Makes clang stand in for the compiler of an entry.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::rc::Rc;

use cxxray_import::Compile;
use cxxray_layout::{Inference, Settings, Target};
use cxxray_model::{Model, Warning};

use super::command::{Command, Family};
use super::compiler::{Answer, Question};
use super::database::{Database, Entry};
use super::flags::{Flag, Flags};
use crate::clang::{Clang, Job, Language, folder_text};

/// Flags of GCC's that change layouts in ways that its answers do not show.
const UNMODELLED_FLAGS: [&str; 5] =
    ["-fabi-version=", "-fsso-struct=", "-mno-bit-align", "-mabi=apcs", "-mabi=atpcs"];
/// The last value of `__cplusplus` or `__STDC_VERSION__` in each standard.
const CXX_STANDARDS: [(u64, &str); 6] = [
    (199_711, "++98"),
    (201_103, "++11"),
    (201_402, "++14"),
    (201_703, "++17"),
    (202_002, "++20"),
    (202_302, "++2b"),
];
const C_STANDARDS: [(u64, &str); 5] =
    [(0, "89"), (199_901, "99"), (201_112, "11"), (201_710, "17"), (202_311, "2x")];

/// It remembers what it has learned, since the entries of a project have much in common.
pub(crate) struct Translator<'a> {
    clang: &'a Clang,
    allowed: &'a [PathBuf],
    /// The user's own flags, which go last.
    extra: Vec<String>,
    given_target: Option<String>,
    answers: RefCell<HashMap<Question, Result<Rc<Answer>, String>>>,
    accepted: RefCell<HashMap<(Vec<String>, Language), bool>>,
    dropped: RefCell<BTreeSet<String>>,
}

impl<'a> Translator<'a> {
    pub(crate) fn new(
        clang: &'a Clang,
        allowed: &'a [PathBuf],
        given: &[String],
        settings: &Settings,
    ) -> Self {
        let target = settings.target.map(|target| format!("--target={}", target.name));
        let extra: Vec<String> = target.into_iter().chain(given.iter().cloned()).collect();
        let joined = extra.join(" ").replace("-target ", "-target=");
        let given_target =
            joined.rsplit(' ').find_map(|flag| Some(flag.split_once("-target=")?.1.to_owned()));
        let (answers, accepted, dropped) = Default::default();
        Self { clang, allowed, extra, given_target, answers, accepted, dropped }
    }

    /// Says which flags were dropped from the jobs so far.
    pub(crate) fn report(&self) {
        let dropped = Vec::from_iter(self.dropped.take());
        if !dropped.is_empty() {
            eprintln!("cxxray: note: dropped flags that clang does not take: {}", dropped.join(" "));
        }
    }

    /// The job for an entry, without its file.
    pub(crate) fn job(&self, entry: &Entry, database: &Database) -> Job {
        let command = &entry.command;
        let mut flags = Flags::of(command, database);
        let is_c = entry.file.extension().is_some_and(|it| it == "c") && !command.tool().ends_with("++");
        let mut job = Job {
            name: entry.file.display().to_string(),
            folder: command.folder.clone(),
            language: flags.language.unwrap_or(if is_c { Language::C } else { Language::Cxx }),
            flags: Vec::from_iter(
                (command.family == Family::Microsoft).then(|| "--driver-mode=cl".to_owned()),
            ),
            ..Job::default()
        };
        let answer = self.answer(command, &flags, job.language);
        let answer = answer.as_deref();
        match answer {
            Ok(answer) => self.imitate(answer, &mut flags, &mut job),
            Err(why) => self.guess(command, &flags, why, &mut job),
        }
        let is_unmodelled = |flag: &&Flag| {
            UNMODELLED_FLAGS.iter().any(|it| flag[0].starts_with(it)) && !flag[0].ends_with("=0")
        };
        let unmodelled = flags.options.iter().filter(is_unmodelled);
        job.stated.warnings.extend(unmodelled.map(|flag| Warning::UnmodelledFlag(flag[0].clone())));

        let is_whole = self.add_accepted(&flags.options, &mut job);
        if let Ok(answer) = answer {
            job.flags.extend(macros(answer, is_whole));
        }
        job.flags.extend(flags.preprocessing);
        job.flags.extend(answer.map(search_flags).unwrap_or_default());
        // What the project's compiler takes, clang may call an error.
        job.flags.extend(["-w", "-Wno-everything"].map(str::to_owned));
        job.flags.extend_from_slice(&self.extra);
        let (include_folders, library_folders) = (flags.include_folders, flags.library_folders);
        job.stated = Compile { include_folders, library_folders, is_project: true, ..job.stated };
        job
    }

    fn answer(&self, command: &Command, flags: &Flags, language: Language) -> Result<Rc<Answer>, String> {
        if command.family != Family::GccLike {
            return Err(format!("The compiler {} is not of a kind that can be asked", command.program));
        }
        let question =
            Question::new(command, &flags.options, language, self.allowed).map_err(|it| it.to_string())?;
        let ask = |question: &Question| question.ask().map(Rc::new).map_err(|error| error.to_string());
        let answer = self.answers.borrow_mut().entry(question).or_insert_with_key(ask).clone()?;
        let is_another = |given: &String| Target::parse(given).ok() != Target::parse(&answer.triple).ok();
        match self.given_target.as_ref().filter(|given| is_another(given)) {
            Some(given) => Err(format!("The compiler {} is not for {given}", command.program)),
            None => Ok(answer),
        }
    }

    /// Gives a job the target, the standard and the sizes that its own compiler has stated.
    fn imitate(&self, answer: &Answer, flags: &mut Flags, job: &mut Job) {
        let number = |name: &str| answer.macros.get(name)?.trim_end_matches('L').parse::<u64>().ok();
        let fact = |name: &str| answer.facts.get(name).copied();
        job.stated.facts.clone_from(&answer.facts);
        job.stated.system_folders = answer.folders.iter().map(folder_text).collect();
        let mut wanted: Vec<String> = Vec::new();
        if answer.macros.contains_key("__clang__") {
            job.stated.facts.insert("built_by_clang".to_owned(), 1);
        } else {
            job.stated.facts.insert("gcc".to_owned(), number("__GNUC__").unwrap_or(0));
            wanted.extend((fact("enum") == Some(1)).then(|| "-fshort-enums".to_owned()));
            wanted.push(
                if fact("char_signed") == Some(1) { "-fsigned-char" } else { "-funsigned-char" }.to_owned(),
            );
            // Freestanding, clang would use its own <stdint.h>, whose fast types are not GCC's.
            if answer.folders.iter().any(|folder| folder.join("stdint.h").is_file()) {
                flags
                    .options
                    .iter_mut()
                    .filter(|it| it[0] == "-ffreestanding")
                    .for_each(|it| it[0] = "-fno-builtin".to_owned());
            }
        }
        let (version, standards, latest) = match job.language {
            Language::C => (number("__STDC_VERSION__"), &C_STANDARDS[..], "2x"),
            Language::Cxx => (number("__cplusplus"), &CXX_STANDARDS[..], "++2c"),
        };
        let standard = standards.iter().find(|it| version.unwrap_or(0) <= it.0).map_or(latest, |it| it.1);
        wanted.push(format!("-std=gnu{standard}"));
        // The entry's own flags come later, and so win.
        flags.options.splice(..0, wanted.into_iter().map(|flag| vec![flag]));

        // One RISC-V compiler serves both widths.
        let triple = match (answer.triple.strip_prefix("riscv"), number("__riscv_xlen")) {
            (Some(rest), Some(bits)) => format!("riscv{bits}{}", rest.trim_start_matches(char::is_numeric)),
            _ => answer.triple.clone(),
        };
        if !self.add_target(&triple, job) {
            let mut model = Model::default();
            job.stated.triple = Some(triple);
            job.stated.describe(&mut model.origin);
            self.add_target(Inference::of(&model).closest.name, job);
        }
    }

    /// Goes by the compiler's name. That is a guess, unless the command or the compiler's folder gives the target.
    fn guess(&self, command: &Command, flags: &Flags, why: &str, job: &mut Job) {
        let named =
            command.named_target().filter(|triple| Target::parse(triple).is_ok() || triple.contains('-'));
        let is_named = named.as_ref().is_some_and(|triple| self.add_target(triple, job));
        let tool = command.tool();
        if matches!(tool.as_str(), "gcc" | "g++") {
            job.stated.facts.insert("gcc".to_owned(), 12);
            // GCC's default on bare-metal ARM, which clang does not share.
            job.flags.extend(named.filter(|it| it == "arm-none-eabi").map(|_| "-fshort-enums".to_owned()));
        }
        let is_clang_cl =
            command.family == Family::Microsoft && command.program.to_lowercase().contains("clang");
        let is_known =
            flags.has("--target=") || flags.has("-target") || is_clang_cl || is_named && tool == "cl";
        job.stated.warnings.extend(
            (!is_known && self.given_target.is_none()).then(|| Warning::UnaskedCompiler(why.to_owned())),
        );
    }

    fn add_target(&self, triple: &str, job: &mut Job) -> bool {
        self.add_if_accepted(&[format!("--target={triple}")], job)
    }

    /// Adds the flags that clang takes, and returns whether those are all. No list of GCC's flags could keep up.
    fn add_accepted(&self, options: &[Flag], job: &mut Job) -> bool {
        if self.add_if_accepted(&options.concat(), job) {
            return true;
        }
        // One flag may need another that follows it.
        let mut refused: Vec<&Flag> = options.iter().collect();
        for _ in 0..2 {
            refused.retain(|flag| !self.add_if_accepted(flag, job));
        }
        self.dropped.borrow_mut().extend(refused.iter().map(|flag| flag.join(" ")));
        refused.is_empty()
    }

    fn add_if_accepted(&self, more: &[String], job: &mut Job) -> bool {
        let ask = |(flags, _): &(Vec<String>, _)| self.clang.accepts(job, flags);
        let is_accepted = *self
            .accepted
            .borrow_mut()
            .entry(([&job.flags, more].concat(), job.language))
            .or_insert_with_key(ask);
        job.flags.extend(more.iter().filter(|_| is_accepted).cloned());
        is_accepted
    }
}

/// Gives clang the compiler's own `int32_t` and its kin, and the macros of flags that clang did not take.
fn macros(answer: &Answer, has_all_flags: bool) -> Vec<String> {
    let is_gcc = !answer.macros.contains_key("__clang__");
    let is_wanted = |name: &String| {
        let is_integer =
            (name.starts_with("__INT") || name.starts_with("__UINT")) && name.ends_with("_TYPE__");
        // The language's own features are for clang to announce.
        let is_feature = ["__cpp", "__cplusplus", "__STDC", "__GXX", "__FLT", "__has"]
            .iter()
            .any(|it| name.starts_with(it));
        is_gcc && is_integer || !has_all_flags && !is_feature && answer.macros_of_flags.contains(name)
    };
    let wanted = answer.macros.iter().filter(|(name, _)| is_wanted(name));
    wanted.map(|(name, value)| format!("-D{name}={value}")).collect()
}

/// Has clang search the compiler's folders: those of C++ before its own headers, and those of C after.
fn search_flags(answer: &Answer) -> Vec<String> {
    let search = |folder: &PathBuf| {
        let path = folder.to_string_lossy().into_owned();
        [if path.contains("c++") { "-isystem" } else { "-idirafter" }.to_owned(), path]
    };
    ["-nostdlibinc".to_owned()].into_iter().chain(answer.folders.iter().flat_map(search)).collect()
}

//! What clang makes of a job's flags, in its own words: the target, the sizes, and the flags that bear on layout.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use cxxray_import::{Compile, front_end, probe};
use cxxray_layout::Settings;

use super::{Clang, Job, Language, failure};

/// Flags of the front end that load code, or that read more flags.
const LOADING_FLAGS: [&str; 6] = ["-load", "-plugin", "-add-plugin", "-fplugin", "-fpass-plugin", "@"];

pub(super) type Profiles = Mutex<HashMap<(Vec<String>, Language), Arc<Profile>>>;

pub(super) struct Profile {
    stated: Compile,
    pub(super) settings: Settings,
    pub(super) imports_modules: bool,
}

impl Clang {
    pub(super) fn profile(&self, job: &Job) -> Result<Arc<Profile>> {
        let key = (job.flags_without_preprocessing(), job.language);
        let mut known = self.profiles.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(profile) = known.get(&key) {
            return Ok(profile.clone());
        }
        let words = self.front_end_words(job, &key.0)?;
        ensure!(
            !job.stated.is_project || !loads_code(&words),
            "The command for {} would have clang load code, which a compile database may not ask for. Take the \
             plugin out of it.",
            job.name
        );
        let output = self.ask(job, &key.0, &probe::for_layouts())?;
        let mut stated = front_end::describe(&words, &String::from_utf8_lossy(&output.stdout));
        ensure!(stated.facts.contains_key("pointer"), failure(job, &String::from_utf8_lossy(&output.stderr)));
        if job.flags.iter().any(|flag| flag.ends_with("short-enums")) {
            stated.facts.insert("enum_flag".to_owned(), 1);
        }
        let (settings, imports_modules) = (front_end::settings(&words), front_end::imports_modules(&words));
        let profile = Arc::new(Profile { stated, settings, imports_modules });
        known.insert(key, profile.clone());
        Ok(profile)
    }

    /// Whether clang compiles an empty file with these flags, and loads no code for them.
    pub(crate) fn accepts(&self, job: &Job, flags: &[String]) -> bool {
        self.front_end_words(job, flags).is_ok_and(|words| !loads_code(&words))
            && self.on_standard_input(job, flags, &["-w"]).output().is_ok_and(|it| it.status.success())
    }

    /// The command that the driver would give its front end. Every flag ends up there, however it was given.
    fn front_end_words(&self, job: &Job, flags: &[String]) -> Result<Vec<String>> {
        let output =
            self.on_standard_input(job, flags, &["-###"]).output().with_context(|| self.cannot_run())?;
        let printed = String::from_utf8_lossy(&output.stderr);
        let commands = printed.lines().filter(|line| line.contains("\"-cc1\"")).filter_map(shlex::split);
        let words: Vec<String> = commands.flatten().collect();
        let errors: Vec<&str> = printed.lines().filter(|line| line.contains("error: ")).collect();
        ensure!(
            !words.is_empty(),
            failure(job, &if errors.is_empty() { printed.to_string() } else { errors.join("\n") })
        );
        Ok(words)
    }
}

impl Profile {
    /// What clang has stated, with what the project's own compiler has over it.
    pub(super) fn compile(&self, job: &Job) -> Compile {
        let (clangs, mut compile) = (&self.stated, job.stated.clone());
        compile.triple = compile.triple.or_else(|| clangs.triple.clone());
        compile.facts = clangs.facts.clone().into_iter().chain(compile.facts).collect();
        compile.system_folders.extend_from_slice(&clangs.system_folders);
        compile.warnings.extend_from_slice(&clangs.warnings);
        compile
    }
}

fn loads_code(words: &[String]) -> bool {
    words.iter().any(|word| LOADING_FLAGS.iter().any(|flag| word.starts_with(flag)))
}

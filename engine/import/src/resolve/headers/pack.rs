//! Follows `#pragma pack` through headers.
//!
//! Conditions are not evaluated. Each branch is tried, so each line has a set of possible states.

use std::collections::BTreeSet;
use std::iter::once;
use std::rc::Rc;

use cxxray_model::{FileId, Location};
use rustc_hash::FxHashMap;

use super::library::{Included, Library};
use super::source::{Line, Source};
use crate::resolve::syntax::words;

const MAX_STATES: usize = 64;
const MAX_INCLUDE_DEPTH: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Packing {
    Off,
    Bytes(u64),
    Unknown,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct State {
    current: Packing,
    /// The pushed values with their labels. Under them may lie more that we have lost track of.
    stack: Vec<(String, Packing)>,
    is_stack_whole: bool,
}

type States = BTreeSet<State>;

impl State {
    const START: Self = Self { current: Packing::Off, stack: Vec::new(), is_stack_whole: true };
    const LOST: Self = Self { current: Packing::Unknown, stack: Vec::new(), is_stack_whole: false };

    /// The state after `#pragma pack(arguments)`.
    fn after(mut self, arguments: &[&str]) -> Self {
        match *arguments {
            [] => self.current = Packing::Off,
            ["show"] => {}
            ["push"] => self.push(""),
            ["pop"] => self.pop(None),
            // A lone identifier is a label, or a macro for a number.
            ["push", value] => {
                self.push(value);
                self.set(value);
            }
            ["push", label, value] => {
                self.push(label);
                self.set(value);
            }
            ["pop", label] if label.parse::<u64>().is_err() => self.pop(Some(label)),
            ["pop", value] => {
                self.pop(None);
                self.set(value);
            }
            [value] => self.set(value),
            _ => return Self::LOST,
        }
        self
    }

    fn set(&mut self, value: &str) {
        self.current = match value.parse() {
            Ok(0) => Packing::Off,
            Ok(bytes @ (1 | 2 | 4 | 8 | 16)) => Packing::Bytes(bytes),
            _ => Packing::Unknown,
        };
    }

    fn push(&mut self, label: &str) {
        self.stack.push((label.to_owned(), self.current));
    }

    fn pop(&mut self, label: Option<&str>) {
        match self.stack.iter().rposition(|(pushed, _)| label.is_none_or(|label| label == pushed)) {
            Some(position) => {
                self.current = self.stack[position].1;
                self.stack.truncate(position);
            }
            None if self.is_stack_whole && label.is_none() => {}
            None => *self = Self::LOST,
        }
    }
}

/// An `#if` that is open.
struct Conditional {
    before: States,
    /// What the branches so far end in.
    after: States,
    /// Whether one of them is sure to be taken if those before it are not.
    is_exhaustive: bool,
}

/// The possible states in one file: at its start, and from each line that changes them.
type Trace = Vec<(u32, States)>;

#[derive(Default)]
pub(super) struct PackTracker {
    traces: FxHashMap<FileId, Rc<Trace>>,
    exits: FxHashMap<(String, States), States>,
    /// The files being followed, innermost last.
    open: Vec<String>,
}

impl PackTracker {
    /// The packing of a record that the dump shows to be packed.
    pub(super) fn value_at(&mut self, library: &mut Library, location: Location) -> Option<u64> {
        library.unchanged(location.file)?;
        let states = at_line(&self.trace(library, location.file, 0), location.line);
        let values: BTreeSet<Packing> =
            states.iter().map(|state| state.current).filter(|&it| it != Packing::Off).collect();
        if let (Some(&Packing::Bytes(bytes)), 1) = (values.first(), values.len()) {
            return Some(bytes);
        }
        let path = &library.files[location.file].path;
        library.note(format!(
            "In {path}, a macro, an #if or a missing header hides the number in #pragma pack."
        ));
        None
    }

    fn trace(&mut self, library: &mut Library, file: FileId, depth: usize) -> Rc<Trace> {
        if let Some(trace) = self.traces.get(&file) {
            return trace.clone();
        }
        let path = library.files[file].path.clone();
        let trace = Rc::new(match library.unchanged(file).filter(|_| depth < MAX_INCLUDE_DEPTH) {
            Some(source) => {
                let entry = self.entry(library, file, depth).filter(|states| !states.is_empty());
                self.follow(library, &path, &source, entry.unwrap_or_else(lost))
            }
            None => vec![(0, lost())],
        });
        self.traces.insert(file, trace.clone());
        trace
    }

    /// The states in which a file is entered.
    fn entry(&mut self, library: &mut Library, file: FileId, depth: usize) -> Option<States> {
        let Some(includer) = library.files[file].included_from else {
            return library.is_main(file).then(|| once(State::START).collect::<States>());
        };
        let source = library.source(&library.files[includer].path.clone())?;
        let trace = self.trace(library, includer, depth + 1);
        let name = library.files[file].path.rsplit('/').next()?;
        let names_file = |operand: &str| {
            operand.trim_end_matches(['"', '>']).rsplit(['"', '<', '/', '\\']).next() == Some(name)
        };
        let sites = source
            .lines
            .iter()
            .filter(|line| line.directive().is_some_and(|it| it.0 == "include" && names_file(it.1)));
        Some(sites.flat_map(|site| at_line(&trace, site.number - 1)).collect())
    }

    fn follow(&mut self, library: &mut Library, path: &str, source: &Source, entry: States) -> Trace {
        self.open.push(path.to_owned());
        let mut trace = vec![(0, entry.clone())];
        let (mut states, mut conditionals) = (entry, Vec::new());
        for line in &source.lines {
            let next = match line.directive() {
                Some(("pragma", text)) => pragma(&states, text),
                Some(("include" | "include_next", operand)) => self.include(library, path, operand, &states),
                Some((name, condition)) => branch(name, condition, &states, &mut conditionals),
                None => may_hide_pragma(library, line).then(lost),
            };
            if let Some(next) = next {
                states = if next.len() > MAX_STATES { lost() } else { next };
                trace.push((line.number, states.clone()));
            }
        }
        self.open.pop();
        trace
    }

    fn include(
        &mut self,
        library: &mut Library,
        from: &str,
        operand: &str,
        states: &States,
    ) -> Option<States> {
        let path = match library.included(from, operand) {
            Included::File(path) if self.open.contains(&path) => return None,
            Included::File(path) => path,
            _ if let Some(text) = windows_pack_header(operand) => return pragma(states, &text),
            Included::System => return None,
            Included::Unknown => return Some(lost()),
        };
        let key = (path, states.clone());
        if let Some(exit) = self.exits.get(&key) {
            return Some(exit.clone());
        }
        let Some(source) = library.source(&key.0).filter(|_| self.open.len() < MAX_INCLUDE_DEPTH) else {
            return Some(lost());
        };
        let mut exit = at_line(&self.follow(library, &key.0, &source, states.clone()), u32::MAX);
        if source.lines.iter().any(|line| line.directive() == Some(("pragma", "once"))) {
            exit.extend(states.iter().cloned());
        }
        self.exits.insert(key, exit.clone());
        Some(exit)
    }
}

fn lost() -> States {
    once(State::LOST).collect()
}

fn at_line(trace: &Trace, line: u32) -> States {
    trace.iter().rfind(|(from, _)| *from <= line).map_or_else(lost, |(_, states)| states.clone())
}

/// The states after a pragma, or `None` if it is not about packing.
fn pragma(states: &States, text: &str) -> Option<States> {
    let mut arguments = words(text);
    match arguments.next()? {
        "pack" => {
            let arguments: Vec<&str> = arguments.collect();
            Some(states.iter().map(|state| state.clone().after(&arguments)).collect())
        }
        "options" | "align" => Some(lost()),
        _ => None,
    }
}

/// The pragma that `<pshpack2.h>`, `<poppack.h>` and their like stand for in the Windows SDK.
fn windows_pack_header(operand: &str) -> Option<String> {
    let name = operand.trim_matches(['<', '>', '"']).to_lowercase();
    match name.strip_suffix(".h")? {
        "poppack" => Some("pack(pop)".to_owned()),
        name => name.strip_prefix("pshpack").map(|bytes| format!("pack(push, {bytes})")),
    }
}

fn may_hide_pragma(library: &mut Library, line: &Line) -> bool {
    let macros = library.macros();
    words(&line.text).any(|word| macros.with_pragma.contains(word))
        && words(&line.text).any(|word| macros.with_pack.contains(word))
}

/// The states after a conditional directive, or `None` for any other.
fn branch(directive: &str, condition: &str, states: &States, open: &mut Vec<Conditional>) -> Option<States> {
    match directive {
        "if" | "ifdef" | "ifndef" => {
            open.push(Conditional { before: states.clone(), after: States::new(), is_exhaustive: false })
        }
        "elif" | "elifdef" | "elifndef" | "else" => open.last_mut()?.after.extend(states.iter().cloned()),
        "endif" => {
            let Conditional { before, after, is_exhaustive } = open.pop()?;
            return Some(&(&after | states) | &if is_exhaustive { States::new() } else { before });
        }
        _ => return None,
    }
    let conditional = open.last_mut()?;
    let is_dead = conditional.is_exhaustive || condition == "0";
    conditional.is_exhaustive |= directive == "else" || condition == "1";
    Some(if is_dead { States::new() } else { conditional.before.clone() })
}

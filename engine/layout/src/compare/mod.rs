//! Judges whether code that was built against one model works with another.
//!
//! The types, functions and variables of the two are paired into a graph of what uses what. Each pair notes its own
//! differences. Those that something it holds explains become effects, and the rest are findings.
//!
//! In every sentence here, what stands between backticks is code.

mod accepted;
mod classes;
mod enums;
mod facts;
mod findings;
mod graph;
mod items;
mod leaves;
mod likeness;
mod linked;
mod pairs;
mod records;
mod report;
mod templates;
mod types;

pub use accepted::Accepted;
use cxxray_model::{Decl, Model};
use graph::Graph;
use likeness::Matcher;
pub use pairs::{Change, MemberPair, TypeChange};
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::{Layouts, PartKind};

/// One side of a comparison.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    /// Its types.
    pub model: &'a Model,
    /// Their layouts.
    pub layouts: &'a Layouts,
}

/// What to compare.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Selection {
    /// The user's types, functions and variables, and whatever they reach.
    Mine,
    /// The system's types too.
    All,
    /// The types of these qualified names, with their members and what they hold by value.
    Named(Vec<String>),
    /// The same for one type on each side, whatever their names.
    Pair([Decl; 2]),
}

/// What a change does to code that was written or built against the old side. The gravest is the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Verdict {
    /// Such code still runs, and still compiles.
    #[serde(rename = "compatible")]
    Compatible,
    /// It still runs, but may no longer compile.
    #[serde(rename = "source only")]
    SourceOnly,
    /// It could misbehave.
    #[serde(rename = "breaking")]
    Breaking,
}

impl Verdict {
    /// The verdict as reports write it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Compatible => "compatible",
            Self::SourceOnly => "source only",
            Self::Breaking => "breaking",
        }
    }
}

/// What a [`Finding`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "each is the word of the language")]
pub enum Kind {
    Target,
    Template,
    Record,
    Enum,
    Typedef,
    Function,
    Variable,
}

/// One root cause. Programs rely on these keys.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// Tells this change from any other to the same thing.
    pub id: String,
    /// The type, function or variable that changed.
    pub name: String,
    /// Which of those it is.
    pub kind: Kind,
    /// How grave the change is.
    pub verdict: Verdict,
    /// What changed and why that matters, in one sentence.
    pub reason: String,
    /// The function, variable or type through which it reaches callers.
    pub through: String,
    /// Where it is declared.
    pub place: Option<String>,
    /// What else changed in the same thing.
    pub details: Vec<String>,
    /// The first of the things that change with it.
    pub effects: Vec<Effect>,
    /// Whether there are more of those.
    pub has_more_effects: bool,
    /// Whether a file of accepted changes lists it.
    pub is_accepted: bool,
    /// The type on each side.
    #[serde(skip)]
    pub decls: [Option<Decl>; 2],
}

/// Something that changes only because of a [`Finding`].
#[derive(Clone, Debug, Serialize)]
pub struct Effect {
    /// The type, function or variable.
    pub name: String,
    /// How it is touched.
    pub how: String,
}

/// Something of which it is not known whether it changed.
#[derive(Clone, Debug, Serialize)]
pub struct Unjudged {
    /// Its name.
    pub name: String,
    /// What is missing, and how to supply it.
    pub reason: String,
}

/// All that differs between two models.
pub struct Comparison<'a> {
    /// The root causes, the gravest first.
    pub findings: Vec<Finding>,
    /// What could not be judged. Any findings about these rest on assumptions.
    pub unjudged: Vec<Unjudged>,
    /// What the comparison leaves out.
    pub notes: Vec<String>,
    /// How many types, functions and variables were looked at on each side.
    pub counts: [usize; 2],
    matcher: Matcher<'a>,
    /// The chosen records and enums that have a finding or are touched by one.
    touched: Vec<[Option<Decl>; 2]>,
    /// On each side, the types whose bytes no longer mean the same.
    disturbed: [FxHashSet<Decl>; 2],
    /// On each side, the members that are root causes.
    causes: [FxHashSet<PartKind>; 2],
}

impl<'a> Comparison<'a> {
    /// Compares `old` with `new`.
    pub fn of(old: Side<'a>, new: Side<'a>, selection: &Selection) -> Self {
        findings::gather(Graph::build(Matcher::new([old, new]), selection))
    }

    /// The two sides.
    pub fn sides(&self) -> [Side<'a>; 2] {
        self.matcher.sides
    }

    /// The gravest verdict among the findings that are not accepted.
    pub fn verdict(&self) -> Option<Verdict> {
        self.findings.iter().filter(|it| !it.is_accepted).map(|it| it.verdict).max()
    }
}

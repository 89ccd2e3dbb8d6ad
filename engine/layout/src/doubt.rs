//! How sure a layout is, and what would make it sure.

use std::fmt;

use cxxray_model::{Decl, Model, RecordId, Scope, Type, TypeId, UnresolvedCause, Warning};
use serde::Serialize;

/// How far a layout can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Certainty {
    /// It cannot be worked out.
    Unknown,
    /// A named fact is missing, and a stated guess stands in.
    Assumed,
    /// It follows from the dump and the settings.
    Computed,
    /// The compiler's own output says the same.
    Confirmed,
}

impl fmt::Display for Certainty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unknown => "unknown",
            Self::Assumed => "assumed",
            Self::Computed => "computed",
            Self::Confirmed => "confirmed",
        })
    }
}

/// One missing fact.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Doubt {
    /// The type that it is missing for, or `None` if it concerns the whole dump.
    pub subject: Option<Decl>,
    /// The member of that type that it is missing for.
    pub member: Option<String>,
    /// What is missing.
    pub cause: DoubtCause,
}

/// What is missing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DoubtCause {
    /// The number in `#pragma pack`. [`Supplied::Pack`](super::Supplied::Pack) gives it.
    PragmaPack {
        /// The number that stands in.
        guess: u64,
    },
    /// The type in `alignas(Type)`. [`Supplied::Align`](super::Supplied::Align) gives its alignment.
    AlignasType,
    /// A type could not be identified.
    Unresolved(TypeId),
    /// A record has no definition in the dump.
    Undefined(RecordId),
    /// A type has no size that we know.
    NoSize(TypeId),
    /// Something else that the dump omits, as described.
    Unsaid(&'static str),
    /// Clang found an error in the record.
    Invalid,
    /// The record is past the limits on size.
    TooLarge,
    /// The compile had errors.
    FailedCompile,
    /// The dump was filtered.
    Filtered,
    /// The dump does not show its target, and this one stands in.
    GuessedTarget(&'static str),
    /// Another target fits the dump as well, and lays the record out differently.
    RivalTarget {
        /// The target that stands in.
        used: &'static str,
        /// The other.
        rival: &'static str,
    },
    /// The dump came with this warning.
    Warned(Warning),
    /// GCC has a rule of its own for what is described, which cxxray does not know.
    GccRule(&'static str),
    /// The dump's target is not supported.
    UnsupportedTarget {
        /// The dump's target.
        made_for: &'static str,
        /// The target that stands in.
        used: &'static str,
    },
    /// The user chose another target than the dump's.
    WhatIf {
        /// The dump's target.
        made_for: &'static str,
    },
    /// Clang's own layout differs from ours, as described.
    Disagreement(String),
}

const ASK_CLANG: &str = "add clang's layouts (-Xclang -fdump-record-layouts)";

impl Doubt {
    /// Says what is missing, what stands in for it, and how to remove the doubt.
    pub fn describe(&self, model: &Model) -> String {
        let type_name = self.subject.map_or("", |decl| &model.header(decl).qualified_name);
        let subject =
            self.member.as_ref().map_or(type_name.to_owned(), |member| format!("{type_name}::{member}"));
        match &self.cause {
            DoubtCause::PragmaPack { guess } if model.origin().triple.is_some() => format!(
                "{subject} is under a #pragma pack whose number the compiler could not be asked for; {guess} is \
                 assumed. Type the number."
            ),
            DoubtCause::PragmaPack { guess } => format!(
                "{subject} is under #pragma pack, whose number the dump omits; {guess} is assumed. Give the headers, \
                 {ASK_CLANG}, or type the number."
            ),
            DoubtCause::AlignasType => format!(
                "{subject} has alignas(Type), whose type the dump omits; it is assumed to change nothing. Give the \
                 headers, {ASK_CLANG}, or type the alignment."
            ),
            &DoubtCause::Unresolved(ty) => format!("{subject} {}", unresolved(model, ty)),
            &DoubtCause::Undefined(id) => undefined(model, id),
            &DoubtCause::NoSize(ty) => {
                format!("{subject} needs the size of {}, which the dump does not give.", model.type_name(ty))
            }
            DoubtCause::Unsaid(what) => format!("{subject} depends on {what}. To confirm it, {ASK_CLANG}."),
            DoubtCause::Invalid => format!("Clang found an error in {subject}. Fix it and dump again."),
            DoubtCause::TooLarge => {
                format!("{subject} is past the limit of 2^56 bytes or a million subobjects.")
            }
            DoubtCause::FailedCompile => {
                "The compile failed, and clang drops bases and changes members that it \
                 cannot parse; nothing is assumed lost. Fix clang's errors and dump again."
                    .to_owned()
            }
            DoubtCause::Filtered => {
                "The dump is filtered, so a name may mean a type that it leaves out; none is \
                 assumed to. Dump again without -ast-dump-filter."
                    .to_owned()
            }
            DoubtCause::GuessedTarget(used) => {
                format!(
                    "The dump does not show its target; {used} is assumed. Choose the target to confirm it."
                )
            }
            DoubtCause::RivalTarget { used, rival } => format!(
                "The dump fits both {used} and {rival}, which lay {subject} out differently; {used} is assumed. \
                 Choose the target."
            ),
            DoubtCause::Warned(warning) => warning.to_string(),
            DoubtCause::GccRule(what) => format!(
                "{subject} has {what}, where GCC may differ from clang; it is assumed not to. Check it with \
                 static_assert in your build."
            ),
            &DoubtCause::UnsupportedTarget { made_for, used } => {
                let made_for = model.origin().triple.as_deref().unwrap_or(made_for);
                format!(
                    "The dump is for {made_for}, which is not supported; the rules of {used} are assumed."
                )
            }
            DoubtCause::WhatIf { made_for } => format!(
                "This is a what-if: the dump is for {made_for}, and its typedefs, #if branches and sizeof results \
                 are assumed to hold here. Dump again with clang's --target to be sure."
            ),
            DoubtCause::Disagreement(difference) => format!(
                "CLANG DISAGREES about {subject}: {difference}. Check the target and settings; if they are right, \
                 trust clang and report this."
            ),
        }
    }
}

fn undefined(model: &Model, id: RecordId) -> String {
    let name = &model[id].header.qualified_name;
    let is_in_template = model
        .enclosing(Scope::Record(id))
        .any(|scope| matches!(scope, Scope::Record(outer) if model[outer].specialization.is_some()));
    if is_in_template {
        format!(
            "{name} is named but not instantiated. Add `static_assert(sizeof({name}) > 0);` and dump again."
        )
    } else {
        format!("{name} is declared but not defined. Include the header that defines it and dump again.")
    }
}

fn unresolved(model: &Model, ty: TypeId) -> String {
    let Type::Unresolved(unresolved) = &model[ty] else {
        return "has a type that could not be resolved.".to_owned();
    };
    let problem = match &unresolved.cause {
        UnresolvedCause::NotFound => "is not declared in the dump".to_owned(),
        UnresolvedCause::Ambiguous(candidates) => format!("could be any of {} types", candidates.len()),
        UnresolvedCause::Expression => "is the type of an expression, which the dump omits".to_owned(),
        UnresolvedCause::Tangled => {
            "is among anonymous members that repeat a type or nest too deeply".to_owned()
        }
        _ => "uses an extension that is not supported".to_owned(),
    };
    format!(
        "uses `{}`, which {problem}. Naming it through a typedef puts the type in the dump.",
        unresolved.spelling
    )
}

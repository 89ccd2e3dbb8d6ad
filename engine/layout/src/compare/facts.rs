//! The differences that one pair of things has.

use super::Verdict;
use crate::PartKind;

pub(super) const RECOMPILE: &str = "code that names it may no longer compile";
pub(super) const HARMLESS: &str = "code that was built before does not use it";
pub(super) const MISREAD: &str = "old and new code read the same bytes differently";

/// One difference.
#[derive(Clone)]
pub(super) struct Fact {
    pub(super) verdict: Verdict,
    pub(super) topic: Topic,
    /// What changed. Only its code and its numbers go into a finding's id, so the words are free to change.
    pub(super) text: String,
    /// What follows from it, to stand after "so".
    pub(super) why: &'static str,
    /// The member that it is about, on each side.
    pub(super) parts: [Option<PartKind>; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Topic {
    Other,
    /// The name of a type or what a typedef means, either of which goes into symbols.
    Naming,
    Symbol,
    Vtable,
    /// What constructors and destructors decide: how a class is passed, and whose its tail padding is.
    Copying,
}

impl Fact {
    pub(super) fn new(verdict: Verdict, text: String, why: &'static str) -> Self {
        Self { verdict, topic: Topic::Other, text, why, parts: [None; 2] }
    }

    pub(super) fn about(self, topic: Topic) -> Self {
        Self { topic, ..self }
    }
}

//! The name that a misspelled one most likely means.

/// A sentence with a space before it, or nothing if there is no candidate.
pub(super) fn suggest<'a>(wrong: &str, candidates: impl Iterator<Item = &'a str>) -> String {
    let distance = |candidate: &&str| {
        // A forgotten namespace is a small mistake.
        let lacks_scope = candidate.strip_suffix(wrong).is_some_and(|scope| scope.ends_with("::"));
        if lacks_scope { 0 } else { strsim::damerau_levenshtein(wrong, candidate) }
    };
    candidates.min_by_key(distance).map_or(String::new(), |nearest| format!(" Did you mean `{nearest}`?"))
}

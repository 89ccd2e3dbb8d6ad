//! What a target leaves in every dump: the declarations that clang makes by itself, and the form of its symbols.

use cxxray_model::Origin;

/// The starts of the built-in names that only some targets have.
pub(super) const TELLING_NAMES: [&str; 6] =
    ["__int128_t", "__builtin_ms_va_list", "__SV", "__rvv_", "__vector_quad", "__externref_t"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum VaList {
    TagArray,
    Record,
    CharPointer,
    VoidPointer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Marks {
    pub(super) va_list: VaList,
    /// Those of [`TELLING_NAMES`] that it has.
    pub(super) declares: &'static [&'static str],
    /// Pieces of the paths of its system headers.
    pub(super) folders: &'static [&'static str],
    pub(super) has_prefixed_symbols: bool,
    /// Whether it is so rare beside a common twin that only something of its own makes it the dump's target.
    pub(super) needs_proof: bool,
}

impl Marks {
    pub(super) const fn new(
        va_list: VaList,
        declares: &'static [&'static str],
        folders: &'static [&'static str],
    ) -> Self {
        Self { va_list, declares, folders, has_prefixed_symbols: false, needs_proof: false }
    }

    /// Whether the compiler's own declarations in a dump could be these.
    pub(super) fn fit(&self, origin: &Origin) -> bool {
        let written = origin.va_list_type.as_deref().unwrap_or_default();
        let va_list = match written.trim_start_matches("struct ").trim_start_matches("std::") {
            "__va_list_tag[1]" => VaList::TagArray,
            "__va_list" => VaList::Record,
            "char *" => VaList::CharPointer,
            "void *" => VaList::VoidPointer,
            _ => return false,
        };
        let agrees = |&name: &&str| match (declares(origin, name), self.declares.contains(&name)) {
            // Clang 17 was the first to declare it.
            (false, true) => name == "__externref_t" && origin.fact("clang").is_none_or(|major| major < 17),
            (found, expected) => found == expected,
        };
        va_list == self.va_list && TELLING_NAMES.iter().all(agrees)
    }
}

pub(super) fn declares(origin: &Origin, start: &str) -> bool {
    origin.builtin_names.iter().any(|name| name.starts_with(start))
}

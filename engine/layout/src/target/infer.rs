//! Works out which targets a dump may be for. Unless its compiler was asked, only traces show that.

use cxxray_model::{Decl, Model, Origin, Scope, Type};

use super::marks::{TELLING_NAMES, declares};
use super::{Abi, Target, meaning, stated};

/// What a dump shows of its target.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Inference {
    /// The supported target that fits best.
    pub closest: &'static Target,
    /// The others that fit as well. A record is in doubt where one of them would lay it out differently.
    pub rivals: Vec<&'static Target>,
    /// How well it fits.
    pub confidence: Confidence,
    /// What was seen, as sentences.
    pub evidence: Vec<String>,
    /// Those that nothing rules out, however rare.
    possible: Vec<&'static Target>,
}

/// How well a supported target fits a dump.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Confidence {
    /// The dump has that target's marks.
    Matched,
    /// The dump has too few marks to rule out other targets.
    Guessed,
    /// The dump is for a target that is not supported, as described.
    Unsupported(&'static str),
}

impl Inference {
    /// Infers the target of the dump that `model` came from.
    pub fn of(model: &Model) -> Self {
        let origin = model.origin();
        if let Some(triple) = &origin.triple {
            return Self::stated(origin, triple);
        }
        if origin.va_list_type.is_none() {
            let evidence = vec!["The dump has none of the compiler's built-in declarations.".to_owned()];
            let possible = Target::all().iter().collect();
            return Self { possible, ..Self::only(&Target::all()[0], Confidence::Guessed, evidence) };
        }
        let mut evidence = describe(origin);
        let declared: Vec<&Target> = Target::all().iter().filter(|it| it.marks.fit(origin)).collect();
        let mut possible = declared.clone();
        possible.retain(|it| fits_symbols(it, origin) && fits_integers(it, model));
        if possible.is_empty() {
            let closest = declared.first().copied().unwrap_or(&Target::all()[0]);
            return Self::only(closest, Confidence::Unsupported("another target"), evidence);
        }
        // A flag can change any of these, so they rule a target out only in favour of another.
        prefer(&mut possible, |it| (it.abi == Abi::Microsoft) == declares(origin, "size_t"));
        let fewest = possible.iter().map(|it| stated::misfits(it, origin)).min();
        prefer(&mut possible, |it| Some(stated::misfits(it, origin)) == fewest);
        let system_file = |target: &Target| {
            let mut paths = model.files().filter(|(_, file)| file.is_system).map(|(_, file)| &file.path);
            paths.find(|path| target.marks.folders.iter().any(|piece| path.contains(piece)))
        };
        prefer(&mut possible, |it| system_file(it).is_some());
        let mut likely = possible.clone();
        prefer(&mut likely, |it| system_file(it).is_some_and(|path| path.contains("x32/")));
        prefer(&mut likely, |it| !it.marks.needs_proof);
        let closest = likely.remove(0);
        evidence.extend(system_file(closest).map(|path| format!("It includes {path}.")));
        Self { closest, rivals: likely, confidence: Confidence::Matched, evidence, possible }
    }

    /// Whether the dump could have been made for `target`.
    pub(crate) fn admits(&self, target: &Target) -> bool {
        self.possible.contains(&target)
    }

    /// Whether two dumps could have been made for one target.
    #[doc(hidden)]
    pub fn overlaps(&self, other: &Self) -> bool {
        self.closest == other.closest && self.confidence == other.confidence
            || self.possible.iter().any(|it| other.admits(it))
    }

    fn stated(origin: &Origin, triple: &str) -> Self {
        let evidence = vec![format!("The compiler says that its target is {triple}.")];
        if let Some(target) = Target::with_rules_of(triple) {
            let is_same = |it: &&Target| it.family == target.family && it.has_rules_of(target);
            let possible = Target::all().iter().filter(is_same).collect();
            return Self { possible, ..Self::only(target, Confidence::Matched, evidence) };
        }
        let distance = |it: &&Target| {
            ((it.abi == Abi::Microsoft) != triple.contains("msvc"), stated::misfits(it, origin))
        };
        let closest = Target::all().iter().min_by_key(distance).unwrap_or(&Target::all()[0]);
        Self::only(closest, Confidence::Unsupported("another target"), evidence)
    }

    fn only(closest: &'static Target, confidence: Confidence, evidence: Vec<String>) -> Self {
        Self { closest, rivals: Vec::new(), confidence, evidence, possible: Vec::new() }
    }
}

fn prefer(targets: &mut Vec<&Target>, is_better: impl Fn(&Target) -> bool) {
    if targets.iter().any(|it| is_better(it)) {
        targets.retain(|it| is_better(it));
    }
}

fn fits_symbols(target: &Target, origin: &Origin) -> bool {
    let (is_microsoft, is_prefixed) = (target.abi == Abi::Microsoft, target.marks.has_prefixed_symbols);
    match origin.mangled_name.as_deref().unwrap_or_default().as_bytes() {
        [b'?', ..] => is_microsoft,
        [b'_', b'Z', ..] => !is_microsoft && !is_prefixed,
        [b'_', b'_', b'Z', ..] => !is_microsoft && is_prefixed,
        [b'_', ..] => is_prefixed,
        _ => true,
    }
}

/// Whether `size_t` and the typedefs of the system's `<stdint.h>` could be so on `target`.
fn fits_integers(target: &Target, model: &Model) -> bool {
    let mut of_system = model
        .aliases()
        .filter(|&(id, it)| it.header.scope == Scope::Global && !model.is_mine(Decl::Alias(id)));
    model.origin().size_type.as_ref().is_none_or(|ty| *ty == target.size_type.spelling())
        && of_system.all(|(_, alias)| match meaning::promised_bytes(&alias.header.name, target) {
            Some(bytes) if let Type::Builtin(builtin) = *model.shape(alias.target) => {
                target.builtin(builtin).size == bytes
            }
            _ => true,
        })
}

fn describe(origin: &Origin) -> Vec<String> {
    let declared = |mark: &&str| origin.builtin_names.iter().find(|name| name.starts_with(mark));
    let found: Vec<&str> = TELLING_NAMES.iter().filter_map(declared).map(String::as_str).collect();
    let mut evidence = Vec::from_iter(origin.va_list_type.iter().map(|ty| format!("va_list is {ty}.")));
    evidence.push(match found.as_slice() {
        [] => "The compiler declares no __int128_t.".to_owned(),
        names => format!("The compiler declares {}.", names.join(", ")),
    });
    evidence.extend(origin.size_type.iter().map(|ty| format!("size_t is {ty}.")));
    evidence.extend(origin.mangled_name.iter().map(|name| format!("Symbols look like {name:.40}.")));
    evidence.extend(origin.fact("pointer").map(|_| "Its probe gives sizes and the byte order.".to_owned()));
    evidence
}

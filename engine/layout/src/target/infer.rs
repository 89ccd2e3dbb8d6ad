//! Works out which target a dump was made for. The dump does not say, but the compiler's own declarations differ.

use cxxray_model::{Builtin, Decl, Model, Origin, Scope, Type};

use super::{Target, table};

/// What a dump shows of its target.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Inference {
    /// The supported target that fits best.
    pub closest: &'static Target,
    /// How well it fits.
    pub confidence: Confidence,
    /// What was seen, as sentences.
    pub evidence: Vec<String>,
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

/// Pieces of paths that give away a system whose built-in declarations equal those of a supported one.
const FOREIGN_PATHS: [(&str, &str); 9] = [
    ("-linux-android", "Android"),
    ("/emscripten/cache/sysroot/", "Emscripten"),
    ("-gnux32/", "x32"),
    ("/aarch64_be-", "big-endian AArch64"),
    ("/armeb-", "big-endian ARM"),
    ("/avr/include/", "AVR"),
    ("/s390x-", "s390x"),
    ("/iPhoneOS.platform/", "iOS"),
    ("/wasm64-", "wasm64"),
];

impl Inference {
    /// Infers the target of the dump that `model` came from.
    pub fn of(model: &Model) -> Self {
        let origin = model.origin();
        let (closest, mut confidence) = from_declarations(origin);
        let mut evidence = describe(origin);
        let size_type = closest.size_type.spelling();
        if confidence == Confidence::Matched && origin.size_type.as_ref().is_some_and(|ty| *ty != size_type) {
            confidence = Confidence::Unsupported("a target with another size_t");
        }
        if confidence == Confidence::Matched
            && let Some(misfit) = misfit_integer(model, closest)
        {
            confidence = Confidence::Unsupported("a target with other sizes of integers");
            evidence.push(misfit);
        }
        let paths = || model.files().filter(|(_, file)| file.is_system).map(|(_, file)| &file.path);
        for (piece, system) in FOREIGN_PATHS {
            if let Some(path) = paths().find(|path| path.contains(piece)) {
                confidence = Confidence::Unsupported(system);
                evidence.push(format!("It includes {path}."));
            }
        }
        if let Some(path) = paths().find(|path| path.ends_with("/bits/c++config.h")) {
            evidence.push(format!("The library's configuration is {path}."));
        }
        Self { closest, confidence, evidence }
    }
}

/// A typedef of `<stdint.h>` that could not be so on `target`.
fn misfit_integer(model: &Model, target: &Target) -> Option<String> {
    let mut of_system = model
        .aliases()
        .filter(|&(id, it)| it.header.scope == Scope::Global && !model.is_mine(Decl::Alias(id)));
    of_system.find_map(|(_, alias)| {
        let &Type::Builtin(builtin) = model.shape(alias.target) else { return None };
        let fits = match alias.header.name.as_str() {
            // Clang takes `long` only where `int` is too narrow.
            "int32_t" => builtin == Builtin::Int,
            "int64_t" => target.builtin(builtin).size == 8,
            "uintptr_t" => target.builtin(builtin).size == target.pointer_bytes,
            _ => true,
        };
        (!fits).then(|| format!("{} is {}.", alias.header.name, builtin.spelling()))
    })
}

fn from_declarations(origin: &Origin) -> (&'static Target, Confidence) {
    use Confidence::{Guessed, Matched, Unsupported};
    let has = |prefix: &str| origin.builtin_names.iter().any(|name| name.starts_with(prefix));
    let (is_64_bit, is_arm64) = (has("__int128_t"), has("__SV"));
    let mangled = origin.mangled_name.as_deref().unwrap_or_default();
    let has_plain_symbols = mangled.starts_with("_Z");
    let has_prefixed_symbols = mangled.starts_with('_') && !has_plain_symbols;
    let Some(va_list) = origin.va_list_type.as_deref() else { return (&table::X86_64_LINUX, Guessed) };

    match va_list.trim_start_matches("struct ").trim_start_matches("std::") {
        _ if has("_GUID") && is_arm64 => (&table::X86_64_MSVC, Unsupported("Windows on ARM64")),
        _ if has("_GUID") && is_64_bit => (&table::X86_64_MSVC, Matched),
        _ if has("_GUID") => (&table::I686_MSVC, Matched),
        _ if has("__vector_quad") => (&table::AARCH64_LINUX, Unsupported("PowerPC")),
        "__va_list_tag[1]" if has_prefixed_symbols => (&table::X86_64_LINUX, Unsupported("macOS on x86-64")),
        "__va_list_tag[1]" if has("__builtin_ms_va_list") => (&table::X86_64_LINUX, Matched),
        "__va_list" if is_64_bit => (&table::AARCH64_LINUX, Matched),
        "__va_list" => (&table::ARMV7_LINUX, Matched),
        "char *" if is_arm64 && has_plain_symbols => (&table::X86_64_MINGW, Unsupported("MinGW on ARM64")),
        "char *" if is_arm64 => (&table::ARM64_MACOS, Matched),
        "char *" if has("__builtin_ms_va_list") => (&table::X86_64_MINGW, Matched),
        "char *" if !is_64_bit && has_prefixed_symbols => {
            (&table::I386_LINUX, Unsupported("32-bit MinGW or macOS"))
        }
        "char *" if !is_64_bit => (&table::I386_LINUX, Matched),
        "void *" if has("__rvv_") && is_64_bit => (&table::RISCV64_LINUX, Matched),
        "void *" if has("__rvv_") => (&table::ARMV7_LINUX, Unsupported("32-bit RISC-V")),
        "void *" if has("__externref_t") => (&table::WASM32, Matched),
        // Older clangs give WebAssembly, MIPS64 and LoongArch the same declarations.
        "void *" if is_64_bit => (&table::WASM32, Guessed),
        _ if is_64_bit => (&table::X86_64_LINUX, Unsupported("an unknown 64-bit target")),
        _ => (&table::ARMV7_LINUX, Unsupported("an unknown target")),
    }
}

fn describe(origin: &Origin) -> Vec<String> {
    let Some(va_list) = &origin.va_list_type else {
        return vec!["The dump has none of the compiler's built-in declarations.".to_owned()];
    };
    let marks =
        ["__int128_t", "__builtin_ms_va_list", "_GUID", "__SV", "__rvv_", "__externref_t", "__vector_quad"];
    let found =
        marks.iter().filter_map(|mark| origin.builtin_names.iter().find(|name| name.starts_with(mark)));
    let found: Vec<&str> = found.map(String::as_str).collect();
    let mut evidence = vec![format!("va_list is {va_list}.")];
    evidence.push(match found.as_slice() {
        [] => "The compiler declares no __int128_t.".to_owned(),
        names => format!("The compiler declares {}.", names.join(", ")),
    });
    evidence.extend(origin.size_type.iter().map(|ty| format!("size_t is {ty}.")));
    evidence.extend(origin.mangled_name.iter().map(|name| format!("Symbols look like {name:.40}.")));
    evidence
}

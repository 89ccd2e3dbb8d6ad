//! What the command of clang's front end tells of a compile. Every flag ends up there, however it was given.

use cxxray_layout::Settings;
use cxxray_model::Warning;
use cxxray_model::paths::folder_text;

use crate::{Compile, probe};

/// Flags of the front end that change layouts in ways that only clang's own layouts show.
const UNMODELLED_FLAGS: [&str; 9] = [
    "-fclang-abi-compat=",
    "-fc++-abi=",
    "-fms-layout-compatibility=",
    "-fms-memptr-rep=",
    "-vtordisp-mode=",
    "-fno-bitfield-type-align",
    "-frandomize-layout-seed",
    "apcs-gnu",
    "aapcs16",
];
/// The dump leaves out what a module declares, so a name in it may seem to mean something else.
const MODULE_FLAGS: [&str; 2] = ["-fmodule-file=", "-fprebuilt-module-path="];

/// `probed` is what clang printed for [`probe::for_layouts`] under this command.
pub fn describe(words: &[String], probed: &str) -> Compile {
    let values = |flags: &'static [&str]| {
        words.windows(2).filter(|it| flags.contains(&it[0].as_str())).map(|it| &it[1])
    };
    let is_unmodelled =
        |word: &&String| UNMODELLED_FLAGS.iter().chain(&MODULE_FLAGS).any(|flag| word.starts_with(flag));
    Compile {
        triple: values(&["-triple"]).next().cloned(),
        facts: probe::read_layouts(probed),
        system_folders: values(&["-internal-isystem", "-internal-externc-isystem"])
            .map(|folder| folder_text(folder))
            .collect(),
        warnings: words.iter().filter(is_unmodelled).cloned().map(Warning::UnmodelledFlag).collect(),
        ..Compile::default()
    }
}

/// Whether it reads modules that were compiled before.
pub fn imports_modules(words: &[String]) -> bool {
    words.iter().any(|word| MODULE_FLAGS.iter().any(|flag| word.starts_with(flag)))
}

/// The settings that the front end's flags stand for, apart from those that go without saying on Windows.
pub fn settings(words: &[String]) -> Settings {
    let has = |flag: &str| words.iter().any(|word| word == flag);
    let is_windows = words.windows(2).any(|it| it[0] == "-triple" && it[1].contains("windows"));
    let pack = words.iter().rev().find_map(|word| word.strip_prefix("-fpack-struct=")?.parse::<u64>().ok());
    Settings {
        short_enums: has("-fshort-enums"),
        short_wchar: has("-fwchar-type=short") && !is_windows,
        ms_bitfields: has("-mms-bitfields") && !is_windows,
        align_double: has("-malign-double"),
        pack_struct: pack.filter(|bytes| bytes.is_power_of_two()),
        ..Settings::default()
    }
}

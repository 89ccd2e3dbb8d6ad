//! The flags that say what a dump does not: the target, compiler options and omitted values.

use clap::Args;
use cxxray_layout::{Compiler, Override, Settings, Supplied, Target};

#[derive(Args, Clone)]
#[command(next_help_heading = "What the dump does not say")]
pub(crate) struct SettingFlags {
    /// Lay out for this target, not the one that the dump shows.
    #[arg(long, value_name = "TRIPLE", value_parser = Target::parse)]
    pub(crate) target: Option<&'static Target>,
    /// Lay out by the rules of gcc or clang [default: those of the project's compiler, or else clang's].
    #[arg(long, value_name = "gcc|clang", value_parser = compiler)]
    compiler: Option<Compiler>,
    /// The code is compiled with -fshort-enums.
    #[arg(long)]
    short_enums: bool,
    /// The code is compiled with -fshort-wchar.
    #[arg(long)]
    short_wchar: bool,
    /// The code is compiled with -fpack-struct or -fpack-struct=N.
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "1", value_parser = power_of_two)]
    pack_struct: Option<u64>,
    /// The code is compiled with -mms-bitfields.
    #[arg(long)]
    ms_bitfields: bool,
    /// The code is compiled with -malign-double.
    #[arg(long)]
    align_double: bool,
    /// The number in the #pragma pack around a type, or around all types of a header.
    #[arg(long, value_name = "TYPE|HEADER=N", value_parser = |text: &str| supplied(text, Supplied::Pack))]
    pack: Vec<Override>,
    /// The alignment that an alignas(Type) on a type or member asks for.
    #[arg(long, value_name = "TYPE[::MEMBER]=N", value_parser = |text: &str| supplied(text, Supplied::Align))]
    align: Vec<Override>,
}

impl SettingFlags {
    pub(crate) fn to_settings(&self) -> Settings {
        Settings {
            target: self.target,
            compiler: self.compiler,
            short_enums: self.short_enums,
            short_wchar: self.short_wchar,
            pack_struct: self.pack_struct,
            ms_bitfields: self.ms_bitfields,
            align_double: self.align_double,
            overrides: [&self.pack[..], &self.align].concat(),
        }
    }
}

fn compiler(text: &str) -> Result<Compiler, &'static str> {
    match text.to_lowercase().as_str() {
        "gcc" | "g++" => Ok(Compiler::Gcc),
        "clang" | "clang++" => Ok(Compiler::Clang),
        _ => Err("write gcc or clang"),
    }
}

fn power_of_two(text: &str) -> Result<u64, String> {
    let number = text.parse::<u32>().ok().filter(|number| number.is_power_of_two());
    number.map(u64::from).ok_or_else(|| format!("{text:?} is not a power of two"))
}

fn supplied(text: &str, value: fn(u64) -> Supplied) -> Result<Override, String> {
    let (subject, number) = text.rsplit_once('=').ok_or("write it as NAME=N")?;
    Ok(Override { subject: subject.to_owned(), value: value(power_of_two(number)?) })
}

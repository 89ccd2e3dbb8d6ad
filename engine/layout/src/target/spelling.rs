//! The many ways of writing a target's triple.

use super::Target;

/// A triple that names no supported target.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("The target {:?} is not supported. Choose one of: {}.", .0, Target::all().iter().map(|it| it.name).collect::<Vec<_>>().join(", "))]
pub struct UnsupportedTarget(String);

const VENDORS: [&str; 13] = [
    "unknown", "pc", "apple", "w64", "none", "redhat", "suse", "conda", "ibm", "alpine", "poky", "esp",
    "zephyr",
];

impl Target {
    /// The target that a triple or a processor names, in any of its usual spellings.
    pub fn parse(triple: &str) -> Result<&'static Self, UnsupportedTarget> {
        let (processor, system) = split(triple);
        named(usual(&processor, &system)).ok_or_else(|| UnsupportedTarget(triple.to_owned()))
    }

    /// The target whose rules a compiler's own triple has, given the sizes that the compiler states.
    pub(crate) fn with_rules_of(triple: &str) -> Option<&'static Self> {
        let (processor, system) = split(triple);
        let is_elf = ["", "elf", "linux", "linux-android", "freebsd", "netbsd", "fuchsia", "rtems", "haiku"]
            .contains(&system.as_str());
        named(usual(&processor, &system).or(match (processor.as_str(), system.as_str()) {
            ("x86_64" | "i386" | "aarch64" | "riscv64" | "powerpc64" | "powerpc64le", _) if is_elf => {
                usual(&processor, "linux")
            }
            ("mips" | "mipsel" | "loongarch64" | "aarch64_be", _) if is_elf => usual(&processor, "linux"),
            ("riscv32", _) if is_elf => usual(&processor, ""),
            ("armeb", "linux-eabi") => usual(&processor, ""),
            ("wasm64", "emscripten") => usual(&processor, ""),
            _ => None,
        }))
    }
}

fn named(name: Option<&str>) -> Option<&'static Target> {
    Target::all().iter().find(|target| Some(target.name) == name)
}

/// The processor and the system of a triple, each in one spelling.
fn split(triple: &str) -> (String, String) {
    let lower = triple.trim().to_lowercase().replace("cortex-", "cortex").replace("x86-64", "x86_64");
    let mut parts = lower.split('-');
    let processor = processor(parts.next().unwrap_or_default()).to_owned();
    let system: Vec<&str> = parts.filter(|part| !VENDORS.contains(part)).filter_map(system_part).collect();
    (processor, system.join("-"))
}

fn processor(spelling: &str) -> &str {
    let starts = |starts: &[&str]| starts.iter().any(|start| spelling.starts_with(start));
    match spelling {
        "amd64" | "x64" | "x86_64h" => "x86_64",
        "i486" | "i586" | "i686" | "x86" => "i386",
        "arm64" => "aarch64",
        "ppc" => "powerpc",
        "ppc64" => "powerpc64",
        "ppc64le" | "ppc64el" => "powerpc64le",
        "sparc64" => "sparcv9",
        "bpf" => "bpfel",
        _ if starts(&["riscv32", "rv32"]) => "riscv32",
        _ if starts(&["riscv64", "rv64"]) => "riscv64",
        _ if starts(&["armeb", "thumbeb"]) => "armeb",
        "cortexm0" | "cortexm0plus" | "cortexm0+" | "cortexm1" | "thumbv6m" | "armv6m" => "thumbv6m",
        "arm" | "thumb" => "arm",
        _ if starts(&["armv", "thumbv", "cortexm"]) => "arm",
        _ if starts(&["atmega", "attiny"]) => "avr",
        other => other,
    }
}

/// `darwin23.1.0` is `macosx`. The C library of a Linux makes no difference, but the digits in `gnux32` do.
fn system_part(part: &str) -> Option<&str> {
    let bare = part.trim_end_matches(|character: char| character.is_ascii_digit() || character == '.');
    Some(match bare {
        "gnux" | "muslx" => "x32",
        "gnuabin" | "gnu_ilp" => part,
        "macos" | "darwin" => "macosx",
        "win" => "windows",
        "gnullvm" => "gnu",
        "androideabi" => "android",
        "eabihf" | "gnueabi" | "gnueabihf" | "musleabi" | "musleabihf" => "eabi",
        "musl" | "gnuabi" | "simulator" => return None,
        _ => bare,
    })
}

fn usual(processor: &str, system: &str) -> Option<&'static str> {
    Some(match (processor, system.strip_suffix("-gnu").filter(|it| *it == "linux").unwrap_or(system)) {
        ("x86_64", "linux") => "x86_64-linux-gnu",
        ("x86_64", "linux-x32") => "x86_64-linux-gnux32",
        ("x86_64", "macosx") => "x86_64-apple-macosx",
        ("x86_64", "freebsd") => "x86_64-unknown-freebsd",
        ("x86_64", "windows" | "windows-msvc") => "x86_64-pc-windows-msvc",
        ("x86_64", "mingw" | "windows-gnu") => "x86_64-w64-mingw32",
        ("i386", "linux") => "i386-linux-gnu",
        ("i386", "linux-android") => "i686-linux-android",
        ("i386", "windows" | "windows-msvc") => "i686-pc-windows-msvc",
        ("i386", "mingw" | "windows-gnu") => "i686-w64-mingw32",
        ("aarch64", "linux") => "aarch64-linux-gnu",
        ("aarch64", "linux-android") => "aarch64-linux-android",
        ("aarch64", "macosx") => "arm64-apple-macosx",
        ("aarch64", "ios") => "arm64-apple-ios",
        ("aarch64", "windows" | "windows-msvc") => "aarch64-pc-windows-msvc",
        ("aarch64", "elf") => "aarch64-none-elf",
        ("aarch64_be", "linux") => "aarch64_be-linux-gnu",
        ("arm", "linux-eabi") => "armv7-linux-gnueabihf",
        ("arm", "linux-android") => "armv7a-linux-androideabi",
        ("arm", "" | "eabi") => "thumbv7em-none-eabihf",
        ("thumbv6m", "" | "eabi") => "thumbv6m-none-eabi",
        ("armeb", "" | "eabi") => "armebv7r-none-eabi",
        ("riscv32", "" | "elf") => "riscv32-unknown-elf",
        ("riscv64", "" | "linux") => "riscv64-linux-gnu",
        ("sparc", "" | "elf") => "sparc-unknown-elf",
        ("sparcv9", "" | "linux") => "sparcv9-linux-gnu",
        ("avr", "" | "elf") => "avr",
        ("msp430", "" | "elf") => "msp430",
        ("powerpc", "" | "linux") => "powerpc-linux-gnu",
        ("powerpc64", "" | "linux") => "powerpc64-linux-gnu",
        ("powerpc64le", "" | "linux") => "powerpc64le-linux-gnu",
        ("mips", "" | "linux") => "mips-linux-gnu",
        ("mipsel", "" | "linux") => "mipsel-linux-gnu",
        ("mips64el", "" | "linux") => "mips64el-linux-gnuabi64",
        ("s390x", "" | "linux") => "s390x-linux-gnu",
        ("loongarch64", "" | "linux") => "loongarch64-linux-gnu",
        ("wasm32", "" | "wasi" | "wasip") => "wasm32-unknown-unknown",
        ("wasm32", "emscripten") => "wasm32-unknown-emscripten",
        ("wasm64", "") => "wasm64-unknown-unknown",
        ("bpfel", "") => "bpfel",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_usual_spellings() {
        for target in Target::all() {
            assert_eq!(Target::parse(target.name), Ok(target));
        }
        for (spelling, name) in [
            ("x86_64-unknown-linux-gnu", "x86_64-linux-gnu"),
            ("x86_64-redhat-linux", "x86_64-linux-gnu"),
            ("x86_64-alpine-linux-musl", "x86_64-linux-gnu"),
            ("i686-pc-linux-gnu", "i386-linux-gnu"),
            ("arm-linux-gnueabihf", "armv7-linux-gnueabihf"),
            ("aarch64-apple-darwin23.1.0", "arm64-apple-macosx"),
            ("x86_64-pc-windows-msvc19.33.0", "x86_64-pc-windows-msvc"),
            ("i386-pc-win32", "i686-pc-windows-msvc"),
            ("x86_64-pc-windows-gnu", "x86_64-w64-mingw32"),
            ("wasm32", "wasm32-unknown-unknown"),
            ("arm-none-eabi", "thumbv7em-none-eabihf"),
            ("Cortex-M4", "thumbv7em-none-eabihf"),
            ("cortex-m0plus", "thumbv6m-none-eabi"),
            ("riscv32", "riscv32-unknown-elf"),
            ("riscv32imac-unknown-none-elf", "riscv32-unknown-elf"),
            ("aarch64-linux-android21", "aarch64-linux-android"),
            ("msp430-elf", "msp430"),
        ] {
            assert_eq!(Target::parse(spelling).map(|target| target.name), Ok(name), "{spelling}");
        }
    }

    #[test]
    fn refuses_near_misses() {
        for spelling in [
            "arm64_32-apple-watchos",
            "aarch64-linux-gnu_ilp32",
            "mips64el-linux-gnuabin32",
            "aarch64-w64-mingw32",
            "powerpc64-ibm-aix",
            "i386-apple-darwin",
            "bpfeb",
            "",
        ] {
            assert!(Target::parse(spelling).is_err(), "{spelling}");
            assert!(Target::with_rules_of(spelling).is_none(), "{spelling}");
        }
    }
}

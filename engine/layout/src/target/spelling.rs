//! The many ways of writing a target's triple.

use super::{Target, table};

/// A triple that names no supported target.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("The target {:?} is not supported. Choose one of: {}.", .0, Target::all().iter().map(|it| it.name).collect::<Vec<_>>().join(", "))]
pub struct UnsupportedTarget(String);

impl Target {
    /// The target that a triple names, in any of its usual spellings.
    pub fn parse(triple: &str) -> Result<&'static Self, UnsupportedTarget> {
        let lower = triple.trim().to_lowercase();
        let mut parts = lower.split('-');
        let processor = processor(parts.next().unwrap_or_default());
        let system: Vec<&str> = parts.filter(|part| !is_vendor(part)).map(without_version).collect();
        Ok(match (processor, system.as_slice()) {
            ("x86_64", ["linux"] | ["linux", "gnu"]) => &table::X86_64_LINUX,
            ("i386", ["linux"] | ["linux", "gnu"]) => &table::I386_LINUX,
            ("aarch64", ["linux"] | ["linux", "gnu"]) => &table::AARCH64_LINUX,
            ("arm", ["linux", "gnueabihf"]) => &table::ARMV7_LINUX,
            ("riscv64", ["linux"] | ["linux", "gnu"]) => &table::RISCV64_LINUX,
            ("aarch64", ["macosx" | "macos" | "darwin"]) => &table::ARM64_MACOS,
            ("x86_64", ["windows" | "win"] | ["windows", "msvc"]) => &table::X86_64_MSVC,
            ("i386", ["windows" | "win"] | ["windows", "msvc"]) => &table::I686_MSVC,
            ("x86_64", ["mingw"] | ["windows", "gnu" | "gnullvm"]) => &table::X86_64_MINGW,
            ("wasm32", []) => &table::WASM32,
            _ => return Err(UnsupportedTarget(triple.to_owned())),
        })
    }
}

fn processor(spelling: &str) -> &str {
    match spelling {
        "amd64" | "x64" => "x86_64",
        "i486" | "i586" | "i686" | "x86" => "i386",
        "arm64" => "aarch64",
        "armv7" | "armv7a" | "armv7l" | "armv7hl" | "thumbv7" | "thumbv7neon" => "arm",
        "riscv64gc" => "riscv64",
        other => other,
    }
}

fn is_vendor(part: &str) -> bool {
    matches!(part, "unknown" | "pc" | "apple" | "w64" | "none" | "redhat" | "suse" | "conda")
}

/// `darwin23.1.0` is `darwin`, and `mingw32` is `mingw`. The digits in `gnux32` make another target.
fn without_version(part: &str) -> &str {
    part.trim_end_matches(|character: char| character.is_ascii_digit() || character == '.')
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
            ("i686-pc-linux-gnu", "i386-linux-gnu"),
            ("arm-linux-gnueabihf", "armv7-linux-gnueabihf"),
            ("aarch64-apple-darwin23.1.0", "arm64-apple-macosx"),
            ("x86_64-pc-windows-msvc19.33.0", "x86_64-pc-windows-msvc"),
            ("i386-pc-win32", "i686-pc-windows-msvc"),
            ("x86_64-pc-windows-gnu", "x86_64-w64-mingw32"),
            ("wasm32", "wasm32-unknown-unknown"),
        ] {
            assert_eq!(Target::parse(spelling).map(|target| target.name), Ok(name), "{spelling}");
        }
    }

    #[test]
    fn refuses_near_misses() {
        for spelling in [
            "x86_64-linux-gnux32",
            "x86_64-apple-macosx",
            "i686-linux-android",
            "aarch64_be-linux-gnu",
            "aarch64-pc-windows-msvc",
            "i686-w64-mingw32",
            "wasm32-unknown-emscripten",
            "",
        ] {
            assert!(Target::parse(spelling).is_err(), "{spelling}");
        }
    }
}

//! The C++ runtime, as each export carries it.

use std::io;
use std::sync::LazyLock;

use bzip2::bufread::BzDecoder;

/// Each path and each text, with a NUL after it. The page downloads this, and bzip2 is a third smaller than gzip.
const PACKED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/runtime.bz2"));

static UNPACKED: LazyLock<String> =
    LazyLock::new(|| io::read_to_string(BzDecoder::new(PACKED)).expect("build.rs has packed text"));

/// Each file's path in the bundle, and its text.
pub(super) fn files() -> impl Iterator<Item = (&'static str, &'static str)> {
    let mut parts = UNPACKED.split_terminator('\0');
    std::iter::from_fn(move || parts.next().zip(parts.next()))
}

#[cfg(test)]
mod tests {
    use super::files;

    #[test]
    fn the_one_translation_unit_includes_every_source() {
        let unit = files().find(|file| file.0 == "cxxray.cpp").unwrap().1;
        let included = unit.lines().filter_map(|line| line.strip_prefix("#include \"")?.strip_suffix('"'));
        let sources = files().map(|file| file.0).filter(|path| path.contains('/') && path.ends_with(".cpp"));
        assert_eq!(included.collect::<Vec<_>>(), sources.collect::<Vec<_>>(), "engine/runtime/cxxray.cpp");
    }
}

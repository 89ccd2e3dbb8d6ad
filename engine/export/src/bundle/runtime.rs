//! The C++ runtime, as each export carries it.

macro_rules! embed {
    ($($path:literal),*) => {
        &[$(($path, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/../runtime/", $path)))),*]
    };
}

/// Each file's path in the bundle, and its text. `build.rs` lists them.
pub(super) const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/runtime_files.rs"));

#[cfg(test)]
mod tests {
    use super::FILES;

    #[test]
    fn the_one_translation_unit_includes_every_source() {
        let unit = FILES.iter().find(|file| file.0 == "cxxray.cpp").unwrap().1;
        let included = unit.lines().filter_map(|line| line.strip_prefix("#include \"")?.strip_suffix('"'));
        let sources =
            FILES.iter().map(|file| file.0).filter(|path| path.contains('/') && path.ends_with(".cpp"));
        assert_eq!(included.collect::<Vec<_>>(), sources.collect::<Vec<_>>(), "engine/runtime/cxxray.cpp");
    }
}

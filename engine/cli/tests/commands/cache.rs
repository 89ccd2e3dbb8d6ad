//! Clang's results are kept, and never used once anything that they came from has changed.

use std::fs;

use crate::{Folder, assert_has};

fn folder() -> Folder {
    let folder = Folder::with(&[
        (
            "a.cpp",
            "#include <part.h>\n#if __has_include(\"more.h\")\nstruct More {};\n#endif\nstruct A { Part p; };",
        ),
        ("second/part.h", "struct Part { char c[1]; };"),
    ]);
    folder.script(
        "counting-clang",
        "case \"$*\" in *ast-dump*) echo >> dumps.txt ;; esac; exec clang-19 \"$@\"",
    );
    folder
}

/// The last record, and how many dumps have been made so far.
fn lay_out(folder: &Folder, flags: &str) -> (String, usize) {
    let records = folder.records(&format!("a.cpp --clang ./counting-clang {flags} -Ifirst -Isecond"));
    (records.join(", "), fs::read(folder.path().join("dumps.txt")).unwrap().len())
}

#[test]
fn a_unit_is_dumped_again_only_when_something_has_changed() {
    let folder = folder();
    let expect = |flags: &str, records: &str, dumps: usize| {
        assert_eq!(lay_out(&folder, flags), (records.to_owned(), dumps));
    };
    expect("--", "Part 1 computed, A 1 computed", 1);
    expect("--", "Part 1 computed, A 1 computed", 1);
    folder.0.write("second/part.h", "struct Part { char c[2]; };");
    expect("--", "Part 2 computed, A 2 computed", 2);
    folder.0.write("first/part.h", "struct Part { char c[3]; };");
    expect("--", "Part 3 computed, A 3 computed", 3);
    folder.0.write("first/part.h", "struct Part { char c[3]; }; // units: m");
    expect("--", "Part 3 computed, A 3 computed", 4);
    expect("-- -Dchar=short", "Part 6 computed, A 6 computed", 5);
    expect("--cache-limit 0 --", "Part 3 computed, A 3 computed", 6);
    folder.0.write("more.h", "");
    expect("--", "Part 3 computed, More 1 computed, A 3 computed", 7);
}

#[test]
fn the_cache_keeps_to_its_limit_and_touches_only_its_own_files() {
    let folder = folder();
    let (old, foreign) =
        (folder.1.path().join(format!("{:032}.json", 0)), folder.1.path().join("notes.json"));
    [&old, &foreign].into_iter().for_each(|path| fs::write(path, vec![0; 2 << 20]).unwrap());
    lay_out(&folder, "--cache-limit 1 --");
    assert!(!old.exists() && foreign.exists());

    for entry in fs::read_dir(folder.1.path()).unwrap() {
        fs::write(entry.unwrap().path(), "damaged").unwrap();
    }
    assert_eq!(lay_out(&folder, "--"), ("Part 1 computed, A 1 computed".to_owned(), 2));
    assert_has(&folder.run("cache --clear", 0).0, ": 0 B of 2.00 GiB");
    assert_eq!((lay_out(&folder, "--").1, foreign.exists()), (3, true));
}

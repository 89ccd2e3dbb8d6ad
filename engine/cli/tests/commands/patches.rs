//! `advise --patch`. Git applies each patch, and the compiler confirms each size.

use std::fmt::Write;
use std::fs;
use std::process::Command;

use cxxray_testkit::run;

use crate::{Folder, assert_has};

fn sorted_lines(text: &[u8]) -> Vec<&[u8]> {
    let mut lines: Vec<&[u8]> = text.split(|&byte| byte == b'\n').collect();
    lines.sort();
    lines
}

/// Applies the patch of `advise ARGUMENTS`, checks that it only moves lines, and gives the files that it changed.
fn apply(folder: &Folder, arguments: &str) -> Vec<String> {
    let patch = folder.command(&format!("advise --patch {arguments}")).output().unwrap().stdout;
    let files = String::from_utf8_lossy(&patch);
    let files: Vec<String> =
        files.lines().filter_map(|line| line.strip_prefix("+++ b/")).map(str::to_owned).collect();
    let read = || Vec::from_iter(files.iter().map(|file| fs::read(folder.path().join(file)).unwrap()));
    let before = read();
    run(Command::new("git")
        .arg("apply")
        .arg(folder.0.write("reorder.patch", patch))
        .current_dir(folder.path()));
    for (before, after) in before.iter().zip(read()) {
        assert!(*before != after && sorted_lines(before) == sorted_lines(&after), "{arguments}");
    }
    files
}

fn compile(folder: &Folder, source: &str, flags: &str) {
    let mut clang = Command::new("clang++-19");
    run(clang
        .args(["-fsyntax-only", "-w"])
        .args(flags.split_whitespace())
        .arg(folder.0.write("check.cpp", source))
        .current_dir(folder.path()));
}

#[test]
fn every_improvable_type_of_box2d_and_bullet_is_patched() {
    for (library, header, flags, least) in
        [("box2d", "box2d/box2d.h", "-I .", 5), ("bullet", "btBulletDynamicsCommon.h", "-I bullet", 10)]
    {
        let include = format!("#include <{header}>\n");
        let folder = Folder::with(&[("all.hpp", &include)]);
        let copy =
            || run(Command::new("cp").arg("-R").arg(format!("/usr/include/{library}")).arg(folder.path()));
        copy();
        folder.run(&format!("dump all.hpp -o all.cxxray -- {flags}"), 0);
        let advice = folder.json("advise all.cxxray --json");
        let records = advice["records"].as_array().unwrap();
        assert!(records.len() >= least, "{library}: {}", records.len());
        let mut templates = Vec::new();
        for record in records {
            let (name, better) = (record["name"].as_str().unwrap(), &record["better_order"]);
            assert!(better["no_patch"].is_null(), "{name}: {better}");
            // The instances of a template share its lines, so a few stand for all.
            templates.push(name.split('<').next());
            if templates.iter().filter(|&it| Some(it) == templates.last()).count() > 2 {
                continue;
            }
            apply(&folder, &format!("all.cxxray --type '{name}'"));
            let mut check = include.clone();
            writeln!(check, "static_assert(sizeof({name}) == {});", better["size"]).unwrap();
            compile(&folder, &check, &format!("{flags} -fno-access-control"));
            copy();
        }
        apply(&folder, "all.cxxray");
        compile(&folder, &include, flags);
    }
}

const TRICKY: &[u8] = b"#define MAX_NAME 13
#define DECLARE_COUNTER public: static int count; private:
template <class T> class Slot {
    DECLARE_COUNTER
    char pinned;
public:
    /// Caf\xe9 au lait.
    volatile T flag = T{};  // stays
                            // together
    /* A block,

       with a gap. */
    double weight = [] { return 1.5; }();
    char label[MAX_NAME] = \"};\";
    void f() { int a[] = {1}; (void)a; }
    enum Wide : long { wide };
    Wide mode;
#ifdef EXTRA
    char extra;
#else
    char plain;
#endif
    long last;
    char tail;
private:
    int hidden;
};
inline Slot<bool> slot;
";

#[test]
fn a_patch_keeps_the_headers_own_text_as_it_was_saved() {
    for line_end in [&b"\n"[..], b"\r\n"] {
        let folder = Folder::with(&[]);
        let path = folder
            .0
            .write("slot.hpp", TRICKY.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(line_end));
        let size = folder.json("advise slot.hpp --json")["records"][0]["better_order"]["size"].clone();
        assert_eq!(apply(&folder, "slot.hpp"), ["slot.hpp"]);
        let text = String::from_utf8_lossy(&fs::read(path).unwrap()).replace('\r', "");
        assert_has(
            &text,
            "au lait.\n    volatile T flag = T{};  // stays\n                            // together\n",
        );
        assert_has(&text, "with a gap. */\n    double weight");
        assert_has(&text, "    DECLARE_COUNTER\n    char pinned;\npublic:");
        assert_has(&text, "#else\n    char plain;\n#endif");
        let check = format!(
            "#include \"slot.hpp\"\nstatic_assert(sizeof slot == {size} && sizeof slot.flag + sizeof slot.tail == 2);"
        );
        compile(&folder, &check, "-std=c++17");
    }
}

#[test]
fn a_member_stays_behind_one_that_its_initializer_reads() {
    for body in
        ["char a = 1;\ndouble b = a;\nchar c = b;", "S() : a(1), b(a), c(b) {}\nchar a;\ndouble b;\nchar c;"]
    {
        let folder = Folder::with(&[("s.hpp", &format!("struct S {{\n{body}\n}};\n"))]);
        assert_has(&folder.run("advise s.hpp --patch", 1).1, "they name one another");
    }
}

#[test]
fn without_the_headers_text_there_is_only_the_order() {
    let folder = Folder::with(&[("s.hpp", "struct S {\nchar a;\ndouble b;\nchar c;\n};\n")]);
    folder.dump("s");
    folder.0.write("s.hpp", "struct S {\nchar first;\ndouble b;\nchar c;\n};\n");
    assert_has(&folder.run("advise s.json --patch", 1).1, "has changed since the dump");
    fs::remove_file(folder.path().join("s.hpp")).unwrap();
    let better = &folder.json("advise s.json --json")["records"][0]["better_order"];
    assert_eq!((&better["order"], &better["members"]), (&["b", "a", "c"].into(), &"".into()));
}

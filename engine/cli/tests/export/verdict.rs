//! What an export says beforehand of checkpoints.

use std::process::Command;

use cxxray_testkit::{Compiler, run};

use crate::Project;

const SHAPES: &str = "struct Point { int x; };
struct Polygon { Point* corners; int corner_count; };
struct Scene { Polygon* first; };";

#[test]
fn it_says_what_each_class_needs_and_the_proposed_line_mends_it() {
    let scratch = Project::new("");
    let header = scratch.clang.write("model.hpp", SHAPES);
    let report = scratch.export(&header, &[]);
    assert!(report.contains("1 of 3 classes can be checkpointed as they are."), "{report}");
    let proposed = scratch.read("io_model.proposed.txt");
    let line = "Polygon::corners // [Length(corner_count)]";
    assert!(proposed.contains(&format!("model.hpp:2: corner_count is named like its count\n// {line}\n")));
    assert!(proposed.ends_with("// Scene: see Polygon\n"), "{proposed}");

    let side_file = scratch.clang.write("side.txt", proposed.replace(&format!("// {line}"), line));
    let report = scratch.export(&header, &["--annotations", &side_file.to_string_lossy()]);
    assert!(report.contains("Every class can be checkpointed as it is."), "{report}");
    let printed = scratch.run(
        &Compiler::clang(),
        r#"Polygon polygon{new Point[2]{{1}, {2}}, 2};
        manager.adopt_reachable(manager.add("polygon", polygon));
        assert(manager.write(std::cout));"#,
    );
    assert!(printed.contains("cxxray_heap_0[1].x = 2 ;"), "{printed}");
}

#[test]
fn an_installed_librarys_code_shows_its_arrays() {
    let scratch = Project::new("");
    let library = scratch.clang.write(
        "ring.hpp",
        "struct Cell { int x; };
        struct Ring { Cell* start; Cell* owner; int at(int i) const { return start[i].x + owner->x; } };
        template <class T> struct Pool { T* first; ~Pool() { delete[] first; } };
        struct Span {
            Span(int n) : made(new Cell[n]) { if (n > 1 && (assigned = new Cell[n]) != nullptr) {} }
            int step() { return 1 + (cursor++)->x + (moved += 2)->x + *&(added + 1)->x; }
            Cell *made, *assigned, *cursor, *moved, *added, *given = new Cell[2];
        };",
    );
    let dump =
        scratch.clang.dump("#include \"ring.hpp\"\nstruct Game { Ring ring; Pool<Cell> pool; Span span; };");
    let dump = String::from_utf8(dump).unwrap().replace(library.to_str().unwrap(), "/usr/include/ring.hpp");
    let mut export = Command::new(env!("CARGO_BIN_EXE_cxxray"));
    run(export.arg("export").arg(scratch.clang.write("model.json", dump)).arg("-o").arg(scratch.bundle()));
    let proposed = scratch.read("io_model.proposed.txt");
    assert!(
        proposed.contains("/usr/include/ring.hpp:2: it is indexed or stepped\n// Ring::start"),
        "{proposed}"
    );
    assert!(proposed.contains("it is given to new[] or delete[]\n// Pool<Cell>::first"), "{proposed}");
    for member in ["made", "assigned", "cursor", "moved", "added", "given"] {
        assert!(proposed.contains(&format!("// Span::{member} // [Length(")), "{member}\n{proposed}");
    }
    assert!(!proposed.contains("Ring::owner"), "{proposed}");
}

//! What an export says beforehand of checkpoints.

use cxxray_testkit::Compiler;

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

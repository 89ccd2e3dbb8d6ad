//! `cxxray diff` of two checkpoints.

use serde_json::json;

use crate::Folder;

const WORLD: &str = "#include <memory>\n#include <vector>
    struct Entity { int id; double mass; Entity* target; };
    struct World { std::vector<std::unique_ptr<Entity>> entities; };";

/// Saves, in a format, a world in which every entity aims at the last.
fn save(folder: &Folder, name: &str, format: &str, entities: impl Iterator<Item = (usize, f64)>) {
    let entities: Vec<_> = entities.collect();
    let mut text = format!("World world; RESIZE_STL world.entities = {};\n", entities.len());
    for (index, (id, mass)) in entities.iter().enumerate() {
        let (it, last) = (format!("cxxray_heap_{index}"), entities.len() - 1);
        text += &format!("Entity {it}; world.entities[{index}] = &{it}; {it}.id = {id}; {it}.mass = {mass};");
        text += &format!("{it}.target = &cxxray_heap_{last};\n");
    }
    folder.0.write("typed.txt", text);
    let output = folder
        .command(&format!("preview world.json --restore typed.txt --format {format}"))
        .output()
        .unwrap();
    folder.0.write(name, output.stdout);
}

#[test]
fn removing_one_entity_in_a_thousand_is_one_difference_in_any_format() {
    let folder = Folder::with(&[("world.hpp", WORLD)]);
    folder.dump("world");
    let all = || (0..1000).map(|id| (id, 1.5));
    save(&folder, "all", "checkpoint", all());
    for format in ["checkpoint", "graph", "json", "binary"] {
        save(&folder, "same.json", format, all());
        assert_eq!(folder.run("diff all same.json", 0).0, "");
        save(&folder, "fewer", format, all().filter(|entity| entity.0 != 400));
        let (printed, _) = folder.run("diff all fewer", 1);
        assert!(
            printed.starts_with("world.entities[400]: removed") && printed.lines().count() == 1,
            "{printed}"
        );
    }
}

#[test]
fn numbers_may_differ_within_a_tolerance() {
    let folder = Folder::with(&[("world.hpp", WORLD)]);
    folder.dump("world");
    save(&folder, "old", "binary", [(1, 100.0), (2, 5.0)].into_iter());
    save(&folder, "new", "json", [(1, 100.001), (2, 5.0)].into_iter());
    let report: serde_json::Value = serde_json::from_str(&folder.run("diff old new --json", 1).0).unwrap();
    assert_eq!(
        report,
        json!({"differences": [{"path": "world.entities[0].mass", "old": "100", "new": "100.001"}]})
    );
    for (flags, status) in
        [("--tolerance 0.01", 0), ("--tolerance 1e-4", 1), ("--relative-tolerance 1e-4", 0)]
    {
        folder.run(&format!("diff old new {flags}"), status);
    }
}

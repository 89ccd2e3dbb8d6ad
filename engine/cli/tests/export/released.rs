//! Files that the first release wrote, for classes of which more is saved today.

use std::fs;
use std::process::Command;

use cxxray_testkit::{Compiler, run};

use crate::{Project, project};

const FOLDER: &str = "engine/cli/tests/export/released";

#[test]
fn each_format_restores_and_leaves_the_members_that_it_lacks() {
    let scratch = Project::new("");
    let header = fs::read_to_string(project(FOLDER).join("plant.hpp")).unwrap();
    scratch.export_source("model.hpp", &header);
    let body = r#"const auto check = [](const cxxray::Result& result, const Plant* plant) {
            std::cerr << result.message();
            assert(result && plant->name == "north" && plant->valves.at(1).id == 2 && plant->spare->id == 3);
            assert(*plant->level == 2.5 && plant->note == std::string("old"));
            assert(plant->period.count() == 20 && plant->valves[0].delay.count() == 4 && plant->scale == halve);
        };
        cxxray::TextAgent text;
        cxxray::GraphAgent graph;
        cxxray::JsonAgent json;
        cxxray::ImageAgent image;
        const std::pair<cxxray::Agent*, std::string> formats[] = {
            {&text, "chkpnt"}, {&graph, "graph"}, {&json, "json"}, {&image, "image"}};
        for (const auto& [agent, ending] : formats) {
            cxxray::Manager reader;
            Plant plant;
            reader.add("plant", plant);
            reader.set_agent(agent);
            check(reader.restore_file("plant-1." + ending), &plant);
        }
        cxxray::Image loaded;
        const cxxray::Result result = loaded.load_file("plant-1.image");
        check(result, loaded.root<Plant>());"#;
    run(Command::new(scratch.build(&Compiler::clang(), "", body)).current_dir(project(FOLDER)));

    for ending in ["chkpnt", "graph", "json", "image"] {
        let mut preview = Command::new(env!("CARGO_BIN_EXE_cxxray"));
        preview.args(["preview", "plant.hpp", "--restore", &format!("plant-1.{ending}")]);
        let shown = run(preview.current_dir(project(FOLDER)));
        assert!(shown.contains("plant.valves[1].id = 2 ;"), "{ending}: {shown}");
    }
}

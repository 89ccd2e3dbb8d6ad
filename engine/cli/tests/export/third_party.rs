//! Other people's objects resume exactly, or are refused.

use std::fs;
use std::process::Command;

use cxxray_testkit::{Compiler, run};

use crate::{Project, project};

const EIGEN: &str = "-isystem /usr/include/eigen3";

#[test]
fn the_monte_carlo_example_resumes_in_a_new_process_bit_for_bit() {
    let (scratch, example) = (Project::new(EIGEN), project("engine/runtime/example/monte_carlo"));
    let report = scratch.export(&example.join("walk.hpp"), &[]);
    assert!(report.contains("Every class can be checkpointed"), "{report}");
    let sources = ["main.cpp", "tables.cpp"].map(|name| example.join(name));
    let vectors = if cfg!(target_arch = "x86_64") { "-mavx" } else { "" };
    let flags = format!("{EIGEN} {vectors} -I{}", example.display());
    let program = Compiler::gcc().build(&scratch.bundle(), &[&sources[0], &sources[1]], &flags);
    let walk = |arguments: &[&str]| run(Command::new(&program).args(arguments).current_dir(scratch.bundle()));

    let uninterrupted = walk(&["400"]);
    assert_eq!(uninterrupted.lines().count(), 400);
    assert_eq!(walk(&["201", "save", "half.txt"]) + &walk(&["199", "resume", "half.txt"]), uninterrupted);
    assert!(scratch.read("half.txt").contains("walk.measure = \"walk::drift\" ;"));
}

#[test]
fn json_round_trips_through_the_adapter_in_the_guide() {
    let guide = fs::read_to_string(project("docs/guide/save-other-types.md")).unwrap();
    let adapter = guide.split("```cpp\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    assert!(adapter.lines().count() <= 20);
    let flags = "-isystem /usr/include/jsoncpp";
    let scratch = Project::new(flags);
    scratch.export_source("model.hpp", &format!("{adapter}\nstruct Job {{ Json::Value settings; }};"));
    let body = r#"Job job;
        job.settings["name"] = "a \"job\"";
        job.settings["steps"].append(0.1);
        manager.add("job", job);
        cxxray::TextAgent text;
        cxxray::GraphAgent graph;
        cxxray::JsonAgent json;
        cxxray::ImageAgent image;
        for (cxxray::Agent* agent : std::vector<cxxray::Agent*>{&text, &graph, &json, &image}) {
            std::stringstream file;
            manager.set_agent(agent);
            assert(manager.write(file));
            const Json::Value before = std::exchange(job.settings, 5);
            assert(manager.restore(file) && job.settings == before);
        }
        manager.set_agent(nullptr);
        assert(!manager.restore_text("job.settings = \"{\" ;") && job.settings.size() == 2);
        job.settings["steps"].append(std::stod("nan"));
        job.settings["steps"].append(-std::stod("inf"));
        std::stringstream file;
        assert(manager.write(file) && manager.restore(file));
        assert(job.settings["steps"][1].asDouble() != job.settings["steps"][1].asDouble());
        assert(job.settings["steps"][2].asDouble() == -std::stod("inf"));"#;
    run(&mut Command::new(scratch.build(&Compiler::clang(), &format!("{flags} -ljsoncpp"), body)));
}

/// Exports a header with no annotation, and checks that a write of `world` is refused for each of these members.
fn is_refused(header: &str, flags: &str, libraries: &str, setup: &str, members: &[&str]) {
    let scratch = Project::new(flags);
    scratch.export_source("model.hpp", header);
    let body = format!(
        r#"{setup}
        manager.adopt_reachable(manager.add("world", world));
        std::stringstream file;
        std::cout << manager.write(file).message();
        assert(file.str().empty());"#
    );
    let program = scratch.build(&Compiler::clang(), &format!("{flags} {libraries}"), &body);
    let (refusal, proposed) = (run(&mut Command::new(program)), scratch.read("io_model.proposed.txt"));
    for member in members {
        assert_eq!(refusal.matches(&format!("`{member} // ")).count(), 1, "{member}\n{refusal}");
        assert!(proposed.contains(&format!("// {member} // ")), "{member}\n{proposed}");
    }
}

#[test]
fn a_box2d_world_is_refused_with_the_members_at_fault() {
    is_refused(
        "#include <box2d/box2d.h>",
        "",
        "-lbox2d",
        "b2World world({0, -10});
         b2BodyDef definition;
         definition.type = b2_dynamicBody;
         b2CircleShape ball;
         ball.m_radius = 1;
         for (int index = 0; index < 3; ++index) world.CreateBody(&definition)->CreateFixture(&ball, 1);
         world.Step(0.1F, 8, 3);",
        &["b2BlockAllocator::m_chunks", "b2DynamicTree::m_nodes", "b2BroadPhase::m_moveBuffer"],
    );
}

#[test]
fn a_bullet_world_is_refused_with_the_members_at_fault() {
    is_refused(
        "#include <btBulletDynamicsCommon.h>",
        "-isystem /usr/include/bullet",
        "-lBulletDynamics -lBulletCollision -lLinearMath",
        "btDefaultCollisionConfiguration configuration;
         auto* dispatcher = new btCollisionDispatcher(&configuration);
         auto& world = *new btDiscreteDynamicsWorld(
             dispatcher, new btDbvtBroadphase, new btSequentialImpulseConstraintSolver, &configuration);
         for (int index = 0; index < 3; ++index) world.addRigidBody(new btRigidBody(1, nullptr, new btSphereShape(1)));
         world.stepSimulation(0.1F);",
        &["btAlignedObjectArray<btCollisionObject *>::m_data"],
    );
}

#[test]
fn a_tinyxml2_document_is_refused_with_the_members_at_fault() {
    is_refused(
        "#include <tinyxml2.h>",
        "",
        "-ltinyxml2",
        r#"tinyxml2::XMLDocument world;
        world.Parse("<a size='1'><b>text</b></a>");"#,
        &["tinyxml2::XMLDocument::_charBuffer"],
    );
}

//! Real libraries, with all their members accounted for.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use cxxray_import::Loader;
use cxxray_model::{Model, RecordId};
use cxxray_reflect::schema::{Reason, Schema, Selection, SideFile};
use cxxray_testkit::{Compiler, run};

use crate::{Project, project};

/// Builds and runs the export's self-test with both compilers.
fn agrees(scratch: &Project, flags: &str) {
    for compiler in [Compiler::gcc(), Compiler::clang()] {
        let program =
            compiler.build(&scratch.bundle(), &[Path::new("self_test.cpp")], &format!("-I.. {flags}"));
        let report = run(&mut Command::new(program));
        assert!(report.ends_with(" 0 differences\n") && !report.contains(" 0 samples"), "{report}");
    }
}

fn named_members(model: &Model, id: RecordId) -> usize {
    let Some(definition) = &model[id].definition else { return 0 };
    let fields = definition.fields.iter().map(|field| match model.as_record(field.ty) {
        Some(anonymous) if field.name.is_empty() => named_members(model, anonymous),
        _ => usize::from(!field.name.is_empty()),
    });
    definition.statics.len() + fields.sum::<usize>()
}

/// Checks that each member in scope is registered or omitted, and returns the reasons for omitting.
fn reasons(scratch: &Project, header: &Path) -> BTreeSet<Reason> {
    let mut loader = Loader::new();
    loader.push(&scratch.clang.dump_header(header)).expect("a dump");
    let model = loader.finish().expect("a whole dump");
    let schema = Schema::new(&model, &Selection::default(), &SideFile::default()).expect("a schema");
    let omitting = schema.omissions().iter().map(|omission| omission.record);
    let in_scope: BTreeSet<RecordId> = schema.records().map(|(_, info)| info.id).chain(omitting).collect();
    let members: usize = in_scope.into_iter().map(|id| named_members(&model, id)).sum();
    assert_eq!(schema.registered() + schema.omissions().len(), members);
    schema.omissions().iter().map(|omission| omission.reason).collect()
}

#[test]
fn the_sample() {
    let (scratch, header) = (Project::new(""), project("public/samples/rover.hpp"));
    let copy = scratch.clang.write("rover.hpp", fs::read(header).expect("the sample"));
    assert!(scratch.export(&copy, &[]).ends_with(" 0 omitted\n"));
    agrees(&scratch, "");
}

#[test]
fn tinyxml2() {
    let scratch = Project::new("");
    let header = scratch.clang.write("xml.hpp", "#include <tinyxml2.h>");
    scratch.export(&header, &[]);
    agrees(&scratch, "-ltinyxml2");
    assert_eq!(
        reasons(&scratch, &header),
        [Reason::LibraryType, Reason::NotInstantiated, Reason::UndefinedStatic].into()
    );
}

#[test]
fn box2d_beside_another_export() {
    let scratch = Project::new("");
    scratch
        .export_source("game.hpp", "#include <box2d/b2_math.h>\nstruct Player { b2Vec2 spawn; int lives; };");
    let header = scratch.clang.write("physics.hpp", "#include <box2d/box2d.h>");
    scratch.export(&header, &[]);
    agrees(&scratch, "-lbox2d");
    assert_eq!(reasons(&scratch, &header), [Reason::IncompleteType, Reason::UndefinedStatic].into());

    scratch.clang.write("bundle/other.cpp", "#include \"io_game.hpp\"\n");
    scratch.clang.write(
        "bundle/main.cpp",
        r#"#include "io_game.hpp"
        #include "io_physics.hpp"
        #include "MemoryManagement/MemoryManager.hpp"
        #include <cassert>
        int main() {
            DataTypeInator types;
            MemoryManager manager(&types);
            populate_type_dictionary(&types);
            auto* body = static_cast<b2BodyDef*>(manager.declare_var("b2BodyDef body"));
            body->type = b2_dynamicBody;
            body->position.Set(0.1f, -6378137.0f);
            body->bullet = true;
            body->awake = false;
            body->userData.pointer = UINTPTR_MAX;
            *static_cast<Player*>(manager.declare_var("Player player")) = {{1, 2}, 3};
            std::stringstream stream;
            manager.write_checkpoint(stream);

            MemoryManager other(&types);
            assert(other.restore_checkpoint(stream));
            body = static_cast<b2BodyDef*>(other.getAllocInfoNamed("body")->getStart());
            assert(body->type == b2_dynamicBody && body->position == b2Vec2(0.1f, -6378137.0f));
            assert(body->bullet && !body->awake && body->userData.pointer == UINTPTR_MAX);
            auto* player = static_cast<Player*>(other.getAllocInfoNamed("player")->getStart());
            assert(player->spawn.y == 2 && player->lives == 3);
        }"#,
    );
    let sources = [Path::new("main.cpp"), Path::new("other.cpp")];
    run(&mut Command::new(Compiler::clang().build(&scratch.bundle(), &sources, "-I.. -lbox2d")));
}

#[test]
#[ignore = "takes minutes; `make test-compilers` runs it"]
fn eigen_sdl_and_linux() {
    let linux = ["bpf", "if_ether", "input", "perf_event", "tcp", "usb/ch9", "videodev2"];
    for (language, flags, source) in [
        (
            "",
            "-isystem /usr/include/eigen3",
            "#include <Eigen/Geometry>\nstruct Body { Eigen::Vector3d position; Eigen::Quaterniond attitude; \
             Eigen::Isometry3d mount; }; struct Plain { int id; };"
                .to_owned(),
        ),
        ("-x c -std=gnu11", "-DSDL_DISABLE_IMMINTRIN_H", "#include <SDL2/SDL.h>".to_owned()),
        ("-x c -std=gnu11", "", linux.map(|name| format!("#include <linux/{name}.h>\n")).concat()),
    ] {
        let scratch = Project::new(&format!("{language} {flags}"));
        scratch.export_source("library.h", &source);
        agrees(&scratch, flags);
    }
}

//! The shape of the workspace, and of the API that it promises.

use std::process::Command;

use cxxray_engine::casts::Subobjects;
use cxxray_engine::layout::{Layouts, Settings};
use cxxray_engine::model::{Decl, Model};
use cxxray_engine::tree::Ast;
use cxxray_engine::{Conflict, LoadError};
use cxxray_testkit::Clang;
use serde_json::Value;

/// Each may use only those before it.
const CRATES: [&str; 10] = [
    "cxxray-testkit",
    "cxxray-model",
    "cxxray-layout",
    "cxxray-import",
    "cxxray-reflect",
    "cxxray-export",
    "cxxray-protocol",
    "cxxray-explorer",
    "cxxray-engine",
    "cxxray",
];

#[test]
fn crates_depend_one_way() {
    let metadata = cxxray_testkit::run(Command::new(env!("CARGO")).args([
        "metadata",
        "--no-deps",
        "--format-version=1",
    ]));
    let metadata: Value = serde_json::from_str(&metadata).unwrap();
    let used_by = |name: &str| -> Vec<&str> {
        let package = metadata["packages"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
        let names = package["dependencies"].as_array().unwrap().iter().filter_map(|it| it["name"].as_str());
        names.filter(|name| name.starts_with("cxxray")).collect()
    };
    for (rank, name) in CRATES.into_iter().enumerate() {
        assert!(
            used_by(name).iter().all(|used| CRATES[..rank].contains(used)),
            "{name} uses {:?}",
            used_by(name)
        );
    }
    assert_eq!(used_by("cxxray-protocol"), [""; 0]);
    assert_eq!(used_by("cxxray-page"), ["cxxray-protocol", "cxxray-wire"]);
}

/// `Model`'s methods for importing must need no trait in scope and no type annotation.
#[test]
fn the_manuals_calls_compile_as_written() -> Result<(), Box<dyn std::error::Error>> {
    let dump = Clang::default().dump("struct Base { int a; }; struct Child : Base { char b; };");
    let mut model = Model::from_dump(&dump)?;
    model.merge(&Ast::open(std::io::Cursor::new(dump))?.load_model()?)?;
    assert_eq!(model.conflicts().iter().map(|it| it.describe(&model)).collect::<String>(), "");
    assert_eq!(model.conflicts(), Vec::<Conflict>::new());
    assert!(Model::from_dump(b"").unwrap_err().to_string().contains("empty"));
    assert!(matches!(Model::from_dump(b""), Err(LoadError::Empty)));

    let layouts = Layouts::new(&model, Settings::default());
    let (child, _) =
        model.records().filter(|(id, _)| model.is_mine(Decl::Record(*id))).last().ok_or("no record")?;
    assert_eq!(layouts.record(child).map(|layout| layout.size), Some(8));
    assert_eq!(Subobjects::of(&model, &layouts, child).ok_or("too many bases")?.all().len(), 2);
    Ok(())
}

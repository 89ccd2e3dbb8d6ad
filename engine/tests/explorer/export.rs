//! The export panel.

use cxxray_protocol::export::{ExportChoices, PreviewExport, ZipExport};
use cxxray_testkit::Clang;

use crate::Page;

#[test]
fn ticks_choose_the_scope_and_the_zip_is_the_same_each_time() {
    let clang = Clang::default();
    let part = clang.write("parts/part.hpp", "struct Part { int id; void (Part::*hook)(); };");
    let mut page = Page::of_dump(&clang.dump("#include \"parts/part.hpp\"\nstruct Whole { double mass; };"));
    let bundle = page.ask(PreviewExport::default()).bundle.expect("a bundle");
    assert_eq!((bundle.file.as_str(), bundle.types, bundle.members), ("io_model.hpp", 2, 2));
    assert_eq!(bundle.includes, ["\"model.hpp\""]);
    assert_eq!(bundle.omissions[0].name, "Part::hook");
    assert!(bundle.files.iter().any(|file| file == "self_test.cpp"));

    let mut choices =
        ExportChoices { ticks: vec![(part.display().to_string(), false)], ..Default::default() };
    let preview = page.ask(PreviewExport { choices: choices.clone(), ..Default::default() });
    assert_eq!(preview.scope[0].is_chosen, None);
    assert_eq!(preview.bundle.expect("a bundle").types, 1);
    let mut zip = || page.ask(ZipExport { choices: choices.clone(), date: (2020, [2, 29, 12, 0, 0]) }).bytes;
    assert!(zip().starts_with(b"PK") && zip() == zip());

    choices.ticks.push((preview.scope[0].path.clone(), false));
    let preview = page.ask(PreviewExport { choices, ..Default::default() });
    assert_eq!(preview.bundle.err().map(|it| it.to_string()).as_deref(), Some("Tick at least one file."));
}

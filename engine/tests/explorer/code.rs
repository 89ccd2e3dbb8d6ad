//! Source that the page compiles itself. Native clang stands in for the page's.

use std::rc::Rc;

use cxxray_engine::Archive;
use cxxray_engine::layout::Settings;
use cxxray_engine::model::Model;
use cxxray_explorer::{Original, Originals};
use cxxray_model::STAND_IN_LIBRARY;
use cxxray_protocol::code::{AddTarget, KeepCode, KeepFiles, ListLackedTargets, ReadCode, ShowLines};
use cxxray_protocol::compare::{CompareTargets, CompareType, Other};
use cxxray_protocol::dump::{DumpId, Summarize};
use cxxray_protocol::export::{ExportChoices, PreviewExport};
use cxxray_protocol::saving::SaveFile;
use cxxray_protocol::share::MakeLink;
use cxxray_testkit::Clang;

use crate::Page;
use crate::saving::read;

const SOURCE: &str = "struct S { char c;\n#ifdef __AVR__\nchar only_here[5];\n#endif\nlong l; };";

fn typed(path: &str, text: &str) -> KeepCode {
    KeepCode("{}".to_owned(), vec![(path.to_owned(), text.to_owned())])
}

fn compiled(source: &str) -> Page {
    let mut page = Page::default();
    page.0.start_code(Page::DUMP, "pasted.hpp");
    page.ask(typed("pasted.hpp", source));
    page.open(Page::DUMP, &Clang::default().dump(source));
    page
}

/// Each note as `line key figure +padding`.
fn notes(page: &mut Page, shown: &str) -> Vec<String> {
    let path = page.describe(shown).location.unwrap().path;
    let lines = page.ask(ShowLines { path, shown: Some(shown.to_owned()), is_hex: false });
    lines
        .notes
        .iter()
        .map(|it| format!("{} {} {} +{}", it.line, it.key, it.figure, it.padding_bits))
        .collect()
}

#[test]
fn each_line_has_the_offsets_of_its_own_members() {
    let mut page = compiled(
        "struct Base { int b; };
        struct S : Base {
            char c;
            short w, x, y, z;
            union {
                double d;
            };
            unsigned low : 3;
        };
        static_assert(sizeof(S) == 32 && __builtin_offsetof(S, d) == 16 && __builtin_offsetof(S, w) == 6);",
    );
    let expected = [
        "1 Base 4 B +0",
        "2 S 32 B +0",
        "3 S 4 +8",
        "4 S 6 8 10 … +16",
        "5 S 16 +0",
        "6 S 16 +0",
        "8 S 24:0 +61",
    ];
    assert_eq!(notes(&mut page, "S"), expected);
}

#[test]
fn a_template_has_the_offsets_of_the_instance_in_view() {
    let mut page = compiled("template <class T> struct P {\nT a;\nT b; };\nP<char> c; P<int> i;");
    assert_eq!(notes(&mut page, "P<int>")[2], "3 P<int> 4 +0");
    assert_eq!(notes(&mut page, "P<char>")[2], "3 P<char> 1 +0");
}

#[test]
fn another_target_is_compiled_and_never_a_what_if() {
    let mut page = compiled(SOURCE);
    let on = |target: &str| CompareType {
        key: "S".to_owned(),
        other_key: None,
        other: Other { dump: Page::DUMP, is_older: false },
        other_target: Some(target.to_owned()),
    };
    assert_eq!(page.ask(ListLackedTargets(None)).len(), 39);
    assert!(page.try_ask(on("avr")).is_err());

    let mut model = Model::from_dump(&Clang::default().flags("--target=avr -w").dump(SOURCE)).unwrap();
    model.origin.triple = Some("avr".to_owned());
    let file = Archive::write(&model, &Settings::default(), &Default::default());
    page.ask(AddTarget("avr".to_owned(), Ok(file.into())));
    page.ask(AddTarget("msp430".to_owned(), Err("no luck.".to_owned())));
    let [_, avr] = page.ask(on("avr")).sides;
    assert_eq!((avr.extent.unwrap().size, avr.is_what_if), (10, false));
    assert_eq!(page.try_ask(on("msp430")).unwrap_err(), "The code does not compile for msp430: no luck.");
    let table = page.ask(CompareTargets { key: "S".to_owned() });
    assert!(
        table.summary.contains("on 2 targets") && table.summary.ends_with("no luck."),
        "{}",
        table.summary
    );

    page.open(Page::DUMP, &Clang::default().dump(SOURCE));
    assert_eq!(page.ask(ListLackedTargets(Some("avr".to_owned()))), ["avr"]);
    assert!(Page::of(SOURCE).ask(ListLackedTargets(None)).is_empty());
}

#[test]
fn the_source_is_saved_and_a_merge_has_none() {
    let mut page = compiled(SOURCE);
    page.ask(KeepFiles(vec!["a.h".to_owned()], vec![1, 2].into()));
    let mut again = Page::default();
    again.0.open(Page::DUMP, "saved.cxxray", read(&page.ask(SaveFile)));
    assert_eq!(again.ask(ReadCode), (typed("pasted.hpp", SOURCE), vec![1, 2].into()));

    let mut merged = Page::default();
    merged.0.open(DumpId(2), "saved.cxxray", read(&page.ask(SaveFile)));
    merged.open(DumpId(3), &Clang::default().dump("struct T {};"));
    merged.0.merge(Page::DUMP, "both", &[DumpId(2), DumpId(3)]).unwrap();
    assert!(!merged.ask(Summarize).has_code);
}

#[test]
fn a_link_has_dropped_files_only_when_asked_and_small() {
    let mut page = compiled(SOURCE);
    let link = |page: &mut Page, wants_source| page.ask(MakeLink { key: "S".to_owned(), wants_source });
    assert_eq!(link(&mut page, None).has_source, Some(true));
    assert_eq!(link(&mut page, Some(false)).has_source, Some(false));
    page.ask(KeepFiles(vec!["secret.h".to_owned()], vec![1].into()));
    assert_eq!(link(&mut page, None).has_source, Some(false));
    assert_eq!(link(&mut page, Some(true)).contents[0].1, ["secret.h", "pasted.hpp"]);
    page.ask(KeepFiles(Vec::new(), vec![1; 40_000].into()));
    assert_eq!(link(&mut page, Some(true)).has_source, None);
}

/// The text that clang was given, under any path.
struct Compiled;

impl Originals for Compiled {
    fn dump(&self, _: u32) -> Option<Original> {
        None
    }

    fn header(&self, _: &str) -> Option<Vec<u8>> {
        Some(SOURCE.into())
    }

    fn dropped_path(&self, path: &str) -> Option<String> {
        Some(path.to_owned())
    }
}

#[test]
fn an_export_has_the_text_that_compiled_and_only_inside_its_folder() {
    let mut page = compiled(SOURCE);
    let preview = |file: &str| PreviewExport {
        choices: ExportChoices::default(),
        toggled: Vec::new(),
        file: Some(file.to_owned()),
    };
    let own = page.describe("S").location.unwrap().path;
    page.ask(typed(&own, "struct Broken {"));
    assert!(page.ask(preview("")).bundle.is_err());

    page.0.attach(Page::DUMP, Rc::new(Compiled));
    for (path, exported) in
        [("a/b.h", "a/b.h"), ("../../b.h", "b.h"), ("//b.h", "b.h"), ("cxxray.hpp", "edited/cxxray.hpp")]
    {
        page.ask(typed(path, "struct Broken {"));
        assert_eq!(page.ask(preview(exported)).bundle.unwrap().text, SOURCE, "{path}");
    }
}

#[test]
fn only_a_layout_that_holds_the_stand_in_library_says_so() {
    let source = "#include <array>\n#include <optional>
        struct Holds { std::array<std::optional<int>, 2> all; }; struct Heir : Holds {};
        struct Points { std::optional<int>* one; std::array<int, 2> two; };";
    let mut model = Model::from_dump(&Clang::default().dump(source)).unwrap();
    let mut page = Page::default();
    page.0.open(Page::DUMP, "own", model.clone());
    assert!(page.describe("Holds").notes.is_empty());

    model.origin.facts.insert(STAND_IN_LIBRARY.to_owned(), 1);
    page.0.open(Page::DUMP, "bundled", model);
    assert!(page.describe("Heir").notes[0].starts_with("This has std::optional as the page's libc++"));
    assert!(page.describe("Points").notes.is_empty());
}

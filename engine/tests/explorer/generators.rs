//! The editor of generators, and their way into a workspace and an export.

use cxxray_engine::layout::Settings;
use cxxray_engine::model::Model;
use cxxray_engine::{Archive, Sections};
use cxxray_protocol::export::PreviewExport;
use cxxray_protocol::generators::{Change, ChangeGenerator, ListClasses, ListGenerators, Run, RunGenerator};
use cxxray_protocol::saving::{RestoreWork, StoreWork};
use cxxray_testkit::Clang;

use crate::Page;

const FAMILY: &str = "struct Base { int a; }; struct Child : Base {}; struct Other {};";

impl Page {
    fn change(&mut self, name: &str, change: Change) -> Result<String, String> {
        self.try_ask(ChangeGenerator { name: name.to_owned(), change })
    }

    fn run(&mut self, name: &str) -> Run {
        self.ask(RunGenerator { name: name.to_owned(), file: None })
    }

    fn exported_files(&mut self) -> Result<Vec<String>, String> {
        self.ask(PreviewExport::default())
            .bundle
            .map(|bundle| bundle.files)
            .map_err(|error| error.to_string())
    }

    fn restore_generators(&mut self, section: &str) {
        let sections = Sections::from([("generators".to_owned(), section.into())]);
        self.ask(RestoreWork { bytes: Archive::write(&Model::default(), &Settings::default(), &sections) });
    }
}

#[test]
fn a_generator_is_written_picked_for_stored_and_exported() {
    let dump = Clang::default().dump(FAMILY);
    let mut page = Page::of_dump(&dump);
    assert_eq!(page.change("mine", Change::Create(None)).unwrap(), "mine");
    assert_eq!(page.change("RTTR", Change::Create(None)).unwrap(), "RTTR-2");
    assert!(page.run("mine").text.contains("//     int a\n"));

    page.change("mine", Change::Edit("\n{{ oops }}".to_owned())).unwrap();
    page.change("mine", Change::Export(true)).unwrap();
    assert_eq!(page.run("mine").problems[0].template_line, Some(2));
    assert!(page.exported_files().unwrap_err().starts_with("mine:2: error: `oops` is not defined."));

    page.change("mine", Change::Edit("{{ classes | join(' ') }}".to_owned())).unwrap();
    page.change("mine", Change::Pick("Base".to_owned(), true)).unwrap();
    page.change("mine", Change::Rename("names.txt".to_owned())).unwrap();
    page.change("RTTR-2", Change::Delete).unwrap();
    assert!(page.change("names.txt", Change::Rename("../x".to_owned())).is_err());
    assert!(page.change("rttr", Change::Delete).is_err());

    let bytes = page.ask(StoreWork).into_vec();
    let mut page = Page::of_dump(&dump);
    page.ask(RestoreWork { bytes });
    let own: Vec<String> = page
        .ask(ListGenerators)
        .into_iter()
        .filter(|row| row.summary.is_none())
        .map(|row| row.name)
        .collect();
    assert_eq!(own, ["names.txt"]);
    assert_eq!(page.run("names.txt").text, "Base Child");
    let choice = page.ask(ListClasses { name: "names.txt".to_owned(), filter: "chi".to_owned() });
    assert_eq!((choice.chosen, choice.rows[0].reason.as_deref()), (Some(2), Some("derives from Base")));
    assert_eq!(page.exported_files().unwrap()[..2], ["io_model.hpp", "names.txt"]);
}

#[test]
fn the_first_format_reads_and_a_later_one_is_kept() {
    let sample = r#"{"version":1,"generators":[
        {"name":"mine","source":"{{ classes[0] }}","is_exported":false,"picked":["Other"]},
        {"name":"enum-names","source":null,"is_exported":true,"picked":[]}]}"#;
    let mut page = Page::of(FAMILY);
    page.restore_generators(sample);
    assert_eq!(page.run("mine").text, "Other");
    assert_eq!(page.exported_files().unwrap()[1], "model_enum_names.hpp");

    page.restore_generators(&sample.replace(":1,", ":2,"));
    let work = page.ask(StoreWork);
    assert!(page.change("new", Change::Create(None)).unwrap_err().contains("a later version"));
    assert_eq!(page.ask(StoreWork), work);
}

#[test]
fn a_copy_keeps_the_classes_of_its_original() {
    let mut page = Page::of("/// [Generate(rttr)]\nstruct Tagged {};\nstruct Picked {};\nstruct Other {};");
    page.change("rttr", Change::Pick("Picked".to_owned(), true)).unwrap();
    let name = page.change("my-rttr", Change::Copy("rttr".to_owned())).unwrap();
    let rows = page.ask(ListClasses { name, filter: String::new() }).rows;
    assert_eq!(
        rows.iter().filter(|it| it.is_picked).map(|it| &*it.name).collect::<Vec<_>>(),
        ["Picked", "Tagged"]
    );
}

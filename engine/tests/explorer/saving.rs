//! Merging, replacing, storing and saving.

use cxxray_engine::layout::Settings;
use cxxray_engine::model::Model;
use cxxray_engine::{Archive, Loader};
use cxxray_protocol::annotations::{Annotate, ShowAnnotations};
use cxxray_protocol::compare::{CompareType, Other};
use cxxray_protocol::dump::{DumpId, Summarize};
use cxxray_protocol::generators::{Change, ChangeGenerator, ListGenerators};
use cxxray_protocol::live::{Act, ShowRows};
use cxxray_protocol::saving::{RestoreWork, SaveFile, StoreModel, StoreWork};
use cxxray_protocol::settings::{Configure, Flag, Missing, Quantity, ShowSettings};
use cxxray_testkit::Clang;

use crate::Page;

pub(crate) fn read(bytes: &[u8]) -> Archive {
    let mut loader = Loader::new();
    loader.push(bytes).and_then(|()| loader.open(None)).expect("a file that loads")
}

fn flags(page: &mut Page) -> Vec<Flag> {
    page.ask(ShowSettings).flags.into_iter().filter_map(|(flag, is_on)| is_on.then_some(flag)).collect()
}

#[test]
fn merged_dumps_share_equal_types_and_report_the_others() {
    let mut page = Page::default();
    page.open(DumpId(2), &Clang::default().dump("struct Same { int i; }; struct S { int a; };"));
    page.open(DumpId(3), &Clang::default().dump("struct Same { int i; }; struct S { long a; };"));
    page.0.merge(Page::DUMP, "both", &[DumpId(2), DumpId(3)]).expect("dumps of one target");

    let summary = page.ask(Summarize);
    assert_eq!((summary.my_types, summary.units, summary.conflicts.len()), (3, 2, 1));
    let [key, other_key] = summary.conflicts[0].definitions.clone().map(|(link, _)| link.key);
    assert_eq!(page.describe(&other_key).conflicts[0].differences, summary.conflicts[0].differences);
    let question = CompareType {
        key,
        other_key: Some(other_key),
        other: Other { dump: Page::DUMP, is_older: false },
        other_target: None,
    };
    assert_eq!(page.ask(question).rows[0].difference, "resized, retyped");
}

#[test]
fn dumps_with_different_flags_do_not_merge() {
    let dump = Clang::default().dump("enum E { a };");
    let mut page = Page::of_dump(&dump);
    page.ask(Configure::Flag(Flag::ShortEnums, true));
    page.open(DumpId(2), &dump);
    assert!(
        page.0
            .merge(DumpId(3), "both", &[Page::DUMP, DumpId(2)])
            .unwrap_err()
            .to_string()
            .contains("-fshort-enums")
    );
}

#[test]
fn work_is_stored_apart_from_the_model_and_saved_with_it() {
    let mut archive = read(&Clang::default().dump("struct S { wchar_t w; };"));
    let mut page = Page::default();
    page.0.open(Page::DUMP, "model.json", archive.model.clone());
    assert!(page.ask(StoreWork).is_empty());

    archive.sections.insert("from a later release".to_owned(), vec![1, 2]);
    page.0.open(Page::DUMP, "model.json", archive);
    page.ask(Configure::Flag(Flag::ShortWchar, true));
    let mut restored = Page::default();
    restored.0.open(Page::DUMP, "model.json", read(&page.ask(StoreModel)));
    restored.ask(RestoreWork { bytes: page.ask(StoreWork).into_vec() });

    let saved = read(&restored.ask(SaveFile));
    assert!(saved.settings.short_wchar && !saved.model.find("S").is_empty());
    assert_eq!(saved.sections["from a later release"], [1, 2]);
}

#[test]
fn a_new_model_keeps_the_users_flags_unless_it_was_compiled_otherwise() {
    let dump = Clang::default().dump("struct S { int i; };");
    let mut page = Page::of_dump(&dump);
    page.ask(Configure::Flag(Flag::ShortWchar, true));
    page.open(Page::DUMP, &dump);
    assert_eq!(flags(&mut page), [Flag::ShortWchar]);

    let mut recompiled = Archive::from(Model::from_dump(&dump).expect("a dump that loads"));
    recompiled.settings = Settings { short_enums: true, ..Settings::default() };
    page.0.open(Page::DUMP, "model.json", recompiled);
    assert_eq!(flags(&mut page), [Flag::ShortEnums]);
    page.open(Page::DUMP, &dump);
    assert_eq!(flags(&mut page), []);
}

#[test]
fn objects_and_annotations_are_saved_and_damaged_ones_are_not_lost() {
    let mut page = Page::of("struct S { double mass; };");
    page.ask(Annotate::SideFile("S::mass // (kg)".to_owned()));
    assert_eq!(page.ask(Act::Declare("S cargo".to_owned())), None);
    let file = page.ask(SaveFile);

    let mut opened = Page::default();
    opened.0.open(Page::DUMP, "model.cxxray", read(&file));
    assert_eq!(opened.ask(ShowRows { range: 0..1 }).rows[0].id, "cargo");
    assert_eq!(opened.ask(ShowAnnotations { key: "S".to_owned() }).members[0].notes.units, "kg");

    let (mut newer, mut opened) = (read(&file), Page::default());
    newer.sections.insert("objects".to_owned(), vec![99]);
    opened.0.open(Page::DUMP, "model.cxxray", newer);
    assert!(opened.ask(Summarize).warnings[0].contains("newer version"));
    assert_eq!(read(&opened.ask(SaveFile)).sections["objects"], [99]);
}

/// The merge of two workspaces, after `work` has been done on each.
fn merged(sources: [&str; 2], work: impl Fn(&mut Page, usize)) -> Page {
    let mut both = Page::default();
    for (index, source) in sources.into_iter().enumerate() {
        let mut page = Page::of(source);
        work(&mut page, index);
        both.0.open(DumpId(2 + index as u32), "part.cxxray", read(&page.ask(SaveFile)));
    }
    both.0.merge(Page::DUMP, "both", &[DumpId(2), DumpId(3)]).expect("dumps of one target");
    both
}

#[test]
fn a_merge_keeps_the_objects_and_generators_of_both() {
    let mut page = merged(["struct S { int a; };"; 2], |page, index| {
        page.ask(Act::Declare("S s".to_owned()));
        page.ask(Act::Enter { row: "s.a".to_owned(), text: index.to_string(), continues: false });
        page.ask(ChangeGenerator {
            name: "mine".to_owned(),
            change: Change::Create(Some(index.to_string())),
        });
    });
    page.ask(Act::Select("s_2.a".to_owned()));
    let rows = page.ask(ShowRows { range: 0..9 });
    let values: Vec<String> = rows.rows.iter().map(|row| format!("{} {}", row.id, row.text)).collect();
    assert_eq!(values, ["s s", "s.a 0", "s_2 s_2", "s_2.a 1"]);
    assert_eq!(rows.notices, ["Both had an object named `s`. The later one is now `s_2`."]);
    let own: Vec<String> =
        page.ask(ListGenerators).into_iter().filter(|it| it.summary.is_none()).map(|it| it.name).collect();
    assert_eq!(own, ["mine", "mine-2"]);
}

#[test]
fn a_typed_value_stays_on_its_own_type_in_a_merge() {
    let packed = |members: &str| format!("#pragma pack(2)\nstruct P {{ char c; {members} }};");
    let (narrow, wide) = (packed("int i;"), packed("double d;"));
    for (sources, typed, sizes) in [
        ([&narrow, &wide], [Some(2), Some(4)], [6, 12]),
        ([&narrow, &narrow], [Some(2), Some(4)], [6, 8]),
        ([&narrow, &wide], [None, Some(4)], [5, 12]),
        ([&narrow, &wide], [Some(2), None], [6, 9]),
    ] {
        let mut page = merged(sources.map(String::as_str), |page, index| {
            page.ask(Configure::Supply(
                Missing { subject: "P".to_owned(), quantity: Quantity::Pack },
                typed[index],
            ));
        });
        assert_eq!(
            ["P", "P #2"].map(|key| page.describe(key).extent.expect("a size").size),
            sizes,
            "{typed:?}"
        );
    }
}

#[test]
fn of_two_types_of_one_name_the_first_holds_the_objects_and_the_losses_are_named() {
    let mut page = merged(["struct S { int a; };", "struct S { int b; };"], |page, index| {
        let (name, member) = [("first", "a"), ("second", "b")][index];
        page.ask(Act::Declare(format!("S {name}")));
        page.ask(Act::Enter { row: format!("{name}.{member}"), text: "5".to_owned(), continues: false });
    });
    let rows = page.ask(ShowRows { range: 0..9 });
    assert_eq!((rows.total, rows.rows[1].text.as_str()), (4, "5"));
    assert_eq!(rows.notices[1..], ["second.b: `S` has no registered member `b`"]);
}

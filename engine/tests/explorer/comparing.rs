//! Comparisons, vtables, and what is shared of both.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use cxxray_engine::Loader;
use cxxray_protocol::compare::{CompareTargets, CompareType, FindKin, ListChanges, Other};
use cxxray_protocol::dump::DumpId;
use cxxray_protocol::layout::{LayoutView, Mark};
use cxxray_protocol::settings::{Configure, Flag, InheritSettings};
use cxxray_protocol::share::{Form, MakeLink, View, WriteReport};
use cxxray_protocol::types::{ShowHierarchy, plain_text};
use cxxray_testkit::Clang;

use crate::Page;

const LATER: Other = Other { dump: DumpId(2), is_older: false };

fn two_dumps(old: &str, new: &str) -> Page {
    let mut page = Page::of(old);
    page.open(LATER.dump, &Clang::default().dump(new));
    page
}

fn question(key: &str) -> CompareType {
    CompareType { key: key.to_owned(), other_key: None, other: LATER, other_target: None }
}

/// Each row that differs, as its name and how. A root cause has a star.
fn differences(page: &mut Page, key: &str) -> Vec<String> {
    let compared = page.ask(question(key));
    let rows = compared.rows.iter().filter(|it| !it.difference.is_empty()).map(|it| {
        let side = usize::from(it.rows[0].is_none());
        let row = &compared.sides[side].layout.rows[it.rows[side].unwrap()];
        format!(
            "{}{} {}",
            plain_text(&row.name),
            if row.mark == Mark::Cause { "*" } else { "" },
            it.difference
        )
    });
    rows.collect()
}

fn lines(view: &LayoutView) -> Vec<String> {
    view.rows
        .iter()
        .map(|it| format!("{} {} {} {}", it.offset, it.size, plain_text(&it.name), plain_text(&it.type_name)))
        .collect()
}

#[test]
fn rows_line_up_and_the_cause_is_marked() {
    let mut page = two_dumps(
        "struct S { int same; int retyped; long gone; int moved; };",
        "struct S { int same; float retyped; int moved; int added; };",
    );
    assert_eq!(
        differences(&mut page, "S"),
        ["retyped* retyped", "gone* removed", "moved moved", "added* added"]
    );
}

#[test]
fn a_change_inside_a_member_is_the_cause_of_its_holders() {
    let source = |members| {
        format!("struct Vec {{ float {members}; }}; struct Entity {{ int id; Vec pos; }}; struct Other {{}};")
    };
    let mut page = two_dumps(&source("x, y"), &source("y, x"));
    assert_eq!(differences(&mut page, "Entity"), ["y* moved", "x moved"]);
    let changes = page.ask(question("Entity")).changes;
    assert_eq!((&*changes.verdict, changes.findings[0].key.as_deref()), ("breaking", Some("Vec")));
    assert_eq!(page.ask(question("Other")).changes.verdict, "unchanged");
    assert_eq!(page.ask(ListChanges(LATER)).findings.len(), 1);

    let markdown = page.ask(WriteReport { view: View::Comparison(question("Entity")), form: Form::Markdown });
    assert!(markdown.contains("| 8 → 4 | 4 | · `y` | `float` | moved, root cause |"), "{markdown}");
}

#[test]
fn the_likeliest_dump_is_found_and_its_settings_pass_on() {
    let mut page = two_dumps("enum E { a }; struct S { E e; };", "enum E { a, b }; struct S { E e; };");
    page.0.open(
        DumpId(3),
        "other.json",
        cxxray_engine::model::Model::from_dump(&Clang::default().dump("struct T {};")).unwrap(),
    );
    assert_eq!(page.ask(FindKin { key: None }), Some(LATER.dump));
    assert_eq!(page.ask(FindKin { key: Some("Nowhere".to_owned()) }), None);
    page.0.answer(LATER.dump, Configure::Flag(Flag::ShortEnums, true).into()).unwrap();
    assert!(page.ask(InheritSettings(LATER.dump)));
    assert_eq!(page.describe("S").extent.unwrap().size, 1);
}

#[test]
fn one_table_has_every_target() {
    let mut page = Page::of("struct Bytes { unsigned char a[2]; }; struct Long { char c; long l; };");
    let mut table = |key: &str| page.ask(CompareTargets { key: key.to_owned() });
    assert!(table("Bytes").summary.contains("is the same on all"));
    let long = table("Long");
    let windows = long.legend.iter().position(|it| it.1.contains("x86_64-pc-windows-msvc?")).unwrap();
    let cells = &long.rows.last().unwrap().1;
    assert_eq!([&cells[0], &cells[windows]], [&("8 (8)".to_owned(), false), &("4 (4)".to_owned(), true)]);
}

#[test]
fn a_vtable_pointer_opens_into_its_slots() {
    let mut page = Page::of(
        "struct A { virtual void a(); }; struct B { virtual void b(int); }; struct D : A, B { void b(int); };
         struct Holder { long l; D d; };",
    );
    let mut toggled = vec!["/d".to_owned()];
    toggled.extend(
        page.layout("Holder", &toggled)
            .rows
            .into_iter()
            .filter(|it| it.open == Some(false))
            .map(|it| it.path),
    );
    let slots: Vec<String> =
        lines(&page.layout("Holder", &toggled)).into_iter().filter(|it| it.starts_with('+')).collect();
    assert_eq!(slots, ["+0x0 [0] a() A", "+0x8 [1] b(int) D", "+0x0 [0] b(int) D, from B · thunk: this - 8"]);

    let functions = page.ask(ShowHierarchy { key: "B".to_owned() }).virtual_functions.unwrap();
    assert_eq!(plain_text(&functions.entries[0].note), "from B · in derived classes: D");
}

#[test]
fn a_link_has_the_layout_and_nothing_else() {
    let clang = Clang::default();
    let mut page = Page::of_dump(&clang.dump(
        "#include <map>\n#include <string>
         struct Far { int secret_member; }; struct Unrelated_secret {}; void secret_function();
         struct Base { virtual Base *copy(); int b; void secret_method(); };
         /// A secret comment.
         struct S : virtual Base { S *copy(); std::map<int, std::string> m; struct { char c; } in; Far *far; int n = 424242; };",
    ));
    let link = page.ask(MakeLink { key: "S".to_owned(), wants_source: None });
    let mut loader = Loader::new();
    loader.push(&BASE64_URL_SAFE_NO_PAD.decode(&link.payload).unwrap()).unwrap();
    let archive = loader.open(None).unwrap();
    let everything = format!("{archive:?}");
    for private in ["secret", "424242", "/usr/", clang.folder().to_str().unwrap()] {
        assert!(!everything.contains(private), "{private}");
    }
    let mut colleague = Page::default();
    colleague.0.open(Page::DUMP, "link", archive);
    let toggled = ["/m", "/in", "/(vtable)"].map(str::to_owned);
    assert_eq!(lines(&colleague.layout(&link.key, &toggled)), lines(&page.layout("S", &toggled)));
    assert_eq!(colleague.describe(&link.key).certainty, page.describe("S").certainty);
    assert!(
        link.contents
            .iter()
            .any(|(title, names)| title == "Only the names of" && names.contains(&"Far".to_owned()))
    );
}

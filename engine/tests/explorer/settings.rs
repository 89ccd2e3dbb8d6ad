//! Targets, flags and ways out of doubt.

use cxxray_protocol::settings::{Configure, Flag, ShowSettings};
use cxxray_protocol::types::Certainty;
use cxxray_testkit::Clang;

use crate::Page;

/// The size and certainty that the page shows.
fn shown(page: &mut Page, key: &str) -> (u64, Option<Certainty>) {
    let view = page.describe(key);
    (view.extent.expect("a size").size, view.certainty)
}

#[test]
fn another_target_is_a_what_if_for_every_kind_of_type() {
    let source = "struct S { void* p; }; using Word = long;";
    Clang::default()
        .flags("--target=i386-linux-gnu")
        .dump(&format!("{source} static_assert(sizeof(S) == 4 && sizeof(Word) == 4);"));
    let mut page = Page::of_dump(&Clang::default().flags("--target=x86_64-linux-gnu").dump(source));
    page.ask(Configure::Target(Some("i386-linux-gnu".to_owned())));
    assert!(page.ask(ShowSettings).is_what_if);
    assert_eq!([shown(&mut page, "S"), shown(&mut page, "Word")], [(4, Some(Certainty::Assumed)); 2]);

    page.ask(Configure::Target(None));
    assert_eq!(shown(&mut page, "S").1, Some(Certainty::Computed));
}

#[test]
fn a_flag_changes_layouts() {
    let dump = Clang::default()
        .flags("-fshort-wchar")
        .dump("struct S { wchar_t w; }; static_assert(sizeof(S) == 2);");
    let mut page = Page::of_dump(&dump);
    page.ask(Configure::Flag(Flag::ShortWchar, true));
    assert_eq!(shown(&mut page, "S").0, 2);
    assert!(page.ask(ShowSettings).flags.contains(&(Flag::ShortWchar, true)));
}

#[test]
fn a_typed_value_removes_a_doubt_until_it_is_taken_back() {
    let mut page = Page::of(
        "#pragma pack(2)\nstruct Packed { char c; int i; };\n#pragma pack()
         struct Holder { Packed packed; }; static_assert(sizeof(Holder) == 6);",
    );
    let missing = page.describe("Holder").doubts.remove(0).missing.expect("a number to give");
    assert!(page.try_ask(Configure::Supply(missing.clone(), Some(3))).unwrap_err().contains("power of two"));
    page.ask(Configure::Supply(missing.clone(), Some(2)));
    assert_eq!(shown(&mut page, "Holder"), (6, Some(Certainty::Computed)));
    page.ask(Configure::Supply(missing, None));
    assert_eq!(shown(&mut page, "Holder").1, Some(Certainty::Assumed));
}

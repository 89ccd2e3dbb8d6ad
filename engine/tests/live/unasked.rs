//! Nothing changes that the user did not ask to change.

use std::sync::LazyLock;

use cxxray_protocol::annotations::Annotate;
use cxxray_protocol::live::{Act, Button};

use crate::support::{Page, Types};

static TYPES: LazyLock<Types> = LazyLock::new(|| {
    Types::of(
        "#include <map>
        struct S { std::map<int, std::map<int, int>> maps; std::map<int, int> map; int fixed; int unsaved; int plain; };",
    )
});

fn page(side_file: &str) -> Page<'static> {
    let mut page = TYPES.page();
    page.open(
        "S s ; s.fixed = 1 ; s.unsaved = 2 ; RESIZE_STL s.map = 2 ; s.map[0].first = 5 ; s.map[0].second = 50 ;
        s.map[1].first = 6 ; s.map[1].second = 60 ;",
    );
    page.editor.annotate(Annotate::SideFile(side_file.to_owned()), |_| unreachable!()).unwrap();
    page
}

#[test]
fn a_row_keeps_its_entry_while_the_user_types_in_a_map() {
    let mut page = page("");
    page.row("s.map[1].first");
    page.enter("s.map[1].first", "1");
    assert_eq!(page.row("s.map[1].second").text, "60");
    page.enter("s.map[1].second", "10");
    page.has(&["s.map[0].first = 1", "s.map[0].second = 10", "s.map[1].first = 5", "s.map[1].second = 50"]);
    page.enter("s.map[0].first", "0");
    page.press("s.map[1]", Button::Remove);
    page.has(&["RESIZE_STL s.map = 1", "s.map[0].first = 0", "s.map[0].second = 50"]);
}

#[test]
fn rows_in_nested_maps_stay_until_the_user_leaves_them() {
    let mut page = page("");
    for map in ["s.maps", "s.maps", "s.maps[1].second", "s.maps[1].second"] {
        page.press(map, Button::Add);
    }
    page.enter("s.maps[1].first", "-1");
    page.enter("s.maps[1].second[1].first", "-2");
    page.enter("s.maps[1].second[1].second", "7");
    page.has(&["s.maps[0].first = -1", "s.maps[0].second[0].first = -2", "s.maps[0].second[0].second = 7"]);
    page.row("s.maps[1].second[1].second");
    page.row("s.plain");
    assert!(page.rows().rows.iter().any(|row| row.id == "s.maps[0].second[0].second" && row.text == "7"));
}

#[test]
fn typed_text_keeps_unsaved_members_and_may_not_change_read_only_ones() {
    let mut page = page("S::fixed // [ReadOnly]\nS::unsaved // trick_chkpnt_io(**)");
    let typed = |page: &Page, old: &str, new: &str| Act::Type {
        text: page.checkpoint().replace(old, new),
        continues: false,
    };
    page.act(typed(&page, "s.plain = 0", "s.plain = 9"));
    page.has(&["s.plain = 9"]);
    assert_eq!(page.row("s.unsaved").text, "2");
    assert_eq!(
        page.try_act(typed(&page, "s.fixed = 1", "s.fixed = 3")).unwrap_err(),
        "`s.fixed` is read-only"
    );
    page.has(&["s.fixed = 1"]);
}

#[test]
fn a_file_with_no_objects_is_refused() {
    let mut page = page("");
    for file in ["", " \n", "\u{feff}", "// a comment\n"] {
        assert!(page.try_act(Act::Open(file.into())).is_err(), "{file:?}");
        page.has(&["s.fixed = 1"]);
    }
}

#[test]
fn a_row_that_still_has_the_old_name_reaches_the_renamed_object() {
    let mut page = page("");
    page.enter("s", "t");
    page.enter("s.plain", "4");
    page.has(&["t.plain = 4"]);
}

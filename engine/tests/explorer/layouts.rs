//! Member trees and byte maps. The `static_assert`s make clang vouch for the expected numbers.

use cxxray_protocol::layout::{LayoutView, MapLine, RowKind, ShowLayout, SuggestOrder};
use cxxray_protocol::types::{Certainty, plain_text};

use crate::{Page, indented};

fn tree(view: &LayoutView) -> Vec<String> {
    let rows = view.rows.iter().map(|row| {
        let text = [&row.offset, &row.size, &plain_text(&row.name), &plain_text(&row.type_name)];
        indented(row.depth, &text.map(String::as_str).join(" "))
    });
    rows.collect()
}

fn map(view: &LayoutView) -> Vec<String> {
    let line = |line: &MapLine| {
        let offset = line.offset.map_or("-".to_owned(), |offset| offset.to_string());
        let folded = line.folded.map(|bytes| format!("({bytes} folded)"));
        let cells = line.cells.iter().map(|cell| plain_text(&view.rows[cell.row].name));
        [offset].into_iter().chain(folded).chain(cells).collect::<Vec<_>>().join(" ")
    };
    view.map.iter().map(line).collect()
}

#[test]
fn bases_start_open_and_holes_have_rows() {
    let mut page = Page::of(
        "namespace n {
            struct Base { virtual void f(); int i; };
            struct Derived : Base { char c; unsigned bits : 3; Base* next; };
            static_assert(__builtin_offsetof(Derived, c) == 12 && __builtin_offsetof(Derived, next) == 16);
        }",
    );
    let view = page.layout("n::Derived", &[]);
    let expected = [
        "0 12 Base primary base",
        "  0 8 vtable pointer",
        "  8 4 i int",
        "12 1 c char",
        "13:0 3 b bits unsigned int : 3",
        "13:3 21 b padding",
        "16 8 next Base *",
    ];
    assert_eq!(tree(&view), expected);
    assert_eq!(view.rows[6].type_name[0].key.as_deref(), Some("n::Base"));
    assert!(view.rows.iter().all(|row| row.reason.ends_with('.')));

    let closed = page.layout("n::Derived", &[view.rows[0].path.clone()]);
    assert_eq!(
        map(&closed)[..5],
        ["0 Base", "2 (8 folded) Base", "10 Base", "12 c bits padding", "14 padding"]
    );
}

#[test]
fn an_array_of_records_opens_into_its_first_element_and_the_rest() {
    let mut page = Page::of(
        "struct P { short x, y; }; struct Path { P points[2][5]; }; static_assert(sizeof(Path) == 40);",
    );
    let path = page.layout("Path", &[]).rows[0].path.clone();
    let expected =
        ["0 40 points P[2][5]", "  0 4 (first) P", "    0 2 x short", "    2 2 y short", "  4 36 (9 more) P"];
    assert_eq!(tree(&page.layout("Path", &[path])), expected);
}

#[test]
fn overlapping_members_take_a_line_each() {
    let mut page =
        Page::of("struct S { int tag; union { int i; char text[20]; }; }; static_assert(sizeof(S) == 24);");
    assert_eq!(map(&page.layout("S", &[])), ["0 tag i", "- text", "16 text"]);
}

#[test]
fn a_huge_member_folds() {
    let mut page = Page::of("struct S { char blob[1ul << 40]; int end; };");
    let (size, folded) = (1_u64 << 40, (1_u64 << 40) - 32);
    let expected = [
        "0 blob",
        &format!("16 ({folded} folded) blob"),
        &format!("{} blob", size - 16),
        &format!("{size} end"),
    ];
    assert_eq!(map(&page.layout("S", &[])), expected);
}

#[test]
fn the_map_covers_each_bit_once_whatever_is_expanded() {
    let mut page = Page::of(
        "struct A { virtual ~A(); char a; }; struct B : virtual A { short b[70]; bool f : 1; };
         struct C : virtual A { double c; }; struct D : B, C { C held[3]; char d; };",
    );
    let size = page.describe("D").extent.expect("a size").size;
    let mut toggled = Vec::new();
    loop {
        let view = page.layout("D", &toggled);
        let bits = view.map.iter().flat_map(|line| {
            let repeats = line.folded.map_or(1, |bytes| bytes / view.bytes_per_line);
            line.cells.iter().map(move |cell| u64::from(cell.bits) * repeats)
        });
        assert_eq!(bits.sum::<u64>(), size * 8, "{:#?}", tree(&view));
        let Some(closed) = view.rows.iter().find(|row| row.open == Some(false)) else { break };
        toggled.push(closed.path.clone());
    }
    assert!(!toggled.is_empty());
}

#[test]
fn cache_lines_and_what_straddles_them_are_marked() {
    let mut page = Page::of("struct S { char head[60]; char across[8]; char tail[70]; };");
    let view = page.layout("S", &[]);
    assert_eq!(view.rows.iter().map(|row| row.straddles).collect::<Vec<_>>(), [false, true, true]);
    assert_eq!((view.cache_lines, &view.straddlers[..]), (3, &["across", "tail"].map(String::from)[..]));
    let starts: Vec<_> = view.map.iter().filter_map(|line| line.offset.zip(line.cache_line)).collect();
    assert_eq!(starts, [(64, 1), (128, 2)]);
}

#[test]
fn an_unknown_layout_lists_its_members_without_numbers() {
    let mut page = Page::of("struct S { int known; decltype(1 + 1L) unknown[2]; };");
    assert_eq!(page.describe("S").certainty, Some(Certainty::Unknown));
    let view = page.layout("S", &[]);
    assert_eq!(view.rows.len(), 2);
    assert!(view.rows.iter().all(|row| row.kind == RowKind::Field && row.offset.is_empty()));
    assert!(view.map.is_empty());
}

#[test]
fn a_better_order_can_be_previewed() {
    let mut page = Page::of(
        "struct S { char a; double d; char b; }; struct Better { double d; char a; char b; };
         static_assert(sizeof(S) == 24 && sizeof(Better) == 16);",
    );
    let better = page.ask(SuggestOrder { key: "S".to_owned() }).expect("a better order");
    assert_eq!((better.size, better.better_size), (24, 16));
    let question =
        ShowLayout { key: "S".to_owned(), cache_line_bytes: 64, is_reordered: true, ..ShowLayout::default() };
    assert_eq!(tree(&page.ask(question)), tree(&page.layout("Better", &[])));
    assert_eq!(map(&page.layout("S", &[]))[0], "0 a padding");
    assert_eq!(better.patch.unwrap_err(), "A patch needs the text of the header.");
    assert!(page.ask(SuggestOrder { key: "Better".to_owned() }).is_none());
}

#[test]
fn an_offset_or_a_name_opens_the_tree_at_its_member() {
    let mut page = Page::of(
        "struct Wheel { char tag; int spokes[2][3]; }; struct Base { long id; };
         struct Car : Base { Wheel front; Wheel rest[3]; struct { union { short low; char bytes[2]; }; } pair; };
         static_assert(__builtin_offsetof(Car, front.spokes[1][2]) == 0x20);
         static_assert(__builtin_offsetof(Car, rest[2].spokes[0][1]) == 100 && sizeof(Car) == 128);",
    );
    let mut find = |find: &str| {
        let question = ShowLayout {
            key: "Car".to_owned(),
            find: find.to_owned(),
            is_hex: true,
            ..ShowLayout::default()
        };
        let view = page.ask(question);
        let row = view.found.map(|index| &view.rows[index]);
        (view.finding.clone(), row.map(|it| format!("{} {}", it.offset, it.name[0].text)).unwrap_or_default())
    };
    for (text, finding, row) in [
        ("+0x22", "0x22 (34) is `front.spokes[1][2]` + 2", "0xc spokes"),
        ("100", "0x64 (100) is `rest[2].spokes[0][1]`", "0x40 (2 more)"),
        ("3", "0x3 (3) is `Base::id` + 3", "0x0 id"),
        ("9", "0x9 (9) is `front.(padding)`", "0x9 padding"),
        ("79h", "0x79 (121) is `pair.low` + 1, `pair.bytes[1]`", "0x78 low"),
        ("pair.bytes", "`pair.bytes` is at 0x78 (120)", "0x78 bytes"),
        ("128", "0x80 (128) lies outside this type.", ""),
    ] {
        assert_eq!(find(text), (finding.to_owned(), row.to_owned()));
    }
}

#[test]
fn the_map_is_as_fine_as_the_type_needs() {
    let mut page = Page::of(
        "struct Setup { char a, b; short c, d, e; }; struct Flags { unsigned char low : 1, rest : 7; };
         struct Big { char c; double d[40]; };",
    );
    let scales = ["Setup", "Flags", "Big"]
        .map(|key| page.layout(key, &[]))
        .map(|it| (it.bytes_per_line, it.bit_numbers.is_some()));
    assert_eq!(scales, [(4, false), (1, true), (16, false)]);
}

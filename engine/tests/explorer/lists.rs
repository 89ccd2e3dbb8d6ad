//! The type list, search and the ranking by waste.

use cxxray_protocol::list::{Grouping, ListTypes, Order, RankWaste, Target};
use cxxray_protocol::types::DescribeType;
use cxxray_testkit::Clang;

use crate::{Page, indented};

const SOURCE: &str = "
    #include <stddef.h>
    namespace geo { inline namespace v2 {
        struct Point { char tag; double x; };
        struct Polyline { Point points[2]; struct Style { int width; }; };
        template <class T> struct Box { using Value = T; T value; };
        Box<Point> boxed;
    } }
    enum Colour { red, pointy };
    struct Appointment { short day; int hour; };";

fn outline(page: &mut Page, question: ListTypes) -> Vec<String> {
    let rows = page.ask(question).rows;
    rows.iter().map(|row| indented(row.depth, &format!("{} {}", row.label, row.context))).collect()
}

fn search(page: &mut Page, words: &str) -> Vec<String> {
    outline(page, ListTypes { search: words.to_owned(), ..ListTypes::default() })
}

#[test]
fn my_types_come_first_by_namespace() {
    let expected = [
        "My types",
        "  (global)",
        "    Appointment",
        "    Colour",
        "  geo",
        "    Box<geo::Point>",
        "    Point",
        "    Polyline",
        "    Polyline::Style",
        "Standard and system",
    ];
    assert_eq!(outline(&mut Page::of(SOURCE), ListTypes::default()), expected);
}

#[test]
fn groups_fold_and_sort() {
    let mut page = Page::of(SOURCE);
    let by_file = ListTypes { grouping: Grouping::File, order: Order::Size, ..ListTypes::default() };
    let rows = page.ask(by_file.clone()).rows;
    assert_eq!([&rows[1].label, &rows[2].label], ["model.hpp", "Polyline"]);
    let Target::Group { id, open: true } = rows[1].target.clone() else { panic!("an open group") };
    assert_eq!(page.ask(ListTypes { toggled: vec![id], ..by_file }).rows.len(), 3);
}

#[test]
fn search_puts_closer_matches_first() {
    let mut page = Page::of(SOURCE);
    let hits = search(&mut page, "point");
    assert_eq!(hits[..3], ["Point geo", "Appointment", "Box<geo::Point> geo"]);
    assert!(hits.contains(&"Colour .pointy".to_owned()));
    assert_eq!(search(&mut page, "plyln")[0], "Polyline geo");
    assert_eq!(search(&mut page, " box  point "), ["Box<geo::Point> geo"]);
    assert_eq!(search(&mut page, "geo::Box<geo::Point>"), ["Box<geo::Point> geo"]);
    assert_eq!(search(&mut page, "qzq"), [""; 0]);
}

#[test]
fn a_c_struct_and_its_typedef_are_one_type() {
    let source = "typedef struct { int i; } Plain; typedef struct Tag { int i; } Tag; struct Clash { char c; }; typedef long Clash;";
    let mut page = Page::of_dump(&Clang::default().flags("-x c -std=c11").dump(source));
    let rows = page.ask(ListTypes::default()).rows;
    let keys: Vec<_> = rows
        .iter()
        .filter_map(|row| if let Target::Type(key) = &row.target { Some(key) } else { None })
        .collect();
    assert_eq!(keys, ["Clash", "Clash #2", "Plain", "Tag"]);
    assert_eq!([page.describe("Clash").keyword, page.describe("Clash #2").keyword], ["struct", "alias"]);
}

#[test]
fn a_missing_type_or_dump_is_a_message() {
    let mut page = Page::of(SOURCE);
    let question = DescribeType { key: "geo::Line".to_owned() };
    assert_eq!(page.try_ask(question.clone()).unwrap_err(), "model.json has no type named geo::Line.");
    page.0.close(Page::DUMP);
    assert_eq!(page.try_ask(question).unwrap_err(), "That dump is no longer open.");
}

#[test]
fn waste_is_ranked_and_filtered() {
    let mut page = Page::of(SOURCE);
    let mut ranked = |filter: &str| {
        let ranking = page.ask(RankWaste { filter: filter.to_owned(), rows: 9, ..RankWaste::default() });
        ranking.rows.into_iter().map(|row| row.record.name).collect::<Vec<_>>()
    };
    assert_eq!(ranked(""), ["geo::Point", "Appointment"]);
    assert_eq!(ranked("APP"), ["Appointment"]);
}

#[test]
fn a_template_is_one_row_that_opens_into_its_instances() {
    let mut page = Page::of(
        "template <class T> struct List { char c; T t; }; List<int> a; List<long> b; List<short> c;
         struct Listener { char c; int i; };",
    );
    assert_eq!(outline(&mut page, ListTypes::default())[1..3], ["  List<…>", "  Listener"]);
    assert_eq!(search(&mut page, "List")[..2], ["List<…>", "Listener"]);
    assert_eq!(search(&mut page, "List<long>")[0], "List<long>");
    let opened = ListTypes { toggled: vec!["List<>".to_owned()], ..ListTypes::default() };
    assert_eq!(outline(&mut page, opened)[2..5], ["    <int>", "    <long>", "    <short>"]);
    let rows = page.ask(RankWaste { rows: 9, ..RankWaste::default() }).rows;
    let instances: Vec<_> = rows.iter().map(|row| row.template.as_ref().map(|it| it.1.len())).collect();
    assert_eq!(instances, [Some(3), None]);
}

#[test]
fn members_of_unnamed_and_anonymous_records_are_found() {
    let mut page = Page::of("struct Packet { union { int whole; struct { short upper; } halves[2]; }; };");
    assert_eq!(search(&mut page, "whole"), ["Packet .whole"]);
    assert_eq!(search(&mut page, "upper"), ["Packet .halves[0].upper"]);
}

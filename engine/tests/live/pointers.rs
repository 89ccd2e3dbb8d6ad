//! What pointers may lead to, and what becomes of them.

use cxxray_protocol::live::{Act, Button};

use crate::support::{Types, page_with};

#[test]
fn the_picker_offers_only_what_fits() {
    let mut page = page_with(&["plant::Links links", "plant::Circle circle", "plant::Both both"]);
    assert_eq!(page.options("links.shape"), ["NULL", "&circle", "new plant::Circle"]);
    assert_eq!(page.options("links.number"), ["NULL", "&circle.radius", "new double"]);
    assert_eq!(page.options("links.owned"), ["NULL", "new plant::Circle"]);
    assert_eq!(
        page.options("links.part")[1..3],
        ["&both.plant::Left::plant::Part", "&both.plant::Right::plant::Part"]
    );
    assert_eq!(
        page.refusal("links.shape", "&both"),
        "the target is not of type `plant::Shape`, nor derived from it"
    );
    assert_eq!(page.refusal("links.owned", "&circle"), "a smart pointer can only hold a heap object");
}

#[test]
fn a_pointer_follows_its_target() {
    let mut page = page_with(&["plant::Links links", "plant::Containers c"]);
    page.enter("c.tanks", "2");
    page.enter("links.number", "&c.tanks[1].size");
    page.press("c.tanks[0]", Button::Remove);
    page.enter("c", "farm");
    page.has(&["links.number = &farm.tanks[0].size"]);
    page.press("farm", Button::Delete);
    page.has(&["links.number = NULL"]);
}

#[test]
fn a_heap_object_lives_as_long_as_it_has_an_owner() {
    let mut page = page_with(&["plant::Links links"]);
    page.enter("links.shared[0]", "new plant::Tank");
    assert_eq!(page.options("links.weak"), ["NULL", "&cxxray_heap_0"]);
    page.enter("links.shared[1]", "&cxxray_heap_0");
    page.enter("links.weak", "&cxxray_heap_0");
    page.enter("links.shared[0]", "NULL");
    page.has(&["plant::Tank cxxray_heap_0", "links.weak = &cxxray_heap_0"]);
    page.enter("links.shared[1]", "NULL");
    page.has(&["links.weak = NULL"]);
    assert!(!page.checkpoint().contains("cxxray_heap"));
}

#[test]
fn a_reference_that_leads_nowhere_is_flagged() {
    let mut page = page_with(&["plant::Bound bound", "double target"]);
    assert_eq!(page.row("bound.target").warning.unwrap().0, "needs a target");
    page.enter("bound.target", "&target");
    assert_eq!(page.row("bound.target").warning, None);
    assert_eq!(page.options("bound.target"), ["&target", "new double"]);
}

#[test]
fn the_picture_shows_cycles_sharing_and_ownership() {
    let mut page = page_with(&["plant::Links a, b"]);
    page.enter("a.next", "&b");
    page.enter("b.next", "&a");
    page.enter("a.owned", "new plant::Circle");
    page.enter("b.shape", "&cxxray_heap_0");
    let picture = page.editor.picture();
    let mut arrows: Vec<_> = picture.arrows.iter().map(|arrow| (arrow.title.as_str(), arrow.owns)).collect();
    arrows.sort_unstable();
    assert_eq!(picture.boxes.len(), 3);
    assert_eq!(
        arrows,
        [
            ("a.next → b", false),
            ("a.owned → cxxray_heap_0", true),
            ("b.next → a", false),
            ("b.shape → cxxray_heap_0", false)
        ]
    );
}

#[test]
fn a_pointer_with_a_length_gets_an_array_of_that_length() {
    let types =
        Types::of("struct Grid { int rows, columns; char* cells; ///< [Length(rows * (columns + 1))]\n};");
    let mut page = types.page();
    page.act(Act::New("Grid".into()));
    page.enter("grid.rows", "2");
    page.enter("grid.columns", "2");
    assert_eq!(page.options("grid.cells"), ["NULL", "new char[6]"]);
    page.enter("grid.cells", "new char[6]");
    assert_eq!(page.row("grid.cells").warning, None);
    page.enter("grid.rows", "3");
    let (_, warning) = page.row("grid.cells").warning.unwrap();
    assert_eq!(warning, "Its [Length] is 9, but only 6 can be reached through it.");
}

//! The editor's state as the stored workspace holds it.

use cxxray_protocol::live::{Act, Button};

use crate::support::{KINDS, Page, Types};

/// What [`edited`] saved in version 1. It has each kind of change.
const VERSION_1: &[u8] = include_bytes!("samples/editor-1.bin");

fn edited() -> Page<'static> {
    let mut page = KINDS.page();
    page.open("plant::Tank old ;\nplant::Tank tank ;\ntank.size = 2 ;\n");
    page.act(Act::Declare("plant::Links links".into()));
    page.act(Act::Declare("plant::Containers c".into()));
    page.enter("c", "farm");
    page.press("old", Button::Delete);
    page.enter("links.number", "&tank.size");
    page.enter("links.owned", "new plant::Circle");
    page.press("tank.log", Button::Add);
    page.press("tank.log[0]", Button::Remove);
    page.enter("farm.backlog", "2");
    page.enter("farm.choice", "1");
    page.press("farm.pair", Button::Fill);
    page.enter("tank.size", "2.5");
    page
}

#[test]
fn the_stored_sample_gives_back_objects_rows_and_undo() {
    let (mut restored, edited) = (KINDS.page(), edited());
    assert_eq!(edited.editor.saved(), VERSION_1);
    restored.editor.restore(VERSION_1).unwrap();
    assert_eq!(restored.checkpoint(), edited.checkpoint());
    assert_eq!(restored.rows().rows, edited.rows().rows);
    restored.has(&["tank.size = 2.5", "links.owned = &cxxray_heap_0", "farm.pair.second = \"pair 80\""]);
    restored.act(Act::Undo);
    restored.has(&["tank.size = 2"]);
}

#[test]
fn damaged_or_newer_bytes_are_refused_and_change_nothing() {
    let mut page = edited();
    let before = page.checkpoint();
    for length in 1..VERSION_1.len() {
        assert_eq!(page.editor.restore(&VERSION_1[..length]).unwrap_err(), "The stored objects are damaged.");
    }
    assert!(page.editor.restore(&[2, 0, 0, 0]).unwrap_err().contains("newer version"));
    assert_eq!(page.checkpoint(), before);
}

#[test]
fn changes_that_a_new_header_cannot_take_are_noted_and_kept() {
    let (old, new) = (Types::of("struct Car { int a, b; };"), Types::of("struct Car { long b; };"));
    let (mut before, mut after) = (old.page(), new.page());
    before.act(Act::New("Car".into()));
    before.enter("car.a", "1");
    before.enter("car.b", "2");
    after.editor.restore(&before.editor.saved()).unwrap();
    after.has(&["car.b = 2"]);
    assert!(after.rows().notices[0].contains("`Car` has no registered member `a`"));
    before.editor.restore(&after.editor.saved()).unwrap();
    before.has(&["car.a = 1"]);
}

#[test]
fn a_file_that_replaces_everything_drops_the_changes_before_it() {
    let (mut page, mut fresh) = (edited(), KINDS.page());
    page.open("tank.size = 4 ;");
    fresh.editor.restore(&page.editor.saved()).unwrap();
    assert_eq!(fresh.checkpoint(), page.checkpoint());
    assert!(page.editor.saved().len() > VERSION_1.len() / 2);

    page.open("int only ;");
    fresh.editor.restore(&page.editor.saved()).unwrap();
    fresh.act(Act::Undo);
    assert!(!fresh.rows().can_undo);
}

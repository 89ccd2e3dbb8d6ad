//! The editor's state as the stored workspace holds it.

use cxxray_protocol::live::{Act, Button};

use crate::support::{KINDS, Page, Types};

/// What [`edited`] saved in version 1. It has each kind of change.
const VERSION_1: &[u8] = include_bytes!("samples/editor-1.bin");
/// What it saved in version 2.
const VERSION_2: &[u8] = include_bytes!("samples/editor-2.bin");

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
fn the_stored_samples_give_back_objects_rows_and_undo() {
    gives_back(VERSION_1);
    gives_back(VERSION_2);
    gives_back(&edited().editor.saved());
}

fn gives_back(saved: &[u8]) {
    let (mut restored, edited) = (KINDS.page(), edited());
    restored.editor.restore(saved).unwrap();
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
    for saved in [VERSION_1, VERSION_2] {
        for length in (1..saved.len()).step_by(saved.len() / 200 + 1) {
            assert_eq!(page.editor.restore(&saved[..length]).unwrap_err(), "The stored objects are damaged.");
        }
    }
    assert!(page.editor.restore(&[3, 0, 0, 0]).unwrap_err().contains("newer version"));
    assert_eq!(page.checkpoint(), before);
}

#[test]
fn values_that_a_new_header_cannot_take_are_named_and_come_back() {
    let (old, new) = (Types::of("struct Car { int a, b; };"), Types::of("struct Car { long b; };"));
    let (mut before, mut after) = (old.page(), new.page());
    before.act(Act::New("Car".into()));
    before.enter("car.a", "1");
    before.enter("car.b", "2");
    after.editor.restore(&before.editor.saved()).unwrap();
    after.has(&["car.b = 2"]);
    assert!(after.rows().notices[1] == "car.a: `Car` has no registered member `a`");
    before.editor.restore(&after.editor.saved()).unwrap();
    before.has(&["car.a = 1"]);
}

#[test]
fn changes_of_version_1_that_do_not_apply_are_each_named_and_stay_stored() {
    let types = Types::of("namespace plant { struct Tank { double size; }; }");
    let mut page = types.page();
    page.editor.restore(VERSION_1).unwrap();
    page.has(&["tank.size = 2.5"]);
    assert!(page.rows().notices.len() > 8);
    assert_eq!(page.editor.saved(), VERSION_1);
}

#[test]
fn what_is_stored_does_not_grow_with_the_edits() {
    let mut page = edited();
    for number in 0..300 {
        page.enter("tank.size", &number.to_string());
    }
    let saved = page.editor.saved();
    assert!(saved.len() < 41_000, "{}", saved.len());
    page.editor.restore(&saved).unwrap();
    page.act(Act::Undo);
    page.has(&["tank.size = 298"]);
}

//! Making objects and changing their values.

use cxxray_protocol::live::{Act, Button, Control};

use crate::support::{KINDS, Types, page_with};

#[test]
fn a_new_object_starts_from_its_initializers() {
    let mut page = KINDS.page();
    for name in ["plant::Numbers", "plant::Texts", "plant::Built", "plant::Built"] {
        page.act(Act::New(name.to_owned()));
    }
    page.has(&[
        "numbers.flag = true",
        "numbers.letter = 65",
        "numbers.single = 0.1",
        "numbers.wide = 0x1.8p+0",
        "numbers.unit = gallon",
        "numbers.grid[1][0] = 3",
        "numbers.grid[1][1] = 0",
        "texts.name = \"pump\"",
        "texts.label = NULL",
        "texts.code[1] = 98",
        "built.first = 4",
        "built2.second = 5",
    ]);
    assert!(page.rows().rows.iter().all(|row| row.warning.is_none()));
}

#[test]
fn a_constructor_that_cannot_be_run_is_named() {
    let (short, full) = page_with(&["plant::Opaque opaque"]).row("opaque").warning.unwrap();
    assert_eq!(short, "constructor not run");
    assert!(full.contains("the constructor of plant::Opaque"), "{full}");
}

#[test]
fn each_value_has_a_fitting_control() {
    let mut page = page_with(&["plant::Numbers n", "plant::Tank tank", "plant::Containers c"]);
    assert_eq!(page.row("n.flag").control, Control::Flag);
    assert_eq!(page.row("n.bits").note, "0 to 31");
    assert_eq!(page.row("n.wide").text, "1.5");
    assert_eq!(page.row("tank.size").note, "m");
    assert_eq!(page.row("tank.log").buttons, [Button::Add]);
    assert_eq!(page.options("n.mode"), ["IDLE", "RUNNING"]);
    assert_eq!(page.options("c.choice"), ["0: std::monostate", "1: int", "2: std::string"]);
}

#[test]
fn typed_values_reach_the_checkpoint_exactly() {
    let mut page = page_with(&["plant::Numbers n", "plant::Texts t"]);
    for (row, typed, written) in [
        ("n.huge", "18446744073709551615", "18446744073709551615"),
        ("n.whole", " 0x10 ", "16"),
        ("n.whole", "1e6", "1000000"),
        ("n.letter", "'z'", "122"),
        ("n.sign", "-4", "-4"),
        ("n.single", "16777217", "16777216"),
        ("n.real", "0.30000000000000004", "0.30000000000000004"),
        ("n.real", "0.0001", "0.0001"),
        ("n.real", "0.00001", "1e-05"),
        ("n.real", "1e16", "10000000000000000"),
        ("n.real", "-inf", "-inf"),
        ("n.wide", "0.1", "0x1.999999999999999ap-4"),
        ("n.mode", "IDLE", "IDLE"),
        ("n.mode", "3", "3"),
        ("t.name", "say \"hi\" \\", r#""say \"hi\" \\""#),
        ("t.label", "", "\"\""),
    ] {
        page.enter(row, typed);
        page.has(&[&format!("{row} = {written}")]);
    }
}

#[test]
fn a_bad_value_is_explained_and_changes_nothing() {
    let mut page = page_with(&["plant::Numbers n", "plant::Texts t"]);
    for (row, typed, message) in [
        ("n.bits", "40", "5 bits hold 0 to 31"),
        ("n.sign", "4", "3 bits hold -4 to 3"),
        ("n.byte", "-1", "`unsigned char` holds 0 to 255"),
        ("n.whole", "2.5", "expected a whole number"),
        ("n.single", "1e39", "too large for `float`"),
        ("n.real", "", "expected a number"),
        ("n.mode", "FAST", "`plant::Mode` has no enumerator `FAST`"),
        ("t.code", "hello", "it holds at most 4"),
        ("n", "t", "there is already an object named `t`"),
        ("n", "2nd", "a name is letters, digits and `_`, and does not start with a digit"),
    ] {
        assert_eq!(page.refusal(row, typed), message);
    }
}

#[test]
fn a_bad_declaration_is_explained() {
    for (declaration, message) in [
        ("plant::Shape s", "`plant::Shape` is abstract; use a class derived from it"),
        ("Nothing n", "the dump has no type named `Nothing`"),
        ("int a[", "`int a[` is not a declaration such as `Car cars[2]`"),
        ("int trick_local_1", "checkpoints keep the name `trick_local_1` for their own use"),
    ] {
        assert_eq!(KINDS.page().try_act(Act::Declare(declaration.to_owned())).unwrap_err(), message);
    }
}

#[test]
fn containers_grow_shrink_and_keep_their_order() {
    let mut page = page_with(&["plant::Containers c"]);
    page.enter("c.backlog", "3");
    page.enter("c.backlog[2]", "7");
    page.press("c.backlog[0]", Button::Remove);
    page.has(&["RESIZE_STL c.backlog = 2", "c.backlog[1] = 7"]);

    page.press("c.tags", Button::Add);
    page.enter("c.tags[0]", "z");
    page.press("c.tags", Button::Add);
    page.enter("c.tags[0]", "zz");
    page.has(&["c.tags[0] = \"z\"", "c.tags[1] = \"zz\""]);
    assert_eq!(page.refusal("c.tags[1]", "zz"), "`c.tags` would have the same key twice");

    page.press("c.spare", Button::Add);
    assert_eq!(page.row("c.spare").buttons, []);
    page.enter("c.choice", "1: int");
    page.has(&["c.spare[0].size = 0", "SELECT_STL c.choice = 1", "c.choice[1] = 0"]);
}

#[test]
fn the_members_of_a_union_share_their_bytes_unless_a_tag_picks_one() {
    let mut page = page_with(&["plant::Unions u"]);
    page.enter("u.word.real", "1");
    assert_eq!(page.row("u.word.bytes[3]").text, "63");
    page.has(&["u.word = bytes(\"0000803f\")", "u.either.count = 0"]);
    page.enter("u.kind", "KIND_TEXT");
    page.has(&["u.either.text = NULL"]);
    assert!(!page.checkpoint().contains("either.count"));
}

#[test]
fn filling_gives_every_type_values_that_read_back() {
    for name in ["Numbers", "Texts", "Containers", "Links", "Unions", "Rules", "Both"] {
        let mut page = page_with(&[&format!("plant::{name} it")]);
        let blank = page.checkpoint();
        page.press("it", Button::Fill);
        let filled = page.checkpoint();
        assert_ne!(filled, blank);
        page.open(&filled);
        assert_eq!(page.checkpoint(), filled);
    }
}

#[test]
fn any_number_of_edits_can_be_undone_and_redone() {
    let mut page = page_with(&["plant::Tank tank"]);
    let mut states = vec![page.checkpoint()];
    for step in 0..40 {
        match step % 2 {
            0 => page.press("tank.log", Button::Add),
            _ => page.enter("tank.size", &step.to_string()),
        }
        states.push(page.checkpoint());
    }
    for state in states.iter().rev().skip(1) {
        page.act(Act::Undo);
        assert_eq!(&page.checkpoint(), state);
    }
    for state in &states[1..] {
        page.act(Act::Redo);
        assert_eq!(&page.checkpoint(), state);
    }
    assert!(!page.rows().can_redo);
}

#[test]
fn typing_is_undone_as_one_and_a_refused_ending_leaves_the_old_value() {
    let mut page = page_with(&["plant::Numbers n"]);
    let key = |text: &str| Act::Enter { row: "n.bits".into(), text: text.into(), continues: text.len() > 1 };
    page.act(key("1"));
    page.act(key("12"));
    page.act(Act::Undo);
    page.has(&["n.bits = 0"]);
    page.act(key("4"));
    page.try_act(key("40")).unwrap_err();
    page.has(&["n.bits = 0"]);
}

#[test]
fn a_huge_array_shows_as_ranges() {
    let mut page = page_with(&["double big[1000000000]"]);
    assert_eq!(page.rows().total, 11);
    page.enter("big[123456789]", "2");
    assert_eq!(page.row("big[123456789]").text, "2");
    assert!(page.rows().total < 500);
}

#[test]
fn the_page_edits_the_plain_form_of_an_adapted_type() {
    let types = Types::of(
        "#include <chrono>
        class Sealed { void* state_; };
        struct Digits { int first, second; };
        namespace cxxray { template <class T> struct Adapter; }
        template <> struct cxxray::Adapter<Sealed> {
            using Plain = Digits;
            static Plain save(const Sealed&);
            static void restore(Sealed&, const Plain&);
        };
        struct Vault { Sealed code; std::chrono::seconds delay; };",
    );
    let mut page = types.page();
    page.act(Act::New("Vault".into()));
    page.enter("vault.code.second", "7");
    page.enter("vault.delay", "30");
    page.has(&["vault.code.second = 7", "vault.delay = 30"]);
    assert!(!page.checkpoint().contains("state_"));
}

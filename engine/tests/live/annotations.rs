//! Annotations: what comments say, what the editor makes of it, and setting them.

use cxxray_engine::model::{Decl, RecordId};
use cxxray_protocol::annotations::{Annotate, MemberAnnotations, Notes};
use cxxray_protocol::live::{Act, Button, Control};

use crate::support::{Page, Types, page_with};

fn record(page: &Page, name: &str) -> RecordId {
    let Decl::Record(id) = page.types.find(name) else { panic!("{name} is no record") };
    id
}

fn member(page: &mut Page, owner: &str, name: &str) -> MemberAnnotations {
    let table = page.editor.annotations(record(page, owner));
    table.members.into_iter().find(|member| member.name == name).unwrap()
}

fn set(page: &mut Page, owner: &str, name: &str, change: impl FnOnce(&mut Notes)) -> Result<(), String> {
    let (id, mut notes) = (record(page, owner), member(page, owner, name).notes);
    change(&mut notes);
    page.editor
        .annotate(Annotate::Member { key: owner.into(), member: name.into(), notes: Some(notes) }, |_| Ok(id))
        .map_err(|error| error.to_string())
}

#[test]
fn comments_give_units_descriptions_and_rules() {
    let cases = [
        ("/**< (m) height */", "m", "height", true, true),
        ("/*!< m/s2 old spelling */", "m/s2", "old spelling", true, true),
        ("// kg*m2 inertia", "kg*m2", "inertia", true, true),
        ("// trick_units(W/(m.K)) conductivity", "W/(m.K)", "conductivity", true, true),
        ("// speed @trick_units{m/s}", "m/s", "speed", true, true),
        ("/* *o (s) output only */", "s", "output only", true, false),
        ("/* *i (s) input only */", "s", "input only", false, true),
        ("// ** ignored", "", "ignored", false, false),
        ("// trick_chkpnt_io(**) (--) visible", "--", "visible", false, false),
        ("// trick_io(**) cio(*io) kept", "", "kept", true, true),
        ("// A count of (some) things", "", "A count of (some) things", true, true),
        ("// (optional) the limit", "", "(optional) the limit", true, true),
        ("// *i is the index", "", "*i is the index", true, true),
        ("// *o gets the result", "", "*o gets the result", true, true),
        ("// *o (if not null) gets it", "", "*o (if not null) gets it", true, true),
        ("// *i in the loop", "", "*i in the loop", true, true),
        ("// ** IMPORTANT **", "", "** IMPORTANT **", true, true),
        ("// *o", "", "", true, false),
        ("/* *o -- a flag */", "--", "a flag", true, false),
        ("/* *i kg dry mass */", "kg", "dry mass", false, true),
        ("// *o trick_units(s) time", "s", "time", true, false),
        ("// r is the radius", "", "r is the radius", true, true),
        ("// C string", "", "C string", true, true),
        ("/* r/s  Roll rate */", "r/s", "Roll rate", true, true),
        ("///< (m/s²) gravity", "m/s²", "gravity", true, true),
        ("// disk io (blocking)", "", "disk io (blocking)", true, true),
        (r#"// [Description("a \"b\" (c")] (m)"#, "m", "a \"b\" (c", true, true),
    ];
    let members: String =
        cases.iter().enumerate().map(|(i, case)| format!("int m{i}; {}\n", case.0)).collect();
    let types =
        Types::of(&format!("struct S {{\n{members}\n/// m is not a unit above a member\nint last;\n}};"));
    let mut page = types.page();
    for (index, (comment, units, description, is_saved, is_restored)) in cases.into_iter().enumerate() {
        let notes = member(&mut page, "S", &format!("m{index}")).notes;
        let found = (&*notes.units, &*notes.description, notes.is_saved, notes.is_restored);
        assert_eq!(found, (units, description, is_saved, is_restored), "{comment}");
    }
    assert_eq!(member(&mut page, "S", "last").notes.units, "");
}

#[test]
fn the_editor_honours_hidden_and_read_only() {
    let mut page = page_with(&["plant::Rules r"]);
    assert!(page.rows().rows.iter().all(|row| row.id != "r.secret"));
    assert_eq!(page.row("r.serial").control, Control::None);
    assert_eq!(page.refusal("r.serial", "1"), "an annotation keeps it from being changed");
    assert_eq!(page.row("r.callback").warning.unwrap().0, "not reflected");
    page.press("r", Button::Fill);
    page.has(&["r.secret = 1", "r.serial = 2", "// OUTPUT-ONLY: r.time = 3"]);
    assert!(!page.checkpoint().contains("scratch"));
}

#[test]
fn what_is_set_goes_to_the_side_file_and_counts_at_once() {
    let mut page = page_with(&["plant::Tank tank"]);
    page.enter("tank.size", "2");
    set(&mut page, "plant::Tank", "size", |notes| (notes.units, notes.is_read_only) = ("ft".into(), true))
        .unwrap();
    set(&mut page, "plant::Tank", "log", |notes| notes.is_saved = false).unwrap();
    assert_eq!(
        page.editor.side_file().to_string(),
        "plant::Tank::log // trick_chkpnt_io(*i)\nplant::Tank::size // trick_units(ft) [ReadOnly]\n"
    );
    assert_eq!(page.row("tank.size").note, "ft · read-only");
    assert!(
        page.checkpoint().split("// cxxray catalog").next().unwrap().trim_end().ends_with("tank.size = 2 ;")
    );

    set(&mut page, "plant::Tank", "log", |notes| notes.is_saved = true).unwrap();
    assert!(!member(&mut page, "plant::Tank", "log").is_set_here);
}

#[test]
fn any_description_survives_the_side_file() {
    let mut page = page_with(&[]);
    for text in [r#"a "b")] [Hidden] c:\dir\"#, "trick_io(**) // (m)", r#"\\" ("#, ""] {
        set(&mut page, "plant::Tank", "size", |notes| notes.description = text.into()).unwrap();
        let side_file = Annotate::SideFile(page.editor.side_file().to_string());
        page.editor.annotate(side_file, |_| unreachable!()).unwrap();
        assert_eq!(member(&mut page, "plant::Tank", "size").notes.description, text);
    }
}

#[test]
fn an_annotation_brings_in_a_member_that_was_left_out() {
    let types = Types::of("struct S { int kind; union { int* pointer; int number; } u; static int total; };");
    let mut page = types.page();
    page.act(Act::New("S".into()));
    assert!(member(&mut page, "S", "u").takes_tag && member(&mut page, "S", "total").takes_defined);
    set(&mut page, "S", "u", |notes| notes.tag = "kind".into()).unwrap();
    set(&mut page, "S", "total", |notes| notes.is_defined = true).unwrap();
    page.has(&["s.u.pointer = NULL", "S::total = 0"]);
}

#[test]
fn a_bad_annotation_is_explained() {
    let mut page = page_with(&[]);
    let refusal = set(&mut page, "plant::Tank", "size", |notes| notes.units = "furlong".into()).unwrap_err();
    assert!(refusal.starts_with("`furlong` is not a known unit"));
    let refusal = set(&mut page, "plant::Unions", "either", |notes| notes.tag = "sort".into()).unwrap_err();
    assert!(refusal.starts_with("`plant::Unions` has no member `sort`"), "{refusal}");
    let file = Annotate::SideFile("// fine\nsize (m)\n".into());
    assert!(
        page.editor
            .annotate(file, |_| unreachable!())
            .unwrap_err()
            .to_string()
            .starts_with("line 2: expected")
    );
    assert_eq!(page.editor.side_file().to_string(), "");
}

#[test]
fn lines_for_one_member_add_up() {
    let mut page = page_with(&[]);
    let lines =
        "plant::Tank::size // (ft)\nplant::Tank::size // [ReadOnly]\nplant::Tank::size // *o as measured\n";
    page.editor.annotate(Annotate::SideFile(lines.into()), |_| unreachable!()).unwrap();
    let notes = member(&mut page, "plant::Tank", "size").notes;
    assert_eq!((&*notes.units, notes.is_read_only, notes.is_restored), ("ft", true, false));
    assert_eq!(page.editor.side_file().to_string(), lines);
}

#[test]
fn a_line_that_matches_no_member_is_refused_with_the_nearest() {
    let mut page = page_with(&[]);
    for wrong in ["plant::Tank::sise", "plant::Tnak::size", "Tank::size"] {
        let file = Annotate::SideFile(format!("plant::Tank::log // **\n{wrong} // (ft)\n"));
        let refusal = page.editor.annotate(file, |_| unreachable!()).unwrap_err().to_string();
        let expected = format!("line 2: the dump has no member `{wrong}`. Did you mean `plant::Tank::size`?");
        assert!(refusal.starts_with(&expected), "{refusal}");
    }
}

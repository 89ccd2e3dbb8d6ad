//! Checkpoints in the forms that ICG2 and Trick write.

use cxxray_reflect::formats::{self, Format};

use crate::support::{KINDS, Types, assert_has, page_with, text};

pub(crate) const ICG2: &str = include_str!("samples/icg2.chkpnt");
pub(crate) const TRICK: &str = include_str!("samples/trick.chkpnt");

#[track_caller]
fn check(file: &str, statements: &[&str]) -> String {
    let mut objects = KINDS.objects();
    formats::read(&mut objects, file.as_bytes()).unwrap_or_else(|error| panic!("{error}"));
    let written = text(&objects, Format::Checkpoint);
    assert_has(&written, statements);
    written
}

#[test]
fn icg2_leaves_out_semicolons_and_escapes() {
    check(ICG2, &[r#"t.name = "c:\\dir é""#, "rig.temps[0] = 1000000", "trick_local_0[1] = nan"]);
}

#[test]
fn a_string_with_bare_quotes_runs_to_the_last_of_its_line() {
    let file = "std::string a, b;\na = \"say \"hi\" twice\" ;\nb = \"c:\\\";\n";
    check(file, &[r#"a = "say \"hi\" twice""#, r#"b = "c:\\""#]);
}

#[test]
fn trick_writes_lists_qualified_enumerators_and_no_zeros() {
    let written = check(
        TRICK,
        &[
            "rig.length = 0",
            "rig.mode = RUNNING",
            "rig.initial = 39",
            "rig.tanks = &trick_local_0[0]",
            "trick_local_0[1].size = 1.5",
            "trick_local_0[1].log[0] = 15",
            "rig.temps[1] = 291.5",
            "rig.temps[2] = 0",
            "rig.names[0].second = \"one\"",
        ],
    );
    assert!(!written.contains("rig_temps"));
}

#[test]
fn trick_names_a_pointer_by_whatever_lies_at_its_address() {
    check(
        TRICK,
        &[
            "a.part = &both.plant::Right::plant::Part",
            "b.part = &both.plant::Left::plant::Part",
            "a.number = &circle.radius",
            "a.next = &b",
            "double trick_local_1[2]",
        ],
    );
}

#[test]
fn an_integer_drops_a_fraction_with_a_warning() {
    let mut page = KINDS.page();
    page.open("int a, b ;\na = -2.7 ;\nb = 5e-1 ;\n");
    page.has(&["a = -2", "b = 0"]);
    assert_eq!(page.rows().notices, ["Integers drop their fractions. The first is `a = -2.7`."]);
}

#[test]
fn units_are_converted() {
    check(TRICK, &["trick_local_0[0].size = 3.048"]);
}

#[test]
fn an_extern_gets_the_type_that_fits_and_the_guess_is_stated() {
    let mut page = KINDS.page();
    page.open("rig.length = 2 ;\nrig.tanks = &store[1] ;\nstore[1].size = 3 ;\ncount = 4 ;\n");
    page.has(&["rig.tanks = &store[1]", "store[0].size = 0", "count = 4"]);
    assert!(page.checkpoint().contains("// Variable Declarations.\n\n"));
    let guess = "The file does not declare `store`. It is taken as `extern plant::Tank store[2]`.";
    assert!(page.rows().notices.iter().any(|notice| notice == guess));
}

#[test]
fn of_several_types_an_extern_gets_the_one_that_the_file_points_to() {
    let types = Types::of(
        "struct Size { int x; }; struct Point { int x; }; struct Spot : Point {}; struct Label { const char* x; };
         struct Map { Point* point; Spot* spot; };",
    );
    let guess = |file: &str| match formats::read(&mut types.objects(), file.as_bytes()) {
        Ok(guesses) => guesses.concat(),
        Err(error) => error.to_string(),
    };
    assert!(guess("Map m ; m.point = &it ; it.x = 1 ;").ends_with("`extern Point it`."));
    assert!(guess("Map m ; m.spot = &it ; it.x = 1 ;").ends_with("`extern Spot it`."));
    assert!(guess("it.x = \"a\" ;").ends_with("`extern Label it`."));
    assert!(guess("size.x = 1 ;").ends_with("`extern Size size`."));
    assert!(guess("it.x = 1 ;").contains("`it` is not declared, and could be `Size` or `Point`;"));
}

#[test]
fn an_object_that_exists_gives_an_extern_its_type() {
    let mut page = page_with(&["plant::Circle it"]);
    page.open("it.id = 3 ;\n");
    page.has(&["it.id = 3", "it.radius = 1"]);
}

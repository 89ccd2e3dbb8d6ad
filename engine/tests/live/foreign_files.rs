//! Checkpoints in the forms that ICG2 and Trick write.

use cxxray_engine::formats::{self, Format};

use crate::support::{KINDS, assert_has, page_with, text};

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
    check(
        "plant::Texts t ;\nplant::Rig rig\ndouble trick_local_4[2] ;\nclear_all_vars();\n\n\
         t.name = \"a \"b\" c:\\dir \\xffffffc3\\xffffffa9\" ;  \nRESIZE_STL rig.temps = 1 ;\n\
         rig.temps[0] = 1e+06\ntrick_local_4[1] = nan",
        &[r#"t.name = "a \"b\" c:\\dir é""#, "rig.temps[0] = 1000000", "trick_local_0[1] = nan"],
    );
}

#[test]
fn trick_writes_lists_qualified_enumerators_and_no_zeros() {
    let written = check(
        "plant::Rig rig;\nplant::Tank trick_anon_local_0[2];\ndouble rig_temps[3];\n\
         int rig_names_keys[2];\nstd::string rig_names_data[2];\nint trick_anon_local_0_1__log[1];\n\
         clear_all_vars();\n\
         rig.tanks = &trick_anon_local_0[0];\nrig.mode = plant::RUNNING;\nrig.initial = ''';\n\
         // STL: rig.temps\nrig.tanks[1].size = 0g3ff8000000000000;\n/* OUTPUT-ONLY: rig.t = 2;*/\n\
         rig_temps = \n    {290, 291.5};\nrig_names_keys = {2, 1};\nrig_names_data = {\"two\", \"one\"};\n\
         trick_anon_local_0_1__log = {017};\n",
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
        "plant::Links a, b;\nplant::Both both;\nplant::Circle circle;\n\
         a.part = &both + 4;\nb.part = &both.Left::id;\na.number = &circle + 16;\na.next = b;\nb.number = alloc(2);\n",
        &[
            "a.part = &both.plant::Right::plant::Part",
            "b.part = &both.plant::Left::plant::Part",
            "a.number = &circle.radius",
            "a.next = &b",
            "double trick_local_0[2]",
        ],
    );
}

#[test]
fn units_are_converted() {
    check("plant::Rig rig;\nrig.length {ft} = 10;\n", &["rig.length = 3.048"]);
}

#[test]
fn an_extern_gets_the_type_that_fits_and_the_guess_is_stated() {
    let mut page = KINDS.page();
    page.open("rig.length = 2 ;\nrig.tanks = &store[1] ;\nstore[1].size = 3 ;\ncount = 4 ;\n");
    page.has(&["rig.tanks = &store[1]", "store[0].size = 0", "count = 4"]);
    assert!(page.checkpoint().starts_with("// Variable Declarations.\n\n"));
    let guess = "The file does not declare `store`. It is taken as `extern plant::Tank store[2]`.";
    assert!(page.rows().notices.iter().any(|notice| notice == guess));
}

#[test]
fn an_extern_that_fits_several_types_must_be_made_first() {
    let file = "it.id = 3 ;\n";
    let refusal = formats::read(&mut KINDS.objects(), file.as_bytes()).unwrap_err().to_string();
    assert!(
        refusal.contains("`it` is not declared, and could be `plant::Part` or `plant::Left`"),
        "{refusal}"
    );
    let mut page = page_with(&["plant::Circle it"]);
    page.open(file);
    page.has(&["it.id = 3", "it.radius = 1"]);
}

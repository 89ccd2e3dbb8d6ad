//! Files that no writer of ours makes, and the rules that settle them.

use super::{check, verdicts};
use crate::files::SAMPLES;
use crate::foreign_files::{ICG2, TRICK};

const OBJECTS: &str = "plant::Numbers n ; plant::Texts t ; plant::Containers c ; plant::Links l ; plant::Rig r ; plant::Tank k ;\n";

#[track_caller]
fn check_statements(cases: &[(&str, Option<&str>)]) {
    check(
        &cases.iter().map(|&(text, expected)| (format!("{OBJECTS}{text}\n"), expected)).collect::<Vec<_>>(),
    );
}

#[test]
fn elements_may_come_before_their_size() {
    check_statements(&[
        ("k.log[1] = 4 ; RESIZE_STL k.log = 2 ;", Some("k.log[1] = 4")),
        ("k.log[1] = 4 ;", None),
        ("RESIZE_STL k.log = 1 ; k.log[1] = 4 ;", None),
        ("k.log[1] = 4 ; RESIZE_STL k.log = 1 ; RESIZE_STL k.log = 2 ;", Some("k.log[1] = 0")),
        ("k.log[0] = 4 ; clear_all_vars(); RESIZE_STL k.log = 1 ;", Some("k.log[0] = 0")),
        (
            "c.tanks[0].log[0] = 4 ; RESIZE_STL c.tanks[0].log = 1 ; RESIZE_STL c.tanks = 1 ;",
            Some("log[0] = 4"),
        ),
        ("c.tanks[0].log[0] = 4 ; RESIZE_STL c.tanks = 1 ;", None),
        ("c.tags[0] = \"a\" ; RESIZE_STL c.tags = 1 ;", Some("c.tags[0] = \"a\"")),
        ("c.choice[1] = 4 ; SELECT_STL c.choice = 1 ;", Some("c.choice[1] = 4")),
        ("c.choice[1] = 4 ; SELECT_STL c.choice = 2 ;", Some("c.choice[2] = \"\"")),
        ("c.choice[1] = 4 ;", None),
        ("k.log[0] = x ; RESIZE_STL k.log = 1 ;", None),
        ("k.log[1] = x ; RESIZE_STL k.log = 1 ;", None),
        ("RESIZE_STL r.temps = 3 ; l.number = &r.temps[2] ; RESIZE_STL r.temps = 1 ;", None),
    ]);
}

#[test]
fn a_name_may_be_used_before_its_declaration() {
    check(&[
        ("a = 3 ;\nint a ;", Some("a = 3")),
        ("double *p ;\np = &trick_local_0[1] ;\ndouble trick_local_0[2] ;", Some("p = &trick_local_0[1]")),
        ("t.name = \"c:\\\" ;\nclear_all_vars();\nplant::Texts t ;", Some(r#"t.name = "c:\\""#)),
        ("a = 3 ;\nint a ;\nint a ;", None),
    ]);
}

#[test]
fn a_nan_keeps_its_payload() {
    check_statements(&[
        ("n.real = -nan ;", Some("n.real = nan")),
        ("n.real = 0g7ff00000000007a2 ;", Some("n.real = 0g7ff00000000007a2")),
        ("n.real = 0gFFF8000000000001 ;", Some("n.real = 0gfff8000000000001")),
        ("n.single = 0g7ff4000020000000 ;", Some("n.single = 0g7ff4000020000000")),
        ("n.single = 0g7ff0000000000001 ;", Some("n.single = nan")),
        ("n.wide = 0gfff800000000000000a ;", Some("n.wide = 0gfff800000000000000a")),
        ("n.wide = 0g7ff0000000000000002 ;", Some("n.wide = 0g7ff0000000000000002")),
        ("n.wide = 0g3ff800000000000000a ;", None),
        ("n.whole = 0g7ff8000000000001 ;", None),
    ]);
}

#[test]
fn numbers() {
    check_statements(&[
        ("n.whole = 010 ;", Some("n.whole = 10")),
        ("n.whole = 010;", Some("n.whole = 8")),
        ("n.whole = 09;", Some("n.whole = 9")),
        ("n.whole = 0o17 ;", Some("n.whole = 15")),
        ("n.whole = -0b101 ;", Some("n.whole = -5")),
        ("n.whole = 0x1p4 ;", Some("n.whole = 16")),
        ("n.whole = 0.99999999999999999 ;", Some("n.whole = 0")),
        ("n.whole = inf ;", None),
        ("n.big = 1e18 ;", Some("n.big = 1000000000000000000")),
        ("n.big = 1e19 ;", None),
        ("n.letter = 255 ;", Some("n.letter = -1")),
        ("n.letter = 256 ;", None),
        ("n.letter = -129 ;", None),
        ("n.mode = 5.0 ;", Some("n.mode = RUNNING")),
        ("n.mode = 5.5 ;", None),
        ("n.mode = false ;", Some("n.mode = IDLE")),
        ("n.flag = 0.0 ;", Some("n.flag = false")),
        ("n.real = true ;", Some("n.real = 1")),
        ("n.real = -Infinity ;", Some("n.real = -inf")),
        ("n.real = 0X1P3 ;", Some("n.real = 8")),
        ("n.real = 0b11 ;", Some("n.real = 3")),
        ("n.single = 1e39 ;", None),
        ("k.size {} = 2 ;", Some("k.size = 2")),
        ("k.size { -- } = 2 ;", Some("k.size = 2")),
        ("k.size {km} = 1e308 ;", None),
        ("n.whole {%} = 270 ;", Some("n.whole = 2")),
    ]);
}

#[test]
fn strings_and_lists() {
    check_statements(&[
        (r#"t.name = "\x5z" ;"#, Some(r#"t.name = "\x05z""#)),
        (r#"t.name = "\xffffff41" ;"#, Some(r#"t.name = "\xff\x66fff41""#)),
        (r#"t.name = "a "b"\t";"#, Some(r#"t.name = "a \"b\"\t""#)),
        (r#"t.name = bytes ("6869") ;"#, Some(r#"t.name = "hi""#)),
        (r#"t.label = "a\x00b" ;"#, None),
        (r#"t.wide = "aΩ😀" ;"#, Some("t.wide[2] = 128512")),
        (r#"t.wide = "\xc0\x80" ;"#, None),
        (r#"unsigned char u[2] ; u = "\xff" ;"#, Some("u[0] = 255")),
        (r#"short u[2] ; u = "😀" ;"#, Some("u[1] = -8704")),
        ("k.log = {1, 2} ;", Some("k.log[1] = 2")),
        ("c.tuple = {1, true} ;", Some("c.tuple[1] = true")),
        ("c.tuple = {1} ;", None),
        ("c.heap = {1, 3, 2} ;", Some("c.heap[0] = 3")),
        ("c.limits = {1, 2, &a.b[1] + 2} ;", Some("c.limits[1] = 2")),
    ]);
}

#[test]
fn statements_are_free_form() {
    check_statements(&[
        ("n . grid /* a */ [ 1 ]\n[1] /* b */ = 9 ;", Some("n.grid[1][1] = 9")),
        ("r.tanks = &k ; r.tanks->size = 2 ;", Some("k.size = 2")),
        ("r.tanks = &k ; r.tanks.size = 2 ;", Some("k.size = 2")),
        ("r.tanks = &k ; r.tanks = nullptr ;", Some("r.tanks = NULL")),
        ("unsigned\nlong /* a */ a\n[2] = {1}, b\nb = 3", Some("b = 3")),
        ("plant::Tank\n* volatile p ;", Some("p = NULL")),
        ("int \u{b} a$, é, ns::b, NULL, CLEAR_ALL_VARS ; CLEAR_ALL_VARS = 2 ;", Some("CLEAR_ALL_VARS = 2")),
        ("std::unique_ptr<int[]> p ;", Some("p = NULL")),
        ("int RESIZE_STL ;", None),
        ("debug\nlog(1 + 2) note(\"a)\",\n3) k.size = 2 ;", Some("k.size = 2")),
        ("clear_all_vars ;", Some("n.whole = 0")),
        ("RESIZE_STL k.log = +1 ;", Some("k.log[0] = 0")),
        ("Buffer b ; int cxxray_heap_0[0] ; b.items = &cxxray_heap_0[0] ;", Some("int cxxray_heap_0[0]")),
        ("plant::Tank cxxray_heap_0 ; l.weak = &cxxray_heap_0 ;", Some("l.weak = &cxxray_heap_0")),
        ("char *p ; p = &n.whole ;", Some("p = &n.whole")),
    ]);
}

#[test]
fn graphs_and_json() {
    let graph = |object: &str| format!("// A note.\ncxxray graph 1\n#1 {object}\nend // A note.\n");
    let json = |ty: &str, value: &str| {
        format!(
            r#"{{"cxxray": 1, "objects": [{{"name": "a", "storage": "local", "type": "{ty}", "value": {value}}}]}}"#
        )
    };
    check(&[
        (graph("local a (int) \"5\""), Some("a = 5")),
        (graph("local a (char) 'x'"), Some("a = 120")),
        (graph("local a (int *) 0"), Some("a = NULL")),
        (graph("local a (std::string) bytes(\"68\")"), Some("a = \"h\"")),
        (graph("local trick_local_7 (int) 5"), Some("trick_local_0 = 5")),
        (graph("static plant::Rules::made (long) 5\n#2 local r (plant::Rules) {}"), Some("made = 5")),
        ("cxxray graph1\nend\n".to_owned(), None),
        (graph("local a (int[2]) [1 2]\n#two local p (int *) #1[+1]"), Some("p = &a[1]")),
        (json("void *", r#"{"$ref": " &a"}"#), Some("a = &a")),
        (json("double", "null"), None),
        (json("int", "1, \"value\": 2"), Some("a = 2")),
        (json("std::string", "\"\t\""), Some("a = \"\\t\"")),
    ]);
}

#[test]
fn marks_and_cuts() {
    let (start, end) = ("// cxxray checkpoint 2\n", "// cxxray checkpoint ends here\n");
    let one = "int a ;\na = 1 ;\n";
    check(&[
        (format!("{start}{one}{end}"), Some("a = 1")),
        (format!("{start}{one}{end}a = 2 ;"), Some("a = 2")),
        (format!("// A note.\n{start}{one}  {end}").replace('\n', "\r"), Some("a = 1")),
        (format!("{one}{end}"), Some("a = 1")),
        (format!("{start}{one}"), None),
        (format!("{start}{one}{end}{start}a = 2 ;\n"), None),
        (format!("{start}std::string s ;\ns = \"{}\" ;\n", end.trim_end()), None),
        (format!("// cxxray checkpoint 3\n{one}{end}"), None),
        (format!("{one}// A note.\ra = 2 ;\n"), Some("a = 2")),
        (format!("{one}a = 12\n"), Some("a = 12")),
        (format!("{one}a = 12"), None),
        ("int a ;\nint b".to_owned(), None),
        ("// Variable Declarations.\n;\n".to_owned(), None),
        (" ".to_owned(), None),
    ]);
}

#[test]
fn samples_in_any_encoding() {
    let mut cases = vec![(ICG2.into(), Some("rig.temps[0] = 1000000")), (TRICK.into(), Some("a.next = &b"))];
    for (_, sample) in SAMPLES {
        for encode in [u16::to_le_bytes, u16::to_be_bytes] {
            let file: Vec<u8> = format!("\u{feff}{sample}").encode_utf16().flat_map(encode).collect();
            cases.push((file, Some("circle.radius = 2.5")));
        }
    }
    check(&cases);
}

/// The page's stored work may hold any of these, and a program has good cause to refuse each.
#[test]
fn only_a_program_refuses_what_it_cannot_restore() {
    let files = [
        "plant::Rules r ; r.time = 1 ;",
        "plant::Rules::limit = 1 ;",
        "plant::Unions u ; u.either.text = \"not selected\" ;",
        "plant::Bound b ;",
        "std::list<plant::Part> never_instantiated ;",
        "char larger_than_max_new_bytes[2000000000] ;",
    ];
    for (file, [engine, program]) in files.iter().zip(verdicts(&files)) {
        assert!(engine.is_ok() && program.is_err(), "{file}: {engine:?} and {program:?}");
    }
}

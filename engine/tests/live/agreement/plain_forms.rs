//! Types that are saved as other, plain ones.

use super::check;

#[test]
fn both_read_and_write_the_plain_form() {
    let cases = [
        ("s.period = 250 ;", Some("s.period = 250")),
        ("s.period = x ;", None),
        ("s.started = -5 ;", Some("s.started = -5")),
        ("s.impedance = {1.5, -2} ;", Some("s.impedance[1] = -2")),
        ("s.flags[2] = true ;", Some("s.flags[2] = true")),
        ("s.flags[3] = true ;", None),
        ("RESIZE_STL s.weights = 2 ; s.weights[1] = 0.5 ;", Some("s.weights[1] = 0.5")),
        ("s.folder = \"a/b c\" ;", Some("s.folder = \"a/b c\"")),
        ("s.scale = \"halve\" ;", Some("s.scale = \"halve\"")),
        ("s.scale = \"\" ;", Some("s.scale = \"\"")),
        ("s.scale = \"unheard_of\" ;", None),
        ("s.code.digits = 42 ;", Some("s.code.digits = 42")),
        ("s.code.value_ = 42 ;", None),
    ];
    check(&cases.map(|(text, expected)| (format!("Adapted s ;\n{text}\n"), expected)));
}

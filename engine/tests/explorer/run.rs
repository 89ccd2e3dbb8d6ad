//! The states of a running program.

use cxxray_protocol::live::{Act, Button, Difference};
use cxxray_protocol::run::{ActOnRun, AddWrite, PickStates, SavePlots, ShowRun, ShowRunRows};
use cxxray_testkit::Clang;

use crate::Page;

const SOURCE: &str =
    "struct Part { double mass; /**< (kg) */ }; struct Craft { int step; Part* spare; Part* load; };";

impl Page {
    fn write(&mut self, second: u64, statements: &str) {
        self.ask(AddWrite { time: 1000 * second, bytes: format!("Craft craft ; {statements}").into() });
    }

    fn changes(&mut self) -> Vec<String> {
        let text = |it: Option<String>| it.unwrap_or_else(|| "-".to_owned());
        self.ask(ShowRun)
            .changes
            .into_iter()
            .map(|it| format!("{} {} {}", it.path, text(it.then), text(it.now)))
            .collect()
    }
}

fn three_writes() -> Page {
    let mut page = Page::of(SOURCE);
    let load = "Part cxxray_heap_0 ; craft.load = &cxxray_heap_0 ;";
    page.write(5, &format!("{load} craft.step = 1 ; cxxray_heap_0.mass = 10 ;"));
    page.write(6, &format!("{load} craft.step = 2 ; cxxray_heap_0.mass = 10 ;"));
    page.write(
        8,
        "Part cxxray_heap_0 ; Part cxxray_heap_1 ; craft.spare = &cxxray_heap_0 ; craft.load = &cxxray_heap_1 ;
        craft.step = 2 ; cxxray_heap_1.mass = 9.5 ;",
    );
    page
}

#[test]
fn any_two_states_are_compared_and_a_renumbered_object_is_the_same_one() {
    let mut page = three_writes();
    assert_eq!(
        page.changes(),
        ["craft.spare NULL &cxxray_heap_0", "cxxray_heap_1.mass 10 9.5", "cxxray_heap_0 - {0}"]
    );
    page.ask(PickStates { shown: Some(2), compared: None });
    assert_eq!(page.changes(), ["craft.step 1 2"]);
    let rows = page.ask(ShowRunRows(0..9)).rows;
    assert_eq!(rows[0].difference, Some(Difference::Within));
    assert_eq!((rows[1].text.as_str(), &rows[1].difference), ("2", &Some(Difference::Was("1".to_owned()))));
    page.ask(PickStates { shown: Some(1), compared: Some(3) });
    assert!(page.changes().contains(&"cxxray_heap_0 {0} -".to_owned()));
}

#[test]
fn a_plot_covers_earlier_writes_follows_its_pointer_and_outlasts_a_new_header() {
    let mut page = three_writes();
    assert_eq!(page.ask(ActOnRun(Act::Press("cxxray_heap_1.mass".to_owned(), Button::Plot))), None);
    let csv = "write,time (s),craft.load.mass (kg)\n1,0,10\n2,1,10\n3,3,9.5\n";
    assert_eq!(page.ask(SavePlots), csv);
    assert_eq!(page.ask(ShowRun).plots[0].course, "M0 0.0h0L500 0.0L1000 100.0");
    page.open(Page::DUMP, &Clang::default().dump(&SOURCE.replace("int step;", "")));
    assert_eq!(page.ask(SavePlots), csv);
    assert!(page.ask(ShowRunRows(0..9)).notices[0].contains("step"));
}

#[test]
fn a_half_written_file_is_no_state_and_values_cannot_be_changed() {
    let mut page = three_writes();
    page.write(9, "craft.step = ");
    let run = page.ask(ShowRun);
    assert_eq!((run.kept, run.shown, run.error.is_some()), (1..4, Some(3), true));
    assert!(page.ask(ActOnRun(Act::Press("craft".to_owned(), Button::Delete))).is_some());
}

//! The first screen of a dump, and the map of what holds and points to what.

use cxxray_protocol::diagram::{Diagram, Folds};
use cxxray_protocol::dump::Survey;
use cxxray_protocol::family::DrawFamily;
use cxxray_protocol::map::{DrawMap, Subject};
use cxxray_protocol::types::{ListDeclarations, Section, plain_text};

use crate::Page;

const SOURCE: &str = "
    namespace sim {
        template <class T> struct List { T* items; };
        struct Vec { float x; }; struct World; struct Shape { Vec extent; };
        struct Ball : Shape {}; struct Cube : Shape {};
        struct Body { Vec position, velocity; Shape* shape; World* world; Body* next; };
        struct World { List<Body*> bodies; union { Vec gravity; }; char name[64]; };
        extern World world; extern int steps;
    }";

fn lines(section: &Section) -> Vec<String> {
    section
        .entries
        .iter()
        .map(|it| format!("{} {}", plain_text(&it.code), plain_text(&it.note)).trim_end().to_owned())
        .collect()
}

fn boxes(diagram: &Diagram) -> Vec<&str> {
    diagram.shapes.iter().map(|shape| shape.item.label.as_str()).collect()
}

#[test]
fn the_survey_names_the_central_types_and_the_globals() {
    let landmarks = Page::of(SOURCE).ask(Survey);
    let firsts: Vec<String> = landmarks.types.iter().map(|it| lines(it).swap_remove(0)).collect();
    assert_eq!(firsts, ["sim::Shape by 3 types", "sim::World 80 B", "sim::Shape 2 derived"]);
    assert_eq!(lines(&landmarks.globals.unwrap()), ["sim::world 80 B", "sim::steps 4 B"]);
    assert_eq!((&*landmarks.namespaces[0].id, landmarks.namespaces[0].types), ("sim::", 7));
}

#[test]
fn a_map_sees_through_containers_and_unfolds() {
    let mut page = Page::of(SOURCE);
    let mut draw = |folds| page.ask(DrawMap { subject: Subject::Type("sim::World".to_owned()), folds });
    let first = draw(Folds::default());
    assert_eq!(boxes(&first), ["World", "Body", "Vec"]);
    let arrows: Vec<_> =
        first.arrows.iter().map(|it| (&*it.label, it.line.is_dashed, it.line.heads)).collect();
    assert_eq!(arrows, [("bodies +1", true, [true, true]), ("gravity", false, [false, true])]);
    let unfolded = draw(Folds { is_all_open: false, choices: vec![("sim::Body".to_owned(), true)] });
    assert_eq!(boxes(&unfolded), ["World", "Body", "Vec", "Shape"]);
    let area = page.ask(DrawMap { subject: Subject::Area("sim::".to_owned()), folds: Folds::default() });
    assert_eq!(area.shapes.len(), 7);
}

#[test]
fn unfolding_all_shows_the_siblings_of_a_derived_class() {
    let folds = Folds { is_all_open: true, choices: Vec::new() };
    let diagram = Page::of(SOURCE).ask(DrawFamily { key: "sim::Ball".to_owned(), is_whole: false, folds });
    assert_eq!(boxes(&diagram), ["sim::Ball", "Shape", "Cube"]);
}

#[test]
fn declarations_read_as_they_are_written() {
    let mut page = Page::of(
        "struct S {
             // ------------------
             S() = default;
             operator bool() const;
             static void* operator new(decltype(sizeof 0));
             template <class T> void take(T);
             void later();
         };
         void S::later() {}",
    );
    let sections = page.ask(ListDeclarations { key: "S".to_owned() });
    let functions = lines(&sections[0]);
    assert_eq!(functions[..2], ["S() = default", "operator bool() const"]);
    assert!(functions[2].starts_with("static void *operator new("), "{functions:?}");
    assert_eq!(sections[0].entries[3].place.as_ref().unwrap().line, 9);
    assert_eq!(lines(&sections[1]), ["template <…> take(…)"]);
}

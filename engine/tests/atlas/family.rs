//! The graph of a hierarchy.

use cxxray_protocol::diagram::{Diagram, Folds, Item, Look, Picture, Shape};
use cxxray_protocol::family::{DrawFamily, SaveFamily};
use cxxray_testkit::Clang;

use crate::Page;

const DIAMONDS: &str = "
    struct Top { virtual void f() = 0; }; struct Tag { int t; };
    struct Left : virtual Top, Tag { void f() override; }; struct Right : private virtual Top, Tag {};
    struct Both : Left, protected Right {}; struct Mixin {}; struct Below : Both, Mixin {};
    struct Cousin : Tag {}; struct Stranger {};";

fn question(key: &str, is_whole: bool) -> DrawFamily {
    DrawFamily { key: key.to_owned(), is_whole, folds: Folds::default() }
}

fn item<'a>(diagram: &'a Diagram, label: &str) -> &'a Item {
    diagram.shapes.iter().map(|shape| &shape.item).find(|item| item.label == label).expect("a box")
}

/// No two boxes overlap, and all lie within the diagram.
pub(crate) fn assert_tidy(diagram: &Diagram) {
    let is_before = |a: &Shape, b: &Shape| a.x + a.width <= b.x || a.y + a.height <= b.y;
    for (index, a) in diagram.shapes.iter().enumerate() {
        assert!(
            a.x >= 0.0 && a.y >= 0.0 && a.x + a.width <= diagram.width && a.y + a.height <= diagram.height
        );
        for b in &diagram.shapes[..index] {
            assert!(is_before(a, b) || is_before(b, a), "{a:?} overlaps {b:?}");
        }
    }
}

#[test]
fn a_class_is_drawn_with_its_diamonds_and_its_kinds_of_base() {
    let mut page = Page::of(&Clang::default().dump(DIAMONDS));
    let diagram = page.ask(question("Both", false));
    assert_tidy(&diagram);
    assert_eq!((diagram.shapes.len(), diagram.arrows.len()), (6, 7));
    assert!(item(&diagram, "Top").look == Look::Abstract && item(&diagram, "Top").note.ends_with("shared"));
    assert!(item(&diagram, "Tag").note.ends_with("2 copies") && item(&diagram, "Tag").folded == 1);
    assert!(item(&diagram, "Both").is_focus && item(&diagram, "Both").note.contains("diamond"));
    assert!(item(&diagram, "Below").note.ends_with("+1 base"));
    let mut labels: Vec<&str> =
        diagram.arrows.iter().map(|it| it.label.as_str()).filter(|it| !it.is_empty()).collect();
    labels.sort_unstable();
    assert_eq!(labels, ["private virtual", "protected", "virtual"]);

    let family = page.ask(question("Both", true));
    assert_eq!(
        (family.shapes.len(), family.arrows.len()),
        (8, 9),
        "Cousin and Mixin join, and Stranger does not"
    );
    assert_eq!(page.ask(question("Stranger", true)).shapes.len(), 1);

    let dot = page.ask(SaveFamily(question("Both", false), Picture::Dot));
    assert_eq!((dot.matches(" -> ").count(), dot.matches("empty, style=dashed").count()), (7, 2));
    let svg = page.ask(SaveFamily(question("Both", false), Picture::Svg));
    assert_eq!((svg.matches("<g>").count(), svg.matches("marker-start").count()), (6, 7));
}

#[test]
fn a_large_family_folds_and_one_choice_changes_one_class() {
    let child = |index| format!("struct C{index} : Root {{}}; struct G{index} : C{index} {{}};");
    let source = format!("struct Root {{}}; {}", (0..1000).map(child).collect::<String>());
    let mut page = Page::of(&Clang::default().dump(&source));
    let mut question = question("Root", false);
    let first = page.ask(question.clone());
    assert!(
        first.shapes.len() <= 50 && item(&first, "Root").folded == 970 && item(&first, "C29").folded == 1
    );

    question.folds.choices.push(("C29".to_owned(), true));
    assert_eq!(page.ask(question.clone()).shapes.len(), first.shapes.len() + 1);
    question.folds.choices.push(("Root".to_owned(), false));
    assert_eq!(page.ask(question.clone()).shapes.len(), 1);

    question.folds = Folds { is_all_open: true, choices: Vec::new() };
    let all = page.ask(question);
    assert_eq!((all.shapes.len(), all.left_off), (1500, 501));
    assert_tidy(&all);
}

#[test]
fn random_families_are_laid_out_tidily() {
    let mut random = fastrand::Rng::with_seed(2);
    let source: String = (0..10).map(|index| crate::casts::random_family(&mut random, index, 25)).collect();
    let mut page = Page::of(&Clang::default().dump(&source));
    for index in 0..10 {
        let diagram = page.ask(question(&format!("f{index}::C24"), true));
        assert!(diagram.shapes.len() > 1);
        assert_tidy(&diagram);
    }
}

//! Headings, hierarchies, declarations and uses.

use cxxray_protocol::types::{
    FindUses, ListDeclarations, Relative, Section, Shape, ShowHierarchy, plain_text,
};

use crate::{Page, indented};

fn family(relatives: &[Relative]) -> Vec<String> {
    let line = |it: &Relative| format!("{}: {}", plain_text(&it.class), it.note.replace(" · 8 B", ""));
    relatives.iter().map(|relative| indented(relative.depth, &line(relative))).collect()
}

fn outline(sections: &[Section]) -> Vec<String> {
    let lines = sections.iter().flat_map(|section| {
        let entries =
            section.entries.iter().map(|it| format!("{} {}", plain_text(&it.code), plain_text(&it.note)));
        [section.title.clone()].into_iter().chain(entries.map(|entry| indented(1, &entry)))
    });
    lines.collect()
}

#[test]
fn a_diamond_shows_its_shared_base_and_its_overrides() {
    let mut page = Page::of(
        "struct Top { virtual int f(int) = 0; }; struct Left : virtual Top { int f(int); };
         struct Right : protected virtual Top {}; struct Bottom : Left, Right {};",
    );
    let hierarchy = page.ask(ShowHierarchy { key: "Bottom".to_owned() });
    let expected = [
        "Left: public",
        "  Top: virtual public · abstract",
        "Right: public · abstract",
        "  Top: virtual protected · abstract · also above",
    ];
    assert_eq!(family(&hierarchy.bases), expected);
    let functions = outline(hierarchy.virtual_functions.as_slice());
    assert_eq!(functions[1..], ["  int f(int) from Top · overridden by Left"]);

    let derived = page.ask(ShowHierarchy { key: "Top".to_owned() }).derived;
    let classes: Vec<_> = derived.iter().map(|it| indented(it.depth, &plain_text(&it.class))).collect();
    assert_eq!(classes, ["Left", "  Bottom", "Right", "  Bottom"]);
}

#[test]
fn declarations_read_as_in_the_header() {
    let mut page = Page::of(
        "template <class> struct Call {};
         class S {
             /// Counts.
             static const int count = 1;
           public:
             S(int);
             static Call<void (int)> make();
             int (*pick(char) const)(long);
             using Size = unsigned;
         };",
    );
    let expected = [
        "Functions",
        "  S(int)",
        "  static Call<void (int)> make()",
        "  int (*pick(char) const)(long)",
        "Static members",
        "  count: const int private · Counts.",
        "Nested types",
        "  alias Size = unsigned int",
    ];
    assert_eq!(outline(&page.ask(ListDeclarations { key: "S".to_owned() })), expected);
}

#[test]
fn uses_are_told_apart() {
    let mut page = Page::of(
        "struct T {}; using Same = T; template <class> struct List {};
         struct User : T { Same held[2]; const T* pointer; List<T*> list; int other; };",
    );
    let expected = [
        "Held by value in",
        "  User::held Same[2]",
        "Pointed to by",
        "  User::pointer const T *",
        "A template argument in",
        "  User::list List<T *>",
        "A base of",
        "  User",
        "Named by",
        "  Same T",
    ];
    assert_eq!(outline(&page.ask(FindUses { key: "T".to_owned() })), expected);
}

#[test]
fn an_alias_unwraps_step_by_step() {
    let mut page =
        Page::of("struct S { int i; }; using A = S; using B = A; using P = B*; using F = void(int);");
    let mut shape = |key| match page.describe(key).shape {
        Shape::Alias { steps, record } => (
            steps.iter().map(|step| plain_text(step)).collect::<Vec<_>>().join(" = "),
            record.map(|it| it.key),
        ),
        other => panic!("not an alias: {other:?}"),
    };
    assert_eq!(shape("B"), ("A = S".to_owned(), Some("S".to_owned())));
    assert_eq!(shape("P"), ("B * = S *".to_owned(), None));
    assert_eq!(page.describe("F").certainty, None);
}

//! Each limit: at it, and one past it.

use cxxray_reflect::facts::{
    MAX_BRACKETS, MAX_DECLARATOR_PARTS, MAX_ELEMENTS, MAX_LONG_DOUBLE_LENGTH, MAX_NESTING,
    MAX_TEMPLATE_LISTS, MAX_UNITS_LENGTH, MAX_UNITS_POWER, image,
};
use cxxray_reflect::formats::{self, Format};

use super::{TWINS, check};

/// The file at a limit, which gives a statement, and the one past it.
fn around(limit: usize, statement: &str, file: impl Fn(usize) -> String) -> [(String, Option<&str>); 2] {
    [(file(limit), Some(statement)), (file(limit + 1), None)]
}

/// Gives `count` containers in a row one element each. Returns the file, and the path of the last element.
fn grow(declaration: &str, root: &str, count: usize) -> (String, String) {
    let (mut file, mut path) = (format!("{declaration} ;\n"), root.to_owned());
    for _ in 0..count {
        file += &format!("RESIZE_STL {path}.branches = 1 ;\n");
        path += ".branches[0]";
    }
    (file, path)
}

/// A tree and its branches take two levels, and so does each tree below it.
const DEEPEST_TREE: usize = MAX_NESTING / 2 - 1;

#[test]
fn nesting_in_text() {
    let empty = "branches = 0";
    let graph = |count: usize| {
        let (opening, closing) = ("{branches=[".repeat(count + 1), "]}".repeat(count + 1));
        format!("cxxray graph 1\n#1 local t (Tree) {opening}{closing}\nend\n")
    };
    let json = |count: usize| {
        let (opening, closing) = ("{\"branches\": [".repeat(count + 1), "]}".repeat(count + 1));
        let heading = r#""name": "t", "storage": "local", "type": "Tree""#;
        format!(r#"{{"cxxray": 1, "objects": [{{{heading}, "value": {opening}{closing}}}]}}"#)
    };
    let bush = |statement: &str| {
        let (file, path) = grow("Bush b", "b", DEEPEST_TREE);
        (file + &statement.replace('@', &path), None)
    };
    let cases = [
        around(DEEPEST_TREE, empty, |count| grow("Tree t", "t", count).0),
        // An array around the tree puts it exactly one level too deep.
        around(0, empty, |arrays| {
            grow(
                &format!("Tree t{}", "[1]".repeat(arrays)),
                &format!("t{}", "[0]".repeat(arrays)),
                DEEPEST_TREE,
            )
            .0
        }),
        around(DEEPEST_TREE, empty, graph),
        around(DEEPEST_TREE, empty, json),
        [(bush("@.bud[0] = 7 ;").0, Some("bud[0] = 7")), bush("SELECT_STL @.bud = 1 ;")],
        [(bush("RESIZE_STL @.leaf = 0 ;").0, Some("leaf = 0")), bush("RESIZE_STL @.leaf = 1 ;")],
        around(MAX_BRACKETS, "a = 0", |depth| {
            format!("int a = {}{} ;", "{".repeat(depth), "}".repeat(depth))
        }),
    ];
    check(&cases.concat());
}

fn image_of(checkpoint: &str) -> Vec<u8> {
    let mut objects = TWINS.types.objects();
    formats::read(&mut objects, checkpoint.as_bytes()).unwrap();
    formats::write(&objects, Format::Image).unwrap()
}

fn with_word(mut image: Vec<u8>, at: usize, word: usize) -> Vec<u8> {
    image[at..at + 4].copy_from_slice(&(word as u32).to_le_bytes());
    image
}

#[test]
fn nesting_and_alignment_in_images() {
    let deepest = image_of(&grow("Tree t", "t", DEEPEST_TREE).0);
    // The contents end with the length of the last vector. One more tree goes into that.
    let word = |at: usize| u32::from_le_bytes(deepest[at..at + 4].try_into().unwrap()) as usize;
    let (size, texts, tree_bytes) = (word(12), word(80), 24);
    let mut deeper = with_word(deepest.clone(), texts - 4, 1);
    deeper.splice(texts..texts, vec![0; tree_bytes + 4]);
    let deeper = with_word(with_word(deeper, 12, size + tree_bytes + 4), 80, texts + tree_bytes + 4);
    let error = formats::read(&mut TWINS.types.objects(), &deeper).unwrap_err();
    assert!(error.to_string().contains("nest at most"), "{error}");

    let aligned = |alignment| with_word(image_of("int a ; a = 3 ;"), 84, alignment);
    check(&[
        (deepest, Some("branches = 0")),
        (deeper, None),
        (aligned(image::MIN_ALIGNMENT), Some("a = 3")),
        (aligned(image::MIN_ALIGNMENT / 2), None),
        (aligned(image::MAX_ALIGNMENT), Some("a = 3")),
        (aligned(image::MAX_ALIGNMENT * 2), None),
    ]);
}

#[test]
fn declarations() {
    let many: Vec<String> = (0..=MAX_DECLARATOR_PARTS).map(|index| format!("a{index}[1]")).collect();
    let cases = [
        around(MAX_DECLARATOR_PARTS, "p = NULL", |count| format!("int {}p ;", "*".repeat(count))),
        around(MAX_DECLARATOR_PARTS, "[0] = 0", |count| format!("int a{} ;", "[1]".repeat(count))),
        around(MAX_DECLARATOR_PARTS - 1, "a[0] = NULL", |count| format!("int {}a[1] ;", "*".repeat(count))),
        around(MAX_DECLARATOR_PARTS, "p = NULL", |count| {
            format!("int *{}p{} ;", "(".repeat(count), ")".repeat(count))
        }),
        around(MAX_DECLARATOR_PARTS, "p = NULL", |count| {
            format!("cxxray graph 1\n#1 local p (int {}) NULL\nend\n", "*".repeat(count))
        }),
        around(0, "a100[0] = 0", |length| format!("int {}, z[{}] ;", many.join(", "), 1 - length)),
    ];
    check(&cases.concat());
}

/// The size is taken back, since no program could hold that much under its default options.
#[test]
fn elements_of_a_container() {
    check(&around(MAX_ELEMENTS as usize, "k.log = 1", |count| {
        format!("plant::Tank k ;\nRESIZE_STL k.log = {count} ;\nRESIZE_STL k.log = 1 ;")
    }));
}

/// A program has only the instances that its export names, so it cannot be shown this limit.
#[test]
fn template_lists_in_the_engine() {
    let read = |count: usize| {
        let file = format!("{}int{} v ;", "std::vector<".repeat(count), ">".repeat(count));
        formats::read(&mut TWINS.types.objects(), file.as_bytes())
    };
    assert!(read(MAX_TEMPLATE_LISTS).is_ok() && read(MAX_TEMPLATE_LISTS + 1).is_err());
}

#[test]
fn units_and_numbers() {
    let tank = |units: &str| format!("plant::Tank t ;\nt.size {{{units}}} = 2 ;");
    // No text is long enough to come to this limit exactly.
    let ninth_powers = MAX_UNITS_POWER as usize / 9_usize.pow(9);
    let cases = [
        around(MAX_UNITS_LENGTH, "size = 2000", |length| tank(&format!(" (km{}) ", " ".repeat(length - 4)))),
        around(MAX_LONG_DOUBLE_LENGTH, "x = 0x1p+0", |length| {
            format!("long double x ;\nx = 1.{} ;", "0".repeat(length - 2))
        }),
        around(ninth_powers, "size = 2", |count| {
            let power = format!("{}s{count}{}", "(".repeat(9), ")9".repeat(9));
            tank(&format!("m{power}/{power}"))
        }),
    ];
    check(&cases.concat());
}

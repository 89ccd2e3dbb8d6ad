//! The page's sample is a shrunken dump. It must say what a whole one says.

use std::path::Path;

use cxxray_protocol::list::{ListTypes, Target};
use cxxray_protocol::types::ListDeclarations;
use cxxray_testkit::Clang;

use crate::Page;

/// All that the page shows of the user's types, with every member expanded.
fn everything(mut page: Page) -> Vec<String> {
    let mut shown = Vec::new();
    for row in page.ask(ListTypes::default()).rows {
        let Target::Type(key) = row.target else { continue };
        let mut view = page.describe(&key);
        view.location.as_mut().expect("a location").path.clear();
        shown.push(format!("{view:?}"));
        if view.keyword != "struct" {
            continue;
        }
        for entry in page.ask(ListDeclarations { key: key.clone() }).into_iter().flat_map(|it| it.entries) {
            shown.push(format!("{:?}", (entry.code, entry.note, entry.place.map(|at| at.short))));
        }
        let mut toggled = Vec::new();
        while let Some(closed) =
            page.layout(&key, &toggled).rows.into_iter().find(|row| row.open == Some(false))
        {
            toggled.push(closed.path);
        }
        for row in page.layout(&key, &toggled).rows {
            shown.push(format!("{:?}", (row.offset, row.size, row.name, row.type_name, row.facts)));
        }
    }
    shown
}

#[test]
fn the_sample_matches_its_header() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("../public/samples");
    let shipped = std::fs::read(samples.join("rover.json.gz")).expect("the sample");
    let shipped = everything(Page::of_dump(&shipped));
    let fresh = everything(Page::of_dump(&Clang::default().dump_header(&samples.join("rover.hpp"))));
    assert!(fresh.len() > 100);
    for (shipped, fresh) in shipped.iter().zip(&fresh) {
        assert_eq!(shipped, fresh, "run `make sample`");
    }
    assert_eq!(shipped.len(), fresh.len(), "run `make sample`");
}

//! The pairs of small libraries in `cases/abi`, and our verdict on each.

use std::fs;
use std::path::Path;

use cxxray_engine::layout::{Layouts, Settings};
use cxxray_engine::model::Model;
use cxxray_layout::compare::{Comparison, Selection, Side};
use cxxray_testkit::Clang;

pub(crate) struct Pair {
    pub(crate) title: String,
    /// The verdict on the whole, and after a colon the names of the findings that have it.
    pub(crate) expected: String,
    /// The header, the library's source and the body of a program that returns whether it works.
    parts: Vec<String>,
}

impl Pair {
    /// One of the three parts, as it is on the old side (0) or the new (1).
    pub(crate) fn text(&self, part: usize, side: usize) -> String {
        let pieces = self.parts[part].split(['«', '»']).enumerate();
        pieces
            .map(|(index, piece)| if index % 2 == 0 { piece } else { piece.split('¦').nth(side).unwrap() })
            .collect()
    }

    pub(crate) fn our_verdict(&self) -> String {
        with_comparison(&Clang::default(), [&self.text(0, 0), &self.text(0, 1)], |comparison| {
            let gravest = comparison.findings.iter().filter(|it| Some(it.verdict) == comparison.verdict());
            let names: Vec<&str> = gravest.map(|it| it.name.as_str()).collect();
            format!("{}: {}", comparison.summary().0, names.join("; ")).trim_end_matches(": ").to_owned()
        })
    }
}

pub(crate) fn with_comparison<T>(
    clang: &Clang,
    sources: [&str; 2],
    read: impl FnOnce(&mut Comparison) -> T,
) -> T {
    let models = sources.map(|source| Model::from_dump(&clang.dump(source)).unwrap());
    let layouts = models.each_ref().map(|model| Layouts::new(model, Settings::default()));
    let [old, new] = [0, 1].map(|side| Side { model: &models[side], layouts: &layouts[side] });
    read(&mut Comparison::of(old, new, &Selection::Mine))
}

pub(crate) fn pairs() -> Vec<Pair> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/abi");
    let files = ["breaking.txt", "harmless.txt"].map(|name| fs::read_to_string(folder.join(name)).unwrap());
    let pair = |text: &str| {
        let (first, rest) = text.split_once('\n').unwrap();
        let (title, expected) = first.split_once(" => ").unwrap();
        Pair {
            title: title.to_owned(),
            expected: expected.to_owned(),
            parts: rest.split("\n--\n").map(str::to_owned).collect(),
        }
    };
    files.iter().flat_map(|file| file.split("\n== ").skip(1)).map(pair).collect()
}

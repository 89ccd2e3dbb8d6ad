//! Whatever happens to the types, each value is kept or is named in the notice.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use cxxray_engine::model::Model;
use cxxray_explorer::Workspace;
use cxxray_protocol::annotations::{Annotate, ShowAnnotations};
use cxxray_protocol::dump::DumpId;
use cxxray_protocol::live::{Act, Button, Control, Format, Row, Rows, ShowRows, WriteObjects};
use cxxray_protocol::saving::{RestoreWork, SaveFile, StoreWork};
use cxxray_protocol::settings::Configure;
use cxxray_testkit::Clang;
use fastrand::Rng;

use crate::Page;
use crate::saving::read;

/// Each member, and what it may become. A `$` stands for its name.
const MEMBERS: [(&str, &str, &str); 13] = [
    ("count", "int $", "long long $"),
    ("wide", "long $ = 7", "short $"),
    ("ratio", "double $", "std::string $"),
    ("flag", "bool $", "bool $ = true"),
    ("mode", "Mode $", "Mode $ = Mode::off"),
    ("name", "std::string $", "int $"),
    ("samples", "std::vector<long> $", "std::vector<unsigned char> $"),
    ("fixed", "short $[3]", "short $[2]"),
    ("table", "std::map<int, long> $", "std::map<long long, int> $"),
    ("maybe", "std::optional<int> $", "std::optional<long long> $"),
    ("first", "std::shared_ptr<Part> $", "std::shared_ptr<Part> $"),
    ("second", "std::shared_ptr<Part> $", "std::shared_ptr<Part> $"),
    ("part", "Part $", "Part $"),
];
const TARGETS: [&str; 4] =
    ["x86_64-linux-gnu", "i386-linux-gnu", "aarch64-linux-gnu", "wasm32-unknown-unknown"];
const STEPS: usize = 10;
const NUMBERS: [&str; 6] = ["0", "1", "-3", "200", "70000", "5000000000"];

/// The header as it starts, and with members dropped, retyped and reordered.
static MODELS: LazyLock<Vec<Model>> = LazyLock::new(|| {
    let model = |seed: u64| {
        let (mut rng, mut members) = (Rng::with_seed(seed), Vec::new());
        for (name, plain, changed) in MEMBERS {
            let spelling = if seed == 0 { plain } else { rng.choice([plain, plain, changed, ""]).unwrap() };
            members.push(spelling.replace('$', name));
        }
        rng.shuffle(&mut members);
        let source = format!(
            "#include <map>\n#include <memory>\n#include <optional>\n#include <string>\n#include <vector>
            enum class Mode {{ on, off }}; struct Part {{ long id; {} }}; struct Whole {{ {}; }};",
            if seed == 2 { "" } else { "float weight;" },
            members.join("; ")
        );
        Model::from_dump(&Clang::default().dump(&source)).unwrap()
    };
    (0..4).map(model).collect()
});

/// Each value by the way to it from a named object, with the id of its row.
type Values = BTreeMap<String, (String, String)>;

struct User {
    page: Page,
    rng: Rng,
    model: usize,
    /// The members of `Whole` that are hidden, or whose targets have no rows because no file holds them.
    hidden: BTreeSet<&'static str>,
}

impl User {
    fn new(seed: u64, model: usize) -> Self {
        let mut page = Page::default();
        page.0.open(Page::DUMP, "model.json", MODELS[model].clone());
        Self { page, rng: Rng::with_seed(seed), model, hidden: BTreeSet::new() }
    }

    /// With every row open.
    fn rows(&mut self) -> Rows {
        loop {
            let rows = self.page.ask(ShowRows { range: 0..usize::MAX });
            let closed: Vec<&Row> = rows.rows.iter().filter(|row| row.open == Some(false)).collect();
            if closed.is_empty() {
                return rows;
            }
            closed.into_iter().for_each(|row| _ = self.page.ask(Act::Toggle(row.id.clone())));
        }
    }

    fn values(&mut self) -> Values {
        let rows = self.rows().rows;
        let way_to = |id: &str| {
            let (object, steps) = id.split_at(id.find('.').unwrap_or(id.len()));
            let pointer = rows.iter().find(|row| row.text == format!("&{object}"));
            match pointer {
                _ if !object.starts_with("cxxray_heap") => Some(id.to_owned()),
                Some(pointer) => Some(format!("{}{steps}", pointer.id)),
                None => None,
            }
        };
        // An empty container has a count or braces, by whether it can be edited.
        let is_value = |row: &&Row| {
            row.open.is_none()
                && !row.note.contains("item")
                && !row.text.starts_with('&')
                && row.text != "NULL"
        };
        rows.iter()
            .filter(is_value)
            .filter_map(|row| Some((way_to(&row.id)?, (row.text.clone(), row.id.clone()))))
            .collect()
    }

    fn make(&mut self, name: &str) {
        assert_eq!(self.page.ask(Act::Declare(format!("Whole {name}"))), None);
        if self.rng.bool() {
            assert_eq!(self.page.ask(Act::Press(name.to_owned(), Button::Fill)), None);
        }
        for _ in 0..12 {
            let rows = self.rows().rows;
            let row = self.rng.choice(rows).unwrap();
            let act = match row.control {
                _ if row.buttons.contains(&Button::Add) => Act::Press(row.id, Button::Add),
                Control::Field | Control::LateField if row.open.is_none() => Act::Enter {
                    row: row.id,
                    text: self.rng.choice(NUMBERS).unwrap().to_owned(),
                    continues: false,
                },
                Control::Menu(_) if row.text == "NULL" => {
                    Act::Enter { row: row.id, text: "new Part".to_owned(), continues: false }
                }
                _ => continue,
            };
            // Some numbers do not fit.
            self.page.ask(act);
        }
        if self.rng.bool() {
            let format =
                self.rng.choice([Format::Checkpoint, Format::Graph, Format::Json, Format::Binary]).unwrap();
            let file = self.page.ask(WriteObjects { format }).bytes;
            assert_eq!(self.page.ask(Act::Open(file)), None);
        }
        self.page.ask(Act::Select(name.to_owned()));
    }

    fn annotate(&mut self) {
        let member = self.rng.choice(MEMBERS).unwrap().0;
        let table = self.page.ask(ShowAnnotations { key: "Whole".to_owned() });
        let Some(mut notes) = table.members.into_iter().find(|it| it.name == member).map(|it| it.notes)
        else {
            return;
        };
        match self.rng.u8(..5) {
            0 => notes.is_hidden ^= true,
            1 => notes.is_read_only ^= true,
            2 => notes.is_saved ^= true,
            3 => notes.is_restored ^= true,
            _ => notes.units = self.rng.choice(["m", "km", ""]).unwrap().to_owned(),
        }
        _ = if notes.is_hidden
            || ["first", "second"].contains(&member) && !(notes.is_saved && notes.is_restored)
        {
            self.hidden.insert(member)
        } else {
            self.hidden.remove(member)
        };
        self.page.ask(Annotate::Member {
            key: "Whole".to_owned(),
            member: member.to_owned(),
            notes: Some(notes),
        });
    }

    /// Does one thing that is no edit. Returns the values that it brings in, and what it was.
    fn disturb(&mut self, step: usize) -> (Values, &'static str) {
        let what = match self.rng.u8(..7) {
            _ if step == STEPS => {
                self.page.ask(Annotate::SideFile(String::new()));
                self.hidden.clear();
                "showing all"
            }
            0 | 1 => {
                self.annotate();
                "an annotation"
            }
            2 => {
                self.page.ask(Configure::Target(self.rng.choice(TARGETS).map(str::to_owned)));
                "a target"
            }
            3 => {
                self.model = self.rng.usize(..MODELS.len());
                self.page.0.open(Page::DUMP, "model.json", MODELS[self.model].clone());
                "Replace"
            }
            4 => {
                let bytes = self.page.ask(StoreWork).into_vec();
                self.page.0 = Workspace::default();
                self.page.0.open(Page::DUMP, "model.json", MODELS[self.model].clone());
                self.page.ask(RestoreWork { bytes });
                "a reload"
            }
            5 => {
                let file = read(&self.page.ask(SaveFile));
                self.page.0 = Workspace::default();
                self.page.0.open(Page::DUMP, "model.cxxray", file);
                "Save"
            }
            _ => {
                let mut other = Self::new(self.rng.u64(..), self.model);
                other.make(&format!("merged_{step}"));
                let files = [read(&self.page.ask(SaveFile)), read(&other.page.ask(SaveFile))];
                self.page.0 = Workspace::default();
                (2..).zip(files).for_each(|(id, file)| self.page.0.open(DumpId(id), "part.cxxray", file));
                self.page.0.merge(Page::DUMP, "both", &[DumpId(2), DumpId(3)]).unwrap();
                return (other.values(), "a merge");
            }
        };
        (Values::new(), what)
    }
}

fn lies_in(path: &str, place: &str) -> bool {
    path.strip_prefix(place).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

#[test]
fn every_value_is_kept_or_named() {
    let (mut kept, mut named) = (0, 0);
    for seed in 0..40 {
        let mut user = User::new(seed, 0);
        user.make("one");
        user.make("two");
        let mut expected = user.values();
        for step in 0..=STEPS {
            let (added, what) = user.disturb(step);
            expected.extend(added);
            let (mut actual, notices) = (user.values(), user.rows().notices);
            for (path, (text, id)) in expected {
                // The notice numbers the heap objects that have no rows too.
                let unnumbered = |id: &str| {
                    id.replace(|it: char| id.starts_with("cxxray_heap") && it.is_ascii_digit(), "")
                };
                let is_named =
                    |place: &str| lies_in(&path, place) || lies_in(&unnumbered(&id), &unnumbered(place));
                let is_hidden =
                    path.split(['.', '[']).nth(1).is_some_and(|member| user.hidden.contains(member));
                if actual.get(&path).is_some_and(|it| it.0 == text) {
                    kept += 1;
                } else if notices.iter().filter_map(|line| line.split_once(": ")).any(|line| is_named(line.0))
                {
                    named += 1;
                } else {
                    assert!(
                        is_hidden,
                        "seed {seed}, after {what}: {path} was {text}, is {:?}\n{notices:#?}",
                        actual.get(&path)
                    );
                    actual.insert(path, (text, id));
                }
            }
            // A value that was not there before is a default, or is back from before a loss. An edit makes it final.
            assert_eq!(user.page.ask(Act::Declare(format!("int mark_{step}"))), None);
            expected = actual;
        }
    }
    assert!(kept > 5000 && named > 200, "{kept} kept, {named} named");
}

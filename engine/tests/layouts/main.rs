//! Layouts and what is built on them, judged by a real clang.

mod advice;
mod cases;
mod compare;
mod doubt;
mod gcc;
mod gcc_oracle;
mod generator;
mod hierarchies;
mod library_pairs;
mod names;
mod oracle;
mod reasons;
mod targets;
mod vtable_oracle;
mod vtables;

use cxxray_engine::layout::Layouts;
use cxxray_engine::model::{Model, RecordId};
use cxxray_testkit::Clang;
use oracle::{Given, Verdict};

impl Given {
    fn load(&self, dump: &[u8], layout_text: &str) -> (Model, Layouts) {
        self.load_asking(dump, layout_text, None)
    }
}

fn load(clang: &Clang, source: &str) -> (Model, Layouts) {
    Given::default().load(&clang.dump(source), "")
}

fn record(model: &Model, name: &str) -> RecordId {
    let found = model.find(name);
    assert_eq!(found.len(), 1, "{name}");
    model.as_record(model.header(found[0]).ty).unwrap()
}

fn judge_source(clang: &Clang, source: &str, given: &Given) -> Verdict {
    oracle::judge(clang, &clang.write("model.hpp", source), given)
}

#[track_caller]
fn assert_exact(verdict: &Verdict, context: &str) {
    assert!(verdict.wrong.is_empty(), "{context}: {:#?}", verdict.wrong);
    assert!(verdict.doubted.is_empty(), "{context}: {:#?}", verdict.doubted);
    assert!(
        verdict.exact.len() > verdict.unchecked.len(),
        "{context}: clang was not asked about {:#?}",
        verdict.unchecked
    );
}

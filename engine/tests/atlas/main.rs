//! The raw tree, the graph of a hierarchy, and casts, on dumps from a real clang.

mod casts;
mod family;
#[allow(dead_code, reason = "only its `main` is not called")]
#[path = "../../examples/lint.rs"]
mod lint;
mod tree;
mod views;

use std::io::Cursor;
use std::rc::Rc;

use cxxray_engine::model::Model;
use cxxray_explorer::{Original, Originals, Workspace};
use cxxray_protocol::Question;
use cxxray_protocol::dump::DumpId;

const PROGRAM: &str = include_str!("program.hpp");

/// The files that a user has dropped.
struct Dropped {
    dumps: Vec<Rc<[u8]>>,
    header: Option<String>,
}

impl Originals for Dropped {
    fn dump(&self, input: u32) -> Option<Original> {
        let dump = self.dumps.get(input as usize)?.clone();
        Some(Original {
            name: format!("{input}.json"),
            bytes: dump.len() as u64,
            source: Box::new(Cursor::new(dump)),
        })
    }

    fn header(&self, path: &str) -> Option<Vec<u8>> {
        self.header.clone().filter(|_| path.ends_with("model.hpp")).map(String::into_bytes)
    }
}

/// A workspace with one dump.
struct Page(Workspace);

impl Page {
    fn of(dump: &[u8]) -> Self {
        let mut workspace = Workspace::default();
        workspace.open(DumpId(0), "model.json", Model::from_dump(dump).expect("a dump that loads"));
        Self(workspace)
    }

    fn with_files(mut self, dumps: &[&[u8]], header: Option<&str>) -> Self {
        let dumps = dumps.iter().map(|&dump| dump.into()).collect();
        self.0.attach(DumpId(0), Rc::new(Dropped { dumps, header: header.map(str::to_owned) }));
        self
    }

    fn try_ask<Q: Question>(&mut self, question: Q) -> Result<Q::Answer, String> {
        Ok(Q::answer_in(self.0.answer(DumpId(0), question.into()).map_err(|error| error.to_string())?)
            .expect("an answer of the question's kind"))
    }

    #[track_caller]
    fn ask<Q: Question>(&mut self, question: Q) -> Q::Answer {
        self.try_ask(question).expect("an answer")
    }
}

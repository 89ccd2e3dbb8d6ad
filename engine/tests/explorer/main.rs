//! The answers that the page draws, on dumps from a real clang.

mod bytes;
mod code;
mod comparing;
mod export;
mod generators;
mod keeping;
mod layouts;
mod lists;
mod maps;
mod relations;
mod run;
mod sample;
mod saving;
mod settings;

use cxxray_engine::model::Model;
use cxxray_explorer::Workspace;
use cxxray_protocol::Question;
use cxxray_protocol::dump::DumpId;
use cxxray_protocol::layout::{LayoutView, ShowLayout, USUAL_CACHE_LINE_BYTES};
use cxxray_protocol::types::{DescribeType, TypeView};
use cxxray_testkit::Clang;

/// A workspace, asked about its first dump.
#[derive(Default)]
struct Page(Workspace);

impl Page {
    const DUMP: DumpId = DumpId(1);

    fn of(source: &str) -> Self {
        Self::of_dump(&Clang::default().dump(source))
    }

    fn of_dump(dump: &[u8]) -> Self {
        let mut page = Self::default();
        page.open(Self::DUMP, dump);
        page
    }

    fn open(&mut self, id: DumpId, dump: &[u8]) {
        self.0.open(id, "model.json", Model::from_dump(dump).expect("a dump that loads"));
    }

    fn try_ask<Q: Question>(&mut self, question: Q) -> Result<Q::Answer, String> {
        let reply = self.0.answer(Self::DUMP, question.into()).map_err(|error| error.to_string())?;
        Ok(Q::answer_in(reply).expect("an answer of the question's kind"))
    }

    fn ask<Q: Question>(&mut self, question: Q) -> Q::Answer {
        self.try_ask(question).expect("an answer")
    }

    fn describe(&mut self, key: &str) -> TypeView {
        self.ask(DescribeType { key: key.to_owned() })
    }

    fn layout(&mut self, key: &str, toggled: &[String]) -> LayoutView {
        let (key, toggled) = (key.to_owned(), toggled.to_vec());
        self.ask(ShowLayout {
            key,
            toggled,
            cache_line_bytes: USUAL_CACHE_LINE_BYTES,
            ..ShowLayout::default()
        })
    }
}

fn indented(depth: u32, text: &str) -> String {
    format!("{}{}", "  ".repeat(depth as usize), text.trim_end())
}

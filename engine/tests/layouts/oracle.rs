//! Judges our layouts by those that clang prints for the same header.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use cxxray_engine::Loader;
use cxxray_engine::layout::{Certainty, Layouts, RecordLayout, Settings};
use cxxray_engine::model::{Model, RecordId, Scope};
use cxxray_import::AskClang;
use cxxray_testkit::Clang;

/// The records outside function bodies, by what became of them.
#[derive(Debug, Default)]
pub(crate) struct Verdict {
    /// Certain, and equal to clang's in size, alignment and every offset.
    pub(crate) exact: Vec<String>,
    pub(crate) doubted: Vec<String>,
    pub(crate) wrong: Vec<String>,
    /// Certain, but with no name by which clang could be asked.
    pub(crate) unchecked: Vec<String>,
}

/// What we may use besides the dump.
#[derive(Clone, Default)]
pub(crate) struct Given {
    pub(crate) sources: bool,
    /// Whether clang may be asked to settle doubts, as the command line asks it.
    pub(crate) clang: bool,
    pub(crate) settings: Settings,
}

impl Given {
    pub(crate) fn sources() -> Self {
        Self { sources: true, ..Self::default() }
    }

    pub(crate) fn load_asking(
        &self,
        dump: &[u8],
        layout_text: &str,
        ask: Option<AskClang>,
    ) -> (Model, Layouts) {
        let mut loader = Loader::new();
        loader.add_layout_text(layout_text);
        loader.push(dump).unwrap();
        let mut read = |path: &str| fs::read(path).ok();
        let model =
            loader.open_asking(self.sources.then_some(&mut read), ask.filter(|_| self.clang)).unwrap().model;
        let layouts = Layouts::new(&model, self.settings.clone());
        (model, layouts)
    }
}

pub(crate) fn judge(clang: &Clang, header: &Path, given: &Given) -> Verdict {
    let dump = clang.dump_header(header);
    let mut ask = |questions: &str| layouts_for(clang, header, questions);
    let (model, ours) = given.load_asking(&dump, "", Some(&mut ask));
    let is_judged = |&id: &RecordId| {
        let header = &model[id].header;
        model[id].definition.is_some()
            && header.location.is_some()
            && model.enclosing(header.scope).all(|scope| scope != Scope::Function)
    };
    let records: Vec<RecordId> = model.records().map(|(id, _)| id).filter(is_judged).collect();
    let (same_model, checked) =
        given.load_asking(&dump, &ask_clang(clang, header, &model, &records), Some(&mut ask));

    let mut verdict = Verdict::default();
    for id in records {
        let name = model[id].header.qualified_name.clone();
        match (ours.doubts(id).first(), checked.doubts(id).first()) {
            (Some(doubt), _) => verdict.doubted.push(format!("{name}: {}", doubt.describe(&model))),
            (None, Some(disagreement)) => verdict.wrong.push(disagreement.describe(&same_model)),
            _ if checked.certainty(id) != Certainty::Confirmed => verdict.unchecked.push(name),
            _ if checked.record(id).map(numbers) != ours.record(id).map(numbers) => verdict.wrong.push(name),
            _ => verdict.exact.push(name),
        }
    }
    verdict.wrong.sort();
    verdict.wrong.dedup();
    verdict
}

fn numbers(layout: &RecordLayout) -> Vec<u64> {
    let bases = layout.bases.iter().chain(&layout.virtual_bases).map(|base| base.offset);
    let fields = layout.fields.iter().map(|field| field.bit_offset);
    [layout.size, layout.align, layout.base_size].into_iter().chain(bases).chain(fields).collect()
}

/// Clang prints only the layouts that it needs, so each record's size is asked for. A name that does not parse is lost.
fn ask_clang(clang: &Clang, header: &Path, model: &Model, records: &[RecordId]) -> String {
    let mut probe = String::new();
    for (number, &id) in records.iter().enumerate() {
        let record = &model[id];
        let keyword = if record.header.name.is_empty() { "" } else { record.kind.keyword() };
        let name = record.header.qualified_name.replace("(anonymous namespace)::", "");
        if !["(unnamed ", "(anonymous ", "(lambda "].iter().any(|mark| name.contains(mark)) {
            writeln!(probe, "enum {{ probe_{number} = sizeof({keyword} {name}) }};").unwrap();
        }
    }
    layouts_for(clang, header, &probe)
}

fn layouts_for(clang: &Clang, header: &Path, questions: &str) -> String {
    let probe = format!("#include \"{}\"\n{questions}", header.display());
    let flags = "-fno-access-control -ferror-limit=0 -fno-spell-checking -Xclang -fdump-record-layouts";
    String::from_utf8(clang.run(&clang.write("probe.hpp", probe), flags).stdout).unwrap()
}

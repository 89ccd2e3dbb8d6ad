//! Reading dumps in every form, refusing what is not one, merging them and saving them.

mod archive;
mod forms;
mod merging;
mod reference;
mod refusals;

use std::fmt::Write;

use cxxray_engine::layout::{Layouts, Settings};
use cxxray_engine::model::Model;
use cxxray_engine::{Archive, LoadError, Loader};

/// Has what the reader's fast paths could trip over: function bodies in other files, escapes, and look-alike keys.
const TRICKY: &str = r#"
#include "bodies.inc"
struct AfterBodies { int first; /**< (m) a "quoted" \\ {brace} größe */ char größe[3]; };
inline const char* text() { return "\"line\": 7, \"file\": \"x\" }}} \\"; } struct SameLine { long l; };
inline int nested() {
#include "statements.inc"
}
#define DECLARE(name) struct name { short kind, file, line; };
DECLARE(FromMacro)
#line 900 "presumed.y"
namespace n { template <class T> struct Box { T t; T get() { return t; } }; struct Use { Box<double> b; enum { e = 3 } k; }; }
inline auto make() { struct Local { int i; }; return Local{}; }
struct Last { decltype(make()) local; };
"#;

fn tricky_dump(version: u32) -> Vec<u8> {
    let clang = cxxray_testkit::Clang::version(version);
    clang.write(
        "bodies.inc",
        "inline int f(int line) {\n return line + 1;\n}\nstruct InInclude { int i; };\n",
    );
    clang.write("statements.inc", "\n\nreturn f(2);\n");
    clang.dump(TRICKY)
}

fn open_in_chunks(bytes: &[u8], chunk_bytes: usize) -> Result<Archive, LoadError> {
    let mut loader = Loader::new();
    bytes.chunks(chunk_bytes).try_for_each(|chunk| loader.push(chunk))?;
    loader.open(None)
}

/// All that a user sees of a model.
fn summary(model: &Model) -> String {
    let layouts = Layouts::new(model, Settings::default());
    let mut text = String::new();
    for header in model.decls().map(|decl| model.header(decl)) {
        writeln!(
            text,
            "{} {:?} {:?}",
            header.qualified_name,
            header.location.map(|at| model.place(at)),
            header.comment
        )
        .unwrap();
    }
    for (id, _) in model.records() {
        writeln!(text, "{} {:?}", layouts.certainty(id), layouts.members(model, id)).unwrap();
        model
            .fields(id)
            .iter()
            .for_each(|field| writeln!(text, "{:?} {:?}", field.comment, field.location).unwrap());
    }
    text
}

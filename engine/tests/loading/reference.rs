//! The reader skips most of a dump in blocks. A plain reader of the whole JSON must find the same places.

use std::collections::BTreeMap;

use cxxray_engine::model::Model;
use cxxray_testkit::{CLANG_VERSIONS, Clang};
use serde_json::Value;

use crate::tricky_dump;

/// Replays every location in document order, and notes where each node is first placed.
#[derive(Default)]
struct Reference {
    file: String,
    line: u64,
    places: BTreeMap<String, (String, u64)>,
}

impl Reference {
    fn visit(&mut self, value: &Value) {
        match value {
            Value::Array(items) => items.iter().for_each(|item| self.visit(item)),
            Value::Object(keys) if keys.contains_key("offset") => {
                self.file = value["file"].as_str().unwrap_or(&self.file).to_owned();
                self.line = value["line"].as_u64().unwrap_or(self.line);
            }
            Value::Object(keys) => {
                for (key, inner) in keys {
                    self.visit(inner);
                    if key == "loc"
                        && let Some(id) = value["id"].as_str()
                    {
                        let name = self.file.rsplit('/').next().unwrap().to_owned();
                        self.places.entry(id.to_owned()).or_insert((name, self.line));
                    }
                }
            }
            _ => {}
        }
    }
}

fn check(dump: &[u8], least: usize) {
    let mut deserializer = serde_json::Deserializer::from_slice(dump);
    deserializer.disable_recursion_limit();
    let mut reference = Reference::default();
    reference.visit(&serde::Deserialize::deserialize(&mut deserializer).unwrap());

    let model = Model::from_dump(dump).unwrap();
    let mut count = 0;
    for header in model.decls().map(|decl| model.header(decl)) {
        let Some(location) = header.location else { continue };
        let name = model[location.file].path.rsplit('/').next().unwrap().to_owned();
        assert_eq!(
            (name, location.line.into()),
            reference.places[&header.node.to_string()],
            "{}",
            header.qualified_name
        );
        count += 1;
    }
    assert!(count >= least, "only {count} declarations");
}

#[test]
fn places_match_on_a_tricky_header() {
    CLANG_VERSIONS.into_iter().for_each(|version| check(&tricky_dump(version), 8));
}

#[test]
fn places_match_on_the_standard_library() {
    check(&Clang::default().dump("#include <vector>\nstruct S { std::vector<int> v; };"), 300);
}

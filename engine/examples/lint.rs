//! A small lint: `cargo run -p cxxray-engine --example lint -- all.json`.
//!
//! It finds private fields that no code in the dump names, and says how many bytes each wastes. The
//! tree tells what is named, the model tells what is private, and the layouts tell the size.

use std::error::Error;
use std::fs::File;

use cxxray_engine::layout::{Layouts, Settings};
use cxxray_engine::model::{Access, Decl};
use cxxray_engine::tree::typed::{Record, Reference};
use cxxray_engine::tree::{Annotations, Ast};

/// Our own annotation: how often a declaration is named.
#[derive(Default)]
struct Uses(u32);

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: lint DUMP")?;
    lint(&Ast::open(File::open(path)?)?)?.iter().for_each(|warning| println!("{warning}"));
    Ok(())
}

pub(crate) fn lint(ast: &Ast) -> Result<Vec<String>, Box<dyn Error>> {
    let mut annotations = Annotations::default();
    for reference in ast.all::<Reference>().filter(|reference| reference.is_mine()) {
        if let Some(target) = reference.target()? {
            annotations.entry::<Uses>(target).0 += 1;
        }
    }

    let model = ast.load_model()?;
    let layouts = Layouts::new(&model, Settings::default());
    let mut warnings = Vec::new();
    // A template's methods are instantiated only when they are called, so its fields would seem unused.
    for (id, record) in model.records().filter(|(_, record)| record.specialization.is_none()) {
        let node = ast.node_of(&model, Decl::Record(id)).and_then(|node| node.cast::<Record>());
        let Some(node) = node.filter(|node| node.is_mine()) else { continue };
        for (field, node) in model.fields(id).iter().zip(node.fields()) {
            let is_unused = !field.name.is_empty() && annotations.get::<Uses>(node).is_none();
            if let Some(location) = field.location.filter(|_| is_unused && field.access == Access::Private) {
                let size = layouts.size_of(&model, field.ty).map(|room| format!(" ({} bytes)", room.size));
                let (place, class) = (model.place(location), &record.header.qualified_name);
                warnings.push(format!(
                    "{place}: {class}::{} is never used{}",
                    field.name,
                    size.unwrap_or_default()
                ));
            }
        }
    }
    Ok(warnings)
}

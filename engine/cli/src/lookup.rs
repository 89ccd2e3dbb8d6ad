//! What most commands ask of a model: the types that the user named, and their layouts.

use anyhow::{Result, bail};
use cxxray_import::Archive;
use cxxray_layout::Layouts;
use cxxray_model::{Decl, Model, RecordId};

/// Lays out a model, and warns of each record that clang laid out otherwise.
pub(crate) fn lay_out(input: &Archive) -> Layouts {
    let layouts = Layouts::new(&input.model, input.settings.clone());
    let disagreements = layouts.disagreements().map(|doubt| doubt.describe(&input.model));
    for warning in disagreements.chain(layouts.overruled(&input.model)) {
        eprintln!("cxxray: warning: {warning}");
    }
    layouts
}

/// The declarations that `--type` names.
pub(crate) fn find(model: &Model, name: &str) -> Result<Vec<Decl>> {
    let found = model.find(name);
    if !found.is_empty() {
        return Ok(found);
    }
    match ending_in(model, name)[..] {
        [] => {}
        [only] => return Ok(vec![only]),
        ref several => {
            let names: Vec<&str> =
                several.iter().take(8).map(|&it| &*model.header(it).qualified_name).collect();
            bail!("{} types are named {name:?}. Did you mean {}?", several.len(), names.join(" or "));
        }
    }
    let identifier = name.split('<').next().and_then(|name| name.rsplit("::").next()).unwrap_or(name).trim();
    let headers = model.decls().map(|decl| model.header(decl));
    let similar = headers.filter(|header| header.name.eq_ignore_ascii_case(identifier));
    match similar.map(|header| header.qualified_name.as_str()).take(5).collect::<Vec<_>>().as_slice() {
        [] => bail!(
            "The dump has no type named {name:?}. Give its qualified name, and check that its header is included."
        ),
        names => bail!("The dump has no type named {name:?}. Did you mean {}?", names.join(" or ")),
    }
}

/// The types that have this name in some scope, or are instances of it. The user's hide the system's.
fn ending_in(model: &Model, name: &str) -> Vec<Decl> {
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let ending = format!("::{}", squeezed(name));
    let is_named = |&decl: &Decl| {
        let header = model.header(decl);
        name.contains(&header.name)
            && model.is_listed(decl)
            && (header.name == name || squeezed(&header.qualified_name).ends_with(&ending))
    };
    let (mine, system): (Vec<_>, Vec<_>) = model.decls().filter(is_named).partition(|&it| model.is_mine(it));
    if mine.is_empty() { system } else { mine }
}

/// The records that `names` name, or else the user's own, or else all.
pub(crate) fn records(model: &Model, names: &[String], all: bool) -> Result<Vec<RecordId>> {
    if names.is_empty() {
        let defined = model
            .records()
            .filter(|(_, record)| record.definition.is_some() && record.header.location.is_some());
        return Ok(defined.map(|(id, _)| id).filter(|&id| all || model.is_mine(Decl::Record(id))).collect());
    }
    let mut selected = Vec::new();
    for name in names {
        let found = find(model, name)?;
        let records: Vec<RecordId> =
            found.iter().filter_map(|&decl| model.as_record(model.header(decl).ty)).collect();
        if records.is_empty() {
            bail!("{name} is not a struct, class or union, so it has no members to lay out.");
        }
        for id in records {
            if !selected.contains(&id) {
                selected.push(id);
            }
        }
    }
    Ok(selected)
}

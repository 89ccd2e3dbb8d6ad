//! Gathers what a dump tells of the compile that made it.

use cxxray_model::{Language, Model, NodeId, Origin, Warning};

use super::constants::integer;
use crate::compile::Compile;
use crate::dump::{Flags, Kind, Node, NodeIndex, Unit};
use crate::probe::{Facts, PREFIX};

pub(super) fn describe(unit: &Unit, model: &Model, compile: &Compile) -> Origin {
    let nodes = || unit.nodes().map(|(_, node)| node);
    let is_mine = |node: &Node| node.location.is_some_and(|location| !model[location.file].is_system);
    let builtins =
        || unit.children(NodeIndex::ROOT).map(|(_, node)| node).filter(|node| node.location.is_none());
    let builtin_type =
        |name: &str| builtins().find(|node| &unit[node.name] == name).map(|node| &unit[node.ty]);

    // Only C writes `struct` in the type of this built-in typedef.
    let is_c = builtin_type("__NSConstantString").map_or_else(
        || nodes().any(|node| node.kind == Kind::Record && !node.has(Flags::CXX)),
        |ty| ty.starts_with("struct "),
    );
    let gives_size_type = |node: &&Node| {
        node.kind == Kind::SizeOf && &unit[node.name] == "sizeof"
            || node.kind == Kind::Typedef && &unit[node.name] == "size_t" && node.parent == NodeIndex::ROOT
    };
    let failure = unit.failure.map(|(file, line)| {
        Warning::FailedCompile(
            file.map_or("its start".to_owned(), |file| format!("{}:{line}", model[file].path)),
        )
    });
    let mut origin = Origin::default();
    origin.language = if is_c { Language::C } else { Language::Cxx };
    origin.warnings = failure.into_iter().chain(unit.is_filtered.then_some(Warning::Filtered)).collect();
    origin.has_comments = nodes().any(|node| node.kind == Kind::Comment && is_mine(node));
    origin.builtin_names = builtins().map(|node| unit[node.name].to_owned()).collect();
    origin.va_list_type = builtin_type("__builtin_va_list").map(str::to_owned);
    origin.mangled_name = unit.mangled_name.clone();
    origin.size_type = nodes().find(gives_size_type).map(|node| unit[node.plainest_type()].to_owned());
    origin.facts.extend(clang_in_paths(model).map(|major| ("clang".to_owned(), major)));
    origin.facts.extend(probed(unit));
    compile.describe(&mut origin);
    origin.is_before_clang_16 =
        origin.fact("clang").map(|major| major < 16).or(keeps_names_as_written(unit).then_some(false));
    origin.has_linkage = true;
    origin.inputs = 1;
    origin.units = 1;
    origin
}

/// The answers of a probe that was compiled with the headers.
fn probed(unit: &Unit) -> Facts {
    let is_probe =
        |node: &Node| node.kind == Kind::Enum && unit[node.name].strip_prefix(PREFIX) == Some("probe");
    let probes = unit.children(NodeIndex::ROOT).filter(|(_, node)| is_probe(node));
    let answer = |(index, enumerator): (NodeIndex, &Node)| {
        let value = unit.fold(index, |index, inner: Vec<Option<i128>>| {
            let own =
                (unit[index].kind == Kind::ConstantExpression).then(|| integer(&unit[unit[index].value]));
            own.flatten().or(inner.into_iter().flatten().next())
        });
        Some((unit[enumerator.name].strip_prefix(PREFIX)?.to_owned(), value?.try_into().ok()?))
    };
    probes.flat_map(|(probe, _)| unit.children(probe)).filter_map(answer).collect()
}

/// The path of clang's own headers has its version.
fn clang_in_paths(model: &Model) -> Option<u64> {
    model.files().find_map(|(_, file)| {
        let (version, rest) = file.path.split_once("/clang/")?.1.split_once('/')?;
        version.split('.').next().filter(|_| rest.starts_with("include/"))?.parse().ok()
    })
}

/// Clang 16 began to.
fn keeps_names_as_written(unit: &Unit) -> bool {
    let is_bare = |name: &str| !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || it == '_');
    let shows_new = |node: &Node| match node.kind {
        Kind::ElaboratedType => is_bare(&unit[node.ty]),
        Kind::Field | Kind::Base if is_bare(&unit[node.ty]) && node.target == NodeId::default() => {
            unit[node.desugared].strip_suffix(&unit[node.ty]).is_some_and(|scope| scope.ends_with("::"))
        }
        _ => false,
    };
    unit.nodes().any(|(_, node)| shows_new(node))
}

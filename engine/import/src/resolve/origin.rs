//! Gathers what a dump tells of the compile that made it.

use cxxray_model::{Language, Model, NodeId, Origin, Warning};

use crate::dump::{Flags, Kind, Node, NodeIndex, Unit};

pub(super) fn describe(unit: &Unit, model: &Model) -> Origin {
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
    origin.is_before_clang_16 = is_before_clang_16(unit, model);
    origin.inputs = 1;
    origin.units = 1;
    origin
}

/// The path of clang's own headers has its version. Failing that, clang 16 began to keep names as written.
fn is_before_clang_16(unit: &Unit, model: &Model) -> Option<bool> {
    let version = model.files().find_map(|(_, file)| {
        let (version, rest) = file.path.split_once("/clang/")?.1.split_once('/')?;
        version.split('.').next().filter(|_| rest.starts_with("include/"))?.parse::<u32>().ok()
    });
    version.map(|major| major < 16).or_else(|| {
        let is_bare =
            |name: &str| !name.is_empty() && name.chars().all(|it| it.is_alphanumeric() || it == '_');
        let shows_new = |node: &Node| match node.kind {
            Kind::ElaboratedType => is_bare(&unit[node.ty]),
            Kind::Field | Kind::Base if is_bare(&unit[node.ty]) && node.target == NodeId::default() => {
                unit[node.desugared].strip_suffix(&unit[node.ty]).is_some_and(|scope| scope.ends_with("::"))
            }
            _ => false,
        };
        unit.nodes().any(|(_, node)| shows_new(node)).then_some(false)
    })
}

//! `cxxray ast`: the raw syntax tree of a dump.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::{ArgGroup, Args};
use cxxray_import::ast::{self, Ast, Node};
use serde_json::{Value, json};

use crate::{lookup, output};

/// So many other declarations of a name are listed.
const MOST_LISTED: usize = 8;

#[derive(Args)]
#[command(group(ArgGroup::new("action").required(true).multiple(true)))]
pub(crate) struct Arguments {
    /// A clang JSON AST dump, which may be gzipped (- is standard input).
    dump: PathBuf,
    /// Count the nodes of each kind: of the whole dump, or of what --kind and --name find.
    #[arg(long, group = "action")]
    count: bool,
    /// List the nodes of this kind, such as GotoStmt, or of each kind that holds this text.
    #[arg(long, group = "action")]
    kind: Option<String>,
    /// List the nodes whose name holds this text, uses included. With :: it is matched against qualified names.
    #[arg(long, group = "action")]
    name: Option<String>,
    /// Print one declaration's tree. NAME may be qualified, a specialization, or a node's id.
    #[arg(long, value_name = "NAME", group = "action", conflicts_with_all = ["count", "kind", "name", "json"])]
    tree: Option<String>,
    /// Print one declaration as a Graphviz graph.
    #[arg(long, value_name = "NAME", group = "action", conflicts_with_all = ["count", "kind", "name", "json", "tree"])]
    dot: Option<String>,
    /// Print the count or the list as JSON.
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { dump, count, kind, name, tree, dot, json } = arguments;
    let blame = || if dump == "-" { "standard input".to_owned() } else { dump.display().to_string() };
    let stream = || -> io::Result<Box<dyn Read>> {
        Ok(if dump == "-" { Box::new(io::stdin()) } else { Box::new(File::open(dump)?) })
    };
    if *count && kind.is_none() && name.is_none() {
        let counts = stream().map_err(ast::Error::from).and_then(ast::census).with_context(blame)?;
        return print_census(&counts, *json);
    }
    let open = || {
        if dump != "-" && dump.is_file() { Ast::open(File::open(dump)?) } else { Ast::from_stream(stream()?) }
    };
    let ast = open().with_context(blame)?;
    if let Some(name) = dot {
        let graph = find(&ast, name)?.to_dot().with_context(blame)?;
        return output::print(|out| out.write_all(graph.as_bytes()));
    }
    if let Some(name) = tree {
        let text = indented(find(&ast, name)?).with_context(blame)?;
        return output::print(|out| out.write_all(text.as_bytes()));
    }
    let mut found = ast.search(kind.as_deref().unwrap_or(""), name.as_deref().unwrap_or(""));
    match (count, json) {
        (true, _) => {
            let mut counts = BTreeMap::new();
            found.for_each(|node| *counts.entry(node.kind().to_owned()).or_default() += 1);
            print_census(&counts, *json)
        }
        (false, true) => output::print_json(&found.map(to_json).collect::<Vec<_>>()),
        (false, false) => output::print(|out| found.try_for_each(|node| writeln!(out, "{}", summary(node)))),
    }
}

fn print_census(counts: &BTreeMap<String, u64>, as_json: bool) -> Result<()> {
    if as_json {
        return output::print_json(counts);
    }
    let mut sorted: Vec<(&str, u64)> = counts.iter().map(|(kind, &count)| (kind.as_str(), count)).collect();
    sorted.sort_by_key(|&(_, count)| Reverse(count));
    sorted.push(("in all", counts.values().sum()));
    let rows: Vec<_> =
        sorted.iter().map(|(kind, count)| vec![count.to_string(), (*kind).to_owned()]).collect();
    output::print(|out| output::columns(out, &rows, 1))
}

/// The declaration that a user most likely means. Other candidates are listed on standard error.
fn find<'a>(ast: &'a Ast, name: &str) -> Result<Node<'a>> {
    let id = name.strip_prefix("0x").and_then(|digits| u64::from_str_radix(digits, 16).ok());
    let mut found = match id {
        Some(id) => ast.nodes().filter(|node| node.id().is_some_and(|own| own.0 == id)).collect(),
        None => ast.find(name),
    };
    if id.is_some() {
        // The other nodes with that id are stubs and copies.
        found = Vec::from_iter(found.into_iter().rev().max_by_key(|node| node.subtree().len()));
    } else if found.is_empty() && name.contains('<') {
        found = find_specialization(ast, name)?;
    }
    let Some((&first, others)) = found.split_first() else {
        bail!("The dump has no declaration named {name:?}. List similar names with --name.");
    };
    let is_rival = |other: &&Node| !other.is_implicit() && !other.ancestors().any(|it| it == first);
    let others: Vec<&Node> = others.iter().filter(is_rival).collect();
    if !others.is_empty() {
        eprintln!("cxxray: note: showing {}. For another, give its id:", summary(first));
        others.iter().take(MOST_LISTED).for_each(|&&other| eprintln!("  {}", summary(other)));
        if others.len() > MOST_LISTED {
            eprintln!("  and {} more, which --name lists", others.len() - MOST_LISTED);
        }
    }
    Ok(first)
}

/// A specialization or one of its members. Only the model knows template arguments.
fn find_specialization<'a>(ast: &'a Ast, name: &str) -> Result<Vec<Node<'a>>> {
    let model = ast.load_model()?;
    let member = name.rsplit_once(">::").filter(|_| model.find(name).is_empty());
    let class = member.map_or_else(|| name.to_owned(), |(class, _)| format!("{class}>"));
    let classes = lookup::find(&model, &class)?.into_iter().filter_map(|decl| ast.node_of(&model, decl));
    Ok(match member {
        Some((_, member)) => classes.flat_map(Node::children).filter(|it| it.name() == member).collect(),
        None => classes.collect(),
    })
}

fn summary(node: Node) -> String {
    let place = node.location().map(|(path, line, column)| format!("{path}:{line}:{column}:"));
    let words = [
        place,
        Some(node.kind().to_owned()),
        Some(node.qualified_name()),
        node.id().map(|id| id.to_string()),
    ];
    words.into_iter().flatten().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn to_json(node: Node) -> Value {
    let location = node.location();
    json!({
        "id": node.id().map(|id| id.to_string()),
        "kind": node.kind(),
        "name": node.qualified_name(),
        "file": location.map(|it| it.0),
        "line": location.map(|it| it.1),
        "column": location.map(|it| it.2),
    })
}

fn indented(root: Node) -> Result<String> {
    let (mut text, mut path) = (String::new(), Vec::new());
    for node in root.subtree() {
        while path.pop_if(|last| Some(*last) != node.parent()).is_some() {}
        let place =
            node.location().map(|(_, line, column)| format!(" <{line}:{column}>")).unwrap_or_default();
        let line = format!("{}{node}{place} {}", "  ".repeat(path.len()), node.details()?.caption());
        text.extend([line.trim_end(), "\n"]);
        path.push(node);
    }
    Ok(text)
}

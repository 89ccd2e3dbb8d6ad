//! The public API of the raw tree.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use cxxray_engine::layout::Settings;
use cxxray_engine::model::Model;
use cxxray_engine::tree::typed::{Call, Cast, Function, Literal, Loop, Operator, Record, Return, Variable};
use cxxray_engine::tree::{Annotations, Ast, Error, Node, Subject, census};
use cxxray_engine::{Archive, LoadError, Sections};
use cxxray_testkit::{CLANG_VERSIONS, Clang};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::Value;

use crate::PROGRAM;

fn open(dump: &[u8]) -> Ast {
    Ast::open(Cursor::new(dump.to_vec())).expect("a dump that opens")
}

/// Counts with a JSON parser that is not ours.
fn count(node: &Value, counts: &mut BTreeMap<String, u64>) {
    if let Some(kind) = node["kind"].as_str() {
        *counts.entry(kind.to_owned()).or_default() += 1;
    }
    let children = ["inner", "array_filler"].into_iter().filter_map(|key| node[key].as_array());
    children.flatten().for_each(|child| count(child, counts));
}

fn outline(node: Node) -> Vec<String> {
    let line = |node: Node| format!("{node} {:?} {:?}", node.location(), node.details().expect("details"));
    node.subtree().map(line).collect()
}

pub(crate) fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("gzip")
}

#[test]
fn the_census_equals_an_independent_count() {
    for version in CLANG_VERSIONS {
        let dump = Clang::version(version).dump(&format!("#include <utility>\n{PROGRAM}"));
        let mut expected = BTreeMap::new();
        count(&serde_json::from_slice(&dump).expect("JSON"), &mut expected);
        assert_eq!(open(&dump).census(), expected, "clang {version}");
        assert_eq!(census(Cursor::new(dump)).expect("a census"), expected, "clang {version}");
    }
}

#[test]
fn every_node_is_where_the_sources_have_it() {
    let ast = open(&Clang::default().dump(&format!("#include <utility>\n{PROGRAM}")));
    let (mut checked, mut files) = (0, BTreeMap::new());
    let clang = Clang::default();
    let own = clang.write("model.hpp", format!("#include <utility>\n{PROGRAM}"));
    for position in ast.nodes().filter_map(|node| node.details().expect("details").range).flatten() {
        let path =
            if position.file.ends_with("model.hpp") { own.clone() } else { position.file.clone().into() };
        let line_starts = files.entry(position.file.clone()).or_insert_with(|| {
            // Folding `..` can break a path that leads through a link.
            let text =
                std::fs::read(&path).or_else(|_| std::fs::read(format!("/usr{}", path.display()))).ok()?;
            let ends =
                text.iter().enumerate().filter(|(_, byte)| **byte == b'\n').map(|(index, _)| index + 1);
            Some(std::iter::once(0).chain(ends).collect::<Vec<_>>())
        });
        if let Some(starts) = line_starts {
            assert_eq!(
                starts[position.line as usize - 1] as u32 + position.column - 1,
                position.offset,
                "{position}"
            );
            checked += 1;
        }
    }
    assert!(checked > 5000, "only {checked} positions were checked");
}

#[test]
fn a_declaration_reads_the_same_alone_as_in_the_whole() {
    for version in CLANG_VERSIONS {
        let dump = [&b"\xef\xbb\xbf"[..], &Clang::version(version).dump(PROGRAM)].concat();
        let (whole, model) = (open(&dump), Model::from_dump(&dump).expect("a model"));
        for decl in model.decls().filter(|&decl| model.is_mine(decl)) {
            let part = Ast::of_declaration(Cursor::new(dump.clone()), &model, decl)
                .expect("a tree")
                .expect("a span");
            let node = whole.node_of(&model, decl).expect("a node");
            assert_eq!(outline(part.roots().next().expect("a root")), outline(node));
            assert_eq!(node.decl(&model), Some(decl));
        }
    }
}

#[test]
fn saving_a_dump_otherwise_changes_nothing() {
    let dump = Clang::default().dump(PROGRAM);
    let text = String::from_utf8(dump.clone()).expect("UTF-8");
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let compact: String = text.lines().map(str::trim_start).collect();
    let with_layouts = format!("\n*** Dumping AST Record Layout\n         0 | struct S\n{text}");
    let whole = |ast: Ast| outline(ast.roots().next().expect("a root"));
    let expected = whole(open(&dump));
    let variants = [
        gzipped(&dump),
        gzipped(&utf16),
        utf16,
        text.replace('\n', "\r\n").into(),
        compact.into(),
        with_layouts.into(),
    ];
    for variant in variants {
        assert_eq!(whole(open(&variant)), expected);
        assert_eq!(whole(Ast::from_stream(Cursor::new(variant)).expect("a stream")), expected);
    }
}

#[test]
fn typed_nodes_walk_a_function() {
    let ast = open(&Clang::default().dump(PROGRAM));
    let drive: Function = ast.find("Cart::drive")[0].cast().expect("a function");
    assert_eq!(
        (drive.qualified_name().as_str(), drive.location().map(|it| it.1)),
        ("sim::Cart::drive", Some(27))
    );
    assert_eq!(drive.parameters().map(|it| it.name()).collect::<Vec<_>>(), ["distance"]);
    let body: Vec<Node> = drive.body().expect("the definition comes first").subtree().collect();
    assert_eq!(body.iter().filter_map(|node| node.cast::<Loop>()).count(), 1);

    let calls = body.iter().filter_map(|node| node.cast::<Call>());
    let callee = |call: Call| call.callee()?.target().expect("details").map(Node::qualified_name);
    let called: Vec<String> = calls.filter_map(callee).collect();
    assert_eq!(called, ["scale", "sim::Cart::drive::operator()", "sim::Box::get"]);

    let last = body.iter().rev().find_map(|node| node.cast::<Return>()).expect("a return");
    let sum: Operator = last.value().and_then(Node::cast).expect("an operator");
    assert_eq!((sum.symbol().expect("details").as_str(), sum.operands().count()), ("+", 2));
    let written =
        sum.subtree().filter_map(Node::cast::<Cast>).find(|cast| !cast.is_implicit()).expect("a cast");
    let conversion = written.operand().and_then(Node::cast::<Cast>).expect("a conversion").conversion();
    assert_eq!(conversion.expect("details"), "FloatingToIntegral");

    let text: Variable = ast.find("text")[0].cast().expect("a variable");
    let literal = text.initializer().and_then(|node| node.subtree().find_map(Node::cast::<Literal>));
    assert_eq!(literal.expect("a literal").value().expect("details"), r#""a \"quoted\" {brace} & <tag>;\n""#);

    let jump = ast.search("gotostmt", "").next().expect("a goto");
    let label = jump.details().expect("details").attributes.iter().find_map(|it| jump.resolve(it.target?));
    assert_eq!(label.map(|node| node.to_string()).as_deref(), Some("LabelStmt again"));

    let cart: Record = ast.find("Cart")[0].cast().expect("a record");
    assert_eq!(cart.fields().map(|it| it.name()).collect::<Vec<_>>(), ["front", "count", "forgotten"]);
    assert_eq!(ast.find("sim::Wheel").len(), 1);
    assert_eq!(ast.find("Box")[0].kind(), "ClassTemplateDecl");
    assert!(ast.find("::Cart").is_empty() && ast.find("art").is_empty());
}

#[test]
fn references_stay_in_their_translation_unit() {
    let dump = Clang::default().dump(PROGRAM);
    let ast = open(&[&dump[..], &dump].concat());
    let second = ast.roots().nth(1).expect("two units");
    let call = second.subtree().find_map(Node::cast::<Call>).and_then(Call::callee).expect("a call");
    assert_eq!(call.target().expect("details").and_then(|node| node.ancestors().last()), Some(second));
}

#[test]
fn depth_has_no_limit() {
    let ast = open(&Clang::default().dump(&format!("int sum(int a) {{ return a{}; }}", "+a".repeat(150))));
    assert_eq!(ast.census()["BinaryOperator"], 150);
    let deep = format!(
        r#"{}{}"#,
        r#"{"id":"0x1","kind":"NamespaceDecl","inner":["#.repeat(200_000),
        "]}".repeat(200_000)
    );
    assert_eq!(open(deep.as_bytes()).nodes().last().map(|node| node.ancestors().count()), Some(199_999));
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let dump = Clang::default().dump(PROGRAM);
    let refusal = |bytes: &[u8]| Ast::open(Cursor::new(bytes.to_vec())).err().expect("a refusal");
    assert!(matches!(refusal(b""), Error::Dump(LoadError::Empty)));
    assert!(matches!(refusal(br#"{"name": "package"}"#), Error::Dump(LoadError::OtherJson)));
    assert!(matches!(refusal(&gzipped(&dump)[..900]), Error::Dump(LoadError::Gzip(_))));
    let mut sorted: Value = serde_json::from_slice(&dump).expect("JSON");
    sorted.sort_all_objects();
    let sorted = serde_json::to_vec(&sorted).expect("JSON");
    assert!(matches!(refusal(&sorted), Error::Dump(LoadError::ReorderedKeys { .. })));
    let model = Model::from_dump(&dump).expect("a model");
    assert!(matches!(
        refusal(&Archive::write(&model, &Settings::default(), &Sections::new())),
        Error::Archive
    ));

    let other = Clang::default().dump(&format!("struct First {{ int a, b, c; }};\n{PROGRAM}"));
    assert!(matches!(
        Ast::of_declaration(Cursor::new(other), &model, model.find("sim::Cart")[0]),
        Err(Error::Changed)
    ));

    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..20 {
        let place = random.usize(1..dump.len());
        assert!(matches!(refusal(&dump[..place]), Error::Dump(LoadError::CutOff { .. })), "cut at {place}");
        let mut damaged = dump.clone();
        damaged[place] = *random.choice(b"{}[]\",:\\\xff").expect("a byte");
        if let Ok(ast) = Ast::open(Cursor::new(damaged)) {
            ast.roots().for_each(|root| drop(root.to_dot()));
        }
    }
}

#[test]
fn dot_has_every_node_and_escapes_text() {
    let ast = open(&Clang::default().dump(PROGRAM));
    let drive = ast.find("drive")[0];
    let dot = drive.to_dot().expect("a graph");
    assert_eq!(dot.matches(" [label=").count(), drive.subtree().len());
    assert_eq!(
        dot.lines().filter(|line| line.contains(" -> n") && !line.contains('[')).count(),
        drive.subtree().len() - 1
    );
    assert!(dot.contains(r#"\"a \\\"quoted\\\" {brace} &amp; <tag>;\\n\""#), "{dot}");
    assert!(dot.contains("-> n1 [style=dashed"), "the parameter is referred to");
}

#[test]
fn annotations_of_different_types_do_not_collide() {
    let ast = open(&Clang::default().dump(PROGRAM));
    let (node, decl) = (ast.find("Cart")[0], ast.load_model().expect("a model").find("sim::Cart")[0]);
    let mut annotations = Annotations::default();
    annotations.insert(decl, 7_u32);
    assert_eq!((annotations.insert(node, "seen"), annotations.insert(node, "again")), (None, Some("seen")));
    *annotations.entry::<u32>(node) += 2;
    assert_eq!(annotations.iter::<u32>().collect::<Vec<_>>(), [(Subject::from(node), &2), (decl.into(), &7)]);
    assert_eq!((annotations.remove::<u32>(node), annotations.get::<&str>(node)), (Some(2), Some(&"again")));
}

#[test]
fn the_example_lint_finds_the_unused_field() {
    let warnings = crate::lint::lint(&open(&Clang::default().dump(PROGRAM))).expect("a lint");
    assert_eq!(warnings.len(), 1, "{warnings:?}");
    assert!(
        warnings[0].ends_with("model.hpp:19: sim::Cart::forgotten is never used (8 bytes)"),
        "{warnings:?}"
    );
}

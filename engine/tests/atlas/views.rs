//! The answers that the AST view draws.

use cxxray_engine::Archive;
use cxxray_engine::model::Model;
use cxxray_explorer::Workspace;
use cxxray_protocol::ast::*;
use cxxray_protocol::diagram::{Folds, Picture};
use cxxray_protocol::dump::DumpId;
use cxxray_protocol::types::plain_text;
use cxxray_testkit::Clang;

use crate::tree::gzipped;
use crate::{PROGRAM, Page};

const WHOLE: Scope = Scope::Input(0);

fn cart() -> Scope {
    Scope::Type("sim::Cart".to_owned())
}

impl Page {
    fn rows(&mut self, scope: Scope, folds: Folds) -> Vec<NodeRow> {
        self.ask(ShowNodes { scope, folds, range: 0..10_000 }).rows
    }

    fn first_hit(&mut self, scope: Scope, kind: &str, name: &str) -> String {
        self.ask(SearchNodes { scope, kind: kind.to_owned(), name: name.to_owned() }).hits.remove(0).address
    }
}

#[test]
fn without_the_dump_it_is_asked_for() {
    let mut page = Page::of(&Clang::default().dump(PROGRAM));
    assert_eq!(page.ask(PrepareAst(cart())), Status::NeedsDump);
    assert!(page.try_ask(CountNodes(WHOLE)).is_err_and(|message| message.contains("Drop the dump")));
}

#[test]
fn a_class_opens_from_its_own_bytes_alone() {
    let dump = Clang::default().dump(PROGRAM);
    let model = Model::from_dump(&dump).expect("a model");
    let span = model.header(model.find("sim::Cart")[0]).span;
    let mut blanked = vec![b'?'; dump.len()];
    let own = span.start as usize..span.end as usize;
    blanked[own.clone()].copy_from_slice(&dump[own]);
    let mut page = Page::of(&dump).with_files(&[&blanked], None);

    let rows = page.rows(cart(), Folds::default());
    assert!(rows.iter().all(|row| row.depth <= 1), "only its members are shown");
    let address = rows.iter().find(|row| row.name == "wheels").expect("a method").address.clone();
    let (folds, row) = page.ask(RevealNode { scope: cart(), folds: Folds::default(), address });
    let body: Vec<String> =
        page.rows(cart(), folds).into_iter().skip(row.expect("a row")).take(6).map(|it| it.kind).collect();
    assert_eq!(
        body,
        ["CXXMethodDecl", "CompoundStmt", "ReturnStmt", "ImplicitCastExpr", "MemberExpr", "CXXThisExpr"]
    );
}

#[test]
fn references_are_links_even_out_of_a_class() {
    let dump = Clang::default().dump("typedef int Id; struct A { Id id; int get() { return id; } };");
    let scope = Scope::Type("A".to_owned());
    for (file, is_read_whole) in [(dump.clone(), false), (gzipped(&dump), true)] {
        let mut page = Page::of(&dump).with_files(&[&file], None);
        let member = page.first_hit(scope.clone(), "MemberExpr", "");
        let facts = page.ask(DescribeNode(scope.clone(), member)).facts;
        let link = |name: &str| {
            facts.iter().find(|it| it.name == name).and_then(|it| it.target.clone()).expect("a link")
        };
        let ((field, is_field_inside), (alias, is_alias_inside)) =
            (link("referencedMemberDecl"), link("typeAliasDeclId"));
        assert_eq!((is_field_inside, is_alias_inside, alias.contains('.')), (true, false, !is_read_whole));
        assert_eq!(page.ask(DescribeNode(scope.clone(), field)).name, "A::id");
        assert_eq!(page.ask(DescribeNode(WHOLE, alias)).kind, "TypedefDecl");
        assert!(page.try_ask(DescribeNode(WHOLE, "17".to_owned())).is_err());
    }
}

#[test]
fn the_source_marks_the_node_unless_the_header_has_changed() {
    let header = format!("\u{feff}{}", PROGRAM.replace('\n', "\r\n"));
    let dump = Clang::default().dump(&header);
    let source = |header: Option<&str>| {
        let mut page = Page::of(&dump).with_files(&[&dump], header);
        let address = page.first_hit(WHOLE, "IfStmt", "");
        page.ask(DescribeNode(WHOLE, address)).source
    };
    let excerpt = source(Some(&header)).expect("an excerpt");
    assert_eq!((excerpt.parts[1].as_str(), excerpt.first_line), ("if (distance-- > 0) goto again", 1));
    assert_eq!(excerpt.parts.concat(), PROGRAM);
    assert!(
        source(Some(&format!("// new\n{header}"))).is_some_and(|it| it.is_stale && it.parts[1].is_empty())
    );
    assert!(source(Some("")).is_some_and(|it| it.is_stale));
    assert!(source(None).is_none());
}

#[test]
fn a_type_that_is_read_alone_finds_its_members_by_their_full_names() {
    let dump = Clang::default().dump(PROGRAM);
    let mut page = Page::of(&dump).with_files(&[&dump], None);
    let name = "sim::Cart::wheels".to_owned();
    assert_eq!(page.ask(SearchNodes { scope: cart(), kind: String::new(), name }).hits.len(), 1);
}

#[test]
fn a_search_puts_definitions_first_and_a_field_links_to_its_type() {
    let dump = Clang::default().dump(PROGRAM);
    let mut page = Page::of(&dump).with_files(&[&dump], None);
    let hits = page.ask(SearchNodes { scope: WHOLE, kind: String::new(), name: "SCALE".to_owned() }).hits;
    let found: Vec<String> = hits
        .iter()
        .map(|it| format!("{} {}", it.name, it.location.as_ref().expect("a place").short))
        .collect();
    assert_eq!(found, ["scale model.hpp:41", "scale model.hpp:2", "scale in sim::Cart::drive model.hpp:37"]);

    let front = page.first_hit(WHOLE, "field", "cart::front");
    let facts = page.ask(DescribeNode(WHOLE, front)).facts;
    let resolved = &facts.iter().find(|it| it.name == "resolved type").expect("a type").value;
    assert_eq!(
        (plain_text(resolved).as_str(), resolved[0].key.as_deref()),
        ("sim::Wheel", Some("sim::Wheel"))
    );
    assert!(page.ask(CountNodes(cart())).contains(&("FieldDecl".to_owned(), 3)));
}

#[test]
fn a_search_with_many_hits_keeps_the_best_and_counts_the_rest() {
    let fields: String = (0..1200).map(|index| format!("int item{index};")).collect();
    let dump = Clang::default().dump(&format!("struct Wide {{ {fields} int item; }};"));
    let mut page = Page::of(&dump).with_files(&[&dump], None);
    let found = page.ask(SearchNodes { scope: WHOLE, kind: "field".to_owned(), name: "item".to_owned() });
    assert_eq!((found.hits.len(), found.left_off), (500, 701));
    let names = [0, 1, 499].map(|index| found.hits[index].name.as_str());
    assert_eq!(names, ["Wide::item", "Wide::item0", "Wide::item498"]);
}

#[test]
fn a_subtree_folds_as_a_diagram_and_is_whole_as_dot() {
    let dump = Clang::default().dump(PROGRAM);
    let mut page = Page::of(&dump).with_files(&[&dump], None);
    let address = page.first_hit(WHOLE, "", "drive");
    let mut question = DrawSubtree { scope: WHOLE, address, folds: Folds::default() };
    let folded = page.ask(question.clone());
    let nodes = page.ask(SaveSubtree(question.clone(), Picture::Dot)).matches(" [label=").count();
    assert!(folded.shapes.len() < nodes && folded.shapes.iter().any(|it| it.item.folded > 0));
    question.folds.is_all_open = true;
    let open = page.ask(question.clone());
    assert_eq!((open.shapes.len(), open.arrows.len()), (nodes, nodes - 1));
    crate::family::assert_tidy(&open);
    let svg = page.ask(SaveSubtree(question, Picture::Svg));
    assert!(svg.contains("&amp; &lt;tag&gt;") && !svg.contains("<tag>"));
}

#[test]
fn each_merged_type_is_read_from_its_own_dump() {
    let dumps = ["struct A { int a; };", "struct Long { char c; }; struct B { int b; };"]
        .map(|it| Clang::default().dump(it));
    let [mut merged, second] =
        dumps.each_ref().map(|it| Archive::from(Model::from_dump(it).expect("a model")));
    merged.merge(second).expect("a merge");
    let mut workspace = Workspace::default();
    workspace.open(DumpId(0), "both", merged);
    let mut page = Page(workspace).with_files(&[&dumps[0], &dumps[1]], None);
    let scope = Scope::Type("B".to_owned());
    assert_eq!(page.ask(PrepareAst(scope.clone())), Status::Ready(1));
    assert!(page.rows(scope, Folds::default()).iter().any(|row| row.name == "b"));
    assert_eq!(page.ask(ListInputs), ["0.json", "1.json"]);
}

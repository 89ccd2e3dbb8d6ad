//! What is reflected by default, and of a model that was merged from several dumps.

use cxxray_engine::model::Model;
use cxxray_reflect::schema::{Reason, Schema, Selection, SideFile};
use cxxray_testkit::Clang;

fn omissions(dumps: [Vec<u8>; 2]) -> Vec<(String, Reason)> {
    let [mut model, second] = dumps.map(|dump| Model::from_dump(&dump).unwrap());
    model.merge(&second).unwrap();
    let schema = Schema::new(&model, &Selection::default(), &SideFile::default()).unwrap();
    schema.omissions().iter().map(|it| (format!("{}::{}", it.record_name, it.name), it.reason)).collect()
}

#[test]
fn of_two_definitions_of_a_name_the_first_is_kept() {
    let clang = Clang::default();
    let dumps = ["struct S { int old; };", "struct S { long new_; }; struct T { S s; int fine; };"];
    let reason = Reason::ConflictingDefinition;
    assert_eq!(
        omissions(dumps.map(|it| clang.dump(it))),
        [("T::s".into(), reason), ("S::new_".into(), reason)]
    );
}

#[test]
fn only_an_empty_struct_from_c_differs_in_cxx() {
    let cxx = Clang::default().dump("struct Tag {}; struct A { Tag tag; };");
    let c = Clang::default().flags("-x c -std=gnu11").dump("struct None {}; struct B { struct None none; };");
    assert_eq!(omissions([cxx, c]), [("B::none".into(), Reason::DiffersInCxx)]);
}

#[test]
fn a_project_that_only_declares_types_takes_those_of_its_libraries() {
    let (library, project) = (Clang::default(), Clang::default());
    let header = library.write("library.hpp", "struct Defined { int i; };");
    let dump = project.dump(&format!("#include \"{}\"\nstruct Opaque;", header.display()));
    let model = Model::from_dump(&dump).unwrap();
    assert_eq!(Schema::new(&model, &Selection::default(), &SideFile::default()).unwrap().registered(), 1);
}

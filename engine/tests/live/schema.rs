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

#[test]
fn a_pointer_to_a_base_brings_the_derived_classes_from_any_folder() {
    let (parts, project) = (Clang::default(), Clang::default());
    let header = parts.write(
        "motors.hpp",
        "struct Brush { virtual ~Brush(); }; struct Carbon : Brush {}; struct Motor { virtual ~Motor(); };
         struct Electric : Motor {}; struct Dc : Electric { Brush* brush; }; struct Unrelated { virtual ~Unrelated(); };",
    );
    let dump = project.dump(&format!("#include \"{}\"\nstruct Cart {{ Motor* motor; }};", header.display()));
    let model = Model::from_dump(&dump).unwrap();
    let schema = Schema::new(&model, &Selection::default(), &SideFile::default()).unwrap();
    let names: Vec<&str> = schema.records().map(|(_, info)| info.name.as_str()).collect();
    assert_eq!(names, ["Cart", "Motor", "Electric", "Dc", "Brush", "Carbon"]);
}

#[test]
fn a_scoped_enum_in_a_template_has_its_enumerators() {
    let dump = Clang::default().dump(
        "template <int N> struct Slot { enum class State { empty, full = 4, stuck, last = N } state; };
         struct Rack { Slot<9> slot; };",
    );
    let model = Model::from_dump(&dump).unwrap();
    let enumerators = model.enums().flat_map(|(_, it)| &it.enumerators);
    let found: Vec<(&str, i128)> = enumerators.map(|it| (it.name.as_str(), it.value)).collect();
    assert_eq!(found, [("empty", 0), ("full", 4), ("stuck", 5)]);
}

//! The sentences that explain offsets, and who overrides what.

use cxxray_engine::layout::{PartKind, Target};
use cxxray_engine::model::RecordId;
use cxxray_testkit::Clang;

use crate::generator::{Generator, clang_for};
use crate::{load, record};

#[test]
fn each_offset_has_its_reason() {
    let (model, layouts) = load(
        &Clang::default(),
        "struct Tag {}; struct Base { Base(); int i; char c; };
         struct Tail : Base { char reused; double d; }; struct Tagged : Tag { int first; };",
    );
    for (class, path, reason) in [
        ("Tail", "reused", "euses the tail padding of Base"),
        ("Tail", "d", "ligned to 8 for double"),
        ("Tagged", "first", "hares its address with the empty base Tag"),
    ] {
        let members = layouts.members(&model, record(&model, class));
        let member = members.iter().find(|member| member.path == path).unwrap();
        assert!(member.part.reason.contains(reason), "{member:?}");
    }
}

#[test]
fn parts_and_holes_cover_every_generated_class() {
    for triple in ["x86_64-linux-gnu", "i686-pc-windows-msvc"] {
        let target = Target::parse(triple).unwrap();
        let (model, layouts) = load(&clang_for(19, target), &Generator::header(1, target, 300));
        for (id, layout) in model.records().filter_map(|(id, _)| Some((id, layouts.record(id)?))) {
            let mut covered = 0;
            for part in layouts.parts(&model, id) {
                assert!(part.bit_offset <= covered && !part.reason.is_empty(), "{part:?}");
                assert!(part.kind != PartKind::Padding || part.bit_offset == covered, "{part:?}");
                covered = covered.max(part.bit_offset + part.bit_size);
            }
            assert_eq!(covered, layout.size * 8, "{}", model[id].header.qualified_name);
        }
    }
}

#[test]
fn overrides_need_no_keyword() {
    let (model, _) = load(
        &Clang::default(),
        "typedef int Count;
         struct A { virtual ~A(); virtual void f(int) = 0; virtual void g() const; };
         struct B : A { void f(const Count); void g(); virtual void h(); };
         struct C : B { void g() const; void f(long); };",
    );
    let name = |id: RecordId| model[id].header.name.as_str();
    let functions = model.virtual_functions(record(&model, "C"));
    let described: Vec<_> = functions
        .iter()
        .map(|it| {
            (
                it.method.name.as_str(),
                name(it.introduced_by),
                it.overridden_by.iter().map(|&id| name(id)).collect(),
            )
        })
        .collect();
    assert_eq!(
        described,
        [("~A", "A", vec!["B", "C"]), ("f", "A", vec!["B"]), ("g", "A", vec!["C"]), ("h", "B", vec![])]
    );
}

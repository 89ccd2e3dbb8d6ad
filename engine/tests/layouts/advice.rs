//! Advice on layouts. The compiler confirms each size that is promised.

use std::fmt::Write;

use cxxray_engine::layout::Target;
use cxxray_engine::model::Decl;
use cxxray_layout::advice::{self, UseKind, WasteFilter};
use cxxray_model::code::Code;
use cxxray_testkit::Clang;
use fastrand::Rng;

use crate::generator::clang_for;
use crate::{load, record};

const PRELUDE: &str = "
    struct Empty {}; struct Base { Base(); int i; char c; }; struct Dynamic { virtual void f(); };
    namespace n { template <class T, int N> struct Box { T t[N]; }; enum class Mode : char { on }; }
    typedef long long Id;\n";
const HEADS: [&str; 5] = ["", "", " : Base", " : Dynamic", " : virtual Base"];
const MEMBERS: [&str; 20] = [
    "char @;",
    "bool @ = true;",
    "short @;",
    "int @ = -3;",
    "double @;",
    "Id @;",
    "const char* @ = \"a\\\"b\";",
    "char @[3];",
    "void (*@)(int);",
    "n::Box<short, 3> @;",
    "n::Mode @ = n::Mode::on;",
    "unsigned @ : 3;",
    "unsigned @ : 5; int : 0;",
    "alignas(16) char @;",
    "mutable float @;",
    "private: long @; public:",
    "union { int @; char @_c; };",
    "struct { double d; char c; } @, @_2[2];",
    "[[no_unique_address]] Empty @;",
    "enum { @_a, @_b = 7 } @;",
];

#[test]
fn suggested_orders_compile_to_the_promised_size() {
    for (seed, target) in (0..).zip(Target::all()) {
        let mut random = Rng::with_seed(seed);
        let heads: Vec<&str> = (0..60).map(|_| random.choice(HEADS).unwrap()).collect();
        let mut source = PRELUDE.to_owned();
        let separators = [" ", "\n", " // why\n"];
        for (number, head) in heads.iter().enumerate() {
            let member = |index| {
                random.choice(MEMBERS).unwrap().replace('@', &format!("m{index}"))
                    + random.choice(separators).unwrap()
            };
            writeln!(source, "struct S{number}{head} {{ {} }};", (0..6).map(member).collect::<String>())
                .unwrap();
        }
        let clang = clang_for(19, target);
        let settings = cxxray_engine::layout::Settings { target: Some(target), ..Default::default() };
        let (model, layouts) =
            crate::oracle::Given { settings, ..Default::default() }.load(&clang.dump(&source), "");

        let (code, mut edits, mut checks) = (Code::new(source.into_bytes()), Vec::new(), String::new());
        for number in 0..heads.len() {
            let id = record(&model, &format!("S{number}"));
            let Some(mut better) = advice::reorder(&model, &layouts, id) else { continue };
            edits.push(advice::rewrite(&model, &layouts, id, &code, &mut better).unwrap());
            assert!(better.size < layouts.record(id).unwrap().size);
            writeln!(checks, "static_assert(sizeof(S{number}) == {});", better.size).unwrap();
        }
        let (count, mut reordered) = (edits.len(), code.bytes);
        edits.into_iter().rev().for_each(|edit| _ = reordered.splice(edit.range, edit.text));
        reordered.extend(checks.bytes());
        let output = clang.run(&clang.write("reordered.hpp", reordered), "");
        assert!(output.status.success(), "{}: {}", target.name, String::from_utf8_lossy(&output.stderr));
        // On AVR hardly any type needs padding.
        assert!(
            count > if target.name == "avr" { 10 } else { 15 },
            "{}: only {count} were reordered",
            target.name
        );
    }
}

#[test]
fn a_new_order_of_initialization_is_warned_of() {
    let (model, layouts) = load(&Clang::default(), "struct S { S(); char a; double b = a; char c; };");
    let better = advice::reorder(&model, &layouts, record(&model, "S")).unwrap();
    assert!(better.warnings[0].contains("order of initialization changes: a would"), "{better:?}");
}

#[test]
fn types_are_ranked_by_waste() {
    let (model, layouts) = load(
        &Clang::default(),
        "struct Tight { int i; }; struct Tail { double d; char c; }; struct Holes { char a; double d; char b; };",
    );
    let names = |filter| {
        let ranking = advice::ranking(&model, &layouts, &filter);
        ranking.map(|waste| model[waste.record].header.name.as_str()).collect::<Vec<_>>()
    };
    assert_eq!(names(WasteFilter::default()), ["Holes", "Tail"]);
    assert_eq!(names(WasteFilter { only_fixable: true, ..WasteFilter::default() }), ["Holes"]);
    assert_eq!(names(WasteFilter { min_bytes: 8, ..WasteFilter::default() }), ["Holes"]);
    assert_eq!(names(WasteFilter { text: "TAIL".to_owned(), ..WasteFilter::default() }), ["Tail"]);
}

#[test]
fn straddlers_are_found_through_bases() {
    let (model, layouts) = load(
        &Clang::default(),
        "struct B { char a[60]; char across[8]; }; struct S : B { char fits[60]; char next; };",
    );
    let straddlers = advice::straddlers(&model, &layouts, record(&model, "S"), 64);
    assert_eq!(straddlers.iter().map(|member| member.path.as_str()).collect::<Vec<_>>(), ["B::across"]);
}

#[test]
fn uses_are_told_apart() {
    let (model, _) = load(
        &Clang::default(),
        "struct T {}; template <class X> struct List { void* head; }; typedef T* Handle;
         struct A : T {}; struct B { T t[2]; }; struct C { Handle h; }; struct D { List<T> l; }; struct E { int i; };",
    );
    let uses = advice::used_by(&model, Decl::Record(record(&model, "T")));
    let uses: Vec<_> =
        uses.iter().map(|found| (model[found.record].header.name.as_str(), found.kind)).collect();
    assert_eq!(
        uses,
        [
            ("A", UseKind::Derives),
            ("B", UseKind::Holds),
            ("C", UseKind::PointsTo),
            ("D", UseKind::AsArgument)
        ]
    );
}

#[test]
fn the_tag_that_members_of_a_union_share_stays_first() {
    let (model, layouts) = load(
        &Clang::default(),
        "struct Key { char type; double time; char code; }; union Event { char type; Key key; };",
    );
    let id = record(&model, "Key");
    assert_eq!(advice::reorder(&model, &layouts, id).unwrap().names(&model, id), ["type", "code", "time"]);
}

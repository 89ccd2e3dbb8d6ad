//! A dump gives types as strings, so each must be looked up as the compiler did.

use cxxray_testkit::{CLANG_VERSIONS, Clang};

use crate::oracle::Given;
use crate::{assert_exact, judge_source};

#[track_caller]
fn check(source: &str) {
    for version in CLANG_VERSIONS {
        let verdict = judge_source(&Clang::version(version).flags("-std=c++20"), source, &Given::sources());
        assert_exact(&verdict, &format!("clang {version}"));
    }
}

#[test]
fn a_later_declaration_does_not_capture_a_name() {
    check(
        "struct S { char c; };
         namespace n { struct Early { S s[2]; }; struct S { double d; }; struct Late { S s[2]; }; }
         struct Outer { S before[2]; struct Inner { int i; }; Inner after[2]; };",
    );
}

#[test]
fn a_typedef_is_read_where_it_was_written() {
    check(
        "namespace a { struct S { char c; }; typedef S T; using Row = S[3]; }
         namespace b { struct S { double d; }; struct U { a::T t; a::T many[2]; a::Row rows[2]; S own; }; }",
    );
}

#[test]
fn names_come_through_bases_usings_and_inline_namespaces() {
    check(
        "namespace lib { inline namespace v2 { struct Item { int i[3]; }; } struct Base { struct Node { short s; }; }; }
         namespace { struct Hidden { long l; }; }
         namespace alias = lib;
         struct Node { char c; };
         namespace user {
           using lib::Item;
           struct A : lib::Base { Node nodes[3]; ::Node global[3]; Item items[2]; alias::Item more[2]; Hidden hidden[2]; };
           namespace deeper { using namespace lib; struct B { Base::Node nodes[5]; }; }
         }",
    );
}

#[test]
fn a_dependent_base_is_not_searched() {
    check(
        "struct Item { char c; };
         template <class T> struct Base { struct Item { T t[4]; }; };
         template <class T> struct Derived : Base<T> { Item outer[2]; typename Base<T>::Item inner[2]; };
         struct Use { Derived<double> d; };",
    );
}

#[test]
fn specializations_are_told_apart_by_their_arguments() {
    check(
        "enum class E { a, b };
         template <auto V> struct ByValue { decltype(V) v; };
         template <E e> struct ByEnum { char c[e == E::a ? 1 : 5]; };
         template <class... T> struct Pack { char c[sizeof...(T) + 1]; };
         template <class T> struct One { T t; };
         template <template <class> class C> struct ByTemplate { C<int> c; };
         template <bool B, char C, unsigned long N = ~0ul> struct Mixed { char c[B ? 3 : C]; };
         struct Use {
           ByValue<3> a; ByValue<4L> b; ByValue<(short)5> c; ByEnum<E::a> d; ByEnum<E::b> e;
           Pack<> h; Pack<int, Pack<>> i; ByTemplate<One> j; Mixed<true, 'a'> l; Mixed<false, 'a'> m;
           One<void (*)(int, ...)> n; One<int[3]> o; One<const volatile char> p; One<int Use::*> q;
         };",
    );
}

#[test]
fn unnamed_types_from_one_macro_stay_apart() {
    check(
        "#define BOTH struct { char c; } first; struct { double d; } second[2];
         struct A { BOTH union { int i; struct { short low, high; }; }; enum { x } e; };
         typedef struct { int i[3]; } Named; struct B { Named n[2]; decltype(A::second) again; };",
    );
}

#[test]
fn local_classes_can_become_members() {
    check(
        "inline auto small() { struct L { char c; }; return L{}; }
         inline auto lambda = [a = 1.0, b = 'b'] {};
         struct A { decltype(small()) s; decltype(lambda) l; }; struct B { A a; };",
    );
}

#[test]
fn definitions_may_stand_outside_their_scope() {
    check(
        "struct Outer { struct Inner; template <class T> friend struct Friend; };
         struct Outer::Inner { double d; };
         template <class T> struct Friend { T t; };
         namespace n { struct Late; template <class T> struct Box { T t; }; }
         struct n::Late { Outer::Inner i[2]; Friend<int> f[2]; };
         template <> struct n::Box<char> { long l; };
         template struct n::Box<short>;
         extern \"C\" { struct Use { n::Late l; n::Box<char> c[2]; n::Box<short> s[2]; }; }",
    );
}

#[test]
fn c_has_tags_and_hoists_nested_ones() {
    let source = "struct A { struct In { double d; } in; _Bool b; }; typedef char In;
                  struct B { struct In tags[2]; In names[2]; enum E { e } en; int rest[]; }; struct Empty {};";
    for version in CLANG_VERSIONS {
        let clang = Clang::version(version).flags("-x c -std=gnu11");
        assert_exact(&judge_source(&clang, source, &Given::default()), &format!("clang {version}"));
    }
}

#[test]
fn what_cannot_be_resolved_is_said_and_not_guessed() {
    let source = "struct A { decltype(1 + 1L) sums[2]; }; struct Holder { A a; }; struct Pointer { A* a; };";
    let verdict = judge_source(&Clang::default(), source, &Given::default());
    assert_eq!(verdict.exact, ["Pointer"]);
    assert!(verdict.doubted.iter().all(|reason| reason.contains("decltype(1 + 1L)")), "{verdict:#?}");
    assert_eq!(verdict.doubted.len(), 2);
}

#[test]
fn specializations_that_the_dump_does_not_tell_apart_are_in_doubt() {
    let source = "int g1, g2; template <int* P> struct ByAddress { char c[P == &g1 ? 2 : 7]; };
                  struct Use { ByAddress<&g1> a; ByAddress<&g2> b; };";
    let verdict = judge_source(&Clang::version(14), source, &Given::default());
    assert!(verdict.wrong.is_empty() && verdict.doubted[0].contains("any of 2 types"), "{verdict:#?}");
}

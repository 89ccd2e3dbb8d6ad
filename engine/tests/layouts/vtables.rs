//! Vtables, against clang's own.

use crate::hierarchies;
use crate::vtable_oracle::judge_vtables;

#[track_caller]
fn assert_equal(version: u32, target: &str, source: &str, least: usize) {
    let tally = judge_vtables(version, target, source);
    assert!(tally.wrong.is_empty(), "{target}: {} differ, such as {}", tally.wrong.len(), tally.wrong[0]);
    assert!(tally.equal >= least, "clang printed only {}", tally.equal);
}

#[test]
fn random_hierarchies_have_clangs_tables() {
    let runs = [
        (19, "x86_64-linux-gnu"),
        (14, "armv7-linux-gnueabihf"),
        (19, "x86_64-pc-windows-msvc"),
        (22, "i686-pc-windows-msvc"),
    ];
    for (start, (version, target)) in (1100..).step_by(100).zip(runs) {
        assert_equal(version, target, &hierarchies::header(start..start + 100, target), 300);
    }
}

#[test]
fn a_using_declaration_starts_a_group_of_overloads() {
    let source = "struct A { void f(); };
        struct B : A { using A::f; virtual void g(); virtual void f(int); virtual void g(int); B(); }; B::B() {}";
    assert_equal(19, "x86_64-pc-windows-msvc", source, 1);
}

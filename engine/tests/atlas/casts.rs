//! Casts, against a compiled program.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::process::Command;

use cxxray_engine::casts::{Obstacle, Outcome, Subobjects};
use cxxray_engine::layout::{Layouts, Settings};
use cxxray_engine::model::Model;
use cxxray_protocol::family::ExplainCast;
use cxxray_testkit::{Clang, run};
use fastrand::Rng;

use crate::Page;

/// Prints what each cast does. A C-style cast to a direct base reaches it whatever its access.
const PROBE: &str = r#"
#include <stdio.h>
char* whole;
void show(const void* p) { if (p) printf(" %td", (const char*)p - whole); else printf(" null"); }
template <class T, class F> auto fixed(F* p, bool defined, int) -> decltype(void(static_cast<T*>(p))) {
    if (defined) show(static_cast<T*>(p)); else printf(" undefined");
}
template <class T, class F> void fixed(F*, bool, long) { printf(" refused"); }
template <class T, class F> auto checked(F* p, int) -> decltype(void(dynamic_cast<T*>(p))) { show(dynamic_cast<T*>(p)); }
template <class T, class F> void checked(F*, long) { printf(" refused"); }
template <class F, class T> void probe(const char* label, F* from, T* to, bool defined) {
    printf("%s %td", label, (char*)to - (char*)from);
    fixed<T>(from, defined, 0);
    checked<T>(from, 0);
    printf("\n");
}
"#;

const CLASSICS: &str = "
    struct A { virtual ~A() {} int a; }; struct B : A { int b; }; struct C : A { char c; }; struct Twice : B, C {};
    struct L : virtual A { int l; }; struct R : virtual A { int r; }; struct Shared : L, R { int s; };
    struct Plain { int p; }; struct Hidden : Plain, private B {};";

/// Classes `C0` and on in namespace `f{index}`, each with up to three of the earlier ones as bases.
pub(crate) fn random_family(random: &mut Rng, index: usize, classes: usize) -> String {
    let mut source = format!("namespace f{index} {{\n");
    for class in 0..classes {
        let bases: BTreeSet<usize> =
            (0..class.min(random.usize(1..=3))).map(|_| random.usize(..class)).collect();
        let mut base = |base: &usize| {
            let access = ["public", "public", "public", "public", "protected", "private"][random.usize(..6)];
            format!("{} {access} ::f{index}::C{base}", if random.u8(..3) == 0 { "virtual" } else { "" })
        };
        let bases = bases.iter().map(&mut base).collect::<Vec<_>>().join(", ");
        let field = ["", "char c;", "int i;", "long double d;"][random.usize(..4)];
        let method = if random.bool() { format!("virtual void f{class}() {{}}") } else { String::new() };
        let colon = if bases.is_empty() { "" } else { ":" };
        _ = writeln!(source, "struct C{class} {colon} {bases} {{ {field} {method} }};");
    }
    source + "}\n"
}

#[test]
fn adjustments_and_verdicts_equal_those_of_a_compiled_program() {
    let mut random = Rng::with_seed(1);
    let families: String = (0..24).map(|index| random_family(&mut random, index, 6)).collect();
    let (clang, source) = (Clang::default(), format!("{CLASSICS}\n{families}"));
    let model = Model::from_dump(&clang.dump(&source)).expect("a model");
    let layouts = Layouts::new(&model, Settings::default());

    let (mut program, mut expected, mut seen) = (String::new(), Vec::new(), BTreeSet::new());
    for (id, record) in model.records().filter(|(id, _)| model.bases(*id).next().is_some()) {
        let subobjects = Subobjects::of(&model, &layouts, id).expect("few subobjects");
        let (all, class) = (subobjects.all(), &record.header.qualified_name);
        _ = writeln!(program, "{{ static {class} object; auto* p0 = &object; whole = (char*)p0;");
        // C++ has no way to name a direct base that is also an indirect one.
        let mut reached = vec![0];
        for (index, subobject) in all.iter().enumerate() {
            if let Some(parent) = subobject.parent.filter(|parent| reached.contains(parent))
                && !matches!(
                    subobjects.static_cast(parent, index),
                    Outcome::Refused(Obstacle::Ambiguous { .. })
                )
            {
                _ = writeln!(
                    program,
                    "auto* p{index} = ({}*)p{parent};",
                    model[subobject.record].header.qualified_name
                );
                reached.push(index);
            }
        }
        for (from, to) in reached.iter().flat_map(|&from| reached.iter().map(move |&to| (from, to))) {
            let outcomes = [subobjects.static_cast(from, to), subobjects.dynamic_cast(from, to)];
            let label = format!("{class}:{from}:{to}");
            _ = writeln!(
                program,
                "probe(\"{label}\", p{from}, p{to}, {});",
                outcomes[0] != Outcome::Undefined
            );
            let [fixed, checked] = outcomes.map(|outcome| {
                seen.insert(format!("{outcome:?}").replace(|it: char| !it.is_alphabetic(), ""));
                match outcome {
                    Outcome::Gives(found) => all[found].offset.expect("an offset").to_string(),
                    Outcome::Refused(_) => "refused".to_owned(),
                    Outcome::Null(_) => "null".to_owned(),
                    Outcome::Undefined => "undefined".to_owned(),
                }
            });
            expected.push(format!(
                "{label} {} {fixed} {checked}",
                subobjects.adjustment(from, to).expect("a layout")
            ));
        }
        program += "}\n";
    }
    let main =
        clang.write("main.cpp", format!("#include \"model.hpp\"\n{PROBE}int main() {{\n{program}}}\n"));
    let binary = clang.folder().join("casts");
    run(Command::new("clang++-19").args(["-std=c++17", "-w", "-o"]).arg(&binary).arg(main));
    let printed = run(&mut Command::new(binary));
    let differences: Vec<_> =
        expected.iter().zip(printed.lines()).filter(|(ours, theirs)| ours != theirs).collect();
    assert!(differences.is_empty(), "{differences:#?}\n{source}");
    assert_eq!(printed.lines().count(), expected.len());
    assert!(expected.len() > 1000 && seen.len() >= 9, "{} casts, with the outcomes {seen:?}", expected.len());
}

#[test]
fn a_cast_that_fails_says_why_and_what_works() {
    let mut page = Page::of(&Clang::default().dump(CLASSICS));
    let mut explain = |key: &str, from: usize, to: usize| {
        let view =
            page.ask(ExplainCast { key: key.to_owned(), ends: [Some(from), Some(to)] }).expect("bases");
        view.attempts.iter().map(|it| format!("{} {}", it.code, it.explanation)).collect::<Vec<_>>()
    };
    let ambiguous = explain("Twice", 0, 4);
    assert!(ambiguous[0].ends_with("ambiguous: Twice has 2 subobjects of A (Twice › B › A; Twice › C › A)."));
    assert!(ambiguous[2].starts_with("static_cast<A*>(static_cast<C*>(p)) Adds 16 bytes."));
    assert!(explain("Hidden", 0, 3)[0].ends_with("inaccessible: B is a private base of Hidden."));
    let back = explain("Shared", 2, 0);
    assert!(
        back[0].contains("A is a virtual base of Shared") && back[1].contains("Subtracts 32 bytes."),
        "{back:?}"
    );
    assert!(page.ask(ExplainCast { key: "Plain".to_owned(), ends: [None; 2] }).is_none());
}

#[test]
fn stacked_diamonds_are_refused_quickly() {
    let level =
        |n| format!("struct L{n} : D{n} {{}}; struct R{n} : D{n} {{}}; struct D{} : L{n}, R{n} {{}};", n + 1);
    let mut page = Page::of(
        &Clang::default()
            .dump(&format!("struct D0 {{ int i; }}; {}", (0..12).map(level).collect::<String>())),
    );
    assert!(
        page.try_ask(ExplainCast { key: "D12".to_owned(), ends: [None; 2] })
            .is_err_and(|it| it.contains("1,000"))
    );
}

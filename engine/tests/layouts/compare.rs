//! Differences between two dumps, and the verdict on them.

use cxxray_layout::compare::{Accepted, Change, Comparison, TypeChange};
use cxxray_testkit::Clang;

use crate::library_pairs::{pairs, with_comparison};

fn compared<T>(old: &str, new: &str, read: impl FnOnce(&mut Comparison) -> T) -> T {
    with_comparison(&Clang::default(), [old, new], read)
}

/// Each difference as `Type::member change`.
fn differences(old: &str, new: &str) -> Vec<String> {
    let words = |changes: &[Change]| changes.iter().map(|change| change.word()).collect::<Vec<_>>().join("+");
    compared(old, new, |comparison| {
        let describe = |it: &TypeChange| {
            let name = comparison.name_of(it.decls);
            let own = (!it.changes.is_empty()).then(|| format!("{name} {}", words(&it.changes)));
            let members = it.members.iter().map(|pair| {
                format!(
                    "{name}::{} {}",
                    pair.members.iter().flatten().next().unwrap().path,
                    words(&pair.changes)
                )
            });
            own.into_iter().chain(members).collect::<Vec<_>>()
        };
        comparison.type_changes().iter().flat_map(describe).collect()
    })
}

#[test]
fn each_pair_of_libraries_gets_its_verdict_and_its_root_cause() {
    let pairs = pairs();
    let harmless = pairs.iter().filter(|pair| !pair.expected.starts_with("breaking")).count();
    assert!(pairs.len() >= 60 && harmless * 3 >= pairs.len());
    let verdicts = pairs.iter().map(|pair| (&pair.title, &pair.expected, pair.our_verdict()));
    let wrong: Vec<_> = verdicts.filter(|(_, expected, ours)| *expected != ours).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn types_and_members_are_added_removed_moved_and_resized() {
    assert_eq!(
        differences(
            "struct Gone {}; enum E : char {}; struct S { int a; int b; int c; int d; };",
            "struct New {}; enum E : int {}; struct S { short z; float a; long c; int d; };"
        ),
        [
            "E resized+realigned",
            "Gone removed",
            "New added",
            "S resized+realigned",
            "S::z added",
            "S::a moved+retyped",
            "S::b removed",
            "S::c resized+retyped",
            "S::d moved",
        ]
    );
}

#[test]
fn a_change_inside_a_base_or_an_unnamed_member_shows() {
    let source =
        |members| format!("struct B {{ {members} }}; struct S : B {{ struct {{ {members} }} in; }};");
    let found = differences(&source("int x; int y;"), &source("int y; int x;"));
    assert!(
        found.contains(&"S::B::x moved".to_owned()) && found.contains(&"S::in.y moved".to_owned()),
        "{found:?}"
    );
}

#[test]
fn a_root_cause_has_its_effects_beneath_it() {
    let source = |members| {
        format!(
            "struct Vec {{ float {members}; }}; struct Entity {{ int id; Vec pos; }}; struct Far {{ Entity *e; }}; void draw(const Entity &);"
        )
    };
    compared(&source("x, y"), &source("x, y, z"), |comparison| {
        let [finding] = &comparison.findings[..] else { panic!("{:#?}", comparison.findings) };
        assert_eq!(
            finding.reason,
            "`z` was added at offset 8, so objects that old code makes do not have it."
        );
        assert_eq!((&*finding.name, &*finding.through), ("Vec", "draw(const Entity &)"));
        assert_eq!(
            finding.lines(),
            [
                "Its size was 8 and is now 12.",
                "Effect: `Entity` holds it, and its size was 12 and is now 16.",
                "Effect: `draw(const Entity &)` has it in its signature."
            ]
        );
    });
}

#[test]
fn what_cannot_be_judged_is_listed() {
    let sources = [
        [
            "#pragma pack(1)\nstruct S { char c; double d; };",
            "#pragma pack(2)\nstruct S { char c; double d; };",
        ],
        ["struct S { int a; };", "struct S; void f(S *);"],
        [
            "typedef int A; template <class T> struct S { T *a; };",
            "template <class T> struct S { typename T::pointer a; }; typedef int A;",
        ],
    ];
    for [old, new] in sources {
        compared(old, new, |it| {
            assert_eq!((it.summary().0, &*it.unjudged[0].name), ("not judged", "S"), "{new}")
        });
    }
}

#[test]
fn microsofts_rules_have_breaks_of_their_own() {
    let pairs = [
        [
            "struct S { virtual void f(); virtual void g(); }; ",
            "struct S { void g(int); virtual void f(); virtual void g(); };",
        ],
        ["struct S { void f(); };", "struct S { protected: void f(); };"],
        ["struct S { int a; };", "struct S { int a; S(); };"],
    ];
    for sources in pairs {
        let verdict = |flags| with_comparison(&Clang::default().flags(flags), sources, |it| it.summary().0);
        assert_eq!(verdict("--target=x86_64-pc-windows-msvc"), "breaking", "{sources:?}");
        assert_ne!(verdict(""), "breaking", "{sources:?}");
    }
}

#[test]
fn a_line_accepts_one_change_and_not_the_next() {
    let old = "struct S { int a; };";
    let lines = compared(old, "struct S { int a; int b; };", |it| it.lines_to_accept());
    // Users keep these ids in their files.
    assert!(lines.starts_with("a16fe84b S  # breaking: "), "{lines}");
    let outcome =
        |new, lines: &str| compared(old, new, |it| (it.accept(&Accepted::parse(lines)), it.summary().0));
    assert_eq!(outcome("\n\nstruct S { int a; int b; };", &lines), (vec![], "accepted"));
    assert_eq!(outcome("struct S { int a; int b; int c; };", &lines), (vec![1], "breaking"));
    assert_eq!(outcome("struct S { long a; };", "# Internal.\r\nS*\r\n"), (vec![], "accepted"));
}

#[test]
fn a_chain_of_bases_lists_each_member_a_bounded_number_of_times() {
    let chain = |ty| {
        (1..200).fold("struct C0 {};".to_owned(), |text, it| {
            text + &format!("struct C{it} : C{} {{ {ty} m; }};", it - 1)
        })
    };
    compared(&chain("char"), &chain("long"), |comparison| {
        assert_eq!(comparison.findings.len(), 199);
        assert!(comparison.findings.iter().all(|it| it.effects.len() <= 50));
        assert!(comparison.type_changes().iter().all(|it| it.members.len() <= 40));
    });
}

//! Makes random hierarchies of classes with virtual functions: overloads, covariant results and destructors.

use std::collections::BTreeMap;
use std::fmt::Write;

use fastrand::Rng;

/// Each class of results derives from the one before: at an offset, virtually or at its start.
const PRELUDE: &str = "\
struct Pad { long pad; };
struct R0 { int r0; };
struct R1 : R0 { int r1; };
struct R2 : Pad, R1 { int r2; };
struct R3 : virtual R2 { int r3; };
struct R4 : R3 { int r4; };
template <class T> auto make(int) -> decltype(new T) { return new T; }
template <class> void make(long) {}
";
const LAST_RESULT: usize = 4;
/// The first returns a pointer to one of those classes.
const FUNCTIONS: [&str; 9] =
    ["c()", "f()", "f(int)", "f(int) const", "g()", "g(char)", "h()", "operator()(long)", "k(...)"];

#[derive(Clone, Default)]
struct Class {
    /// For each function that it has as virtual, the last class of results that it returns.
    functions: BTreeMap<usize, usize>,
    has_virtual_base: bool,
}

/// One hierarchy for each seed, each in a namespace `h<seed>`, with code that makes clang lay out every table.
pub(crate) fn header(seeds: std::ops::Range<u64>, target: &str) -> String {
    seeds.fold(PRELUDE.to_owned(), |header, seed| header + &hierarchy(seed, target.ends_with("msvc")))
}

fn hierarchy(seed: u64, is_microsoft: bool) -> String {
    let random = &mut Rng::with_seed(seed);
    let (mut text, mut classes) = (format!("namespace h{seed} {{\n"), Vec::new());
    for _ in 0..random.usize(3..9) {
        let class = class(random, &classes, is_microsoft, &mut text);
        classes.push(class);
    }
    text + "}\n"
}

fn class(random: &mut Rng, earlier: &[Class], is_microsoft: bool, text: &mut String) -> Class {
    let (name, mut class) = (format!("C{}", earlier.len()), Class::default());
    let mut bases: Vec<usize> = (0..earlier.len()).collect();
    random.shuffle(&mut bases);
    bases.truncate([0, 1, 1, 1, 2, 2, 2, 3][random.usize(..8)]);
    // Microsoft's rules reject a virtual base that is reached on two ways whose results each need a thunk.
    let mut needs_thunk =
        bases.iter().map(|&it| earlier[it].has_virtual_base && earlier[it].functions.get(&0) > Some(&1));
    if is_microsoft && needs_thunk.any(|it| it) && needs_thunk.any(|it| it) {
        bases.truncate(1);
    }
    let (mut clauses, mut inheritances) = (Vec::new(), BTreeMap::<usize, usize>::new());
    for &index in &bases {
        let (base, is_virtual) = (&earlier[index], random.u8(..100) < 40);
        class.has_virtual_base |= is_virtual || base.has_virtual_base;
        for (&function, &result) in &base.functions {
            class.functions.entry(function).and_modify(|it| *it = result.max(*it)).or_insert(result);
            *inheritances.entry(function).or_default() += 1;
        }
        clauses.push(format!("{}C{index}", if is_virtual { "virtual " } else { "" }));
    }

    let mut members = Vec::new();
    for (function, declarator) in FUNCTIONS.iter().enumerate() {
        let inherited = inheritances.get(&function).copied().unwrap_or(0);
        let needs_one_overrider = inherited > 1 && class.has_virtual_base;
        if !needs_one_overrider && random.u8(..100) >= 22 {
            continue;
        }
        let is_virtual = inherited > 0 || random.u8(..100) < 85;
        let keyword = if is_virtual && (inherited == 0 || random.bool()) { "virtual " } else { "" };
        let result =
            (class.functions.get(&function).copied().unwrap_or(0) + random.usize(..3)).min(LAST_RESULT);
        class.functions.extend(is_virtual.then_some((function, result)));
        let result = if function == 0 { format!("::R{result} *") } else { "void ".to_owned() };
        let pure = if is_virtual && random.u8(..100) < 8 { " = 0" } else { "" };
        members.push(format!("{keyword}{result}{declarator}{pure};"));
    }
    if random.u8(..100) < 25 {
        members.push(format!("{}~{name}();", if random.bool() { "virtual " } else { "" }));
    }
    members.extend((random.u8(..100) < 50).then(|| format!("int m{};", earlier.len())));
    members.extend((random.u8(..100) < 10).then(|| "template <class T> void g(T, T);".to_owned()));
    let has_constructor = random.bool();
    members.extend(has_constructor.then(|| format!("{name}();")));
    random.shuffle(&mut members);

    let colon = if bases.is_empty() { "" } else { " : " };
    writeln!(text, "struct {name}{colon}{} {{ {} }};", clauses.join(", "), members.join(" ")).unwrap();
    text.extend(has_constructor.then(|| format!("{name}::{name}() {{}}\n")));
    writeln!(text, "void use{name}() {{ ::make<{name}>(0); }}").unwrap();
    class
}

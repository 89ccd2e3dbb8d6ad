//! Makes random class hierarchies that compile.

use std::collections::BTreeSet;

use cxxray_engine::layout::{Abi, Target};
use cxxray_engine::model::Builtin;
use cxxray_testkit::{CLANG_VERSIONS, Clang};
use fastrand::Rng;

const PRELUDE: &str = "\
enum Small : unsigned char { small };
enum Plain { plain };
enum __attribute__((packed)) Tight { tight = 300 };
typedef int StrictInt __attribute__((aligned(16)));
typedef long long LooseLong __attribute__((aligned(2)));
typedef float Vector __attribute__((vector_size(16)));
#if __has_cpp_attribute(msvc::no_unique_address)
#define OVERLAPS [[msvc::no_unique_address]]
#else
#define OVERLAPS [[no_unique_address]]
#endif
#ifdef __clang__
enum cxxray_probe { cxxray_clang = __clang_major__ };
#endif
";
const SCALARS: [&str; 14] = [
    "char",
    "char",
    "bool",
    "short",
    "int",
    "long",
    "long long",
    "float",
    "double",
    "long double",
    "void *",
    "wchar_t",
    "Small",
    "Tight",
];
const ODD_SCALARS: [&str; 5] = ["StrictInt", "LooseLong", "Vector", "_Complex double", "_Atomic(long long)"];
const INTEGERS: [(&str, u32); 9] = [
    ("bool", 1),
    ("char", 8),
    ("Small", 8),
    ("short", 16),
    ("int", 32),
    ("unsigned", 32),
    ("Plain", 32),
    ("long long", 64),
    ("LooseLong", 64),
];
/// Classes are built from the last few, so that they meet again in diamonds.
const WINDOW: usize = 12;
const MAX_WEIGHT: usize = 24;

/// What later classes must know of one to use it.
#[derive(Clone, Default)]
struct Class {
    name: String,
    is_union: bool,
    /// About how many subobjects it has.
    weight: usize,
    may_be_abstract: bool,
    has_destructor: bool,
    has_virtual_base: bool,
    functions: BTreeSet<usize>,
    overridden: BTreeSet<usize>,
}

pub(crate) struct Generator {
    random: Rng,
    /// Whether a bit-field may be wider than its type.
    allows_oversized: bool,
    /// On 32-bit Windows the size of a class need not be a multiple of its alignment, which an array forbids.
    allows_arrays_of_classes: bool,
    /// The bits of an `int`.
    int_bits: u32,
    classes: Vec<Class>,
    names: usize,
}

/// The versions that can compile for a target.
pub(crate) fn clangs_of(target: &Target) -> &'static [u32] {
    &CLANG_VERSIONS[usize::from(target.name.starts_with("loongarch"))..]
}

/// A clang for what [`Generator`] writes.
pub(crate) fn clang_for(version: u32, target: &Target) -> Clang {
    Clang::version(version)
        .flags(&format!("-std=c++20 -fdeclspec -Wno-incompatible-ms-struct --target={}", target.name))
}

impl Generator {
    pub(crate) fn header(seed: u64, target: &Target, classes: usize) -> String {
        let allows_oversized = target.abi == Abi::Itanium && !target.name.contains("mingw");
        let allows_arrays_of_classes = target.name != "i686-pc-windows-msvc";
        let mut generator = Self {
            random: Rng::with_seed(seed),
            allows_oversized,
            allows_arrays_of_classes,
            int_bits: target.builtin(Builtin::Int).size as u32 * 8,
            classes: Vec::new(),
            names: 0,
        };
        (0..classes).fold(PRELUDE.to_owned(), |header, _| header + &generator.class())
    }

    /// The same without what only clang takes, or a GCC of this version does not.
    pub(crate) fn header_for_gcc(seed: u64, target: &Target, classes: usize, version: u64) -> String {
        let mut header = Self::header(seed, target, classes);
        let lacks = [
            " __declspec(empty_bases)",
            " __attribute__((ms_struct))",
            if version < 9 { "OVERLAPS " } else { "\0" },
        ];
        let start = header.find("\n#endif\n").unwrap();
        let body = lacks.iter().fold(header.split_off(start), |text, it| text.replace(it, ""));
        header + &body.replace("_Atomic(long long)", "long long")
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(0..100) < percent
    }

    fn sometimes(&mut self, percent: u32, text: &str) -> String {
        if self.chance(percent) { text.to_owned() } else { String::new() }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn name(&mut self) -> usize {
        self.names += 1;
        self.names
    }

    fn earlier(&mut self, fits: impl Fn(&Class) -> bool) -> Option<Class> {
        let recent = self.classes.iter().rev().take(WINDOW);
        self.random
            .choice(recent.filter(|class| class.weight < MAX_WEIGHT && fits(class)).collect::<Vec<_>>())
            .cloned()
    }

    fn aligned(&mut self, percent: u32) -> String {
        let bytes = self.pick(&[1, 2, 4, 8, 16, 32]);
        self.sometimes(percent, &format!(" __attribute__((aligned({bytes})))"))
    }

    fn class(&mut self) -> String {
        let name = format!("C{}", self.classes.len());
        let mut class = Class { name: name.clone(), is_union: self.chance(6), weight: 1, ..Class::default() };
        let is_ms_struct = self.chance(4);
        let (bases, must_override) = if class.is_union { Default::default() } else { self.bases(&mut class) };
        let mut body = self.functions(&mut class, &must_override);
        for _ in 0..self.pick(&[0, 0, 0, 1, 1, 2, 3, 5]) {
            let access = self.pick(&["private: ", "public: "]);
            body += &(self.sometimes(8, access) + &self.field(&mut class, is_ms_struct));
        }
        let attributes = [
            self.sometimes(8, " __attribute__((packed))"),
            self.aligned(8),
            self.sometimes(8, " __declspec(empty_bases)"),
            if is_ms_struct { " __attribute__((ms_struct))".to_owned() } else { String::new() },
        ];
        let keyword = if class.is_union { "union" } else { "struct" };
        let definition = format!("{keyword}{} {name}{bases} {{ {body}}};\n", attributes.concat());
        self.classes.push(class);
        if self.chance(10) {
            return format!(
                "#pragma pack(push, {})\n{definition}#pragma pack(pop)\n",
                self.pick(&[1, 2, 4, 8, 16])
            );
        }
        definition
    }

    /// The base clause, and the functions that would otherwise have two final overriders.
    fn bases(&mut self, class: &mut Class) -> (String, BTreeSet<usize>) {
        let (mut names, mut clauses, mut must_override) = (Vec::new(), Vec::new(), BTreeSet::new());
        for _ in 0..self.pick(&[0, 0, 0, 1, 1, 2, 2, 3]) {
            let Some(base) = self.earlier(|base| !base.is_union && !names.contains(&base.name)) else {
                break;
            };
            let is_virtual = self.chance(30);
            class.has_virtual_base |= is_virtual || base.has_virtual_base;
            class.may_be_abstract |= base.may_be_abstract;
            class.has_destructor |= base.has_destructor;
            class.weight += base.weight;
            must_override.extend(class.overridden.intersection(&base.overridden));
            class.overridden.extend(&base.overridden);
            class.functions.extend(&base.functions);
            let access = self.sometimes(10, "protected ");
            clauses.push(format!("{}{access}::{}", if is_virtual { "virtual " } else { "" }, base.name));
            names.push(base.name);
        }
        (if clauses.is_empty() { String::new() } else { format!(" : {}", clauses.join(", ")) }, must_override)
    }

    fn functions(&mut self, class: &mut Class, must_override: &BTreeSet<usize>) -> String {
        let name = class.name.clone();
        let ending = self.pick(&[";", ";", " = default;"]);
        let mut text = self.sometimes(25, &format!("{name}(){ending} "));
        if self.chance(10) {
            class.has_destructor = true;
            text +=
                &format!("{}~{name}(); ", self.sometimes(if class.is_union { 0 } else { 40 }, "virtual "));
        }
        for function in class.functions.clone() {
            if must_override.contains(&function) || self.chance(20) {
                class.overridden.insert(function);
                text += &format!("void f{function}(){}; ", self.sometimes(50, " override"));
            }
        }
        if !class.is_union && self.chance(20) {
            let (function, is_pure) = (self.name(), self.chance(10));
            class.may_be_abstract |= is_pure;
            class.functions.insert(function);
            text += &format!("virtual void f{function}(){}; ", if is_pure { " = 0" } else { "" });
        }
        text
    }

    fn field(&mut self, class: &mut Class, is_ms_struct: bool) -> String {
        let name = format!("m{}", self.name());
        let attributes = self.aligned(5) + &self.sometimes(5, " __attribute__((packed))");
        let (is_union, choice) = (class.is_union, self.random.u32(0..100));
        let held = self.earlier(|held| !(held.may_be_abstract || is_union && held.has_destructor));
        match (choice, held) {
            (0..25, Some(held)) => {
                class.weight += held.weight;
                class.has_destructor |= held.has_destructor;
                let bounds = self.sometimes(
                    if self.allows_arrays_of_classes && !held.has_virtual_base { 20 } else { 0 },
                    "[2]",
                );
                format!("{}::{} {name}{bounds}{attributes}; ", self.sometimes(35, "OVERLAPS "), held.name)
            }
            (25..28, Some(held)) => format!("int ::{}::*{name}; ", held.name),
            (28..31, Some(held)) => format!("void (::{}::*{name})(); ", held.name),
            (31..33, Some(held)) => format!("alignas(::{}) char {name}; ", held.name),
            (33..55, _) => (0..self.random.u32(1..4)).map(|_| self.bit_field(is_ms_struct)).collect(),
            (55..59, _) => {
                let (keyword, ty) = (self.pick(&["struct", "union"]), self.pick(&SCALARS));
                format!("{keyword} {{ {ty} {name}; {}}}; ", self.bit_field(is_ms_struct))
            }
            (59..64, _) => format!("{} {name}{attributes}; ", self.pick(&ODD_SCALARS)),
            (64..72, _) => format!("{} {name}[{}]{attributes}; ", self.pick(&SCALARS), self.random.u32(0..4)),
            _ => {
                let initializer = self.sometimes(if is_union { 0 } else { 8 }, "{}");
                format!("{} {name}{attributes}{initializer}; ", self.pick(&SCALARS))
            }
        }
    }

    fn bit_field(&mut self, is_ms_struct: bool) -> String {
        let (ty, bits) = self.pick(&INTEGERS);
        let bits = if bits == 32 { self.int_bits } else { bits };
        let attributes = self.aligned(4) + &self.sometimes(4, " __attribute__((packed))");
        match self.random.u32(0..100) {
            0..12 => format!("{ty} : 0; "),
            12..24 => format!("{ty} : {}; ", self.random.u32(1..=bits)),
            24..27 if self.allows_oversized && !is_ms_struct => {
                format!("{ty} m{} : {}; ", self.name(), bits + self.random.u32(1..100))
            }
            _ => format!("{ty} m{} : {}{attributes}; ", self.name(), self.random.u32(1..=bits)),
        }
    }
}

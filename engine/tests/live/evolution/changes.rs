//! Random classes in two versions, with the C++ that fills the old objects and checks the new ones.

use std::fmt::Write;

use fastrand::Rng;

use crate::differential::leaves::{self, INT, INTEGERS, Integer, pick};

const INCLUDES: [&str; 10] =
    ["array", "deque", "forward_list", "list", "map", "memory", "optional", "string", "variant", "vector"];
const SEQUENCES: [&str; 4] = ["vector", "deque", "list", "forward_list"];
const WIDER: [(Integer, &str); 7] = [
    (INT, "int"),
    (INT, "double"),
    (INT, "long long"),
    (INTEGERS[2], "short"),
    (INTEGERS[3], "int"),
    (INTEGERS[6], "long"),
    (INTEGERS[4], "float"),
];
/// Old and new units, and what turns a number from one into the other.
const UNITS: [(&str, &str, &str); 4] =
    [("ft", "m", "* 0.3048"), ("m", "km", "/ 1000"), ("km/hr", "m/s", "/ 3.6"), ("degC", "K", "+ 273.15")];
const ENUMS: [&str; 2] = [
    "enum class Phase : char { coast, burn, land };",
    "/// [FormerName(Phase)]\nenum class Stage : long { wait, land = 7,\n fire, ///< [FormerName(burn)]\n coast = -1 };",
];
/// A class holds only those that have fewer values than this.
const MAX_HELD_WEIGHT: usize = 25;

/// Something in its old version and in its new one.
type Both<T> = [T; 2];

#[derive(Default)]
pub(super) struct Version {
    pub(super) header: String,
    globals: String,
    roots: String,
    statements: Vec<String>,
}

impl Version {
    pub(super) fn program(&self) -> String {
        let Self { globals, roots, statements, .. } = self;
        format!(
            "#include \"io_model.hpp\"\n#include \"probe.hpp\"\n{globals}void find_roots() {{\n{roots}}}\n\
             void visit_values() {{\n{};\n}}\nint main(int count, char** arguments) {{ return run(count, arguments); }}\n",
            statements.join(";\n")
        )
    }
}

#[derive(Clone)]
enum Type {
    Integer(Integer, &'static str),
    /// A `float` that becomes a `double`.
    Float,
    Measure(usize),
    String,
    Enum,
    Record(usize),
    Owned(usize),
    Array(Box<Type>, Both<usize>),
    Sequence(Box<Type>, Both<&'static str>),
    Map(Box<Type>),
    Optional(Box<Type>),
    /// The alternatives, and the new place of each. The new version has a `std::monostate` besides.
    Variant(Vec<Type>, Vec<usize>),
}

#[derive(Clone)]
struct Record {
    names: Both<String>,
    members: Vec<(Both<String>, Type)>,
    weight: usize,
}

struct Generator<'a> {
    random: &'a mut Rng,
    records: Vec<Record>,
    versions: Both<Version>,
}

pub(super) fn generate(random: &mut Rng, count: usize) -> Both<Version> {
    let includes: String = INCLUDES.map(|name| format!("#include <{name}>\n")).concat();
    let versions = ENUMS
        .map(|text| Version { header: format!("#pragma once\n{includes}{text}\n"), ..Version::default() });
    let mut generator = Generator { random, records: Vec::new(), versions };
    for index in 0..count {
        generator.add_record();
        for (version, name) in generator.versions.iter_mut().zip(&generator.records[index].names) {
            writeln!(version.globals, "static {name}* object{index};").unwrap();
            writeln!(version.roots, "root(object{index}, \"object{index}\", false);").unwrap();
        }
        let before = generator.versions[0].statements.len();
        generator.visit(&[0, 1].map(|_| format!("(*object{index})")), &Type::Record(index));
        generator.records[index].weight = generator.versions[0].statements.len() - before;
    }
    generator.versions
}

impl Generator<'_> {
    fn add_record(&mut self) {
        let rename = |random: &mut Rng, old: String| {
            [old.clone(), if random.u8(..3) == 0 { format!("new_{old}") } else { old }]
        };
        let names = rename(self.random, format!("C{}", self.records.len()));
        let member = |index| {
            let ty = if self.random.u8(..5) == 0 {
                Type::Measure(self.random.usize(..UNITS.len()))
            } else {
                self.any(0)
            };
            (rename(self.random, format!("m{index}")), ty)
        };
        let members: Vec<_> = (0..5).map(member).collect();
        let former = |[old, new]: &Both<String>| {
            if old == new { String::new() } else { format!("[FormerName({old})]") }
        };
        let [old, mut new] = [0, 1].map(|side| {
            let line = |(names, ty): &(Both<String>, Type)| {
                let units = if let &Type::Measure(it) = ty {
                    format!("({})", [UNITS[it].0, UNITS[it].1][side])
                } else {
                    String::new()
                };
                let tag = if side == 1 { former(names) } else { String::new() };
                format!("    {} {}{{}}; ///< {units} {tag}\n", self.name(ty, side), names[side])
            };
            members.iter().map(line).collect::<Vec<_>>()
        });
        writeln!(self.versions[0].header, "struct {} {{\n{}}};", names[0], old.concat()).unwrap();
        new.push("    int added = 42;\n".to_owned());
        self.random.shuffle(&mut new);
        let (moved, kept) = new.split_at(self.random.usize(..3));
        let (name, tag, moved, kept) = (&names[1], former(&names), moved.concat(), kept.concat());
        writeln!(
            self.versions[1].header,
            "struct {name}_base {{\n{moved}}};\n/// {tag}\nstruct {name} : {name}_base {{\n{kept}}};"
        )
        .unwrap();
        self.records.push(Record { names, members, weight: 0 });
    }

    fn any(&mut self, depth: usize) -> Type {
        let held =
            self.random.choice(0..self.records.len()).filter(|&it| self.records[it].weight < MAX_HELD_WEIGHT);
        match (self.random.u8(..if depth < 2 { 14 } else { 8 }), held) {
            (0, _) => Type::Float,
            (1, _) => Type::String,
            (2, _) => Type::Enum,
            (3 | 4, Some(index)) => Type::Record(index),
            (5, Some(index)) => Type::Owned(index),
            (..8, _) => {
                let (old, new) = pick(self.random, &WIDER);
                Type::Integer(old, new)
            }
            (8, _) => Type::Array(self.any(depth + 1).into(), [2, self.random.usize(2..4)]),
            (9 | 10, _) => {
                Type::Sequence(self.any(depth + 1).into(), [0, 1].map(|_| pick(self.random, &SEQUENCES)))
            }
            (11, _) => Type::Map(self.any(depth + 1).into()),
            (12, _) => Type::Optional(self.any(depth + 1).into()),
            _ => {
                let mut parts = vec![Type::String, Type::Enum, Type::Integer(INT, "int")];
                parts.extend(held.map(Type::Record));
                let mut places: Vec<usize> = (0..=parts.len()).collect();
                self.random.shuffle(&mut places);
                Type::Variant(parts, places)
            }
        }
    }

    fn name(&self, ty: &Type, side: usize) -> String {
        match ty {
            Type::Integer(old, new) => [old.0, new][side].to_owned(),
            Type::Float => ["float", "double"][side].to_owned(),
            Type::Measure(_) => "double".to_owned(),
            Type::String => "std::string".to_owned(),
            Type::Enum => ["Phase", "Stage"][side].to_owned(),
            &Type::Record(index) => self.records[index].names[side].clone(),
            &Type::Owned(index) => format!("std::shared_ptr<{}>", self.records[index].names[side]),
            Type::Array(part, lengths) => format!("std::array<{}, {}>", self.name(part, side), lengths[side]),
            Type::Sequence(part, names) => format!("std::{}<{}>", names[side], self.name(part, side)),
            Type::Map(part) => format!("std::map<{}, {}>", ["short", "long"][side], self.name(part, side)),
            Type::Optional(part) => format!("std::optional<{}>", self.name(part, side)),
            Type::Variant(parts, places) => {
                let mut names = vec!["std::monostate".to_owned(); parts.len() + side];
                parts
                    .iter()
                    .enumerate()
                    .for_each(|(index, part)| names[[index, places[index]][side]] = self.name(part, side));
                format!("std::variant<{}>", names.join(", "))
            }
        }
    }

    fn say(&mut self, places: &Both<String>, statement: impl Fn(&str, usize) -> String) {
        [0, 1]
            .into_iter()
            .for_each(|side| self.versions[side].statements.push(statement(&places[side], side)));
    }

    fn visit(&mut self, places: &Both<String>, ty: &Type) {
        let inside = |step: &dyn Fn(&str, usize) -> String| [0, 1].map(|side| step(&places[side], side));
        let names = [0, 1].map(|side| self.name(ty, side));
        let assign = |this: &mut Self, value: String| {
            this.say(places, |it, side| format!("VALUE({it}, static_cast<{}>({value}))", names[side]))
        };
        match ty {
            &Type::Integer(old, _) => {
                let value = leaves::integer(self.random, old).cpp;
                assign(self, value)
            }
            Type::Float => {
                let value = leaves::float(self.random, "float").cpp;
                assign(self, value)
            }
            Type::String => {
                let value = leaves::string(self.random, false).cpp;
                assign(self, value)
            }
            &Type::Measure(units) => {
                let value = f64::from(self.random.i32(-9999..9999)) / 7.0;
                let converted =
                    |it: &str| format!("KEPT(std::abs({it} - ({value:?} {})) < 1e-9, true)", UNITS[units].2);
                self.say(places, |it, side| [format!("{it} = {value:?}"), converted(it)][side].clone());
            }
            Type::Enum => {
                let value = pick(self.random, &[["coast", "coast"], ["burn", "fire"], ["land", "land"]]);
                self.say(places, |it, side| format!("VALUE({it}, {}::{})", names[side], value[side]));
            }
            &Type::Record(index) => {
                self.versions[1].statements.push(format!("KEPT({}.added, 42)", places[1]));
                for (names, ty) in self.records[index].members.clone() {
                    self.visit(&inside(&|it, side| format!("{it}.{}", names[side])), &ty);
                }
            }
            &Type::Owned(index) => {
                let names = self.records[index].names.clone();
                self.visit(
                    &inside(&|it, side| format!("owned<{}>({it})", names[side])),
                    &Type::Record(index),
                );
            }
            Type::Array(part, [length, _]) => {
                (0..*length).for_each(|index| self.visit(&inside(&|it, _| format!("{it}[{index}]")), part))
            }
            Type::Sequence(part, _) => {
                let length = self.random.usize(..3);
                self.say(places, |it, _| format!("length({it}, {length})"));
                (0..length)
                    .for_each(|index| self.visit(&inside(&|it, _| format!("item({it}, {index})")), part));
            }
            Type::Map(part) => [-3, 500]
                .into_iter()
                .for_each(|key| self.visit(&inside(&|it, _| format!("entry({it}, {key}).second")), part)),
            Type::Optional(part) => {
                let length = self.random.usize(..2);
                self.say(places, |it, _| format!("length({it}, {length})"));
                (0..length).for_each(|_| self.visit(&inside(&|it, _| format!("(*{it})")), part));
            }
            Type::Variant(parts, new_places) => {
                let old = self.random.usize(..parts.len());
                let indices = [old, new_places[old]];
                self.say(places, |it, side| format!("select<{}>({it})", indices[side]));
                self.visit(&inside(&|it, side| format!("std::get<{}>({it})", indices[side])), &parts[old]);
            }
        }
    }
}

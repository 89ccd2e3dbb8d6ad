//! Random classes, and the header that defines them.

use std::fmt::Write;

use fastrand::Rng;

use super::leaves::{self, INT, INTEGERS, Integer, Leaf, pick};

/// About how many values a member, and a class with its bases, may hold.
const MAX_MEMBER_WEIGHT: usize = 20;
const MAX_BASES_WEIGHT: usize = 30;

#[derive(Clone, PartialEq)]
pub(super) enum Type {
    Bool,
    Integer(Integer),
    Float(&'static str),
    /// An enum of `fixed.hpp`, by its name and underlying type.
    Enum(Integer),
    Atomic(Integer),
    String,
    CString,
    Record(usize),
    /// The plain union and the tagged one of `fixed.hpp`, and its template.
    Word,
    Tagged,
    Boxed(Box<Type>),
    Array(Box<Type>, usize),
    StdArray(Box<Type>, usize),
    WideString(&'static str, Integer),
    Sequence(&'static str, Box<Type>),
    /// A stack, queue or priority queue of `int`.
    Adapter(&'static str),
    Set(&'static str, Box<Type>),
    Map(&'static str, Box<Type>, Box<Type>),
    Pair(Vec<Type>),
    Tuple(Vec<Type>),
    Variant(Vec<Type>),
    Optional(Box<Type>),
    Pointer(Box<Type>),
    Smart(&'static str, usize),
    /// That of a `std::list<int>`.
    Iterator,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Plain,
    BitField(u32),
    Static,
    /// It keeps its initializer, whether it is `const`, output only or neither.
    Kept(&'static str, &'static str),
}

pub(super) struct Member {
    pub(super) name: String,
    pub(super) ty: Type,
    pub(super) role: Role,
    pub(super) initializer: Option<Leaf>,
    access: &'static str,
}

#[derive(Default)]
pub(super) struct Record {
    /// Each with whether it is public.
    pub(super) bases: Vec<(usize, bool)>,
    pub(super) members: Vec<Member>,
    /// Whether the classes that derive from it do so virtually.
    pub(super) is_virtual_base: bool,
    pub(super) has_virtual_destructor: bool,
    weight: usize,
    is_copyable: bool,
}

pub(super) fn record_name(index: usize) -> String {
    format!("sim::{}T{index}", if index.is_multiple_of(3) { "inner::" } else { "" })
}

impl Type {
    pub(super) fn name(&self) -> String {
        self.declare("").trim_end().to_owned()
    }

    pub(super) fn declare(&self, name: &str) -> String {
        let list = |parts: &[Type]| parts.iter().map(Type::name).collect::<Vec<_>>().join(", ");
        let specifier = match self {
            Self::Array(element, length) => return element.declare(&format!("{name}[{length}]")),
            Self::Bool => "bool".to_owned(),
            Self::Integer((name, ..)) | Self::Enum((name, ..)) | Self::Float(name) => (*name).to_owned(),
            Self::Atomic((name, ..)) => format!("std::atomic<{name}>"),
            Self::String => "std::string".to_owned(),
            Self::CString => "const char*".to_owned(),
            Self::Record(index) => record_name(*index),
            Self::Word => "sim::Word".to_owned(),
            Self::Tagged => "sim::Tagged".to_owned(),
            Self::Boxed(item) => format!("sim::Box<{}>", item.name()),
            Self::StdArray(element, length) => format!("std::array<{}, {length}>", element.name()),
            Self::WideString(name, _) => format!("std::{name}"),
            Self::Sequence(name, part) | Self::Set(name, part) => format!("std::{name}<{}>", part.name()),
            Self::Adapter(name) => format!("std::{name}<int>"),
            Self::Map(name, key, value) => format!("std::{name}<{}, {}>", key.name(), value.name()),
            Self::Pair(parts) => format!("std::pair<{}>", list(parts)),
            Self::Tuple(parts) => format!("std::tuple<{}>", list(parts)),
            Self::Variant(parts) => format!("std::variant<std::monostate, {}>", list(parts)),
            Self::Optional(value) => format!("std::optional<{}>", value.name()),
            Self::Pointer(target) => format!("{}*", target.name()),
            Self::Smart(name, target) => format!("std::{name}<{}>", record_name(*target)),
            Self::Iterator => "std::list<int>::iterator".to_owned(),
        };
        format!("{specifier} {name}")
    }

    /// A random value, if this type has no parts.
    pub(super) fn leaf(&self, random: &mut Rng) -> Option<Leaf> {
        Some(match *self {
            Self::Bool => leaves::integer(random, ("bool", 1, false)),
            Self::Integer(integer) | Self::Atomic(integer) => leaves::integer(random, integer),
            Self::Enum(integer) if random.bool() => leaves::integer(random, integer),
            Self::Enum((name, ..)) => leaves::whole(name, random.i128(0..3)),
            Self::Float(name) => leaves::float(random, name),
            Self::String => leaves::string(random, false),
            Self::CString if random.bool() => leaves::string(random, true),
            Self::CString => Leaf { cpp: "nullptr".to_owned(), text: "NULL".to_owned() },
            _ => return None,
        })
    }

    /// About how many values it holds, and whether it can be copied.
    fn traits(&self, records: &[Record]) -> (usize, bool) {
        let all = |parts: &[Type], times: usize| {
            let traits = parts.iter().map(|part| part.traits(records));
            traits.fold((0, true), |sum, part| (sum.0 + times * part.0, sum.1 && part.1))
        };
        match self {
            Self::Atomic(_) => (1, false),
            Self::Record(index) => (records[*index].weight, records[*index].is_copyable),
            Self::Smart(name, target) => (records[*target].weight, *name != "unique_ptr"),
            Self::Boxed(part) | Self::Optional(part) => part.traits(records),
            Self::Array(part, _)
            | Self::StdArray(part, _)
            | Self::Sequence(_, part)
            | Self::Map(_, _, part) => all(std::slice::from_ref(part), 2),
            Self::Pair(parts) | Self::Tuple(parts) | Self::Variant(parts) => all(parts, 1),
            _ => (1, true),
        }
    }
}

pub(super) fn generate(random: &mut Rng, count: usize) -> Vec<Record> {
    let mut generator = Generator { random, records: Vec::new(), count };
    (0..count).for_each(|_| generator.add_record());
    generator.records
}

struct Generator<'a> {
    random: &'a mut Rng,
    records: Vec<Record>,
    count: usize,
}

impl Generator<'_> {
    fn add_record(&mut self) {
        let mut record = Record {
            is_virtual_base: self.random.u8(..4) == 0,
            has_virtual_destructor: self.random.u8(..3) == 0,
            is_copyable: true,
            ..Record::default()
        };
        for _ in 0..self.random.usize(..4).min(self.records.len()) {
            // The first few are favoured, so that they are met by several routes.
            let base = self.random.usize(..self.records.len()) / self.random.usize(1..4);
            let is_related =
                |&(other, _): &(usize, bool)| self.derives(base, other) || self.derives(other, base);
            let Record { weight, is_copyable, .. } = self.records[base];
            if record.weight + weight <= MAX_BASES_WEIGHT && !record.bases.iter().any(is_related) {
                // clang cannot construct a class whose virtual base lies behind a private one.
                let mut ancestors = (0..=base).filter(|&other| self.derives(base, other));
                let is_public =
                    ancestors.any(|other| self.records[other].is_virtual_base) || self.random.u8(..4) != 0;
                record.bases.push((base, is_public));
                (record.weight, record.is_copyable) =
                    (record.weight + weight, record.is_copyable && is_copyable);
            }
        }
        // Names repeat from class to class, so that members hide one another.
        let first_name = self.random.usize(..8);
        for number in first_name..=first_name + self.random.usize(..5) {
            let member = self.member(format!("m{number}"));
            let (weight, is_copyable) = member.ty.traits(&self.records);
            (record.weight, record.is_copyable) = (record.weight + weight, record.is_copyable && is_copyable);
            record.members.push(member);
        }
        self.records.push(record);
    }

    fn derives(&self, derived: usize, base: usize) -> bool {
        derived == base || self.records[derived].bases.iter().any(|direct| self.derives(direct.0, base))
    }

    fn member(&mut self, name: String) -> Member {
        let integer = pick(self.random, &INTEGERS[..11]);
        let (ty, role) = match self.random.u8(..14) {
            0 => (Type::Integer(integer), Role::BitField(self.random.u32(1..=integer.1))),
            1 => (self.simple(), Role::Static),
            2 => {
                let rules = [("", ""), ("const ", ""), ("", " ///< trick_io(*o)")];
                let (before, after) = pick(self.random, &rules);
                (Type::Integer(integer), Role::Kept(before, after))
            }
            _ => loop {
                let mut ty = self.any(0);
                while self.random.u8(..8) == 0 {
                    ty = Type::Array(ty.into(), self.random.usize(1..4));
                }
                if ty.traits(&self.records).0 <= MAX_MEMBER_WEIGHT {
                    break (ty, Role::Plain);
                }
            },
        };
        let initializer = matches!(role, Role::Kept(..)).then(|| leaves::integer(self.random, integer));
        let access = match role {
            Role::BitField(_) => "public",
            _ => pick(self.random, &["public", "public", "protected", "private"]),
        };
        Member { name, ty, role, initializer, access }
    }

    fn key(&mut self) -> Type {
        match self.random.u8(..4) {
            0 => Type::String,
            1 => Type::Enum(pick(self.random, &[("sim::Colour", 8, false), ("sim::Wide", 64, true)])),
            _ => Type::Integer(pick(self.random, &INTEGERS)),
        }
    }

    fn simple(&mut self) -> Type {
        match self.random.u8(..8) {
            0 => Type::Bool,
            1..4 => Type::Float(pick(self.random, &["float", "double", "double", "long double"])),
            _ => self.key(),
        }
    }

    fn copyable(&mut self, depth: usize) -> Type {
        loop {
            let ty = self.any(depth);
            if ty.traits(&self.records).1 {
                return ty;
            }
        }
    }

    fn any(&mut self, depth: usize) -> Type {
        let earlier = (!self.records.is_empty()).then(|| self.random.usize(..self.records.len()));
        let associative = |random: &mut Rng, names: [&'static str; 4]| pick(random, &names);
        let inner = depth + 1;
        match (self.random.u8(..if depth < 2 { 32 } else { 19 }), earlier) {
            (0, _) => pick(
                self.random,
                &[Type::CString, Type::Word, Type::Tagged, Type::Atomic(INT), Type::Iterator],
            ),
            (1, _) => Type::WideString("wstring", INTEGERS[11]),
            (2, _) => Type::Adapter(pick(self.random, &["stack", "queue", "priority_queue"])),
            (3, _) => Type::Pointer(self.simple().into()),
            (4 | 5, _) => {
                Type::Pointer(Type::Record(self.random.usize(..self.count) / self.random.usize(1..4)).into())
            }
            (6..9, Some(index)) => Type::Record(index),
            (9..12, Some(index)) => {
                let index = index / self.random.usize(1..8);
                Type::Smart(pick(self.random, &["unique_ptr", "shared_ptr", "shared_ptr", "weak_ptr"]), index)
            }
            (12, _) => pick(self.random, &[Type::CString, Type::Sequence("list", Type::Integer(INT).into())]),
            (..19, _) => self.simple(),
            (19..22, _) => {
                Type::Sequence(pick(self.random, &["vector", "vector", "deque"]), self.copyable(inner).into())
            }
            (22, _) => Type::Sequence(pick(self.random, &["list", "forward_list"]), self.any(inner).into()),
            (23, _) => {
                let name =
                    associative(self.random, ["set", "multiset", "unordered_set", "unordered_multiset"]);
                Type::Set(name, self.key().into())
            }
            (24 | 25, _) => {
                let name =
                    associative(self.random, ["map", "multimap", "unordered_map", "unordered_multimap"]);
                Type::Map(name, self.key().into(), self.any(inner).into())
            }
            (26, _) => Type::Pair(vec![self.any(inner), self.any(inner)]),
            (27, _) => Type::Tuple((0..self.random.u8(1..4)).map(|_| self.any(inner)).collect()),
            (28, _) => Type::Variant((0..self.random.u8(1..4)).map(|_| self.copyable(inner)).collect()),
            (29, _) => Type::Optional(self.any(inner).into()),
            (30, _) => Type::StdArray(self.any(inner).into(), self.random.usize(1..4)),
            // Inside a container the template might never be instantiated, and so not be in the dump.
            _ if depth == 0 => Type::Boxed(self.any(inner).into()),
            _ => self.simple(),
        }
    }
}

/// Each class is a friend of the test's `Probe`, of which the export knows nothing.
pub(super) fn header(records: &[Record]) -> String {
    let in_namespace = |index: usize, define: &dyn Fn(&str) -> String| {
        let name = record_name(index);
        let (namespace, name) = name.rsplit_once("::").unwrap();
        format!("namespace {namespace} {{ struct {}; }}\n", define(name))
    };
    let mut text = include_str!("fixed.hpp").to_owned();
    text.extend((0..records.len()).map(|index| in_namespace(index, &str::to_owned)));
    text.extend(
        records.iter().enumerate().map(|(index, it)| in_namespace(index, &|name| define(records, it, name))),
    );
    text
}

fn define(records: &[Record], record: &Record, name: &str) -> String {
    let mut text = name.to_owned();
    for (position, &(base, is_public)) in record.bases.iter().enumerate() {
        text += if position == 0 { " : " } else { ", " };
        text += if is_public { "public " } else { "private " };
        text += if records[base].is_virtual_base { "virtual " } else { "" };
        text += &record_name(base);
    }
    text += " {\n    friend struct ::Probe;\n";
    if record.has_virtual_destructor {
        writeln!(text, "    virtual ~{name}() = default;").unwrap();
    }
    for Member { name, ty, role, initializer, access } in &record.members {
        let declaration = ty.declare(name);
        let declaration = match (role, initializer) {
            (Role::BitField(width), _) => format!("{declaration} : {width};"),
            (Role::Static, _) => format!("static inline {declaration};"),
            (Role::Kept(before, after), Some(value)) => {
                format!("{before}{declaration} = {};{after}", value.cpp)
            }
            _ => format!("{declaration};"),
        };
        writeln!(text, "    {access}: {declaration}").unwrap();
    }
    text + "}"
}

//! Random objects of random classes, told twice: as C++ that sets or checks each value, and as a checkpoint.

use std::collections::BTreeMap;
use std::fmt::Write;

use fastrand::Rng;

use super::leaves::{self, INT, Leaf, pick};
use super::types::{Record, Role, Type, record_name};

/// Smart pointers this deep inside heap objects are null.
const MAX_HEAP_DEPTH: usize = 2;

#[derive(Default)]
pub(super) struct Script {
    /// The generated part of the program. `probe.hpp` has the rest.
    pub(super) program: String,
    pub(super) checkpoint: String,
    /// The declarations of the objects that the checkpoint does not declare.
    pub(super) externs: Vec<String>,
}

/// A value, by a C++ expression and by its path.
#[derive(Clone)]
struct Place {
    cpp: String,
    path: String,
}

impl Place {
    fn member(&self, name: &str) -> Self {
        Self { cpp: format!("{}.{name}", self.cpp), path: format!("{}.{name}", self.path) }
    }

    fn element(&self, cpp: String, index: usize) -> Self {
        Self { cpp, path: format!("{}[{index}]", self.path) }
    }
}

/// A class within an object, with the bases on the way to it.
struct Subobject {
    record: usize,
    route: Vec<usize>,
    is_public: bool,
}

fn subobjects(records: &[Record], whole: usize) -> Vec<Subobject> {
    let mut found: Vec<Subobject> = Vec::new();
    let mut pending = vec![Subobject { record: whole, route: Vec::new(), is_public: true }];
    while let Some(next) = pending.pop() {
        if records[next.record].is_virtual_base && found.iter().any(|it| it.record == next.record) {
            continue;
        }
        pending.extend(records[next.record].bases.iter().rev().map(|&(record, is_public)| Subobject {
            record,
            route: [&next.route[..], &[record]].concat(),
            is_public: is_public && next.is_public,
        }));
        found.push(next);
    }
    found
}

pub(super) fn generate(random: &mut Rng, records: &[Record]) -> Script {
    let mut generator = Generator {
        random,
        records,
        script: Script::default(),
        statements: Vec::new(),
        targets: BTreeMap::new(),
        pointers: Vec::new(),
        heap_objects: 0,
        heap_depth: 0,
    };
    let mut roots = String::new();
    for (index, record) in records.iter().enumerate() {
        roots += &generator.root(&format!("object{index}"), &Type::Record(index));
        for member in &record.members {
            let name = format!("{}::{}", record_name(index), member.name);
            match member.role {
                Role::Static => generator.value(&Place { cpp: name.clone(), path: name }, &member.ty),
                Role::Plain if generator.random.u8(..8) == 0 && member.ty != Type::Iterator => {
                    roots += &generator.root(&format!("like{index}_{}", member.name), &member.ty);
                }
                _ => {}
            }
        }
    }
    generator.aim_pointers();
    let Generator { mut script, statements, .. } = generator;
    let program = &mut script.program;
    writeln!(program, "struct Probe {{").unwrap();
    // Compilers are slow on one long function.
    let functions = statements.chunks(50).enumerate().map(|(number, chunk)| {
        writeln!(program, "static void part{number}() {{\n    {};\n}}", chunk.join(";\n    ")).unwrap();
        format!("    Probe::part{number}();\n")
    });
    let calls: String = functions.collect();
    writeln!(program, "}};\nvoid find_roots() {{\n{roots}}}\nvoid visit_values() {{\n{calls}}}").unwrap();
    script
}

struct Generator<'a> {
    random: &'a mut Rng,
    records: &'a [Record],
    script: Script,
    statements: Vec<String>,
    /// What a pointer, iterator or smart pointer of each type may be given.
    targets: BTreeMap<String, Vec<Leaf>>,
    /// Those that wait until all targets are known.
    pointers: Vec<(Place, Type)>,
    heap_objects: usize,
    heap_depth: usize,
}

impl Generator<'_> {
    /// Returns the statement that finds the object.
    fn root(&mut self, name: &str, ty: &Type) -> String {
        let start = self.script.checkpoint.len();
        self.value(&Place { cpp: format!("(*{name})"), path: name.to_owned() }, ty);
        let is_extern = self.random.u8(..6) == 0 && self.script.checkpoint.len() > start;
        if is_extern {
            self.script.externs.push(ty.declare(name));
        } else {
            self.line(format!("{} ", ty.declare(name)));
        }
        writeln!(self.script.program, "static std::add_pointer_t<{}> {name};", ty.name()).unwrap();
        format!("    root({name}, \"{name}\", {is_extern});\n")
    }

    fn line(&mut self, statement: String) {
        writeln!(self.script.checkpoint, "{statement};").unwrap();
    }

    fn assign(&mut self, place: &Place, leaf: &Leaf) {
        self.statements.push(format!("VALUE({}, {})", place.cpp, leaf.cpp));
        self.line(format!("{} = {}", place.path, leaf.text));
    }

    fn offer(&mut self, pointer: &Type, cpp: String, path: &str) {
        self.targets.entry(pointer.name()).or_default().push(Leaf { cpp, text: format!("&{path}") });
    }

    fn resize(&mut self, place: &Place, length: usize) -> std::ops::Range<usize> {
        self.statements.push(format!("length({}, {length})", place.cpp));
        self.line(format!("RESIZE_STL {} = {length}", place.path));
        0..length
    }

    fn value(&mut self, place: &Place, ty: &Type) {
        if !matches!(ty, Type::Record(_) | Type::Array(..)) {
            self.offer(&Type::Pointer(ty.clone().into()), format!("&{}", place.cpp), &place.path);
        }
        self.contents(place, ty);
    }

    fn contents(&mut self, place: &Place, ty: &Type) {
        let (cpp, length) = (&place.cpp, self.random.usize(..4));
        let item = |index| place.element(format!("item({cpp}, {index})"), index);
        match ty {
            _ if let Some(leaf) = ty.leaf(self.random) => self.assign(place, &leaf),
            Type::Record(index) => self.record(place, *index),
            Type::Word => {
                let bytes = self.random.u32(..);
                self.statements.push(format!("VALUE({cpp}.whole, {bytes}U)"));
                self.line(format!("{} = bytes(\"{:08x}\")", place.path, bytes.swap_bytes()));
            }
            Type::Tagged => {
                let (kind, name, ty) =
                    pick(self.random, &[(0, "real", Type::Float("double")), (1, "text", Type::CString)]);
                self.assign(&place.member("kind"), &leaves::whole("int", kind));
                self.contents(&place.member(name), &ty);
            }
            Type::Boxed(ty) => self.value(&place.member("item"), ty),
            Type::Array(element, length) | Type::StdArray(element, length) => {
                (0..*length).for_each(|index| self.value(&item(index), element));
            }
            Type::WideString(_, unit) => {
                self.resize(place, length)
                    .for_each(|index| self.contents(&item(index), &Type::Integer(*unit)));
            }
            Type::Sequence(name, element) => {
                for index in self.resize(place, length) {
                    // The elements of a `vector<bool>` have no addresses.
                    let visit = if **element == Type::Bool { Self::contents } else { Self::value };
                    visit(self, &item(index), element);
                }
                if (*name, &**element) == ("list", &Type::Integer(INT)) {
                    let index = self.random.usize(..=length);
                    self.offer(
                        &Type::Iterator,
                        format!("std::next({cpp}.begin(), {index})"),
                        &item(index).path,
                    );
                }
            }
            Type::Adapter(_) => {
                let inner = Place { cpp: format!("inner({cpp})"), path: place.path.clone() };
                for index in self.resize(&inner, length) {
                    let in_heap_order = leaves::whole("int", [9, 2, 5][index]);
                    self.assign(
                        &inner.element(format!("item({}, {index})", inner.cpp), index),
                        &in_heap_order,
                    );
                }
            }
            Type::Set(name, key) => {
                let keys = self.keys(key, length, name.contains("multi"));
                let (literals, texts): (Vec<_>, Vec<_>) =
                    keys.into_iter().map(|it| (it.cpp, it.text)).unzip();
                let cpp = format!("{}{{{}}}", ty.name(), literals.join(", "));
                self.assign(place, &Leaf { cpp, text: format!("{{{}}}", texts.join(", ")) });
            }
            Type::Map(_, key, value) => {
                let keys = self.keys(key, length, false);
                self.line(format!("RESIZE_STL {} = {}", place.path, keys.len()));
                for (index, key) in keys.iter().enumerate() {
                    let entry = place.element(format!("entry({cpp}, {})", key.cpp), index);
                    self.statements.push(entry.cpp.clone());
                    self.line(format!("{}.first = {}", entry.path, key.text));
                    self.value(&entry.member("second"), value);
                }
                self.statements.push(format!("KEPT({cpp}.size(), {}U)", keys.len()));
            }
            Type::Pair(parts) => {
                ["first", "second"]
                    .iter()
                    .zip(parts)
                    .for_each(|(name, ty)| self.value(&place.member(name), ty));
            }
            Type::Tuple(parts) => {
                for (index, part) in parts.iter().enumerate() {
                    self.value(&place.element(format!("std::get<{index}>({cpp})"), index), part);
                }
            }
            Type::Variant(alternatives) => {
                let index = self.random.usize(..=alternatives.len());
                self.statements.push(format!("select<{index}>({cpp})"));
                self.line(format!("SELECT_STL {} = {index}", place.path));
                if index > 0 {
                    self.value(
                        &place.element(format!("std::get<{index}>({cpp})"), index),
                        &alternatives[index - 1],
                    );
                }
            }
            Type::Optional(value) => {
                self.resize(place, length.min(1))
                    .for_each(|_| self.value(&place.element(format!("(*{cpp})"), 0), value));
            }
            &Type::Smart(name @ ("unique_ptr" | "shared_ptr"), target)
                if length > 1 && self.heap_depth < MAX_HEAP_DEPTH =>
            {
                self.heap_object(place, name, target);
            }
            _ => self.pointers.push((place.clone(), ty.clone())),
        }
    }

    fn keys(&mut self, ty: &Type, count: usize, may_repeat: bool) -> Vec<Leaf> {
        let mut keys: Vec<Leaf> = Vec::new();
        for _ in 0..count {
            let key = ty.leaf(self.random).unwrap();
            if may_repeat || keys.iter().all(|other| other.text != key.text) {
                keys.push(key);
            }
        }
        keys
    }

    fn record(&mut self, whole: &Place, index: usize) {
        for Subobject { record, route, .. } in subobjects(self.records, index) {
            let names: Vec<String> = route.into_iter().map(record_name).collect();
            let cpp =
                names.iter().fold(whole.cpp.clone(), |cpp, base| format!("static_cast<{base}&>({cpp})"));
            let path =
                if names.is_empty() { whole.path.clone() } else { whole.member(&names.join("::")).path };
            self.offer(&Type::Pointer(Type::Record(record).into()), format!("&{cpp}"), &path);
            for member in &self.records[record].members {
                let separator = if names.is_empty() { "." } else { "::" };
                let name = &member.name;
                let place = Place { cpp: format!("{cpp}.{name}"), path: format!("{path}{separator}{name}") };
                match (member.role, &member.ty, &member.initializer) {
                    (.., Some(kept)) => self.statements.push(format!("KEPT({}, {})", place.cpp, kept.cpp)),
                    (Role::BitField(width), &Type::Integer((name, _, is_signed)), _) => {
                        let leaf = leaves::integer(self.random, (name, width, is_signed));
                        self.assign(&place, &leaf);
                    }
                    (Role::Static, ..) => {}
                    _ => self.value(&place, &member.ty),
                }
            }
        }
    }

    /// Gives a smart pointer a new object, of a derived class if it can delete one.
    fn heap_object(&mut self, pointer: &Place, kind: &str, target: usize) {
        let converts = |&derived: &usize| {
            let found: Vec<_> =
                subobjects(self.records, derived).into_iter().filter(|it| it.record == target).collect();
            derived == target
                || (self.records[target].has_virtual_destructor
                    && matches!(&found[..], [only] if only.is_public))
        };
        let actual = pick(self.random, &(0..self.records.len()).filter(converts).collect::<Vec<_>>());
        let (type_name, path) = (record_name(actual), format!("cxxray_heap_{}", self.heap_objects));
        self.heap_objects += 1;
        self.line(format!("{type_name} {path} ;\n{} = &{path}", pointer.path));
        let object = Place { cpp: format!("owned<{type_name}>({})", pointer.cpp), path };
        self.statements.push(object.cpp.clone());
        if kind == "shared_ptr" {
            for sharer in ["shared_ptr", "weak_ptr"] {
                self.offer(&Type::Smart(sharer, target), pointer.cpp.clone(), &object.path);
            }
        }
        self.heap_depth += 1;
        self.record(&object, actual);
        self.heap_depth -= 1;
    }

    fn aim_pointers(&mut self) {
        for (place, ty) in std::mem::take(&mut self.pointers) {
            let null = Leaf { cpp: format!("std::remove_cv_t<{}>()", ty.name()), text: "NULL".to_owned() };
            let targets = self.targets.get(&ty.name()).filter(|_| self.random.u8(..8) != 0);
            let target = targets.map_or(null, |targets| pick(self.random, targets));
            self.assign(&place, &target);
        }
    }
}

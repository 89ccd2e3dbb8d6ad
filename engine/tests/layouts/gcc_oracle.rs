//! Judges our layouts by a real GCC's: its debug information has the members, and its class dump the bases.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use cxxray_engine::Loader;
use cxxray_engine::layout::{Compiler, Layouts, Settings, Target};
use cxxray_testkit::{Clang, run};

use crate::generator::Generator;
use crate::oracle::Verdict;

/// Each compiler with its flags, and the target that it builds for.
pub(crate) const HOST_GCCS: [(&str, &str); 3] = [
    ("g++ -std=c++17", "x86_64-linux-gnu"),
    ("g++ -std=c++20", "x86_64-linux-gnu"),
    ("g++ -std=c++20 -m32", "i386-linux-gnu"),
];

#[derive(Debug, Default, PartialEq)]
struct Numbers {
    size: u64,
    align: u64,
    /// In bits, by name.
    fields: BTreeMap<String, u64>,
    /// The offsets of the direct bases and of all virtual ones, by name.
    bases: BTreeMap<String, u64>,
}

/// Lays out some random classes by GCC's rules. The source is returned too.
pub(crate) fn judge_gcc((command, triple): (&str, &str), seed: u64, classes: usize) -> (Verdict, String) {
    let target = Target::parse(triple).unwrap();
    let gcc = |folder: &Path| {
        let mut words = command.split(' ');
        let mut gcc = Command::new(words.next().unwrap());
        gcc.args(words).arg("-w").current_dir(folder);
        gcc
    };
    let standard = command.split(' ').find(|flag| flag.starts_with("-std=")).unwrap();
    let enums = if triple.contains("none-eabi") { "-fshort-enums" } else { "" };
    let clang = Clang::default().flags(&format!("{standard} {enums} --target={triple}"));
    let version = run(gcc(clang.folder()).arg("-dumpversion"));
    let version: u64 = version.trim().split('.').next().unwrap().parse().unwrap();
    let source = Generator::header_for_gcc(seed, target, classes, version);

    let mut loader = Loader::new();
    loader.push(&clang.dump(&source)).unwrap();
    let mut model = loader.finish_with_sources(&mut |path| fs::read(path).ok()).unwrap();
    if version != 12 {
        model.origin.facts.extend([("gcc".to_owned(), version), ("short_align".to_owned(), 1)]);
    }
    let settings = Settings { target: Some(target), compiler: Some(Compiler::Gcc), ..Settings::default() };
    let layouts = Layouts::new(&model, settings);

    let dump =
        if version < 8 { "-fdump-class-hierarchy=classes.txt" } else { "-fdump-lang-class=classes.txt" };
    let debug = ["-gdwarf-4", "-fno-eliminate-unused-debug-types", "-femit-class-debug-always", dump];
    run(gcc(clang.folder()).args(debug).args(["-x", "c++", "-c", "model.hpp", "-o", "model.o"]));
    let mut theirs = read_classes(&fs::read_to_string(clang.folder().join("classes.txt")).unwrap());
    let info =
        run(Command::new("readelf").args(["--debug-dump=info", "model.o"]).current_dir(clang.folder()));
    read_members(&info, &mut theirs);

    let mut verdict = Verdict::default();
    for (id, record) in model.records().filter(|(_, record)| record.header.name.starts_with('C')) {
        let name = record.header.name.clone();
        let (Some(layout), []) = (layouts.record(id), layouts.doubts(id)) else {
            verdict.doubted.push(format!("{name}: {}", layouts.doubts(id)[0].describe(&model)));
            continue;
        };
        let fields = model.fields(id).iter().zip(&layout.fields).filter(|(field, _)| !field.name.is_empty());
        let bases = layout.bases.iter().map(|it| (model[it.record].header.name.clone(), it.offset));
        let virtuals = layout
            .virtual_bases
            .iter()
            .map(|it| (format!("virtual {}", model[it.record].header.name), it.offset));
        let ours = Numbers {
            size: layout.size,
            align: layout.align,
            fields: fields.map(|(field, at)| (field.name.clone(), at.bit_offset)).collect(),
            bases: bases.chain(virtuals).collect(),
        };
        if ours == theirs[&name] {
            verdict.exact.push(name);
        } else {
            verdict.wrong.push(format!("{name}: ours {ours:?}, GCC's {:?}", theirs[&name]));
        }
    }
    (verdict, source)
}

fn read_classes(dump: &str) -> BTreeMap<String, Numbers> {
    let blocks = dump.split("\n\n").filter_map(|block| block.trim_start().strip_prefix("Class "));
    let class = |block: &str| {
        let number = |label: &str| {
            block.split_once(label).unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
        };
        let virtuals =
            block.lines().filter_map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
                [name, _, offset, .., "virtual"] => {
                    Some((format!("virtual {name}"), offset.trim_end_matches('u').parse().unwrap()))
                }
                _ => None,
            });
        let numbers = Numbers {
            size: number("size="),
            align: number("align="),
            bases: virtuals.collect(),
            ..Numbers::default()
        };
        (block.lines().next().unwrap().to_owned(), numbers)
    };
    blocks.map(class).collect()
}

/// Adds the fields and the bases that are not virtual, from what `readelf` prints.
fn read_members(info: &str, classes: &mut BTreeMap<String, Numbers>) {
    let entries: Vec<&str> = info.split("\n <").skip(1).collect();
    fn text<'a>(entry: &'a str, name: &str) -> Option<&'a str> {
        let line = entry
            .lines()
            .find(|line| line.split([' ', ':']).any(|word| word.strip_prefix("DW_AT_") == Some(name)))?;
        line.split_whitespace().last()
    }
    let number = |entry: &str, name: &str| {
        let text = text(entry, name)?;
        text.strip_prefix("0x")
            .map_or(text.parse().ok(), |digits| u64::from_str_radix(digits, 16).ok().map(u64::cast_signed))
    };
    let address = |entry: &str| format!("<0x{}>", entry.split(['<', '>']).nth(2).unwrap());
    let names: BTreeMap<String, &str> =
        entries.iter().filter_map(|it| Some((address(it), text(it, "name")?))).collect();
    let (mut owner, mut is_union) = (None, false);
    for entry in &entries {
        if entry.starts_with("1>") {
            (owner, is_union) = (text(entry, "name"), entry.contains("DW_TAG_union_type"));
        }
        let Some(class) = owner.and_then(|name| classes.get_mut(name)).filter(|_| entry.starts_with("2>"))
        else {
            continue;
        };
        let offset: i64 = number(entry, "data_member_location").unwrap_or(0);
        if entry.contains("DW_TAG_inheritance") && text(entry, "virtuality").is_none() {
            class.bases.insert(names[text(entry, "type").unwrap()].to_owned(), offset as u64);
        } else if let Some(name) =
            text(entry, "name").filter(|it| entry.contains("DW_TAG_member") && it.starts_with('m'))
        {
            // It counts from the top of a storage unit, and these targets are little-endian.
            let within = number(entry, "bit_offset").map_or(0, |from_top| {
                number(entry, "byte_size").unwrap() * 8 - from_top - number(entry, "bit_size").unwrap()
            });
            class.fields.insert(name.to_owned(), if is_union { 0 } else { (offset * 8 + within) as u64 });
        }
    }
}

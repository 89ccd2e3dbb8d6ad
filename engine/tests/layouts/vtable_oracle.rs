//! Judges our vtables by those that clang prints with `-fdump-vtable-layouts`.

use std::collections::BTreeMap;
use std::process::Command;

use cxxray_engine::layout::{Abi, Layouts, Settings, Target};
use cxxray_engine::model::{Model, RecordId};
use cxxray_engine::vtables::{Adjustment, Offset, Slot, SlotKind, Vtables};
use cxxray_testkit::Clang;

/// The classes whose tables clang printed, by whether ours are equal.
#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) equal: usize,
    pub(crate) wrong: Vec<String>,
}

/// Each table as its entries, in a form that both sides can be brought to.
type Tables = Vec<Vec<String>>;

pub(crate) fn judge_vtables(version: u32, target: &str, source: &str) -> Tally {
    let clang = Clang::version(version).flags(&format!("--target={target}"));
    let model = Model::from_dump(&clang.dump(source)).unwrap();
    let layouts =
        Layouts::new(&model, Settings { target: Target::parse(target).ok(), ..Settings::default() });
    let mut command = Command::new(format!("clang-{version}"));
    command.args(["-xc++", "-w", "-S", "-emit-llvm", "-o", "/dev/null", "-Xclang", "-fdump-vtable-layouts"]);
    let printed =
        cxxray_testkit::run(command.arg(format!("--target={target}")).arg(clang.folder().join("model.hpp")));

    let ids: BTreeMap<&str, RecordId> =
        model.records().map(|(id, it)| (it.header.qualified_name.as_str(), id)).collect();
    let mut tally = Tally::default();
    for (class, mut theirs) in parse(&printed) {
        let mut ours = describe(&model, &layouts, ids[class]);
        // Clang prints Microsoft's tables in no order that tells their offsets.
        ours.sort();
        theirs.sort();
        match ours == theirs {
            true => tally.equal += 1,
            false => tally.wrong.push(format!("{class}\nours:  {ours:#?}\nclang: {theirs:#?}")),
        }
    }
    tally
}

fn describe(model: &Model, layouts: &Layouts, id: RecordId) -> Tables {
    let vtables = Vtables::of(model, layouts, id).unwrap();
    assert!(!vtables.is_assumed);
    let tables = vtables.tables.iter().map(|table| {
        let offsets = table.offsets.iter().rev().map(|offset| match offset {
            Offset::VirtualBase(_, bytes) => format!("vbase_offset ({bytes})"),
            Offset::VirtualCall(bytes) => format!("vcall_offset ({bytes})"),
        });
        let top = format!("offset_to_top ({})", -table.offset.cast_signed());
        offsets.chain([top]).chain(table.slots.iter().map(|it| slot(model, it))).collect::<Vec<_>>()
    });
    match layouts.target().abi {
        Abi::Itanium => vec![tables.flatten().collect()],
        Abi::Microsoft => tables.map(|table| table[1..].to_vec()).collect(),
    }
}

fn slot(model: &Model, slot: &Slot) -> String {
    let signature = slot.signature(model).replace(" __attribute__((thiscall))", "").replace(" noexcept", "");
    let parameters = &signature[signature.find('(').unwrap()..];
    let mut text =
        format!("{}::{}{parameters}", model[slot.overrider].header.qualified_name, slot.name(model));
    text += match slot.kind {
        SlotKind::Function => "",
        SlotKind::Destructor => " [complete]",
        SlotKind::DeletingDestructor => " [deleting]",
        SlotKind::Unused => " [unused]",
    };
    text.extend(slot.declaration(model).filter(|it| it.is_pure).map(|_| " [pure]"));
    for (pointer, it) in [("return", slot.result), ("this", slot.this)] {
        text.extend(
            (it != Adjustment::default()).then(|| thunk(pointer, it.bytes, it.virtual_base.is_some())),
        );
    }
    text
}

fn thunk(pointer: &str, bytes: i64, is_virtual: bool) -> String {
    format!(" [{pointer} {bytes}{}]", if is_virtual { " virtual" } else { "" })
}

fn parse(printed: &str) -> BTreeMap<&str, Tables> {
    let mut classes: BTreeMap<&str, Tables> = BTreeMap::new();
    for block in printed.split("\n\n").map(str::trim_start) {
        // A list of thunks may stand in front of the title.
        let table = block.split_once("Vtable for ").or(block.split_once("VFTable for "));
        if let Some((title, body)) = table.and_then(|(_, table)| table.split_once('\n')) {
            let entries = body.split(" | ").skip(1).filter_map(entry).collect();
            classes.entry(title.rsplit('\'').nth(1).unwrap()).or_default().push(entries);
        }
    }
    classes
}

fn entry(printed: &str) -> Option<String> {
    let (first, rest) = printed.split_once('\n').unwrap_or((printed, ""));
    if first.ends_with(" RTTI") {
        return None;
    }
    let unqualified = first.trim_start_matches("[unused] ").trim_start_matches("void ");
    let function = unqualified.split_once('*').map_or(unqualified, |(_, function)| function);
    let mut text = function.replace("scalar ", "").replace("vector ", "").replace(" [pure]", "");
    text.extend(first.starts_with("[unused]").then_some(" [unused]"));
    text.extend(first.contains("[pure]").then_some(" [pure]"));
    for pointer in ["return", "this"] {
        let Some((_, adjustment)) = rest.split_once(&format!("[{pointer} adjustment")) else { continue };
        let adjustment = adjustment.split_once(']').unwrap().0;
        let bytes = adjustment
            .split_once(" non-virtual")
            .unwrap()
            .0
            .rsplit([' ', ','])
            .next()
            .unwrap()
            .parse()
            .unwrap();
        let is_virtual = ["offset offset", "vbase #", "vtordisp"].iter().any(|it| adjustment.contains(it));
        text.extend((bytes != 0 || is_virtual).then(|| thunk(pointer, bytes, is_virtual)));
    }
    Some(text)
}

//! The output of `cxxray layout` for people.

use std::cell::{Cell, RefCell};
use std::io::{self, Write};

use cxxray_layout::vtables::{Slot, Vtables};
use cxxray_layout::{Compiler, Layouts, Member, Part, PartKind, offsets};
use cxxray_model::{Model, RecordId};

use super::Arguments;
use crate::output::{self, Out, amount};

/// Members of members double with each level, so --expand opens no more than this many.
const MAX_EXPANDED: usize = 100_000;

pub(super) struct Table<'a> {
    pub(super) model: &'a Model,
    pub(super) layouts: &'a Layouts,
    pub(super) arguments: &'a Arguments,
}

impl Table<'_> {
    pub(super) fn write(&self, out: &mut Out, records: &[RecordId]) -> io::Result<()> {
        let is_gcc = self.layouts.compiler(self.model) == Some(Compiler::Gcc);
        let order = if self.layouts.target().is_big_endian { ", big-endian" } else { "" };
        let rules = if is_gcc { ", by GCC's rules" } else { "" };
        writeln!(out, "Target: {}{order}{rules}", output::target(self.layouts))?;
        if self.arguments.why {
            writeln!(out, "  {}", self.layouts.inference().evidence.join(" "))?;
        }
        if records.is_empty() {
            writeln!(
                out,
                "\nThe dump defines no struct, class or union of yours. --all shows the standard library's."
            )?;
        }
        for &id in records {
            self.write_heading(out, id)?;
            self.write_members(out, id)?;
            if self.arguments.why || self.arguments.vtables {
                self.write_vtables(out, id)?;
            }
        }
        Ok(())
    }

    fn write_heading(&self, out: &mut Out, id: RecordId) -> io::Result<()> {
        let Self { model, layouts, .. } = self;
        let record = &model[id];
        let place = record.header.location.map(|at| format!("  {}", model.place(at))).unwrap_or_default();
        write!(out, "\n{} {}{place}\n  ", record.kind.keyword(), record.header.qualified_name)?;
        if let Some(layout) = layouts.record(id) {
            let padding = amount(layouts.padding_bits(model, id));
            write!(out, "size {}, align {}, padding {padding}, ", layout.size, layout.align)?;
        }
        writeln!(out, "{}", layouts.certainty(id))?;
        layouts.doubts(id).iter().try_for_each(|doubt| writeln!(out, "  ! {}", doubt.describe(model)))?;
        layouts.notes(model, id).iter().try_for_each(|note| writeln!(out, "  * {note}"))
    }

    fn write_members(&self, out: &mut Out, id: RecordId) -> io::Result<()> {
        let Self { model, layouts, arguments } = *self;
        let rows: Vec<Vec<String>> = match arguments.at {
            Some(at) => {
                let found = offsets::find(model, layouts, id, at).into_iter();
                found.map(|it| self.row(&it.part, it.path, it.type_name)).collect()
            }
            None => {
                let row =
                    |it: &Member| self.row(&it.part, "  ".repeat(it.depth) + &it.name, it.description(model));
                self.members(id).iter().map(row).collect()
            }
        };
        let mut heading = ["Offset", "Size", "Member", "Type"].map(str::to_owned).to_vec();
        heading.extend(self.arguments.why.then(|| "Why".to_owned()));
        let heading = (!rows.is_empty()).then_some(heading);
        output::columns(out, &heading.into_iter().chain(rows).collect::<Vec<_>>(), 2)
    }

    fn members(&self, id: RecordId) -> Vec<Member> {
        let levels = self.arguments.expand.map_or(0, |depth| depth.unwrap_or(usize::MAX));
        // The depths of the named members that are open around a part. Bases do not count as levels.
        let (around, opened) = (RefCell::new(Vec::new()), Cell::new(0));
        self.layouts.members_opening(self.model, id, |_, depth, is_plain| {
            let mut around = around.borrow_mut();
            around.retain(|&outer| outer < depth);
            let opens = !is_plain && around.len() < levels && opened.replace(opened.get() + 1) < MAX_EXPANDED;
            around.extend(opens.then_some(depth));
            is_plain || opens
        })
    }

    fn row(&self, part: &Part, name: String, mut description: String) -> Vec<String> {
        if let PartKind::Field { record, index } = part.kind
            && self.arguments.hex
            && self.model.fields(record)[index].bit_width.is_some()
            && let Some(mask) = offsets::mask(part, self.layouts.target().is_big_endian)
        {
            description += &format!(", mask {mask}");
        }
        vec![
            output::offset(part, self.arguments.hex),
            amount(part.bit_size),
            name,
            description,
            part.reason.clone(),
        ]
    }

    fn write_vtables(&self, out: &mut Out, id: RecordId) -> io::Result<()> {
        let Self { model, layouts, .. } = *self;
        let name = |class: RecordId| model[class].header.qualified_name.clone();
        let vtables = Vtables::of(model, layouts, id).unwrap_or_default();
        for table in vtables.tables.iter().filter(|table| !table.slots.is_empty()) {
            writeln!(
                out,
                "\n  The vtable that offset {} points to, for {}:",
                table.offset,
                name(table.class)
            )?;
            let row = |(number, slot): (u64, &Slot)| {
                vec![
                    number.to_string(),
                    format!("+{:#x}", number * layouts.target().pointer_bytes),
                    format!("{}: {}", slot.name(model), slot.signature(model)),
                    name(slot.introduced_by),
                    if slot.overrider == slot.introduced_by { String::new() } else { name(slot.overrider) },
                    slot.notes(model).join(", "),
                ]
            };
            let heading = ["Slot", "Offset", "Virtual function", "Introduced by", "Overridden by", ""]
                .map(str::to_owned)
                .to_vec();
            output::columns(
                out,
                &[heading].into_iter().chain((0..).zip(&table.slots).map(row)).collect::<Vec<_>>(),
                2,
            )?;
        }
        if vtables.is_assumed { writeln!(out, "  ! {}", Vtables::DOUBT) } else { Ok(()) }
    }
}

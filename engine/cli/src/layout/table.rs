//! The output of `cxxray layout` for people.

use std::io::{self, Write};

use cxxray_engine::layout::{Layouts, Part, PartKind};
use cxxray_engine::model::{Model, RecordId};

pub(super) fn write(
    out: &mut impl Write,
    model: &Model,
    layouts: &Layouts,
    records: &[RecordId],
) -> io::Result<()> {
    writeln!(
        out,
        "Target: {}{}",
        layouts.target().name,
        if layouts.is_what_if() { " (what-if)" } else { "" }
    )?;
    if records.is_empty() {
        writeln!(
            out,
            "\nThe dump defines no struct, class or union of yours. --all shows the standard library's."
        )?;
    }
    for &id in records {
        writeln!(out)?;
        write_heading(out, model, layouts, id)?;
        write_members(out, model, layouts, id)?;
    }
    Ok(())
}

fn write_heading(out: &mut impl Write, model: &Model, layouts: &Layouts, id: RecordId) -> io::Result<()> {
    let record = &model[id];
    let place =
        record.header.location.map(|location| format!("  {}", model.place(location))).unwrap_or_default();
    writeln!(out, "{} {}{place}", record.kind.keyword(), record.header.qualified_name)?;
    write!(out, "  ")?;
    if let Some(layout) = layouts.record(id) {
        write!(
            out,
            "size {}, align {}, padding {}, ",
            layout.size,
            layout.align,
            amount(layouts.padding_bits(model, id))
        )?;
    }
    writeln!(out, "{}", layouts.certainty(id))?;
    layouts.doubts(id).iter().try_for_each(|doubt| writeln!(out, "  ! {}", doubt.describe(model)))
}

fn write_members(out: &mut impl Write, model: &Model, layouts: &Layouts, id: RecordId) -> io::Result<()> {
    let mut rows = vec![["Offset", "Size", "Member", "Type"].map(str::to_owned)];
    let mut pending: Vec<(Part, usize)> =
        layouts.parts(model, id).into_iter().rev().map(|part| (part, 0)).collect();
    if pending.is_empty() {
        return Ok(());
    }
    while let Some((part, depth)) = pending.pop() {
        let (name, description, is_open) = describe(model, &part);
        rows.push([
            offset(&part),
            amount(part.bit_size),
            format!("{}{name}", "  ".repeat(depth)),
            description,
        ]);
        if is_open {
            pending.extend(layouts.children(model, &part).into_iter().rev().map(|child| (child, depth + 1)));
        }
    }
    let [offsets, sizes, names] =
        [0, 1, 2].map(|column| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0));
    for [offset, size, name, description] in rows {
        writeln!(
            out,
            "{}",
            format!("  {offset:>offsets$}  {size:>sizes$}  {name:names$}  {description}").trim_end()
        )?;
    }
    Ok(())
}

/// A part's name and type, and whether its own parts are listed under it.
fn describe(model: &Model, part: &Part) -> (String, String, bool) {
    let hidden = |name: &str| (format!("({name})"), String::new(), false);
    match part.kind {
        PartKind::VtablePointer => hidden("vtable pointer"),
        PartKind::VbasePointer => hidden("vbase pointer"),
        PartKind::Vtordisp => hidden("vtordisp"),
        PartKind::Padding => hidden("padding"),
        PartKind::Base { record, is_virtual, is_primary } => {
            let kind = format!(
                "{}{}base",
                if is_primary { "primary " } else { "" },
                if is_virtual { "virtual " } else { "" }
            );
            (model[record].header.qualified_name.clone(), kind, true)
        }
        PartKind::Field { record, index } => {
            let field = &model.fields(record)[index];
            let width = field.bit_width.map(|width| format!(" : {width}")).unwrap_or_default();
            let name = if field.name.is_empty() { "(unnamed)" } else { &field.name };
            (name.to_owned(), model.type_name(field.ty) + &width, field.name.is_empty())
        }
    }
}

/// `49`, or `49:3` for bit 3 of byte 49.
fn offset(part: &Part) -> String {
    let (byte, bit) = (part.bit_offset / 8, part.bit_offset % 8);
    if bit == 0 && part.bit_size.is_multiple_of(8) { byte.to_string() } else { format!("{byte}:{bit}") }
}

fn amount(bits: u64) -> String {
    match (bits / 8, bits % 8) {
        (bytes, 0) => bytes.to_string(),
        (0, bits) => format!("{bits} b"),
        (bytes, bits) => format!("{bytes} + {bits} b"),
    }
}

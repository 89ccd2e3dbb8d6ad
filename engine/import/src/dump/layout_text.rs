//! Reads the output of clang's `-fdump-record-layouts`, in its usual and its `-simple` form.

use cxxray_model::CompilerLayout;

const HEADING: &str = "*** Dumping ";

/// Each record's type string with its layout. Blocks of other kinds, and damaged ones, are left out.
pub(crate) fn parse_layout_text(text: &str) -> impl Iterator<Item = (&str, CompilerLayout)> {
    let blocks = text.split(HEADING).filter_map(|block| block.strip_prefix("AST Record Layout"));
    blocks.filter_map(|block| if block.contains("<ASTRecordLayout") { simple(block) } else { usual(block) })
}

fn usual(block: &str) -> Option<(&str, CompilerLayout)> {
    let mut rows = block.lines().filter_map(|line| line.split_once("| "));
    let name = rows.next()?.1.trim_end().trim_end_matches(" (empty)");
    let summary = &block[block.rfind("[sizeof=")?..];
    let (mut bases, mut virtual_bases, mut fields) = (Vec::new(), Vec::new(), Vec::new());
    for (offset, text) in rows.filter(|(offset, _)| !offset.trim().is_empty()) {
        // Deeper rows belong to the parts, which have blocks of their own.
        let Some(text) = text.strip_prefix("  ").filter(|text| !text.starts_with(' ')) else { continue };
        let text = text.trim_end().trim_end_matches(" (empty)");
        let bits = bit_offset(offset.trim())?;
        if text.ends_with("virtual base)") {
            virtual_bases.push(bits / 8);
        } else if text.ends_with("(base)") || text.ends_with("(primary base)") {
            bases.push(bits / 8);
        } else if !text.ends_with("table pointer)") && !text.starts_with("(vtordisp ") {
            fields.push(bits);
        }
    }
    let layout = CompilerLayout {
        size: number_after(summary, "sizeof=")?,
        align: number_after(summary, " align=")?,
        data_size: number_after(summary, "dsize="),
        base_size: number_after(summary, "nvsize="),
        base_align: number_after(summary, "nvalign="),
        field_bit_offsets: fields,
        base_offsets: Some((bases, virtual_bases)),
    };
    Some((name, layout))
}

fn simple(block: &str) -> Option<(&str, CompilerLayout)> {
    let name = block.lines().find_map(|line| line.strip_prefix("Type: "))?.trim_end();
    let offsets = block.split_once("FieldOffsets: [")?.1.split_once(']')?.0;
    let layout = CompilerLayout {
        size: number_after(block, " Size:")? / 8,
        align: number_after(block, " Alignment:")? / 8,
        data_size: None,
        base_size: None,
        base_align: None,
        field_bit_offsets: offsets
            .split_terminator(", ")
            .map(|offset| offset.parse().ok())
            .collect::<Option<_>>()?,
        base_offsets: None,
    };
    Some((name, layout))
}

/// `12`, `12:3-5` for some bits, or `12:-` for none.
fn bit_offset(text: &str) -> Option<u64> {
    let (byte, bits) = text.split_once(':').unwrap_or((text, ""));
    byte.parse::<u64>().ok()?.checked_mul(8)?.checked_add(leading_number(bits).unwrap_or(0))
}

fn number_after(text: &str, label: &str) -> Option<u64> {
    leading_number(text.split_once(label)?.1)
}

fn leading_number(text: &str) -> Option<u64> {
    text.split(|character: char| !character.is_ascii_digit()).next()?.parse().ok()
}

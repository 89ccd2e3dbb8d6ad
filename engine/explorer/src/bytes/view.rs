//! The records in view: a table of them, and the values of one beside their bytes.

use std::ops::Range;

use cxxray_protocol::Error;
use cxxray_protocol::bytes::{BytesView, RECORDS_PER_PAGE, RawValue, Records, ShowBytes};
use cxxray_protocol::live::{Ink, Line};
use cxxray_reflect::raw::{Leaf, Pattern, first_digits};

use super::Data;
use crate::Dump;
use crate::editor::memory::{BYTES_PER_LINE, COLOURS, Cell, hex_line};

const MAX_COLUMNS: u64 = 40;
/// A list of more values is taller than browsers can scroll.
const MAX_VALUES: u64 = 500_000;
const MEMORY_LINES: u64 = 16;

impl Dump {
    pub(crate) fn show_bytes(&self, question: &ShowBytes) -> Option<BytesView> {
        let data = self.bytes.now.as_ref()?;
        Some(BytesView {
            name: data.stored.name.clone(),
            size: data.stored.size,
            offset: data.stored.offset,
            count: data.stored.count,
            changed: data.stored.changes.len(),
            can_undo: !self.bytes.earlier.is_empty(),
            records: self.pattern(&question.key).and_then(|pattern| data.records(&pattern, question)),
        })
    }
}

impl Data {
    fn records(&self, pattern: &Pattern, question: &ShowBytes) -> Result<Records, Error> {
        let (fitting, offset) = (self.fitting(pattern), self.stored.offset);
        let last = fitting.min(self.stored.count).checked_sub(1).ok_or_else(|| {
            let (key, size, left) = (&question.key, pattern.size(), self.stored.size.saturating_sub(offset));
            Error::bytes(format!("{key} takes {size} bytes, and only {left} follow offset {offset}."))
        })?;
        let (record, total) = (question.record.min(last), pattern.leaf_count().min(MAX_VALUES) as usize);
        let start_of = |record: u64| offset + record * pattern.size();
        let leaves = |range: Range<u64>| {
            range.map_while(|index| Some((index, pattern.leaf(index)?))).collect::<Vec<_>>()
        };

        let in_view = leaves(question.range.start as u64..question.range.end.min(total) as u64);
        let values = in_view.iter().map(|(index, leaf)| self.value(leaf, *index, start_of(record)));
        let columns = leaves(0..if self.stored.count > 1 { MAX_COLUMNS } else { 0 });
        let first = record - record % RECORDS_PER_PAGE;
        let row = |record: u64| {
            let text = |(_, leaf): &(u64, Leaf)| Ok(leaf.text(&self.read(placed(leaf, start_of(record)))?));
            Ok((record, columns.iter().map(text).collect::<Result<_, Error>>()?))
        };
        let page = (first..=last.min(first + RECORDS_PER_PAGE - 1)).filter(|_| !columns.is_empty());
        Ok(Records {
            fitting,
            record,
            total,
            start: question.range.start,
            table: page.map(row).collect::<Result<_, Error>>()?,
            values: values.collect::<Result<_, _>>()?,
            memory: self.memory(&in_view, start_of(record)..start_of(record + 1))?,
            columns: columns.into_iter().map(|(_, leaf)| leaf.path).collect(),
        })
    }

    fn value(&self, leaf: &Leaf, index: u64, record_start: u64) -> Result<RawValue, Error> {
        let range = placed(leaf, record_start);
        let bytes = self.read(range.clone())?;
        Ok(RawValue {
            path: leaf.path.clone(),
            offset: leaf.offset_text(record_start),
            type_name: leaf.type_name().to_owned(),
            hex: first_digits(&bytes),
            ink: ink(index),
            text: leaf.text(&bytes),
            is_changed: self.stored.changes.range(range).next().is_some(),
        })
    }

    /// The lines of a record from where the first of these values lies.
    fn memory(&self, leaves: &[(u64, Leaf)], record: Range<u64>) -> Result<Vec<Line>, Error> {
        let skipped =
            leaves.first().map_or(0, |(_, leaf)| leaf.bytes().start / BYTES_PER_LINE * BYTES_PER_LINE);
        let start = record.start + skipped;
        let window = start..record.end.min(start + MEMORY_LINES * BYTES_PER_LINE);
        let cell = |bytes, ink, title: &str| Cell {
            bytes,
            ink,
            title: title.to_owned(),
            is_marked: false,
            caption: None,
        };
        let values =
            leaves.iter().map(|(index, leaf)| cell(placed(leaf, record.start), ink(*index), &leaf.path));
        let cells: Vec<Cell> =
            [cell(window.clone(), Ink::Padding, "padding")].into_iter().chain(values).collect();
        let (digits, bytes) = (window.end.to_string().len(), self.read(window)?);
        let lines = (start..).step_by(BYTES_PER_LINE as usize).zip(bytes.chunks(BYTES_PER_LINE as usize));
        Ok(lines.map(|(start, bytes)| hex_line(start, digits, bytes, &cells)).collect())
    }
}

/// Where a value lies in the file.
fn placed(leaf: &Leaf, record_start: u64) -> Range<u64> {
    record_start + leaf.bytes().start..record_start + leaf.bytes().end
}

fn ink(index: u64) -> Ink {
    Ink::Member((index % COLOURS) as u8)
}

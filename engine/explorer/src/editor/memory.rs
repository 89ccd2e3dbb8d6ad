//! Bytes as a hex view, and the memory around a value.

use std::ops::Range;

use cxxray_model::Order;
use cxxray_protocol::live::{Ink, Line, Run};
use cxxray_reflect::objects::{Node, Objects, Place, Value};
use cxxray_reflect::schema::Kind;

pub(crate) const BYTES_PER_LINE: u64 = 16;
const MEMORY_LINES: u64 = 3;
pub(crate) const COLOURS: u64 = 7;

/// Some bytes that belong together.
pub(crate) struct Cell {
    pub(crate) bytes: Range<u64>,
    pub(crate) ink: Ink,
    pub(crate) title: String,
    pub(crate) is_marked: bool,
    /// What stands in place of bytes that only a running program has.
    pub(crate) caption: Option<String>,
}

/// The colour of the member at a place.
pub(super) fn ink_of(place: &Place) -> Ink {
    Ink::Member((place.steps.iter().fold(0, |sum, step| sum + step % COLOURS) % COLOURS) as u8)
}

/// A line of a hex view: an offset of so many digits, and the bytes from there on. A later cell covers an earlier one.
pub(crate) fn hex_line(start: u64, digits: usize, bytes: &[u8], cells: &[Cell]) -> Line {
    let margin = Run {
        text: format!("{start:>digits$} "),
        offset: start as usize,
        ink: Ink::Muted,
        is_marked: false,
        title: String::new(),
    };
    let owner = |offset: u64| cells.iter().rposition(|cell| cell.bytes.contains(&offset));
    let owned: Vec<_> = (start..).zip(bytes).map(|(offset, byte)| (owner(offset), offset, *byte)).collect();
    let runs = owned.chunk_by(|left, right| left.0 == right.0).map(|group| {
        let (cell, offset) = (group[0].0.map(|index| &cells[index]), group[0].1);
        let width = group.len() * 3 - 1;
        let text = match cell.map(|cell| (cell.bytes.start == offset, &cell.caption)) {
            None => vec!["··"; group.len()].join(" "),
            Some((is_first, Some(caption))) => {
                format!("{:width$.width$}", if is_first { caption } else { "" })
            }
            Some(_) => group.iter().map(|it| format!("{:02x}", it.2)).collect::<Vec<_>>().join(" "),
        };
        Run {
            text,
            offset: offset as usize,
            ink: cell.map_or(Ink::Padding, |cell| cell.ink),
            is_marked: cell.is_some_and(|cell| cell.is_marked),
            title: cell.map_or("padding", |cell| &cell.title).to_owned(),
        }
    });
    std::iter::once(margin).chain(runs).collect()
}

/// A few lines of the object or element that a value lies in.
pub(super) fn around(objects: &Objects, selected: &Place) -> Option<Vec<Line>> {
    let (mut block, bits) = objects.block_of(selected.clone());
    let root = objects.node(&block)?;
    let size = root.dictionary.size_of(root.ty)?;
    let last_start = size.div_ceil(BYTES_PER_LINE).saturating_sub(MEMORY_LINES);
    let start = (bits / 8 / BYTES_PER_LINE).saturating_sub(1).min(last_start) * BYTES_PER_LINE;
    let window = start..size.min(start + MEMORY_LINES * BYTES_PER_LINE);
    let mut memory = Memory {
        objects,
        selected,
        bytes: vec![0; (window.end - start) as usize],
        window,
        cells: Vec::new(),
    };
    memory.add(&mut block, root, 0);
    memory.cells.order_by_key(|cell| cell.is_marked);
    let digits = memory.window.end.max(100).to_string().len();
    let lines = (start..).step_by(BYTES_PER_LINE as usize).zip(memory.bytes.chunks(BYTES_PER_LINE as usize));
    Some(lines.map(|(start, bytes)| hex_line(start, digits, bytes, &memory.cells)).collect())
}

struct Memory<'a> {
    objects: &'a Objects,
    selected: &'a Place,
    window: Range<u64>,
    bytes: Vec<u8>,
    cells: Vec<Cell>,
}

impl Memory<'_> {
    fn add(&mut self, place: &mut Place, node: Node, at: u64) -> Option<()> {
        let dictionary = node.dictionary;
        let width = node.bit_width().or_else(|| dictionary.size_of(node.ty)?.checked_mul(8))?;
        let bytes = at / 8..at.checked_add(width)?.div_ceil(8);
        if bytes.end <= self.window.start || bytes.start >= self.window.end {
            return None;
        }
        let parts: Vec<(u64, Node)> = match dictionary.schema[node.ty] {
            Kind::Record(_) => {
                self.add_hidden(node, bytes.start);
                node.members().map(|(step, _, member)| (step, member)).collect()
            }
            Kind::Array(element, _) | Kind::StdArray(element, _) => {
                let first = self
                    .window
                    .start
                    .saturating_sub(bytes.start)
                    .checked_div(dictionary.size_of(element)?)?;
                node.elements(first..first + MEMORY_LINES * BYTES_PER_LINE + 1).collect()
            }
            _ => {
                self.add_leaf(place, node, at, bytes);
                Vec::new()
            }
        };
        for (step, part) in parts {
            place.steps.push(step);
            dictionary.step_bits(node.ty, step).and_then(|offset| self.add(place, part, at + offset));
            place.steps.pop();
        }
        Some(())
    }

    fn add_hidden(&mut self, record: Node, start: u64) {
        for (bytes, what) in
            record.shape().into_iter().flat_map(|shape| record.dictionary.hidden_parts(shape))
        {
            let bytes = start + bytes.start..start + bytes.end;
            self.cells.push(Cell {
                bytes,
                ink: Ink::Hidden,
                title: what.clone(),
                is_marked: false,
                caption: Some(what),
            });
        }
    }

    fn add_leaf(&mut self, place: &Place, node: Node, at: u64, bytes: Range<u64>) {
        let mut own = [0; 32];
        node.dictionary.encode(node.ty, node.bit_width(), node.value, &mut own, at % 8);
        for (offset, byte) in bytes.clone().zip(own).filter(|(offset, _)| self.window.contains(offset)) {
            self.bytes[(offset - self.window.start) as usize] |= byte;
        }
        let is_null = *node.value == Value::NULL
            && matches!(node.ownership(), Some(cxxray_reflect::schema::Ownership::Raw));
        self.cells.push(Cell {
            bytes: bytes.start.max(self.window.start)..bytes.end,
            ink: ink_of(place),
            title: self.objects.path(place),
            is_marked: self.selected.contains(place) && !self.selected.steps.is_empty(),
            caption: (!node.is_scalar() && !is_null).then(|| super::row::summary(self.objects, node)),
        });
    }
}

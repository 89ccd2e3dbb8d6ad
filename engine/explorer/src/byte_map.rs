//! Cuts the innermost rows of a member tree into the lines of a byte map.

use std::collections::BTreeSet;
use std::ops::Range;

use cxxray_model::Order;
use cxxray_protocol::layout::{MAX_BYTES_PER_LINE, MapCell, MapLine};

/// A map is drawn finer only while it has no more lines than this.
const MAX_FINE_LINES: u64 = 16;
/// A longer run of lines in which nothing starts or ends is folded into one.
const MAX_PLAIN_LINES: u64 = 3;

/// A row that has no rows below it, and the bits that it covers.
pub(crate) struct Piece {
    pub(crate) row: usize,
    pub(crate) bits: Range<u64>,
}

impl Piece {
    fn lines(&self, line_bits: u64) -> Range<u64> {
        self.bits.start / line_bits..self.bits.end.div_ceil(line_bits)
    }

    fn cell(&self, line: u64, line_bits: u64) -> MapCell {
        let line_start = line * line_bits;
        let start = self.bits.start.saturating_sub(line_start);
        let end = (self.bits.end - line_start).min(line_bits);
        MapCell {
            row: self.row,
            start_bit: start as u32,
            bits: (end - start) as u32,
            is_first: self.bits.start >= line_start,
        }
    }
}

/// The width of a line that gives the narrowest member room for its name.
pub(crate) fn bytes_per_line(size: u64, narrowest_bits: u64) -> u64 {
    let fine = 1 << (narrowest_bits / 2).clamp(1, MAX_BYTES_PER_LINE).ilog2();
    let coarse = size.div_ceil(MAX_FINE_LINES).min(MAX_BYTES_PER_LINE).next_power_of_two();
    u64::max(fine, coarse).min(size.min(MAX_BYTES_PER_LINE).next_power_of_two())
}

/// The work grows with the number of pieces, whatever their size.
pub(crate) fn byte_map(mut pieces: Vec<Piece>, line_bytes: u64, cache_line_bytes: u64) -> Vec<MapLine> {
    let line_bits = line_bytes * 8;
    pieces.retain(|piece| !piece.bits.is_empty());
    pieces.order_by_key(|piece| piece.bits.start);
    let mut upcoming = pieces.iter().peekable();
    let mut current: Vec<&Piece> = Vec::new();
    let mut map = Vec::new();
    for run in runs(&pieces, line_bits) {
        current.retain(|piece| piece.lines(line_bits).end > run.start);
        current.extend(std::iter::from_fn(|| {
            upcoming.next_if(|piece| piece.lines(line_bits).start <= run.start)
        }));
        let offset = run.start * line_bytes;
        let folded = (run.end - run.start > 1).then_some((run.end - run.start) * line_bytes);
        let starts_cache_line = offset > 0 && offset.is_multiple_of(cache_line_bytes);
        for (index, cells) in
            lanes(current.iter().map(|piece| piece.cell(run.start, line_bits))).into_iter().enumerate()
        {
            let cache_line = (index == 0 && starts_cache_line).then_some(offset / cache_line_bytes);
            map.push(MapLine { offset: (index == 0).then_some(offset), folded, cache_line, cells });
        }
    }
    map
}

/// The lines to show: single ones, and long runs to fold.
fn runs(pieces: &[Piece], line_bits: u64) -> Vec<Range<u64>> {
    let boundaries: BTreeSet<u64> = pieces
        .iter()
        .map(|piece| piece.lines(line_bits))
        .flat_map(|lines| [lines.start, lines.end - 1])
        .collect();
    let mut runs = Vec::new();
    let mut next = 0;
    for line in boundaries {
        if line - next > MAX_PLAIN_LINES {
            runs.push(next..line);
            next = line;
        }
        runs.extend((next..=line).map(|line| line..line + 1));
        next = line + 1;
    }
    runs
}

/// Puts each cell, taken from left to right, in the first lane that has room for it.
fn lanes(cells: impl Iterator<Item = MapCell>) -> Vec<Vec<MapCell>> {
    let mut lanes: Vec<Vec<MapCell>> = Vec::new();
    for cell in cells {
        let has_room = |lane: &&mut Vec<MapCell>| {
            lane.last().is_none_or(|last| last.start_bit + last.bits <= cell.start_bit)
        };
        match lanes.iter_mut().find(has_room) {
            Some(lane) => lane.push(cell),
            None => lanes.push(vec![cell]),
        }
    }
    lanes
}

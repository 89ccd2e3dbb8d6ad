//! Numbers and bit-fields in a target's byte order.

use cxxray_layout::Target;

/// A little-endian target fills bytes from the lowest bit of a number and of each byte. A big-endian one starts
/// with the highest of both.
#[derive(Clone, Copy, Default)]
pub(crate) struct ByteOrder {
    pub(crate) is_big: bool,
}

impl ByteOrder {
    pub(crate) fn of(target: &Target) -> Self {
        Self { is_big: target.is_big_endian }
    }

    /// The number that fills `bytes`, of which there are at most 16.
    pub(crate) fn number(self, bytes: &[u8]) -> u128 {
        let shift_in = |number: u128, &byte: &u8| number << 8 | u128::from(byte);
        if self.is_big { bytes.iter().fold(0, shift_in) } else { bytes.iter().rev().fold(0, shift_in) }
    }

    /// Fills `room`, which has at most 16 bytes, with the low end of a number.
    pub(crate) fn put(self, room: &mut [u8], number: u128) {
        room.copy_from_slice(&number.to_le_bytes()[..room.len()]);
        if self.is_big {
            room.reverse();
        }
    }

    pub(crate) fn write_bits(self, bytes: &mut [u8], at: u64, width: u64, bits: u128) {
        if (at | width).is_multiple_of(8) {
            let room = bytes.get_mut(index(at / 8)..index((at + width) / 8));
            return room.into_iter().for_each(|room| self.put(room, bits));
        }
        for (bit, byte, shift) in self.places(at, width) {
            if let Some(byte) = bytes.get_mut(byte) {
                *byte = *byte & !(1 << shift) | ((bits >> bit) as u8 & 1) << shift;
            }
        }
    }

    pub(crate) fn read_bits(self, bytes: &[u8], at: u64, width: u64) -> u128 {
        match bytes.get(index(at / 8)..index((at + width) / 8)) {
            Some(whole) if (at | width).is_multiple_of(8) => self.number(whole),
            _ => self.places(at, width).fold(0, |bits, (bit, byte, shift)| {
                bits | u128::from(bytes.get(byte).map_or(0, |byte| byte >> shift & 1)) << bit
            }),
        }
    }

    /// Each bit of a value, with the byte that it lies in and its place there.
    fn places(self, at: u64, width: u64) -> impl Iterator<Item = (u64, usize, u64)> {
        (at..at + width).map(move |position| match (position - at, position % 8) {
            (step, within) if self.is_big => (width - 1 - step, index(position / 8), 7 - within),
            (step, within) => (step, index(position / 8), within),
        })
    }
}

fn index(bytes: u64) -> usize {
    usize::try_from(bytes).unwrap_or(usize::MAX)
}

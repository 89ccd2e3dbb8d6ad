//! Passes over the rest of a node, 64 bytes at a time.
//!
//! Each block becomes bit masks of its quotes, backslashes and braces, so the layout of the text does
//! not matter. The few keys that must not be missed are found by their length.
//!
//! The site is compiled for size, which unrolls nothing and inlines only what insists on it.

use wide::u8x16;

use super::cursor::{Cursor, Step, Stop};
use super::locations::{Locations, Place};

pub(super) const BLOCK: usize = 64;
/// How far before a block the longest key of interest can start.
pub(super) const LOOK_BACK: usize = 16;

const ARRAY_SIGNS: [&[u8]; 5] =
    [b"ArraySubscriptExpr", b"CXXDeleteExpr", b"UnaryOperator", b"BinaryOperator", b"CompoundAssignOperator"];

/// Why skipping ended.
pub(super) enum Found {
    /// The cursor is after the node's closing brace.
    End,
    /// The cursor is after the `kind` of a wanted node, with this name. Skipping goes on once the caller has
    /// read that node to its end.
    Wanted(&'static [u8]),
}

/// The nodes at which skipping stops.
#[derive(Clone, Copy, Default)]
pub(super) struct Wants {
    /// Those that may declare a local type.
    pub(super) locals: bool,
    /// Subscripts, deletes and operators, which may show that a pointer leads to an array.
    pub(super) arrays: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Skipper {
    /// How many objects are open. Arrays need no count, since they close inside them.
    depth: u64,
    pub(super) wants: Wants,
    carry: Carry,
}

/// What one block passes on to the next.
#[derive(Clone, Copy, Default)]
struct Carry {
    is_in_string: bool,
    is_escaped: bool,
    opening_quotes: u64,
}

/// The bytes of a block that matter, as one bit each.
struct Masks {
    opens: u64,
    closes: u64,
    /// The closing quotes of strings as long as `file`, `line` and `kind`.
    short_keys: u64,
    /// The closing quotes of strings as long as `isInvalid`.
    long_keys: u64,
}

impl Skipper {
    /// Starts between two tokens of a node.
    pub(super) fn new(wants: Wants) -> Self {
        Self { depth: 1, wants, carry: Carry::default() }
    }

    /// If the input runs out, the cursor is left at the first block that is not done.
    pub(super) fn run(
        &mut self,
        cursor: &mut Cursor,
        locations: &mut Locations,
        failure: &mut Option<Place>,
    ) -> Step<Found> {
        loop {
            let start = cursor.position;
            let block = cursor.bytes[start..].first_chunk().ok_or(Stop::Incomplete)?;
            let mut carry = self.carry;
            let masks = carry.classify(block);
            let end = self.find_end(&masks);

            let mut keys = (masks.short_keys | masks.long_keys) & end.map_or(u64::MAX, below);
            while keys != 0 {
                let bit = keys.trailing_zeros();
                keys &= keys - 1;
                let mut after = Cursor { bytes: cursor.bytes, position: start + bit as usize + 1 };
                if let Some(name) = self.notice(&mut after, locations, failure)? {
                    self.depth = self.depth_after(&masks, below(bit)).saturating_sub(1).max(1);
                    self.carry = Carry::default();
                    *cursor = after;
                    return Ok(Found::Wanted(name));
                }
            }
            if let Some(bit) = end {
                cursor.position += bit as usize + 1;
                return Ok(Found::End);
            }
            self.depth = self.depth_after(&masks, u64::MAX);
            self.carry = carry;
            cursor.position += BLOCK;
        }
    }

    #[inline(always)]
    fn depth_after(&self, masks: &Masks, bits: u64) -> u64 {
        self.depth + u64::from((masks.opens & bits).count_ones())
            - u64::from((masks.closes & bits).count_ones())
    }

    /// The brace that closes the node, if this block has it.
    #[inline(always)]
    fn find_end(&self, masks: &Masks) -> Option<u32> {
        let mut closes = masks.closes;
        while closes != 0 {
            let bit = closes.trailing_zeros();
            if self.depth_after(masks, below(bit)) == 1 {
                return Some(bit);
            }
            closes &= closes - 1;
        }
        None
    }

    /// Acts on the string that ends at the cursor, if it is a key of interest. Doing so twice is harmless.
    #[inline(always)]
    fn notice(
        &self,
        cursor: &mut Cursor,
        locations: &mut Locations,
        failure: &mut Option<Place>,
    ) -> Step<Option<&'static [u8]>> {
        let before = &cursor.bytes[..cursor.position];
        match before.last_chunk() {
            Some(b"\"line\"") if cursor.eat(b':')? => locations.current.line = cursor.number()?,
            Some(b"\"file\"") if cursor.eat(b':')? => {
                let spelling = cursor.string()?;
                // The `file` of an `includedFrom` is alone in its object, and changes nothing.
                if cursor.peek()? == b',' {
                    locations.enter_file(spelling, cursor)?;
                }
            }
            Some(b"\"kind\"") if cursor.eat(b':')? => match cursor.string()?.bytes() {
                b"RecoveryExpr" => _ = failure.get_or_insert(locations.current),
                b"DeclStmt" if self.wants.locals => return Ok(Some(b"DeclStmt")),
                b"LambdaExpr" if self.wants.locals => return Ok(Some(b"LambdaExpr")),
                name if self.wants.arrays => return Ok(ARRAY_SIGNS.into_iter().find(|&it| it == name)),
                _ => {}
            },
            Some(b"valid\"") if before.ends_with(b"\"isInvalid\"") && cursor.eat(b':')? => {
                failure.get_or_insert(locations.current);
            }
            _ => {}
        }
        Ok(None)
    }
}

struct Lanes(u8x16, u8x16, u8x16, u8x16);

impl Lanes {
    #[inline(always)]
    fn of(block: &[u8; BLOCK]) -> Self {
        let [first, second, third, fourth] = wide::bytemuck::cast(*block);
        Self(first, second, third, fourth)
    }

    #[inline(always)]
    fn mask(&self, byte: u8) -> u64 {
        let wanted = u8x16::splat(byte);
        u64::from(self.0.simd_eq(wanted).to_bitmask())
            | u64::from(self.1.simd_eq(wanted).to_bitmask()) << 16
            | u64::from(self.2.simd_eq(wanted).to_bitmask()) << 32
            | u64::from(self.3.simd_eq(wanted).to_bitmask()) << 48
    }
}

impl Carry {
    #[inline(always)]
    fn classify(&mut self, block: &[u8; BLOCK]) -> Masks {
        let lanes = Lanes::of(block);
        let quotes = lanes.mask(b'"') & !self.escaped(lanes.mask(b'\\'));
        let in_string = prefix_parity(quotes) ^ if self.is_in_string { u64::MAX } else { 0 };
        let (opening, closing) = (quotes & in_string, quotes & !in_string);
        let earlier = std::mem::replace(&mut self.opening_quotes, opening);
        self.is_in_string = in_string >> 63 == 1;
        Masks {
            opens: lanes.mask(b'{') & !in_string,
            closes: lanes.mask(b'}') & !in_string,
            short_keys: closing & (opening << 5 | earlier >> (64 - 5)),
            long_keys: closing & (opening << 10 | earlier >> (64 - 10)),
        }
    }

    /// The bytes that a backslash escapes. Backslashes are rare, so they are taken one by one.
    #[inline(always)]
    fn escaped(&mut self, backslashes: u64) -> u64 {
        let mut escaped = u64::from(std::mem::take(&mut self.is_escaped));
        let mut pending = backslashes & !escaped;
        while pending != 0 {
            let backslash = pending & pending.wrapping_neg();
            self.is_escaped = backslash >> 63 == 1;
            escaped |= backslash << 1;
            pending &= !(backslash | backslash << 1);
        }
        escaped
    }
}

/// Each bit tells whether an odd number of bits are set at or below it.
#[inline(always)]
fn prefix_parity(mut bits: u64) -> u64 {
    bits ^= bits << 1;
    bits ^= bits << 2;
    bits ^= bits << 4;
    bits ^= bits << 8;
    bits ^= bits << 16;
    bits ^ bits << 32
}

#[inline(always)]
fn below(bit: u32) -> u64 {
    (1 << bit) - 1
}

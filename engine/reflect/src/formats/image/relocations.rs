//! Changing a string in an image that has been written, which is far quicker than writing it again.

use std::ops::Range;

use super::PAST_END;
use crate::objects::byte_order::ByteOrder;

/// Where an image has words that depend on the lengths of its strings.
#[derive(Default)]
pub struct Relocations {
    /// These hold an offset in the image.
    pub(super) offsets: Vec<usize>,
    /// These hold the size of the items that follow them.
    pub(super) sizes: Vec<usize>,
    pub(super) order: ByteOrder,
}

impl Relocations {
    /// Puts `text` in place of the string whose bytes start at `start`, and returns where those lay.
    pub fn replace_string(&mut self, image: &mut Vec<u8>, start: usize, text: &[u8]) -> Range<usize> {
        let order = self.order;
        let word = |image: &[u8], at: usize| order.number(&image[at..at + 4]) as usize;
        let set_word =
            |image: &mut [u8], at: usize, number: usize| order.put(&mut image[at..at + 4], number as u128);
        let old = start..start + word(image, start - 4);
        let moved = |at: usize| if at < old.end { at } else { at - old.len() + text.len() };
        for &at in self.sizes.iter().filter(|&&at| at < start) {
            let end = moved(at + 4 + word(image, at));
            set_word(image, at, end - at - 4);
        }
        for &at in &self.offsets {
            let (offset, flag) = (word(image, at) % PAST_END as usize, word(image, at) & PAST_END as usize);
            set_word(image, at, moved(offset) | flag);
        }
        set_word(image, start - 4, text.len());
        image.splice(old.clone(), text.iter().copied());
        self.offsets.iter_mut().chain(&mut self.sizes).for_each(|at| *at = moved(*at));
        old
    }
}

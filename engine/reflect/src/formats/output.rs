//! The text that a writer adds to, and the place of the value that it is at.

use std::ops::Range;
use std::rc::Rc;

use super::{Extent, MAX_VALUES, WriteError, catalog};
use crate::objects::{Address, Node, ObjectId, Objects, Place, Problem, Target, Value, strings};

/// An abridged list shows this many elements at its start, and on each side of the focus.
const SHOWN_ELEMENTS: u64 = 8;
/// A list this short is never abridged.
const SHORT_LIST: u64 = 64;
/// Abridging short lists cannot help with an object that has this many of them.
const MAX_ABRIDGED_VALUES: u64 = 2_000_000;

pub(super) type Written = Result<(), WriteError>;

pub(super) struct Output<'a, 's, Text = String> {
    pub(super) objects: &'a Objects,
    pub(super) text: Text,
    place: Place,
    extent: Extent<'a>,
    values_left: u64,
    spans: &'s mut dyn FnMut(Range<usize>, &Place),
}

impl<'a, 's, Text: Default + AsRef<[u8]>> Output<'a, 's, Text> {
    pub(super) fn new(
        objects: &'a Objects,
        extent: Extent<'a>,
        spans: &'s mut dyn FnMut(Range<usize>, &Place),
    ) -> Self {
        let values_left = match extent {
            _ if objects.dictionary.keeps_every_member => u64::MAX,
            Extent::Whole => MAX_VALUES,
            _ => MAX_ABRIDGED_VALUES,
        };
        Self {
            objects,
            text: Text::default(),
            place: Place::of(ObjectId::Allocation(0)),
            extent,
            values_left,
            spans,
        }
    }

    /// The objects to write, with their names.
    pub(super) fn entries(&self) -> &'a [(ObjectId, Rc<str>)] {
        let roster = self.objects.roster();
        match self.extent {
            Extent::Near(place) => roster.rank(place.object).map_or(&[], |rank| &roster.entries[rank..=rank]),
            _ => &roster.entries,
        }
    }

    /// The lines that describe those objects' types.
    pub(super) fn catalog(&self) -> Vec<String> {
        // Only the marked value of such a text is ever used.
        let entries = if matches!(self.extent, Extent::Near(_)) { &[] } else { self.entries() };
        catalog::entries(self.objects, entries.iter().map(|(id, name)| (*id, &**name)))
    }

    /// Runs `write` on an object, and reports what it adds as that object's.
    pub(super) fn object(
        &mut self,
        id: ObjectId,
        write: impl FnOnce(&mut Self, Node<'a>) -> Written,
    ) -> Written {
        self.place.object = id;
        let start = self.text.as_ref().len();
        self.objects.node(&self.place).map_or(Ok(()), |node| write(self, node))?;
        (self.spans)(start..self.text.as_ref().len(), &self.place);
        Ok(())
    }

    /// Runs `write` one step further in, and reports what it adds as that value's.
    pub(super) fn part(&mut self, step: u64, write: impl FnOnce(&mut Self) -> Written) -> Written {
        self.values_left = self.values_left.checked_sub(1).ok_or(WriteError::TooLarge)?;
        self.place.steps.push(step);
        let start = self.text.as_ref().len();
        write(self)?;
        (self.spans)(start..self.text.as_ref().len(), &self.place);
        self.place.steps.pop();
        Ok(())
    }

    pub(super) fn fail(&self, problem: Problem) -> WriteError {
        WriteError::Value(self.objects.path(&self.place), problem)
    }

    /// The runs of a list's elements to write, each with the number left out after it.
    pub(super) fn runs(&self, length: u64) -> Vec<(Range<u64>, u64)> {
        let focus = match self.extent {
            Extent::Abridged(focus) if length > SHORT_LIST => focus,
            Extent::Near(focus) if length > SHORT_LIST => Some(focus),
            _ => return vec![(0..length, 0)],
        };
        let focus = focus.filter(|focus| self.place.contains(focus));
        let index = focus.and_then(|focus| focus.steps.get(self.place.steps.len()).copied()).unwrap_or(0);
        let (start, end) =
            (index.saturating_sub(SHOWN_ELEMENTS), index.saturating_add(SHOWN_ELEMENTS).min(length));
        match start.checked_sub(SHOWN_ELEMENTS + 1) {
            Some(gap) => vec![(0..SHOWN_ELEMENTS, gap + 1), (start..end, length - end)],
            None => vec![(0..end, length - end)],
        }
    }
}

impl Output<'_, '_> {
    pub(super) fn push(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub(super) fn number(&mut self, number: u64) {
        self.push(itoa::Buffer::new().format(number));
    }

    /// Appends a value with no parts as a checkpoint spells it, with `write_root` for the start of a pointer.
    pub(super) fn leaf(&mut self, node: Node, write_root: impl FnOnce(&mut Self, &Address)) {
        match node.value {
            Value::Bytes(bytes) | Value::Pointer(Target::Text(bytes)) => {
                strings::quote(bytes, &mut self.text)
            }
            Value::Pointer(Target::Null) => self.push("NULL"),
            Value::Pointer(Target::Object(address)) => {
                write_root(self, address);
                self.objects.write_steps(address, &mut self.text);
            }
            _ => node.write_scalar(&mut self.text),
        }
    }

    pub(super) fn bytes(&mut self, bytes: &[u8]) {
        self.push("bytes(\"");
        strings::hex(bytes, &mut self.text);
        self.push("\")");
    }
}

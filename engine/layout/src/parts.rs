//! A layout as a tree of subobjects and holes, one level at a time.

use cxxray_model::{Model, Order, RecordId};

use crate::record::Rule;
use crate::{BaseLayout, Layouts, RecordLayout, reasons};

/// A stretch of an object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// What lies there.
    pub kind: PartKind,
    /// Where it starts in the outermost object.
    pub bit_offset: u64,
    /// How long it is. An empty base takes nothing.
    pub bit_size: u64,
    /// Why it lies there, in a sentence.
    pub reason: String,
}

/// What a [`Part`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PartKind {
    /// The pointer to the table of virtual functions.
    VtablePointer,
    /// Microsoft's pointer to the table of virtual bases.
    VbasePointer,
    /// Microsoft's displacement in front of a virtual base.
    Vtordisp,
    /// A base class, without its virtual bases.
    Base {
        /// The base.
        record: RecordId,
        /// Whether it is virtual.
        is_virtual: bool,
        /// Whether the derived class shares its vtable pointer.
        is_primary: bool,
    },
    /// A field.
    Field {
        /// The record that declares it.
        record: RecordId,
        /// Its position in [`Model::fields`].
        index: usize,
    },
    /// A hole.
    Padding,
}

/// A part of one record, at its offset in that record.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub(crate) kind: PartKind,
    pub(crate) start: u64,
    pub bits: u64,
    pub(crate) rule: Option<Rule>,
}

impl Span {
    pub(crate) fn end(&self) -> u64 {
        self.start + self.bits
    }
}

impl Layouts {
    /// The parts of a complete object, by offset. A record whose layout is unknown has none.
    pub fn parts(&self, model: &Model, id: RecordId) -> Vec<Part> {
        self.parts_at(model, id, true, 0)
    }

    /// The parts of a base, of a member that is a record, or of the first element of an array of records.
    pub fn children(&self, model: &Model, part: &Part) -> Vec<Part> {
        match part.kind {
            PartKind::Base { record, .. } if part.bit_size > 0 => {
                self.parts_at(model, record, false, part.bit_offset)
            }
            PartKind::Field { record, index } if part.bit_size > 0 => {
                let held = model.fields(record).get(index).and_then(|field| model.held_record(field.ty));
                let mut children =
                    held.map(|id| self.parts_at(model, id, true, part.bit_offset)).unwrap_or_default();
                // A `[[no_unique_address]]` member gives its tail padding away.
                children.retain(|child| child.bit_offset + child.bit_size <= part.bit_offset + part.bit_size);
                children
            }
            _ => Vec::new(),
        }
    }

    /// The bits of a record and its bases that hold nothing. Holes inside its members are not counted.
    pub fn padding_bits(&self, model: &Model, id: RecordId) -> u64 {
        let mut total = 0;
        // The one byte of an empty class cannot be saved.
        let mut pending = if model.traits(id).is_empty { Vec::new() } else { self.spans(model, id, true) };
        while let Some(span) = pending.pop() {
            match span.kind {
                PartKind::Padding => total += span.bits,
                PartKind::Base { record, .. } if span.bits > 0 => {
                    pending.extend(self.spans(model, record, false))
                }
                _ => {}
            }
        }
        total
    }

    fn parts_at(&self, model: &Model, id: RecordId, is_complete: bool, bit_offset: u64) -> Vec<Part> {
        let spans = self.spans(model, id, is_complete);
        let part = |(index, span): (usize, &Span)| Part {
            kind: span.kind,
            bit_offset: bit_offset + span.start,
            bit_size: span.bits,
            reason: reasons::explain(model, self, id, &spans, index),
        };
        spans.iter().enumerate().map(part).collect()
    }

    fn spans(&self, model: &Model, id: RecordId, is_complete: bool) -> Vec<Span> {
        let Some(layout) = self.record(id) else { return Vec::new() };
        let mut occupied = self.occupied(model, id, layout, is_complete);
        occupied.order_by_key(|span| span.start);
        let end = 8 * if is_complete { layout.size } else { layout.base_size };
        let hole = |start, end: u64| {
            (start < end).then(|| Span { kind: PartKind::Padding, start, bits: end - start, rule: None })
        };
        let (mut spans, mut covered) = (Vec::new(), 0);
        for span in occupied {
            spans.extend(hole(covered, span.start));
            covered = covered.max(span.end());
            spans.push(span);
        }
        spans.extend(hole(covered, end));
        spans
    }

    fn occupied(&self, model: &Model, id: RecordId, layout: &RecordLayout, is_complete: bool) -> Vec<Span> {
        let hidden =
            |kind, offset: u64, bytes: u64| Span { kind, start: offset * 8, bits: bytes * 8, rule: None };
        let base = |base: &BaseLayout, is_virtual| {
            let bytes = self
                .record(base.record)
                .filter(|_| !model.traits(base.record).is_empty)
                .map_or(0, |it| it.base_size);
            let kind = PartKind::Base { record: base.record, is_virtual, is_primary: base.is_primary };
            Span { rule: Some(base.rule), ..hidden(kind, base.offset, bytes) }
        };
        let pointer_bytes = self.target.pointer_bytes;
        let mut spans = Vec::new();
        if layout.has_own_vtable_pointer || !is_complete && layout.primary_virtual_base().is_some() {
            spans.push(hidden(PartKind::VtablePointer, 0, pointer_bytes));
        }
        spans.extend(layout.bases.iter().map(|it| base(it, false)));
        spans.extend(
            layout.own_vbase_pointer.map(|offset| hidden(PartKind::VbasePointer, offset, pointer_bytes)),
        );
        spans.extend(layout.fields.iter().enumerate().map(|(index, field)| Span {
            kind: PartKind::Field { record: id, index },
            start: field.bit_offset,
            bits: field.bit_size,
            rule: Some(field.rule),
        }));
        for virtual_base in layout.virtual_bases.iter().filter(|_| is_complete) {
            spans.extend(
                virtual_base.has_vtordisp.then(|| hidden(PartKind::Vtordisp, virtual_base.offset - 4, 4)),
            );
            spans.push(base(virtual_base, true));
        }
        spans
    }
}

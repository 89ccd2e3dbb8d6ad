//! One plain sentence for each offset and each hole.

use cxxray_model::{Model, RecordId, RecordKind, Type};

use crate::parts::Span;
use crate::record::Rule;
use crate::{Abi, Layouts, PartKind};

/// Says why `spans[index]` lies where it does in `record`.
pub(crate) fn explain(
    model: &Model,
    layouts: &Layouts,
    record: RecordId,
    spans: &[Span],
    index: usize,
) -> String {
    let level = Level {
        model,
        layouts,
        record,
        span: spans[index],
        before: &spans[..index],
        after: &spans[index + 1..],
    };
    match level.span.kind {
        PartKind::VtablePointer if model.traits(record).is_polymorphic => {
            "The class has virtual functions, so it starts with a pointer to their table.".to_owned()
        }
        PartKind::VtablePointer => {
            "The class has a virtual base, so it starts with a pointer to the table that locates it."
                .to_owned()
        }
        PartKind::VbasePointer => {
            "The class has a virtual base, so a pointer to the table that locates it follows the other bases."
                .to_owned()
        }
        PartKind::Vtordisp => {
            "A class with a constructor or destructor overrides a function of this virtual base, \
             and needs this displacement while they run."
                .to_owned()
        }
        PartKind::Padding => level.hole(),
        PartKind::Base { .. } | PartKind::Field { .. } => level.placement(),
    }
}

/// One span among its siblings.
struct Level<'a> {
    model: &'a Model,
    layouts: &'a Layouts,
    record: RecordId,
    span: Span,
    before: &'a [Span],
    after: &'a [Span],
}

impl Level<'_> {
    fn name(&self, span: &Span) -> String {
        match span.kind {
            PartKind::VtablePointer => "the vtable pointer".to_owned(),
            PartKind::VbasePointer => "the vbase pointer".to_owned(),
            PartKind::Vtordisp => "the vtordisp".to_owned(),
            PartKind::Base { record, .. } => self.model[record].header.name.clone(),
            PartKind::Field { record, index } => match &self.model.fields(record)[index] {
                field if !field.name.is_empty() => field.name.clone(),
                field if field.bit_width.is_some() => "the unnamed bit-field".to_owned(),
                _ => "the anonymous member".to_owned(),
            },
            PartKind::Padding => "padding".to_owned(),
        }
    }

    fn type_name(&self, span: &Span) -> String {
        match span.kind {
            PartKind::Field { record, index } => {
                let mut ty = self.model.fields(record)[index].ty;
                while let Type::Array(element, _) = self.model[ty] {
                    ty = element;
                }
                self.model.type_name(ty)
            }
            _ => self.name(span),
        }
    }

    /// The last sibling before this span that holds data.
    fn previous(&self) -> Option<&Span> {
        self.before.iter().rev().find(|span| span.bits > 0 && span.kind != PartKind::Padding)
    }

    fn placement(&self) -> String {
        let span = &self.span;
        let follows_hole = self.before.last().is_some_and(|last| last.kind == PartKind::Padding);
        match span.rule {
            _ if matches!(span.kind, PartKind::Base { is_primary: true, .. }) => {
                "The primary base comes first, so that the class can share its vtable pointer.".to_owned()
            }
            Some(Rule::Compiler) => "Clang's own layout puts it here.".to_owned(),
            Some(Rule::InUnion) => "Every member of a union starts at its beginning.".to_owned(),
            Some(Rule::Overlaps) if matches!(span.kind, PartKind::Base { .. }) => "An empty base takes no room.".to_owned(),
            Some(Rule::Overlaps) => "An empty [[no_unique_address]] member takes no room.".to_owned(),
            Some(Rule::AvoidsTwin) => "Moved on, because two empty objects of one type cannot share an address.".to_owned(),
            Some(Rule::InsideBase) => {
                "A virtual base with nothing but a vtable pointer shares it with a class that derives from it.".to_owned()
            }
            Some(Rule::EndsUnit) => "A bit-field of width zero ends the current storage unit.".to_owned(),
            _ if let Some(sentence) = self.sharing() => sentence,
            _ if let Some(sentence) = self.after_shift() => sentence,
            Some(Rule::Packed(align)) => {
                format!("Packing lowers the alignment of {} to {align}.", self.type_name(span))
            }
            _ if matches!(span.kind, PartKind::Base { is_virtual: true, .. }) => {
                format!("A virtual base comes after all other members{}.", self.alignment_note())
            }
            _ if follows_hole => sentence(&self.demand(span)),
            _ => match self.previous() {
                Some(previous) => format!("Follows {} directly{}.", self.name(previous), self.alignment_note()),
                None => "The first member starts at the beginning.".to_owned(),
            },
        }
    }

    fn alignment_note(&self) -> String {
        match self.span.rule {
            Some(Rule::Aligned(2..) | Rule::Requested(_)) => format!(", {}", self.demand(&self.span)),
            _ => String::new(),
        }
    }

    /// What a span asks of its offset, as the end of a sentence.
    fn demand(&self, span: &Span) -> String {
        match span.rule {
            Some(Rule::Aligned(align)) => format!("aligned to {align} for {}", self.type_name(span)),
            Some(Rule::Requested(align)) => format!("aligned to {align}, as its attribute asks"),
            Some(Rule::Packed(align)) => format!("aligned to {align} under packing"),
            Some(Rule::NewUnit(bytes)) => {
                format!("put in a new {bytes}-byte storage unit, since the last cannot take it")
            }
            Some(Rule::EndsUnit) => "there to end the storage unit".to_owned(),
            Some(Rule::AvoidsTwin) => "kept from the address of an empty object of the same type".to_owned(),
            Some(Rule::Compiler) => "put further on by clang's own layout".to_owned(),
            _ => "aligned for its size".to_owned(),
        }
    }

    /// Whether the span lies in the tail padding of the one before it, or on top of an empty base.
    fn sharing(&self) -> Option<String> {
        let Some(previous) = self.previous() else { return self.empty_neighbour() };
        let held = match previous.kind {
            PartKind::Base { record, .. } => Some(record),
            PartKind::Field { record, index } => self.model.as_record(self.model.fields(record)[index].ty),
            _ => None,
        };
        let layout = held.and_then(|id| self.layouts.record(id));
        let padded_end =
            layout.map_or(0, |layout| previous.start + previous.bits.next_multiple_of(layout.base_align * 8));
        if self.span.start < padded_end && self.span.bits > 0 {
            return Some(format!("Reuses the tail padding of {}, which is not a POD.", self.name(previous)));
        }
        self.empty_neighbour()
    }

    fn empty_neighbour(&self) -> Option<String> {
        let mut here = self.before.iter().rev().take_while(|other| other.start == self.span.start);
        let empty = here.find(|other| other.bits == 0 && matches!(other.kind, PartKind::Base { .. }))?;
        Some(format!("Shares its address with the empty base {}.", self.name(empty)))
    }

    /// Microsoft's rules push a hidden pointer in last, and move the rest by a multiple of the record's alignment.
    fn after_shift(&self) -> Option<String> {
        let [.., pointer, hole] = self.before else { return None };
        let is_shifted = hole.kind == PartKind::Padding && self.is_microsoft_pointer(pointer);
        is_shifted
            .then(|| format!("Moved past {} by a multiple of the class's alignment.", self.name(pointer)))
    }

    fn is_microsoft_pointer(&self, span: &Span) -> bool {
        self.layouts.target.abi == Abi::Microsoft
            && matches!(span.kind, PartKind::VtablePointer | PartKind::VbasePointer)
    }

    fn hole(&self) -> String {
        let align = self.layouts.record(self.record).map_or(1, |layout| layout.align);
        match (self.before.last(), self.after.first()) {
            _ if self.model.traits(self.record).is_empty => {
                "An empty class still takes room, so that each object has its own address.".to_owned()
            }
            (Some(pointer), Some(_)) if self.is_microsoft_pointer(pointer) => format!(
                "Microsoft's rules make room for {} in steps of the class's alignment, so that no member loses its own.",
                self.name(pointer)
            ),
            (Some(last), Some(next))
                if last.bits == 0 && next.bits == 0 && next.rule != Some(Rule::EndsUnit) =>
            {
                "Keeps two empty objects from sharing an address.".to_owned()
            }
            (_, Some(next)) => format!("Unused, because {} is {}.", self.name(next), self.demand(next)),
            (_, None) if self.span.bits < 8 => "The rest of the last bit-field's byte is unused.".to_owned(),
            (_, None) if self.model[self.record].kind == RecordKind::Union => {
                format!("Rounds the largest member up to a multiple of the union's alignment, {align}.")
            }
            (_, None) => format!("Tail padding rounds the size up to a multiple of the alignment, {align}."),
        }
    }
}

fn sentence(clause: &str) -> String {
    let mut characters = clause.chars();
    characters
        .next()
        .map(|first| format!("{}{}.", first.to_uppercase(), characters.as_str()))
        .unwrap_or_default()
}

//! The rows that a vtable pointer opens into.

use cxxray_layout::vtables::{Slot, SlotKind, Vtables};
use cxxray_model::{RecordId, Scope};
use cxxray_protocol::layout::{MemberRow, RowKind};
use cxxray_protocol::types::Span;

use crate::declarations::parameters;
use crate::members::MemberTree;
use crate::spelling::comment_text;

impl MemberTree<'_> {
    /// The slots of the table that the pointer at `offset` in an object of the class `whole` points to.
    pub(crate) fn slot_rows(&self, pointer: &MemberRow, whole: RecordId, offset: u64) -> Vec<MemberRow> {
        let vtables = Vtables::of(self.model, self.layouts, whole).unwrap_or_default();
        let row = |(number, slot): (u64, &Slot)| MemberRow {
            path: format!("{}/{number}", pointer.path),
            depth: pointer.depth + 1,
            facts: Vec::from_iter(vtables.is_assumed.then(|| Vtables::DOUBT.to_owned())),
            ..self.slot_row(whole, number, slot)
        };
        (0..).zip(vtables.at(offset).into_iter().flat_map(|table| &table.slots)).map(row).collect()
    }

    fn slot_row(&self, whole: RecordId, number: u64, slot: &Slot) -> MemberRow {
        let model = self.model;
        let class = |id: RecordId| self.dump.spell(model[id].header.ty, Scope::Record(whole));
        let name = |id: RecordId| &model[id].header.qualified_name;
        let (is_overridden, notes) = (slot.overrider != slot.introduced_by, slot.notes(model));
        let mut type_name = class(slot.overrider);
        if is_overridden {
            type_name.push(Span::plain(", from "));
            type_name.extend(class(slot.introduced_by));
        }
        type_name.extend(notes.iter().map(|note| Span::plain(format!(" · {note}"))));
        let bytes = number * self.layouts.target().pointer_bytes;
        let mut reason = format!(
            "A call through the vtable pointer plus {bytes:#x} comes here. {} introduced it",
            name(slot.introduced_by)
        );
        reason += &if is_overridden {
            format!(", and {} overrides it.", name(slot.overrider))
        } else {
            ".".to_owned()
        };
        reason += match slot.kind {
            SlotKind::Unused => " No call uses it, since its base has a table elsewhere in this object.",
            SlotKind::DeletingDestructor => " It frees the object too, as delete does.",
            _ if notes.iter().any(|it| it.starts_with("thunk")) => {
                " A thunk first moves the pointer to where the function expects it."
            }
            _ => "",
        };
        MemberRow {
            kind: RowKind::Slot,
            name: vec![Span::plain(slot.name(model) + slot.declaration(model).map_or("()", parameters))],
            type_name,
            offset: format!("+{bytes:#x}"),
            size: format!("[{number}]"),
            reason,
            place: slot
                .declaration(model)
                .and_then(|it| it.body_location.or(it.location))
                .map(|at| self.dump.location(at)),
            comment: comment_text(slot.declaration(model).and_then(|it| it.comment.as_ref())),
            ..MemberRow::default()
        }
    }
}
